"""The logger's Python: what it offers, what it stores, and the logs that it opens and writes."""

import csv
import io
import json
import random
from pathlib import Path

import openpyxl
import pytest

import luckstats
from luckstats.errors import ReadError
from luckstats.games import packs
from luckstats.logger import saved_game
from tests.support.helpers import ROOT, SAMPLE, figures, log, throws
from tests.support.simulator.events import TurnEnd
from tests.support.simulator.play import play
from tests.support.tapping import Coach, Table

STORED = Path(__file__).parents[1] / "stored" / "version-1"
DARTS = (STORED / "pack.toml").read_text("utf-8")


def rows_of(table):
    lines = table.log.removeprefix("\ufeff").splitlines(keepends=True)
    header = next(at for at, line in enumerate(lines) if "dice" in line.lower() and "," in line)
    return list(csv.DictReader(lines[header:]))


def read(table, **how):
    return luckstats.read(table.log.encode(), **how)


def offers(table):
    return [offer["label"] for offer in table.screen["offers"]]


def ready(table):
    """The kind that is open, and the side whose dice it would be."""
    pressed = dict(table.pressed())
    return pressed.get("kind"), pressed["side"]


def judged(match):
    return [(r.side, r.kind, r.dice, r.faces, r.odds, r.outcome, r.cause) for r in match.rolls]


def test_a_whole_match_needs_no_side_tapped_for_damage_or_after_a_turnover():
    game = play(2)
    coach = Coach(Table.new())
    coach.play(game)
    match = read(coach.table)
    assert throws(match) == game.throws()
    assert tuple(side.score for side in match.sides) == game.score
    assert coach.sides_tapped["after a turnover"] == 0
    turnovers = sum(isinstance(event, TurnEnd) and event.turnover for event in game.events)
    assert sum(roll.turnover for roll in match.rolls) == turnovers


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
    assert len(table.book["rows"]) == 1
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
    assert Table.opened(table.log, own_packs=[DARTS]).book["pack"] == DARTS
    with pytest.raises(ReadError, match="darts"):
        Table.opened(table.log)


@pytest.mark.parametrize("setting", ['then_by = "me", then = "bull"', 'then_by = "opponent"'])
def test_a_wrong_then_by_is_refused(setting):
    with pytest.raises(ReadError, match="`then_by` of inner"):
        packs.parse(DARTS.replace('then = "bull"', setting).encode())


def test_correcting_adding_and_deleting_an_earlier_row():
    table = Table.new()
    table.roll("dodge", "2", target="3+")
    table.roll("rush", "5")
    table.send(("correct", "0"), ("target", "2+"), ("save", ""))
    table.send(("correct", "1"), ("side", "home"), ("die", "6"))
    table.send(("correct", "1"), ("insert", ""), ("kind", "pickup"), ("die", "4"))
    assert throws(read(table)) == [
        (0, "dodge", (2,), 2, "passed", False),
        (0, "pickup", (4,), 3, "passed", False),
        (0, "rush", (6,), 2, "passed", False),
    ]
    assert not any(roll.turnover for roll in read(table).rolls)
    table.send(("correct", "0"), ("delete", ""))
    assert [roll.kind for roll in read(table).rolls] == ["pickup", "rush"]
    assert read(table).date.isoformat() == "2026-03-31T00:00:00"


@pytest.mark.parametrize("game", [*packs.game_names(), "opened"])
def test_any_taps_leave_a_readable_game_and_undo_takes_each_back(game):
    rng = random.Random(game)
    table = Table.opened(TYPED) if game == "opened" else Table.new(game)
    seen, earlier = [], []
    for _ in range(300):
        taps = [button["tap"] for button in table.buttons() if button["tap"][0] != "kind"]
        taps += [key["tap"] for key in table.screen["keys"]] * 3
        taps += [rng.choice(table.screen["kinds"])["tap"], *seen[-30::10]]  # some are stale
        taps += [row["tap"] for row in table.screen["recent"][:2]]
        before = table.book
        seen.append(rng.choice(taps))
        table.send(seen[-1])
        if table.book["undo"] != before["undo"]:
            earlier.append(before | {"undo": []})
    problems = table.send(rows=True)["problems"]
    assert len(table.book["rows"]) > 10
    assert not problems
    for wanted in earlier[:-101:-1]:
        assert table.send(("undo", ""))["book"] | {"undo": []} == wanted
    assert not table.screen["can_undo"]


TYPED = """\
Club night
rules: 2016
Who;Type;Roll;Needs;Skills;Picks;Mod;Reroll;Notes;;Notes
Ann;GFI;1;;;;;;ouch;a;b
Ann;AV;54;9+;;;;;"my own; sadly";;
Ann;injury;12;;;;;;;;
# half time
Bob;2d block;both down skull;;;Ann;;;=1+1;;
Bob;block;pow;;;;;brawler;;;
Bob;armour;6 6;9;;;1;;;;
Bob;injury;3 4;;stunty;;;;;;
Bob;casualty;38;;;;;;;;
Bob;td;;;;;;;;;
"""


def test_a_typed_log_keeps_every_column_and_its_meaning():
    table = Table.opened(TYPED)
    table.roll("block 2", "pow pow", opponent_skills="dodge")
    table.roll(None, "1 1")
    table.send(("correct", "1"), ("target", "8+"), ("save", ""), ("undo", ""), ("cancel", ""))
    before, after = luckstats.read(TYPED.encode()), read(table)
    assert judged(after)[:-2] == judged(before)
    assert after.edition == "2016"
    lines = list(csv.reader(io.StringIO(table.log)))
    assert lines[0] == ["Club night"]
    assert lines[4][:11] == TYPED.splitlines()[2].split(";")
    assert [line[8:11] for line in lines[5:7]] == [["ouch", "a", "b"], ["my own; sadly", "", ""]]
    assert (lines[8], lines[9][8]) == (["# half time"], "'=1+1")


def test_a_correction_keeps_what_the_logger_has_no_button_for():
    typed = log(
        "Ann,dodge,4,3,-1,Catcher,sure feet,passed,note",
        header="coach,kind,dice,target,modifier,player,reroll,game_result,notes",
    )
    table = Table.opened(typed)
    table.send(("correct", "0"), ("die", "3"))
    assert throws(read(table)) == [(0, "dodge", (3,), 4, "failed", True)]
    table.send(("correct", "0"), ("target", "3+"), ("save", ""))
    assert throws(read(table)) == [(0, "dodge", (3,), 3, "passed", True)]
    row = rows_of(table)[0]
    assert (row["player"], row["reroll"], row["notes"]) == ("Catcher", "sure feet", "note")


LOGS = [
    *sorted((ROOT / "replays").glob("*.csv")),
    STORED / "rolls.csv",
    log("Ann,dodge,1,3", "Ann,armour,6 6,9", "Ann,injury,6 6,", "Ann,rush,4,"),
    log("Ann,4", "Bob,skull pow", "Ann,5 6", header="coach,dice"),
    log("away,rush,4", header="side,kind,dice"),
]


@pytest.mark.parametrize("source", LOGS, ids=lambda source: getattr(source, "name", "typed"))
def test_an_opened_log_exports_to_the_same_figures(source):
    data = source.read_bytes() if isinstance(source, Path) else source.encode()
    exported = Table.opened(data).log
    got, wanted = figures(exported), figures(data)
    # A notice may name a row, or tell of a slip that is now written out.
    assert got | {"notices": []} == wanted | {"notices": []}
    assert Table.opened(exported).log == exported


def test_a_replay_can_be_carried_on_and_keeps_its_facts_when_its_first_row_goes():
    before = luckstats.read(SAMPLE)
    table = Table.opened(SAMPLE.read_bytes())
    table.send(("correct", "0"), ("delete", ""), ("side", "home"), ("kind", "touchdown"))
    after = read(table)
    assert throws(after) == throws(before)[1:]
    assert (after.competition, after.date) == (before.competition, before.date)
    assert [(side.team, side.score) for side in after.sides] == [
        (before.sides[0].team, before.sides[0].score + 1),
        (before.sides[1].team, before.sides[1].score),
    ]


def test_a_workbooks_unheaded_notes_and_its_score_are_carried_on():
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["coach", "kind", "dice", "score"])
    workbook.active.append(["Ann", "rush", 4, "1-0", None, "in the margin"])
    workbook.active.append(["Bob", "rush", 5])
    workbook.save(file)
    table = Table.opened(file.getvalue())
    table.send(("side", "home"), ("kind", "touchdown"))
    assert "1-0,,in the margin" in table.log
    assert [side.score for side in read(table).sides] == [2, 0]


def test_a_game_with_no_roll_has_a_report():
    assert b"Ann" in luckstats.render_report(luckstats.score(read(Table.new())))


def test_a_log_that_marks_no_turnovers_gets_none():
    table = Table.opened(log("Ann,dodge,1,3", "Bob,rush,4,2"))
    table.roll("rush", "1")
    assert "ended_turn" not in table.log


@pytest.mark.parametrize("name", ["=cmd()", "12", 'A, "B"', "Zoë", "Tim"])
def test_a_name_comes_back_from_the_export_even_with_no_roll(name):
    table = Table.new(coaches=[name, "Tom"])
    table.roll("rush", "4", side="away")
    assert [side.coach for side in read(table).sides] == [name, "Tom"]
    assert not any(row["coach"].startswith("=") for row in rows_of(table))


def test_a_faulty_or_huge_log_is_refused_with_its_cause():
    with pytest.raises(ReadError, match="row 2, column dice"):
        Table.opened(log("Ann,dodge,7,3"))
    with pytest.raises(ReadError, match="5,000 rows"):
        Table.opened(log(*["Ann,rush,4,2"] * (saved_game.MOST_ROWS + 1)))


def test_a_game_of_a_later_version_is_refused():
    with pytest.raises(ReadError, match="saved in version 99"):
        Table(Table.new().book | {"version": 99})


def test_a_version_1_game_opens_with_its_waiting_taps_and_its_undo():
    stored = json.loads((STORED / "logged-game.json").read_text("utf-8"))
    table = Table(stored["book"])
    table.send(*stored["taps"])
    assert throws(read(table)) == [
        (0, "dodge", (2,), 3, "failed", False),
        (0, "dodge", (5,), 3, "passed", True),
        (0, "block", ("push", "pow"), None, "knockdown", False),
        (0, "armour", (6, 3), 8, "broken", False),
    ]
    assert rows_of(table)[0]["notes"] == "first roll"
    table.send(*[("undo", "")] * 4)
    assert [roll.kind for roll in read(table).rolls] == ["dodge", "dodge"]


def test_a_version_1_game_of_an_own_pack_opens():
    table = Table(json.loads((STORED / "logged-pack-game.json").read_text("utf-8"))["book"])
    assert [row["result"] for row in table.screen["recent"]] == ["Inner", "Hit"]
