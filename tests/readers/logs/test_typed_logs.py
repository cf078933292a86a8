"""Logs as coaches type them at the table."""

from datetime import datetime
from itertools import product

import pytest

import luckstats
from luckstats.model.identity import identify
from luckstats.readers.logs.roll_log.writer import write
from luckstats.report.match.page import match_page
from luckstats.report.terminal import summary
from luckstats.wording import is_slip, suggestion
from tests.support.helpers import ROOT, SHARED, figures, log, needs_shared, throws
from tests.support.oversize import text_row, workbook
from tests.support.typed_logs import WIDE, read, refusal

CASES = SHARED / "cases" / "logs"


def sides_of(match, *kinds):
    return [roll.side for roll in match.rolls if roll.kind in kinds]


@needs_shared
def test_a_log_as_typed_at_the_table():
    match = luckstats.read(CASES / "as-typed.csv")
    assert throws(match) == [
        (1, "block", ("pow", "push"), None, "knockdown", False),
        (1, "armour", (), 9, "broken", False),
        (1, "injury", (), None, "casualty", False),
        (1, "pickup", (2,), 3, "failed", False),
        (1, "pickup", (5,), 3, "passed", True),
        (1, "rush", (1,), 2, "failed", False),
        (0, "block", ("pow", "both_down"), None, "knockdown", False),
        (0, "block", ("skull", "skull"), None, "turnover", False),
        (0, "block", ("push", "stumble"), None, "knockdown", True),
        (0, "armour", (4, 4), 7, "broken", False),
        (0, "dodge", (1,), 2, "failed", False),
        (0, "dodge", (1,), 2, "failed", True),
        (1, "block", ("skull", "pow"), None, "knockdown", False),
        (1, "armour", (5, 4), 9, "broken", False),
    ]
    assert [side.score for side in match.sides] == [1, 0]
    assert match.rolls[9].cause == "foul"
    assert figures(write(match)) == figures(CASES / "as-typed.csv")


@needs_shared
def test_a_coachs_own_casualty_is_not_their_good_luck():
    result = figures(CASES / "own-fall.csv")
    assert result["verdict"]["one_in"] == pytest.approx(1.2, abs=0.05)
    assert "rows 9 and 10" in result["notices"][0]


@needs_shared
def test_the_shared_workbooks():
    assert figures(CASES / "filtered.xlsx") == figures(ROOT / "replays" / "template.csv")
    with pytest.raises(luckstats.ReadError, match=r'row 6, column modifier: the formula "=0\+1"'):
        luckstats.read(CASES / "uncached-formula.xlsx")


@pytest.mark.parametrize(
    ("heading", "cell", "target"),
    [
        ("modifier", "<c><f>0+1</f><v>1</v></c>", 2),
        ("modifier", '<c t="str"><f>""</f><v></v></c>', 3),
        ("notes", "<c><f>0+1</f></c>", 3),
        ("modifier", "<c><f>0+1</f></c>", None),
    ],
)
def test_a_formula_needs_a_stored_value_only_where_it_is_read(heading, cell, target):
    row = text_row("A", "dodge", "4", "3").replace("</row>", f"{cell}</row>")
    data = workbook(text_row("coach", "kind", "dice", "target", heading) + row)
    if target:
        assert luckstats.read(data).rolls[0].target == target
    else:
        with pytest.raises(luckstats.ReadError, match="no stored value"):
            luckstats.read(data)


@pytest.mark.parametrize(
    ("game", "row"),
    [(None, "A,armour,{},9+"), (None, "A,injury,{},"), ("soccer-dice", "A,booking,{},")],
)
def test_a_total_is_judged_as_its_dice_are_but_has_no_faces(game, row):
    pairs = list(product(range(1, 7), repeat=2))[5:]
    (totals,) = figures(log(*(row.format(a + b) for a, b in pairs)), game=game)["sides"]
    (spaced,) = figures(log(*(row.format(f"{a} {b}") for a, b in pairs)), game=game)["sides"]
    (joined,) = figures(log(*(row.format(f"{a}{b}") for a, b in pairs)), game=game)["sides"]
    assert totals["actions"] == spaced["actions"]
    assert totals["overall"]["d6"]["counts"] == [0] * 6
    assert joined == spaced


def test_every_output_copes_with_totals():
    rows = "A,block,pow,", "A,armour,total 12,9+", "A,injury,10,", "B,foul,7,8+"
    match = read(*rows)
    analysis = luckstats.score(match)
    assert "left out of the face counts" in summary(analysis)
    assert "left out of the face counts" in match_page(analysis).decode()
    assert "total 12" in match_page(analysis).decode()
    assert luckstats.to_records(analysis)[1]["dice"] == "total 12"
    assert luckstats.read(write(match).encode()) == match
    assert identify(match).played != identify(read(*rows[:3], "B,foul,6,8+")).played


@pytest.mark.parametrize(
    ("others", "dice", "total"),
    [(["9"], (), 11), (["54"], (1, 1), None), (["9", "54"], None, None), (["5 4"], None, None)],
)
def test_eleven_is_read_as_the_rest_of_the_log_is_written(others, dice, total):
    rows = [f"A,armour,{written},9+" for written in ("11", *others)]
    if dice is None:
        assert 'row 2, column dice: "11" could be a total or two dice' in refusal(*rows)
    else:
        first = read(*rows).rolls[0]
        assert (first.dice, first.total) == (dice, total)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,armour,1,9+", "neither 2 dice nor a total"),
        ("A,armour,total 54,9+", "is a total, but"),
        ("A,armour,57,9+", "cannot show 7"),
        ("A,dodge,54,3+", "cannot show 54"),
        ("A,other,9,", "cannot show 9"),
        ("A,casualty,17,", "not a casualty's d16"),
        ("A,block,7,", "not a block face"),
        ("A,2d block,6,", "is not 2 dice"),
        ("A,foul,4 4,", "needs a target"),
        ("A,touchdown,4,", "has no dice"),
        ("A,dodge,4,3+,,perhaps", "nor a skill that rerolls"),
    ],
)
def test_what_is_ambiguous_is_still_refused(row, cause):
    assert cause in refusal(row)


@pytest.mark.parametrize(
    ("rules", "written", "pooled"),
    [
        ("2020", ["14", "3"], []),
        ("2020", ["14 5"], [(5,)]),
        ("2020", ["3"], [(3,)]),  # as every release has read it
        ("2016", ["38", "4 7"], [(3,), (4,)]),
    ],
)
def test_only_a_casualtys_six_sided_dice_are_pooled(rules, written, pooled):
    match = read(*(f"A,casualty,{dice}" for dice in written), header=f"rules: {rules}\n{WIDE}")
    assert [roll.dice for roll in match.rolls] == pooled


def test_block_dice_as_numbers_and_skills_as_rerolls():
    match = read(
        "A,block,1 2 3,",
        "A,block,456,,,Leader",
        "A,block,2 1,",
        "A,block,6,,,Brawler",
        "A,gfi,1,",
        "A,gfi,2,,,Sure Feet",
    )
    assert throws(match) == [
        (0, "block", ("skull", "both_down", "push"), None, "push", False),
        (0, "block", ("push", "stumble", "pow"), None, "knockdown", True),
        (0, "block", ("both_down", "skull"), None, "both_down", False),
        (0, "block", ("pow",), None, "", True),
        (0, "rush", (1,), 2, "failed", False),
        (0, "rush", (2,), 2, "passed", True),
    ]


def test_a_bare_list_is_counted_by_face():
    match = read("A,4", "B,5 4", "A,66", "B,1,2", "A,skull push", header="Coach,Dice")
    assert [(roll.side, roll.dice or roll.faces) for roll in match.rolls] == [
        (0, (4,)),
        (1, (5, 4)),
        (0, (6, 6)),
        (1, (1, 2)),
        (0, ("skull", "push")),
    ]
    assert "no kind column" in match.notices[0]
    assert "needs the headings" in refusal("A,4,3+", header="coach,dice,target")


def test_a_bare_list_gives_way_to_a_full_log_in_the_same_workbook():
    bare = text_row("coach", "dice") + text_row("B", "1")
    full = text_row("coach", "kind", "dice") + text_row("A", "rush", "4")
    assert luckstats.read(workbook(bare, full)).sides[0].coach == "A"
    assert luckstats.read(workbook(bare)).sides[0].coach == "B"


HURT = "A,armour,6 5,9+", "A,injury,6 6"


@pytest.mark.parametrize(
    ("above", "side"),
    [
        (["A,dodge,1,3+"], 1),
        (["A,rush,1,2+", "A,rush,1,2+,,yes"], 1),
        (["A,leap,1,3+", "A,loner,2,4+"], 1),
        (["A,block,skull"], 1),
        (["A,block,pow", "A,block,skull,,,yes"], 1),
        (["A,dodge,1,3+", "A,dodge,5,3+,,yes"], 0),
        (["A,block,skull", "A,block,pow,,,yes"], 0),
        (["A,block,both down"], 0),
        (["A,pickup,1,3+"], 0),
        (["B,dodge,1,3+"], 0),
        (["A,dodge,1,3+", "B,armour,1 1,8+"], 0),
        (["A,dodge,1,3+", "A,touchdown"], 0),
    ],
)
def test_damage_just_after_an_own_fall_is_the_opponents(above, side):
    match = read("A,other,1", "B,other,1", *above, *HURT)
    assert sides_of(match, "armour", "injury")[-2:] == [side, side]
    assert bool(match.notices) == (side == 1)


@pytest.mark.parametrize(
    ("header", "fall", "armour"),
    [
        ("side", "home", "home"),
        ("turn", "1", "2"),
        ("player", "Runner", "Blitzer"),
        ("opponent", "", "Their Catcher"),
    ],
)
def test_a_row_that_says_otherwise_keeps_its_damage(header, fall, armour):
    rows = f"A,dodge,1,3+,{fall}", f"A,armour,6 5,9+,{armour}", "B,other,1"
    assert sides_of(read(*rows, header=f"coach,kind,dice,target,{header}"), "armour") == [0]


def test_a_fall_takes_one_armour_roll_and_its_victims_skills():
    rows = "A,dodge,1,3+,Stunty", "A,armour,6 5,9+", "A,injury,3 4,,Stunty", "A,armour,1 1,9+"
    match = read(*rows, "B,other,1", header="coach,kind,dice,target,skills,opponent_skills")
    assert [(r.side, r.outcome, r.cause) for r in match.rolls[1:4]] == [
        (1, "broken", "fall"),
        (1, "ko", "fall"),
        (0, "held", ""),
    ]


def test_a_solo_log_leaves_out_its_own_falls():
    match = read("A,dodge,1,3+", *HURT, "A,armour,1 1,9+")
    assert [(roll.side, roll.dice) for roll in match.rolls] == [(0, (1,)), (0, (1, 1))]
    assert (len(match.sides), match.not_counted[0].count) == (1, 4)


def test_two_armour_rolls_after_a_both_down_get_a_warning():
    assert "Both Down" in read("A,block,both down", *HURT, "A,armour,1 1,9+").notices[0]


@pytest.mark.parametrize(
    ("names", "coaches"),
    [
        ("Alice Alcie Alice", ["Alice"]),
        ("Alce Alice Alice Alice Allice", ["Alice"]),
        ("Home Hmoe", ["Home"]),
        ("Tom Tim Tom", ["Tom", "Tim"]),
        ("Dan Dana Dan", ["Dan", "Dana"]),
        ("Coach1 Coach1 Coach1 Coach2", ["Coach1", "Coach2"]),
        ("Team_A Team_A Team_A Team_B", ["Team_A", "Team_B"]),
        ("Brian Brain " * 5, ["Brian", "Brain"]),
    ],
)
def test_a_misspelt_coach_in_a_solo_log_is_no_second_coach(names, coaches):
    match = read(*(f"{name},other,3" for name in names.split()))
    assert [side.coach for side in match.sides] == coaches
    assert bool(match.notices) == (len(coaches) == 1)


def test_slips_are_one_edit_apart():
    words = ["".join(letters) for size in range(5) for letters in product("ab", repeat=size)]
    for word in words:
        cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        edits = {
            head + new + tail[drop:]
            for head, tail in cuts
            for new in ("", *"ab")
            for drop in (0, 1)
        } | {head + tail[1::-1] + tail[2:] for head, tail in cuts}
        assert {other for other in words if is_slip(other, word)} == (edits - {word}) & set(words)


@pytest.mark.parametrize(
    ("cells", "date"),
    [
        (["2026-03-31", ""], datetime(2026, 3, 31)),
        (["31/03/2026 19:00", "31/03/2026 19:05"], datetime(2026, 3, 31, 19)),
        (["1/2/2026", "1/2/2026"], None),
        (["2026-03-31", "2026-04-01"], None),
        (["Tuesday", ""], None),
        (["46112", "46112.0"], datetime(2026, 3, 31)),
        (["46112.8125", ""], datetime(2026, 3, 31, 19, 30)),
        (["3/31/26 7:30 PM", ""], datetime(2026, 3, 31, 19, 30)),
        (["1/2/2026", "2026-02-01"], datetime(2026, 2, 1)),
    ],
)
def test_a_date_column_is_read_where_it_is_plain(cells, date):
    match = read(*(f"A,other,3,{cell}" for cell in cells), header="coach,kind,dice,Date")
    assert (match.date, bool(match.notices)) == (date, date is None)
    assert date or f'"{cells[0]}"' in match.notices[0]


def test_a_date_that_could_be_two_days_is_named():
    match = read("A,other,3,1/2/2026", header="coach,kind,dice,Date played")
    assert '"1/2/2026" could be 2 January 2026 or 1 February 2026' in summary(
        luckstats.score(match)
    )


@pytest.mark.parametrize(
    "text",
    [
        "coach,dice,match_date\nA,3,46112\n",
        "coach,dice,match_date\nA,3,\nA,4,2026-03-31\n",
        "Date: March 31, 2026\ncoach,dice\nA,3\n",
        "Date,46112\ncoach,dice\nA,3\n",
    ],
)
def test_a_date_is_found_wherever_it_is_written(text):
    assert luckstats.read(text.encode()).date == datetime(2026, 3, 31)


@pytest.mark.parametrize(
    ("rows", "left_out"),
    [
        (["dodge,1,3+,", "armour,6 6,9+,", "injury,6 6,,"], 4),
        (["block,skull skull,,", "block,skull,,pro", "armour,6 6,9+,"], 2),
        (["dodge,1,3+,", "armour,6 6,9+,", "casualty,6,,"], 3),
        (["block,both down,,", "armour,6 6,9+,", "injury,6 6,,", "armour,1 2,9+,"], 6),
    ],
)
@pytest.mark.parametrize("side", ["", "home"])
def test_a_solo_coachs_own_damage_is_never_their_good_luck(rows, left_out, side):
    rows = [*rows, "block,pow,,", "armour,3 3,9+,"]
    match = read(*(f"Me,{row},{side}" for row in rows), header="coach,kind,dice,target,reroll,side")
    damage = [roll.dice for roll in match.rolls if roll.kind in ("armour", "injury", "casualty")]
    assert (damage, sum(entry.count for entry in match.not_counted)) == ([(3, 3)], left_out)


@pytest.mark.parametrize(
    ("cells", "score"),
    [
        ("2-1,,,", [2, 1]),
        ("0-0,0-1,1-1,2-1", [2, 1]),
        ("2,1,,1", [2, 1]),
        ("0,0,1,2", [1, 2]),
        ("2-1,1-2,,", [None, None]),
        ("3,3,3,3", [None, None]),  # what the dice scored
        ("5,1,2,1", [None, None]),
        ("won,lost,,", [None, None]),
    ],
)
def test_a_score_column_is_read_where_it_is_plain(cells, score):
    rows = (f"{coach},other,3,{cell}" for coach, cell in zip("ABAB", cells.split(","), strict=True))
    match = read(*rows, header="coach,kind,dice,Score")
    assert [side.score for side in match.sides] == score


@pytest.mark.parametrize(
    ("row", "outcome", "chance"),
    [
        ("A,shot,5,4+", "goal", 3 / 6),
        ("A,shot,5,4", "goal", 3 / 6),
        ("A,shot,3 4,9+", "no_goal", 26 / 36),
        ("A,shot,total 9,9+", "goal", 10 / 36),
        ("A,foul check,1,3+", "failed", 2 / 6),
    ],
)
def test_a_shot_and_a_foul_check_take_their_target_from_the_row(row, outcome, chance):
    match = read(row, game="soccer-dice")
    (roll,) = match.rolls
    assert (roll.outcome, roll.odds.chance(outcome)) == (outcome, pytest.approx(chance))
    assert figures(write(match)) == figures(log(row), game="soccer-dice")


def test_a_shot_that_one_die_cannot_make_is_refused():
    assert "same outcome on every throw" in refusal("A,shot,5,8+", game="soccer-dice")


def test_only_a_close_setting_is_suggested():
    known = "version", "title", "coaches", "outcomes", "about", "dice", "read"
    assert [suggestion(word, known) for word in ("colours", "session", "round", "rules")] == [
        ""
    ] * 4
    assert "coaches" in suggestion("coachs", known)
    assert "title" in suggestion("titel", known)
