"""Roll logs: a table with a row for each throw. docs/roll-logs.md describes the format."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

from luckstats import limits
from luckstats.errors import DieNotNamedError, ReadError
from luckstats.games import packs
from luckstats.games.blood_bowl.kinds import CHECKS
from luckstats.games.packs import GameChoice
from luckstats.model import MOST_SIDES, Kind, Match, Roll
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.blood_bowl import BloodBowlRows
from luckstats.readers.logs.roll_log.cells import CellError, Row
from luckstats.readers.logs.roll_log.chart_rows import ChartRows
from luckstats.readers.logs.roll_log.counts import Counts
from luckstats.readers.logs.roll_log.dice import numbers_if_any
from luckstats.readers.logs.roll_log.facts import (
    Facts,
    is_plain_dice,
    read_facts,
    with_date,
    with_score,
)
from luckstats.readers.logs.roll_log.people import People
from luckstats.readers.logs.roll_log.plain_cells import NAME_THE_DIE, die_name
from luckstats.readers.logs.roll_log.plain_rows import PlainRows
from luckstats.readers.logs.roll_log.sheets import NumberedRow, Sheet, extra_headings
from luckstats.readers.logs.roll_log.wrong_die import likely_cause
from luckstats.readers.logs.scoreboard import with_points
from luckstats.wording import key, plural, printable

_MOST_PROBLEMS = 1000
_EXAMPLES = 3
_TOTALS = (
    "Some rolls are written as totals. They are judged at their odds, "
    "but their dice are left out of the face counts."
)
_D6 = frozenset("123456")
_ABOUT_SKILLS = re.compile(r"skills|mightyblow|dirtyplayer|stunty|thickskull|^claws?$|^mb$")

GameRows = BloodBowlRows | ChartRows | PlainRows
OnRow = Callable[[Row, int, Roll | None], object]
"""Called after each row is read, with the row, the side it is written under and its last roll."""


def read(sheet: Sheet, game: GameChoice | None, on_row: OnRow | None = None) -> Match:
    rows = partial(_joined_rows, sheet)
    _refuse_rolls_above(sheet)
    # Counting is quick, and reading is not.
    thrown = sum(1 for _, cells in _rows(sheet) if Row(sheet.columns, cells).whole("dice"))
    limits.enforce(thrown, limits.ROLLS, "rolls in a match")
    _refuse_uncalculated(sheet, [*spec.COLUMNS, *spec.UPHILL_COLUMNS, *spec.COUNT_HEADINGS])
    facts = _facts(sheet, game)
    parameters = _parameters(facts.pack)
    _refuse_uncalculated(sheet, parameters)
    counts = _counts(sheet, facts.pack)
    people = People(rows(), seats=_seats(facts))
    game_rows: GameRows
    if facts.die is not None:
        game_rows = PlainRows(people, facts.die)
    elif facts.pack:
        game_rows = ChartRows(people, facts.pack, rows)
    else:
        _refuse_skill_columns(sheet)
        game_rows = BloodBowlRows(people, facts.edition, rows)
    match = _read_rows(sheet, people, counts, game_rows, on_row)
    notices = [*facts.notices, *sheet.notices, *people.notices, *counts.notices, *match.notices]
    if "kind" not in sheet.columns and facts.die is None:
        notices.append("The log has no kind column, so its d6 are judged by their faces alone.")
    if any(roll.total for roll in match.rolls):
        notices.append(_TOTALS)
    match = replace(
        match,
        events=tuple(event for event in match.events if event.side < len(match.sides)),
        not_counted=facts.not_counted + match.not_counted,
        notices=tuple(dict.fromkeys(notices)),
        competition=facts.competition,
        date=facts.date,
        test_game=facts.test_game,
    )
    match = with_date(match, sheet, rows, parameters)
    if "score" in sheet.columns and "score" not in parameters:
        match = with_score(match, rows, people)
    return with_points(match, facts.pack) if facts.pack else match


def has_another_layout(sheet: Sheet, game: GameChoice | None) -> bool:
    """Whether the sheet is a table of plain dice whose headings only look like a roll log's.

    In `name,roll,value` the column `roll` may number the rows, and in `side,rolls` hold counts.
    """
    rows = partial(_unjoined_rows, sheet)
    if (first := next(rows(), None)) is None or not is_plain_dice(sheet.titles, rows, game):
        return False
    heading = key(sheet.header[sheet.columns["dice"]])
    is_roll_log = first.has("kind") or (first.has("coach") and heading == "dice")
    return bool(die_name(first.whole("dice"))) or not is_roll_log


def expand_counts(sheet: Sheet, pack: packs.Pack | None) -> Sheet:
    """The log with each row as many times as its count says, and the counts emptied."""
    counts = _counts(sheet, pack)
    if counts.column is None:
        return sheet
    at = sheet.columns[counts.column]
    table = []
    for _, cells in sheet.rows():
        if not _is_data_row(cells, sheet):
            table.append(cells)
        else:
            row = Row(sheet.columns, _join_split_dice(cells, sheet))
            table += [[*row.cells[:at], "", *row.cells[at + 1 :]]] * counts.of(row)
    return replace(sheet, source=list(enumerate(table, sheet.header_number + 1)).copy)


def _seats(facts: Facts) -> int:
    if facts.pack:
        return facts.pack.seats
    return 2 if facts.die is None else MOST_SIDES


def _parameters(pack: packs.Pack | None) -> list[str]:
    charts = pack.charts.values() if pack else ()
    return [key(name) for chart in charts for name in chart.parameters]


def _counts(sheet: Sheet, pack: packs.Pack | None) -> Counts:
    taken = [*_parameters(pack), *spec.DATE_HEADINGS, "score", "die"]
    counts = Counts(sheet, partial(_joined_rows, sheet), taken)
    if counts.column is not None:
        rolls = sum(count for row, count in counts.each() if row.whole("dice") or count > 1)
        limits.enforce(rolls, limits.ROLLS, "rolls in a match")
    return counts


def _facts(sheet: Sheet, game: GameChoice | None) -> Facts:
    if (first := next(_rows(sheet), None)) is None:
        raise ReadError("the roll log has a header, but no rolls")
    try:
        return read_facts(sheet.titles, partial(_unjoined_rows, sheet), game)
    except CellError as error:
        raise ReadError(_row_error(first[0], error)) from None


def _read_rows(
    sheet: Sheet,
    people: People,
    counts: Counts,
    game_rows: GameRows,
    on_row: OnRow | None,
) -> Match:
    """Every row is tried, so that all the faulty ones are reported at once."""
    problems: list[tuple[int, CellError]] = []
    kinds_seen = set()
    tried = 0
    for number, cells in _rows(sheet):
        tried += 1
        try:
            counts.refuse_thousands_comma(cells)
            row = Row(sheet.columns, _join_split_dice(cells, sheet), number)
            kinds_seen.add(row.kind())
            side = people.side_of(row)
            if row.has("kind") and not row["kind"] and not isinstance(game_rows, PlainRows):
                raise CellError("kind", "no kind of roll is given")
            before = len(game_rows.rolls)
            if row.kind() != spec.NO_ROLL or row["dice"]:
                game_rows.add(row, side, counts.of(row))
            game_rows.add_events(row)
            if on_row:
                on_row(row, side, game_rows.rolls[-1] if len(game_rows.rolls) > before else None)
        except CellError as error:
            if error.column in ("dice", "count"):
                error.column = Row(sheet.columns, cells)[spec.SOURCE_COLUMN] or error.column
            problems.append((number, error))
            if len(problems) == _MOST_PROBLEMS:
                break
    if problems:
        if cause := likely_cause([error for _, error in problems], tried):
            raise ReadError(_combined(problems, f" ({cause})", shown=_EXAMPLES))
        if not isinstance(game_rows, BloodBowlRows):
            raise ReadError(_combined(problems))
        if game := _likely_game(kinds_seen):
            hint = f' (if the game is {game}, put "game: {game}" above the header)'
            raise ReadError(_combined(problems, hint))
        if _may_be_plain_dice(sheet, kinds_seen):
            hint = f" (if these are plain dice, which die was it? {NAME_THE_DIE.capitalize()})"
            raise DieNotNamedError(_combined(problems, hint))
        raise ReadError(_combined(problems))
    return game_rows.match(people.sides)


def _refuse_rolls_above(sheet: Sheet) -> None:
    """Sorting a sheet can move rolls above its header, where they would pass for titles."""
    for row in (Row(sheet.columns, cells) for cells in sheet.titles):
        die = re.split(r"[ +,]", row["dice"])[0]
        if key(row["kind"]) in spec.KINDS and (die in _D6 or spec.is_face(die)):
            raise ReadError(printable(f'a "{row["kind"]}" roll is above the header; move it below'))


def _refuse_uncalculated(sheet: Sheet, columns: list[str]) -> None:
    """A program that writes a workbook may leave its formulas for a spreadsheet to work out."""
    for column in columns:
        if (index := sheet.columns.get(column)) in sheet.uncalculated:
            number, formula = sheet.uncalculated[index]
            cause = (
                f'the formula "{formula[:40]}" has no stored value; '
                "open the workbook in a spreadsheet and save it again"
            )
            raise ReadError(_row_error(number, CellError(column, cause)))


def _refuse_skill_columns(sheet: Sheet) -> None:
    """Other extra columns are notes, but passing over one of these would give wrong odds."""
    for heading in extra_headings(sheet.header, sheet.columns):
        if _ABOUT_SKILLS.search(key(heading[:100])):
            raise ReadError(
                f'the column "{printable(heading[:40])}" would be passed over; put what it holds '
                "under skills, opponent_skills or modifier, or else head it notes"
            )


def _rows(sheet: Sheet) -> Iterator[NumberedRow]:
    """The data rows: all but comments, totals and repeats of the header."""
    return (row for row in sheet.rows() if _is_data_row(row[1], sheet))


def _is_data_row(cells: list[str], sheet: Sheet) -> bool:
    comment = cells[0].startswith("# ") and not Row(sheet.columns, cells)["dice"]
    return not comment and cells != sheet.header and not _is_totals_row(cells, sheet)


def _is_totals_row(cells: list[str], sheet: Sheet) -> bool:
    """Whether this is a spreadsheet's line of totals, and not a coach called Total."""
    if next(filter(None, cells), "").lower().rstrip(":") not in spec.SUM_WORDS:
        return False
    row = Row(sheet.columns, cells)
    if row.has("kind"):
        return row.kind() in ("", *spec.SUM_WORDS)
    return key(row["dice"]) in ("", *spec.SUM_WORDS) or max(numbers_if_any(row), default=0) > 6


def _unjoined_rows(sheet: Sheet) -> Iterator[Row]:
    return (Row(sheet.columns, cells, number) for number, cells in _rows(sheet))


def _joined_rows(sheet: Sheet) -> Iterator[Row]:
    for number, cells in _rows(sheet):
        with suppress(CellError):  # it is reported when its turn comes to be read
            cells = _join_split_dice(cells, sheet)
        yield Row(sheet.columns, cells, number)


def _join_split_dice(cells: list[str], sheet: Sheet) -> list[str]:
    """Commas in the dice, as in `armour,5,4,9+`, push the cells after them to the right."""
    at = sheet.columns["dice"]
    if sheet.delimiter == "," and (extra := _extra_dice_cells(cells, sheet)):
        end = at + 1 + extra
        cells = [*cells[:at], " ".join(cells[at:end]), *cells[end:]]
    if any(cells[len(sheet.header) :]) and sheet.delimiter:
        raise CellError("dice", "the row has more cells than there are headings")
    return cells


def _extra_dice_cells(cells: list[str], sheet: Sheet) -> int:
    columns, extra = sheet.columns, len(cells) - len(sheet.header)
    rest, next_column = cells[columns["dice"] :], columns["dice"] + 1
    faces = len(list(takewhile(spec.is_face, rest[:4]))) - 1
    if faces < 1:
        one_die = extra > 0 and spec.KINDS.get(key(Row(columns, cells)["kind"])) in CHECKS
        return extra if extra > 0 and not one_die and set(rest[: extra + 1]) <= _D6 else 0
    if next_column == columns.get("target"):
        return faces
    if extra > 0 or next_column in map(columns.get, ("coach", "player", "opponent")):
        return min(max(extra, 0), faces)
    raise CellError(
        "dice",
        f'it is unclear whether "{rest[1][:40]}" is a die too; write dice with spaces between '
        "them, or put the target column next",
    )


def _likely_game(kinds_seen: set[str]) -> str:
    """The bundled pack that a log which names no game may be for."""
    if kinds_seen <= set(map(key, Kind)):
        return ""
    found = (packs.find(name) for name in packs.bundled_names())
    return next((pack.name for pack in found if pack and kinds_seen <= pack.by_key.keys()), "")


def _may_be_plain_dice(sheet: Sheet, kinds_seen: set[str]) -> bool:
    """Whether a log that names no game, and fails as Blood Bowl, may hold plain dice."""
    if "kind" not in sheet.columns:
        return "block" not in kinds_seen
    unknown = kinds_seen - spec.KINDS.keys()
    return len(unknown) > len(kinds_seen) / 2


def _combined(
    problems: list[tuple[int, CellError]], hint: str = "", shown: int = _MOST_PROBLEMS
) -> str:
    """One message for all the problems. In a table of plain dice, a row can have several."""
    lines = [_row_error(*problem) for problem in problems[:shown]]
    if len(problems) == 1:
        return lines[0] + hint
    if len(problems) > shown:
        lines.append("and more like these")
    if len(problems) == _MOST_PROBLEMS:
        lines.append("(the rows after these were not checked)")
    rows = len({number for number, _ in problems})
    return "\n  ".join([f"{plural(rows, 'row')} cannot be read{hint}:", *lines])


def _row_error(number: int, error: CellError) -> str:
    return printable(f"row {number}, column {error.column}: {error}")
