"""Each match stays where the admin put it, and the archive is fit to publish."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from luckstats import workers
from tests.support.helpers import STORED, cli, link_folder, log, slow
from tests.support.leagues import (
    batch,
    dice_only,
    everything,
    run_batch,
    sql,
    table,
    typed_log,
    typed_rows,
    upgrade,
    write,
)
from tests.support.simulator import fumbbl

LAYOUT = 'layout = "{division}/{round}"'
NO_DICE = "coach,kind,dice,target\nA,touchdown,,\nB,touchdown,,\nA,touchdown,,\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "cores", lambda: 1)
    write("up/league.toml", f"match_pages = false\n{LAYOUT}")


def rounds():
    return sorted(row["round"] for row in table("matches"))


def zip_up(path, **members):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def published():
    return b"".join(file.read_bytes() for file in Path("site").rglob("*") if file.is_file())


@pytest.mark.parametrize(
    "stray", ["up/North/R3/b.csv", *slow("up/North/R1/game.csv", "late/North/R3/b")]
)
def test_a_stray_copy_moves_nothing_and_its_removal_takes_no_match(stray):
    typed_log("up/North/R2/game.csv")
    batch("up")
    typed_log(stray)
    both = (str(Path(stray)), str(Path("up/North/R2/game.csv")))
    for _ in range(2):
        said = run_batch(Path(stray).parts[0]).stderr
        assert (rounds(), [name in said for name in both]) == (["R2"], [True, True])
    result = cli("remove", stray, "-o", "site")
    assert (result.exit_code, "is in North, R2" in result.stderr, rounds()) == (1, True, ["R2"])


def test_a_run_with_nothing_new_leaves_the_archive_as_it_was():
    typed_log("up/North/R1/game.csv")
    batch("up")
    before = everything()
    assert (batch("up"), everything()) == ("0 new, 1 unchanged, 0 duplicate, 0 failed", before)


def test_a_stray_copy_that_no_run_has_seen_takes_no_match_either():
    typed_log("up/North/R2/game.csv")
    batch("up")
    typed_log("up/North/R3/game.csv")
    assert cli("remove", "up/North/R3/game.csv", "-o", "site").exit_code == 1
    assert cli("remove", "up/North/R2/game.csv", "-o", "site").exit_code == 0
    assert rounds() == []


@pytest.mark.parametrize(
    ("zip_name", "member"),
    [
        ("up/North/R3.zip", "game.gz"),
        pytest.param("up/North.zip", "R3/a.gz", marks=pytest.mark.slow),
        pytest.param("all.zip", "North/R3/game.gz", marks=pytest.mark.slow),
    ],
)
def test_a_file_that_moved_into_a_zip_moves_its_match(zip_name, member):
    write("up/North/R2/game.gz", replay := fumbbl.replay(dice_only(1, 60)))
    batch("up")
    Path("up/North/R2/game.gz").unlink()
    zip_up(zip_name, **{member: replay})
    assert "from North, R2 to North, R3" in run_batch(Path(zip_name).parts[0]).stderr
    assert rounds() == ["R3"]


def test_two_files_that_swap_folders_swap_their_matches():
    for first, second in ((1, 2), (2, 1)):
        typed_log("up/North/R1/game.csv", game=first, coaches=(f"A{first}", "B"))
        typed_log("up/North/R2/game.csv", game=second, coaches=(f"A{second}", "B"))
        batch("up")
    assert {row["round"]: row["home_coach"] for row in table("matches")} == {"R1": "A2", "R2": "A1"}


@pytest.mark.parametrize("name", ["game.csv", *slow("corrected.csv")])
@pytest.mark.parametrize("rolls", [25, *slow(30, 35)])
def test_a_replaced_log_never_comes_back(name, rolls, monkeypatch):
    typed_log("up/North/R1/game.csv", slip=3)
    batch("up")
    typed_log(f"fixed/{name}", rolls)
    batch(f"fixed/{name}", "--replace")
    for version in ("this", "a later reader"):
        if version != "this":
            upgrade(monkeypatch)
        assert "set aside" not in batch("up")
        assert sql("SELECT count(*), sum(dice = '6') FROM rolls") == [(rolls, 0)]
    assert rounds() == ["R1"]


@pytest.mark.slow
def test_a_log_that_replaced_a_replay_outranks_its_copies_and_can_be_edited():
    write("up/North/R1/game.gz", fumbbl.replay(dice_only(1, 60)))
    batch("up")
    rows = cli("rolls", "up/North/R1/game.gz").stdout
    write("fixed.csv", rows.replace("Away Coach", "Corrected"))
    batch("fixed.csv", "--replace")
    write("up/North/R1/other.json", json.dumps(fumbbl.document(dice_only(1, 60))))
    assert batch("up").endswith("1 set aside")
    assert table("matches")[0]["away_coach"] == "Corrected"
    write("fixed.csv", rows.replace("Away Coach", "Corrected again"))
    assert batch("fixed.csv").endswith("1 updated")


@pytest.mark.parametrize("name", ["b.csv.crdownload", *slow("b.csv.part", "b.csv.download/b.csv")])
def test_an_unfinished_download_is_not_published(name):
    typed_log("up/North/R1/a.csv")
    typed_log(f"up/North/R1/{name}", game=2)
    write("up/North/R1/ReplayIndex.xml", "<ReplayIndex/>")
    assert batch("up") == "1 new, 0 unchanged, 0 duplicate, 0 failed"
    files = [file for file in Path("up/North/R1").iterdir() if file.is_file()]
    assert batch(*files) == "0 new, 1 unchanged, 0 duplicate, 0 failed"


def test_a_linked_folder_is_read_once():
    typed_log("elsewhere/R1/a.csv")
    typed_log("up/South/R2/b.csv", game=2)
    for link, target in (("up/North", "elsewhere"), ("up/Current", "up/South"), ("up/Z", ".")):
        link_folder(link, target)
    assert batch("up") == "2 new, 0 unchanged, 0 duplicate, 0 failed"
    assert sorted(row["division"] for row in table("matches")) == ["North", "South"]


@pytest.mark.parametrize("second", [NO_DICE, *slow(NO_DICE + "B,touchdown,,\n")])
@pytest.mark.parametrize("at_once", [True, *slow(False)])
def test_like_logs_with_no_dice_in_two_rounds_are_two_matches(second, at_once):
    write("up/North/R1/game.csv", NO_DICE)
    if not at_once:
        batch("up")
    write("up/North/R2/game.csv", second)
    batch("up")
    assert (batch("up"), rounds()) == ("0 new, 2 unchanged, 0 duplicate, 0 failed", ["R1", "R2"])
    Path("up/North/R1").rename("up/North/R3")
    batch("up")
    assert rounds() == ["R2", "R3"]
    assert cli("remove", "up/North/R2/game.csv", "-o", "site").exit_code == 0
    assert (batch("up").endswith("1 removed earlier"), rounds()) == (True, ["R3"])


@pytest.mark.parametrize("still_there", [True, False])
def test_a_new_layout_files_the_earlier_uploads_or_says_why_not(still_there):
    typed_log("logs/North/R1/a.csv")
    batch("logs")
    typed_log("logs/North/R2/not-yet-given.csv", game=2)
    if not still_there:
        shutil.rmtree("logs")
    result = run_batch("--config", "up/league.toml")
    assert (result.exit_code, rounds()) == ((0, ["R1"]) if still_there else (1, [""]))
    assert ("has filed no match" in result.stderr) != still_there


@pytest.mark.parametrize(
    "name", ["matches", *slow("sides", "rolls", "plays", "identities", "filings", "settings")]
)
def test_a_row_deleted_by_hand_gets_a_line_that_mends_it(name):
    typed_log("up/North/R1/game.csv")
    batch("up")
    sql(f"DELETE FROM {name}")
    before = everything()
    for command in ("batch up -o site", "audit site", "digest site"):
        result = cli(*command.split())
        if command != "digest site" or result.exit_code:
            assert (result.exit_code, result.stderr.count("is damaged")) == (1, 1), command
    assert everything() == before
    mend = ("up/North/R1/game.csv", "--replace", "--config", "up/league.toml")
    assert (run_batch(*mend).exit_code, run_batch("up").exit_code, rounds()) == (0, 0, ["R1"])


@pytest.mark.parametrize("name", ["matches", *slow("plays", "identities")])
def test_a_match_with_a_deleted_row_can_be_removed(name):
    typed_log("game.csv")
    batch("game.csv")
    ((match_id,),) = sql("SELECT id FROM matches")
    sql(f"DELETE FROM {name}")
    assert cli("remove", match_id, "-o", "site").exit_code == 0
    assert (run_batch().exit_code, sql("SELECT count(*) FROM rolls")) == (0, [(0,)])


@pytest.mark.parametrize("kept", [10, 5000, *slow(100, 30_000)])
def test_a_half_copied_archive_gets_a_next_step(kept):
    typed_log("game.csv")
    batch("game.csv")
    write("site/luckstats.db", Path("site/luckstats.db").read_bytes()[:kept])
    result = run_batch("game.csv")
    assert (result.exit_code, "copy it again" in result.stderr) == (1, True)


def test_the_site_holds_nothing_private():
    write("up/league.toml", f"# Hushed comment\n{LAYOUT}")
    typed_log("up/North/R1/game.csv")
    write("up/North/R1/Hushed name.csv", log("A,Hushed cell,x,y"))
    write("up/North/R1/Hushed sheet.csv", "Hushed heading,Hushed too\n1,2\n")
    typed_log("up/North/Hushed round/Hushed upload.csv", game=2, coaches=("Hushed coach", "B"))
    batch("up")
    assert b"Hushed coach" in published()
    cli("remove", "up/North/Hushed round/Hushed upload.csv", "-o", "site")
    assert b"hushed" not in published().lower()
    write("up/North/R1/Hushed copy.csv", log(*typed_rows(31, game=2, coaches=("Hushed", "B"))))
    assert batch("up").endswith("2 failed, 2 removed earlier")
    assert b"hushed" not in published().lower()
    assert sql("SELECT played FROM identities WHERE removed") == [("",)]
    assert len(json.loads(Path("site/tables/audit.json").read_bytes())["unread_files"]) == 2


@pytest.mark.parametrize("version", ["version-2", *slow("version-1-replay")])
def test_a_migration_erases_what_was_removed_earlier(version):
    write("site/luckstats.db", (STORED / version / "luckstats.db").read_bytes())
    assert b"wrong.csv" in published()
    assert run_batch().exit_code == 0
    assert b"wrong.csv" not in published()
    assert batch(STORED / "version-1-replay/wrong.csv").endswith("1 removed earlier")


@pytest.mark.slow
def test_a_damaged_older_archive_is_migrated_only_to_mend_it():
    write("site/luckstats.db", (STORED / "version-2/luckstats.db").read_bytes())
    sql("UPDATE rolls SET turn = 99 WHERE kind = 'block'")
    before = everything()
    assert (run_batch().exit_code, everything()) == (1, before)
    assert run_batch(STORED / "version-1-replay/game.gz", "--replace").exit_code == 0
    assert run_batch().exit_code == 0


def test_batch_names_a_date_that_could_be_two_days():
    write("game.csv", "date: 03/04/2026\n" + log(*typed_rows()))
    assert 'game.csv: The date is not used: "03/04/2026"' in run_batch("game.csv").stderr


def scored_log(path, score):
    rows = [f"{row},{score}" for row in typed_rows()]
    write(path, log(*rows, header="coach,kind,dice,target,score"))


def scores():
    return [f"{row['home_score']}-{row['away_score']}" for row in table("matches")]


def as_if_migrated():
    """Version 2 knew no roots, no choice of the admin's, and had another reader."""
    sql("UPDATE identities SET chosen = 0, reader = '2'")
    sql("UPDATE files SET root_hash = '', reader = '2'")
    sql("DELETE FROM settings WHERE name = 'layout_starts'")


@pytest.mark.parametrize("name", ["a.csv", *slow("a2.csv")])
def test_an_upgrade_keeps_an_earlier_replace(name):
    scored_log("up/North/R1/a.csv", "1-0")
    batch("up")
    scored_log(f"fix/{name}", "1-4")
    batch(f"fix/{name}", "--replace")
    as_if_migrated()
    if name == "a.csv":  # version 2 forgot a file once a namesake had replaced it
        sql("DELETE FROM files WHERE sha256 NOT IN (SELECT sha256 FROM identities)")
    assert ("updated" in batch("up"), scores()) == (False, ["1-4"])


@pytest.mark.parametrize("other", ["fix/a.csv", *slow("up/North/R0/a.csv", "up/North/R2/a.csv")])
def test_a_namesake_updates_a_match_only_once_its_own_file_is_gone(other):
    scored_log("up/North/R1/a.csv", "1-0")
    batch("up")
    scored_log(other, "0-5")
    assert (batch(other).endswith("1 set aside"), scores()) == (True, ["1-0"])
    scored_log("up/North/R1/a.csv", "2-0")
    batch("up")
    assert scores() == ["2-0"]
    Path("up/North/R1/a.csv").unlink()
    assert (batch(other).endswith("1 updated"), scores()) == (True, ["0-5"])


@pytest.mark.parametrize("case", ["renamed", *slow("migrated", "above the rounds")])
def test_removing_a_stray_copy_needs_no_known_folder(case):
    stray = "North/a.csv" if case == "above the rounds" else "North/R2/a.csv"
    typed_log("up/North/R1/a.csv")
    typed_log(f"up/{stray}")
    assert f"{Path('up', stray)}: this is the same match" in run_batch("up").stderr
    if case == "migrated":
        as_if_migrated()
    root = Path("up").rename("renamed") if case == "renamed" else Path("up")
    assert (cli("remove", root / stray, "-o", "site").exit_code, rounds()) == (1, ["R1"])
    assert (cli("remove", root / "North/R1/a.csv", "-o", "site").exit_code, rounds()) == (0, [])


def test_a_move_is_no_stray_when_another_match_takes_the_old_path():
    typed_log("up/North/R2/game.csv")
    batch("up")
    Path("up/North/R2").rename("up/North/R1")
    typed_log("up/North/R2/game.csv", game=2)
    assert ("Delete" in run_batch("up").stderr, rounds()) == (False, ["R1", "R2"])


def test_a_later_layout_parts_like_logs_with_no_dice():
    for name in ("R1", "R2"):
        write(f"logs/North/{name}/game.csv", NO_DICE)
    batch("logs")
    batch("logs", "--config", "up/league.toml")
    assert rounds() == ["R1", "R2"]


def test_a_log_with_no_dice_that_moved_into_a_zip_counts_once():
    write("up/North/R1/game.csv", NO_DICE)
    batch("up")
    shutil.rmtree("up/North")
    zip_up("all.zip", **{"North/R2/game.csv": NO_DICE})
    batch("all.zip")
    assert rounds() == ["R2"]


def test_removing_a_log_with_no_dice_keeps_no_other_round_out():
    write("up/North/R1/game.csv", NO_DICE)
    batch("up")
    cli("remove", "up/North/R1/game.csv", "-o", "site")
    write("up/North/R2/game.csv", NO_DICE)
    assert (batch("up").endswith("1 removed earlier"), rounds()) == (True, ["R2"])


def test_a_link_to_one_round_does_not_hide_its_division():
    typed_log("x/North/R1/a.csv")
    typed_log("x/North/R2/b.csv", game=2)
    for link, target in (("up/Latest", "x/North/R1"), ("up/North", "x/North"), ("x/North/Z", "x")):
        link_folder(link, target)
    assert ("Delete" in run_batch("up").stderr, rounds()) == (False, ["R1", "R2"])


def test_a_changed_layout_that_fits_no_file_is_named():
    typed_log("up/North/R1/a.csv")
    batch("up")
    write("up/league.toml", 'layout = "{season}/{division}/{round}"')
    assert "does not fit the folders of 1 file" in run_batch("up").stderr
    result = run_batch()
    assert (result.exit_code, "has filed no match" in result.stderr, rounds()) == (1, True, ["R1"])


def test_a_new_layout_files_a_match_in_no_round_as_batch_does():
    typed_log("logs/South/R1/a.csv")
    typed_log("logs/South/b.csv", game=2)
    batch("logs")
    batch("--config", "up/league.toml")
    assert [row["division"] for row in table("matches")] == ["South", "South"]


@pytest.mark.parametrize("given", [".", "up/North/R2/more/b.csv", *slow("up/North", "up/North/R2")])
def test_folders_count_from_where_the_layout_starts(given):
    typed_log("up/North/R1/a.csv")
    batch("up")
    typed_log("up/North/R2/more/b.csv", game=2)
    batch(given)
    assert (rounds(), {row["division"] for row in table("matches")}) == (["R1", "R2"], {"North"})


def test_a_layout_that_was_started_too_high_is_put_right():
    typed_log("up/North/R1/a.csv")
    batch(".", "--config", "up/league.toml")
    batch("up")
    assert rounds() == ["R1"]


def test_an_unfinished_download_that_was_stored_is_named_until_it_is_finished():
    typed_log("z.csv")
    batch("z.csv")
    sql("UPDATE files SET name = 'z.csv.crdownload', path_hash = ''")
    assert "came from an unfinished download" in run_batch().stderr
    assert "unfinished" not in run_batch("z.csv").stderr


@pytest.mark.parametrize("given", ["site/logs", *slow("site", ".")])
def test_uploads_in_the_sites_folder_are_refused_or_named(given):
    typed_log("site/logs/a.csv")
    result = run_batch(given)
    assert (result.exit_code, Path("site/luckstats.db").exists()) == (1, False)
    typed_log("b.csv", game=2)
    batch("b.csv")
    result = run_batch(given)
    assert (result.exit_code, "would be published" in result.stderr) == (0, True)
    shutil.rmtree("site/logs")
    assert "would be published" not in run_batch(".").stderr


def test_removing_an_unreadable_file_says_to_delete_it():
    typed_log("up/North/R1/a.csv")
    write("up/North/R1/bad.bbr", "oops")
    batch("up")
    assert "delete this file too" in cli("remove", "up/North/R1/bad.bbr", "-o", "site").stderr


def test_a_new_release_reads_files_again_and_counts_only_real_changes(monkeypatch):
    write("up/North/R1/a.gz", fumbbl.replay(dice_only(1, 60)))
    write("up/North/R1/b.json", json.dumps(fumbbl.document(dice_only(1, 60))))
    typed_log("up/North/R1/c.csv")
    batch("up")
    upgrade(monkeypatch)
    assert batch("up") == "0 new, 3 unchanged, 0 duplicate, 0 failed"
    readers = sql("SELECT reader FROM files UNION SELECT reader FROM identities")
    assert readers == [("a later release",)]
