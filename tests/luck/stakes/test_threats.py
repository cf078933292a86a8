"""Threats against sums done by hand, and against the exact routes."""

import random

import numpy as np
import pytest

from luckstats.games.blood_bowl import routes
from luckstats.games.blood_bowl.board_arrays import BoardArrays
from luckstats.luck.stakes import outcomes
from luckstats.luck.stakes.forest import Forest
from luckstats.luck.stakes.threats import Threats, threats
from luckstats.model import Action, Flight, PlayerState, Square
from tests.support import exact_routes
from tests.support.boards import SCENES, carrying, piece, position
from tests.support.helpers import needs_shared, real, real_names

PRONE, STUNNED = PlayerState.PRONE, PlayerState.STUNNED


def home(at):
    return Threats(*(pytest.approx(each[0, 0]) for each in threats(BoardArrays([at]))))


def doing(player, action, moved=0):
    return {
        "acting": player.player,
        "action": action,
        "actions_used": frozenset({action}),
        "moved": ((player.player, moved),),
    }


def test_there_is_no_threat_without_a_ball():
    for at in (position(), position(piece(0, 24, 7), active=None)):
        assert not np.any(threats(BoardArrays([at])))


def test_the_run_of_a_last_turn_is_exact():
    scenes = [carrying(runner, *others, **fields) for runner, others, _, fields in SCENES]
    scenes += [each._replace(rerolls=(3, 0)) for each in scenes]
    scenes = [each._replace(turns=(8, 7)) for each in scenes]
    found = threats(BoardArrays(scenes))
    assert found.run_now[0] == pytest.approx(routes.scoring_runs(scenes), abs=1e-12)
    assert (found.score_now >= found.run_now).all()
    assert not found.run_now[1].any()


def test_a_run_is_0_out_of_range_and_1_in_the_end_zone():
    assert home(carrying(piece(0, 16, 7))).score_now == 0
    assert home(carrying(piece(0, 16, 7, "sprint"))).run_next == (5 / 6) ** 3
    assert home(carrying(piece(0, 25, 7, can_act=False))).run_now == 1
    away = threats(BoardArrays([carrying(piece(1, 7, 7), rerolls=(0, 1))]))
    assert (away.run_now[1], away.run_next[1]) == (0, pytest.approx(35 / 36))


def test_what_is_spent_in_this_turn_is_back_in_the_next():
    runner = piece(0, 20, 7, "dodge")
    spent = frozenset({(runner.player, "dodge")})
    at = carrying(runner, piece(1, 19, 7), skills_used=spent, **doing(runner, Action.MOVE, 2))
    assert (home(at).run_now, home(at).run_next) == (2 / 3 * 5 / 6, 8 / 9)


def test_only_the_active_sides_stunned_players_are_up_for_its_next_turn():
    at = position(piece(0, 5, 5, state=STUNNED), ball=Square(7, 5))
    assert (home(at).pickup_now, home(at).pickup_next) == (0, 2 / 3)
    assert home(at._replace(active=1)).pickup_next == 0


def test_the_way_to_the_ball_counts_against_the_run():
    def score(x):
        return home(position(piece(0, x, 7), ball=Square(20, 7))).score_now

    assert (score(19), score(18), score(16)) == (2 / 3, 2 / 3 * 5 / 6, 0)


def test_a_hand_off_or_a_pass_to_a_catcher_in_range():
    thrower, catcher = piece(0, 12, 7), piece(0, 19, 7)
    at = carrying(thrower, catcher)
    assert (home(at).run_now, home(at).score_now) == (0, 2 / 3)
    no_hand_off = at._replace(actions_used=frozenset({Action.HAND_OFF}))
    assert home(no_hand_off).score_now == 1 / 2 * 2 / 3
    assert home(at._replace(**doing(thrower, Action.MOVE))).score_now == 0
    has_acted = home(carrying(thrower, catcher._replace(can_act=False)))
    assert (has_acted.score_now, has_acted.score_next) == (0, 2 / 3)


def test_a_catcher_who_is_down_catches_in_the_end_zone():
    at = carrying(piece(0, 13, 7), piece(0, 22, 7, state=PRONE))
    assert home(at).score_now == 1 / 3 * 2 / 3  # a short pass, after six squares


def test_a_ball_in_flight_is_the_catchers_to_catch():
    thrower, catcher = piece(0, 12, 7), piece(0, 19, 7, "catch")
    fields = {"ball": thrower.square, "aim": catcher.square, "flight": Flight.PASS}
    at = position(thrower, catcher, **fields, **doing(thrower, Action.PASS))
    assert home(at).score_now == 8 / 9


def test_a_team_mate_can_be_thrown_into_range_once():
    goblin, troll = piece(0, 12, 7, "right_stuff"), piece(0, 11, 7, "throw_team_mate")
    at = carrying(goblin, troll)
    assert 0.2 < threats(BoardArrays([at])).score_now[0, 0] < 0.5
    assert home(carrying(goblin, troll._replace(can_act=False))).score_now == 0
    assert home(carrying(goblin._replace(square=Square(7, 7)), troll)).score_now == 0
    landed = carrying(goblin, troll._replace(square=Square(6, 7)), aim=goblin.square)
    assert home(landed._replace(**doing(troll, Action.THROW_TEAM_MATE))).score_now == 0


@pytest.mark.parametrize(
    ("skills", "carriers", "faces"),
    [
        ("", "", 2),
        ("", "dodge", 1),
        ("tackle", "dodge", 2),
        ("block", "", 3),
        ("block", "block", 2),
        ("wrestle", "block", 3),
        ("strip_ball", "", 4),
        ("strip_ball", "sure_hands", 2),
    ],
)
def test_a_sack_goes_by_both_players_skills(skills, carriers, faces):
    assert home(carrying(piece(1, 9, 7, carriers), piece(0, 5, 7, skills))).sack_now == faces / 6


def test_assists_and_guard_change_the_dice():
    carrier, blitzer = piece(1, 9, 7), piece(0, 5, 7)
    helper, marker = piece(0, 10, 7, can_act=False), piece(1, 11, 7)
    assert home(carrying(carrier, blitzer, helper)).sack_now == 5 / 9
    assert home(carrying(carrier, blitzer, helper, marker)).sack_now == 1 / 3
    guard = helper._replace(skills=frozenset({"guard"}))
    assert home(carrying(carrier, blitzer, guard, marker)).sack_now == 5 / 9


def test_with_the_blitz_spent_only_a_player_beside_the_carrier_can_sack():
    spent = frozenset({Action.BLITZ})
    far = home(carrying(piece(1, 9, 7), piece(0, 5, 7), actions_used=spent))
    assert (far.sack_now, far.sack_next) == (0, 1 / 3)
    assert home(carrying(piece(1, 9, 7), piece(0, 8, 7), actions_used=spent)).sack_now == 1 / 3


def test_a_sack_can_lead_to_a_score():
    at = carrying(piece(1, 22, 7), piece(0, 20, 7))
    assert home(at).score_now == 1 / 3 * 2 / 3


def test_players_stored_without_their_moves_are_usual_players():
    def bare(side, x):
        return piece(side, x, 7, strength=0, agility=0, passing=0, armour=0)

    at = carrying(bare(0, 20), bare(1, 19))._replace(edition="")
    found = threats(BoardArrays([at]))
    assert (found.run_now[0], found.sack_next[1]) == (pytest.approx(2 / 3), pytest.approx(1 / 3))


def test_a_position_has_the_same_threats_alone_as_among_others():
    rng = random.Random(0)
    squares = rng.sample([(x, y) for x in range(14, 24) for y in range(8)], 12)
    pieces = [piece(number % 2, *at) for number, at in enumerate(squares)]
    scenes = []
    for _ in range(30):
        now = [each._replace(can_act=rng.random() < 0.7) for each in pieces]
        now[2] = now[2]._replace(state=rng.choice([PlayerState.STANDING, PRONE, STUNNED]))
        fields = {"active": rng.randrange(2), "rerolls": (rng.randrange(2), 1)}
        holder = rng.choice([*now[:2], None])
        ball = holder.square if holder else Square(18, 9)
        scenes.append(position(*now, ball=ball, carrier=holder and holder.player, **fields))
    alone = np.concatenate([threats(BoardArrays([each])) for each in scenes], axis=-1)
    assert alone.any(axis=(1, 2)).all()
    assert np.array(threats(BoardArrays(scenes))) == pytest.approx(alone)


def test_a_ball_coming_down_on_an_opponent_is_not_there_to_pick_up():
    at = position(piece(0, 5, 5), piece(1, 7, 5), ball=Square(7, 5))
    assert not threats(BoardArrays([at, at])).pickup_now.any()


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", real_names("bb3")[2:4] or ["missing"])
def test_real_leaves_have_the_same_threats_alone_shuffled_and_together(name):
    branches = [each for throw in outcomes.throws(real(name)) for each in throw.branches]
    leaves = [leaf.position for leaf in Forest([each.leads_to for each in branches]).leaves]
    together = np.array(threats(BoardArrays(leaves)))
    order = random.Random(0).sample(range(len(leaves)), len(leaves))
    for some in (order, order[::2], *([each] for each in order[:40])):
        found = threats(BoardArrays([leaves[each] for each in some]))
        np.testing.assert_allclose(found, together[..., some], atol=1e-12)


@pytest.mark.slow
@needs_shared
def test_real_turns_are_close_to_the_exact_routes():
    starts = [turn.position for name in real_names("bb3", "fumbbl") for turn in real(name).turns]
    found = threats(BoardArrays(starts))
    active = [each.active for each in starts], range(len(starts))
    for rough, best in (
        (found.run_next, routes.best_runs),
        (found.sack_now, exact_routes.best_blitzes),
        (found.pickup_now, exact_routes.best_pickups),
    ):
        pairs = np.array([rough[active], [each.chance for each in best(starts)]])
        pairs = pairs[:, pairs.any(axis=0)]
        assert np.corrcoef(pairs)[0, 1] > 0.97
        assert abs(pairs[0] - pairs[1]).mean() < 0.02
