"""Damage that a coach wrote under their own name, when it was their own player who fell.

Damage belongs to the side opposing the victim. Left as written, such a row would make a casualty
its victim's good luck.
"""

from typing import NamedTuple

from luckstats.model import ArmourOutcome, BlockOutcome, Cause, CheckOutcome, Kind, Roll
from luckstats.readers.recorder import Recorder
from luckstats.readers.roll_log.cells import Row
from luckstats.readers.roll_log.people import People
from luckstats.rules import kinds
from luckstats.wording import name_key

_BETWEEN = (Kind.LONER, Kind.PRO, Kind.STEADY_FOOTING)
"""A failed try at a reroll, or at staying up, comes between a fall and its armour roll."""
_OWN_FALLS = (Cause.FALL, Cause.FAILED_BLOCK)
_MOST_ROWS_NAMED = 8


class Hit(NamedTuple):
    side: int
    """Whose dice they are."""
    player: str | None
    victim: str | None
    cause: Cause


class OwnFalls:
    def __init__(self, recorder: Recorder, people: People) -> None:
        self._recorder, self._people = recorder, people
        self._first_linkable = 0
        self._turned_round: list[int] = []
        self._both_down: list[int] = []
        self._left_out = (-1, "")
        """In a solo log: how many rolls came before the last row left out, and its kind."""

    def interrupt(self) -> None:
        """Nothing below follows from a row above."""
        self._first_linkable = len(self._recorder.rolls)

    def notices(self) -> list[str]:
        notices = []
        if self._turned_round:
            fate = (
                "are the opponent's, and a solo log leaves them out"
                if self._people.solo
                else "are credited to the opponent, for whom a hurt player is good luck"
            )
            notices.append(
                f"On {_rows_text(self._turned_round)}, damage to a coach's own player is written "
                f"under their name. Those dice {fate}. A side column overrules this."
            )
        if self._both_down:
            notices.append(
                f"After a Both Down, both armour rolls are written under one coach "
                f"({_rows_text(self._both_down)}), and both count as theirs. Write the roll for "
                "their own player under the opponent."
            )
        return notices

    def hit(self, row: Row, kind: str, side: int, cause: Cause) -> Hit | None:
        """The row turned round, if it needs to be."""
        if row["side"] or cause not in (Cause.UNKNOWN, *_OWN_FALLS):
            return None
        if hit := self._own_fall(row, kind, side):
            self._turned_round.append(row.line)
        elif kind == Kind.ARMOUR and not row.reroll():
            self._note_both_down(row, side)
        return hit

    def leave_out(self, kind: str, count: int) -> None:
        self._left_out = len(self._recorder.rolls), kind
        self._recorder.not_counted("Damage to the coach's own players, in a solo log", count)

    def _own_fall(self, row: Row, kind: str, side: int) -> Hit | None:
        """The hit, if this row is the next step after a fall of one of `side`'s own players."""
        above = self._above()
        if above is None:
            return None
        if above.side == side and self._fell(above):
            faller, cause = above.player, Cause.FAILED_BLOCK if above.faces else Cause.FALL
        elif above.side != side and above.cause in _OWN_FALLS:
            if above.outcome == ArmourOutcome.HELD and kind != Kind.ARMOUR:
                return None
            faller, cause = above.opponent, above.cause
        else:
            return None
        after, step = self._left_out
        if not _is_next(step if after == len(self._recorder.rolls) else above.kind, kind, row):
            return None
        player, opponent = row.name("player"), row.name("opponent")
        if opponent and self._people.knows(opponent, side):
            name = opponent
        elif not opponent or (player and self._people.knows(opponent, 1 - side) and above.faces):
            name = player  # after a skull, the block's two names may simply be repeated
        else:
            return None
        if name and faller and name_key(name) != name_key(self._people.players[faller].name):
            return None
        return Hit(1 - side, None, faller or self._people.player(name, side), cause)

    def _above(self) -> Roll | None:
        """The roll that the next row would follow directly."""
        rolls, timeline = self._recorder.rolls, self._recorder.timeline
        for roll in reversed(rolls[max(self._first_linkable, len(rolls) - 3) :]):
            if roll.kind not in _BETWEEN or roll.outcome == CheckOutcome.PASSED:
                clocks = (roll.half, timeline.half), (roll.turn, timeline.turn)
                later = any(then and now and then != now for then, now in clocks)
                return None if later else roll
        return None

    def _fell(self, roll: Roll) -> bool:
        if roll.kind in kinds.MOVES:
            return (roll.result or roll.outcome) == CheckOutcome.FAILED
        return self._block_ending(roll) == BlockOutcome.TURNOVER

    def _block_ending(self, roll: Roll) -> str:
        """A block's first roll holds how it ended, after any reroll."""
        if not roll.faces or roll.odds is None:
            return ""
        first = roll if roll.replaces is None else self._recorder.rolls[roll.replaces]
        return first.result or roll.outcome

    def _note_both_down(self, row: Row, side: int) -> None:
        """Which of a Both Down's two armour rolls is the coach's own player's cannot be told."""
        armour_rolls = 0
        for roll in reversed(self._recorder.rolls[-4:]):
            if roll.side != side:
                return
            if roll.kind == Kind.ARMOUR:
                armour_rolls += 1
            elif roll.kind not in (Kind.INJURY, Kind.CASUALTY):
                if armour_rolls == 1 and self._block_ending(roll) == BlockOutcome.BOTH_DOWN:
                    self._both_down.append(row.line)
                return


def _is_next(step: str, kind: str, row: Row) -> bool:
    """A fall leads to armour, injury and casualty in turn. A log may leave the armour out."""
    if kind == step:
        return row.reroll()
    if kind == Kind.CASUALTY:
        return step == Kind.INJURY
    return step not in (Kind.INJURY, Kind.CASUALTY)


def _rows_text(lines: list[int]) -> str:
    """ "row 4", "rows 4 and 9", or "rows 4, 9 and 2 more"."""
    named = list(map(str, lines[:_MOST_ROWS_NAMED]))
    if len(lines) > _MOST_ROWS_NAMED:
        named.append(f"{len(lines) - _MOST_ROWS_NAMED:,} more")
    *first, last = named
    return f"rows {', '.join(first)} and {last}" if first else f"row {last}"
