"""E-processes: evidence that may be checked after every match without raising false alarms.

Each is the likelihood ratio of a fixed mixture of biased dice against fair ones. With fair dice it
is a martingale that starts at 1, so it ever reaches 20 with a chance of at most 1 in 20 (Ville).
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from luckstats.stats.exact import Distribution

Floats = NDArray[np.float64]

_CONCENTRATIONS = np.array([10.0, 100.0, 1000.0, 10_000.0])
"""From grossly loaded dice to ones that are a few tenths of a point off."""
_TILTS = np.array([sign * 0.02 * 2.0**step for step in range(7) for sign in (-1, 1)])
"""Shifts in the log-odds of a success."""


def log_e_of_faces(counts: Sequence[Sequence[int]], ways: Sequence[int]) -> Floats:
    """After each batch of face counts, against a Dirichlet mixture centred on fair."""
    seen = np.cumsum(np.reshape(counts, (-1, len(ways))), axis=0)
    fair = np.array(ways) / sum(ways)
    ratios = [
        gammaln(strength)
        - gammaln(strength + seen.sum(axis=1))
        + (gammaln(strength * fair + seen) - gammaln(strength * fair)).sum(axis=1)
        - seen @ np.log(fair)
        for strength in _CONCENTRATIONS
    ]
    return log_mean(ratios)


@lru_cache(maxsize=4096)
def log_ratios(event: Distribution, score: int) -> Floats:
    """What one score adds to the evidence for each tilt."""
    scores, ways = np.array(event, dtype=np.float64).T
    scale = _TILTS / np.ptp(scores)
    ratios: Floats = scale * score - np.log(np.exp(np.outer(scale, scores)) @ ways / ways.sum())
    return ratios


def no_evidence() -> Floats:
    return np.zeros(len(_TILTS))


def log_e_of_scores(batches: Sequence[Floats]) -> Floats:
    """After each batch, given as the sum of its `log_ratios`."""
    return log_mean(list(np.cumsum(np.reshape(batches, (-1, len(_TILTS))), axis=0).T))


def log_mean(logs: Sequence[Floats]) -> Floats:
    """The mean of e-processes is one too."""
    mean: Floats = np.logaddexp.reduce(np.array(logs), axis=0) - math.log(len(logs))
    return mean
