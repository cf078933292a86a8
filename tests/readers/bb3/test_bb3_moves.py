"""Blood Bowl 3's activations, moves, choices and flights."""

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
    Fans,
    KickoffResult,
    Move,
    RollOff,
    Turn,
)
from luckstats.readers import containers
from luckstats.readers.bb3.pitch import Pitch
from tests.support.helpers import REAL, SHARED, needs_shared, real_names
from tests.support.simulator import bb3
from tests.support.simulator.markup import tag

THROWER, MATE, MARKER = 1, 2, 37
SQUARES = {THROWER: (10, 7), MATE: (10, 8), MARKER: (11, 7)}
MOVE, BLITZ, PASS = 1, 3, 4
DO_MOVE = tag("ResultDoMove")


def cell(name, square):
    return tag(name, X=square[0], Y=square[1])


def roster(*ids, skills=()):
    figures = [
        tag("PlayerCharacteristic", Characteristic=code, Value=value)
        for code, value in enumerate((6, 3, 2, 4, 9))
    ]
    innate = tag("InnateSkills", *(f"<InnateSkillsItem>{s}</InnateSkillsItem>" for s in skills))
    players = (tag("PlayerData", tag("Characteristics", *figures), innate, Id=id) for id in ids)
    return tag("TeamRoster", tag("Players", *players))


def team(*ids):
    players = (
        tag("PlayerState", cell("Cell", SQUARES[id]), Id=id, CanAct=1, TackleZone=1) for id in ids
    )
    return tag("TeamState", tag("ListPitchPlayers", *players), GameTurn=1, RerollNumber=2)


def played(*events, skills=(), options=""):
    """Home's first turn, in which the thrower has the ball."""
    board = tag(
        "BoardState",
        tag("ListTeams", team(THROWER, MATE), team(MARKER)),
        tag("Ball", cell("Cell", SQUARES[THROWER]), IsHeld=1),
        CurrentPhase=5,
    )
    gamers = tag("GamersInfos", tag("GamerInfos", Slot=0), tag("GamerInfos", Slot=1))
    document = tag(
        "Replay",
        tag("GameOptions", tag("RulesOptions", options)),
        tag("NotificationGameJoined", tag("GameInfos", gamers)),
        tag("Rosters", roster(THROWER, MATE, skills=skills), roster(MARKER)),
        tag("ReplayStep", tag("EventNewGamePhase", Phase=5), board),
        tag("ReplayStep", *events),
    )
    return luckstats.read(document.encode())


def step(step_type, start, to, *messages, player=THROWER, state=3, **fields):
    cells = cell("CellFrom", start), cell("CellTo", to)
    header = tag("PlayerStep", *cells, PlayerId=player, StepType=step_type, State=state, **fields)
    return bb3.sequence(header, *messages)


def declare(action, *messages, player=THROWER):
    square = SQUARES[player]
    return step(0, square, square, tag("ResultUseAction", Action=action), *messages, player=player)


def check(roll_type, die, name="ResultRoll", **how):
    return bb3.roll(name, roll_type, [die], 3, die >= 3, **how)


def skill(player, code, used=1):
    return tag("ResultSkillUsage", PlayerId=player, Skill=code, Used=used)


def effect(name, id, player=None):
    return tag(name, tag("Effect", EffectId=id), PlayerId=player)


def moves(match):
    return [(m.player, m.how, m.start, m.to, m.squares) for m in match.events_of(Move)]


def flights(match):
    return [(move.how, move.start, move.to) for move in match.events_of(BallMove)]


def test_fans_are_counted_apart_from_the_staff_in_a_roll_off():
    def roll(name, die, bonuses):
        added = (tag("Modifier", ModifierType=code, Value=by) for code, by in bonuses.items())
        return tag(name, tag("Modifiers", *added), tag("Dice", tag("Die", Value=die)))

    rolls = tag("Rolls", roll("ResultRoll", 6, {41: 5, 43: 2}), roll("ResultRoll", 1, {41: 2}))
    match = played(
        tag("EventFanFactor", roll("HomeRoll", 3, {33: 2}), roll("AwayRoll", 1, {33: 1})),
        tag("EventCheeringFans", tag("RollOff", rolls)),
    )
    assert [(fans.side, fans.bonus) for fans in match.events_of(Fans)] == [(0, 5), (1, 2)]
    assert [(each.dice, each.staff) for each in match.events_of(RollOff)] == [((6, 1), (2, 0))]


def test_a_step_that_is_written_again_after_a_question_is_one_move():
    question = tag("QuestionTeamRerollUsage", check(2, 1, "RollInfos"))
    again = tag("ResultTeamRerollUsage", Used=1), check(2, 5, status=2), DO_MOVE
    match = played(
        declare(MOVE), step(1, (10, 7), (9, 6), question, state=1), step(1, (10, 7), (9, 6), *again)
    )
    assert moves(match) == [("1", "step", (10, 7), (9, 6), 1)]
    for roll, rerolls in zip(match.rolls, (2, 1), strict=True):
        position = roll.position
        assert (position.came_from, position.squares_moved("1")) == ((10, 7), 1)
        assert (position.ball, position.rerolls[0]) == ((9, 6), rerolls)
    assert [(c.what, c.used, c.after) for c in match.events_of(Choice)] == [
        ("team_reroll", True, 1)
    ]


def test_a_blitz_pays_for_its_block_once_and_the_defender_picks_an_uphill_die():
    dice = tag("Dice", tag("Die", DieType=2, Value=4), tag("Die", DieType=2, Value=2))
    rolled = tag("RolledDiceIndexes", "<I>0</I><I>1</I>")
    push = tag(
        "ResultPushBack", cell("CellFrom", (11, 7)), cell("CellTo", (12, 7)), PushedPlayerId=MARKER
    )
    outcome = tag("ResultBlockOutcome", tag("Pushbacks", push), Outcome=4, Follow=1)
    picked = tag("ResultBlockRoll", tag("Die", DieType=2, Value=2))
    match = played(
        declare(BLITZ),
        step(6, (10, 7), (11, 7), tag("QuestionBlockDice", dice, rolled), state=1, TargetId=MARKER),
        step(6, (10, 7), (11, 7), picked, push, state=1, TargetId=MARKER),
        step(6, (10, 7), (11, 7), outcome, TargetId=MARKER),
    )
    assert moves(match) == [
        ("1", "blitz_block", (10, 7), (10, 7), 1),
        ("37", "push", (11, 7), (12, 7), 0),
        ("1", "follow_up", (10, 7), (11, 7), 0),
    ]
    assert [(c.side, c.name) for c in match.events_of(Choice)] == [(1, "push")]


@pytest.mark.parametrize(("skills", "squares"), [((), 3), ((41,), 0)])
def test_standing_up_is_free_with_jump_up(skills, squares):
    stand = step(7, (10, 7), (10, 7), tag("ResultNoRollSuccess"))
    match = played(declare(MOVE), stand, skills=skills)
    assert moves(match) == [("1", "stand_up", (10, 7), (10, 7), squares)]


def test_a_jump_uses_two_squares_and_shadowing_uses_none():
    match = played(
        declare(MOVE),
        step(12, (10, 7), (10, 9), check(29, 4), DO_MOVE),
        step(27, (11, 7), (10, 7), check(73, 6), DO_MOVE, player=MARKER),
    )
    assert moves(match) == [("1", "leap", (10, 7), (10, 9), 2), ("37", "free", (11, 7), (10, 7), 0)]
    assert match.rolls[1].position.piece("37").square == (11, 7)


def test_a_skill_that_the_roll_called_for_is_not_in_its_position():
    dodge = step(1, (10, 7), (9, 6), skill(MARKER, 57), skill(MARKER, 34), check(2, 1), DO_MOVE)
    match = played(declare(MOVE), dodge, declare(MOVE, player=MATE))
    before, after = match.rolls[0].position, match.events_of(Activation)[-1].position
    assert (before.skills_used, before.piece("37").square) == (frozenset(), (11, 7))
    assert after.skills_used == {("37", "tackle"), ("37", "diving_tackle")}
    assert (after.piece("37").state, after.piece("37").square) == ("prone", (10, 7))


def test_a_stray_pass_keeps_the_square_that_it_was_aimed_at():
    scatter = bb3.roll("ResultRoll", 8, [(1, 8), (1, 7), (1, 5)], new=False)
    match = played(declare(PASS), step(11, (10, 7), (16, 4), check(5, 2), scatter, state=2))
    assert (match.rolls[0].position.aim, match.rolls[0].position.carrier) == ((14, 6), "1")
    assert flights(match) == [("stray_pass", (10, 7), (16, 4))]


@pytest.mark.parametrize(
    ("action", "step_type", "carrier", "ball_moves"),
    [(PASS, 11, None, [("pass", (10, 7), (10, 8))]), (16, 32, "1", [])],
)
def test_a_catch_follows_a_pass_and_a_bomb_leaves_the_ball(action, step_type, carrier, ball_moves):
    match = played(
        declare(action),
        step(step_type, (10, 7), (10, 8), check(5, 6), TargetId=MATE),
        step(4, (10, 8), (10, 8), check(7, 6), player=MATE),
    )
    position = match.rolls[1].position
    assert (position.flight, position.carrier, flights(match)) == ("pass", carrier, ball_moves)


def test_a_kickoff_its_result_and_its_free_move():
    deviation = bb3.roll("ResultRoll", 26, [(1, 7), 3], new=False)
    match = played(
        tag("EventQuestionKickingChoice", GamerId="coach-id-4"),
        step(10, (11, 7), (4, -1), deviation, player=MARKER),
        tag("EventKickOffTable", tag("Dice", tag("Die", Value=4), tag("Die", Value=5)), Event=7),
        tag("EventQuickSnapMove", cell("CellTo", (9, 9)), PlayerId=MATE),
    )
    assert [toss.side for toss in match.events_of(CoinToss)] == [1]
    assert flights(match) == [("kick", (4, 2), None)]
    assert [(e.side, e.result) for e in match.events_of(KickoffResult)] == [(1, "quick_snap")]
    assert moves(match) == [("2", "free", (10, 8), (9, 9), 0)]


def test_pieces_are_as_they_are_now():
    match = played(
        declare(MOVE, effect("ResultAddPlayerEffect", 44, THROWER)),
        effect("EventAddPlayerEffect", 45, MATE),
        effect("EventAddPlayerEffect", 12, MATE),
        tag("EventWeatherRoll", Weather=3),
        declare(MOVE, player=MATE),
        effect("EventEndPlayerEffect", 44, THROWER),
        declare(MOVE, player=MARKER),
        skills=(1008, 16),
    )
    first, second, third = (event.position for event in match.events_of(Activation))
    thrower = first.piece("1")
    assert (thrower.strength, thrower.agility, thrower.passing, thrower.armour) == (3, 2, 4, 9)
    assert (thrower.skills, thrower.skill_value("loner", 4)) == ({"loner", "two_heads"}, 3)
    assert [each.piece("1").distracted for each in (first, second, third)] == [False, True, False]
    assert [(p.piece("2").rooted, p.piece("2").movement, p.weather) for p in (first, second)] == [
        (False, 6, "nice"),
        (True, 5, "rain"),
    ]


@pytest.mark.parametrize("option", ["FlagOverTime", "FlagPenalties"])
def test_overtime_is_an_option(option):
    match = played(options=f"<Option>{option}</Option>")
    assert match.turns[0].position.overtime_if_drawn == (option == "FlagOverTime")


@pytest.mark.parametrize(("status", "conceded"), [(1, [1]), (0, [])])
def test_a_concession(status, conceded):
    coaches = tag("GamerEndMatchStatus"), tag("GamerEndMatchStatus", EndStatus=1)
    end = tag("EventMatchEnd", tag("GamersEndMatchStatus", *coaches), MatchCompletionStatus=status)
    assert [event.side for event in played(end).events_of(Concession)] == conceded


def test_all_of_a_bites_damage_is_the_victims_even_after_a_question():
    injury = bb3.roll("ResultInjuryRoll", 11, [6, 6], outcome=4, new=None)
    casualty = bb3.roll("ResultCasualtyRoll", 12, [(4, 13), 2], new=None)
    match = played(
        declare(MOVE),
        step(34, (10, 7), (10, 8), tag("ResultBite", VictimId=MATE), injury, state=1),
        step(34, (10, 7), (10, 8), casualty, check(46, 5)),
    )
    assert [(roll.kind, roll.player or roll.opponent) for roll in match.rolls] == [
        ("injury", "2"),
        ("casualty", "2"),
        ("regeneration", "2"),
    ]
    assert match.rolls[-1].position.piece("1").state == "standing"


@needs_shared
def test_the_thrall_is_hurt_by_a_team_mate():
    match = luckstats.read(SHARED / "cases" / "rules" / "bb3-bite.xml")
    thrall = next(player.id for player in match.players if player.name == "Thrall")
    assert (match.rolls[-1].opponent, match.rolls[-1].cause) == (thrall, "team_mate")
    assert [event.player for event in match.events_of(Departure)] == [thrall]


every_real_replay = pytest.mark.parametrize("name", real_names("bb3"))


@cache
def real(name):
    document = containers.unwrap((REAL / name).read_bytes())
    return document, luckstats.read(document)


@needs_shared
@pytest.mark.slow
@every_real_replay
def test_following_the_messages_gives_the_games_own_boards(name, monkeypatch):
    document, followed = real(name)
    monkeypatch.setattr(Pitch, "_agrees_with", lambda *_: False)  # so every board is read
    assert luckstats.read(document) == followed


@needs_shared
@pytest.mark.slow
@every_real_replay
def test_the_movement_used_is_the_games_own_count(name, monkeypatch):
    """A board gives the squares and the rushes that the acting player has left."""
    show, counts = Pitch.show, []

    def compare(pitch, board):
        show(pitch, board)
        position = pitch._recorder.timeline.position()
        fields = ElementTree.fromstring(board._part)
        for state in fields.iter("PlayerState"):
            left = sum(int(state.findtext(field) or 0) for field in ("MovePoint", "Gfi"))
            acting = position and state.findtext("Id") == position.acting
            # The game charges a prone player for standing up before they have done so.
            upright = acting and state.findtext("CanAct") and not state.findtext("Status")
            if upright and fields.findtext("IsStable"):
                piece = position.piece(position.acting)
                allowed = piece.movement + 2 + ("sprint" in piece.skills)
                counts.append((position.squares_moved(piece.player), allowed - left))

    document, _ = real(name)
    monkeypatch.setattr(Pitch, "show", compare)
    luckstats.read(document)
    assert len(counts) > 50
    assert [count for count in counts if count[0] != count[1]] == []


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", real_names("bb3")[::4])
def test_cutting_a_real_replay_changes_no_event_before_the_cut(name):
    document, whole = real(name)
    root = ElementTree.fromstring(document)
    for share in (0.7, 0.4):
        del root[int(len(root) * share) :]
        cut = luckstats.read(ElementTree.tostring(root))
        assert cut.events_of(Turn)
        assert cut.events == whole.events[: len(cut.events)]
        positions = [roll.position for roll in whole.rolls]
        assert [roll.position for roll in cut.rolls] == positions[: len(cut.rolls)]
