"""Finding a roll log's header and rows in text or a workbook, however it was saved."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time
from itertools import islice

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import containers
from luckstats.readers.roll_log import specification as spec
from luckstats.wording import key, printable, suggestion

_MOST_TITLE_ROWS = 100
_LONGEST_LINE = limits.MIB
_SHAPE_THE_ODDS = ("modifier", "reroll", "skills", "opponent_skills", "chooser")
"""Optional columns that a slip in the heading must not turn into notes."""

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    titles: list[list[str]]
    header: list[str]
    columns: dict[str, int]
    """Where each column is, under its standard name or else the key of its heading."""
    rows: Iterator[NumberedRow]
    delimiter: str = ""


def from_text(text: str) -> Sheet | None:
    for delimiter in ",;\t|":
        try:
            if sheet := _find_header(_csv_rows(text, delimiter), delimiter):
                return sheet
        except _NotCsvError:
            continue
    return None


def from_workbook(data: bytes) -> Sheet:
    _check_workbook(data)
    try:
        sheets = _worksheets(data)
    except ReadError:
        raise
    except Exception as error:  # openpyxl raises whatever its parts raise
        raise ReadError("the workbook is damaged") from error
    if len(sheets) != 1:
        problem = "several sheets are" if sheets else "no sheet is"
        raise ReadError(f"{problem} headed coach, kind and dice; a workbook holds one game")
    return sheets[0]


def extra_headings(header: list[str], columns: dict[str, int]) -> list[str]:
    """Those of no standard column."""
    standard = set(map(columns.get, spec.COLUMNS))
    return [heading for index, heading in enumerate(header) if index not in standard]


class _NotCsvError(ReadError):
    """The text does not split into rows."""


def _csv_rows(text: str, delimiter: str) -> Iterator[NumberedRow]:
    lines = (_bounded(line[0]) for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            cells = [cell.strip() for cell in row]
            if any(
                ("\n" in cell or "\r" in cell) and _holds_a_row(cell, delimiter) for cell in cells
            ):
                raise _NotCsvError(f"row {number}: a quotation mark is never closed")
            yield number, cells
    except csv.Error:
        raise _NotCsvError(f"row {number + 1}: a quotation mark is never closed") from None


def _holds_a_row(cell: str, delimiter: str) -> bool:
    """Whether a cell of several lines is rows that a stray quotation mark swallowed."""
    later = (line.split(delimiter) for line in cell.splitlines()[1:])
    return any(
        len(parts) > 2
        and any(
            part.strip()[:1].isdigit() or spec.is_face(part.strip().partition(" ")[0])
            for part in parts
        )
        for parts in later
    )


def _bounded(line: str) -> str:
    if len(line) > _LONGEST_LINE:
        raise _NotCsvError(f"a line is over the limit of {_LONGEST_LINE:,} characters")
    return line


def _check_workbook(data: bytes) -> None:
    with containers.open_zip(io.BytesIO(data)) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        limits.enforce_size(size, limits.TEXT_BYTES, "an inflated workbook")
        for member in members:
            content = containers.read_member(archive, member)
            if b"<!DOCTYPE" in content:
                raise ReadError("the workbook has a DOCTYPE; entities are not expanded")
            limits.enforce(content.count(b"<"), limits.WORKBOOK_TAGS, "XML tags in a worksheet")


def _worksheets(data: bytes) -> list[Sheet]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which we don't read
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        found = []
        for worksheet in workbook.worksheets:
            worksheet.reset_dimensions()  # the stated size is often wrong
            rows = enumerate(worksheet.iter_rows(values_only=True), 1)
            cells = ((number, [_cell_text(value) for value in row]) for number, row in rows)
            if sheet := _find_header(cells):
                found.append(
                    Sheet(sheet.titles, sheet.header, sheet.columns, iter(list(sheet.rows)))
                )
        return found


def _cell_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def _find_header(rows: Iterable[NumberedRow], delimiter: str = "") -> Sheet | None:
    filled = _filled(rows)
    titles: list[list[str]] = []
    for number, cells in islice(filled, _MOST_TITLE_ROWS):
        if columns := _columns(number, cells):
            return Sheet(titles, cells, columns, filled, delimiter)
        titles.append(cells)
    return None


def _filled(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    cells_seen = 0
    for number, cells in rows:
        cells_seen += len(cells)
        limits.enforce(cells_seen, limits.LOG_CELLS, "cells in a log")
        limits.enforce(number, limits.LOG_LINES, "lines in a log")
        if any(cells):
            yield number, cells


def _columns(number: int, cells: list[str]) -> dict[str, int] | None:
    keys = [key(cell[:100]) for cell in cells]
    columns = {heading: index for index, heading in reversed(list(enumerate(keys)))}
    for name, others in spec.COLUMNS.items():
        heading = next((word for word in map(key, (name, *others)) if word in columns), None)
        if heading is not None:
            columns[name] = columns[heading]
    if not {"kind", "dice"} <= columns.keys() or not {"coach", "side"} & columns.keys():
        return None
    missing = [name for name in _SHAPE_THE_ODDS if name not in columns]
    for extra in extra_headings(cells, columns):
        if hint := suggestion(extra, missing, cutoff=0.83):
            unknown = f'the heading "{printable(extra[:40])}" is unknown'
            raise ReadError(f"row {number}: {unknown}{hint} If not, rename it")
    for name in spec.COLUMNS.keys() & columns.keys():
        if keys.count(keys[columns[name]]) > 1:
            raise ReadError(f'row {number}: two columns are headed "{cells[columns[name]]}"')
    return columns
