"""Armour, injury and casualty dice: each once, at the odds before the throw."""

from dataclasses import dataclass

from luckstats.games.blood_bowl.damage import armour_target
from luckstats.model import Cause
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.steps import Record
from luckstats.readers.modifiers import Hit, unexpected_bonus
from luckstats.readers.pieces import square_at
from luckstats.readers.recorder import Recorder
from luckstats.readers.xml import number


@dataclass
class _Hit(Hit):
    bonus_spent: bool = False


def _modifiers(record: Record, hit: _Hit) -> tuple[int, set[int]]:
    """A spell hits as if with Mighty Blow. No sample shows under what name its +1 is written."""
    if hit.cause != Cause.SPELL:
        return record.modifiers()
    settled, afterwards = 0, set()
    for modifier in record.element.iterfind("ListModifiers/DiceModifier"):
        if number(modifier, "Value") == 1 and number(modifier, "Type") != spec.NIGGLING_INJURY:
            afterwards.add(spec.MIGHTY_BLOW)
        else:
            settled += number(modifier, "Value")
    return settled, afterwards


class DamageReader:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._acting: str | None = None
        self._block: tuple[str | None, str | None, str] = (None, None, "")
        """The attacker, defender and result of this activation's last block."""
        self._broken_armour = _Hit()
        self._cause = Cause.UNKNOWN
        """The cause of the next damage, if it is not a block's or a foul's."""
        self._piling_on_prompt: Record | None = None
        """A prompt that showed dice before the record that gives their target."""
        self._rerolling = self._stunty_badly_hurt = False

    def activation(self, player: str | None) -> None:
        self._acting, self._block, self._broken_armour = player, (None, None, ""), _Hit()
        self._cause = Cause.UNKNOWN

    def kickoff_event(self) -> None:
        self._cause = Cause.FANS

    def note(self, record: Record) -> None:
        """Note what a record with dice says about the cause of any damage that follows."""
        if record.action == spec.BOMB_ACTION:
            self._cause = Cause.WEAPON
        else:
            self._cause = spec.CAUSES_BY_ROLL.get(record.roll_type, self._cause)

    def block_ended(self, attacker: str | None, defender: str | None, result: str) -> None:
        self._block, self._cause = (attacker, defender, result), Cause.UNKNOWN

    def add(self, record: Record, ahead: list[Record], target: str | None) -> None:
        """Record a damage roll. `target` is the player on the square where the order was aimed."""
        if record.roll_type == spec.CASUALTY:
            self._casualty(record)
        elif record.roll_type in spec.PILING_ON:
            if not record.completed:
                self._piling_on_prompt = record
                self._rerolling = bool(ahead) and ahead[0].roll_type == record.roll_type
        elif len(record.dice) != 2:
            self._recorder.not_counted("A damage roll without two dice", len(record.dice))
        elif self._piling_on_prompt or record.status != spec.OLD_DICE:
            self._roll(record, ahead, target)

    def _roll(self, record: Record, ahead: list[Record], target: str | None) -> None:
        prompt, self._piling_on_prompt = self._piling_on_prompt, None
        first = prompt.dice if prompt and self._rerolling else None
        if record.roll_type == spec.STAB:  # the one armour roll that names the attacker
            self._armour(record, _Hit(target, Cause.WEAPON, record.player), first)
        elif record.roll_type in spec.ARMOUR_ROLLS:
            self._armour(record, self._hit(record, ahead), first)
        else:
            hit, self._broken_armour = self._broken_armour, _Hit()
            self._injury(
                record,
                hit if hit.victim == record.player else self._hit_without_armour(record),
                ahead,
                first,
            )

    def _hit(self, record: Record, ahead: list[Record]) -> _Hit:
        victim, (attacker, defender, result) = record.player, self._block
        if record.action == spec.FOUL_ACTION:
            referees = (r.player for r in ahead if r.action == spec.REFEREE_ACTION)
            fouler = next(referees, self._acting)
            return _Hit(victim, Cause.FOUL, fouler, int("dirty_player" in record.skills_of(fouler)))
        if record.roll_type == spec.CHAINSAW_ARMOUR and self._cause != Cause.FALL and not result:
            return _Hit(victim, Cause.WEAPON, None if victim == self._acting else self._acting)
        if self._cause:
            return _Hit(victim, self._cause, bonus=int(self._cause == Cause.SPELL))
        if victim == defender and result in ("knockdown", "both_down"):
            hitter, cause = attacker, Cause.BLOCK
        elif victim == attacker and result in ("turnover", "both_down"):
            hitter, cause = defender, Cause.FAILED_BLOCK
        else:
            return _Hit(victim)
        skills = record.skills_of(hitter)
        return _Hit(victim, cause, hitter, int("mighty_blow" in skills), "claws" in skills)

    def _hit_without_armour(self, record: Record) -> _Hit:
        """An injury with no armour roll: the crowd, a rock, or a fallen Ball & Chain."""
        attacker, defender, _ = self._block
        if "ball_and_chain" in record.skills_of(record.player):
            return self._hit(record, [])
        if record.player == defender and not self._cause:
            return _Hit(defender, Cause.CROWD, attacker)
        in_the_crowd = square_at(record.cell) is None
        return _Hit(record.player, Cause.OFF_THE_PITCH if in_the_crowd else self._cause)

    def _armour(self, record: Record, hit: _Hit, first: list[int] | None) -> None:
        settled, afterwards = _modifiers(record, hit)
        target = armour_target(record["Requirement"], hit.bonus, claws=hit.claws, stacks=True)
        broken = record["ResultType"] == spec.PASSED
        if first:
            self._recorder.armour(
                hit.victim, first, target - settled, player=hit.hitter, cause=hit.cause
            )
        self._recorder.armour(
            hit.victim,
            record.dice,
            target - settled,
            broken=broken,
            left_out=unexpected_bonus(afterwards, hit, spec.SKILLS),
            player=hit.hitter,
            cause=hit.cause,
            reroll=bool(first),
        )
        hit.bonus_spent = bool(afterwards)
        self._broken_armour = hit if broken else _Hit()

    def _injury(
        self, record: Record, hit: _Hit, ahead: list[Record], first: list[int] | None
    ) -> None:
        settled, afterwards = _modifiers(record, hit)
        modifier = settled + (0 if hit.bonus_spent else hit.bonus)
        skills = record.skills_of(hit.victim)
        # The result's code differs by client; these two signs do not.
        if record["ResultType"] == spec.STUNNED:
            result = "stunned"
        elif not record.completed:  # an apothecary is on offer
            result = ""
        else:
            result = "casualty" if ahead and ahead[0].roll_type == spec.CASUALTY else "ko"
        for dice in filter(None, (first, record.dice)):
            self._recorder.injury(
                hit.victim,
                dice,
                modifier,
                result="" if dice is first else result,
                left_out=unexpected_bonus(afterwards, hit, spec.SKILLS),
                skills=skills,
                player=hit.hitter,
                cause=hit.cause,
                reroll=bool(first) and dice is not first,
            )
        self._stunty_badly_hurt = "stunty" in skills and sum(record.dice) + modifier == 9

    def _casualty(self, record: Record) -> None:
        """A d6 and a d8 as two digits. An apothecary's reroll lists the old pair, then the new."""
        status = record.status
        if status == spec.FIRST_TRY:
            if not (self._stunty_badly_hurt and record.dice[0] == 11):  # written, never thrown
                self._recorder.casualty(record.player, [record.dice[0] // 10])
        elif status != spec.OLD_DICE and len(record.dice) == 4:
            self._recorder.casualty(record.player, [record.dice[1] // 10])
        elif status != spec.OLD_DICE and record.dice[0] <= spec.WORST_BADLY_HURT:
            self._recorder.patched_up(record.player)  # the coach picked this of the two results
