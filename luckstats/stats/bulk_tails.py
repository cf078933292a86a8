"""The tails of `exact.two_sided` for thousands of totals at once, and where each turns significant.

A sum's characteristic function is the product of its events', so one matrix product and one
inverse FFT give the distributions of a whole table of sums.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from luckstats.stats import exact
from luckstats.stats.arrays import Floats, Ints, Ways

_TIE = 1e-7  # a mean is a fraction, so its mirror image may be whole but for rounding
_NEGLIGIBLE = -40  # as a natural logarithm
_CELLS = 2**17  # in one batch of sums


class Moments(NamedTuple):
    mean: Floats
    variance: Floats
    span: Floats
    """The highest total, counting scores that are listed but impossible."""
    even_events: Floats
    """How many events of one size would vary as much as these do, at their most variable."""


class Tails(NamedTuple):
    log10_p: Floats
    low: Floats
    high: Floats
    """The totals nearest to the mean, on each side, whose p is within the level. NaN if none."""


def moments(events: Sequence[Ways], counts: Ints) -> Moments:
    """`counts` has a row for each sum, and a column for each event."""
    chances = _chances(events)
    scores = np.arange(chances.shape[1])
    means = chances @ scores
    variances = (chances * (scores - means[:, None]) ** 2).sum(axis=1)
    spans = np.array([len(event) - 1.0 for event in events])
    span = counts @ spans
    even_events = span**2 / np.maximum(counts @ spans**2, 1)
    return Moments(counts @ means, counts @ variances, span, even_events)


def two_sided(events: Sequence[Ways], counts: Ints, totals: Ints, level: float) -> Tails:
    """The tails of each row of `counts`, given its total. Every sum must be able to vary."""
    mean, variance, _, _ = moments(events, counts)
    chances = _chances(events)
    # The chance of a total outside this window is lost in rounding.
    reach = 8 * np.sqrt(variance) + 10 * chances.shape[1]
    sizes = 2 ** np.ceil(np.log2(2 * reach)).astype(int)
    p, low, high = np.zeros((3, len(totals)))
    for size, rows in _batches(sizes):
        start = mean[rows].astype(int) - size // 2
        places = start[:, None] + np.arange(size)
        masses = np.take_along_axis(_wrapped(chances, counts[rows], size), places % size, axis=1)
        tails = _tails(masses, mean[rows] - start)
        p[rows] = np.where(places == totals[rows, None], tails, 0).sum(axis=1)
        significant = (tails <= level) & (masses > level * 1e-6)
        below = places < mean[rows, None]
        low[rows] = np.fmax.reduce(np.where(significant & below, places, np.nan), axis=1)
        high[rows] = np.fmin.reduce(np.where(significant & ~below, places, np.nan), axis=1)

    too_far = p < 1e-12 * np.maximum(counts.sum(axis=1), 1000)  # where rounding could show
    log10_p = np.log10(np.where(too_far | (p > 1 - 1e-9), 1, p))
    for row in np.flatnonzero(too_far):
        held = zip(events, counts[row].tolist(), strict=True)
        own = {tuple(enumerate(event)): count for event, count in held if count}
        log10_p[row] = exact.two_sided(own, int(totals[row])).log10_p
    return Tails(log10_p, low, high)


def _chances(events: Sequence[Ways]) -> Floats:
    table = np.zeros((len(events), max(map(len, events), default=1)))
    for row, event in zip(table, events, strict=True):
        row[: len(event)] = [ways / sum(event) for ways in event]
    return table


def _batches(sizes: Ints) -> Iterator[tuple[int, Ints]]:
    for size in np.unique(sizes).tolist():
        rows = np.flatnonzero(sizes == size)
        step = max(_CELLS // size, 1)
        for start in range(0, len(rows), step):
            yield size, rows[start : start + step]


def _wrapped(chances: Floats, counts: Ints, size: int) -> Floats:
    """For each sum, the chance of each remainder of its total, divided by `size`."""
    used = counts.any(axis=0)
    chances, counts = chances[used], counts[:, used]

    # The commonest event alone shows that most frequencies of a large sum count for nothing.
    commonest, which = np.unique(counts.argmax(axis=1), return_inverse=True)
    log_sizes = np.log(np.abs(np.fft.rfft(chances[commonest], size)).clip(1e-300))
    live = (counts.max(axis=1)[:, None] * log_sizes[which] > _NEGLIGIBLE).any(axis=0)

    angles = np.outer(np.arange(chances.shape[1]), np.flatnonzero(live)) * 2 * np.pi / size
    each = chances @ np.exp(-1j * angles)
    spectrum = np.zeros((len(counts), len(live)), dtype=complex)
    spectrum[:, live] = np.exp(
        counts @ np.log(np.abs(each).clip(1e-300)) + 1j * (counts @ np.angle(each))
    )
    return np.fft.irfft(spectrum, size)


def _tails(masses: Floats, means: Floats) -> Floats:
    """For each place in each row, the chance of being at least as far from that row's mean."""
    size = masses.shape[1]
    distances = np.abs(np.arange(size) - means[:, None])
    up_to = np.floor(means[:, None] - distances + _TIE).astype(int) + 1
    onwards = np.ceil(means[:, None] + distances - _TIE).astype(int)
    before = np.pad(np.cumsum(masses, axis=1), ((0, 0), (1, 0)))
    below = np.take_along_axis(before, up_to.clip(0, size), axis=1)
    above = before[:, -1:] - np.take_along_axis(before, onwards.clip(0, size), axis=1)
    tails: Floats = (below + above).clip(0, 1)
    return tails
