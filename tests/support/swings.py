"""Whether swings average zero, as they must if stakes know nothing of the throw."""

from collections import defaultdict

import numpy as np

MOST_Z = 3.3


def pooled_z(weighed):
    """For each kind of roll and for all: the swings for whoever threw, in standard deviations."""
    sums = defaultdict(lambda: np.zeros(2))
    for stake in (stake for stakes in weighed for stake in stakes.rolls.values()):
        odds, sign = stake.roll.odds, -1 if stake.roll.side else 1
        variance = sum(
            odds.chance(name) * (chance - stake.before) ** 2
            for name, chance in stake.chances.items()
        )
        for kind in (stake.roll.kind, "all"):
            sums[kind] += sign * stake.swing, variance
    return {
        kind: total / variance**0.5 for kind, (total, variance) in sums.items() if variance > 1e-12
    }
