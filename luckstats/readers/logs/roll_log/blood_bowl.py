"""Rows of tabletop Blood Bowl."""

import re
from dataclasses import replace
from functools import cached_property

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.games.blood_bowl.editions import Edition
from luckstats.model import Cause, IfFailed, Kind, Match, Side, Touchdown, TurnoverCause
from luckstats.readers.logs.roll_log import dice
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import CellError, Row, Rows
from luckstats.readers.logs.roll_log.damage_rows import DamageRows
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.recorder import Recorder
from luckstats.wording import key, plural, suggestion

_REROLL_REACH = 4
"""How many rows above a reroll its first throw can be: Loner and Pro dice come between."""
_USUAL_KINDS = ", such as dodge, block, armour, injury or other"
_SUMMED = (Kind.ARMOUR, Kind.INJURY, Kind.KICKOFF, spec.FOUL)
_RUSH_TARGET = 2


class BloodBowlRows:
    def __init__(self, people: People, edition: Edition, rows: Rows) -> None:
        self._recorder, self._people, self._rows = Recorder(edition), people, rows
        self._recorder.players = people.players
        self.rolls = self._recorder.rolls
        self._sums = dice.SummedDice(rows, lambda row: spec.KINDS.get(row.kind()) in _SUMMED)
        self._damage = DamageRows(self._recorder, people, self._sums, rows)
        self._blocking_side: int | None = None
        self._block_dice = 0
        self._stated_result = ""
        self._has_touchdown_rows = False

    def match(self, sides: tuple[Side, ...]) -> Match:
        self._recorder.notices += self._damage.own_falls.notices()
        match = self._recorder.match("roll-log", sides)
        if not self._has_touchdown_rows or any(side.score is not None for side in sides):
            return match
        scorers = [touchdown.side for touchdown in match.touchdowns]
        scored = (replace(side, score=scorers.count(at)) for at, side in enumerate(match.sides))
        return replace(match, sides=tuple(scored))

    def add_events(self, row: Row) -> None:
        for side in row.sides("turnover_after", seats=2):
            self._recorder.ended_turn(side, TurnoverCause.OTHER)
        for side in row.sides("touchdown_after", seats=2):
            self._recorder.timeline.note(Touchdown, side)

    def add(self, row: Row, side: int, count: int = 1) -> None:
        for _ in range(count):
            if count > 1:  # these throws did not all follow the row above
                self._damage.own_falls.interrupt()
            self._add(row, side)
        if count > 1:
            self._damage.own_falls.interrupt()

    def _add(self, row: Row, side: int) -> None:
        recorder = self._recorder
        recorder.timeline.half, recorder.timeline.turn = row.half_and_turn()
        if row.kind() in spec.TOUCHDOWN_WORDS:
            self._touchdown(row, side)
            return
        kind = spec.KINDS.get(row.kind())
        if kind is None:
            hint = suggestion(row["kind"], spec.KINDS.values()) or _USUAL_KINDS
            raise row.error("kind", f"is not a kind of roll{hint}")
        before = len(recorder.rolls)
        self._roll(row, kind, side)
        if len(recorder.rolls) == before:
            return
        last = recorder.rolls[-1]
        if if_failed := row.choice("if_failed", tuple(IfFailed)):
            recorder.amend(last.index, if_failed=IfFailed(if_failed))
        if row.flag("ended_turn"):
            if last.cause == Cause.FOUL:
                recorder.ended_turn(side, TurnoverCause.SENDING_OFF, last.index)
            elif last.side == side or last.source is None:
                recorder.ended_turn(side, TurnoverCause.FAILED_ROLL, last.index)
            elif not recorder.rolls[last.source].turnover:  # the fall was what ended it
                recorder.ended_turn(side, TurnoverCause.FAILED_ROLL, last.source)

    def _roll(self, row: Row, kind: str, side: int) -> None:
        if kind in (*kinds.DAMAGE, spec.FOUL):
            self._damage.add(row, kind, side)
            return
        if kind not in kinds.CHECKS:
            row.refuse("target", f"is given, but this {kind.replace('_', ' ')} roll has no target")
            row.refuse("modifier", f"is given, but this {kind.replace('_', ' ')} roll takes none")
        if kind == Kind.CASUALTY:
            self._damage.casualty(row, side, self._casualty_d6(row))
            return
        player = self._people.player(row.name("player"), side)
        opponent = self._people.player(row.name("opponent"), 1 - side)
        if kind in kinds.CHECKS and (row["target"] or kind not in kinds.TARGET_IS_OPTIONAL):
            self._check(row, kind, side, opponent if kind in kinds.HURTS_ITS_SUBJECT else player)
        elif kind in (Kind.BLOCK, spec.BLOCK_DIE):
            self._block(row, kind, side, player, opponent)
        elif kind == Kind.KICKOFF:
            thrown = self._sums.read(row, 2)
            self._recorder.pool(kind, thrown.dice, side, player, opponent)
            if thrown.total:
                self._recorder.not_counted("Kickoff dice written only as a total", 2)
        else:
            self._recorder.pool(kind, dice.each_die(row), side, player, opponent)

    def _touchdown(self, row: Row, side: int) -> None:
        row.refuse("dice", "is given, but a touchdown has no dice; put them on a row of their own")
        scorer = self._people.player(row.name("player"), side)
        self._recorder.timeline.note(Touchdown, side, player=scorer)
        self._damage.own_falls.interrupt()
        self._has_touchdown_rows = True

    def _casualty_d6(self, row: Row) -> tuple[int, ...]:
        """The row's d6, to pool. The casualty table takes a d16, or in 2016 a d6 and a d8."""
        if row.kind() == spec.LASTING_INJURY or not self._has_casualty_tables:
            return dice.each_die(row)
        first, *rest = numbers = dice.numbers(row)
        if self._recorder.edition.name == "2016":
            if not re.fullmatch(r"[1-6][1-8]?", "".join(map(str, numbers))):
                raise row.error("dice", "is not a casualty's d6 and d8")
            return (int(str(first)[0]),)
        if not 1 <= first <= 16 or len(rest) > 1 or not all(1 <= die <= 6 for die in rest):
            raise row.error("dice", "is not a casualty's d16, with perhaps a d6 after it")
        return tuple(rest)

    @cached_property
    def _has_casualty_tables(self) -> bool:
        """Whether the casualty rows hold the table's own dice, as one number above 6 shows."""
        return any(
            max(dice.numbers_if_any(row), default=0) > 6
            for row in self._rows()
            if spec.KINDS.get(row.kind()) == Kind.CASUALTY
        )

    def _check(self, row: Row, kind: str, side: int, player: str | None) -> None:
        result = row.choice("game_result", ("passed", "failed"))
        # A log written from a replay has its own list of what was not counted.
        if row.reroll() and not row.has("not_counted"):
            recent = self._recorder.rolls[-_REROLL_REACH:]
            if not any(roll.kind == kind and roll.side == side for roll in recent):
                self._recorder.not_counted("A rerolled die that has no row above its reroll", 1)
                self._recorder.activation()
        if kind == Kind.RUSH and not row.value("target"):
            self._recorder.notices.append(f"A rush with no target is taken as {_RUSH_TARGET}+.")
        hurts = kind in kinds.HURTS_ITS_SUBJECT and player is not None
        self._recorder.check(
            kind,
            dice.each_die(row, 1)[0],
            row.target(kind, highest=12, default=_RUSH_TARGET if kind == Kind.RUSH else None),
            player=player,
            side=1 - side if hurts else side,
            reroll=row.reroll(),
            passed=result == "passed" if result else None,
        )

    def _block(
        self, row: Row, kind: str, side: int, player: str | None, defender: str | None
    ) -> None:
        recorder, faces = self._recorder, row.faces()
        stated_count = re.match(r"(\d)d", row.kind())
        if stated_count and dice.numbers_if_any(row) and len(faces) != int(stated_count[1]):
            raise row.error("dice", f"is not {plural(int(stated_count[1]), 'die', 'dice')}")
        if key(row["reroll"]) in spec.ONE_DIE_REROLLS and self._block_dice > 1:
            if len(faces) > 1:
                raise row.error("reroll", "throws one die again; write only that die")
            kind = spec.BLOCK_DIE
        reroll = row.reroll() or kind == spec.BLOCK_DIE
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
        self._blocking_side, self._block_dice = side, len(faces)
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
