"""The odds of an armour or injury roll, as they stood before the throw.

The game looks at the dice before it decides which modifiers to list, so the list is not the odds.
"""

import re

from luckstats.games.blood_bowl.damage import KICKED, armour_target
from luckstats.model import Cause
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Block, injury_type
from luckstats.readers.fumbbl.scene import Scene
from luckstats.readers.fumbbl.stream import Report

_COUNTED = re.compile(r"(\d{1,2}) (Offensive|Defensive|Niggling)")
_BLOCKING_SKILLS = frozenset({"mighty_blow", "claws"})


class Hit:
    """One `injury` report. `blocks` are those being settled, by defender."""

    def __init__(self, scene: Scene, report: Report, blocks: dict[str | None, Block]) -> None:
        self._scene, self._blocks, self.report = scene, blocks, report
        self.how = injury_type(report)
        self.victim, self._attacker = report.id("defenderId"), report.id("attackerId")
        side_of = scene.recorder.side_of
        self._by_an_opponent = side_of(self._attacker) != side_of(self.victim)
        self._on_armour = report.texts("armorModifiers")
        self._on_injury = report.texts("injuryModifiers")

    def source(self) -> tuple[Cause, str | None]:
        """Why the dice are thrown, and which opponent did it."""
        hitter = self._attacker if self._by_an_opponent else None
        block = self._blocks.get(self.victim)
        if block and self.how == "crowdpush":
            return Cause.CROWD, block.attacker
        if self.how in spec.FALLS or self.how.startswith("pilingOn"):
            if block:
                return Cause.BLOCK, hitter
            if self._attacker and not self._by_an_opponent:
                return Cause.TEAM_MATE, None
            if self.how in spec.RUN_OVER:
                return Cause.WEAPON, hitter
        causes = (cause for start, cause in spec.CAUSES.items() if self.how.startswith(start))
        return next(causes, Cause.UNKNOWN), hitter

    def unknown_modifiers(self) -> list[str]:
        return [name for name in self._on_armour + self._on_injury if not _is_known(name)]

    def left_out(self, field: str) -> str:
        """A bonus in this list of modifiers that is written only when it helps, and that we can't
        foresee. The bare dice are then judged, as they are whenever it is not written."""
        listed = self.report.texts(field)
        always_listed = self._scene.options.edition.name == "2016"
        if "Claws" in listed and not always_listed and "claws" not in self._skills_in_play():
            return "Claws"
        return next((name for name in listed if name in spec.CHOSEN_AFTER_THE_THROW), "")

    def why_it_may_differ(self, field: str) -> str:
        for name in self.report.texts(field):
            if not _is_known(name):
                return f"an unknown modifier, {name}"
        return self._scene.roster.card_on(self.victim, self._attacker)

    def armour_target(self, spells_with_bonus: set[str]) -> int:
        """What the bare dice had to reach."""
        scene, listed = self._scene, self._on_armour
        options, edition = scene.options, scene.options.edition
        victims_skills = scene.recorder.skills_of(self.victim)
        settled = sum(spec.ARMOUR_MODIFIERS.get(name) or _counted(name) for name in listed)
        target = scene.roster.figure(self.victim, "armour") + edition.armour_margin
        if "iron_hard_skin" in victims_skills:
            return target - settled
        skills = self._skills_in_play()
        sawn = "Chainsaw" in listed and not self.how.startswith("foul")
        if self.how == "block" and options.skills_add_to_a_chainsaw and edition.name != "2016":
            if "chainsaw" in victims_skills and not sawn:  # listed only once bare dice fail
                settled += spec.ARMOUR_MODIFIERS["Chainsaw"]
                sawn = True
            if sawn:
                skills -= {"claws"}
        if sawn and not (options.skills_add_to_a_chainsaw and self.how in spec.BLOCK_HITS):
            return target - settled
        # In 2016 they are always listed, so those from a card are known too.
        claws = "claws" in skills or (edition.name == "2016" and "Claws" in listed and not sawn)
        displaced = claws and not options.claws_stack and edition.claws_displace_bonus
        bonus = 0 if displaced else self._bonus(skills, self.how in spells_with_bonus)
        target = armour_target(target, bonus, claws=claws, stacks=options.claws_stack)
        return target - settled

    def injury_modifier(self) -> int:
        total = 0
        for name in self._on_injury:
            if name in spec.SKILL_BONUSES:
                total += self._value(spec.SKILL_BONUSES[name])
            elif name in spec.ONE_OFF_BONUSES:
                total += 1
            else:
                total += _counted(name)
        return total

    def injury_table(self) -> frozenset[str]:
        """The victim's skills, as far as they choose the table for this sort of injury."""
        skills = self._scene.recorder.skills_of(self.victim)
        if self.how in spec.IGNORES_STUNTY and self._scene.options.bites_ignore_stunty:
            return skills - {"stunty"}
        if self.how == "stab" and "Stunty" not in self._on_injury:
            # In 2016 it never counts, and since then it is listed on every throw where it does.
            return skills - {"stunty"}
        return skills | {KICKED} if self.how in spec.KICKS else skills

    def _skills_in_play(self) -> frozenset[str]:
        """Those of the attacker's damage skills that this sort of hit may use."""
        scene, edition = self._scene, self._scene.options.edition
        skills = scene.recorder.skills_of(self._attacker)
        if not self._by_an_opponent:
            savage = self.how == "block" and "ball_and_chain" not in skills
            applies = savage and edition.name != "2016" and not scene.began_prone
            return skills & _BLOCKING_SKILLS if applies else frozenset()
        if self.how.startswith("foul"):
            return skills & {"dirty_player"}
        if self.how == "ttmHitPlayer":
            return skills & {"lethal_flight"}
        if self.how not in spec.BLOCK_HITS:
            return frozenset()
        defended = self._blocks.get(self._attacker)
        if defended and defended.attacker == self.victim:
            if defended.distracted:
                skills -= {"mighty_blow"}
            applies = edition.defender_hits_back
        else:
            block = self._blocks.get(self.victim)
            applies = edition.falling_attacker_hits or not (block and block.attacker_fell)
        return skills & _BLOCKING_SKILLS if applies else frozenset()

    def _bonus(self, skills: frozenset[str], spell_adds_one: bool) -> int:
        """A bonus is listed on the armour if the bare dice failed, and otherwise on the injury.

        So one in either list was there before the throw, even if we did not see where it came from.
        """
        listed = {*self._on_armour, *self._on_injury}
        if self._scene.options.edition.name == "2020":
            listed.discard("A Sneaky Pair")  # it adds to the injury alone
        bonus = sum(
            self._value(skill)
            for name, skill in spec.SKILL_BONUSES.items()
            if skill in skills or name in listed
        )
        return bonus + 1 if spell_adds_one or listed & spec.ONE_OFF_BONUSES else bonus

    def _value(self, skill: str) -> int:
        return self._scene.roster.skill_value(self._attacker, skill, 1)


def _is_known(modifier: str) -> bool:
    return modifier in spec.MODIFIERS or bool(_COUNTED.match(modifier))


def _counted(name: str) -> int:
    """The value of a modifier such as "2 Defensive Assists"."""
    found = _COUNTED.match(name)
    if found is None:
        return 0
    return -int(found[1]) if found[2] == "Defensive" else int(found[1])
