"""A link in place of a file, against a stand-in for FUMBBL on loopback."""

import gzip
import json
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from luckstats import limits
from luckstats.cli import inputs
from luckstats.errors import ReadError
from luckstats.online import fumbbl_api
from tests.support import stand_ins
from tests.support.helpers import COMMAND, cli, figures, unanswered
from tests.support.stand_ins import HANG_UP, Reply, StandIn, replay, serving

services = stand_ins.services
pytestmark = pytest.mark.usefixtures("services")

REPLAY_1 = "/api/replay/get/1001/gz"


@pytest.fixture
def fumbbl(services):
    return services.fumbbl


def kept():
    return sorted(path.name for path in Path("cache/fumbbl/replays").glob("*"))


def test_every_spelling_gives_the_files_figures_from_one_download(fumbbl):
    spellings = [
        "https://fumbbl.com/p/match?id=1",
        "fumbbl:match/1",
        "fumbbl:replay/1001",
        "https://fumbbl.com/ffblive.jnlp?replay=1001",
    ]
    for spelling in spellings:
        assert json.loads(cli("score", spelling, "--json").stdout) == figures(replay(1))
    assert figures(cli("rolls", spellings[0]).stdout)["verdict"] == figures(replay(1))["verdict"]
    assert fumbbl.paths == ["/api/match/get/1", REPLAY_1]
    assert {each.headers["User-Agent"].split("/")[0] for each in fumbbl.requests} == {"luckstats"}


def test_a_report_links_to_its_match():
    assert cli("report", "https://fumbbl.com/p/match?id=1").exit_code == 0
    page = Path("reports/fumbbl-match-1.html").read_text("utf-8")
    assert 'href="https://fumbbl.com/p/match?id=1"' in page


@pytest.mark.parametrize("command", ["report", "score", "rolls"])
def test_a_bare_number_is_never_guessed_at(command, fumbbl):
    result = cli(command, "4407782")
    assert result.exit_code == 1
    assert "fumbbl:match/4407782 or fumbbl:replay/4407782" in result.stderr
    Path("4407782").write_bytes(replay(1))
    assert cli(command, "4407782").exit_code == 0
    assert fumbbl.requests == []


def test_a_link_to_many_matches_is_not_fetched_for_one(fumbbl):
    result = cli("score", "fumbbl:team/1")
    assert (result.exit_code, "give it to `batch`" in result.stderr) == (1, True)
    assert fumbbl.requests == []


def test_another_sites_address_is_neither_a_link_nor_a_path():
    address = "https://other.example/p/match?id=1"
    assert not inputs.is_link(address)
    with pytest.raises(ReadError, match=r"only links to fumbbl\.com"):
        inputs.as_path(address)


@pytest.mark.slow
def test_runs_side_by_side_take_turns_a_second_apart(fumbbl):
    command = [*COMMAND, "score", "fumbbl:match/1", "fumbbl:replay/1002"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert fumbbl.replays_asked == [1001, 1002]
    assert min(b.time - a.time for a, b in pairwise(fumbbl.requests)) >= 1


FAULTS = {
    "FUMBBL says: No such replay": [Reply("Error: No such replay")],
    "FUMBBL says: Gone \\u001b[2J": [Reply({"error": "Gone\n\x1b[2J"})],
    "sent nothing": [Reply(b"")],
    "a web page": [Reply(b"\n<!DOCTYPE html><title>One moment</title>")],
    "refusing programs": [Reply(gzip.compress(b"<html>"), headers=[("Content-Encoding", "gzip")])],
    "status 403": [Reply(b"<html>", 403)],
    "status 404": [Reply(status=404)],
    "status 429": [Reply(status=429, headers=[("Retry-After", "0")])] * 4,
    "status 502": [Reply(b"<html>", 502)] * 4,
    "not a replay": [Reply([1, 2])],
    "the download was cut off": [Reply(b"\x1f\x8b", headers=[("Content-Length", "999")])],
    "download was cut": [HANG_UP],
    "ends early": [Reply(gzip.compress(bytes(range(256)))[:-20])],
    "over the limit of 200 MiB": [Reply(headers=[("Content-Length", str(2**30))])],
    "in circles": [Reply(status=302, headers=[("Location", REPLAY_1)])] * 4,
}


@pytest.fixture(scope="module")
def figures_of_match_2():
    return figures(replay(2))


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_gives_one_line_and_costs_only_its_own_match(cause, fumbbl, figures_of_match_2):
    fumbbl.faults[REPLAY_1] = list(FAULTS[cause])
    result = cli("score", "fumbbl:replay/1001", "fumbbl:match/2", "--json")
    (line,) = result.stderr.splitlines()
    assert line.startswith("luckstats: fumbbl:replay/1001: ")
    assert cause in line
    assert (result.exit_code, json.loads(result.stdout)) == (1, figures_of_match_2)
    assert kept() == ["1002.gz"]
    assert cli("score", "fumbbl:replay/1001").exit_code == 0


@pytest.mark.parametrize("found", [{"id": 1, "replayId": 0}, {"id": 1}])
def test_a_match_with_no_replay(found, fumbbl):
    fumbbl.faults["/api/match/get/1"] = [Reply(found)]
    result = cli("report", "fumbbl:match/1")
    assert (result.exit_code, "no replay" in result.stderr, fumbbl.replays_asked) == (1, True, [])


@pytest.mark.parametrize("limit", ["FILE_BYTES", "INFLATED_BYTES"])
def test_the_limits_hold_for_a_download_of_unstated_length(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 1000)
    assert "too large" in cli("score", "fumbbl:replay/1001").stderr
    assert kept() == []


def test_waits_are_honoured_and_capped(fumbbl, monkeypatch):
    waits = []
    monkeypatch.setattr(fumbbl_api.time, "sleep", waits.append)
    monkeypatch.setattr(fumbbl_api, "FIRST_WAIT_SECONDS", 2)
    for_an_hour = Reply(status=429, headers=[("Retry-After", "3600")])
    fumbbl.faults[REPLAY_1] = [
        Reply(status=429, headers=[("Retry-After", "7")]),
        Reply(status=503),
        for_an_hour,
    ]
    assert cli("score", "fumbbl:replay/1001").exit_code == 0
    assert [wait for wait in waits if wait] == [7, 4, 30]

    fumbbl.faults["/api/replay/get/1002/gz"] = [for_an_hour] * 9
    result = cli("score", "fumbbl:replay/1002", "fumbbl:replay/1003")
    assert fumbbl.replays_asked[4:] == [1002, 1002]
    assert "1003: not asked for" in result.stderr


def test_a_redirect_is_followed_only_within_the_site(fumbbl):
    with serving(StandIn()) as elsewhere:
        fumbbl.faults[REPLAY_1] = [
            Reply(status=302, headers=[("Location", f"{elsewhere.url}/replay.gz")]),
            Reply(status=301, headers=[("Location", REPLAY_1)]),
        ]
        assert "redirects to another address" in cli("score", "fumbbl:replay/1001").stderr
        assert cli("score", "fumbbl:replay/1001").exit_code == 0
    assert elsewhere.requests == []


def test_with_no_network_the_cache_and_files_still_serve(monkeypatch):
    cli("score", "fumbbl:match/1")
    Path("game.gz").write_bytes(replay(3))
    with unanswered() as nowhere:
        monkeypatch.setenv("LUCKSTATS_FUMBBL_URL", nowhere)
        result = cli("score", "fumbbl:match/2", "fumbbl:match/1", "game.gz", "--json")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 2)
    assert result.stderr == (
        "luckstats: fumbbl:match/2: FUMBBL cannot be reached; is this computer online?\n"
    )


def test_a_damaged_cache_is_mended_and_an_unwritable_one_named(fumbbl, monkeypatch):
    cli("score", "fumbbl:replay/1001")
    Path("cache/fumbbl/replays/1001.gz").write_bytes(replay(1)[:100])
    assert cli("score", "fumbbl:replay/1001").exit_code == 0
    monkeypatch.setenv("LUCKSTATS_CACHE", "cache/fumbbl/replays/1001.gz")
    assert "LUCKSTATS_CACHE" in cli("score", "fumbbl:replay/1001").stderr
    assert fumbbl.replays_asked == [1001, 1001]


def test_very_many_links_need_the_flag(fumbbl):
    result = cli("score", *(f"fumbbl:match/{number}" for number in range(1, 202)))
    assert (result.exit_code, "201 replays" in result.stderr, fumbbl.requests) == (1, True, [])
