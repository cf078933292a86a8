"""How large a bias the exact test of one count would catch. A page can ask: it needs no scipy."""

import math
from bisect import bisect_left

import numpy as np

from luckstats.stats import exact

POWER = 0.9


def share_caught(ways: int, throws: int, tries: int, level: float) -> float | None:
    """The least chance, above `ways` in `throws`, whose count has a p within `level` 9 times in 10.

    None if no count could have.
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
