"""Where dice become a "1 in X"."""

import math
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

from luckstats.games.plain import judged_dice
from luckstats.model import Handful, Odds, Roll
from luckstats.stats import exact

Direction = Literal["lucky", "unlucky", "even"]
RollCounts = Counter[tuple[Odds, str]]
"""How many rolls there were of each odds and outcome."""

FEW_ROLLS = 3
_ROUNDING = 1e-9
_OPPOSITE: dict[Direction, Direction] = {"lucky": "unlucky", "unlucky": "lucky", "even": "even"}


class Degree(IntEnum):
    """The one scale of words for how unusual dice were. Each starts at "1 in" its value."""

    EVEN = 1
    """No side and no direction is named."""
    ORDINARY = 2
    LEANED = 5
    FAVOURED = 20


_DIRECTION_TEXTS = {
    Degree.EVEN: "even",
    Degree.ORDINARY: "{} but ordinary",
    Degree.LEANED: "leaning {}",
    Degree.FAVOURED: "{}",
}


@dataclass(frozen=True, kw_only=True)
class Rarity:
    """How often fair dice land at least this far from average."""

    log10_p: float
    rolls: int

    @property
    def p(self) -> float:
        """0 below the range of a float, where only `log10_p` carries the value."""
        return 10**self.log10_p if self.log10_p > sys.float_info.min_10_exp else 0.0

    @property
    def one_in(self) -> float | None:
        return 1 / self.p if self.p else None

    @property
    def degree(self) -> Degree:
        return _degree(self.p)

    def __str__(self) -> str:
        return f"1 in {one_in_text(self.log10_p)}"


@dataclass(frozen=True, kw_only=True)
class Figure(Rarity):
    """Luck: a total score against what fair dice would average."""

    direction: Direction
    observed: float
    expected: float

    @property
    def too_few(self) -> bool:
        """Whether there are too few rolls to show a "1 in X"."""
        return self.rolls <= FEW_ROLLS

    @property
    def direction_text(self) -> str:
        """Such as "leaning lucky". Beside "1 in 1.1", a plain "unlucky" would mislead."""
        return _DIRECTION_TEXTS[self.degree].format(self.direction)

    @property
    def words(self) -> str | None:
        """What the page shows in place of the "1 in X", when there are too few rolls for one."""
        return self.direction_text if self.too_few else None

    def __str__(self) -> str:
        return self.words or super().__str__()


@dataclass(frozen=True, kw_only=True)
class ChiSquare(Rarity):
    """The Odds figure: how uneven the mix of faces was, whichever way it fell."""

    chi_square: float
    rough: bool
    """Whether a face is expected fewer than five times, which makes the test approximate."""


def count_rolls(rolls: Iterable[Roll]) -> RollCounts:
    """Counts the rolls that have odds. Each die of a handful counts as one."""
    judged: RollCounts = Counter()
    for roll in rolls:
        if isinstance(roll.detail, Handful):
            judged.update(judged_dice(roll.detail, roll.die))
        elif roll.odds is not None:
            judged[roll.odds, roll.outcome] += 1
    return judged


def luck(rolls: Iterable[Roll], against: Iterable[Roll] = ()) -> Figure | None:
    """The luck of these rolls, each judged at its own odds, less that of any `against`."""
    return luck_of_counts(count_rolls(rolls), count_rolls(against))


def luck_of_counts(own: RollCounts, against: RollCounts | None = None) -> Figure | None:
    return figure(*score_events(own, against))


def score_events(own: RollCounts, against: RollCounts | None = None) -> tuple[exact.Events, int]:
    """What the rolls could have scored, and what they did."""
    events: Counter[exact.Distribution] = Counter()
    total = 0
    for sign, counts in ((1, own), (-1, against or Counter())):
        for (odds, outcome), count in counts.items():
            events[_scores(odds, sign)] += count
            total += sign * count * odds[outcome].score
    return events, total


def frequency(counts: RollCounts, outcome: str, *, good: bool) -> Figure | None:
    """Whether one outcome came up more or less often than it should have."""
    events: Counter[exact.Distribution] = Counter()
    seen = 0
    for (odds, came_up), count in counts.items():
        events[yes_or_no(odds[outcome].ways, odds.throws)] += count
        if came_up == outcome:
            seen += count
    return figure(events, seen, good=good)


def figure(events: exact.Events, total: int, *, good: bool = True, unit: int = 1) -> Figure | None:
    """`good`: whether a high total is lucky. `unit`: how many whole scores make one point."""
    rolls = sum(events.values())
    if not rolls:
        return None
    log10_p, expected = exact.two_sided(events, total)
    direction: Direction = (
        "even" if total == expected else "lucky" if total > expected else "unlucky"
    )
    return Figure(
        log10_p=log10_p,
        rolls=rolls,
        direction=direction if good else _OPPOSITE[direction],
        observed=total / unit,
        expected=float(expected / unit),
    )


def yes_or_no(ways: int, throws: int) -> exact.Distribution:
    return (0, throws - ways), (1, ways)


@lru_cache(maxsize=4096)
def _scores(odds: Odds, sign: int) -> exact.Distribution:
    return tuple((sign * outcome.score, outcome.ways) for outcome in odds.outcomes)


def bell_position(figure: Figure) -> float:
    """The point of a standard normal curve with the same two-sided p, on the side the dice fell."""
    distance = -NormalDist().inv_cdf(max(figure.p, 1e-300) / 2)
    return {"lucky": distance, "unlucky": -distance, "even": 0.0}[figure.direction]


def one_in_text(log10_p: float) -> str:
    """The X of "1 in X". It is never rounded up to the next step of the scale."""
    digits = -log10_p
    if digits >= 15:
        mantissa, carry = f"{10 ** (digits % 1):.1e}".split("e")
        return f"{mantissa} x 10^{math.floor(digits) + int(carry)}"
    value = 10**digits
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if value >= size:
            return f"{value / size:,.1f} {name}"
    decimals = 1 if value < 9.95 else 0
    shown = round(value, decimals)
    if _degree(1 / shown) != _degree(1 / value):  # "1 in 2.0" would not be "even"
        shown -= 10**-decimals
    return f"{shown:,.{decimals}f}"


def _degree(p: float) -> Degree:
    return max((step for step in Degree if p * step <= 1 + _ROUNDING), default=Degree.EVEN)
