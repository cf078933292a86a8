"""The dice that coaches pick, and the rerolls and skills that they use or decline.

The game reports a reroll that is taken. One that is declined shows only as a dialog that offered
it, with no such report after it.
"""

from typing import Any

from luckstats.model import ChoiceType
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Fields, Report, text
from luckstats.readers.fumbbl.context import Context
from luckstats.readers.fumbbl.roster import skill_name


class Choices:
    def __init__(self, context: Context) -> None:
        self._context, self._recorder = context, context.recorder
        self._offers: list[tuple[ChoiceType, str, str | None]] = []
        self._noted: set[tuple[str | None, str]] = set()
        """The skills whose use in this activation has been reported."""
        self._watchers = {
            "reRoll": self._reroll,
            "mascotUsed": self._mascot,
            "blockReRoll": self._block_reroll,
            "blockChoice": self._pick,
            "skillUse": self._skill,
            "pilingOn": self._piling_on,
        }

    def new_action(self) -> None:
        self._noted.clear()

    def dialog(self, value: Any) -> None:
        if type(value) is not dict:
            return
        dialog = Fields(value, "dialog")
        if dialog.text("dialogId") not in spec.OFFERS_A_REROLL:
            return
        if dialog.text("dialogId").startswith("reRoll"):  # a block's is shown to each coach in turn
            self.decline_offers()
        player = dialog.id("playerId") or self._context.acting
        properties, offers = dialog.texts("reRollProperties"), []
        if dialog.flag("teamReRollOption") or "TRR" in properties or "MASCOT" in properties:
            offers.append((ChoiceType.TEAM_REROLL, "", player))
        if dialog.flag("proReRollOption") or "PRO" in properties:
            offers.append((ChoiceType.SKILL, "pro", player))
        if dialog.flag("brawlerOption") or "BRAWLER" in properties:
            offers.append((ChoiceType.SKILL, "brawler", player))
        self._offers = offers or self._offers

    def watch(self, report: Report) -> None:
        """Call this before the report's dice are recorded."""
        if report.name in spec.TAKES_A_REROLL:
            self._offers.clear()
        elif report.name not in spec.LEAVES_AN_OFFER_OPEN:
            self.decline_offers()
        if watcher := self._watchers.get(report.name):
            watcher(report)

    def decline_offers(self) -> None:
        for what, name, player in self._offers:
            self._choose(what, name, player, used=False)
        self._offers.clear()

    def mark_used(self, _: str, value: Any) -> None:
        """Some skills, such as Break Tackle, are used with no report."""
        skill, player = skill_name(text(value, "skill")), self._recorder.timeline.acting
        if skill in spec.USED_UNREPORTED and (player, skill) not in self._noted:
            self._choose(ChoiceType.SKILL, skill, player)

    def _reroll(self, report: Report) -> None:
        source, player = report.text("reRollSource"), report.id("playerId")
        if source == "Loner":
            earlier = self._context.log.neighbours(report)[0]
            if earlier.text("reRollSource") in spec.TEAM_REROLLS or earlier.name == "mascotUsed":
                return
        if source == "Loner" or source in spec.TEAM_REROLLS:
            self._choose(ChoiceType.TEAM_REROLL, "", player)
        elif source != "Winnings":
            self._choose(ChoiceType.SKILL, skill_name(source), player)

    def _mascot(self, report: Report) -> None:
        if not report.flag("reRollUsed"):  # else the team reroll that stands in is reported
            self._choose(ChoiceType.TEAM_REROLL, "", self._context.acting)

    def _block_reroll(self, report: Report) -> None:
        player = report.id("playerId") or self._context.acting
        skill = skill_name(report.text("reRollSource"))
        if skill and (player, skill) not in self._noted:
            self._choose(ChoiceType.SKILL, skill, player)

    def _pick(self, report: Report) -> None:
        face, attacker = spec.CHOSEN_FACES.get(report.text("blockResult")), self._context.acting
        if face and (side := self._recorder.side_of(attacker)) is not None:
            chooser = 1 - side if report.number("nrOfDice") < 0 else side
            self._recorder.timeline.choose(chooser, ChoiceType.BLOCK_DIE, face, attacker)

    def _skill(self, report: Report) -> None:
        used = report.flag("used")
        if used or report.text("skillUse") not in spec.NO_CHOICE:
            skill = skill_name(report.text("skill"))
            self._choose(ChoiceType.SKILL, skill, report.id("playerId"), used=used)

    def _piling_on(self, report: Report) -> None:
        self._choose(ChoiceType.SKILL, "piling_on", report.id("playerId"), used=report.flag("used"))

    def _choose(
        self, what: ChoiceType, name: str, player: str | None, *, used: bool = True
    ) -> None:
        if (side := self._recorder.side_of(player)) is not None:
            self._recorder.timeline.choose(side, what, name, player, used=used)
            if used:
                self._noted.add((player, name))
