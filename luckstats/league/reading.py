"""An archive's matches, for a program."""

import os
from collections.abc import Iterator
from pathlib import Path

from luckstats.league.database import FILE_NAME, open_archive
from luckstats.model import Match


def read_archive(path: str | os.PathLike[str]) -> Iterator[Match]:
    """A league site's matches in order of date, one at a time, with the names in their files.

    `path` is the site's folder or its `luckstats.db`, which is only read. Raises `ReadError`.
    """
    file = Path(path, FILE_NAME) if os.path.isdir(path) else Path(path)
    with open_archive(file) as archive:
        archive.check_none_is_missing()
        return _matches(file, archive.ids())


def _matches(file: Path, ids: list[str]) -> Iterator[Match]:
    with open_archive(file) as archive:
        for match_id in ids:
            # Between matches the archive is free, so a slow reader never holds up `batch`.
            with archive.transaction("DEFERRED"):
                match = archive.match(match_id) if archive.holds(match_id) else None
            if match:
                yield match
