"""Reports of one d6 against a target."""

from collections.abc import Callable
from functools import partial

from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.roster import Roster, skill_name
from luckstats.readers.fumbbl.stream import Json, whole
from luckstats.readers.recorder import Recorder
from luckstats.rules import kinds


class Checks:
    def __init__(self, recorder: Recorder, roster: Roster) -> None:
        self._recorder, self._roster = recorder, roster
        self._last: tuple[str, str | None] | None = None
        """The kind and player of the last roll that could be rerolled."""
        self._reroll_granted = self._repeat_due = self._broke_tackle = False
        self.handlers: dict[str, Callable[[Json], None]] = {
            **{name: partial(self.record, kind) for name, kind in spec.CHECKS.items()},
            **{
                name: partial(self.record, kind, target=target)
                for name, (kind, target) in spec.FIXED_TARGETS.items()
            },
            "dodgeRoll": self._dodge,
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

    def record(self, kind: str, fields: Json, target: int | None = None) -> None:
        player, die = fields.get("playerId"), fields.get("roll")
        again = self._last == (kind, player)
        repeat, self._repeat_due = self._repeat_due and again, False
        if not die or repeat:
            return
        if target is None and fields.get("minimumRoll") is None:
            self._recorder.no_target(kind)
            return
        self._recorder.check(
            kind,
            die,
            whole(fields["minimumRoll"]) if target is None else target,
            player=player,
            side=None if player else self._roster.side_of_team(fields.get("teamId")),
            reroll=again and (self._reroll_granted or bool(fields.get("reRolled"))),
            passed=bool(fields.get("successful")),
        )
        if kind not in ("mascot", "team_captain"):  # these come between a roll and its reroll
            self._last, self._reroll_granted = (kind, player), False

    def end_of_drive(self, fields: Json) -> None:
        rolled_for = set()
        for entry in fields.get("knockoutRecoveryArray") or []:
            player = entry.get("playerId")
            bonus = whole(entry.get("bloodweiserBabes")) + whole(entry.get("bugmansXXXXXXModifier"))
            if entry.get("roll"):
                self._recorder.check(
                    "ko_recovery",
                    entry["roll"],
                    4 - bonus,
                    player=player,
                    reroll=player in rolled_for,
                    passed=bool(entry.get("recovering")),
                )
            rolled_for.add(player)
        for entry in fields.get("heatExhaustionArray") or []:
            self.record("heat", {**entry, "successful": not entry.get("exhausted")}, 2)

    def _dodge(self, fields: Json) -> None:
        """Break Tackle is in `minimumRoll` only when it rescued the die."""
        player, target = fields.get("playerId"), whole(fields.get("minimumRoll"))
        rescued = any(name.startswith("Break Tackle") for name in fields.get("rollModifiers") or [])
        has_it = "break_tackle" in self._recorder.skills_of(player)
        if has_it and not rescued and not self._broke_tackle:
            figure = self._roster.figure
            target -= self._recorder.edition.break_tackle_bonus(
                figure(player, "strength"), figure(player, "agility")
            )
        self._broke_tackle = self._broke_tackle or (rescued and bool(fields.get("successful")))
        self.record("dodge", fields, target)

    def _confusion(self, fields: Json) -> None:
        kind = skill_name(fields.get("confusionSkill") or "")
        if kind in kinds.CHECKS:
            self.record(kind, fields)
        else:
            self._recorder.not_counted(f"A roll for an unknown skill, {kind}", 1)

    def _reroll(self, fields: Json) -> None:
        player, die = fields.get("playerId"), fields.get("roll")
        source, passed = fields.get("reRollSource"), bool(fields.get("successful"))
        self._reroll_granted = passed or not die
        if die and source == "Loner":
            target = self._roster.skill_value(player, "loner", 4)
            self._recorder.check("loner", die, target, player=player, passed=passed)
        elif die and source == "Pro":
            target = self._recorder.edition.pro_target
            self._recorder.check("pro", die, target, player=player, passed=passed)
        elif die:
            self._recorder.not_counted(f"A roll to use a reroll, {source}", 1)

    def _stand_up(self, fields: Json) -> None:
        self.record("stand_up", fields, 4 - whole(fields.get("modifier")))

    def _argue(self, fields: Json) -> None:
        bonus = bool(fields.get("friendsWithRef")) + whole(fields.get("biasedRefs"))
        self.record("argue_the_call", fields, 6 - bonus)

    def _spell(self, fields: Json) -> None:
        effect = fields.get("specialEffect")
        if effect in spec.SPELLS:
            kind, target = spec.SPELLS[effect]
            self.record(kind, fields, target)
        elif effect == "zap":
            self.record("zap", fields, self._roster.figure(fields.get("playerId"), "strength"))
        elif fields.get("roll"):
            self._recorder.not_counted(f"A roll for an unknown spell, {effect}", 1)
