"""Actions: each roll against its own chance."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeVar

from luckstats.luck.figure import Figure, luck
from luckstats.model import Roll

Key = TypeVar("Key")


@dataclass(frozen=True, kw_only=True)
class Count:
    count: int
    expected: float
    """What fair dice would average."""


@dataclass(frozen=True, kw_only=True)
class Tally:
    """Some judged rolls, added up. A success runs from 0 to 1, so a KO is a half."""

    rolls: int
    successes: float
    expected: float
    luck: Figure | None
    outcomes: Mapping[str, Count]


@dataclass(frozen=True, kw_only=True)
class Actions:
    luck: Figure | None
    kinds: Mapping[str, Tally]
    """The most frequent first."""


def is_action(roll: Roll) -> bool:
    return roll.odds is not None and not roll.faces


def actions(rolls: Iterable[Roll]) -> Actions:
    judged = [roll for roll in rolls if is_action(roll)]
    kinds = sorted(
        grouped(judged, lambda roll: roll.kind).items(), key=lambda k: (-len(k[1]), k[0])
    )
    return Actions(luck=luck(judged), kinds={kind: tally(group) for kind, group in kinds})


def tally(rolls: Sequence[Roll]) -> Tally:
    by_odds = Counter(roll.odds for roll in rolls if roll.odds is not None)
    seen = Counter(roll.outcome for roll in rolls)
    due: defaultdict[str, float] = defaultdict(float)
    for odds, count in by_odds.items():
        for outcome in odds.outcomes:
            due[outcome.name] += count * odds.chance(outcome.name)
    return Tally(
        rolls=by_odds.total(),
        successes=sum(map(success, rolls)),
        expected=sum(count * odds.expected_success for odds, count in by_odds.items()),
        luck=luck(rolls),
        outcomes={name: Count(count=seen[name], expected=due[name]) for name in due},
    )


def success(roll: Roll) -> float:
    return roll.odds.success(roll.outcome) if roll.odds else 0.0


def surplus(roll: Roll) -> float:
    """Its success less what fair dice would average."""
    return success(roll) - roll.odds.expected_success if roll.odds else 0.0


def running_surplus(rolls: Iterable[Roll]) -> list[float]:
    """How far ahead of fair dice a side stood after each roll."""
    return list(accumulate(map(surplus, rolls)))


def grouped(rolls: Iterable[Roll], key: Callable[[Roll], Key]) -> dict[Key, list[Roll]]:
    groups = defaultdict(list)
    for roll in rolls:
        groups[key(roll)].append(roll)
    return dict(groups)
