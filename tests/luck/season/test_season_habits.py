"""A coach is told of a difference in habits only when there is one."""

import numpy as np
import pytest
from scipy import stats

from luckstats.luck.review import PointKind
from luckstats.luck.season.habits import Difference, added, compared
from luckstats.stats.clustered import ClusterSums, p_of_same_rate, student_p
from tests.support.helpers import slow_but

# Chances in a match, and the share that are taken: from common to very rare.
HABITS = dict(
    zip(PointKind, [(13, 0.3), (12, 0.005), (40, 0.05), (2, 0.4), (5, 0.1), (2, 0.9)], strict=False)
)
CLAIMS = {Difference.MORE, Difference.LESS}


def sums(cases, chances):
    cases, chances = np.asarray(cases), np.asarray(chances)
    cases, chances = cases[chances > 0], chances[chances > 0]
    columns = (chances > 0, cases, chances, cases**2, cases * chances, chances**2)
    return ClusterSums(*(int(column.sum()) for column in columns))


def season(random, matches, steadiness, early_risk=0.3):
    """Each match has a rate of its own. The lower `steadiness`, the more they differ."""
    found = {}
    for kind, (mean, rate) in (HABITS | {PointKind.EARLY_RISK: (13, early_risk)}).items():
        chances = random.poisson(mean, matches)
        rates = random.beta(rate * steadiness, (1 - rate) * steadiness, matches)
        found[kind] = sums(random.binomial(chances, rates), chances)
    return found


def differences(own, others):
    return {kind: each.difference for kind, each in compared(own, added([own, others])).items()}


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 9, 30, 199, 200])
def test_students_t_agrees_with_scipy(degrees):
    for t in (0, 0.3, -2, 5, 40):
        assert student_p(t, degrees) == pytest.approx(2 * stats.t.sf(abs(t), degrees), abs=1e-12)


def test_matches_of_one_size_and_scatter_give_the_plain_t():
    one, other = [1, 9, 4, 12, 2, 8], [8, 16, 11, 19, 9, 15]
    t = stats.ttest_ind(one, other).statistic
    p = p_of_same_rate(sums(one, [20] * 6), sums(other, [20] * 6))
    assert p == pytest.approx(2 * stats.t.sf(abs(t), 5))


@pytest.mark.parametrize("steadiness", slow_but([2, 1000], 2))
@pytest.mark.parametrize(
    "matches", slow_but([(6, 300), (12, 12), (40, 1000), (150, 150)], (6, 300)), ids=str
)
def test_coaches_who_are_alike_are_seldom_told_apart(matches, steadiness):
    own, others = matches
    random = np.random.default_rng(1)
    told = [
        differences(season(random, own, steadiness), season(random, others, steadiness))
        for _ in range(400)
    ]
    assert np.mean([bool(CLAIMS & set(each.values())) for each in told]) <= 0.06


@pytest.mark.parametrize(("rate", "finding"), [(0.6, Difference.MORE), (0.05, Difference.LESS)])
def test_a_planted_habit_is_found(rate, finding):
    random = np.random.default_rng(2)
    told = [differences(season(random, 15, 20, rate), season(random, 200, 20)) for _ in range(100)]
    assert sum(each[PointKind.EARLY_RISK] == finding for each in told) >= 90


def test_four_matches_are_too_few_on_either_side():
    kind = PointKind.EARLY_RISK

    def finding(own, others):
        always, never = sums([9] * own, [9] * own), sums([0] * others, [9] * others)
        return differences({kind: always}, {kind: never})[kind]

    assert [finding(4, 50), finding(50, 4), finding(50, 0)] == [Difference.TOO_FEW] * 3
    assert finding(5, 5) == Difference.MORE
