"""Without a link or --discord, no command looks up or connects to another machine."""

import os
from pathlib import Path

import httpx
import pytest

from luckstats.cli import commands
from tests.support import stand_ins
from tests.support.helpers import SAMPLE, process, server
from tests.support.stand_ins import replay

services = stand_ins.services

# Python runs this as it starts, in workers too. It notes each attempt, and stops any that would
# leave this machine.
GUARD = """
import os, sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        address = arguments
    else:
        return
    if isinstance(address, tuple):  # and not a Unix socket's path
        with open(os.environ["ATTEMPTS"], "a", encoding="utf-8") as file:
            print(event, address[0], file=file)
        if address[0] != "127.0.0.1":
            raise OSError("stopped by the test")

sys.addaudithook(guard)
"""

RUNS = [
    "report in/a.gz --card card.png",
    "score in/a.gz in/b.bbr",
    "rolls in/a.gz",
    "games gridiron",
    "batch in -o site --jobs 2",
    "audit site -o audit.html --jobs 1",
    "digest site",
    "export site -o tables --jobs 1",
    "odds 3+",
    "remove in/b.bbr -o site",
    "watch in --once --all",
    "watch in --once --site site --jobs 1",
]
BY_DESIGN = {"app"}
"""Its first build fetches Pyodide, as its help says."""


@pytest.fixture
def attempts(services, tmp_path, monkeypatch):
    """FUMBBL's address and a webhook are set and answer, so nothing else stands in the way."""
    Path("guard").mkdir()
    Path("guard/sitecustomize.py").write_text(GUARD, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "guard"), prepend=os.pathsep)
    monkeypatch.setenv("ATTEMPTS", str(noted := tmp_path / "attempts"))
    noted.touch()
    return lambda: set(noted.read_text("utf-8").splitlines())


def test_every_command_is_tried():
    assert {run.split()[0] for run in RUNS} | {"serve"} | BY_DESIGN == set(
        commands.list_commands(None)
    )


@pytest.mark.slow
def test_no_command_connects_to_anything(attempts):
    Path("in").mkdir()
    Path("in/a.gz").write_bytes(replay(1, positions=True))
    Path("in/b.bbr").write_bytes(SAMPLE.read_bytes())
    for run in RUNS:
        assert (run, process(*run.split()).returncode, attempts()) == (run, 0, set())
    assert process("score", "fumbbl:match/1").returncode == 0
    assert "socket.connect 127.0.0.1" in attempts()  # so the guard does see a connection


@pytest.mark.slow
def test_the_server_fetches_no_link(attempts, services):
    with server("--jobs", 1) as running:
        for data, is_read in ((replay(1, positions=True), True), (b"fumbbl:match/1", False)):
            reply = httpx.post(
                f"{running.url}/v1/report", files={"file": data}, timeout=120, trust_env=False
            )
            assert reply.is_success == is_read
    assert attempts() <= {"socket.getaddrinfo 127.0.0.1"}  # its own address, to listen on
    assert services.fumbbl.requests == []
