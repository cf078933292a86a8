"""Who falls, which rerolls are open and where the ball goes, against the rulebooks."""

import pytest

from luckstats.games.blood_bowl import ball, falls, rerolls
from luckstats.model import Action, Piece, PlayerState, Position, Square

UP, PRONE, DOWN = falls.Fall


def piece(name, side, x, skills="", **more):
    standing = Piece(name, side, PlayerState.STANDING, Square(x, 7), True, 50, 6, 3, 3, 4, 9)
    return standing._replace(skills=frozenset(skills.split()), **more)


def position(*pieces, edition="2020", **more):
    """Home's turn, with two rerolls, and the first piece acting."""
    acting = pieces[0].player
    plain = Position(1, (1, 1), 0, (0, 0), 0, 1, None, None, acting, pieces, (2, 2), False, (0, 0))
    return plain._replace(edition=edition, **more)


@pytest.mark.parametrize(
    ("face", "ours", "theirs", "setting", "expected"),
    [
        ("skull", "block", "", {}, (DOWN, UP, False, False)),
        ("both_down", "", "", {}, (DOWN, DOWN, False, True)),
        ("both_down", "block", "", {}, (UP, DOWN, False, True)),
        ("both_down", "block", "block", {}, (UP, UP, False, False)),
        ("both_down", "wrestle", "block", {}, (PRONE, PRONE, False, True)),
        ("both_down", "block", "wrestle", {}, (PRONE, PRONE, False, True)),
        ("both_down", "juggernaut", "wrestle", {}, (PRONE, PRONE, False, True)),
        ("both_down", "juggernaut", "wrestle", {"action": Action.BLITZ}, (UP, UP, True, False)),
        ("push", "strip_ball", "", {}, (UP, UP, True, True)),
        ("push", "strip_ball", "sure_hands", {}, (UP, UP, True, False)),
        ("push", "strip_ball", "stand_firm", {}, (UP, UP, False, False)),
        ("push", "strip_ball", "stand_firm", {"edition": "2016"}, (UP, UP, False, True)),
        ("push", "juggernaut", "stand_firm", {"action": Action.BLITZ}, (UP, UP, True, False)),
        ("stumble", "strip_ball", "dodge", {}, (UP, UP, True, True)),
        ("stumble", "tackle", "dodge", {}, (UP, DOWN, True, True)),
        ("pow", "", "dodge stand_firm", {}, (UP, DOWN, False, True)),
    ],
)
def test_who_falls_on_each_face(face, ours, theirs, setting, expected):
    pieces = piece("a", 0, 10, ours), piece("z", 1, 11, theirs)
    effect = falls.after_block(position(*pieces, **setting), face, *pieces)
    assert (*effect[:3], effect.defender_drops_ball) == expected


@pytest.mark.parametrize(("edition", "fall"), [("2016", UP), ("2020", DOWN)])
def test_a_distracted_defender_loses_their_skills_from_2020(edition, fall):
    pieces = piece("a", 0, 10), piece("z", 1, 11, "dodge", distracted=True)
    assert falls.after_block(position(*pieces, edition=edition), "stumble", *pieces)[1] == fall


@pytest.mark.parametrize(
    ("tackler", "skill"),
    [
        (piece("z", 1, 9, "tackle"), ""),
        (piece("z", 1, 12, "tackle"), "dodge"),
        (piece("z", 1, 9, "tackle", distracted=True), "dodge"),
        (piece("z", 1, 9, "tackle", state=PlayerState.PRONE), "dodge"),
        (piece("b", 0, 9, "tackle"), "dodge"),
    ],
)
def test_tackle_works_on_the_square_that_is_left(tackler, skill):
    dodger = piece("a", 0, 11, "dodge")
    board = position(dodger, tackler, came_from=Square(10, 7))
    assert rerolls.open_rerolls(board, dodger, "dodge").skill == skill


@pytest.mark.parametrize(
    ("kind", "skills", "setting", "expected"),
    [
        ("rush", "sure_feet", {}, ("sure_feet", True, 0, 0, False)),
        ("rush", "sure_feet", {"skills_used": {("a", "sure_feet")}}, ("", True, 0, 0, False)),
        ("catch", "catch", {"skills_used": {("a", "catch")}}, ("catch", True, 0, 0, False)),
        ("catch", "catch pro", {"active": 1}, ("catch", False, 0, 0, False)),
        ("pickup", "sure_hands", {"action": Action.SECURE_THE_BALL}, ("", True, 0, 0, False)),
        ("dodge", "loner pro", {}, ("", True, 4, 3, False)),
        ("dodge", "pro", {"edition": "2016", "reroll_spent": True}, ("", False, 0, 4, False)),
        ("dodge", "loner", {"rerolls": (0, 2)}, ("", False, 0, 0, False)),
        ("block", "brawler", {"action": Action.BLOCK}, ("", True, 0, 0, True)),
        ("block", "brawler", {"action": Action.BLITZ}, ("", True, 0, 0, False)),
        ("armour", "pro", {}, ("", False, 0, 0, False)),
    ],
)
def test_which_rerolls_are_open(kind, skills, setting, expected):
    player = piece("a", 0, 10, skills)
    assert rerolls.open_rerolls(position(player, **setting), player, kind) == expected


def test_only_the_2016_rules_limit_a_turn_to_one_team_reroll():
    boards = [position(piece("a", 0, 10), edition=name) for name in ("2016", "2020", "2025")]
    assert [rerolls.team_rerolls(board, 0) for board in boards] == [1, 2, 2]


def test_who_can_catch_and_where_a_ball_bounces_out():
    players = piece("a", 0, 10), piece("b", 0, 11, "no_hands"), piece("c", 0, 12, distracted=True)
    assert list(map(ball.can_catch, players)) == [True, False, False]
    assert [ball.bounce_squares(Square(*at)).count(None) for at in ((0, 0), (5, 14), (5, 5))] == [
        5,
        3,
        0,
    ]
