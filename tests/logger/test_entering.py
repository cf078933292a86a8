"""Tapping rolls in: what the logger opens and offers next."""

import pytest

from luckstats.errors import ReadError
from luckstats.games import packs
from tests.support.helpers import ROOT, throws
from tests.support.simulator.events import TurnEnd
from tests.support.simulator.play import play
from tests.support.tapping import Coach, Table, read

STORED = ROOT / "tests" / "stored" / "version-1"
DARTS = (STORED / "pack.toml").read_text("utf-8")


def offers(table):
    return [offer["label"] for offer in table.screen["offers"]]


def ready(table):
    """The kind that is open, and the side whose dice it would be."""
    pressed = dict(table.pressed())
    return pressed.get("kind"), pressed["side"]


@pytest.mark.parametrize(("seed", "turns"), [(4, 9), pytest.param(2, 32, marks=pytest.mark.slow)])
def test_a_match_needs_no_side_tapped_for_damage_or_after_a_turnover(seed, turns):
    game = play(seed)
    ends = [at for at, event in enumerate(game.events) if isinstance(event, TurnEnd)]
    del game.events[ends[turns - 1] + 1 :]
    coach = Coach(Table.new())
    coach.play(game.events)
    match = read(coach.table)
    assert throws(match) == game.throws()
    assert tuple(side.score for side in match.sides) == game.score
    assert coach.sides_tapped["after a turnover"] == 0
    turnovers = sum(isinstance(event, TurnEnd) and event.turnover for event in game.events)
    assert sum(roll.turnover for roll in match.rolls) == turnovers > 0


def test_a_failed_dodge_leads_to_a_reroll_the_opponents_damage_and_their_turn():
    table = Table.new()
    table.roll("dodge", "2", target="3+")
    assert offers(table) == ["Reroll", "Loner", "Pro"]
    table.tap("offer", "Reroll")
    table.roll(None, "1")
    assert (offers(table), table.screen["prompt"]) == ([], "Armour, against Ann: _ _")
    table.roll(None, "6 3")
    assert ready(table) == ("injury", "away")
    table.roll(None, "5 5")
    assert offers(table) == ["Casualty's d6", "Regeneration"]
    assert ready(table) == (None, "away")
    assert table.screen["prompt"].startswith("Turnover.")
    assert [(r.side, r.outcome, r.reroll, r.turnover, r.cause) for r in read(table).rolls] == [
        (0, "failed", False, False, ""),
        (0, "failed", True, True, ""),
        (1, "broken", False, False, "fall"),
        (1, "casualty", False, False, "fall"),
    ]


@pytest.mark.parametrize(
    ("skills", "dice", "armour_for", "then"),
    [
        ({}, "push skull", [], "home"),
        ({}, "skull skull", ["away"], "away"),
        ({}, "both_down skull", ["home", "away"], "away"),
        ({"skills": "block"}, "both_down skull", ["home"], "home"),
        ({"opponent_skills": "block"}, "both_down skull", ["away"], "away"),
        ({"opponent_skills": "dodge"}, "stumble push", [], "home"),
        ({"skills": "tackle", "opponent_skills": "dodge"}, "stumble push", ["home"], "home"),
        ({"juggernaut": "juggernaut_blitz"}, "both_down skull", [], "home"),
    ],
)
def test_who_goes_down_in_a_block(skills, dice, armour_for, then):
    table = Table.new()
    table.roll("block 2", dice, **skills)
    for side in armour_for:
        assert ready(table) == ("armour", side)
        table.roll(None, "1 2")
    assert ready(table) == (None, then)


def test_both_downs_armour_may_be_thrown_in_either_order():
    table = Table.new()
    table.roll("block 1", "both_down")
    table.roll(None, "1 2", side="away")
    table.roll(None, "1 3")
    assert [(r.side, r.cause) for r in read(table).rolls[1:]] == [(1, "failed_block"), (0, "block")]


def test_loner_pro_and_brawler():
    table = Table.new()
    table.roll("rush", "1")
    table.roll(None, "4", offer="Loner")
    assert table.screen["prompt"] == "Rush, reroll"
    table.roll(None, "2")
    table.roll("block 2", "both_down skull")
    table.roll(None, "pow", offer="Reroll one die")
    assert ready(table) == ("armour", "home")
    table.roll("block 2", "skull skull")
    table.roll(None, "1", offer="Pro")
    assert (offers(table), ready(table)) == ([], ("armour", "away"))


@pytest.mark.parametrize(
    ("rolls", "then"),
    [
        ([("pickup", "1")], "away"),
        ([("pass", "2"), ("catch", "6", "home")], "home"),
        ([("pass", "6"), ("catch", "1")], "away"),
        ([("pass", "6"), ("interception", "6", "away")], "away"),
        ([("block 1", "push"), ("catch", "1")], "home"),
        ([("bone_head", "1")], "home"),
        ([("foul", "2 2")], "away"),
        ([("foul", "2 2"), ("bribe", "5", "home")], "home"),
        ([("foul", "2 3")], "home"),
        ([("dodge", "1"), ("steady_footing", "6", "home")], "home"),
        ([("touchdown", "")], "away"),
        ([("kickoff", "3 4", "away")], "home"),
    ],
)
def test_whose_turn_it_is(rolls, then):
    table = Table.new()
    for kind, dice, *side in rolls:
        table.roll(kind, dice, **dict(zip(["side"], side, strict=False)))
    assert ready(table) == (None, then)


def test_each_side_has_its_own_last_choices():
    table = Table.new()
    table.roll("dodge", "6", target="4+")
    table.roll("dodge", "6", side="away", target="2+")
    table.tap("kind", "dodge")
    assert ("target", "2+") in table.pressed()
    table.tap("side", "home")
    assert ("target", "4+") in table.pressed()


def test_a_solo_game_offers_only_its_own_dice():
    table = Table.new(coaches=["Ann"])
    table.roll("dodge", "1")
    assert (table.screen["sides"], table.screen["prompt"]) == ([], "What is the roll for?")
    assert len(read(table).sides) == 1


def test_a_charts_result_shows_before_its_last_die_and_its_follow_up_after():
    table = Table.new("nfl-dice")
    table.tap("die", "1")
    assert [key["hint"] for key in table.screen["keys"]] == [
        *("Touchdown", "Defensive score risk", "Very long field goal try"),
        *("Sacked", "Sacked", "Sacked"),
    ]
    table.tap("die", "3")
    assert ready(table) == ("field_goal_50", "home")
    table.tap("die", "4")
    assert table.screen["recent"][-1]["result"] == "Good"
    assert ready(table) == ("play", "away")
    table.roll(None, "2 2")
    assert ready(table) == ("play", "away")  # the extra point is still to come
    table.roll("extra_point", "3 4")
    assert ready(table) == ("play", "home")


def test_a_follow_up_may_be_the_other_sides():
    table = Table.new("soccer-dice")
    for dice, then in [
        ("2 5", ("offence", "away")),
        ("6", ("defence", "home")),
        ("2", ("shot", "away")),
    ]:
        table.roll(None, dice)
        assert ready(table) == then
    table.roll(None, "4 4", count="2", **{"parameter target": "8+"})
    assert (read(table).rolls[-1].side, read(table).rolls[-1].outcome) == (1, "goal")


def test_a_parameter_is_asked_for_checked_and_remembered():
    table = Table.new("gridiron")
    table.roll("hail_mary", "4 4")
    assert table.screen["problem"] == "The sack chart needs its sack range."
    table.send(("parameter sack_range", "lots"), ("die", "1"), ("die", "1"))
    assert "is no list of results" in table.screen["problem"]
    assert len(table.saved["rows"]) == 1
    table.send(("parameter sack_range", "11..26"), ("die", "1"))
    table.roll("sack", "3 1")
    assert [roll.outcome for roll in read(table).rolls] == ["pass_rush", "sacked", "scramble"]


def test_the_period_fills_a_parameter_of_that_name():
    table = Table.new("nfl-dice")
    table.tap("period", "3")
    table.roll(None, "6 1 3")
    assert (read(table).rolls[-1].outcome, read(table).rolls[-1].half) == ("safety", 3)


def test_an_own_pack_needs_no_code():
    table = Table.new("darts", own_pack=DARTS)
    table.roll(None, "5 5", modifier="1")
    table.roll(None, "5", **{"parameter form": "5"})
    assert [r.outcome for r in read(table, game=STORED / "pack.toml").rolls] == ["inner", "hit"]
    assert Table.opened(table.log, own_packs=[DARTS]).saved["pack"] == DARTS
    with pytest.raises(ReadError, match="darts"):
        Table.opened(table.log)


@pytest.mark.parametrize("setting", ['then_by = "me", then = "bull"', 'then_by = "opponent"'])
def test_a_wrong_then_by_is_refused(setting):
    with pytest.raises(ReadError, match="`then_by` of inner"):
        packs.parse(DARTS.replace('then = "bull"', setting).encode())
