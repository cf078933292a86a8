"""How a Blood Bowl match stood at one instant.

A replay has hundreds of positions, so these are tuples, and neighbours share their pieces.
"""

from enum import auto
from typing import NamedTuple

from luckstats.model.names import Name

LENGTH, WIDTH = 26, 15
TURNS_A_HALF = 8
OVERTIME = 3
"""The value of `half` in overtime."""
SQUARES_TO_STAND_UP = 3
RUSHES = 2
END_ZONES = (LENGTH - 1, 0)
"""The x at which each side scores. Every reader has home play from left to right."""


class Square(NamedTuple):
    x: int
    y: int

    def steps_to(self, other: "Square") -> int:
        """A diagonal step is one step."""
        return max(abs(self.x - other.x), abs(self.y - other.y))


class PlayerState(Name):
    STANDING = auto()
    PRONE = auto()
    STUNNED = auto()
    RESERVES = auto()
    KO = auto()
    CASUALTY = auto()
    SENT_OFF = auto()


class Weather(Name):
    NICE = auto()
    HEAT = auto()
    SUNNY = auto()
    RAIN = auto()
    BLIZZARD = auto()
    OTHER = auto()


class Action(Name):
    """What a player is activated to do."""

    MOVE = auto()
    BLOCK = auto()
    BLITZ = auto()
    PASS = auto()
    HAND_OFF = auto()
    FOUL = auto()
    THROW_TEAM_MATE = auto()
    KICK_TEAM_MATE = auto()
    THROW_BOMB = auto()
    GAZE = auto()
    SECURE_THE_BALL = auto()
    PUNT = auto()
    OTHER = auto()


class Flight(Name):
    """How the ball travels when nobody holds it."""

    KICK = auto()
    PASS = auto()
    """An accurate pass."""
    STRAY_PASS = auto()
    HAND_OFF = auto()
    BOUNCE = auto()
    THROW_IN = auto()


class Piece(NamedTuple):
    """A player, as they stood."""

    player: str
    """Their id among the match's players."""
    side: int
    state: PlayerState
    square: Square | None
    """None off the pitch. One who dodges, rushes or picks up is on the square being entered."""
    can_act: bool
    """Whether they have yet to act in this turn. It means nothing while it is not their turn."""
    value: int
    """In thousands of gold pieces, with the skills that they have gained."""
    movement: int
    strength: int = 0
    """0 in a match that was stored without its moves, which lacks the fields below too."""
    agility: int = 0
    """As the edition prints it: in 2016 more is better, and later it is the roll needed."""
    passing: int = 0
    """The roll needed. 0 if they have none, and in 2016."""
    armour: int = 0
    """The total that breaks their armour, in every edition."""
    skills: frozenset[str] = frozenset()
    """The player's skills at this moment, temporary ones included."""
    skill_values: tuple[tuple[str, int], ...] = ()
    """Each skill's number where it is not the usual one, such as 3 for Loner (3+)."""
    distracted: bool = False
    """Whether they have lost their tackle zone although standing, as by Bone Head."""
    rooted: bool = False

    @property
    def has_tackle_zone(self) -> bool:
        return self.state == PlayerState.STANDING and not self.distracted

    def placed(self, state: PlayerState, square: Square | None, can_act: bool) -> "Piece":
        """The same player, elsewhere or in another state. `_replace` is slow for so many moves."""
        return tuple.__new__(Piece, (self.player, self.side, state, square, can_act, *self[5:]))

    def skill_value(self, skill: str, usual: int) -> int:
        return next((value for name, value in self.skill_values if name == skill), usual)


def squares_to_stand_up(skills: frozenset[str], movement: int) -> int:
    return 0 if "jump_up" in skills else min(SQUARES_TO_STAND_UP, movement)


class Position(NamedTuple):
    """Everything here was true before a roll was thrown, so nothing in it came of that roll."""

    half: int
    turns: tuple[int, int]
    """How many turns each side has started in this half."""
    active: int | None
    """Whose turn it is. None between drives, and during a kickoff."""
    score: tuple[int, int]
    receiving: int | None
    """The side that received this drive's kick, or between drives the one that will."""
    receives_next_half: int | None
    """None after the first half."""
    ball: Square | None
    carrier: str | None
    acting: str | None
    """The player who is in the middle of an action."""
    pieces: tuple[Piece, ...]
    rerolls: tuple[int, int]
    reroll_spent: bool
    """Whether the rules allow the active side no further team reroll in this turn."""
    apothecaries: tuple[int, int]
    edition: str = ""
    weather: Weather = Weather.NICE
    overtime_if_drawn: bool = False
    """Whether the match's settings send a draw to overtime."""
    action: Action | None = None
    """The acting player's action."""
    actions_used: frozenset[Action] = frozenset()
    """The actions that the active side has used in this turn, the one under way included."""
    moved: tuple[tuple[str, int], ...] = ()
    """The movement that players have used in this turn, with the square that is being entered."""
    skills_used: frozenset[tuple[str, str]] = frozenset()
    """Each player and skill that has been used in this turn."""
    came_from: Square | None = None
    """The square that the acting player is leaving, or left last."""
    aim: Square | None = None
    """Where the acting player has aimed a pass, a bomb or a team-mate."""
    flight: Flight | None = None
    """How the ball last travelled, which a catch depends on."""

    def squares_moved(self, player: str | None) -> int:
        for each, squares in self.moved:
            if each == player:
                return squares
        return 0

    def has_used(self, player: str | None, skill: str) -> bool:
        return (player, skill) in self.skills_used

    def piece(self, player: str | None) -> Piece | None:
        for piece in self.pieces:
            if piece.player == player:
                return piece
        return None

    @property
    def possession(self) -> int | None:
        """The side that holds the ball."""
        carrier = self.piece(self.carrier)
        return carrier.side if carrier else None

    @property
    def on_pitch(self) -> tuple[int, int]:
        sides = [piece.side for piece in self.pieces if piece.square]
        return sides.count(0), sides.count(1)
