"""Where a pushed player goes. The coach's choice is not known, so these make a sensible one."""

from functools import cache

from luckstats.games.blood_bowl.ball import bounce_squares, direction
from luckstats.model import END_ZONES, LENGTH, WIDTH, Piece, Position, Square


def push(position: Position, attacker: Piece, defender: Piece) -> Square | None:
    """The square that the defender is pushed to: straight back if free, and None for the crowd.

    An occupied square is a chain push. Where that is blocked too, the defender stays put.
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
        return None if None in squares else _chain(position, attacker, defender, squares)
    if position.carrier == defender.player:
        return min(free, key=lambda square: scores(defender, square))
    return free[0]


def pushed_on(position: Position, start: Square, piece: Piece) -> Square | None:
    """Where a chain push from `start` takes a player, if they give way and a square is free."""
    if piece.square is None or piece.rooted or "stand_firm" in piece.skills:
        return None
    taken = {each.square for each in position.pieces}
    free = [at for at in _behind(start, piece.square) if at and at not in taken]
    pick = min if piece.side == position.active else max
    return pick(free, key=lambda at: _squares_to_end_zone(piece, at), default=None)


def _chain(
    position: Position, attacker: Piece, defender: Piece, squares: list[Square | None]
) -> Square | None:
    """The square whose player the attacker most wants pushed on: a team-mate, up the pitch."""
    gains: dict[Square | None, int] = {}
    occupants = {piece.square: piece for piece in position.pieces}
    for square in squares:
        piece = occupants[square]
        if square and defender.square and (to := pushed_on(position, defender.square, piece)):
            forward = _squares_to_end_zone(piece, square) - _squares_to_end_zone(piece, to)
            gains[square] = forward if piece.side == attacker.side else 0
            if position.carrier == defender.player and scores(defender, square):
                gains[square] = -LENGTH  # only if there is no other way
    return max(gains, key=gains.__getitem__, default=defender.square)


def can_follow_up(attacker: Piece, defender: Piece) -> bool:
    return not attacker.rooted and "fend" not in defender.skills


def from_halfway(square: Square) -> float:
    """The distance from the halfway line. It breaks ties alike from either end of the pitch."""
    return abs(square.x - (LENGTH - 1) / 2)


def _squares_to_end_zone(piece: Piece, square: Square) -> int:
    return abs(END_ZONES[piece.side] - square.x)


def scores(carrier: Piece, square: Square) -> bool:
    return square.x == END_ZONES[carrier.side]


def free_beside(position: Position, square: Square) -> list[Square]:
    taken = {piece.square for piece in position.pieces}
    free = [at for at in bounce_squares(square) if at and at not in taken]
    return sorted(free, key=lambda at: (from_halfway(at), at.x != square.x))


def nearest_free(position: Position, square: Square) -> Square | None:
    """The square itself if it is free, or else a free one beside it."""
    if all(piece.square != square for piece in position.pieces):
        return square
    return next(iter(free_beside(position, square)), None)


@cache
def _behind(attacker: Square, defender: Square) -> list[Square | None]:
    """The three squares of a push: first straight back, then the one nearer a sideline."""
    dx, dy = direction(attacker, defender)
    aside = [(dx, 0), (0, dy)] if dx and dy else [(dx or way, dy or way) for way in (-1, 1)]
    squares = [Square(defender.x + x, defender.y + y) for x, y in ((dx, dy), *aside)]
    squares[1:] = sorted(squares[1:], key=lambda at: (-abs(at.y - WIDTH // 2), from_halfway(at)))
    return [at if 0 <= at.x < LENGTH and 0 <= at.y < WIDTH else None for at in squares]
