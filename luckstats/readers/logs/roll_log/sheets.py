"""Finding a roll log's header and rows, however it was saved."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, product

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import key, printable, suggestion

MOST_TITLE_ROWS = 100
_MOST_HEADINGS = 1000
_AFFECT_THE_ODDS = ("kind", "modifier", "reroll", "skills", "opponent_skills", "chooser")
"""Optional columns that a typo in the heading must not turn into notes."""

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    titles: list[list[str]]
    header: list[str]
    header_number: int
    columns: dict[str, int]
    """Where each column is, under its standard name or else the key of its heading."""
    source: Callable[[], Iterable[NumberedRow]]
    """Gives the rows that hold anything, from the top, as often as it is called."""
    delimiter: str = ""
    uncalculated: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For a column, the row and text of its first formula that has no stored value."""
    notices: tuple[str, ...] = ()
    """Notices that say how a table of another layout was read."""

    def rows(self) -> Iterator[NumberedRow]:
        return (row for row in self.source() if row[0] > self.header_number)


def from_text(text: str) -> Sheet | None:
    for bare, delimiter in product((False, True), ",;\t|"):
        try:
            if sheet := find_header(partial(csv_rows, text, delimiter), delimiter, bare=bare):
                return sheet
        except NotCsvError:
            continue
    return None


def find_header(
    source: Callable[[], Iterable[NumberedRow]], delimiter: str = "", *, bare: bool
) -> Sheet | None:
    """The sheet, if one of its first rows is a header. A `bare` one needs no kind column."""
    titles: list[list[str]] = []
    for number, cells in islice(source(), MOST_TITLE_ROWS):
        could_be = len(cells) - cells.count("") <= _MOST_HEADINGS
        if could_be and (columns := _columns(number, cells, bare)):
            return Sheet(
                titles=titles,
                header=cells,
                header_number=number,
                columns=columns,
                source=source,
                delimiter=delimiter,
            )
        titles.append(cells)
    return None


def extra_headings(header: list[str], columns: dict[str, int]) -> list[str]:
    """The headings that belong to no standard column."""
    standard = set(map(columns.get, spec.COLUMNS))
    return [heading for index, heading in enumerate(header) if heading and index not in standard]


class NotCsvError(ReadError):
    """The text does not split into rows."""


def csv_rows(text: str, delimiter: str) -> Iterator[NumberedRow]:
    lines = map(_bounded, re.finditer(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = lines_read = cells_seen = 0
    try:
        for number, row in enumerate(reader, 1):
            spans_lines, lines_read = reader.line_num > lines_read + 1, reader.line_num
            cells_seen += len(row)
            limits.enforce(cells_seen, limits.LOG_CELLS, "cells in a log")
            if spans_lines and any(_holds_a_row(cell.strip(), delimiter) for cell in row):
                raise NotCsvError(f"row {number}: a quotation mark is never closed")
            if any(row) and any(cells := list(map(str.strip, row))):
                yield number, cells
    except csv.Error:
        raise NotCsvError(f"row {number + 1}: a quotation mark is never closed") from None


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


def _bounded(line: re.Match[str]) -> str:
    if line.end() - line.start() > limits.LINE_LENGTH:
        raise limits.past(limits.LINE_LENGTH, "characters in a line of a log")
    return line[0]


def _columns(number: int, cells: list[str], bare: bool) -> dict[str, int] | None:
    keys = [key(cell[:100]) or cell[:100] for cell in cells]  # "#" is all punctuation
    columns = {heading: index for index, heading in reversed(list(enumerate(keys)))}
    for name, others in spec.COLUMNS.items():
        heading = next((word for word in map(key, (name, *others)) if word in columns), None)
        if heading is not None:
            columns[name] = columns[heading]
    if "dice" not in columns or not {"coach", "side"} & columns.keys():
        return None
    if "kind" not in columns and (not bare or "target" in columns):
        return None
    missing = [name for name in _AFFECT_THE_ODDS if name not in columns]
    for extra in extra_headings(cells, columns):
        if hint := suggestion(extra, missing, cutoff=0.83):
            unknown = f'the heading "{printable(extra[:40])}" is unknown'
            raise ReadError(f"row {number}: {unknown}{hint} If not, rename it")
    for name in spec.COLUMNS.keys() & columns.keys():
        if keys.count(keys[columns[name]]) > 1:
            raise ReadError(f'row {number}: two columns are headed "{cells[columns[name]]}"')
    return columns
