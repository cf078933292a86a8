"""Early risks, rerolls, and what is made of the points: the list, the praise and the habits."""

from dataclasses import replace

import pytest

import luckstats
from luckstats.luck.review import Habit, Point, PointKind, Review, early_risks, review
from luckstats.luck.review.point import worth_listing
from luckstats.luck.stakes import weigh
from luckstats.model import Activation, BlockDice, Cause, IfFailed, PlayerState, Turn
from tests.support import made_up_trees
from tests.support.helpers import sample_analysis, sample_match
from tests.support.made_up_trees import armour, check, piece
from tests.support.staked_matches import VARIED, match_of

PRONE = PlayerState.PRONE


def board(*, skills="", mates="", waiting=5, state=PlayerState.STANDING, turn=3, **fields):
    """h has the ball and stands beside a, with team-mates free behind them."""
    free = [piece(f"m{n}", 0, 9, 2 * n + 1, mates, state) for n in range(waiting)]
    others = [piece(f"o{n}", 1, 17, 2 * n + 1) for n in range(waiting)]
    pieces = (piece("h", 0, 14, 7, skills), piece("a", 1, 15, 7), *free, *others)
    return made_up_trees.position(*pieces, **{"carrier": "h", "turns": (turn, turn - 1)} | fields)


def reviewed(*rolls, **fields):
    match = made_up_trees.match(*rolls, **fields)
    return review(match, weigh(match))


def points(kind, *rolls, **fields):
    return [point for point in reviewed(*rolls, **fields).points if point.kind == kind]


def block(at, faces, **fields):
    roll = made_up_trees.block(at, faces, **fields)
    return roll | {"detail": BlockDice(faces=roll["detail"].faces, skills=at.pieces[0].skills)}


def dodge(at, die, target=3, if_failed=IfFailed.TURNOVER, **fields):
    return check("dodge", at, die, target, if_failed=if_failed, **fields)


def fall(at, dice=(1, 2), **fields):
    """A failed dodge that ends the turn, and its armour roll."""
    down = at._replace(pieces=(at.pieces[0]._replace(state=PRONE), *at.pieces[1:]), carrier=None)
    return dodge(at, 1, turnover=True, **fields), armour(down, "h", dice, Cause.FALL, source=0)


def test_a_risk_that_came_off_counts_the_same_as_one_that_failed():
    at = board()
    [made] = points("early_risk", dodge(at, 6))
    assert points("early_risk", *fall(at)) == points("early_risk", *fall(at, (6, 6))) == [made]
    assert made.chance == pytest.approx(2 / 3)
    assert made.others == ("m0", "m1", "m2", "m3", "m4")


@pytest.mark.parametrize("name", VARIED)
def test_nothing_after_the_choice_bears_on_an_early_risk(name):
    def found(match):
        stakes = weigh(match)
        return list(early_risks.find(match, stakes, early_risks.first_risks(match, stakes)))

    match = match_of(name)
    whole = found(match)
    assert whole or name != "sample"
    for point in whole[:2]:
        [index] = point.rolls
        events = tuple(event for event in match.events if event.after <= index)
        assert found(replace(match, rolls=match.rolls[: index + 1], events=events))[-1] == point


@pytest.mark.parametrize(
    ("at", "target", "chance"),
    [
        (board(rerolls=(1, 0)), 3, 8 / 9),
        (board(skills="dodge"), 3, 8 / 9),
        (board(skills="loner", rerolls=(1, 0)), 3, 2 / 3 + 1 / 3 * 1 / 2 * 2 / 3),
        (board(waiting=2, state=PRONE), 3, 2 / 3),
        (board(rerolls=(1, 0)), 2, None),
        (board(waiting=3), 3, None),
        (board(mates="bone_head"), 3, None),
        (board(state=PlayerState.STUNNED), 3, None),
        (board(turn=8), 3, None),
    ],
)
def test_which_dodges_are_early_risks(at, target, chance):
    found = points("early_risk", dodge(at, 6, target))
    assert [point.chance for point in found] == ([pytest.approx(chance)] if chance else [])


def test_a_dodge_in_beside_the_carrier_may_have_to_come_first():
    assert points("early_risk", dodge(board(carrier="o0"), 6))
    assert not points("early_risk", dodge(board(carrier="a"), 6))


def test_players_who_have_acted_or_are_marked_have_no_safe_move():
    at = board()
    h, a, acted, *rest = at.pieces
    at = at._replace(pieces=(h, a, acted._replace(can_act=False), *rest, piece("x", 1, 8, 3)))
    roll = made_up_trees.match(dodge(at, 6)).rolls[0]
    assert [each.player for each in early_risks.safe_movers(at, roll)] == ["m2", "m3", "m4"]


@pytest.mark.parametrize(("skills", "faces", "risks"), [("block", "pow pow", 0), ("", "pow", 1)])
def test_two_dice_with_block_are_normal_play(skills, faces, risks):
    roll = block(board(skills=skills), faces, if_failed=IfFailed.TURNOVER)
    assert reviewed(roll).habits[0][PointKind.EARLY_RISK] == Habit(risks, risks)


def test_a_kept_reroll_counts_loner_and_not_the_armour_roll():
    at = board(waiting=3, turn=7, rerolls=(3, 0))
    [point] = points("reroll_kept", *fall(at, if_failed=IfFailed.TEAM_REROLL))
    assert point.better_chance == pytest.approx(2 / 3)
    assert points("reroll_kept", *fall(at, (6, 6), if_failed=IfFailed.TEAM_REROLL)) == [point]

    at = board(skills="loner", waiting=3, turn=7, rerolls=(3, 0))
    [point] = points("reroll_kept", *fall(at, if_failed=IfFailed.LONER_REROLL))
    assert point.better_chance == pytest.approx(1 / 3)


def test_no_reroll_is_kept_where_the_rules_allow_none():
    at = board(waiting=3, turn=7, rerolls=(3, 0), reroll_spent=True)
    assert not reviewed(*fall(at)).points


@pytest.mark.parametrize(("turn", "rerolls", "questioned"), [(2, 1, 1), (7, 2, 0)])
def test_a_spent_reroll_is_questioned_only_if_it_was_scarce(turn, rerolls, questioned):
    at = board(skills="really_stupid", turn=turn, rerolls=(rerolls, 0), carrier=None)
    then = at._replace(rerolls=(rerolls - 1, 0))
    failed = check("really_stupid", at, 1, 4)
    found = [
        points(
            "reroll_spent", failed, check("really_stupid", then, die, 4, reroll=True, replaces=0)
        )
        for die in (1, 6)
    ]
    assert found[0] == found[1]
    assert [point.chance for point in found[0]] == [pytest.approx(1 / 2)] * questioned


@pytest.mark.parametrize(
    ("last_turn", "left", "habit"), [(8, 2, (1, 1)), (8, 0, (0, 1)), (7, 2, (0, 0))]
)
def test_rerolls_are_unused_only_once_the_half_is_over(last_turn, left, habit):
    match = made_up_trees.match(*fall(board(rerolls=(2, 0)), if_failed=IfFailed.TEAM_REROLL))
    last = Turn(side=0, after=2, turn=last_turn, position=board(turn=last_turn, rerolls=(left, 0)))
    match = replace(match, events=(*match.events, last))
    assert review(match, weigh(match)).habits[0][PointKind.REROLLS_UNUSED] == Habit(*habit)


def made(kind, at_stake, roll):
    return Point(side=0, turn=1, kind=kind, position=board(), at_stake=at_stake, rolls=(roll,))


@pytest.mark.parametrize(
    ("found", "listed"),
    [
        ([("a", 0.01, 0), ("b", 0.04, 1), ("c", 0.02, 2), ("d", 0.03, 3)], [1, 3, 2]),
        ([("a", 0.05, 0), ("a", 0.04, 1), ("a", 0.03, 2), ("b", 0.02, 3)], [0, 1, 3]),
        ([("a", 0.05, 0), ("a", 0.04, 1), ("a", 0.03, 2), ("b", 0.003, 3)], [0, 1, 2]),
        ([("a", 0.05, 0), ("b", 0.04, 0)], [0]),
        ([("a", 0.001, 0)], []),
    ],
)
def test_the_list_is_short_varied_and_has_a_floor(found, listed):
    assert [point.rolls[0] for point in worth_listing(made(*each) for each in found)] == listed


@pytest.mark.parametrize(
    ("faces", "if_failed", "kind"),
    [
        ("pow pow", IfFailed.TURNOVER, "strong_blocks"),
        ("skull skull", IfFailed.TURNOVER, "strong_blocks"),
        ("pow", IfFailed.TEAM_REROLL, "no_bare_blocks"),
        ("pow", IfFailed.TURNOVER, None),
    ],
)
def test_praise_goes_by_the_odds(faces, if_failed, kind):
    rolls = [block(board(skills="block", waiting=0), faces, if_failed=if_failed)] * 15
    home, away = reviewed(*rolls).well_done
    assert (home and home.kind, away) == (kind, None)


def test_a_log_has_no_review_and_a_match_without_moves_only_its_rerolls():
    match = sample_match()
    assert review(match, None) == Review()
    events = tuple(event for event in match.events if not isinstance(event, Activation))
    found = luckstats.score(replace(match, events=events)).review
    assert all("reroll" in point.kind for point in found.points)
    assert found.habits == ({}, {})


def test_the_json_has_each_point_in_words():
    analysis = sample_analysis()
    data = luckstats.to_json(analysis)
    assert data["conceded"] is None
    assert data["review"]
    for row, point in zip(data["review"], analysis.review.points, strict=True):
        assert row.pop("text").endswith("?")
        assert row == {
            "side": point.side, "turn": point.turn, "kind": point.kind, "rolls": list(point.rolls)
        }  # fmt: skip
