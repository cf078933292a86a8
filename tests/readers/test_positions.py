"""The positions that each reader gives, against those that the simulator wrote."""

from dataclasses import replace
from functools import cache

import pytest

import luckstats
from luckstats.model import Choice, Departure, Move, Recovery, Square
from luckstats.readers.timeline import Timeline
from tests.support import position_checks as checks
from tests.support.helpers import needs_shared, real, real_names, slow_but
from tests.support.position_checks import Tally
from tests.support.simulator import bb3, fumbbl
from tests.support.simulator.events import Activation, Block, Check, Damage, DriveEnd, Turn
from tests.support.simulator.play import play
from tests.support.simulator.staging import activations, scenes
from tests.support.simulator.writers import (
    QUICK_SEED,
    WRITERS,
    every_format,
    read_back,
)

SEEDS = (0, 1, 2, QUICK_SEED)
SAME_NAMES = (
    "half turns active score receiving receives_next_half ball rerolls apothecaries".split()
)
WORKED_OUT = ("carrier", "acting", "reroll_spent")
slow = pytest.mark.slow


@cache
def simulated(format, seed):
    game, match = read_back(format, seed)
    return scenes(game), match


def as_read(position):
    facts = {name: getattr(position, name) for name in (*SAME_NAMES, *WORKED_OUT)}
    for piece in position.pieces:
        can_act = piece.can_act and piece.side == position.active
        facts[piece.player] = (
            piece.side,
            piece.state,
            piece.square,
            can_act,
            piece.value,
            piece.movement,
        )
    facts["reroll_spent"] &= position.active is not None
    return facts


def as_staged(board, format):
    facts = {name: getattr(board, name) for name in SAME_NAMES}
    for name in ("carrier", "acting"):
        facts[name] = getattr(board, name) and str(getattr(board, name).id)
    limited = WRITERS[format].edition == "2016" and board.active is not None
    facts["reroll_spent"] = limited and board.rerolled_this_turn
    for player, (state, square, can_act) in board.spots.items():
        can_act = can_act and player.side == board.active
        facts[str(player.id)] = player.side, state, square, can_act, player.value, player.movement
    return facts


def differences(format, staged, match):
    """Each place where the reader's position is not the simulator's."""
    thrown = [board for scene in staged for board in scene.thrown]
    turns = [scene.after for scene in staged if isinstance(scene.event, Turn)]
    scored = [s.before for s in staged if isinstance(s.event, DriveEnd) and s.event.end.scorer]
    pairs = [
        *zip(match.rolls, thrown, strict=True),
        *zip(match.turns, turns, strict=True),
        *zip(match.touchdowns, scored, strict=True),
    ]
    found = []
    for item, board in pairs:
        ours, theirs = as_read(item.position), as_staged(board, format)
        # The games differ on whether a casualty has left by the time that its table is rolled.
        unsettled = item.opponent if getattr(item, "kind", "") == "casualty" else None
        found += [
            (item, name, ours.get(name), theirs.get(name))
            for name in ours.keys() | theirs.keys()
            if ours.get(name) != theirs.get(name) and name != unsettled
        ]
    return found


@every_format
@pytest.mark.parametrize("seed", slow_but(SEEDS, QUICK_SEED))
def test_every_position_is_the_one_that_was_written(format, seed):
    assert differences(format, *simulated(format, seed)) == []


@slow
@every_format
@pytest.mark.parametrize("check", checks.CHECKS)
def test_positions_agree_with_the_game(format, check):
    tally = sum((check(simulated(format, seed)[1]) for seed in SEEDS), Tally())
    assert tally.offenders == ()
    assert tally.total >= 5


@every_format
def test_activations_read_back(format):
    staged, match = simulated(format, QUICK_SEED)
    written = [
        (each.player.side, str(each.player.id), each.action) for each, _ in activations(staged)
    ]
    assert [(each.side, each.player, each.action) for each in match.activations] == written
    assert len({each.after for each in match.activations}) < len(written)  # some have no dice


@every_format
def test_moves_read_back(format):
    staged, match = simulated(format, QUICK_SEED)
    written = [
        (move.player.side, str(move.player.id), move.how, move.start, move.to, move.squares)
        for _, moves in activations(staged)
        for move in moves
        if move.how != "free"
    ]
    assert [
        (move.side, move.player, move.how, move.start, move.to, move.squares)
        for move in match.events_of(Move)
        if move.how != "free"
    ] == written
    assert {move[2] for move in written} == {"step", "stand_up", "blitz_block", "push", "follow_up"}


@every_format
def test_choices_read_back(format):
    """The formats differ on which declined rerolls they record, and on skills that need no dice."""
    staged, match = simulated(format, QUICK_SEED)
    written = [
        choice
        for scene in staged
        if isinstance(scene.event, Check | Block)
        for choice in scene.event.choices()
    ]
    read = [(c.side, c.what, c.name, c.used) for c in match.events_of(Choice)]
    assert [choice for choice in read if choice[3]] == [c for c in written if c.used]
    assert {choice.what for choice in written} == {"block_die", "team_reroll", "skill"}


@every_format
def test_characteristics_and_skills_read_back(format):
    staged, match = simulated(format, QUICK_SEED)
    has_passing = WRITERS[format].edition != "2016"
    written = {
        str(p.id): (p.strength, p.agility, p.passing if has_passing else 0, p.armour, p.skills)
        for p in staged[0].after.spots
    }
    for position in (match.turns[0].position, match.activations[-1].position):
        assert (position.edition, position.weather) == (WRITERS[format].edition, "nice")
        assert {
            p.player: (p.strength, p.agility, p.passing, p.armour, p.skills)
            for p in position.pieces
        } == written


@every_format
def test_each_roll_knows_the_movement_that_has_been_used(format):
    staged, match = simulated(format, QUICK_SEED)
    written, used = [], 0
    for scene in staged:
        used = 0 if isinstance(scene.event, Activation) else used + _squares(scene.approach)
        used += _squares(scene.moves)
        if isinstance(scene.event, Block) or getattr(scene.event, "kind", "") in ("dodge", "rush"):
            written.append(used)
    rolls = [r for r in match.rolls if r.kind in ("block", "dodge", "rush") and not r.reroll]
    assert [roll.position.squares_moved(roll.player) for roll in rolls] == written


def _squares(moves):
    return sum(move.squares for move in moves)


@every_format
def test_replaying_the_moves_gives_the_next_position(format):
    """Except where the simulator has put a player in place, with no move in the file."""
    staged, match = simulated(format, QUICK_SEED)
    excused = [
        read
        for read, (_, moves) in zip(match.activations, activations(staged), strict=True)
        if any(move.how == "free" for move in moves)
    ]
    tally = checks.moves_give_the_next_position(match)
    assert [each for each in tally.offenders if each not in excused] == []
    assert tally.agreeing > 0.9 * len(match.activations)


@pytest.mark.parametrize("how", ["step", "push", "follow_up"])
def test_replaying_finds_a_move_that_was_not_read(how):
    match = simulated("fumbbl 2020", QUICK_SEED)[1]
    before = checks.moves_give_the_next_position(match)
    lost = next(move for move in match.events_of(Move) if move.how == how)
    without = replace(match, events=tuple(event for event in match.events if event is not lost))
    assert checks.moves_give_the_next_position(without).agreeing == before.agreeing - 1


@needs_shared
@slow
@pytest.mark.parametrize("folder", ["bb3", "bb2", "fumbbl"])
def test_replaying_a_real_replays_moves_gives_the_next_position(folder):
    tally = sum(map(checks.moves_give_the_next_position, map(real, real_names(folder))), Tally())
    print(f"{folder}: {tally}")
    assert tally.agreeing >= 0.995 * tally.total > 500


@every_format
def test_who_left_and_who_came_back(format):
    staged, match = simulated(format, QUICK_SEED)
    events = [scene.event for scene in staged]
    hits = [e for e in events if isinstance(e, Damage)]
    left = [
        (str(hit.victim.id), "reserves" if hit.injury == "stunned" else hit.injury)
        for hit in hits
        if hit.injury in ("ko", "casualty") or hit.source == "crowd"
    ]
    woke = [e for e in events if isinstance(e, Check) and e.kind == "ko_recovery" and e.passed]
    assert [(event.player, event.to) for event in match.events_of(Departure)] == left != []
    assert [e.player for e in match.events_of(Recovery)] == [str(e.player.id) for e in woke] != []


@every_format
@pytest.mark.parametrize(
    "length", [40, pytest.param(171, marks=slow), pytest.param(333, marks=slow)]
)
def test_cutting_a_replay_short_changes_nothing_before_the_cut(format, length):
    game = WRITERS[format].play(QUICK_SEED)
    game.events[length:] = []
    tally = checks.cutting_changes_nothing(
        simulated(format, QUICK_SEED)[1], luckstats.read(WRITERS[format].write(game))
    )
    assert (tally.offenders, tally.total > length / 3) == ((), True)


@slow
def test_the_simulator_stages_no_roll_by_its_outcome():
    game = play(1)
    game.events[150:] = []
    staged = scenes(game)
    changes = {
        Check: lambda check: replace(check, die=7 - check.die, second=None, loner=None),
        Block: lambda block: replace(block, dice=(1 if block.chosen > 1 else 6,), second=None),
        Damage: lambda hit: replace(hit, armour_dice=(6, 6), injury_dice=(6, 6)),
    }
    for index, event in enumerate(game.events):
        if type(event) in changes:
            other = replace(game, events=[*game.events[:index], changes[type(event)](event)])
            assert scenes(other)[-1].thrown[0] == staged[index].thrown[0]


def _stays_put(self, player, square):
    """A walk that goes nowhere, as if a step's own messages were not read."""


def _mirrored(cell):
    return Square(25 - cell[0], cell[1]) if cell and cell[0] >= 0 else None


def _stretched(cell):
    return Square(cell[0], 2 * cell[1]) if cell and cell[0] >= 0 else None


@slow
@pytest.mark.parametrize(
    ("check", "target", "fault"),
    [
        (checks.scorers_hold_the_ball, "luckstats.readers.pieces.square_at", _mirrored),
        (checks.casualties_leave_the_pitch, "luckstats.readers.pieces.DUGOUT", {}),
        (checks.blockers_are_adjacent, "luckstats.readers.pieces.square_at", _stretched),
        (checks.pickups_are_on_the_ball, "luckstats.readers.pieces.Pieces.walk", _stays_put),
    ],
)
def test_each_check_finds_a_fault_planted_in_a_reader(check, target, fault, monkeypatch):
    game = play(QUICK_SEED)
    monkeypatch.setattr(target, fault)
    match = luckstats.read(bb3.xml(game))
    assert check(match).offenders
    assert differences("bb3 2020", scenes(game), match)


def test_the_cut_finds_a_position_that_holds_later_play(monkeypatch):
    position = Timeline.position
    final_scores = {}

    def with_hindsight(timeline):
        return position(timeline)._replace(score=final_scores["score"])

    monkeypatch.setattr(Timeline, "position", with_hindsight)
    matches = []
    for length in (None, 40):
        game = play(1)
        game.events = game.events[:length]
        final_scores["score"] = game.score
        matches.append(luckstats.read(fumbbl.replay(game)))
    assert checks.cutting_changes_nothing(*matches).offenders
