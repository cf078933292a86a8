"""What Blood Bowl 2's and 3's readers make of newer codes, skills and names."""

import re
from collections import Counter
from itertools import product

import pytest

import luckstats
from luckstats.readers.bb3 import specification
from luckstats.readers.stars import star_name
from tests.support.helpers import SHARED, figures, needs_shared, throws
from tests.support.scenes import HITTER, PAIRS, VICTIM, bb2_with, bb3_with, scene, skilled
from tests.support.simulator import bb2, bb3
from tests.support.simulator.events import Activation, Block, Turn, TurnEnd
from tests.support.simulator.markup import tag

BLOCK_DIE = (0, 1, 2, 2, 3, 4)
SCENES = SHARED / "cases" / "rules"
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


def bb3_races(home, away):
    document = bb3.xml(scene())
    ids = iter((home, away))
    document = re.sub(rb"<IdRace>\d+", lambda _: b"<IdRace>%d" % next(ids), document)
    return [side.race for side in luckstats.read(document).sides]


def test_bb3_races_are_not_blood_bowl_2s():
    assert bb3_races(12, 15) == ["Amazon", "Norse"]
    assert bb3_races(23, 13) == ["Khorne", ""]


def listed_codes(title):
    notes = (SHARED / "formats" / "bb3-codes.md").read_text(encoding="utf-8")
    line = next(line for line in notes.splitlines() if line.startswith(f"**{title}"))
    found = re.findall(r"(\d+)=([\w-]+)", line)
    return {int(code): name.lower().replace("-", "_") for code, name in found}


@needs_shared
def test_bb3_tables_agree_with_the_games_codes():
    races = {code: race.removesuffix(" Denizens") for code, race in specification.RACES.items()}
    assert {c: race.lower().replace(" ", "_") for c, race in races.items()} == listed_codes("Races")
    assert listed_codes("Skills") | {103: "blood_lust", 104: "blood_lust"} == specification.SKILLS
    sources = listed_codes("Damage sources")
    assert [sources[c] for c in sources.keys() - specification.DAMAGE_SOURCES] == ["strange_fauna"]


def bb3_damage(source, *messages, before="", players=(HITTER, VICTIM)):
    step = tag("DamageStep", PlayerId=VICTIM.id, StepType=2, Source=source)
    steps = tag("ReplayStep", before, bb3.sequence(step, *messages))
    return luckstats.read(bb3.xml(scene(players=players), extra_steps=steps))


def with_type(roll, modifier_type):
    return roll.replace("<Modifier>", f"<Modifier><ModifierType>{modifier_type}</ModifierType>")


@pytest.mark.parametrize(
    ("source", "cause"), [(3, "spell"), (4, "fans"), (8, "weapon"), (14, "fall"), (16, "team_mate")]
)
def test_bb3_damage_has_the_cause_that_the_game_gives(source, cause):
    assert (
        bb3_damage(source, bb3.roll("ResultRoll", 10, [1, 2], 10, False)).rolls[-1].cause == cause
    )


@pytest.mark.parametrize("game", ["bb3", "bb2"])
def test_a_spells_odds_are_the_same_on_every_throw(game):
    for pair in PAIRS:
        needed, broken = sum(pair) == 9, sum(pair) >= 9
        on_armour, on_injury = ([(-1, 1)], []) if needed else ([], [(-1, 1)])
        if game == "bb3":
            rolls = [
                bb3.roll("ResultRoll", 10, pair, 10, broken, modifiers=on_armour),
                bb3.roll(
                    "ResultInjuryRoll", 11, [3, 4], modifiers=on_injury, outcome=0 if needed else 2
                ),
            ]
            match = bb3_damage(3, *(with_type(roll, 21) for roll in rolls[: 1 + broken]))
        else:
            rolls = [
                bb2.result(54, [5], Requirement=4),
                bb2.result(3, pair, on_armour, Requirement=10, ResultType=not broken),
                bb2.result(4, [3, 4], on_injury, ResultType=needed),
            ]
            match = bb2_with(*rolls[: 2 + broken])
        damage = [roll for roll in match.rolls if roll.kind in ("armour", "injury")]
        assert damage[0].target == 9
        assert [roll.detail.modifier for roll in damage[1:]] == [int(not needed)] * broken
        assert match.disagreements == ()


def test_a_stars_bonus_is_left_out_of_the_odds_and_throws_no_dice():
    bare = bb3.roll("RollInfos", 10, [4, 5], 10, False)
    helped = with_type(bb3.roll("ResultRoll", 10, [4, 5], 10, True, modifiers=[(-1, 1)]), 57)
    offer = tag("QuestionStarSpecialRuleUsage", tag("RollsInfos", bare))
    for messages in ([helped], [offer, tag("ResultStarSpecialRuleUsage", Used=1), helped]):
        assert throws(bb3_damage(1, *messages))[2:] == [(0, "armour", (4, 5), 10, "held", False)]


def test_claws_that_show_only_when_they_help_are_left_out_of_a_both_down():
    ending = tag("ResultBlockOutcome", AttackerId=HITTER.id, DefenderId=VICTIM.id, Outcome=1)
    match = bb3_damage(
        1,
        bb3.roll("ResultRoll", 10, [4, 4], 8, True),
        before=bb3.sequence(tag("PlayerStep", PlayerId=HITTER.id, StepType=6), ending),
        players=(skilled(HITTER, "claws"), VICTIM),
    )
    assert throws(match)[2:] == [(0, "armour", (4, 4), 10, "held", False)]


def test_a_failed_pro_leaves_nothing_out():
    match = bb3_with(
        tag("QuestionTeamRerollUsage", bb3.roll("RollInfos", 2, [2], 3, False)),
        tag("QuestionTeamRerollUsage", bb3.roll("RollInfos", 15, [1], 3, False)),
        bb3.roll("ResultRoll", 15, [1], 3, False, new=False),
        bb3.roll("ResultRoll", 2, [2], 3, False, new=False),
    )
    assert [(roll.kind, roll.dice) for roll in match.rolls[2:]] == [("dodge", (2,)), ("pro", (1,))]
    assert match.not_counted == ()


@needs_shared
def test_the_blood_bowl_3_scenes():
    def read(name):
        return luckstats.read(SCENES / f"bb3-{name}.xml")

    assert [side.race for side in read("races-12-15").sides] == ["Amazon", "Norse"]
    assert read("pro-fails").not_counted == ()
    rolls = read("fireball-bonus").rolls
    assert [roll.target for roll in rolls if roll.kind == "armour"] == [8, 8, 8]
    assert [roll.detail.modifier for roll in rolls if roll.kind == "injury"] == [0, 1]
    match = read("star-rehired")
    star = next(player for player in match.players if player.id == "48")
    assert (star.name, star.side) == ("Heavy Star", 1)
    assert star.skills == {"block", "mighty_blow", "loner"}
    assert (match.rolls[0].outcome, match.disagreements) == ("knockdown", ())
