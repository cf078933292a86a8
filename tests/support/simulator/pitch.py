"""The board of a simulated match, and the ways to move things on it."""

from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

LENGTH, WIDTH = 26, 15
END_ZONES = (25, 0)
FORWARDS = (1, -1)
"""Home plays from left to right."""

_OFFSETS = sorted(product(range(-6, 7), repeat=2), key=lambda step: step[0] ** 2 + step[1] ** 2)
_SQUARES_USED = {"step": 1, "stand_up": 3, "blitz_block": 1}
_LONGEST_DETOUR = 6


class Spot(NamedTuple):
    state: str = "reserves"
    square: tuple | None = None
    can_act: bool = False


class Move(NamedTuple):
    player: object
    how: str
    """step, stand_up, blitz_block, push or follow_up. Or free, for one who is not acting and is
    put where an event needs them: no game has such a move, so a file shows only the new square."""
    start: tuple
    to: tuple
    board: "Board"
    """Just after it."""

    @property
    def squares(self):
        return _SQUARES_USED.get(self.how, 0)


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
    moves: list = field(default_factory=list, compare=False, repr=False)
    """Those made since they were last taken."""

    def copy(self):
        return replace(self, spots=dict(self.spots), moves=[])

    def take_moves(self):
        moves, self.moves = tuple(self.moves), []
        return moves

    def square(self, player):
        return self.spots[player].square

    def standing(self, side):
        spots = self.spots.items()
        return [player for player, spot in spots if (player.side, spot.state) == (side, "standing")]

    def put(self, player, state, square=None):
        """The acting player gets up and walks there, square by square."""
        was, start, _ = self.spots[player]
        if start and square and player == self.acting and state == "standing":
            if was != "standing":
                self.move(player, "stand_up", start)
            for step in self.path(start, square):
                self.move(player, "step", step)
        elif start and square and start != square:
            self.move(player, "free", square, state)
        else:
            self.place(player, state, square)

    def move(self, player, how, to, state="standing"):
        start = self.square(player)
        self.place(player, state, to)
        self.moves.append(Move(player, how, start, to, self.copy()))

    def path(self, start, goal):
        """The squares entered: round players and the ball, or through them if hemmed in."""
        taken = {spot.square for spot in self.spots.values()} | {self.ball}
        queue, seen = [(0, 0, 0, (start,))], {start}
        while True:
            _, _, cost, path = heappop(queue)
            if path[-1] == goal:
                return path[1:]
            for dx, dy in _OFFSETS[1:9]:
                x, y = square = path[-1][0] + dx, path[-1][1] + dy
                open_to_all = 0 < x < LENGTH - 1 and 0 <= y < WIDTH
                if square not in seen and (open_to_all or square == goal):
                    seen.add(square)
                    so_far = cost + (_LONGEST_DETOUR if square in taken and square != goal else 1)
                    off = abs(goal[0] - x) + abs(goal[1] - y)
                    heappush(queue, (so_far + steps(square, goal), off, so_far, (*path, square)))

    def place(self, player, state, square):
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
