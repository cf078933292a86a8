"""Safer routes, free assists and runs not tried, on made-up boards. Home plays to the right."""

import random
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.routes import route
from luckstats.luck.review import assists, last_turn, routes
from luckstats.model import (
    Action,
    Activation,
    BlockDice,
    Check,
    CheckOutcome,
    Concession,
    Face,
    Kind,
    Match,
    Move,
    MoveType,
    PlayerState,
    Roll,
    Square,
    Touchdown,
    Turn,
    Turnover,
    TurnoverCause,
)
from tests.support.boards import around, carrying, piece, position

STAKE = SimpleNamespace(side=0, odds={"bad": 0.5, "good": 0.5}, chances={"bad": 0.3, "good": 0.5})
STAKES = SimpleNamespace(rolls=dict.fromkeys(range(9), STAKE), turns=defaultdict(lambda: 0.5))
PRONE = PlayerState.PRONE


def match(events, rolls=()):
    return Match(format="bb3", system=None, sides=(), rolls=tuple(rolls), events=tuple(events))


def activation(at, player, action=Action.MOVE, after=0):
    return Activation(side=0, after=after, player=player.player, action=action, position=at)


def dice_for(at, runner, path):
    """Each step's kinds and targets."""
    board = Board(at)
    for length, (start, to) in enumerate(pairwise(path), 1):
        dice = [(Kind.RUSH, 2)] * (length > runner.movement)
        if board.markers(start, 0):
            dice.append((Kind.DODGE, board.dodge(runner, start, to).target))
        yield dice


def moving(at, runner, *squares, die=6):
    """With a die of 1, the move stops at its first roll."""
    path = [runner.square, *(Square(*each) for each in squares)]
    events, rolls = [activation(at, runner)], []
    for (start, to), dice in zip(pairwise(path), dice_for(at, runner, path), strict=True):
        events.append(Move(side=0, after=len(rolls), player=runner.player, start=start, to=to))
        for kind, target in dice:
            fields = {"dice": (die,), "detail": Check(target), "player": runner.player}
            rolls.append(Roll(index=len(rolls), side=0, kind=kind, position=at, **fields))
            if die == 1:
                return match(events, rolls)
    return match(events, rolls)


RUNNER = piece(0, 10, 7)
BRUSHING_PAST = (11, 6), (12, 7), (13, 7), (14, 7)


def test_a_needless_dodge_is_the_same_point_whether_or_not_it_came_off():
    at = position(RUNNER, piece(1, 11, 5))
    made, fell = (routes.find(moving(at, RUNNER, *BRUSHING_PAST, die=d), STAKES) for d in (6, 1))
    assert made == fell
    [point] = made
    assert (point.chance, point.better_chance) == (pytest.approx(4 / 6), 1)
    assert point.better_path == ((10, 7), (11, 7), (12, 7))
    assert point.at_stake == pytest.approx(0.2 / 3)
    assert routes.chances(moving(at, RUNNER, *BRUSHING_PAST)) == (1, 0)


@pytest.mark.parametrize("skill", ["diving_tackle", "tentacles", "shadowing", "prehensile_tail"])
def test_no_route_is_offered_past_a_skill_that_hinders_it(skill):
    # Past (11, 6) is a dodge with Tackle. Past (11, 8) is one that Dodge can reroll.
    runner = piece(0, 10, 7, "dodge")
    for skills, found in (("", 1), (skill, 0)):
        at = position(runner, piece(1, 11, 5, "tackle"), piece(0, 11, 7), piece(1, 11, 9, skills))
        assert len(routes.find(moving(at, runner, *BRUSHING_PAST), STAKES)) == found


def test_no_route_is_offered_over_a_loose_ball_or_where_the_targets_differ():
    at = position(RUNNER, piece(1, 11, 5), piece(0, 11, 8), ball=Square(11, 7))
    assert not routes.find(moving(at, RUNNER, *BRUSHING_PAST), STAKES)
    played = moving(at._replace(ball=None), RUNNER, *BRUSHING_PAST)
    assert routes.find(played, STAKES)
    assert not routes.find(
        replace(played, rolls=(replace(played.rolls[0], detail=Check(5)),)), STAKES
    )


def test_a_move_is_not_compared_beyond_a_pickup_or_a_leap():
    at = position(RUNNER, piece(1, 11, 5))
    assert not routes.find(moving(at._replace(ball=Square(11, 6)), RUNNER, *BRUSHING_PAST), STAKES)
    played = moving(at, RUNNER, *BRUSHING_PAST)
    first, step, *rest = played.events
    leapt = replace(played, events=(first, replace(step, how=MoveType.LEAP), *rest))
    assert not routes.find(leapt, STAKES)


def test_a_failed_rush_does_not_hide_the_dodge_that_was_to_follow():
    runner = RUNNER._replace(movement=1)
    at = position(runner, piece(1, 11, 5))
    for die in (6, 1):
        [point] = routes.find(moving(at, runner, *BRUSHING_PAST[:2], die=die), STAKES)
        assert (point.chance, point.better_chance) == pytest.approx((5 / 6 * 4 / 6, 5 / 6))
        assert [(step.kind, step.target) for step in point.needs] == [("rush", 2), ("dodge", 3)]
        assert [step.kind for step in point.better_needs] == ["rush"]


def bare(at, runner, path):
    chance = 1
    for dice in dice_for(at, runner, path):
        for _, target in dice:
            chance *= (7 - target) / 6
    return chance


def every_path(board, start, most):
    paths = [(start,)]
    for path in paths:
        if len(path) <= most:
            paths += [(*path, to) for to in around(path[-1]) if not board.at(to)]
    return paths


def test_a_safer_route_is_the_best_of_all_paths_that_are_no_longer():
    found = 0
    for seed in range(40):
        rng = random.Random(seed)
        start, *others = rng.sample([(x, y) for x in range(5) for y in range(5)], 4)
        runner = piece(0, *start, movement=2)
        opponents = (piece(1, *each) for each in others)
        at = position(runner, *opponents, edition=rng.choice(["2016", "2020", "2025"]))
        paths = every_path(Board(at), runner.square, 3)
        taken, expected = rng.choice(paths), []
        for length, dice in enumerate(dice_for(at, runner, taken), 1):
            rivals = [
                path for path in paths if path[-1] == taken[length] and len(path) <= length + 1
            ]
            best = max(bare(at, runner, path) for path in rivals)
            if dice and best > bare(at, runner, taken[: length + 1]) + routes.LEAST_GAIN:
                expected = [best]
                break
        points = routes.find(moving(at, runner, *taken[1:]), STAKES)
        assert [point.better_chance for point in points] == pytest.approx(expected)
        for point in points:
            assert point.better_path in paths
            assert point.better_chance <= route(at, runner, point.path[-1]).chance + 1e-12
            found += 1
    assert found >= 10


# Free assists

HITTER, VICTIM = piece(0, 10, 7), piece(1, 11, 7)


def assisted(*others, faces=(Face.POW,), uphill=False, **fields):
    at = position(HITTER, VICTIM, *others, **fields)
    players = {"player": HITTER.player, "opponent": VICTIM.player}
    dice = BlockDice(faces=faces, defender_chooses=uphill)
    roll = Roll(index=0, side=0, kind=Kind.BLOCK, detail=dice, position=at, **players)
    return assists.find(match([activation(at, HITTER, Action.BLOCK)], [roll]), STAKES)


def test_a_free_assist_is_the_same_point_whatever_the_die_showed():
    [point] = assisted(piece(0, 11, 12))
    assert [point] == assisted(piece(0, 11, 12), faces=(Face.SKULL,))
    assert (point.dice, point.others, len(point.better_path)) == ((1, 2), ("11,12",), 5)
    assert (point.chance, point.better_chance) == pytest.approx((4 / 6, 32 / 36))
    assert point.knockdown == pytest.approx((2 / 6, 20 / 36))


@pytest.mark.parametrize(
    ("mate", "helps"),
    [
        (piece(0, 18, 7), True),
        (piece(0, 19, 7), False),
        (piece(0, 15, 7, state=PRONE), True),
        (piece(0, 16, 7, state=PRONE), False),
        (piece(0, 16, 7, "jump_up", state=PRONE), True),
        (piece(0, 12, 7, state=PRONE), True),
        (piece(0, 12, 7, state=PRONE, movement=2), False),
        (piece(0, 12, 7, state=PlayerState.STUNNED), False),
        (piece(0, 14, 7, can_act=False), False),
        (piece(0, 14, 7, rooted=True), False),
        (piece(0, 14, 7, "bone_head"), False),
    ],
)
def test_who_can_get_there_with_no_dice(mate, helps):
    assert bool(assisted(mate)) == helps


def test_a_marked_player_a_carrier_and_one_who_would_pick_up_are_not_free():
    mate = piece(0, 14, 7, movement=2)
    assert assisted(mate)
    assert not assisted(mate, piece(1, 15, 7))
    assert not assisted(mate, ball=mate.square, carrier=mate.player)
    walls = piece(1, 13, 6, state=PRONE), piece(1, 13, 8, state=PRONE)
    assert assisted(mate, *walls)
    assert not assisted(mate, *walls, ball=Square(13, 7))


def test_a_marked_assist_needs_guard():
    marker = piece(1, 13, 7)
    assert not assisted(piece(0, 12, 7, state=PRONE), marker)
    assert assisted(piece(0, 12, 7, "guard", state=PRONE), marker)


def test_marking_the_defenders_assist_counts_and_the_recorded_dice_must_be_ours():
    others = piece(1, 9, 7), piece(0, 7, 7, movement=1)
    [point] = assisted(*others, faces=(Face.POW, Face.POW), uphill=True)
    assert point.dice == (-2, 1)
    assert not assisted(*others)


# Runs not tried

CARRIER, MATE = piece(0, 18, 7), piece(0, 5, 5)


def last(*events, carrier=CARRIER, others=(), rolls=(), **fields):
    at = carrying(carrier, MATE, *others)._replace(**{"half": 2, "turns": (8, 8), **fields})
    played = [Turn(side=0, after=0, position=at), *(e(at) if callable(e) else e for e in events)]
    return match(played, [replace(roll, position=at._replace(acting="18,7")) for roll in rolls])


def carrier_acts(at):
    return activation(at, CARRIER)


def mate_acts(at):
    return activation(at, MATE)


def mate_acts_after_the_carrier(at):
    return activation(at._replace(pieces=(CARRIER._replace(can_act=False), MATE)), MATE)


TURNOVER = Turnover(side=0, after=0, cause=TurnoverCause.FAILED_ROLL)


def test_a_run_that_was_let_go_counts_whatever_came_later():
    for events in ((mate_acts,), (carrier_acts, mate_acts_after_the_carrier, TURNOVER)):
        [point] = last_turn.find(last(*events), STAKES)
        assert point.better_chance == pytest.approx(5 / 6)
        assert point.better_path[-1].x == 25


@pytest.mark.parametrize(
    "played",
    [
        last(carrier_acts, Touchdown(side=0, after=0)),
        last(mate_acts, TURNOVER),
        last(carrier_acts, TURNOVER),
        last(carrier_acts, rolls=[Roll(index=0, side=0, kind=Kind.BLOCK)]),
        last(lambda at: activation(at, CARRIER, Action.HAND_OFF)),
        last(Concession(side=1, after=0)),
    ],
)
def test_a_try_or_no_time_for_one_is_a_chance_but_no_case(played):
    assert not last_turn.find(played, STAKES)
    assert last_turn.chances(played) == (1, 0)


@pytest.mark.parametrize(
    "played",
    [
        last(score=(1, 0)),
        last(score=(0, 2)),
        last(turns=(7, 8)),
        last(carrier=piece(0, 16, 7)),
        last(carrier=piece(0, 18, 7, "bone_head")),
        last(others=[piece(1, 17, 7, "tentacles")]),
    ],
)
def test_a_run_that_is_not_on_or_does_not_matter(played):
    assert not last_turn.find(played, STAKES)
    assert last_turn.chances(played) == (0, 0)


def test_a_run_that_came_on_later_in_the_turn():
    freed = carrying(CARRIER, MATE)._replace(half=2, turns=(8, 8))
    played = last(mate_acts, activation(freed, MATE), others=[piece(1, 17, 7, "tentacles")])
    assert [point.activation for point in last_turn.find(played, STAKES)] == [1]


def gaining(kind, *, moved=0, action=Action.MOVE, outcome=CheckOutcome.PASSED, then=()):
    """A last turn in which the player seven squares out picks the ball up, or is handed it."""
    held = carrying(CARRIER, MATE)._replace(half=2, turns=(8, 8))
    loose, first = held._replace(carrier=None), CARRIER if kind == Kind.PICKUP else MATE
    at = loose._replace(acting=first.player, action=action, moved=((first.player, moved),))
    fields = {"player": CARRIER.player, "position": at, "outcome": outcome}
    roll = Roll(index=0, side=0, kind=kind, **fields)
    events = [Turn(side=0, after=0, position=loose), activation(loose, first, action)]
    events += [replace(e(held) if callable(e) else e, after=1) for e in then]
    return match(events, [roll])


@pytest.mark.parametrize(
    ("played", "chances"),
    [
        (gaining(Kind.PICKUP, moved=1), [25 / 36]),
        (gaining(Kind.PICKUP, moved=2), []),
        (gaining(Kind.PICKUP, action=Action.SECURE_THE_BALL), []),
        (gaining(Kind.PICKUP, outcome=CheckOutcome.FAILED), []),
        (gaining(Kind.PICKUP, then=[Touchdown(side=0, after=0)]), []),
        (gaining(Kind.PICKUP, then=[TURNOVER]), []),
        (gaining(Kind.CATCH, action=Action.HAND_OFF, then=[carrier_acts]), [5 / 6]),
    ],
)
def test_one_who_gets_the_ball_in_range_and_stops_short(played, chances):
    found = last_turn.find(played, STAKES)
    assert [point.better_chance for point in found] == pytest.approx(chances)
    assert all(played.activations[point.activation].player == CARRIER.player for point in found)
