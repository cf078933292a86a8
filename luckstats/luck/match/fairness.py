"""Whether a die is fair: its mix of faces, the faces that are off, and what could have shown."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from luckstats.luck.figure import ChiSquare, Degree, Rarity
from luckstats.luck.match.overall import Overall, Pool, pool_of_counts
from luckstats.model import Die
from luckstats.stats.significance import share_caught

_LEVEL = 1 / Degree.FAVOURED


@dataclass(frozen=True, kw_only=True)
class OffFace(Rarity):
    """A face that came up too often or too seldom. Its p allows for the number of faces."""

    face: Hashable
    count: int
    expected: float

    @property
    def often(self) -> bool:
        return self.count > self.expected


@dataclass(frozen=True, kw_only=True)
class Detectable:
    """A face that came up `share` of the time, not `fair`, would be called off 9 times in 10."""

    face: Hashable
    fair: float
    share: float


@dataclass(frozen=True)
class Fairness:
    pool: Pool

    @property
    def rolls(self) -> int:
        return sum(self.pool.counts)

    @property
    def odds(self) -> ChiSquare | None:
        return self.pool.mix

    @cached_property
    def expected(self) -> tuple[float, ...]:
        """The fair curve: what each of the pool's counts would average."""
        throws = sum(self.pool.die.ways)
        return tuple(self.rolls * ways / throws for ways in self.pool.die.ways)

    @cached_property
    def off(self) -> tuple[OffFace, ...]:
        """The faces that are off, the furthest first. A fair die has any at most 1 time in 20."""
        pool, allowance = self.pool, math.log10(self._face_tests)
        faces = (
            OffFace(
                log10_p=test.log10_p + allowance,
                rolls=test.rolls,
                face=face,
                count=count,
                expected=test.expected,
            )
            for face, count, test in zip(pool.die.faces, pool.counts, pool.face_tests, strict=True)
            if test and not test.too_few
        )
        return tuple(sorted((f for f in faces if f.p <= _LEVEL), key=lambda face: face.log10_p))

    @cached_property
    def detectable(self) -> Detectable | None:
        """The bias that would show in the highest face or likeliest total. None if none could."""
        die = self.pool.die
        if self.pool.luck is None or self.pool.luck.too_few:
            return None
        at = max(range(len(die.ways)), key=lambda at: (die.ways[at], at))
        ways, throws = die.ways[at], sum(die.ways)
        share = share_caught(ways, throws, self.rolls, _LEVEL / self._face_tests)
        return Detectable(face=die.faces[at], fair=ways / throws, share=share) if share else None

    @property
    def _face_tests(self) -> int:
        """A coin's two faces are one test."""
        faces = len(self.pool.counts)
        return faces if faces > 2 else 1


def fairness_of(die: Die, counts: tuple[int, ...]) -> Fairness:
    return Fairness(pool_of_counts(die, counts))


def fairness(dice: Sequence[Die], throwers: Sequence[Overall]) -> dict[str, Fairness]:
    """For each numbered die that was thrown, over all its throwers."""
    found = {}
    for die in dice:
        by_face = zip(*(overall.pools[die.name].counts for overall in throwers), strict=True)
        counts = tuple(map(sum, by_face))
        if die.mean is not None and any(counts):
            found[die.name] = fairness_of(die, counts)
    return found
