"""The position before a roll: the last board, and what the actions since then did to it."""

from luckstats.model import Departure, PlayerState, Recovery
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.steps import BoardState, Record
from luckstats.readers.pieces import Pieces, square_at
from luckstats.readers.recorder import Recorder


class Pitch:
    def __init__(self, recorder: Recorder) -> None:
        self.pieces = Pieces()
        self._recorder = recorder
        self._events_before = 0
        self._leaving: dict[str | None, PlayerState] = {}
        """Players hurt in this activation. A board keeps them on while an apothecary is offered."""
        self._sent_off: set[str | None] = set()
        self._throwing_a_bomb = False

    def set_up(self, state: BoardState) -> None:
        if not state.phase:  # the match has not started, or the boards say nothing of it
            return
        pieces, timeline = self.pieces, self._recorder.timeline
        board = timeline.board = pieces.board
        for player, to in list(self._leaving.items()):
            side = self._recorder.side_of(player) or 0
            if to == PlayerState.KO and state.apothecaries[side] < board.apothecaries[side]:
                self._recorder.patched_up(player)
                del self._leaving[player]
        placed = {player: found.piece for player, found in state.players.items()}
        pieces.set_up(placed, state.ball, held=state.ball_is_held)
        pieces.activate(timeline.acting)
        board.rerolls, board.apothecaries = list(state.rerolls), list(state.apothecaries)
        board.reroll_spent, board.weather = state.reroll_spent, state.weather
        for player, to in self._leaving.items():
            pieces.remove(player, to)
        for piece in list(placed.values()):
            if piece.state == PlayerState.SENT_OFF:  # a secret weapon has no record of its own
                self.send_off(piece.player)

    def activation(self, player: str | None) -> None:
        self.pieces.activate(player)
        self._throwing_a_bomb = False
        self._leaving.clear()

    def send_off(self, player: str | None) -> None:
        if player not in self._sent_off:
            self._sent_off.add(player)
            self._recorder.sent_off(player)
            self.pieces.remove(player, PlayerState.SENT_OFF)

    def before_roll(self, record: Record) -> None:
        pieces, player, roll_type = self.pieces, record.player, record.roll_type
        self._events_before = len(self._recorder.timeline.events)
        self._throwing_a_bomb |= record.action == spec.BOMB_ACTION
        if roll_type in (spec.ARMOUR, spec.INJURY):
            if roll_type == spec.INJURY and record.cell and player not in self._leaving:
                pieces.return_to_the_edge(player, record.cell)
            pieces.knock_down(player)
        elif roll_type == spec.KO_RECOVERY:
            pieces.clear()
        elif roll_type == spec.CATCH and not self._throwing_a_bomb:
            pieces.loose_ball(pieces.square_of(player))

    def after_roll(self, record: Record, defender: str | None) -> None:
        pieces, player, roll_type = self.pieces, record.player, record.roll_type
        if roll_type == spec.BLOCK and record.completed:
            if record.dice[-1] in spec.ATTACKER_FALLS:
                pieces.knock_down(player)
            if record.dice[-1] in spec.DEFENDER_FALLS_IN_PLACE:
                pieces.knock_down(defender)
        elif roll_type == spec.INJURY and record["ResultType"] == spec.STUNNED:
            pieces.stun(player)
        elif roll_type == spec.THROW_IN and record.action == spec.BALL_ACTION:
            pieces.loose_ball(square_at(record.cell))
        elif roll_type in spec.REGAINS_TACKLE_ZONE and record.completed:
            pieces.change(player, distracted=record["ResultType"] != spec.PASSED)
        elif roll_type == spec.TAKE_ROOT and record.completed:
            pieces.change(player, rooted=record["ResultType"] != spec.PASSED)
        elif roll_type in (spec.PICKUP, spec.CATCH) and record["ResultType"] == spec.PASSED:
            pieces.take_ball(player)
        self._follow_departures()

    def _follow_departures(self) -> None:
        """Move whoever the recorder has just seen leave or recover."""
        for event in self._recorder.timeline.events[self._events_before :]:
            if isinstance(event, Departure):
                self._leaving[event.player] = event.to
                self.pieces.remove(event.player, event.to)
            elif isinstance(event, Recovery):
                self._leaving[event.player] = PlayerState.RESERVES
                self.pieces.remove(event.player, PlayerState.RESERVES)
