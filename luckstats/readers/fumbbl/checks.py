"""Reports of one d6 against a target."""

from collections.abc import Callable
from functools import partial

from luckstats.model import PlayerState
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.fields import Fields
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.roster import Roster, skill_name
from luckstats.readers.fumbbl.stream import Report
from luckstats.readers.recorder import Recorder
from luckstats.rules import kinds


class Checks:
    def __init__(self, recorder: Recorder, roster: Roster, pitch: Pitch) -> None:
        self._recorder, self._roster, self._pitch = recorder, roster, pitch
        self._last: tuple[str, str | None] | None = None
        """The kind and player of the last roll that could be rerolled."""
        self._reroll_granted = self._repeat_due = self._broke_tackle = False
        self.handlers: dict[str, Callable[[Report], None]] = {
            **{name: partial(self.record, kind) for name, kind in spec.CHECKS.items()},
            **{
                name: partial(self.record, kind, target=target)
                for name, (kind, target) in spec.FIXED_TARGETS.items()
            },
            "dodgeRoll": self._dodge,
            "catchRoll": self._catch,
            "confusionRoll": self._confusion,
            "reRoll": self._reroll,
            "standUpRoll": self._stand_up,
            "argueTheCall": self._argue,
            "spellEffectRoll": self._spell,
        }

    def new_activation(self) -> None:
        self._last = None
        self._reroll_granted = self._repeat_due = self._broke_tackle = False

    def expect_repeat(self) -> None:
        self._repeat_due = True

    def record(self, kind: str, report: Fields, target: int | None = None) -> None:
        player, die = report.id("playerId"), report.number("roll")
        again = self._last == (kind, player)
        repeat, self._repeat_due = self._repeat_due and again, False
        if not die or repeat:
            return
        if target is None and not report.has("minimumRoll"):
            self._recorder.no_target(kind)
            return
        self._recorder.check(
            kind,
            die,
            report.number("minimumRoll") if target is None else target,
            player=player,
            side=None if player else self._roster.side_of_team(report.id("teamId")),
            reroll=again and (self._reroll_granted or report.flag("reRolled")),
            passed=report.flag("successful"),
        )
        if kind not in ("mascot", "team_captain"):  # these come between a roll and its reroll
            self._last, self._reroll_granted = (kind, player), False

    def end_of_drive(self, report: Report) -> None:
        rolled_for = set()
        for entry in report.parts("knockoutRecoveryArray"):
            player = entry.id("playerId")
            bonus = entry.number("bloodweiserBabes") + entry.number("bugmansXXXXXXModifier")
            if entry.number("roll"):
                self._recorder.check(
                    "ko_recovery",
                    entry.number("roll"),
                    4 - bonus,
                    player=player,
                    reroll=player in rolled_for,
                    passed=entry.flag("recovering"),
                )
            if entry.flag("recovering"):
                self._pitch.put(player, PlayerState.RESERVES)
            rolled_for.add(player)
        for entry in report.parts("heatExhaustionArray"):
            self.record(
                "heat", Fields({**entry.raw, "successful": not entry.flag("exhausted")}, ""), 2
            )

    def _dodge(self, report: Report) -> None:
        """Break Tackle is in `minimumRoll` only when it rescued the die."""
        player, target = report.id("playerId"), report.number("minimumRoll")
        rescued = any(name.startswith("Break Tackle") for name in report.texts("rollModifiers"))
        has_it = "break_tackle" in self._recorder.skills_of(player)
        if has_it and not rescued and not self._broke_tackle:
            figure = self._roster.figure
            target -= self._recorder.edition.break_tackle_bonus(
                figure(player, "strength"), figure(player, "agility")
            )
        self._broke_tackle = self._broke_tackle or (rescued and report.flag("successful"))
        if not report.number("roll") and not report.flag("successful"):  # Diving Tackle's filler
            self._recorder.overturn("dodge", player)
        self.record("dodge", report, target)

    def _catch(self, report: Report) -> None:
        if not report.flag("bomb"):
            self._pitch.ball_reaches(report.id("playerId"))
        self.record("catch", report)

    def _confusion(self, report: Report) -> None:
        kind = skill_name(report.text("confusionSkill") or "")
        if kind in kinds.CHECKS:
            self.record(kind, report)
        else:
            self._recorder.not_counted(f"A roll for an unknown skill, {kind}", 1)

    def _reroll(self, report: Report) -> None:
        player, die = report.id("playerId"), report.number("roll")
        source, passed = report.text("reRollSource"), report.flag("successful")
        self._reroll_granted = passed or not die
        if die and source == "Loner":
            target = self._roster.skill_value(player, "loner", 4)
            self._recorder.check("loner", die, target, player=player, passed=passed)
        elif die and source == "Pro":
            target = self._recorder.edition.pro_target
            self._recorder.check("pro", die, target, player=player, passed=passed)
        elif die:
            self._recorder.not_counted(f"A roll to use a reroll, {source}", 1)

    def _stand_up(self, report: Report) -> None:
        self.record("stand_up", report, 4 - report.number("modifier"))

    def _argue(self, report: Report) -> None:
        bonus = report.flag("friendsWithRef") + report.number("biasedRefs")
        self.record("argue_the_call", report, 6 - bonus)

    def _spell(self, report: Report) -> None:
        effect = report.text("specialEffect")
        if effect in spec.SPELLS:
            kind, target = spec.SPELLS[effect]
            self.record(kind, report, target)
        elif effect == "zap":
            self.record("zap", report, self._roster.figure(report.id("playerId"), "strength"))
        elif report.number("roll"):
            self._recorder.not_counted(f"A roll for an unknown spell, {effect}", 1)
