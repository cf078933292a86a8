"""Whether swings average zero, as they must if stakes know nothing of the throw."""

from collections import defaultdict

import numpy as np

MOST_Z = 3.3


def pooled_z(weighed):
    """For each kind of throw and for all: the swings for whoever threw, in standard deviations."""
    sums = defaultdict(lambda: np.zeros(2))
    for stake in (stake for stakes in weighed for stake in stakes.throws):
        swing = -stake.swing if stake.side else stake.swing
        variance = sum(
            chance * (stake.chances[name] - stake.before) ** 2
            for name, chance in stake.odds.items()
            if chance
        )
        for kind in (stake.kind, "all"):
            sums[kind] += swing, variance
    return {
        kind: total / variance**0.5 for kind, (total, variance) in sums.items() if variance > 1e-12
    }
