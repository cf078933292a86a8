"""The clock, the score and the board, kept up to date as a match is read."""

from dataclasses import dataclass, field, replace
from typing import Any

from luckstats import limits
from luckstats.model import (
    TURNS_A_HALF,
    Action,
    Activation,
    BallMove,
    Choice,
    ChoiceType,
    Departure,
    Drift,
    Event,
    Flight,
    Kickoff,
    Move,
    MoveType,
    Piece,
    Position,
    Roll,
    Square,
    Touchdown,
    Turn,
    Weather,
)

_LAST_HALF = 9


@dataclass
class PitchState:
    """The part of a position that only a reader knows, and must update before each roll."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    ball: Square | None = None
    carrier: str | None = None
    rerolls: list[int] = field(default_factory=lambda: [0, 0])
    reroll_spent: bool = False
    apothecaries: list[int] = field(default_factory=lambda: [0, 0])
    weather: Weather = Weather.NICE
    overtime_if_drawn: bool = False


class Timeline:
    def __init__(self, rolls: list[Roll], edition: str) -> None:
        self._rolls, self._edition = rolls, edition
        self.events: list[Event] = []
        self.board: PitchState | None = None
        """The state of the pitch. None for a log, which then has no positions."""
        self.half = self.turn = self.active = 0
        self.acting: str | None = None
        self._in_turn = self._just_kicked = False
        self._turns = self.score = (0, 0)
        self._receiving: int | None = None
        self._receives_next_half: int | None = None
        self.aim: Square | None = None
        """The square that a throw is aimed at. A reader sets this before the throw's roll."""
        self.flight: Flight | None = None
        """How the ball or a bomb last flew. `move_ball` sets this, but for a bomb a reader must."""
        self._action: Action | None = None
        self._came_from: Square | None = None
        self._actions_used: frozenset[Action] = frozenset()
        self._activation: int | None = None
        """The index of the latest `Activation` in `events`."""
        self._moved: dict[str, tuple[str, int]] = {}
        """By player, their entry in a position's `moved`, which the positions share."""
        self._skills_used: frozenset[tuple[str, str]] = frozenset()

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
        self._in_turn = True
        self._forget_the_turn()
        own = max(self.turn - TURNS_A_HALF * (self.half - 1), 0)
        other = self._turns[1 - side]
        if self._just_kicked:  # a Riot or a Time-out moves both counters alike
            other += own - 1 - self._turns[side]
        other, self._just_kicked = min(max(other, own - 1, 0), own), False
        self._turns = (other, own) if side else (own, other)
        if position := self.position():
            self.note(Turn, side, position=position)

    def kickoff(self, kicking: int) -> None:
        """Call this before the kick's dice."""
        self.end_drive()
        if self.half == 1 and self._receives_next_half is None:
            self._receives_next_half = kicking
        self._receiving, self._just_kicked = 1 - kicking, True
        self.note(Kickoff, kicking)

    def touchdown(self, side: int, scorer: str | None = None) -> None:
        self.note(Touchdown, side, player=scorer, position=self.position())
        if self._in_turn and side != self.active:  # to score in the other's turn uses up one's own
            turns = list(self._turns)
            turns[side] = min(turns[side] + 1, TURNS_A_HALF)
            self._turns = (turns[0], turns[1])
        home, away = self.score
        self.score = (home, away + 1) if side else (home + 1, away)
        self._receiving = 1 - side
        self.end_drive()

    def end_drive(self) -> None:
        """Call this before the KO rolls, where no touchdown or new half has ended the drive."""
        self._in_turn = False
        self._forget_the_turn()

    def activate(self, side: int, player: str, action: Action) -> None:
        """Call this once for each activation, while the board is as it was before it."""
        self.acting = self._came_from = self.aim = self.flight = None
        if position := self.position():
            self._activation = len(self.events)
            self.note(Activation, side, player=player, action=action, position=position)
        self.acting = player
        self._action = action
        self._actions_used |= {action}

    def declare(self, action: Action) -> None:
        """Complete the activation, where a format shows its action only as it is carried out."""
        at = self._activation
        if at is not None and isinstance(event := self.events[at], Activation):
            self.events[at] = replace(event, action=action)
            self._action, self._actions_used = action, event.position.actions_used | {action}

    def move(
        self,
        side: int,
        player: str,
        start: Square,
        to: Square | None,
        how: MoveType = MoveType.STEP,
        squares: int = 1,
    ) -> None:
        """Call this before the move's rolls. The reader moves the piece itself."""
        self.note(Move, side, player=player, how=how, start=start, to=to, squares=squares)
        if squares:
            _, so_far = self._moved.get(player, (player, 0))
            self._moved[player] = player, so_far + squares
        if player == self.acting and start != to:
            self._came_from = start

    def move_ball(
        self, how: Flight, start: Square | None, to: Square | None, drift: Drift | None = None
    ) -> None:
        """Call this while the board still has the ball where it was."""
        if position := self.position():
            self.note(
                BallMove, self.active, how=how, start=start, to=to, position=position, drift=drift
            )
        self.flight = how

    def choose(
        self,
        side: int,
        what: ChoiceType,
        name: str = "",
        player: str | None = None,
        *,
        used: bool = True,
    ) -> None:
        """For a reroll, call this before the new dice."""
        self.note(Choice, side, what=what, name=name, player=player, used=used)
        if what == ChoiceType.SKILL and used and player:
            self.use_skill(player, name)

    def use_skill(self, player: str, skill: str) -> None:
        self._skills_used |= {(player, skill)}

    def forget_departure(self, roll: int) -> None:
        """Remove the departure that this injury roll caused, since it has been rerolled."""
        for at in reversed(range(len(self.events))):
            event = self.events[at]
            if event.after <= roll:
                return
            if isinstance(event, Departure) and event.roll == roll:
                del self.events[at]
                return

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
            self._edition,
            board.weather,
            board.overtime_if_drawn,
            self._action if self.acting else None,
            self._actions_used,
            tuple(self._moved.values()),
            self._skills_used,
            self._came_from,
            self.aim,
            self.flight,
        )

    def _forget_the_turn(self) -> None:
        self.acting = self.aim = None
        self._action = self._came_from = self._activation = None
        self._actions_used, self._skills_used, self._moved = frozenset(), frozenset(), {}

    def _start_half(self, half: int) -> None:
        self.half, self._turns = half, (0, 0)
        self._receiving, self._receives_next_half = self._receives_next_half, None
        self.end_drive()
