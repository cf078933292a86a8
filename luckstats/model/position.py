"""How a Blood Bowl match stood at one instant.

A replay has hundreds of positions, so these are tuples, and neighbours share their pieces.
"""

from enum import auto
from typing import NamedTuple

from luckstats.model.names import Name

LENGTH, WIDTH = 26, 15
TURNS_A_HALF = 8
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
