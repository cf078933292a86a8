"""A round of a league in words: results, swings, the moment of the round and the standings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from luckstats.luck.analysis import Analysis
from luckstats.luck.season.standings import Standing
from luckstats.report import answers, chat, sentences
from luckstats.report.headline import headline, points_worth
from luckstats.report.match.plays import moment_sentence
from luckstats.report.site.shared import points_held, signed
from luckstats.wording import ordinal, plural

MOMENT = "Moment of the round"
ESTIMATES = "What the dice were worth is an estimate."

_ROWS_TO_KEEP = 3
_MOST_DIVISIONS, _MOST_LINES = 20, 100  # more could hardly fit one message


class MatchSummary(NamedTuple):
    coaches: tuple[str, ...]
    score: str
    swing: float | None
    """The home side's swing. None for a match without positions."""
    gainer: int | None
    dice: str
    """What the dice were worth, or else how unusual they were. Empty for a ruled score."""
    concession: str = ""
    note: str = ""
    """What the league ruled, and why."""

    @property
    def told(self) -> str:
        return ". ".join(filter(None, (self.dice, self.note)))

    @property
    def result(self) -> str:
        return sentences.with_concession(f" {self.score} ".join(self.coaches), self.concession)


class RoundMoment(NamedTuple):
    size: float
    match: str
    told: str


class Names(NamedTuple):
    """Coaches, or pairs of them, under a heading."""

    title: str
    names: Sequence[str]


class DivisionSummary(NamedTuple):
    name: str
    matches: Sequence[MatchSummary]
    table: Sequence[Standing]
    ties: Sequence[Names] = ()
    """A knockout's ties, grouped by outcome. A knockout has no `table`."""
    to_play: Sequence[Names] = ()
    is_plain: bool = False
    """Whether its matches are sessions of plain dice."""

    @property
    def results_title(self) -> str:
        if self.is_plain:
            return "Sessions"
        if any(match.dice for match in self.matches):
            return "Results, and what the dice were worth"
        return "Results" if self.matches else "No results yet"

    @property
    def longest(self) -> int:
        names = (each.names for each in (*self.ties, *self.to_play))
        return max(len(self.matches), len(self.table), *map(len, names))

    def more_matches(self, left: int) -> str:
        return more(left, "session") if self.is_plain else more(left, "match", "matches")

    def biggest(self, most: int) -> list[MatchSummary]:
        """Up to `most` matches, in order of play. Rulings and the largest swings are kept first."""
        by_size = sorted(self.matches, key=lambda match: (not match.note, -abs(match.swing or 0)))
        kept = set(map(id, by_size[:most]))
        return [match for match in self.matches if id(match) in kept]


class Digest(NamedTuple):
    league: str
    round: str
    divisions: Sequence[DivisionSummary]
    moment: RoundMoment | None
    address: str
    """The site's address, if it is known."""


def match_summary(analysis: Analysis) -> MatchSummary:
    match, story = analysis.match, analysis.story
    coaches = tuple(sentences.coach_name(match, side) for side in range(len(match.sides)))
    if not match.system.has_opponents or len(match.sides) > 2:
        found, dice = analysis.finding, f"{headline(analysis).lead}."
        if found and not found.too_few:
            dice += f" The session as a whole: {found}."
        return MatchSummary((sentences.listed(list(coaches)),), "", None, None, dice)
    score, conceded = sentences.score_line(match), sentences.concession(match)
    if story is None:
        lead = headline(analysis).lead
        dice = f"no estimate. {lead}" if points_worth(analysis) is None else lead
        return MatchSummary(coaches, score, None, None, dice, conceded)
    dice = answers.worth(story)
    return MatchSummary(coaches, score, story.stakes.swing, story.gainer, dice, conceded)


def moment(analysis: Analysis) -> RoundMoment | None:
    """The play that moved the win chance most."""
    if not (analysis.story and analysis.story.moments):
        return None
    play = analysis.story.moments[0]
    return RoundMoment(
        abs(play.swing), match_summary(analysis).result, moment_sentence(analysis, play)
    )


def message(digest: Digest) -> str:
    """The digest as one chat message. To fit, it cuts standings, then results, then divisions."""
    return "\n".join(next(filter(chat.fits, _versions_longest_first(digest))))


def dice_wins(row: Standing) -> str:
    return signed(row.dice_wins) if row.weighed else ""


def more(count: int, noun: str, several: str = "") -> str:
    return f"\u2026 and {plural(count, f'more {noun}', several and f'more {several}')}"


def first_of(names: Sequence[str], most: int) -> list[str]:
    left = len(names) - most
    return [*names[:most], f"\u2026 and {left:,} more"] if left > 0 else [*names]


def _versions_longest_first(digest: Digest) -> Iterator[list[str]]:
    divisions = min(len(digest.divisions), _MOST_DIVISIONS)
    longest = max(each.longest for each in digest.divisions)
    most = min(longest, _MOST_LINES)
    for rows in range(most, _ROWS_TO_KEEP, -1):
        yield _lines(digest, divisions, most, rows)
    for matches in range(most, _ROWS_TO_KEEP, -1):
        yield _lines(digest, divisions, matches, _ROWS_TO_KEEP)
    for fewer in range(divisions, 0, -1):
        yield _lines(digest, fewer, _ROWS_TO_KEEP, _ROWS_TO_KEEP)
    yield _lines(digest, 1, 1, 1)
    yield _lines(digest._replace(moment=None, address=""), 1, 1, 1)


def _lines(digest: Digest, divisions: int, matches: int, rows: int) -> list[str]:
    lines = [chat.bold(f"{digest.league}: {digest.round}")]
    for division in digest.divisions[:divisions]:
        title = division.results_title
        heading = f"{division.name}: {title.lower()}" if division.name else title
        lines += ["", chat.bold(heading)]
        lines += [chat.plain(f"{each.result}: {each.told}") for each in division.biggest(matches)]
        if (left := len(division.matches) - matches) > 0:
            lines.append(division.more_matches(left))
        for title, names in (*division.ties, *division.to_play):
            lines += [chat.bold(title), *map(chat.plain, first_of(names, matches))]
        if division.table:
            lines += [chat.bold("Standings"), *map(_standing, division.table[:rows])]
        if (left := len(division.table) - rows) > 0:
            lines.append(more(left, "coach", "coaches"))
    if (left := len(digest.divisions) - divisions) > 0:
        lines += ["", more(left, "division")]
    if digest.moment:
        lines += ["", chat.bold(f"{MOMENT}: {digest.moment.match}"), chat.plain(digest.moment.told)]
        lines += ["", ESTIMATES]
    return [*lines, f"<{digest.address}>"] if digest.address else lines


def _standing(row: Standing) -> str:
    """A coach's line, starting with "1st": a chat would renumber "1." and lose shared places."""
    dice = f" (dice {dice_wins(row)} wins)" if row.weighed else ""
    return chat.plain(f"{ordinal(row.place)} {row.coach}: {points_held(row)}{dice}")
