"""What refusing each oversize file costs: `python -m benchmarks.oversize [FILE...]`.

Given no files, it builds those of the tests. Each is read by a process of its own.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.support import oversize
from tests.support.helpers import COMMAND, SAMPLE


def cost(path):
    """CPU seconds, peak MiB, and what was said."""
    command = "games" if path.suffix == ".toml" else "score"
    process = subprocess.Popen(
        [*COMMAND, command, path], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    said = process.stderr.read()
    _, _, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, said.rpartition(f"{path}: ")[2]


def build(folder):
    paths = []
    for cases, suffix in ((oversize.FILES, ""), (oversize.PACKS, ".toml")):
        for name, (make, _) in cases.items():
            paths.append(Path(folder, name + suffix))
            paths[-1].write_bytes(make())
    return paths


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        paths = list(map(Path, sys.argv[1:]))
        if not paths:
            with ProcessPoolExecutor(1) as builder:  # a child's peak memory starts at its parent's
                paths = builder.submit(build, folder).result()
        usual, _, _ = cost(SAMPLE)
        print(f"Scoring the sample takes {usual:.2f} s")
        for path in paths:
            seconds, memory, said = cost(path)
            ratio = f"{seconds / usual:4.1f} samples"
            print(f"{path.name:28} {seconds:5.2f} s {ratio} {memory:4.0f} MiB  {said.strip()[:99]}")
