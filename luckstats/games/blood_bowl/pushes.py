"""Where a pushed player goes. The coach's choice is not known, so these make a sensible one."""

from functools import cache

from luckstats.games.blood_bowl.ball import bounce_squares
from luckstats.model import END_ZONES, LENGTH, WIDTH, Piece, Position, Square


def push(position: Position, attacker: Piece, defender: Piece) -> Square | None:
    """Straight back if that is free, and None for the crowd.

    A push into other players is not followed up: the defender is left where they are.
    """
    start = defender.square
    if start is None or attacker.square is None:
        return start
    taken = {piece.square for piece in position.pieces}
    squares = _behind(attacker.square, start)
    free = [square for square in squares if square and square not in taken]
    if not free and "sidestep" in defender.skills and "grab" not in attacker.skills:
        free = free_beside(position, start)
    if not free:
        return None if None in squares else start
    if position.carrier == defender.player:
        return min(free, key=lambda square: scores(defender, square))
    return free[0]


def scores(carrier: Piece, square: Square) -> bool:
    return square.x == END_ZONES[carrier.side]


def free_beside(position: Position, square: Square) -> list[Square]:
    taken = {piece.square for piece in position.pieces}
    return [at for at in bounce_squares(square) if at and at not in taken]


def nearest_free(position: Position, square: Square) -> Square | None:
    """That square, or else one beside it."""
    if all(piece.square != square for piece in position.pieces):
        return square
    return next(iter(free_beside(position, square)), None)


@cache
def _behind(attacker: Square, defender: Square) -> list[Square | None]:
    """The three squares: the one straight back, and then the one nearer a sideline."""
    dx = (defender.x > attacker.x) - (defender.x < attacker.x)
    dy = (defender.y > attacker.y) - (defender.y < attacker.y)
    aside = [(dx, 0), (0, dy)] if dx and dy else [(dx or way, dy or way) for way in (-1, 1)]
    aside.sort(key=lambda step: -abs(defender.y + step[1] - WIDTH // 2))
    squares = [Square(defender.x + x, defender.y + y) for x, y in ((dx, dy), *aside)]
    return [at if 0 <= at.x < LENGTH and 0 <= at.y < WIDTH else None for at in squares]
