"""What is said of dice that belong to no game."""

import html
import json
import random
import re
from dataclasses import replace

import pytest

import luckstats
from luckstats.games import plain
from luckstats.luck.analysis import Analysis
from luckstats.model import Match, Side
from luckstats.report import chat, terminal
from luckstats.report.card.layout import card_layout
from luckstats.report.headline import headline, lines
from luckstats.report.match.page import match_page
from luckstats.wording import without_isolation
from tests.support.helpers import ROOT

GAME_WORDS = re.compile(
    r"\b(blood bowl|coach|match|turn|block|home|away|armour|touchdown|reroll|team)(e?s|ing)?\b",
    re.IGNORECASE,
)


def table(die, *throwers, target=None):
    """Each thrower is a list of throws, and each throw a number or a handful of them."""
    thrown = plain.die(die)
    rows = [(side, throw) for side, throws in enumerate(throwers) for throw in throws]
    rolls = (
        plain.roll(
            thrown,
            [throw] if isinstance(throw, int) else throw,
            target=target,
            index=index,
            side=side,
            kind="roll",
        )
        for index, (side, throw) in enumerate(rows)
    )
    sides = tuple(Side(coach=f"Thrower {side + 1}") for side in range(len(throwers)))
    game = plain.game([thrown])
    return Analysis(Match(format="roll-log", system=game, sides=sides, rolls=tuple(rolls)))


def said(analysis):
    return without_isolation(str(headline(analysis)))


def test_an_even_die_is_not_called_fair_and_the_bias_that_could_hide_is_given():
    first, *notes = lines(table("d20", list(range(1, 21)) * 10))
    assert first.startswith("Nothing shows that this d20 is unfair: ")
    assert "instead of 5%. A smaller bias could be missed." in notes[-1]


def test_a_skewed_die_is_headlined_with_its_faces():
    skewed = table("d6", [1, 6] * 100 + [2, 3, 4, 5] * 20)
    assert said(skewed).startswith("This d6 is not fair, with too many 1s and 6s")


def test_totals_are_set_against_their_curve():
    curve = [first + second for first in range(1, 7) for second in range(1, 7)]
    assert said(table("2d6", curve * 10)).startswith("Nothing in these 2d6 totals shows")
    assert said(table("2d6", list(range(2, 13)) * 40)).startswith("These 2d6 totals do not come")


def test_a_tie_names_everyone_in_it():
    good, poor = [12, 15, 18, 19], [2, 5, 8, 3]
    tied = table("d20", good, poor, good, target=11)
    assert said(tied).startswith("Thrower 1 and Thrower 3 tied for luckiest, but nobody's")


@pytest.mark.parametrize(
    ("throws", "target", "note"),
    [
        ([[12, 15, 18, 19], [2, 5, 8, 3]], 11, "For Thrower 1: 4 of 4 succeeded (fair: 2). Among"),
        ([[12, 15, 18, 19], [2, 5, 8, 3]], None, "Among 3 throwers with fair dice, someone is as"),
        ([[12, 13], [2, 5, 8, 3]], 11, "Thrower 1 had too few throws for that to mean much."),
    ],
)
def test_the_luckiest_is_announced_once(throws, target, note):
    told = list(map(without_isolation, lines(table("d20", *throws, [9, 12] * 2, target=target))))
    assert told[0].startswith("Thrower 1 was the luckiest, but")
    assert told[1].startswith(note)
    assert told[2].startswith("Thrower 2 was the unluckiest")


@pytest.mark.parametrize(("lowest", "word"), [(11, "lucky"), (1, "unlucky")])
def test_the_thrower_who_stands_out_is_named_and_the_right_way(lowest, word):
    even = list(range(1, 21))
    one = list(range(lowest, lowest + 10)) * 2
    assert said(table("d20", even, even, one, even, target=11)).startswith(f"Thrower 3 was {word},")


@pytest.mark.parametrize(
    ("die", "throwers", "target", "handful"),
    [
        ("d2", 1, None, 1),
        ("d100", 20, None, 1),
        ("2d6", 2, None, 1),
        ("d20", 1, 11, 1),
        ("d20", 4, 11, 1),
        ("d6", 2, 4, 30),
    ],
)
def test_no_word_of_blood_bowl_appears(die, throwers, target, handful):
    chance, thrown = random.Random(1), plain.die(die)
    throws = [
        [chance.choices(thrown.numbers, thrown.ways, k=handful) for _ in range(12)]
        for _ in range(throwers)
    ]
    assert_no_game_words(table(die, *throws, target=target))


def test_a_log_of_bare_d6_is_plain_dice_though_it_names_no_game():
    analysis = Analysis(luckstats.read(b"coach,dice,count\nMe,1,40\nMe,2,8\nMe,6,6\n"))
    assert said(analysis).startswith("This d6 is not fair, with too many 1s")
    assert_no_game_words(analysis)


@pytest.mark.parametrize(
    ("points", "words"),
    [(6.8, "about 7 points to Home Coach"), (-0.42, "about 0.4 points to Away Coach")],
)
def test_a_pack_that_keeps_the_score_says_what_the_dice_were_worth(points, words, monkeypatch):
    monkeypatch.setattr(Analysis, "points_worth", points)
    analysis = Analysis(luckstats.read(ROOT / "replays" / "simulated-nfl-dice.csv"))
    assert said(analysis).startswith(f"The dice were worth {words}: ")


def test_a_pack_can_seat_more_than_two():
    match = luckstats.read(ROOT / "replays" / "simulated-gridiron.csv")
    sides = tuple(Side(coach=name, score=7) for name in ("North", "East", "South"))
    rolls = tuple(replace(roll, side=roll.index % 3) for roll in match.rolls)
    analysis = Analysis(replace(match, sides=sides, rolls=rolls))
    title = "North 7, East 7 and South 7"
    assert title in without_isolation(terminal.summary(analysis))
    assert title in without_isolation(match_page(analysis, site_root="").decode())
    assert "South" in json.dumps(card_layout(analysis).json())


def assert_no_game_words(analysis):
    page = match_page(analysis, site_root="").decode().partition("<main>")[2]
    page = re.sub(r"<script>.*?</script>", "", page, flags=re.DOTALL)
    spoken = re.findall(r"""(?:aria-label|data-tooltip|data-text)=(?:"[^"]*"|'[^']*')""", page)
    shown = html.unescape(re.sub(r"<script.*?</script>|<[^>]*>", " ", page, flags=re.DOTALL))
    card = json.dumps(card_layout(analysis).json())
    for text in (
        shown,
        *spoken,
        card,
        terminal.summary(analysis),
        chat.match_message(analysis, None),
    ):
        assert GAME_WORDS.search(text) is None


def test_a_page_does_not_grow_with_its_throws():
    assert len(match_page(table("d20", list(range(1, 21)) * 500))) < 200_000


def test_one_bad_die_of_two_has_its_faces_named_and_even_dice_are_not_lucky():
    fair, middling = list(range(1, 7)) * 20, [3, 4] * 36 + [1, 2, 5, 6] * 12
    both = table("d6", [*fair, 4], [*middling, 3])
    (told,) = map(without_isolation, lines(both))
    assert told.startswith("Thrower 2's d6 is not fair, with too many 3s and 4s:")
    assert re.search(r"high or low .*\(\d+ dice\)", terminal.summary(both))
    assert "Mix of faces" in match_page(both, site_root="").decode()


def test_a_table_of_even_dice_has_no_luckiest():
    even = list(range(1, 7)) * 5
    assert said(table("d6", [*even, 4], [*even, 3])).startswith("Nobody's dice stand out")


@pytest.mark.parametrize("others", [[], [list(range(1, 21)) * 3]])
def test_throws_that_stop_at_six_may_be_a_d6(others):
    first, note, *_ = lines(table("d20", list(range(1, 7)) * 3, *others))
    assert "d20 is not fair, with nothing above 6:" in first
    assert note.startswith("Is it a d6?")


def test_a_doubted_die_is_to_be_thrown_again():
    first, note = lines(table("d6", [1, 2, 3, 4, 5] * 14 + [6] * 30))
    assert first.startswith("This d6 may not be fair")
    assert note.startswith("Throw a fresh set")
