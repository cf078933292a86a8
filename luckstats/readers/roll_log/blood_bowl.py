"""Rows of tabletop Blood Bowl."""

from luckstats import limits
from luckstats.model import Cause, IfFailed, Match, Roll, Side, Touchdown, TurnoverCause
from luckstats.readers.recorder import Recorder
from luckstats.readers.roll_log import specification as spec
from luckstats.readers.roll_log.cells import BONUS_SKILLS, CellError, Row
from luckstats.readers.roll_log.people import People
from luckstats.rules import blocks, damage, kinds
from luckstats.rules.editions import Edition
from luckstats.wording import key, label, suggestion

_REROLL_REACH = 4
"""How many rows above a reroll its first throw can be: Loner and Pro dice come between."""
_USUAL_KINDS = ", such as dodge, block, armour, injury or other"


class BloodBowlRows:
    def __init__(self, people: People, edition: Edition) -> None:
        self._recorder, self._people = Recorder(edition), people
        self._recorder.players = people.players
        self._blocking_side: int | None = None
        self._stated_result = ""

    def match(self, sides: tuple[Side, ...]) -> Match:
        return self._recorder.match("roll-log", sides)

    def add_events(self, row: Row) -> None:
        for side in row.sides("turnover_after"):
            self._recorder.ended_turn(side, TurnoverCause.OTHER)
        for side in row.sides("touchdown_after"):
            self._recorder.timeline.note(Touchdown, side)

    def add(self, row: Row, side: int) -> None:
        recorder = self._recorder
        kind = spec.KINDS.get(key(row["kind"]))
        if kind is None:
            hint = suggestion(row["kind"], spec.KINDS.values(), cutoff=0.7) or _USUAL_KINDS
            raise row.error("kind", f"is not a kind of roll{hint}")
        recorder.timeline.half = row.number("half", 0, 99) or 0
        recorder.timeline.turn = row.number("turn", 0, 9999) or 0
        player = self._people.player(row.name("player"), side)
        opponent = self._people.player(row.name("opponent"), 1 - side)
        if kind in kinds.CHECKS:
            self._check(row, kind, side, opponent if kind in kinds.HURTS_ITS_SUBJECT else player)
        elif kind in ("armour", "injury"):
            before = len(recorder.rolls)
            self._damage(row, kind, side, player, opponent)
            if len(recorder.rolls) == before:
                raise row.error("game_result", "cannot come up with this target or modifier")
        else:
            row.refuse("target", f"is given, but this {kind.replace('_', ' ')} roll has no target")
            row.refuse("modifier", f"is given, but this {kind.replace('_', ' ')} roll takes none")
            if kind in ("block", spec.BLOCK_DIE):
                self._block(row, kind, side, player, opponent)
            elif len(dice := row.dice()) > limits.DICE_A_ROLL:
                raise CellError("dice", f"a row holds at most {limits.DICE_A_ROLL} dice")
            else:
                dice = row.dice(2) if kind == "kickoff" else dice
                recorder.pool(kind, dice, side, player, opponent)
        last = recorder.rolls[-1]
        if if_failed := row.choice("if_failed", tuple(IfFailed)):
            recorder.amend(last.index, if_failed=IfFailed(if_failed))
        if row.flag("ended_turn"):
            fouled = last.cause == Cause.FOUL
            cause = TurnoverCause.SENDING_OFF if fouled else TurnoverCause.FAILED_ROLL
            recorder.ended_turn(side, cause, last.index)

    def _check(self, row: Row, kind: str, side: int, player: str | None) -> None:
        result = row.choice("game_result", ("passed", "failed"))
        # A log written from a replay has its own list of what was not counted.
        if row.flag("reroll") and not row.has("not_counted"):
            recent = self._recorder.rolls[-_REROLL_REACH:]
            if not any(roll.kind == kind and roll.side == side for roll in recent):
                self._recorder.not_counted("A rerolled die that has no row above its reroll", 1)
                self._recorder.activation()
        hurts = kind in kinds.HURTS_ITS_SUBJECT and player is not None
        self._recorder.check(
            kind,
            row.dice(1)[0],
            _target(row, kind, highest=12),
            player=player,
            side=1 - side if hurts else side,
            reroll=row.flag("reroll"),
            passed=result == "passed" if result else None,
        )

    def _damage(
        self, row: Row, kind: str, side: int, player: str | None, victim: str | None
    ) -> None:
        dice = row.dice(2)
        bonus = sorted(row.skills("skills") & BONUS_SKILLS)
        if bonus and row.number("modifier", -20, 20) is None:
            raise CellError(
                "skills",
                f"it is unclear whether {label(bonus[0])} is already counted; "
                "put what it adds in the modifier column, or 0",
            )
        cause = Cause(
            row.choice("damage_from", spec.DAMAGE_FROM)
            or row.choice("damage_cause", tuple(filter(None, Cause)))
        )
        if not row.has("damage_from") and (source := self._source(kind, side, victim)):
            cause, player, victim = Cause.BLOCK, player or source.player, source.opponent
        reroll = row.flag("reroll")
        if kind == "armour":
            result = row.choice("game_result", ("broken", "held"))
            broken = result == "broken" if result else None
            target = _target(row, kind, highest=13)
            self._recorder.armour(
                victim,
                dice,
                target,
                broken=broken,
                side=side,
                player=player,
                cause=cause,
                reroll=reroll,
            )
            return
        modifier, skills = row.number("modifier", -20, 20) or 0, _victims_skills(row)
        knocks_out = 8 - modifier - ("stunty" in skills) + ("thick_skull" in skills)
        if row.number("target", 2, 12) not in (None, knocks_out):
            raise row.error("target", "is given, but an injury takes a modifier and skills instead")
        result = row.choice("game_result", damage.INJURIES)
        self._recorder.injury(
            victim,
            dice,
            modifier,
            result=result,
            skills=skills,
            side=side,
            player=player,
            cause=cause,
            reroll=reroll,
        )

    def _source(self, kind: str, side: int, victim: str | None) -> Roll | None:
        """The row just above, if this damage plainly follows from a block by way of it."""
        last = self._recorder.rolls[-1] if self._recorder.rolls else None
        if last is None or last.side != side or victim not in (None, last.opponent):
            return None
        if kind == "armour":
            felled = (last.result or last.outcome) in ("knockdown", "both_down")
            return last if last.faces and felled else None
        return last if last.cause == Cause.BLOCK and last.outcome == "broken" else None

    def _block(
        self, row: Row, kind: str, side: int, player: str | None, defender: str | None
    ) -> None:
        recorder, faces = self._recorder, row.faces()
        reroll = row.flag("reroll") or kind == spec.BLOCK_DIE
        if reroll and self._blocking_side != side:
            raise CellError("reroll", "a rerolled block needs its first throw on a row above")
        if kind == spec.BLOCK_DIE:
            recorder.reroll_block_dice(faces)
            return
        recorder.block(
            player,
            defender,
            faces,
            defender_chooses=self._defender_chooses(row, side),
            reroll=reroll,
            skills=(row.skills("skills"), row.skills("opponent_skills")),
            side=side,
        )
        stated = row.choice("game_result", blocks.RESULTS)
        self._blocking_side = side
        self._stated_result = stated or (self._stated_result if reroll else "")
        if self._stated_result:
            recorder.block_result(self._stated_result)

    def _defender_chooses(self, row: Row, side: int) -> bool:
        if any(map(row.flag, spec.UPHILL_COLUMNS)):
            return True
        word, chooser = key(row["chooser"]), self._people.side_named(row.name("chooser"))
        if chooser is not None and word not in ("", "attacker", "defender"):  # a coach called Red
            return chooser != side
        if word not in spec.DEFENDER_PICKS | spec.ATTACKER_PICKS:
            raise row.error("chooser", "is neither attacker, defender nor a coach named so far")
        return word in spec.DEFENDER_PICKS


def _victims_skills(row: Row) -> frozenset[str]:
    """A log with one column for skills may have put the victim's there."""
    listed = row.skills("skills")
    if row.has("opponent_skills") or row.has("attackerskills") or row.has("attskills"):
        return row.skills("opponent_skills")
    if listed & damage.INJURY_SKILLS and listed - damage.INJURY_SKILLS - BONUS_SKILLS:
        raise row.error("skills", "could be either player's; give the victim's as opponent_skills")
    return listed


def _target(row: Row, kind: str, highest: int) -> int:
    target = row.number("target", 1, highest)
    if target is None:
        raise CellError("target", f"this {kind.replace('_', ' ')} roll needs a target, such as 4+")
    return target - (row.number("modifier", -20, 20) or 0)
