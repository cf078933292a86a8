"""What happened in an activation, and what keeps a move that was never made from being certain."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from luckstats.games.blood_bowl.board import Board
from luckstats.model import (
    LENGTH,
    WIDTH,
    Activation,
    BallMove,
    Kickoff,
    Match,
    Move,
    Piece,
    Roll,
    Square,
    Turn,
)

MUST_ROLL_TO_ACT = frozenset(
    {
        *("bone_head", "really_stupid", "wild_animal", "unchannelled_fury", "animal_savagery"),
        *("take_root", "blood_lust", "ball_and_chain"),
    }
)
"""A player with one of these can't be sure of moving where the coach wants."""
HINDER_LEAVING = frozenset({"diving_tackle", "tentacles", "shadowing", "prehensile_tail"})
NEIGHBOURS = {
    Square(x, y): [
        Square(x + dx, y + dy)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))
        if 0 <= x + dx < LENGTH and 0 <= y + dy < WIDTH
    ]
    for x in range(LENGTH)
    for y in range(WIDTH)
}


class PlayedActivation(NamedTuple):
    place: int
    """The index in `match.activations`."""
    activation: Activation
    moves: list[Move | BallMove]
    """Every player's moves, and the ball's."""
    rolls: Sequence[Roll]


def activations_of(
    match: Match, wanted: Container[tuple[int, str | None]]
) -> Iterator[PlayedActivation]:
    """The activations of these players, each given with a turn's number."""
    events = match.events
    starts = [at for at, event in enumerate(events) if type(event) is Activation]
    for place, (start, activation) in enumerate(zip(starts, match.activations, strict=True)):
        if (activation.turn, activation.player) not in wanted:
            continue
        if activation.position.active != activation.side:  # as during a kickoff
            continue
        moves: list[Move | BallMove] = []
        end = len(match.rolls)
        for at in range(start + 1, len(events)):
            event = events[at]
            if isinstance(event, (Move, BallMove)):
                moves.append(event)
            elif isinstance(event, (Activation, Turn, Kickoff)):
                end = event.after
                break
        yield PlayedActivation(place, activation, moves, match.rolls[activation.after : end])


def is_hindered(board: Board, piece: Piece, path: Sequence[Square]) -> bool:
    """Whether an opponent's skill bears on leaving one of the path's squares."""
    return any(
        marker.skills & HINDER_LEAVING
        for square in path[:-1]
        for marker in board.markers(square, piece.side)
    )


def players_by_side(rolls: Sequence[Roll]) -> tuple[int, int]:
    """How many of each side's players threw these rolls, counting each once a turn."""
    sides = [side for side, _, _ in {(roll.side, roll.turn, roll.player) for roll in rolls}]
    return sides.count(0), sides.count(1)
