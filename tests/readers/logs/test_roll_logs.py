import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import luckstats
from luckstats.luck.match.flow import follow_blocks
from luckstats.readers.logs.roll_log.writer import write
from tests.support.helpers import ROOT, cli, figures, log, throws
from tests.support.simulator import bb3
from tests.support.simulator.play import play

ROWS = [
    ["coach", "kind", "dice", "target"],
    ["Zoë", "rush", "4", "2+"],
    ["Zoë", "pickup", "2", "3+"],
    ["Away", "block", "skull push", ""],
    ["Away", "block", "pow", ""],
    ["Away", "armour", "5 4", "9+"],
]


def text(rows, delimiter=",", end="\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=end).writerows(rows)
    return file.getvalue()


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def swapped(*pairs):
    return text([[dict(pairs).get(cell, cell) for cell in row] for row in ROWS])


CLEAN = text(ROWS)
VARIANTS = {
    "semicolons": text(ROWS, ";"),
    "tabs, crlf": text(ROWS, "\t", "\r\n"),
    "old mac": text(ROWS, end="\r"),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": text(ROWS, "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "title": "sep=,\nGame: the cup final, round 3\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "header again": text([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "extra columns": text(
        [[*ROWS[0], "Result", "Notes"], *([*row, "ugh", "a, b"] for row in ROWS[1:])]
    ),
    "column order": text([row[::-1] for row in ROWS]),
    "case and spaces": CLEAN.replace("coach,kind", " COACH , Kind ").replace("Zoë,p", " ZOË ,P"),
    "bare targets": CLEAN.replace("+", ""),
    "plus": swapped(("5 4", "5+4")),
    "comma": swapped(("5 4", "5,4"), ("skull push", "Skull, Push")),
    "unquoted commas": CLEAN.replace("5 4", "5,4").replace("skull push", "Skull, Push"),
    "unquoted commas, last cell left off": CLEAN.replace("skull push,", "Skull, Push"),
    "a note of two lines": text(
        [[*ROWS[0], "notes"], *([*row, "ugh,\nagain"] for row in ROWS[1:])]
    ),
    "words": swapped(
        ("rush", "GFI"), ("armour", "Armor"), ("pickup", "Pick up"), ("pow", "Defender down")
    ),
    "workbook": workbook([["Cup final"], [], *ROWS], [["Notes"]]),
    "numbers in a workbook": workbook(
        [[{"4": 4, "2+": 2.0, "5 4": 5.4}.get(c, c) for c in row] for row in ROWS]
    ),
}


def problems(data):
    with pytest.raises(luckstats.ReadError) as error:
        figures(data)
    return str(error.value)


def test_the_clean_file():
    assert throws(luckstats.read(CLEAN.encode())) == [
        (0, "rush", (4,), 2, "passed", False),
        (0, "pickup", (2,), 3, "failed", False),
        (1, "block", ("skull", "push"), None, "push", False),
        (1, "block", ("pow",), None, "knockdown", False),
        (1, "armour", (5, 4), 9, "broken", False),
    ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_however_it_was_saved(variant):
    assert figures(VARIANTS[variant]) == figures(CLEAN)


def test_every_bad_row_is_reported_at_once():
    rows = {
        "A,dodge,7,3+": "dice: a six-sided die cannot show 7",
        "C,dodge,4,3+": 'coach: "C" is a third coach',
        "A,dogde,4,3+": 'kind: "dogde" is not a kind of roll; did you mean "dodge"?',
        "A,armour,05-Apr,9+": 'dice: "05-Apr" looks like a value that a spreadsheet turned',
        "A,armour,1 2 3,9+": "dice: this roll takes 2 dice",
        "A,dodge,4,": "target: this dodge roll needs a target",
        "A,dodge,4,3+,5": "dice: the row has more cells",
        "A,block,skul push,": 'dice: "skul" is not a block face; did you mean "skull"?',
        "A,block,pow,3+": "target:",
        ",rush,2,2": "coach: no coach",
    }
    lines = problems(log("A,rush,2,2", "B,rush,2,2", *rows)).splitlines()[1:]
    assert len(lines) == len(rows)
    for number, (line, expected) in enumerate(zip(lines, rows.values(), strict=True), 4):
        assert line.strip().startswith(f"row {number}, column {expected}")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook([ROWS[0], ["A", "armour", datetime.date(2026, 5, 4), 9]]), "turned into a date"),
        (workbook(ROWS, ROWS), "several sheets"),
        ("version: 2\n" + CLEAN, "version 2"),
        ("game: gridirn\n" + CLEAN, 'did you mean "gridiron"'),
        ("game: my-pack.toml\n" + CLEAN, "not bundled"),
        ("Game: NoSuchPack.TOML\n" + CLEAN, '"NoSuchPack.TOML", which is not bundled'),
        ("game: ../packs/my darts.toml\n" + CLEAN, '"../packs/my darts.toml", which is not'),
        ('game: "darts"\n' + CLEAN, '"darts", which is not bundled'),
        (log(), "no rolls"),
        (log("A,injury,4 4,yes", header="coach,kind,dice,Mighty Blow"), "would be passed over"),
        (log("A,hail_mary,5 5,"), 'put "game: gridiron"'),
        (log("Home,rush,2,2", "Hmoe,rush,2,2", "Visitor,rush,2,2"), "a slip for the other"),
        (log("A,armour,1 1,2,held", header="coach,kind,dice,target,game_result"), "cannot come up"),
        (log("A,rush,2,2,1/2/2026", header="coach,kind,dice,target,match_date"), "month first"),
        (log("A,block,skulls,"), "how many"),
        (log("A,kickoff,5 5 5,"), "takes 2 dice"),
        (log("A,block,Skull, Push", header="coach,kind,dice,notes"), "is a die too"),
        (log("A,rush,2,2,1", header="coach,kind,dice,target,modifer"), 'mean "modifier"'),
        ("A,rush,2,2\n" + CLEAN, "above the header"),
        (log('A,rush,2,2,"oops', "A,rush,2,2,", header="coach,kind,dice,target,x"), "quotation"),
        (log("A,injury,4 4,Block Stunty", header="coach,kind,dice,skills"), "either player's"),
        (log("A,rush,2,2,2", header="coach,kind,dice,target,Dice"), "two columns"),
        (
            log("A,armour,4 4,9,Mighty Blow", header="coach,kind,dice,target,skills"),
            "already counted",
        ),
        (log("A,block,pow,,Blok", header="coach,kind,dice,target,skills"), 'did you mean "block"'),
        (log("A,block,pow,,yes", header="coach,kind,dice,target,reroll"), "first throw"),
        (
            log('A,rush,2,2,"oops', *["A,rush,2,2,"] * 3, header="coach,kind,dice,target,notes"),
            "quotation mark",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_what_is_ambiguous_is_refused(data, cause):
    assert cause in problems(data)


@pytest.mark.parametrize(
    ("row", "result"),
    [
        ("both down stumble,,,", "knockdown"),
        ("both down stumble,,Dodge,", "push"),
        ('both down stumble,"Guard, Tackle",Dodge,', "knockdown"),
        ("both down stumble,Diving Tackle,Dodge,", "push"),
        ("both down stumble,,,defender", "both_down"),
        ("double skulls,Block,,", "turnover"),
        ("both skulls,Block,,", "turnover"),
        ("skull pow,,,A", "knockdown"),
    ],
)
def test_a_typed_block_takes_the_choosers_best_die(row, result):
    header = "coach,kind,dice,skills,defender skills,who picks"
    assert (
        figures(log(f"A,block,{row}", header=header))["sides"][0]["blocking"]["results"][result][
            "count"
        ]
        == 1
    )


@pytest.mark.parametrize(
    ("columns", "cells", "outcome"),
    [
        ("skills", "Stunty", "ko"),
        ("skills,opponent_skills", "Stunty,", "stunned"),
        ("skills,opponent_skills", ",Stunty", "ko"),
        ("attacker skills", "Stunty", "stunned"),
    ],
)
def test_an_injury_takes_the_victims_skills(columns, cells, outcome):
    typed = log(f"A,injury,3 4,{cells}", header=f"coach,kind,dice,{columns}")
    assert luckstats.read(typed.encode()).rolls[0].outcome == outcome


def test_a_tick_is_a_yes_and_a_coachs_name_beats_a_keyword():
    typed = log(
        "Red,block,skull pow,,Red",
        "Red,block,skull pow,✓,Red",
        header="coach,kind,dice,reroll,chooser",
    )
    assert [(r.reroll, r.outcome) for r in luckstats.read(typed.encode()).rolls] == [
        (False, "knockdown"),
        (True, "knockdown"),
    ]


def test_damage_below_a_knockdown_joins_its_block():
    (block,) = follow_blocks(
        luckstats.read(
            log("A,block,pow,", "A,armour,6 6,9", "A,injury,1 2,", "A,armour,1 1,8").encode()
        ).rolls
    )
    assert [roll.kind for roll in block.damage] == ["armour", "injury"]


def test_a_side_column_says_who_is_home():
    sides = figures(
        log("B,rush,2,2,away", "A,rush,2,2,Home", header="coach,kind,dice,target,side")
    )["sides"]
    assert [side["coach"] for side in sides] == ["A", "B"]


def test_the_template_reads():
    assert (
        figures(ROOT / "replays" / "template.csv")["sides"][1]["blocking"]["results"]["turnover"][
            "count"
        ]
        == 1
    )


SHORT = play(1)
SHORT.events[8:] = []
AWKWARD = ["=1+1", "'=x", "'Ard", "@a", "-", "007", "1/2", "\\u0041", "a\tb", "# x", '"', "Same"]
names = (
    st.sampled_from(AWKWARD)
    | st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
).map(str.strip)


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_name_stays_text_and_reads_back_unchanged(name):
    check_names(name, "Same", name)


@pytest.mark.slow
@given(names, names, names)
def test_names_stay_text_and_read_back_unchanged(home, away, team):
    check_names(home, away, team)


def check_names(home, away, team):
    SHORT.coaches, SHORT.teams = (home, away), (team, team)
    written = write(luckstats.read(bb3.xml(SHORT)))
    cells = [
        row[column] for row in csv.DictReader(io.StringIO(written)) for column in ("coach", "team")
    ]
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)
    assert [(side.coach, side.team) for side in luckstats.read(written.encode()).sides] == [
        (home, team),
        (away, team),
    ]


def test_rolls_prints_a_plain_csv_with_a_side_column():
    rows = list(
        csv.DictReader(
            io.StringIO(cli("rolls", ROOT / "replays" / "simulated-ordinary.bbr").stdout)
        )
    )
    assert [(row["side"] == "away", row["kind"]) for row in rows] == [
        throw[:2] for throw in play(1).throws()
    ]


@pytest.mark.parametrize(
    "date", ["31/03/2026", "3/31/2026 00:00", "2026/03/31", "31.03.2026 00:00:00", "31 Mar 2026"]
)
def test_a_log_saved_again_keeps_its_date_and_version(date):
    header = "coach,kind,dice,target,match_date,log_version"
    match = luckstats.read(log(f"A,rush,2,2,{date},1.0", header=header).encode())
    assert match.date == datetime.datetime(2026, 3, 31)


def test_two_encodings_of_an_accent_are_one_coach():
    match = luckstats.read(log("Caf\u00e9,rush,2,2", "Cafe\u0301,rush,3,2").encode())
    assert len(match.sides) == 1


def test_everyday_headings_shape_a_block():
    rows = ("A,block,skull pow,yes,", "A,block,stumble,,Dodge")
    match = luckstats.read(log(*rows, header="coach,kind,dice,Uphill,Opp skills").encode())
    assert [roll.outcome for roll in match.rolls] == ["turnover", "push"]


def test_a_reroll_without_its_first_throw_says_so_once():
    rows = ("A,dodge,1,3,", "A,dodge,4,3,yes", "B,pickup,4,3,yes")
    typed = log(*rows, header="coach,kind,dice,target,reroll")
    assert [entry["count"] for entry in figures(typed)["not_counted"]] == [1]
    assert figures(write(luckstats.read(typed.encode()))) == figures(typed)
