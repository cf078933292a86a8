"""Telling the logs that people write from each other, and from files that are neither."""

import re
from contextlib import suppress
from dataclasses import replace

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.games import choice
from luckstats.games.packs import GameChoice
from luckstats.model import Match
from luckstats.readers import containers
from luckstats.readers.logs import drive_log, roll_log, tables
from luckstats.readers.logs.roll_log import sheets, workbooks
from luckstats.readers.logs.tables import grid
from luckstats.text import decode_text

_UNKNOWN_FORMAT = "it is not a Blood Bowl replay, a roll log or a drive log"


def read(data: bytes, game: GameChoice | None) -> Match:
    if containers.is_zip(data):
        return roll_log.read(_workbook_log(data, game), game)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReadError("it is an old or protected Office file; save it as .xlsx or CSV")
    if re.search(rb"[\x00-\x08]", data[:4096]):
        raise ReadError(_UNKNOWN_FORMAT)
    limits.enforce_size(len(data), limits.TEXT_BYTES, "a log")
    lines = data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
    limits.enforce(lines, limits.LOG_LINES, "lines in a log")
    text = decode_text(data)
    if sheet := sheets.from_text(text):
        return roll_log.read(_in_standard_layout(sheet, game), game)
    if drive_log.claims(text):
        return drive_log.read(text)
    with suppress(sheets.NotCsvError):
        sheet = tables.as_roll_log(grid.text_rows(text), game)
    if sheet:
        return roll_log.read(sheet, game)
    _refuse_as_plain_dice(game)
    raise ReadError(f"{_UNKNOWN_FORMAT} (a roll log needs the headings coach, kind and dice)")


def _refuse_as_plain_dice(game: GameChoice | None) -> None:
    """If the user named a die, raise an error that says how to write its throws."""
    if die := choice.die_of(game):
        raise ReadError(
            f'no {die} throws were found in it; write them with spaces between, as in "4 2 3", '
            'or as a tally in figures with a line for each face, as in "4: 17"'
        )


def _in_standard_layout(sheet: sheets.Sheet, game: GameChoice | None) -> sheets.Sheet:
    if roll_log.has_another_layout(sheet, game):
        return tables.as_roll_log(sheet.source(), game) or sheet
    return sheet


def _workbook_log(data: bytes, game: GameChoice | None) -> sheets.Sheet:
    try:
        return _in_standard_layout(workbooks.find_log(data), game)
    except workbooks.NoRollLogError:
        with_numbers = [rows for rows in workbooks.each_sheet(data) if grid.find(rows)]
        sheet = tables.as_roll_log(with_numbers[0], game) if with_numbers else None
        if sheet is None:
            _refuse_as_plain_dice(game)
            raise
    if len(with_numbers) > 1:
        notice = f"{len(with_numbers)} sheets hold numbers. Only the first of them is read."
        return replace(sheet, notices=(notice, *sheet.notices))
    return sheet
