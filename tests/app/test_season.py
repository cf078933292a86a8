"""The app's season tells matches apart as a league does."""

from dataclasses import replace

import pytest
from scipy.stats import binom

import luckstats
from luckstats.app.season import Seasons
from luckstats.report.answers import total_wins
from tests.support.browser_app import answer
from tests.support.helpers import ROOT, log
from tests.support.leagues import typed_rows

ROWS = typed_rows(40, coaches=["Me", "Ann"])
OTHER = typed_rows(10, game=2, coaches=["Me", "Bea"])
COPIES = {
    "exported after a few rolls": ROWS[:8],
    "cut short": ROWS[:30],
    "an early row deleted": ROWS[:3] + ROWS[4:],
    "an early die corrected": [*ROWS[:3], "Ann,pickup,6,4", *ROWS[4:]],
    "a name corrected": [row.replace("Ann", "Anne") for row in ROWS],
}


def season(*logs):
    listed = answer(*(("log.csv", log(*rows)) for rows in logs))
    (mine,) = listed["seasons"]
    notes = sum(bool(match["note"]) for match in listed["matches"])
    return mine["title"], mine["figures"][0][1], notes


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("copy", COPIES)
def test_two_exports_of_one_game_count_once(copy, order):
    assert season(*[ROWS, COPIES[copy]][::order], OTHER) == ("Me, over 2 matches", "25", 1)


def test_a_rematch_counts():
    rematch = typed_rows(40, game=3, coaches=["Me", "Ann"])
    assert season(ROWS, rematch, OTHER) == ("Me, over 3 matches", "45", 0)


def test_a_season_leaves_out_test_games_and_keeps_games_apart():
    header = "coach,kind,dice,target,test_game"
    listed = answer(
        ("1", log("Me,dodge,1,4+,", "Ann,dodge,4,4+,", header=header)),
        ("2", log("Me,dodge,2,4+,yes", "Bea,dodge,4,4+,", header=header)),
        ("3", "game: gridiron\n" + log("Me,hail_mary,5 5,", "Cy,hail_mary,1 2,")),
    )
    assert "not pooled" in listed["matches"][1]["note"]
    assert listed["seasons"] == []


def test_a_seasons_worth_is_the_sum_of_its_coachs_swings_home_or_away():
    seasons, swings = Seasons(), []
    for name, mine in (("simulated-lopsided.bbr", 0), ("simulated-ordinary.bbr", 1)):
        match = luckstats.read(ROOT / "replays" / name)
        coaches = ("Me", name) if mine == 0 else (name, "Me")
        sides = tuple(replace(s, coach=c) for s, c in zip(match.sides, coaches, strict=True))
        analysis = luckstats.score(replace(match, sides=sides))
        seasons.add(analysis)
        swings.append(luckstats.to_json(analysis)["stakes"]["swing"])
    (season,) = seasons.of_most_frequent()
    total = swings[0] - swings[1]
    assert f"{total:.1f}" != f"{sum(swings):.1f}"  # or the sides would not matter here
    assert f"{'gave' if total > 0 else 'cost'} Me {total_wins(total)}" in season["worth"]


def test_a_later_copy_does_not_change_how_the_coach_is_spelled():
    other = [row.replace("Me", "me") for row in OTHER]
    assert season(ROWS, other, ROWS) == ("Me, over 2 matches", "25", 1)


@pytest.mark.parametrize(("mine", "shown"), [(2, 0), (5, 0), (6, 1)])
def test_a_season_is_of_a_coach_who_is_in_most_of_ten_matches(mine, shown):
    pairs = [["Me" if game < mine else f"Home {game}", f"Away {game}"] for game in range(10)]
    logs = [log(*typed_rows(10, game=game, coaches=pair)) for game, pair in enumerate(pairs)]
    assert len(answer(*(("log.csv", each) for each in logs))["seasons"]) == shown


@pytest.mark.parametrize(
    ("game", "roll", "heading"),
    [("blood-bowl", "dodge,4,3+", "Actions and Blocking"), ("gridiron", "hail_mary,5 5,", "Dice")],
)
def test_only_a_game_with_blocks_has_them_in_its_heading(game, roll, heading):
    logs = [("log.csv", log(f"Me,{roll}", f"{other},{roll}")) for other in ("Ann", "Bea")]
    (mine,) = answer(*logs, game=game)["seasons"]
    assert mine["headings"][0] == heading


def test_logs_of_plain_dice_pool_by_thrower():
    header = "coach,dice,target,die"
    first = log(*["Ann,20,11+,d20"] * 6, "Bea,3,,d20", "Cy,4,,d6", header=header)
    second = log("Di,2,,d8", *["ann,15,11+,d20"] * 5, "ann,2,11+,d20", "Bea,9,,d12", header=header)
    (card,) = answer(("1.csv", first), ("2.csv", second), game="dice")["seasons"]
    assert card["title"] == "4 throwers, over 2 logs"
    rows = {name: cells for name, *cells in card["figures"]}
    one_in = round(1 / (2 * binom.sf(10, 12, 0.5)))
    assert rows.pop("Ann, against targets") == ["12", f"1 in {one_in}, lucky", ""]
    thrown = {name: cells[0] for name, cells in rows.items()}
    assert thrown == {
        "Ann, d20": "12", "Bea, d12": "1", "Bea, d20": "1", "Cy, d6": "1", "Di, d8": "1"
    }  # fmt: skip
    assert card["unusual"].startswith("What stands out most is Ann, d20")


def test_logs_of_bare_numbers_pool_as_one_thrower():
    (card,) = answer(("1", "3\n20\n7\n"), ("2", "11\n12\n"), die="d20")["seasons"]
    assert [row[:2] for row in card["figures"]] == [["Thrower, d20", "5"]]
    assert card["unusual"].startswith("Nobody's dice stand out")


def test_logs_of_d6_that_name_no_game_pool_with_plain_dice():
    logs = [
        "coach,dice\nMe,3 4 1\n",
        "coach,dice,count\nMe,1,4\nMe,2,2\n",
        "die: d8\ncoach,dice\nMe,7 8\n",
    ]
    (card,) = answer(*(("log.csv", each) for each in logs))["seasons"]
    assert [row[:2] for row in card["figures"]] == [["Me, d6", "9"], ["Me, d8", "2"]]
