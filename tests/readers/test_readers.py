"""The three replay readers, on simulated files."""

import gzip
import json
import re
from base64 import b64encode, encodebytes
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import luckstats
from luckstats.luck.match.flow import follow_blocks
from tests.support.helpers import slow_but, throws
from tests.support.leagues import short_game
from tests.support.scenes import HITTER, PAIRS, VICTIM, bb2_with, bb3_with, scene, skilled
from tests.support.simulator import bb2, bb3, fumbbl
from tests.support.simulator.events import (
    Activation,
    Block,
    Check,
    Damage,
    Game,
    Turn,
    TurnEnd,
)
from tests.support.simulator.markup import tag
from tests.support.simulator.play import play
from tests.support.simulator.writers import (
    QUICK_SEED,
    WRITERS,
    every_format,
    read_back,
)


def rolls_of(data, kind):
    return [roll for roll in luckstats.read(data).rolls if roll.kind == kind]


@every_format
@pytest.mark.parametrize("seed", slow_but([*range(6), QUICK_SEED], QUICK_SEED))
def test_a_simulated_match_reads_back_roll_for_roll(format, seed):
    game, match = read_back(format, seed)
    assert throws(match) == game.throws()
    assert match.format == format.split()[0]
    assert [(s.coach, s.team, s.score) for s in match.sides] == list(
        zip(game.coaches, game.teams, game.score, strict=True)
    )
    assert (match.date, match.not_counted) == (game.date, ())
    assert [b.first_roll.result for b in follow_blocks(match.rolls)] == [
        e.result for e in game.events if isinstance(e, Block)
    ]
    ends = [event for event in game.events if isinstance(event, TurnEnd)]
    assert sum(roll.turnover for roll in match.rolls) == sum(end.turnover for end in ends)
    assert [t.side for t in match.touchdowns] == [end.scorer.side for end in ends if end.scorer]
    assert {p.name for p in match.players} == {p.name for p in game.players}


@every_format
def test_rolls_know_their_player_half_and_turn(format):
    game, match = read_back(format, QUICK_SEED)
    expected = []
    for event in game.events:
        if isinstance(event, Turn):
            turn = event
        elif isinstance(event, Block):
            expected.append(
                (turn.half, turn.number, str(event.attacker.id), str(event.defender.id))
            )
    first_rolls = [block.first_roll for block in follow_blocks(match.rolls)]
    assert [(r.half, r.turn, r.player, r.opponent) for r in first_rolls] == expected


@every_format
@pytest.mark.parametrize(
    ("skill", "source", "target"),
    [("mighty_blow", "block", 9), ("claws", "block", 8), ("dirty_player", "foul", 9)],
)
def test_armour_odds_are_the_same_whatever_the_dice(format, skill, source, target):
    hitter = skilled(HITTER, skill)
    lead_up = [Activation(hitter)]
    if source == "block":
        lead_up.append(Block(hitter, VICTIM, (6,)))
    events = [e for dice in PAIRS for e in (*lead_up, Damage(source, VICTIM, dice, (1, 1), hitter))]
    rolls = rolls_of(WRITERS[format].write(scene(*events, players=(hitter, VICTIM))), "armour")
    assert [roll.target for roll in rolls] == [target] * 36
    assert sum(roll.outcome == "broken" for roll in rolls) == rolls[0].odds["broken"].ways


@every_format
@pytest.mark.parametrize(
    ("hitter_skill", "victim_skill", "armour_dice", "ways"),
    [
        ("mighty_blow", "block", (6, 6), (15, 11, 10)),
        ("mighty_blow", "block", (4, 5), (21, 9, 6)),  # spent on the armour
        ("dirty_player", "block", (6, 6), (15, 11, 10)),
        ("block", "stunty", (6, 6), (15, 11, 10)),
        ("block", "thick_skull", (6, 6), (26, 4, 6)),
    ],
)
def test_injury_odds_are_the_same_whatever_the_dice(
    format, hitter_skill, victim_skill, armour_dice, ways
):
    hitter, victim = skilled(HITTER, hitter_skill), skilled(VICTIM, victim_skill)
    source = "foul" if hitter_skill == "dirty_player" else "block"
    lead_up = [Activation(hitter)]
    if source == "block":
        lead_up.append(Block(hitter, victim, (6,)))
    events = [
        e for dice in PAIRS for e in (*lead_up, Damage(source, victim, armour_dice, dice, hitter))
    ]
    rolls = rolls_of(WRITERS[format].write(scene(*events, players=(hitter, victim))), "injury")
    assert {tuple(outcome.ways for outcome in roll.odds.outcomes) for roll in rolls} == {ways}
    assert (
        tuple(sum(roll.outcome == name for roll in rolls) for name in ("stunned", "ko", "casualty"))
        == ways
    )


@every_format
def test_break_tackle_odds_are_the_same_whatever_the_die(format):
    dodger, bonus = skilled(HITTER, "break_tackle", strength=5), 3 if "2025" in format else 2
    events = []
    for die in range(1, 7):
        events += [
            Turn(1, 0, die),
            Activation(dodger),
            Check("dodge", dodger, 5, die, break_tackle=bonus),
            TurnEnd(),
        ]
    # Once it has rescued a die, it is gone for that activation.
    events += [
        Activation(dodger),
        Check("dodge", dodger, 5, 4, break_tackle=bonus),
        Check("dodge", dodger, 5, 4),
    ]
    rolls = rolls_of(WRITERS[format].write(scene(*events, players=(dodger, VICTIM))), "dodge")
    assert [roll.target for roll in rolls] == [5 - bonus] * 7 + [5]


@every_format
def test_a_reroll_showing_the_same_faces_still_counts(format):
    game = scene(
        Activation(HITTER),
        Check("rush", HITTER, 2, 1, asked=True, second=1),
        Block(HITTER, VICTIM, (3, 3), second=(3, 3)),
    )
    assert throws(luckstats.read(WRITERS[format].write(game))) == game.throws()


@every_format
def test_a_match_with_no_dice_is_scored(format):
    analysis = luckstats.score(luckstats.read(WRITERS[format].write(Game([HITTER, VICTIM], []))))
    assert (analysis.verdict, analysis.sides[0].blocking.blocks) == (None, 0)


def indented(document):
    tree = ElementTree.fromstring(document)
    ElementTree.indent(tree)
    return ElementTree.tostring(tree, xml_declaration=True, encoding="utf-8")


@pytest.mark.parametrize(
    "wrap",
    [
        b64encode,
        encodebytes,
        lambda data: re.sub(rb"(.{64})", rb"\1\r\n", data),
        lambda data: b"\xef\xbb\xbf" + data + b"\n",
        lambda data: data.rstrip(b"="),
        gzip.compress,
        bb2.pack,
    ],
)
def test_wrappings_make_no_difference(wrap):
    data = bb3.replay(scene(Activation(HITTER), Block(HITTER, VICTIM, (6,))))
    assert luckstats.read(wrap(data)) == luckstats.read(data)


def test_unpacked_files_read_the_same():
    game = short_game(3)
    assert luckstats.read(indented(bb2.xml(game))) == luckstats.read(bb2.replay(game))
    assert luckstats.read(json.dumps(fumbbl.document(game), indent=1).encode()) == luckstats.read(
        fumbbl.replay(game)
    )


def test_bb3_lists_what_it_does_not_know():
    match = bb3_with(
        bb3.roll("ResultRoll", 999, [4], 3, True), bb3.roll("ResultNovelty", 5, [1, 2])
    )
    assert [(entry.what, entry.count) for entry in match.not_counted] == [
        ("Unknown roll type 999", 1),
        ("Dice in an unknown record, ResultNovelty", 2),
    ]


@pytest.mark.parametrize(("used", "dice"), [(0, [2]), (1, [2, 2])])
def test_bb3_star_rule_repeats_its_die_unless_used(used, dice):
    match = bb3_with(
        tag(
            "QuestionStarSpecialRuleUsage",
            tag("RollsInfos", bb3.roll("ResultRoll", 2, [2], 3, False)),
        ),
        tag("ResultStarSpecialRuleUsage", Used=used),
        bb3.roll("ResultRoll", 2, [2], 3, False),
    )
    assert [roll.dice[0] for roll in match.rolls if roll.kind == "dodge"] == dice


def test_bb3_star_rule_offered_for_several_rolls():
    rolls = [bb3.roll("ResultRoll", 2, [die], 3, False) for die in (1, 2)]
    match = bb3_with(tag("QuestionStarSpecialRuleUsage", tag("RollsInfos", *rolls)), *rolls)
    assert [roll.dice[0] for roll in match.rolls if roll.kind == "dodge"] == [1, 2]


def test_bb3_one_die_asked_about_twice_counts_once():
    asked = bb3.roll("RollInfos", 5, [1], 3, False)
    match = bb3_with(
        tag("QuestionSkillUsage", asked),
        tag("QuestionTeamRerollUsage", asked),
        bb3.roll("ResultRoll", 5, [4], 3, True, status=2),
    )
    assert throws(match)[2:] == [
        (0, "pass", (1,), 3, "failed", False),
        (0, "pass", (4,), 3, "passed", True),
    ]


def test_bb3_diving_tackle_is_left_out_and_the_bare_die_judged():
    roll = bb3_with(bb3.roll("ResultRoll", 2, [4], 3, False, modifiers=[(34, -2)])).rolls[-1]
    assert (roll.target, roll.outcome, roll.result) == (3, "passed", "failed")


def test_bb3_brawler_adds_one_die_to_the_pool():
    def question(indexes, status):
        listed = "".join(f"<Item>{index}</Item>" for index in indexes)
        dice = tag("Dice", tag("Die", DieType=2, Value=0), tag("Die", DieType=2, Value=status))
        return tag(
            "QuestionBlockDice", dice, RolledDiceIndexes=listed, AttackerChoice=1, RollStatus=status
        )

    side = luckstats.score(bb3_with(question([0, 1], 1), question([1], 2))).sides[0]
    assert (side.overall.block.counts, side.blocking.blocks) == ((1, 1, 1, 0, 0), 1)


def test_bb3_unfinished_match_takes_its_score_from_play():
    game = play(0)
    match = luckstats.read(re.sub(rb"<EndGame>.*</EndGame>", b"", bb3.xml(game)))
    assert tuple(side.score for side in match.sides) == game.score != (0, 0)


def test_bb2_dodge_prompt_borrows_the_next_target():
    match = bb2_with(
        bb2.result(2, [1], SubResultType=7, RequestType=4, ResultType=2, IsOrderCompleted=0),
        bb2.result(2, [5], Requirement=3, RollStatus=4),
    )
    assert throws(match)[2:] == [
        (1, "dodge", (1,), 3, "failed", False),
        (1, "dodge", (5,), 3, "passed", True),
    ]


@pytest.mark.parametrize(("used", "dice"), [(False, [(1, 2)]), (True, [(1, 2), (1, 2)])])
def test_bb2_piling_on(used, dice):
    prompt = bb2.result(59, [1, 2], IsOrderCompleted=0, ResultType=2)
    answers = [bb2.result(59, [])] if used else []
    match = bb2_with(prompt, *answers, bb2.result(3, [1, 2], Requirement=9, ResultType=1))
    assert [roll.dice for roll in match.rolls if roll.kind == "armour"] == dice


def test_bb2_apothecary_reroll_adds_one_die():
    match = bb2_with(
        bb2.result(8, [56, 15], IsOrderCompleted=0),
        bb2.result(8, [56, 22, 15, 0], RollStatus=1, IsOrderCompleted=0),
        bb2.result(8, [22, 0], RollStatus=1),
    )
    assert [(r.side, r.dice) for r in match.rolls if r.kind == "casualty"] == [(0, (5,)), (0, (2,))]


def test_bb2_lists_unverified_and_unknown_rolls():
    match = bb2_with(bb2.result(51, [3, 4]), bb2.result(200, [1]))
    assert [(e.what, e.count) for e in match.not_counted] == [
        ("Bite", 2),
        ("Unknown roll type 200", 1),
    ]


def fumbbl_with(*reports, edition="2020", players=(HITTER, VICTIM), **state):
    document = fumbbl.document(scene(Activation(players[0]), players=players), edition)
    document["game"] |= state
    document["gameLog"]["commandArray"].append(fumbbl.command(*reports))
    return luckstats.read(fumbbl.pack(document))


def test_fumbbl_diving_tackle_filler_is_no_die():
    dodge = fumbbl.report("dodgeRoll", playerId="1", roll=3, minimumRoll=3, successful=True)
    match = fumbbl_with(dodge, dodge | {"roll": 0, "minimumRoll": 5, "successful": False})
    assert throws(match)[2:] == [(0, "dodge", (3,), 3, "passed", False)]


def test_fumbbl_lists_unknown_reports_and_blocks_on_nobody():
    choice = fumbbl.report("blockChoice", blockRoll=[3, 6], nrOfDice=2, blockResult="POW")
    match = fumbbl_with(fumbbl.report("newTrick", roll=4, reRolled=True, minimumRoll=2), choice)
    assert [entry.count for entry in match.not_counted] == [1, 2]
    assert "newTrick" in match.not_counted[0].what


@pytest.mark.parametrize(
    ("edition", "stacks", "target"), [("2016", True, 7), ("2016", False, 8), ("2020", False, 7)]
)
def test_fumbbl_claws_with_mighty_blow_against_light_armour(edition, stacks, target):
    players = skilled(HITTER, "claws", "mighty_blow"), replace(VICTIM, armour=8)
    options = {"rulesVersion": f"BB{edition}", "clawDoesNotStack": str(not stacks).lower()}
    listed = [{"gameOptionId": name, "gameOptionValue": value} for name, value in options.items()]
    hit = fumbbl.report(
        "injury", defenderId="37", attackerId="1", injuryType="block", armorRoll=[1, 1]
    )
    match = fumbbl_with(
        hit, edition=edition, players=players, gameOptions={"gameOptionArray": listed}
    )
    assert match.rolls[-1].target == target


@pytest.mark.parametrize(
    ("how", "listed", "target"), [("bomb", ["Bomb"], 9), ("bomb", [], 10), ("block", ["Claws"], 10)]
)
def test_fumbbl_bonus_from_no_skill_is_the_same_whatever_the_dice(how, listed, target):
    hits = (
        fumbbl.report(
            "injury",
            defenderId="37",
            injuryType=how,
            armorRoll=dice,
            armorModifiers=listed if sum(dice) < 10 else [],
            armorBroken=sum(dice) >= (8 if "Claws" in listed else target),
        )
        for dice in PAIRS
    )
    rolls = fumbbl_with(*hits).rolls[2:]
    assert [roll.target for roll in rolls] == [target] * 36
    assert sum(roll.outcome == "broken" for roll in rolls) == rolls[0].odds["broken"].ways


def test_fumbbl_test_game_is_marked():
    analysis = luckstats.score(fumbbl_with(testing=True))
    assert luckstats.to_json(analysis)["test_game"]
    assert b"This is a test game" in luckstats.render_report(analysis)


def test_a_result_that_the_odds_rule_out_is_listed_not_scored():
    hit = fumbbl.report(
        "injury", defenderId="37", attackerId="1", injuryType="block", armorRoll=[1, 1]
    )
    match = fumbbl_with(hit, players=(HITTER, replace(VICTIM, armour=2)))
    assert [(e.what, e.count) for e in match.not_counted] == [
        ("A result that the odds rule out (armour)", 2)
    ]
    assert "armour" not in [roll.kind for roll in match.rolls]
