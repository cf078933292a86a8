"""The odds of a new roll as they stood before the throw, rebuilt from the players' skills."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats.games.blood_bowl.damage import armour_target
from luckstats.model import Cause
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import Subject, dice, player_id
from luckstats.readers.bb3.players import Players
from luckstats.readers.modifiers import (
    DIVING_TACKLE,
    Hit,
    split_modifiers,
    unexpected_bonus,
    was_overturned,
)
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import listed, number

_STAR_RULE = "A star's bonus was added after the throw"


class Modifiers(NamedTuple):
    settled: int
    """The sum of the modifiers that were known before the throw."""
    skills: set[int]
    types: set[int]
    """The skills, and the types of any others, that were written in afterwards."""


def modifiers(roll: Element) -> Modifiers:
    types, rest = set(), []
    for modifier in listed(roll, "Modifiers"):
        if (code := number(modifier, "ModifierType")) in spec.TYPES_WRITTEN_AFTERWARDS:
            types.add(code)
        else:
            rest.append(modifier)
    return Modifiers(*split_modifiers(rest, spec.WRITTEN_AFTERWARDS), types)


class Rolls:
    def __init__(self, recorder: Recorder, players: Players) -> None:
        self._recorder, self._players = recorder, players
        self._last_block: tuple[str | None, str | None, str | None] = (None, None, None)
        """The last block's attacker, defender and result."""
        self._awaiting_injury = Hit()
        self._broke_tackle: tuple[str | None, int, int] | None = None
        self._cause_by_roll = Cause.UNKNOWN
        self.injured: set[str | None] = set()
        """The players who have had an injury roll in this activation."""

    def activation(self) -> None:
        self._cause_by_roll = Cause.UNKNOWN
        self.injured.clear()

    def block_outcome(self, message: Element) -> None:
        result = spec.BLOCK_OUTCOMES.get(number(message, "Outcome"))
        self._last_block = (
            player_id(message, "AttackerId"),
            player_id(message, "DefenderId"),
            result,
        )
        if result:
            self._recorder.block_result(result)

    def add(self, roll: Element, subject: Subject, previous: Subject) -> None:
        recorder, player = self._recorder, subject.player
        roll_type, thrown = number(roll, "RollType"), dice(roll)
        self._cause_by_roll = spec.CAUSES_BY_ROLL.get(roll_type, self._cause_by_roll)
        if roll_type in spec.CHECKS and len(thrown) == 1:
            self._check(roll, spec.CHECKS[roll_type], thrown[0], player)
        elif roll_type == spec.ARMOUR and len(thrown) == 2:
            self._armour(roll, thrown, self._hit(subject, previous))
        elif roll_type == spec.INJURY and len(thrown) == 2:
            hit, self._awaiting_injury = self._awaiting_injury, Hit()
            self._injury(
                roll, thrown, hit if hit.victim == player else self._hit(subject, previous)
            )
        elif roll_type == spec.CASUALTY:
            recorder.casualty(player, thrown)
        elif roll_type in spec.POOLED:
            if roll_type == spec.THROW_IN or player is None:
                recorder.pool(spec.POOLED[roll_type], thrown, recorder.timeline.active)
            else:
                recorder.pool(spec.POOLED[roll_type], thrown, recorder.side_of(player), player)
        else:
            count = len(thrown) + len(dice(roll, spec.BLOCK_DIE))
            what = spec.UNVERIFIED.get(roll_type, f"Unknown roll type {roll_type}")
            recorder.not_counted(what, count)

    def _check(self, roll: Element, kind: str, die: int, player: str | None) -> None:
        recorder = self._recorder
        settled, afterwards, types = modifiers(roll)
        requirement = number(roll, "Requirement") or number(roll, "Difficulty") + settled
        if not requirement:
            recorder.no_target(kind)
            return
        target = requirement - settled
        if kind == "dodge" and "break_tackle" in recorder.skills_of(player):
            this_turn = (player, recorder.timeline.half, recorder.timeline.turn)
            if self._broke_tackle != this_turn:
                strength = self._players.characteristic(player, spec.STRENGTH)
                target -= recorder.edition.break_tackle_bonus(strength, 0)
            if spec.BREAK_TACKLE in afterwards:
                self._broke_tackle = this_turn
        passed = number(roll, "Outcome") == spec.PASSED
        tackled = spec.DIVING_TACKLE in afterwards and was_overturned(die, target, passed=passed)
        recorder.check(
            kind,
            die,
            target,
            player=player,
            reroll=number(roll, "Status") == spec.SECOND_TRY,
            passed=passed,
            why=DIVING_TACKLE if tackled else _STAR_RULE if spec.STAR_RULE in types else "",
        )
        if tackled:
            recorder.overturn(kind, player)

    def _hit(self, subject: Subject, previous: Subject) -> Hit:
        victim, skills_of = subject.player, self._recorder.skills_of
        cause = self._cause(subject, previous)
        attacker, defender, result = self._last_block
        if cause == Cause.FOUL:
            fouler = previous.player
            return Hit(victim, cause, fouler, self._players.bonus(fouler, spec.DIRTY_PLAYER))
        if cause == Cause.SPELL:
            return Hit(victim, cause, bonus=spec.SPELL_BONUS)
        if cause not in (Cause.BLOCK, Cause.CROWD):
            return Hit(victim, cause)
        if victim != defender:
            return Hit(victim, Cause.OFF_THE_PITCH if cause == Cause.CROWD else Cause.FAILED_BLOCK)
        if cause == Cause.CROWD or result != "knockdown":
            return Hit(victim, cause, attacker)
        bonus = self._players.bonus(attacker, spec.MIGHTY_BLOW)
        return Hit(victim, cause, attacker, bonus, "claws" in skills_of(attacker))

    def _cause(self, subject: Subject, previous: Subject) -> Cause:
        if subject.damage_source in spec.DAMAGE_SOURCES:
            return spec.DAMAGE_SOURCES[subject.damage_source]
        return spec.CAUSES_BY_STEP.get(previous.step_type, self._cause_by_roll)

    def _armour(self, roll: Element, thrown: list[int], hit: Hit) -> None:
        written = modifiers(roll)
        requirement, left_out = number(roll, "Requirement"), _left_out(written, hit)
        armour = self._players.characteristic(hit.victim, spec.ARMOUR_VALUE)
        clawed = "claws" in self._recorder.skills_of(hit.hitter) or spec.CLAWS in written.skills
        if clawed and requirement < armour:  # the game lowers it when Claws are needed
            requirement = armour
            if not hit.claws:
                left_out = "Claws"
        target = requirement - written.settled
        if "iron_hard_skin" not in self._recorder.skills_of(hit.victim):
            target = armour_target(target, hit.bonus, claws=hit.claws)
        broken = number(roll, "Outcome") == spec.PASSED
        self._recorder.armour(
            hit.victim,
            thrown,
            target,
            broken=broken,
            left_out=left_out,
            player=hit.hitter,
            cause=hit.cause,
            reroll=number(roll, "Status") == spec.SECOND_TRY,
        )
        if written.skills & {*spec.MIGHTY_BLOW, *spec.DIRTY_PLAYER} or spec.SPELL in written.types:
            hit.bonus = 0  # spent
        self._awaiting_injury = hit if broken else Hit()

    def _injury(self, roll: Element, thrown: list[int], hit: Hit) -> None:
        written = modifiers(roll)
        self.injured.add(hit.victim)
        result = spec.INJURY_OUTCOMES.get(number(roll, "Outcome"), "")
        self._recorder.injury(
            hit.victim,
            thrown,
            written.settled + hit.bonus,
            result=result,
            left_out=_left_out(written, hit),
            player=hit.hitter,
            cause=hit.cause,
            reroll=number(roll, "Status") == spec.SECOND_TRY,
        )


def _left_out(written: Modifiers, hit: Hit) -> str:
    """The bonus that the game's result rests on and the odds leave out, if there is one."""
    if spec.ARM_BAR in written.skills:
        return "Arm Bar"
    if unforeseen := written.types - ({spec.SPELL} if hit.cause == Cause.SPELL else set()):
        return spec.TYPES_WRITTEN_AFTERWARDS[min(unforeseen)]
    return unexpected_bonus(written.skills, hit, spec.SKILLS) if not hit.claws else ""
