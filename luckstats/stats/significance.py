"""The chi-square test, corrections for making many tests, and the bias that a test would catch."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luckstats.stats import exact

POWER = 0.9
"""How often a bias must be caught to count as one that a test would catch."""


class GoodnessOfFit(NamedTuple):
    chi_square: float
    log10_p: float
    rough: bool
    """Whether some face is expected fewer than five times."""


def goodness_of_fit(counts: Sequence[int], ways: Sequence[int]) -> GoodnessOfFit:
    """How well the counts fit faces whose chances are in the proportions of `ways`."""
    total = sum(counts)
    expected = [total * share / sum(ways) for share in ways]
    statistic = sum((seen - due) ** 2 / due for seen, due in zip(counts, expected, strict=True))
    return GoodnessOfFit(statistic, log10_survival(statistic, len(counts) - 1), min(expected) < 5)


def log10_survival(statistic: float, degrees: int) -> float:
    """The chi-square's upper tail, by its closed form in logs: scipy's underflows far out."""
    half = statistic / 2
    if half <= 0:
        return 0.0
    powers = [step + degrees % 2 / 2 for step in range(degrees // 2)]
    terms = [power * math.log(half) - half - math.lgamma(power + 1) for power in powers]
    if degrees % 2:
        terms.append(_log_erfc(math.sqrt(half)))
    largest = max(terms)
    log_p = largest + math.log(sum(math.exp(term - largest) for term in terms))
    return min(log_p / math.log(10), 0.0)


def _log_erfc(x: float) -> float:
    if x < 25:
        return math.log(math.erfc(x))
    series = 1 - 1 / (2 * x**2) + 3 / (4 * x**4) - 15 / (8 * x**6)
    return -(x**2) + math.log(series / (x * math.sqrt(math.pi)))


def critical_value(degrees: int, level: float) -> float:
    """The statistic whose p is `level`."""
    from scipy.special import chdtri  # late, since one match's page does without scipy

    return float(chdtri(degrees, level))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values: flagging those under a level keeps any false alarm under that level."""
    adjusted = [1.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min((len(p_values) - rank) * p_values[index], 1.0))
        adjusted[index] = floor
    return adjusted


def log10_any_of(log10_p: float, tries: int) -> float:
    """The chance that at least one of several independent tries is this extreme."""
    if log10_p < -100:
        return log10_p + math.log10(tries)
    if log10_p >= 0:
        return 0.0
    return math.log10(-math.expm1(tries * math.log1p(-(10**log10_p))))


def share_caught(ways: int, throws: int, tries: int, level: float) -> float | None:
    """The least chance, above `ways` in `throws`, whose count has a p within `level` 9 times in 10.

    None if no count has so small a p.
    """
    events: exact.Events = {((0, throws - ways), (1, ways)): tries}
    counts = range(tries * ways // throws + 1, tries + 1)
    at = bisect_left(
        counts, True, key=lambda count: exact.two_sided(events, count).log10_p <= math.log10(level)
    )
    if at == len(counts):
        return None
    hits = np.arange(1, tries + 1)
    log_choose = np.cumsum(np.log((tries - hits + 1) / hits))[counts[at] - 1 :]
    hits = hits[counts[at] - 1 :]
    low, high = ways / throws, 1.0
    for _ in range(30):
        share = (low + high) / 2
        chances = np.exp(log_choose + hits * math.log(share) + (tries - hits) * math.log1p(-share))
        low, high = (share, high) if chances.sum() < POWER else (low, share)
    return high
