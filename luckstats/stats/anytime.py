"""E-processes: evidence that may be checked after every match without raising false alarms.

Picture a bettor who starts with a pot of 1 and bets, at fair odds, that the dice are biased. The
pot is the likelihood ratio of a fixed mixture of biased dice against fair ones. With fair dice it
is a martingale, so it ever reaches 20 with a chance of at most 1 in 20 (Ville's inequality). The
same holds for a weighted mean of pots, if each weight is fixed before its bettor's first bet.

A pot is what the literature calls an e-value. Every pot here is a natural logarithm.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import gammaln

from luckstats.stats.arrays import Floats, Ints, Ways, face_chances

TILTS = np.array([sign * 0.0025 * 2.0**step for step in range(11) for sign in (-1, 1)])
"""Shifts in the log-odds of a success, from one that only millions of rolls show to a gross one."""

_CONCENTRATIONS = 10.0 ** np.arange(7)
"""Dirichlet priors, from a die that shows one face to one a few hundredths of a point off."""
_SHARE_STAKED = 0.05


def pot_of_faces(counts: Ints, ways: Sequence[int]) -> Floats:
    """The pot for each row of face counts, from Dirichlet mixtures centred on the fair die."""
    fair = face_chances(ways)
    prior = np.outer(_CONCENTRATIONS, fair)
    log_ratios = (
        gammaln(_CONCENTRATIONS)
        - gammaln(_CONCENTRATIONS + counts.sum(axis=1, keepdims=True))
        + (gammaln(prior + counts[:, None]) - gammaln(prior)).sum(axis=2)
        - (counts * np.log(fair)).sum(axis=1, keepdims=True)
    )
    return log_mean(log_ratios)


@lru_cache(maxsize=4096)
def price(event: Ways) -> Floats:
    """For each tilt, what a bet on this event costs. It pays the tilt times the success."""
    success = np.linspace(0, 1, len(event))
    prices: Floats = np.log(np.exp(np.outer(TILTS, success)) @ face_chances(event))
    return prices


def partly_staked(pots: Floats) -> Floats:
    """Each round's pot if only a small share is staked, so that no bad round ruins the bettor."""
    left: Floats = np.logaddexp(math.log(1 - _SHARE_STAKED), math.log(_SHARE_STAKED) + pots)
    return left


def weight_by_arrival(earlier: int, room: int) -> float:
    """A bettor's weight after `earlier` others. All sum to 1, and the first `room` to a half."""
    return room / ((room + earlier) * (room + earlier + 1))


def mixture(
    pots: Floats, weights: Floats, rounds: int, changes: tuple[Ints, Ints, Floats]
) -> Floats:
    """The weighted mean of the pots after each round. Weight that nobody has yet keeps its 1.

    `pots` are as they stood before. `changes` are each change's round, bettor and new pot, with
    each bettor's in order.
    """
    round_of, bettors, new_pots = changes
    moved, column = np.unique(bettors, return_inverse=True)
    latest = np.full((rounds, len(moved)), -1)
    np.maximum.at(latest, (round_of, column), np.arange(len(bettors)))
    latest = np.maximum.accumulate(latest)
    moving = np.where(latest < 0, pots[moved], new_pots[latest]) + np.log(weights[moved])

    still = weights > 0
    still[moved] = False
    unplaced = max(1 - weights.sum(), np.finfo(float).tiny)
    resting = log_sum(np.append(pots[still] + np.log(weights[still]), math.log(unplaced)))
    return log_sum(np.column_stack([moving, np.full(rounds, resting)]))


def log_mean(logs: Floats) -> Floats:
    """The logarithm of the mean of `exp(logs)`, along the last axis."""
    return log_sum(logs) - math.log(logs.shape[-1])


def log_sum(logs: Floats) -> Floats:
    """`logsumexp` along the last axis. scipy's takes several times as long."""
    largest = logs.max(axis=-1)
    total: Floats = largest + np.log(np.exp(logs - largest[..., None]).sum(axis=-1))
    return total
