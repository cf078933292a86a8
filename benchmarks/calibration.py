"""Whether "1 in 20" happens 1 time in 20. Prints the tables and draws docs/calibration.png.

Simulated matches are written as Blood Bowl 3 replays and read back, so the reader is tested too.
"""

import math
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from unittest import mock

from matplotlib.figure import Figure
from scipy import stats

import luckstats
from luckstats.readers.bb3 import rolls as bb3_rolls
from luckstats.readers.xml import number
from luckstats.stats.significance import holm
from luckstats.workers import workers
from tests.support.helpers import REAL, ROOT
from tests.support.simulator import bb3
from tests.support.simulator.play import play

MATCHES, AS_RECORDED_MATCHES = 10_000, 1000
LEVELS = (5, 20, 100)
MOST_Z = 3.3


def measure(source):
    """A match's headline figures, and for each kind its score's excess and variance."""
    if isinstance(source, int):  # no figure here needs a pitch, which is slow to simulate
        source = bb3.xml(replace(play(source), pitch_seed=None))
    analysis = luckstats.score(luckstats.read(source))
    figures = [("Verdict", analysis.verdict)]
    for side in analysis.sides:
        d6, block = side.overall.d6, side.overall.block
        figures += [
            ("d6 Luck", d6.luck),
            ("Block dice Luck", block.luck),
            ("Actions", side.actions.luck),
        ]
        figures += [
            ("Blocking", side.blocking.luck),
            ("d6 Odds", d6.odds),
            ("Block dice Odds", block.odds),
        ]
    sums = Counter()
    for roll in analysis.match.rolls:
        if odds := roll.odds:
            spread = sum(
                odds.chance(o.name) * (odds.success(o.name) - odds.expected_success) ** 2
                for o in odds.outcomes
            )
            sums.update({(roll.kind, "excess"): odds.success(roll.outcome) - odds.expected_success})
            sums.update({(roll.kind, "variance"): spread, (roll.kind, "rolls"): 1})
    return [
        (name, figure.p, getattr(figure, "direction", "")) for name, figure in figures if figure
    ], sums


def measure_as_recorded(seed):
    """With the mistake that the reader exists to avoid: armour targets as the file shows them."""

    def naive(self, roll, thrown, hit):
        self._recorder.armour(hit.victim, thrown, number(roll, "Difficulty"))

    with mock.patch.object(bb3_rolls.Rolls, "_armour", naive):
        return measure(seed)


class Sample:
    def __init__(self, name, results):
        self.name, self.matches, self.with_a_1_in_20 = name, 0, 0
        self.figures, self.sums = defaultdict(list), Counter()
        for figures, sums in results:
            self.matches += 1
            self.with_a_1_in_20 += any(p <= 1 / 20 for _, p, _ in figures)
            self.sums.update(sums)
            for figure, *result in figures:
                self.figures[figure].append(result)

    def test(self, figure, level):
        reached = sum(p <= 1 / level for p, _ in self.figures[figure])
        return stats.binomtest(reached, len(self.figures[figure]), 1 / level, alternative="greater")

    def z(self):
        kinds = {kind for kind, _ in self.sums if self.sums[kind, "variance"]}
        return {k: self.sums[k, "excess"] / math.sqrt(self.sums[k, "variance"]) for k in kinds}


def interval(count, total):
    return stats.binomtest(count, total).proportion_ci()


def percent(count, total):
    low, high = interval(count, total)
    return f"{count / total:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def print_table(sample):
    print(f"\n{sample.name}, {sample.matches:,} matches:\n")
    print(
        "| Figure | 1 in 5 | 1 in 20 | 1 in 100 | Lucky / unlucky | The same, at 1 in 20 |\n"
        + "|---" * 6
        + "|"
    )
    for figure, results in sample.figures.items():
        cells = [percent(sample.test(figure, level).k, len(results)) for level in LEVELS]
        for limit in (1, 1 / 20):
            ways = Counter(direction for p, direction in results if p <= limit)
            shares = (f"{ways[way] / len(results):.1%}" for way in ("lucky", "unlucky"))
            cells.append("" if "Odds" in figure else " / ".join(shares))
        print(f"| {figure} | {' | '.join(cells)} |")
    z = sample.z()
    furthest = max(z, key=lambda kind: abs(z[kind]))
    print(f'\nA "1 in 20" somewhere: {percent(sample.with_a_1_in_20, sample.matches)} of matches.')
    print(f"Furthest of {len(z)} pooled kinds: {furthest}, z = {z[furthest]:+.2f}.")


def draw(samples):
    picture = Figure((10, 3.8), layout="constrained")
    names = list(samples[0].figures)
    for axes, level in zip(picture.subplots(1, 3, sharey=True), LEVELS, strict=True):
        for sample, shift, style in zip(samples, (-0.15, 0.15), ("o", "s"), strict=True):
            tests = [sample.test(name, level) for name in names]
            rates = [100 * test.statistic for test in tests]
            errors = [[abs(100 * (end - t.statistic)) for end in interval(t.k, t.n)] for t in tests]
            rows = [row + shift for row in range(len(names))]
            axes.errorbar(
                rates,
                rows,
                xerr=list(zip(*errors, strict=True)),
                fmt=style,
                ms=4,
                label=sample.name,
            )
        axes.axvline(100 / level, color="black", linewidth=1, linestyle="--")
        axes.set(title=f"Reaches 1 in {level}", xlabel="% of the time", xlim=(0, None))
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    picture.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    picture.savefig(ROOT / "docs" / "calibration.png", dpi=100)


def main(pool):
    samples = [
        Sample("Simulated", pool.map(measure, range(MATCHES))),
        Sample("Real", pool.map(measure, sorted((REAL / "season").iterdir()))),
    ]
    for sample in samples:
        print_table(sample)
    draw(samples)
    tests = {
        (sample.name, figure, level): sample.test(figure, level).pvalue
        for sample in samples
        for figure in sample.figures
        for level in LEVELS
        if "Odds" not in figure
    }
    adjusted = dict(zip(tests, holm(list(tests.values())), strict=True))
    too_often = [name for name, p in adjusted.items() if p <= 0.05]
    print(f"\nOver its nominal rate, of {len(tests)} tests after Holm: {too_often or 'none'}.")
    naive = Sample("", pool.map(measure_as_recorded, range(AS_RECORDED_MATCHES))).z()["armour"]
    print(
        f"Armour with targets as recorded, over {AS_RECORDED_MATCHES:,} matches: z = {naive:+.1f}."
    )
    biased = any(abs(z) >= MOST_Z for sample in samples for z in sample.z().values())
    return bool(too_often) or biased or abs(naive) < MOST_Z


if __name__ == "__main__":
    with workers() as processes:
        sys.exit(main(processes))
