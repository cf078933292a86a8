"""Activations, and each square that a player moves or is moved.

The game writes only that a player is selected, and where they now stand. Whether they went on to
act, and how they came to a square, shows in what is written around that.
"""

from typing import Any

from luckstats.model import (
    Action,
    CheckOutcome,
    Kind,
    MoveType,
    Square,
    squares_to_stand_up,
)
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import injury_type
from luckstats.readers.fumbbl.commands import Handlers, Report, number, text
from luckstats.readers.fumbbl.context import Context
from luckstats.readers.fumbbl.pitch import square_of

_LEAP = 2
"""A leap's cost in squares of movement, even to the very next square."""


class Moves:
    CHANGES = (
        "fieldModelSetPlayerCoordinate",
        "fieldModelSetPlayerState",
        "actingPlayerSetPlayerId",
        "actingPlayerSetCurrentMove",
        "actingPlayerSetHasMoved",
        "actingPlayerSetPlayerAction",
        "actingPlayerSetLeaping",
    )

    def __init__(self, context: Context) -> None:
        self._context, self._pitch = context, context.pitch
        self._timeline = context.recorder.timeline
        self._selected: tuple[str, Action] | None = None
        """A player who has done nothing yet, and may be put down again or change their action."""
        self._activated: str | None = None
        self._count = 0
        """The game's count of the acting player's movement."""
        self.count_rose = False
        """Whether that count has risen in this command, with no step to show for it."""
        self._stood_up = self._pushing = self._leaping = False
        self._thrown: str | None = None
        self._in_the_crowd: str | None = None
        self._vacated: set[Square] = set()
        """The squares that this block's pushes have emptied."""
        self._parked: dict[str, Square] = {}
        """The last square of each player whom a coach parks in the dugout while rearranging."""
        self.handlers: Handlers = {
            "fieldModelSetPlayerCoordinate": self._set_square,
            "fieldModelSetPlayerState": self._set_state,
            "actingPlayerSetPlayerId": self._set_acting,
            "actingPlayerSetCurrentMove": self._set_count,
            "actingPlayerSetHasMoved": self._set_has_moved,
            "actingPlayerSetPlayerAction": self._set_action,
            "actingPlayerSetLeaping": self._set_leaping,
        }

    def select(self, report: Report) -> None:
        player, written = report.id("actingPlayerId"), report.text("playerAction")
        out_of_turn = self._context.turns.mode in spec.OUT_OF_TURN
        if player and player != self._activated and not out_of_turn:
            self._selected = player, _action_named(written)

    def end_turn(self) -> None:
        self._selected = self._activated = self._thrown = None
        self._pushing = False
        self._parked.clear()

    def start_acting(self) -> None:
        """The selected player does something, so their activation stands."""
        if self._selected is None:
            return
        (player, action), self._selected = self._selected, None
        if (side := self._context.recorder.side_of(player)) is not None:
            self._activated, self._thrown, self._in_the_crowd = player, None, None
            self._stood_up = self._pushing = False
            self._pitch.update_board()
            self._context.action = action
            self._timeline.activate(side, player, action)

    def watch(self, report: Report) -> None:
        """Call this before the report's dice are recorded."""
        name = report.name
        self.start_acting()
        if name in spec.ROLLS_TO_STAND_UP:
            self._note_standing_up()
        elif name not in spec.BEFORE_STANDING_UP:
            self._stand_up()
        if name == "goForItRoll" and not report.written("fieldModelSetPlayerCoordinate"):
            for change in report.take_changes(("actingPlayerSetCurrentMove",)):  # a blitz's block
                self._set_count("", change.get("modelChangeValue"))
            if self.count_rose:
                self.pay_for_block()
        elif name in ("blockChoice", "scatterPlayer"):  # a Ball & Chain pushes with no block too
            self._pushing = True
            self._vacated.clear()
        elif name == "block":
            self._pushing = False
        elif name in ("throwTeamMateRoll", "kickTeamMateRoll"):
            self._thrown = report.id("thrownPlayerId") or report.id("kickedPlayerId")
        elif name == "injury" and injury_type(report) in spec.INTO_THE_CROWD:
            self._into_the_crowd(report.text("defenderId"))

    def pay_for_block(self) -> None:
        self.count_rose = False
        self.start_acting()
        player = self._timeline.acting
        skills = self._context.recorder.skills_of(player)
        pays = self._context.blitzing or "ball_and_chain" in skills
        if pays and player and (square := self._pitch.square(player)):
            self._stand_up()
            self._note(player, square, square, MoveType.BLITZ_BLOCK, 1)

    def _into_the_crowd(self, player: str) -> None:
        """The 2025 rules report an injury twice."""
        if player != self._in_the_crowd and (start := self._pitch.square(player)):
            self._in_the_crowd = player
            how = self._how_moved(player, start, None)
            self._note(player, start, None, how, 0)

    def _stand_up(self) -> None:
        if self._pitch.standing_up:
            self._note_standing_up()
            self._pitch.stand_up()

    def _note_standing_up(self) -> None:
        player = self._pitch.standing_up
        if player and not self._stood_up and (square := self._pitch.square(player)):
            self._stood_up = True
            self._note(player, square, square, MoveType.STAND_UP, self._cost_of_standing(player))

    def _cost_of_standing(self, player: str) -> int:
        movement = self._context.roster.characteristic(player, "movement")
        return squares_to_stand_up(self._context.recorder.skills_of(player), movement)

    def _set_acting(self, key: str, value: Any) -> None:
        self._pitch.set_acting(key, value)
        self._count, self.count_rose, self._leaping = 0, False, False
        if self._selected and self._selected[0] != self._timeline.acting:
            self._selected = None

    def _set_has_moved(self, _: str, moved: Any) -> None:
        if moved:
            self.start_acting()

    def _set_action(self, _: str, value: Any) -> None:
        """A change of action has no report. Once a player has begun, most changes are only the
        parts of one action, such as the move that may follow a pass."""
        action = _action_named(text(value, "actingPlayerSetPlayerAction"))
        if action is Action.OTHER:
            return
        if self._selected:
            self._selected = self._selected[0], action
        elif action is not self._context.action and self._may_change_action():
            self._context.action = action
            self._timeline.declare(action)

    def _may_change_action(self) -> bool:
        rolls, player = self._context.recorder.rolls, self._activated
        if player is None or player != self._timeline.acting:
            return False
        if self._context.turns.mode in spec.OUT_OF_TURN:
            return False
        hungry = bool(rolls) and (rolls[-1].kind, rolls[-1].player) == (Kind.BLOOD_LUST, player)
        only_moving = self._context.action is Action.MOVE
        return only_moving or (hungry and rolls[-1].outcome == CheckOutcome.FAILED)

    def _set_leaping(self, _: str, leaping: Any) -> None:
        self._leaping = bool(leaping)

    def _set_count(self, _: str, value: Any) -> None:
        count, player = number(value, "actingPlayerSetCurrentMove"), self._pitch.standing_up
        # Standing up is counted as soon as the player is selected.
        paid = max(self._count, self._cost_of_standing(player) if player else 0)
        self._count, self.count_rose = count, count > paid

    def _set_state(self, player: str, value: Any) -> None:
        if player == self._timeline.acting:
            flags = number(value, "fieldModelSetPlayerState")
            if flags & spec.ROOTED:  # the game then counts all their movement as used
                self.count_rose = False
            if not flags & spec.MAY_ACT:
                self.start_acting()
            if flags & spec.STATE == spec.STANDING and not self._selected:
                self._stand_up()
        self._pitch.set_state(player, value)

    def _set_square(self, player: str, value: Any) -> None:
        start, to, mode = self._pitch.square(player), square_of(value), self._context.turns.mode
        if mode in spec.REARRANGING:
            start = start or self._parked.pop(player, None)
            if start and not to:
                self._parked[player] = start
        if start and to and start != to and mode not in spec.NO_MOVES:
            if player == self._timeline.acting and self.count_rose:
                self._step(player, start, to)
            else:
                self.start_acting()
                self._note(player, start, to, self._how_moved(player, start, to), 0)
                if player == self._thrown:
                    self._pitch.carry_ball(player, to)
        self._pitch.place(player, to)

    def _step(self, player: str, start: Square, to: Square) -> None:
        self.count_rose = self._pushing = False
        if self._context.turns.mode in spec.OUT_OF_TURN:
            self._note(player, start, to, MoveType.FREE, 0)
            return
        self.start_acting()
        self._stand_up()
        if self._leaping or start.steps_to(to) > 1:
            self._leaping = False
            self._note(player, start, to, MoveType.LEAP, _LEAP)
        else:
            self._note(player, start, to, MoveType.STEP, 1)

    def _how_moved(self, player: str, start: Square, to: Square | None) -> MoveType:
        """The type of a move that uses no movement."""
        if player == self._thrown:
            return MoveType.THROWN
        if self._context.turns.mode not in spec.IN_TURN:
            self._pushing = False
        if not self._pushing:
            return MoveType.FREE
        if player == self._timeline.acting:
            self._pushing = False
            return MoveType.FOLLOW_UP if to in self._vacated else MoveType.FREE
        self._vacated.add(start)
        return MoveType.PUSH

    def _note(
        self, player: str, start: Square, to: Square | None, how: MoveType, squares: int
    ) -> None:
        side = self._context.recorder.players[player].side
        self._timeline.move(side, player, start, to, how, squares)


def _action_named(written: str) -> Action:
    return spec.ACTIONS.get(written.removesuffix("Move"), Action.OTHER)
