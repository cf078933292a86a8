"""Armour, injury and casualty dice: each once, at the odds before the throw."""

import re
from collections.abc import Iterable
from typing import Any

from luckstats.model import Cause, PlayerState
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.stream import Report
from luckstats.readers.recorder import Recorder
from luckstats.rules.damage import armour_target

_COUNTED = re.compile(r"(\d{1,2}) (Offensive|Defensive|Niggling)")
_SHOWS_NEW_DICE = ("", "NONE", "CAS", "INJURY")


class Damage:
    def __init__(
        self, recorder: Recorder, roster: Roster, pitch: Pitch, blocks: Blocks, *, claws_stack: bool
    ) -> None:
        self._recorder, self._roster, self._blocks = recorder, roster, blocks
        self._pitch, self._claws_stack = pitch, claws_stack
        self._armour_shown: set[str | None] = set()
        """Victims whose next report repeats their armour dice."""
        self._casualty_taken: set[str | None] = set()
        self._injury_rerolled = False
        self._spells_with_bonus = {"fireball", "lightning"}

    def survey(self, reports: Iterable[Report]) -> None:
        """Whether bombs add one depends on the rules and an option, so ask the whole match."""
        for report in (report for report in reports if report.name == "injury"):
            if "Bomb" in _listed(report):
                self._spells_with_bonus.add(report.text("injuryType"))

    def expect_new_injury_dice(self) -> None:
        self._injury_rerolled = True

    def injury(self, report: Report) -> None:
        victim, skipped = report.id("defenderId"), report.text("skipInjuryParts")
        continues = victim in self._armour_shown
        rerolled, self._injury_rerolled = self._injury_rerolled, False
        self._armour_shown.discard(victim)
        fresh = skipped in _SHOWS_NEW_DICE
        if fresh and not continues and (thrown := report.dice("armorRoll")):
            self._armour(report, thrown)
        if skipped == "INJURY":
            self._armour_shown.add(victim)
            return
        if fresh or (skipped in ("ARMOUR", "ARMOUR_AND_CAS") and (continues or rerolled)):
            self._casualty_taken.discard(victim)
            if thrown := report.dice("injuryRoll"):
                self._injury(report, thrown, rerolled)
        if report.flag("casualtyRoll") and victim not in self._casualty_taken:
            self._casualty_taken.add(victim)
            self._casualty(victim, report.numbers("casualtyRoll"))
            self._casualty(victim, report.numbers("casualtyRollDecay"))

    def apothecary(self, report: Report) -> None:
        self._casualty(report.id("playerId"), report.numbers("casualtyRoll"))

    def apothecary_choice(self, report: Report) -> None:
        player = report.id("playerId")
        state = spec.PLAYER_STATES.get(report.number("playerState") & spec.STATE)
        if state in (PlayerState.RESERVES, PlayerState.STUNNED):
            self._recorder.patched_up(player)
        if state:
            self._pitch.put(player, state)

    def _casualty(self, victim: str | None, pair: list[int]) -> None:
        if any(pair):  # a d6 and a d8 in 2016, then a d16 and a d6
            d6 = pair[:1] if self._recorder.edition.name == "2016" else pair[1:2]
            self._recorder.casualty(victim, filter(None, d6))

    def _armour(self, report: Report, thrown: list[int]) -> None:
        recorder, victim = self._recorder, report.id("defenderId")
        listed = report.texts("armorModifiers")
        settled = sum(spec.ARMOUR_MODIFIERS.get(name) or _counted(name) for name in listed)
        target = self._roster.figure(victim, "armour") + recorder.edition.armour_margin
        sawn = "Chainsaw" in listed and not report.text("injuryType").startswith("foul")
        broken: bool | None = report.flag("armorBroken")
        if not sawn and "iron_hard_skin" not in recorder.skills_of(victim):
            skills = self._skills_in_play(report)
            claws = "claws" in skills
            if "Claws" in listed and not claws:  # from a card or a prayer
                # From 2020 they show only after bare dice fail, so those are what is judged.
                claws, broken = (True, broken) if recorder.edition.name == "2016" else (False, None)
            displaced = claws and not self._claws_stack and recorder.edition.claws_displace_bonus
            bonus = 0 if displaced else self._bonus(report, skills)
            target = armour_target(target, bonus, claws=claws, stacks=self._claws_stack)
        if not report.text("injuryType").startswith(spec.HITS_A_STANDING_PLAYER):
            self._knock_down(victim)
        recorder.armour(
            victim,
            thrown,
            target - settled,
            broken=broken,
            reroll=report.text("injuryType") == "pilingOnArmor",
            **self._source(report),
        )

    def _skills_in_play(self, report: Report) -> frozenset[str]:
        """Those of the hitter's damage skills that this kind of hit may use."""
        edition, hitter, how = (
            self._recorder.edition,
            self._hitter(report),
            report.text("injuryType"),
        )
        skills = self._recorder.skills_of(hitter)
        if how in ("foul", "foulWithChainsaw"):
            return skills & {"dirty_player"}
        if how not in ("block", "pilingOnArmor"):
            return frozenset()
        if report.id("defenderId") == self._blocks.attacker:
            applies = edition.defender_hits_back
        else:
            applies = edition.falling_attacker_hits or not self._blocks.attacker_fell
        return skills & {"mighty_blow", "claws"} if applies else frozenset()

    def _bonus(self, report: Report, skills: frozenset[str]) -> int:
        """A bonus is listed on the armour if the bare dice failed, and otherwise on the injury.

        So one in either list was there before the throw, even if a card or a prayer gave it.
        """
        listed = _listed(report)
        values = [
            self._roster.skill_value(report.id("attackerId"), skill, 1)
            for name, skill in spec.SKILL_BONUSES.items()
            if skill in skills or name in listed
        ]
        spell = report.text("injuryType") in self._spells_with_bonus
        return max(values, default=int(spell or bool(listed & spec.ONE_OFF_BONUSES)))

    def _injury(self, report: Report, thrown: list[int], rerolled: bool) -> None:
        recorder, victim, how = self._recorder, report.id("defenderId"), report.text("injuryType")
        modifier = sum(
            self._roster.skill_value(report.id("attackerId"), spec.SKILL_BONUSES[name], 1)
            if name in spec.SKILL_BONUSES
            else int(name in spec.ONE_OFF_BONUSES) or _counted(name)
            for name in report.texts("injuryModifiers")
        )
        if not how.startswith("bitten") or rerolled:
            self._knock_down(victim)
        recorder.injury(
            victim,
            thrown,
            modifier,
            result=spec.INJURY_STATES.get(report.number("injury") & spec.STATE, ""),
            reroll=rerolled or how == "pilingOnInjury",
            **self._source(report),
        )
        if state := spec.PLAYER_STATES.get(report.number("injury") & spec.STATE):
            self._pitch.put(victim, state)

    def _knock_down(self, victim: str | None) -> None:
        if not self._pitch.is_down(victim):
            self._pitch.put(victim, PlayerState.PRONE)

    def _hitter(self, report: Report) -> str | None:
        side_of, attacker = self._recorder.side_of, report.id("attackerId")
        return attacker if side_of(attacker) != side_of(report.id("defenderId")) else None

    def _source(self, report: Report) -> dict[str, Any]:
        how, hitter = report.text("injuryType"), self._hitter(report)
        if report.id("defenderId") == self._blocks.defender:
            if how == "crowdpush":
                return {"cause": Cause.CROWD, "player": self._blocks.attacker}
            if how.startswith(("block", "pilingOn", "ballAndChain")):
                return {"cause": Cause.BLOCK, "player": hitter}
        causes = (cause for start, cause in spec.CAUSES.items() if how.startswith(start))
        return {"cause": next(causes, Cause.UNKNOWN), "player": hitter}


def _listed(report: Report) -> set[str]:
    return {*(report.texts("armorModifiers")), *(report.texts("injuryModifiers"))}


def _counted(name: str) -> int:
    """The value of a modifier such as "2 Defensive Assists"."""
    found = _COUNTED.match(name)
    return int(found[1]) * (-1 if found[2] == "Defensive" else 1) if found else 0
