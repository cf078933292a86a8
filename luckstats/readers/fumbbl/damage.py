"""Armour, injury and casualty dice: each once, at the odds before the throw."""

import re
from collections.abc import Iterable

from luckstats.model import Cause
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.stream import Json, Report, dice
from luckstats.readers.recorder import Recorder
from luckstats.rules.damage import armour_target

_COUNTED = re.compile(r"(\d{1,2}) (Offensive|Defensive|Niggling)")
_SHOWS_NEW_DICE = (None, "NONE", "CAS", "INJURY")


class Damage:
    def __init__(
        self, recorder: Recorder, roster: Roster, blocks: Blocks, *, claws_stack: bool
    ) -> None:
        self._recorder, self._roster, self._blocks = recorder, roster, blocks
        self._claws_stack = claws_stack
        self._armour_shown: set[str | None] = set()
        """Victims whose next report repeats their armour dice."""
        self._casualty_taken: set[str | None] = set()
        self._injury_rerolled = False
        self._spells_with_bonus = {"fireball", "lightning"}

    def survey(self, reports: Iterable[Report]) -> None:
        """Whether bombs add one depends on the rules and an option, so ask the whole match."""
        for fields in (report.fields for report in reports if report.name == "injury"):
            if "Bomb" in _listed(fields):
                self._spells_with_bonus.add(str(fields.get("injuryType")))

    def expect_new_injury_dice(self) -> None:
        self._injury_rerolled = True

    def injury(self, fields: Json) -> None:
        victim, skipped = fields.get("defenderId"), fields.get("skipInjuryParts")
        continues = victim in self._armour_shown
        rerolled, self._injury_rerolled = self._injury_rerolled, False
        self._armour_shown.discard(victim)
        fresh = skipped in _SHOWS_NEW_DICE
        if fresh and not continues and (thrown := dice(fields.get("armorRoll"))):
            self._armour(fields, thrown)
        if skipped == "INJURY":
            self._armour_shown.add(victim)
            return
        if fresh or (skipped in ("ARMOUR", "ARMOUR_AND_CAS") and (continues or rerolled)):
            self._casualty_taken.discard(victim)
            if thrown := dice(fields.get("injuryRoll")):
                self._injury(fields, thrown, rerolled)
        if fields.get("casualtyRoll") and victim not in self._casualty_taken:
            self._casualty_taken.add(victim)
            self._casualty(victim, fields["casualtyRoll"])
            self._casualty(victim, fields.get("casualtyRollDecay"))

    def apothecary(self, fields: Json) -> None:
        self._casualty(fields.get("playerId"), fields.get("casualtyRoll"))

    def _casualty(self, victim: str | None, pair: list[int] | None) -> None:
        if pair:  # a d6 and a d8 in 2016, then a d16 and a d6
            d6 = pair[:1] if self._recorder.edition.name == "2016" else pair[1:2]
            self._recorder.casualty(victim, dice(d6))

    def _armour(self, fields: Json, thrown: list[int]) -> None:
        recorder, victim = self._recorder, fields.get("defenderId")
        listed = fields.get("armorModifiers") or []
        settled = sum(spec.ARMOUR_MODIFIERS.get(name) or _counted(name) for name in listed)
        target = self._roster.figure(victim, "armour") + recorder.edition.armour_margin
        sawn = "Chainsaw" in listed and not str(fields.get("injuryType")).startswith("foul")
        broken: bool | None = bool(fields.get("armorBroken"))
        if not sawn and "iron_hard_skin" not in recorder.skills_of(victim):
            skills = self._skills_in_play(fields)
            claws = "claws" in skills
            if "Claws" in listed and not claws:  # from a card or a prayer
                # From 2020 they show only after bare dice fail, so those are what is judged.
                claws, broken = (True, broken) if recorder.edition.name == "2016" else (False, None)
            displaced = claws and not self._claws_stack and recorder.edition.claws_displace_bonus
            bonus = 0 if displaced else self._bonus(fields, skills)
            target = armour_target(target, bonus, claws=claws, stacks=self._claws_stack)
        recorder.armour(
            victim,
            thrown,
            target - settled,
            broken=broken,
            reroll=fields.get("injuryType") == "pilingOnArmor",
            **self._source(fields),
        )

    def _skills_in_play(self, fields: Json) -> frozenset[str]:
        """Those of the hitter's damage skills that this kind of hit may use."""
        edition, hitter, how = (
            self._recorder.edition,
            self._hitter(fields),
            fields.get("injuryType"),
        )
        skills = self._recorder.skills_of(hitter)
        if how in ("foul", "foulWithChainsaw"):
            return skills & {"dirty_player"}
        if how not in ("block", "pilingOnArmor"):
            return frozenset()
        if fields.get("defenderId") == self._blocks.attacker:
            applies = edition.defender_hits_back
        else:
            applies = edition.falling_attacker_hits or not self._blocks.attacker_fell
        return skills & {"mighty_blow", "claws"} if applies else frozenset()

    def _bonus(self, fields: Json, skills: frozenset[str]) -> int:
        """A bonus is listed on the armour if the bare dice failed, and otherwise on the injury.

        So one in either list was there before the throw, even if a card or a prayer gave it.
        """
        listed = _listed(fields)
        values = [
            self._roster.skill_value(fields.get("attackerId"), skill, 1)
            for name, skill in spec.SKILL_BONUSES.items()
            if skill in skills or name in listed
        ]
        spell = fields.get("injuryType") in self._spells_with_bonus
        return max(values, default=int(spell or bool(listed & spec.ONE_OFF_BONUSES)))

    def _injury(self, fields: Json, thrown: list[int], rerolled: bool) -> None:
        recorder, victim, how = self._recorder, fields.get("defenderId"), fields.get("injuryType")
        modifier = sum(
            self._roster.skill_value(fields.get("attackerId"), spec.SKILL_BONUSES[name], 1)
            if name in spec.SKILL_BONUSES
            else int(name in spec.ONE_OFF_BONUSES) or _counted(name)
            for name in fields.get("injuryModifiers") or []
        )
        recorder.injury(
            victim,
            thrown,
            modifier,
            result=spec.INJURY_STATES.get(int(fields.get("injury") or 0) & 255, ""),
            reroll=rerolled or how == "pilingOnInjury",
            **self._source(fields),
        )

    def _hitter(self, fields: Json) -> str | None:
        side_of, attacker = self._recorder.side_of, fields.get("attackerId")
        return attacker if side_of(attacker) != side_of(fields.get("defenderId")) else None

    def _source(self, fields: Json) -> Json:
        how, hitter = str(fields.get("injuryType")), self._hitter(fields)
        if how.startswith("foul"):
            return {"cause": Cause.FOUL, "player": hitter}
        if fields.get("defenderId") == self._blocks.defender:
            if how == "crowdpush":
                return {"cause": Cause.CROWD, "player": self._blocks.attacker}
            if how.startswith(("block", "pilingOn", "ballAndChain")):
                return {"cause": Cause.BLOCK, "player": hitter}
        return {"cause": Cause.UNKNOWN, "player": hitter}


def _listed(fields: Json) -> set[str]:
    return {*(fields.get("armorModifiers") or []), *(fields.get("injuryModifiers") or [])}


def _counted(name: str) -> int:
    """The value of a modifier such as "2 Defensive Assists"."""
    found = _COUNTED.match(name)
    return int(found[1]) * (-1 if found[2] == "Defensive" else 1) if found else 0
