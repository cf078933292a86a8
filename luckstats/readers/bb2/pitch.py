"""The position before a roll: the last board, and what the actions since then did to it."""

from xml.etree.ElementTree import Element

from luckstats.model import Departure, PlayerState, Recovery, Square
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.steps import BoardState, Record, cell_of, target_cell
from luckstats.readers.pieces import Pieces, square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


class Pitch:
    def __init__(self, recorder: Recorder) -> None:
        self.pieces = Pieces()
        self._recorder = recorder
        self._events_before = 0
        self._leaving: dict[str | None, PlayerState] = {}
        """Those hurt in this activation. A board keeps them on while an apothecary is on offer."""
        self._sent_off: set[str | None] = set()
        self._reroll_on_offer = self._throwing_a_bomb = False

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
        board.reroll_spent = state.reroll_spent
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

    def follow(self, action: Element) -> None:
        """An action with no dice."""
        pieces, player = self.pieces, str(number(action, "PlayerId"))
        target = square_at(target_cell(action))
        pushed = pieces.player_on(target)
        for result in action.iterfind("Results/BoardActionResult"):
            if not number(result, "IsOrderCompleted"):
                continue
            roll_type = number(result, "RollType")
            if roll_type == spec.PUSH:  # one result for each player in a chain
                square = _chosen_square(result)
                in_the_way = pieces.player_on(square)
                pieces.push(pushed, square)
                pushed = in_the_way
            elif roll_type == spec.FOLLOW_UP:
                pieces.walk(player, _chosen_square(result))
            elif number(action, "ActionType") in spec.MOVING_ACTIONS:
                pieces.walk(player, target)

    def before_roll(self, record: Record) -> None:
        pieces, player, roll_type = self.pieces, record.player, record.roll_type
        self._events_before = len(self._recorder.timeline.events)
        self._note_team_reroll(record)
        self._throwing_a_bomb |= record.action == spec.BOMB_ACTION
        if record.action in spec.MOVING_ACTIONS:
            if square_at(record.cell) != pieces.square_of(player):  # and not a try to stand up
                pieces.walk(player, square_at(record.cell))
        elif roll_type == spec.BLOCK:
            pieces.stand_up(player)
        elif roll_type in (spec.ARMOUR, spec.INJURY):
            if roll_type == spec.INJURY and record.cell and player not in self._leaving:
                pieces.return_to_the_edge(player, record.cell)
            pieces.knock_down(player)
        elif roll_type == spec.KO_RECOVERY:
            pieces.clear()
        elif roll_type == spec.CATCH and not self._throwing_a_bomb:
            pieces.loose_ball(pieces.square_of(player))

    def after_roll(self, record: Record, defender: str | None) -> None:
        pieces, player, roll_type = self.pieces, record.player, record.roll_type
        if roll_type == spec.BLOCK and record["IsOrderCompleted"]:
            if record.dice[-1] in spec.ATTACKER_FALLS:
                pieces.knock_down(player)
            if record.dice[-1] in spec.DEFENDER_FALLS_IN_PLACE:
                pieces.knock_down(defender)
        elif roll_type == spec.INJURY and record["ResultType"] == spec.STUNNED:
            pieces.stun(player)
        elif roll_type in (spec.SCATTER, spec.THROW_IN) and record.action == spec.BALL_ACTION:
            kicked = roll_type == spec.SCATTER and len(record.dice) == 2  # it is still in the air
            pieces.loose_ball(None if kicked else square_at(record.cell))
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

    def _note_team_reroll(self, record: Record) -> None:
        """Clients 2.x mark a skill's reroll in the same way, but ask nobody about it first."""
        taken = record["RollStatus"] == spec.TEAM_REROLL or record.roll_type == spec.LONER
        if self._reroll_on_offer and taken:
            self.pieces.spend_reroll(self._recorder.timeline.active)
            self.pieces.board.reroll_spent = True
        self._reroll_on_offer = (
            not record["IsOrderCompleted"]
            and record["RequestType"] in spec.REROLL_PROMPTS
            and record.roll_type not in (spec.INJURY, spec.CASUALTY)
        )


def _chosen_square(result: Element) -> Square | None:
    cell = result.find("CoachChoices/ListCells/Cell")
    return None if cell is None else square_at(cell_of(cell))
