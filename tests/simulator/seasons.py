"""Seasons of bare rolls, with or without a planted fault, for testing the audit. No files."""

import random

from luckstats.model import BlockDice, Check, Damage, Match, Roll, Side, Touchdown
from luckstats.rules import blocks, damage, targets
from luckstats.rules.editions import EDITIONS
from luckstats.rules.games import BLOOD_BOWL

FAULTS = {
    "ones": "d6 shows 1",
    "reroll": "A reroll repeats the failed die",
    "streak": "Streaks: a die repeats the one before",
    "home": "The home side is favoured",
}
"""Each with the test meant for it."""

_NONE = frozenset()
_CHECKS = [("dodge", 2)] * 4 + [("dodge", 3)] * 3 + [("rush", 2)] * 4 + [("bone_head", 2)] * 3
_CHECKS += [("pickup", 3), ("catch", 3), ("pass", 4), ("ko_recovery", 4), ("dodge", 5)]


def season(seed, fault=None, *, matches=120, coaches=66):
    dice = _Dice(random.Random(seed), fault)
    for _ in range(matches):
        yield _match(dice, dice.rng.sample(range(coaches), 2))


class _Dice:
    def __init__(self, rng, fault):
        self.rng, self.fault, self.last = rng, fault, 1

    def d6(self, failed=None):
        random = self.rng.random
        if self.fault == "reroll" and failed and random() < 0.1:
            self.last = failed
        elif self.fault == "ones":
            self.last = 1 if random() < 0.18 else 2 + int(5 * random())
        elif not (self.fault == "streak" and random() < 0.02):
            self.last = 1 + int(6 * random())
        return self.last

    def action(self, side, count, target, chance, failed=None):
        """With the "home" fault, enough of home's failures become passes to add 5 points."""
        dice = tuple(self.d6(failed) for _ in range(count))
        helped = self.fault == "home" and side == 0 and self.rng.random() < 0.05 / (1 - chance)
        while helped and sum(dice) < target:
            dice = tuple(self.d6() for _ in range(count))
        return dice


def _match(dice, coaches):
    rng, rolls, touchdowns = dice.rng, [], []
    for turn in range(32):
        side = turn % 2
        if turn % 8 == 0:
            rolls.append(_pooled(len(rolls), 1 - side, (dice.d6(), dice.d6())))
        if rng.random() < 0.09:
            touchdowns.append(Touchdown(side=side, after=len(rolls)))
        for _ in range(rng.choice((6, 7))):
            if not (_block if rng.random() < 0.47 else _check)(dice, side, rolls):
                break
    sides = tuple(Side(coach=f"Coach {number}") for number in coaches)
    return Match(
        format="roll-log",
        sides=sides,
        rolls=tuple(rolls),
        events=tuple(touchdowns),
        system=BLOOD_BOWL,
    )


def _check(dice, side, rolls):
    kind, target = dice.rng.choice(_CHECKS)
    (die,) = dice.action(side, 1, target, (7 - target) / 6)
    rolls.append(_checked(len(rolls), side, kind, target, die, False))
    if die < target and dice.rng.random() < 0.4:
        (die,) = dice.action(side, 1, target, (7 - target) / 6, failed=die)
        rolls.append(_checked(len(rolls), side, kind, target, die, True))
    if die < target and kind in ("dodge", "rush"):
        _damage(dice, 1 - side, rolls)
    return die >= target or kind in ("bone_head", "ko_recovery")


def _block(dice, side, rolls):
    faces = ("skull", "both_down", "push", "push", "stumble", "pow")
    rolls.append(
        roll := _blocked(len(rolls), side, (dice.rng.choice(faces), dice.rng.choice(faces)))
    )
    if roll.outcome == "knockdown":
        _damage(dice, side, rolls)
    return roll.outcome != "turnover"


def _damage(dice, side, rolls):
    target = dice.rng.choice((7, 8, 8, 9, 9, 10))
    rolls.append(
        roll := _armour(
            len(rolls),
            side,
            target,
            dice.action(side, 2, target, targets.armour_odds(target).chance("broken")),
        )
    )
    if roll.outcome == "broken":
        rolls.append(_injury(len(rolls), side, (dice.d6(), dice.d6())))


def _pooled(index, side, dice):
    return Roll(index=index, side=side, kind="kickoff", dice=dice)


def _checked(index, side, kind, target, die, reroll):
    odds, outcome = targets.check_odds(target), targets.check_outcome(die, target)
    return Roll(
        index=index,
        side=side,
        kind=kind,
        dice=(die,),
        odds=odds,
        outcome=outcome,
        detail=Check(target),
        reroll=reroll,
        replaces=index - 1 if reroll else None,
    )


def _blocked(index, side, faces):
    skills = (frozenset({"block"}), _NONE, False)
    odds, outcome = blocks.block_odds(2, *skills), blocks.chosen_result(faces, *skills)
    return Roll(
        index=index,
        side=side,
        kind="block",
        detail=BlockDice(faces=faces),
        odds=odds,
        outcome=outcome,
        result=outcome,
    )


def _armour(index, side, target, dice):
    odds, outcome = targets.armour_odds(target), targets.armour_outcome(sum(dice), target)
    return Roll(
        index=index,
        side=side,
        kind="armour",
        detail=Damage(target=target),
        dice=dice,
        odds=odds,
        outcome=outcome,
    )


def _injury(index, side, dice):
    table = (_NONE, EDITIONS["2020"])
    odds, outcome = damage.injury_odds(0, *table), damage.injury_outcome(sum(dice), *table)
    return Roll(
        index=index,
        side=side,
        kind="injury",
        detail=Damage(),
        dice=dice,
        odds=odds,
        outcome=outcome,
    )
