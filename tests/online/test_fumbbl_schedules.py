"""A tournament's forfeits, fixtures and knockouts through `batch`, against a stand-in."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from luckstats.league.archive.database import open_archive
from luckstats.online.fumbbl_schedule import fixture_of
from tests.support import stand_ins
from tests.support.helpers import cli, figures
from tests.support.stand_ins import Reply, replay

services = stand_ins.services

CUP, ARCHIVE, REPLAY_1 = "fumbbl:tournament/7", Path("site/luckstats.db"), "/api/replay/get/1001/gz"


@pytest.fixture
def fumbbl(services):
    Path("league.toml").write_text("match_pages = false", "utf-8")
    return services.fumbbl


def batch(*arguments):
    return cli("batch", *arguments, "-o", "site", "--jobs", 1, "--config", "league.toml")


def tie(round_number, home, away, score=None, **result):
    teams = [{"id": number, "name": f"Team {number}"} for number in (home, away)]
    if score:  # in the other order, so that only the ids can match them up
        result["teams"] = [{"id": away, "score": score[1]}, {"id": home, "score": score[0]}]
    return {"round": round_number, "teams": teams} | ({"result": result} if result else {})


def forfeit(round_number, home, away, winner):
    return tie(round_number, home, away, id=0, winner=winner)


def played(round_number):
    """The stand-in's match 1, between teams 1 and 2."""
    sides = figures(replay(1))["sides"]
    row = tie(round_number, 1, 2, [side["score"] for side in sides], id=1, replayId=1001, winner=1)
    for team, side in zip(row["teams"], sides, strict=True):
        team["name"] = side["team"]
    return row


def schedule():
    with open_archive(ARCHIVE) as archive:
        return archive.schedule()


def coaches():
    return [[side.coach for side in each.sides] for each in schedule()]


def table(*columns):
    rows = json.loads(Path("site/tables/standings.json").read_bytes())["standings"]
    return {row["coach"]: tuple(row[column] for column in columns) for row in rows}


def teams_asked(fumbbl):
    return [int(path.rpartition("/")[2]) for path in fumbbl.paths if "/team/get/" in path]


@pytest.mark.parametrize(
    ("result", "meaning"),
    [
        (None, (None, False, None)),
        ([], (None, False, None)),
        ({"id": 0, "winner": 4}, ((0, 2), True, 1)),
        ({"id": "0", "replayId": None, "winner": "3"}, ((2, 0), True, 0)),
        ({"id": 0, "winner": {"id": 3}}, ((2, 0), True, 0)),
        ({"id": 0, "winner": 0}, ((0, 0), True, None)),
        (tie(1, 3, 4, (0, 0), id=0, winner=3)["result"], ((2, 0), True, 0)),
        (tie(1, 3, 4, (1, 0), id=0, winner=3)["result"], ((1, 0), True, 0)),
        (tie(1, 3, 4, ("1", "1"), id="9", winner="4")["result"], ((1, 1), False, 1)),
    ],
)
def test_what_a_result_means(result, meaning):
    fixture = fixture_of(tie(1, 3, 4) | {"result": result})
    assert (fixture.score, fixture.forfeit, fixture.winner) == meaning


@pytest.mark.parametrize(
    "teams", [None, [], [{"id": 3}], [{"id": 3}, {"id": 0}], [{"id": 3}, None]]
)
def test_a_bye_or_an_empty_slot_is_no_fixture(teams):
    assert fixture_of(forfeit(1, 3, 4, 3) | {"teams": teams}) is None


def test_forfeits_count_also_after_a_rebuild_and_leave_the_dice_alone(fumbbl):
    fumbbl.tournaments[7] = [played(1)]
    batch(CUP)
    audit = cli("audit", "site", "--json", "--jobs", 1).stdout
    cli("export", "site", "-o", "before", "--jobs", 1)
    fumbbl.tournaments[7] += [forfeit(1, 3, 4, 4), forfeit(2, 3, 4, 0), tie(3, 1, 3)]
    assert batch(CUP).exit_code == 0
    before = table("played", "won", "drawn", "lost")
    assert (before["Coach 3"], before["Coach 4"]) == ((2, 0, 0, 2), (2, 1, 0, 1))
    assert before["Home Coach 1"][0] == 1

    assert cli("audit", "site", "--json", "--jobs", 1).stdout == audit
    cli("export", "site", "-o", "after", "--jobs", 1)
    added = {}
    for file in Path("before").iterdir():
        old, new = file.read_bytes(), Path("after", file.name).read_bytes()
        assert new.startswith(old)
        if rows := new.removeprefix(old).splitlines():
            added[file.name] = len(rows)
    assert added == {"matches.csv": 2, "sides.csv": 4}  # the forfeits, which have no dice

    asked = len(fumbbl.requests)
    shutil.move(ARCHIVE, "kept.db")
    shutil.rmtree("site")
    shutil.rmtree("cache")
    Path("site").mkdir()
    shutil.move("kept.db", ARCHIVE)
    assert batch().exit_code == 0
    assert (table("played", "won", "drawn", "lost"), len(fumbbl.requests)) == (before, asked)


def test_a_coach_comes_from_a_replay_or_is_asked_for_once(fumbbl):
    fumbbl.tournaments[7] = [played(1), tie(2, 2, 3), tie(3, 4, 1)]
    fumbbl.faults["/api/team/get/4"] = [Reply("Error: Busy")]
    assert "no coach was found for 1 team, such as Team 4" in batch(CUP).stderr
    assert coaches()[1:] == [["Away Coach", "Coach 3"], ["", "Home Coach 1"]]
    shutil.rmtree("cache")
    batch(CUP)
    assert (coaches()[2], teams_asked(fumbbl)) == (["Coach 4", "Home Coach 1"], [3, 4, 4])


def test_an_audit_asks_for_no_coach(fumbbl):
    fumbbl.tournaments[7] = [played(1), tie(2, 3, 4)]
    assert (cli("audit", CUP, "--jobs", 1).exit_code, teams_asked(fumbbl)) == (0, [])


def test_a_schedule_is_replaced_whole_and_kept_while_fumbbl_is_down(fumbbl):
    fumbbl.tournaments[7] = [forfeit(1, 3, 4, 3), forfeit(1, 5, 6, 5)]
    assert batch(CUP).exit_code == 0
    first = schedule()
    fumbbl.faults["/api/tournament/schedule/7"] = [Reply(status=503)] * 4
    assert (batch(CUP).exit_code, schedule(), table("won")["Coach 3"]) == (1, first, (1,))
    fumbbl.tournaments[7][0] = tie(1, 3, 4)
    batch(CUP)
    assert [each.score for each in schedule()] == [None, (2, 0)]
    assert table("won").get("Coach 3", (0,)) == (0,)


def test_a_match_counts_once_before_and_after_its_replay_comes(fumbbl):
    fumbbl.tournaments[7] = [played(1)]
    fumbbl.faults[REPLAY_1] = [Reply(b"")]
    assert batch(CUP).exit_code == 1
    assert table("played") == {"Coach 1": (1,), "Coach 2": (1,)}
    batch("fumbbl:match/1")
    assert table("played", "division") == {"Home Coach 1": (1, "Cup 7"), "Away Coach": (1, "Cup 7")}


def test_a_replay_that_came_as_a_file_is_its_fixture(fumbbl):
    fumbbl.tournaments[7] = [played(1)]
    fumbbl.faults[REPLAY_1] = [Reply(b"")]
    Path("saved.gz").write_bytes(replay(1))
    batch(CUP, "saved.gz")
    assert table("played", "division") == {"Home Coach 1": (1, "Cup 7"), "Away Coach": (1, "Cup 7")}


def test_a_removed_match_stays_out_until_that_is_undone(fumbbl):
    fumbbl.tournaments[7] = [played(1)]
    batch(CUP)
    match_id = schedule()[0].match_id
    assert cli("remove", match_id, "-o", "site").exit_code == 0
    assert (schedule(), b"Home Coach 1" in ARCHIVE.read_bytes()) == ([], False)
    shutil.rmtree("cache")
    fumbbl.faults[REPLAY_1] = [Reply(b"")]
    for _ in ("without its replay", "with it"):
        batch(CUP)
        assert schedule() == []
    cli("remove", match_id, "-o", "site", "--undo")
    batch(CUP)
    assert [each.match_id for each in schedule()] == [match_id]


def test_a_groups_knockout_is_recognised_and_not_forgotten(fumbbl):
    fumbbl.groups[9], fumbbl.types[7] = [7, 8], "Knockout"
    fumbbl.tournaments |= {7: [tie(1, 3, 4, (1, 1), id=5, winner=4)], 8: [tie(1, 3, 4)]}
    for _ in range(2):
        assert batch("fumbbl:group/9").exit_code == 0
        found = [(each.division, each.knockout, each.winner) for each in schedule()]
        assert found == [("Cup 7", True, 1), ("Cup 8", False, None)]
        shutil.rmtree("cache")
        fumbbl.faults["/api/tournament/get/7"] = [Reply("Error: Busy")]


def test_an_archive_without_the_table_opens_and_a_damaged_schedule_is_mended(fumbbl):
    def edit(statement):
        with closing(sqlite3.connect(ARCHIVE)) as db, db:
            db.execute(statement)

    fumbbl.tournaments[7] = [forfeit(1, 3, 4, 3)]
    batch(CUP)
    edit("DROP TABLE schedules")
    assert (schedule(), batch(CUP).exit_code) == ([], 0)
    edit("UPDATE schedules SET fixtures = replace(fixtures, '[2, 0]', '[9, 0]')")
    assert f"`batch {CUP}` mends it" in batch().stderr
    assert (batch(CUP).exit_code, schedule()[0].score) == (0, (2, 0))
