"""Activations, moves, choices and the ball's flight, in made-up scenes and in real replays."""

import gzip
import json

import pytest

import luckstats
from luckstats.model import (
    Activation,
    BallMove,
    Choice,
    CoinToss,
    Concession,
    Kickoff,
    KickoffResult,
    Move,
    Touchdown,
    Turn,
)
from tests.support.fumbbl_scenes import (
    HITTER,
    MATE,
    OTHER,
    VICTIM,
    acts,
    block,
    change,
    check,
    command,
    hit,
    of_kind,
    played,
    report,
)
from tests.support.helpers import REAL, needs_shared, real, real_names


def state(player, code):
    return change("fieldModelSetPlayerState", player, code)


def goes(player, x, y):
    return change("fieldModelSetPlayerCoordinate", player, [x, y])


def count(squares):
    return change("actingPlayerSetCurrentMove", None, squares)


def select(action, player=HITTER, *more):
    chosen = change("actingPlayerSetPlayerId", None, player)
    return command(acts(player, action), chosen, state(player, 258), *more)


def put_down(code, player=HITTER):
    return command(state(player, code), change("actingPlayerSetPlayerId", None, None))


def ball(x, y, *, loose):
    return command(
        change("fieldModelSetBallCoordinate", None, [x, y]),
        change("fieldModelSetBallMoving", None, loose),
    )


def dialog(name, **fields):
    return change("gameSetDialogParameter", None, {"dialogId": name, **fields})


def moves(match):
    return [(move.player, move.how, move.to, move.squares) for move in match.events_of(Move)]


def flights(match):
    return [(move.how, move.start, move.to) for move in match.events_of(BallMove)]


def test_only_the_action_that_was_played_is_an_activation():
    match = played(
        select("move", MATE),
        put_down(257, MATE),
        select("passMove"),
        select("foulMove"),
        command(count(1), goes(HITTER, 12, 6)),
    )
    (activation,) = match.events_of(Activation)
    assert (activation.player, activation.action) == (HITTER, "foul")
    assert activation.position.piece(HITTER).square == (12, 7)


def test_a_blitz_from_the_ground():
    match = played(
        state(HITTER, 259),
        select("blitzMove", HITTER, count(3)),
        command(count(4), goes(HITTER, 12, 6)),
        command(count(6), goes(HITTER, 14, 6)),
        check("leapRoll", 5, 3),
        count(7),
        *block(3),
        goes(VICTIM, 12, 8),
        goes(HITTER, 13, 7),
    )
    assert moves(match) == [
        (HITTER, "stand_up", (12, 7), 3),
        (HITTER, "step", (12, 6), 1),
        (HITTER, "leap", (14, 6), 2),
        (HITTER, "blitz_block", (14, 6), 1),
        (VICTIM, "push", (12, 8), 0),
        (HITTER, "follow_up", (13, 7), 0),
    ]
    assert match.events_of(Activation)[0].position.piece(HITTER).state == "prone"
    leap, thrown = (roll.position for roll in match.rolls)
    assert (leap.came_from, leap.squares_moved(HITTER)) == ((12, 6), 6)
    assert thrown.squares_moved(HITTER) == 7


@pytest.mark.parametrize(("skills", "cost"), [([], 3), (["Jump Up"], 0)])
def test_only_standing_up_is_an_activation(skills, cost):
    match = played(state(HITTER, 259), select("standUp"), put_down(1), skills={HITTER: skills})
    assert len(match.events_of(Activation)) == 1
    assert moves(match) == [(HITTER, "stand_up", (12, 7), cost)]


def test_a_leap_to_the_next_square_costs_two():
    leaping = change("actingPlayerSetLeaping", None, True)
    match = played(select("move"), leaping, command(count(2), goes(HITTER, 12, 6)))
    assert moves(match) == [(HITTER, "leap", (12, 6), 2)]


def test_a_move_becomes_a_blitz_whose_block_needs_a_rush():
    match = played(
        select("move"),
        command(count(1), goes(HITTER, 12, 6)),
        change("actingPlayerSetPlayerAction", None, "blitz"),
        command(check("goForItRoll", 3, 2), count(2)),
    )
    assert [event.action for event in match.events_of(Activation)] == ["blitz"]
    assert [(move.how, move.after) for move in match.events_of(Move)][-1] == ("blitz_block", 0)
    assert match.rolls[0].position.squares_moved(HITTER) == 2


def test_taking_root_uses_no_movement():
    rooted = command(count(6), state(HITTER, 258 | 0x400))
    match = played(select("blitzMove"), rooted, state(VICTIM, 257 | 0x200), *block(3))
    at = match.rolls[0].position
    assert (moves(match), at.piece(HITTER).rooted, at.piece(VICTIM).distracted) == ([], True, True)


def test_a_push_into_the_crowd_is_one_move():
    crowd = hit(None, (2, 2), how="crowdpush", state=4)
    match = played(select("block"), *block(3), crowd, crowd | {"skipInjuryParts": "ARMOUR"})
    assert moves(match) == [(VICTIM, "push", None, 0)]


def test_a_move_out_of_turn_is_free():
    match = played(
        change("gameSetTurnMode", None, "passBlock"),
        select("move", OTHER),
        command(count(1), goes(OTHER, 14, 8)),
    )
    assert (moves(match), match.events_of(Activation)) == ([(OTHER, "free", (14, 8), 0)], ())


def test_rerolls_taken_and_declined():
    offer = dialog("reRoll", playerId=HITTER, teamReRollOption=True)
    match = played(
        select("blitzMove"),
        check("dodgeRoll", 1, 3),
        report("reRoll", playerId=HITTER, reRollSource="Dodge"),
        check("dodgeRoll", 4, 3),
        check("goForItRoll", 1, 2),
        offer,
        report("reRoll", playerId=HITTER, reRollSource="Team ReRoll"),
        report("reRoll", playerId=HITTER, reRollSource="Loner", roll=4, successful=True),
        check("goForItRoll", 2, 2),
        *block(2)[:2],
        dialog("blockRollProperties", reRollProperties=["TRR"]),
        block(2)[2],
        report("skillUse", playerId=VICTIM, skill="Wrestle", used=False),
    )
    assert [(c.side, c.what, c.name, c.used) for c in match.events_of(Choice)] == [
        (0, "skill", "dodge", True),
        (0, "team_reroll", "", True),
        (0, "team_reroll", "", False),
        (0, "block_die", "both_down", True),
        (1, "skill", "wrestle", False),
    ]
    assert [roll.position.has_used(HITTER, "dodge") for roll in match.rolls[:2]] == [False, True]


def thrown_at_the_mate(die):
    aim = change("gameSetPassCoordinate", None, [11, 7])
    thrown = check("passRoll", die, 4)
    return ball(12, 7, loose=False), select("passMove"), aim, thrown, ball(11, 7, loose=True)


def test_a_pass_is_dropped_and_bounces():
    bounce = report("scatterBall", directionArray=["North"])
    match = played(*thrown_at_the_mate(5), check("catchRoll", 1, 3, MATE), bounce)
    assert flights(match) == [("pass", (12, 7), (11, 7)), ("bounce", (11, 7), (11, 6))]
    thrown, catch = (roll.position for roll in match.rolls)
    assert (thrown.aim, thrown.flight, catch.flight) == ((11, 7), None, "pass")
    assert match.events_of(BallMove)[0].position.carrier == HITTER


def test_a_pass_goes_astray():
    scatter = report("scatterBall", directionArray=["North", "North", "West"])
    assert flights(played(*thrown_at_the_mate(2), scatter)) == [("stray_pass", (12, 7), (10, 5))]


def test_a_halved_kick_its_result_and_the_coin():
    kick = {"ballCoordinateEnd": [4, 15], "scatterDirection": "South", "rollScatterDistance": 4}
    halved = report("skillUse", playerId=MATE, skill="Kick", used=True)
    match = played(
        report("receiveChoice", teamId="Away"),
        report("kickoffScatter", **kick),
        command(halved, change("fieldModelSetBallCoordinate", None, [4, 13])),
        report("kickoffResult", kickoffResult="Time-out", kickoffRoll=[1, 2]),
        change("teamResultSetConceded", "home", True),
        rules="2020",
    )
    assert flights(match) == [("kick", (4, 11), None), ("kick", (4, 11), (4, 13))]
    assert [event.result for event in match.events_of(KickoffResult)] == ["time_out"]
    assert [e.side for kind in (CoinToss, Concession) for e in match.events_of(kind)] == [1, 0]


def test_the_weather_and_overtime():
    rain = report("weather", weather="Pouring Rain")
    match = played(acts(), *block(3), rain, *block(3), options={"overtime": "true"})
    positions = [roll.position for roll in match.rolls]
    assert [(at.weather, at.overtime_if_drawn) for at in positions] == [
        ("nice", True),
        ("rain", True),
    ]


def test_cheering_fans_help_one_block():
    cheer = report("cheeringFans", teamIdsAdditionalAssist=["Home"])
    kickoff = report("kickoffResult"), cheer, report("turnEnd")
    next_turn = change("turnDataSetTurnNr", "home", 4)
    match = played(*kickoff, next_turn, acts(), *block(3), acts(MATE), *block(3))
    skills = [roll.position.piece(MATE).skills for roll in of_kind(match, "block")]
    assert skills == [{"cheering_fans"}, set()]
    assert not any(player.skills for player in match.players)


# Real replays

some_real_replays = pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name == "fumbbl/2020-1.gz" else pytest.mark.slow)
        for name in real_names("fumbbl")
    ],
)


def parsed(name):
    return json.loads(gzip.decompress((REAL / name).read_bytes()))


@needs_shared
@some_real_replays
def test_replaying_the_moves_gives_the_games_next_position(name):
    squares, compared = None, 0
    for event in real(name).events:
        if isinstance(event, Kickoff):
            squares = None
        elif isinstance(event, Move) and squares:
            assert squares[event.player] == event.start
            squares[event.player] = event.to
        elif isinstance(event, Turn | Activation | Touchdown):
            now = {piece.player: piece.square for piece in event.position.pieces if piece.square}
            if squares:
                assert now.items() <= squares.items()
                compared += 1
            squares = now
    assert compared > 20


@needs_shared
@some_real_replays
def test_movement_used_is_the_games_own_count(name):
    ours, used = [], 0
    for event in real(name).events:
        if isinstance(event, Activation):
            used = 0
        elif isinstance(event, Move):
            used += event.squares
            if event.how in ("step", "leap"):
                ours.append((list(event.to), used))
    theirs, mode = [], ""
    for entry in parsed(name)["gameLog"]["commandArray"]:
        changes = (entry.get("modelChangeList") or {}).get("modelChangeArray", ())
        values = {each["modelChangeId"]: each.get("modelChangeValue") for each in changes}
        mode = values.get("gameSetTurnMode", mode)
        step = values.get("fieldModelSetPlayerCoordinate"), values.get("actingPlayerSetCurrentMove")
        if all(step) and mode in ("regular", "blitz"):
            theirs.append(step)
    assert ours == theirs != []


@needs_shared
@some_real_replays
def test_cutting_a_replay_short_changes_no_event_before_the_cut(name):
    whole, replay = real(name), parsed(name)
    commands = replay["gameLog"]["commandArray"]
    for _ in range(2):
        del commands[len(commands) // 3 :]
        events = luckstats.read(json.dumps(replay).encode()).events
        assert events == whole.events[: len(events)] != ()
