"""Every test and every bettor of the audit catches a fault planted for it, each way round."""

import math
import re
from functools import cache
from itertools import cycle, islice

import pytest

from luckstats.luck.audit.questions import FAMILY_OF, Family, Question, Topic
from luckstats.report.audit.findings import finding
from tests.support.audits import audited, typed
from tests.support.helpers import slow_but
from tests.support.simulator.faults import CHEAT, FAULTS, Fault
from tests.support.simulator.seasons import evidence

ALARM = math.log10(20)
D6 = range(1, 7)
BLOCK_DIE = ("skull", "both_down", "push", "push", "stumble", "pow")

OPENINGS = {
    "d6 faces": ("The faces of the d6 are uneven: sixes", "The faces of the d6 are uneven: sixes"),
    "block faces": ("The faces of the block dice are uneven: skulls",) * 2,
    "sevens": ("The totals of two dice are off: totals of 7",) * 2,
    "ones": ("There are too many ones: ones came up", "There are too few ones: ones came up"),
    "repeats": ("Dice repeat too often", "Dice repeat too rarely"),
    "runs": ("Dice run hot and cold too much", "Dice swing between high and low too much"),
    "reroll copies": (
        "Rerolls repeat the failed die too often",
        "Rerolls repeat the failed die too rarely",
    ),
    "block reroll copies": (
        "Rerolled blocks repeat too often",
        "Rerolled blocks repeat too rarely",
    ),
    "reroll success": ("Rerolls succeed too often", "Rerolls fail too often"),
    "actions": ("Actions succeed too often", "Actions fail too often"),
    "dodges": (
        "One kind of roll succeeds too often: Dodge",
        "One kind of roll fails too often: Dodge",
    ),
    "3+": ("Rolls of 3+ succeed too often", "Rolls of 3+ fail too often"),
    "armour 9+": (
        "Armour breaks too often: armour that needed 9+",
        "Armour holds too often: armour that needed 9+",
    ),
    "home": (
        "The home side was favoured: rolls went the home side's way",
        "The away side was favoured: rolls went the away side's way",
    ),
    "leader": (
        "The side that led was favoured: rolls went the leading side's way",
        "The side that trailed was favoured: rolls went the trailing side's way",
    ),
    "computer": (
        "The computer was favoured: rolls went the computer's way",
        "The computer's opponent was favoured: rolls went the human coach's way",
    ),
    "high stakes": (
        "The dice succeed too often when it matters",
        "The dice fail too often when it matters",
    ),
    "carrier": ("The ball carrier succeeds too often", "The ball carrier fails too often"),
    "coach": (
        f"One coach's rolls succeed too often: the rolls of {CHEAT}",
        f"One coach's rolls fail too often: the rolls of {CHEAT}",
    ),
    "coach's sixes": (
        f"One coach's dice show too many sixes: on {CHEAT}'s",
        f"One coach's dice show too few sixes: on {CHEAT}'s",
    ),
}
"""How a finding starts when the thing sought comes too often, and when too rarely."""

SIXES = Fault(Question(Topic.D6_FACES), 1, lambda before, die: die == 6, each_die=True)
MATCHES = {"reroll copies": 20, "block reroll copies": 40, "leader": 16, "computer": 16}


def check_caught(result, question, opening, *, up):
    """By the test for one look, by the question's own bettor, and in words that point that way."""
    test = result.test_of(question)
    assert (test.flagged, result.suspicious, test.effect > 0) == (True, True, up)
    assert result.anytime.peaks[question] > ALARM
    assert result.anytime.families[test.family].max() - math.log10(len(Family)) > ALARM
    assert result.anytime.flagged

    words = finding(result, test)
    assert words.startswith(opening)
    seen, fair = map(float, re.search(r"([\d.]+)% of the time, against ([\d.]+)%", words).groups())
    shares = [test.observed, test.fair]
    if test.family == Family.SIDES and not up:  # given for whichever side was favoured
        shares = [1 - share for share in shares]
    assert [seen, fair] == pytest.approx([100 * share for share in shares], abs=0.051)


OF_OTHER_DICE = [
    Question(Topic.DIE_FACES, die="d20"),
    Question(Topic.DIE_AVERAGE, die="d20"),
    Question(Topic.THROWER_FACES, "A", die="d20"),
    Question(Topic.THROWER_AVERAGE, "A", die="d20"),
]


@cache
def with_faces(faces):
    lines = [f"A,{face},d20" for face in islice(cycle(faces), 300)]
    lines += [f"B,{face},d20" for face in range(1, 21)]
    return audited([typed(*lines, header="coach,dice,die")])


def test_every_topic_has_a_fault():
    questions = [*(FAULTS[name].question for name in OPENINGS), *OF_OTHER_DICE]
    assert {question.topic for question in questions} == set(FAMILY_OF)


@pytest.mark.parametrize("up", [True, False], ids=["up", "down"])
@pytest.mark.parametrize("question", OF_OTHER_DICE, ids=lambda question: question.topic)
def test_a_thrower_whose_d20_shows_only_half_its_faces(question, up):
    assert not with_faces(range(1, 21)).test_of(question).flagged
    result = with_faces(range(11, 21) if up else range(1, 11))
    test = result.test_of(question)
    assert test.flagged
    if question.topic in (Topic.DIE_AVERAGE, Topic.THROWER_AVERAGE):
        assert result.anytime.peaks[question] > ALARM
        assert ("high" if up else "low") in finding(result, test)


@pytest.mark.parametrize("up", slow_but([True, False], True), ids=["up", "down"])
@pytest.mark.parametrize("name", OPENINGS)
def test_a_fault_in_a_season(name, up):
    fault = (SIXES if name == "d6 faces" else FAULTS[name])._replace(share=0.95, up=up)
    result = audited(evidence(1, fault, matches=MATCHES.get(name, 8), coaches=4))
    check_caught(result, fault.question, OPENINGS[name][0 if up else 1], up=up)


def rows(kind, throws, target="", *, count=150, coach="A"):
    return [f"{coach},{kind},{dice},{target}" for dice in islice(cycle(throws), count)]


@pytest.mark.parametrize("up", [True, False], ids=["up", "down"])
@pytest.mark.parametrize(
    ("face", "word"), [*enumerate(["ones", "twos", "threes", "fours", "fives", "sixes"], 1)]
)
def test_each_face(face, word, up):
    thrown = [*D6, *[face] * 5] if up else [die for die in D6 if die != face]
    result = audited([typed(*rows("rush", thrown, 2))])
    opening = f"There are too {'many' if up else 'few'} {word}: {word} came up"
    check_caught(result, Question(Topic.ONE_FACE, number=face), opening, up=up)


@pytest.mark.parametrize("up", [True, False], ids=["up", "down"])
@pytest.mark.parametrize("target", range(2, 7))
def test_each_target_of_one_die(target, up):
    result = audited([typed(*rows("dodge", [target if up else target - 1], target))])
    opening = f"Rolls of {target}+ {'succeed' if up else 'fail'} too often"
    check_caught(result, Question(Topic.CHECK_TARGET, number=target), opening, up=up)


@pytest.mark.parametrize("up", [True, False], ids=["up", "down"])
@pytest.mark.parametrize("target", slow_but(range(3, 13), 3, 9, 12))
def test_each_target_of_armour(target, up):
    result = audited([typed(*rows("armour", ["6 6" if up else "1 1"], target, count=500))])
    opening = f"Armour {'breaks' if up else 'holds'} too often: armour that needed {target}+"
    check_caught(result, Question(Topic.ARMOUR_TARGET, number=target), opening, up=up)


@pytest.mark.parametrize("up", [True, False], ids=["up", "down"])
@pytest.mark.parametrize(
    ("kind", "pack", "good", "bad", "named"),
    [
        ("block", "", "pow", "skull", "Block rolls"),
        ("injury", "", "6 6", "1 1", "Injury rolls"),
        ("hail_mary", "gridiron", "1 1", "5 5", "Hail mary rolls (gridiron)"),
    ],
)
def test_kinds_without_a_target(kind, pack, good, bad, named, up):
    result = audited([typed(*rows(kind, [good if up else bad]), game=pack or None)])
    opening = f"One kind of roll {'succeeds' if up else 'fails'} too often: {named}"
    check_caught(result, Question(Topic.KIND, kind, pack=pack), opening, up=up)


@pytest.mark.parametrize(
    ("passed", "target", "words"),
    [
        # Home's 60 rolls need the target. Away's 40 need 4+, and half of them pass.
        (50, 6, "the home side's way 70.0% of the time, against 30.0%"),
        (10, 2, "the away side's way 70.0% of the time, against 30.0%"),
        (0, 5, "the away side's way 80.0% of the time, against 60.0%"),
    ],
)
def test_a_sides_shares_are_its_own_and_in_order(passed, target, words):
    home = rows("dodge", [6] * passed + [1] * (60 - passed), target, count=60)
    result = audited([typed(*home, *rows("dodge", [1, 6], 4, count=40, coach="B"))])
    assert words in finding(result, result.test_of(Question(Topic.HOME)))


def honest(coach):
    """Each sort of a coach's dice shows every face equally often."""
    return [
        *rows("armour", [f"{a} {b}" for a in D6 for b in D6], 9, count=36, coach=coach),
        *rows("block", BLOCK_DIE, count=36, coach=coach),
        *rows("dodge", D6, 3, count=36, coach=coach),
    ]


@pytest.mark.parametrize(
    ("doctored", "up", "words"),
    [
        (rows("dodge", [6], 3, count=25), True, "many sixes: on A's 25 single dice"),
        (rows("dodge", range(2, 7), 3, count=180), False, "few ones: on A's 180 single dice"),
        (rows("block", ["pow"], count=25), True, "many pows: on A's 25 block dice"),
        (rows("block", BLOCK_DIE[1:], count=180), False, "few skulls: on A's 180 block dice"),
        (rows("armour", ["5 5"], 9, count=13), True, "many fives: on A's 26 six-sided dice"),
        (rows("dodge", [4, 5, 6], 3, count=60), True, "many fours, fives and sixes: on A's 60"),
        (rows("dodge", [1, 2, 3], 3, count=60), False, "few fours, fives and sixes: on A's 60"),
    ],
)
def test_one_doctored_match_among_a_coachs_honest_ones(doctored, up, words):
    fair = typed(*honest("A"), *honest("B"))
    # Honest armour dice hide doctored single dice from a count of all d6.
    cover = honest("A")[:36] * 8 if "dodge" in doctored[0] else []
    result = audited([*[fair] * 60, typed(*cover, *doctored, *honest("B"))])
    question = Question(Topic.COACH_FACES, "A")
    check_caught(result, question, f"One coach's dice show too {words}", up=up)
    assert "in one match with B" in finding(result, result.test_of(question))
    assert not result.test_of(Question(Topic.COACH_FACES, "B")).flagged


def once_each(kind, thrown, target=""):
    return rows(kind, thrown, target, count=len(thrown))


@pytest.mark.parametrize(
    ("match", "up", "words"),
    [
        (once_each("armour", ["1 2", "3 4", "5 6", "6 6"], 9), True, "many sixes: on A's 800 six"),
        (once_each("armour", ["1 2", "3 4", "5 1"], 9), False, "few sixes: on A's 600 six"),
        (
            honest("A")[:36] * 2 + once_each("dodge", [*D6, 6], 3),
            True,
            "many sixes: on A's 700 single dice,",
        ),
        (
            honest("A")[:36] * 2 + once_each("dodge", [*D6, *range(2, 7)], 3),
            False,
            "few ones: on A's 1,100 single dice,",
        ),
        (once_each("block", [*BLOCK_DIE, "pow"]), True, "many pows: on A's 700 block dice,"),
        (once_each("block", [*BLOCK_DIE, *BLOCK_DIE[1:]]), False, "few skulls: on A's 1,100 block"),
    ],
)
def test_a_coach_who_leans_a_little_in_every_match(match, up, words):
    result = audited([typed(*match)] * 100)
    opening = f"One coach's dice show too {words}"
    check_caught(result, Question(Topic.COACH_FACES, "A"), opening, up=up)
