"""The dice of a loose ball in a turn: bounces, stray passes and throw-ins."""

from collections.abc import Iterator, Sequence

from luckstats.games.blood_bowl import after, ball
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.luck.stakes.outcomes import landing
from luckstats.luck.stakes.outcomes.complete_positions import PositionCompleter
from luckstats.luck.stakes.outcomes.landing import ByOutcome, Landing
from luckstats.luck.stakes.outcomes.nodes import Scene
from luckstats.luck.stakes.outcomes.passes import THROWN
from luckstats.luck.stakes.tree import Branch, Node, Throw
from luckstats.model import (
    LENGTH,
    WIDTH,
    Activation,
    BallMove,
    Drift,
    Event,
    Flight,
    Kind,
    Match,
    Position,
    Roll,
    Square,
    Turn,
)

_THROW_IN_LENGTHS = {"short": range(2, 6), "middling": range(6, 9), "long": range(9, 13)}


def throws(match: Match, completer: PositionCompleter) -> list[Throw]:
    found = []
    turn, action_began = -1, 0
    for at, event in enumerate(match.events):
        if isinstance(event, Turn | Activation):
            turn, action_began = turn + isinstance(event, Turn), at
        elif isinstance(event, BallMove) and event.position.active is not None:
            action = match.events[action_began : at + 1]
            rolls = match.rolls[action[0].after : event.after]
            # By the last roll, since whether this turn has another one depends on these dice.
            position = completer.complete(event.position, event.after - 1)
            place = _TurnLanding(position, event, action, rolls)
            if event.how == Flight.THROW_IN:
                kind, what, dice = "throw_in", "", _throw_in(place, event, match, at)
            elif event.how == Flight.BOUNCE and event.start:
                kind, what, dice = (
                    "bounce",
                    "",
                    (place.bounce(event.start), place.outcome(event.to)),
                )
            else:
                kind, what, dice = "bounce", "stray_pass", _stray_pass(place, event)
            if dice and dice[1] in dice[0]:
                branches = tuple(Branch(name, *rest) for name, rest in dice[0].items())
                found.append(
                    Throw(kind, event.side, branches, dice[1], max(turn, 0), event.after, what=what)
                )
    return found


class _TurnLanding(Landing):
    """A landing during a turn. Only the action so far decides whether the turn is over."""

    def __init__(
        self, position: Position, move: BallMove, action: Sequence[Event], rolls: Sequence[Roll]
    ) -> None:
        super().__init__(position, move.how)
        self._from = move.start
        self._thrown = any(
            isinstance(event, BallMove)
            and event.how in THROWN
            and event.position.possession == position.active
            for event in action
        )
        """Whether the ball was passed or handed off: the turn ends unless a team-mate holds it."""
        self._turnover = Scene(position, rolls).turn_is_over() or (
            not self._thrown and _had_the_ball(position.active, action[0], rolls)
        )

    def then(self, position: Position) -> Position:
        if after.has_scored(position):
            return after.touchdown(position)
        if self._turnover or (self._thrown and position.possession != position.active):
            return after.turn_ended(position)
        return position

    def out(self) -> Node:
        """Where a usual throw-in comes down. Rough, as the throw-in gets its own stake."""
        start = self.position.aim if self._flight == Flight.STRAY_PASS else self._from
        square = ball.usual_throw_in(self.position.edition, start or Square(LENGTH // 2, 0))
        return self.rests(self.free_square(square))


def _had_the_ball(side: int | None, start: Event, rolls: Sequence[Roll]) -> bool:
    """Whether the side held the ball at any time in the action that began with `start`."""
    earlier = [roll.position for roll in rolls if roll.position]
    if isinstance(start, Activation):
        earlier.append(start.position)
    return any(position.possession == side for position in earlier)


def _stray_pass(place: Landing, move: BallMove) -> tuple[ByOutcome, str] | None:
    origin = move.position.aim if move.drift == Drift.SCATTER else move.start
    if move.how != Flight.STRAY_PASS or move.drift is None or origin is None:
        return None

    def name(square: Square | None) -> str:
        if square is None or (
            square in place.occupants and ball.can_catch(place.occupants[square])
        ):
            return place.outcome(square)
        x, y = ball.direction(origin, square)
        return f"towards {x},{y}"

    scatters = move.drift == Drift.SCATTER
    ways = landing.scatter_ways(origin, 3) if scatters else landing.deviation_ways(origin)
    groups = landing.grouped(ways, name).items()
    outcomes = {key: (sum(own.values()), place.at(landing.middle(own))) for key, own in groups}
    return outcomes, name(move.to)


def _throw_in(
    place: Landing, move: BallMove, match: Match, at: int
) -> tuple[ByOutcome, str] | None:
    """Three directions, and three lengths. A corner has no stake, as games differ on its edge."""
    start = move.start
    roll = match.rolls[move.after] if move.after < len(match.rolls) else None
    if start is None or roll is None or roll.kind != Kind.THROW_IN or len(roll.dice) != 3:
        return None
    if start.x in (0, LENGTH - 1) and start.y in (0, WIDTH - 1):
        return None
    x, y = _inwards(start)
    directions = {"left": (x + y, y - x), "straight": (x, y), "right": (x - y, y + x)}
    squares = {
        length: ball.throw_in_squares(place.position.edition, totals[len(totals) // 2])
        for length, totals in _THROW_IN_LENGTHS.items()
    }
    outcomes = {
        f"{way}, {length}": (
            sum(TWO_DICE_WAYS[total] for total in totals),
            _comes_down(place, ball.shifted(start, direction, squares[length])),
        )
        for way, direction in directions.items()
        for length, totals in _THROW_IN_LENGTHS.items()
    }
    # Games number the two slants differently, so the ball's own path tells them apart.
    end = move.to or next(_later_starts(match.events[at + 1 :]), start)
    to_the_right = (end.y - start.y) * x - (end.x - start.x) * y > 0
    way = "straight" if roll.dice[0] in (3, 4) else "right" if to_the_right else "left"
    length = next(key for key, totals in _THROW_IN_LENGTHS.items() if sum(roll.dice[1:]) in totals)
    return outcomes, f"{way}, {length}"


def _comes_down(place: Landing, square: Square | None) -> Node:
    """The ball at rest. The square stands for several, so no player on it gets to catch."""
    return place.rests(place.free_square(square)) if square else place.out()


def _later_starts(events: Sequence[Event]) -> Iterator[Square]:
    return (event.start for event in events if isinstance(event, BallMove) and event.start)


def _inwards(square: Square) -> tuple[int, int]:
    """The direction that leads away from the nearest edge."""
    gaps = {
        (0, 1): square.y,
        (0, -1): WIDTH - 1 - square.y,
        (1, 0): square.x,
        (-1, 0): LENGTH - 1 - square.x,
    }
    return min(gaps, key=gaps.__getitem__)
