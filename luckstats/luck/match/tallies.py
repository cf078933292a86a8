"""Actions and Blocking: rolls tallied against their own odds, which together make the verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from luckstats.games.blood_bowl.blocks import RESULTS
from luckstats.luck.figure import Figure, RollCounts, count_rolls, luck_of_counts
from luckstats.model import Handful, Odds, Roll

Key = TypeVar("Key")


@dataclass(frozen=True, kw_only=True)
class Count:
    count: int
    expected: float
    """What fair dice would average."""


@dataclass(frozen=True, repr=False)
class Tally:
    """Some judged rolls, counted by their odds and outcome. Tallies add up, and lose nothing.

    A success runs from 0 for a roll's worst outcome to 1 for its best, so a KO is a half.
    """

    counts: RollCounts

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts)

    def __repr__(self) -> str:
        return f"<Tally of {self.rolls:,} rolls: {self.luck}>"

    @property
    def rolls(self) -> int:
        return self.counts.total()

    @property
    def successes(self) -> float:
        return sum((n * odds.success(outcome) for (odds, outcome), n in self.counts.items()), 0.0)

    @property
    def expected(self) -> float:
        return sum((n * odds.expected_success for (odds, _), n in self.counts.items()), 0.0)

    @cached_property
    def luck(self) -> Figure | None:
        return luck_of_counts(self.counts)

    @cached_property
    def outcomes(self) -> Mapping[str, Count]:
        seen: Counter[str] = Counter()
        due: defaultdict[str, float] = defaultdict(float)
        for (odds, outcome), count in self.counts.items():
            seen[outcome] += count
            for possible in odds.outcomes:
                due[possible.name] += count * possible.ways / odds.throws
        return {name: Count(count=seen[name], expected=due[name]) for name in due}

    @cached_property
    def above_average(self) -> Count:
        """The rolls that came out better than their own odds average."""
        count, expected = 0, 0.0
        for (odds, outcome), n in self.counts.items():
            better = [o.name for o in odds.outcomes if odds.success(o.name) > odds.expected_success]
            expected += n * sum(map(odds.chance, better))
            if outcome in better:
                count += n
        return Count(count=count, expected=expected)

    @cached_property
    def by_outcomes(self) -> Mapping[tuple[str, ...], "Tally"]:
        """The rolls that could end in the same ways, such as all that pass or fail."""
        return self._split(lambda odds: odds.names)

    @cached_property
    def by_odds(self) -> Mapping[Odds, "Tally"]:
        """A tally for each of the odds, the easiest first."""
        groups = self._split(lambda odds: odds)
        order = sorted(groups, key=lambda odds: (-odds.expected_success, odds.label))
        return {odds: groups[odds] for odds in order}

    def _split(self, key: Callable[[Odds], Key]) -> dict[Key, "Tally"]:
        groups: defaultdict[Key, RollCounts] = defaultdict(Counter)
        for (odds, outcome), count in self.counts.items():
            groups[key(odds)][odds, outcome] = count
        return {name: Tally(counts) for name, counts in groups.items()}


@dataclass(frozen=True, kw_only=True)
class Actions:
    total: Tally
    kinds: Mapping[str, Tally]
    """A tally for each kind of roll, the most frequent first."""

    @property
    def luck(self) -> Figure | None:
        return self.total.luck


def is_action(roll: Roll) -> bool:
    return roll.odds is not None and not roll.faces


def actions(rolls: Iterable[Roll]) -> Actions:
    judged = [roll for roll in rolls if is_action(roll)]
    kinds = {kind: tally(own) for kind, own in grouped(judged, lambda roll: roll.kind).items()}
    in_order = sorted(kinds.items(), key=lambda kind: (-kind[1].rolls, kind[0]))
    return Actions(total=tally(judged), kinds=dict(in_order))


def tally(rolls: Iterable[Roll]) -> Tally:
    return Tally(count_rolls(rolls))


def success(roll: Roll) -> float:
    return roll.odds.success(roll.outcome) if roll.odds else 0.0


def surplus(roll: Roll) -> float:
    """The roll's success less what fair dice would average. A handful's is summed over its dice."""
    dice = roll.detail.count if isinstance(roll.detail, Handful) else 1
    return dice * (success(roll) - roll.odds.expected_success) if roll.odds else 0.0


def grouped(rolls: Iterable[Roll], key: Callable[[Roll], Key]) -> dict[Key, list[Roll]]:
    groups = defaultdict(list)
    for roll in rolls:
        groups[key(roll)].append(roll)
    return dict(groups)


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
