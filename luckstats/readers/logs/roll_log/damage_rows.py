"""Armour, injury and casualty rows."""

from luckstats.games.blood_bowl import damage
from luckstats.model import ArmourOutcome, BlockOutcome, Cause, Kind, Roll
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import BONUS_SKILLS, CellError, Row, Rows
from luckstats.readers.logs.roll_log.dice import Sums, Thrown
from luckstats.readers.logs.roll_log.own_falls import Hit, OwnFalls
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.recorder import Recorder
from luckstats.wording import label


class DamageRows:
    def __init__(self, recorder: Recorder, people: People, sums: Sums, rows: Rows) -> None:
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
        if self.own_falls.leaves_out_both_down(row, kind, side, 2):
            return
        hit = self._hit(row, kind, side)
        if self._people.solo and hit.side != side:
            self.own_falls.leave_out(kind, 2)
            return
        before = len(self._recorder.rolls)
        if kind == Kind.INJURY:
            self._injury(row, thrown, hit, own_player=hit.side != side)
        else:
            self._armour(row, kind, thrown, hit)
        if len(self._recorder.rolls) == before:
            raise row.error("game_result", "cannot come up with this target or modifier")

    def casualty(self, row: Row, side: int, d6: tuple[int, ...]) -> None:
        if not d6 or self.own_falls.leaves_out_both_down(row, Kind.CASUALTY, side, len(d6)):
            return
        hit = self._hit(row, Kind.CASUALTY, side)
        if self._people.solo and hit.side != side:
            self.own_falls.leave_out(Kind.CASUALTY, len(d6))
        else:
            self._recorder.pool(Kind.CASUALTY, d6, hit.side, hit.player, hit.victim)

    def _armour(self, row: Row, kind: str, thrown: Thrown, hit: Hit) -> None:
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
        )

    def _injury(self, row: Row, thrown: Thrown, hit: Hit, *, own_player: bool) -> None:
        modifier = row.number("modifier", -20, 20) or 0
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

    def _hit(self, row: Row, kind: str, side: int) -> Hit:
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
                return Hit(side, player or source.player, source.opponent, Cause.FOUL)
            if source.cause != Cause.FOUL and not row.has("damage_from"):
                return Hit(side, player or source.player, source.opponent, Cause.BLOCK)
        return Hit(side, player, victim, cause)

    def _source(self, kind: str, side: int, victim: str | None) -> Roll | None:
        """The row just above, if this damage plainly follows from a block or foul by way of it."""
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
