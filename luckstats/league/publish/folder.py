"""The files of a site, and the rule for which of them are out of date.

Files that are made together have one owner. They are up to date while they were made from the
same things (their stamp) and still hold what was written (their hash). Nothing else is trusted,
so an old copy of the archive, a killed run and a cut page all mend themselves.
"""

import filecmp
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from luckstats.errors import WriteError
from luckstats.files import PARTIAL_SUFFIX, cause
from luckstats.league.archive.cache import Page
from luckstats.league.archive.store import Archive
from luckstats.league.publish import ownership
from luckstats.report.addresses import FOLDERS

Content = bytes | Iterable[bytes]

_COMES_AND_GOES = re.compile(
    r"\w+/(.*-)?[0-9a-f]{12}\.html|matches/[0-9a-f]{12}\.png|lists/search-\d+\.js"
)


def stamp_of(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


class Folder:
    def __init__(self, root: Path, archive: Archive, *, read_all: bool = False) -> None:
        """Without `read_all`, a file is hashed again only if its size or time has changed."""
        self._root, self._archive, self._read_all = root, archive, read_all
        self._on_disk = {f"{part}{name}" for part in FOLDERS for name in _names(root / part)}
        self._noted: defaultdict[str, list[Page]] = defaultdict(list)
        for page in archive.cache.pages():
            self._noted[page.owner].append(page)
        self._wanted: set[str] = set()

    def outdated(self, stamps: Mapping[str, str]) -> list[str]:
        """The owners whose files must be written. The others' files are kept as they are."""
        stale = []
        with self._archive.transaction():
            for owner, stamp in stamps.items():
                pages = self._noted.get(owner)
                if pages and all(page.stamp == stamp and self._is_intact(page) for page in pages):
                    self._wanted.update(page.path for page in pages)
                else:
                    stale.append(owner)
        return stale

    def write(self, owner: str, stamp: str, files: Iterable[tuple[str, Content]]) -> None:
        """Call inside a transaction."""
        for path, content in files:
            file = self._root / path
            try:
                self._replace(path, content)
                page = Page(path, owner, stamp, _hash(file), _size_and_time(file))
            except OSError as error:
                raise WriteError(f"{file}: cannot be written: {cause(error)}") from None
            self._archive.cache.note_page(page)
            self._wanted.add(path)

    def sweep(self) -> list[str]:
        """Delete our files that nothing links to, and what a killed run left.

        A match's page that this archive knows nothing of may be its last copy. Those are left
        with their cards, and returned.
        """
        noted = {page.path for pages in self._noted.values() for page in pages}
        unknown = []
        for path in sorted(self._on_disk - self._wanted):
            if path.endswith(PARTIAL_SUFFIX):
                self._delete(path)
            elif _COMES_AND_GOES.fullmatch(path) and ownership.is_ours(
                self._root, path, or_a_stub=path in noted
            ):
                is_known = path in noted or self._archive.register.knows(Path(path).stem)
                if is_known or not path.startswith("matches/"):
                    self._delete(path)
                elif path.endswith(".html"):
                    unknown.append(path)
        with self._archive.transaction():
            self._archive.cache.forget_pages(noted - self._wanted)
        return unknown

    def _is_intact(self, page: Page) -> bool:
        file = f"{self._root}/{page.path}"  # a Path for each of 20,000 costs more than the look
        try:
            size_and_time = _size_and_time(file)
            if size_and_time == page.size_and_time and not self._read_all:
                return True
            if _hash(file) != page.sha256:
                return False
        except OSError:
            return False
        self._archive.cache.note_page(page._replace(size_and_time=size_and_time))
        return True

    def _replace(self, path: str, content: Content) -> None:
        """Whole or not at all. An unchanged file keeps its date, so it isn't uploaded again."""
        file = self._root / path
        if isinstance(content, bytes):
            content = [ownership.with_address(path, content) if file.suffix == ".html" else content]
        partial = file.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
        try:
            file.parent.mkdir(exist_ok=True)
            with partial.open("wb") as opened:
                opened.writelines(content)
            if not (file.is_file() and filecmp.cmp(partial, file, shallow=False)):
                ownership.refuse_unless_ours(self._root, path)
                partial.replace(file)
        finally:
            with suppress(OSError):
                partial.unlink()

    def _delete(self, path: str) -> None:
        try:
            (self._root / path).unlink(missing_ok=True)
        except OSError as error:
            raise WriteError(f"{self._root / path}: cannot be deleted: {cause(error)}") from None


def _hash(file: Path | str) -> bytes:
    with open(file, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").digest()


def _size_and_time(file: Path | str) -> str:
    status = os.stat(file)
    return f"{status.st_size} {status.st_mtime_ns}"


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
