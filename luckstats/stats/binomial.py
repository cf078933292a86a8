"""Tails, intervals and power for a share of successes."""

import math
from statistics import NormalDist

import numpy as np
from scipy.special import bdtr, betaincinv

from luckstats.stats.arrays import Floats, Ints
from luckstats.stats.significance import POWER


def smaller_tail(hits: Ints, tries: Ints, chance: Floats) -> Floats:
    """The chance of so many hits or more, or of so few or fewer, on the side that they fell."""
    many = hits > tries * chance
    fewest, its_chance = np.where(many, tries - hits, hits), np.where(many, 1 - chance, chance)
    return np.asarray(bdtr(fewest, tries, its_chance), float)


def critical_shares(tries: Ints, chance: Floats, tail: Floats) -> tuple[Floats, Floats]:
    """The shares of hits nearest to `chance`, below and above, with a tail this small, or NaN."""
    return _most_hits(tries, chance, tail) / tries, 1 - _most_hits(tries, 1 - chance, tail) / tries


def detectable(fair: Floats, low: Floats, high: Floats, tries: Floats) -> Floats:
    """The least shift from `fair` that, up or down, passes `low` or `high` 9 times in 10.

    Biased dice vary differently from fair ones, so this takes the binomial of the biased dice.
    Rolls at mixed odds vary less than that (Hoeffding, 1956), and are caught a little more often.
    It is 1 where no shift is sure to be caught.
    """
    up = betaincinv(high * tries, (1 - high) * tries + 1, POWER) - fair
    down = betaincinv((1 - low) * tries, low * tries + 1, POWER) - (1 - fair)
    shift = np.fmax(up, down)
    # A direction that is never caught does no harm if the share has no room to shift that far.
    sure = (np.isfinite(up) | (shift > 1 - fair)) & (np.isfinite(down) | (shift > fair))
    return np.where(sure, shift, 1.0)


def interval(share: float, tries: float, level: float) -> tuple[float, float]:
    """Wilson's interval, which stays between 0 and 1."""
    pull = NormalDist().inv_cdf(1 - level / 2) ** 2 / tries
    centre = share + pull / 2
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max((centre - margin) / (1 + pull), 0.0), min((centre + margin) / (1 + pull), 1.0)


def _most_hits(tries: Ints, chance: Floats, tail: Floats) -> Floats:
    within, beyond = np.full_like(tries, -1), tries
    while (beyond - within > 1).any():
        middle = (within + beyond + 1) // 2
        small = bdtr(middle, tries, chance) <= tail
        within, beyond = np.where(small, middle, within), np.where(small, beyond, middle)
    return np.where(within < 0, np.nan, within)
