"""Bytes to `Match`. The format is told from content, never from a name."""

from __future__ import annotations

import re
from importlib import import_module
from typing import TYPE_CHECKING

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.memory import collector_paused
from luckstats.model import Match
from luckstats.readers import containers, xml
from luckstats.readers.formats import REPLAY_FORMATS

if TYPE_CHECKING:
    from luckstats.games.packs import GameChoice

_FILE_OF_GAMES = re.compile(rb'(\xef\xbb\xbf)?\s*{\s*"format":\s*"luckstats games"')


def read_bytes(data: bytes, *, game: GameChoice | None = None) -> Match:
    """Read one match. An error gives only the cause, and the caller adds the file's name."""
    limits.enforce_size(len(data), limits.FILE_BYTES, "a file")
    data = containers.unwrap(data)
    if not data or data.isspace():
        raise ReadError("the file is empty")
    if _FILE_OF_GAMES.match(data):
        raise ReadError(
            "it is a file of games from the logger, not one match; open it by itself in the "
            "browser app, where each game's Export gives a roll log"
        )
    with collector_paused():
        return _read(data, game)


def _read(data: bytes, game: GameChoice | None) -> Match:
    """Each reader checks the fields that it reads, so any error but a `ReadError` is our bug."""
    # Readers are imported when they are needed, to keep start-up short.
    is_xml = bool(xml.root_name(data))
    for name, replay_format in REPLAY_FORMATS.items():
        if replay_format.is_xml == is_xml:
            reader = import_module(f"luckstats.readers.{name}")
            if reader.claims(data):
                match: Match = reader.read(data)
                return match
    if is_xml:
        raise ReadError("it is XML or HTML, but not a Blood Bowl replay")
    from luckstats.readers import logs

    return logs.read(data, game)
