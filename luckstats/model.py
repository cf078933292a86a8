"""A match as its dice: immutable, and the same for every format."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

HOME, AWAY = 0, 1
SIDE_NAMES = ("home", "away")
BLOOD_BOWL = "blood-bowl"


@dataclass(frozen=True, slots=True)
class Outcome:
    """One thing that a roll can lead to."""

    name: str
    score: int
    """How good it is for the side that the dice belong to."""
    ways: int
    """How many of the equally likely throws give it."""


@dataclass(frozen=True)
class Odds:
    """What a roll could have come to, as it stood before the throw."""

    label: str
    """What sets these odds apart from others of the same kind of roll, such as "3+"."""
    outcomes: tuple[Outcome, ...]
    """From worst to best, impossible ones included."""

    def __hash__(self) -> int:
        return self._hash

    def __getitem__(self, name: str) -> Outcome:
        return self._by_name[name]

    def chance(self, name: str) -> float:
        return self[name].ways / self.throws

    def success(self, name: str) -> float:
        """An outcome's score on a scale from 0 for the worst to 1 for the best."""
        worst, best = self.outcomes[0].score, self.outcomes[-1].score
        return (self[name].score - worst) / (best - worst)

    @cached_property
    def throws(self) -> int:
        return sum(outcome.ways for outcome in self.outcomes)

    @cached_property
    def expected_success(self) -> float:
        return sum(self.chance(name) * self.success(name) for name in self._by_name)

    @cached_property
    def _by_name(self) -> dict[str, Outcome]:
        return {outcome.name: outcome for outcome in self.outcomes}

    @cached_property
    def _hash(self) -> int:
        # Whole numbers only: the cached value is pickled, and text hashes differ by process.
        return hash(tuple((outcome.score, outcome.ways) for outcome in self.outcomes))


@dataclass(frozen=True, slots=True, kw_only=True)
class Roll:
    """One throw. Each physical die of a match is in exactly one of these."""

    side: int
    """Whose dice they are: 0 home, 1 away. Damage belongs to the side opposing the victim."""
    kind: str
    dice: tuple[int, ...] = ()
    """The six-sided dice, unmodified."""
    faces: tuple[str, ...] = ()
    """The block dice."""
    opposing_dice: tuple[int, ...] = ()
    """In a contest, the other side's dice."""
    odds: Odds | None = None
    """None when the dice only go into the pool."""
    outcome: str = ""
    """Which of the odds' outcomes came up."""
    result: str = ""
    """What the game said, if anything. For a block's first roll: how the block ended."""
    reroll: bool = False
    turnover: bool = False
    """Whether this roll ended its side's turn."""
    half: int = 0
    """3 is overtime; 0 is unknown. In a chart game, the period."""
    turn: int = 0
    """Counted through the match, so the second half starts at 9; 0 outside any turn."""
    player: str | None = None
    """The id of the player who rolled, blocked or hit."""
    opponent: str | None = None
    """The id of the player blocked or hurt."""
    target: int | None = None
    """What the bare dice had to reach, with every modifier taken into account."""
    modifier: int = 0
    """Added to the dice of an injury roll or a chart."""
    skills: frozenset[str] = frozenset()
    """Those of the player's skills that shaped a block's odds."""
    opponent_skills: frozenset[str] = frozenset()
    """Those of the opponent's skills that shaped a block's or an injury's odds."""
    defender_chooses: bool = False
    cause: str = ""
    """For damage "block", "crowd" or "foul"; for a follow-up, "chart:outcome"."""
    parameters: tuple[tuple[str, str], ...] = ()
    """Named values that a chart took from the row."""


@dataclass(frozen=True, slots=True)
class Block:
    """A block followed to its end."""

    first_roll: Roll
    damage: tuple[Roll, ...] = ()
    """The armour and injury rolls that it led to against its defender."""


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


@dataclass(frozen=True, slots=True)
class Touchdown:
    side: int
    after: int
    """How many of the match's rolls came before it."""


@dataclass(frozen=True, slots=True)
class NotCounted:
    """Dice that were seen, but that no rule says how to count."""

    what: str
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    format: str
    """"bb3", "bb2", "fumbbl", "roll-log" or "drive-log"."""
    sides: tuple[Side, ...]
    """Home, then away. A solo game has only one."""
    rolls: tuple[Roll, ...]
    """In order of play."""
    game: str = BLOOD_BOWL
    """"blood-bowl", or the name of a chart pack."""
    edition: str = ""
    """The Blood Bowl rules: "2016", "2020" or "2025"."""
    players: tuple[Player, ...] = ()
    touchdowns: tuple[Touchdown, ...] = ()
    not_counted: tuple[NotCounted, ...] = ()
    competition: str = ""
    date: datetime | None = None
    """As the file gives it, in no time zone."""
    test_game: bool = False
    """Whether the dice could be set by hand."""

    @property
    def blocks(self) -> tuple[Block, ...]:
        return follow_blocks(self.rolls)


def follow_blocks(rolls: Iterable[Roll]) -> tuple[Block, ...]:
    """Join each block to the damage that it did to its defender."""
    blocks: list[tuple[Roll, list[Roll]]] = []
    damage_to: dict[tuple[int, str | None], list[Roll]] = {}
    for roll in rolls:
        if roll.faces and not roll.reroll:
            blocks.append((roll, []))
            damage_to[roll.side, roll.opponent] = blocks[-1][1]
        elif roll.cause in ("block", "crowd") and (roll.side, roll.opponent) in damage_to:
            damage_to[roll.side, roll.opponent].append(roll)
    return tuple(Block(first_roll, tuple(damage)) for first_roll, damage in blocks)
