"""Blocking: how blocks ended, and the luck of their first rolls."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from luckstats.luck.actions import Count, tally
from luckstats.luck.figure import Figure
from luckstats.model import Roll
from luckstats.rules.blocks import RESULTS


@dataclass(frozen=True, kw_only=True)
class BlockResult(Count):
    """`count` is what happened, after rerolls; `expected` is for first rolls."""

    first_rolls: int
    """How many first rolls came to this, which is what `expected` compares with."""


@dataclass(frozen=True, kw_only=True)
class Blocking:
    blocks: int
    luck: Figure | None
    results: Mapping[str, BlockResult]
    """Knockdown, push, both down and turnover."""


def is_first_roll(roll: Roll) -> bool:
    return bool(roll.faces) and not roll.reroll


def blocking(rolls: Iterable[Roll]) -> Blocking:
    first_rolls = [roll for roll in rolls if is_first_roll(roll)]
    judged = tally(first_rolls)
    ended = Counter(roll.result for roll in first_rolls)
    results = {}
    for name in reversed(RESULTS):
        first = judged.outcomes.get(name, Count(count=0, expected=0.0))
        results[name] = BlockResult(
            count=ended[name], expected=first.expected, first_rolls=first.count
        )
    return Blocking(blocks=len(first_rolls), luck=judged.luck, results=results)
