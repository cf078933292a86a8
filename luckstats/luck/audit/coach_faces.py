"""The faces that each coach threw, over all their matches and in their strangest one.

A coach who types their own log may alter only one sort of dice, in only one match. Pooled with all
their honest dice that would fade, so each sort and each match is also looked at alone.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from luckstats.games.catalogue import BLOCK_DIE, D6
from luckstats.luck.audit.evidence import Counts
from luckstats.luck.figure import yes_or_no
from luckstats.stats import anytime, binomial, exact
from luckstats.stats.arrays import Floats, Ints, accumulate, grown


class DiceGroup(IntEnum):
    """A sort of a coach's dice, by its place in `Evidence.own_faces`."""

    EVERY_D6 = 0
    SINGLE_D6 = 1
    BLOCK = 2

    @property
    def ways(self) -> tuple[int, ...]:
        return BLOCK_DIE.ways if self == DiceGroup.BLOCK else D6.ways


class FaceCount(NamedTuple):
    """One count of a coach's faces."""

    group: DiceGroup
    faces: tuple[int, ...]
    """The indexes of the counted faces on the die."""
    one_match: bool

    @property
    def chance(self) -> float:
        return sum(self.group.ways[face] for face in self.faces) / 6


class Furthest(NamedTuple):
    """The count in which a coach's faces are furthest from fair."""

    counted: FaceCount
    hits: int
    dice: int
    compared: int
    """Out of how many counts, in effect, it was picked."""
    log10_p: float
    """The p, allowing for `compared` by Bonferroni's bound."""
    opponent: int
    """For one match, the other coach's number, or -1."""
    match: int
    """For one match, its place among those added, or -1."""


_HIGH = (3, 4, 5)
FACE_COUNTS = [
    FaceCount(group, faces, one_match)
    for one_match in (False, True)
    for group in DiceGroup
    for faces in [*((face,) for face in range(len(group.ways))), _HIGH]
    if faces != _HIGH or group != DiceGroup.BLOCK
]


class CoachFaces:
    """Every table has a row for each coach, and most a column for each group."""

    def __init__(self) -> None:
        self.matches: Ints = np.zeros(0, np.int64)
        self.counts: Ints = np.zeros((0, len(DiceGroup), 6), np.int64)
        self.occasional_pots: Floats = np.zeros((0, len(DiceGroup)))
        self.strangest_counts: Ints = np.zeros_like(self.counts)
        self.strangest_pots: Floats = np.zeros((0, len(DiceGroup)))
        self.strangest_opponents: Ints = np.zeros((0, len(DiceGroup)), np.int64)
        self.strangest_matches: Ints = np.zeros_like(self.strangest_opponents)

    def add(
        self, coaches: Ints, opponents: Ints, matches: Ints, thrown: Sequence[Sequence[Counts]]
    ) -> Floats:
        """Each entry is one side of a match. Returns its coach's pot after that match."""
        for name, table in vars(self).items():
            setattr(self, name, grown(table, max(len(table), coaches.max() + 1)))
        counts = np.array([(every, single, (*block, 0)) for every, single, block in thrown])
        first_match = accumulate(self.matches, coaches, np.ones_like(coaches)) == 1
        alone = _pots(counts)
        self.strangest_pots[coaches[first_match]] = -np.inf
        for entry, group in np.argwhere(alone > self.strangest_pots[coaches]).tolist():
            place = coaches[entry], group
            if alone[entry, group] > self.strangest_pots[place]:
                self.strangest_pots[place] = alone[entry, group]
                self.strangest_counts[place] = counts[entry, group]
                self.strangest_opponents[place] = opponents[entry]
                self.strangest_matches[place] = matches[entry]
        steady = _pots(accumulate(self.counts, coaches, counts))
        occasional = accumulate(self.occasional_pots, coaches, anytime.partly_staked(alone))
        return anytime.log_mean(np.hstack([steady, occasional]))

    def furthest(self) -> Iterator[Furthest]:
        """For each coach in turn, the count that is furthest from fair."""
        tables = [
            (self.strangest_counts if counted.one_match else self.counts)[:, counted.group]
            for counted in FACE_COUNTS
        ]
        dice = np.column_stack([table.sum(axis=1) for table in tables])
        hits = np.column_stack(
            [
                table[:, counted.faces].sum(axis=1)
                for table, counted in zip(tables, FACE_COUNTS, strict=True)
            ]
        )
        one_match = np.array([counted.one_match for counted in FACE_COUNTS])
        compared = len(FACE_COUNTS) * np.where(one_match, self.matches[:, None], 1)
        tails = binomial.smaller_tail(
            hits, dice, np.array([counted.chance for counted in FACE_COUNTS])
        )
        bounds = np.where(dice > 0, 2 * tails * compared, np.inf)
        for coach, column in enumerate(bounds.argmin(axis=1).tolist()):
            counted, place = FACE_COUNTS[column], (coach, column)
            if bounds[place] > 0:
                log10_p = min(np.log10(bounds[place]), 0)
            else:  # beyond the range of a float, where the far side's tail adds nothing
                event = yes_or_no(round(6 * counted.chance), 6)
                tail = exact.two_sided({event: int(dice[place])}, int(hits[place]))
                log10_p = tail.log10_p + np.log10(2 * compared[place])
            opponent = self.strangest_opponents[coach, counted.group] if counted.one_match else -1
            match = self.strangest_matches[coach, counted.group] if counted.one_match else -1
            yield Furthest(
                counted=counted,
                hits=int(hits[place]),
                dice=int(dice[place]),
                compared=int(compared[place]),
                log10_p=float(log10_p),
                opponent=int(opponent),
                match=int(match),
            )


def detectable(found: Sequence[Furthest], level: float) -> Floats:
    """For each count, the shift in its faces' share that would be flagged 9 times in 10."""
    dice = np.array([each.dice for each in found], np.int64)
    chances = np.array([each.counted.chance for each in found])
    tails = level / 2 / np.array([each.compared for each in found])
    low, high = binomial.critical_shares(dice, chances, tails)
    return binomial.detectable(chances, low, high, dice.astype(float))


def _pots(counts: Ints) -> Floats:
    return np.column_stack(
        [anytime.pot_of_faces(counts[:, each, : len(each.ways)], each.ways) for each in DiceGroup]
    )
