"""A pack could be named "dice" before plain dice were. It is still a pack."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace

import pytest

import luckstats
from luckstats.league.archive.store import Archive
from luckstats.logger import saved_game
from luckstats.model import identity
from tests.support.helpers import STORED, cli, figures

DARTS, LOG = STORED / "version-1/pack.toml", STORED / "version-1/pack-rolls.csv"
MATCH_ID = "458db610c220"


@pytest.fixture
def pack(tmp_path):
    path = tmp_path / "pack.toml"
    path.write_text(DARTS.read_text().replace('"darts"', '"dice"'))
    return path


@pytest.mark.parametrize("title", ["", "game: dice\n", "game: dice.pack\n"])
def test_it_scores_as_under_another_name(pack, title):
    expected = figures(LOG, game=DARTS) | {"game": "dice.pack"}
    assert figures(title + LOG.read_text(), game=pack) == expected


def test_a_logged_game_keeps_its_pack():
    text = (STORED / "version-1/logged-pack-game.json").read_text().replace("darts", "dice")
    saved = saved_game.load(json.loads(text)["book"])
    assert saved.game == saved.find_pack().name == "dice.pack"


def store_as_dice(path, version):
    """Make the archive what its release would have written for that name."""
    match = luckstats.read(LOG, game=DARTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(identity, "_PLAIN_DICE", "")
        known = identity.identify(replace(match, system=replace(match.system, name="dice")))[:3]
    with closing(sqlite3.connect(path)) as db, db:

        def update(table, column, value, key="id"):
            db.execute(f"UPDATE {table} SET {column} = ? WHERE {key} = ?", (value, MATCH_ID))

        update("matches", "game", "dice")
        update("identities", "opening", known[0])
        update("identities", "fixture", known[1])
        if version == 2:
            update("identities", "checksum", zlib.crc32(ascii(known).encode()))
            (play,) = db.execute("SELECT play FROM plays WHERE match_id = ?", [MATCH_ID]).fetchone()
            rows = Archive(db).unchecked_rows(MATCH_ID, play)
            update("plays", "checksum", rows.checksum(), "match_id")


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_match_scores_as_before_and_counts_once(tmp_path, pack, version):
    def stored():
        return [luckstats.to_json(luckstats.score(m)) for m in luckstats.read_archive(site)]

    site = tmp_path / "site"
    site.mkdir()
    archive = shutil.copyfile(STORED / f"version-{version}/luckstats.db", site / "luckstats.db")
    other, darts = stored()
    shutil.copyfile(STORED / f"version-{version}/luckstats.db", archive)
    store_as_dice(archive, version)
    assert stored() == [other, darts | {"game": "dice.pack"}]

    # With another name and other bytes, only the match's identity can tell that it is known.
    again = tmp_path / "again.csv"
    again.write_text("game: dice\n" + LOG.read_text())
    assert cli("batch", again, "--game", pack, "-o", site, "--jobs", 1).exit_code == 0
    assert sorted(each["game"] for each in stored()) == ["blood-bowl", "dice.pack"]
