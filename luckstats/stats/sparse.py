"""How evenly faces fell, where they were thrown too seldom for the chi-square's curve.

The p-value is the chi-square's rank among simulated fair dice, drawn from a fixed seed.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from luckstats.stats.arrays import Floats, Ints, face_chances

SIMULATIONS = 9_999
_TIE = 1 - 1e-9


def log10_p(counts: Sequence[int], ways: tuple[int, ...]) -> float:
    fair = _fair_statistics(ways, sum(counts))
    statistic = _statistic(np.array(counts), face_chances(ways))
    as_uneven = int(np.count_nonzero(fair >= statistic * _TIE))
    ranked = math.log10((as_uneven + 1) / (SIMULATIONS + 1))
    return ranked if as_uneven else min(ranked, _log10_bound(counts, ways))


def chance_of_p(ways: tuple[int, ...], throws: int, p: float) -> float:
    """How often fair dice give this p or less. With ties that can be well under p."""
    fair = _fair_statistics(ways, throws)
    ranked = (SIMULATIONS - np.searchsorted(fair, fair * _TIE) + 1) / (SIMULATIONS + 1)
    reached = ranked[ranked * _TIE <= p]
    if len(reached):
        return float(reached[0])
    return p if p < 1 / SIMULATIONS else 0.0


@lru_cache(maxsize=256)
def _fair_statistics(ways: tuple[int, ...], throws: int) -> Floats:
    chances = face_chances(ways)
    counts = np.random.default_rng(0).multinomial(throws, chances, SIMULATIONS)
    return np.sort(_statistic(counts, chances))


def _statistic(counts: Ints, chances: Floats) -> Floats:
    """The chi-square, but for constants."""
    return np.asarray((counts**2 / chances).sum(axis=-1))


def _log10_bound(counts: Sequence[int], ways: tuple[int, ...]) -> float:
    """A bound on p beyond every simulation: the likelihood ratio of fair to biased dice.

    Fair dice make that ratio as small as r at most r of the time, by Markov's inequality.
    """
    faces = len(ways)
    log_ratio = math.lgamma(faces + sum(counts)) - math.lgamma(faces)
    for count, chance in zip(counts, face_chances(ways), strict=True):
        prior = faces * chance  # of a Dirichlet distribution that averages the fair die
        log_ratio += count * math.log(chance) + math.lgamma(prior) - math.lgamma(prior + count)
    return log_ratio / math.log(10)
