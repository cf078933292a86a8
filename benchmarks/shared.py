import subprocess
import sys
import time

# A child inherits its parent's peak memory, so a small process starts the one to be measured.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def process(*command):
    """Seconds taken, and the peak MiB of the largest process that it started."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    return tuple(map(float, subprocess.check_output(launch).split()))


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(*measures, repeats=5):
    """The least of each measure. They take turns, so that a busy moment falls on all alike."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [min(column) for column in zip(*rounds, strict=True)]


def averaged(measure, times):
    """For a short measure beside a long one: alone, its best would fall in a quieter moment."""
    return lambda: sum(measure() for _ in range(times)) / times


class Report:
    """Prints a Markdown table as it goes, and exits with 1 if a bar was missed."""

    def __enter__(self):
        self.missed = False
        print("| Measure | Result | Bar |\n|---|---|---|")
        return self

    def row(self, name, value, *, most=None, least=None, unit="", digits=2):
        miss = (most is not None and value > most) or (least is not None and value < least)
        self.missed |= miss
        bounds = {"at least": least, "at most": most}
        bar = ", ".join(
            f"{words} {bound}{unit}" for words, bound in bounds.items() if bound is not None
        )
        shown = f"{value:.{digits}f}" if isinstance(value, float) and value < 50 else f"{value:.0f}"
        print(f"| {name} | {shown}{unit}{' **missed**' if miss else ''} | {bar} |", flush=True)

    def __exit__(self, kind, *_):
        if kind is None and self.missed:
            sys.exit(1)
