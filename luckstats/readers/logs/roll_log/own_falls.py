"""Damage that a coach wrote under their own name, when it was their own player who fell.

Damage belongs to the side opposing the victim. Left as written, such a row would make a casualty
its victim's good luck.
"""

from functools import cached_property
from typing import NamedTuple

from luckstats.games.blood_bowl import kinds
from luckstats.model import ArmourOutcome, BlockOutcome, Cause, CheckOutcome, Face, Kind, Roll
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import Row, Rows
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.recorder import Recorder
from luckstats.wording import key, name_key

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
    def __init__(self, recorder: Recorder, people: People, rows: Rows) -> None:
        self._recorder, self._people, self._rows = recorder, people, rows
        self._first_linkable = 0
        self._turned_round: list[int] = []
        self._both_down: list[int] = []
        self._unclear_after: int | None = None
        """How many rolls came before the damage of the Both Down that is being left out."""
        self._left_out = (-1, "")
        """In a solo log: how many rolls came before the last row left out, and its kind."""

    def interrupt(self) -> None:
        """Nothing below follows from a row above."""
        self._first_linkable = len(self._recorder.rolls)
        self._unclear_after = None

    def notices(self) -> list[str]:
        notices = []
        if self._turned_round:
            fate = (
                "are the opponent's, and a solo log leaves them out"
                if self._people.solo
                else "are credited to the opponent, for whom a hurt player is good luck. "
                "A side column overrules this"
            )
            notices.append(
                f"On {_rows_text(self._turned_round)}, damage to a coach's own player is written "
                f"under their name. Those dice {fate}."
            )
        if self._both_down:
            advice = (
                "Delete the rows for the coach's own player, and the others will count."
                if self._people.solo
                else "Write the rolls for that coach's own player under the opponent."
            )
            notices.append(
                f"After a Both Down, both players' damage is written under one coach "
                f"({_rows_text(self._both_down)}). Nothing tells whose is whose, so it is not "
                f"counted. {advice}"
            )
        return notices

    def hit(self, row: Row, kind: str, side: int, cause: Cause) -> Hit | None:
        """The row turned round, if it needs to be."""
        if self._is_stated(row) or cause not in (Cause.UNKNOWN, *_OWN_FALLS):
            return None
        if hit := self._own_fall(row, kind, side):
            self._turned_round.append(row.line)
        return hit

    def leaves_out_both_down(self, row: Row, kind: str, side: int, count: int) -> bool:
        """Whether this is among a Both Down's damage to both players, all under one coach."""
        rolls, above = self._recorder.rolls, self._above()
        if self._is_stated(row) or kind == spec.FOUL or above is None or above.side != side:
            return False
        if self._unclear_after != len(rolls):
            both_fell = self._block_ending(above) == BlockOutcome.BOTH_DOWN
            if not both_fell or row.line not in self._first_of_two_armour_rows:
                return False
        self._unclear_after = len(rolls)
        self._both_down.append(row.line)
        self._recorder.not_counted("Damage after a Both Down, to either player", count)
        return True

    def leave_out(self, kind: str, count: int) -> None:
        self._left_out = len(self._recorder.rolls), kind
        self._recorder.not_counted("Damage to the coach's own players, in a solo log", count)

    def _is_stated(self, row: Row) -> bool:
        return bool(row["side"]) and not self._people.solo

    @cached_property
    def _first_of_two_armour_rows(self) -> set[int]:
        """Their lines. The two have one coach, and only the first one's damage between them."""
        lines: set[int] = set()
        first = None
        for row in self._rows():
            kind = spec.KINDS.get(row.kind())
            if kind == Kind.ARMOUR and key(row["reroll"]) in spec.NO:
                one_coach = first and name_key(first["coach"]) == name_key(row["coach"])
                if first and (one_coach or self._people.solo):
                    lines.add(first.line)
                first = row
            elif kind not in (*kinds.DAMAGE, Kind.CASUALTY):
                first = None
        return lines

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
        if not roll.faces or (roll.odds is None and set(roll.faces) != {Face.SKULL}):
            return ""
        first = roll if roll.replaces is None else self._recorder.rolls[roll.replaces]
        return first.result or roll.outcome


def _is_next(step: str, kind: str, row: Row) -> bool:
    """A fall leads to armour, injury and casualty in turn. A log may leave a step out."""
    if kind == step:
        return row.reroll()
    if kind == Kind.CASUALTY:
        return step in kinds.DAMAGE
    return step not in (Kind.INJURY, Kind.CASUALTY)


def _rows_text(lines: list[int]) -> str:
    """ "row 4", "rows 4 and 9", or "rows 4, 9 and 2 more"."""
    named = list(map(str, lines[:_MOST_ROWS_NAMED]))
    if len(lines) > _MOST_ROWS_NAMED:
        named.append(f"{len(lines) - _MOST_ROWS_NAMED:,} more")
    *first, last = named
    return f"rows {', '.join(first)} and {last}" if first else f"row {last}"
