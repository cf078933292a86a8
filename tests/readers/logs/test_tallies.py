"""Logs with a column of counts."""

from collections import Counter

import pytest

import luckstats
from luckstats.luck.audit.evidence import count_evidence
from luckstats.luck.audit.questions import Topic
from luckstats.readers.logs import roll_log
from luckstats.readers.logs.roll_log import sheets
from luckstats.readers.logs.roll_log.writer import write
from tests.support.helpers import SHARED, figures, needs_shared
from tests.support.typed_logs import read, refusal

COUNTS = [4, 2, 3, 9, 1, 5]
TALLY = [f"Me,{face},{count}" for face, count in enumerate(COUNTS, 1)]
HEADER = "coach,dice,count"


def faces(match):
    thrown = Counter(die for roll in match.rolls for die in roll.dice)
    return [thrown[face] for face in range(1, 7)]


@needs_shared
def test_a_lopsided_tally():
    d6 = figures(SHARED / "cases" / "dice" / "tally.csv")["sides"][0]["overall"]["d6"]
    assert d6["counts"] == [40, 8, 9, 7, 10, 6]
    assert d6["luck"]["one_in"] == pytest.approx(109.6e6, rel=1e-3)


@pytest.mark.parametrize(
    "heading",
    ["Count", "Times rolled", "Frequency", "How many?", "Tally", "Qty", "n", "#", "Total"],
)
def test_counts_are_read_under_their_everyday_headings(heading):
    assert faces(read(*TALLY, "Total,,24", header=f"coach,face,{heading}")) == COUNTS


@pytest.mark.parametrize(
    ("cell", "count"),
    [("0", 0), ("6.0", 6), ('"1,200"', 1200), ("1 200", 1200), ("x3", 3), ("", 1)],
)
def test_a_count_as_people_write_it(cell, count):
    assert faces(read(f"Me,1,{cell}", "Me,2,2", header=HEADER))[:2] == [count, 2]


@pytest.mark.parametrize("cell", ["-1", "2.5", "1.200", "6.000", "many", "-", "1,200", "50%"])
def test_an_unclear_count_is_refused(cell):
    assert f'row 2, column count: "{cell}"' in refusal(f"Me,1,{cell}", "Me,2,2", header=HEADER)


def test_an_empty_count_in_a_tally_could_be_none_or_one():
    assert "row 7, column count: the count is empty" in refusal(*TALLY[:5], "Me,6,", header=HEADER)


@pytest.mark.parametrize(
    "rows", [["Me,other,1,200000", "Me,other,2,50001"], ["Me,touchdown,,999999999999"]]
)
def test_counts_are_held_to_the_limit_on_rolls(rows):
    assert "limit of 250,000 rolls" in refusal(*rows, header="coach,kind,dice,count")


def test_a_column_that_may_hold_counts_is_never_ignored_in_silence():
    assert '"Anzahl" may say how many times' in refusal(*TALLY, header="coach,dice,Anzahl")
    match = read("Me,dodge,4,3+,7", "Me,dodge,4,3+,2", header="coach,kind,dice,target,Number")
    assert len(match.rolls) == 2
    assert 'The column "Number" is not used' in match.notices[0]


@pytest.mark.parametrize(
    ("heading", "cells"), [("#", range(11, 17)), ("Total", range(6, 0, -1)), ("notes", COUNTS)]
)
def test_row_numbers_sums_and_notes_are_no_counts(heading, cells):
    rows = (f"Me,other,{6 - at},{cell}" for at, cell in enumerate(cells))
    match = read(*rows, header=f"coach,kind,dice,{heading}")
    assert (faces(match), match.notices) == ([1] * 6, ())


def test_a_counted_row_is_judged_like_so_many_rows():
    counted = read("A,dodge,4,3+,3", "B,block,pow push,,2", header="coach,kind,dice,target,times")
    assert counted.rolls == read(*["A,dodge,4,3+"] * 3, *["B,block,pow push"] * 2).rolls
    chart = read("A,two_point,4 1,3", header="coach,kind,dice,count", game="nfl-dice")
    assert len(chart.rolls) == 3


def test_a_packs_parameter_called_count_repeats_nothing(tmp_path):
    pack = tmp_path / "own.toml"
    pack.write_text(
        'version = 1\nname = "own"\n[charts.shot]\ndice = 1\nparameters = ["count"]\n'
        'outcomes = [{on = "count", name = "a", score = 1}, {on = "rest", name = "b", score = 0}]'
    )
    assert len(read("A,shot,4,4", header="coach,kind,dice,count", game=pack).rolls) == 1


def test_a_tally_has_no_streaks_even_once_written_as_rolls():
    def has_streaks(match):
        return any(question.topic == Topic.REPEATS for question in count_evidence(match).questions)

    tally = read(*TALLY, header=HEADER)
    assert not has_streaks(tally)
    assert not has_streaks(luckstats.read(write(tally).encode()))
    assert has_streaks(read("Me,1,1", "Me,1,", header=HEADER))


def test_a_tally_written_out_has_a_row_for_each_throw():
    sheet = sheets.from_text("\n".join([HEADER, "Me,1,2", "Me,2,0", "Me,3,1", "Total,,3"]))
    rows = [cells for _, cells in roll_log.expand_counts(sheet, None).rows()]
    assert rows == [["Me", "1", ""], ["Me", "1", ""], ["Me", "3", ""], ["Total", "", "3"]]


@pytest.mark.parametrize("foot", ["Total,21,24", "Sum:,,24", ",TOTAL,24"])
def test_a_line_of_sums_is_no_throw(foot):
    match = read(*TALLY, foot, header=HEADER)
    assert (faces(match), len(match.sides)) == (COUNTS, 1)


def test_a_coach_may_be_called_sum():
    assert faces(read("Sum,1,2", "Sum,5 4,1", header=HEADER)) == [2, 0, 0, 1, 1, 0]
