"""Writing and deleting a site's files.

A file is kept while its inputs have the same hash and it still holds what was written. Nothing
else is trusted, so an old copy of the archive, a killed run and a cut page all mend themselves.
A file that another program has open is noted as out of date, so the next run tries it again.
"""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from luckstats.files import PARTIAL_SUFFIX, delete_file, write_error, write_file
from luckstats.in_use import FilesInUse
from luckstats.league.archive.cache import Page
from luckstats.league.archive.checksums import checksum
from luckstats.league.archive.store import Archive
from luckstats.league.publish import ownership
from luckstats.readers.containers import is_clutter
from luckstats.report.addresses import FOLDERS

Content = bytes | Iterable[bytes]

_DELETABLE = re.compile(
    r"\w+/(.*-)?[0-9a-f]{12}\.html|matches/[0-9a-f]{12}\.png|lists/search-\d+\.js"
    r"|lists/(habits|places)-[0-9a-f]\.js|tables/pools\.csv"
)


class Folder:
    def __init__(self, root: Path, archive: Archive, *, read_all: bool = False) -> None:
        """Without `read_all`, a file is hashed again only if its size or time has changed."""
        self._root, self._archive, self._read_all = root, archive, read_all
        self._on_disk = {f"{part}{name}" for part in FOLDERS for name in _names(root / part)}
        self._noted: defaultdict[str, list[Page]] = defaultdict(list)
        for page in archive.cache.pages():
            self._noted[page.owner].append(page)
        self._wanted: set[str] = set()
        self.in_use = FilesInUse()

    def outdated(self, input_hashes: Mapping[str, str]) -> list[str]:
        """The owners whose files must be written. The others' files are kept as they are."""
        stale = []
        with self._archive.transaction():
            for owner, input_hash in input_hashes.items():
                pages = self._noted.get(owner)
                if pages and all(
                    page.input_hash == input_hash and self._is_intact(page) for page in pages
                ):
                    self._wanted.update(page.path for page in pages)
                else:
                    stale.append(owner)
        return stale

    def write(self, owner: str, input_hash: str, files: Iterable[tuple[str, Content]]) -> None:
        """Call inside a transaction."""
        for path, content in files:
            file = self._root / path
            page = Page(path, owner, "", "", "")  # out of date, unless it is written
            with self.in_use.skip():
                try:
                    self._replace(path, content)
                    page = Page(path, owner, input_hash, _checksum(file), _size_and_time(file))
                except OSError as error:
                    raise write_error(file, error) from None
            self._archive.cache.note_page(page)
            self._wanted.add(path)

    def delete_unwanted(self) -> list[str]:
        """Delete our files that nothing links to, and what a killed run left.

        A match's page that this archive knows nothing of may be its last copy. Those are left
        with their cards, and returned.
        """
        noted = {page.path for pages in self._noted.values() for page in pages}
        unknown = []
        for path in sorted(self._on_disk - self._wanted):
            with self.in_use.skip():
                if path.endswith(PARTIAL_SUFFIX):
                    delete_file(self._root / path)
                elif self._is_deletable(path, is_noted=path in noted):
                    is_known = path in noted or self._archive.register.knows(Path(path).stem)
                    if is_known or not path.startswith("matches/"):
                        delete_file(self._root / path)
                    elif path.endswith(".html"):
                        unknown.append(path)
        unwanted = noted - self._wanted
        undeleted = {path for path in unwanted if self._root / path in self.in_use.paths}
        with self._archive.transaction():
            self._archive.cache.forget_pages(unwanted - undeleted)
            for path in undeleted:
                self._archive.cache.expire_page(path)
        return unknown

    def _is_deletable(self, path: str, *, is_noted: bool) -> bool:
        if not _DELETABLE.fullmatch(path) or is_clutter(path):
            return False
        if not is_noted and not os.access(self._root / path, os.R_OK):  # another user's file
            return False
        return ownership.is_ours(self._root, path, or_a_stub=is_noted)

    def _is_intact(self, page: Page) -> bool:
        file = f"{self._root}/{page.path}"  # a Path for each of 20,000 costs more than the stat
        try:
            size_and_time = _size_and_time(file)
            if size_and_time == page.size_and_time and not self._read_all:
                return True
            if _checksum(file) != page.checksum:
                return False
        except OSError:
            return False
        self._archive.cache.note_page(page._replace(size_and_time=size_and_time))
        return True

    def _replace(self, path: str, content: Content) -> None:
        """An unchanged file keeps its date, so it isn't uploaded again."""
        file = self._root / path
        if isinstance(content, bytes) and file.suffix == ".html":
            content = ownership.with_address(path, content)

        def has_changed(new: Path) -> bool:
            if file.is_file() and filecmp.cmp(new, file, shallow=False):
                return False
            ownership.refuse_unless_ours(self._root, path)
            return True

        if not file.is_file():  # `write_file` would write into a pipe without asking
            ownership.refuse_unless_ours(self._root, path)
        write_file(file, content, should_replace=has_changed)


def _checksum(file: Path | str) -> str:
    return checksum(None, Path(file).read_bytes())


def _size_and_time(file: Path | str) -> str:
    status = os.stat(file)
    return f"{status.st_size} {status.st_mtime_ns}"


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
