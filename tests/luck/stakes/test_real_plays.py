"""Plays from real replays whose worth any coach can see. Each stands for a kind."""

from functools import cache

import numpy as np
import pytest

import luckstats
from luckstats.luck.stakes import weigh
from luckstats.model import AWAY, HOME
from tests.support.helpers import needs_shared, real

pytestmark = [needs_shared, pytest.mark.slow]


@cache
def weighed(name):
    return weigh(real(name))


def rolls(name, *indices):
    return [weighed(name).rolls[index] for index in indices]


def gain(*stakes, side):
    swing = sum(stake.swing for stake in stakes)
    return swing if side == HOME else -swing


def at_stake(stake):
    """What passing a roll is worth to whoever throws it."""
    gap = stake.chances["passed"] - stake.chances["failed"]
    return gap if stake.side == HOME else -gap


def unexplained(name):
    """For each turn but the last: its change in win chance, less its swings."""
    return np.diff(weighed(name).turns) - weighed(name).turn_swings[:-1]


def place_of_turn(name, turn, side):
    return [(each.turn, each.side) for each in real(name).turns].index((turn, side))


def moments(name):
    return luckstats.to_json(luckstats.score(real(name)))["stakes"]["moments"]


def test_wrestling_the_carrier_down_is_a_sack():
    (reroll,) = rolls("season/029.gz", 299)
    assert reroll.outcome == "wrestled"
    assert reroll.after > reroll.chances["push"] + 0.05


def test_a_reroll_that_wrestles_the_carrier_down_is_good_for_the_blitzer():
    (reroll,) = rolls("season/029.gz", 299)
    assert reroll.swing > 0
    assert reroll.after > reroll.chances["push"] + 0.05


def test_a_player_with_strip_ball_can_still_wrestle_the_carrier_down():
    (block,) = rolls("bb2/bb2-3.bbrz", 17)
    assert block.outcome == "wrestled"
    assert block.after > block.chances["turnover"]


def test_a_wrestle_is_worth_what_a_strip_ball_is():
    # Both are below this block's average: most throws would have knocked the carrier down too.
    (block,) = rolls("bb2/bb2-3.bbrz", 17)
    assert block.after == pytest.approx(block.chances["stripped"], abs=0.01)


def test_the_draw_hangs_on_each_roll_of_a_one_turn_touchdown():
    run = rolls("season/058.gz", *range(282, 287))
    reroll, last = run[1], run[-1]
    assert reroll.chances["failed"] == pytest.approx(1, abs=0.005)
    # Three 2+ rolls are left, with one team reroll, to get half a win.
    assert at_stake(reroll) == pytest.approx((5 / 6) ** 3 * (1 + 3 / 6) / 2, abs=0.03)
    assert min(map(at_stake, run)) > 0.04
    assert last.after == pytest.approx(0.5, abs=0.005)


def test_a_thrown_players_flight_is_not_movement():
    run = rolls("season/103.gz", 132, 133, 134, 135)
    assert min(map(at_stake, run)) > 0.02


def test_a_pass_goes_where_it_was_aimed():
    (throw,) = rolls("season/107.gz", 308)
    assert (throw.before, throw.after) == pytest.approx((0.5, 0.5), abs=0.01)


def test_a_carrier_who_is_out_of_range_on_the_last_turn_has_no_chance():
    (catch,) = rolls("fumbbl/2020-4-apothecary.gz", 287)
    assert catch.chances == pytest.approx({"failed": 0, "passed": 0}, abs=0.005)


def test_a_pitch_invasion_that_stuns_seven_of_nine_is_a_moment():
    name = "training/013.gz"
    throws = weighed(name).throws
    invasion = [stake for stake in throws if stake.kind == "kickoff" and 89 <= stake.place <= 91]
    assert gain(*invasion, side=AWAY) > 0.04
    assert any(90 in moment["rolls"] for moment in moments(name))


def test_a_double_that_sends_the_fouler_off_is_bad_luck():
    assert gain(*rolls("season/097.gz", 27), side=AWAY) < 0


def test_pro_is_a_reroll_in_hand():
    dodge, pro, reroll = rolls("fumbbl/2016-5-diving-tackle.gz", 103, 104, 105)
    assert (dodge.after, pro.after) == pytest.approx((pro.before, reroll.before), abs=0.02)
    # Pro works one time in two, and the 3+ two times in three.
    assert at_stake(dodge) == pytest.approx(2 / 3 * at_stake(reroll), rel=0.15)


def test_a_rerolled_block_that_sacks_the_carrier_is_no_gain_for_the_opponent():
    skulls, sack = rolls("fumbbl/2016-2-ball-and-chain.gz", 57, 58)
    assert gain(sack, side=HOME) > 0
    assert gain(skulls, sack, side=HOME) > -0.02  # a sack was likely, and this one cost a reroll


def test_overtime_is_foreseen_and_its_toss_is_luck():
    name = "fumbbl/2016-4-overtime.gz"
    last = place_of_turn(name, 16, AWAY)
    (toss,) = (
        each for each in weighed(name).throws if (each.kind, each.turn) == ("coin_toss", last)
    )
    assert gain(toss, side=HOME) > 0.02
    assert weighed(name).outlooks[last].draw < 0.5
    assert abs(unexplained(name)[last]) < 0.15


def test_the_chart_has_no_leap_that_the_dice_leave_unexplained():
    name = "fumbbl/2020-5-wizard.gz"
    assert abs(unexplained(name)[place_of_turn(name, 13, HOME)]) < 0.15
    assert max(abs(unexplained(name))) < 0.25


def test_the_chance_does_not_zigzag_with_whose_turn_it_is():
    name = "bb3/bb3-1.bbr"
    first = place_of_turn(name, 1, HOME)
    moves = unexplained(name)[first : first + 4]
    assert abs(np.mean(moves * [1, -1, 1, -1])) < 0.05


def test_a_moment_ends_where_the_chart_goes_on():
    story = luckstats.score(real("bb3/bb3-1.bbr")).story
    (fall,) = (each for each in story.moments if 181 in [roll.index for roll in each.rolls])
    moments = story.turns[fall.turn].moments
    later = sum(each.swing for each in moments[moments.index(fall) + 1 :])
    assert fall.end.win_chance + later == pytest.approx(story.stakes.turns[fall.turn + 1])


def test_a_turnovers_stake_is_near_to_where_the_chart_goes_on():
    name = "bb3/bb3-1.bbr"
    stakes = weighed(name)
    fall = stakes.rolls[181]
    later = [each for each in stakes.throws if each.turn == fall.turn and each.place > fall.place]
    # Both sides set up for the second half in between, which is play.
    assert fall.after + gain(*later, side=HOME) == pytest.approx(
        stakes.turns[fall.turn + 1], abs=0.05
    )


def test_dwarfs_who_are_one_down_to_goblins_at_half_time_have_a_chance():
    name = "bb3/bb3-4.bbr"
    assert weighed(name).turns[place_of_turn(name, 9, AWAY)] > 0.1
