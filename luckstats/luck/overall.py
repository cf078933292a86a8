"""Overall: a side's dice as one pool, whatever they were for."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from luckstats.luck.figure import Figure, Unevenness, figure, unevenness, yes_or_no
from luckstats.rules.blocks import FACE_WAYS, FACES


class Die(NamedTuple):
    faces: tuple[Hashable, ...]
    scores: tuple[int, ...]
    ways: tuple[int, ...]
    unit: int
    """The method's scores are multiplied by this, to make them whole."""


D6 = Die((1, 2, 3, 4, 5, 6), (-4, -2, -1, 1, 2, 4), (1,) * 6, unit=4)
BLOCK_DIE = Die(FACES, (-2, -1, 0, 1, 2), tuple(FACE_WAYS.values()), unit=1)


@dataclass(frozen=True, kw_only=True)
class Pool:
    counts: tuple[int, ...]
    """By face: 1 to 6, or skull, both down, push, stumble, pow."""
    luck: Figure | None
    odds: Unevenness | None


@dataclass(frozen=True, kw_only=True)
class Overall:
    d6: Pool
    block: Pool | None
    """None in a game that has no block dice."""


def face_counts(die: Die, thrown: Iterable[Hashable]) -> tuple[int, ...]:
    seen = Counter(thrown)
    return tuple(seen[face] for face in die.faces)


def pool(die: Die, thrown: Iterable[Hashable]) -> Pool:
    counts = face_counts(die, thrown)
    total = sum(count * score for count, score in zip(counts, die.scores, strict=True))
    events = {tuple(zip(die.scores, die.ways, strict=True)): sum(counts)}
    return Pool(
        counts=counts, luck=figure(events, total, unit=die.unit), odds=unevenness(counts, die.ways)
    )


def face_tests(die: Die, counts: tuple[int, ...]) -> list[Figure | None]:
    """For each face, whether it came up too often or too seldom. More pushes is unlucky."""
    return [
        figure({yes_or_no(ways, sum(die.ways)): sum(counts)}, count, good=score > 0)
        for count, score, ways in zip(counts, die.scores, die.ways, strict=True)
    ]
