"""Comparing two rates whose tries come in clusters, such as the turns of one match.

Tries in one cluster go together, so the test's unit is the cluster.
"""

import math
import operator
from typing import NamedTuple

_MOST_DEGREES = 200
"""More degrees of freedom would only lower p a little, and cost time."""


class ClusterSums(NamedTuple):
    """All that the test needs of a group of clusters. Groups add up, and subtract."""

    clusters: int = 0
    hits: int = 0
    tries: int = 0
    hits_squared: int = 0
    hits_by_tries: int = 0
    tries_squared: int = 0

    @classmethod
    def of_one(cls, hits: int, tries: int) -> "ClusterSums":
        return cls(1, hits, tries, hits**2, hits * tries, tries**2)

    def plus(self, other: "ClusterSums") -> "ClusterSums":
        return ClusterSums._make(map(operator.add, self, other))

    def minus(self, other: "ClusterSums") -> "ClusterSums":
        return ClusterSums._make(map(operator.sub, self, other))

    @property
    def rate(self) -> float:
        return self.hits / self.tries

    @property
    def scatter(self) -> float:
        """The variance of one cluster's hits about what the group's rate would give it."""
        rate = self.rate
        squares = self.hits_squared - 2 * rate * self.hits_by_tries + rate**2 * self.tries_squared
        return squares / (self.clusters - 1)


def p_of_same_rate(one: ClusterSums, other: ClusterSums) -> float:
    """A two-sided t-test that errs towards a high p. Each group needs two clusters.

    A few clusters can agree by chance, above all on something rare. So both groups are given the
    larger scatter, and never less than independent tries would have.
    """
    gap = one.rate - other.rate
    if not gap:
        return 1.0
    groups, common = (one, other), one.plus(other).rate
    clustered = max(one.scatter, other.scatter) * sum(g.clusters / g.tries**2 for g in groups)
    independent = common * (1 - common) * sum(1 / g.tries for g in groups)
    degrees = min(one.clusters - 1, other.clusters - 1, _MOST_DEGREES)
    return student_p(gap / math.sqrt(max(clustered, independent)), degrees)


def student_p(t: float, degrees: int) -> float:
    """Both tails, by the closed form for whole degrees of freedom: the app has no scipy."""
    angle = math.atan(abs(t) / math.sqrt(degrees))
    cosine, is_odd = math.cos(angle), degrees % 2
    term, series = cosine**is_odd, 0.0
    for power in range(is_odd, degrees - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * series
    return max(1 - (2 / math.pi * (angle + inside) if is_odd else inside), 0.0)
