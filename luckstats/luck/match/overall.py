"""Overall: a side's dice as one pool, whatever they were for."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from luckstats.luck.figure import ChiSquare, Figure, figure, yes_or_no
from luckstats.model import D6, Die
from luckstats.stats import exact, sparse
from luckstats.stats.significance import goodness_of_fit


@dataclass(frozen=True, kw_only=True)
class Pool:
    die: Die = field(repr=False)
    counts: tuple[int, ...]
    """The count of each face: from the lowest, or skull, both down, push, stumble, pow."""
    luck: Figure | None
    odds: ChiSquare | None

    @property
    def mean(self) -> float | None:
        """The average number thrown. None without dice, and for a die whose faces are pictures."""
        return self.die.mean_of(self.counts)

    @cached_property
    def mix(self) -> ChiSquare | None:
        """`odds`, with a p that holds even where the chi-square's curve is rough."""
        if self.odds and self.luck and len(self.counts) == 2:
            return replace(self.odds, log10_p=self.luck.log10_p)
        if self.odds and self.odds.rough:
            return replace(self.odds, log10_p=sparse.log10_p(self.counts, self.die.ways))
        return self.odds

    @cached_property
    def face_tests(self) -> tuple[Figure | None, ...]:
        """For each face, whether it came up too often or too seldom. More pushes is unlucky."""
        sides, thrown = sum(self.die.ways), sum(self.counts)
        return tuple(
            figure({yes_or_no(ways, sides): thrown}, count, good=score > 0)
            for count, score, ways in zip(self.counts, self.die.scores, self.die.ways, strict=True)
        )


@dataclass(frozen=True)
class Overall:
    pools: Mapping[str, Pool]
    """One for each of the game's dice, by the die's name."""

    @property
    def d6(self) -> Pool:
        """Empty if the game has no d6."""
        return self.pools.get(D6.name) or pool(D6, ())

    @property
    def block(self) -> Pool | None:
        """None in a game that has no block dice."""
        return self.pools.get("block")

    @cached_property
    def luck(self) -> Figure | None:
        """The luck of the dice of every sort, as one score."""
        events, total, unit = all_face_events(self)
        return figure(events, total, unit=unit)


def face_counts(die: Die, thrown: Iterable[Hashable]) -> tuple[int, ...]:
    seen = Counter(thrown)
    return tuple(seen[face] for face in die.faces)


def pool(die: Die, thrown: Iterable[Hashable]) -> Pool:
    return pool_of_counts(die, face_counts(die, thrown))


def pool_of_counts(die: Die, counts: tuple[int, ...]) -> Pool:
    return Pool(
        die=die,
        counts=counts,
        luck=figure(*face_events(die, counts), unit=die.unit),
        odds=_chi_square(die, counts),
    )


def face_events(die: Die, counts: tuple[int, ...], scale: int = 1) -> tuple[exact.Events, int]:
    """What so many dice could have scored, and what they did."""
    scores = [scale * score for score in die.scores]
    total = sum(count * score for count, score in zip(counts, scores, strict=True))
    return {tuple(zip(scores, die.ways, strict=True)): sum(counts)}, total


def _chi_square(die: Die, counts: tuple[int, ...]) -> ChiSquare | None:
    if not sum(counts):
        return None
    return ChiSquare(rolls=sum(counts), **goodness_of_fit(counts, die.ways)._asdict())


def all_face_events(overall: Overall) -> tuple[Counter[exact.Distribution], int, int]:
    """A thrower's dice of every sort as one score: its events, its total and their unit."""
    pools = [pool for pool in overall.pools.values() if pool.luck]
    unit = math.lcm(*(pool.die.unit for pool in pools))
    events: Counter[exact.Distribution] = Counter()
    total = 0
    for pool in pools:
        own_events, own_total = face_events(pool.die, pool.counts, unit // pool.die.unit)
        events.update(own_events)
        total += own_total
    return events, total, unit
