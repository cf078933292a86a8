"""No taps give a log that does not open to what the screen shows, and Save drops no edit."""

import json
import random

import pytest

import luckstats
from luckstats.games import packs
from luckstats.wording import label
from tests.support.helpers import ROOT, log, slow_but, throws
from tests.support.tapping import TYPED, Table, judged, not_counted, read

STORED = ROOT / "tests" / "stored" / "version-1"
OWN_DAMAGE = "Damage to the coach's own players, in a solo log"


def kinds(table):
    return [(roll.kind, roll.reroll) for roll in read(table).rolls]


def saved_in_version_1(*rows, coaches=("Ann", "Bob")):
    saved = json.loads((STORED / "logged-game.json").read_text("utf-8"))["book"]
    tapped = [{"side": "home", "_tapped": "yes"} | row for row in rows]
    sides = [{"coach": coach} for coach in coaches]
    return Table(saved | {"rows": tapped, "sides": sides, "undo": [], "draft": {}})


@pytest.mark.parametrize(("kind", "dice"), [("dodge", "1"), ("rush", "1"), ("block 1", "skull")])
def test_a_solo_coachs_own_casualty_is_not_their_luck(kind, dice):
    table = Table.new(coaches=["Ann"])
    table.roll(kind, dice)
    table.tap("kind", "armour")
    assert table.screen["prompt"] == "Armour, against Ann: _ _"
    table.roll(None, "6 6")
    table.roll(None, "6 6")
    table.roll("casualty", "5")
    assert len(read(table).rolls) == len(read(table).sides) == 1
    assert not_counted(read(table)) == {OWN_DAMAGE: 5}
    table.send(("correct", "0"), ("delete", ""))
    assert read(table).rolls == ()
    carried_on = Table.opened(table.log)
    assert carried_on.log == table.log
    carried_on.send(("coach", "away Bob"))
    assert [roll.side for roll in read(carried_on).rolls] == [1, 1, 1]
    assert not_counted(read(carried_on)) == {}


def test_a_solo_coach_says_who_is_hit():
    table = Table.new(coaches=["Ann"])
    table.roll("block 1", "both_down")
    table.roll(None, "1 2")
    table.roll("armour", "1 3")
    table.roll("fireball", "6", side="away")
    table.roll("dodge", "1")
    table.roll("armour", "1 4", side="home")  # the opponent's player fell next
    match = read(table)
    assert [roll.dice for roll in match.rolls] == [(), (1, 2), (1,), (1, 4)]
    assert not_counted(match) == {OWN_DAMAGE: 3}


def test_a_solo_game_counts_each_turnover():
    table = Table.new(coaches=["Ann"])
    table.roll("pickup", "1")
    table.roll("dodge", "1")
    table.roll(None, "6", offer="Reroll")
    table.roll("rush", "1")
    assert [roll.turnover for roll in read(table).rolls] == [True, False, False, True]


def test_a_solo_game_of_version_1_gets_its_own_damage_put_right_once():
    armour = {"kind": "armour", "dice": "6 6", "target": "9+"}
    table = saved_in_version_1(
        {"kind": "dodge", "dice": "1", "target": "3+"},
        armour,
        {"kind": "injury", "dice": "6 6"},
        {"kind": "lasting_injury", "dice": "4"},
        {"kind": "block", "dice": "pow"},
        armour | {"damage_cause": "block"},
        coaches=["Ann"],
    )
    assert [roll.kind for roll in read(table).rolls] == ["dodge", "block", "armour"]
    table.send(("correct", "1"), ("side", "home"), ("save", ""))
    assert [roll.kind for roll in read(table).rolls] == ["dodge", "armour", "block", "armour"]


@pytest.mark.parametrize("earlier", [0, 1])
def test_a_reroll_whose_first_throw_is_deleted_is_a_first_throw(earlier):
    table = Table.new()
    for _ in range(earlier):
        table.roll("block 1", "push")
    table.roll("block 1", "skull")
    table.roll(None, "push", offer="Reroll")
    before = table.log
    table.send(("correct", str(earlier)), ("delete", ""))
    assert kinds(table) == [("block", False)] * (earlier + 1)
    table.tap("kind", "rush")
    table.send(("undo", ""), ("undo", ""))
    assert table.log == before


def test_a_game_that_version_1_saved_without_a_first_throw_exports():
    table = saved_in_version_1(
        {"kind": "block_die", "dice": "pow"},
        {"kind": "block", "dice": "push pow", "reroll": "yes"},
        {"kind": "rush", "dice": "4", "target": "2+"},
        {"kind": "kickoff", "dice": "12"},
        {"kind": "block", "dice": "push", "reroll": "yes"},
    )
    assert kinds(table) == [("block", False), ("rush", False), ("block", False)]
    assert list(not_counted(read(table)).values()) == [1, 2]


@pytest.mark.parametrize(
    ("kind", "dice", "change", "asked", "new_dice"),
    [
        ("block 2", "push pow", ("kind", "block 3"), "3 dice", "push pow skull"),
        ("block 2", "push pow", ("kind", "block 1"), "die", "push"),
        ("other", "4", ("count", "2"), "2 dice", "4 5"),
        ("dodge", "4", ("kind", "armour"), "2 dice", "4 5"),
        ("dodge", "4", ("kind", "block 1"), "die", "pow"),
    ],
)
def test_a_change_to_other_dice_asks_for_them(kind, dice, change, asked, new_dice):
    table = Table.new()
    table.roll(kind, dice)
    table.send(("correct", "0"), change, ("save", ""))
    assert table.screen["problem"] == f"Tap the {asked} to save this."
    assert ["save", ""] not in [button["tap"] for button in table.buttons()]
    table.roll(None, new_dice)
    (roll,) = read(table).rolls
    assert " ".join(map(str, roll.dice or roll.faces)) == new_dice


def test_save_keeps_a_new_half_and_a_target_that_the_row_lacked():
    table = Table.opened(log("Ann,stalling,4,", "Bob,rush,4,2"))
    table.send(("correct", "0"), ("target", "5+"), ("save", ""))
    table.send(("correct", "1"), ("period", "2"), ("save", ""))
    assert throws(read(table))[0] == (0, "stalling", (4,), 5, "failed", False)
    assert ([roll.half for roll in read(table).rolls], table.saved["period"]) == ([0, 2], "")


def test_correcting_a_replays_reroll_changes_how_its_block_ended():
    rows = "Ann,block,skull,,knockdown", "Ann,block,pow,yes,"
    table = Table.opened(log(*rows, header="coach,kind,dice,reroll,game_result"))
    table.send(("correct", "1"), ("die", "push"))
    assert read(table).rolls[0].result == "push"


def test_a_hebrew_name_does_not_turn_the_score_round():
    table = Table.new(coaches=["דנה", "Bob"])
    table.tap("kind", "touchdown")
    assert table.screen["heading"].startswith("\u2068דנה\u2069 1\u20130 Bob")
    assert "\u2068" not in table.log


SOLO = log(
    *("Ann,dodge,1,3", "Ann,armour,11,9", "Ann,injury,10,", "Ann,casualty,14 3,"),
    *("Ann,kickoff,12,", "Ann,block,pow,", "Ann,armour,9,9", "Ann,injury,10,", "Ann,casualty,4,"),
)
BOTH_DOWN = ["Ann,block,both down,", "Ann,armour,6 6,9", "Ann,injury,6 6,", "Ann,casualty,14 2,"]
BOTH_DOWN += ["Ann,armour,1 2,9"]
STARTS = {
    "both down": lambda: Table.opened(log(*BOTH_DOWN, "Bob,rush,4,2")),
    **{game: lambda game=game: Table.new(game) for game in packs.game_names()},
    "solo": lambda: Table.new(coaches=["Ann"]),
    "solo pack": lambda: Table.new("nfl-dice", coaches=["Ann"]),
    "typed": lambda: Table.opened(TYPED),
    "typed solo": lambda: Table.opened(SOLO),
}


def test_a_typed_row_keeps_its_meaning_when_the_rows_that_explained_it_go():
    table = Table.opened(SOLO)
    wanted = luckstats.read(SOLO.encode())
    assert (judged(read(table)), not_counted(read(table))) == (judged(wanted), not_counted(wanted))
    for row in "763210":
        table.send(("correct", row), ("delete", ""))
    assert kinds(table) == [("block", False)]  # the 4 is still a d16, and the 12 a total


@pytest.mark.parametrize("more", [[], ["Bob,rush,4,2"]])
def test_a_both_downs_unclear_damage_counts_once_the_coach_says_who_was_hit(more):
    typed = log(*BOTH_DOWN, *more)
    table, wanted = Table.opened(Table.opened(typed).log), luckstats.read(typed.encode())
    assert (judged(read(table)), not_counted(read(table))) == (judged(wanted), not_counted(wanted))
    table.send(("correct", "4"), ("save", ""))
    assert throws(read(table))[1] == (0, "armour", (1, 2), 9, "held", False)


def test_a_tally_opens_with_a_row_for_each_throw():
    match = read(Table.opened(log("Me,1,3", "Me,2,2", header="coach,dice,count")))
    assert [roll.dice for roll in match.rolls] == [(1,)] * 3 + [(2,)] * 2
    assert not match.order_is_known


def random_tap(table, rng):
    screen = table.screen
    rows = [{"tap": ["correct", str(index)]} for index in range(len(table.saved["rows"]))]
    fields = [button for field in screen["fields"] for button in field["buttons"]]
    groups = [screen["keys"]] * 5 + [screen["offers"]] * 4 + [screen["shortcuts"][0]] * 2
    groups += [screen["sides"], screen["kinds"], screen["periods"], screen["shortcuts"][-1]]
    groups += [rows, rows[-3:], fields, fields, [{"tap": ["undo", ""]}]]
    live = [[button for button in group if not button.get("disabled")] for group in groups]
    return rng.choice(rng.choice([group for group in live if group]))["tap"]


def check_export(table):
    """Each roll of the log is the row that the screen shows, and it opens to the same log."""
    reply = table.send(rows=True, log=True)
    match = luckstats.read(reply["log"].encode())
    shown = [
        (row["who"], row["result"], row["what"].endswith("reroll"))
        for row in reply["rows"]
        if row["result"] and "not counted" not in row["what"]
    ]
    results = [(r, r.outcome if r.faces else r.result or r.outcome) for r in match.rolls]
    assert shown == [
        (
            match.sides[roll.side].coach,
            "Attacker down" if roll.faces and result == "turnover" else label(result),
            roll.reroll,
        )
        for roll, result in results
        if result
    ]
    again = read(Table.opened(reply["log"]))
    assert (judged(again), not_counted(again)) == (judged(match), not_counted(match))


def play_at_random(start, seed, taps):
    rng, table = random.Random(f"{start} {seed}"), STARTS[start]()
    saves = 0
    for count in range(1, taps + 1):
        tap, wanted, row = random_tap(table, rng), table.pressed(), table.saved["draft"]["at"]
        table.send(tap)
        if tap[0] == "save":
            saves += 1
            assert not table.screen["editing"]
            reopened = Table(table.saved)
            reopened.send(("correct", str(row)))
            assert reopened.pressed() == wanted
        if tap[0] in ("save", "delete") or count % 25 == 0:
            check_export(table)
    return saves


def test_a_few_random_taps_export_what_is_shown():
    assert play_at_random("typed", 0, 100) > 0


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS)
def test_random_taps_export_what_is_shown_and_save_keeps_each_choice(start):
    assert sum(play_at_random(start, seed, 300) for seed in range(2)) > 0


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


def test_a_game_is_checked_under_its_own_rules():
    assert Table.opened(TYPED).send(rows=True)["problems"] == ""  # its 38 is a casualty of 2016


@pytest.mark.parametrize("game", slow_but([*packs.game_names(), "opened"], "blood-bowl"))
def test_any_taps_leave_a_readable_game_and_undo_takes_each_back(game):
    rng = random.Random(game)
    table = Table.opened(TYPED) if game == "opened" else Table.new(game)
    seen, earlier = [], []
    for _ in range(300):
        taps = [button["tap"] for button in table.buttons() if button["tap"][0] != "kind"]
        taps += [key["tap"] for key in table.screen["keys"]] * 3
        taps += [rng.choice(table.screen["kinds"])["tap"], *seen[-30::10]]  # some are stale
        taps += [row["tap"] for row in table.screen["recent"][:2]]
        before = table.saved
        seen.append(rng.choice(taps))
        table.send(seen[-1])
        if table.saved["undo"] != before["undo"]:
            earlier.append(before | {"undo": []})
    problems = table.send(rows=True)["problems"]
    assert len(table.saved["rows"]) > 10
    assert not problems
    for wanted in earlier[:-101:-1]:
        assert table.send(("undo", ""))["book"] | {"undo": []} == wanted
    assert not table.screen["can_undo"]


@pytest.mark.parametrize("coaches", [["Ann", "Bob"], ["Ann"]])
def test_a_double_tap_on_touchdown_scores_once(coaches):
    table = Table.new(coaches=coaches)
    table.send(("kind", "touchdown"), ("kind", "touchdown"))
    assert [row["side"] for row in table.saved["rows"]] == ["home"]


def test_a_second_touchdown_needs_only_its_side_tapped():
    table = Table.new()
    table.send(("kind", "touchdown"), ("side", "away"), *[("kind", "touchdown")] * 2)
    assert [side.score for side in read(table).sides] == [1, 1]


@pytest.mark.parametrize("change", [[("side", "away")], []])
def test_a_reroll_tapped_by_mistake_does_not_carry_over(change):
    table = Table.new()
    table.roll("dodge", "1")
    table.send(("offer", "Reroll"), *change, ("kind", "dodge"), ("die", "4"))
    assert [(roll.side, roll.reroll) for roll in read(table).rolls] == [(0, False), (1, False)]


def test_a_row_that_is_being_corrected_shows_its_half():
    table = Table.new()
    table.send(("period", "1"), ("kind", "rush"), ("die", "4"), ("correct", "0"))
    halves = table.screen["fields"][-1]["buttons"]
    assert [button["tap"] for button in halves if button["pressed"]] == [["period", "1"]]
    table.send(halves[2]["tap"], ("save", ""))
    assert read(table).rolls[0].half == 2


@pytest.mark.parametrize("rushes_first", [0, 1])
def test_a_block_that_one_rerolled_die_does_not_save_is_the_turnover(rushes_first):
    table = Table.new()
    for _ in range(rushes_first):
        table.roll("rush", "6")
    table.roll("block 2", "both_down skull")
    table.roll(None, "skull", offer="Reroll one die")
    assert [roll.turnover for roll in read(table).rolls[-2:]] == [True, False]
