"""Blood Bowl 2's activations, moves and choices, and the record types that no real sample holds."""

import re
import zipfile
from functools import cache
from xml.etree import ElementTree

import pytest

import luckstats
from luckstats.model import (
    Activation,
    BallMove,
    Choice,
    CoinToss,
    Concession,
    Departure,
    KickoffResult,
    Move,
    Turn,
)
from tests.support.helpers import REAL, SHARED, needs_shared, throws
from tests.support.simulator.bb2 import result
from tests.support.simulator.markup import tag

SQUARES = {1: (12, 7), 2: (5, 5), 31: (13, 7), 32: (14, 7)}
STEP, BLOCK, BLITZ, PASS, DAMAGE, BALL, CATCH, LEAP, ACTIVATE = 0, 1, 2, 3, 6, 8, 9, 21, 42
DONE = result(0, ())


def cell(square, name="Cell"):
    return tag(name, x=square[0], y=square[1])


def order(player, action, to, *results, start=(0, 0)):
    cells = tag("Order", cell(start, "CellFrom"), tag("CellTo", cell(to)))
    listed = tag("Results", *(results or [DONE]))
    return tag("RulesEventBoardAction", cells, listed, PlayerId=player, ActionType=action)


def picked(roll_type, square, **fields):
    fields = {"RollType": roll_type, "IsOrderCompleted": 1} | fields
    choices = tag("CoachChoices", tag("ListCells", cell(square)))
    return tag("BoardActionResult", choices, **fields)


def step(*events, squares=None, skills=None, state=None, **fields):
    """Its board has 1 and 2 at home, and 31 and 32 away. `state` is player 1's."""

    def player(id, square):
        profile = tag("Data", Ma=6, St=3, Ag=4, Av=8, ListSkills=(skills or {}).get(id))
        extra = state if state and id == 1 else {}
        return tag("PlayerState", cell(square), profile, Id=id, CanAct=1, **extra)

    def team(away):
        placed = SQUARES | (squares or {})
        players = (player(id, square) for id, square in placed.items() if (id > 30) == away)
        listed = tag("ListPitchPlayers", *players)
        return tag("TeamState", listed, GameTurn=1, RerollNumber=2, TeamRerollAvailable=1)

    board = tag("BoardState", tag("ListTeams", team(False), team(True)), CurrentPhase=5, **fields)
    return tag("ReplayStep", *events, board)


def played(*steps, **board):
    """Player 1 is activated, and then come the steps."""
    start = step(tag("GameInfos"), **board), step(order(1, ACTIVATE, SQUARES[1]), **board)
    return luckstats.read(tag("Replay", *start, *steps).encode())


def moves(match):
    return [(m.player, m.how, m.start, m.to, m.squares) for m in match.events_of(Move)]


def choices(match):
    return [(c.side, c.what, c.name, c.used) for c in match.events_of(Choice)]


def block_dice(**fields):
    return result(5, (2, 4, 4, 6), IsOrderCompleted=0, **{"Requirement": 1} | fields)


def test_a_blitz_is_not_known_to_the_rolls_before_its_block():
    dodge = order(1, STEP, (12, 6), result(2, [4], Requirement=3))
    match = played(step(dodge, order(1, BLITZ, (13, 7), block_dice())))
    (activation,) = match.events_of(Activation)
    assert (activation.action, activation.position.acting) == ("blitz", None)
    assert [(r.position.actions_used, r.position.squares_moved("1")) for r in match.rolls] == [
        ({"move"}, 1),
        ({"blitz"}, 2),
    ]


def test_a_step_that_is_written_again_for_its_reroll_is_one_move():
    asked = result(2, [1], Requirement=3, IsOrderCompleted=0, RequestType=1, ResultType=2)
    again = result(2, [5], Requirement=3, RollStatus=1)
    match = played(step(order(1, STEP, (11, 7), asked)), step(order(1, STEP, (11, 7), again)))
    assert moves(match) == [("1", "step", (12, 7), (11, 7), 1)]
    assert choices(match) == [(0, "team_reroll", "", True)]
    second = match.rolls[1].position
    assert (second.piece("1").square, second.came_from, second.rerolls) == (
        (11, 7),
        (12, 7),
        (1, 2),
    )


@pytest.mark.parametrize("status", [1, 3])
def test_a_skills_reroll_is_used_only_after_the_first_die(status):
    first = result(2, [1], Requirement=3, IsOrderCompleted=0, ResultType=1)
    again = result(2, [5], Requirement=3, RollStatus=status)
    board = {"skills": {1: "(7)"}}
    match = played(step(order(1, STEP, (11, 7), first, again), **board), **board)
    assert choices(match) == [(0, "skill", "dodge", True)]
    assert [roll.position.has_used("1", "dodge") for roll in match.rolls] == [False, True]


@pytest.mark.parametrize(("skills", "cost"), [("()", 3), ("(41)", 0)])
def test_standing_up_and_a_leap_use_their_squares(skills, cost):
    leap = order(1, LEAP, (10, 7), result(36, [4], Requirement=3))
    match = played(step(order(1, STEP, (12, 7)), leap), skills={1: skills}, state={"Status": 1})
    assert moves(match) == [
        ("1", "stand_up", (12, 7), (12, 7), cost),
        ("1", "leap", (12, 7), (10, 7), 2),
    ]


def test_a_chain_push_moves_each_player_and_the_blocker_follows():
    push = order(1, BLOCK, (13, 7), picked(13, (14, 7)), picked(13, (15, 8)))
    match = played(
        step(order(1, BLOCK, (13, 7), block_dice(Requirement=-1, RequestType=5))),
        step(order(1, BLOCK, (13, 7), result(5, (2, 4)))),
        step(push, order(1, BLOCK, (13, 7), picked(14, (13, 7)))),
    )
    assert moves(match) == [
        ("31", "push", (13, 7), (14, 7), 0),
        ("32", "push", (14, 7), (15, 8), 0),
        ("1", "follow_up", (12, 7), (13, 7), 0),
    ]
    assert choices(match) == [(0, "team_reroll", "", False), (1, "block_die", "push", True)]


@pytest.mark.parametrize(("index", "used"), [(0, True), (-1, False)])
def test_a_skill_that_is_offered_is_used_or_declined(index, used):
    prompt = order(1, BLOCK, (13, 7), picked(63, (13, 7), IsOrderCompleted=0))
    match = played(step(prompt), step(tag("RulesEventCoachChoice", IndexChosen=index)))
    assert choices(match) == [(1, "skill", "stand_firm", used)]


def test_an_inaccurate_pass_strays_and_then_bounces():
    throw = order(1, PASS, (5, 5), result(12, [2], Requirement=3, ResultType=1, SubResultType=1))
    stray = order(1, BALL, (7, 6), result(10, (1, 2, 3)), start=(5, 5))
    bounce = order(1, BALL, (8, 6), result(10, [4]), start=(7, 6))
    match = played(step(throw, stray, bounce))
    assert match.rolls[0].position.aim == (5, 5)
    assert [(move.how, move.start, move.to) for move in match.events_of(BallMove)] == [
        ("stray_pass", (12, 7), (7, 6)),
        ("bounce", (7, 6), (8, 6)),
    ]


def test_a_piece_is_as_the_board_has_it():
    match = played(skills={1: "(16,38)"}, state={"Disabled": 1, "Rooted": 1}, Meteo=3)
    position = match.events_of(Activation)[0].position
    piece = position.piece("1")
    assert (piece.strength, piece.agility, piece.armour) == (3, 4, 9)
    assert (piece.skills, piece.distracted, piece.rooted) == ({"two_heads", "guard"}, True, True)
    assert (position.weather, position.piece("2").distracted) == ("rain", False)


def test_a_shadowing_players_move_comes_from_the_board():
    away = order(1, STEP, (11, 7))
    shadow = order(31, 18, (12, 7), result(32, (1, 2)))
    board = {"squares": {1: (11, 7), 31: (12, 7)}}
    match = played(step(away, shadow, **board), step(order(1, STEP, (10, 7)), **board))
    assert moves(match)[1] == ("31", "free", (13, 7), (12, 7), 0)
    assert [(r.side, r.kind, r.dice) for r in match.rolls] == [(0, "shadowing_escape", (1, 2))]


def test_a_player_whom_tentacles_hold_does_not_move():
    match = played(step(order(1, STEP, (11, 7), result(38, (1, 2), ResultType=1))))
    assert (moves(match), match.rolls[0].kind) == ([], "tentacles_escape")


@pytest.mark.parametrize("pro", [2, 5])
def test_pro_is_judged_and_gives_a_new_die_only_if_it_passes(pro):
    asked = result(1, [1], Requirement=2, IsOrderCompleted=0, RequestType=1, ResultType=2)
    tried = result(45, [pro], Requirement=4, ResultType=pro < 4)
    again = result(1, [1], Requirement=2, ResultType=3, RollStatus=5)
    match = played(step(order(1, STEP, (11, 7), asked, tried, again)))
    assert [roll.kind for roll in match.rolls] == ["rush", "pro", "rush"][: 2 + (pro > 3)]
    assert choices(match) == [(0, "skill", "pro", True)]


@pytest.mark.parametrize("target", [1, 2])
def test_a_block_against_ones_own_side_is_listed_as_not_counted(target):
    match = played(step(order(1, BLOCK, SQUARES[target], block_dice())))
    assert (match.rolls, [entry.count for entry in match.not_counted]) == ((), [2])


@pytest.mark.parametrize(("awards", "sides"), [((1, 1), []), ((None, 2), [0]), ((2, None), [1])])
def test_the_toss_and_a_concession(awards, sides):
    row = tag("MatchResult", tag("Row", HomeMVP=awards[0], AwayMVP=awards[1]))
    toss = tag("RulesEventKickOffChoice", ChosingTeam=1)
    match = played(step(toss), tag("ReplayStep", tag("RulesEventGameFinished", row)))
    assert [event.side for event in match.events_of(CoinToss)] == [1]
    assert [event.side for event in match.events_of(Concession)] == sides


def scene_text(name):
    return (SHARED / "cases" / "rules" / f"bb2-{name}.xml").read_bytes()


@needs_shared
@pytest.mark.parametrize(
    ("name", "dice", "target"), [("chainsaw-armour", (4, 3), 6), ("stab", (6, 4), 9)]
)
def test_a_weapons_hit_is_an_armour_roll(name, dice, target):
    match = luckstats.read(scene_text(name))
    armour, injury = match.rolls[-2:]
    assert throws(match)[-2] == (0, "armour", dice, target, "broken", False)
    assert (armour.player, armour.opponent, armour.cause) == ("1", "31", "weapon")
    assert (injury.detail.armour, match.not_counted, match.disagreements) == (armour.index, (), ())


@needs_shared
def test_a_riots_die_is_nobodys():
    match = luckstats.read(scene_text("riot"))
    assert [roll.kind for roll in match.rolls] == ["deviation", "kickoff", "block"]
    assert (match.events_of(KickoffResult)[0].result, match.not_counted) == ("riot", ())


@needs_shared
def test_cells_may_be_in_capitals():
    (block,) = luckstats.read(scene_text("upper-case-cells")).rolls
    assert (block.opponent, block.position.piece("31").square) == ("31", (13, 7))


@needs_shared
@pytest.mark.parametrize(("league", "shown"), [("PERPETUAL_NAME", ""), ("OUR_CUP", "OUR_CUP")])
def test_a_key_is_no_competitions_name(league, shown):
    text = scene_text("competition-keys").replace(b">PERPETUAL_NAME<", f">{league}<".encode())
    assert luckstats.read(text).competition == shown


@cache
def real(number):
    with zipfile.ZipFile(REAL / "bb2" / f"bb2-{number}.bbrz") as archive:
        document = archive.read(archive.namelist()[0])
    return document, luckstats.read(document)


def squares_before_each_activation(document):
    """Straight from the game's boards."""
    board = None
    for each in ElementTree.fromstring(document).iterfind("ReplayStep"):
        if each.find("RulesEventBoardAction[ActionType='42']") is not None:
            yield {
                state.findtext("Id"): tuple(int(state.findtext(f"Cell/{c}") or 0) for c in "xy")
                for state in board.iter("PlayerState")
                if not int(state.findtext("Situation") or 0)
            }
        board = each.find("BoardState")


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 6))
def test_the_moves_of_a_real_drive_lead_to_each_of_the_games_boards(number):
    document, match = real(number)
    ours = []
    for drive in match.drives:
        squares = {}
        for event in drive.events:
            if isinstance(event, Turn) and not squares:
                squares = {piece.player: piece.square for piece in event.position.pieces}
            elif isinstance(event, Move | Departure) and squares:
                squares[event.player] = event.to if isinstance(event, Move) else None
            elif isinstance(event, Activation):
                ours.append({player: square for player, square in squares.items() if square})
    assert ours == list(squares_before_each_activation(document))


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 6))
def test_cutting_a_real_replay_short_changes_nothing_before_the_cut(number):
    document, whole = real(number)
    ends = [found.end() for found in re.finditer(b"</ReplayStep>", document)]
    for end in ends[43:300:37]:
        cut = luckstats.read(document[:end] + b"</Replay>")
        pairs = [*zip(cut.rolls, whole.rolls, strict=False)]
        for ours, theirs in zip(cut.events, whole.events, strict=False):
            if hasattr(ours, "position"):
                pairs.append((ours, theirs))
            else:
                assert ours == theirs
        assert all(ours.position == theirs.position for ours, theirs in pairs)
