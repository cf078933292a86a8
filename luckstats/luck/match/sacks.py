"""What a block did that its outcome doesn't say. "Push" is any block that hurts nobody."""

from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto

from luckstats.luck.match.plays import FOLLOWS
from luckstats.model import (
    Activation,
    BallMove,
    BlockOutcome,
    Cause,
    Choice,
    ChoiceType,
    Event,
    Face,
    Flight,
    Kickoff,
    Kind,
    Match,
    Roll,
    Turn,
)

_IN_A_BLOCK = FOLLOWS | {Kind.ARMOUR, Kind.SHADOWING}


class Sack(Enum):
    KNOCKED_DOWN = auto()
    WRESTLED = auto()
    STRIPPED = auto()
    INTO_THE_CROWD = auto()


def sack(match: Match, block: Roll) -> Sack | None:
    """How this block, given by its first throw, took the ball from its carrier, if it did."""
    position = block.position
    if not (block.faces and position and block.opponent and position.carrier == block.opponent):
        return None
    if not _ball_came_loose(match, block):
        return None
    if block.result in (BlockOutcome.KNOCKDOWN, BlockOutcome.BOTH_DOWN):
        return Sack.KNOCKED_DOWN
    if any(roll.cause == Cause.CROWD for roll in _rolls_of(match, block)):
        return Sack.INTO_THE_CROWD
    return Sack.WRESTLED if face_taken(match, block) == Face.BOTH_DOWN else Sack.STRIPPED


def face_taken(match: Match, block: Roll) -> str | None:
    """The face that was picked. None if the record doesn't say and the dice leave a choice."""
    for event in _events_of(match, block):
        if isinstance(event, Choice) and event.what == ChoiceType.BLOCK_DIE:
            return event.name
    faces = set([roll for roll in _rolls_of(match, block) if roll.faces][-1].faces)
    return faces.pop() if len(faces) == 1 else None


def _ball_came_loose(match: Match, block: Roll) -> bool:
    then = block.position
    assert then is not None
    later = match.rolls[_rolls_of(match, block)[-1].index + 1 :]
    now = later[0].position if later else None
    for event in _events_of(match, block):
        if isinstance(event, BallMove) and event.how in (Flight.BOUNCE, Flight.THROW_IN):
            return True
        if isinstance(event, Activation | Turn):
            now = event.position
    if now is None or now.active is None or (now.half, now.score) != (then.half, then.score):
        return block.result == BlockOutcome.KNOCKDOWN
    return now.carrier != then.carrier


def _rolls_of(match: Match, block: Roll) -> list[Roll]:
    """The block's first throw, with its rerolls and its damage."""
    rolls = [block]
    for roll in match.rolls[block.index + 1 :]:
        if not (roll.reroll or roll.kind in _IN_A_BLOCK):
            break
        rolls.append(roll)
    return rolls


def _events_of(match: Match, block: Roll) -> Iterator[Event]:
    """The block's events, up to the next activation, turn, or roll that is not its own."""
    end = _rolls_of(match, block)[-1].index + 1
    first = bisect_right(match.events, block.index, key=lambda event: event.after)
    for event in match.events[first:]:
        if event.after > end or isinstance(event, Kickoff):
            return
        yield event
        if isinstance(event, Activation | Turn):
            return
