from itertools import product

import pytest

import luckstats
from luckstats.games import packs
from luckstats.luck.match.flow import chart_flow
from luckstats.readers.logs.roll_log.writer import write
from tests.support.helpers import ROOT, cli, figures, log

OWN = """
version = 1
name = "own-game"
[charts.shot]
dice = 1
modifier = true
outcomes = [{ on = "..4", name = "miss", score = -1 }, { on = "5..", name = "hit", score = 3 }]
"""


def every_throw(game, chart, dice, extra=""):
    rows = (f"A,{chart},{' '.join(throw)},{extra}" for throw in product("123456", repeat=dice))
    result = figures(log(*rows, header="coach,kind,dice,modifier,parameters"), game=game)
    return result["sides"][0]["actions"]["kinds"][chart]


@pytest.mark.parametrize(
    ("game", "chart", "dice", "extra", "ways"),
    [
        ("nfl-dice", "play", 2, "", {"touchdown": 6}),
        ("nfl-dice", "two_point", 2, "", {"good": 18}),
        ("nfl-dice", "field_goal_45", 1, "", {"good": 4}),
        ("nfl-dice", "safety", 1, ",quarter=3", {"safety": 1}),
        ("nfl-dice", "extra_point", 2, ",good_range=13-66", {"good": 34}),
        ("gridiron", "sneak", 2, "", {"gain": 29}),
        ("gridiron", "hail_mary", 2, "", {"complete": 8, "intercepted": 3}),
        ("gridiron", "sack", 2, ",sack_range=11 to 26", {"sacked": 12, "scramble": 24}),
        ("soccer-dice", "booking", 2, "", {"red_card": 3}),
        ("soccer-dice", "special_save", 2, "", {"saved": 10}),
        ("soccer-dice", "offence", 1, "+3", {"countered": 0, "chance": 4, "possession_bonus": 1}),
        ("soccer-dice", "midfield", 1, "-2", {"nothing": 4}),
        ("electric-football", "pass", 2, "", {"incomplete": 5, "intercepted": 2, "thrown": 29}),
    ],
)
def test_the_hand_checks(game, chart, dice, extra, ways):
    kind = every_throw(game, chart, dice, extra)
    for name, count in ways.items():
        assert kind["outcomes"][name] == {"count": count, "expected": pytest.approx(count)}
    assert kind["successes"] == pytest.approx(kind["expected"])


def test_successes_run_from_the_worst_score_to_the_best():
    kinds = [
        figures(log(f"A,pass,{dice},"), game="electric-football")["sides"][0]["actions"]["kinds"]
        for dice in ("1 1", "12", "3-4")
    ]
    assert [kind["pass"]["successes"] for kind in kinds] == pytest.approx([0, 2 / 3, 1])


def test_a_contest_is_judged_once_and_each_die_is_its_throwers():
    home, away = figures(log("A,possession,6 1,", "B,injury,3,"), game="soccer-dice")["sides"]
    assert home["actions"]["kinds"]["possession"]["outcomes"]["attack"] == {
        "count": 1,
        "expected": pytest.approx(10 / 36),
    }
    assert (home["overall"]["d6"]["counts"], away["overall"]["d6"]["counts"]) == (
        [0, 0, 0, 0, 0, 1],
        [1, 0, 1, 0, 0, 0],
    )
    assert (away["actions"]["luck"], away["blocking"], away["overall"]["block"]) == (
        None,
        None,
        None,
    )


def test_an_extra_point_with_no_range_is_only_pooled():
    (side,) = figures("game: nfl-dice\n" + log("A,extra_point,3 4,"))["sides"]
    assert (side["actions"]["kinds"], sum(side["overall"]["d6"]["counts"])) == ({}, 2)


def test_a_parameter_may_have_a_column_of_its_own():
    rows = log("A,safety,2,2", "A,safety,2,Q3", header="coach,kind,dice,Quarter")
    assert [roll.outcome for roll in luckstats.read(rows.encode(), game="nfl-dice").rolls] == [
        "safety",
        "play_on",
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,safety,2,", "needs its quarter"),
        ("A,safety,2,9", "no throw can give"),
        ("A,paly,2 2,", 'did you mean "play"'),
        ("A,play,2 2 2,", "takes 2 dice"),
        ("A,play,2 2,4+", "takes no target"),
    ],
)
def test_bad_chart_rows(row, cause):
    with pytest.raises(luckstats.ReadError, match=cause):
        figures(log(row), game="nfl-dice")


@pytest.mark.parametrize("game", packs.bundled_names())
def test_each_sample_log_reads_back(game):
    match = luckstats.read(ROOT / "replays" / f"simulated-{game}.csv")
    assert match.game == game
    assert luckstats.read(write(match).encode()) == match


@pytest.mark.parametrize("game", ["nfl-dice", "soccer-dice"])
def test_a_sample_log_has_a_score_and_no_notice(game):
    match = luckstats.read(ROOT / "replays" / f"simulated-{game}.csv")
    assert None not in [side.score for side in match.sides]
    assert not match.notices


def test_a_pack_of_ones_own(tmp_path):
    (path := tmp_path / "own.toml").write_text(OWN, "utf-8")
    assert every_throw(path, "shot", 1, "1")["outcomes"]["hit"]["count"] == 3
    assert "2/6" in cli("games", path).stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "version 2"),
        ("version = 1", "", "`version` is missing"),
        ("dice = 1", "dice = ", "not valid TOML"),
        ("dice = 1", "dice = 9", "1 to 4 dice"),
        ("modifier", "modifer", 'did you mean "modifier"'),
        ('"..4"', '"..3"', "chart shot: the result 4 has no outcome"),
        ('"..4"', '"..5"', "the result 5 has miss and hit"),
        ("score = 3", "score = 1.5", "whole number"),
        ("score = 3", "score = 1000000", "limit of 20"),
        ("score = 3", 'score = 3, then = "shoot"', 'did you mean "shot"'),
        (", score = 3", "", "every outcome a score"),
    ],
)
def test_a_faulty_pack_gets_a_clear_error(old, new, cause, tmp_path):
    (path := tmp_path / "own.toml").write_text(OWN.replace(old, new), "utf-8")
    result = cli("games", path)
    assert (result.exit_code, "own.toml" in result.stderr, cause in result.stderr) == (
        1,
        True,
        True,
    ), result.stderr


def test_games_lists_every_pack_with_its_odds():
    listing = cli("games").stdout
    assert all(
        f"{name}: " in listing
        for name in ("nfl-dice", "gridiron", "soccer-dice", "electric-football")
    )
    assert "29/36" in listing


def test_a_follow_up_flows_only_from_the_roll_that_led_to_it():
    rows = ("A,possession,1 6,", "B,offence,4,", "B,possession,1 6,", "A,offence,4,")
    match = luckstats.read(log(*rows).encode(), game="soccer-dice")
    links = {(start.kind, start.column, to.kind) for start, to in chart_flow(match.rolls, 0).links}
    assert links == {("possession", 0, "possession"), ("offence", 0, "offence")}

    match = luckstats.read(log("A,possession,6 1,", "A,offence,4,").encode(), game="soccer-dice")
    links = {(start.kind, start.column, to.kind) for start, to in chart_flow(match.rolls, 0).links}
    assert links == {("possession", 0, "possession"), ("possession", 1, "offence")}
