"""What happened between the rolls: turns, moves, choices, and who came and went."""

from dataclasses import dataclass, field
from enum import auto

from luckstats.model.names import Name
from luckstats.model.position import Action, Flight, PlayerState, Position, Square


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
class Activation(Event):
    """A player starts to act, whether or not they will throw any dice."""

    player: str
    action: Action
    position: Position = field(repr=False)
    """The position before the player does anything, with the action not yet used up."""


class MoveType(Name):
    STEP = auto()
    LEAP = auto()
    STAND_UP = auto()
    BLITZ_BLOCK = auto()
    """The square of movement that a blitz's block costs. The player stays where they are."""
    PUSH = auto()
    FOLLOW_UP = auto()
    THROWN = auto()
    FREE = auto()
    """Any other move that uses no movement, as by Shadowing, Diving Tackle or a kickoff result."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Move(Event):
    """One of `side`'s players moves or is moved. It comes before the rolls that it calls for."""

    player: str
    how: MoveType = MoveType.STEP
    start: Square
    to: Square | None
    """None for the crowd."""
    squares: int = 1
    """The movement that it uses."""


class Drift(Name):
    """The dice that take a kick or a pass off its course."""

    SCATTER = auto()
    """Three squares, each by a d8, from where a pass was aimed."""
    DEVIATION = auto()
    """A d6 of squares in a d8's direction, from where a kick was aimed or from the thrower."""
    SHORT_DEVIATION = auto()
    """A deviation with a d3 in place of the d6."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BallMove(Event):
    """The ball leaves a square by itself, or is thrown. `side` is the active or the kicking one."""

    how: Flight
    start: Square | None
    """For a kick, where it was aimed."""
    to: Square | None
    """None if it leaves the pitch."""
    position: Position = field(repr=False)
    """The position before any dice that move the ball."""
    drift: Drift | None = None
    """A kick's or a stray pass's dice, if they alone decided `to` and any result would show."""


class ChoiceType(Name):
    BLOCK_DIE = auto()
    TEAM_REROLL = auto()
    SKILL = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice(Event):
    """`side` picks a block die, or uses or declines a reroll or a skill."""

    what: ChoiceType
    name: str = ""
    """The face that was picked, or the skill."""
    player: str | None = None
    used: bool = True


class KickoffEvent(Name):
    """Every edition's results on the kickoff table."""

    GET_THE_REF = auto()
    RIOT = auto()
    TIME_OUT = auto()
    PERFECT_DEFENCE = auto()
    SOLID_DEFENCE = auto()
    HIGH_KICK = auto()
    CHEERING_FANS = auto()
    BRILLIANT_COACHING = auto()
    CHANGING_WEATHER = auto()
    QUICK_SNAP = auto()
    BLITZ = auto()
    THROW_A_ROCK = auto()
    OFFICIOUS_REF = auto()
    DODGY_SNACK = auto()
    PITCH_INVASION = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class KickoffResult(Event):
    """The result of the roll on the kickoff table, which comes just before. `side` kicks."""

    result: KickoffEvent


@dataclass(frozen=True, slots=True, kw_only=True)
class Fans(Event):
    """What `side`'s fans add to a kickoff's dice: FAME in 2016, and later the Fan Factor."""

    bonus: int


@dataclass(frozen=True, slots=True, kw_only=True)
class RollOff(Event):
    """The contest that a kickoff's result calls for. `side` kicks."""

    dice: tuple[int, int]
    """Home's die and away's. They are among the match's rolls too, unless they are d3s."""
    staff: tuple[int, int] = (0, 0)
    """What each side adds apart from its fans, as for cheerleaders."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CoinToss(Event):
    """`side` wins the toss, before the match or before overtime."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Concession(Event):
    """`side` gives the match up."""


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
    """The events up to the next kickoff, so with the KO recoveries that follow the drive."""

    @property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(event for event in self.events if isinstance(event, Turn))

    @property
    def touchdown(self) -> Touchdown | None:
        return next((event for event in self.events if isinstance(event, Touchdown)), None)
