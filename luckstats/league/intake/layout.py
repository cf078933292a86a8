"""Filing matches in the season, division and round that their folders name.

Once all of a run's files are stored, each match goes by the first of these rules that applies:

1. A match that came by a link keeps what its tournament said. Folders only fill the gaps.
2. A match stays in its round while any of its files is in that round's folder.
3. Otherwise it goes to the round of its first file that the layout fits.
4. With no such file, one that lies in a known division's own folder puts it in that division.

Under rules 2 and 3, its files in other folders are stray copies, and are named.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from luckstats.league import settings
from luckstats.league.archive.checksums import DamagedError
from luckstats.league.archive.register import hash_of_path
from luckstats.league.archive.store import Archive
from luckstats.league.grouping import PARTS, Filing, FolderPattern
from luckstats.league.intake.sources import Source
from luckstats.league.intake.uploads import Located, UploadsOnDisk
from luckstats.wording import plural


def lies_in(path: Path, filing: Filing, pattern: FolderPattern) -> bool:
    """Whether the file is in that round's folder, wherever the layout may start."""
    folders = Path(os.path.abspath(path)).parent.parts
    found = (pattern.of_outer_folders(folders[start:]) for start in range(len(folders)))
    return any(each and each.group == filing.group for each in found)


class _MatchFile(NamedTuple):
    located: Located
    is_source: bool
    """Whether the stored rolls came from this file."""


class Layout:
    """A league's upload folders, for one run. Without a `pattern` it files nothing."""

    def __init__(
        self, archive: Archive, pattern: FolderPattern | None, warn: Callable[[str], None]
    ) -> None:
        self._archive, self._pattern, self._warn = archive, pattern, warn
        self._is_new = bool(pattern and pattern.text != self._setting("layout"))
        self._starts = set(() if self._is_new else self._setting("layout_starts").split())
        self._files_of: defaultdict[str, list[_MatchFile]] = defaultdict(list)
        self.uploads = UploadsOnDisk(pattern, self._starts)

    def note(self, match_id: str, source: Source, *, is_source: bool) -> None:
        """Record that this file holds the match."""
        self._files_of[match_id].append(_MatchFile(self.uploads.locate(source), is_source))

    def file_matches(self) -> bool:
        """Call once all files are stored. False if the layout is new, and fits no file."""
        if not self._pattern:
            with self._archive.transaction():
                self._archive.set("layout", "")
            return True
        for given, start in self.uploads.started_higher.items():
            self._warn(
                f"{given}: the layout starts in {start}, as in earlier runs. "
                f"To have it start here, keep {settings.FILE_NAME} in this folder"
            )
        if self._is_new:
            self._note_earlier_uploads()
        found = [each.located for files in self._files_of.values() for each in files]
        starts = self._starts | {hash_of_path(each.root) for each in found if each.filing}
        with self._archive.transaction():
            held = list(filter(self._archive.holds, self._files_of))
            moves = list(filter(None, map(self._file_in_a_round, held)))
            misfits = self._file_in_divisions(held, self._pattern)
            if starts:
                self._archive.set("layout", self._pattern.text)
                self._archive.set("layout_starts", " ".join(sorted(starts)))
        if moves:
            count = plural(len(moves), "match has", "matches have")
            self._warn(f"{count} moved to another folder, such as {moves[0]}")
        if misfits:
            self._warn(
                f'the layout "{self._pattern.text}" does not fit the folders of '
                f"{plural(len(misfits), 'file')}, such as {misfits[0].source.label}; "
                f"{_advice(misfits, self._pattern, starts)}"
            )
        return bool(starts) or not self._is_new

    def _file_in_a_round(self, match_id: str) -> str | None:
        """Rules 1 to 3. If the match has moved, says from where to where."""
        stored, noted = self._archive.filing(match_id), self._files_of[match_id]
        files = [each.located for each in noted if each.is_source or not stored.link]
        if not files:  # it came by a link, and these are only copies
            copy = _first_that_fits(each.located for each in noted)
            if copy and copy.filing:
                self._archive.set_filing(match_id, stored.filled_from(copy.filing))
            return None
        deciding = self._find_file_in_round(match_id, stored, files) or _first_that_fits(files)
        if not deciding or not deciding.filing:
            return None
        self._archive.set_filing(match_id, stored.moved_to(deciding.filing))
        self._warn_of_stray_copies(files, deciding, deciding.filing)
        if stored.where and not deciding.is_in(stored):
            return f"{deciding.source.label}, from {stored.where} to {deciding.filing.where}"
        return None

    def _find_file_in_round(
        self, match_id: str, stored: Filing, files: Sequence[Located]
    ) -> Located | None:
        """A file of the match in its stored round's folder: this run's, or else an earlier one."""
        if stored.where and not any(each.is_in(stored) for each in files):
            files = self.uploads.still_there(self._archive.register.files_of(match_id))
        return next((each for each in files if each.is_in(stored)), None)

    def _warn_of_stray_copies(
        self, files: Iterable[Located], kept: Located, filing: Filing
    ) -> None:
        for each in files:
            is_in_uploads = each.filing or each.root == kept.root
            if is_in_uploads and not each.is_in(filing) and not each.is_same_file(kept):
                self._warn(
                    f"{each.source.label}: this is the same match as {kept.source.label}, so it "
                    f"stays in {filing.where}. Delete the file that is in the wrong folder "
                    "from the disk; `remove` would take out the match itself"
                )

    def _file_in_divisions(self, ids: Sequence[str], pattern: FolderPattern) -> list[Located]:
        """Rule 4. Gives a file of each match that no rule could file."""
        unfiled = {
            match_id: self._files_of[match_id][0].located
            for match_id in ids
            if not _first_that_fits(each.located for each in self._files_of[match_id])
            and (self._is_new or not self._archive.filing(match_id).where)
        }
        if not unfiled:
            return []
        divisions = {each.group[:2] for each in self._archive.filings().values() if each.where}
        misfits = []
        for match_id, file in unfiled.items():
            found = pattern.of_outer_folders(file.folders)
            if found and found.where and found.group[:2] in divisions:
                self._archive.set_filing(
                    match_id, self._archive.filing(match_id).filled_from(found)
                )
            else:
                misfits.append(file)
        return misfits

    def _note_earlier_uploads(self) -> None:
        """A new layout also files the matches whose folders were given to earlier runs."""
        register, in_this_run = self._archive.register, set(self.uploads.by_path_hash)
        self.uploads.search(register.root_hashes())
        for path_hash, file in self.uploads.by_path_hash.items():
            known = path_hash not in in_this_run and register.at_path(path_hash)
            if known and not known.removed:
                self._files_of[known.match_id].append(_MatchFile(file, known.is_source))

    def _setting(self, name: str) -> str:
        with suppress(DamagedError):  # without it, the earlier uploads are only filed again
            return self._archive.get(name)
        return ""


def _advice(misfits: Sequence[Located], pattern: FolderPattern, starts: set[str]) -> str:
    """`starts` are hashes of the folders in which the layout has fitted a file."""
    first = misfits[0]
    if hash_of_path(first.root) in starts:
        return f"move {'each' if misfits[1:] else 'it'} into {_own_folder(pattern)}"
    advice = "name the folder that the layout starts in"
    if 0 < len(first.folders) < pattern.depth:
        part = "division" if "{division}" in pattern.text else "season"
        return f"if you have no folders for {part}s, take {{{part}}} out of the layout; or {advice}"
    return advice


def _own_folder(pattern: FolderPattern) -> str:
    last = max(PARTS, key=lambda part: pattern.text.find(f"{{{part}}}"))
    return f"its {last}'s folder"


def _first_that_fits(files: Iterable[Located]) -> Located | None:
    return next((each for each in files if each.filing), None)
