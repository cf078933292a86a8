import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from luckstats.stats import anytime, exact, significance
from luckstats.stats.significance import holm, log10_any_of

D6 = tuple((score, 1) for score in (-4, -2, -1, 1, 2, 4))

distributions = st.lists(
    st.tuples(st.integers(-6, 6), st.integers(1, 30)), min_size=1, max_size=4
).map(tuple)


@lru_cache(maxsize=1)
def ways_of_each_total(events):
    ways = Counter({0: 1})
    for event in events:
        ways, before = Counter(), ways
        for (so_far, count), (score, more) in product(before.items(), event):
            ways[so_far + score] += count * more
    return ways


def in_fractions(events, total):
    """The same tail, by adding one event at a time in whole numbers."""
    ways = ways_of_each_total(tuple(events))
    mean = Fraction(sum(value * count for value, count in ways.items()), ways.total())
    tail = sum(count for value, count in ways.items() if abs(value - mean) >= abs(total - mean))
    return math.log10(tail) - math.log10(ways.total()), mean


@given(st.lists(distributions, min_size=1, max_size=12), st.data())
def test_the_tail_equals_enumeration(events, data):
    total = sum(data.draw(st.sampled_from(event))[0] for event in events)
    log10_p, mean = in_fractions(events, total)
    tail = exact.two_sided(Counter(events), total)
    assert tail.log10_p == pytest.approx(log10_p, abs=1e-9)
    assert tail.expected == mean


@pytest.mark.parametrize("total", [0, 3, 150, 290, 330, 420, 560, 799, 800])
def test_long_sums_and_far_tails_equal_enumeration(total):
    events = (
        [((0, 1), (2, 5))] * 150 + [((0, 21), (1, 9), (2, 6))] * 150 + [((0, 26), (2, 10))] * 100
    )
    log10_p, _ = in_fractions(events, total)
    assert exact.two_sided(Counter(events), total).log10_p == pytest.approx(log10_p, abs=1e-8)


def test_the_mirror_total_is_a_tie_although_the_mean_is_no_float():
    # Three thirds make a mean of 1, so 0 and 2 are equally far: 8/27 + 6/27 + 1/27.
    events = {((0, 2), (1, 1)): 3}
    assert 10 ** exact.two_sided(events, 0).log10_p == pytest.approx(15 / 27)
    assert 10 ** exact.two_sided(events, 2).log10_p == pytest.approx(15 / 27)


def test_two_thousand_sixes():
    assert exact.two_sided({D6: 2000}, 8000).log10_p == pytest.approx(
        math.log10(2) - 2000 * math.log10(6)
    )


@pytest.mark.parametrize("hits", [16_667, 16_800, 17_200, 18_000, 30_000, 10_000])
def test_a_pooled_season_equals_scipy(hits):
    tries = 100_000
    counts = np.arange(tries + 1)
    extreme = np.abs(6 * counts - tries) >= abs(6 * hits - tries)
    expected = special.logsumexp(stats.binom.logpmf(counts[extreme], tries, 1 / 6)) / math.log(10)
    assert exact.two_sided({((0, 5), (1, 1)): tries}, hits).log10_p == pytest.approx(
        expected, abs=1e-6
    )


@given(st.lists(st.integers(0, 200), min_size=2, max_size=11).filter(sum))
def test_chi_square_equals_scipy(counts):
    ways = [1 + index % 2 for index in range(len(counts))]
    expected = stats.chisquare(counts, np.array(ways) * sum(counts) / sum(ways))
    fit = significance.goodness_of_fit(counts, ways)
    assert fit.chi_square == pytest.approx(expected.statistic)
    assert 10**fit.log10_p == pytest.approx(expected.pvalue, rel=1e-8, abs=1e-300)


def test_chi_square_beyond_the_range_of_a_float():
    # With one degree of freedom it is a normal tail, whose log scipy does give.
    expected = (math.log(2) + special.log_ndtr(-100)) / math.log(10)
    assert significance.log10_survival(10_000, 1) == pytest.approx(expected, abs=1e-9)


def test_chi_square_is_rough_below_five_a_face():
    assert significance.goodness_of_fit([5, 5, 5, 5, 5, 4], [1] * 6).rough
    assert not significance.goodness_of_fit([5] * 6, [1] * 6).rough


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_the_best_of_many():
    assert 10 ** log10_any_of(-2, 66) == pytest.approx(1 - 0.99**66)
    assert log10_any_of(-400, 100) == pytest.approx(-398)


def test_e_processes_average_one_under_fair_dice():
    counts = np.array([np.bincount(t, minlength=3) for t in product((0, 1, 2, 2), repeat=4)])
    faces = anytime.pot_of_faces(counts, [1, 1, 2])
    winnings = np.outer(counts @ [0, 0.5, 1], anytime.TILTS) - 4 * anytime.price((1, 1, 2))
    for pots in (faces, anytime.partly_staked(faces), anytime.log_mean(winnings)):
        assert np.exp(pots).mean() == pytest.approx(1)
        assert np.exp(pots).max() > 1.1
