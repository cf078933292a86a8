"""Which files in a site's folder the site wrote, and so may replace or delete.

A file's content decides, since the archive can be older than the files beside it.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from luckstats.errors import WriteError
from luckstats.files import write_error
from luckstats.in_use import FileInUseError
from luckstats.league.archive.database import FILE_NAME
from luckstats.outputs import is_page
from luckstats.report.addresses import PAGE_NAME

_GENERATOR = b'<meta name="generator" content="luckstats">'
_ADDRESS = b'\n<meta name="luckstats-page" content="%s">'
_ANY_ADDRESS = re.compile(_ADDRESS % rb'([^"]*)')
_SITE_LINKS = (b'<nav class="crumbs"', b'<a href="audit.html">')
"""Earlier releases wrote no address. These links tell their pages from a lone report."""

_PAGE = (
    b'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b'<meta name="viewport" content="width=device-width, initial-scale=1">\n' + _GENERATOR
)
# How each file has started in every release.
_START_BY_PATH = {
    "index.html": _PAGE,
    "audit.html": _PAGE,
    "plotly.min.js": b"/**\n* plotly.js v",
    "tables/audit.json": b'{"schema": 1, "matches": ',
    "tables/coaches.csv": "\ufeffgame,coach,matches,page,".encode(),
    "tables/teams.csv": "\ufeffgame,coach,team,matches,page,".encode(),
    "tables/matches.csv": "\ufeffid,game,date,home_coach,home_team,".encode(),
    "tables/standings.csv": "\ufeffgame,season,division,coach,played,won,drawn,lost,".encode(),
    "tables/coaches.json": b'{"schema": 1, "coaches": [',
    "tables/teams.json": b'{"schema": 1, "teams": [',
    "tables/matches.json": b'{"schema": 1, "matches": [',
    "tables/standings.json": b'{"schema": 1, "standings": [',
}
_START_IF_ANY = {"tables/pools.csv": "\ufeffgame,thrower,die,sessions,".encode()}
"""How the file starts that only a site with plain dice has."""
_START_BY_SUFFIX = {".html": _PAGE, ".png": b"\x89PNG\r\n\x1a\n", ".js": b"luckstatsSearch(["}
_START_BY_PREFIX = {"lists/habits": b"luckstatsHabits([", "lists/places": b"luckstatsPlaces(["}


def with_address(path: str, page: bytes) -> bytes:
    """A page says where it was written, so that a copy under another name is left alone."""
    return page.replace(_GENERATOR, _GENERATOR + _ADDRESS % path.encode(), 1)


def is_ours(root: Path, path: str, *, or_a_stub: bool = False) -> bool:
    """Whether the site wrote this file. A stub is one cut too short to tell, as an empty one is."""
    file = root / path
    start = (_START_BY_PATH | _START_IF_ANY).get(path) or _START_BY_SUFFIX[file.suffix]
    if file.suffix == ".js":
        start = _START_BY_PREFIX.get(path.partition("-")[0], start)
    if not file.is_file():
        return False
    try:
        with file.open("rb") as opened:
            data = opened.read(-1 if file.suffix in (".html", ".png") else 2 * len(start))
    except OSError as error:
        raise write_error(file, error) from None
    if file.suffix != ".png":
        data = data.replace(b"\r\n", b"\n")  # as git checks it out on Windows
    if not (is_page(data) if file.suffix == ".html" else data.startswith(start)):
        return or_a_stub and start.startswith(data.rstrip(b"\0"))  # a crash can leave zeros
    if file.suffix == ".png":
        return b"Software\0luckstats" in data or b"IEND" not in data
    if file.suffix != ".html":
        return True
    if address := _ANY_ADDRESS.search(data):
        return address[1] == path.encode()
    return any(link in data for link in _SITE_LINKS) or b"</html>" not in data


def refuse_unless_ours(root: Path, path: str) -> None:
    if os.path.lexists(root / path) and not is_ours(root, path, or_a_stub=True):
        raise _in_the_way(root / path)


def refuse_to_overwrite(root: Path) -> None:
    """Raise `WriteError` if a file that every site has is not ours. Call before any change."""
    has_archive = _has_content(root / FILE_NAME)
    if not has_archive:
        refuse_pages_without_archive(root)
    for path in _START_BY_PATH:
        if not has_archive and _has_content(root / path):  # however like ours it is
            raise _in_the_way(root / path)
        with suppress(FileInUseError):  # it is checked again before it is replaced
            refuse_unless_ours(root, path)


def refuse_pages_without_archive(root: Path) -> None:
    pages = (page for part in ("matches", "coaches") for page in (root / part).glob("*.html"))
    paths = (f"{page.parent.name}/{page.name}" for page in pages if PAGE_NAME.fullmatch(page.name))
    if any(is_ours(root, path) for path in paths):
        raise WriteError(
            f"{root / FILE_NAME}: it is missing or empty, and the site's pages may be the last "
            "copy of its matches. Put the archive back, or give -o a new folder"
        )


def _has_content(file: Path) -> bool:
    return os.path.isfile(file) and os.path.getsize(file) > 0


def _in_the_way(file: Path) -> WriteError:
    return WriteError(
        f"{file}: it is not ours and would be overwritten; move it away, or give -o a new folder"
    )
