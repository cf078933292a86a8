"""Links between rolls, events, the box score, and what the API gives a notebook."""

import json
from fractions import Fraction
from itertools import product

import pytest

import luckstats
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.model import (
    Departure,
    IfFailed,
    Piece,
    Player,
    PlayerState,
    Recovery,
    Side,
    Square,
    Turnover,
)
from luckstats.readers.recorder import Recorder
from luckstats.readers.timeline import PitchState
from tests.support.helpers import (
    figures,
    log,
    needs_shared,
    real,
    real_names,
    sample_analysis,
    sample_match,
)


def recorder(rerolls=0, **skills):
    """Home's a and b, and away's y and z, in home's first turn."""
    made = Recorder(EDITIONS["2020"])
    board = made.timeline.board = PitchState(rerolls=[rerolls, 0])
    for x, (name, side) in enumerate({"a": 0, "b": 0, "y": 1, "z": 1}.items()):
        made.add_player(
            Player(id=name, side=side, name=name, skills=frozenset(skills.get(name, ())))
        )
        piece = Piece(name, side, PlayerState.STANDING, Square(10 + x, 7), True, 50, 6)
        board.pieces[name] = piece._replace(skills=made.skills_of(name))
    made.timeline.start_turn(1, 1, 0)
    made.activation("a")
    return made


def finished(made):
    return made.match("fumbbl", [Side(coach="Home"), Side(coach="Away")])


def test_names_are_the_released_strings():
    roll = next(roll for roll in sample_match().rolls if roll.kind == "armour")
    assert {"armour": 1}[roll.kind] == 1
    assert (repr(roll.kind), f"{roll.kind}", json.dumps(roll.kind)) == (
        "'armour'",
        "armour",
        '"armour"',
    )


def test_a_reroll_replaces_its_own_players_throw_however_far_back():
    made = recorder()
    made.check("catch", 1, 3, player="a")
    made.check("catch", 1, 3, player="b")
    for _ in range(5):
        made.check("loner", 4, 4, player="a")
    made.check("catch", 5, 3, player="a", reroll=True)
    assert made.rolls[-1].replaces == 0


def test_nothing_follows_from_an_earlier_action():
    made = recorder()
    made.check("dodge", 1, 3, player="a")
    made.activation("a")
    made.check("dodge", 5, 3, player="a", reroll=True)
    assert made.rolls[-1].replaces is None


@pytest.mark.parametrize(
    ("throw", "victim", "stated", "cause"),
    [
        (lambda made: made.check("dodge", 1, 3, player="a"), "a", "", "fall"),
        (lambda made: made.block("a", "y", ["skull"]), "a", "", "failed_block"),
        (lambda made: made.block("a", "y", ["pow"]), "y", "block", "block"),
        (lambda made: made.block("a", "b", ["pow"]), "b", "block", "team_mate"),
    ],
)
def test_damage_records_what_it_followed_from(throw, victim, stated, cause):
    made = recorder()
    made.check("rush", 4, 2, player="a")
    throw(made)
    made.armour(victim, [6, 6], 9, cause=stated)
    made.injury(victim, [1, 2], 0, cause=stated)
    armour, injury = made.rolls[-2:]
    assert (armour.cause, armour.source) == (injury.cause, injury.source) == (cause, 1)
    assert injury.detail.armour == armour.index


def test_who_left_and_who_came_back():
    made = recorder()
    made.injury("y", [6, 6], 0)
    made.check("regeneration", 4, 4, player="y")
    made.injury("z", [4, 4], 0)
    made.injury("z", [1, 1], 0, reroll=True)
    made.injury("b", [4, 5], 0)
    made.check("ko_recovery", 3, 4, player="b")
    made.check("ko_recovery", 4, 4, player="b")
    match = finished(made)
    assert [(e.side, e.player, e.to) for e in match.events_of(Departure)] == [
        (1, "y", "casualty"),
        (0, "b", "ko"),
    ]
    assert [(e.player, e.by, e.roll) for e in match.events_of(Recovery)] == [
        ("y", "regeneration", 1),
        ("b", "ko_roll", 6),
    ]


def test_a_sending_off_is_a_turnover():
    made = recorder()
    made.armour("y", [2, 2], 9, player="a", cause="foul")
    made.sent_off("a")
    made.turnover(stated=False)
    (turnover,) = finished(made).events_of(Turnover)
    assert (turnover.side, turnover.cause, made.rolls[turnover.roll].turnover) == (
        0,
        "sending_off",
        True,
    )


@pytest.mark.parametrize(
    ("rerolls", "skills", "expected"),
    [
        (0, [], IfFailed.TURNOVER),
        (1, [], IfFailed.TEAM_REROLL),
        (1, ["dodge"], IfFailed.SKILL_REROLL),
    ],
)
def test_a_roll_knows_what_would_come_of_failing(rerolls, skills, expected):
    made = recorder(rerolls, a=skills)
    made.check("dodge", 1, 3, player="a")
    made.check("dodge", 4, 3, player="a", reroll=True)
    made.check("dodge", 4, 3, player="a")
    made.check("catch", 4, 3, player="y")
    again = IfFailed.TEAM_REROLL if rerolls else IfFailed.TURNOVER
    assert [roll.if_failed for roll in made.rolls] == [expected, "turnover", again, "play_on"]


@pytest.mark.parametrize(
    ("in_hand", "used", "chance"), [(0, 0, (1, 3)), (1, 1, (1, 9)), (1, 0, (1, 3))]
)
def test_expected_turnovers_average_what_happens(in_hand, used, chance):
    """Over every throw of a 3+ dodge, whether or not the coach has a reroll, or uses it."""
    boxes = []
    for first, second in product(range(1, 7), repeat=2):
        made = recorder(in_hand)
        made.check("dodge", first, 3, player="a")
        if first < 3 and used:
            made.check("dodge", second, 3, player="a", reroll=True)
        made.turnover(stated=False)
        boxes.append(luckstats.score(finished(made)).sides[0].box.turnovers)
    assert Fraction(sum(box.count for box in boxes), 36) == Fraction(*chance)
    assert sum(box.expected for box in boxes) / 36 == pytest.approx(chance[0] / chance[1])


def test_the_box_score_and_risks_of_a_log():
    rows = [
        "A,block,pow,,",
        "A,armour,6 6,9,",
        "A,injury,6 6,,",
        "A,block,pow push,,",
        "A,armour,5 5,8,",
        "A,injury,4 4,,",
        "A,block,push push,,defender",
        "A,block,push push push,,",
        "A,dodge,1,3,",
    ]
    side = figures(log(*rows, header="coach,kind,dice,target,chooser"))["sides"][0]
    assert side["box"]["armour_breaks"] == {"count": 2, "expected": pytest.approx(25 / 36)}
    assert side["box"]["removals"] == {"count": 2, "expected": pytest.approx(30 / 36)}
    assert side["box"]["casualties"] == {"count": 1, "expected": pytest.approx(12 / 36)}
    falls = 1 / 3 + 1 / 9 + 5 / 9 + 1 / 27 + 1 / 3
    assert side["box"]["turnovers"] == {"count": 1, "expected": pytest.approx(falls)}
    blocks = {"one_die": 1, "two_dice": 1, "three_dice": 1, "uphill": 1}
    assert side["risk"] == {"blocks": blocks, "risks": 5, "without_reroll": None}


@needs_shared
@pytest.mark.slow
def test_real_turnovers_average_what_was_expected():
    boxes = [
        side.box.turnovers
        for name in real_names("season")
        for side in luckstats.score(real(name)).sides
    ]
    excess = [box.count - box.expected for box in boxes]
    assert abs(sum(excess)) < 3.3 * sum(each**2 for each in excess) ** 0.5
    assert sum(box.count for box in boxes) > 3 * len(boxes)


def test_records_are_flat_and_plain():
    analysis = luckstats.score(
        luckstats.read(
            log(
                "A,dodge,2,3,Ace", "B,kickoff,3 4,,", header="coach,kind,dice,target,player"
            ).encode()
        )
    )
    dodge, kickoff = luckstats.to_records(analysis)
    wanted = {
        "side": 0,
        "coach": "A",
        "kind": "dodge",
        "player": "Ace",
        "dice": "2",
        "target": 3,
        "outcome": "failed",
        "reroll": False,
        "swing": None,
    }
    assert dodge.items() >= wanted.items()
    assert (dodge["chance"], kickoff["chance"], kickoff["dice"]) == (
        pytest.approx(4 / 6),
        None,
        "3 4",
    )
    records = luckstats.to_records(sample_analysis())
    assert {type(value) for record in records for value in record.values()} <= {
        int,
        float,
        str,
        bool,
        type(None),
    }


def test_the_luck_of_any_selection():
    match = luckstats.read(log(*["A,rush,1,2"] * 4, "A,dodge,6,3", "A,kickoff,1 1,").encode())
    figure = luckstats.luck_of(roll for roll in match.rolls if roll.kind != "dodge")
    assert (figure.rolls, figure.direction, figure.p) == (4, "unlucky", pytest.approx(1 / 6**4))
    assert luckstats.luck_of([]) is None


def test_an_analysis_prints_short_and_shows_a_summary():
    analysis = sample_analysis()
    match = analysis.match
    assert isinstance(analysis, luckstats.Analysis)
    for thing in (analysis, match, analysis.sides, analysis.stakes, match.rolls[9]):
        assert len(repr(thing)) < 500
    shown = luckstats.score(luckstats.read(log("<b>,dodge,2,3").encode()))._repr_html_()
    assert "&lt;b&gt;" in shown
    assert "<b>" not in shown
