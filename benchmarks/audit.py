"""The audit's false alarms on fair seasons, and its power against planted faults."""

import math
from statistics import mean
from typing import NamedTuple

from benchmarks.shared import Report
from luckstats.luck.audit import ALARM, audit
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.questions import FAMILY_OF, Question, Topic
from luckstats.workers import workers
from tests.simulator.faults import FAULTS
from tests.simulator.seasons import evidence

FAIR_SEASONS = 1000
RIGGED_SEASONS = 50
WITH_A_BAR = ("ones", "reroll copies", "repeats", "home")


class Result(NamedTuple):
    """A planted fault counts as caught only by the test, or the family of bets, meant for it."""

    one_look: bool
    every_match: bool
    d6: float
    rerolls: float


def audited(task):
    seed, name = task
    ledger, fault = Ledger(), FAULTS.get(name)
    ledger.add(evidence(seed, fault))
    result = audit(ledger)
    one_look, every_match = result.suspicious, result.anytime.flagged
    if fault:
        one_look = result.test_of(fault.question).flagged
        families = result.anytime.families
        alone = families[FAMILY_OF[fault.question.topic]].max() - math.log10(len(families))
        every_match = alone >= math.log10(ALARM)
    d6 = sum(result.faces[Topic.D6_FACES])
    rerolls = result.test_of(Question(Topic.REROLL_COPIES)).rolls
    return Result(one_look, bool(every_match), d6 / result.matches, rerolls / result.matches)


def main(report, pool):
    fair = list(pool.map(audited, ((seed, None) for seed in range(FAIR_SEASONS))))
    report.row("d6 in a simulated match", mean(season.d6 for season in fair))
    report.row("Rerolled actions in a simulated match", mean(season.rerolls for season in fair))
    alarms = f"False alarms in {FAIR_SEASONS:,} fair seasons"
    report.row(f"{alarms}, one look", sum(season.one_look for season in fair), most=62)
    report.row(f"{alarms}, after every match", sum(season.every_match for season in fair), most=62)

    seeds = range(FAIR_SEASONS, FAIR_SEASONS + RIGGED_SEASONS)
    for name in FAULTS:
        rigged = list(pool.map(audited, ((seed, name) for seed in seeds)))
        once = round(100 * mean(season.one_look for season in rigged))
        always = round(100 * mean(season.every_match for season in rigged))
        least = 90 if name in WITH_A_BAR else None
        report.row(f"Caught, one look: {name}", once, least=least, unit="%")
        report.row(f"Caught, after every match: {name}", always, unit="%")


if __name__ == "__main__":
    with Report() as table, workers() as processes:
        main(table, processes)
