"""The logger follows a pack's bonuses, score, dice and seats."""

from luckstats.games import packs
from luckstats.readers import read_bytes
from tests.support.tapping import Table

RAID = """
version = 1
name = "raid"
title = "Raid"
seats = 4

[charts.sneak]
dice = 1
die = "d20"
modifier = true
outcomes = [
  { on = "..10", name = "seen", score = 0, ends_turn = true },
  { on = "11..19", name = "hidden", score = 1, bonus = 2, bonus_to = "sneak" },
  { on = "20..", name = "loot", score = 3, points = 5, ends_turn = true },
]

[charts.volley]
dice = [2, 3]
read = "successes"
success = "5+"
outcomes = [{ on = "0", name = "miss", score = 0 }, { on = "rest", name = "hit", score = 1 }]
"""


def raid(*coaches):
    return Table.new("raid", coaches, own_pack=RAID)


def read(table):
    return read_bytes(table.log.encode(), game=packs.parse(RAID.encode()))


def rolls(table):
    return read(table).rolls


def test_a_bonus_is_added_once_on_top_of_the_sides_own_modifier():
    table = raid("Ann")
    table.roll("sneak", "12", modifier="1")
    assert table.screen["fields"][0]["label"] == "Modifier, with the bonus of +2"
    table.roll("sneak", "3 3")
    assert [roll.detail.modifier for roll in rolls(table)] == [1, 3, 1]


def test_the_turn_goes_round_three_seats_and_a_handful_is_counted():
    table = raid("Ann", "Bob", "Cy")
    table.roll("sneak", "1 20 2")
    table.roll("volley", "1 2 6", count="3")
    wanted = [(0, "seen"), (1, "loot"), (2, "seen"), (0, "hit")]
    assert [(roll.side, roll.outcome) for roll in rolls(table)] == wanted
    assert rolls(Table.opened(table.log, own_packs=[RAID])) == rolls(table)


def test_the_score_goes_on_rising_in_an_opened_log():
    table = raid("Ann", "Bob")
    table.roll("sneak", "20")
    table = Table.opened(table.log, own_packs=[RAID])
    table.roll("sneak", "20")
    assert table.screen["heading"].startswith("Ann 5\u20135 Bob")
    assert [side.score for side in read(table).sides] == [5, 5]


def test_a_stated_score_that_was_saved_before_packs_kept_one_stays_as_it_was():
    table = raid("Ann", "Bob")
    table.roll("sneak", "20")
    earlier = table.saved | {"unlogged_scores": [7, 3]}
    del earlier["unlogged_allows_for_points"]
    assert Table(Table(earlier).saved).screen["heading"].startswith("Ann 7\u20133 Bob")
