"""What `batch` gains from a second core and from its archive, and how it grows."""

import random
import shutil
import tempfile
from pathlib import Path

from benchmarks.shared import Report, best, process
from tests.support.helpers import COMMAND, REAL
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play


def main(report, scratch):
    site = scratch / "site"

    def run(folder, jobs, *, fresh=True):
        if fresh:
            shutil.rmtree(site, ignore_errors=True)
        return process(*COMMAND, "batch", folder, "-o", site, "--jobs", jobs)

    season = REAL / "season"
    one, two, again = best(
        lambda: run(season, 1)[0],
        lambda: run(season, 2)[0],
        lambda: run(season, 2, fresh=False)[0],
        repeats=3,
    )
    report.row("The real season: speed of two jobs, divided by that of one", one / two, least=1.5)
    report.row("An unchanged rerun, divided by the first run", again / two, most=0.2)

    rng, results = random.Random(1), {}
    for size in (120, 1200):
        (folder := scratch / str(size)).mkdir()
        for seed in range(size):
            coaches = [f"Coach {number}" for number in rng.sample(range(size * 66 // 120), 2)]
            (folder / str(seed)).write_bytes(fumbbl.replay(play(seed, coaches=coaches)))
        results[size] = run(folder, 2)
    growth = results[1200][0] / 10 / results[120][0]
    report.row("Time per simulated match at 1,200, divided by that at 120", growth, most=1.3)
    report.row("The largest process at 1,200", results[1200][1], most=500, unit=" MiB")

    pages = {page: page.stat().st_mtime_ns for page in (site / "matches").iterdir()}
    run(REAL / "bb3" / "bb3-1.bbr", 2, fresh=False)
    rewritten = sum(page.stat().st_mtime_ns != written for page, written in pages.items())
    report.row("Other matches' pages rewritten when one is added", rewritten, most=0)


if __name__ == "__main__":
    with Report() as table, tempfile.TemporaryDirectory() as folder:
        main(table, Path(folder))
