import json
import math
import re
from dataclasses import replace

import pytest
from scipy import stats

import luckstats
from luckstats.games.catalogue import BLOCK_DIE, D6, chart_game
from luckstats.luck.analysis import Verdict
from luckstats.luck.figure import Figure, bell_position, one_in_text
from luckstats.luck.match import overall, runs
from luckstats.luck.match.flow import Stage, block_flow
from luckstats.report.sentences import figure_text, verdict_sentence
from luckstats.report.terminal import summary
from tests.support.helpers import figures, log

FULL = "coach,kind,dice,target,reroll,ended_turn"


def rolls(*rows, header=FULL):
    return luckstats.read(log(*rows, header=header).encode()).rolls


def test_the_verdict_is_home_less_away_on_first_rolls():
    result = figures(
        log(
            "A,dodge,4,4",
            "A,dodge,5,4",
            "A,block,push,",
            "A,block,pow,,yes",
            "B,rush,1,4",
            header=FULL,
        )
    )
    # Three coins worth 2 and one block die: 0, 1 or 2 with equal chances. Home scored 5, and the
    # mean is 2. As far out are 5 and 6, and their mirrors: all three coins, and two faces in three.
    assert result["verdict"] | {"log10_p": 0} == {
        "p": pytest.approx(2 * (1 / 8 * 2 / 3)),
        "log10_p": 0,
        "one_in": pytest.approx(6),
        "direction": "lucky",
        "rolls": 4,
        "observed": 5,
        "expected": 2,
        "words": None,
    }
    blocking = result["sides"][0]["blocking"]
    assert blocking["results"]["knockdown"] == {
        "count": 1,
        "expected": pytest.approx(1 / 3),
        "first_rolls": 0,
    }
    assert (
        result["summary"] == "The dice leaned towards A: "
        "fair dice favour one side or the other this much 1 time in 6."
    )


def test_the_pool_uses_the_methods_scores():
    pool = figures(log("A,other,1 2 6 6 4,"))["sides"][0]["overall"]["d6"]
    assert (pool["counts"], pool["luck"]["observed"], pool["odds"]["rough"]) == (
        [1, 1, 0, 1, 0, 2],
        0.75,
        True,
    )
    assert "direction" not in pool["odds"]


def test_a_game_has_a_pool_for_each_of_its_dice_and_only_its_own_sections():
    match = luckstats.read(log("A,dodge,4,3+", "B,block,pow,").encode())
    game = replace(chart_game("made-up", "Made up"), dice=(D6, BLOCK_DIE))
    analysis = luckstats.score(replace(match, system=game))
    away = luckstats.to_json(analysis)["sides"][1]
    assert away["overall"]["block"]["counts"] == [0, 0, 0, 0, 1]
    assert (away["blocking"], away["box"]) == (None, None)
    assert "of fair matches" not in summary(analysis)


def test_a_ko_is_half_a_success():
    injury = figures(log("A,injury,4 4,", "A,injury,6 6,", "A,injury,1 1,"))["sides"][0]["actions"][
        "kinds"
    ]["injury"]
    assert (injury["successes"], injury["expected"]) == (1.5, pytest.approx(3 * (9 / 2 + 6) / 36))
    (side,) = luckstats.score(luckstats.read(log("A,injury,4 4,", "A,rush,1,2").encode())).sides
    assert [lead for _, lead in side.running_lead] == pytest.approx([7.5 / 36, 7.5 / 36 - 5 / 6])


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ("6", "even"),  # p = 1
        ("1", "unlucky but ordinary"),  # 1 in 3
        ("11", "leaning unlucky"),  # 1 in 9
        ("16", "even"),
        ("111", "unlucky"),  # 1 in 27
        ("1111", None),
    ],
)
def test_three_rolls_or_fewer_get_words(dice, words):
    (side,) = figures(log(*(f"A,dodge,{die},3+" for die in dice)))["sides"]
    assert side["actions"]["luck"]["words"] == words


def test_one_long_shot_has_the_same_words_in_the_json_and_the_terminal():
    analysis = luckstats.score(luckstats.read(log("A,dodge,6,6+").encode()))
    assert re.search(r"Actions +leaning lucky \(1 roll\)", summary(analysis))
    assert figures(log("A,dodge,6,6+"))["sides"][0]["actions"]["luck"]["words"] == "leaning lucky"


@pytest.mark.parametrize(
    ("one_in", "cell", "sentence"),
    [
        (1.0, "1 in 1.0, even", "The dice were even."),
        (1.9, "1 in 1.9, even", "The dice were even."),
        (
            2,
            "1 in 2.0, unlucky but ordinary",
            "ordinary, and a little kinder to B: .* 1 time in 2.",
        ),
        (4.2, "1 in 4.2, unlucky but ordinary", "kinder to B: .* much about 1 time in 4."),
        (4.8, "1 in 4.8, unlucky but ordinary", "kinder to B: .* much about 1 time in 4.8."),
        (5, "1 in 5.0, leaning unlucky", "leaned towards B: .* much 1 time in 5."),
        (19, "1 in 19, leaning unlucky", "leaned towards B: .* much 1 time in 19."),
        (20, "1 in 20, unlucky", "The dice favoured B: .* much 1 time in 20."),
    ],
)
def test_one_scale_of_words(one_in, cell, sentence):
    values = {"log10_p": math.log10(1 / one_in), "rolls": 90, "observed": 0, "expected": 9}
    match = luckstats.read(log("A,rush,2,2", "B,rush,2,2").encode())
    assert figure_text(Figure(direction="unlucky", **values)) == cell
    said = verdict_sentence(match, Verdict(direction="unlucky", **values))
    assert re.search(sentence + "$", said)


def test_a_solo_side_with_no_blocks():
    result = figures(log("A,dodge,4,3+"))
    (side,) = result["sides"]
    assert result["verdict"] is None
    assert side["overall"]["block"] == {"counts": [0] * 5, "luck": None, "odds": None}
    assert (side["blocking"]["blocks"], side["blocking"]["luck"]) == (0, None)


def test_json_holds_no_infinity():
    result = figures(log(*["A,dodge,6,6+"] * 2000))
    luck = result["sides"][0]["overall"]["d6"]["luck"]
    assert (luck["p"], luck["one_in"]) == (0, None)
    assert luck["log10_p"] == pytest.approx(math.log10(2) - 2000 * math.log10(6))
    assert "Infinity" not in json.dumps(result)


def test_a_face_is_tested_exactly_and_in_the_methods_direction():
    tests = overall.pool_of_counts(BLOCK_DIE, (9, 0, 20, 0, 1)).face_tests
    assert [test.direction for test in tests] == [
        "unlucky",
        "lucky",
        "unlucky",
        "unlucky",
        "unlucky",
    ]
    assert tests[2].p == pytest.approx(
        stats.binom.sf(19, 30, 1 / 3) + stats.binom.pmf(0, 30, 1 / 3)
    )


def test_the_marker_has_the_same_two_sided_p():
    figure = overall.pool(D6, [1, 1, 2, 1, 3, 1]).luck
    assert bell_position(figure) == pytest.approx(stats.norm.ppf(figure.p / 2))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1, "1.0"),
        (1.95001, "1.9"),
        (2, "2.0"),
        (4.99, "4.9"),
        (5, "5.0"),
        (19.5, "19"),
        (19.99, "19"),
        (20, "20"),
        (9.94, "9.9"),
        (9.96, "10"),
        (1234.4, "1,234"),
        (2.5e6, "2.5 million"),
        (2e12, "2.0 trillion"),
        (9.99e20, "1.0 x 10^21"),
    ],
)
def test_one_in_x(value, text):
    assert one_in_text(-math.log10(value)) == text


def test_key_moments():
    moments = runs.unlikely_runs(
        rolls(
            "A,rush,1,2+",
            "A,loner,5,4+",
            "A,rush,1,2+,yes,yes",
            "A,block,skull skull",
            "A,block,skull skull,,yes",
            "A,dodge,1,2+",
            "A,dodge,6,2+,yes",
            "A,armour,6 5,11+",
            "A,injury,6 4",
        )
    )
    assert [(m.rolls[0].kind, m.lucky, round(1 / m.chance), m.turnover) for m in moments] == [
        ("block", False, 1296, False),
        ("rush", False, 36, True),
        ("armour", True, 72, False),
    ]


def test_rerolls_used_worked_and_due():
    thrown = rolls("A,rush,1,2+", "A,rush,4,2+,yes", "A,block,push", "A,block,push,,yes")
    figure = runs.reroll_luck(runs.rerolls(thrown))
    assert (figure.rolls, figure.observed, figure.expected) == (2, 1, pytest.approx(5 / 6 + 2 / 6))


def test_a_flow_follows_only_the_defender():
    header = "coach,kind,dice,target,damage_from"
    flow = block_flow(
        rolls(
            "A,block,pow",
            "A,armour,6 6,9,block",
            "A,injury,4 4,,block",
            "A,block,push",
            "A,injury,1 1,,crowd",
            "A,armour,1 1,9,foul",
            header=header,
        )
    )
    counts = {node.stage.outcome: node.count for node in flow.nodes if node.count}
    assert counts == {
        "": 2,
        "knockdown": 1,
        "push": 1,
        "broken": 1,
        "crowd": 1,
        "ko": 1,
        "stunned": 1,
    }
    tests = {node.stage: node.test for node in flow.nodes}
    assert tests[Stage(2, "armour", "broken")].expected == pytest.approx(10 / 36)
    assert (tests[Stage(3, "injury", "ko")].rolls, tests[Stage(1, "block", "push")].direction) == (
        2,
        "unlucky",
    )
