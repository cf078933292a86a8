"""Putting each match in the season, division and round that its file's folders name.

A match stays where it is for as long as one of its files is still there. A file of it in another
round's folder is then a stray copy. With none left there, the match has moved.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import WriteError
from luckstats.files import write_file
from luckstats.folders import notes_folder
from luckstats.league.archive.register import hash_of_path
from luckstats.league.archive.store import Archive
from luckstats.league.filing import Filing, Pattern
from luckstats.league.intake import sources
from luckstats.league.intake.sources import Source
from luckstats.wording import plural


def remember_root(root: Path) -> None:
    """On this computer alone, since the archive may be published and keeps only the hash."""
    if not _remembered_root(hash_of_path(root)):
        with suppress(WriteError):  # without the note, its files only count as gone
            write_file(_note(hash_of_path(root)), os.fsencode(os.path.abspath(root)))


def _remembered_root(root_hash: str) -> Path | None:
    try:
        return Path(os.fsdecode(_note(root_hash).read_bytes()))
    except OSError:
        return None


def _note(root_hash: str) -> Path:
    return notes_folder() / "uploads" / root_hash


class _Sighting(NamedTuple):
    """A file that is on the disk now, and where the layout puts it."""

    label: str
    filing: Filing
    sha256: str = ""


class Layout:
    """The layout at work, for one run."""

    def __init__(self, archive: Archive, pattern: Pattern, warn: Callable[[str], None]) -> None:
        self._archive, self._pattern, self._warn = archive, pattern, warn
        self._by_path: dict[str, _Sighting] = {}
        self._by_bytes: defaultdict[str, list[_Sighting]] = defaultdict(list)
        self._given_roots: set[str] = set()
        self._walked_roots: set[str] = set()
        self._misfits: list[tuple[str, Source]] = []
        self._moves: list[str] = []

    def see(self, source: Source, sha256: str) -> None:
        """Call this for every file of the run, before any is filed."""
        self._given_roots.add(hash_of_path(source.file.start))
        if found := self._filing_of(source):
            self._by_path[source.path_hash] = sighting = _Sighting(source.label, found, sha256)
            self._by_bytes[sha256].append(sighting)

    def file(self, match_id: str, source: Source, *, is_source: bool) -> None:
        """Call inside a transaction."""
        filing, found = self._archive.filing(match_id), self._filing_of(source)
        if not found:
            if not filing.where:
                self._misfits.append((match_id, source))
        elif filing.link and not is_source:  # its tournament has the last word
            self._archive.file(match_id, filing.filled_from(found))
        elif original := self._original(match_id, filing, found):
            self._warn(
                f"{source.label}: this is the same match as {original}, so it stays in "
                f"{filing.where}. Delete the file that is in the wrong folder"
            )
        else:
            if _is_elsewhere(filing, found):
                self._moves.append(f"{source.label}, from {filing.where} to {found.where}")
            self._archive.file(match_id, filing.moved_to(found))

    def is_another_match(self, match_id: str, source: Source, sha256: str) -> bool:
        """Logs with no dice can be alike, so only their rounds tell them apart."""
        register, found = self._archive.register, self._filing_of(source)
        if not found or not self._archive.holds(match_id):
            return False
        filing = self._archive.filing(match_id)
        if not _is_elsewhere(filing, found) or not register.identity(match_id).has_no_dice_to_tell:
            return False
        files = register.files_of(match_id)
        if any(file.path_hash == source.path_hash for file in files):
            return False
        may_have_moved = any(f.sha256 == sha256 and f.root_hash in self._given_roots for f in files)
        return not may_have_moved or bool(self._original(match_id, filing, found))

    def original_of(self, match_id: str, path: Path) -> str | None:
        """If the file at this path is a stray copy, the file that is in the match's own folder."""
        roots = set(self._archive.register.root_hashes())
        path = Path(os.path.abspath(path))
        for root in (folder for folder in path.parents if hash_of_path(folder) in roots):
            self._walk(root)
        sighting = self._by_path.get(sources.path_hash(path))
        if not sighting or not self._archive.holds(match_id):
            return None
        return self._original(match_id, self._archive.filing(match_id), sighting.filing)

    def file_earlier_uploads(self) -> None:
        """For a new layout: file the matches whose folders were given to earlier runs."""
        register = self._archive.register
        earlier = (each for each in register.root_hashes() if each not in self._given_roots)
        roots = [root for root in map(_remembered_root, earlier) if root]
        with self._archive.transaction():
            for source in sources.sources(sources.files(roots)):
                known = register.at_path(source.path_hash)
                if known and not known.removed and self._filing_of(source):
                    self.file(known.match_id, source, is_source=known.is_source)

    def file_without_rounds(self) -> None:
        """A file in a division's own folder is in that division, if the league has one so named."""
        if not self._misfits:
            return
        divisions = {each.group[:2] for each in self._archive.filings().values() if each.where}
        misfits, self._misfits = self._misfits, []
        with self._archive.transaction():
            for match_id, source in misfits:
                found = self._pattern.of_outer_folders(source.folders or ())
                if found and found.where and found.group[:2] in divisions:
                    self._archive.file(match_id, self._archive.filing(match_id).filled_from(found))
                else:
                    self._misfits.append((match_id, source))

    def report(self) -> None:
        if self._moves:
            count = plural(len(self._moves), "match has", "matches have")
            self._warn(f"{count} moved to another folder, such as {self._moves[0]}")
        if self._misfits:
            self._warn(
                f'the layout "{self._pattern.text}" does not fit the folders of '
                f"{plural(len(self._misfits), 'file')}, such as {self._misfits[0][1].label}; "
                "give `batch` the folder that the layout starts in"
            )

    def _original(self, match_id: str, filing: Filing, found: Filing) -> str | None:
        """The file that keeps the match where it is filed, though another was `found` elsewhere."""
        if not _is_elsewhere(filing, found):
            return None
        return next(
            (s.label for s in self._sightings(match_id) if not _is_elsewhere(filing, s.filing)),
            None,
        )

    def _sightings(self, match_id: str) -> Iterable[_Sighting]:
        register = self._archive.register
        for file in register.files_of(match_id):
            yield from self._by_bytes.get(file.sha256, ())
            if file.root_hash not in self._given_roots | self._walked_roots:
                self._walk(_remembered_root(file.root_hash))
            sighting = self._by_path.get(file.path_hash)
            # New bytes there may be a correction, but known ones are of another match.
            if sighting and not register.with_bytes(sighting.sha256):
                yield sighting

    def _walk(self, root: Path | None) -> None:
        if root and hash_of_path(root) not in self._walked_roots:
            self._walked_roots.add(hash_of_path(root))
            for source in sources.sources(sources.files([root])):
                if found := self._filing_of(source):
                    self._by_path.setdefault(source.path_hash, _Sighting(source.label, found))

    def _filing_of(self, source: Source) -> Filing | None:
        return self._pattern.of_folders(source.folders or ())


def _is_elsewhere(filing: Filing, found: Filing) -> bool:
    return bool(filing.where) and filing.group != found.group
