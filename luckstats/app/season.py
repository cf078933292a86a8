"""My season: the pooled luck of the coach who is in most of the matches that were dropped."""

from typing import Any, NamedTuple

from luckstats.luck.analysis import Analysis
from luckstats.luck.season import Entrant, MatchTally, match_tally
from luckstats.model import HOME
from luckstats.report import season_answers, sentences
from luckstats.wording import name_key, plural

_MOST_SHOWN = 2
"""Two friends who only play each other are both in every match."""
_TELLING_THROWS = 20
"""Between the same coaches, two matches that open with this many equal throws are one."""


class _Pooled(NamedTuple):
    throws: int
    tally: MatchTally


class Seasons:
    """Each coach's matches, pooled as a league site pools them. Games are kept apart."""

    def __init__(self) -> None:
        self._matches: dict[tuple[object, ...], _Pooled] = {}

    def add(self, analysis: Analysis) -> str:
        """Pool the match, or say why it is left out. Of two copies, the longer counts."""
        match = analysis.match
        names = [name_key(side.coach) for side in match.sides]
        if match.test_game:
            return "A test game, so it is not pooled."
        if names[0] and names[0] in names[1:]:
            return "One coach played both sides, so it is not pooled."
        opening = [(roll.kind, roll.dice, roll.faces) for roll in match.rolls[:_TELLING_THROWS]]
        key = (frozenset(names), *opening)
        copy = self._matches.get(key)
        if copy is None or copy.throws < len(match.rolls):
            self._matches[key] = _Pooled(len(match.rolls), match_tally(analysis))
        return "The same match as one above, so it is pooled once." if copy else ""

    def of_most_frequent(self) -> list[dict[str, Any]]:
        """Nothing if nobody is in two matches, or if many are in equally many."""
        coaches: dict[tuple[str, str], Entrant] = {}
        for _, tally in self._matches.values():
            match = tally.match
            for index, side in enumerate(match.sides):
                if side.coach and not side.computer:
                    key, new = (match.game, name_key(side.coach)), Entrant(match.system, side.coach)
                    coaches.setdefault(key, new).played.append((tally, index))
        most = max((len(coach.played) for coach in coaches.values()), default=0)
        leaders = [coach for coach in coaches.values() if len(coach.played) == most]
        if most < 2 or len(leaders) > _MOST_SHOWN:
            return []
        return [_season(coach) for coach in leaders]


def _season(coach: Entrant) -> dict[str, Any]:
    swings = [
        tally.worth.swing if side == HOME else -tally.worth.swing
        for tally, side in coach.played
        if tally.worth
    ]
    figures = {"Own dice": coach.own_dice}
    if coach.against:
        figures |= {
            f"Opponents' dice, for {coach.coach}": coach.against,
            "Both together": coach.net,
        }
    return {
        "title": f"{coach.coach}, over {plural(len(coach.played), 'match', 'matches')}",
        "unusual": season_answers.lead(coach),
        "worth": season_answers.worth(coach.coach, swings, len(coach.played)),
        "figures": [
            [name, f"{luck.rolls if luck else 0:,}", sentences.figure_text(luck)]
            for name, luck in figures.items()
        ],
    }
