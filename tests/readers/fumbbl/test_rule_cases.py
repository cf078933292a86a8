"""The FUMBBL scenes in ../shared/cases/rules, and others of their kinds.

Those that are only about whether a turn ended are in test_turnovers.py.
"""

import gzip
import json

import pytest

import luckstats
from luckstats.model import Turnover
from tests.support.fumbbl_scenes import (
    HITTER,
    MATE,
    OTHER,
    VICTIM,
    acts,
    block,
    change,
    check,
    document,
    hit,
    of_kind,
    played,
    report,
    uses,
)
from tests.support.helpers import SHARED, needs_shared

CASES = SHARED / "cases" / "rules"


def case(name):
    match = luckstats.read(CASES / name)
    assert (match.not_counted, match.disagreements, match.notices) == ((), (), ())
    return match


def read(fields):
    return luckstats.read(json.dumps(fields).encode())


@needs_shared
def test_a_thrown_player_lands_with_the_ball():
    (landing,) = of_kind(case("carrier-landing.json"), "landing")
    assert (landing.position.carrier, landing.position.ball) == (MATE, (18, 7))
    assert landing.if_failed != "play_on"


@needs_shared
def test_diving_tackle_overturns_a_jump():
    (leap,) = of_kind(case("jump-diving-tackle.gz"), "leap")
    assert (leap.outcome, leap.detail.overturned, leap.turnover) == ("passed", True, True)


def test_diving_tackle_overturns_only_the_roll_that_it_followed():
    match = played(
        acts(action="move"),
        check("dodgeRoll", 4, 3),
        check("leapRoll", 4, 4),
        uses("Diving Tackle", "stopOpponent", VICTIM),
        hit((2, 3), how="dropLeap", victim=HITTER, by=VICTIM),
    )
    assert [roll.detail.overturned for roll in match.rolls[:2]] == [False, True]


@needs_shared
def test_swift_as_the_breeze_is_no_turnover():
    match = case("swift-as-the-breeze.gz")
    assert [roll.outcome for roll in of_kind(match, "dodge")] == ["failed"]
    assert not match.events_of(Turnover)


@needs_shared
def test_a_zapped_player_is_a_frog():
    match = case("zapped-frog.gz")
    (armour,), (injury,) = of_kind(match, "armour"), of_kind(match, "injury")
    assert of_kind(match, "block")[0].outcome == "push"
    assert (armour.odds["broken"].ways, injury.outcome) == (30, "ko")
    frog = armour.position.piece(VICTIM)
    assert (frog.movement, frog.strength, frog.armour, "block" in frog.skills) == (5, 1, 5, False)
    assert [player.skills for player in match.players if player.id == VICTIM] == [{"block"}]


@pytest.mark.parametrize("rules", ["2016", "2020", "2025"])
def test_a_frog_changes_back(rules):
    def becomes(name):
        return {"netCommandId": name, "playerId": VICTIM, "reportList": None}

    knocked_down = acts(), *block(6), hit((1, 2))
    zap, unzap = becomes("serverZapPlayer"), becomes("serverUnzapPlayer")
    match = played(zap, *knocked_down, unzap, *knocked_down, rules=rules)
    assert [roll.target for roll in of_kind(match, "armour")] == [5, 9]


@needs_shared
def test_a_frog_on_the_final_roster_keeps_their_dice():
    match = case("frog-at-the-end.gz")
    assert [(r.kind, r.side) for r in match.rolls] == [("block", 0), ("armour", 0), ("rush", 1)]
    assert of_kind(match, "armour")[0].target == 9


@needs_shared
def test_a_saboteur_takes_the_attacker_down_too():
    match = case("saboteur.gz")
    (thrown,), (armour,) = of_kind(match, "block"), of_kind(match, "armour")
    assert (thrown.outcome, thrown.result) == ("knockdown", "both_down")
    assert [armour.position.piece(player).state for player in (HITTER, VICTIM)] == ["prone"] * 2
    assert not match.events_of(Turnover)


@needs_shared
def test_watch_out_is_dodge_against_a_block():
    assert [roll.outcome for roll in of_kind(case("watch-out.gz"), "block")] == ["push"]


def test_watch_out_works_once_a_half():
    stumble = acts(), *block(5)
    half_time = report("startHalf", half=2)
    match = played(*stumble, *stumble, half_time, *stumble, skills={VICTIM: ["Watch Out!"]})
    assert [roll.outcome for roll in match.rolls] == ["push", "knockdown", "push"]


@needs_shared
def test_a_second_pro_roll_is_a_reroll_of_the_first():
    assert [(roll.kind, roll.replaces) for roll in case("pro-rerolled.gz").rolls] == [
        ("pickup", None),
        ("pro", None),
        ("pro", 1),
        ("pickup", 0),
    ]


@pytest.mark.parametrize(
    ("name", "between"),
    [
        ("argueTheCall", report("briberyAndCorruptionReRoll", briberyAndCorruptionAction="USED")),
        ("regenerationRoll", report("inducement", inducementType="igor")),
    ],
)
def test_any_roll_that_is_thrown_again_is_a_reroll(name, between):
    match = played(acts(action="foulMove"), check(name, 1, 6), between, check(name, 6, 6))
    assert [roll.replaces for roll in match.rolls] == [None, 0]


@needs_shared
def test_a_thrower_with_no_passing_value_has_no_odds():
    (throw,) = case("ttm-no-pa.gz").rolls
    assert (throw.kind, throw.dice, throw.odds) == ("throw_team_mate", (5,), None)


@pytest.mark.parametrize(("passing", "judged"), [(0, False), (5, True)])
def test_a_fumbled_team_mate_is_judged_only_if_the_thrower_could_pass(passing, judged):
    fields = document(acts(), check("throwTeamMateRoll", 1, 2, passResult="FUMBLE"))
    fields["game"]["teamHome"]["playerArray"][0]["passing"] = passing
    assert [bool(roll.odds) for roll in read(fields).rolls] == [judged]


@needs_shared
def test_a_ball_and_chains_two_fives_are_not_counted():
    match = luckstats.read(CASES / "ball-and-chain-fives.gz")
    assert (match.rolls, [entry.count for entry in match.not_counted]) == ((), [2])


@pytest.mark.parametrize(
    ("started", "dice", "counted"),
    [("2026-06-30", (5, 5), 1), ("2026-08-01", (5, 5), 0), ("2026-08-01", (4, 6), 1)],
)
def test_only_later_fives_are_doubted(started, dice, counted):
    fields = document(acts(), hit(None, dice, how="ballAndChain", victim=HITTER, by=None, state=6))
    fields["game"]["started"] = f"{started}T20:00:00.000"
    assert len(read(fields).rolls) == counted


@needs_shared
def test_the_blessing_of_nuffle_lends_pro():
    dodge = case("blessing.json").rolls[0]
    assert "pro" in dodge.position.piece(HITTER).skills


@needs_shared
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_saved_capture_is_read(pack):
    match = luckstats.read(pack((CASES / "websocket-capture.ffbr").read_bytes()))
    assert [(roll.kind, roll.dice, roll.target) for roll in match.rolls] == [("dodge", (4,), 3)]


def test_a_capture_starts_from_the_game_as_it_stood():
    fields = document(check("dodgeRoll", 4, 3, OTHER), change("teamResultSetScore", "away", 2))
    placed = {"playerId": OTHER, "playerState": 257, "playerCoordinate": [3, 4]}
    game = fields["game"] | {
        "half": 2,
        "homePlaying": False,
        "turnMode": "regular",
        "turnDataAway": {"turnNr": 5, "reRolls": 2},
        "fieldModel": {"playerDataArray": [placed], "weather": "Blizzard"},
        "gameResult": {"teamResultAway": {"score": 1}},
    }
    state = {"netCommandId": "serverGameState", "game": game}
    match = read({"commandArray": [state, *fields["gameLog"]["commandArray"][-2:]]})
    (dodge,) = match.rolls
    at = dodge.position
    assert (dodge.turn, at.score, at.rerolls, at.weather) == (13, (0, 1), (0, 2), "blizzard")
    assert (at.piece(OTHER).square, [side.score for side in match.sides]) == ((3, 4), [0, 2])


def test_a_capture_of_a_replay_reads_as_the_replay():
    fields = document(acts(), *block(6), hit((1, 2)))
    state = {"netCommandId": "serverGameState", "game": fields["game"]}
    replay = {"netCommandId": "serverReplay", **fields["gameLog"]}
    assert read({"commandArray": [state, replay]}).rolls == read(fields).rolls != ()


@needs_shared
def test_sure_hands_gives_no_reroll_to_secure_the_ball():
    (pickup,) = case("secure-the-ball.json").rolls
    assert (pickup.position.action, pickup.if_failed) == ("secure_the_ball", "turnover")
