"""What happened on the pitch in a play or an activation, apart from its dice."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from luckstats.model import (
    Activation,
    Event,
    Kickoff,
    Kind,
    Match,
    Position,
    Roll,
    Turn,
)


class PlayEvents(NamedTuple):
    before: Position | None
    """The position when the first player was activated, or failing that before the first roll."""
    events: tuple[Event, ...]
    after: Position | None
    """The position when the next activation or turn began. None if the drive ended first."""


def around(match: Match, rolls: Sequence[Roll]) -> PlayEvents:
    """The events around these rolls, from the first step to the last bounce or catcher's step."""
    events, first, last = match.events, rolls[0], rolls[-1]
    start = bisect_right(events, first.index, key=lambda event: event.after)
    before = first.position
    for at in reversed(range(start)):
        event = events[at]
        if isinstance(event, Activation | Turn | Kickoff):
            if isinstance(event, Activation) and before and event.player == before.acting:
                start, before = at, event.position
            break

    catchers = {roll.player for roll in rolls if roll.kind == Kind.CATCH}
    for at in range(bisect_left(events, last.index + 1, key=lambda e: e.after), len(events)):
        event = events[at]
        if isinstance(event, Kickoff):
            return PlayEvents(before, events[start:at], None)
        if isinstance(event, Activation | Turn) and not _runs_on(match, event, catchers):
            return PlayEvents(before, events[start:at], event.position)
    return PlayEvents(before, events[start:], None)


def _runs_on(match: Match, event: Activation | Turn, catchers: set[str | None]) -> bool:
    """Whether the player who has just caught the ball moves off with it, and throws no dice."""
    if not isinstance(event, Activation) or event.player not in catchers:
        return False
    following = match.rolls[event.after].position if event.after < len(match.rolls) else None
    throws = following and (following.acting, following.turns) == (
        event.player,
        event.position.turns,
    )
    return event.player == event.position.carrier and not throws
