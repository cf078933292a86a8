from collections import Counter
from itertools import combinations, product

import pytest

from luckstats.games.blood_bowl import blocks, damage, targets
from luckstats.games.blood_bowl.editions import EDITIONS
from tests.support.simulator.events import Block, Player

NONE = frozenset()


def subsets(*skills):
    return [
        frozenset(some) for size in range(len(skills) + 1) for some in combinations(skills, size)
    ]


def ways(odds):
    return {outcome.name: outcome.ways for outcome in odds.outcomes if outcome.ways}


def test_two_dice_with_no_skills():
    odds = blocks.block_odds(2, NONE, NONE, False)
    assert (round(odds.chance("knockdown"), 3), round(odds.chance("turnover"), 3)) == (0.556, 0.028)


@pytest.mark.parametrize(("count", "uphill"), list(product((1, 2, 3), (False, True))))
def test_block_odds_equal_every_throw_played_out(count, uphill):
    for ours, theirs in product(
        subsets("block", "tackle", "wrestle"), subsets("block", "dodge", "wrestle")
    ):
        players = Player(1, 0, skills=ours), Player(2, 1, skills=theirs)
        played = Counter(
            Block(*players, dice, uphill).result for dice in product(range(1, 7), repeat=count)
        )
        assert ways(blocks.block_odds(count, ours, theirs, uphill)) == played


@pytest.mark.parametrize(
    ("attacker", "defender", "blitz", "distracted", "results"),
    [
        ("juggernaut", "", False, False, "tbppkk"),
        ("juggernaut", "", True, False, "tpppkk"),
        ("juggernaut", "block dodge", True, False, "tppppk"),
        ("juggernaut block", "block", True, False, "tpppkk"),
        ("juggernaut block", "wrestle", False, False, "tpppkk"),
        ("juggernaut block", "wrestle", True, False, "tkppkk"),
        ("", "juggernaut", True, False, "tbppkk"),
        ("", "block dodge", False, False, "ttpppk"),
        ("", "block dodge", False, True, "tbppkk"),
        ("block", "wrestle dodge", False, True, "tkppkk"),
    ],
)
@pytest.mark.parametrize(("count", "uphill"), list(product((1, 2, 3), (False, True))))
def test_juggernaut_and_a_distracted_defender_on_every_throw(
    attacker, defender, blitz, distracted, results, count, uphill
):
    """`results` has the rule book's result for each side of the die, from skull to pow."""
    names = {"t": "turnover", "b": "both_down", "p": "push", "k": "knockdown"}
    owned = frozenset(attacker.split()), frozenset(defender.split())
    skills = blocks.skills_in_play(*owned, blitz=blitz, distracted=distracted)
    pick = min if uphill else max
    played = Counter(names[pick(dice, key="tbpk".index)] for dice in product(results, repeat=count))
    assert ways(blocks.block_odds(count, *skills, uphill)) == played


@pytest.mark.parametrize(
    ("skills", "edition", "results"),
    [
        ("", "2020", "ssssssKKCCC"),
        ("stunty", "2020", "sssssKKCCCC"),
        ("thick_skull", "2020", "sssssssKCCC"),
        ("stunty thick_skull", "2020", "ssssssKCCCC"),
        ("stunty thick_skull", "2016", "sssssKsCCCC"),
        ("ball_and_chain", "2020", "KKKKKKKKCCC"),
    ],
)
def test_injury_tables_from_2_to_12(skills, edition, results):
    names = {"s": "stunned", "K": "ko", "C": "casualty"}
    table = frozenset(skills.split()), EDITIONS[edition]
    assert [damage.injury_outcome(total, *table) for total in range(2, 13)] == [
        names[r] for r in results
    ]
    with_bonus = Counter(
        names[results[min(a + b - 1, 10)]] for a, b in product(range(1, 7), repeat=2)
    )
    assert ways(damage.injury_odds(1, *table)) == with_bonus


def test_a_one_always_fails_and_a_six_always_passes():
    assert targets.check_outcome(1, 0) == "failed"
    assert targets.check_outcome(6, 9) == "passed"


def test_armour_odds():
    assert [targets.armour_odds(target)["broken"].ways for target in (2, 7, 9, 12, 13)] == [
        36,
        21,
        10,
        1,
        0,
    ]


def test_claws_and_mighty_blow():
    assert damage.armour_target(10, 1, claws=True, stacks=True) == 7
    assert damage.armour_target(10, 1, claws=True) == 8
    assert damage.armour_target(8, 1, claws=True) == 7
