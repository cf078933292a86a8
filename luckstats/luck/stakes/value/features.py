"""Positions boiled down to the few numbers that decide a win chance. Nothing here is fitted.

An array's last axis is the leaves. Where it has a pair of rows before that, they are home and away.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from luckstats.games.blood_bowl.board_arrays import (
    NOBODY,
    BoardArrays,
    Flags,
    Numbers,
    Whole,
    numbered,
)
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.luck.stakes.threats import Threats, threats
from luckstats.luck.stakes.tree import Leaf
from luckstats.luck.stakes.value.later_drives import Period
from luckstats.luck.stakes.value.squads import squads
from luckstats.model import (
    AWAY,
    END_ZONES,
    HOME,
    RUSHES,
    SQUARES_TO_STAND_UP,
    TURNS_A_HALF,
    WIDTH,
    Action,
    PlayerState,
    Position,
)

FAVOURS = ("minor", "blitz", "quick_snap", "perfect_defence", "high_kick", "bribe")
_SIDES = np.array([[HOME], [AWAY]])
_USUAL_MOVEMENT = 6.5
_SCOREBOARD = attrgetter(
    "score", "turns", "rerolls", "receiving",
    "half", "receives_next_half", "overtime_if_drawn", "edition",
)  # fmt: skip
"""The fields that `_scoreboard` reads. Few positions differ in them."""


class Edges(NamedTuple):
    """What helps one side to score in this drive, and hinders the other as much."""

    holding: Numbers
    to_move: Numbers
    loose_to_move: Numbers
    can_run: Numbers
    sack_now: Numbers
    sack_next: Numbers
    pickup_now: Numbers
    pickup_next: Numbers
    near: Numbers
    loose_near: Numbers
    beside: Numbers
    in_reach: Numbers
    loose_goal_side: Numbers
    sideline: Numbers
    prone: Numbers
    stunned: Numbers
    many_stunned: Numbers
    rerolls: Numbers


class Prospects(NamedTuple):
    """What helps one side to score in this drive, rather than the half running out."""

    usual: Numbers
    own_ball: Numbers
    loose_ball: Numbers
    distance: Numbers
    carrier_distance: Numbers
    carrier_speed: Numbers
    in_range: Numbers
    score_next: Numbers
    run_next: Numbers
    last_chance: Numbers
    time: Numbers
    behind: Numbers


class Features(NamedTuple):
    period: Whole
    """The fields of `Period`."""
    lead: Whole
    """Home's lead, in touchdowns."""
    turns_left: Whole
    """The turns left in this half, not counting one that is under way."""
    turns: Numbers
    """`turns_left`, plus what is left of a turn that is under way."""
    rerolls: Whole
    in_play: Flags
    receives: Flags
    active: Flags
    holds: Numbers
    has_scored: Flags
    run_now: Numbers
    score_now: Numbers
    helpers: Numbers
    """From 0 to 1: team-mates who could still clear the way to score in this turn."""
    can_score_later: Flags
    turns_to_run: Numbers
    """The turns needed for the ball to reach the end zone on foot."""
    receivers: Numbers
    """From 0 to 1: team-mates within two moves of the end zone."""
    edges: Numbers
    """The fields of `Edges` and then `FAVOURS`: home's less away's."""
    prospects: Numbers
    on_pitch: Numbers
    fit: Numbers
    knocked_out: Numbers


class _Counts(NamedTuple):
    """Counts and sums over each side's players."""

    holds: Numbers
    carrier_movement: Numbers
    carrier_squares_left: Numbers
    carrier_is_acting: Numbers
    to_act: Numbers
    prone: Numbers
    beside: Numbers
    near: Numbers
    in_reach: Numbers
    goal_side: Numbers
    in_range: Numbers
    in_two_moves: Numbers
    nearly_in_range: Numbers


def features(leaves: Sequence[Leaf]) -> Features:
    positions = {id(leaf.position): leaf.position for leaf in leaves}
    row_of = {key: row for row, key in enumerate(positions)}
    rows = np.array([row_of[id(leaf.position)] for leaf in leaves])
    boards = BoardArrays(list(positions.values()))
    squad, count = squads(boards, leaves, rows), _Counts(*_counts(boards)[..., rows])
    threat = Threats(*(each[:, rows] for each in threats(boards)))
    one, which = numbered(list(map(_SCOREBOARD, boards.positions)))
    scoreboard = np.array([_scoreboard(boards.positions[row]) for row in one])[which[rows]].T
    score, started, rerolls = scoreboard[:6].reshape(3, 2, -1)
    receiving, period = scoreboard[6], scoreboard[7:]
    active, ball_x, ball_y = boards.active[rows] == _SIDES, boards.ball_x[rows], boards.ball_y[rows]

    holds, stunned = count.holds, squad.stunned[0]
    loose = 1 - holds - holds[::-1]
    distance = abs(np.array(END_ZONES)[:, None] - ball_x)
    movement = np.where(holds, count.carrier_movement, _USUAL_MOVEMENT)
    can_run = count.carrier_squares_left / (movement + RUSHES)
    turns_left = np.maximum(TURNS_A_HALF - started, 0)
    # A turn under way is worth as much of a turn as there are squares, or players, left in it.
    turns = turns_left + np.where(holds, can_run, np.minimum(1.2 * _up_to_one(count.to_act / 2), 1))
    yet_to_act = np.minimum(count.to_act / np.maximum(squad.on_pitch[0], 1), 1)
    to_move = yet_to_act**4  # coaches do first what matters most

    edges = Edges(
        holding=holds,
        to_move=to_move,
        loose_to_move=loose * to_move,
        can_run=can_run,
        sack_now=threat.sack_now,
        sack_next=threat.sack_next,
        pickup_now=threat.pickup_now,
        pickup_next=threat.pickup_next * (1 - threat.pickup_now[::-1]),
        near=_diminishing(count.near),
        loose_near=loose * _diminishing(count.near),
        beside=(1 - yet_to_act) * _diminishing(count.beside),
        in_reach=_diminishing(count.in_reach),
        loose_goal_side=loose * _diminishing(count.goal_side),
        sideline=-holds * np.maximum(abs(ball_y - WIDTH // 2) - 4, 0) / 3,
        prone=-count.prone,
        stunned=-stunned,
        many_stunned=-(stunned**2) / 10,
        rerolls=np.sqrt(np.minimum(rerolls, turns + 1) + 1),
    )
    prospects = Prospects(
        usual=np.ones_like(holds),
        own_ball=holds,
        loose_ball=loose,
        distance=-distance / 10,
        carrier_distance=-holds * distance / 10,
        carrier_speed=movement - _USUAL_MOVEMENT,
        in_range=_up_to_one(count.in_range),
        score_next=np.sqrt(threat.score_next),
        run_next=threat.run_next * (1 - threat.sack_now[::-1]),
        last_chance=(turns_left == 1) * (1 - yet_to_act) * np.log(threat.score_next + 0.1),
        time=np.log(turns + 0.01),
        behind=np.sign(score[::-1] - score) * (period[0] > 1),
    )
    all_edges = np.concatenate([np.array(edges), _favours(leaves)])
    moves_first = active & (turns_left > 0)
    return Features(
        period=period,
        lead=score[HOME] - score[AWAY],
        turns_left=turns_left,
        turns=turns,
        rerolls=rerolls,
        in_play=active.any(axis=0) & (ball_x >= 0),
        receives=receiving == _SIDES,
        active=active,
        holds=holds,
        has_scored=(holds > 0) & (distance == 0),
        run_now=threat.run_now,
        score_now=threat.score_now,
        helpers=(1 - count.carrier_is_acting) * _up_to_one(np.maximum(count.to_act - 1, 0) / 2),
        can_score_later=(turns_left > 1) | moves_first | (turns_left * count.nearly_in_range > 0),
        turns_to_run=distance / (movement + RUSHES),
        receivers=_up_to_one(count.in_two_moves),
        edges=all_edges[:, HOME] - all_edges[:, AWAY],
        prospects=np.array(prospects),
        on_pitch=squad.on_pitch,
        fit=squad.fit,
        knocked_out=squad.knocked_out,
    )


def joined(parts: Sequence[Features]) -> Features:
    return Features._make(np.concatenate(field, axis=-1) for field in zip(*parts, strict=True))


def _scoreboard(position: Position) -> tuple[int, ...]:
    receiving = NOBODY if position.receiving is None else position.receiving
    period = Period(
        half=position.half,
        receives_next_half=position.receives_next_half or HOME,
        overtime=position.overtime_if_drawn,
        sudden_death=EDITIONS[position.edition].sudden_death,
    )
    return (*position.score, *position.turns, *position.rerolls, receiving, *period)


def _counts(boards: BoardArrays) -> Numbers:
    """An array by field of `_Counts`, side and board."""
    standing = boards.on_pitch & boards.are(PlayerState.STANDING)
    prone = boards.on_pitch & boards.are(PlayerState.PRONE)
    able, carrier = standing | prone, boards.carrier & standing
    others = able & ~carrier
    ball_x, ball_y = boards.ball_x[:, None], boards.ball_y[:, None]
    to_ball = np.maximum(abs(boards.x - ball_x), abs(boards.y - ball_y))
    at_home = boards.side == HOME
    to_score = np.where(at_home, END_ZONES[HOME] - boards.x, boards.x - END_ZONES[AWAY])
    movement = boards.each(lambda piece: piece.movement)
    reach = movement + RUSHES - SQUARES_TO_STAND_UP * prone
    to_act = able & (boards.side == boards.active[:, None]) & (boards.can_act | boards.acting)
    blocking = np.array([each.action == Action.BLOCK for each in boards.positions])[:, None]
    may_run = carrier & to_act & ~(boards.acting & blocking)
    shares = (
        carrier,
        carrier * movement,
        may_run * np.maximum(reach - boards.moved, 0),
        carrier & boards.acting,
        to_act,
        prone,
        (others & boards.has_tackle_zone) * np.clip((3 - to_ball) / 2, 0, 1),
        others * np.clip((6 - to_ball) / 5, 0, 1),
        others & (to_ball < reach),
        able & np.where(at_home, boards.x < ball_x, boards.x > ball_x),
        others & (to_score <= reach),
        others & (to_score <= reach + movement + RUSHES),
        able & (to_score <= reach + 1),  # a push can give one square
    )
    sides = np.stack([at_home, boards.side == AWAY], axis=2).astype(np.float64)
    totals: Numbers = (np.stack(shares, axis=1) @ sides).transpose(1, 2, 0)
    return totals


def _favours(leaves: Sequence[Leaf]) -> Numbers:
    favours = np.zeros((len(FAVOURS), 2, len(leaves)))
    for at, leaf in enumerate(leaves):
        if leaf.favour:
            favours[FAVOURS.index(leaf.favour.name), leaf.favour.side, at] = 1
    return favours


def _diminishing(count: Numbers) -> Numbers:
    return np.sqrt(count + 0.5)


def _up_to_one(count: Numbers) -> Numbers:
    return count / (count + 1)
