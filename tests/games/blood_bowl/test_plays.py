"""A play's chance, against known values and against playing out every die."""

import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from luckstats.games.blood_bowl import notation, plays
from luckstats.games.blood_bowl.plays import Part, Step

SIDES = range(1, 7)
FACE = dict(zip(SIDES, ["skull", "both_down", "push", "push", "stumble", "pow"], strict=True))
SKILL = {"dodge": "dodge", "rush": "sure_feet", "pickup": "sure_hands", "catch": "catch"}


def mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


def brute_force(play, rerolls, edition):
    """Every die is thrown, Loner's and Pro's too, and every choice is tried, in every order."""
    steps = [(who, part, step) for who, part in enumerate(play) for step in part.steps]

    @cache
    def start(index, left, used):
        if index == len(steps):
            return Fraction(1)
        step = steps[index][2]
        count = 2 if step.kind in ("armour", "injury") else abs(step.dice) or 1
        return mean(decide(index, left, used, d, ()) for d in product(SIDES, repeat=count))

    @cache
    def decide(index, left, used, dice, closed):
        """`closed`: the places of the dice that can't be thrown again."""
        who, part, step = steps[index]
        if step.kind == "block":
            made = (all if step.dice < 0 else any)(FACE[die] in step.faces for die in dice)
        else:
            made = sum(dice) >= step.target
        best = start(index + 1, left, used) if made else Fraction(0)
        if step.kind in ("armour", "injury"):
            return best
        every = tuple(range(len(dice)))

        def throw(places, left, used, needs=1):
            now_closed = tuple(sorted({*closed, *places}))
            kept = tuple(0 if n in places else die for n, die in enumerate(dice))
            thrown = again(index, left, used, kept, now_closed)
            if needs == 1:
                return thrown
            stands = decide(index, left, used, dice, now_closed)
            return mean(thrown if die >= needs else stands for die in SIDES)

        choices = [best]
        skill = SKILL.get(step.kind)
        if not closed and skill in part.skills and (who, skill) not in used and not step.tackled:
            spent = {(who, skill)} if skill in ("dodge", "sure_feet") else set()
            choices.append(throw(every, left, used | spent))
        if not closed and left:
            needs = part.loner if "loner" in part.skills else 1
            choices.append(throw(every, 0 if edition == "2016" else left - 1, used, needs))
        if "pro" in part.skills and (who, "pro") not in used:
            for places in [every] if edition == "2016" else [(n,) for n in every]:
                if not set(places) & set(closed):
                    needs = 4 if edition == "2016" else 3
                    choices.append(throw(places, left, used | {(who, "pro")}, needs))
        brawled = (index, "brawler")
        if step.dice and "brawler" in part.skills and not step.blitz and brawled not in used:
            for n in every:
                if dice[n] == 2 and n not in closed:
                    choices.append(throw((n,), left, used | {brawled}))
        return max(choices)

    @cache
    def again(index, left, used, kept, closed):
        throws = product(*([die] if die else SIDES for die in kept))
        return mean(decide(index, left, used, dice, closed) for dice in throws)

    return start(0, rerolls, frozenset())


def made_up_step(rng):
    kind = rng.choice([*SKILL, "dodge", "rush", "other", "block", "block", "armour", "injury"])
    if kind == "block":
        faces = frozenset(rng.sample(sorted(set(FACE.values())), rng.randint(1, 4)))
        return Step(kind, dice=rng.choice([1, 2, -2]), faces=faces, blitz=rng.random() < 0.2)
    target = rng.randint(2, 12 if kind in ("armour", "injury") else 6)
    return Step(kind, target, tackled=kind == "dodge" and rng.random() < 0.3)


def made_up_play(rng):
    skills = [*SKILL.values(), "loner", "pro", "brawler"]
    return tuple(
        Part(
            tuple(made_up_step(rng) for _ in range(count)),
            frozenset(skill for skill in skills if rng.random() < 0.5),
            rng.randint(2, 6),
        )
        for count in rng.choice([[1], [2], [3], [4], [2, 1], [2, 2]])
    )


@pytest.mark.parametrize(
    ("text", "rerolls", "expected"),
    [
        ("2+, 2+", 0, 25 / 36),
        ("2+, 2+", 1, 25 / 27),
        ("[dodge] dodge 2+, dodge 2+", 0, 25 / 27),
        ("[dodge] dodge 2+, dodge 2+", 1, 0.94522),
        ("block 3 pow", 0, 91 / 216),
        ("block 3 pow", 1, 0.66510),
        ("block 2 pow stumble both down, armour 8+, injury 8+", 0, 0.13021),
        ("[dodge] dodge 4+; [dodge] dodge 4+", 0, 9 / 16),
        ("[loner 3+] 4+", 1, 1 / 2 + 1 / 2 * 2 / 3 * 1 / 2),
        ("[pro] armour 8+", 3, 15 / 36),
    ],
)
def test_known_values(text, rerolls, expected):
    assert plays.chance(notation.read(text), rerolls, "2025") == pytest.approx(expected, abs=5e-6)


@pytest.mark.parametrize("edition", ["2016", "2020", "2025"])
def test_small_plays_agree_with_brute_force_and_so_does_their_text(edition):
    rng = random.Random(edition)
    for _ in range(50):
        play, rerolls = made_up_play(rng), rng.randint(0, 2)
        found = plays.chance(play, rerolls, edition)
        assert found == pytest.approx(float(brute_force(play, rerolls, edition)), rel=1e-12), play
        assert plays.chance(notation.read(notation.write(play)), rerolls, edition) == found
        unskilled = tuple(Part(part.steps) for part in play)
        assert plays.bare_chance(play) == plays.chance(unskilled, 0, edition)


@pytest.mark.parametrize("dice", [1, 2, 3, -2, -3])
def test_brawler_and_pro_on_one_block_agree_with_brute_force(dice):
    play = notation.read(f"[brawler, pro] block {dice} pow push, 5+")
    expected = float(brute_force(play, 0, "2020"))
    assert plays.chance(play, 0, "2020") == pytest.approx(expected, rel=1e-12)


def test_more_rerolls_than_steps_give_each_step_one():
    play = notation.read("4+ x40")
    assert plays.chance(play, 10**30, "2025") == pytest.approx(0.75**40)
