"""Finding the roll log among the sheets of an .xlsx workbook."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import containers
from luckstats.readers.logs.roll_log.sheets import MOST_TITLE_ROWS, NumberedRow, Sheet, find_header

_LIMITS = {
    "XML tags": limits.WORKBOOK_TAGS,
    "XML attributes": limits.WORKBOOK_ATTRIBUTES,
    "rows": limits.ROLLS,
    "cells": limits.WORKBOOK_CELLS,
    "different texts": limits.WORKBOOK_TEXTS,
    "XML tags outside the cells": limits.WORKBOOK_OTHER_TAGS,
}
_XML_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s]*+<")
_TAG_NAME = re.compile(rb"<(?:[^\s<>/:]++:)?+([^\s<>/]++)")
_IN_A_CELL = (b"v", b"f", b"is", b"t")
_TOKEN = re.compile(
    rb"""<(?:
        !--.*?(?:-->|\Z) | \?.*?(?:\?>|\Z) | !\[CDATA\[.*?(?:\]\]>|\Z)  # these can hold a "<"
        | [^<]{%d}
    )"""
    % limits.WORKBOOK_TOKEN_LENGTH,
    re.VERBOSE | re.DOTALL,
)


class NoRollLogError(ReadError):
    """No sheet has a roll log's header."""


def find_log(data: bytes) -> Sheet:
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which we don't read
        return _find_log(data)


def each_sheet(data: bytes) -> list[list[NumberedRow]]:
    """The rows of every sheet, for a workbook that is no roll log."""
    with warnings.catch_warnings(action="ignore"):
        reader = _RowReader()
        return [list(reader.rows(worksheet)) for worksheet in _checked_worksheets(data)[1]]


def _checked_worksheets(data: bytes) -> tuple[dict[str, "_Part"], list[Any]]:
    parts = _checked_parts(data)
    _limit_sheets(parts[name] for name in _sheet_parts(data) if name in parts)
    return parts, _worksheets(data, formulas=False)


def _find_log(data: bytes) -> Sheet:
    parts, worksheets = _checked_worksheets(data)
    reader = _RowReader()
    unread = [reader.rows(worksheet) for worksheet in worksheets]
    tops = [list(islice(rows, MOST_TITLE_ROWS)) for rows in unread]
    found = _sheets_with_a_header(tops, bare=False) or _sheets_with_a_header(tops, bare=True)
    if len(found) != 1:
        problem = "several sheets are" if found else "no sheet is"
        error = ReadError if found else NoRollLogError
        raise error(f"{problem} headed coach, kind and dice; a workbook holds one game")
    index, sheet = found[0]
    sheet = replace(sheet, source=[*tops[index], *unread[index]].copy)
    if not any(part.has_formulas for part in parts.values()):
        return sheet
    with_formulas = _worksheets(data, formulas=True)[index]
    return replace(
        sheet,
        uncalculated=_uncalculated(worksheets[index], with_formulas, sheet.header_number),
    )


def _sheets_with_a_header(tops: list[list[NumberedRow]], *, bare: bool) -> list[tuple[int, Sheet]]:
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


class _Part(NamedTuple):
    """One of the files in a workbook's zip."""

    counts: Counter[str]
    has_formulas: bool


def _checked_parts(data: bytes) -> dict[str, _Part]:
    """The workbook's parts by name. Limits are checked on their bytes, before openpyxl runs."""
    parts = {}
    total: Counter[str] = Counter()
    with containers.open_zip(io.BytesIO(data)) as archive:
        members = archive.infolist()
        limits.enforce(len(members), limits.WORKBOOK_PARTS, "parts in a workbook")
        size = sum(member.file_size for member in members)
        limits.enforce_size(size, limits.TEXT_BYTES, "an inflated workbook")
        for member in members:
            # Without its zero bytes, UTF-16 has the same tags as UTF-8.
            part = _part(containers.read_member(archive, member).replace(b"\0", b""))
            parts[member.filename] = part
            total += part.counts
            _enforce(total)
    return parts


def _limit_sheets(sheets: Iterable[_Part]) -> None:
    """Several sheets can name the same part, which is then parsed once for each."""
    total: Counter[str] = Counter()
    for sheet in sheets:
        total += sheet.counts
        _enforce(total)
    limits.enforce_size(total["bytes"], limits.TEXT_BYTES, "an inflated workbook")


def _part(content: bytes) -> _Part:
    if not _XML_START.match(content):
        return _Part(Counter(), has_formulas=False)
    if b"<!DOCTYPE" in content:
        raise ReadError("the workbook has a DOCTYPE; entities are not expanded")
    counts = Counter({"XML tags": content.count(b"<"), "XML attributes": content.count(b"=")})
    _enforce(counts)
    for token in _TOKEN.finditer(content):
        length = token.end() - token.start()
        limits.enforce(length, limits.WORKBOOK_TOKEN_LENGTH, "characters in one XML tag or text")
    tags = Counter(_TAG_NAME.findall(content))
    counts["bytes"] = len(content)
    counts["rows"], counts["cells"] = tags.pop(b"row", 0), tags.pop(b"c", 0)
    counts["different texts"] = tags.pop(b"si", 0)
    has_formulas = b"f" in tags
    for name in _IN_A_CELL:  # each at most once a cell or text
        tags[name] = max(tags[name] - counts["cells"] - counts["different texts"], 0)
    counts["XML tags outside the cells"] = tags.total()
    return _Part(counts, has_formulas)


def _enforce(counts: Counter[str]) -> None:
    for unit, limit in _LIMITS.items():
        limits.enforce(counts[unit], limit, f"{unit} in a workbook")


def _uncalculated(values: Any, formulas: Any, header_number: int) -> dict[int, tuple[int, str]]:
    found: dict[int, tuple[int, str]] = {}
    rows = zip(_rows(values), _rows(formulas), strict=True)
    for number, (stored_row, written_row) in enumerate(rows, 1):
        for column, (stored, written) in enumerate(zip(stored_row, written_row, strict=True)):
            # A formula that came to empty text has the type "str".
            uncalculated = stored.value is None and stored.data_type != "str"
            if uncalculated and written.data_type == "f" and number > header_number:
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
    """Turn any error into a `ReadError`. Wrap only calls to openpyxl, which raises all sorts."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ReadError("the workbook is damaged") from error
