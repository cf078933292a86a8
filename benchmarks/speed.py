"""Reading and reporting against the standard library's floor, and how cost grows with size."""

import compileall
import gzip
import io
import json
import random
import sys
import tempfile
import zipfile
import zlib
from base64 import b64decode
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import luckstats
from benchmarks.shared import Report, averaged, best, process, seconds
from luckstats.readers import containers
from luckstats.report.data import headlines_json
from luckstats.stats import exact
from tests.support.helpers import COMMAND, REAL, log
from tests.support.simulator import bb2, bb3, fumbbl

PARSE_ONLY = (
    "import base64, sys, zlib, xml.etree.ElementTree as E;"
    "E.fromstring(zlib.decompress(base64.b64decode(open(sys.argv[1], 'rb').read())))"
)


def unzip_and_parse(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    ElementTree.fromstring(archive.read(archive.namelist()[0]))


FLOORS = {
    "bb3": ("Blood Bowl 3", "base64 and inflate", lambda data: zlib.decompress(b64decode(data)), 7),
    "bb2": ("Blood Bowl 2", "unzip and ElementTree", unzip_and_parse, 2),
    "fumbbl": ("FUMBBL", "gunzip and json", lambda data: json.loads(gzip.decompress(data)), 2),
}


def scores(analysis):
    """Figures are worked out only when they are asked for."""
    headlines = [headlines_json(luck, analysis.match.system) for luck in analysis.sides]
    return analysis.verdict, headlines, analysis.stakes


def scoring(data, figures=scores):
    def work():
        for cached in (exact._repeated, exact._single, exact._mean):  # as for a match not seen yet
            cached.cache_clear()
        figures(luckstats.score(luckstats.read(data)))

    return partial(seconds, work)


def ten_times(folder, data):
    """The same match with its play repeated."""
    document = containers.unwrap(data)
    if folder == "fumbbl":
        fields = json.loads(document)
        fields["gameLog"]["commandArray"] *= 10
        return fumbbl.pack(fields)
    start, end = document.index(b"<ReplayStep>"), document.rindex(b"</ReplayStep>") + 13
    longer = document[:start] + document[start:end] * 10 + document[end:]
    return (bb3 if folder == "bb3" else bb2).pack(longer)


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
    for folder, (game, floor_name, floor, bar) in FLOORS.items():
        paths = sorted((REAL / folder).iterdir())
        files = [path.read_bytes() for path in paths]
        # Whatever follows a floor pays for fresh memory, so neither side of the bar's ratio does.
        times = [
            best(
                scoring(data, luckstats.to_json),
                scoring(data),
                partial(seconds, partial(floor, data)),
                repeats=7,
            )
            for data in files
        ]
        whole, ours, theirs = map(sum, zip(*times, strict=True))
        report.row(f"{game}: read and score, divided by {floor_name}", ours / theirs, most=bar)
        report.row(f"{game}: the same, with all the detail of the JSON", whole / theirs)
        peak = max(process(*COMMAND, "report", path, "-o", page)[1] for path in paths)
        report.row(
            f"{game}: peak memory of `report`",
            peak,
            most=150 if folder == "bb3" else 200,
            unit=" MiB",
        )
        long, usual = best(
            scoring(ten_times(folder, files[0])), averaged(scoring(files[0]), 10), repeats=3
        )
        report.row(
            f"{game}: ten times the play, divided by the match itself", long / usual, most=13
        )

    times = [
        best(
            lambda path=path: process(*COMMAND, "report", path, "-o", page)[0],
            lambda path=path: process(sys.executable, "-c", PARSE_ONLY, path)[0],
            repeats=3,
        )
        for path in sorted((REAL / "bb3").iterdir())
    ]
    ours, theirs = map(sum, zip(*times, strict=True))
    report.row(
        "Blood Bowl 3: the `report` process, divided by inflate and ElementTree",
        ours / theirs,
        most=1.4,
    )

    long, short = best(
        scoring(typed_log(100_000)), averaged(scoring(typed_log(10_000)), 10), repeats=3
    )
    report.row("A roll log of 100,000 rows, divided by one of 10,000", long / short, most=12)
    season = luckstats.read(typed_log(100_000))
    report.row(
        "Scoring those 100,000 rolls, divided by reading them too",
        seconds(lambda: scores(luckstats.score(season))) / long,
    )


if __name__ == "__main__":
    with Report() as table, tempfile.TemporaryDirectory() as scratch:
        main(table, Path(scratch, "page.html"))
