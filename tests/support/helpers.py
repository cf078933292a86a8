import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

import luckstats
from luckstats.cli import commands

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
STORED = ROOT / "tests" / "stored"
REAL = SHARED / "replays"
SAMPLE = ROOT / "replays" / "simulated-lopsided.bbr"
COMMAND = [sys.executable, "-m", "luckstats"]

needs_shared = pytest.mark.skipif(
    not REAL.is_dir(), reason="the real replays in ../shared are not here"
)


def real_names(*folders):
    """At least one name, so that a test skips instead of vanishing."""
    found = [
        f"{folder}/{path.name}" for folder in folders for path in sorted((REAL / folder).glob("*"))
    ]
    return found or ["missing"]


@cache
def real(name):
    return luckstats.read(REAL / name)


@cache
def sample_match():
    return luckstats.read(SAMPLE)


@cache
def sample_analysis():
    """Shared, and worked out lazily: a test that patches the product must score its own."""
    return luckstats.score(sample_match())


@cache
def sample_figures():
    return json.loads(json.dumps(luckstats.to_json(sample_analysis())))


def slow(*cases):
    """The cases of a sweep that only `--all` runs."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def slow_but(cases, *quick):
    """Parameters, of which all but those named run only with --all."""
    cases = list(cases)
    assert all(case in cases for case in quick)
    return [pytest.param(case, marks=() if case in quick else pytest.mark.slow) for case in cases]


def cli(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def process(*arguments, env=(), **how):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, env=os.environ | dict(env), timeout=900, **how
    )


def figures(source, **how):
    """The JSON of a file, of its bytes, or of a log's text."""
    data = source.encode() if isinstance(source, str) else source
    return json.loads(json.dumps(luckstats.to_json(luckstats.score(luckstats.read(data, **how)))))


def log(*rows, header="coach,kind,dice,target"):
    return "\n".join((header, *rows, ""))


def throws(match):
    """In the simulator's terms."""
    return [(r.side, r.kind, r.dice or r.faces, r.target, r.outcome, r.reroll) for r in match.rolls]


def link_folder(link, target):
    """Windows lets only some users make a symbolic link, and Wine makes none without saying so."""
    with suppress(OSError):
        Path(link).symlink_to(Path(target).resolve(), target_is_directory=True)
    if not Path(link).is_symlink():
        pytest.skip("no symbolic link can be made here")


@contextmanager
def unanswered():
    """An address on loopback that is ours, but where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def server(*options, command=COMMAND, **how):
    """A real `luckstats serve` on a free loopback port."""
    arguments = [*command, "serve", "--port", "0", *map(str, options)]
    running = subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8", **how)
    try:
        running.url = re.search(r"http://127\.0\.0\.1:\d+", running.stderr.readline())[0]
        yield running
    finally:
        running.terminate()
        running.log = running.communicate(timeout=60)[1]
