"""Armour, injury and casualty rows."""

from functools import cached_property
from typing import NamedTuple

from luckstats.games.blood_bowl import damage, kinds, turnovers
from luckstats.model import ArmourOutcome, BlockOutcome, Cause, CheckOutcome, Face, Kind, Roll
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import BONUS_SKILLS, CellError, Row, Rows
from luckstats.readers.logs.roll_log.dice import DiceOrTotal, SummedDice
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.recorder import Recorder
from luckstats.wording import key, label, name_key

_BEFORE_ARMOUR = (Kind.LONER, Kind.PRO, Kind.STEADY_FOOTING)
"""A failed try at a reroll, or at staying up, comes between a fall and its armour roll."""
_OWN_FALLS = (Cause.FALL, Cause.FAILED_BLOCK)
_MOST_ROWS_NAMED = 8


class Attribution(NamedTuple):
    side: int
    """Whose dice they are."""
    player: str | None
    victim: str | None
    cause: Cause


class DamageRows:
    def __init__(self, recorder: Recorder, people: People, sums: SummedDice, rows: Rows) -> None:
        self._recorder, self._people, self._sums = recorder, people, sums
        self.own_falls = OwnFalls(recorder, people, rows)

    def add(self, row: Row, kind: str, side: int) -> None:
        thrown = self._sums.read(row, 2)
        bonus = sorted(row.skills("skills") & BONUS_SKILLS)
        if bonus and row.number("modifier", -20, 20) is None:
            raise CellError(
                "skills",
                f"it is unclear whether {label(bonus[0])} is already counted; "
                "put what it adds in the modifier column, or 0",
            )
        if not (hit := self._counted_attribution(row, kind, side, 2)):
            return
        before = len(self._recorder.rolls)
        if kind == Kind.INJURY:
            self._injury(row, thrown, hit, own_player=hit.side != side)
        else:
            self._armour(row, kind, thrown, hit)
        if len(self._recorder.rolls) == before:
            raise row.error("game_result", "cannot come up with this target or modifier")

    def casualty(self, row: Row, side: int, d6: tuple[int, ...]) -> None:
        if d6 and (hit := self._counted_attribution(row, Kind.CASUALTY, side, len(d6))):
            self._recorder.pool(Kind.CASUALTY, d6, hit.side, hit.player, hit.victim)

    def _counted_attribution(self, row: Row, kind: str, side: int, dice: int) -> Attribution | None:
        """Whose dice the row holds. None if they are left out, and listed as not counted."""
        if self.own_falls.leaves_out_both_down(row, kind, side, dice):
            return None
        hit = self._attribution(row, kind, side)
        if self._people.solo and hit.side != side:
            self.own_falls.leave_out(kind, dice)
            return None
        return hit

    def _armour(self, row: Row, kind: str, thrown: DiceOrTotal, hit: Attribution) -> None:
        result = row.choice("game_result", tuple(ArmourOutcome))
        self._recorder.armour(
            hit.victim,
            thrown.dice,
            row.target(kind, highest=13),
            total=thrown.total,
            broken=result == ArmourOutcome.BROKEN if result else None,
            side=hit.side,
            player=hit.player,
            cause=hit.cause,
            reroll=row.reroll(),
            skills=row.skills("skills"),
        )

    def _injury(self, row: Row, thrown: DiceOrTotal, hit: Attribution, *, own_player: bool) -> None:
        modifier = row.modifier()
        if own_player:  # there is nobody else for the skills to belong to
            skills = row.skills("skills") | row.skills("opponent_skills")
        else:
            skills = _victims_skills(row)
        knocks_out = 8 - modifier
        if "stunty" in skills:
            knocks_out -= 1
        if "thick_skull" in skills:
            knocks_out += 1
        if row.number("target", 2, 12) not in (None, knocks_out):
            raise row.error("target", "is given, but an injury takes a modifier and skills instead")
        self._recorder.injury(
            hit.victim,
            thrown.dice,
            modifier,
            total=thrown.total,
            result=row.choice("game_result", damage.INJURIES),
            skills=skills,
            side=hit.side,
            player=hit.player,
            cause=hit.cause,
            reroll=row.reroll(),
        )

    def _attribution(self, row: Row, kind: str, side: int) -> Attribution:
        cause = Cause(
            row.choice("damage_from", spec.DAMAGE_FROM)
            or row.choice("damage_cause", tuple(filter(None, Cause)))
        )
        if kind == spec.FOUL:
            cause = Cause.FOUL
        if own := self.own_falls.hit(row, kind, side, cause):
            return own
        player = self._people.player(row.name("player"), side)
        victim = self._people.player(row.name("opponent"), 1 - side)
        if cause == Cause.UNKNOWN and (source := self._source(kind, side, victim)):
            if source.cause == Cause.FOUL and not row["side"]:
                return Attribution(side, player or source.player, source.opponent, Cause.FOUL)
            if source.cause != Cause.FOUL and not row.has("damage_from"):
                return Attribution(side, player or source.player, source.opponent, Cause.BLOCK)
        return Attribution(side, player, victim, cause)

    def _source(self, kind: str, side: int, victim: str | None) -> Roll | None:
        """The last roll, if it is the block or the broken armour that led to this damage."""
        last = self._recorder.rolls[-1] if self._recorder.rolls else None
        if last is None or last.side != side or victim not in (None, last.opponent):
            return None
        if kind == Kind.ARMOUR:
            ending = last.result or last.outcome
            felled = ending in (BlockOutcome.KNOCKDOWN, BlockOutcome.BOTH_DOWN)
            return last if last.faces and felled else None
        broken = kind == Kind.INJURY and last.outcome == ArmourOutcome.BROKEN
        return last if broken and last.cause in (Cause.BLOCK, Cause.FOUL) else None


def _victims_skills(row: Row) -> frozenset[str]:
    """A log with one column for skills may have put the victim's there."""
    listed = row.skills("skills")
    if row.has("opponent_skills") or row.has("attackerskills") or row.has("attskills"):
        return row.skills("opponent_skills")
    if listed & damage.INJURY_SKILLS and listed - damage.INJURY_SKILLS - BONUS_SKILLS:
        raise row.error("skills", "could be either player's; give the victim's as opponent_skills")
    return listed


class OwnFalls:
    """Finds damage that a coach wrote under their own name, when it was their player who fell.

    Damage belongs to the side opposing the victim. Left as written, such a row would make a
    casualty its victim's good luck.
    """

    def __init__(self, recorder: Recorder, people: People, rows: Rows) -> None:
        self._recorder, self._people, self._rows = recorder, people, rows
        self._first_linkable = 0
        self._reassigned: list[int] = []
        self._both_down: list[int] = []
        self._unclear_after: int | None = None
        """How many rolls came before the damage of the Both Down that is being left out."""
        self._left_out = (-1, "")
        """In a solo log: how many rolls came before the last row left out, and its kind."""

    def interrupt(self) -> None:
        """Stop later rows from being linked to the rolls so far."""
        self._first_linkable = len(self._recorder.rolls)
        self._unclear_after = None

    def notices(self) -> list[str]:
        notices = []
        if self._reassigned:
            fate = (
                "are the opponent's, and a solo log leaves them out"
                if self._people.solo
                else "are credited to the opponent, for whom a hurt player is good luck. "
                "A side column overrules this"
            )
            notices.append(
                f"On {_rows_text(self._reassigned)}, damage to a coach's own player is written "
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

    def hit(self, row: Row, kind: str, side: int, cause: Cause) -> Attribution | None:
        """Credit the dice to the opponent, if the row is a fall of the coach's own player."""
        if self._side_is_stated(row) or cause not in (Cause.UNKNOWN, *_OWN_FALLS):
            return None
        if hit := self._own_fall(row, kind, side):
            self._reassigned.append(row.line)
        return hit

    def leaves_out_both_down(self, row: Row, kind: str, side: int, count: int) -> bool:
        """Whether this is among a Both Down's damage to both players, all under one coach."""
        rolls, above = self._recorder.rolls, self._previous_roll()
        if self._side_is_stated(row) or kind == spec.FOUL or above is None or above.side != side:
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

    def _side_is_stated(self, row: Row) -> bool:
        return bool(row["side"]) and not self._people.solo

    @cached_property
    def _first_of_two_armour_rows(self) -> set[int]:
        """The line of each armour row followed, after its damage, by another of that coach's."""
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

    def _own_fall(self, row: Row, kind: str, side: int) -> Attribution | None:
        """The attribution, if this row is the next step after a fall of `side`'s own player."""
        above = self._previous_roll()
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
        return Attribution(1 - side, None, faller or self._people.player(name, side), cause)

    def _previous_roll(self) -> Roll | None:
        """The roll that the next row would follow directly."""
        rolls, timeline = self._recorder.rolls, self._recorder.timeline
        for roll in reversed(rolls[max(self._first_linkable, len(rolls) - 3) :]):
            if roll.kind not in _BEFORE_ARMOUR or roll.outcome == CheckOutcome.PASSED:
                clocks = (roll.half, timeline.half), (roll.turn, timeline.turn)
                later = any(then and now and then != now for then, now in clocks)
                return None if later else roll
        return None

    def _fell(self, roll: Roll) -> bool:
        if roll.kind in kinds.MOVES:
            return turnovers.has_failed(roll)
        return self._block_ending(roll) == BlockOutcome.TURNOVER

    def _block_ending(self, roll: Roll) -> str:
        """How the roll's block ended after any reroll, or "" if the roll tells of no ending."""
        if not roll.faces or (roll.odds is None and set(roll.faces) != {Face.SKULL}):
            return ""
        first = roll if roll.replaces is None else self._recorder.rolls[roll.replaces]
        return first.result or roll.outcome


def _is_next(step: str, kind: str, row: Row) -> bool:
    """Whether `kind` can follow `step`: fall, armour, injury, casualty. A log may skip a step."""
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
