"""Positions boiled down to the few numbers that decide a win chance.

Everything here holds many positions at once, one to a column, so that numpy can weigh a whole
match in one go. Each is seen by one side: in a pair of rows, that side's number comes first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from luckstats.model import END_ZONES, LENGTH, TURNS_A_HALF, Piece, PlayerState, Position, Square

Numbers = NDArray[np.float64]

USUAL_MOVEMENT = 6.5
RUSHES = 2
_STANDING_UP = 3
_DEEP_IN_OWN_HALF = 19
"""How far a kicked ball usually is from where the receiving side scores."""
_CLOSE = (1.0, 1.0, 0.5)
"""How much a standing player matters to the fight for the ball, by their steps from it."""
_FIT = (PlayerState.STANDING, PlayerState.PRONE, PlayerState.STUNNED, PlayerState.RESERVES)


class Squad(NamedTuple):
    """A side's players added up, or one player's share of that. Values are in 100,000s."""

    on_pitch: Numbers
    pitch_value: Numbers
    prone: Numbers
    stunned: Numbers
    fit: Numbers
    """On the pitch or in reserve."""
    fit_value: Numbers
    knocked_out: Numbers
    knocked_out_value: Numbers
    close: Numbers
    """Standing beside the ball."""
    in_reach: Numbers
    """Able to get to the ball in one move."""
    in_reach_if_prone: Numbers
    to_act: Numbers
    """Yet to act in a turn that is under way."""
    ready: Numbers
    """Yet to act, and in reach."""


@dataclass(frozen=True)
class Situations:
    squad: Numbers
    """By the fields of `Squad`, then by side."""
    score: Numbers
    turns_left: Numbers
    """In this half, not counting one that is under way."""
    rerolls: Numbers
    holds: Numbers
    """1 for the side that has the ball."""
    distance: Numbers
    """From the ball to the end zone where the side scores."""
    pace: Numbers
    """The carrier's movement."""
    run: Numbers
    """How many squares the carrier can still go in this turn."""
    receives: Numbers
    """1 for the side that is about to receive a kickoff."""
    receives_next_half: Numbers
    half_to_come: Numbers
    favour: Numbers
    """Small gains that the numbers above can't show, such as a Dauntless that came off."""

    def columns(self, which: NDArray[np.intp]) -> Self:
        return type(self)(*(getattr(self, field.name)[..., which] for field in fields(self)))


class View(NamedTuple):
    position: Position
    side: int
    moved: int = 0
    """How far the acting player has come in this turn."""


def situations(views: Sequence[View]) -> Situations:
    squads = np.array([_squads(view) for view in views]).transpose(2, 1, 0)
    rest = np.array(
        [(_standing(view, view.side), _standing(view, 1 - view.side)) for view in views]
    )
    return Situations(squads, *rest.transpose(2, 1, 0))


def share(piece: Piece | None, view: View) -> tuple[float, ...]:
    """What one player adds to their `Squad`."""
    return _added_up([piece] if piece else [], view.position)


def squares_left(piece: Piece, view: View) -> int:
    """How far the player can still go in this turn, rushing if need be."""
    if piece.side != view.position.active:
        return 0
    if piece.player == view.position.acting:
        return max(piece.movement + RUSHES - view.moved, 0)
    return piece.movement + RUSHES if piece.can_act else 0


def _squads(view: View) -> list[tuple[float, ...]]:
    pieces = view.position.pieces
    return [
        _added_up([piece for piece in pieces if piece.side == side], view.position)
        for side in (view.side, 1 - view.side)
    ]


def _added_up(pieces: list[Piece], position: Position) -> tuple[float, ...]:
    """In the order of `Squad`."""
    ball, active, acting = position.ball or Square(-LENGTH, 0), position.active, position.acting
    on_pitch = pitch_value = prone = stunned = fit = fit_value = out = out_value = 0
    in_reach = in_reach_if_prone = to_act = ready = 0
    close = 0.0
    for player, side, state, square, can_act, value, movement in pieces:
        if state is PlayerState.KO:
            out += 1
            out_value += value
        elif state in _FIT:
            fit += 1
            fit_value += value
        if square is None:
            continue
        on_pitch += 1
        pitch_value += value
        if state is PlayerState.STUNNED:
            stunned += 1
            continue
        steps = ball.steps_to(square)
        reaches = reaches_if_prone = steps + _STANDING_UP <= movement + 1
        if state is PlayerState.PRONE:
            prone += 1
        else:
            reaches = steps <= movement + 1
            if steps < len(_CLOSE):
                close += _CLOSE[steps]
        if reaches_if_prone:
            in_reach_if_prone += 1
        if reaches:
            in_reach += 1
        if side == active and (can_act or player == acting):
            to_act += 1
            if reaches:
                ready += 1
    return (
        on_pitch,
        pitch_value / 100,
        prone,
        stunned,
        fit,
        fit_value / 100,
        out,
        out_value / 100,
        close,
        in_reach,
        in_reach_if_prone,
        to_act,
        ready,
    )


def _standing(view: View, side: int) -> tuple[float, ...]:
    """In the order of `Situations`, after the squad."""
    position = view.position
    kickoff = position.active is None
    carrier = None if kickoff or position.carrier is None else position.piece(position.carrier)
    if carrier and (carrier.side != side or carrier.state is not PlayerState.STANDING):
        carrier = None
    receiving = position.receiving == side
    if kickoff or position.ball is None:
        distance = _DEEP_IN_OWN_HALF if receiving else LENGTH - 1 - _DEEP_IN_OWN_HALF
    else:
        distance = abs(END_ZONES[side] - position.ball.x)
    return (
        position.score[side],
        max(TURNS_A_HALF - position.turns[side], 0),
        position.rerolls[side],
        carrier is not None,
        distance,
        carrier.movement if carrier else USUAL_MOVEMENT,
        squares_left(carrier, view) if carrier else 0,
        kickoff and receiving,
        position.receives_next_half == side,
        position.half == 1,
        0,
    )
