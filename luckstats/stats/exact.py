"""The exact two-sided tail of a sum of independent whole-number scores.

Every luck figure comes from `two_sided`. An audit has the same tails from `bulk_tails`.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Distribution = tuple[tuple[int, int], ...]
"""One event: pairs of a score and the number of equally likely ways to get it."""

Events = Mapping[Distribution, int]
"""How many events there are of each distribution."""

_LONG = 400  # from this length an FFT beats direct convolution
_NOISE = 1e-15  # an FFT's rounding error, relative to the peak
_FAR = 1e-5  # below this p, that error could show, and the tail is computed by tilting


class Tail(NamedTuple):
    log10_p: float
    expected: Fraction


class _Chances(NamedTuple):
    """The chances of consecutive totals, from `lowest` up."""

    lowest: int
    values: NDArray[np.float64]


def two_sided(events: Events, total: int) -> Tail:
    """P(|T - E| >= |total - E|), where T is the events' total score and E its mean."""
    # Whole numbers keep the mirror-image total an exact tie.
    points, throws = _total_mean(events)
    expected, distance = Fraction(points, throws), abs(total * throws - points)
    if distance == 0:
        return Tail(0.0, expected)
    low, high = (points - distance) // throws, -(-(points + distance) // throws)

    lowest, values = _sum([_repeated(event, count) for event, count in events.items()])
    below, above = max(low - lowest + 1, 0), max(high - lowest, 0)
    p = float(values[:below].sum() + values[above:].sum())
    if p > _FAR:
        return Tail(0.0 if p > 1 - 1e-12 else math.log10(p), expected)
    mirrored = {negated(event): count for event, count in events.items()}
    log_p = np.logaddexp(_log_upper_tail(events, high), _log_upper_tail(mirrored, -low))
    return Tail(float(log_p) / math.log(10), expected)


def chance_of_p(events: Events, p: float) -> float:
    """How often `two_sided` gives this p or less. A few events can't give every p."""
    points, throws = _total_mean(events)
    lowest, values = _sum([_repeated(event, count) for event, count in events.items()])
    distances = np.abs(np.arange(len(values)) + float(lowest - Fraction(points, throws))).round(7)
    _, rank = np.unique(-distances, return_inverse=True)
    tails = np.cumsum(np.bincount(rank, values))
    return min(float(tails[tails <= p * (1 + 1e-9)].max(initial=0.0)), 1.0)


def negated(event: Distribution) -> Distribution:
    return tuple((-score, ways) for score, ways in event)


def variance(events: Events) -> float:
    total = 0.0
    for event, count in events.items():
        points, throws = _mean(event)
        squares = sum(score * score * ways for score, ways in event)
        total += count * (squares * throws - points * points) / throws**2
    return total


def _log_upper_tail(events: Events, threshold: int) -> float:
    """ln P(T >= threshold), however small.

    Weighting every score by exp(tilt * score) moves the peak of the total to the threshold,
    where floats are precise. The weights factor out of the convolution, so nothing is lost.
    """
    singles = [(_single(event), count) for event, count in events.items()]
    highest = sum(count * (one.lowest + len(one.values) - 1) for one, count in singles)
    if threshold > highest:
        return -math.inf
    if threshold == highest:
        return sum(count * math.log(one.values[-1]) for one, count in singles)

    tilt = _tilt_for_mean(singles, threshold)
    log_scale = tilt * (highest - threshold)
    parts = []
    for one, count in singles:
        weighted = _weighted(one, tilt)
        log_scale += count * math.log(weighted.sum())
        parts.append(_power(_Chances(one.lowest, weighted / weighted.sum()), count))
    lowest, values = _sum(parts)
    excess = np.arange(len(values)) + lowest - threshold
    tail = excess >= 0
    return log_scale + math.log(values[tail] @ np.exp(-tilt * excess[tail]))


def _tilt_for_mean(singles: list[tuple[_Chances, int]], mean: int) -> float:
    low, high = 0.0, 64.0
    for _ in range(30):
        tilt = (low + high) / 2
        total = 0.0
        for one, count in singles:
            weighted = _weighted(one, tilt)
            above_lowest = float(weighted @ np.arange(len(weighted)) / weighted.sum())
            total += count * (one.lowest + above_lowest)
        low, high = (tilt, high) if total < mean else (low, tilt)
    return high


def _weighted(one: _Chances, tilt: float) -> NDArray[np.float64]:
    """The chances times exp(tilt * score), scaled by the best score's weight against overflow."""
    weights: NDArray[np.float64] = np.exp(tilt * np.arange(1 - len(one.values), 1))
    return one.values * weights


def _total_mean(events: Events) -> tuple[int, int]:
    """The mean of the events' total, as a numerator and a denominator."""
    means = list(map(_mean, events))
    common = math.lcm(*{throws for _, throws in means})
    counted = zip(means, events.values(), strict=True)
    return sum(count * points * (common // throws) for (points, throws), count in counted), common


@lru_cache(maxsize=4096)
def _mean(event: Distribution) -> tuple[int, int]:
    """The event's mean, as a numerator and a denominator."""
    points = throws = 0
    for score, ways in event:
        points += score * ways
        throws += ways
    return points, throws


@lru_cache(maxsize=4096)
def _single(event: Distribution) -> _Chances:
    possible = [score for score, ways in event if ways]
    lowest, throws = min(possible), _mean(event)[1]
    values = np.zeros(max(possible) - lowest + 1)
    for score, ways in event:
        if ways:
            values[score - lowest] += ways / throws
    return _Chances(lowest, values)


@lru_cache(maxsize=512)
def _repeated(event: Distribution, count: int) -> _Chances:
    return _power(_single(event), count)


def _power(one: _Chances, count: int) -> _Chances:
    if count <= 1:
        return one if count else _sum([])
    half = _power(one, count // 2)
    whole = _convolve(half, half)
    return _convolve(whole, one) if count % 2 else whole


def _sum(parts: list[_Chances]) -> _Chances:
    if len(parts) <= 1:
        return parts[0] if parts else _Chances(0, np.ones(1))
    return _convolve(_sum(parts[::2]), _sum(parts[1::2]))


def _convolve(a: _Chances, b: _Chances) -> _Chances:
    if min(len(a.values), len(b.values)) < _LONG:
        # This is np.convolve, without its checks, which take longer than most of our sums.
        return _Chances(a.lowest + b.lowest, np.correlate(a.values, b.values[::-1], "full"))
    length = len(a.values) + len(b.values) - 1
    size = 1 << length.bit_length()
    values = np.fft.irfft(np.fft.rfft(a.values, size) * np.fft.rfft(b.values, size))[:length]
    # Dropping the ends that are only noise keeps the length near the square root of the count.
    first, last = np.flatnonzero(values > _NOISE * values.max())[[0, -1]]
    return _Chances(a.lowest + b.lowest + int(first), values[first : last + 1].clip(0))
