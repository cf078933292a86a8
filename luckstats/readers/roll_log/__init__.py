"""Roll logs: a table with a row for each throw. docs/roll-logs.md describes the format."""

from collections.abc import Iterator
from itertools import chain

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.model import BLOOD_BOWL, Match, Touchdown
from luckstats.readers.chart_recorder import ChartRecorder
from luckstats.readers.recorder import Recorder
from luckstats.readers.roll_log import specification as spec
from luckstats.readers.roll_log.blood_bowl import BloodBowlRows
from luckstats.readers.roll_log.cells import CellError, Row
from luckstats.readers.roll_log.chart_rows import ChartRows
from luckstats.readers.roll_log.facts import read_facts
from luckstats.readers.roll_log.people import People
from luckstats.readers.roll_log.sheets import NumberedRow, Sheet
from luckstats.rules.kinds import CHECKS
from luckstats.rules.packs import Game
from luckstats.wording import key, plural, printable

_MOST_PROBLEMS = 1000


def read(sheet: Sheet, game: Game | None) -> Match:
    rows = _rows(sheet)
    if (first := next(rows, None)) is None:
        raise ReadError("the roll log has a header, but no rolls")
    try:
        facts = read_facts(sheet.titles, Row(sheet.columns, first[1]), game)
    except CellError as error:
        raise ReadError(_problem(first[0], error)) from None

    blood_bowl, charts = Recorder(facts.edition), ChartRecorder()
    people = People(blood_bowl.players)
    rolls = charts.rolls if facts.pack else blood_bowl.rolls
    game_rows = (
        ChartRows(charts, people, facts.pack) if facts.pack else BloodBowlRows(blood_bowl, people)
    )
    touchdowns: list[Touchdown] = []
    problems: list[str] = []
    for count, (number, cells) in enumerate(chain([first], rows), -2):  # two may only name a side
        limits.enforce(count + 1, limits.ROLLS, "rolls in a match")
        try:
            row = Row(sheet.columns, _fitted(cells, sheet))
            side = people.side_of(row)
            if not row["kind"]:
                raise CellError("kind", "no kind of roll is given")
            if key(row["kind"]) != spec.NO_ROLL or row["dice"]:
                game_rows.add(row, side)
            touchdowns += (Touchdown(scorer, len(rolls)) for scorer in _scorers(row))
        except CellError as error:
            problems.append(_problem(number, error))
            if len(problems) == _MOST_PROBLEMS:
                problems.append("(the rows after these were not checked)")
                break
    if len(problems) > 1:
        heading = f"{plural(min(len(problems), _MOST_PROBLEMS), 'row')} cannot be read:"
        raise ReadError("\n  ".join([heading, *problems]))
    if problems:
        raise ReadError(problems[0])
    return Match(
        format="roll-log",
        game=facts.pack.name if facts.pack else BLOOD_BOWL,
        edition="" if facts.pack else facts.edition.name,
        sides=people.sides,
        rolls=tuple(rolls),
        players=tuple(people.players.values()),
        touchdowns=tuple(t for t in touchdowns if t.side < len(people.sides)),
        not_counted=facts.not_counted,
        competition=facts.competition,
        date=facts.date,
        test_game=facts.test_game,
    )


def _rows(sheet: Sheet) -> Iterator[NumberedRow]:
    """All but comments and the header repeated."""
    for number, cells in sheet.rows:
        comment = cells[0].startswith("# ") and not Row(sheet.columns, cells)["dice"]
        if not comment and cells != sheet.header:
            yield number, cells


def _fitted(cells: list[str], sheet: Sheet) -> list[str]:
    """A row with more cells than headings had commas in its dice, as in `armour,5,4,9+`."""
    extra, at = len(cells) - len(sheet.header), sheet.columns["dice"]
    if extra <= 0:
        return cells
    spilled = cells[at : at + extra + 1]
    kind = spec.KINDS.get(key(Row(sheet.columns, cells)["kind"]), "")
    all_dice = all(cell in tuple("123456") for cell in spilled) or all(map(spec.is_face, spilled))
    if all_dice and sheet.delimiter == "," and kind not in CHECKS:
        return [*cells[:at], " ".join(spilled), *cells[at + extra + 1 :]]
    if any(cells[len(sheet.header) :]) and sheet.delimiter:
        raise CellError("dice", "the row has more cells than there are headings")
    return cells


def _scorers(row: Row) -> list[int]:
    words = row["touchdown_after"].lower().split()
    if len(words) > 20 or not all(word in spec.SIDES for word in words):
        raise row.error("touchdown_after", "is neither home nor away")
    return [spec.SIDES[word] for word in words]


def _problem(number: int, error: CellError) -> str:
    return printable(f"row {number}, column {error.column}: {error}")
