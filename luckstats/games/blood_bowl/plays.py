"""The chance that every step of a play succeeds, with each reroll used as well as it can be."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from luckstats.games.blood_bowl import rerolls as rules
from luckstats.games.blood_bowl.blocks import FACES_BY_NUMBER
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.kinds import DAMAGE
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS, face_needed, pass_chance
from luckstats.model import Face, Kind


class Step(NamedTuple):
    kind: str
    """`Kind.OTHER` for a die that has only a target."""
    target: int = 0
    """What the bare dice need: for armour and injury, their total. A block has none."""
    dice: int = 0
    """A block's number of dice, negative when the defender picks."""
    faces: frozenset[str] = frozenset()
    """The block faces that count as a success."""
    tackled: bool = False
    """For a dodge: whether it is away from a player with Tackle."""
    blitz: bool = False


class Part(NamedTuple):
    """One player's steps."""

    steps: tuple[Step, ...]
    skills: frozenset[str] = frozenset()
    """The player's skills, less any once-a-turn skill that was used before the play."""
    loner: int = rules.USUAL_LONER
    """What Loner needs, if it is among the skills."""


Play = tuple[Part, ...]

_PRO = frozenset({"pro"})
_NONE: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def chance(play: Play, rerolls: int, edition: str) -> float:
    """`rerolls` is the number of team rerolls in hand."""
    steps = [(part, step, n == 0) for part in play for n, step in enumerate(part.steps)]

    @cache
    def onward(index: int, left: int, used: frozenset[str]) -> float:
        """The chance from this step on. `used`: the player's spent once-a-turn skills."""
        if index == len(steps):
            return 1.0
        if left > len(steps) - index:  # a step can use only one
            return onward(index, len(steps) - index, used)
        part, step, is_new_player = steps[index]
        if is_new_player:
            used = _NONE
        total = step_chance(step) * onward(index + 1, left, used)
        for share, options in _choices(step, part.skills - used, part.loner, left > 0, edition):
            best = 0.0
            for option in options:
                made = 0.0
                for save in option:
                    made += save.chance * onward(index + 1, left - save.team, used | save.spends)
                best = max(best, made)
            total += share * best
        return total

    return onward(0, min(rerolls, 1) if rules.one_team_reroll_a_turn(edition) else rerolls, _NONE)


def bare_chance(play: Play) -> float:
    """The play's chance with no skill and no reroll."""
    total = 1.0
    for step in reversed([step for part in play for step in part.steps]):  # as `chance` rounds
        total *= step_chance(step)
    return total


@lru_cache(maxsize=1024)
def step_chance(step: Step) -> float:
    """The chance that the step succeeds at the first throw."""
    if step.kind in DAMAGE:
        return sum(ways for total, ways in TWO_DICE_WAYS.items() if total >= step.target) / 36
    good, dice = _good_sides(step), abs(step.dice) or 1
    throws: int = 6**dice
    ways: int = good**dice if step.dice < 0 else throws - (6 - good) ** dice
    return ways / throws


def skills_that_count(part: Part) -> frozenset[str]:
    """The player's skills that affect a reroll of one of their steps."""
    found = set()
    for step in part.steps:
        if step.kind not in rules.NEVER_REROLLED:
            found |= {"loner", "pro", rules.skill_for(step.kind, part.skills, tackled=step.tackled)}
        if step.kind == Kind.BLOCK and rules.brawler_works(part.skills, blitz=step.blitz):
            found.add("brawler")
    return part.skills & found


class _Failure(NamedTuple):
    """One way for a step's first throw to fail."""

    dice_to_mend: int
    """How many of its dice must come up right. When the defender picks, that is every bad one."""
    has_both_down: bool


class _Save(NamedTuple):
    """One way in which a reroll saves a step, and what it has cost by then."""

    chance: float
    spends: frozenset[str] = _NONE
    team: int = 0


def _good_sides(step: Step) -> int:
    if step.kind == Kind.BLOCK:
        return sum(face in step.faces for face in FACES_BY_NUMBER.values())
    return 7 - face_needed(step.target)


@lru_cache(maxsize=1024)
def _failures(step: Step) -> tuple[tuple[float, _Failure], ...]:
    """The failures that could be rerolled, each with its chance."""
    if step.kind in rules.NEVER_REROLLED:
        return ()
    if step.kind != Kind.BLOCK:
        return ((1 - step_chance(step), _Failure(1, has_both_down=False)),)
    ways: Counter[_Failure] = Counter()
    for throw in product(FACES_BY_NUMBER.values(), repeat=abs(step.dice)):
        bad = [face for face in throw if face not in step.faces]
        if bad and (step.dice < 0 or len(bad) == len(throw)):
            ways[_Failure(len(bad) if step.dice < 0 else 1, Face.BOTH_DOWN in bad)] += 1
    return tuple((count / 6 ** abs(step.dice), failure) for failure, count in ways.items())


@lru_cache(maxsize=4096)
def _choices(
    step: Step, skills: frozenset[str], loner: int, team: bool, edition: str
) -> list[tuple[float, list[list[_Save]]]]:
    """The chance of each way to fail, with its options. `skills` are those not yet spent."""
    return [
        (share, list(_options(step, failure, skills, loner, team, edition)))
        for share, failure in _failures(step)
    ]


def _options(
    step: Step, failure: _Failure, skills: frozenset[str], loner: int, team: bool, edition: str
) -> Iterator[list[_Save]]:
    """What the coach can do about a failure."""
    again, one_die = step_chance(step), _good_sides(step) / 6
    if skill := rules.skill_for(step.kind, skills, tackled=step.tackled):
        yield [_Save(again, rules.ONCE_A_TURN & {skill})]
    if team:
        yield [_Save((pass_chance(loner) if "loner" in skills else 1) * again, team=1)]
    pro = pass_chance(EDITIONS[edition].pro_target) if "pro" in skills else 0.0
    if pro and not rules.pro_throws_one_die(edition):
        yield [_Save(pro * again, _PRO)]
        pro = 0.0  # so it can't follow Brawler, whose die would be thrown a third time
    if pro and failure.dice_to_mend == 1:
        yield [_Save(pro * one_die, _PRO)]
    if failure.has_both_down and rules.brawler_works(skills, blitz=step.blitz):
        # Pro may then throw another of the dice.
        if failure.dice_to_mend == 2:
            yield [_Save(one_die * pro * one_die, _PRO)]
        elif failure.dice_to_mend == 1:
            then_pro = (1 - one_die) * pro * one_die if step.dice > 1 else 0.0
            yield [_Save(one_die), _Save(then_pro, _PRO)]
