"""The position before a roll: the last board, and what the messages since then did to it.

Most steps have no dice, and the next board shows all that they did. So messages wait in a queue,
and are decoded only if a roll comes before that board.
"""

from xml.etree.ElementTree import Element

from luckstats.model import Piece, PlayerState, Square
from luckstats.readers.bb3 import boards
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import NO_STEP, Message, player_id
from luckstats.readers.bb3.players import Players
from luckstats.readers.pieces import DUGOUT, Pieces, square_at, whereabouts
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


class Pitch:
    def __init__(self, recorder: Recorder, players: Players) -> None:
        self.pieces = Pieces()
        self.distracted: set[str] = set()
        """Standing players who have no tackle zone."""
        self._recorder, self._players = recorder, players
        self._board: boards.BoardState | None = None
        self._queue: list[tuple[Message, Message]] = []
        self._activation: tuple[Message, Message] | None = None
        self._known: dict[tuple[int, boards.PlayerState], Piece] = {}
        self._effects = {
            "ResultUseAction": self._activate,
            "ResultDoMove": self._move,
            "ResultNoRollSuccess": self._act_without_a_roll,
            "ResultPushBack": self._push,
            "ResultFollowUp": self._follow_up,
            "ResultBlockOutcome": self._end_block,
            "ResultPlayerRemoval": self._remove,
            "ResultTeamRerollUsage": self._use_reroll,
        }

    @property
    def action(self) -> int:
        """The code of the action that was declared last."""
        return self._activation[1]["Action"] if self._activation else 0

    def show(self, board: boards.BoardState) -> None:
        self._board = board
        self._queue.clear()

    def forget_players(self) -> None:
        self._known.clear()

    def note(self, subject: Message, message: Message) -> None:
        queue = self._queue
        if message.name == spec.ACTIVATION:
            self._activation = subject, message
        elif message.name == "ResultDoMove" and queue and queue[-1][1].name == message.name:
            queue.pop()  # only the last square of a move matters
        if message.name in self._effects:
            queue.append((subject, message))

    def end_turn(self) -> None:
        self._activation = None

    def catch_up(self) -> None:
        if self._board is not None:
            self._set_up(self._board.contents())
            self._board = None
        for subject, message in self._queue:
            self._effects[message.name](subject, message)
        self._queue.clear()
        if self._activation and (player := self._activation[0].player) in self._recorder.players:
            self._recorder.timeline.acting = player

    def before_roll(self, roll: Element, subject: Message, player: str | None) -> None:
        """A subject's CellTo may be where the roll sent something, so it is used with care."""
        self.catch_up()
        pieces, roll_type = self.pieces, number(roll, "RollType")
        if roll_type == spec.KO_RECOVERY:
            pieces.clear()
        if subject is NO_STEP:
            return
        step = subject["StepType"]
        if step in spec.MOVING_STEPS and roll_type != spec.TENTACLES:
            pieces.walk(player, _square_to(subject.fields))
        elif step == spec.DAMAGE_STEP:
            if subject["Source"] == spec.CROWD:
                pieces.return_to_the_edge(player, _cell_to(subject.fields))
            elif subject["Source"] == spec.CRASH_LANDING:
                pieces.push(player, _square_to(subject.fields))
            if roll_type != spec.ARMOUR or subject["Source"] not in spec.HITS_THE_STANDING:
                pieces.knock_down(player)
        elif step == spec.KICKOFF_STEP:
            pieces.loose_ball(None)
        elif step == spec.BALL_STEP and subject["BallId"] == spec.THE_BALL:
            pieces.loose_ball(None if roll_type == spec.THROW_IN else _square_to(subject.fields))
        elif roll_type in (spec.CATCH, spec.INTERFERENCE) and self.action != spec.THROW_A_BOMB:
            pieces.loose_ball(pieces.square_of(player))

    def after_roll(self, roll: Element, subject: Message, player: str | None) -> None:
        pieces, roll_type, outcome = self.pieces, number(roll, "RollType"), number(roll, "Outcome")
        if roll_type == spec.INJURY and spec.INJURY_OUTCOMES.get(outcome) == "stunned":
            if subject["Source"] == spec.CROWD:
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

    def _set_up(self, contents: boards.Contents) -> None:
        timeline, teams = self._recorder.timeline, contents.teams
        if len(teams) != 2 or not any(state.cell for team in teams for state in team.players):
            return
        placed, self.distracted = {}, set()
        for side, team in enumerate(teams):
            for state in team.players:
                piece = self._known.get((side, state)) or self._piece(side, state)
                if piece is None:
                    continue
                placed[piece.player] = piece
                if not state.tackle_zone and piece.state == PlayerState.STANDING:
                    self.distracted.add(piece.player)
        ball = None if contents.ball_is_airborne else square_at(contents.ball)
        self.pieces.set_up(placed, ball, held=contents.ball_is_held)
        self.pieces.activate(str(contents.active_player))
        board = timeline.board = self.pieces.board
        board.rerolls = [max(team.rerolls, 0) for team in teams]
        board.apothecaries = [max(team.apothecaries, 0) for team in teams]

    def _piece(self, side: int, state: boards.PlayerState) -> Piece | None:
        player = str(state.id)
        if self._recorder.side_of(player) != side:
            return None
        posture, square = whereabouts(state.cell, state.status, state.situation)
        piece = self._known[side, state] = Piece(
            player,
            side,
            posture,
            square,
            state.can_act and square is not None,
            self._players.value(player),
            self._players.characteristic(player, spec.MOVEMENT),
        )
        return piece

    def _activate(self, subject: Message, _: Message) -> None:
        self.pieces.activate(subject.player)

    def _move(self, subject: Message, _: Message) -> None:
        self.pieces.walk(subject.player, _square_to(subject.fields))

    def _act_without_a_roll(self, subject: Message, _: Message) -> None:
        if subject["StepType"] == spec.STAND_UP_STEP:
            self.pieces.stand_up(subject.player)

    def _push(self, _: Message, message: Message) -> None:
        """A board leaves a chain of pushes unmade until its last, so the outcome repeats them."""
        for push in message.fields.iter("ResultPushBack"):
            self.pieces.push(player_id(push, "PushedPlayerId"), _square_to(push))

    def _follow_up(self, subject: Message, follow_up: Message) -> None:
        if follow_up["Follow"]:
            self.pieces.walk(subject.player, _square_to(follow_up.fields))

    def _end_block(self, subject: Message, outcome: Message) -> None:
        self._push(subject, outcome)
        for role in spec.WHO_FALLS.get(outcome["Outcome"], ()):
            self.pieces.knock_down(player_id(outcome.fields, role))

    def _remove(self, _: Message, removal: Message) -> None:
        self.remove(removal.fields)

    def remove(self, removal: Element) -> None:
        to = DUGOUT.get(number(removal, "Situation"), PlayerState.RESERVES)
        self.pieces.remove(player_id(removal, "PlayerId"), to)

    def _use_reroll(self, _: Message, usage: Message) -> None:
        if usage["Used"]:
            self.pieces.spend_reroll(self._recorder.timeline.active)


def _cell_to(element: Element) -> tuple[int, int]:
    cell = element.find("CellTo")
    return (-1, -1) if cell is None else (number(cell, "X"), number(cell, "Y"))


def _square_to(element: Element) -> Square | None:
    return square_at(_cell_to(element))
