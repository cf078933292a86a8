"""Packs with other dice, handfuls, doubles and more seats."""

from collections import Counter
from itertools import product

import pytest

import luckstats
from luckstats.games import packs
from luckstats.readers import read_bytes
from luckstats.readers.logs.roll_log.writer import write
from tests.support.helpers import cli, log

PACK = """
version = 1
name = "quest"
die = "d8"

[charts.attack]
die = "d20"
dice = 1
modifier = true
outcomes = [{ on = "..14", name = "miss", score = 0 }, { on = "15..", name = "hit", score = 1 }]

[charts.duel]
dice = 2
read = "contest"
outcomes = [{ on = "..2", name = "miss", score = 0 }, { on = "3..", name = "hit", score = 1 }]

[charts.damage]
dice = 3
outcomes = [{ on = "..16", name = "miss", score = 0 }, { on = "17..", name = "hit", score = 1 }]

[charts.volley]
die = "d4"
dice = "1..30"
read = "successes"
success = "target"
parameters = ["target"]
outcomes = [{ on = "0..2", name = "miss", score = 0 }, { on = "3+", name = "hit", score = 1 }]

[charts.move]
die = "d6"
dice = 2
outcomes = [
  { on = "doubles", name = "again", score = 2 },
  { on = "doubles 1", name = "jail", score = -1 },
  { on = "3..7", name = "miss", score = 0 },
  { on = "8..11", name = "hit", score = 1 },
]
"""


def read(*rows, pack=PACK):
    return read_bytes(log(*rows).encode(), game=packs.parse(pack.encode()))


def move(dice):
    if dice[0] == dice[1]:
        return "jail" if dice[0] == 1 else "again"
    return sum(dice) > 7


@pytest.mark.parametrize(
    ("chart", "sides", "count", "target", "rule"),
    [
        ("attack", 20, 1, "", lambda dice: dice[0] >= 15),
        ("duel", 8, 4, "", lambda dice: sum(dice[:2]) - sum(dice[2:]) >= 3),
        ("damage", 8, 3, "", lambda dice: sum(dice) >= 17),
        ("volley", 4, 5, "3", lambda dice: sum(die >= 3 for die in dice) >= 3),
        ("volley", 4, 2, "4+", lambda dice: False),
        ("move", 6, 2, "", move),
    ],
)
def test_outcomes_and_odds_agree_with_going_through_every_throw(chart, sides, count, target, rule):
    throws = list(product(range(1, sides + 1), repeat=count))
    rolls = read(*(f"A,{chart},{' '.join(map(str, dice))},{target}" for dice in throws)).rolls
    expected = [{True: "hit", False: "miss"}.get(said := rule(dice), said) for dice in throws]
    assert [roll.outcome for roll in rolls] == expected
    assert {each.name: each.ways for each in rolls[0].odds.outcomes if each.ways} == Counter(
        expected
    )


ROWS = (
    "A,attack,17,",
    "B,duel,8 7 1 2,",
    "A,damage,20,",
    f"B,volley,{'4 1 ' * 15},4",
    "A,move,33,",
)


def test_each_die_goes_to_its_own_pool():
    home, away = luckstats.score(read(*ROWS)).sides
    thrown = [{n: sum(p.counts) for n, p in side.overall.pools.items()} for side in (home, away)]
    assert [+Counter(each) for each in thrown] == [
        {"d20": 1, "d8": 2, "d6": 2},
        {"d8": 2, "d4": 30},
    ]


def test_the_log_that_is_written_reads_back():
    match = read(*ROWS)
    assert read_bytes(write(match).encode(), game=packs.parse(PACK.encode())) == match


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,attack,21,", "a d20 cannot show 21"),
        ("A,damage,25,", "no total of 3d8"),
        ("A,damage,1 2,", "not the 3 dice"),
        ("A,move,total 8,", "needs each die"),
        ("A,volley,1 2,", "needs its target"),
        ("A,volley,1 2,5", 'a d4 cannot show "5\\+"'),
        (f"A,volley,{'1 ' * 31},4", "is 31 dice"),
    ],
)
def test_bad_rows(row, cause):
    with pytest.raises(luckstats.ReadError, match=cause):
        read(row)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('die = "d8"', 'die = "2d6"', "`die` must be one die"),
        ('die = "d8"', "die = 8", "`die` must be one die"),
        ("dice = 3", 'dice = "3d8"', "`die` is which die"),
        ('die = "d8"', "seats = 21", "from 2 to 20"),
        ('die = "d8"', "seats = 4", "chart duel: a contest .* two `seats`"),
        ('success = "target"', "", "need each other"),
        ('success = "target"', 'success = "targt"', "one of the `parameters`"),
        ('"3+"', '"31+"', "no handful can give"),
        ('"1..30"', '"1..40"', "1 to 32 dice"),
        ('"doubles 1"', '"double 1"', 'like "doubles"'),
        ('"doubles 1"', '"doubles 7"', 'a d6 cannot show "7"'),
        ('"doubles 1"', '"doubles"', "a double 1 has again and jail"),
        ('"..14"', '"doubles"', "doubles need two dice"),
        ("dice = 3", 'dice = 2\ndie = "d10"\nread = "digits"', "at most 9 sides"),
    ],
)
def test_slips_in_the_pack(old, new, cause):
    with pytest.raises(luckstats.ReadError, match=cause):
        packs.parse(PACK.replace(old, new).encode())


def test_a_pack_seats_as_many_as_it_says():
    text = """
    version = 1
    name = "race"
    seats = 3
    [charts.go]
    dice = 1
    outcomes = [
      { on = "rest", name = "stay", score = 0 },
      { on = 6, name = "on", score = 1, points = 2 },
    ]
    """
    match = read("Ann,go,6,", "Bob,go,1,", "Cyd,go,6,", "Ann,go,6,", pack=text)
    assert [side.score for side in match.sides] == [4, 0, 2]
    assert (luckstats.score(match).verdict, luckstats.score(match).points_worth) == (None, None)
    assert read_bytes(write(match).encode(), game=packs.parse(text.encode())) == match
    with pytest.raises(luckstats.ReadError, match="Dee"):
        read("Ann,go,6,", "Bob,go,1,", "Cyd,go,6,", "Dee,go,6,", pack=text)


def test_the_listing_names_the_dice(tmp_path):
    (path := tmp_path / "quest.toml").write_text(PACK, "utf-8")
    listing = cli("games", path).stdout
    assert all(text in listing for text in ("attack (1 d20", "6/20", "1 to 30 d4", "5/36"))
