"""How `batch` and `audit` grow with the archive. Times are processor time, with one job.

An argument sets the large archive's size. At 20,000 matches it needs 1.3 GB of disk.
"""

import resource
import sys
import tempfile
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks import made_up
from benchmarks.shared import Report, best, process
from tests.support.helpers import COMMAND, REAL
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play

SMALL = 200
_READ = "import sys, luckstats\nfor path in sys.argv[1:]: luckstats.read(path)"


def work(*command):
    """Seconds of processor time, and peak MiB."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _, peak = process(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak


def main(report, scratch, size):
    small, large, seeds = scratch / "small", scratch / "large", count()
    made_up.make(small, SMALL)
    made_up.make(large, size)

    def add(site, coach="Coach 1"):
        file = scratch / f"{(seed := next(seeds))}.gz"
        file.write_bytes(fumbbl.replay(play(seed, coaches=(coach, "Coach 2"))))
        return work(*COMMAND, "batch", file, "-o", site, "--jobs", 1)

    (at_small, _), (at_large, peak) = best(lambda: add(small), lambda: add(large), repeats=3)
    report.row(f"Adding one match at {SMALL}", at_small, unit=" s")
    report.row(f"Adding one at {size:,}, divided by that", at_large / at_small, most=3)
    report.row("Its peak memory", peak, most=300, unit=" MiB")
    regular, _ = add(large, made_up.REGULAR)
    report.row(f"The same for a coach with {size // 20:,} matches", regular / at_small)

    replays = list(islice(cycle(sorted((REAL / "season").iterdir())), 200))
    reading, _ = work(sys.executable, "-c", _READ, *replays)
    auditing, _ = work(*COMMAND, "audit", large, "--json", "--jobs", 1)
    report.row("`audit` of the archive, divided by reading 200 replays", auditing / reading, most=2)

    largest = max(page.stat().st_size for page in large.rglob("*.html"))
    report.row("The largest page", largest / 1000, most=500, unit=" kB")
    stored = (large / "luckstats.db").stat().st_size
    report.row("The archive, for each match", stored / size / 1000, unit=" kB")


if __name__ == "__main__":
    with Report() as table, tempfile.TemporaryDirectory() as folder:
        main(table, Path(folder), int(sys.argv[1]) if sys.argv[1:] else 20_000)
