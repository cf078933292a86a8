"""The clock, the score and the board, kept up to date as a match is read."""

from dataclasses import dataclass, field
from typing import Any

from luckstats import limits
from luckstats.model import (
    TURNS_A_HALF,
    Event,
    Kickoff,
    Piece,
    Position,
    Roll,
    Square,
    Touchdown,
    Turn,
)

_LAST_HALF = 9


@dataclass
class PitchState:
    """The part of a position that only a reader knows. It keeps this true up to the next roll."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    ball: Square | None = None
    carrier: str | None = None
    rerolls: list[int] = field(default_factory=lambda: [0, 0])
    reroll_spent: bool = False
    apothecaries: list[int] = field(default_factory=lambda: [0, 0])


class Timeline:
    def __init__(self, rolls: list[Roll]) -> None:
        self._rolls = rolls
        self.events: list[Event] = []
        self.board: PitchState | None = None
        """None for a log, which then has no positions."""
        self.half = self.turn = self.active = 0
        self.acting: str | None = None
        self._in_turn = False
        self._turns = self.score = (0, 0)
        self._receiving: int | None = None
        self._receives_next_half: int | None = None

    def set_clock(self, half: int, turn: int, active: int) -> None:
        """The clock as the game shows it, with `turn` running through the match.

        Games let it lag at half time and overrun at the end, and show the other side's counter
        while that side acts out of turn. So it stands still from `start_turn` to the turn's end.
        """
        half = min(max(half, 0), _LAST_HALF)
        if half != self.half:
            self._start_half(half)
        if not self._in_turn:
            self.active = active
            self.turn = min(turn, TURNS_A_HALF * half) if turn > TURNS_A_HALF * (half - 1) else 0

    def start_turn(self, half: int, turn: int, side: int) -> None:
        """A side's own turn starts: not a set-up, a kickoff's free moves or an interruption."""
        self._in_turn = False
        self.set_clock(half, turn, side)
        self._in_turn, self.acting = True, None
        own = max(self.turn - TURNS_A_HALF * (self.half - 1), 0)
        # A riot moves both counters, and the other side's is never more than one behind.
        other = min(max(self._turns[1 - side], own - 1), own)
        self._turns = (other, own) if side else (own, other)
        if position := self.position():
            self.note(Turn, side, position=position)

    def kickoff(self, kicking: int) -> None:
        """Call this before the kick's dice."""
        self.end_drive()
        if self.half == 1 and self._receives_next_half is None:
            self._receives_next_half = kicking
        self._receiving = 1 - kicking
        self.note(Kickoff, kicking)

    def touchdown(self, side: int, scorer: str | None = None) -> None:
        self.note(Touchdown, side, player=scorer, position=self.position())
        home, away = self.score
        self.score = (home, away + 1) if side else (home + 1, away)
        self._receiving = 1 - side
        self.end_drive()

    def end_drive(self) -> None:
        """Call this before the KO rolls, where no touchdown or new half has ended the drive."""
        self._in_turn, self.acting = False, None

    def note(self, event_type: type[Event], side: int, **fields: Any) -> None:
        limits.enforce(len(self.events) + 1, limits.EVENTS, "events in a match")
        self.events.append(
            event_type(side=side, after=len(self._rolls), half=self.half, turn=self.turn, **fields)
        )

    def position(self) -> Position | None:
        board = self.board
        if board is None:
            return None
        return Position(
            self.half,
            self._turns,
            self.active if self._in_turn else None,
            self.score,
            self._receiving,
            self._receives_next_half,
            board.ball,
            board.carrier,
            self.acting,
            tuple(board.pieces.values()),
            (board.rerolls[0], board.rerolls[1]),
            board.reroll_spent,
            (board.apothecaries[0], board.apothecaries[1]),
        )

    def _start_half(self, half: int) -> None:
        self.half, self._turns = half, (0, 0)
        self._receiving, self._receives_next_half = self._receives_next_half, None
        self.end_drive()
