"""Telling the logs that people write from each other, and from files that are neither."""

import re

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.games.packs import GameChoice
from luckstats.model import Match
from luckstats.readers import containers
from luckstats.readers.logs import drive_log, roll_log
from luckstats.readers.logs.roll_log import sheets, workbooks
from luckstats.text import decode_text

_FOREIGN = "it is not a Blood Bowl replay, a roll log or a drive log"


def read(data: bytes, game: GameChoice | None) -> Match:
    if containers.is_zip(data):
        return roll_log.read(workbooks.find_log(data), game)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReadError("it is an old or protected Office file; save it as .xlsx or CSV")
    if re.search(rb"[\x00-\x08]", data[:4096]):
        raise ReadError(_FOREIGN)
    limits.enforce_size(len(data), limits.TEXT_BYTES, "a log")
    lines = data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
    limits.enforce(lines, limits.LOG_LINES, "lines in a log")
    text = decode_text(data)
    if sheet := sheets.from_text(text):
        return roll_log.read(sheet, game)
    if drive_log.claims(text):
        return drive_log.read(text)
    raise ReadError(f"{_FOREIGN} (a roll log needs the headings coach, kind and dice)")
