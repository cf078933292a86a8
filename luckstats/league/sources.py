"""The files behind the paths that a user gives: folders walked, zips of replays opened."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.files import cause, read_file
from luckstats.league.archive import FILE_NAME
from luckstats.readers import containers

SITE_ENTRIES = frozenset(
    {"index.html", "audit.html", "plotly.min.js", "matches", "coaches", "tables"}
)

_OTHER_DOCUMENTS = (
    ".md",
    ".html",
    ".htm",
    ".toml",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".pdf",
    ".js",
    ".css",
)


class Source(NamedTuple):
    label: str
    """What to call it in a message."""
    name: str
    load: Callable[[], bytes]
    """Works until the next source is asked for."""
    incidental: bool = False
    """Whether it is a README or the like that a folder held, and no failure if unreadable."""


def walk(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was only found in a folder. A site's own files are passed over."""
    for path in paths:
        if not path.is_dir():
            yield path, False
            continue
        closed: list[OSError] = []
        for folder, folders, files in os.walk(path, onerror=closed.append):
            site = FILE_NAME in files
            folders[:] = sorted(
                name for name in folders if _wanted(name, site and name != "matches")
            )
            for name in sorted(files):
                file = Path(folder, name)
                if (
                    _wanted(name, site)
                    and not _is_match_page(file)
                    and (file.is_file() or not file.exists())
                ):
                    yield file, True
        yield from ((Path(error.filename), False) for error in closed)


def sources(files: Iterable[tuple[Path, bool]]) -> Iterator[Source]:
    for path, found in files:
        with ExitStack() as stack:
            try:
                members = _bundle(path, stack)
            except ReadError as error:
                members = [Source(str(path), path.name, partial(_fail, error))]
            incidental = found and _is_document(path.name)
            yield from members or [
                Source(str(path), path.name, partial(read_file, path), incidental)
            ]


def count(files: Iterable[tuple[Path, bool]]) -> int:
    return sum(1 for _ in sources(files))


def _bundle(path: Path, stack: ExitStack) -> list[Source]:
    """The members of a zip of several replays; nothing for any other file."""
    try:
        if not path.is_file():
            return []
        file = stack.enter_context(path.open("rb"))
        if not containers.is_zip(file.read(4)):
            return []
        archive = stack.enter_context(containers.open_zip(file))
    except OSError as error:
        raise ReadError(cause(error)) from None
    members = containers.members(archive)
    if len(members) < 2 or containers.is_workbook(archive):
        return []
    return [
        Source(
            f"{path}/{member.filename}",
            member.filename.rpartition("/")[2],
            partial(containers.read_member, archive, member),
            _is_document(member.filename.rpartition("/")[2]),
        )
        for member in members
    ]


def _wanted(name: str, in_site: bool) -> bool:
    ours = in_site and (name in SITE_ENTRIES or name.startswith(FILE_NAME))
    return not ours and not containers.is_clutter(name) and not name.startswith("~$")


def _is_document(name: str) -> bool:
    return name.lower().endswith(_OTHER_DOCUMENTS) or name.lower().startswith(("readme", "notes"))


def _is_match_page(file: Path) -> bool:
    return file.suffix == ".html" and file.parent.name == "matches"


def _fail(error: ReadError) -> bytes:
    raise error
