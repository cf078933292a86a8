"""Where dice can take the ball, and what follows when it comes down."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

from luckstats.games.blood_bowl import after, ball, kickoff, rerolls
from luckstats.games.blood_bowl.ball import DIRECTIONS, shifted
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.pushes import from_halfway
from luckstats.luck.stakes.tree import Chance, Leaf, Node
from luckstats.model import LENGTH, TURNS_A_HALF, WIDTH, Flight, Kind, Piece, Position, Square

_ACROSS_FIRST = sorted(DIRECTIONS, key=lambda way: (abs(way[0]), abs(way[1])))
WaysBySquare = Mapping[Square | None, int]
"""How many throws of the dice end on each square. None is off the pitch."""
ByOutcome = Mapping[str, tuple[int, Node]]
"""How many throws of the dice give each outcome, and what it leads to."""


def deviation_ways(start: Square, faces: int = 6) -> WaysBySquare:
    distances = range(1, faces + 1)
    return Counter(shifted(start, way, far) for way in DIRECTIONS for far in distances)


@lru_cache(maxsize=2048)  # enough for each square and number of scatters
def scatter_ways(start: Square | None, squares: int) -> WaysBySquare:
    """A ball that leaves the pitch scatters no further."""
    if start is None or not squares:
        return {start: len(DIRECTIONS) ** squares}
    ways: Counter[Square | None] = Counter()
    for square in ball.bounce_squares(start):
        ways.update(scatter_ways(square, squares - 1))
    return ways


def grouped(ways: WaysBySquare, name: Callable[[Square | None], str]) -> dict[str, WaysBySquare]:
    groups: defaultdict[str, dict[Square | None, int]] = defaultdict(dict)
    for square, count in ways.items():
        groups[name(square)][square] = count
    return dict(groups)


def middle(ways: WaysBySquare) -> Square | None:
    """The square nearest to the average of these squares, which stands for them all."""
    on = {square: count for square, count in ways.items() if square}
    if len(on) < 2:
        return next(iter(on), None)
    total = sum(on.values())
    x = sum(square.x * count for square, count in on.items()) / total
    y = sum(square.y * count for square, count in on.items()) / total
    return min(
        on, key=lambda at: (round((at.x - x) ** 2 + (at.y - y) ** 2, 9), from_halfway(at), at.y)
    )


def evenly(nodes: Iterable[Node]) -> Node:
    each = list(nodes)
    return each[0] if len(each) == 1 else Chance(tuple((1 / len(each), node) for node in each))


def first_turn(position: Position) -> Position:
    """The turn that follows a kickoff: the receivers', unless they have none left."""
    side = position.receiving or 0
    return after.turn_started(position, 1 - side if position.turns[side] >= TURNS_A_HALF else side)


class Landing:
    """The nodes for one flight of the ball. Outcomes that end alike share their leaves."""

    def __init__(self, position: Position, flight: Flight) -> None:
        self.position, self._flight = position, flight
        self.occupants = {piece.square: piece for piece in position.pieces if piece.square}
        self._resting: dict[Square, Leaf] = {}
        self._within_a_bounce: list[Square] = []

    def then(self, position: Position) -> Position:
        """How play goes on once the ball is held or at rest."""
        return position

    def is_out(self, square: Square | None) -> bool:
        return square is None

    def out(self) -> Node:
        """What follows when the ball has left play."""
        raise NotImplementedError

    def at(self, square: Square | None) -> Node:
        if square is None or self.is_out(square):
            return self.out()
        piece = self.occupants.get(square)
        if piece is None:
            return self.rests(square)
        dropped = self.bounces_on(square)
        if not ball.can_catch(piece):
            return dropped
        fails = (Board(self.position).catch(piece, square, self._flight).target - 1) / 6
        if rerolls.skill_for(Kind.CATCH, piece.skills):
            fails *= fails
        return Chance(((1 - fails, self.held(piece)), (fails, dropped)))

    def held(self, piece: Piece) -> Leaf:
        return Leaf(self.then(after.ball_held(self.position, piece.player)))

    def rests(self, square: Square) -> Leaf:
        if square not in self._resting:
            loose = self._loose
            self._resting[square] = Leaf(after.ball_loose(loose, square) if loose.ball else loose)
        return self._resting[square]

    def bounces_on(self, square: Square) -> Node:
        """A further bounce, to free squares that have leaves. Rough, as it gets its own stake."""
        near = [self.rests(at) for at in self._within_a_bounce if at.steps_to(square) == 1]
        return evenly(near) if near else self.rests(self.free_square(square))

    def free_square(self, near: Square) -> Square:
        """The nearest square on which the ball can lie."""
        inwards = 1 if near.x < LENGTH // 2 else -1  # so that both ends are treated alike
        for distance in range(LENGTH):
            for x, y in _ACROSS_FIRST:
                square = shifted(near, (x * inwards, y), distance)
                if square and square not in self.occupants and not self.is_out(square):
                    return square
        return near

    def bounce(self, start: Square) -> ByOutcome:
        groups = grouped(scatter_ways(start, 1), self.outcome)
        self._within_a_bounce = [
            square
            for square in ball.bounce_squares(start)
            if square and square not in self.occupants and not self.is_out(square)
        ]
        return {name: (sum(ways.values()), self.at(middle(ways))) for name, ways in groups.items()}

    def outcome(self, square: Square | None) -> str:
        return "out" if square is None or self.is_out(square) else f"{square.x},{square.y}"

    @cached_property
    def _loose(self) -> Position:
        return self.then(after.ball_loose(self.position, Square(0, 0)))


class KickLanding(Landing):
    """The landing of a kick, where a ball that leaves the receivers' half is a touchback."""

    def __init__(self, position: Position, flight: Flight = Flight.KICK) -> None:
        super().__init__(position, flight)
        self.receiving = position.receiving or 0

    def then(self, position: Position) -> Position:
        return first_turn(position)

    def is_out(self, square: Square | None) -> bool:
        return kickoff.is_touchback(square, self.receiving)

    def out(self) -> Node:
        return Leaf(self.then(self.with_ball(None)))

    def with_ball(self, square: Square | None) -> Position:
        """The position with the ball on or near this square, or handed over for a touchback."""
        if square is None or self.is_out(square):
            takers = [
                ("sure_hands" in piece.skills, kickoff.depth(at, self.receiving), piece.player)
                for at, piece in self.occupants.items()
                if piece.side == self.receiving and ball.can_catch(piece)
            ]
            if takers:
                return after.ball_held(self.position, max(takers)[-1])
            square = middle_of_the_half(self.receiving)
        return after.ball_loose(self.position, self.free_square(square))


def middle_of_the_half(side: int) -> Square:
    return Square(LENGTH // 4 + side * (LENGTH // 2), WIDTH // 2)
