"""A match's moves come back from the archive as they went in, and take little room."""

import pytest

import luckstats
from luckstats.league.archive.rows import from_rows, to_rows
from luckstats.model import Move
from tests.support.helpers import REAL, needs_shared, real, real_names
from tests.support.leagues import batch, sql
from tests.support.simulator.writers import WRITERS


@pytest.mark.parametrize("format", ["fumbbl 2025", "bb2 2016", "bb3 2020"])
def test_a_simulated_match_reads_back_equal(format):
    game = WRITERS[format].play(1)
    game.events[80:] = []
    match = luckstats.read(WRITERS[format].write(game))
    assert match.events_of(Move)
    assert from_rows(to_rows(match)) == match


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["bb3", "bb2", "fumbbl"])
def test_real_matches_read_back_equal_and_take_under_100_kb(folder, tmp_path):
    names = real_names(folder)
    batch(*(REAL / name for name in names), site=tmp_path / "site")
    stored, read = list(luckstats.read_archive(tmp_path / "site")), list(map(real, names))
    assert stored
    assert all(match in read and match.activations for match in stored)
    # The dice, the players and the cache take under 50 kB more.
    assert sql("SELECT max(length(play)) FROM plays", tmp_path / "site")[0][0] < 50_000
