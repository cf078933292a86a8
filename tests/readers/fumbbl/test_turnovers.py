"""FUMBBL never says that a turn ended in a turnover, so these try the rules that tell."""

import pytest

import luckstats
from luckstats.model import Turnover
from luckstats.readers.logs.roll_log.writer import write
from tests.support.fumbbl_scenes import (
    HITTER,
    MATE,
    VICTIM,
    acts,
    block,
    change,
    check,
    hit,
    played,
    report,
    uses,
)
from tests.support.helpers import SHARED, log, needs_shared

END = report("turnEnd")


def ball_at(x, y=7, *, loose=False):
    return (
        change("fieldModelSetBallCoordinate", None, [x, y]),
        change("fieldModelSetBallMoving", None, loose),
    )


def endings(match):
    return [
        (event.cause, None if event.roll is None else match.rolls[event.roll].kind)
        for event in match.events_of(Turnover)
    ]


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ttm-failed-landing-2025.json", []),
        ("own-player-chain-pushed-into-crowd.json", [("other", "block")]),
        ("punt-lands-on-the-ground.json", []),
        ("kickback.json", [("failed_roll", "chainsaw")]),
        ("ttm-hits-opponent.json", [("other", "throw_team_mate")]),
        ("safe-pass.json", []),
        ("jump-diving-tackle.gz", [("failed_roll", "leap")]),
        ("swift-as-the-breeze.gz", []),
    ],
)
def test_the_scenes(name, expected):
    match = luckstats.read(SHARED / "cases" / "rules" / name)
    assert endings(match) == expected
    assert len(endings(luckstats.read(write(match).encode()))) == len(expected)


@needs_shared
@pytest.mark.parametrize("name", ["carrier-landing.json", "secure-the-ball.json"])
def test_the_scenes_whose_last_roll_risks_the_turn(name):
    assert luckstats.read(SHARED / "cases" / "rules" / name).rolls[-1].if_failed == "turnover"


@pytest.mark.parametrize(
    ("option", "broken", "ends"),
    [
        (None, False, True),
        ("kickbackAvBreak", False, False),
        ("kickbackAvBreak", True, True),
        ("never", True, False),
    ],
)
def test_a_league_chooses_when_a_kickback_ends_the_turn(option, broken, ends):
    dice = ((6, 6), (1, 2)) if broken else ((1, 2),)
    kickback = check("chainsawRoll", 1, 2), hit(*dice, how="chainsaw", victim=HITTER)
    match = played(acts(), *kickback, END, options={"chainsawTurnover": option} if option else {})
    assert endings(match) == [("failed_roll", "chainsaw")] * ends


@pytest.mark.parametrize(
    ("victim", "option", "ends"), [(VICTIM, "true", 1), (VICTIM, "false", 0), (MATE, "false", 1)]
)
def test_a_thrown_player_who_lands_on_someone(victim, option, ends):
    throw = check("throwTeamMateRoll", 5, 2), hit((1, 2), how="ttmHitPlayer", victim=victim)
    match = played(acts(), *throw, END, options={"endTurnWhenHittingAnyPlayerWithTtm": option})
    assert len(endings(match)) == ends


@pytest.mark.parametrize(("rules", "ends"), [("2016", 0), ("2020", 0), ("2025", 1)])
@pytest.mark.parametrize("lead_up", [block(3), (check("throwTeamMateRoll", 5, 2),)])
def test_an_own_player_in_the_crowd(rules, ends, lead_up):
    surfed = hit(None, (2, 3), how="crowdpush", victim=MATE, by=None)
    assert len(endings(played(acts(), *lead_up, surfed, END, rules=rules))) == ends


@pytest.mark.parametrize(
    ("rules", "victim", "ends"),
    [
        ("2016", MATE, 1),
        ("2020", MATE, 0),
        ("2020", HITTER, 1),
        ("2025", MATE, 1),
        ("2025", VICTIM, 0),
    ],
)
def test_a_bomb_that_hits_its_own_side(rules, victim, ends):
    bomb = check("passRoll", 2, 4, bomb=True), hit((1, 2), how="bomb", victim=victim)
    assert len(endings(played(acts(action="throwBomb"), *bomb, END, rules=rules))) == ends


@pytest.mark.parametrize(("rules", "risk"), [("2016", "turnover"), ("2020", "play_on")])
def test_catching_a_bomb_risks_the_turn_where_bombs_knock_down(rules, risk):
    match = played(acts(action="throwBomb"), check("catchRoll", 5, 3, MATE, bomb=True), rules=rules)
    assert match.rolls[0].if_failed == risk


@pytest.mark.parametrize(("rules", "seen"), [("2016", "armour"), ("2020", "injury")])
def test_which_of_a_sneaky_gits_doubles_the_referee_sees(rules, seen):
    foul = hit((6, 6), (2, 2), how="foul"), report("referee", foulingPlayerBanned=True)
    match = played(acts(action="foul"), *foul, END, rules=rules, skills={HITTER: ["Sneaky Git"]})
    assert endings(match) == [("sending_off", seen)]


def test_a_double_that_a_sneaky_git_hides_is_no_bad_luck():
    foul = acts(action="foul"), hit((2, 2), how="foul"), END
    second = acts(MATE, "move"), check("dodgeRoll", 1, 4, MATE), END
    match = played(*foul, *second, skills={HITTER: ["Sneaky Git"]})
    assert luckstats.score(match).sides[0].box.turnovers.expected == pytest.approx(1 / 2)


PUNT = report("puntDistanceRoll", roll=5)
PLACED = uses("Safe Pair Of Hands", "placeBall")


@pytest.mark.parametrize(
    ("items", "rules", "ends"),
    [
        ((PUNT, *ball_at(17, loose=True)), "2025", 0),
        ((PUNT, *ball_at(13)), "2025", 1),
        ((PUNT, report("throwIn"), *ball_at(17, loose=True)), "2025", 1),
        ((report("fumblerooskie", used=True), *ball_at(12, 6, loose=True)), "2020", 0),
        ((*block(2), PLACED, *ball_at(12, 6, loose=True)), "2025", 0),
        ((*block(2), PLACED, *ball_at(12, 6, loose=True)), "2020", 1),
        ((*block(2), *ball_at(12, 6, loose=True)), "2025", 1),
        ((report("wizardUse"), *ball_at(12, 6, loose=True)), "2020", 0),
    ],
)
def test_a_ball_that_leaves_its_carrier(items, rules, ends):
    wrestles = [uses("Wrestle", "bringDownOpponent")] * (items[0]["reportId"] == "block")
    items = (*items[:3], *wrestles, *items[3:])
    match = played(*ball_at(12), acts(), *items, END, rules=rules, skills={HITTER: ["Wrestle"]})
    assert len(endings(match)) == ends


@pytest.mark.parametrize(
    ("roll", "use"), [("dodgeRoll", "Dodge"), ("leapRoll", "Jump"), ("goForItRoll", "Rush")]
)
def test_a_roll_that_is_passed_without_its_modifiers(roll, use):
    saved = check(roll, 3, 5), uses("Swift As The Breeze", f"pass{use}WithoutModifiers")
    match = played(acts(action="move"), *saved, END)
    assert (match.rolls[0].outcome, endings(match)) == ("failed", [])
    again = played(acts(action="move"), *saved, check(roll, 1, 5), END)
    assert [each.turnover for each in again.rolls] == [False, True]


def test_dropping_a_ball_that_the_side_never_held_is_no_turnover():
    stab = hit((6, 6), (1, 2), how="stab")
    dropped = *ball_at(12, loose=True), check("catchRoll", 1, 4), *ball_at(12, 6, loose=True)
    assert endings(played(*ball_at(13), acts(), stab, *dropped, END)) == []


def test_a_typed_log_counts_by_the_same_rules():
    rows = "A,dodge,1,3", "A,steady footing,6,6", "A,rush,1,2", "B,dodge,4,3"
    assert luckstats.score(luckstats.read(log(*rows).encode())).sides[0].box.turnovers.count == 1
