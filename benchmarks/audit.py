"""The audit's false alarms on fair seasons, and its power against planted faults."""

import math
import sys
from statistics import mean
from typing import NamedTuple

from benchmarks.calibration import interval
from luckstats.luck.audit import ALARM, audit
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.questions import FAMILY_OF, Question, Topic
from luckstats.workers import workers
from tests.support.simulator.faults import FAULTS
from tests.support.simulator.seasons import evidence

FAIR_SEASONS, MOST_FALSE_ALARMS = 1000, 62
RIGGED_SEASONS, LEAST_CAUGHT = 20, 18
WITH_A_BAR = ("ones", "reroll copies", "repeats", "home")


class Result(NamedTuple):
    """A planted fault counts as caught only by the test, or the family of bets, meant for it."""

    one_look: bool
    every_match: bool
    effect: float
    d6: float
    rerolls: float


def audited(task):
    seed, name = task
    ledger, fault = Ledger(), FAULTS.get(name)
    ledger.add(evidence(seed, fault))
    result = audit(ledger)
    one_look, every_match, effect = result.suspicious, result.anytime.flagged, 0
    if fault:
        test = result.test_of(fault.question)
        one_look, effect = test.flagged, test.effect
        families = result.anytime.families
        alone = families[FAMILY_OF[fault.question.topic]].max() - math.log10(len(families))
        every_match = bool(alone >= math.log10(ALARM))
    d6 = sum(result.faces[Topic.D6_FACES])
    rerolls = result.test_of(Question(Topic.REROLL_COPIES)).rolls
    return Result(one_look, every_match, effect, d6 / result.matches, rerolls / result.matches)


def flags(seasons):
    return sum(each.one_look for each in seasons), sum(each.every_match for each in seasons)


def share(count, total, decimals=0):
    low, high = interval(count, total)
    return f"{count} of {total:,} ({100 * low:.{decimals}f} to {high:.{decimals}%})"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main(pool):
    """Returns the bars that were missed."""
    fair = list(pool.map(audited, ((seed, None) for seed in range(FAIR_SEASONS))))
    d6, rerolls = mean(each.d6 for each in fair), mean(each.rerolls for each in fair)
    print(f"A simulated match has {d6:.0f} d6 and {rerolls:.0f} rerolled actions.\n")
    print_row("Fault", "Effect, in points", "One look", "After every match")
    print_row(*["---"] * 4)
    print_row("none", "", *(share(count, FAIR_SEASONS, 1) for count in flags(fair)))
    missed = ["false alarms"] if max(flags(fair)) > MOST_FALSE_ALARMS else []

    seeds = range(FAIR_SEASONS, FAIR_SEASONS + RIGGED_SEASONS)
    for name, fault in FAULTS.items():
        rigged = list(pool.map(audited, ((seed, name) for seed in seeds)))
        # Where the test reports whichever face is furthest out, its sign varies.
        size = 100 * mean(abs(each.effect) for each in rigged)
        effect = f"{size if fault.up else -size:+.1f}"
        print_row(name, effect, *(share(count, RIGGED_SEASONS) for count in flags(rigged)))
        if name in WITH_A_BAR and flags(rigged)[0] < LEAST_CAUGHT:
            missed.append(name)
    return missed


if __name__ == "__main__":
    with workers() as processes:
        if bars := main(processes):
            sys.exit(f"Missed: {', '.join(bars)}")
