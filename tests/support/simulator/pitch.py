"""The board of a simulated match, and the ways to move things on it."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

LENGTH, WIDTH = 26, 15
END_ZONES = (25, 0)
FORWARDS = (1, -1)
"""Home plays from left to right."""

_OFFSETS = sorted(product(range(-6, 7), repeat=2), key=lambda step: step[0] ** 2 + step[1] ** 2)


class Spot(NamedTuple):
    state: str = "reserves"
    square: tuple | None = None
    can_act: bool = False


@dataclass
class Board:
    spots: dict
    """By player."""
    half: int = 1
    turns: tuple = (0, 0)
    active: int | None = None
    acting: object = None
    score: tuple = (0, 0)
    receiving: int | None = None
    receives_next_half: int | None = None
    ball: tuple | None = None
    carrier: object = None
    rerolls: tuple = (4, 4)
    rerolled_this_turn: bool = False
    apothecaries: tuple = (1, 1)

    def copy(self):
        return replace(self, spots=dict(self.spots))

    def square(self, player):
        return self.spots[player].square

    def standing(self, side):
        spots = self.spots.items()
        return [player for player, spot in spots if (player.side, spot.state) == (side, "standing")]

    def put(self, player, state, square=None):
        """A carrier takes the ball along, or on going down leaves it where they fell."""
        before = self.spots[player]
        self.spots[player] = Spot(state, square, before.can_act and square is not None)
        if self.carrier == player:
            self.ball = square or before.square
            if state != "standing":
                self.carrier = None

    def stand(self, player, square=None):
        """One who is needed though off the pitch comes on at the halfway line."""
        self.put(player, "standing", square or self.square(player) or self.free_near((12, 0)))

    def lay_down(self, player, state="prone"):
        self.put(player, state, self.square(player) or self.free_near((12, 0)))

    def give_ball(self, player):
        self.carrier, self.ball = player, self.square(player)

    def free_squares(self, squares):
        """Those with no player and no ball, short of the end zones."""
        taken = {spot.square for spot in self.spots.values()} | {self.ball}
        return (
            s for s in squares if 0 < s[0] < LENGTH - 1 and 0 <= s[1] < WIDTH and s not in taken
        )

    def free_near(self, square):
        x, y = min(max(square[0], 1), LENGTH - 2), min(max(square[1], 0), WIDTH - 1)
        return next(self.free_squares((x + dx, y + dy) for dx, dy in _OFFSETS))

    def free_beside(self, square, towards):
        """The free neighbour of a square that is nearest to another. In a crush, one is cleared."""
        around = [(square[0] + dx, square[1] + dy) for dx, dy in _OFFSETS[1:9]]
        if not (free := list(self.free_squares(around))):
            bystander, spot = next(
                (player, spot)
                for player, spot in self.spots.items()
                if spot.square in around and player not in (self.acting, self.carrier)
            )
            self.put(bystander, spot.state, self.free_near(spot.square))
            return spot.square
        return min(free, key=lambda s: (s[0] - towards[0]) ** 2 + (s[1] - towards[1]) ** 2)

    def approach(self, player, square):
        """The player ends up standing next to the square."""
        self.stand(player)
        if steps(self.square(player), square) != 1:
            self.stand(player, self.free_beside(square, towards=self.square(player)))


def steps(start, end):
    return max(abs(start[0] - end[0]), abs(start[1] - end[1]))


def changed(pair, side, value):
    return (pair[0], value) if side else (value, pair[1])
