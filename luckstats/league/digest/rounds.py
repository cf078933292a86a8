"""A round of a league site, and what its digest says. The archive is only read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.league.archive.database import FILE_NAME, open_archive
from luckstats.league.filing import round_key, spelling_key
from luckstats.league.listener import command
from luckstats.league.publish import results
from luckstats.league.publish.results import rounds
from luckstats.league.settings import Settings
from luckstats.luck.analysis import Analysis
from luckstats.luck.season.standings import Result, standings
from luckstats.model import Match
from luckstats.report.digest import text
from luckstats.report.digest.text import Digest, DivisionSummary
from luckstats.report.site.division import Division
from luckstats.report.site.shared import clipped
from luckstats.wording import printable

_WEEK = timedelta(days=7)
_MOST_NAMED = 20
_LONGEST_TITLE = 70


class DivisionRound(NamedTuple):
    season: str
    division: str
    """Empty in a league without divisions."""
    round: str
    """Empty in a division without rounds, which gets its last seven days of play."""
    results: Sequence[Result]
    """The round's, in order of date."""
    so_far: Sequence[Result]
    """What the standings count: this round, the earlier ones, and matches in no round."""


class Round(NamedTuple):
    """What one digest tells of: a round from each of one season's divisions."""

    archive: Path
    settings: Settings
    names: dict[str, str]
    """Each coach's, by key."""
    has_divisions: bool
    divisions: Sequence[DivisionRound]
    history: Sequence[Sequence[DivisionRound]]
    """All the rounds of each division in each season, in order."""

    @property
    def season(self) -> str:
        return self.divisions[0].season

    def matches(self) -> Iterator[tuple[Result, Match]]:
        """Whole, with the merged names, and one at a time."""
        with open_archive(self.archive) as archive:
            for result in (result for each in self.divisions for result in each.results):
                yield result, results.with_merged_names(archive.match(result.id), result)


def read_round(folder: Path, name: str | None = None, division: str | None = None) -> Round:
    """Each division's latest round, or the one of this name in the latest season that has it."""
    with open_archive(folder / FILE_NAME) as archive, archive.transaction("DEFERRED"):
        settings = archive.settings()
        if (found := results.read(archive, settings)) is None:
            raise ReadError(
                f"{folder}: the site is out of date; run {command('batch', '-o', folder)}"
            )
    played = [result for result in found if not result.test_game]
    if not played:
        raise ReadError(f"{folder}: the site has no matches yet")
    if division is not None:
        played = _of_division(played, division, folder)
    played = [result for result in played if result.game == played[-1].game]
    history = [list(_rounds_of(each)) for each in results.divisions(played, settings.points)]
    if name is None:
        shown = [own[-1] for own in history if own[-1].season == history[-1][-1].season]
    elif not (shown := _named([each for own in history for each in own], name)):
        raise ReadError(printable(f'{folder}: there is no round "{name}"{_choices(played)}'))
    shown.sort(key=lambda each: not each.division)
    has_divisions = any(result.division for result in played)
    names = results.coach_names(played)
    return Round(folder / FILE_NAME, settings, names, has_divisions, shown, history)


def _of_division(played: Sequence[Result], name: str, folder: Path) -> list[Result]:
    if own := [result for result in played if spelling_key(result.division) == spelling_key(name)]:
        return own
    names = ", ".join(sorted({result.division for result in played} - {""})[:_MOST_NAMED])
    raise ReadError(
        printable(f'{folder}: there is no division "{name}"; the site has {names or "none"}')
    )


def _rounds_of(division: Division) -> Iterator[DivisionRound]:
    """A match in no round counts in each one's standings, unless it was played in a later one."""
    roundless = division.rounds.get("", ())
    names = [name for name in division.rounds if name]
    if not names:
        yield DivisionRound(division.season, division.name, "", _last_week(roundless), roundless)
    so_far: list[Result] = []
    for name, following in zip(names, [*names[1:], None], strict=False):
        own = division.rounds[name]
        so_far += own
        next_began = division.rounds[following][0].date if following else ""
        by_then = [result for result in roundless if not next_began or result.date <= next_began]
        yield DivisionRound(division.season, division.name, name, own, so_far + by_then)


def _named(every: Sequence[DivisionRound], wanted: str) -> list[DivisionRound]:
    """In the latest season that has it. A number finds any round with it, such as "Week 03"."""
    for season in dict.fromkeys(each.season for each in reversed(every)):
        own = [each for each in every if each.season == season and each.round]
        names = list(rounds([result for each in own for result in each.results]))
        same = [name for name in names if round_key(name) == round_key(wanted)]
        numbered = [n for n in names if re.findall(r"\d+", round_key(n)) == [spelling_key(wanted)]]
        if found := same or numbered:
            return [each for each in own if each.round == found[0]]
    return []


def _last_week(played: Sequence[Result]) -> Sequence[Result]:
    """All of them, if none has a date."""
    days = {
        result.id: datetime.fromisoformat(result.date).date() for result in played if result.date
    }
    if not days:
        return played
    last = max(days.values())
    return [result for result in played if last - days.get(result.id, date.min) < _WEEK]


def _choices(played: Sequence[Result]) -> str:
    if names := [name for name in rounds(played) if name][-_MOST_NAMED:]:
        return f"; the site has {', '.join(names)}"
    return "; the site has no rounds, which `layout` in its settings would give it"


def digest_of(round: Round) -> Digest:
    """Each match is scored again, to find the moment of the round."""
    played, moments = {}, []
    for result, match in round.matches():
        sides = (replace(s, coach=clipped(s.coach), team=clipped(s.team)) for s in match.sides)
        analysis = Analysis(replace(match, sides=tuple(sides)))
        played[result.id] = text.match_summary(analysis)
        moments.append(text.moment(analysis))
    divisions = [
        DivisionSummary(
            _heading(each, round),
            [played[result.id] for result in each.results],
            [
                replace(row, coach=clipped(row.coach))
                for row in standings(each.so_far, round.settings.points, round.names)
            ],
        )
        for each in round.divisions
    ]
    return Digest(
        league=_joined(round.settings.title, round.season),
        round=_joined(round_title(round)),
        divisions=divisions,
        moment=max(filter(None, moments), default=None),
        address=round.settings.address,
    )


def round_title(round: Round) -> str:
    names = set(map(_round_name, round.divisions))
    return names.pop() if len(names) == 1 else "Latest rounds"


def _round_name(part: DivisionRound) -> str:
    return f"Round {part.round}" if part.round.isdigit() else part.round or "Latest matches"


def _heading(part: DivisionRound, round: Round) -> str:
    """The division, with its round where the divisions are in different ones."""
    name = part.division or ("Other matches" if round.has_divisions else "")
    if len({each.round for each in round.divisions}) == 1 or not (part.round or part.division):
        return _joined(name)
    return _joined(name, _round_name(part) if part.round else "latest matches")


def _joined(*names: str) -> str:
    """Each is cut on its own, so that a long one can't push out the next."""
    return ", ".join(clipped(name, _LONGEST_TITLE) for name in names if name)
