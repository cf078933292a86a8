"""Armour, injury and casualty dice, each counted once however often it is reported."""

import re

from luckstats.games.blood_bowl.damage import KICKED, armour_target
from luckstats.model import Cause, PlayerState
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.blocks import Blocks, PendingBlock, injury_type
from luckstats.readers.fumbbl.commands import Report
from luckstats.readers.fumbbl.context import Context

_VALUE_IN_NAME = re.compile(r"(\d{1,2}) (Offensive|Defensive|Niggling)")
_BLOCKING_SKILLS = frozenset({"mighty_blow", "claws"})
_SHOWS_NEW_DICE = ("", "NONE", "CAS", "INJURY")
_REPEATS_THE_ARMOUR = ("ARMOUR", "ARMOUR_AND_CAS")
"""Values of `skipInjuryParts`."""


class InjuryReport:
    """The odds of one `injury` report's dice, as they stood before the throw.

    The game looks at the dice before it decides which modifiers to list, so the list is not the
    odds. `blocks` are those being resolved, by defender.
    """

    def __init__(
        self, context: Context, report: Report, blocks: dict[str | None, PendingBlock]
    ) -> None:
        self._context, self._blocks, self.report = context, blocks, report
        self.how = injury_type(report)
        self.victim, self._attacker = report.id("defenderId"), report.id("attackerId")
        side_of = context.recorder.side_of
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
        always_listed = self._context.options.edition.name == "2016"
        if "Claws" in listed and not always_listed and "claws" not in self._skills_in_play():
            return "Claws"
        return next((name for name in listed if name in spec.CHOSEN_AFTER_THE_THROW), "")

    def why_it_may_differ(self, field: str) -> str:
        for name in self.report.texts(field):
            if not _is_known(name):
                return f"an unknown modifier, {name}"
        return self._context.roster.card_on(self.victim, self._attacker)

    def armour_target(self, spells_with_bonus: set[str]) -> int:
        """What the bare dice had to reach."""
        context, listed = self._context, self._on_armour
        options, edition = context.options, context.options.edition
        victims_skills = context.recorder.skills_of(self.victim)
        settled = sum(spec.ARMOUR_MODIFIERS.get(name) or _value_in_name(name) for name in listed)
        target = context.roster.characteristic(self.victim, "armour") + edition.armour_margin
        if "iron_hard_skin" in victims_skills:
            return target - settled
        skills = self._skills_in_play()
        chainsaw = "Chainsaw" in listed and not self.how.startswith("foul")
        if self.how == "block" and options.skills_add_to_a_chainsaw and edition.name != "2016":
            if "chainsaw" in victims_skills and not chainsaw:  # listed only once bare dice fail
                settled += spec.ARMOUR_MODIFIERS["Chainsaw"]
                chainsaw = True
            if chainsaw:
                skills -= {"claws"}
        if chainsaw and not (options.skills_add_to_a_chainsaw and self.how in spec.BLOCK_HITS):
            return target - settled
        # In 2016 Claws are always listed, so Claws from a card are known too.
        claws = "claws" in skills or (edition.name == "2016" and "Claws" in listed and not chainsaw)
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
                total += _value_in_name(name)
        return total

    def injury_table(self) -> frozenset[str]:
        """The victim's skills, as far as they choose the table for this sort of injury."""
        skills = self._context.recorder.skills_of(self.victim)
        if self.how in spec.IGNORES_STUNTY and self._context.options.bites_ignore_stunty:
            return skills - {"stunty"}
        if self.how == "stab" and "Stunty" not in self._on_injury:
            # In 2016 Stunty never counts on a stab. Since then it is listed whenever it does.
            return skills - {"stunty"}
        return skills | {KICKED} if self.how in spec.KICKS else skills

    def _skills_in_play(self) -> frozenset[str]:
        """The attacker's damage skills that this sort of hit may use."""
        context, edition = self._context, self._context.options.edition
        skills = context.recorder.skills_of(self._attacker)
        if not self._by_an_opponent:
            savage = self.how == "block" and "ball_and_chain" not in skills
            applies = savage and edition.name != "2016" and not context.began_prone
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
        if self._context.options.edition.name == "2020":
            listed.discard("A Sneaky Pair")  # it adds to the injury alone
        bonus = sum(
            self._value(skill)
            for name, skill in spec.SKILL_BONUSES.items()
            if skill in skills or name in listed
        )
        return bonus + 1 if spell_adds_one or listed & spec.ONE_OFF_BONUSES else bonus

    def _value(self, skill: str) -> int:
        return self._context.roster.skill_value(self._attacker, skill, 1)


class DamageReader:
    def __init__(self, context: Context, blocks: Blocks) -> None:
        self._context, self._recorder, self._blocks = context, context.recorder, blocks
        self._armour_shown: set[str | None] = set()
        """Victims whose next report repeats their armour dice."""
        self._casualty_taken: set[str | None] = set()
        self._armour_rerolled = self._injury_rerolled = False
        # Whether bombs add one depends on the rules and an option, so ask the whole match.
        self._spells_with_bonus = {"fireball", "lightning"} | {
            injury_type(report)
            for report in context.log.reports
            if report.name == "injury"
            and "Bomb" in report.items("armorModifiers") + report.items("injuryModifiers")
        }

    def skill_used(self, use: str) -> None:
        self._armour_rerolled |= use == "reRollArmour"
        self._injury_rerolled |= use == "reRollInjury"

    def injury(self, report: Report) -> None:
        hit = InjuryReport(self._context, report, self._blocks.on)
        victim, skipped = hit.victim, report.text("skipInjuryParts")
        new_armour, self._armour_rerolled = self._armour_rerolled, False
        new_injury, self._injury_rerolled = self._injury_rerolled, False
        continues = victim in self._armour_shown
        self._armour_shown.discard(victim)
        for name in hit.unknown_modifiers():
            self._recorder.notices.append(
                f'An armour or injury roll has a modifier that luckstats does not know, "{name}". '
                "The odds leave it out, and the game's own result stands."
            )
        if hit.how == "saboteur":  # the Saboteur is knocked out with no dice
            self._context.pitch.knock_down(victim)
        fresh = skipped in _SHOWS_NEW_DICE or new_armour
        if new_armour or (fresh and not continues):
            self._armour(hit, reroll=new_armour or hit.how == "pilingOnArmor")
        if skipped == "INJURY":
            self._armour_shown.add(victim)
            return
        if fresh or (skipped in _REPEATS_THE_ARMOUR and (continues or new_injury)):
            self._casualty_taken.discard(victim)
            self._injury(hit, reroll=new_injury or hit.how == "pilingOnInjury")
        if report.flag("casualtyRoll") and victim not in self._casualty_taken:
            self._casualty_taken.add(victim)
            self._casualty(victim, report.numbers("casualtyRoll"))
            self._casualty(victim, report.numbers("casualtyRollDecay"))

    def apothecary(self, report: Report) -> None:
        if report.flag("casualtyRoll"):
            self._context.turns.spend_apothecary(report)
            self._casualty(report.id("playerId"), report.numbers("casualtyRoll"))

    def apothecary_choice(self, report: Report) -> None:
        player = report.id("playerId")
        state = spec.PLAYER_STATES.get(report.number("playerState") & spec.STATE)
        if state in (PlayerState.RESERVES, PlayerState.STUNNED):
            self._recorder.patched_up(player)
        if state:
            self._context.pitch.put(player, state)

    def _casualty(self, victim: str | None, pair: list[int]) -> None:
        """A d6 and a d8 in 2016, and since then a d16 and a d6."""
        d6 = pair[:1] if self._recorder.edition.name == "2016" else pair[1:2]
        if any(d6):
            self._recorder.casualty(victim, d6)

    def _armour(self, hit: InjuryReport, *, reroll: bool) -> None:
        if thrown := hit.report.dice("armorRoll"):
            if not hit.how.startswith(spec.HITS_A_STANDING_PLAYER):
                self._context.pitch.knock_down(hit.victim)
            cause, hitter = hit.source()
            self._recorder.armour(
                hit.victim,
                thrown,
                hit.armour_target(self._spells_with_bonus),
                broken=hit.report.flag("armorBroken"),
                player=hitter,
                cause=cause,
                reroll=reroll,
                why=hit.why_it_may_differ("armorModifiers"),
                left_out=hit.left_out("armorModifiers"),
            )

    def _injury(self, hit: InjuryReport, *, reroll: bool) -> None:
        if thrown := hit.report.dice("injuryRoll"):
            pitch, code = self._context.pitch, hit.report.number("injury") & spec.STATE
            pitch.knock_down(hit.victim)
            fives = hit.how == "ballAndChain" and thrown == [5, 5]
            if fives and self._context.options.fives_may_be_fixed:
                what = "A Ball & Chain's injury of 5 and 5, which the game may not have thrown"
                self._recorder.not_counted(what, len(thrown))
                return
            cause, hitter = hit.source()
            self._recorder.injury(
                hit.victim,
                thrown,
                hit.injury_modifier(),
                result=spec.INJURY_RESULTS.get(code, ""),
                skills=hit.injury_table(),
                player=hitter,
                cause=cause,
                reroll=reroll,
                why=hit.why_it_may_differ("injuryModifiers"),
                left_out=hit.left_out("injuryModifiers"),
            )
            if code in spec.PLAYER_STATES:
                pitch.put(hit.victim, spec.PLAYER_STATES[code])


def _is_known(modifier: str) -> bool:
    return modifier in spec.MODIFIERS or bool(_VALUE_IN_NAME.match(modifier))


def _value_in_name(name: str) -> int:
    """The value of a modifier such as "2 Defensive Assists"."""
    found = _VALUE_IN_NAME.match(name)
    if found is None:
        return 0
    return -int(found[1]) if found[2] == "Defensive" else int(found[1])
