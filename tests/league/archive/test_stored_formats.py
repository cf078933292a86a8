"""What users stored with a release must open whole in every later one. Never edit tests/stored.

Each folder's `tables.json` has the site's tables as the release that wrote the archive gave them.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import luckstats
from luckstats.league.archive.store import Archive
from luckstats.watch.notes import open_notes
from tests.support.helpers import STORED, cli, figures, throws
from tests.support.leagues import batch, everything, run_batch, sql, table

VERSION_1 = STORED / "version-1"
WITH_A_REPLAY = STORED / "version-1-replay"
"""Version 1's archive of `game.gz`, and of `wrong.csv`, which was then removed."""
VERSION_2 = STORED / "version-2"
"""The same two, and version 1's pack log."""

DOCUMENTED = ("matches", "sides", "players", "rolls", "odds")
FREE_TO_CHANGE = ("summary", "words", "home_swing")
"""Wording, and the estimate whose weights are refitted."""


def test_a_roll_log():
    with (VERSION_1 / "rolls.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    match = luckstats.read(VERSION_1 / "rolls.csv")
    assert [
        (r.kind, " ".join(map(str, r.dice or r.faces)), r.result, r.reroll, r.turnover)
        for r in match.rolls
    ] == [
        (r["kind"], r["dice"], r["game_result"], bool(r["reroll"]), bool(r["ended_turn"]))
        for r in rows
    ]
    assert (match.competition, match.date.year, match.sides[1].team) == (
        "Simulated match",
        2026,
        "Simulated Elves",
    )


def test_a_pack():
    kinds = figures(VERSION_1 / "pack-rolls.csv", game=VERSION_1 / "pack.toml")["sides"][0][
        "actions"
    ]["kinds"]
    assert kinds["throw"]["outcomes"]["inner"] == {"count": 1, "expected": pytest.approx(6 / 36)}
    assert kinds["bull"]["outcomes"]["hit"] == {"count": 1, "expected": pytest.approx(2 / 6)}


@pytest.fixture
def restore(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("site").mkdir()
    return lambda folder: shutil.copy(folder / "luckstats.db", "site")


def differences(old, new, path=""):
    """What was in the old value and is not the same in the new, which may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(name, old[name], new.get(name)) for name in old if name not in FREE_TO_CHANGE]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = list(zip(range(len(old)), old, new, strict=True))
    else:
        same = new == (pytest.approx(old) if isinstance(old, float) else old)
        return [] if same else [(path, old, new)]
    return [found for name, a, b in pairs for found in differences(a, b, f"{path}/{name}")]


def assert_the_tables_are_as_they_were(folder):
    tables = json.loads((folder / "tables.json").read_bytes())
    assert differences(tables, {name: table(name) for name in tables}) == []


@pytest.mark.parametrize("folder", [VERSION_1, WITH_A_REPLAY, VERSION_2], ids=lambda f: f.name)
def test_an_archive_gives_the_figures_ids_and_addresses_that_it_did(restore, folder):
    restore(folder)
    before = [sql(f"SELECT * FROM {name}") for name in DOCUMENTED]
    assert run_batch().exit_code == 0
    assert_the_tables_are_as_they_were(folder)
    assert [sql(f"SELECT * FROM {name}") for name in DOCUMENTED] == before
    assert sql("PRAGMA user_version") == [(3,)]
    pages = [row["page"] for row in table("coaches") + table("matches") if row["page"]]
    assert [page for page in pages if not Path("site", page).is_file()] == []


def test_version_1_is_read_whole_without_being_changed(restore):
    restore(VERSION_1)
    before = everything()
    logs = [
        luckstats.read(VERSION_1 / "rolls.csv"),
        luckstats.read(VERSION_1 / "pack-rolls.csv", game=VERSION_1 / "pack.toml"),
    ]
    for stored, read in zip(luckstats.read_archive("site"), logs, strict=True):
        assert throws(stored) == throws(read)
        assert [roll.replaces for roll in stored.rolls] == [roll.replaces for roll in read.rolls]
        ours, theirs = (luckstats.to_json(luckstats.score(match)) for match in (stored, read))
        assert ours["verdict"] == theirs["verdict"]
        for part in ("overall", "actions", "blocking"):
            assert [side[part] for side in ours["sides"]] == [s[part] for s in theirs["sides"]]
    assert json.loads(cli("audit", "site", "--json", "--jobs", 1).stdout)["matches"] == 2
    assert everything() == before


def test_an_old_match_gains_positions_from_its_replay(restore):
    restore(WITH_A_REPLAY)
    (old,) = luckstats.read_archive("site")
    assert luckstats.score(old).stakes is None
    counts = batch(WITH_A_REPLAY / "game.gz", WITH_A_REPLAY / "wrong.csv")
    assert counts == "0 new, 0 unchanged, 0 duplicate, 0 failed, 1 updated, 1 removed earlier"
    assert list(luckstats.read_archive("site")) == [luckstats.read(WITH_A_REPLAY / "game.gz")]
    assert table("matches")[0]["home_swing"] is not None
    assert_the_tables_are_as_they_were(WITH_A_REPLAY)


@pytest.mark.parametrize("fault", ["damage", "a full disk"])
def test_a_migration_is_whole_or_not_at_all(restore, monkeypatch, fault):
    def full(_):
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript("PRAGMA max_page_count = 1; CREATE TABLE more (rows)")

    restore(VERSION_1)
    if fault == "damage":
        sql("UPDATE rolls SET dice = 'x' WHERE position = 2")
    else:
        monkeypatch.setattr(Archive, "check", full)  # the last step
    before = everything()
    result = run_batch()
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert everything() == before


def test_version_2_keeps_positions_filings_settings_and_removals(restore):
    restore(VERSION_2)
    stored, charted = luckstats.read_archive("site/luckstats.db")
    read = luckstats.read(WITH_A_REPLAY / "game.gz")
    assert (throws(stored), charted.rolls[0].kind) == (throws(read), "throw")

    def boards(match):
        positions = (roll.position for roll in match.rolls if roll.position)
        return [(p.score, p.ball, [piece.square for piece in p.pieces]) for p in positions]

    assert boards(stored) == boards(read) != []
    assert batch(WITH_A_REPLAY / "wrong.csv").endswith("1 removed earlier")
    rows = {(row["season"], row["division"], row["points"]) for row in table("standings")}
    assert rows == {("Spring", "First", 5), ("Spring", "First", 1)}


@pytest.mark.slow
def test_a_match_of_version_2_gains_its_moves_from_its_replay(restore):
    restore(VERSION_2)
    old, _ = luckstats.read_archive("site")
    assert old.activations == ()
    assert cli("export", "site", "-o", "tables", "--jobs", 1).stdout == "2 matches exported\n"
    assert batch(WITH_A_REPLAY / "game.gz").endswith("0 failed, 1 updated")
    new, _ = luckstats.read_archive("site")
    assert new == luckstats.read(WITH_A_REPLAY / "game.gz")
    assert new.activations
    assert_the_tables_are_as_they_were(VERSION_2)


def test_version_1s_settings_can_still_be_edited_in_the_sites_folder(restore):
    restore(VERSION_1)
    Path("site/league.toml").write_text('title = "Edited"', "utf-8")
    assert "the last run had other settings" in run_batch().stderr
    assert "Edited" in Path("site/index.html").read_text("utf-8")
    assert "other settings" not in run_batch().stderr


def test_a_watchs_notes(tmp_path, monkeypatch):
    monkeypatch.setenv("LUCKSTATS_CACHE", str(tmp_path))
    with open_notes(tmp_path, None) as fresh:
        shutil.copy(VERSION_1 / "watch-notes.json", fresh.path)
    with open_notes(tmp_path, None) as notes:
        assert notes.files == {"in/game.bbr": (2048, 1767225600000000000)}
        assert (notes.seen, notes.updating) == ({"0123456789ab"}, True)


@pytest.mark.parametrize(
    ("format", "races"), [("bb3", ["Amazon", "Norse"]), ("fumbbl", ["Norse", "High Elf"])]
)
def test_blood_bowl_3s_misnamed_races_are_corrected(restore, format, races):
    restore(WITH_A_REPLAY)  # version 1 has no checksums, so it can stand for another match
    sql(f"UPDATE matches SET format = '{format}'")
    sql("UPDATE sides SET race = iif(side, 'High Elf', 'Norse')")
    assert [side.race for match in luckstats.read_archive("site") for side in match.sides] == races
