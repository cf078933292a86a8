"""Where dice become a "1 in X"."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

from luckstats.model import Odds, Roll
from luckstats.stats import chi_square, exact

Direction = Literal["lucky", "unlucky", "even"]
Judged = Counter[tuple[Odds, str, int]]
"""Rolls by odds, outcome and sign; the sign is -1 for those counted against."""

_FEW_ROLLS = 3
_ROUNDING = 1e-9
_OPPOSITE: dict[Direction, Direction] = {"lucky": "unlucky", "unlucky": "lucky", "even": "even"}


class Degree(IntEnum):
    """The one scale of words for how unusual dice were. Each starts at "1 in" its value."""

    EVEN = 1
    """No side and no direction is named."""
    ORDINARY = 2
    LEANED = 5
    FAVOURED = 20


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
        return max(degree for degree in Degree if self.p * degree <= 1 + _ROUNDING)

    def __str__(self) -> str:
        return f"1 in {one_in_text(self.log10_p)}"


@dataclass(frozen=True, kw_only=True)
class Figure(Rarity):
    """Luck: a total score against what fair dice would average."""

    direction: Direction
    observed: float
    expected: float

    @property
    def words(self) -> str | None:
        """What to say in place of the "1 in X", when there are too few rolls for one."""
        if self.rolls > _FEW_ROLLS:
            return None
        return f"very {self.direction}" if self.degree >= Degree.LEANED else "average"

    def __str__(self) -> str:
        return self.words or super().__str__()


@dataclass(frozen=True, kw_only=True)
class Unevenness(Rarity):
    """The Odds figure: how uneven the mix of faces was, whichever way it fell."""

    chi_square: float
    rough: bool
    """Whether a face is expected fewer than five times, which makes the test approximate."""


def luck(rolls: Iterable[Roll], against: Iterable[Roll] = ()) -> Figure | None:
    """The luck of these rolls, each judged at its own odds, less that of any `against`."""
    judged = Counter(
        (roll.odds, roll.outcome, sign)
        for sign, selection in ((1, rolls), (-1, against))
        for roll in selection
        if roll.odds is not None
    )
    return figure(*events_and_total(judged))


def events_and_total(judged: Judged) -> tuple[exact.Events, int]:
    """What these rolls could have scored, and what they did."""
    events: Counter[exact.Distribution] = Counter()
    total = 0
    for (odds, outcome, sign), count in judged.items():
        events[scores_of(odds, sign)] += count
        total += sign * count * odds[outcome].score
    return events, total


def frequency(rolls: Iterable[Roll], outcome: str, *, good: bool) -> Figure | None:
    """Whether one outcome came up more or less often than it should have."""
    events: Counter[exact.Distribution] = Counter()
    seen = 0
    for roll in rolls:
        if roll.odds is not None:
            events[yes_or_no(roll.odds[outcome].ways, roll.odds.throws)] += 1
            seen += roll.outcome == outcome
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
    result = Figure(
        log10_p=log10_p,
        rolls=rolls,
        direction=direction,
        observed=total / unit,
        expected=float(expected / unit),
    )
    return result if good else replace(result, direction=_OPPOSITE[direction])


def unevenness(counts: Sequence[int], ways: Sequence[int]) -> Unevenness | None:
    if not sum(counts):
        return None
    fit = chi_square.goodness_of_fit(counts, ways)
    return Unevenness(
        log10_p=fit.log10_p, rolls=sum(counts), chi_square=fit.chi_square, rough=fit.rough
    )


def yes_or_no(ways: int, throws: int) -> exact.Distribution:
    return (0, throws - ways), (1, ways)


@lru_cache(maxsize=4096)
def scores_of(odds: Odds, sign: int = 1) -> exact.Distribution:
    return tuple((sign * outcome.score, outcome.ways) for outcome in odds.outcomes)


def bell_position(figure: Figure) -> float:
    """The point of a standard normal curve with the same two-sided p, on the side the dice fell."""
    distance = -NormalDist().inv_cdf(max(figure.p, 1e-300) / 2)
    return {"lucky": distance, "unlucky": -distance, "even": 0.0}[figure.direction]


def one_in_text(log10_p: float) -> str:
    """The X of "1 in X"."""
    digits = -log10_p
    if digits >= 12:
        mantissa, carry = f"{10 ** (digits % 1):.1e}".split("e")
        return f"{mantissa} x 10^{math.floor(digits) + int(carry)}"
    value = 10**digits
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if value >= size:
            return f"{value / size:,.1f} {name}"
    return f"{value:.1f}" if value < 9.95 else f"{value:,.0f}"
