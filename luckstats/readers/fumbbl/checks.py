"""Reports of one d6 against a target."""

from collections.abc import Callable
from functools import partial

from luckstats.games.blood_bowl import kinds
from luckstats.model import Kind, PlayerState
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Fields, Report
from luckstats.readers.fumbbl.context import Context
from luckstats.readers.fumbbl.roster import skill_name


class Checks:
    def __init__(self, context: Context) -> None:
        self._context, self._recorder = context, context.recorder
        self.new_activation()
        self.handlers: dict[str, Callable[[Report], None]] = {
            **{name: partial(self._record, kind) for name, kind in spec.CHECKS.items()},
            **{
                name: partial(self._record, kind, target=target)
                for name, (kind, target) in spec.FIXED_TARGETS.items()
            },
            "dodgeRoll": self._dodge,
            "passRoll": self._pass,
            "throwTeamMateRoll": self._throw_team_mate,
            "leapRoll": self._leap,
            "briberyAndCorruptionReRoll": self._grant_reroll,
            "catchRoll": self._catch,
            "confusionRoll": self._confusion,
            "reRoll": self._reroll,
            "mascotUsed": self._mascot,
            "steadyFootingRoll": self._steady_footing,
            "standUpRoll": self._stand_up,
            "argueTheCall": self._argue,
            "biasedRef": self._biased_referee,
            "spellEffectRoll": self._spell,
            "breatheFire": self._breathe_fire,
            "bombExplodesAfterCatch": self._bomb_in_hand,
            "throwAtStallingPlayer": self._stalling,
            "tentaclesShadowingRoll": self._tentacles_or_shadowing,
        }

    def new_activation(self) -> None:
        self._last: tuple[str, str | None] | None = None
        """The kind and player of the last roll that could be rerolled."""
        self._reroll_granted = self._repeat_due = self._broke_tackle = False
        self._leaving: Kind | None = None
        """The dodge or the jump with which the acting player is leaving a square."""
        self._tackled = False
        self._tried_pro: set[str | None] = set()

    def block_thrown(self) -> None:
        """A reroll from here on is the block's, and not that of the rush before it."""
        self._last = None

    def skill_used(self, use: str, report: Report) -> None:
        self._repeat_due |= use in spec.REPEATS_THE_DIE
        self._tackled |= report.text("skill") == "Diving Tackle"

    def move_failed(self) -> None:
        """The 2025 rules don't say whether a Diving Tackle worked. It shows in what follows."""
        if self._tackled and self._leaving:
            self._tackled = False
            self._recorder.overturn(self._leaving, self._context.acting)

    def end_of_drive(self, report: Report) -> None:
        rolled_for = set()
        for entry in report.parts("knockoutRecoveryArray"):
            player = entry.id("playerId")
            bonus = entry.number("bloodweiserBabes") + entry.number("bugmansXXXXXXModifier")
            if entry.number("roll"):
                self._recorder.check(
                    Kind.KO_RECOVERY,
                    entry.number("roll"),
                    4 - bonus,
                    player=player,
                    reroll=player in rolled_for,
                    passed=entry.flag("recovering"),
                )
            if entry.flag("recovering"):
                self._context.pitch.put(player, PlayerState.RESERVES)
            rolled_for.add(player)
        for entry in report.parts("heatExhaustionArray"):
            self._add_check(Kind.HEAT, entry, 2, entry.id("playerId"), not entry.flag("exhausted"))

    def _record(self, kind: Kind, report: Report, target: int | None = None) -> None:
        """Record the usual sort of report, which names the player and says if the die passed."""
        self._add_check(kind, report, target, report.id("playerId"), _result(report))

    def _add_check(
        self,
        kind: Kind,
        report: Fields,
        target: int | None,
        player: str | None,
        passed: bool | None,
    ) -> None:
        die, again = report.number("roll"), self._last == (kind, player)
        repeat, self._repeat_due = self._repeat_due and again, False
        if not die or repeat:
            return
        if target is None and not report.has("minimumRoll"):
            self._recorder.no_target(kind)
            return
        granted = self._reroll_granted or kind is Kind.REGENERATION  # an Igor's has no report
        reroll = again and (granted or report.flag("reRolled"))
        if kind in (Kind.DODGE, Kind.LEAP):
            if reroll:
                self.move_failed()
            self._leaving, self._tackled = kind, False
        self._recorder.check(
            kind,
            die,
            report.number("minimumRoll") if target is None else target,
            player=player,
            side=None if player else self._context.roster.side_of_team(report.id("teamId")),
            reroll=reroll,
            passed=passed,
            why=self._context.roster.card_on(player),
        )
        if kind not in (Kind.MASCOT, Kind.TEAM_CAPTAIN):  # these come between a roll and its reroll
            self._last, self._reroll_granted = (kind, player), False
        if kind is Kind.RUSH:
            self._tackled = False

    def _dodge(self, report: Report) -> None:
        """Break Tackle is in `minimumRoll` only when it rescued the die."""
        player, target = report.id("playerId"), report.number("minimumRoll")
        rescued = any(name.startswith("Break Tackle") for name in report.texts("rollModifiers"))
        has_it = "break_tackle" in self._recorder.skills_of(player)
        if has_it and not rescued and not self._broke_tackle:
            strength = self._context.roster.characteristic(player, "strength")
            agility = self._context.roster.characteristic(player, "agility")
            target -= self._recorder.edition.break_tackle_bonus(strength, agility)
        self._broke_tackle = self._broke_tackle or (rescued and report.flag("successful"))
        if not report.number("roll") and not report.flag("successful"):  # after Diving Tackle
            self._recorder.overturn(Kind.DODGE, player)
        self._record(Kind.DODGE, report, target)

    def _leap(self, report: Report) -> None:
        if not report.number("roll") and not report.flag("successful"):  # after Diving Tackle
            self.move_failed()
        self._record(Kind.LEAP, report)

    def _throw_team_mate(self, report: Report) -> None:
        self._throw(Kind.THROW_TEAM_MATE, report, fumbled=report.text("passResult") == "FUMBLE")

    def _throw(self, kind: Kind, report: Report, *, fumbled: bool) -> None:
        """From 2020, a thrower with no passing value fumbles whatever the die shows."""
        recorder, player = self._recorder, report.id("playerId")
        passing = self._context.roster.characteristic(player, "passing")
        if fumbled and passing <= 0 and recorder.edition.name != "2016":
            recorder.pool(kind, report.dice("roll"), recorder.side_of(player), player)
        else:
            self._record(kind, report)

    def _pass(self, report: Report) -> None:
        if not report.flag("bomb"):  # a reroll is written with the ball already in the air
            self._context.pitch.put_ball(report.id("playerId"), held=True)
        self._throw(Kind.PASS, report, fumbled=report.raw.get("minimumRoll") == 0)

    def _catch(self, report: Report) -> None:
        if not report.flag("bomb"):
            self._context.pitch.put_ball(report.id("playerId"), held=False)
        self._record(Kind.CATCH, report)

    def _confusion(self, report: Report) -> None:
        kind = skill_name(report.text("confusionSkill"))
        if kind in kinds.CHECKS:
            self._record(Kind(kind), report)
        else:
            self._recorder.not_counted(f"A roll for an unknown skill, {kind}", 1)

    def _reroll(self, report: Report) -> None:
        """Only Loner and Pro throw a die. For any other source, `roll` is 0 or a target."""
        player, die = report.id("playerId"), report.number("roll")
        source, passed = report.text("reRollSource"), report.flag("successful")
        self._context.turns.spend_reroll(report)
        if die and source == "Loner":
            target = self._context.roster.skill_value(player, "loner", 4)
            self._recorder.check(Kind.LONER, die, target, player=player, passed=passed)
        elif die and source == "Pro":
            target = self._recorder.edition.pro_target
            again = player in self._tried_pro  # it can be tried once, so this is a reroll
            self._tried_pro.add(player)
            self._recorder.check(Kind.PRO, die, target, player=player, passed=passed, reroll=again)
        self._reroll_granted = not refuses_reroll(report)

    def _grant_reroll(self, report: Report) -> None:
        self._reroll_granted = report.text("briberyAndCorruptionAction") not in ("ADDED", "WASTED")

    def _mascot(self, report: Report) -> None:
        """Even a Team Mascot that fails its roll can fall back on a team reroll."""
        self._record(Kind.MASCOT, report)
        self._reroll_granted = True

    def _steady_footing(self, report: Report) -> None:
        self.move_failed()
        self._record(Kind.STEADY_FOOTING, report)

    def _stand_up(self, report: Report) -> None:
        self._record(Kind.STAND_UP, report, 4 - report.number("modifier"))

    def _argue(self, report: Report) -> None:
        target = 5 if report.flag("friendsWithRef") else 6
        self._record(Kind.ARGUE_THE_CALL, report, target - report.number("biasedRefs"))

    def _biased_referee(self, report: Report) -> None:
        """The die is the other side's, since a pass spots the foul."""
        fouler, die = self._context.acting, report.number("roll")
        if die:
            side = None if fouler else 1 - self._recorder.timeline.active
            self._recorder.check(
                Kind.BIASED_REFEREE, die, 5, player=fouler, side=side, passed=_result(report)
            )

    def _spell(self, report: Report) -> None:
        effect = report.text("specialEffect")
        if effect in spec.SPELLS:
            kind, target = spec.SPELLS[effect]
            self._record(kind, report, target)
        elif effect == "zap":
            strength = self._context.roster.characteristic(report.id("playerId"), "strength")
            self._record(Kind.ZAP, report, strength)
        elif report.number("roll"):
            self._recorder.not_counted(f"A roll for an unknown spell, {effect}", 1)

    def _breathe_fire(self, report: Report) -> None:
        """`minimumRoll` only avoids a backfire, and `successful` means the very best result."""
        status = report.text("status")
        passed = status not in spec.BREATH_MISSES if status else None
        target = max(report.number("minimumRoll"), 2) + 2
        self._add_check(Kind.BREATHE_FIRE, report, target, report.id("playerId"), passed)

    def _bomb_in_hand(self, report: Report) -> None:
        self._add_check(Kind.BOMB_EXPLODES, report, 4, report.id("catcherId"), _result(report))

    def _stalling(self, report: Report) -> None:
        recorder, player = self._recorder, report.id("playerId")
        side = recorder.side_of(player)
        target = 5
        if recorder.edition.name == "2025" and side is not None:
            target = self._context.turns.counters[side] or target
        if target == 1:  # it cannot miss
            recorder.pool(Kind.STALLING, report.dice("roll"), recorder.opposing(player))
        else:
            self._record(Kind.STALLING, report, target)

    def _tentacles_or_shadowing(self, report: Report) -> None:
        recorder, escaping = self._recorder, self._context.acting
        tentacles = report.text("skill") == "Tentacles"
        if thrown := report.dice("tentacleRoll"):
            kind = Kind.TENTACLES_ESCAPE if tentacles else Kind.SHADOWING_ESCAPE
            recorder.pool(kind, thrown, recorder.side_of(escaping), escaping)
        else:
            kind = Kind.TENTACLES if tentacles else Kind.SHADOWING
            self._add_check(kind, report, None, report.id("defenderId"), _result(report))


def refuses_reroll(report: Report) -> bool:
    """Whether this is a failed Loner or Pro roll."""
    return (
        report.name == "reRoll"
        and report.text("reRollSource") in ("Loner", "Pro")
        and report.flag("roll")
        and not report.flag("successful")
    )


def _result(report: Report) -> bool | None:
    field = spec.RESULT_FIELDS.get(report.name, "successful")
    return report.flag(field) if report.has(field) else None
