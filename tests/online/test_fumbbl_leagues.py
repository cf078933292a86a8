"""Links to many matches in `batch` and `audit`, against a stand-in for FUMBBL on loopback."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from luckstats.league.archive.database import open_archive
from luckstats.links import Link, LinkSubject
from luckstats.online.fumbbl import Fumbbl
from tests.support import stand_ins
from tests.support.helpers import cli, unanswered
from tests.support.stand_ins import Reply, fixture, replay

services = stand_ins.services


@pytest.fixture
def fumbbl(services):
    Path("league.toml").write_text("match_pages = false", "utf-8")
    services.fumbbl.tournaments[7] = [fixture(1, 1), fixture(2, 2), fixture(3)]
    return services.fumbbl


def batch(*arguments):
    return cli("batch", *arguments, "-o", "site", "--jobs", 1, "--config", "league.toml")


def audit(*arguments):
    return cli("audit", *arguments, "--json", "--jobs", 1)


def filings():
    with open_archive(Path("site/luckstats.db")) as archive:
        found = archive.filings().values()
    return sorted((f.fumbbl_replay, f.fumbbl_match, f.division, f.round) for f in found)


def test_a_tournament_gives_its_rounds_ids_and_links_and_then_only_what_is_new(fumbbl):
    Path("league.toml").write_text("", "utf-8")
    link = "https://fumbbl.com/p/group?op=view&group=9&p=tournaments&show=7"
    assert batch(link).stdout == "2 new, 0 unchanged, 0 duplicate, 0 failed\n"
    pages = [page.read_text("utf-8") for page in Path("site/matches").glob("*.html")]
    for number in (1, 2):
        assert sum(f'href="https://fumbbl.com/p/match?id={number}"' in p for p in pages) == 1

    fumbbl.tournaments[7][2] = fixture(3, 3)
    assert batch(link).stdout == "1 new, 2 unchanged, 0 duplicate, 0 failed\n"
    shutil.rmtree("cache")
    assert batch(link, "fumbbl:match/1").stdout == "0 new, 3 unchanged, 0 duplicate, 0 failed\n"
    assert json.loads(audit(link, "site").stdout)["matches"] == 3
    assert fumbbl.replays_asked == [1001, 1002, 1003]
    assert filings() == [(1000 + n, n, "Cup 7", f"Round {n}") for n in (1, 2, 3)]


def test_links_that_overlap_give_each_match_once_with_all_that_is_known(fumbbl):
    fumbbl.coaches["A Coach"], fumbbl.teams = [5, 6], {5: [1, 3], 6: [3]}
    links = ["fumbbl:match/4", "fumbbl:replay/1004", "fumbbl:coach/A Coach", "fumbbl:tournament/7"]
    assert batch(*links).stdout == "4 new, 0 unchanged, 0 duplicate, 0 failed\n"
    assert batch("fumbbl:replay/1001", "fumbbl:team/5").exit_code == 0
    assert filings() == [
        (1001, 1, "Cup 7", "Round 1"),
        (1002, 2, "Cup 7", "Round 2"),
        (1003, 3, "", ""),
        (1004, 4, "", ""),
    ]
    assert sorted(fumbbl.replays_asked) == [1001, 1002, 1003, 1004]


def test_a_groups_tournaments_stay_apart_and_a_bad_one_costs_only_itself(fumbbl):
    fumbbl.tournaments[8] = [fixture(1, 3)]
    listed = [{"id": 6, "name": "Gone"}, {"id": 7, "name": "Cup"}, {"id": "8", "name": "Cup"}]
    fumbbl.faults["/api/group/tournaments/9"] = [Reply(listed)]
    result = batch("fumbbl:group/9")
    assert (result.exit_code, result.stdout) == (1, "3 new, 0 unchanged, 0 duplicate, 1 failed\n")
    assert "fumbbl:tournament/6: FUMBBL says: No such thing" in result.stderr
    assert [division for _, _, division, _ in filings()] == ["Cup (7)", "Cup (7)", "Cup (8)"]


def divisions():
    return [division for _, _, division, _ in filings()]


def name(fumbbl, tournament, name):
    fumbbl.faults[f"/api/tournament/get/{tournament}"] = [Reply({"name": name})] * 9


def tables():
    """Of the standings that the site shows."""
    rows = json.loads(Path("site/tables/standings.json").read_bytes())["standings"]
    return {row["division"] for row in rows}


@pytest.mark.parametrize("keep_cache", [True, False])
@pytest.mark.slow
def test_a_tournament_whose_name_cannot_be_fetched_has_its_own_table(keep_cache, fumbbl):
    fumbbl.tournaments[8] = [fixture(1, 3)]
    for number in (7, 8):
        fumbbl.faults[f"/api/tournament/get/{number}"] = [Reply("Error: Busy")]
    result = batch("fumbbl:tournament/7", "fumbbl:tournament/8")
    assert "fumbbl:tournament/7: its name was not fetched" in result.stderr
    assert tables() == {"Tournament 7", "Tournament 8"}
    if not keep_cache:
        shutil.rmtree("cache")
    batch("fumbbl:tournament/7")
    assert tables() == {"Cup 7", "Tournament 8"}

    shutil.rmtree("cache")
    fumbbl.faults["/api/tournament/get/7"] = [Reply("Error: Busy")]
    batch("fumbbl:tournament/7")
    assert (tables(), fumbbl.replays_asked) == ({"Cup 7", "Tournament 8"}, [1001, 1002, 1003])


@pytest.mark.parametrize("twin", [pytest.param("Cup 7", marks=pytest.mark.slow), "cup07"])
def test_two_tournaments_of_one_name_stay_apart_from_run_to_run(twin, fumbbl):
    fumbbl.tournaments[8] = [fixture(1, 3)]
    name(fumbbl, 8, twin)
    batch("fumbbl:tournament/7")
    for numbers in ([8], [7], [8, 7]):
        batch(*(f"fumbbl:tournament/{number}" for number in numbers))
        assert divisions() == ["Cup 7", "Cup 7", f"{twin} (8)"]
        assert tables() == {"Cup 7", f"{twin} (8)"}


@pytest.mark.parametrize("keep_cache", [True, False])
@pytest.mark.parametrize(
    ("left_in", "mended"),
    [
        ("", ["Cup", "Cup", "Cup (8)"]),
        ("Cup", ["Cup (7)", "Cup (7)", "Cup"]),
    ],
)
@pytest.mark.slow
def test_what_an_earlier_release_left_in_one_table_is_parted(left_in, mended, keep_cache, fumbbl):
    fumbbl.tournaments[8] = [fixture(1, 3)]
    name(fumbbl, 7, "Cup")
    name(fumbbl, 8, "Cup")
    batch("fumbbl:tournament/7", "fumbbl:tournament/8")
    with open_archive(Path("site/luckstats.db"), write=True) as archive, archive.transaction():
        for match_id, filing in archive.filings().items():
            archive.set_filing(match_id, filing._replace(division=left_in, fumbbl_tournament=None))
        archive.schedules.replace({7: [], 8: []})
    if not keep_cache:
        shutil.rmtree("cache")
    for number in (7, 8, 7):
        batch(f"fumbbl:tournament/{number}")
        assert len(tables()) == 2
    assert (divisions(), fumbbl.replays_asked) == (mended, [1001, 1002, 1003])


@pytest.mark.parametrize(
    "content",
    [
        b'{"status": "queued"}',
        pytest.param(b"Try again soon", marks=pytest.mark.slow),
        pytest.param(b"coach,kind,dice\nA,rush,4\n", marks=pytest.mark.slow),
    ],
)
def test_a_download_that_is_no_replay_is_not_kept_and_an_old_one_heals(content, fumbbl):
    bad, cached = gzip.compress(content), Path("cache/fumbbl/replays/1001.gz")
    fumbbl.faults["/api/replay/get/1001/gz"] = [Reply(bad)]
    assert (batch("fumbbl:tournament/7").exit_code, cached.exists()) == (1, False)
    cached.write_bytes(bad)
    assert batch("fumbbl:tournament/7").stdout == "1 new, 1 unchanged, 0 duplicate, 0 failed\n"
    cached.write_bytes(bad)
    assert (cli("score", "fumbbl:replay/1001").exit_code, cached.read_bytes()) == (0, replay(1))


@pytest.mark.parametrize(("count", "pages"), [(0, 1), (24, 1), (25, 2), (49, 3), (60, 3)])
def test_inclusive_pages_lose_and_repeat_nothing(count, pages, fumbbl):
    fumbbl.teams[5] = range(1, count + 1)
    client = Fumbbl(pytest.fail)
    found = [each.match_id for each in client.matches(Link(LinkSubject.TEAM, "5"), pytest.fail)]
    client.close()
    assert (found, len(fumbbl.requests)) == (list(range(count, 0, -1)), pages)


@pytest.mark.parametrize("command", [batch, audit])
def test_over_200_replays_need_the_flag(command, fumbbl):
    fumbbl.teams[5] = range(1, 202)
    result = command("fumbbl:team/5")
    assert (result.exit_code, fumbbl.replays_asked, Path("site").exists()) == (1, [], False)
    assert all(said in result.stderr for said in ("201 replays", "owner first", "--bulk"))


@pytest.mark.parametrize("command", [batch, pytest.param(audit, marks=pytest.mark.slow)])
def test_the_limit_counts_only_new_replays_and_the_flag_lifts_it(command, fumbbl, monkeypatch):
    monkeypatch.setattr("luckstats.links.MOST_REPLAYS", 1)
    assert command("fumbbl:tournament/7").exit_code == 1
    assert command("fumbbl:tournament/7", "--bulk").exit_code == 0
    fumbbl.tournaments[7] += [fixture(3, 3), fixture(3, 4, replayId=0)]
    assert command("fumbbl:tournament/7").exit_code == 0
    assert fumbbl.replays_asked == [1001, 1002, 1003]


def test_a_match_with_no_replay_is_named_and_is_no_failure(fumbbl):
    fumbbl.tournaments[7] = [
        fixture(1, 1),
        fixture(1, 2, replayId=0),
        fixture(2, 3, id=0, replayId=0),
    ]
    result = batch("fumbbl:tournament/7")
    assert (result.exit_code, result.stdout) == (0, "1 new, 0 unchanged, 0 duplicate, 0 failed\n")
    assert "fumbbl:match/2 (round 1, A v B): FUMBBL has no replay" in result.stderr
    assert "round 2" not in result.stderr  # a forfeit has none to miss
    fumbbl.faults["/api/match/get/2"] = [Reply({"id": 2, "replayId": 0})]
    assert batch("fumbbl:match/2").exit_code == 1  # unless it was asked for by name


def test_a_failed_download_is_counted_and_the_next_run_mends_it(fumbbl):
    fumbbl.faults["/api/replay/get/1001/gz"] = [Reply(replay(1)[:300])] * 2
    found = json.loads(audit("fumbbl:tournament/7").stdout)
    assert (found["matches"], found["unread"]) == (1, 1)
    result = batch("fumbbl:tournament/7")
    assert (result.exit_code, result.stdout) == (1, "1 new, 0 unchanged, 0 duplicate, 1 failed\n")
    assert batch("fumbbl:tournament/7").stdout == "1 new, 1 unchanged, 0 duplicate, 0 failed\n"


def test_a_site_that_keeps_refusing_is_left_alone(fumbbl):
    fumbbl.teams[5] = range(1, 11)
    for number in range(1001, 1011):
        fumbbl.faults[f"/api/replay/get/{number}/gz"] = [Reply(b"<html>")]
    result = batch("fumbbl:team/5")
    assert (result.exit_code, len(fumbbl.replays_asked), Path("site").exists()) == (1, 3, False)
    assert "7 more matches: not asked for" in result.stderr.splitlines()[3]


def test_files_are_still_read_beside_a_bare_number_and_with_no_network(fumbbl, monkeypatch):
    Path("game.gz").write_bytes(replay(3))
    with unanswered() as nowhere:
        monkeypatch.setenv("LUCKSTATS_FUMBBL_URL", nowhere)
        result = batch("4407782", "fumbbl:tournament/7", "game.gz")
    assert (result.exit_code, result.stdout) == (1, "1 new, 0 unchanged, 0 duplicate, 2 failed\n")
    assert "fumbbl:match/4407782 or fumbbl:replay/4407782" in result.stderr
    assert "fumbbl:tournament/7: FUMBBL cannot be reached" in result.stderr


def test_a_tournament_that_has_not_begun(fumbbl):
    fumbbl.tournaments[7] = [fixture(1)]
    result = batch("fumbbl:tournament/7")
    assert (result.exit_code, "no match that has been played" in result.stderr) == (0, True)
