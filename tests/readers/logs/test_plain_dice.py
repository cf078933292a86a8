"""Plain dice, in the layouts that people keep them in."""

import io
from collections import Counter
from itertools import zip_longest

import openpyxl
import pytest

import luckstats
from luckstats.readers.logs.roll_log.writer import write


def read(text, die=None, game=None):
    return luckstats.read(text.replace(" / ", "\n").encode(), die=die, game=game)


def thrown(match):
    found = {side.coach: [] for side in match.sides}
    for roll in match.rolls:
        found[match.sides[roll.side].coach] += roll.dice
    return found


def refusal(text, die=None, error=luckstats.ReadError):
    with pytest.raises(error) as caught:
        read(text, die)
    return str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "3 / 20 / 7 / 3 / 11",
        "roll / 3 / 20 / 7 / 3 / 11",
        "My blue die, thrown on felt /  / Roll result / 3 / 20.0 / 7 / 3 / 11",
        '# 5 throws, of a 1" die / 3 / 20 # at last / # after lunch / 7 / 3 / 11',
        "# game: catan / # version: 3 / 3 / 20 / 7 / 3 / 11",
        "3 20 7 / 3 11",
        "3.00e+00 / 2.00e+01 / 7.00e+00 / 3.00e+00 / 1.10e+01",
        "Thrower,Ann / Throws,5 / trial,blue / 1,3 / 2,20 / 3,7 / 4,3 / 5,11",
        "rolls / 3, 20, 7, 3, 11",
        "3,20,7,3,11",
        "1,3 / 2,20 / 3,7 / 4,3 / 5,11",
        "roll,value / 1,3 / 2,20 / 3,7 / 4,3 / 5,11",
        "count,roll / 1,3 / 2,20 / 3,7 / 4,3 / 5,11",
        "game,roll / 1,3 / 1,20 / 1,7 / 2,3 / 2,11",
        "#,Blue / 1,3 / 2,20 / 3,7 / 4,3 / 5,11 / Total,44 / Mean,8.8",
        ",0 / 0,3 / 1,20 / 2,7 / 3,3 / 4,11",
        '"","x" / "1",3 / "2",20 / "3",7 / "4",NA / "5",3 / "6",11',
        "Day;Roll / 1.2.2026;3 / 2.2.2026;20,0 / 3.2.2026;7 / 4.2.2026;3 / 5.2.2026;11",
        "total,natural / 5,3 / 25,20 / 9,7 / 4,3 / 16,11",
    ],
)
def test_one_persons_throws(text):
    match = read(text, "d20")
    assert (match.game, list(thrown(match).values())) == ("dice", [[3, 20, 7, 3, 11]])
    assert match.order_is_known


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Anna / 7,6.0 / 9,8.0 / 4,7.0 / 12,",
        "Ann\tAnna / 7\t6 / 9\t8 / 4\t7 / 12",
        "Turn,Ann,Anna / 1,7,6 / 2,9,8 / 3,4,7 / 4,12,NaN",
        "Roll,Ann,Anna / 1,7,6 / 2,9,8 / 3,4,7 / 4,12,",
        ",Ann,Anna / 0,7,6 / 1,9,8 / 2,4,7 / 3,12,",
        "when,Ann,Anna / 2026-01-01,7,6 / 2026-01-02,9,8 / 2026-01-03,4,7 / 2026-01-04,12,",
        "Ann,7,9,4,12 / Anna,6,8,7",
        "Ann: 7 9 4 12 / Anna: 6 8 7",
        "player,die1,die2,total / Ann,3,4,7 / Anna,1,5,6 / Ann,4,5,9 / Anna,4,4,8 / Ann,2,2,4 / "
        "Anna,6,1,7 / Ann,6,6,12",
        "who,red,yellow / Ann,3,4 / Anna,1,5 / Ann,4,5 / Anna,4,4 / Ann,2,2 / Anna,6,1 / Ann,6,6",
    ],
)
def test_two_throwers_totals(text):
    assert thrown(read(text, "2d6")) == {"Ann": [7, 9, 4, 12], "Anna": [6, 8, 7]}


@pytest.mark.parametrize(
    "text",
    [
        "face,count / 1,4 / 2,0 / 3,3 / 4,2 / Total,9",
        "Frequency,Roll / 4,1 / 3,3 / 2,4",
        "Side,Rolls / 1,4 / 2,0 / 3,3 / 4,2",
        "Value,Blue,Expected / 1,4,2.25 / 2,0,2.25 / 3,3,2.25 / 4,2,2.25 / ,9,",
        "number,observed,expected / 1,4,2 / 2,0,2 / 3,3,2 / 4,2,2",
        ",face,n / 0,1,4 / 1,2,0 / 2,3,3 / 3,4,2",
        "|Face|Count| / |---|---| / |1|4| / |3|3| / |4|2|",
        "Blue,face / 4,1 / 0,2 / 3,3 / 2,4",
        "1: 4 / 2: 0 / 3: 3 / 4: 2",
        "1s = 4 / 2s = 0 / 3s = 3 / 4s = 2",
        "ones,4 / threes,3 / fours,2",
        "1,2,3,4 / 4,0,3,2",
        "die,1,2,3,4,total / Blue,4,0,3,2,9",
        "face,1,2,3,4 / count,4,0,3,2",
        "1s,2s,3s,4s / 1,0,3,1 / 3,0,0,1",
    ],
)
def test_tallies(text):
    match = read(text, "d4")
    assert [Counter(dice) for dice in thrown(match).values()] == [{1: 4, 3: 3, 4: 2}]
    assert not match.order_is_known


def test_a_tally_for_each_die():
    match = read("face,Red d4,Blue d6 / 1,1,0 / 2,2,0 / 3,0,0 / 4,0,1 / 5,,1 / 6,0,2")
    assert thrown(match) == {"Red d4": [1, 2, 2], "Blue d6": [4, 5, 6, 6]}
    assert [die.name for die in match.system.dice] == ["d4", "d6"]


def test_a_table_that_could_be_a_tally_or_throws_is_refused():
    assert 'head it "face" or "row"' in refusal("roll,A,B / 1,2,1 / 2,4,3 / 3,1,1 / 4,2,4", "d4")
    assert '"face 1"' in refusal("1,2,3,4" + " / 2,1,1,4" * 5, "d4")


@pytest.mark.parametrize(
    "text",
    [
        "die: d20 / 20 / 3",
        "# die: D20 / 20 / 3",
        "d20 / 20 / 3",
        "die,result,obs / d20,20,1 / d20,3,2",
        "coach,die,roll / A,d20,20 / A,d20,3",
        "coach,kind,dice,die / A,attack,20,d20 / A,attack,3,d20",
        "sides,roll / 20,20 / 20,3",
    ],
)
def test_a_log_can_name_its_die(text):
    assert [(roll.die, roll.dice) for roll in read(text).rolls] == [("d20", (20,)), ("d20", (3,))]


@pytest.mark.parametrize(
    "text",
    ["3 / 5 / 2", "D1,D2 / 1,2 / 2,1", "coach,dice / A,20", "coach,kind,dice / A,perception,20"],
)
def test_a_die_that_is_not_named_is_asked_for(text):
    assert "--die" in refusal(text, error=luckstats.DieNotNamedError)


def test_a_face_that_the_die_cannot_show():
    assert refusal("A,B / 3,4 / 5,20", "d12") == "row 3, column B: a d12 cannot show 20"
    assert "row 2, column 1: 2d6 cannot total 1" in refusal("7 / 1", "2d6")
    assert "cannot show 20" in refusal("coach,dice / A,20")
    assert 'row 3, column roll: "6.5" is not' in refusal("roll / 3 / 6.5 / 2", "d6")


def test_zero_is_the_top_of_a_d10_and_a_d100():
    assert thrown(read("0 / 9", "d10")) == {"Thrower": [10, 9]}
    assert thrown(read("00 / 07", "d100")) == {"Thrower": [100, 7]}
    assert "a d20 cannot show 0" in refusal("0 / 9", "d20")


@pytest.mark.parametrize(("die", "cause"), [(None, "not a Blood Bowl"), ("d6", "no d6 throws")])
def test_prose_is_no_log(die, cause):
    notes = "Round 3 is on Friday / Bring 2 dice / Ask about the pitch / Table 4 is free"
    assert cause in refusal(notes, die)


def test_a_league_table_is_no_log():
    refusal("team,division,wins / Otters,D2,1 / Badgers,D3,2")


def test_columns_headed_by_their_numbers():
    assert thrown(read("1,2 / 7,5 / 9,", "2d6")) == {"Column 1": [7, 9], "Column 2": [5]}


def test_a_tally_is_held_to_the_limit_on_rolls():
    refusal("face,count / 1,999999999 / 2,0 / 3,0 / 4,0", "d6", error=luckstats.TooLargeError)


def test_max_is_a_thrower_but_a_sum_of_throwers_is_not():
    assert thrown(read("player,roll / Max,7 / Ann,5", "2d6")) == {"Max": [7], "Ann": [5]}
    assert thrown(read("Max,Ann,Total / 7,9,16", "2d6")) == {"Max": [7], "Ann": [9]}
    assert thrown(read("n,roll / 1,7 / 2,5 / Min,5 / Max,7", "2d6")) == {"Thrower": [7, 5]}


def test_a_spoilt_cell_is_not_taken_for_a_heading_or_a_comment():
    assert 'row 2, column roll: "3?"' in refusal("roll / 3? / 5 / 2", "d6")
    assert 'row 3, column roll: "#REF!"' in refusal("roll / 3 / #REF! / 2", "d6")


def test_handfuls():
    sixes = " ".join("6" * 200)
    match = read(f"game: dice / coach,kind,dice,target / A,hit,{sixes},3+ / B,hit,11 of 20,4+")
    assert [(roll.detail.successes, roll.detail.count) for roll in match.rolls] == [
        (200, 200),
        (11, 20),
    ]
    assert "needs a target" in refusal("coach,kind,dice / A,hit,11 of 20", "d6")


def test_twenty_throwers_and_no_more():
    log = "coach,kind,dice" + "".join(f" / P{n},attack,3" for n in range(20))
    assert len(read(log, "d20").sides) == 20
    assert "one thrower too many" in refusal(log + " / Q,attack,3", "d20")


def test_a_blood_bowl_log_that_notes_its_die_is_still_blood_bowl():
    assert read("coach,kind,die,dice,target / A,dodge,d6,4,3+").game == "blood-bowl"


def test_a_workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Our dice"], [], [None, "Ann", "Bo"], [None, 3, 20.0], [None, 7]):
        book.active.append(row)
    book.save(saved)
    assert thrown(luckstats.read(saved.getvalue(), die="d20")) == {"Ann": [3, 7], "Bo": [20]}


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("coach,kind,dice,target,die / A,To hit,1 6 3,3+, / B,=x,11 of 20,4+, / C,,20,5,d20", "d6"),
        ("Tom,Tim,=Al / 7,6,2 / 9,, / 4,, / 12,, / 5,, / 5,,", "2d6"),
        ("face,count / 1,4 / 2,0 / 3,3 / 4,2", "d4"),
    ],
)
def test_what_rolls_writes_reads_back(text, die):
    match = read(text, die)
    again = luckstats.read(write(match).encode())
    assert (again.rolls, again.sides, again.system) == (match.rolls, match.sides, match.system)
    assert again.notices == match.notices


def test_a_tens_die_alone_is_a_d10():
    match = read("Tens,Both / 00,7 / 10,20 / 90,55 / 40,90 / 40,31", "d100")
    assert thrown(match) == {"Tens": [10, 1, 9, 4, 4], "Both": [7, 20, 55, 90, 31]}
    assert {(roll.side, roll.die) for roll in match.rolls} == {(0, "d10"), (1, "d100")}
    assert "tens die" in match.notices[-1]
    assert luckstats.read(write(match).encode()).rolls == match.rolls
    assert thrown(read("10 / 90", "d100")) == {"Thrower": [10, 90]}


def test_a_tens_die_keeps_its_successes():
    (roll,) = read("coach,kind,dice,target / Ann,spot,10 40 50 90 00,45", "d100").rolls
    assert (roll.die, roll.detail.target, roll.detail.successes) == ("d10", 5, 3)


@pytest.mark.parametrize("heading", ["d%", "D00"])
def test_a_percentile_die_is_named_as_it_is_sold(heading):
    match = read(f"d4,{heading} / 3,17 / 1,30")
    assert thrown(match) == {"Thrower": [3, 17, 1, 30]}
    assert [roll.die for roll in match.rolls] == ["d4", "d100"] * 2


def test_a_tens_die_called_a_d10_is_told_its_name():
    assert "name the tens die d100" in refusal("00 / 70", "d10")


@pytest.mark.parametrize("slip", ["-1", "2.5", "1e999"])
def test_a_mistyped_first_number_is_not_a_heading(slip):
    assert f'row 1, column 1: "{slip}"' in refusal(f"{slip} / 2 / 3", "d6")


def test_a_short_log_cannot_ask_for_millions_of_dice():
    text = "game: dice / kind,coach,dice,target,count / hit,A,100 of 200,4,20000"
    assert "dice in a log" in refusal(text, error=luckstats.TooLargeError)


RED, BLUE = [1, 3, 3, 4, 1, 1, 4, 3, 1], [4, 4, 2, 4, 4, 1, 4, 4, 4]
FACES, REDS, BLUES = [1, 2, 3, 4], [4, 0, 3, 2], [1, 1, 0, 7]


def sheet(header, *columns):
    rows = (",".join(map(str, row)) for row in zip_longest(*columns, fillvalue=""))
    return " / ".join([header, *rows])


@pytest.mark.parametrize(
    "text",
    [
        sheet("Red,Blue,,Face,Count", RED, BLUE, [], FACES, REDS),
        sheet("Red,Blue,Face,Count", RED, BLUE, [*FACES, "Total"], [*REDS, 9]),
        sheet("Roll #,Red,Blue,,Face,Red count", range(1, 10), RED, BLUE, [], FACES, REDS),
        sheet("Red,Blue,,Roll,Red,Blue", RED, BLUE, [], FACES, REDS, BLUES),
        sheet("Face,Count,,Red,Blue", FACES, [5, 1, 3, 9], [], RED, BLUE),
        sheet("Red,Blue,,Face,Count", RED, BLUE, [], FACES, []),
        sheet("Red,Blue,,Face,Count,Fair", RED, BLUE, [], FACES, REDS, [2] * 4),
    ],
)
def test_throws_are_read_and_not_the_tally_beside_them(text):
    match = read(text, "d4")
    assert thrown(match) == {"Red": RED, "Blue": BLUE}
    assert "left out as a tally of the throws" in match.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        sheet("Red,,Face,Count", RED, [], FACES, BLUES),
        sheet("Face,Count,,Face,Count", FACES, REDS, [], FACES, BLUES),
    ],
)
def test_a_tally_does_not_hide_another_table(text):
    assert refusal(text, "d4").endswith("put each table in a file of its own")


@pytest.mark.parametrize(
    "text",
    [
        sheet("Face,Red,,Blue", FACES, REDS, [], BLUES),
        sheet("Face,Red,Red %,Blue", FACES, REDS, ["44.4%", "0.0%", "33.3%", "22.2%"], BLUES),
    ],
)
def test_a_gap_in_a_tally_makes_no_second_table(text):
    assert thrown(read(text, "d4")) == {"Red": sorted(RED), "Blue": sorted(BLUE)}


def test_seconds_are_no_faces():
    assert thrown(read("time,roll / 1s,4 / 2s,2 / 3s,2 / 4s,1", "d4")) == {"Thrower": [4, 2, 2, 1]}


def test_a_row_with_two_faults_is_one_row():
    assert refusal("A,B / 3,4 / 7,8 / 9,1", "d6").startswith("2 rows cannot be read:")


@pytest.mark.parametrize("mark", [" ", ": ", ",", "\t"])
def test_the_advice_for_a_bare_tally_works(mark):
    text = "1,2 / 2,4 / 3,1 / 4,2".replace(",", mark)
    assert '"face count" for a tally, or "row throw"' in refusal(text, "d4")
    for line in ("face count", "face"):
        assert thrown(read(f"{line} / {text}", "d4")) == {"Thrower": [1, 1, 2, 2, 2, 2, 3, 4, 4]}
    for line in ("row throw", "row"):
        assert thrown(read(f"{line} / {text}", "d4")) == {"Thrower": [2, 4, 1, 2]}


@pytest.mark.parametrize(
    ("text", "die", "advice"),
    [
        (" ".join(map(str, range(1, 20))), "d6", "is it a d20?"),
        ("14 / 17 / 21 / 18 / 14 / 16", "d6", 'put its face before each, as in "1: 14"'),
        ("31425 / 66213 / 12345 / 55121", "d6", "put spaces between them"),
        ("1 / 4 / 1 / 1 / 6 / 1", "2d6", "single dice"),
        ("3141235532 / 3365136332", "d6", "no d6 throws were found"),
        ("1: ||||| || / 2: ||| / 3: ||||", "d6", "a tally in figures"),
        ("1 ||||| || / 2 ||| / 3 ||||", "d6", "a tally in figures"),
        ("1 xxxx / 2 xx / 3 x / 4 xxx", "d6", "a tally in figures"),
        ("1 | / 2 | / 3 |||| / 4 |", "d6", "a tally in figures"),
        ("1s: 9 / 20s: 11 / Total: 200", "d20", "only 2 of the 20 faces"),
        ("face,count / 1,14 / 6,12", "d6", "only 2 of the 6 faces"),
        ("7 8 9 11 12 7 5 4 6", "d6", "are these totals"),
        ("21 22 23 24 25 7 8 9", "d20", "with a modifier"),
    ],
)
def test_a_slip_gets_a_few_lines_and_its_cure(text, die, advice):
    lines = refusal(text, die).splitlines()
    assert advice in lines[0]
    assert len(lines) <= 5


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("3 / 20", "The d20"),
        ("die: d20 / roll / 3 / 20", "The d20"),
        ("My blue d20 / 3 / 20", "My blue d20"),
        ("# My blue d20 / 3, 20", "My blue d20"),
    ],
)
def test_one_die_gives_its_name_to_the_log(text, title):
    assert [side.team for side in read(text, "d20").sides] == [title]
