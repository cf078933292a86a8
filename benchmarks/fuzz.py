"""A longer run of the tests' fuzzing: `python -m benchmarks.fuzz [MUTANTS]` for each parser."""

import faulthandler
import sys
from collections import Counter

from luckstats.workers import workers
from tests.support import fuzzing

CHUNK, HANG_SECONDS = 50, 120


def chunk(task):
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    outcomes = fuzzing.run(*task)
    faulthandler.cancel_dump_traceback_later()
    return outcomes


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 4000
    with workers() as pool:
        for target in fuzzing.TARGETS:
            tasks = ((target, range(start, start + CHUNK)) for start in range(0, count, CHUNK))
            print(target, dict(sum(pool.map(chunk, tasks), Counter())), flush=True)
