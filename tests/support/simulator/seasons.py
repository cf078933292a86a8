"""Seasons of bare rolls, with or without a planted fault, for testing the audit. No files.

Rolls are immutable and most recur, so they are cached: that is what makes 1,000 seasons affordable.
"""

import random
from functools import cache

from luckstats.games.blood_bowl import blocks, damage, targets
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.luck.audit.evidence import count_evidence
from luckstats.model import BlockDice, Check, Damage, Match, Position, Roll, Side, Touchdown
from tests.support.simulator.faults import CHEAT, Throw

_CHECKS = [("dodge", 2)] * 4 + [("dodge", 3)] * 3 + [("rush", 2)] * 4 + [("bone_head", 2)] * 3
_CHECKS += [("pickup", 3), ("catch", 3), ("pass", 4), ("ko_recovery", 4), ("dodge", 5)]
_BLOCK_DIE = ("skull", "both_down", "push", "push", "stumble", "pow")
_BLOCK_SKILLS = (frozenset({"block"}), frozenset(), False)
_INJURY_TABLE = (frozenset(), EDITIONS["2020"])
_POSITION = Position(*[None] * len(Position._fields))._replace(carrier="carrier")
_CHEATS_MATCHES = 6


def season(seed, fault=None, *, matches=120, coaches=66):
    """Each match, with the indexes of its rolls that had high stakes."""
    rng = random.Random(seed)
    for left in reversed(range(matches)):
        names = [f"Coach {number}" for number in rng.sample(range(coaches), 2)]
        if left < _CHEATS_MATCHES:
            names[left % 2] = CHEAT
        sides = Side(coach=names[0]), Side(coach=names[1], computer=left % 4 == 0)
        yield _Play(rng, fault, sides, last_match=not left).match()


def evidence(*arguments, **how):
    return (count_evidence(*played) for played in season(*arguments, **how))


class _Play:
    def __init__(self, rng, fault, sides, last_match):
        self.rng, self.fault, self.sides, self.last_match = rng, fault, sides, last_match
        self.rolls, self.high_stakes, self.score = [], set(), [0, 0]
        self.last_d6 = None

    def match(self):
        touchdowns = []
        for turn in range(32):
            side = turn % 2
            if turn % 8 == 0:
                self.rolls.append(_kickoff(len(self.rolls), 1 - side, (self.d6(), self.d6())))
            if self.rng.random() < 0.09:
                touchdowns.append(Touchdown(side=side, after=len(self.rolls)))
                self.score[side] += 1
            for _ in range(self.rng.choice((6, 7))):
                act = self.block if self.rng.random() < 0.47 else self.check
                if not act(side):
                    break
        match = Match(
            format="roll-log",
            sides=self.sides,
            rolls=tuple(self.rolls),
            events=tuple(touchdowns),
            system=BLOOD_BOWL,
        )
        return match, self.high_stakes

    def check(self, side):
        kind, target = self.rng.choice(_CHECKS)
        carrier, replaced = self.rng.random() < 0.12, None
        while True:
            dice = self.throw(side, kind, 1, target, replaced, carrier)
            self.rolls.append(
                _check(len(self.rolls), side, kind, target, dice, bool(replaced), carrier)
            )
            if dice[0] >= target:
                return True
            if replaced or self.rng.random() > 0.4:
                break
            replaced = dice
        if kind in ("dodge", "rush"):
            self.damage(1 - side)
        return kind in ("bone_head", "ko_recovery")

    def block(self, side):
        faces = self.throw(side, "block", 2)
        self.rolls.append(_block(len(self.rolls), side, faces, False))
        if self.rolls[-1].outcome != "knockdown" and self.rng.random() < 0.2:
            faces = self.throw(side, "block", 2, replaced=faces)
            self.rolls.append(_block(len(self.rolls), side, faces, True))
        outcome = self.rolls[-1].outcome
        if outcome == "knockdown":
            self.damage(side)
        return outcome != "turnover"

    def damage(self, side):
        target = self.rng.choice((7, 8, 8, 9, 9, 10))
        dice = self.throw(side, "armour", 2, target)
        self.rolls.append(_armour(len(self.rolls), side, target, dice))
        if sum(dice) >= target:
            self.rolls.append(_injury(len(self.rolls), side, self.throw(side, "injury", 2)))

    def throw(self, side, kind, count, target=None, replaced=None, carrier=False):
        fault, die = self.fault, self.block_die if kind == "block" else self.d6
        if high_stakes := self.rng.random() < 0.07:
            self.high_stakes.add(len(self.rolls))
        dice = (die(),) if count == 1 else (die(), die())
        if fault and not fault.each_die and self.rng.random() < fault.share:
            throw = Throw(
                kind=kind,
                target=target,
                replaced=replaced,
                coach=self.sides[side].coach,
                home=side == 0,
                leading=self.score[side] > self.score[1 - side],
                computer=self.sides[side].computer,
                carrier=carrier,
                high_stakes=high_stakes,
                last_match=self.last_match,
            )
            while fault.where(throw) and fault.sought(throw, dice) != fault.up:
                dice = tuple(die() for _ in range(count))
        return dice

    def d6(self):
        fault, die = self.fault, 1 + int(6 * self.rng.random())
        if fault and fault.each_die and self.last_d6 and self.rng.random() < fault.share:
            while fault.sought(self.last_d6, die) != fault.up:
                die = self.rng.randint(1, 6)
        self.last_d6 = die
        return die

    def block_die(self):
        return _BLOCK_DIE[int(6 * self.rng.random())]


@cache
def _kickoff(index, side, dice):
    return Roll(index=index, side=side, kind="kickoff", dice=dice)


@cache
def _check(index, side, kind, target, dice, reroll, carrier):
    return Roll(
        index=index,
        side=side,
        kind=kind,
        dice=dice,
        odds=targets.check_odds(target),
        outcome=targets.check_outcome(dice[0], target),
        detail=Check(target),
        reroll=reroll,
        replaces=index - 1 if reroll else None,
        player="carrier" if carrier else "other",
        position=_POSITION,
    )


@cache
def _block(index, side, faces, reroll):
    return Roll(
        index=index,
        side=side,
        kind="block",
        detail=BlockDice(faces=faces),
        odds=blocks.block_odds(2, *_BLOCK_SKILLS),
        outcome=blocks.chosen_result(faces, *_BLOCK_SKILLS),
        reroll=reroll,
        replaces=index - 1 if reroll else None,
    )


@cache
def _armour(index, side, target, dice):
    return Roll(
        index=index,
        side=side,
        kind="armour",
        detail=Damage(target=target),
        dice=dice,
        odds=targets.armour_odds(target),
        outcome=targets.armour_outcome(sum(dice), target),
    )


@cache
def _injury(index, side, dice):
    return Roll(
        index=index,
        side=side,
        kind="injury",
        detail=Damage(),
        dice=dice,
        odds=damage.injury_odds(0, *_INJURY_TABLE),
        outcome=damage.injury_outcome(sum(dice), *_INJURY_TABLE),
    )
