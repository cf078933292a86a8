"""Version 2 of the archive held no moves, strength, armour or skills. Its matches keep a swing."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import luckstats
from luckstats import model
from luckstats.luck.stakes import weigh
from luckstats.model import Piece, Position
from tests.support.helpers import STORED, needs_shared, real, real_names
from tests.support.swings import MOST_Z, pooled_z

KEPT_EVENTS = (
    model.Kickoff,
    model.Turn,
    model.Touchdown,
    model.Turnover,
    model.Departure,
    model.Recovery,
)


def without_moves(match):
    def bare(position):
        kept = Position(*position[: Position._fields.index("edition")])
        known = Piece._fields.index("strength")
        return kept._replace(pieces=tuple(Piece(*piece[:known]) for piece in position.pieces))

    def stripped(thing):
        if not getattr(thing, "position", None):
            return thing
        position = None if isinstance(thing, model.Touchdown) else bare(thing.position)
        return replace(thing, position=position)

    events = (event for event in match.events if isinstance(event, KEPT_EVENTS))
    return replace(
        match, rolls=tuple(map(stripped, match.rolls)), events=tuple(map(stripped, events))
    )


@pytest.fixture
def stored_and_read(tmp_path):
    shutil.copy(STORED / "version-2/luckstats.db", tmp_path)
    stored, _ = luckstats.read_archive(tmp_path)
    return stored, luckstats.read(STORED / "version-1-replay/game.gz")


def test_a_stored_match_has_much_the_same_stakes_as_its_replay(stored_and_read):
    stored, read = map(weigh, stored_and_read)
    judged = [roll.index for roll in stored_and_read[1].rolls if roll.odds]
    swings = [[stakes.rolls[at].swing for at in judged] for stakes in (stored, read)]
    assert np.corrcoef(swings)[0, 1] > 0.8
    assert stored.swing == pytest.approx(read.swing, abs=read.spread / 2)


def test_stripping_a_replay_leaves_what_was_stored(stored_and_read):
    stored, read = stored_and_read
    stripped = without_moves(read)
    assert list(map(type, stripped.events)) == list(map(type, stored.events))
    ours, theirs = stripped.turns[0].position, stored.turns[0].position
    assert ours._replace(edition=theirs.edition) == theirs


@needs_shared
@pytest.mark.slow
def test_real_matches_keep_their_swing_without_their_moves():
    matches = list(map(real, real_names("bb3", "bb2", "fumbbl", "season")))
    stripped = [weigh(without_moves(match)) for match in matches]
    swings = [stakes.swing for stakes in stripped], [weigh(match).swing for match in matches]
    assert np.corrcoef(swings)[0, 1] > 0.9
    assert 0.8 < np.std(swings[0]) / np.std(swings[1]) < 1.2
    assert {kind: z for kind, z in pooled_z(stripped).items() if abs(z) > MOST_Z} == {}
