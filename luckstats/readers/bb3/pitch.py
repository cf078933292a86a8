"""The position as it stands: the last board that was read, and what the messages since did to it.

Parsing a board is slow, and the messages of a plain move or block say all that it does. So a board
is read only at a turn's start, and after anything else has happened.
"""

from xml.etree.ElementTree import Element

from luckstats.model import PlayerState, Weather
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.boards import BoardState, LazyBoard
from luckstats.readers.bb3.messages import Subject, player_id
from luckstats.readers.bb3.players import Players
from luckstats.readers.pieces import DUGOUT, Pieces, square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


class Pitch:
    def __init__(self, recorder: Recorder, players: Players) -> None:
        self.pieces = Pieces()
        self.needs_board = True
        """Whether the next board may show something that the messages did not."""
        self._recorder, self._players = recorder, players
        self._board: LazyBoard | None = None
        """The last board, until it is read or play moves on."""

    def is_distracted(self, player: str | None) -> bool:
        piece = self.pieces.board.pieces.get(player or "")
        return piece is not None and piece.distracted

    def show(self, board: LazyBoard) -> None:
        self._board = board

    def catch_up(self) -> None:
        """Read the last board, unless play has moved on from it."""
        if self._board is not None:
            self._set_up(self._board.state)
            self._board, self.needs_board = None, False

    def start_step(self, subject: Subject) -> None:
        if self._board is not None:
            if self.needs_board or not self._agrees_with(subject):
                self.catch_up()
            self._board = None
        if subject.step_type not in spec.PLAIN_STEPS:
            self.needs_board = True

    def before_roll(self, roll_type: int, subject: Subject) -> None:
        if roll_type not in spec.PLAIN_ROLLS:
            self.needs_board = True
        if roll_type == spec.KO_RECOVERY:
            self.pieces.clear()
        elif subject.step_type == spec.DAMAGE_STEP:
            self._before_damage(roll_type, subject)

    def after_roll(self, roll_type: int, outcome: int, subject: Subject) -> None:
        pieces, player = self.pieces, subject.player
        if roll_type == spec.INJURY:
            if spec.INJURY_OUTCOMES.get(outcome) != "stunned":
                self.needs_board = True
            elif subject.damage_source == spec.CROWD:
                pieces.remove(player, PlayerState.RESERVES)
                self.needs_board = True
            else:
                pieces.stun(player)
        elif outcome == spec.PASSED:
            if roll_type in (spec.KO_RECOVERY, spec.REGENERATION):
                pieces.remove(player, PlayerState.RESERVES)
            elif roll_type in (spec.STAND_UP, spec.JUMP_UP, spec.PICK_ME_UP):
                pieces.stand_up(player)
            elif roll_type in (spec.PICKUP, spec.CATCH):
                pieces.take_ball(player)

    def use_apothecary(self, player: str | None, *, stays_on: bool) -> None:
        if (side := self._recorder.side_of(player)) is not None:
            left = self.pieces.board.apothecaries
            left[side] = max(left[side] - 1, 0)
        if stays_on:
            self.pieces.stun(player)

    def remove(self, removal: Element) -> None:
        to = DUGOUT.get(number(removal, "Situation"), PlayerState.RESERVES)
        self.pieces.remove(player_id(removal, "PlayerId"), to)

    def set_weather(self, code: int) -> None:
        self.pieces.board.weather = spec.WEATHER.get(code, Weather.OTHER)

    def apply_effect(self, event: Element, *, starts: bool) -> None:
        self.catch_up()
        pieces = self.pieces.board.pieces
        for player in self._players.apply_effect(event, starts=starts):
            if player in pieces:
                pieces[player] = self._players.with_traits(pieces[player])

    def _agrees_with(self, subject: Subject) -> bool:
        """Whether this is a plain step, by a player who is where we have them."""
        square = self.pieces.square_of(subject.player)
        if square is None or subject.step_type not in spec.PLAIN_STEPS:
            return False
        # A move is written again after a question about its roll, and we have made it already.
        repeated = subject.step_type == spec.MOVE_STEP and square == subject.cell_to
        return repeated or square == subject.cell_from

    def _before_damage(self, roll_type: int, subject: Subject) -> None:
        source = subject.damage_source
        if source == spec.CROWD and roll_type == spec.INJURY and subject.cell_to:
            self.pieces.return_to_the_edge(subject.player, subject.cell_to)
        if roll_type != spec.ARMOUR or source not in spec.HITS_THE_STANDING:
            self.pieces.knock_down(subject.player)

    def _set_up(self, state: BoardState) -> None:
        teams = state.teams
        if len(teams) != 2 or not any(player.cell for team in teams for player in team.players):
            return
        placed = {
            player.id: piece
            for side, team in enumerate(teams)
            for player in team.players
            if (piece := self._players.piece(side, player))
        }
        ball = None if state.ball_is_airborne else square_at(state.ball)
        self.pieces.set_up(placed, ball, held=state.ball_is_held)
        self.pieces.activate(state.active_player)
        self.set_weather(state.weather)
        board = self._recorder.timeline.board = self.pieces.board
        board.rerolls = [max(team.rerolls, 0) for team in teams]
        board.apothecaries = [max(team.apothecaries, 0) for team in teams]
