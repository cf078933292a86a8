"""Telling logs of plain dice apart.

Their throws may be bare numbers: twenty tosses of a coin can fall alike by chance, and two tallies
both start with a run of ones. So a shared stretch is weighed in bits, and not by its length.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from luckstats.model.rolls import Handful, Roll

IDENTIFYING_BITS = 40
"""Shared throws worth this many bits identify a log with no other evidence."""
CONFIRMING_BITS = 16
"""This many bits are enough if the names and day agree too, or the path does."""
_OVERLAP_BITS, _OVERLAP_THROWS = 60, 40
_ONE_SLIP_IN = 10

_IN_ORDER, _TALLIED = "@", "#"
_THROW = re.compile(r"[@#].*:\d*d(\d+)=([\d,/]+)", re.DOTALL)


def throw_text(roll: Roll, *, order_is_known: bool) -> str:
    """Such as "@attack:d20=14". No other game's throw starts with either mark."""
    thrown = ",".join(map(str, roll.dice))
    if isinstance(roll.detail, Handful) and not roll.dice:
        thrown = f"{roll.detail.successes}/{roll.detail.count}"
    mark = _IN_ORDER if order_is_known else _TALLIED
    return f"{mark}{roll.kind.replace(';', ',')}:{roll.die}={thrown}"


def are_plain(throws: Sequence[str]) -> bool:
    return bool(throws) and throws[0].startswith((_IN_ORDER, _TALLIED))


def is_tally(throws: Sequence[str]) -> bool:
    return bool(throws) and throws[0].startswith(_TALLIED)


def bits(throws: Sequence[str]) -> float:
    """Roughly how many bits these throws hold. A repeat adds none, as the die may be loaded."""
    return sum(_bits(throw) for at, throw in enumerate(throws) if throws[at - 1 : at] != [throw])


def opening(throws: Sequence[str]) -> Sequence[str]:
    """The fewest first throws that identify the log. Empty for a tally, or if all are too few."""
    total = 0.0
    for at, throw in enumerate(() if is_tally(throws) else throws):
        total += _bits(throw) if throws[at - 1 : at] != [throw] else 0
        if total >= IDENTIFYING_BITS:
            return throws[: at + 1]
    return ()


def has_grown(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    """Whether no count of a tally has fallen."""
    return Counter(shorter) <= Counter(longer)


def agreeing(shorter: Sequence[str], longer: Sequence[str]) -> list[str]:
    """The throws in common, if a few were retyped or one stretch was added or cut. Else none."""
    in_place = [ours for ours, theirs in zip(shorter, longer, strict=False) if ours == theirs]
    start = _same_at_the_start(shorter, longer)
    end = _same_at_the_start(shorter[start:][::-1], longer[::-1])
    shared = max(in_place, [*shorter[:start], *shorter[len(shorter) - end :]], key=len)
    slips = len(shorter) - len(shared)
    # Throws that are nearly all alike agree in most places by chance.
    by_chance = sum(count**2 for count in Counter(shorter).values()) / len(shorter) ** 2
    return shared if slips <= max(len(shorter) * (1 - by_chance) / _ONE_SLIP_IN, 1) else []


def overlap(shorter: Sequence[str], longer: Sequence[str]) -> bool:
    """Whether two logs share a run of throws, anywhere, that is too long for chance."""
    ours, theirs = (
        set(zip(*(throws[start:] for start in range(_OVERLAP_THROWS)), strict=False))
        for throws in (shorter, longer)
    )
    return any(bits(list(run)) >= _OVERLAP_BITS for run in ours & theirs)


def _same_at_the_start(ours: Sequence[str], theirs: Sequence[str]) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(ours), len(theirs)))


@lru_cache(maxsize=4096)
def _bits(throw: str) -> float:
    found = _THROW.fullmatch(throw)
    if not found:
        return 0.0
    return 1.0 if "/" in found[2] else (found[2].count(",") + 1) * math.log2(int(found[1]))
