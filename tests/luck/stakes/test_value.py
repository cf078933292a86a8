"""What a position is worth where the rules settle it, and later drives against enumeration."""

import math
from functools import cache

import numpy as np
import pytest

from luckstats.games.blood_bowl import after
from luckstats.luck.stakes import fitted_weights
from luckstats.luck.stakes.tree import Harm, Leaf
from luckstats.luck.stakes.value import formula, later_drives
from luckstats.luck.stakes.value.features import features
from luckstats.luck.stakes.value.later_drives import MOST_LEAD, STRENGTHS, Period
from tests.support.made_up_trees import piece, position

SCORING = {
    "receiver_scores": -2.0,
    "receiver_starts": 2.5,
    "kicker_scores": -2.6,
    "kicker_starts": 3.0,
    "last_turn": 1.5,
    "leading": -0.2,
}


def by_enumeration(period, strength):
    """Follows every sequence of turns forwards, with no limit on the lead."""

    @cache
    def onward(half, turns_left, mover, age, lead):
        if half == 3 and period.sudden_death and lead:
            return np.array([lead > 0, 0])
        if not turns_left:
            if half == 1:
                return onward(2, 16, period.receives_next_half, 0, lead)
            if half == 2 and period.overtime and not lead:
                return (onward(3, 16, 0, 0, 0) + onward(3, 16, 1, 0, 0)) / 2
            return np.array([(lead > 0) + (lead == 0) / 2, lead == 0 and half == 2])
        role, gain = "kicker" if age % 2 else "receiver", 1 - 2 * mover
        log_odds = (
            SCORING[f"{role}_scores"]
            - SCORING[f"{role}_starts"] / min(1 + age // 2, 5) ** 2
            + SCORING["last_turn"] * (turns_left <= 2)
            + gain * (strength + SCORING["leading"] * np.sign(lead))
        )
        scores = 1 / (1 + math.exp(-log_odds))
        scored = onward(half, turns_left - 1, 1 - mover, 0, lead + gain)
        goes_on = onward(half, turns_left - 1, 1 - mover, age + 1, lead)
        return scores * scored + (1 - scores) * goes_on

    return lambda turns_left, receiver, lead: onward(period.half, turns_left, receiver, 0, lead)


@pytest.mark.parametrize(
    "period",
    [
        Period(1, 1, False, False),
        Period(1, 0, True, True),
        Period(2, 0, False, False),
        Period(2, 0, True, False),
        Period(3, 0, True, False),
        Period(3, 0, True, True),
    ],
)
def test_later_drives_equal_an_enumeration(period):
    table, stronger = later_drives.outlooks(period, SCORING), 14
    expected = by_enumeration(period, STRENGTHS[stronger])
    for turns_left, receiver, lead in np.ndindex(17, 2, 3):
        found = table[:, turns_left, receiver, MOST_LEAD + lead - 1, stronger]
        assert found == pytest.approx(expected(turns_left, receiver, lead - 1), abs=1e-6)


def outlook(at):
    return tuple(formula.outlooks(features([Leaf(at)]), fitted_weights())[:, 0])


def carrier_at(x, **fields):
    """Home's carrier is yet to move, in the match's last turn."""
    pieces = piece("h", 0, x, 7), piece("a", 1, 2, 1)
    last = {"half": 2, "turns": (8, 8), "receives_next_half": None, "acting": None, "action": None}
    return position(*pieces, carrier="h", **last | fields)


@pytest.mark.parametrize(
    ("score", "expected"), [((1, 0), (1, 0)), ((2, 2), (0.5, 1)), ((0, 9), (0, 0))]
)
def test_with_no_turn_left_it_is_the_result(score, expected):
    assert outlook(after.half_ended(carrier_at(12, score=score))) == expected


@pytest.mark.parametrize(("x", "scores"), [(16, 0), (19, 1), (25, 1)])
def test_in_the_last_turn_a_clear_run_scores_and_out_of_range_is_nothing(x, scores):
    assert outlook(carrier_at(x, score=(0, 1))) == pytest.approx((scores / 2, scores), abs=1e-12)


@pytest.mark.parametrize("half", [1, 2, 3])
@pytest.mark.parametrize("turns", [(2, 1), (8, 8)])
@pytest.mark.parametrize("edition", ["2016", "2020"])
def test_a_match_with_overtime_has_no_draw(half, turns, edition):
    at = carrier_at(12, half=half, turns=turns, edition=edition, overtime_if_drawn=True)
    win_chance, draw = outlook(at)
    assert 0 < win_chance < 1
    assert draw == 0


@pytest.mark.parametrize("half", [1, 2, 3])
@pytest.mark.parametrize("turn", [1, 5, 8])
def test_the_sides_mirror_each_other(half, turn):
    def played_by(side):
        def at(name, team, x, y, skills=""):
            return piece(name, team ^ side, 25 - x if side else x, y, skills)

        pieces = at("h", 0, 18, 7, "dodge"), at("h2", 0, 15, 3), at("a", 1, 19, 8, "block")
        pairs = {"turns": (turn, turn - 1), "score": (0, 1), "rerolls": (2, 1)}
        return position(
            *pieces,
            carrier="h",
            half=half,
            active=side,
            receiving=side,
            receives_next_half=1 - side if half == 1 else None,
            **{name: pair[::-1] if side else pair for name, pair in pairs.items()},
        )

    win_chance, draw = outlook(played_by(0))
    assert outlook(played_by(1)) == pytest.approx((1 - win_chance, draw))


def test_a_harm_falls_on_its_own_player_in_its_own_position():
    ours, theirs, other = piece("ours", 0, 5, 5), piece("theirs", 1, 9, 9), piece("other", 1, 9, 1)
    hurt = (Harm("theirs", gone=0.25),)
    line_ups = ((ours, theirs), (theirs, other, ours), (ours, other))
    on_pitch = features([Leaf(position(*pieces), hurt) for pieces in line_ups]).on_pitch[0]
    assert on_pitch.tolist() == [[1, 1, 1], [0.75, 1.75, 1]]
