"""Each way that an admin could lose a match or count one twice."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from luckstats import workers
from luckstats.league.archive import register
from tests.support.helpers import cli, log, slow
from tests.support.leagues import (
    batch,
    contents,
    everything,
    run_batch,
    sql,
    table,
    typed_log,
    typed_rows,
    write,
)
from tests.support.simulator import bb3
from tests.support.simulator.play import play

MERGE = '[coaches]\nMerged = ["A"]'


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "cores", lambda: 1)


def sizes():
    return sorted(count for (count,) in sql("SELECT count(*) FROM rolls GROUP BY match_id"))


def coaches():
    return {row["coach"] for row in table("coaches")}


def do_as_told(result):
    """Runs the command that a message ends with."""
    (command,) = re.findall(r"luckstats ((?:batch|remove) [^(\n]*)", result.stderr)
    followed = cli(*shlex.split(command.replace(os.sep, "/")))  # to shlex, a \ is an escape
    assert followed.exit_code == 0, followed.output
    return followed.stdout


def assert_refused(result, words):
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, words in line) == (1, True), line


@pytest.mark.parametrize("exists", [True, False])
def test_removing_a_file_never_takes_its_namesakes_match(exists):
    typed_log("r1/final.csv")
    batch("r1")
    if exists:
        typed_log("r2/final.csv", game=2)
    before = everything()
    result = cli("remove", "r2/final.csv", "-o", "site")
    assert_refused(result, str(Path("r2/final.csv")))
    assert everything() == before
    assert "removed" in do_as_told(result)


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_bytes(b"")])
def test_pages_outlive_a_lost_archive(lose):
    typed_log("old.csv")
    typed_log("new.csv", game=2)
    batch("old.csv")
    before = contents()
    lose(Path("site/luckstats.db"))
    assert_refused(run_batch("new.csv"), "may be the last copy")
    assert contents() == before


def test_pages_outlive_an_older_copy_of_the_archive():
    for game in (1, 2):
        typed_log(f"{game}.csv", game=game)
        batch(f"{game}.csv")
        shutil.copy("site/luckstats.db", f"{game}.db")
    shutil.copy("1.db", "site/luckstats.db")
    assert "may be the last copy" in run_batch().stderr
    assert len(list(Path("site/matches").iterdir())) == 2


@pytest.mark.parametrize("rolls", [119, *slow(30, 3, 1)])
def test_a_log_that_shrinks_loses_rolls_only_when_the_admin_says_so(rolls):
    typed_log("logs/game.csv", 120)
    batch("logs")
    typed_log("logs/game.csv", rolls)
    for _ in range(2):  # it is named until it is settled
        result = run_batch("logs")
        assert result.stdout.endswith("1 set aside\n")
        assert re.search(f"game.csv: set aside: it has {rolls} rolls?, but .* 120", result.stderr)
        assert sizes() == [120]
    assert "1 updated" in do_as_told(result)
    assert (sizes(), batch("logs")[:18]) == ([rolls], "0 new, 1 unchanged")


def test_another_short_log_under_the_same_name_loses_no_rolls():
    for rolls, game in ((120, 1), (3, 2)):
        typed_log("game.csv", rolls, game=game)
        batch("game.csv")
    assert sizes() == [3, 120]


@pytest.mark.parametrize("rolls", [5, *slow(120)])
def test_a_forgotten_first_row_by_the_other_coach(rolls):
    typed_log("game.csv", rolls)
    batch("game.csv")
    page = table("matches")[0]["page"]
    write("game.csv", log("B,rush,6,2", *typed_rows(rolls)))
    assert batch("game.csv").endswith("0 failed, 1 updated")
    assert [(row["page"], row["home_coach"]) for row in table("matches")] == [(page, "B")]
    assert sizes() == [rolls + 1]


@pytest.mark.parametrize("row", [1, *slow(10, 100)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_replay_beside_its_own_log_less_one_row(row, order):
    game = play(1, pitch_seed=None)
    game.events[60 + 3 * row :] = []
    write("game.bbr", bb3.replay(game))
    rows = cli("rolls", "game.bbr").stdout.splitlines(keepends=True)
    write("game.csv", "".join(rows[:row] + rows[row + 1 :]))
    batch(*["game.bbr", "game.csv"][::order])
    assert (sql("SELECT format FROM matches"), sizes()) == ([("bb3",)], [len(game.throws())])


@pytest.mark.parametrize("name", ["corrected.csv", *slow("game.csv")])
def test_the_correction_of_a_removed_log_is_named_with_what_to_do(name):
    typed_log("game.csv", slip=3)
    batch("game.csv")
    cli("remove", "game.csv", "-o", "site")
    typed_log(name)
    result = run_batch(name)
    assert (f"{name}: set aside" in result.stderr, sizes()) == (True, [])
    do_as_told(result)
    assert sql("SELECT count(*), sum(dice = '6') FROM rolls") == [(30, 0)]


@pytest.mark.parametrize("copy", ["second", *slow("first")])
def test_a_name_corrected_in_one_of_two_copies(copy):
    typed_log("logs/first.csv")
    typed_log("logs/second.csv")
    batch("logs")
    typed_log(f"logs/{copy}.csv", coaches="AC")
    result = run_batch("logs")
    if copy == "second":
        assert "second.csv: set aside" in result.stderr
        do_as_told(result)
    assert (batch("logs")[:5], coaches(), sizes()) == ("0 new", {"A", "C"}, [30])


def test_settings_beside_the_replays_are_used_and_named():
    typed_log("logs/game.csv")
    for text, name in ((MERGE, "Merged"), (MERGE.replace("Merged", "Edited"), "Edited")):
        write("logs/league.toml", text)
        assert f"Settings: {Path('logs/league.toml')}" in run_batch("logs").stderr
        assert coaches() == {name, "B"}
    assert "Settings: the archive's copy" in run_batch().stderr
    assert coaches() == {"Edited", "B"}


@pytest.mark.parametrize("old", ["logs/league.toml", *slow("site/league.toml")])
def test_old_settings_never_come_back_by_themselves(old):
    typed_log("logs/game.csv")
    write(old, 'title = "Old"')
    write("new.toml", MERGE)
    batch("logs")
    batch("logs", "--config", "new.toml")
    result = run_batch("logs")
    assert (f"{Path(old)}: not used" in result.stderr, coaches()) == (True, {"Merged", "B"})
    do_as_told(result)
    assert coaches() == {"A", "B"}


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE rolls SET dice = '6' WHERE position = 3",
        "UPDATE rolls SET kind = CAST(x'ff' AS TEXT) WHERE position = 3",
        "UPDATE settings SET value = replace(value, 'Merged', 'Marged')",
        "UPDATE identities SET played = replace(played, '1', '2')",
        "UPDATE filings SET round = 'r2'",
        *slow(
            "UPDATE rolls SET dice = 'x' WHERE position = 3",
            "UPDATE odds SET definition = replace(definition, '{', '[')",
            "UPDATE sides SET coach = 'C' WHERE side = 1",
            "UPDATE matches SET touchdowns = '[}'",
            "UPDATE plays SET play = x'00'",
        ),
    ],
)
def test_one_changed_value_gets_one_line_and_nothing_is_written(change):
    typed_log("logs/r1/game.csv")
    write("logs/league.toml", f'layout = "{{round}}"\n{MERGE}')
    batch("logs")
    typed_log("new.csv", game=2)
    sql(change)
    before = everything()
    for command in ("batch new.csv -o site --jobs 1", "audit site --jobs 1"):
        assert_refused(cli(*command.split()), "the archive is damaged")
        assert everything() == before


def test_a_damaged_match_is_mended_from_its_file():
    typed_log("game.csv")
    batch("game.csv")
    before = contents()
    sql("UPDATE rolls SET dice = '6'")
    assert "`batch --replace` with its file, game.csv" in run_batch().stderr
    batch("game.csv", "--replace")
    assert (run_batch().exit_code, contents()) == (0, before)


@pytest.mark.parametrize("cell", ["tallies SET tally", *slow("lines SET line")])
def test_a_damaged_cache_is_worked_out_again(cell):
    for game in (1, 2):
        typed_log(f"logs/{game}.csv", game=game)
    batch("logs/1.csv")
    sql(f"UPDATE {cell} = x'00'")
    assert run_batch("logs").exit_code == 0
    batch("logs", site="clean")
    assert contents() == contents("clean")


def test_a_mistyped_path_writes_nothing():
    assert_refused(run_batch("uplaods"), "uplaods: no such file")
    assert not Path("site").exists()


def test_near_twins_are_pointed_out_and_not_merged():
    typed_log("1.csv", coaches=("Coach033", "B"))
    typed_log("2.csv", game=2, coaches=("Coach 033", "b"))
    assert '"Coach 033" and "Coach033" count as two' in run_batch("1.csv", "2.csv").stderr
    assert coaches() == {"Coach033", "Coach 033", "B"}


@pytest.mark.parametrize("sites", [False, *slow(True)])
def test_an_audit_is_the_same_in_either_order(sites):
    for game in range(6):
        typed_log(f"{'ab'[game % 2]}/{game}.csv", 30 + game, game=game, coaches="ABCDEFG"[game:])
    typed_log("b/near-copy.csv", game=0, slip=4)
    paths = ["a", "b"]
    if sites:
        for path in paths:
            batch(path, site=f"{path}-site")
        paths = [f"{path}-site" for path in paths]
    one, other = (cli("audit", *p, "--json", "--jobs", 1).stdout for p in (paths, paths[::-1]))
    assert (one, json.loads(one)["matches"]) == (other, 6)


@pytest.mark.slow
def test_logs_of_one_name_are_not_compared_pair_by_pair(monkeypatch):
    compared, candidates = [], register.Register.candidates

    def counted(*arguments):
        compared.append(len(found := candidates(*arguments)))
        return found

    monkeypatch.setattr(register.Register, "candidates", counted)
    for game in range(80):
        typed_log(f"logs/{game}/game.csv", game=game)
    assert json.loads(cli("audit", "logs", "--json", "--jobs", 1).stdout)["matches"] == 80
    assert max(compared) < 40


@pytest.mark.parametrize("rolls", [4, *slow(30)])
def test_a_correction_can_be_taken_back(rolls):
    for slip, sixes in ((None, 0), (1, 1), (None, 0)):
        typed_log("game.csv", rolls, slip)
        batch("game.csv")
        assert sql("SELECT count(*), sum(dice = '6') FROM rolls") == [(rolls, sixes)]


def test_a_copy_that_stops_very_early_is_still_a_copy():
    typed_log("short.csv", 5)
    typed_log("whole.csv")
    assert batch("short.csv", "whole.csv").endswith("1 updated")
    assert sql("SELECT count(*) FROM rolls") == [(30,)]


@pytest.mark.parametrize("second", ["logs/other/game.csv", "logs/other.csv"])
def test_a_near_copy_is_set_aside(second):
    typed_log("logs/game.csv")
    typed_log(second, slip=3)
    assert "set aside" in cli("batch", "logs", "-o", "site", "--jobs", 1).stderr
    assert batch("logs") == "0 new, 1 unchanged, 0 duplicate, 0 failed, 1 set aside"


def test_a_correction_can_make_two_matches_one():
    typed_log("game.csv")
    batch("game.csv")
    for slip, ruling, matches in ((3, ["--separate"], 2), (None, [], 1)):
        typed_log("other.csv", slip=slip)
        batch("other.csv", *ruling)
        assert len(table("matches")) == len(list(Path("site/matches").iterdir())) == matches


def test_a_new_match_never_takes_a_corrected_ones_place():
    for slip in (None, 3):
        typed_log("game.csv", slip=slip)
        batch("game.csv")
    typed_log("other.csv")
    batch("other.csv", "--separate")
    assert sql("SELECT count(*), sum(dice = '6') FROM rolls") == [(60, 1)]


@pytest.mark.parametrize("other", ["a-site", *slow("z-site")])
@pytest.mark.parametrize(
    ("removed", "matches"), [pytest.param(False, 3, marks=pytest.mark.slow), (True, 2)]
)
def test_an_audit_of_several_sites_follows_each_admins_word(other, removed, matches):
    typed_log("logs/game.csv")
    typed_log("rematch.csv", 35)
    typed_log("other/game.csv", game=2, coaches="CD")
    batch("logs")
    batch("rematch.csv", "--separate")
    if removed:
        assert cli("remove", "rematch.csv", "-o", "site").exit_code == 0
    batch("other", site=other)
    audited = json.loads(cli("audit", "site", other, "--json", "--jobs", 1).stdout)
    assert audited["matches"] == matches
