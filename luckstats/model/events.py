"""What happened between the rolls: turns, drives, touchdowns, and who came and went."""

from dataclasses import dataclass, field
from enum import auto

from luckstats.model.names import Name
from luckstats.model.position import PlayerState, Position


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    side: int
    after: int
    """How many of the match's rolls came before it."""
    half: int = 0
    turn: int = 0
    """Counted through the match, as on a roll."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kickoff(Event):
    """A drive starts. `side` kicks."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn(Event):
    """A side's turn starts, whether or not it will have any dice."""

    position: Position = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Touchdown(Event):
    player: str | None = None
    position: Position | None = field(default=None, repr=False)
    """With the scorer in the end zone, and the score as it was before."""


class TurnoverCause(Name):
    FAILED_ROLL = auto()
    SENDING_OFF = auto()
    OTHER = auto()
    """The game called a turnover that no roll of that side explains, such as an interception."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Turnover(Event):
    cause: TurnoverCause
    roll: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Departure(Event):
    """One of `side`'s players leaves the pitch during a drive, or is sent off after it."""

    player: str | None
    to: PlayerState
    roll: int | None = None


class Remedy(Name):
    REGENERATION = auto()
    APOTHECARY = auto()
    KO_ROLL = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Recovery(Event):
    """One of `side`'s players is fit to play again."""

    player: str | None
    by: Remedy
    roll: int | None = None


@dataclass(frozen=True, slots=True)
class Drive:
    """From a kickoff to a touchdown, or to the end of the half."""

    kickoff: Kickoff
    events: tuple[Event, ...]
    """Up to the next kickoff, so with the KO rolls that follow the drive."""

    @property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(event for event in self.events if isinstance(event, Turn))

    @property
    def touchdown(self) -> Touchdown | None:
        return next((event for event in self.events if isinstance(event, Touchdown)), None)
