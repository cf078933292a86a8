"""Where the ball goes: directions, a pass's range, a bounce, a throw-in, and who can catch."""

from enum import IntEnum

from luckstats.games.blood_bowl.editions import EDITIONS, Edition
from luckstats.model import LENGTH, WIDTH, Piece, Square

CANNOT_HOLD_THE_BALL = frozenset({"no_hands", "no_ball"})
DIRECTIONS = tuple((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y)
_AVERAGE_OF_2D6 = 7


class Range(IntEnum):
    """A pass's range. Each needs one more on the die than the one before."""

    QUICK_PASS = 0
    SHORT_PASS = 1
    LONG_PASS = 2
    LONG_BOMB = 3

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


_REACH = {
    Range.QUICK_PASS: (3, 3, 2),
    Range.SHORT_PASS: (6, 6, 6, 6, 5),
    Range.LONG_PASS: (10, 10, 10, 9, 9, 8, 8, 7),
    Range.LONG_BOMB: (13, 13, 13, 12, 12, 11, 11, 10, 10, 9),
}
"""How many squares each band reaches one way, when the pass goes 0, 1, 2... the other way."""


def pass_range(edition: Edition, start: Square, to: Square) -> Range | None:
    """The range of a pass between two squares. None beyond the ruler's end."""
    near, far = sorted((abs(start.x - to.x), abs(start.y - to.y)))
    if (near, far) == (2, 13) and not edition.ruler_reaches_13_by_2:
        return None
    for band, reach in _REACH.items():
        if near < len(reach) and far <= reach[near]:
            return band
    return None


def shifted(start: Square, way: tuple[int, int], distance: int = 1) -> Square | None:
    """The square that lies `distance` steps away in this direction. None off the pitch."""
    x, y = start.x + way[0] * distance, start.y + way[1] * distance
    return Square(x, y) if 0 <= x < LENGTH and 0 <= y < WIDTH else None


def direction(start: Square, to: Square) -> tuple[int, int]:
    """One step from a square towards another: -1, 0 or 1 along the pitch, and across it."""
    return (to.x > start.x) - (to.x < start.x), (to.y > start.y) - (to.y < start.y)


def bounce_squares(start: Square) -> list[Square | None]:
    """The eight squares around `start`, which are equally likely. None is the crowd."""
    return [shifted(start, way) for way in DIRECTIONS]


def throw_in_squares(edition: str, total: int) -> int:
    """How far from the edge square a throw-in comes down, for this total of its 2d6."""
    return total - EDITIONS[edition].throw_in_counts_the_edge


def usual_throw_in(edition: str, near: Square) -> Square:
    """Where an average throw-in comes down: straight in from the nearest edge or the corner."""
    squares = throw_in_squares(edition, _AVERAGE_OF_2D6)
    to_end, to_side = min(near.x, LENGTH - 1 - near.x), min(near.y, WIDTH - 1 - near.y)
    x = squares if near.x == to_end else LENGTH - 1 - squares
    y = squares if near.y == to_side else WIDTH - 1 - squares
    return Square(x if to_end <= to_side else near.x, y if to_side <= to_end else near.y)


def can_catch(piece: Piece) -> bool:
    return piece.has_tackle_zone and not piece.skills & CANNOT_HOLD_THE_BALL
