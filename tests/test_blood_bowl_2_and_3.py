"""What Blood Bowl 2's and 3's readers make of newer codes, skills and names."""

import re
from collections import Counter
from itertools import product

import pytest

import luckstats
from luckstats.readers.stars import star_name
from tests.helpers import SHARED, figures, needs_shared, throws
from tests.simulator import bb2, bb3
from tests.simulator.events import Activation, Block, Turn, TurnEnd
from tests.simulator.markup import tag
from tests.test_readers import HITTER, VICTIM, bb3_with, scene, skilled

BLOCK_DIE = (0, 1, 2, 2, 3, 4)
RESULTS = {"t": "turnover", "b": "both_down", "p": "push", "k": "knockdown"}


@pytest.mark.parametrize(
    ("code", "kind"), [(96, "blood_lust"), (91, "all_you_can_eat"), (93, "baleful_hex")]
)
def test_a_newer_check_is_judged_on_every_face(code, kind):
    match = bb3_with(*(bb3.roll("ResultRoll", code, [die], 3, die >= 3) for die in range(1, 7)))
    assert throws(match)[2:] == [
        (0, kind, (die,), 3, "passed" if die >= 3 else "failed", False) for die in range(1, 7)
    ]
    assert (match.not_counted, match.disagreements) == ((), ())


def test_a_vampires_bite_is_the_opponents_injury_roll():
    vampire = tag("PlayerStep", PlayerId=VICTIM.id, StepType=0)
    thrall = tag("DamageStep", PlayerId=VICTIM.id, StepType=2, Source=99)
    step = tag(
        "ReplayStep",
        bb3.sequence(vampire, bb3.roll("ResultRoll", 96, [1], 2, False)),
        bb3.sequence(thrall, bb3.roll("ResultInjuryRoll", 11, [4, 4], outcome=2)),
    )
    bite = luckstats.read(bb3.xml(scene(), extra_steps=step)).rolls[-1]
    assert (bite.side, bite.outcome, bite.cause) == (0, "ko", "team_mate")


@pytest.mark.parametrize("new", [True, False])
def test_dice_of_an_unknown_shape_are_listed_by_name(new):
    codes = (14, 61, 70, 85, 86, 90)
    match = bb3_with(*(bb3.roll("ResultRoll", code, [3], new=new) for code in codes))
    assert {entry.what: entry.count for entry in match.not_counted} == {
        "Halfling Master Chef": 1,
        "Trapdoor": 1,
        "Throw a Rock": 1,
        "Swoop": 2,
        "Into the Shadows": 1,
    }


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("name_sp_morg", "Morg 'n' Thorg"),
        ("name_sp_dribblesnot", "Bomber Dribblesnot"),
        ("NAME_SP_GRIFF_OBERWALD", "Griff Oberwald"),
        ("PLAYER_NAMES_CHAMPION_HUMAIN_FALLBACK", "Griff Oberwald"),
        ("PLAYER_NAMES_CHAMPION_ZARATHESLAYER", "Zara the Slayer"),
        ("name_sp_new_star", "New Star"),
        ("PLAYER_NAMES_CHAMPION_NEWCOMER_FALLBACK", "Newcomer"),
        ("big_bad_blitzer", "big_bad_blitzer"),
    ],
)
@pytest.mark.parametrize("writer", [bb2, bb3])
def test_a_stars_key_becomes_a_name(writer, written, shown):
    game = scene(players=(skilled(HITTER, name=written), VICTIM))
    assert luckstats.read(writer.xml(game)).players[0].name == star_name(written) == shown


@needs_shared
def test_the_stars_of_a_real_blood_bowl_2_file():
    match = luckstats.read(SHARED / "cases" / "readers" / "bb2-star-names.xml")
    assert [player.name for player in match.players] == ["Griff Oberwald", "Zara the Slayer"]


@pytest.mark.parametrize(
    ("writer", "version", "said"),
    [
        (bb3, b"1-4-0-0", ""),
        (bb3, b"1-3-9-9", ""),
        (bb3, b"1-10-0-0", "newer version of Blood Bowl 3 (1.10.0.0)"),
        (bb3, b"2-0-0-0", "read under the 2020 rules"),
        (bb2, b"3.1.0.0", ""),
        (bb2, b"4.0.1.2", "newer version of Blood Bowl 2 (4.0.1.2)"),
    ],
)
def test_a_newer_version_is_said(writer, version, said):
    data = re.sub(rb"(?<=Version>)[\d.-]+", version, writer.xml(scene()))
    notices = figures(data)["notices"]
    assert [said in notice for notice in notices] == ([True] if said else [])
    if said:
        assert said.encode() in luckstats.render_report(luckstats.score(luckstats.read(data)))


def test_a_result_that_our_odds_dont_give_is_counted():
    match = bb3_with(
        bb3.roll("ResultRoll", 2, [2], 3, True),
        bb3.roll("ResultRoll", 2, [4], 3, False, modifiers=[(34, -2)]),
        bb3.roll("ResultRoll", 10, [1, 2], 9, True),
    )
    assert [(entry.kind, entry.why, entry.count) for entry in match.disagreements] == [
        ("dodge", "", 1),
        ("dodge", "Diving Tackle was used after the throw", 1),
        ("armour", "", 1),
    ]


def bb3_blocks(players, all_dice, *, blitz, distracted):
    def team(player, x, tackle_zone):
        state = tag("PlayerState", tag("Cell", X=x, Y=7), Id=player.id, TackleZone=tackle_zone)
        return tag("TeamState", tag("ListPitchPlayers", state))

    teams = tag("ListTeams", team(HITTER, 12, True), team(VICTIM, 13, not distracted))
    step = tag("PlayerStep", PlayerId=HITTER.id, TargetId=VICTIM.id, StepType=6)
    steps = [tag("ReplayStep", tag("BoardState", teams))]
    for dice in all_dice:
        question = tag(
            "QuestionBlockDice",
            tag("RolledDiceIndexes", tag("Item", "0"), tag("Item", "1")),
            tag("Dice", *(tag("Die", DieType=2, Value=BLOCK_DIE[die]) for die in dice)),
            AttackerChoice=1,
        )
        declared = tag("ResultUseAction", Action=3 if blitz else 2)
        steps.append(tag("ReplayStep", bb3.sequence(step, declared, question)))
    return bb3.xml(scene(players=players), extra_steps="".join(steps))


def bb2_blocks(players, all_dice, *, blitz, distracted):
    events = []
    for dice in all_dice:
        prompt = bb2.result(5, [*(BLOCK_DIE[die] for die in dice), 4, 4], IsOrderCompleted=0)
        events.append(bb2.action(HITTER, 42))
        events.append(bb2.action(HITTER, 2 if blitz else 1, prompt, at=VICTIM))
    return bb2.xml(scene(players=players), extra_events=events)


@pytest.mark.parametrize(
    ("write", "attacker", "defender", "blitz", "distracted", "results"),
    [
        *(
            (write, *case)
            for write in (bb2_blocks, bb3_blocks)
            for case in (
                ("juggernaut", "block", True, False, "tpppkk"),
                ("juggernaut", "block", False, False, "ttppkk"),
                ("juggernaut block", "wrestle", True, False, "tkppkk"),
                ("", "block", True, False, "ttppkk"),
            )
        ),
        (bb3_blocks, "", "block dodge", False, False, "ttpppk"),
        (bb3_blocks, "", "block dodge", False, True, "tbppkk"),
    ],
)
def test_juggernaut_and_a_distracted_defender_are_read_on_every_throw(
    write, attacker, defender, blitz, distracted, results
):
    """`results` has the rule book's result for each side of the die, from skull to pow."""
    players = skilled(HITTER, *attacker.split()), skilled(VICTIM, *defender.split())
    all_dice = list(product(range(6), repeat=2))
    match = luckstats.read(write(players, all_dice, blitz=blitz, distracted=distracted))
    blocks = [roll for roll in match.rolls if roll.faces]
    best = [RESULTS[max((results[die] for die in dice), key="tbpk".index)] for dice in all_dice]
    assert [roll.outcome for roll in blocks] == best
    [odds] = {roll.odds for roll in blocks}
    assert Counter({outcome.name: outcome.ways for outcome in odds.outcomes}) == Counter(best)


def test_a_catch_at_a_kickoff_keeps_the_scorers_turn():
    def board(active):
        teams = tag("ListTeams", tag("TeamState", GameTurn=5), tag("TeamState", GameTurn=4))
        return tag("BoardState", teams, ActiveTeam=active, CurrentPhase=4)

    catch = bb3.sequence(
        tag("PlayerStep", PlayerId=VICTIM.id, StepType=4), bb3.roll("ResultRoll", 7, [6], 3, True)
    )
    game = scene(TurnEnd(), Turn(1, 0, 5), Activation(HITTER), Block(HITTER, VICTIM, (6,)))
    steps = (
        tag("ReplayStep", tag("EventEndTurn", Reason=4), board(active=0)),
        tag("ReplayStep", tag("EventNewGamePhase", Phase=4), board(active=1)),
        tag("ReplayStep", catch),
    )
    rolls = luckstats.read(bb3.xml(game, extra_steps="".join(steps))).rolls
    assert [(roll.kind, roll.turn) for roll in rolls[2:]] == [("block", 5), ("catch", 5)]
