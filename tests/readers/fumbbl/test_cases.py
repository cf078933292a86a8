"""The small FUMBBL inputs in ../shared/cases, each with its right reading."""

import gzip
import json

import pytest

import luckstats
from luckstats.model import Turnover
from luckstats.readers.logs.roll_log.writer import write
from tests.support.fumbbl_scenes import of_kind
from tests.support.helpers import SHARED, needs_shared, throws

pytestmark = needs_shared

CASES = SHARED / "cases" / "readers"


def case(name, **options):
    if name.endswith(".json"):
        return luckstats.read(CASES / name)
    replay = json.loads(gzip.decompress((CASES / f"{name}.gz").read_bytes()))
    for option in replay["game"]["gameOptions"]["gameOptionArray"]:
        option["gameOptionValue"] = options.get(option["gameOptionId"], option["gameOptionValue"])
    match = luckstats.read(json.dumps(replay).encode())
    assert (match.not_counted, match.disagreements, match.notices) == ((), (), ())
    assert throws(luckstats.read(write(match).encode())) == throws(match)
    return match


def added(match):
    """The rolls after the real replay's first kickoff, which is two of them."""
    return match.rolls[2:]


def test_a_dodgy_snack_is_counted_and_weakens_armour():
    match = case("dodgy-snack")
    assert throws(match)[2:5] == [
        (0, "roll_off", (2,), None, "", False),
        (1, "roll_off", (5,), None, "", False),
        (0, "dodgy_snack", (4,), 2, "passed", False),
    ]
    assert [roll.target for roll in of_kind(match, "armour")] == [8]


def test_a_distracted_defender_has_no_skills():
    (block,) = of_kind(case("distracted-defender"), "block")
    assert (block.outcome, block.odds["knockdown"].ways, block.odds.throws) == ("knockdown", 27, 36)


def test_animal_savagery_has_mighty_blow_whatever_the_dice():
    armour = of_kind(case("animal-savagery"), "armour")
    assert [(roll.target, roll.cause) for roll in armour] == [(7, "team_mate")] * 2


def test_breath_needs_four():
    assert throws(case("breathe-fire"))[2:] == [(1, "breathe_fire", (2,), 4, "failed", False)]


def test_a_throw_in_from_a_corner_has_a_d3():
    assert [roll.dice for roll in added(case("corner-throw-in"))] == [(3, 4)]


def test_a_mascots_rerolled_one_is_pooled():
    rolls = added(case("cheering-fans-mascot"))
    assert [(roll.side, *roll.dice) for roll in rolls] == [(0, 1), (0, 4), (1, 3)]


def test_lone_fouler_rerolls_the_armour():
    first, second, injury, _ = added(case("lone-fouler"))
    assert (first.dice, first.outcome, first.reroll) == ((1, 2), "held", False)
    assert (second.dice, second.outcome, second.replaces) == ((6, 5), "broken", first.index)
    assert (injury.outcome, injury.detail.armour) == ("casualty", second.index)


def test_steady_footing_saves_the_turn():
    match = case("steady-footing-turnover")
    assert [(roll.outcome, roll.turnover) for roll in added(match)] == [
        ("failed", False),
        ("passed", False),
    ]
    assert not match.events_of(Turnover)


def test_fan_interaction_is_still_the_crowd():
    block, injury = added(case("crowd-fan-interaction"))
    assert (block.result, injury.cause, injury.source) == ("knockdown", "crowd", block.index)


def test_lethal_flight_adds_one_to_either_roll():
    match = case("lethal-flight")
    assert [roll.target for roll in of_kind(match, "armour")] == [8, 8]
    assert [roll.detail.modifier for roll in of_kind(match, "injury")] == [0, 1]


def test_a_bitten_stunty_player_uses_the_normal_table():
    (injury,) = added(case("bitten-stunty"))
    assert (injury.outcome, injury.odds["casualty"].ways) == ("stunned", 6)


def test_a_fumbled_kick_cannot_stun():
    (injury,) = added(case("kick-team-mate-fumble"))
    assert [outcome.ways for outcome in injury.odds.outcomes] == [0, 26, 10]  # Stunty


def test_stalling_is_judged_for_the_other_side():
    (rock,) = added(case("stalling"))
    assert (rock.side, rock.kind, rock.outcome) == (1, "stalling", "passed")


def test_a_mascots_pass_is_a_reroll():
    first, second = of_kind(case("mascot-pass"), "pass")
    assert (first.reroll, second.reroll, second.replaces) == (False, True, first.index)


def test_a_multiple_block_is_counted_with_its_damage():
    block, armour, injury = added(case("multiple-block"))
    assert (block.faces, block.result) == (("pow", "push"), "knockdown")
    assert armour.source == injury.source == block.index


def test_every_d6_with_a_meaning_is_judged_or_pooled():
    rolls = added(case("listed-not-counted"))
    assert [(roll.kind, roll.dice, roll.target) for roll in rolls] == [
        ("punt", (3,), None),
        ("punt", (4,), None),
        ("swoop", (2,), None),
        ("swoop", (4,), None),
        ("trapdoor", (1,), 2),
        ("throw_a_rock", (4,), 4),
        ("biased_referee", (5,), 5),
        ("throw_keg", (3,), 3),
        ("blastin", (3,), 3),
        ("bomb_explodes", (4,), 4),
        ("weather_mage", (3, 4), None),
        ("roll_off", (3,), None),
        ("roll_off", (4,), None),
        ("card_effect", (2,), None),
        ("kick_team_mate", (2, 3), None),
    ]


def test_a_swoop_of_fixed_length_is_no_die():
    match = case("listed-not-counted", swoopDistance="4")
    assert [roll.dice for roll in of_kind(match, "swoop")] == [(2,)]


@pytest.mark.parametrize(("option", "dice"), [("true", [(6,)]), ("false", [])])
def test_a_kick_is_a_d6_if_the_skill_is_asked_for_afterwards(option, dice):
    assert [
        roll.dice for roll in added(case("kick-after-roll", askForKickAfterRoll=option))
    ] == dice


@pytest.mark.parametrize(("option", "dice"), [("all", [(5, 5)]), ("randomBlitzOrSolidDefence", [])])
def test_an_invented_overtime_kickoff_is_left_out(option, dice):
    match = case("overtime-kickoff", overtimeKickOffResults=option)
    assert [roll.dice for roll in added(match)] == dice


def test_mighty_blow_adds_to_a_chainsaw_in_2016():
    (armour,) = of_kind(case("chainsaw-victim-mighty-blow.json"), "armour")
    assert (armour.target, armour.outcome) == (6, "broken")


def test_a_bomb_thrown_back_stays_in_its_turn():
    assert [roll.turn for roll in case("bomb-thrown-back-turn.json").rolls] == [7] * 11


def test_json_lines_are_no_replay_and_not_a_damaged_one():
    with pytest.raises(luckstats.ReadError, match="is not a Blood Bowl replay, a roll log"):
        luckstats.read(CASES / "json-lines.db")
