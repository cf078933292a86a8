"""Where the ball goes. Each function takes one step, so a caller can branch at each die."""

from enum import auto

from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.falls import BlockEffect
from luckstats.model import LENGTH, WIDTH, Flight, Kind, Piece, Position, Square
from luckstats.model.names import Name

CANNOT_HOLD_THE_BALL = frozenset({"no_hands", "no_ball"})
_AVERAGE_OF_2D6 = 7


class BallFate(Name):
    HELD = auto()
    FLIES = auto()
    """To the square that it was aimed at."""
    STRAYS = auto()
    BOUNCES = auto()
    THROWN_IN = auto()
    TO_BE_CAUGHT = auto()
    RESTS = auto()


def after_roll(kind: str, *, passed: bool, fumbled: bool = False) -> BallFate:
    """For a pickup, a pass, a catch or an interception."""
    if kind == Kind.PASS:
        return BallFate.FLIES if passed else BallFate.BOUNCES if fumbled else BallFate.STRAYS
    if passed:
        return BallFate.HELD
    return BallFate.FLIES if kind == Kind.INTERCEPTION else BallFate.BOUNCES


def after_block(effect: BlockEffect, *, into_the_crowd: bool = False) -> BallFate:
    """For a defender who holds it. It bounces from the square where they end up."""
    if effect.pushed and into_the_crowd:
        return BallFate.THROWN_IN
    return BallFate.BOUNCES if effect.defender_drops_ball else BallFate.HELD


def bounce_squares(start: Square) -> list[Square | None]:
    """The eight, which are equally likely. None is the crowd."""
    return [
        Square(x, y) if 0 <= x < LENGTH and 0 <= y < WIDTH else None
        for x in range(start.x - 1, start.x + 2)
        for y in range(start.y - 1, start.y + 2)
        if (x, y) != start
    ]


def throw_in_squares(edition: str, total: int) -> int:
    """How far from the edge square a throw-in comes down, for this total of its 2d6."""
    return total - EDITIONS[edition].throw_in_counts_the_edge


def usual_throw_in(edition: str, near: Square) -> Square:
    """Where an average one comes down: straight in from the nearest edge, or from the corner."""
    squares = throw_in_squares(edition, _AVERAGE_OF_2D6)
    to_end, to_side = min(near.x, LENGTH - 1 - near.x), min(near.y, WIDTH - 1 - near.y)
    x = squares if near.x == to_end else LENGTH - 1 - squares
    y = squares if near.y == to_side else WIDTH - 1 - squares
    return Square(x if to_end <= to_side else near.x, y if to_side <= to_end else near.y)


def on_arrival(position: Position, square: Square | None, flight: Flight) -> BallFate:
    """When it comes down in play. A kick that goes out is a touchback, and is not asked about."""
    if square is None:
        return BallFate.THROWN_IN
    piece = next((piece for piece in position.pieces if piece.square == square), None)
    if piece is None:
        return BallFate.RESTS if flight == Flight.BOUNCE else BallFate.BOUNCES
    return BallFate.TO_BE_CAUGHT if can_catch(piece) else BallFate.BOUNCES


def can_catch(piece: Piece) -> bool:
    return piece.has_tackle_zone and not piece.skills & CANNOT_HOLD_THE_BALL
