"""Rolls that belong together: rerolls, and the unlikely runs that make a match's stories."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from luckstats.luck.actions import success, surplus
from luckstats.luck.figure import Figure, figure, yes_or_no
from luckstats.model import Roll
from luckstats.rules.kinds import REROLL_REACH

_WORTH_TELLING = 1 / 6 + 1e-9
_MOMENTS_EACH_WAY = 3


@dataclass(frozen=True)
class Moment:
    rolls: tuple[Roll, ...]
    lucky: bool
    chance: float
    """That each of these rolls would go at least this well, or at least this badly."""

    @property
    def turnover(self) -> bool:
        return any(roll.turnover for roll in self.rolls)


def key_moments(rolls: Sequence[Roll]) -> list[Moment]:
    """One side's least likely runs, the bad ones first."""
    moments = []
    for run in _runs(rolls):
        if run[-1].kind == "injury" and len(run) > 1 and surplus(run[-1]) < 0:
            run.pop()  # the armour broke, and no more came of it
        lucky = surplus(run[0]) > 0
        rescued = not lucky and success(run[-1]) > success(run[0])
        if not rescued and all((surplus(roll) > 0) == lucky for roll in run):
            moments.append(Moment(tuple(run), lucky, math.prod(_chance(r, lucky) for r in run)))
    moments.sort(key=lambda moment: (round(moment.chance, 12), not moment.turnover))
    return [
        moment
        for lucky in (False, True)
        for moment in [m for m in moments if m.lucky == lucky][:_MOMENTS_EACH_WAY]
        if 0 < moment.chance <= _WORTH_TELLING
    ]


def rerolls(rolls: Sequence[Roll]) -> Iterator[tuple[Roll | None, Roll]]:
    """Each judged reroll, after the throw that it replaced if that is on record."""
    for index, roll in enumerate(rolls):
        if roll.reroll and roll.odds:
            earlier = reversed(rolls[max(index - REROLL_REACH, 0) : index])
            yield next((first for first in earlier if _replaces(roll, first)), None), roll


def reroll_luck(pairs: Iterable[tuple[Roll | None, Roll]]) -> Figure | None:
    """How many rerolls worked, which is to say beat the throw that they replaced."""
    events: Counter[tuple[tuple[int, int], ...]] = Counter()
    worked = 0
    for first, second in pairs:
        assert second.odds is not None
        names = [outcome.name for outcome in second.odds.outcomes]
        better = names[names.index(first.outcome) + 1 if first else 1 :]
        events[yes_or_no(sum(second.odds[name].ways for name in better), second.odds.throws)] += 1
        worked += second.outcome in better
    return figure(events, worked)


def _runs(rolls: Sequence[Roll]) -> list[list[Roll]]:
    runs: list[list[Roll]] = []
    for roll in rolls:
        if roll.odds:
            recent = reversed(runs[-REROLL_REACH:])
            run = next((run for run in recent if _continues(roll, run[-1])), None)
            if run is None:
                runs.append([roll])
            else:
                run.append(roll)
    return runs


def _continues(roll: Roll, last: Roll) -> bool:
    if roll.kind == "injury" and last.kind == "armour":
        return last.outcome == "broken" and last.opponent == roll.opponent and roll.cause != "crowd"
    return roll.reroll and _replaces(roll, last)


def _replaces(reroll: Roll, first: Roll) -> bool:
    same_player = first.player == reroll.player or reroll.player is None
    return (
        bool(first.odds) and first.kind == reroll.kind and first.side == reroll.side and same_player
    )


def _chance(roll: Roll, lucky: bool) -> float:
    assert roll.odds is not None
    names = [outcome.name for outcome in roll.odds.outcomes]
    rank = names.index(roll.outcome)
    return sum(map(roll.odds.chance, names[rank:] if lucky else names[: rank + 1]))
