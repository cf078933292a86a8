"""Bytes to `Match`. The format is told from content, never from a name."""

from __future__ import annotations

import gc
import re
from typing import TYPE_CHECKING

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.model import Match
from luckstats.readers import containers, xml

if TYPE_CHECKING:
    from luckstats.rules.packs import GameChoice

VERSION = 2
"""Raise this when any file would read differently, so that archives read their files again."""

# What code raises on a field of the wrong type or shape. A vendor's file has thousands of
# fields, so these are caught once, here; the recorder checks each value that it keeps.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def read_bytes(data: bytes, *, game: GameChoice | None = None) -> Match:
    """Errors give the cause alone; the caller knows what to call the file."""
    limits.enforce_size(len(data), limits.FILE_BYTES, "a file")
    data = containers.unwrap(data)
    if not data or data.isspace():
        raise ReadError("the file is empty")
    # A parsed replay is a million objects and no cycles. Looking for cycles would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _read(data, game)
    except _MALFORMED as error:
        raise ReadError("the file is damaged: a field is missing or of the wrong kind") from error
    finally:
        if collecting:
            gc.enable()


def _read(data: bytes, game: GameChoice | None) -> Match:
    # Each reader is imported when it is needed, to keep start-up short.
    if root := xml.root_name(data):
        if root != b"Replay":
            raise ReadError("it is XML or HTML, but not a Blood Bowl replay")
        if re.search(rb"<(?:ReplayVersion|NotificationGameJoined)\b", data[: limits.MIB]):
            from luckstats.readers import bb3

            return bb3.read(data)
        from luckstats.readers import bb2

        return bb2.read(data)
    if re.match(rb'\s*(?:\{|\[\s*(?:[\[\]{"\d]))', data):
        from luckstats.readers import fumbbl

        return fumbbl.read(data)
    from luckstats.readers import logs

    return logs.read(data, game)
