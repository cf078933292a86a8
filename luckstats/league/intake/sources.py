"""The files behind the paths that a user gives: folders walked, zips of replays opened."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from luckstats import outputs
from luckstats.errors import ReadError
from luckstats.files import read_error, read_file
from luckstats.in_use import EXCEL_LOCK
from luckstats.league.archive.database import FILE_NAME
from luckstats.league.archive.register import hash_of_path
from luckstats.league.grouping import Filing, natural_order
from luckstats.readers import containers
from luckstats.readers.containers import open_bundle

SITE_ENTRIES = frozenset(
    {"index.html", "audit.html", "plotly.min.js", "matches", "coaches", "tables"}
)

_SHARED_FOLDERS = ("matches", "divisions", "lists")  # a site's own, but replays may be there too
_OTHER_DOCUMENTS = (
    ".md",
    ".html",
    ".htm",
    ".toml",
    ".toml.txt",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".pdf",
    ".js",
    ".css",
)


class Given(NamedTuple):
    """A file with what its source says of the match, as a tournament names its round."""

    path: Path
    filing: Filing
    label: str = ""
    """What to call it in a message, if not by its path."""


class File(NamedTuple):
    path: Path
    folders: tuple[str, ...] | None = None
    """The folders between the given folder and the file. None if the file itself was given."""
    given: Given | None = None

    @property
    def start(self) -> Path:
        """The path that it was found under, or its own."""
        return self.path if self.folders is None else self.path.parents[len(self.folders)]


class Source(NamedTuple):
    """A file, or a member of a zip of several."""

    file: File
    member: str
    load: Callable[[], bytes]
    """Reads the bytes. It works only until the next source is asked for."""

    @property
    def label(self) -> str:
        """What to call it in a message."""
        whole = (self.file.given and self.file.given.label) or str(self.file.path)
        return f"{whole}/{self.member}" if self.member else whole

    @property
    def name(self) -> str:
        return self.member.rpartition("/")[2] or self.file.path.name

    @property
    def path_hash(self) -> str:
        return path_hash(self.file.path, self.member)

    def folders_below(self, root: Path) -> tuple[str, ...]:
        """The folders between the root and the file. A zip below the root counts as a folder."""
        outer = Path(os.path.relpath(self.file.path, root)).parts
        if not self.member:
            return outer[:-1]
        the_zip = [self.file.path.stem] if outer else []
        return (*outer[:-1], *the_zip, *self.member.split("/")[:-1])

    @property
    def incidental(self) -> bool:
        """Whether it is a README or the like that a folder held, and no failure if unreadable."""
        return (bool(self.member) or self.file.folders is not None) and _is_document(self.name)


def path_hash(path: Path, member: str = "") -> str:
    return hash_of_path(f"{path}/{member}")


def why_passed_over(path: Path) -> str:
    """Why a file that was named directly, as by a wildcard, is skipped. Empty if it is read."""
    if path.name.lower().endswith(containers.UNFINISHED_DOWNLOADS):
        return "its download has not finished"
    if path.name.startswith(EXCEL_LOCK):
        return "it is only Excel's note that a file is open"
    if _is_an_exports_table(path):
        return "it is a table that `export` wrote"
    return (
        "it is the game's list of replays" if path.name.lower() == containers.REPLAY_INDEX else ""
    )


def path_of(each: Path | Given) -> Path:
    return each.path if isinstance(each, Given) else each


def files(inputs: Iterable[Path | Given]) -> Iterator[File]:
    for each in inputs:
        if isinstance(each, Given):
            yield File(each.path, given=each)
            continue
        for path, found in walk([each]):
            yield File(path, path.parent.relative_to(each).parts if found else None)


def walk(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was only found in a folder. A site's own files are passed over."""
    for path in paths:
        if not path.is_dir():
            if not why_passed_over(path):
                yield path, False
            continue
        closed: list[OSError] = []
        trees = [path.resolve()]
        for folder, folders, files in os.walk(path, onerror=closed.append, followlinks=True):
            site = FILE_NAME in files
            folders[:] = [
                name
                for name in sorted(folders, key=natural_order)
                if _wanted(name, site and name != "matches")
                and _should_walk(Path(folder, name), trees)
            ]
            for name in sorted(files):
                file = Path(folder, name)
                if (
                    _wanted(name, site)
                    and not _is_a_sites_page(file)
                    and not _is_an_exports_table(file)
                    and (file.is_file() or not file.exists())
                ):
                    yield file, True
        yield from ((Path(error.filename), False) for error in closed)


def first_inside(folder: Path, paths: Iterable[Path]) -> Path | None:
    """An upload that these paths lead to, and that lies in the folder."""
    real = Path(os.path.realpath(folder))
    for path in paths:
        target = Path(os.path.realpath(path))
        if target.is_relative_to(real) or real.is_relative_to(target):
            for file, found in walk([path if target.is_relative_to(real) else folder]):
                if os.path.isfile(file) and not (found and _is_document(file.name)):
                    return file
    return None


def _should_walk(folder: Path, trees: list[Path]) -> bool:
    """False for a link into the `trees` being walked, or back up. Any other link joins them."""
    if folder.resolve() == folder.parent.resolve() / folder.name:
        return True
    target = folder.resolve()
    is_a_cycle = any(inner.is_relative_to(target) for inner in (trees[0], folder.parent.resolve()))
    if is_a_cycle or any(target.is_relative_to(tree) for tree in trees):
        return False
    trees.append(target)
    return True


def sources(files: Iterable[File]) -> Iterator[Source]:
    for file in files:
        with ExitStack() as stack:
            try:
                members = _bundle(file, stack)
            except ReadError as error:
                members = [Source(file, "", partial(_fail, error))]
            yield from members or [Source(file, "", partial(read_file, file.path))]


def _bundle(file: File, stack: ExitStack) -> list[Source]:
    """The members of a zip of replays; nothing for any other file."""
    try:
        if not file.path.is_file():
            return []
        opened = stack.enter_context(file.path.open("rb"))
        members = stack.enter_context(open_bundle(opened, file.path.name))
    except OSError as error:
        raise read_error(file.path, error) from None
    return [Source(file, name, load) for name, load in members]


def _wanted(name: str, in_site: bool) -> bool:
    ours = in_site and (name in SITE_ENTRIES or name.startswith(FILE_NAME))
    return not ours and not containers.is_clutter(name)


def _is_document(name: str) -> bool:
    return name.lower().endswith(_OTHER_DOCUMENTS) or name.lower().startswith(("readme", "notes"))


def _is_a_sites_page(file: Path) -> bool:
    return file.suffix in (".html", ".js", ".png") and file.parent.name in _SHARED_FOLDERS


def _is_an_exports_table(file: Path) -> bool:
    """An export's rolls.csv would otherwise pass for a roll log."""
    if file.suffix == ".csv" and os.path.isfile(file):
        with suppress(OSError), file.open("rb") as opened:
            return outputs.is_export(opened.read(100))
    return False


def _fail(error: ReadError) -> bytes:
    raise error
