"""A coach's habits over many matches, beside everyone else's."""

from collections.abc import Iterable, Mapping
from enum import auto
from typing import NamedTuple

from luckstats.luck.review import PointKind
from luckstats.luck.season.pooled import MatchTally
from luckstats.model.names import Name
from luckstats.stats.clustered import ClusterSums, p_of_same_rate
from luckstats.stats.significance import holm

FEWEST_MATCHES = 5
"""The fewest matches with a chance of the habit, for the coach and for everyone else."""
LEVEL = 0.05
"""How often a coach who plays like the rest may be told of any difference."""

HabitSums = Mapping[PointKind, ClusterSums]
"""A match is a cluster, its chances are the tries, and its cases are the hits."""


class Difference(Name):
    TOO_FEW = auto()
    UNCLEAR = auto()
    MORE = auto()
    LESS = auto()


class Comparison(NamedTuple):
    others: ClusterSums
    difference: Difference


def habits_of(played: Iterable[tuple[MatchTally, int]]) -> HabitSums:
    """The habits of these sides, summed. The computer's are left out, as it is no coach."""
    return added(
        {
            kind: ClusterSums.of_one(habit.cases, habit.chances)
            for kind, habit in tally.habits[side].counts.items()
            if habit.chances
        }
        for tally, side in played
        if not tally.match.sides[side].computer
    )


def added(groups: Iterable[HabitSums]) -> HabitSums:
    total: dict[PointKind, ClusterSums] = {}
    for group in groups:
        for kind, sums in group.items():
            total[kind] = total[kind].plus(sums) if kind in total else sums
    return {kind: total[kind] for kind in PointKind if kind in total}


def compared(own: HabitSums, everyone: HabitSums) -> dict[PointKind, Comparison]:
    """`everyone` includes the coach. Holm's method allows for looking at several habits."""
    others = {kind: everyone[kind].minus(sums) for kind, sums in own.items()}
    tested = [k for k in own if min(own[k].clusters, others[k].clusters) >= FEWEST_MATCHES]
    differences = dict.fromkeys(own, Difference.TOO_FEW)
    p_values = holm([p_of_same_rate(own[kind], others[kind]) for kind in tested])
    for kind, p in zip(tested, p_values, strict=True):
        direction = Difference.MORE if own[kind].rate > others[kind].rate else Difference.LESS
        differences[kind] = direction if p <= LEVEL else Difference.UNCLEAR
    return {kind: Comparison(others[kind], differences[kind]) for kind in own}


def as_lists(habits: HabitSums) -> dict[str, list[int]]:
    """For JSON."""
    return {str(kind): list(sums) for kind, sums in habits.items()}


def from_lists(lists: Mapping[str, list[int]]) -> HabitSums:
    return {PointKind(kind): ClusterSums._make(sums) for kind, sums in lists.items()}


def latest_example(played: Iterable[tuple[MatchTally, int]]) -> dict[PointKind, int]:
    """For each habit, the place of the last match whose review shows it."""
    return {
        kind: place
        for place, (tally, side) in enumerate(played)
        for kind in tally.habits[side].shown
    }
