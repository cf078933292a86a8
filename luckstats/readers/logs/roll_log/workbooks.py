"""Finding the roll log among the sheets of an .xlsx workbook."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time
from itertools import islice
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers.logs.roll_log import workbook_limits
from luckstats.readers.logs.roll_log.sheets import MOST_TITLE_ROWS, NumberedRow, Sheet, find_header


def find_log(data: bytes) -> Sheet:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which we don't read
        return _find_log(data)


def _find_log(data: bytes) -> Sheet:
    parts = workbook_limits.survey(data)
    workbook_limits.limit_sheets(parts[name] for name in _sheet_parts(data) if name in parts)
    worksheets, reader = _worksheets(data, formulas=False), _RowReader()
    unread = [reader.rows(worksheet) for worksheet in worksheets]
    tops = [list(islice(rows, MOST_TITLE_ROWS)) for rows in unread]
    found = _headed(tops, bare=False) or _headed(tops, bare=True)
    if len(found) != 1:
        problem = "several sheets are" if found else "no sheet is"
        raise ReadError(f"{problem} headed coach, kind and dice; a workbook holds one game")
    index, sheet = found[0]
    sheet = replace(sheet, source=[*tops[index], *unread[index]].copy)
    if not any(part.has_formulas for part in parts.values()):
        return sheet
    with_formulas = _worksheets(data, formulas=True)[index]
    return replace(sheet, unworked=_unworked(worksheets[index], with_formulas, sheet.header_number))


def _headed(tops: list[list[NumberedRow]], *, bare: bool) -> list[tuple[int, Sheet]]:
    sheets = (find_header(top.copy, bare=bare) for top in tops)
    return [(index, sheet) for index, sheet in enumerate(sheets) if sheet]


class _RowReader:
    """Counts over all the sheets, since openpyxl makes up each empty row and cell on its way."""

    def __init__(self) -> None:
        self._lines = self._cells = self._characters = 0

    def rows(self, worksheet: Any) -> Iterator[NumberedRow]:
        for number, values in enumerate(_rows(worksheet, values_only=True), 1):
            self._lines += 1
            limits.enforce(self._lines, limits.LOG_LINES, "lines in a log")
            if not values:
                continue
            self._cells += len(values)
            limits.enforce(self._cells, limits.LOG_CELLS, "cells in a log")
            # One long text can be shared by every cell.
            self._characters += sum(len(value) for value in values if type(value) is str)
            limits.enforce_size(self._characters, limits.TEXT_BYTES, "a log")
            if any(cells := ["" if value is None else _text(value) for value in values]):
                yield number, cells


def _unworked(values: Any, formulas: Any, header_number: int) -> dict[int, tuple[int, str]]:
    found: dict[int, tuple[int, str]] = {}
    rows = zip(_rows(values), _rows(formulas), strict=True)
    for number, (stored_row, written_row) in enumerate(rows, 1):
        for column, (stored, written) in enumerate(zip(stored_row, written_row, strict=True)):
            # A formula that came to empty text has the type "str".
            unworked = stored.value is None and stored.data_type != "str"
            if unworked and written.data_type == "f" and number > header_number:
                found.setdefault(column, (number, getattr(written.value, "text", written.value)))
    return {column: (number, str(formula)) for column, (number, formula) in found.items()}


def _text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def _sheet_parts(data: bytes) -> list[str]:
    from openpyxl.reader.excel import ExcelReader

    with _openpyxl_errors():
        reader = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        names = [str(link.target) for _, link in reader.parser.find_sheets()]
    limits.enforce(len(names), limits.WORKBOOK_PARTS, "parts in a workbook")
    return names


def _worksheets(data: bytes, *, formulas: bool) -> list[Any]:
    from openpyxl import load_workbook

    with _openpyxl_errors():
        book = load_workbook(
            io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False
        )
        return list(book.worksheets)


def _rows(worksheet: Any, *, values_only: bool = False) -> Iterator[tuple[Any, ...]]:
    with _openpyxl_errors():
        worksheet.reset_dimensions()  # the stated size is often wrong
        yield from worksheet.iter_rows(values_only=values_only)


@contextmanager
def _openpyxl_errors() -> Iterator[None]:
    """For calls into openpyxl alone, which raises whatever its parts raise."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ReadError("the workbook is damaged") from error
