"""Chances that have yet to be told how many team rerolls are in hand, so that legs can be joined.

Each is an array of three rows: the chance of getting through on exactly 0, 1 and 2 team rerolls.
"""

from collections.abc import Iterable

import numpy as np

from luckstats.games.blood_bowl.board_arrays import Flags, Numbers, Whole

MOST_REROLLS = 2


def certain(count: int) -> Numbers:
    chances = np.zeros((MOST_REROLLS + 1, count))
    chances[0] = 1
    return chances


def then(first: Numbers, second: Numbers) -> Numbers:
    both: Numbers = first * second[0]
    both[1:] += first[:-1] * second[1]
    both[2] += first[0] * second[2]
    return both


def then_roll(before: Numbers, chance: Numbers, loner: Numbers, skill: Flags | bool) -> Numbers:
    """`loner` is the chance that a team reroll works, and `skill` whether a skill rerolls it."""
    again = (1 - chance) * chance
    after = before * (chance + again * skill)
    after[1:] += before[:-1] * (again * loner * np.logical_not(skill))
    return after


def in_a_row(rolls: Iterable[tuple[Numbers, Flags]], loner: Numbers) -> Numbers:
    """Each roll has its chance, and whether a skill that works once a turn would reroll it."""
    unspent = certain(len(loner))
    spent = np.zeros_like(unspent)
    for chance, skill in rolls:
        by_skill = (1 - chance) * chance * skill
        spent = then_roll(spent, chance, loner, skill=False) + unspent * by_skill
        unspent = then_roll(unspent, chance, loner, skill) - unspent * by_skill
    return unspent + spent


def settled(chances: Numbers, rerolls: Whole, pro: Numbers) -> Numbers:
    """`pro` is the chance that Pro works. It stands in for the reroll after the team's last."""
    first = np.where(rerolls > 0, 1, pro)
    second = np.where(rerolls > 1, 1, pro * (rerolls > 0))
    total: Numbers = chances[0] + chances[1] * first + chances[2] * second
    return total
