"""How well the swing measures what the dice were worth, on matches that it was not fitted on.

With folders as arguments, the package's own weights are tried on those instead.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import stats

import luckstats
from benchmarks import yardstick
from benchmarks.shared import Report
from luckstats.fit import whole_matches
from luckstats.luck.stakes import fitted_weights, fitting, weigh
from tests.support.helpers import REAL
from tests.support.swings import MOST_Z, pooled_z

FOLDS, RESAMPLES = 5, 1000
LEAST_SPREAD = 0.01
"""A kind whose swings vary less than this from match to match gets no slope."""

TITLES = {
    "r_squared": "Share of the result that the swing explains",
    "slope": "Slope of the result on the swing",
    "squared_error": "Mean squared error of the win chance at turn starts",
    "zigzag": "Correlation of one turn's unexplained move with the next's",
    "large_moves": "Matches with an unexplained move of over 25 points",
    "costly_touchdowns": "Touchdowns that lower the scorer's chance by over 5 points",
}
# The bars were set on other matches, as gains over release eeb38b3. So each is that release's
# figure on these folds, improved by the same margin.
BARS = {
    "r_squared": {"least": 0.314},  # 0.294 + 0.02
    "slope": {"least": 0.8, "most": 1.2},  # the release has 0.875
    "squared_error": {"most": 0.1049},  # 0.1059 - 0.001
    "zigzag": {"least": -0.109},  # -0.149 + 0.04
    "large_moves": {"most": 0.125},  # 0.175 - 0.05
    "costly_touchdowns": {"most": 0.056},  # 0.096 - 0.04
}


def cross_validated(matches):
    weighed = [None] * len(matches)
    for fold in range(FOLDS):
        weights = fitting.fit([match for at, match in enumerate(matches) if at % FOLDS != fold])
        weighed[fold::FOLDS] = [weigh(match, weights) for match in matches[fold::FOLDS]]
    return weighed


def course_of(match, stakes):
    return yardstick.Course(
        fitting.result(match),
        stakes.turns,
        stakes.turn_swings,
        yardstick.scorers(match),
        stakes.swing,
    )


def main(folders):
    matches = whole_matches(folders or [REAL / "season", REAL / "training"])
    weighed = [weigh(match) for match in matches] if folders else cross_validated(matches)
    courses = list(map(course_of, matches, weighed))
    results = np.array([course.result for course in courses])

    print(f"{len(matches)} matches\n")
    with Report() as report:
        report_measures(report, courses, {} if folders else BARS)
        report_size(report, matches, weighed, results)
        report_fairness(report, weighed)
        if not folders:
            again = fitting.fit(matches)
            gap = max(abs(again[name] - weight) for name, weight in fitted_weights().items())
            # Another processor may round the last digit the other way.
            report.row("A refit's largest change to the weights", gap, most=0.0021, digits=3)
        print_kinds(weighed, results)
        print_bins(courses)


def report_measures(report, courses, bars):
    """Each has a 95% interval from resampling whole matches."""
    picks = np.random.default_rng(0).integers(len(courses), size=(RESAMPLES, len(courses)))
    resampled = [yardstick.measures([courses[at] for at in pick]) for pick in picks]
    intervals = np.percentile(resampled, [2.5, 97.5], axis=0).T
    measures = yardstick.measures(courses)._asdict()
    for (name, value), (low, high) in zip(measures.items(), intervals, strict=True):
        title = f"{TITLES[name]} (95%: {low:.3f} to {high:.3f})"
        report.row(title, value, digits=4, **bars.get(name, {}))


def report_size(report, matches, weighed, results):
    verdicts = (luckstats.score(match).verdict for match in matches)
    surpluses = [verdict.observed - verdict.expected for verdict in verdicts]
    explained = yardstick.r_squared(surpluses, results)
    report.row("Share of the result that the verdict explains", explained, digits=3)
    swings, decided = np.array([stakes.swing for stakes in weighed]), results != 0.5
    luckier_won = np.mean((swings[decided] > 0) == (results[decided] == 1))
    report.row("Decided matches won by the luckier side", luckier_won, digits=3)
    report.row("Standard deviation of the swing", np.std(swings), digits=3)


def report_fairness(report, weighed):
    rare = stats.binomtest(sum(stakes.luck.p <= 0.05 for stakes in weighed), len(weighed))
    low, high = rare.proportion_ci()
    title = f"Matches whose swing reaches 1 in 20 (95%: {low:.3f} to {high:.3f})"
    report.row(title, rare.statistic, digits=3)
    outside = float(max(low - 0.05, 0.05 - high, 0))
    report.row("How far 5% is outside that interval", outside, most=0)
    z = pooled_z(weighed)
    report.row("Pooled z of all swings, either way", abs(z.pop("all")), most=MOST_Z)
    furthest = max(z, key=lambda kind: abs(z[kind]))
    report.row(f"The furthest of {len(z)} kinds, {furthest}", abs(z[furthest]), most=MOST_Z)


def print_kinds(weighed, results):
    """A slope under 1 says that the model overrates that kind of dice."""
    z = pooled_z(weighed)
    del z["all"]
    swings = {kind: [stakes.by_kind.get(kind, 0.0) for stakes in weighed] for kind in z}
    spreads = {kind: np.std(each) for kind, each in swings.items()}
    kinds = sorted(z, key=spreads.get, reverse=True)
    largest = [kind for kind in kinds if spreads[kind] >= LEAST_SPREAD]
    fitted = yardstick.slopes(results, np.transpose([swings[kind] for kind in largest]))
    slopes = {
        kind: f"{slope:.2f} ± {error:.2f}"
        for kind, slope, error in zip(largest, *fitted, strict=True)
    }
    print("\n| Kind | Standard deviation a match | Pooled z | The result's slope on it |")
    print("|---|---|---|---|")
    for kind in kinds:
        print(f"| {kind} | {spreads[kind]:.3f} | {z[kind]:+.2f} | {slopes.get(kind, '')} |")


def print_bins(courses):
    chances = np.concatenate([course.chances for course in courses])
    results = np.array([course.result for course in courses for _ in course.chances])
    print("\n| Home's win chance | Turns | Average chance | Average result |\n|---|---|---|---|")
    bins = np.minimum((chances * 10).astype(int), 9)
    for tenth in np.unique(bins):
        within = bins == tenth
        averages = f"{chances[within].mean():.0%} | {results[within].mean():.0%}"
        print(f"| {10 * tenth} to {10 * tenth + 10}% | {within.sum():,} | {averages} |")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
