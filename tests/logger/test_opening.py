"""Opening a log or a stored game, and exporting it again."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

import luckstats
from luckstats.errors import ReadError
from luckstats.logger import saved_game
from tests.support.helpers import (
    ROOT,
    SAMPLE,
    figures,
    log,
    sample_match,
    throws,
)
from tests.support.tapping import TYPED, Table, judged, read, rows_of

STORED = ROOT / "tests" / "stored" / "version-1"


def test_a_typed_log_keeps_every_column_and_its_meaning():
    table = Table.opened(TYPED)
    table.roll("block 2", "pow pow", opponent_skills="dodge")
    table.roll(None, "1 1")
    table.send(("correct", "1"), ("target", "8+"), ("save", ""), ("undo", ""), ("cancel", ""))
    before, after = luckstats.read(TYPED.encode()), read(table)
    assert judged(after)[:-2] == judged(before)
    assert after.edition == "2016"
    lines = list(csv.reader(io.StringIO(table.log)))
    assert lines[0] == ["Club night"]
    assert lines[4][:11] == TYPED.splitlines()[2].split(";")
    assert [line[8:11] for line in lines[5:7]] == [["ouch", "a", "b"], ["my own; sadly", "", ""]]
    assert (lines[8], lines[9][8]) == (["# half time"], "'=1+1")


def test_a_correction_keeps_what_the_logger_has_no_button_for():
    typed = log(
        "Ann,dodge,4,3,-1,Catcher,sure feet,passed,note",
        header="coach,kind,dice,target,modifier,player,reroll,game_result,notes",
    )
    table = Table.opened(typed)
    table.send(("correct", "0"), ("die", "3"))
    assert throws(read(table)) == [(0, "dodge", (3,), 4, "failed", True)]
    table.send(("correct", "0"), ("target", "3+"), ("save", ""))
    assert throws(read(table)) == [(0, "dodge", (3,), 3, "passed", True)]
    row = rows_of(table)[0]
    assert (row["player"], row["reroll"], row["notes"]) == ("Catcher", "sure feet", "note")


LOGS = [
    *sorted((ROOT / "replays").glob("*.csv")),
    STORED / "rolls.csv",
    log("Ann,dodge,1,3", "Ann,armour,6 6,9", "Ann,injury,6 6,", "Ann,rush,4,"),
    log("Ann,4", "Bob,skull pow", "Ann,5 6", header="coach,dice"),
    log("away,rush,4", header="side,kind,dice"),
]


@pytest.mark.parametrize("source", LOGS, ids=lambda source: getattr(source, "name", "typed"))
def test_an_opened_log_exports_to_the_same_figures(source):
    data = source.read_bytes() if isinstance(source, Path) else source.encode()
    exported = Table.opened(data).log
    got, wanted = figures(exported), figures(data)
    # A notice may name a row, or tell of a slip that is now written out.
    assert got | {"notices": []} == wanted | {"notices": []}
    assert Table.opened(exported).log == exported


def test_a_replay_can_be_carried_on_and_keeps_its_facts_when_its_first_row_goes():
    before = sample_match()
    table = Table.opened(SAMPLE.read_bytes())
    table.send(("correct", "0"), ("delete", ""), ("side", "home"), ("kind", "touchdown"))
    after = read(table)
    assert throws(after) == throws(before)[1:]
    assert (after.competition, after.date) == (before.competition, before.date)
    assert [(side.team, side.score) for side in after.sides] == [
        (before.sides[0].team, before.sides[0].score + 1),
        (before.sides[1].team, before.sides[1].score),
    ]


def test_a_workbooks_unheaded_notes_and_its_score_are_carried_on():
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["coach", "kind", "dice", "score"])
    workbook.active.append(["Ann", "rush", 4, "1-0", None, "in the margin"])
    workbook.active.append(["Bob", "rush", 5])
    workbook.save(file)
    table = Table.opened(file.getvalue())
    table.send(("side", "home"), ("kind", "touchdown"))
    assert "1-0,,in the margin" in table.log
    assert [side.score for side in read(table).sides] == [2, 0]


def test_a_game_with_no_roll_has_a_report():
    assert b"Ann" in luckstats.render_report(luckstats.score(read(Table.new())))


def test_a_log_that_marks_no_turnovers_gets_none():
    table = Table.opened(log("Ann,dodge,1,3", "Bob,rush,4,2"))
    table.roll("rush", "1")
    assert "ended_turn" not in table.log


@pytest.mark.parametrize("name", ["=cmd()", "12", 'A, "B"', "Zoë", "Tim"])
def test_a_name_comes_back_from_the_export_even_with_no_roll(name):
    table = Table.new(coaches=[name, "Tom"])
    table.roll("rush", "4", side="away")
    assert [side.coach for side in read(table).sides] == [name, "Tom"]
    assert not any(row["coach"].startswith("=") for row in rows_of(table))


def test_a_faulty_or_huge_log_is_refused_with_its_cause():
    with pytest.raises(ReadError, match="row 2, column dice"):
        Table.opened(log("Ann,dodge,7,3"))
    with pytest.raises(ReadError, match="5,000 rows"):
        Table.opened(log(*["Ann,rush,4,2"] * (saved_game.MOST_ROWS + 1)))


def test_a_game_of_a_later_version_is_refused():
    with pytest.raises(ReadError, match="saved in version 99"):
        Table(Table.new().saved | {"version": 99})


def test_a_version_1_game_opens_with_its_waiting_taps_and_its_undo():
    stored = json.loads((STORED / "logged-game.json").read_text("utf-8"))
    table = Table(stored["book"])
    table.send(*stored["taps"])
    assert throws(read(table)) == [
        (0, "dodge", (2,), 3, "failed", False),
        (0, "dodge", (5,), 3, "passed", True),
        (0, "block", ("push", "pow"), None, "knockdown", False),
        (0, "armour", (6, 3), 8, "broken", False),
    ]
    assert rows_of(table)[0]["notes"] == "first roll"
    table.send(*[("undo", "")] * 4)
    assert [roll.kind for roll in read(table).rolls] == ["dodge", "dodge"]


def test_a_version_1_game_of_an_own_pack_opens():
    table = Table(json.loads((STORED / "logged-pack-game.json").read_text("utf-8"))["book"])
    assert [row["result"] for row in table.screen["recent"]] == ["Inner", "Hit"]
