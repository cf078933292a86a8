"""Why the win chance moved far in a turn: the dice, a play that the record shows, or unknown."""

from enum import Enum, auto
from typing import NamedTuple

from luckstats.games.blood_bowl import routes
from luckstats.games.blood_bowl.board_arrays import BoardArrays
from luckstats.luck.match.moments import KeyMoment
from luckstats.luck.match.story import Story, TeamTurn, for_side, side_of
from luckstats.luck.stakes.threats import threats
from luckstats.model import (
    END_ZONES,
    TURNS_A_HALF,
    Departure,
    Piece,
    PlayerState,
    Position,
    Touchdown,
)

LARGE = 0.10
"""A move of the win chance, from one turn's start to the next, that needs a reason."""

_WORTH_TELLING = 0.25
"""The share of a move that the dice, or the rest, must have to be given as a reason."""
_SMALL_REST = 0.05
_MOST_MOMENTS = 2
_A_GOOD_CHANCE = 1 / 3
_A_LONG_RUN = 5


class Change(Enum):
    """What the record shows, other than dice, that went the way of a move."""

    TOUCHDOWN = auto()
    SCORED_TOO_SOON = auto()
    TIME_RAN_OUT = auto()
    SENT_OFF = auto()
    TOO_FAR_FOR_THE_CLOCK = auto()
    INTO_RANGE = auto()
    OUT_OF_RANGE = auto()
    OUT_OF_REACH = auto()
    WITHIN_REACH = auto()
    NO_EASY_SCORE = auto()
    GOT_THE_BALL = auto()
    LOST_THE_BALL = auto()
    LEFT_THE_BALL = auto()
    NO_SACK = auto()
    GAINED_GROUND = auto()
    UNKNOWN = auto()


class LargeMove(NamedTuple):
    """A large move of the win chance in one turn. Sizes are as the gainer sees them."""

    turn: int
    """The turn's place in `Story.turns`."""
    gainer: int
    size: float
    dice: float
    by_dice: bool
    """Whether the dice are among its reasons."""
    moments: tuple[KeyMoment, ...]
    """The moments that carry most of the dice's part. Empty if it was many small rolls."""
    change: Change | None
    """None if the dice account for it, though a touchdown is always told."""


def large_moves(story: Story) -> list[LargeMove]:
    return [
        _explained(story, at)
        for at, turn in enumerate(story.turns)
        if round(abs(turn.chance_after - turn.chance), 2) >= LARGE
    ]


def _explained(story: Story, at: int) -> LargeMove:
    turn = story.turns[at]
    move = turn.chance_after - turn.chance
    gainer, size = side_of(move), abs(move)
    dice = for_side(gainer, turn.swing)
    by_dice = dice >= _WORTH_TELLING * size
    following = story.turns[at + 1].turn.position if at + 1 < len(story.turns) else None
    is_all_dice = size - dice < max(_WORTH_TELLING * size, _SMALL_REST)
    change: Change | None = _change(turn, following, gainer)
    if change == Change.TIME_RAN_OUT and following is None and story.result is None:
        change = Change.UNKNOWN  # play stopped with time on the clock
    if is_all_dice and change != Change.TOUCHDOWN:
        change = None
    moments = _most_of(dice, turn, gainer) if by_dice else ()
    return LargeMove(at, gainer, size, dice, by_dice, moments, change)


def _most_of(dice: float, turn: TeamTurn, gainer: int) -> tuple[KeyMoment, ...]:
    best = sorted(turn.moments, key=lambda moment: -round(for_side(gainer, moment.swing), 12))
    for count in range(1, _MOST_MOMENTS + 1):
        if sum(for_side(gainer, moment.swing) for moment in best[:count]) > dice / 2:
            return tuple(moment for moment in turn.moments if moment in best[:count])
    return ()


def _change(turn: TeamTurn, now: Position | None, gainer: int) -> Change:
    then, loser = turn.turn.position, 1 - gainer
    if scored := [event.side for event in turn.events if isinstance(event, Touchdown)]:
        if gainer in scored:
            return Change.TOUCHDOWN
    elif now is None or (now.half > then.half and then.possession == loser):
        return Change.TIME_RAN_OUT
    departures = [event for event in turn.events if isinstance(event, Departure)]
    if any((e.side, e.to, e.roll) == (loser, PlayerState.SENT_OFF, None) for e in departures):
        return Change.SENT_OFF
    if now is None or now.half > then.half:
        return Change.UNKNOWN
    if scored:
        return Change.SCORED_TOO_SOON if turns_left(now, gainer) > 1 else Change.UNKNOWN
    return _change_of_threat(then, now, gainer) or _change_of_ball(then, now, gainer)


def _change_of_threat(then: Position, now: Position, gainer: int) -> Change | None:
    loser = 1 - gainer
    if now.possession == gainer:
        if _is_in_range(now, gainer) and not _is_in_range(then, gainer):
            return Change.INTO_RANGE
        if now.active == loser and _sack_chance(now) == 0:
            return Change.OUT_OF_REACH
    elif now.possession == loser:
        if _is_too_far(now, loser) and not _is_too_far(then, loser):
            return Change.TOO_FAR_FOR_THE_CLOCK
        if _is_in_range(then, loser) and not _is_in_range(now, loser):
            return Change.OUT_OF_RANGE
        if now.active == gainer and (_sack_chance(now) or 0) >= _A_GOOD_CHANCE:
            return Change.WITHIN_REACH
        if now.active == loser and turns_left(now, loser) == 1 and _is_hard_to_score(now):
            return Change.NO_EASY_SCORE
    return None


def _change_of_ball(then: Position, now: Position, gainer: int) -> Change:
    loser = 1 - gainer
    if now.possession == gainer != then.possession:
        return Change.GOT_THE_BALL
    if now.possession is None and then.possession == loser:
        return Change.LOST_THE_BALL
    if now.possession is None and then.possession is None and then.active == loser:
        return Change.LEFT_THE_BALL
    if now.possession == gainer and now.ball and then.ball:
        goal = END_ZONES[gainer]
        if abs(goal - then.ball.x) - abs(goal - now.ball.x) >= _A_LONG_RUN:
            return Change.GAINED_GROUND
        is_urgent = _is_in_range(now, gainer) or (_sack_chance(then) or 0) >= _A_GOOD_CHANCE
        if then.active == loser and then.carrier == now.carrier and is_urgent:
            return Change.NO_SACK
    return Change.UNKNOWN


def _carrier(position: Position, side: int) -> Piece | None:
    return position.piece(position.carrier) if position.possession == side else None


def _turns_to_score(position: Position, side: int) -> int | None:
    """The turns that the side's carrier needs, running flat out with nobody in the way."""
    carrier = _carrier(position, side)
    if carrier is None or carrier.square is None:
        return None
    reach = max(carrier.movement, 0) + routes.most_rushes(carrier)
    return -(-abs(END_ZONES[side] - carrier.square.x) // reach)


def turns_left(position: Position, side: int) -> int:
    """The side's turns left in this half, counting one that is starting."""
    return TURNS_A_HALF - position.turns[side] + (position.active == side)


def _is_in_range(position: Position, side: int) -> bool:
    return _turns_to_score(position, side) == 1 and turns_left(position, side) > 0


def _is_too_far(position: Position, side: int) -> bool:
    return (_turns_to_score(position, side) or 0) > turns_left(position, side)


def _is_hard_to_score(position: Position) -> bool:
    """Whether a score is unlikely in the turn that is starting. False if no moves were stored."""
    if routes.carrier_of(position) is None or position.active is None:
        return False
    return bool(threats(BoardArrays([position])).score_now[position.active, 0] < _A_GOOD_CHANCE)


def _sack_chance(position: Position) -> float | None:
    """The best chance of freeing the ball. None for a match that was stored without its moves."""
    if routes.carrier_of(position) is None or position.active is None:
        return None
    return float(threats(BoardArrays([position])).sack_now[position.active, 0])
