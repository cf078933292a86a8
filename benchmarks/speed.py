"""Reading and reporting against the standard library's floor, and how cost grows with size."""

import compileall
import gzip
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from base64 import b64decode
from functools import partial
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import luckstats
from benchmarks.shared import Report, averaged, best, process
from luckstats.readers import containers
from luckstats.readers.formats import REPLAY_FORMATS
from tests.support.helpers import COMMAND, REAL, log
from tests.support.simulator.writers import MODULES

PARSE_ONLY = (
    "import base64, sys, zlib, xml.etree.ElementTree as E;"
    "E.fromstring(zlib.decompress(base64.b64decode(open(sys.argv[1], 'rb').read())))"
)


def inflate_in_chunks(data):
    """A lower and steadier floor than the one that the bar was set on.

    `zlib.decompress` takes up to twice as long if its 20 MB of buffers are fresh pages, which
    depends on what the process did before.
    """
    packed, stream = b64decode(data), zlib.decompressobj()
    for start in range(0, len(packed), 8192):
        stream.decompress(packed[start : start + 8192])


def unzip_and_parse(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    ElementTree.fromstring(archive.read(archive.namelist()[0]))


FLOORS = {
    "bb3": ("base64 and inflate", lambda data: zlib.decompress(b64decode(data)), 25, 7),
    "bb2": ("unzip and ElementTree", unzip_and_parse, 6, 1.5),
    "fumbbl": ("gunzip and json", lambda data: json.loads(gzip.decompress(data)), 6, 1.5),
}
"""The least that any reader must do, then the bar and the aim as multiples of it."""


def cpu_seconds(work):
    """Unlike the clock, this hardly depends on what else the machine is doing."""
    start = time.process_time()
    work()
    return time.process_time() - start


def process_cpu_seconds(*command):
    before = os.times()
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def forget_matches():
    """Empties every cache that has a size. Those without one hold only tables of the rules."""
    for name, module in list(sys.modules.items()):
        if name.startswith("luckstats."):
            for each in vars(module).values():
                if hasattr(each, "cache_clear") and each.cache_info().maxsize:
                    each.cache_clear()


def scoring(data, *, afresh=True):
    """From the file to the whole JSON."""

    def measure():
        if afresh:
            forget_matches()
        return cpu_seconds(lambda: luckstats.to_json(luckstats.score(luckstats.read(data))))

    return measure


def best_totals(rows, repeats):
    """Each column's sum of best times. A round goes through all the rows."""
    times, columns = best(*chain.from_iterable(rows), repeats=repeats), len(rows[0])
    return [sum(times[column::columns]) for column in range(columns)]


def folder_seconds(files, *floors):
    """The time to score these files, and then each floor's for them.

    Each round takes the files in turn, so no match gains from having been scored before.
    """
    rows = [
        [
            scoring(data, afresh=place == 0),
            *(partial(cpu_seconds, partial(f, data)) for f in floors),
        ]
        for place, data in enumerate(files)
    ]
    return best_totals(rows, repeats=10)


def ten_times(folder, data):
    """The same match with its play repeated."""
    document = containers.unwrap(data)
    if folder == "fumbbl":
        fields = json.loads(document)
        fields["gameLog"]["commandArray"] *= 10
        return MODULES[folder].pack(fields)
    start, end = document.index(b"<ReplayStep>"), document.rindex(b"</ReplayStep>") + 13
    longer = document[:start] + document[start:end] * 10 + document[end:]
    return MODULES[folder].pack(longer)


def typed_log(rows):
    rng = random.Random(rows)
    kinds = (("dodge", 1, "3+"), ("rush", 1, "2+"), ("armour", 2, "9+"), ("injury", 2, ""))
    picks = (rng.choice(kinds) for _ in range(rows))
    lines = (
        f"{rng.choice('AB')},{k},{' '.join(rng.choices('123456', k=n))},{t}" for k, n, t in picks
    )
    return log(*lines).encode()


def main(report, page):
    compileall.compile_dir(Path(luckstats.__file__).parent, quiet=1)  # as an install does
    for folder, (floor_name, floor, bar, aim) in FLOORS.items():
        game = REPLAY_FORMATS[folder].title
        paths = sorted((REAL / folder).iterdir())
        files = [path.read_bytes() for path in paths]
        lower_floors = [inflate_in_chunks] if folder == "bb3" else []
        ours, theirs, *lower = folder_seconds(files, floor, *lower_floors)
        name = f"{game}: from the file to the whole JSON, divided by {floor_name} (aim {aim})"
        report.row(name, ours / theirs, most=bar)
        if lower:
            report.row(f"{game}: the same, divided by inflating in chunks", ours / lower[0])
        peak = max(process(*COMMAND, "report", path, "-o", page)[1] for path in paths)
        report.row(f"{game}: peak memory of `report` (aim 80)", peak, most=150, unit=" MiB")
        long, usual = best(
            scoring(ten_times(folder, files[0])), averaged(scoring(files[0]), 10), repeats=3
        )
        report.row(
            f"{game}: ten times the play, divided by the match itself", long / usual, most=13
        )

    processes = [
        [
            partial(process_cpu_seconds, *COMMAND, "report", path, "-o", page),
            partial(process_cpu_seconds, sys.executable, "-c", PARSE_ONLY, path),
        ]
        for path in sorted((REAL / "bb3").iterdir())
    ]
    ours, theirs = best_totals(processes, repeats=5)
    report.row(
        "Blood Bowl 3: the `report` process, divided by inflate and ElementTree (aim 1)",
        ours / theirs,
        most=2,
    )

    long, short = best(
        scoring(typed_log(100_000)), averaged(scoring(typed_log(10_000)), 10), repeats=3
    )
    report.row("A roll log of 100,000 rows, divided by one of 10,000", long / short, most=12)


if __name__ == "__main__":
    with Report() as table, tempfile.TemporaryDirectory() as scratch:
        main(table, Path(scratch, "page.html"))
