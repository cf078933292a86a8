"""Zips that hold several matches, as against a replay or a workbook that is itself a zip."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from luckstats.readers import containers


@contextmanager
def open_bundle(file: BinaryIO, name: str) -> Iterator[list[tuple[str, Callable[[], bytes]]]]:
    """Each member's path and what loads it, or none if the file is not a zip of matches.

    Raises `ReadError` for a damaged zip.
    """
    if not containers.is_zip(file.read(4)):
        yield []
        return
    with containers.open_zip(file) as archive:
        members = containers.members(archive)
        is_a_replay = len(members) < 2 and not name.lower().endswith(".zip")  # as in Blood Bowl 2
        if is_a_replay or containers.is_workbook(archive):
            members = []
        yield [(each.filename, partial(containers.read_member, archive, each)) for each in members]
