"""The headline, for each way that the verdict and the swing can fall."""

import itertools
import math
import re
from dataclasses import replace

import pytest

import luckstats
from luckstats.luck.analysis import Verdict
from luckstats.luck.match.story import main_cause
from luckstats.luck.stakes import Stake, Stakes
from luckstats.report import chat, terminal
from luckstats.report.card.layout import card_layout
from luckstats.report.digest.text import match_summary
from luckstats.report.headline import headline, of_figures
from luckstats.wording import without_isolation
from tests.support.helpers import (
    ROOT,
    log,
    sample_analysis,
    sample_match,
    slow_but,
)

ANN, BOB = "lucky", "unlucky"


def scored(*rows):
    return luckstats.score(
        luckstats.read(log(*rows, header="coach,kind,dice,target,reroll").encode())
    )


MATCH = scored(
    "Ann,dodge,6,4+,", "Bob,rush,1,2+,", "Bob,rush,1,2+,yes", "Bob,dodge,6,3+,", "Ann,block,pow,,"
).match
DODGE, RUSH, REROLL, BOBS_DODGE, BLOCK = (replace(roll, turn=8) for roll in MATCH.rolls)


def verdict(one_in, direction, rolls=100):
    return Verdict(
        log10_p=-math.log10(one_in), rolls=rolls, direction=direction, observed=0, expected=0
    )


def said(*figures, match=MATCH):
    return without_isolation(str(of_figures(match, *figures)))


WORTH = "The dice were worth about {}% of a win to Ann"
NEITHER = "On balance the dice helped neither side: "
# fmt: off
TABLE = [
    (30, ANN, 0.4, WORTH.format(40) + ": rolls this one-sided come only 1 match in 30."),
    (9.2, ANN, 0.1, WORTH.format(10) + ": rolls this one-sided come about 1 match in 9."),
    (3.1, ANN, 0.1, WORTH.format(10) + ": the rolls were ordinary (1 in 3.1)."),
    (3.1, ANN, 0.4, WORTH.format(40)
     + ": the rolls were ordinary overall (1 in 3.1), but the big ones went Ann's way."),
    (1.2, BOB, 0.4, WORTH.format(40)
     + ": the rolls were even overall (1 in 1.2), but the big ones went Ann's way."),
    (3.1, BOB, 0.4, WORTH.format(40)
     + ": Bob had slightly better rolls overall (1 in 3.1), but the big ones went Ann's way."),
    (30, BOB, 0.1, WORTH.format(10)
     + ": Bob had better rolls overall (1 in 30), but the big ones went Ann's way."),
    (30, BOB, -1.3, "The dice were worth more than a whole win to Bob: "
     "rolls this one-sided come only 1 match in 30."),
    (1.2, ANN, 0.04, NEITHER + "the luck was even (1 in 1.2)."),
    (30, BOB, 0.04, NEITHER + "Bob's better rolls (1 in 30) made next to no difference."),
    (1.2, ANN, None, "The dice were even (1 in 1.2)."),
    (30, BOB, None,
     "The dice favoured Bob: fair dice favour one side or the other this much 1 time in 30."),
]
# fmt: on


@pytest.mark.parametrize(("one_in", "luckier", "swing", "sentence"), TABLE)
def test_the_wording(one_in, luckier, swing, sentence):
    assert said(verdict(one_in, luckier), swing) == sentence


def test_the_manuals_examples_are_real_headlines():
    manual = (ROOT / "docs" / "coaches.md").read_text("utf-8")
    examples = re.findall(r"\| ((?:The dice were|On balance) .*) \|", manual)
    assert len(examples) == 5
    assert set(examples) <= {sentence for *_, sentence in TABLE}


def test_every_combination_is_one_sentence_that_gives_each_figure_to_its_own_coach():
    swings = (0.0, 0.04, -0.04, 0.06, -0.06, 0.4, -0.4, 1.0, -1.3)
    for one_in, luckier, swing, result in itertools.product(
        (1.2, 3.0, 9.0, 54.0), (ANN, BOB), swings, (1, 0.5, 0, None)
    ):
        sentence = said(verdict(one_in, luckier), swing, result)
        helped = None if abs(swing) < 0.05 else "Ann" if swing > 0 else "Bob"
        lucky = None if one_in < 2 else "Ann" if luckier == ANN else "Bob"
        assert re.findall("Ann|Bob", re.split("[:,]", sentence)[0]) == [helped] * bool(helped)
        assert float(re.search(r"1 (?:match )?in (\d+(?:\.\d)?)", sentence)[1]) == one_in
        assert ". " not in sentence
        if lucky and lucky != helped:
            ending = f"big ones went {helped}'s way" if helped else "no difference"
            assert re.search(rf"{lucky}('s| had) [a-z ]+ \(1 in .*{ending}\.$", sentence)
        loser = {1: "Bob", 0: "Ann"}.get(result, "")
        assert ("lost despite" in sentence) == (loser == helped and abs(swing) > 0.25)


def test_too_few_rolls_give_no_1_in_x():
    few = verdict(8, ANN, rolls=3)
    assert (
        said(few, 0.1) == WORTH.format(10) + ": there were too few rolls to say how rare that is."
    )
    for figures in ((few, 0.0), (few, None), (None, None)):
        assert said(*figures) == "Too few dice were thrown for a verdict."


@pytest.mark.parametrize(
    ("dice", "sentence"),
    [
        ("66666", "A's dice leaned lucky: fair dice land this far from average 1 time in 16."),
        ("6611", "A's dice were even (1 in 1.0)."),
        ("6", "Too few rolls were judged to tell."),
    ],
)
def test_a_solo_game(dice, sentence):
    assert str(headline(scored(*(f"A,dodge,{die},4+," for die in dice)))) == sentence


def stakes(*throws):
    """Each throw is a roll or a kind, and its swing."""
    made = []
    for what, swing in throws:
        roll = None if isinstance(what, str) else what
        kind, side = (str(roll.kind), roll.side) if roll else (what, 0)
        made.append(Stake(kind, "", side, roll, 0, 0, "x", {}, {"x": 0.5 + swing}, 0.5, 0, 0))
    swing = sum(stake.swing for stake in made)
    return Stakes(start=0.5, swing=swing, luck=None, spread=0, throws=tuple(made), outlooks=())


@pytest.mark.parametrize(
    ("throws", "cause"),
    [
        ([(RUSH, 0.05), (REROLL, 0.15), ("armour", 0.09), ("injury", 0.05)],
         "Bob's failed rush on turn 8"),
        ([(DODGE, 0.3), ("armour", 0.1)], "one dodge on turn 8"),
        ([(BOBS_DODGE, 0.3), ("armour", 0.1)], "one dodge on turn 8"),
        ([(BLOCK, 0.3), ("armour", 0.1)], "one block on turn 8"),
        ([("block", 0.1)] * 3 + [("armour", 0.1)], "the block dice"),
        ([("bone_head", 0.1)] * 3, "the Bone Head rolls"),
        ([("kickoff", 0.1)] * 3, "the kickoffs"),
        ([("kickoff", 0.3)], "one kickoff"),
        ([("bounce", 0.1)] * 3, "the way the ball bounced"),
        ([("throw_in", 0.3)], "one throw-in"),
        ([("coin_toss", 0.2)], "the coin toss"),
        ([("rush", 0.09), ("armour", 0.08), ("block", 0.08), ("dodge", 0.07)], None),
        ([("rush", 0.3), ("dodge", 0.3), ("block", -0.3)], None),
        ([("rush", 0.45), ("block", -0.25)], None),
        ([("rush", 0.1)], None),
    ],
)  # fmt: skip
def test_a_cause_is_named_only_if_it_carries_most_of_the_swing(throws, cause):
    made = stakes(*throws)
    named = re.search(", mostly from (.*):", said(verdict(9, ANN), made.swing, 1, main_cause(made)))
    assert (named and named[1]) == cause


def sample(*coaches):
    match = sample_match()
    sides = (replace(side, coach=name) for side, name in zip(match.sides, coaches, strict=True))
    return luckstats.score(replace(match, sides=tuple(sides)))


def test_every_output_opens_with_the_same_headline():
    analysis = sample_analysis()
    sentence = luckstats.to_json(analysis)["headline"]
    assert terminal.summary(analysis).split("\n\n")[1].startswith(sentence)
    assert chat.match_message(analysis, None).splitlines()[1] == chat.plain(sentence)
    assert match_summary(analysis).dice in sentence
    page = luckstats.render_report(analysis).decode().replace("&#39;", "'")
    assert f'description" content="{sentence}"' in page


def test_coaches_with_one_name_are_told_apart():
    assert "to Ann (home)" in luckstats.to_json(sample("Ann", "Ann"))["headline"]


@pytest.mark.parametrize("letter", slow_but(["W", "\u9f8d", "\u05d0"], "W"))
def test_a_long_name_pushes_no_figure_out(letter):
    analysis = sample(letter * 3000, letter * 2999 + "x")
    card = " ".join(shape.get("text", "") for shape in card_layout(analysis).json()["shapes"])
    for text in (card, chat.match_message(analysis, None)):
        assert re.search(r"% of a win to .*\(home\).* 1 (match )?in \d", text)


def test_the_jsons_swings_and_outlooks_add_up():
    figures = luckstats.to_json(sample_analysis())
    swing = pytest.approx(figures["stakes"]["swing"])
    assert sum(figures["stakes"]["by_kind"].values()) == swing
    assert sum(turn["swing"] for turn in figures["turns"]) == swing
    for turn in figures["turns"]:
        win, draw, loss = (turn["outlook"][result] for result in ("win", "draw", "loss"))
        assert (win + draw + loss, win + draw / 2) == pytest.approx((1, turn["win_chance"]))
