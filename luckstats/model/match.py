"""A match as it was played."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from luckstats.model.events import Activation, Concession, Drive, Event, Kickoff, Touchdown, Turn
from luckstats.model.game import Game
from luckstats.model.rolls import Roll

HOME, AWAY = 0, 1
SIDE_NAMES = ("home", "away")
MOST_SIDES = 20

LOG_FORMATS = ("roll-log", "drive-log")
ORDER_UNKNOWN = "Counts don't say in what order the dice fell, so an audit can't test for streaks."
"""A notice rather than a field, so that archives and the log that `rolls` writes keep it."""
DATE_NOT_USED = "The date is not used"
"""The start of a notice."""

SomeEvent = TypeVar("SomeEvent", bound=Event)


@dataclass(frozen=True, slots=True, kw_only=True)
class Player:
    id: str
    """Unique in the match, which names are not."""
    side: int
    name: str
    number: int | None = None
    skills: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, kw_only=True)
class Side:
    coach: str
    team: str = ""
    race: str = ""
    score: int | None = None
    computer: bool = False
    """Whether the game itself played this side."""
    casualties: int | None = None
    """The casualties that the game's own result credits to this side. None if it doesn't say."""


@dataclass(frozen=True, slots=True)
class NotCounted:
    """Dice that were seen, but that no rule says how to count."""

    what: str
    count: int


@dataclass(frozen=True, slots=True)
class Disagreement:
    """Rolls of one kind where our rules don't give the game's own result."""

    kind: str
    why: str
    """Empty if the cause is not known."""
    count: int

    @property
    def what(self) -> str:
        return f"A result that our rules don't give ({self.kind.replace('_', ' ')}): " + (
            self.why or "cause unknown"
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class Match:
    format: str
    """One of the names in `readers/formats.py`."""
    system: Game
    """The game that was played. `game` is its name."""
    sides: tuple[Side, ...]
    """Home, then away. A solo game has only one, and a table of plain dice up to `MOST_SIDES`."""
    rolls: tuple[Roll, ...]
    """In order of play."""
    events: tuple[Event, ...] = ()
    """In order of play. A log has only the events that its rows record."""
    edition: str = ""
    """The Blood Bowl rules: "2016", "2020" or "2025"."""
    players: tuple[Player, ...] = ()
    not_counted: tuple[NotCounted, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    notices: tuple[str, ...] = ()
    """Warnings for the user about how the file was read, such as that its rules are new."""
    competition: str = ""
    date: datetime | None = None
    """As the file gives it, in no time zone."""
    test_game: bool = False
    """Whether the dice could be set by hand."""

    def __repr__(self) -> str:
        coaches = " v ".join(repr(side.coach) for side in self.sides)
        return f"<Match {coaches}: {self.format}, {len(self.rolls):,} rolls>"

    @property
    def game(self) -> str:
        """ "blood-bowl", "dice", or the name of a chart pack."""
        return self.system.name

    @property
    def is_log(self) -> bool:
        """Whether the file is a log that people wrote, rather than a game's replay."""
        return self.format in LOG_FORMATS

    @property
    def order_is_known(self) -> bool:
        """False for a tally, whose rolls are listed face by face."""
        return ORDER_UNKNOWN not in self.notices

    @property
    def conceded(self) -> int | None:
        """The side that gave the match up, if the file tells of one."""
        return next((event.side for event in self.events_of(Concession)), None)

    def events_of(self, event_type: type[SomeEvent]) -> tuple[SomeEvent, ...]:
        """The events of exactly this type."""
        return self._events_by_type.get(event_type, ())

    @cached_property
    def _events_by_type(self) -> dict[type[Event], tuple[Any, ...]]:
        """An index, since a match has thousands of events and a page asks for some many times."""
        found = defaultdict(list)
        for event in self.events:
            found[type(event)].append(event)
        return {event_type: tuple(events) for event_type, events in found.items()}

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Empty for a match without positions."""
        return self.events_of(Turn)

    @cached_property
    def activations(self) -> tuple[Activation, ...]:
        """Empty for a log, and for a match that was stored without its moves."""
        return self.events_of(Activation)

    @cached_property
    def touchdowns(self) -> tuple[Touchdown, ...]:
        return self.events_of(Touchdown)

    @cached_property
    def drives(self) -> tuple[Drive, ...]:
        drives: list[tuple[Kickoff, list[Event]]] = []
        for event in self.events:
            if isinstance(event, Kickoff):
                drives.append((event, []))
            elif drives:
                drives[-1][1].append(event)
        return tuple(Drive(kickoff, tuple(events)) for kickoff, events in drives)
