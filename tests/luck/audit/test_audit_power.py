"""The audit's tails, and its claim to catch a shift 9 times in 10, against plainer sums."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from luckstats.luck.audit.questions import Family, Question, Topic
from luckstats.report.audit.findings import points
from luckstats.stats import binomial, bulk_tails, exact
from tests.support.audits import audited, typed
from tests.support.simulator.seasons import evidence

EVENTS = [(5, 1), (1, 2), (21, 9, 6), (4, 0, 12, 20)]


def strictest_level(result, *, coaches=False):
    return 0.025 / sum((test.family == Family.COACHES) == coaches for test in result.tests)


def flagged_totals(fair, level):
    """Of a total's distribution: whether one this far from the mean comes no oftener than that."""
    distances = np.abs(np.arange(len(fair)) - fair @ np.arange(len(fair)))
    return np.array([fair[distances >= each - 1e-9].sum() <= level for each in distances])


def binomial_masses(tries, chance):
    return stats.binom.pmf(np.arange(tries + 1), tries, chance)


def least_power(power, fair, shift):
    """Up or down, where there is room for such a shift."""
    return min(power(chance) for chance in (fair - shift, fair + shift) if 0 <= chance <= 1)


@pytest.fixture(scope="module", params=[2, 10, pytest.param(120, marks=pytest.mark.slow)])
def result(request):
    return audited(evidence(1, matches=request.param))


@pytest.mark.parametrize(
    "question",
    [
        Question(Topic.REROLL_COPIES),
        Question(Topic.ONE_FACE, number=1),
        Question(Topic.RUNS),
        Question(Topic.CHECK_TARGET, number=2),
    ],
)
def test_a_shift_of_the_size_claimed_is_caught_9_times_in_10(result, question):
    test = result.test_of(question)
    flagged = flagged_totals(binomial_masses(test.rolls, test.fair), strictest_level(result))

    def power(chance):
        return binomial_masses(test.rolls, chance) @ flagged

    assert least_power(power, test.fair, test.detectable) == pytest.approx(0.9, abs=1e-3)
    assert float(points(test.detectable)) >= 100 * test.detectable


def test_the_claim_holds_for_rolls_at_mixed_odds():
    result = audited([typed(*["A,dodge,4,3"] * 150, *["A,dodge,4,5"] * 100)])
    test = result.test_of(Question(Topic.KIND, "dodge"))

    def masses(shift):
        return np.convolve(binomial_masses(150, 4 / 6 + shift), binomial_masses(100, 2 / 6 + shift))

    flagged = flagged_totals(masses(0), strictest_level(result))
    assert 0.9 <= min(masses(sign * test.detectable) @ flagged for sign in (-1, 1)) < 0.93


def test_the_claim_holds_for_a_set_of_faces(result):
    test, rng = result.test_of(Question(Topic.D6_FACES)), np.random.default_rng(1)

    def power(chance):
        thrown = rng.multinomial(test.rolls, [chance, *[(1 - chance) / 5] * 5], 4000)
        return np.mean(stats.chisquare(thrown, axis=1).pvalue <= strictest_level(result))

    assert 0.9 <= least_power(power, 1 / 6, test.detectable) < 0.98


def test_for_a_coachs_faces_the_claim_is_about_the_dice_in_the_finding(result):
    faces = [test for test in result.tests if test.question.topic == Topic.COACH_FACES]
    test = max(faces, key=lambda test: test.rolls)
    fair = stats.binom(test.rolls, test.fair)
    hits = np.arange(test.rolls + 1)
    tails = 2 * test.compared * np.minimum(fair.cdf(hits), fair.sf(hits - 1))
    flagged = tails <= strictest_level(result, coaches=True)

    def power(chance):
        return binomial_masses(test.rolls, chance) @ flagged

    assert least_power(power, test.fair, test.detectable) == pytest.approx(0.9, abs=1e-3)


@given(st.lists(st.integers(0, 60), min_size=4, max_size=4).filter(any), st.floats(0, 1))
def test_many_tails_at_once_equal_one_at_a_time(counts, share):
    events = {tuple(enumerate(e)): count for e, count in zip(EVENTS, counts, strict=True) if count}
    total = round(share * sum((len(e) - 1) * count for e, count in events.items()))
    total = 2 if total == 1 and not any(counts[:3]) else total  # the last event can't score 1
    found = bulk_tails.two_sided(EVENTS, np.array([counts]), np.array([total]), 0.01)
    assert found.log10_p[0] == pytest.approx(exact.two_sided(events, total).log10_p, abs=1e-4)


@pytest.mark.parametrize(("hits", "tries"), [(0, 7), (25, 25), (2100, 12_000)])
def test_the_interval_equals_scipy(hits, tries):
    expected = stats.binomtest(hits, tries).proportion_ci(method="wilson")
    assert binomial.interval(hits / tries, tries, 0.05) == pytest.approx(tuple(expected))
