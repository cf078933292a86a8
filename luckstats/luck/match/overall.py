"""Overall: a side's dice as one pool, whatever they were for."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from luckstats.luck.figure import Figure, Unevenness, figure, unevenness, yes_or_no
from luckstats.model import Die


@dataclass(frozen=True, kw_only=True)
class Pool:
    die: Die = field(repr=False)
    counts: tuple[int, ...]
    """By face: 1 to 6, or skull, both down, push, stumble, pow."""
    luck: Figure | None
    odds: Unevenness | None

    @property
    def mean(self) -> float | None:
        """The average number thrown. None without dice, and for a die whose faces are pictures."""
        faces = zip(self.die.faces, self.counts, strict=True)
        total = sum(face * count for face, count in faces if isinstance(face, int))
        return total / sum(self.counts) if total else None

    @cached_property
    def face_tests(self) -> tuple[Figure | None, ...]:
        """For each face, whether it came up too often or too seldom. More pushes is unlucky."""
        sides, thrown = sum(self.die.ways), sum(self.counts)
        return tuple(
            figure({yes_or_no(ways, sides): thrown}, count, good=score > 0)
            for count, score, ways in zip(self.counts, self.die.scores, self.die.ways, strict=True)
        )


@dataclass(frozen=True, kw_only=True)
class Overall:
    d6: Pool
    block: Pool | None
    """None in a game that has no block dice."""


def face_counts(die: Die, thrown: Iterable[Hashable]) -> tuple[int, ...]:
    seen = Counter(thrown)
    return tuple(seen[face] for face in die.faces)


def pool(die: Die, thrown: Iterable[Hashable]) -> Pool:
    return pool_of_counts(die, face_counts(die, thrown))


def pool_of_counts(die: Die, counts: tuple[int, ...]) -> Pool:
    total = sum(count * score for count, score in zip(counts, die.scores, strict=True))
    events = {tuple(zip(die.scores, die.ways, strict=True)): sum(counts)}
    return Pool(
        die=die,
        counts=counts,
        luck=figure(events, total, unit=die.unit),
        odds=unevenness(counts, die.ways),
    )
