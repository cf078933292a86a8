"""That the stakes follow the rules, in made-up scenes."""

import pytest

from luckstats.model import Action, Square
from tests.support.staked_matches import scene, weigh_scene


def stakes_of(made):
    return list(weigh_scene(made).rolls.values())


def width(throw, **how):
    """The best outcome's win chance less the worst's."""
    made = scene(**how)
    throw(made)
    chances = list(stakes_of(made)[0].chances.values())
    return chances[-1] - chances[0]


def dodge(player):
    return lambda made: made.check("dodge", 3, 3, player=player)


def injury(made):
    made.injury("a0", [1, 1], 0)


def test_a_rush_over_the_line_on_the_last_turn_is_worth_half_a_win():
    made = scene(turn=16, carrier_at=25)
    made.check("rush", 1, 2, player="h0")
    (stake,) = stakes_of(made)
    assert stake.chances == pytest.approx({"failed": 0.5, "passed": 1}, abs=0.005)
    assert stake.swing == pytest.approx(-5 / 12, abs=0.005)


def test_what_the_rules_say_matters_does():
    assert width(dodge("h0")) > 1.5 * width(dodge("h1")) > 0
    assert width(dodge("h0"), rerolls=2) < 0.7 * width(dodge("h0"))
    assert width(dodge("h0"), skills=["dodge"]) < width(dodge("h0"), rerolls=1)
    assert width(dodge("h0"), rerolls=2, skills=["loner"]) > width(dodge("h0"), rerolls=2)
    assert width(dodge("h0"), turn=15, lead=3) == 0
    assert width(injury, turn=2) > 2 * width(injury, turn=15, carrier_at=3)


def test_a_reroll_in_hand_covers_a_bone_head_too():
    def bone_head(made):
        made.check("bone_head", 1, 2, player="h0")

    last_chance = {"turn": 16, "carrier_at": 22}
    assert 0 < width(bone_head, rerolls=1, **last_chance) < width(bone_head, **last_chance) / 2


def test_squares_that_the_carrier_has_used_count_against_their_run():
    def chance_of_scoring(ring):
        made = scene(turn=16, carrier_at=20)
        made.timeline.activate(0, "h0", Action.MOVE)
        squares = [Square(*at) for at in ring]
        for start, to in zip(squares, [*squares[1:], *squares[:1]], strict=True):
            made.timeline.move(0, "h0", start, to)
        made.check("dodge", 3, 3, player="h0")
        return 2 * stakes_of(made)[0].chances["passed"] - 1

    assert chance_of_scoring([]) > 0.8
    assert chance_of_scoring([(20, 13), (21, 13), (21, 12), (20, 12)]) == pytest.approx(0, abs=0.01)


def test_tackle_cancels_the_dodge_skill_and_a_team_reroll_does_not_spend_it():
    made = scene(rerolls=1, skills=["dodge", "tackle"])
    board = made.timeline.board
    made.timeline.activate(0, "h1", Action.MOVE)
    for x, die, reroll in (
        (11, 1, False),
        (11, 6, True),
        (12, 1, False),
        (12, 6, True),
        (13, 6, False),
    ):
        if not reroll:
            made.timeline.move(0, "h1", Square(x - 1, 2), Square(x, 2))
        board.pieces["h1"] = board.pieces["h1"]._replace(square=Square(x, 2))
        board.rerolls[0] = 0 if reroll else board.rerolls[0]
        made.check("dodge", die, 3, player="h1", reroll=reroll)
    first_throws = [roll.if_failed for roll in made.rolls if not roll.reroll]
    assert first_throws == ["team_reroll", "skill_reroll", "turnover"]


def test_a_casualty_that_may_come_back_is_worth_less():
    def casualty(**how):
        made = scene(**how)
        injury(made)
        chances = stakes_of(made)[0].chances
        return chances["casualty"] - chances["stunned"]

    assert casualty(skills=["regeneration"]) < casualty(apothecaries=1) < casualty()


def test_loner_is_worth_the_reroll_that_waits_on_it():
    def loner(die):
        made = scene(rerolls=1, skills=["loner"])
        made.check("dodge", die, 3, player="h0")
        made.check("loner", 4, 4, player="h0")
        chances = stakes_of(made)[1].chances
        return chances["passed"] - chances["failed"]

    assert loner(1) == pytest.approx(4 / 6 * width(dodge("h0"), rerolls=0), rel=0.25)
    assert loner(6) == 0
