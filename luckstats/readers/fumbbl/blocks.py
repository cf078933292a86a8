"""Which reports of block dice are new, and how each block ended."""

from collections import Counter
from typing import Any, NamedTuple

from luckstats.games.blood_bowl.blocks import (
    ATTACKER_FALLS,
    FACES_BY_NUMBER,
    face_result,
    skills_in_play,
)
from luckstats.model import BlockOutcome, Face
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.checks import refuses_reroll
from luckstats.readers.fumbbl.commands import Fields, Report, damaged
from luckstats.readers.fumbbl.context import Context


class PendingBlock(NamedTuple):
    attacker: str | None
    attacker_fell: bool
    distracted: bool
    """Whether the defender was distracted when the dice were thrown."""


class Blocks:
    """An ordinary block is announced, thrown, perhaps announced and thrown again, then chosen.

    From 2020 a Multiple Block announces only its rerolls. Its first throws are in a dialog, and
    the dice that stand are in each choice.
    """

    def __init__(self, context: Context) -> None:
        self._context, self._recorder = context, context.recorder
        self.on: dict[str | None, PendingBlock] = {}
        """By defender, the blocks that could have caused the next damage."""
        self._defender: str | None = None
        self._announced = self._awaiting_choice = False
        self._times_blocked: Counter[tuple[int, str | None]] = Counter()
        """How often each defender has been blocked, by half and defender."""
        self._from_dialog: set[str | None] = set()
        """Defenders whose dice are all recorded, so that their reports hold nothing new."""

    def close(self) -> None:
        self._defender = None
        self._announced = self._awaiting_choice = False
        self.on.clear()
        self._from_dialog.clear()

    def announce(self, report: Report) -> None:
        self._defender, self._announced = report.id("defenderId"), True

    def roll(self, report: Report) -> None:
        announced, self._announced = self._announced, False
        if self._from_dialog:
            return
        if self._awaiting_choice:
            if announced:
                self._record_throw(report, reroll=True)
        elif report.has("defenderId"):  # a Multiple Block's reroll, which its choice will repeat
            earlier = self._context.log.neighbours(report)[0]
            if earlier.name != "blockReRoll" and not refuses_reroll(earlier):
                self._leave_out(report)
        elif announced:
            self.on.clear()
            self._record_throw(report, reroll=False)
        else:
            self._leave_out(report)

    def reroll_some(self, report: Report) -> None:
        self._announced = False
        if self._awaiting_choice:
            self._recorder.reroll_block_dice(_faces(report))
        elif not self._from_dialog:
            self._leave_out(report)

    def choice(self, report: Report) -> None:
        defender = report.id("defenderId")
        if not self._awaiting_choice and defender not in self._from_dialog:
            if defender and self._context.acting:
                self._record(defender, report, report.number("nrOfDice") < 0)
                self._record_result(defender, report, spec.ENDS_AN_ACTION)
            else:
                self._leave_out(report)
        self._announced = self._awaiting_choice = False

    def dialog(self, _: str, value: Any) -> None:
        """Record each of a Multiple Block's throws with its own rerolls after it."""
        if not isinstance(value, dict) or "blockRolls" not in value or self._from_dialog:
            return
        self._context.pitch.update_board()
        for entry in Fields(value, "dialog").parts("blockRolls"):
            defender = entry.id("playerId")
            if defender in self._from_dialog or not entry.flag("blockRoll"):
                continue
            self._from_dialog.add(defender)
            uphill = entry.number("nrOfDice") < 0 or entry.raw.get("isOwnChoice") is False
            self._record(defender, entry, uphill)
            self._record_rerolls(defender, uphill)

    def _leave_out(self, report: Report) -> None:
        what = "Block dice whose first roll is not recorded, as in a Multiple Block"
        self._recorder.not_counted(what, len(_faces(report)))

    def _record_rerolls(self, defender: str | None, uphill: bool) -> None:
        log, target, new_dice = self._context.log, None, False
        for report in log.after(log.latest, spec.ENDS_AN_ACTION):
            if report.name == "blockChoice" and report.id("defenderId") == defender:
                self._record_result(defender, report, spec.ENDS_AN_ACTION)
                return
            if report.name == "block":
                target, new_dice = report.id("defenderId"), True
            elif target != defender:
                continue
            elif report.name == "blockReRoll":
                self._recorder.reroll_block_dice(_faces(report))
                new_dice = False
            elif report.name == "mascotUsed":
                new_dice = report.flag("successful") or report.flag("reRollUsed")
            elif report.name == "reRoll":
                new_dice = not refuses_reroll(report)
            elif report.name == "blockRoll" and new_dice:
                self._record(defender, report, uphill, reroll=True)
                new_dice = False

    def _record_throw(self, report: Report, *, reroll: bool) -> None:
        rest = self._context.log.after(report, spec.ENDS_AN_ACTION)
        choice = next((later for later in rest if later.name == "blockChoice"), None)
        uphill = choice is not None and choice.number("nrOfDice") < 0
        self._record(self._defender, report, uphill, reroll=reroll)
        self._awaiting_choice = True
        if choice:
            self._record_result(self._defender, choice, spec.ENDS_A_BLOCK)

    def _record(
        self, defender: str | None, dice: Fields, uphill: bool, *, reroll: bool = False
    ) -> None:
        context = self._context
        self._times_blocked[context.turns.half, defender] += not reroll
        self.on[defender] = PendingBlock(context.acting, False, context.is_distracted(defender))
        self._recorder.block(
            context.acting,
            defender,
            _faces(dice),
            defender_chooses=uphill,
            reroll=reroll,
            skills=self._skills(defender),
            blitz=context.blitzing,
            distracted=self.on[defender].distracted,
        )

    def _skills(self, defender: str | None) -> tuple[frozenset[str], frozenset[str]]:
        ours, theirs = map(self._recorder.skills_of, (self._context.acting, defender))
        if "right_stuff" in theirs and self._context.options.right_stuff_cancels_tackle:
            ours -= {"tackle"}
        if "watch_out" in theirs and self._times_blocked[self._context.turns.half, defender] == 1:
            theirs |= {"dodge"}
        return ours, theirs

    def _record_result(self, defender: str | None, choice: Report, until: frozenset[str]) -> None:
        """The game names only the face; who fell shows in the injuries that follow."""
        context, block = self._context, self.on[defender]
        aftermath = list(context.log.after(choice, until))
        hurt = {(r.id("defenderId"), injury_type(r)) for r in aftermath if r.name == "injury"}
        face = spec.CHOSEN_FACES.get(choice.text("blockResult"), Face.PUSH)
        skills = self._skills(defender)
        ours = face_result(
            face, *skills_in_play(*skills, blitz=context.blitzing, distracted=block.distracted)
        )
        # In a Multiple Block the attacker's fall may be due to the other block.
        alone = until is spec.ENDS_A_BLOCK
        if any((defender, how) in hurt for how in spec.SABOTAGE):
            self.on[defender] = block._replace(attacker_fell=ours in ATTACKER_FALLS)
            self._recorder.block_overruled(BlockOutcome.BOTH_DOWN)
            return
        could_fall = face in (Face.SKULL, Face.BOTH_DOWN) and (alone or ours in ATTACKER_FALLS)
        attacker_fell = could_fall and any((block.attacker, fall) in hurt for fall in spec.FALLS)
        defender_fell = any((defender, fall) in hurt for fall in spec.FALLS)
        if (defender, "crowdpush") in hurt and face in (Face.STUMBLE, Face.POW):
            result = ours
        elif attacker_fell:
            result = BlockOutcome.BOTH_DOWN if defender_fell else BlockOutcome.TURNOVER
        else:
            result = BlockOutcome.KNOCKDOWN if defender_fell else BlockOutcome.PUSH
        self.on[defender] = block._replace(attacker_fell=attacker_fell)
        why = "" if result == ours else self._explain(block.attacker, defender, aftermath)
        self._recorder.block_result(result, why)
        for other, earlier in self.on.items():
            if earlier.attacker_fell and not attacker_fell:
                self._recorder.return_to_block(block.attacker, other)

    def _explain(self, attacker: str | None, defender: str | None, aftermath: list[Report]) -> str:
        for report in aftermath:
            if report.name == "steadyFootingRoll" and report.flag("successful"):
                return "Steady Footing kept a player up"
        return self._context.roster.card_on(attacker, defender)


def injury_type(report: Report) -> str:
    """The injury's type, without the suffix for who gets the credit, as in crowdpushForSpp."""
    return report.text("injuryType").replace("ForSpp", "")


def _faces(report: Fields) -> list[Face]:
    dice = report.dice("blockRoll")
    if not all(die in FACES_BY_NUMBER for die in dice):
        raise damaged("blockRoll", "dice from 1 to 6")
    return [FACES_BY_NUMBER[die] for die in dice]
