"""The position before a roll: the last board, and what the messages since then did to it.

Most steps have no dice, and the next board shows all that they did. So messages wait in a queue,
and are decoded only if a roll comes before that board.
"""

from xml.etree.ElementTree import Element

from luckstats.model import PlayerState
from luckstats.readers.bb3 import boards
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import Message, StepResult, Subject, cell, player_id
from luckstats.readers.bb3.players import Players
from luckstats.readers.bb3.shortcuts import LazyBoard
from luckstats.readers.pieces import DUGOUT, Pieces, square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number

_MOVE = "ResultDoMove"
CHANGE_THE_BOARD = frozenset(
    {
        spec.ACTIVATION,
        _MOVE,
        "ResultNoRollSuccess",
        "ResultPushBack",
        "ResultBlockOutcome",
        "ResultPlayerRemoval",
        "ResultTeamRerollUsage",
    }
)


class Pitch:
    def __init__(self, recorder: Recorder, players: Players) -> None:
        self.pieces = Pieces()
        self._recorder, self._players = recorder, players
        self._board: LazyBoard | None = None
        self._queue: list[tuple[StepResult, Message]] = []
        self._activation: tuple[StepResult, Message] | None = None
        self._squads: list[list[boards.PlayerOnBoard]] = [[], []]

    @property
    def action(self) -> int:
        """The code of the action that was declared last."""
        return number(self._activation[1].fields, "Action") if self._activation else 0

    def is_distracted(self, player: str | None) -> bool:
        """Whether the last board had them standing with no tackle zone."""
        side = self._recorder.side_of(player)
        if player is None or side is None:
            return False
        for state in self._squads[side]:
            if not state.tackle_zone and state.id == player:
                return not state.status and not state.situation
        return False

    def show(self, board: LazyBoard) -> None:
        self._board = board
        self._queue.clear()

    def note(self, result: StepResult, message: Message) -> None:
        """Queue a message that changes the board."""
        queue = self._queue
        if message.name == spec.ACTIVATION:
            self._activation = result, message
        elif message.name == _MOVE and queue and queue[-1][1].name == _MOVE:
            queue.pop()  # only the last square of a move matters
        queue.append((result, message))

    def end_turn(self) -> None:
        self._activation = None

    def catch_up(self) -> None:
        """Bring the position up to date: read the last board, then apply the queue."""
        if self._board is not None:
            self._set_up(boards.read_state(self._board.fields))
            self._board = None
        for result, message in self._queue:
            self._follow(result, message)
        self._queue.clear()
        timeline = self._recorder.timeline
        if self._activation and timeline.acting is None:
            player = self._activation[0].subject().player
            timeline.acting = player if player in self._recorder.players else None

    def before_roll(self, roll_type: int, subject: Subject) -> None:
        """A subject's `cell_to` may be where the roll sent something, so it is used with care."""
        self.catch_up()
        pieces, player, step = self.pieces, subject.player, subject.step_type
        if roll_type == spec.KO_RECOVERY:
            pieces.clear()
        elif step in spec.MOVING_STEPS and roll_type != spec.TENTACLES:
            pieces.walk(player, square_at(subject.cell_to))
        elif step == spec.DAMAGE_STEP:
            self._before_damage(roll_type, subject)
        elif step == spec.KICKOFF_STEP:
            pieces.loose_ball(None)
        elif step == spec.BALL_STEP and subject.ball == spec.THE_BALL:
            pieces.loose_ball(None if roll_type == spec.THROW_IN else square_at(subject.cell_to))
        elif roll_type == spec.CATCH and self.action not in spec.BOMB_THROWS:
            pieces.loose_ball(pieces.square_of(player))

    def after_roll(self, roll_type: int, outcome: int, subject: Subject) -> None:
        pieces, player = self.pieces, subject.player
        if roll_type == spec.INJURY and spec.INJURY_OUTCOMES.get(outcome) == "stunned":
            if subject.damage_source == spec.CROWD:
                pieces.remove(player, PlayerState.RESERVES)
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
        self.catch_up()
        if (side := self._recorder.side_of(player)) is not None:
            left = self.pieces.board.apothecaries
            left[side] = max(left[side] - 1, 0)
        if stays_on:
            self.pieces.stun(player)

    def remove(self, removal: Element) -> None:
        to = DUGOUT.get(number(removal, "Situation"), PlayerState.RESERVES)
        self.pieces.remove(player_id(removal, "PlayerId"), to)

    def _before_damage(self, roll_type: int, subject: Subject) -> None:
        source = subject.damage_source
        if source == spec.CROWD and roll_type == spec.INJURY and subject.cell_to:
            self.pieces.return_to_the_edge(subject.player, subject.cell_to)
        elif source == spec.CRASH_LANDING:
            self.pieces.push(subject.player, square_at(subject.cell_to))
        if roll_type != spec.ARMOUR or source not in spec.HITS_THE_STANDING:
            self.pieces.knock_down(subject.player)

    def _follow(self, result: StepResult, message: Message) -> None:
        pieces, name, subject = self.pieces, message.name, result.subject()
        if name == spec.ACTIVATION:
            pieces.activate(subject.player)
        elif name == _MOVE:
            pieces.walk(subject.player, square_at(subject.cell_to))
        elif name == "ResultPushBack" and subject.step_type != spec.BLOCK_STEP:
            self._push(message.fields)
        elif name == "ResultBlockOutcome":
            self._end_block(subject, message.fields)
        elif name == "ResultPlayerRemoval":
            self.remove(message.fields)
        elif name == "ResultTeamRerollUsage" and number(message.fields, "Used"):
            pieces.spend_reroll(self._recorder.timeline.active)
        elif name == "ResultNoRollSuccess" and subject.step_type == spec.STAND_UP_STEP:
            pieces.stand_up(subject.player)

    def _push(self, message: Element) -> None:
        for push in message.iter("ResultPushBack"):
            self.pieces.push(player_id(push, "PushedPlayerId"), square_at(cell(push, "CellTo")))

    def _end_block(self, subject: Subject, outcome: Element) -> None:
        self._push(outcome)  # it repeats them all
        if number(outcome, "Follow"):
            self.pieces.push(subject.player, square_at(subject.cell_to))
        for role in spec.WHO_FALLS.get(number(outcome, "Outcome"), ()):
            self.pieces.knock_down(player_id(outcome, role))

    def _set_up(self, state: boards.BoardState) -> None:
        teams = state.teams
        if len(teams) != 2 or not any(player.cell for team in teams for player in team.players):
            return
        self._squads = [team.players for team in teams]
        placed = {
            player.id: piece
            for side, squad in enumerate(self._squads)
            for player in squad
            if (piece := self._players.piece(side, player))
        }
        ball = None if state.ball_is_airborne else square_at(state.ball)
        self.pieces.set_up(placed, ball, held=state.ball_is_held)
        self.pieces.activate(state.active_player)
        board = self._recorder.timeline.board = self.pieces.board
        board.rerolls = [max(team.rerolls, 0) for team in teams]
        board.apothecaries = [max(team.apothecaries, 0) for team in teams]
