"""Activations, and every move of a player or the ball."""

from luckstats.games.blood_bowl.kickoff import can_shorten_the_kick
from luckstats.model import (
    LENGTH,
    Action,
    Drift,
    Flight,
    MoveType,
    Piece,
    PlayerState,
    Square,
    squares_to_stand_up,
)
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.steps import BoardState, Record, listed_squares
from luckstats.readers.pieces import Pieces, square_at
from luckstats.readers.recorder import Recorder

_STRAY_PASS_DICE = 3


class MoveReader:
    """The file repeats an order after each prompt, and a board between shows it as not yet done."""

    def __init__(self, recorder: Recorder, pieces: Pieces) -> None:
        self._timeline, self._pieces = recorder.timeline, pieces
        self.action: Action | None = None
        """The acting player's action, as far as the activation has shown it."""
        self._last_move: tuple[str, Square | None] | None = None
        self._pushed: str | None = None
        self._block_is_paid = self._has_moved = self._is_getting_up = False
        self._stray_dice = 0
        self._ball_left: Square | None = None
        self.moves_shown_on_the_board = False
        """Whether the next board may hold a move that no order does, as Shadowing's."""

    def activation(self, player: str | None) -> None:
        """Start the player's activation. None ends the last activation and starts no other."""
        self.action = self._last_move = None
        self._block_is_paid = self._has_moved = self._is_getting_up = False
        self.moves_shown_on_the_board, self._stray_dice = False, 0
        if piece := self._piece(player):
            self.action = Action.MOVE
            self._timeline.activate(piece.side, piece.player, self.action)

    def declare(self, player: str | None, action: Action | None) -> None:
        """A blitz's follow-up is written as a block's, and a Stab may turn out to be a blitz."""
        if action is None or action == self.action or player != self._timeline.acting:
            return
        if self.action == Action.MOVE or (self.action, action) == (Action.BLOCK, Action.BLITZ):
            self.action = action
            self._timeline.declare(action)

    def before_board(self, board: BoardState) -> None:
        # A blitz that Bone Head or its kin stopped shows nowhere else.
        self.declare(board.blitzer, Action.BLITZ)
        if not self.moves_shown_on_the_board:
            return
        for player, found in board.players.items():
            piece, to = self._piece(player), found.piece.square
            if piece and to and to != piece.square and player != self._timeline.acting:
                thrown = self.action == Action.THROW_TEAM_MATE and "right_stuff" in piece.skills
                self._move(piece, to, MoveType.THROWN if thrown else MoveType.FREE)

    def before(self, record: Record) -> None:
        """Note the moves and the action that come before a result's dice, if it has any."""
        action, roll_type = record.action, record.roll_type
        if action in spec.MOVING_ACTIONS:
            self._step(record)
        elif action in spec.ATTACKS:
            self._attack(record)
        elif action in spec.FLYING_ACTIONS:
            piece, to = self._piece(record.player), square_at(record.cell)
            if piece and to and to != piece.square and "right_stuff" in piece.skills:
                self._move(piece, to, MoveType.THROWN)
                self._pieces.push(piece.player, to)
        elif action in spec.ACTIONS:
            player = self._timeline.acting if action == spec.FOUL_ACTION else record.player
            self.declare(player, self._action_of(record))
        if action in spec.THROWS:
            self._timeline.aim = square_at(record.last_cell)
        if roll_type in spec.BALL_ROLLS and record.dice and record.completed:
            self._ball_travels(record)
        if roll_type in spec.MOVES_ANOTHER_PLAYER or action in spec.UNWRITTEN_MOVES:
            self.moves_shown_on_the_board = True

    def after(self, record: Record) -> None:
        if not record.completed:
            return
        roll_type = record.roll_type
        if roll_type == spec.BLOCK:
            self._block_is_paid = False
        elif roll_type in (spec.STAND_UP, spec.JUMP_UP):
            if record["ResultType"] == spec.PASSED:
                self._pieces.stand_up(record.player)
        elif record.action in spec.BALL_THROWS and self.action != Action.THROW_TEAM_MATE:
            self._ball_is_thrown(record)

    def _action_of(self, record: Record) -> Action:
        holder = self._pieces.player_on(square_at(record.cell))
        two_cells = record.cell != record.last_cell and holder is not None
        if record.roll_type in spec.THROWS_A_PLAYER or (record.action in spec.THROWS and two_cells):
            return Action.THROW_TEAM_MATE
        return spec.ACTIONS[record.action]

    def _step(self, record: Record) -> None:
        piece, to = self._piece(record.player), square_at(record.cell)
        if piece is None or piece.square is None or to is None:
            return
        acting = piece.player == self._timeline.acting
        if acting:
            self._stand_up(piece, record)
        escaped = record.completed and record["ResultType"] == spec.PASSED
        if to == piece.square or (record.roll_type == spec.TENTACLES and not escaped):
            return
        if self._last_move != (piece.player, to):
            if record.roll_type in (spec.LONER, spec.PRO):  # for a roll that came before the move
                return
            if not acting:
                self._move(piece, to, MoveType.FREE)
            elif record.action == spec.LEAP_ACTION:
                self._move(piece, to, MoveType.LEAP, piece.square.steps_to(to))
            else:
                self._move(piece, to, MoveType.STEP, 1)
            self._has_moved |= acting
        self._pieces.walk(piece.player, to)

    def _stand_up(self, piece: Piece, record: Record) -> None:
        if piece.state == PlayerState.STANDING:
            return
        if not self._is_getting_up:
            self._is_getting_up = True
            cost = squares_to_stand_up(piece.skills, piece.movement)
            self._move(piece, piece.square, MoveType.STAND_UP, cost)
        if record.roll_type not in (spec.STAND_UP, spec.JUMP_UP, spec.LONER, spec.PRO):
            self._pieces.stand_up(piece.player)

    def _attack(self, record: Record) -> None:
        piece, roll_type = self._piece(record.player), record.roll_type
        if piece is None:
            return
        if roll_type == spec.PUSH:
            self._push(record)
        elif roll_type == spec.FOLLOW_UP:
            to = next(listed_squares(record.element), None)
            if record.completed and to and to != piece.square:
                self._move(piece, to, MoveType.FOLLOW_UP)
                self._pieces.walk(piece.player, to)
        elif piece.player == self._timeline.acting:
            ran_up = self._has_moved and "ball_and_chain" not in piece.skills
            blitz = ran_up or record.action == spec.BLITZ_ACTION
            self.declare(piece.player, Action.BLITZ if blitz else Action.BLOCK)
            self._stand_up(piece, record)
            if self.action == Action.BLITZ and not self._block_is_paid:
                self._block_is_paid = True
                self._move(piece, piece.square, MoveType.BLITZ_BLOCK, 1)

    def _push(self, record: Record) -> None:
        """One order has a result for each player in a chain, the defender's first."""
        if not record.completed:
            return
        pieces, to = self._pieces, next(listed_squares(record.element), None)
        if not record.in_a_chain:
            self._pushed = pieces.player_on(square_at(record.cell))
        piece, self._pushed = self._piece(self._pushed), pieces.player_on(to)
        if piece and to != piece.square:
            self._move(piece, to, MoveType.PUSH)
            pieces.push(piece.player, to)

    def _ball_is_thrown(self, record: Record) -> None:
        start, to = self._pieces.square_of(record.player), square_at(record.cell)
        if record.action == spec.HAND_OFF_ACTION:
            if record["ResultType"] == spec.PASSED and record.roll_type != spec.LONER:
                self._fly(Flight.HAND_OFF, start, to)
        elif record.roll_type == spec.PASS and record["ResultType"] == spec.PASSED:
            self._fly(Flight.PASS, start, to)
        elif record.roll_type in (spec.PASS, spec.HAIL_MARY):
            fumbled = record["SubResultType"] == spec.FUMBLE or record.dice == [1]
            self._stray_dice = 0 if fumbled else _STRAY_PASS_DICE
            self._ball_left = start

    def _ball_travels(self, record: Record) -> None:
        roll_type, pieces = record.roll_type, self._pieces
        start, to = square_at(record.start), square_at(record.cell)
        if roll_type == spec.THROW_IN:  # its own start is not written
            self._stray_dice = 0  # a pass that leaves the pitch strays no further
            self._fly(Flight.THROW_IN, pieces.board.ball or self._ball_left, to)
        elif self._stray_dice > 0:
            self._stray_dice -= len(record.dice)
            if record.action != spec.BALL_ACTION:  # the order still names the pass's target
                to = [to, *listed_squares(record.element)][-1]
            self._fly(Flight.STRAY_PASS, pieces.board.ball or self._ball_left, to)
        elif roll_type == spec.GUST or (roll_type == spec.SCATTER and len(record.dice) == 2):
            pieces.loose_ball(None)  # it stays in the air
            # No real file shows whether the square is from before a Kick's halving, or after it.
            kicking = int(start is not None and start.x < LENGTH // 2)
            halved = any(can_shorten_the_kick(p, kicking) for p in pieces.board.pieces.values())
            drift = None if halved or record.roll_type == spec.GUST else Drift.DEVIATION
            self._timeline.move_ball(Flight.KICK, start, to, drift)
        elif record.action == spec.BALL_ACTION:
            pieces.loose_ball(start)
            self._fly(Flight.BOUNCE, start, to)

    def _fly(self, how: Flight, start: Square | None, to: Square | None) -> None:
        self._timeline.move_ball(how, start, to)
        self._ball_left = start
        if how != Flight.THROW_IN:  # a throw-in's dice are yet to be recorded
            self._pieces.loose_ball(to)

    def _move(self, piece: Piece, to: Square | None, how: MoveType, squares: int = 0) -> None:
        if piece.square:
            self._timeline.move(piece.side, piece.player, piece.square, to, how, squares)
            if self._timeline.acting in (piece.player, None):
                self._last_move = piece.player, to

    def _piece(self, player: str | None) -> Piece | None:
        return self._pieces.board.pieces.get(player or "")
