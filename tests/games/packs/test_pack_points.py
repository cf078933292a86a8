"""Packs that keep the score, and bonuses to later throws."""

import re
from fractions import Fraction
from itertools import product

import pytest

import luckstats
from luckstats.games import packs
from luckstats.league.archive.rows import from_rows, to_rows
from luckstats.luck.analysis import points_worth
from luckstats.readers import read_bytes
from tests.support.helpers import ROOT, log
from tests.support.simulator.charts import pending_bonus

# A rally goes back and forth, and a weak return gives the other side a bonus.
RALLY = """
version = 1
name = "rally"
[charts.stroke]
dice = 1
modifier = true
outcomes = [
  { on = "..1", name = "out", score = 0, points = 1, points_for = "opponent" },
  { on = "2", name = "weak", score = 1, then = "stroke", then_by = "opponent", bonus = 3 },
  { on = "3..4", name = "back", score = 2, then = "stroke", then_by = "opponent" },
  { on = "5..", name = "winner", score = 3, points = 1 },
]
"""


def read(*rows, game="nfl-dice", header="coach,kind,dice,modifier,reroll"):
    return read_bytes(log(*rows, header=header).encode(), game=game)


def scores(match):
    return [side.score for side in match.sides]


def drives(chart="play"):
    """Every way that a throw and its follow-ups can go, as rows, with its chance."""
    chart = packs.find("nfl-dice").charts[chart]
    for dice in product(range(1, 7), repeat=chart.dice):
        row, chance = f"A,{chart.name},{' '.join(map(str, dice))},2", Fraction(1, 6**chart.dice)
        line = chart.line(dice, 0, (("quarter", "2"),) if chart.parameters else ())
        if line and line.then and not line.then.endswith(("pick", "long_touchdown")):
            yield from (([row, *rest], chance * more) for rest, more in drives(line.then))
        else:
            yield [row], chance


def test_a_drive_is_worth_its_points_less_the_average_of_every_drive():
    found = []
    for rows, chance in drives():
        match = read(*rows, "B,spare,1,2", header="coach,kind,dice,quarter")
        home, away = scores(match)
        found.append((chance, home - away, points_worth(match)))
    # Touchdowns, the return, field goals, events, the safety and the defence's touchdown.
    by_hand = (6 * 6 + 6 / 3 + 3 * (15 + 4 + 3) / 6 + 6 * 5 / 36 - 2 / 6 - 6 * 4 / 9) / 36
    assert sum(chance for chance, _, _ in found) == 1
    assert sum(chance * lead for chance, lead, _ in found) == pytest.approx(by_hand)
    assert [worth for *_, worth in found] == pytest.approx([lead - by_hand for _, lead, _ in found])
    assert sum(chance * worth for chance, _, worth in found) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("game", ["nfl-dice", "soccer-dice"])
def test_every_chart_averages_zero(game):
    for chart in packs.find(game).charts.values():
        given = "; ".join(
            f"{name}={'4' if chart.dice == 1 else '21+'}" for name in chart.parameters
        )
        throws = product("123456", repeat=chart.dice)
        rows = (f"A,{chart.name},{' '.join(t)},{int(chart.takes_modifier)},{given}" for t in throws)
        match = read(*rows, game=game, header="coach,kind,dice,modifier,parameters")
        assert points_worth(match) == pytest.approx(0, abs=1e-9), chart.name


def test_follow_ups_that_lead_round_are_counted_with_their_bonus():
    # A plain stroke averages p = (1 - q - 2p) / 6, and one at +3 averages q = (5 - p) / 6.
    plain, helped = 1 / 47, 39 / 47
    pack = packs.parse(RALLY.encode())
    assert points_worth(read("A,stroke,2,,", game=pack)) == pytest.approx(-helped - plain)
    match = read("A,stroke,2,,", "B,stroke,1,3,", "A,stroke,1,,", game=pack)
    assert (scores(match), points_worth(match)) == ([0, 1], pytest.approx(-1 - plain))


def test_a_reroll_undoes_the_points_of_the_throw_and_of_what_followed():
    match = read(
        *("A,play,66,,", "A,long_touchdown,2,,", "A,two_point,55,,", "A,spare,1,,"),
        *("A,play,32,,yes", "A,field_goal_40,1,,", "A,field_goal_40,2,,yes"),
        *("B,play,12,,", "B,loose_ball,1,,", "B,defensive_return,1,,", "B,play,11,,"),
    )
    assert scores(match) == [9, 6]


@pytest.mark.parametrize(("column", "cells"), [("final_score", "3 1"), ("score", "3-1 3-1")])
def test_a_stated_score_wins(column, cells):
    home, away = cells.split()
    match = read(f"A,play,11,{home}", f"B,play,35,{away}", header=f"coach,kind,dice,{column}")
    assert scores(match) == [3, 1]


def test_an_extra_point_with_no_range_takes_the_usual_one_and_says_so():
    match = read("A,play,11,,", "A,ep,12,,", "B,play,11,,", "B,ep,13,,")
    assert scores(match) == [6, 7]
    assert "2 extra point throws to have the usual good_range 13..66" in match.notices[0]


def test_goals():
    rows = ("A,shot,5,4", "B,shot,3,4", "B,special_save,1 2,", "A,special_save,3 3,")
    match = read(*rows, game="soccer-dice", header="coach,kind,dice,target")
    assert (scores(match), "rating stopped it" in match.notices[0]) == ([2, 1], True)
    match = read(*rows, "A,shot,6,", game="soccer-dice", header="coach,kind,dice,target")
    assert (scores(match), "came of 1 shot throw" in match.notices[0]) == ([None, None], True)


def test_a_log_that_leaves_its_shots_out_is_not_a_goalless_draw():
    match = read("A,defence,2,,", "B,possession,3 3,,", game="soccer-dice")
    assert (scores(match), "came of 1 shot throw" in match.notices[0]) == ([None, None], True)


def test_an_archive_keeps_the_score_and_the_worth():
    match = read("A,play,11,,", "B,play,35,,")
    stored = from_rows(to_rows(match))
    assert scores(stored) == [6, 0]
    assert luckstats.score(stored).points_worth == pytest.approx(6)


@pytest.mark.parametrize(("setting", "noun"), [("", "points"), ('point_name = "ace"', "aces")])
def test_a_pack_names_its_points_and_an_archive_keeps_the_name(setting, noun):
    match = read(*["A,stroke,6,,"] * 4, game=packs.parse((setting + RALLY).encode()))
    for each in (match, from_rows(to_rows(match))):
        said = luckstats.to_json(luckstats.score(each))["headline"]
        assert re.match(rf"The dice were worth about \d {noun} to A", said)


def test_the_soccer_game_counts_goals():
    match = read("A,shot,6,6", game="soccer-dice", header="coach,kind,dice,target")
    assert "about 0.8 goals to A" in luckstats.to_json(luckstats.score(match))["headline"]


@pytest.mark.parametrize("name", ['""', "3", f'"{"goal" * 8}"', '"<b>goal"'])
def test_a_point_name_must_be_a_word(name):
    with pytest.raises(luckstats.ReadError, match="`point_name` must be"):
        packs.parse(f"point_name = {name}{RALLY}".encode())


def test_a_pack_without_points_has_no_score():
    match = read("A,sneak,3 4,,", "B,sneak,1 1,,", game="gridiron")
    assert (scores(match), points_worth(match)) == ([None, None], None)


DRIVES = (ROOT / "replays" / "made-up-drive-log.txt").read_text("utf-8")


@pytest.mark.parametrize("left_out", ["1st|Half|3rd|Final", "3rd|Final", "Final"])
def test_a_drive_logs_dice_give_the_score_that_it_states(left_out):
    text = re.sub(rf"(?m)^({left_out}):.*", r"\1:", DRIVES)
    assert scores(luckstats.read(text.encode())) == [9, 18]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("OTT (target WR A, rolls 3-3 TD then 2-1 extra point is missed)", [9, 24]),
        ("OTT (target WR A, rolls 3-3 TD then 1-2 extra point is good)", [9, 25]),
        ("OTT (rolls 3-3 TD then 4-6 extra point is good. Goes for 2pts, rolls 3-6)", [9, 24]),
        ("OTT (target WR A, rolls 3-3 TD)\nFinal: OTT 2 BAD 1", [1, 2]),
    ],
)
def test_a_drive_logs_words_come_before_its_dice(line, expected):
    assert scores(luckstats.read(DRIVES.replace("Final: OTT 18 BAD 9", line).encode())) == expected


def test_a_score_without_dice_is_pointed_out():
    match = luckstats.read(DRIVES.replace("Final: OTT 18 BAD 9", "BAD TD Runner B").encode())
    assert (scores(match), "seems to have scored" in match.notices[0]) == ([9, 18], True)


@pytest.mark.parametrize(
    ("rows", "chart", "side", "reroll", "bonus"),
    [
        ("A,offence,4,,", "defence", 1, False, 1),
        ("A,offence,4,,", "defence_advantage", 1, False, 1),
        ("A,offence,4,,", "defence", 0, False, 0),
        ("A,offence,4,, B,defence,4,1,", "defence", 1, False, 0),
        ("A,offence,4,, B,defence,4,1,", "defence", 1, True, 1),
        ("A,offence,4,, A,offence,5,,yes", "defence", 1, False, 0),
        ("A,offence,4,, A,possession,61,, A,offence,5,,", "defence", 1, False, 0),
        ("A,restart,66,, B,booking,33,,", "offence", 0, False, 2),
        ("A,midfield_adv,4,, B,offence,3,,", "possession", 0, False, 1),
        ("A,midfield_adv,4,, A,offence,3,,", "possession", 1, False, -3),
        ("A,offence,3,, B,possession,33,-1,", "possession", 0, False, 0),
    ],
)
def test_the_pending_bonus(rows, chart, side, reroll, bonus):
    rolls = read(*rows.split(), game="soccer-dice").rolls
    assert pending_bonus(packs.find("soccer-dice"), rolls, chart, side, reroll=reroll) == bonus


def test_a_forgotten_bonus_gets_a_notice_and_is_scored_as_written():
    forgotten = read("A,offence,4,,", "B,defence,3,,", game="soccer-dice")
    assert (forgotten.rolls[1].outcome, len(forgotten.notices)) == ("shot", 1)
    assert "roll 2 (defence, +1)" in forgotten.notices[0]
    added = read("A,offence,4,,", "B,defence,3,1,", game="soccer-dice")
    assert (added.rolls[1].outcome, added.notices) == ("defended", ())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("points = 1 }", "point = 1 }", 'did you mean "points"'),
        ("points = 1 }", "points = -1 }", 'add `points_for = "opponent"`'),
        ("points = 1 }", "points = 0.5 }", "whole number"),
        ("points = 1, ", "", "needs a `points`"),
        ('points_for = "opponent"', 'points_for = "away"', 'can only be "opponent"'),
        ("modifier = true", "", "needs `modifier = true`"),
        ("bonus = 3", 'bonus = 3, bonus_to = "strok"', 'did you mean "stroke"'),
        ("bonus = 3", 'bonus_to = "stroke"', "needs a `bonus`"),
        ("points = 1 }", "bonus = 1 }", "needs `bonus_to`"),
        (", points = 1", ', points = 1, then = "stroke"', "never end"),
        ("dice = 1", "dice = 1\nusual = { form = 3 }", "each of the `parameters`"),
        ("version = 1", "version = 1\nseats = 3", "two `seats`"),
    ],
)
def test_slips_in_the_pack(old, new, cause):
    with pytest.raises(luckstats.ReadError, match=cause):
        packs.parse(RALLY.replace(old, new).encode())
