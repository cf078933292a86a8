"""The audit's false alarms on fair seasons, and its power against planted faults."""

from statistics import mean

from benchmarks.shared import Report
from luckstats.luck.audit import audit
from luckstats.luck.evidence import Evidence
from luckstats.workers import workers
from tests.simulator.seasons import FAULTS, season

DESCRIPTIONS = {
    "ones": "ones at 18%",
    "reroll": "one reroll in ten copies the failed die",
    "streak": "one die in fifty copies the one before",
    "home": "home's actions pass 5 points too often",
}


def audited(task):
    evidence = Evidence()
    for match in season(*task):
        evidence.add(match)
    result = audit(evidence)
    flagged = {test.name for test in result.tests if test.flagged}
    return flagged, result.anytime_flagged, sum(result.d6) / 120, evidence.rerolls.total() / 120


def main(report, pool):
    flagged, alarms, d6, rerolls = zip(
        *pool.map(audited, ((seed, None) for seed in range(1000))), strict=True
    )
    report.row("d6 in a simulated match", mean(d6))
    report.row("Rerolled actions in a simulated match", mean(rerolls))
    report.row("Suspicious, of 1,000 fair seasons", sum(map(bool, flagged)), most=62)
    report.row("Anytime alarms in those, checked after every match", sum(alarms), most=62)
    for fault, test in FAULTS.items():
        results = pool.map(audited, ((seed, fault) for seed in range(1000, 1100)))
        caught = sum(test in result[0] for result in results)
        report.row(f"Caught by its own test, of 100: {DESCRIPTIONS[fault]}", caught, least=90)


if __name__ == "__main__":
    with Report() as table, workers() as processes:
        main(table, processes)
