"""Rolls that belong together: rerolls, and the unlikely runs that make a match's stories."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from luckstats.luck.figure import Figure, figure, yes_or_no
from luckstats.luck.match.tallies import success, surplus
from luckstats.model import Damage, Kind, Roll

_THRESHOLD_TO_SHOW = 1 / 6 + 1e-9
_RUNS_EACH_WAY = 3


@dataclass(frozen=True)
class UnlikelyRun:
    rolls: tuple[Roll, ...]
    lucky: bool
    chance: float
    """The chance that each of these rolls would go at least this well, or at least this badly."""

    @property
    def turnover(self) -> bool:
        return any(roll.turnover for roll in self.rolls)


def unlikely_runs(rolls: Sequence[Roll]) -> list[UnlikelyRun]:
    """One side's least likely runs, the bad ones first."""
    moments = []
    for run in _runs(rolls):
        if run[-1].kind == Kind.INJURY and len(run) > 1 and surplus(run[-1]) < 0:
            run.pop()  # the armour broke, and no more came of it
        lucky = surplus(run[0]) > 0
        rescued = not lucky and success(run[-1]) > success(run[0])
        if not rescued and all((surplus(roll) > 0) == lucky for roll in run):
            moments.append(
                UnlikelyRun(tuple(run), lucky, math.prod(_chance(r, lucky) for r in run))
            )
    moments.sort(key=lambda moment: (round(moment.chance, 12), not moment.turnover))
    return [
        moment
        for lucky in (False, True)
        for moment in [m for m in moments if m.lucky == lucky][:_RUNS_EACH_WAY]
        if 0 < moment.chance <= _THRESHOLD_TO_SHOW
    ]


def rerolls(rolls: Sequence[Roll]) -> Iterator[tuple[Roll | None, Roll]]:
    """Each judged reroll, after the throw that it replaced if that is on record."""
    by_index: dict[int | None, Roll] = {roll.index: roll for roll in rolls}
    for roll in rolls:
        if roll.reroll and roll.odds:
            yield by_index.get(roll.replaces), roll


def reroll_luck(pairs: Iterable[tuple[Roll | None, Roll]]) -> Figure | None:
    """How many rerolls worked, which is to say scored more than the throw that they replaced."""
    events: Counter[tuple[tuple[int, int], ...]] = Counter()
    worked = 0
    for first, second in pairs:
        assert second.odds is not None
        to_beat = second.odds.outcomes[0].score
        # Nobody rerolls the best outcome: such a throw was undone, as by Diving Tackle.
        if first and first.odds and success(first) < 1:
            to_beat = first.odds[first.outcome].score
        ways = sum(outcome.ways for outcome in second.odds.outcomes if outcome.score > to_beat)
        events[yes_or_no(ways, second.odds.throws)] += 1
        if second.odds[second.outcome].score > to_beat:
            worked += 1
    return figure(events, worked)


def _runs(rolls: Sequence[Roll]) -> list[list[Roll]]:
    """Each throw with its reroll, and each armour roll with its injury."""
    runs: list[list[Roll]] = []
    ending_at: dict[int | None, list[Roll]] = {}
    for roll in rolls:
        if roll.odds is None:
            continue
        earlier = roll.replaces
        if earlier is None and isinstance(roll.detail, Damage):
            earlier = roll.detail.armour
        run = ending_at.pop(earlier, [])
        if not run:
            runs.append(run)
        run.append(roll)
        ending_at[roll.index] = run
    return runs


def _chance(roll: Roll, lucky: bool) -> float:
    assert roll.odds is not None
    names, rank = roll.odds.names, roll.odds.rank(roll.outcome)
    return sum(map(roll.odds.chance, names[rank:] if lucky else names[: rank + 1]))
