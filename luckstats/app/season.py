"""My season: the luck and habits of the coach who is in most of the matches that were dropped."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import luckstats
from luckstats.app.throwers import thrower_cards
from luckstats.games import plain
from luckstats.luck.analysis import Analysis
from luckstats.luck.season.habits import habits_of, latest_example
from luckstats.luck.season.pooled import MatchTally, SeasonLuck, match_tally
from luckstats.model import HOME, Section
from luckstats.model.identity import Identity, Likeness, identify
from luckstats.report import sentences
from luckstats.report.site import habits, season_answers
from luckstats.wording import isolated, name_key, plural

_MOST_SHOWN = 2
"""Two friends who only play each other are both in every match."""


class _PooledMatch(NamedTuple):
    identity: Identity
    fingerprints: set[int]
    tally: MatchTally
    format: str
    row: int
    """The match's index in the list of files."""

    @property
    def rank(self) -> tuple[int, bool]:
        """Orders copies of one match: the most throws wins, and then a replay beats a log."""
        return self.identity.throws, self.format != "roll-log"

    def is_copy(self, other: Identity, fingerprints: set[int]) -> bool:
        """Comparing in full is slow, so only matches with something in common are compared."""
        ours = self.identity
        if ours.fixture in (other.fixture, other.mirrored) or self.fingerprints & fingerprints:
            return other.likeness(ours) != Likeness.NONE
        return False


class Seasons:
    """Each coach's matches, pooled as a league site pools them. Games are kept apart."""

    def __init__(self) -> None:
        self._matches: list[_PooledMatch] = []

    def add(self, analysis: Analysis, row: int = 0) -> str:
        """Pool the match, or say why it is left out. Of two copies, the longer counts."""
        match = analysis.match
        if match.system.has_opponents and sentences.is_plain(match):
            match = replace(match, system=plain.game())
            analysis = luckstats.score(match)
        names = [name_key(side.coach) for side in match.sides]
        if match.test_game:
            return "A test game, so it is not pooled."
        if names[0] and names[0] in names[1:]:
            return "One coach played both sides, so it is not pooled."
        identity = identify(match)
        fingerprints = identity.fingerprints_to_seek()
        copies = [old for old in self._matches if old.is_copy(identity, fingerprints)]
        kept = identity.fingerprints_to_keep()
        new = _PooledMatch(identity, kept, match_tally(analysis), match.format, row)
        best = max([*copies, new], key=lambda copy: copy.rank)
        # The best copy takes the first one's place: a coach is spelled as in their first match.
        places = [at for at, old in enumerate(self._matches) if any(old is c for c in copies)]
        self._matches = [old for at, old in enumerate(self._matches) if at not in places]
        self._matches.insert(min(places, default=len(self._matches)), best)
        return "The same match as one above, so it is pooled once." if copies else ""

    def cards(self) -> list[dict[str, Any]]:
        return self.of_most_frequent() + thrower_cards(self._tallies(with_opponents=False))

    def _tallies(self, *, with_opponents: bool) -> list[MatchTally]:
        tallies = (pooled.tally for pooled in self._matches)
        return [tally for tally in tallies if tally.match.system.has_opponents == with_opponents]

    def of_most_frequent(self) -> list[dict[str, Any]]:
        """A card for the one or two coaches in most matches, if in two or more, and over half."""
        coaches: dict[tuple[str, str], SeasonLuck] = {}
        tallies = self._tallies(with_opponents=True)
        for tally in tallies:
            match = tally.match
            for index, side in enumerate(match.sides):
                if side.coach and not side.computer:
                    key, new = (
                        (match.game, name_key(side.coach)),
                        SeasonLuck(match.system, side.coach),
                    )
                    coaches.setdefault(key, new).played.append((tally, index))
        in_any_game: Counter[str] = Counter()
        for (_, name), coach in coaches.items():
            in_any_game[name] += len(coach.played)
        regulars = [
            coach for (_, name), coach in coaches.items() if 2 * in_any_game[name] > len(tallies)
        ]
        most = max((len(coach.played) for coach in regulars), default=0)
        leaders = [coach for coach in regulars if len(coach.played) == most]
        if most < 2 or len(leaders) > _MOST_SHOWN:
            return []
        return [_season(coach) | {"habits": self._habits(coach)} for coach in leaders]

    def _habits(self, coach: SeasonLuck) -> dict[str, Any] | None:
        """The coach's habits, beside the habits of their opponents in these matches."""
        if not (own := habits_of(coach.played)):
            return None
        sides = ((tally, side) for tally, _ in coach.played for side in range(len(tally.sides)))
        others = habits.others_rows(own, habits_of(sides))
        row_of = {id(pooled.tally): pooled.row for pooled in self._matches}
        examples = {
            kind: row_of[id(coach.played[place][0])]
            for kind, place in latest_example(coach.played).items()
        }
        return {
            "note": habits.NOTE,
            "rows": [
                row._asdict()
                | {"others": others[row.kind]._asdict(), "example": examples.get(row.kind)}
                for row in habits.own_rows(own)
            ],
        }


def _season(coach: SeasonLuck) -> dict[str, Any]:
    swings = [
        tally.worth.swing if side == HOME else -tally.worth.swing
        for tally, side in coach.played
        if tally.worth
    ]
    figures = {"Own dice": coach.own_dice}
    if coach.against:
        figures |= {
            f"Opponents' dice, for {isolated(coach.coach)}": coach.against,
            "Both together": coach.net,
        }
    judged = "Actions and Blocking" if Section.BLOCKING in coach.game.sections else "Dice"
    return {
        "heading": "My season",
        "caution": "This is fair only if these are all of the coach's matches, "
        "and not the ones that stood out.",
        "headings": [judged, "Rolls", "Luck"],
        "title": f"{isolated(coach.coach)}, over {plural(len(coach.played), 'match', 'matches')}",
        "unusual": season_answers.lead(coach),
        "worth": season_answers.worth(coach.coach, swings, len(coach.played)),
        "figures": [
            [name, f"{luck.rolls if luck else 0:,}", sentences.figure_text(luck)]
            for name, luck in figures.items()
        ],
    }
