"""My season: the pooled luck of the coach who is in most of the matches that were dropped."""

from typing import Any

from luckstats.luck.analysis import Analysis
from luckstats.luck.season import Entrant, match_tally
from luckstats.model import HOME
from luckstats.report import season_answers, sentences
from luckstats.wording import name_key, plural

_MOST_SHOWN = 2
"""Two friends who only play each other are both in every match."""


class Seasons:
    """Each coach's matches, pooled as a league site pools them. Games are kept apart."""

    def __init__(self) -> None:
        self._coaches: dict[tuple[str, str], Entrant] = {}
        self._seen: set[int] = set()

    def add(self, analysis: Analysis) -> str:
        """Pool the match, or say why it is left out."""
        match = analysis.match
        names = [name_key(side.coach) for side in match.sides]
        dice = tuple((roll.side, roll.kind, roll.dice, roll.faces) for roll in match.rolls)
        fingerprint = hash((*names, dice))
        if match.test_game:
            return "A test game, so it is not pooled."
        if fingerprint in self._seen:
            return "The same match as one above, so it is pooled once."
        if names[0] and names[0] in names[1:]:
            return "One coach played both sides, so it is not pooled."
        self._seen.add(fingerprint)
        tally = match_tally(analysis)
        for index, side in enumerate(match.sides):
            if side.coach and not side.computer:
                key, new = (match.game, names[index]), Entrant(match.system, side.coach)
                self._coaches.setdefault(key, new).played.append((tally, index))
        return ""

    def of_most_frequent(self) -> list[dict[str, Any]]:
        """Nothing if nobody is in two matches, or if many are in equally many."""
        most = max((len(coach.played) for coach in self._coaches.values()), default=0)
        leaders = [coach for coach in self._coaches.values() if len(coach.played) == most]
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
