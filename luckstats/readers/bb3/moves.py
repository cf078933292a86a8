"""Activations, and each square that a player moves or is moved."""

from xml.etree.ElementTree import Element

from luckstats.model import Action, MoveType, Square, squares_to_stand_up
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import Subject, cell, player_id
from luckstats.readers.pieces import Pieces, square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


class Moves:
    def __init__(self, recorder: Recorder, pieces: Pieces) -> None:
        self._recorder, self._timeline, self._pieces = recorder, recorder.timeline, pieces
        self.action = 0
        """The code of the action that is under way."""
        self._entered: dict[str | None, tuple[Square | None, Square | None]] = {}
        """Each player's last move. The game writes a step again after each question about it."""
        self._in_a_block = False
        self._thrown: str | None = None
        """A team-mate who has yet to land."""

    def activate(self, player: str | None, action: int) -> None:
        if action in spec.INTERRUPTIONS:
            self._recorder.activation(self._timeline.acting)
            return
        self.end_activation()
        self._recorder.activation()
        self.action = action
        if player and (side := self._recorder.side_of(player)) is not None:
            self._timeline.activate(side, player, spec.ACTIONS.get(action, Action.OTHER))
            self._pieces.activate(player)

    def end_activation(self) -> None:
        self.action, self._entered, self._in_a_block, self._thrown = 0, {}, False, None

    def start_step(self, subject: Subject) -> None:
        step, player = subject.step_type, subject.player
        if step in spec.BLOCKING_STEPS:
            costs = self.action in spec.BLOCKS_COST_A_SQUARE and player == self._timeline.acting
            if costs and not self._in_a_block:
                here = self._pieces.square_of(player)
                self._note(player, here, here, MoveType.BLITZ_BLOCK, 1)
            self._in_a_block = subject.state == spec.UNFINISHED
        elif step == spec.STAND_UP_STEP:
            self._stand_up(player)
        elif step == spec.THROW_TEAM_MATE_STEP:
            self._thrown = subject.target
        elif step == spec.DAMAGE_STEP and player == self._thrown:
            self._land(subject)

    def before_roll(self, roll_type: int, subject: Subject) -> None:
        if roll_type in (spec.STAND_UP, spec.JUMP_UP):
            self._stand_up(subject.player)
        elif subject.step_type in spec.MOVING_STEPS and roll_type != spec.TENTACLES:
            self.enter(subject)

    def after_passing(self, roll_type: int, subject: Subject) -> None:
        if roll_type == spec.SHADOWING:
            self.enter(subject)
        elif roll_type == spec.PICK_ME_UP:
            here = self._pieces.square_of(subject.player)
            self._note(subject.player, here, here, MoveType.STAND_UP)

    def enter(self, subject: Subject) -> None:
        """The step's player moves to its CellTo."""
        player, step, to = subject.player, subject.step_type, square_at(subject.cell_to)
        start = square_at(subject.cell_from) or self._pieces.square_of(player)
        if step == spec.LANDING_STEP:
            self._land(subject)
        elif start and start != to and subject.cell_to and self._is_new(player, start, to):
            if player != self._timeline.acting or step in spec.FREE_STEPS:
                self._note(player, start, to, MoveType.FREE)
            elif step == spec.JUMP_STEP:
                self._note(player, start, to, MoveType.LEAP, start.steps_to(to) if to else 1)
            else:
                self._note(player, start, to, MoveType.STEP, 1)
        self._pieces.walk(player, to)

    def place(self, player: str | None, to: Square | None) -> None:
        """A free move to this square. Whoever stands there changes places with them."""
        start, other = self._pieces.square_of(player), self._pieces.player_on(to)
        if start and to and start != to:
            self._shift(player, start, to, MoveType.FREE)
            self._shift(other, to, start, MoveType.FREE)

    def dive(self, tackler: str | None, subject: Subject) -> None:
        """Diving Tackle: the tackler ends up prone on the square that the step's player left."""
        if to := square_at(subject.cell_from):
            self._shift(tackler, self._pieces.square_of(tackler), to, MoveType.FREE)
            self._pieces.knock_down(tackler)

    def push(self, message: Element) -> None:
        for push in message.iter("ResultPushBack"):
            player, to = player_id(push, "PushedPlayerId"), square_at(cell(push, "CellTo"))
            start = square_at(cell(push, "CellFrom")) or self._pieces.square_of(player)
            self._shift(player, start, to, MoveType.PUSH)

    def end_block(self, subject: Subject, outcome: Element) -> None:
        self.push(outcome)  # the outcome repeats all the block's pushes
        if number(outcome, "Follow") and (to := square_at(subject.cell_to)):
            start = square_at(subject.cell_from) or self._pieces.square_of(subject.player)
            self._shift(subject.player, start, to, MoveType.FOLLOW_UP)
        for role in spec.WHO_FALLS.get(number(outcome, "Outcome"), ()):
            self._pieces.knock_down(player_id(outcome, role))

    def _stand_up(self, player: str | None) -> None:
        piece = self._pieces.board.pieces.get(player or "")
        if piece and self._is_new(player, None, piece.square):
            squares = squares_to_stand_up(piece.skills, piece.movement)
            self._note(player, piece.square, piece.square, MoveType.STAND_UP, squares)

    def _land(self, subject: Subject) -> None:
        """A flight is one move, however often the player bounces off others."""
        start, self._thrown = self._pieces.square_of(subject.player), None
        crowd = subject.damage_source == spec.CROWD
        to = None if crowd else square_at(subject.cell_to)
        self._shift(subject.player, start, to, MoveType.THROWN)

    def _is_new(self, player: str | None, start: Square | None, to: Square | None) -> bool:
        last, self._entered[player] = self._entered.get(player), (start, to)
        return last != (start, to)

    def _shift(
        self, player: str | None, start: Square | None, to: Square | None, how: MoveType
    ) -> None:
        """A move that uses no movement, and leaves the player as upright as they were."""
        if start != to:
            self._note(player, start, to, how)
            self._entered.pop(player, None)
            self._pieces.push(player, to)

    def _note(
        self,
        player: str | None,
        start: Square | None,
        to: Square | None,
        how: MoveType,
        squares: int = 0,
    ) -> None:
        if player and start and (side := self._recorder.side_of(player)) is not None:
            self._timeline.move(side, player, start, to, how, squares)
