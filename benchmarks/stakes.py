"""How well the swing measures what the dice were worth, on matches that it was not fitted on.

With folders as arguments, the package's own weights are tried on those instead.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import stats

import luckstats
from benchmarks.shared import Report
from luckstats.fit import whole_matches
from luckstats.luck.stakes import fitted_weights, fitting, weigh
from tests.support.helpers import REAL
from tests.support.swings import MOST_Z, pooled_z

FOLDS, RESAMPLES = 5, 2000


def cross_validated(matches):
    weighed = [None] * len(matches)
    for fold in range(FOLDS):
        weights = fitting.fit([match for at, match in enumerate(matches) if at % FOLDS != fold])
        weighed[fold::FOLDS] = [weigh(match, weights) for match in matches[fold::FOLDS]]
    return weighed


def with_interval(measure, *columns):
    """A 95% interval from resampling whole matches."""
    rng, count = np.random.default_rng(0), len(columns[0])
    picks = (rng.integers(count, size=count) for _ in range(RESAMPLES))
    low, high = np.percentile(
        [measure(*(column[pick] for column in columns)) for pick in picks], [2.5, 97.5]
    )
    return measure(*columns), f"{low:.3f} to {high:.3f}"


def r_squared(x, y):
    return np.corrcoef(x, y)[0, 1] ** 2


def main(folders):
    matches = whole_matches(folders or [REAL / "season", REAL / "training"])
    weighed = [weigh(match) for match in matches] if folders else cross_validated(matches)
    results = np.array([fitting.result(match) for match in matches])
    swings = np.array([stakes.swing for stakes in weighed])
    verdicts = (luckstats.score(match).verdict for match in matches)
    surpluses = np.array([verdict.observed - verdict.expected for verdict in verdicts])
    chances = [np.array(stakes.turns) for stakes in weighed]
    errors = np.array(
        [((each - result) ** 2).sum() for each, result in zip(chances, results, strict=True)]
    )
    turns = np.array([len(each) for each in chances])

    def row(name, measure, *columns, **bars):
        value, interval = with_interval(measure, *columns)
        report.row(f"{name} (95%: {interval})", value, digits=3, **bars)

    print(f"{len(matches)} matches\n")
    with Report() as report:
        row("r² of the result on the swing", r_squared, swings, results, least=0.27)
        row("The same, on the verdict", r_squared, surpluses, results)
        row(
            "Slope of the result on the swing",
            lambda x, y: np.polyfit(x, y, 1)[0],
            swings,
            results,
            least=0.8,
            most=1.2,
        )
        row(
            "Mean squared error of win chance at turn starts",
            lambda e, n: e.sum() / n.sum(),
            errors,
            turns,
            most=0.11,
        )
        decided = results != 0.5
        row(
            "Decided matches won by the luckier side",
            np.mean,
            (swings[decided] > 0) == (results[decided] == 1),
        )
        row("Standard deviation of the swing", np.std, swings)
        rare = stats.binomtest(sum(stakes.luck.p <= 0.05 for stakes in weighed), len(weighed))
        low, high = rare.proportion_ci()
        report.row(
            f"Matches whose swing reaches 1 in 20 (95%: {low:.3f} to {high:.3f})",
            rare.statistic,
            digits=3,
        )
        report.row(
            "How far 5% is outside that interval", float(max(low - 0.05, 0.05 - high, 0)), most=0
        )
        z = pooled_z(weighed)
        report.row("Pooled |z| of all swings", abs(z.pop("all")), most=MOST_Z)
        furthest = max(z, key=lambda kind: abs(z[kind]))
        report.row(f"The furthest of {len(z)} kinds, {furthest}", abs(z[furthest]), most=MOST_Z)
        if not folders:
            again = fitting.fit(matches)
            gap = max(abs(again[name] - weight) for name, weight in fitted_weights().items())
            # Another processor may round the last digit the other way.
            report.row("A refit's largest change to the weights", gap, most=0.0021, digits=3)
        print_bins(np.concatenate(chances), np.repeat(results, turns))


def print_bins(chances, results):
    print("\n| Home's win chance | Turns | Average chance | Average result |\n|---|---|---|---|")
    bins = np.minimum((chances * 10).astype(int), 9)
    for tenth in np.unique(bins):
        within = bins == tenth
        averages = f"{chances[within].mean():.0%} | {results[within].mean():.0%}"
        print(f"| {10 * tenth} to {10 * tenth + 10}% | {within.sum():,} | {averages} |")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
