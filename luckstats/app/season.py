"""My season: the pooled luck of the coach who is in most of the matches that were dropped."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from luckstats.luck.actions import Tally, tally
from luckstats.luck.blocking import in_verdict
from luckstats.luck.figure import Degree, Figure, events_and_total, figure
from luckstats.model import Match
from luckstats.report import sentences
from luckstats.wording import name_key, plural

_MOST_SHOWN = 2
"""Two friends who only play each other are both in every match."""
_LEADS = {
    Degree.ORDINARY: "were ordinary, and a little kinder to {}",
    Degree.LEANED: "leaned towards {}",
    Degree.FAVOURED: "favoured {}",
}


@dataclass
class _Record:
    coach: str = ""
    matches: int = 0
    own: Tally = field(default_factory=lambda: tally([]))
    against: Tally = field(default_factory=lambda: tally([]))


class Seasons:
    """Each coach's Actions and Blocking rolls, and their opponents'. Games are kept apart."""

    def __init__(self) -> None:
        self._records: defaultdict[tuple[str, str], _Record] = defaultdict(_Record)
        self._seen: set[int] = set()

    def add(self, match: Match) -> str:
        """Pool the match, or say why it is left out."""
        coaches = [name_key(side.coach) for side in match.sides]
        dice = tuple((roll.side, roll.kind, roll.dice, roll.faces) for roll in match.rolls)
        fingerprint = hash((*coaches, dice))
        if match.test_game:
            return "A test game, so it is not pooled."
        if fingerprint in self._seen:
            return "The same match as one above, so it is pooled once."
        if coaches[0] and coaches[0] in coaches[1:]:
            return "One coach played both sides, so it is not pooled."
        self._seen.add(fingerprint)
        judged = [roll for roll in match.rolls if in_verdict(roll)]
        for index, side in enumerate(match.sides):
            if side.coach and not side.computer:
                record = self._records[match.game, coaches[index]]
                record.coach = record.coach or side.coach
                record.matches += 1
                record.own += tally(roll for roll in judged if roll.side == index)
                record.against += tally(roll for roll in judged if roll.side != index)
        return ""

    def of_most_frequent(self) -> list[dict[str, Any]]:
        """Nothing if nobody is in two matches, or if many are in equally many."""
        most = max((record.matches for record in self._records.values()), default=0)
        leaders = [record for record in self._records.values() if record.matches == most]
        if most < 2 or len(leaders) > _MOST_SHOWN:
            return []
        return [_season(record) for record in leaders]


def _season(record: _Record) -> dict[str, Any]:
    net = _net(record.own, record.against)
    lines = [("Own dice", record.own.luck)]
    if record.against.rolls:
        lines = [("Net: own dice less opponents'", net), *lines]
        lines.append(("Opponents' dice, as they were for them", record.against.luck))
    return {
        "coach": record.coach,
        "sentence": _sentence(record, net),
        "figures": [
            [name, f"{luck.rolls if luck else 0:,}", sentences.figure_text(luck)]
            for name, luck in lines
        ],
    }


def _net(own: Tally, against: Tally) -> Figure | None:
    signed = {
        (odds, outcome, sign): count
        for sign, rolls in ((1, own), (-1, against))
        for (odds, outcome), count in rolls.counts.items()
    }
    return figure(*events_and_total(Counter(signed)))


def _sentence(record: _Record, net: Figure | None) -> str:
    over = f"Over {plural(record.matches, 'match', 'matches')}"
    if net is None or net.words:
        return f"{over}, too few dice were thrown to tell."
    if net.degree == Degree.EVEN:
        return f"{over}, the dice were even for {record.coach}."
    how_often = sentences.how_often(net, "season")
    if not record.against.rolls:
        return (
            f"{over}, {record.coach}'s dice were {sentences.direction_text(net)}: "
            f"fair dice land this far from average {how_often}."
        )
    favoured = record.coach if net.direction == "lucky" else f"{record.coach}'s opponents"
    return (
        f"{over}, the dice {_LEADS[net.degree].format(favoured)}: "
        f"fair dice favour one side or the other this much {how_often}."
    )
