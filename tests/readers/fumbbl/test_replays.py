"""Positions, turns and links in the real FUMBBL replays."""

import gzip
import json
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

import luckstats
from luckstats.games.blood_bowl.blocks import face_result
from luckstats.model import Kickoff, Turn
from tests.support import position_checks as checks
from tests.support.helpers import REAL, needs_shared, real, real_names
from tests.support.position_checks import Tally

pytestmark = needs_shared

EVERY = real_names("fumbbl", "season", "training")
QUICK = "fumbbl/2020-1.gz"
FACES = {
    "SKULL": "skull",
    "BOTH DOWN": "both_down",
    "PUSHBACK": "push",
    "POW/PUSH": "stumble",
    "POW": "pow",
}


def parsed(name, object_hook=None):
    return json.loads(gzip.decompress((REAL / name).read_bytes()), object_hook=object_hook)


def drop_changes(entry):
    """Keeping them all would set the garbage collector off, which costs more than the parsing."""
    return None if "modelChangeId" in entry or "modelChangeArray" in entry else entry


def reports_of(command):
    return (command.get("reportList") or {}).get("reports") or []


@cache
def every_roll():
    return [(real(name), roll) for name in EVERY for roll in real(name).rolls]


@pytest.mark.parametrize("check", checks.CHECKS)
@pytest.mark.slow
def test_positions_agree_with_the_game(check):
    tally = sum((check(real(name)) for name in EVERY), Tally())
    print(f"{check.__name__}: {tally}")
    assert (tally.offenders, tally.total > 500) == ((), True)


@pytest.mark.parametrize("check", checks.CHECKS)
def test_one_replays_positions_agree_with_the_game(check):
    tally = check(real(QUICK))
    assert (tally.offenders, tally.total > 0) == ((), True)


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=() if n == QUICK else pytest.mark.slow) for n in real_names("fumbbl")],
)
def test_cutting_a_replay_short_changes_no_position_before_the_cut(name):
    replay = parsed(name)
    commands = replay["gameLog"]["commandArray"]
    for last in ("injury", "blockRoll", "reRoll"):
        ends = [i for i, c in enumerate(commands) if last in (r["reportId"] for r in reports_of(c))]
        replay["gameLog"]["commandArray"] = commands[: ends[len(ends) // 2] + 1]
        cut = luckstats.read(json.dumps(replay).encode())
        tally = checks.cutting_changes_nothing(real(name), cut)
        assert (tally.offenders, tally.total > 0) == ((), True)


@pytest.mark.slow
def test_a_roll_has_the_number_of_the_turn_that_it_is_in_whoever_throws():
    for match in map(real, EVERY):
        for start, end in pairwise(match.events_of(Turn)):
            rolls = [r for r in match.rolls[start.after : end.after] if r.position.active in (0, 1)]
            assert {(r.turn, r.position.active) for r in rolls} <= {(start.turn, start.side)}


@pytest.mark.slow
def test_only_a_kickoff_turns_the_clock_back():
    """A riot does."""
    for match in map(real, EVERY):
        marks = [event for event in match.events if isinstance(event, Turn | Kickoff)]
        for earlier, later in pairwise(marks):
            if isinstance(earlier, Turn) and isinstance(later, Turn):
                assert later.turn >= earlier.turn


@pytest.mark.slow
def test_a_rerolled_check_had_failed_or_met_a_diving_tackle():
    found = Counter()
    for match, roll in every_roll():
        if roll.reroll and roll.kind not in ("block", "armour", "injury"):
            first = match.rolls[roll.replaces]
            assert (first.kind, first.player, first.reroll) == (roll.kind, roll.player, False)
            found[first.outcome, first.detail.overturned] += 1
    assert set(found) == {("failed", False), ("passed", True)}


def test_a_blocks_reroll_is_not_taken_for_the_dauntless_roll_of_the_next():
    roll = real("season/057.gz").rolls[240]
    assert (roll.kind, roll.reroll) == ("dauntless", False)


@pytest.mark.slow
def test_armour_follows_from_the_roll_that_felled_its_victim():
    found = Counter()
    for match, roll in every_roll():
        if roll.kind == "armour" and roll.source is not None:
            source = match.rolls[roll.source]
            felled = source.opponent if roll.cause in ("block", "team_mate") else source.player
            assert felled == roll.opponent
            overturned = source.target and source.detail.overturned
            found[roll.cause, "failed" if overturned else source.result] += 1
    assert set(found) == {
        ("block", "knockdown"),
        ("block", "both_down"),
        ("failed_block", "both_down"),
        ("failed_block", "turnover"),
        ("fall", "failed"),
    }


def test_a_ball_and_chain_runs_over_a_fallen_player_without_a_block():
    block, felled, step, run_over = real("fumbbl/2016-2-ball-and-chain.gz").rolls[35:39]
    assert (step.kind, run_over.kind) == ("ball_and_chain", "armour")
    assert felled.opponent == run_over.opponent
    assert (felled.source, run_over.source) == (block.index, None)


@pytest.mark.slow
def test_the_only_disagreements_are_skills_that_a_coach_declined():
    found = Counter()
    for match in map(real, EVERY):
        assert match.notices == ()
        for entry in match.disagreements:
            found[entry.kind, entry.why] += entry.count
    print(dict(found))
    assert set(found) == {("block", "Wrestle was not used"), ("block", "Dodge was not used")}


def why_it_missed(block, chosen, declined):
    if face_result(chosen, block.detail.skills, block.detail.defender_skills) == block.result:
        return "another die was picked"
    return "a skill was declined" if declined else "unexplained"


def choices(name):
    """The face picked in each block, and whether the game says that a skill went unused in it."""
    found, declined = [], None
    for command in parsed(name, drop_changes)["gameLog"]["commandArray"]:
        for report in reports_of(command):
            if report["reportId"] == "blockChoice":
                found.append((FACES[report["blockResult"]], declined := []))
            elif report["reportId"] == "skillUse" and not report["used"] and declined is not None:
                declined.append(report["skill"])
    return [(face, {"Wrestle", "Dodge"} & set(skills)) for face, skills in found]


@pytest.mark.slow
def test_each_miss_of_the_block_model_is_a_choice_that_the_replay_records():
    found = Counter()
    for name in real_names("fumbbl", "season"):
        rolls = real(name).rolls
        rerolled = {roll.replaces for roll in rolls}
        blocks = [roll for roll in rolls if roll.faces and not roll.reroll]
        misses = [b for b in blocks if b.index not in rerolled and b.outcome != b.result]
        if misses:
            chosen = dict(zip((block.index for block in blocks), choices(name), strict=False))
            found.update(why_it_missed(block, *chosen[block.index]) for block in misses)
    print(dict(found))
    assert set(found) == {"another die was picked", "a skill was declined"}
