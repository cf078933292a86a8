"""What users stored with a release must open whole in every later one. Never edit tests/stored."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import luckstats
from luckstats.league.database import open_archive
from tests.helpers import cli, figures, throws

VERSION_1 = Path(__file__).parent / "stored" / "version-1"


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


def test_an_archive_with_its_settings(tmp_path):
    """It was made from the other files of its folder."""
    shutil.copy(VERSION_1 / "luckstats.db", tmp_path)
    with open_archive(tmp_path / "luckstats.db") as archive:
        assert [throws(archive.match(id)) for id in archive.ids()] == [
            throws(luckstats.read(VERSION_1 / "rolls.csv")),
            throws(luckstats.read(VERSION_1 / "pack-rolls.csv", game=VERSION_1 / "pack.toml")),
        ]
    assert cli("batch", VERSION_1 / "rolls.csv", "-o", tmp_path, "--jobs", 1).stdout.startswith(
        "0 new"
    )
    coaches = json.loads((tmp_path / "tables" / "coaches.json").read_bytes())["coaches"]
    assert {row["coach"] for row in coaches} == {"Merged", "Away Coach", "Home"}
