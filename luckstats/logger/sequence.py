"""What follows a roll in Blood Bowl: its reroll, the damage, and whose turn it then is.

A log has no positions, so these are offers. The coach can always tap something else.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.logger.forms import Ahead, Offer, Values
from luckstats.logger.throws import TOUCHDOWN, Throw
from luckstats.model import (
    SIDE_NAMES,
    ArmourOutcome,
    BlockDice,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Face,
    InjuryOutcome,
    Kind,
)
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import label


def block_kind(dice: int, uphill: bool) -> str:
    return f"block {dice} uphill" if uphill else f"block {dice}"


BLOCKS = {
    block_kind(dice, uphill): (dice, uphill)
    for uphill in (False, True)
    for dice in range(1 + uphill, blocks.MOST_DICE + 1)
}
_FOR_A_REROLL = (Kind.LONER, Kind.PRO)
BETWEEN = (*_FOR_A_REROLL, Kind.STEADY_FOOTING)
"""These come between a roll and what it leads to."""
_AFTERMATH = (
    *kinds.DAMAGE,
    *(Kind.CASUALTY, Kind.REGENERATION, Kind.ARGUE_THE_CALL, Kind.BRIBE, spec.NO_ROLL),
)
_IN_OWN_TURN = (kinds.ENDS_THE_TURN - {Kind.CATCH}) | {
    *(Kind.BONE_HEAD, Kind.REALLY_STUPID, Kind.WILD_ANIMAL, Kind.UNCHANNELLED_FURY),
    *(Kind.ANIMAL_SAVAGERY, Kind.TAKE_ROOT, Kind.BLOOD_LUST, Kind.ANIMOSITY, Kind.DAUNTLESS),
    *(Kind.JUMP_UP, Kind.STAND_UP, Kind.HYPNOTIC_GAZE, Kind.THROW_TEAM_MATE, Kind.CHAINSAW),
}
_NEVER_REROLLED = (Kind.KO_RECOVERY, *kinds.HURTS_ITS_SUBJECT)
_KICK = (Kind.DEVIATION, Kind.KICKOFF)
_ATTACKER_FALLS = (BlockOutcome.TURNOVER, BlockOutcome.BOTH_DOWN)


@dataclass
class _Play:
    """The last roll that began something, and all that has come of it."""

    throw: Throw
    outcome: str
    rerolled: bool
    since: list[Throw] = field(default_factory=list)

    @property
    def stayed_up(self) -> bool:
        return any(t.kind == Kind.STEADY_FOOTING and _passed(t) for t in self.since)

    @property
    def failed(self) -> bool:
        return self.outcome in (CheckOutcome.FAILED, *_ATTACKER_FALLS) and not self.stayed_up


@dataclass
class _Turns:
    """Whose turn it is, folded over the rows."""

    solo: bool
    """The opponent's turns then leave no rows."""
    active: int = 0
    play: _Play | None = None
    lost_by: int | None = None
    """The row that has cost the active side its turn, unless a later one saves it."""
    fell: bool = False
    """Whether an armour roll has shown that nothing saved it."""
    lost: list[int] = field(default_factory=list)

    def add(self, index: int, throw: Throw) -> None:
        play, kind = self.play, throw.kind
        if _is_foul(throw) and kind != Kind.INJURY:
            self._begin(throw)
            self._take_turn(throw)
        elif play and kind == spec.BLOCK_DIE:
            play.outcome, play.rerolled = _with_one_die_again(play, throw), True
            self.lost_by = (self.lost_by or index) if play.failed else None
        elif kind in (*BETWEEN, *_AFTERMATH):
            if play:
                play.since.append(throw)
            if (play and play.stayed_up) or (kind == Kind.BRIBE and _passed(throw)):
                self.lost_by = None
            self.fell = self.fell or (kind == Kind.ARMOUR and self.lost_by is not None)
        else:
            self._begin(throw)
            self._follow(index, throw, play)
        if _is_foul(throw) and _is_double(throw) and self.lost_by is None:
            self.lost_by = index

    def _begin(self, throw: Throw) -> None:
        self.play = _Play(throw, throw.outcome, throw.reroll)

    def _follow(self, index: int, throw: Throw, before: _Play | None) -> None:
        kind, earlier = throw.kind, before.throw.kind if before else ""
        failed = self.play is not None and self.play.failed
        if kind == TOUCHDOWN or (kind in _KICK and earlier != Kind.PASS):
            self._close()
            self.active = 1 - throw.side
        elif kind in _IN_OWN_TURN:
            self._take_turn(throw)
            if failed and kind in kinds.ENDS_THE_TURN - {Kind.LANDING}:
                self.lost_by = index
        elif kind == Kind.INTERCEPTION and _passed(throw):
            self.lost_by = index
        elif kind == Kind.CATCH:
            self._catch(index, throw, earlier)

    def _catch(self, index: int, throw: Throw, earlier: str) -> None:
        rerolled = throw.reroll and self.lost_by is not None and earlier == Kind.CATCH
        of_a_pass = earlier in (Kind.PASS, Kind.INTERCEPTION) or (
            earlier == Kind.DEVIATION and self.lost_by is not None
        )
        if throw.side == self.active and (rerolled or of_a_pass):
            self.lost_by = None if _passed(throw) else index
        elif self.lost_by is None and earlier not in (Kind.BLOCK, Kind.CATCH, Kind.PASS, *_KICK):
            self.active = throw.side  # it is a hand-off, and no bouncing ball
            self.lost_by = None if _passed(throw) else index

    def _take_turn(self, throw: Throw) -> None:
        if throw.side != self.active or self.fell or (self.solo and not throw.reroll):
            self._close()
        self.active, self.lost_by = throw.side, None

    def _close(self) -> None:
        if self.lost_by is not None:
            self.lost.append(self.lost_by)
        self.lost_by, self.fell = None, False


def turnovers(throws: Sequence[Throw], solo: bool) -> list[int]:
    """The rolls that cost their own side a turn. An interception is the other side's roll."""
    turns = _fold(throws, solo)
    lost = turns.lost if turns.lost_by is None else [*turns.lost, turns.lost_by]
    return [index for index in lost if throws[index].kind != Kind.INTERCEPTION]


def ahead(throws: Sequence[Throw], values_of: Callable[[Throw], Values], solo: bool) -> Ahead:
    turns = _fold(throws, solo)
    side = turns.active if turns.lost_by is None else 1 - turns.active
    if (play := turns.play) is None:
        kick = [] if throws else [Offer("Kickoff", {"kind": Kind.KICKOFF})]
        return Ahead(side, offers=kick)
    again, last = values_of(play.throw) | {"reroll": "yes"}, throws[-1]
    if last.kind in _FOR_A_REROLL and _passed(last) and not play.rerolled:
        if last.kind == Kind.PRO and _block_dice(play) > 1:
            again = _roll(spec.BLOCK_DIE, play.throw.side)
        return Ahead(turns.active, again)
    due = _damage_due(play, last)
    offers = [*_rerolls(play, again), *_extras(play, last)]
    return Ahead(side, due, offers, "" if turns.lost_by is None else "Turnover")


def damage_side(throws: Sequence[Throw], kind: str) -> int | None:
    """Whose dice a roll of this kind would be, if it is damage that follows from the rows."""
    if throws and kind == Kind.CASUALTY and throws[-1].kind in kinds.DAMAGE:
        return throws[-1].side
    play = _fold(throws, solo=False).play
    if play and kind in (*kinds.DAMAGE, Kind.CASUALTY) and (due := _damage_due(play, throws[-1])):
        return spec.SIDES[due["side"]]
    return None


def last_block(above: Sequence[Throw], side: int, *, directly: bool = True) -> int | None:
    """The row that a block reroll by `side` would be of. `directly`: play has not moved on."""
    for at in reversed(range(len(above))):
        throw = above[at]
        if throw.kind == Kind.BLOCK:
            return at if throw.side == side else None
        if directly and throw.kind in (*_IN_OWN_TURN, *kinds.DAMAGE, spec.FOUL, TOUCHDOWN):
            break
    return None


def reroll_of(throws: Sequence[Throw], index: int) -> int | None:
    """The row that throws all of this row's dice again."""
    first = throws[index]
    for at, throw in enumerate(throws[index + 1 :], index + 1):
        if throw.reroll and (throw.kind, throw.side) == (first.kind, first.side):
            return at
        if throw.kind not in (*BETWEEN, spec.BLOCK_DIE, spec.NO_ROLL, Kind.OTHER):
            break
    return None


def block_values(dice: BlockDice) -> Values:
    return {
        "kind": block_kind(len(dice.faces), dice.defender_chooses),
        "skills": " ".join(sorted(dice.skills - {blocks.JUGGERNAUT_BLITZ})),
        "juggernaut": " ".join(dice.skills & {blocks.JUGGERNAUT_BLITZ}),
        "opponent_skills": " ".join(sorted(dice.defender_skills)),
    }


def _fold(throws: Sequence[Throw], solo: bool) -> _Turns:
    turns = _Turns(solo)
    for index, throw in enumerate(throws):
        turns.add(index, throw)
    return turns


def _rerolls(play: _Play, again: Values) -> list[Offer]:
    throw = play.throw
    may_want_one = _block_dice(play) or (play.failed and throw.kind not in _NEVER_REROLLED)
    if play.rerolled or play.since or not may_want_one:
        return []
    offers = [Offer("Reroll", again)]
    if _block_dice(play) > 1:
        offers.append(Offer("Reroll one die", _roll(spec.BLOCK_DIE, throw.side)))
    return offers + [Offer(label(kind), _roll(kind, throw.side)) for kind in _FOR_A_REROLL]


def _damage_due(play: _Play, last: Throw) -> Values | None:
    if last.roll and last.outcome == ArmourOutcome.BROKEN:
        return _roll(Kind.INJURY, last.side, last.roll.cause)
    thrown = {throw.side for throw in play.since if throw.kind in kinds.DAMAGE}
    for side, cause in _hits(play):
        if side not in thrown:
            return _roll(Kind.ARMOUR, side, cause)
    return None


def _hits(play: _Play) -> list[tuple[int, Cause]]:
    """For each player who went down, the opposing side, whose dice the damage is."""
    side, hits = play.throw.side, []
    if _block_dice(play):
        if play.outcome in (BlockOutcome.KNOCKDOWN, BlockOutcome.BOTH_DOWN):
            hits.append((side, Cause.BLOCK))
        if play.failed:
            hits.append((1 - side, Cause.FAILED_BLOCK))
    elif play.throw.kind in kinds.MOVES and play.failed:
        hits.append((1 - side, Cause.FALL))
    elif play.throw.kind in (Kind.FIREBALL, Kind.LIGHTNING) and _passed(play.throw):
        hits.append((side, Cause.SPELL))
    elif play.throw.kind == Kind.BOMB_HIT and _passed(play.throw):
        hits.append((side, Cause.WEAPON))
    return hits


def _extras(play: _Play, last: Throw) -> list[Offer]:
    """Rolls that may well come next, but as often do not."""
    kind, side = play.throw.kind, play.throw.side
    offers = []
    if last.outcome == InjuryOutcome.CASUALTY:
        offers.append(Offer("Casualty's d6", _roll(Kind.CASUALTY, last.side)))
    if last.outcome == InjuryOutcome.CASUALTY or last.kind == Kind.CASUALTY:
        offers.append(Offer("Regeneration", _roll(Kind.REGENERATION, 1 - last.side)))
    if _is_foul(play.throw) and any(map(_is_double, (play.throw, *play.since))):
        offers += [Offer(label(k), _roll(k, side)) for k in (Kind.ARGUE_THE_CALL, Kind.BRIBE)]
    if play.since:
        return offers
    if _block_dice(play) and not play.failed:
        offers.append(Offer("Into the crowd", _roll(Kind.INJURY, side, Cause.CROWD)))
    elif kind == Kind.PASS:
        offers.append(Offer("Catch", _roll(Kind.CATCH, side)))
    elif kind == TOUCHDOWN:
        offers += [Offer(label(k), _roll(k, side)) for k in (Kind.KO_RECOVERY, *_KICK)]
    elif kind == Kind.KO_RECOVERY:
        offers += [Offer(label(k), _roll(k, side)) for k in (kind, *_KICK)]
    elif kind == Kind.DEVIATION:
        offers.append(Offer("Kickoff", _roll(Kind.KICKOFF, side)))
    return offers


def _with_one_die_again(play: _Play, throw: Throw) -> str:
    """The log does not say which die was picked up. Brawler takes a Both Down, Pro the worst."""
    dice = play.throw.roll and play.throw.roll.detail
    if not isinstance(dice, BlockDice) or not throw.faces:
        return play.outcome
    skills = dice.skills, dice.defender_skills
    kept = sorted(
        dice.faces,
        key=lambda face: (
            face != Face.BOTH_DOWN,
            blocks.RESULTS.index(blocks.face_result(face, *skills)),
        ),
    )[len(throw.faces) :]
    return blocks.chosen_result([*kept, *throw.faces], *skills, dice.defender_chooses)


def _roll(kind: str, side: int, cause: Cause = Cause.UNKNOWN) -> Values:
    return {"kind": kind, "side": SIDE_NAMES[side], "damage_cause": cause}


def _block_dice(play: _Play) -> int:
    return len(play.throw.roll.faces) if play.throw.roll else 0


def _passed(throw: Throw) -> bool:
    return throw.outcome == CheckOutcome.PASSED


def _is_foul(throw: Throw) -> bool:
    return throw.roll is not None and throw.roll.cause == Cause.FOUL


def _is_double(throw: Throw) -> bool:
    dice = throw.roll.dice if throw.roll else ()
    return len(dice) == 2 and dice[0] == dice[1]
