"""Where each outcome of a turn's dice leads. The chances are worked out by hand."""

from dataclasses import replace
from itertools import product

import pytest

from luckstats.games.blood_bowl import after, ball
from luckstats.luck.stakes import outcomes
from luckstats.model import (
    Action,
    BallMove,
    BlockDice,
    Cause,
    Face,
    Flight,
    Player,
    PlayerState,
    Square,
)
from tests.support.made_up_trees import (
    armour,
    block,
    branch,
    check,
    injury,
    last_throw,
    leaf,
    match,
    piece,
    position,
    ways,
    worth,
)

PRONE, STUNNED = PlayerState.PRONE, PlayerState.STUNNED


def goes_on(end):
    return end.position.active == 0


def scores(end):
    return end.position.score[0]


def face_off(ours="", theirs="", x=10, y=7, **fields):
    pieces = piece("a", 0, x, 7 if y == 7 else y - 1, ours), piece("b", 1, x + (y == 7), y, theirs)
    return position(*pieces, **{"action": Action.BLOCK} | fields)


# The end of a turn


def test_the_next_turn_starts_with_its_stunned_players_turned_over():
    now = position(piece("a", 0, 5, 5, state=STUNNED), piece("b", 1, 9, 9, state=STUNNED))
    then = after.turn_ended(now._replace(moved=(("a", 3),), reroll_spent=True))
    assert (then.active, then.turns, then.acting, then.moved) == (1, (3, 3), None, ())
    assert not then.reroll_spent
    assert [(p.state, p.can_act) for p in then.pieces] == [(STUNNED, False), (PRONE, False)]


def test_the_last_turn_ends_the_half():
    then = after.turn_ended(position(piece("a", 0, 5, 5), turns=(8, 8)))
    assert (then.active, then.ball, then.receiving, then.on_pitch) == (None, None, 1, (0, 0))


def test_a_blitz_is_followed_by_the_receivers_turn():
    now = position(piece("a", 0, 5, 5), active=None, receiving=1, turns=(0, 0))
    throw = last_throw(check("rush", now, 1, 2))
    assert leaf(throw, "passed").position.active == 0
    assert (leaf(throw).position.active, leaf(throw).position.turns) == (1, (0, 1))


def test_a_player_who_starts_the_turn_stunned_is_up_for_the_next():
    now = position(piece("a", 0, 5, 5), piece("c", 0, 1, 1, state=STUNNED))
    assert leaf(last_throw(check("rush", now, 1, 2))).position.piece("c").state == PRONE


# Blocks


def test_the_picker_takes_the_best_of_the_dice():
    at = face_off("block")
    assert ways(last_throw(block(at, "skull push"))) == {
        "turnover": 1,
        "push": 8,
        "push_or_felled": 4,
        "felled": 3,
        "knockdown": 20,
    }
    uphill = last_throw(block(at, "skull push", uphill=True))
    assert (uphill.came_up, ways(uphill)["turnover"]) == ("turnover", 11)


def test_a_both_down_on_the_carrier_is_the_pickers_to_take_or_leave():
    def is_loose(end):
        return end.position.carrier is None

    throw = last_throw(block(face_off(carrier="b"), "both_down push"))
    assert (throw.came_up, ways(throw)[throw.came_up]) == ("push_or_both_down", 4)
    assert worth(branch(throw), is_loose) == worth(branch(throw), goes_on) == 1
    assert worth(branch(throw, "push"), is_loose) == 0
    uphill = last_throw(block(face_off(carrier="b"), "both_down push", uphill=True))
    assert worth(branch(uphill), is_loose) == worth(branch(uphill), goes_on) == 0


@pytest.mark.parametrize(
    ("skill", "face", "name"),
    [("wrestle", "both_down", "wrestled"), ("strip_ball", "push", "stripped")],
)
def test_wrestle_and_strip_ball_sack_the_carrier(skill, face, name):
    throw = last_throw(block(face_off(skill, carrier="b"), f"{face} push"))
    end = leaf(throw)
    assert (throw.came_up, end.position.carrier, end.position.active) == (name, None, 0)
    assert not end.harms


def test_a_block_ends_the_activation_and_a_blitzer_goes_on():
    assert leaf(last_throw(block(face_off(), "push"))).position.acting is None
    on = leaf(last_throw(block(face_off(action=Action.BLITZ), "push"))).position
    assert (on.acting, on.piece("b").square) == ("a", (12, 7))


def test_a_carrier_may_follow_up_into_the_end_zone():
    at = position(piece("a", 0, 24, 7), piece("b", 1, 25, 7), carrier="a", action=Action.BLOCK)
    assert worth(branch(last_throw(block(at, "push"))), scores) == 1


@pytest.mark.parametrize(("skill", "x"), [("", 11), ("fend", 10)])
def test_a_blocker_may_follow_the_carrier_unless_fended_off(skill, x):
    throw = last_throw(block(face_off(theirs=skill, carrier="b"), "push"))
    assert worth(branch(throw), lambda end: end.position.piece("a").square.x) == x


def test_a_chain_push_takes_a_team_mate_up_the_pitch():
    wall = piece("c", 1, 12, 7), piece("d", 0, 12, 6), piece("e", 1, 12, 8)
    at = position(*face_off().pieces, *wall, action=Action.BLOCK)
    end = leaf(last_throw(block(at, "push"))).position
    assert (end.piece("b").square, end.piece("d").square.x) == ((12, 6), 13)


def test_a_chain_push_keeps_the_carrier_out_of_the_end_zone():
    wall = piece("c", 1, 0, 8), piece("d", 1, 0, 7), piece("e", 1, 1, 8)
    pieces = piece("a", 0, 2, 6), piece("b", 1, 1, 7), *wall
    at = position(*pieces, carrier="b", action=Action.BLOCK)
    assert leaf(last_throw(block(at, "push"))).position.piece("b").square == (1, 8)


def test_players_who_fail_to_wake_miss_the_next_drive():
    out = [piece(name, 0, 0, 0, state=PlayerState.KO)._replace(square=None) for name in "ac"]
    now = position(*out, active=None, acting=None, ball=None)
    throw = last_throw(check("ko_recovery", now, 1, 4, "a"), check("ko_recovery", now, 1, 4, "c"))
    assert [harm.player for harm in leaf(throw, "passed").harms] == ["a"]
    assert [(harm.player, harm.gone) for harm in leaf(throw).harms] == [("a", 0.5), ("c", 0.5)]


def test_a_push_at_the_sideline_is_into_the_crowd():
    throw = last_throw(block(face_off(y=14, carrier="b"), "push"))
    end = leaf(throw)
    assert (throw.came_up, ways(throw)["surfed"]) == ("surfed", 4)
    assert (end.position.on_pitch, end.position.carrier) == ((1, 0), None)
    assert (end.harms[0].knocked_out, end.harms[0].gone) == pytest.approx((9 / 36, 6 / 36))


def test_side_step_keeps_a_player_out_of_the_crowd():
    throw = last_throw(block(face_off(theirs="sidestep", y=14), "push"))
    assert (throw.came_up, leaf(throw).position.on_pitch) == ("push", (1, 1))


def test_a_carrier_who_is_pushed_into_the_end_zone_scores():
    at = position(piece("a", 0, 2, 7), piece("b", 1, 1, 7), carrier="b", action=Action.BLOCK)
    assert leaf(last_throw(block(at, "push"))).position.score == (0, 1)


def test_mighty_blow_is_used_on_the_armour_or_the_injury():
    def casualty(a, b, c, d):
        return a + b >= 8 and c + d + (a + b >= 9) >= 10

    expected = sum(casualty(*dice) for dice in product(range(1, 7), repeat=4)) / 6**4
    assert leaf(last_throw(block(face_off("mighty_blow"), "pow"))).harms[0].gone == pytest.approx(
        expected
    )


def test_frenzy_leads_to_a_second_block():
    def down(end):
        return end.position.piece("b").state == PRONE

    assert worth(branch(last_throw(block(face_off("frenzy"), "push"))), down) == pytest.approx(
        3 / 6
    )


def test_brawler_throws_one_both_down_again():
    at = face_off("brawler")
    first = block(at, "both_down skull")
    assert worth(branch(last_throw(first)), goes_on) == pytest.approx(4 / 6)
    again = block(at, "push", odds=None, reroll=True, detail=BlockDice(faces=(Face.PUSH,)))
    throw = last_throw(first, again)
    assert (throw.roll.index, throw.came_up) == (1, "push")
    assert ways(throw) == {"turnover": 1, "both_down": 1, "push": 2, "knockdown": 2}


def test_dauntless_leads_to_the_block():
    at = face_off("dauntless")
    at = after.changed(at, at.piece("b")._replace(strength=4))
    throw = last_throw(check("dauntless", at, 1, 3))
    assert [worth(node, goes_on) for *_, node in throw.branches] == pytest.approx([4 / 9, 2 / 3])


def test_bone_head_before_a_block_leads_to_the_block():
    throw = last_throw(check("bone_head", face_off(), 1, 2))
    assert leaf(throw).position.piece("a").distracted
    down = worth(branch(throw, "passed"), lambda end: end.position.piece("b").state == PRONE)
    assert down == pytest.approx(3 / 6)


def test_a_surfed_carriers_ball_is_where_the_block_left_it_even_if_the_replay_has_none():
    at = face_off(y=14, carrier="b")
    out = after.knocked_down(at, "b")._replace(ball=None)
    rolls = block(at, "push"), injury(out, "b", (1, 2), Cause.CROWD, "a", source=0)
    pushed, hurt = outcomes.throws(match(*rolls))
    assert leaf(pushed).position.ball == leaf(hurt).position.ball == (10, 7)


@pytest.mark.parametrize(("edition", "squares"), [("2016", 6), ("2020", 7), ("2025", 6)])
def test_a_usual_throw_in_is_as_far_for_a_surfed_carrier_as_for_a_bounce(edition, squares):
    """2d6 average 7, and all but the 2020 rules count the edge square as the first."""
    at = face_off(y=14, carrier="b")._replace(edition=edition)
    surfed = leaf(last_throw(block(at, "push")))
    loose = after.ball_loose(at, Square(10, 14))
    out = BallMove(side=0, after=0, how=Flight.BOUNCE, start=loose.ball, to=None, position=loose)
    game = match(check("dodge", at, 3, 3))
    bounce = outcomes.throws(replace(game, events=(*game.events, out)))[0]
    assert surfed.position.ball == leaf(bounce).position.ball == (10, 14 - squares)


@pytest.mark.parametrize(
    ("near", "lands"),
    [((0, 5), (7, 5)), ((25, 5), (18, 5)), ((9, 2), (9, 7)), ((25, 0), (18, 7))],
)
def test_a_usual_throw_in_comes_from_the_nearest_edge_or_corner(near, lands):
    assert ball.usual_throw_in("2020", Square(*near)) == lands


# Moves and rerolls


def about_to_score(skills="", **fields):
    runner, marker = piece("a", 0, 25, 7, skills), piece("b", 1, 23, 7, fields.pop("theirs", ""))
    return position(runner, marker, carrier="a", came_from=Square(24, 7), **fields)


def test_a_passed_rush_still_needs_its_dodge():
    assert worth(
        branch(last_throw(check("rush", about_to_score(), 2, 2))), scores
    ) == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("skills", "rerolls", "chance"),
    [
        ("", 0, 0),
        ("dodge", 0, 2 / 3),
        ("", 1, 2 / 3),
        ("loner", 1, 1 / 2 * 2 / 3),
        ("pro", 0, 2 / 3 * 2 / 3),
    ],
)
def test_a_failure_is_worth_the_reroll_in_hand(skills, rerolls, chance):
    at = about_to_score(skills, rerolls=(rerolls, 0))
    assert worth(branch(last_throw(check("dodge", at, 1, 3))), scores) == pytest.approx(chance)
    assert worth(branch(last_throw(check("dodge", at, 1, 3, reroll=True))), scores) == 0


def test_a_team_reroll_is_paid_for_once_and_only_if_it_is_worth_it():
    failed = branch(last_throw(check("dodge", about_to_score(rerolls=(1, 0)), 1, 3)))
    for price, expected in ((0.1, 2 / 3), (0.9, 0.9)):
        value = lambda end, price=price: scores(end) + price * end.position.rerolls[0]  # noqa: E731
        assert worth(failed, value) == pytest.approx(expected)


def test_pros_die_decides_between_the_reroll_and_the_failure():
    at = about_to_score("pro")
    throw = last_throw(check("dodge", at, 1, 3), check("pro", at, 1, 3))
    assert [worth(node, scores) for *_, node in throw.branches] == pytest.approx([0, 2 / 3])


def test_a_diving_tackle_is_foreseen():
    throw = last_throw(check("dodge", about_to_score(theirs="diving_tackle"), 4, 3))
    assert ways(throw) == {"failed": 2, "within_a_dive": 2, "passed": 2}
    assert worth(branch(throw), scores) == 0


def test_a_fall_runs_on_to_the_next_turn_without_a_jump():
    at = about_to_score()
    fell = check("dodge", at, 1, 3)
    down = after.knocked_down(at, "a")
    broke = armour(down, "a", (6, 5), Cause.FALL, source=0)
    hurt = injury(down, "a", (4, 4), Cause.FALL, source=0)
    first, second, third = outcomes.throws(match(fell, broke, hurt))
    assert leaf(first).position == leaf(second).position == after.turn_ended(down)
    assert leaf(first).harms[0].gone == pytest.approx(10 / 36 * leaf(second).harms[0].gone)
    end = leaf(third).position
    assert (end.active, end.ball, end.carrier, end.piece("a").state) == (1, (25, 7), None, "ko")


# The ball


def test_a_pass_goes_where_it_was_aimed():
    pieces = piece("a", 0, 20, 7), piece("c", 0, 25, 7, "catch")
    at = position(*pieces, carrier="a", action=Action.PASS, aim=Square(25, 7))
    throw = last_throw(check("pass", at, 2, 5))
    assert worth(branch(throw, "passed"), scores) == pytest.approx(8 / 9)
    assert (throw.came_up, ways(throw)) == ("fumbled", {"fumbled": 2, "failed": 2, "passed": 2})
    assert [leaf(throw, name).position.ball for name in ("fumbled", "failed")] == [(20, 7), (25, 7)]


@pytest.mark.parametrize(("flight", "active"), [(Flight.HAND_OFF, 1), (Flight.BOUNCE, 0)])
def test_only_a_ball_that_was_thrown_costs_the_turn_when_dropped(flight, active):
    at = position(piece("a", 0, 9, 7), piece("c", 0, 10, 7), ball=Square(10, 7), flight=flight)
    assert leaf(last_throw(check("catch", at, 1, 3, "c"))).position.active == active


def test_a_catch_does_not_undo_a_failed_pickup():
    at = position(piece("a", 0, 9, 7), piece("c", 0, 10, 7), ball=Square(9, 7))
    bounced = at._replace(ball=Square(10, 7), flight=Flight.BOUNCE)
    end = leaf(last_throw(check("pickup", at, 1, 3), check("catch", bounced, 6, 4, "c"))).position
    assert (end.active, end.carrier) == (1, "c")


def test_a_thrown_team_mate_scatters_and_a_hard_throw_often_goes_nowhere():
    thrower = piece("a", 0, 10, 7)._replace(passing=5)
    pieces = thrower, piece("c", 0, 9, 7, "right_stuff"), piece("b", 1, 10, 8)
    throw = last_throw(check("throw_team_mate", position(*pieces, aim=Square(16, 7)), 6, 6))
    assert ways(throw) == {"fumbled": 3, "failed": 2, "passed": 1}  # a short throw, and a marker
    furthest = worth(branch(throw), lambda end: end.position.piece("c").square.x == 19)
    assert furthest == pytest.approx((3 / 8) ** 3)


def test_safe_throw_is_foreseen_at_the_interception():
    pieces = piece("a", 0, 9, 7, "safe_throw"), piece("c", 0, 13, 7), piece("b", 1, 11, 7)
    at = position(*pieces, carrier="a", action=Action.PASS, aim=Square(13, 7), edition="2016")
    passed = branch(last_throw(check("interception", at, 6, 6, "b")))
    assert worth(passed, lambda end: -(end.position.carrier == "b")) == pytest.approx(-1 / 2)


# Fouls


def foul(skills="", **fields):
    pieces = piece("a", 0, 9, 7, skills), piece("b", 1, 10, 7, state=PRONE)
    return position(*pieces, action=Action.FOUL, **fields)


def test_a_casualty_is_gone_unless_it_regenerates():
    at = position(piece("a", 0, 5, 5), piece("b", 1, 6, 5, "regeneration", state=PRONE))
    throw = last_throw(injury(at, "b", (6, 6), Cause.BLOCK, "a"))
    end = leaf(throw)
    assert (end.position.on_pitch, end.harms[0].gone, end.harms[0].reserves) == ((1, 0), 0.5, 0.5)
    assert not leaf(throw, "ko").harms


def test_a_double_on_a_foul_sends_the_fouler_off():
    throw = last_throw(armour(foul(), "b", (3, 3), Cause.FOUL, player="a"))
    assert ways(throw) == {
        "held_and_sent_off": 4,
        "broken_and_sent_off": 2,
        "held": 22,
        "broken": 8,
    }
    assert worth(branch(throw), lambda end: end.position.on_pitch[0]) == pytest.approx(1 / 6)
    assert [worth(node, goes_on) for *_, node in throw.branches] == pytest.approx([0, 0, 1, 5 / 6])


@pytest.mark.parametrize(("edition", "seen"), [("2016", 2), ("2020", 0)])
def test_a_sneaky_git_hides_doubles(edition, seen):
    roll = armour(foul(edition=edition), "b", (3, 3), Cause.FOUL, player="a", sneaky_git=True)
    assert sum(n for name, n in ways(last_throw(roll)).items() if "sent_off" in name) == seen


def test_a_bribe_keeps_the_turn_and_an_argument_only_the_player():
    bribed = leaf(last_throw(check("bribe", foul(), 6, 2))).position
    argued = leaf(last_throw(check("argue_the_call", foul(), 6, 6))).position
    assert (bribed.active, argued.active, argued.on_pitch) == (0, 1, (1, 1))


# All kinds


def test_a_match_stored_without_its_moves_is_filled_in():
    def bare(x):
        pieces = [piece("a", 0, x, 7)._replace(strength=0, armour=0)]
        return position(*pieces, edition="", action=None)

    players = (Player(id="a", side=0, name="A", skills=frozenset({"sure_feet"})),)
    throw = last_throw(check("rush", bare(12), 1, 2), start=bare(9), moves=False, players=players)
    assert worth(branch(throw), goes_on) == pytest.approx(5 / 6)
    assert leaf(throw, "passed").position.squares_moved("a") == 7
    assert leaf(throw).harms[0].gone == pytest.approx(10 / 36 * 6 / 36)


def test_only_what_came_up_depends_on_the_dice():
    at = face_off("mighty_blow", "dodge", rerolls=(1, 1), carrier="b")
    for one, other in (
        (block(at, "skull skull"), block(at, "pow push")),
        (check("dodge", about_to_score(), 1, 3), check("dodge", about_to_score(), 6, 3)),
        (armour(foul(), "b", (1, 2), Cause.FOUL), armour(foul(), "b", (6, 6), Cause.FOUL)),
        (injury(foul(), "b", (1, 2), Cause.FOUL), injury(foul(), "b", (6, 6), Cause.FOUL)),
    ):
        first, second = last_throw(one), last_throw(other)
        assert first.branches == second.branches
        assert first.came_up != second.came_up
