"""Positions boiled down to the few numbers that decide a win chance.

Everything here holds many positions at once, one to a column, so that numpy can weigh a whole
match in one go. Each is seen by one side: in a pair of rows, that side's number comes first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from luckstats.luck.stakes.squads import Numbers, PlayerArrays
from luckstats.model import (
    AWAY,
    END_ZONES,
    HOME,
    LENGTH,
    RUSHES,
    TURNS_A_HALF,
    Kickoff,
    Match,
    Piece,
    PlayerState,
    Position,
)

USUAL_MOVEMENT = 6.5
_DEEP_IN_OWN_HALF = 19
"""How far a kicked ball usually is from where the receiving side scores."""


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


class Viewpoint(NamedTuple):
    """A position, as one side sees it."""

    position: Position
    side: int
    moved: int = 0
    """How far the acting player has come in this turn."""


def situations(views: Sequence[Viewpoint]) -> Situations:
    positions = [view.position for view in views]
    squads = PlayerArrays(positions, [position.pieces for position in positions]).squads()
    rest = np.array([_position_numbers(view) for view in views]).reshape(len(views), 2, -1).T
    seen_by_away = np.array([view.side == AWAY for view in views])
    return Situations(
        *(np.where(seen_by_away, pairs[..., ::-1, :], pairs) for pairs in (squads, *rest))
    )


def at_the_kick(match: Match, kickoff: Kickoff) -> Position | None:
    """The position before a kick's own dice."""
    position = match.rolls[kickoff.after].position if kickoff.after < len(match.rolls) else None
    return position if position and position.active is None else None


def squares_left(piece: Piece, view: Viewpoint) -> int:
    """How far the player can still go in this turn, rushing if need be."""
    if piece.side != view.position.active:
        return 0
    if piece.player == view.position.acting:
        return max(piece.movement + RUSHES - view.moved, 0)
    return piece.movement + RUSHES if piece.can_act else 0


def _position_numbers(view: Viewpoint) -> list[float]:
    """For home and then for away, in the order of `Situations` after the squad."""
    position = view.position
    kickoff = position.active is None
    carrier = None if kickoff or position.carrier is None else position.piece(position.carrier)
    numbers: list[float] = []
    for side in (HOME, AWAY):
        receiving = position.receiving == side
        if kickoff or position.ball is None:
            distance = _DEEP_IN_OWN_HALF if receiving else LENGTH - 1 - _DEEP_IN_OWN_HALF
        else:
            distance = abs(END_ZONES[side] - position.ball.x)
        holds, pace, run = False, USUAL_MOVEMENT, 0
        if carrier and carrier.side == side and carrier.state is PlayerState.STANDING:
            holds, pace, run = True, carrier.movement, squares_left(carrier, view)
        numbers += (
            position.score[side],
            max(TURNS_A_HALF - position.turns[side], 0),
            position.rerolls[side],
            holds,
            distance,
            pace,
            run,
            kickoff and receiving,
            position.receives_next_half == side,
            position.half == 1,
            0,
        )
    return numbers
