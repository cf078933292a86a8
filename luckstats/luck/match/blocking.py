"""Blocking: how blocks ended, and the luck of their first rolls."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from luckstats.games.blood_bowl.blocks import RESULTS
from luckstats.luck.figure import Figure
from luckstats.luck.match.actions import Count, Tally, is_action, tally
from luckstats.model import Roll


@dataclass(frozen=True, kw_only=True)
class BlockResult(Count):
    """`count` is what happened, after rerolls; `expected` is for first rolls."""

    first_rolls: int
    """How many first rolls came to this, which is what `expected` compares with."""


@dataclass(frozen=True, kw_only=True)
class Blocking:
    first_rolls: Tally
    results: Mapping[str, BlockResult]
    """Knockdown, push, both down and turnover."""

    @property
    def blocks(self) -> int:
        return self.first_rolls.rolls

    @property
    def luck(self) -> Figure | None:
        return self.first_rolls.luck


def is_first_roll(roll: Roll) -> bool:
    return bool(roll.faces) and not roll.reroll


def in_verdict(roll: Roll) -> bool:
    """Whether the roll is one of Actions and Blocking, which together make the verdict."""
    return is_action(roll) or is_first_roll(roll)


def blocking(rolls: Iterable[Roll]) -> Blocking:
    first_rolls = [roll for roll in rolls if is_first_roll(roll)]
    return blocking_of_counts(tally(first_rolls), Counter(roll.result for roll in first_rolls))


def blocking_of_counts(judged: Tally, ended: Counter[str]) -> Blocking:
    results: dict[str, BlockResult] = {}
    for name in reversed(RESULTS):
        first = judged.outcomes.get(name, Count(count=0, expected=0.0))
        results[name] = BlockResult(
            count=ended[name], expected=first.expected, first_rolls=first.count
        )
    return Blocking(first_rolls=judged, results=results)
