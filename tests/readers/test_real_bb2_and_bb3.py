"""Positions, links and blocks in real Blood Bowl 2 and 3 replays."""

import re
from collections import Counter
from itertools import pairwise

import pytest

import luckstats
from luckstats.games.blood_bowl import blocks
from luckstats.model import Cause, Kickoff, PlayerState
from luckstats.readers import containers
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.events import EventReader
from luckstats.readers.bb3.messages import items
from tests.support import position_checks as checks
from tests.support.helpers import REAL, needs_shared, real, real_names

pytestmark = [needs_shared, pytest.mark.slow]

every_game = pytest.mark.parametrize("game", ["bb3", "bb2"])
every_replay = pytest.mark.parametrize("name", real_names("bb3", "bb2"))


def document(name):
    return containers.unwrap((REAL / name).read_bytes())


@every_game
@pytest.mark.parametrize("check", checks.CHECKS)
def test_positions_agree_with_the_game(game, check):
    tally = sum(map(check, map(real, real_names(game))), checks.Tally())
    print(f"{game}, {check.__name__}: {tally}")
    assert (tally.offenders, tally.total >= 10) == ((), True)


@pytest.mark.parametrize("name", [*real_names("bb3"), *real_names("bb2")[3:4]])
def test_cutting_a_replay_short_changes_no_position(name):
    """Blood Bowl 3 loses the last board too, which shows what the last rolls caused."""
    whole, steps = real(name), document(name).split(b"</ReplayStep>")
    cuts = [at for at in range(len(steps) // 4, len(steps) // 2) if b"<Results>" in steps[at]]
    for at in cuts[:: len(cuts) // 2]:
        last = steps[at].partition(b"<BoardState>")[0] if whole.format == "bb3" else steps[at]
        cut = luckstats.read(b"</ReplayStep>".join([*steps[:at], last, b"</Replay>"]))
        tally = checks.cutting_changes_nothing(whole, cut)
        assert (tally.offenders, tally.total > 20) == ((), True)


@every_replay
def test_no_position_shows_what_its_roll_caused(name):
    rolls = real(name).rolls
    for roll in rolls:
        position = roll.position
        player, opponent = position.piece(roll.player), position.piece(roll.opponent)
        if roll.kind in ("dodge", "rush", "leap", "pickup", "catch", "block"):
            assert player.state == PlayerState.STANDING, roll
        if roll.kind == "block":
            assert opponent.state == PlayerState.STANDING, roll
        elif roll.kind == "pickup":
            assert position.carrier is None, roll
        elif roll.kind == "ko_recovery":
            assert player.state == PlayerState.KO, roll
        elif roll.kind == "regeneration":
            assert player.state == PlayerState.CASUALTY, roll
        elif roll.kind in ("armour", "injury"):
            assert opponent.square is not None, roll
            if roll.detail.armour is not None and opponent.state == PlayerState.STUNNED:
                assert rolls[roll.detail.armour].position.piece(roll.opponent) == opponent, roll


@every_replay
def test_each_link_leads_to_the_roll_that_called_for_it(name):
    rolls = real(name).rolls
    for roll in rolls:
        if roll.reroll:
            first = rolls[roll.replaces]
            assert (first.kind, first.player, first.turn) == (roll.kind, roll.player, roll.turn)
            assert first.faces or first.result == "failed", roll
        if roll.cause in (Cause.BLOCK, Cause.CROWD):
            block = rolls[roll.source]
            assert (block.player, block.opponent) == (roll.player, roll.opponent), roll
            assert roll.cause == Cause.CROWD or block.result != "turnover", roll
        elif roll.cause == Cause.FAILED_BLOCK:
            assert rolls[roll.source].player == roll.opponent, roll
            assert rolls[roll.source].result in ("turnover", "both_down"), roll
        elif roll.cause == Cause.FALL and roll.source is not None:  # a crash landing has none
            assert (rolls[roll.source].player, rolls[roll.source].result) == (
                roll.opponent,
                "failed",
            )
        if roll.kind == "injury" and roll.detail.armour is not None:
            armour = rolls[roll.detail.armour]
            assert (armour.opponent, armour.outcome) == (roll.opponent, "broken"), roll
    followed = [roll.detail.armour for roll in rolls if roll.kind == "injury"]
    assert all(roll.index in followed for roll in rolls if roll.outcome == "broken")


@every_replay
def test_a_turns_number_goes_back_only_when_the_kickoff_table_says_so(name):
    match = real(name)
    moves_the_clock = 3  # Time-out, or Riot
    kicks = [kickoff.after for kickoff in match.events_of(Kickoff)]
    for before, roll in pairwise(roll for roll in match.rolls if roll.turn):
        if roll.turn < before.turn:
            drive = match.rolls[max(kick for kick in kicks if kick <= roll.index) : roll.index]
            assert [sum(r.dice) for r in drive if r.kind == "kickoff"] == [moves_the_clock], roll
            assert (before.position.active, roll.position.active is None) == (None, False), roll


@every_game
def test_the_only_disagreement_is_a_wrestle_that_a_coach_declined(game):
    found = [entry for name in real_names(game) for entry in real(name).disagreements]
    expected = [("block", "Wrestle was not used", 1)] if game == "bb2" else []
    assert [(entry.kind, entry.why, entry.count) for entry in found] == expected


@pytest.mark.parametrize("name", real_names("bb3"))
def test_each_block_die_means_what_blood_bowl_3_says(name, monkeypatch):
    """So wherever a block ended otherwise than we expect, the coach picked another die."""
    read_block, meanings = EventReader._block_dice, Counter()

    def compare(reader, question):
        rolls = reader._recorder.rolls
        count = len(rolls)
        read_block(reader, question)
        for roll in rolls[count:]:
            for face, code in zip(roll.faces, items(question, "DiceOutcomes"), strict=True):
                ours = blocks.face_result(face, roll.detail.skills, roll.detail.defender_skills)
                meanings[ours, spec.BLOCK_OUTCOMES[code]] += 1

    monkeypatch.setattr(EventReader, "_block_dice", compare)
    luckstats.read(REAL / name)
    assert meanings.total() > 50
    assert [pair for pair in meanings if pair[0] != pair[1]] == []


def test_real_stars_are_named():
    names = {player.name for name in real_names("bb3", "bb2") for player in real(name).players}
    assert {"Morg 'n' Thorg", "Bomber Dribblesnot", "Zara the Slayer"} <= names
    assert [name for name in names if re.search("name_sp|PLAYER_NAMES", name)] == []
