"""Where the uploads are on the disk: this run's, and those in folders that earlier runs were given.

A file's folders are counted from the first of these that applies:

1. A zip, or a folder with the settings file, that `batch` was given and the layout fits.
2. The nearest folder above the file that the layout has started in before.
3. The path that `batch` was given.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import WriteError
from luckstats.files import write_file
from luckstats.folders import notes_folder
from luckstats.league import settings
from luckstats.league.archive.register import Upload, hash_of_path
from luckstats.league.grouping import Filing, FolderPattern
from luckstats.league.intake import sources
from luckstats.league.intake.sources import Source


def remember_root(root: Path) -> None:
    """Note a path that `batch` was given. The archive may be published, so it has only the hash."""
    if not remembered_roots([hash_of_path(root)]):
        with suppress(WriteError):  # without the note, its files are only not found again
            write_file(_note(hash_of_path(root)), os.fsencode(os.path.abspath(root)))


def remembered_roots(hashes: Iterable[str]) -> list[Path]:
    roots = []
    for root_hash in hashes:
        with suppress(OSError):
            roots.append(Path(os.fsdecode(_note(root_hash).read_bytes())))
    return roots


def _note(root_hash: str) -> Path:
    return notes_folder() / "uploads" / root_hash


class Located(NamedTuple):
    """A file that is on the disk now."""

    source: Source
    root: Path
    """Where the layout starts, or else the path that was given."""
    folders: tuple[str, ...]
    """The folders between the root and the file."""
    filing: Filing | None
    """The round that its folders name. None if there is no layout, or it doesn't fit."""

    def is_in(self, filing: Filing) -> bool:
        return bool(self.filing and self.filing.group == filing.group)

    def is_same_file(self, other: "Located") -> bool:
        """A linked folder shows one file under two paths."""
        ours, theirs = self.source, other.source
        same_path = os.path.realpath(ours.file.path) == os.path.realpath(theirs.file.path)
        return same_path and ours.member == theirs.member


class UploadsOnDisk:
    """`starts` are hashes of the folders that the layout has started in before."""

    def __init__(self, pattern: FolderPattern | None, starts: set[str]) -> None:
        self._pattern, self._starts = pattern, starts
        self._nearest_starts: dict[Path, Path | None] = {}
        self._searched: set[str] = set()
        self.by_path_hash: dict[str, Located] = {}
        self.started_higher: dict[Path, Path] = {}
        """Given folders that the layout fits too, each with the one above that was used instead."""

    def locate(self, source: Source) -> Located:
        """Call this for every file of the run, before any is stored."""
        self._searched.add(hash_of_path(source.file.start))
        if source.path_hash not in self.by_path_hash:
            self.by_path_hash[source.path_hash] = self._counted_from(self._root_of(source), source)
        return self.by_path_hash[source.path_hash]

    def still_there(self, files: Sequence[Upload]) -> list[Located]:
        """The earlier uploads among `files` that are still at their paths."""
        found = self.by_path_hash
        self.search([file.root_hash for file in files if file.path_hash not in found])
        return [found[file.path_hash] for file in files if file.path_hash in found]

    def search(self, root_hashes: Iterable[str]) -> None:
        """Locate the files under these paths of earlier runs, if this computer remembers them."""
        for root in remembered_roots(sorted(set(root_hashes) - self._searched)):
            self._searched.add(hash_of_path(root))
            for source in sources.sources(sources.files([root] if os.path.exists(root) else [])):
                self.locate(source)

    def was_looked_for(self, file: Upload) -> bool:
        """False if its folder is not known, as after an upgrade or on another computer."""
        return file.root_hash in self._searched

    def _root_of(self, source: Source) -> Path:
        given = source.file.start
        start = self._nearest_start(Path(os.path.abspath(source.file.path)).parent)
        if source.file.given or not start or hash_of_path(start) == hash_of_path(given):
            return given
        is_below_start = Path(os.path.abspath(given)).is_relative_to(start)
        if is_below_start and self._counted_from(given, source).filing:
            is_zip = not os.path.isdir(given)
            if is_zip or os.path.isfile(given / settings.FILE_NAME):
                return given
            self.started_higher[given] = start
        return start

    def _counted_from(self, root: Path, source: Source) -> Located:
        folders = source.folders_below(root)
        filing = self._pattern.of_folders(folders) if self._pattern else None
        return Located(source, root, folders, filing)

    def _nearest_start(self, folder: Path) -> Path | None:
        if folder not in self._nearest_starts:
            upwards = (folder, *folder.parents)
            starts = (each for each in upwards if hash_of_path(each) in self._starts)
            self._nearest_starts[folder] = next(starts, None)
        return self._nearest_starts[folder]
