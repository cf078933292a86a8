"""Where the uploads are on the disk, and the season, division and round that this gives a match.

Matches are filed once all of a run's files are stored. A match stays in its round while one of its
files is in that round's folder, and its files elsewhere are then stray copies. With none left
there, it has moved.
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
from luckstats.league import settings
from luckstats.league.archive.checksums import DamagedError
from luckstats.league.archive.register import Upload, hash_of_path
from luckstats.league.archive.store import Archive
from luckstats.league.filing import Filing, Pattern
from luckstats.league.intake import sources
from luckstats.league.intake.sources import Source
from luckstats.wording import plural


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


def lies_in(path: Path, filing: Filing, pattern: Pattern) -> bool:
    """Whether the file is in that round's folder, wherever the layout may start."""
    folders = Path(os.path.abspath(path)).parent.parts
    found = (pattern.of_outer_folders(folders[start:]) for start in range(len(folders)))
    return any(each and each.group == filing.group for each in found)


class Located(NamedTuple):
    """A file that is on the disk now."""

    source: Source
    root: Path
    """Where the layout starts, or else the path that was given."""
    folders: tuple[str, ...]
    """Those between the root and the file."""
    filing: Filing | None
    """None if there is no layout, or it doesn't fit."""

    def is_in(self, filing: Filing) -> bool:
        return bool(self.filing and self.filing.group == filing.group)

    def is_same_file(self, other: "Located") -> bool:
        """A linked folder shows one file under two paths."""
        ours, theirs = self.source, other.source
        same_path = os.path.realpath(ours.file.path) == os.path.realpath(theirs.file.path)
        return same_path and ours.member == theirs.member


class Layout:
    """A league's upload folders, for one run. Without a `pattern` it files nothing."""

    def __init__(
        self, archive: Archive, pattern: Pattern | None, warn: Callable[[str], None]
    ) -> None:
        self._archive, self._pattern, self._warn = archive, pattern, warn
        self._is_new = bool(pattern and pattern.text != self._setting("layout"))
        self._starts = set(() if self._is_new else self._setting("layout_starts").split())
        """Hashes of the folders that earlier runs found this layout to start in."""
        self._start_above: dict[Path, Path | None] = {}
        self._overruled: dict[Path, Path] = {}
        self._on_disk: dict[str, Located] = {}
        self._walked: set[str] = set()
        self._files_of: defaultdict[str, list[tuple[Located, bool]]] = defaultdict(list)

    def see(self, source: Source) -> Located:
        """Call this for every file of the run, before any is stored."""
        self._walked.add(hash_of_path(source.file.start))
        if source.path_hash not in self._on_disk:
            self._on_disk[source.path_hash] = self._locate(source)
        return self._on_disk[source.path_hash]

    def note(self, match_id: str, source: Source, *, is_source: bool) -> None:
        """This file holds the match. `is_source` if the stored rolls came from it."""
        self._files_of[match_id].append((self.see(source), is_source))

    def has_original(self, match_id: str, source: Source) -> bool:
        """Whether the match came from some other file, which is still there."""
        register = self._archive.register
        sha256 = register.source(match_id).sha256
        originals = [file for file in register.files_of(match_id) if file.sha256 == sha256]
        here, filing = self.see(source), self._filing(match_id)
        is_stray = here.filing and filing.where and not here.is_in(filing)
        if not is_stray and any(file.path_hash == source.path_hash for file in originals):
            return False
        if any(not each.is_same_file(here) for each in self._find(originals)):
            return True
        # One that we can't look for, as after an upgrade or on another computer, may be there.
        elsewhere = (f for f in originals if f.path_hash not in ("", "-", source.path_hash))
        return any(file.root_hash not in self._walked for file in elsewhere)

    def is_another_match(self, match_id: str, source: Source, sha256: str) -> bool:
        """For a log with no dice. Two of those can be alike, so only their rounds tell."""
        here, filing = self.see(source), self._filing(match_id)
        if not here.filing or (filing.where and here.is_in(filing)):
            return False
        files = self._archive.register.files_of(match_id)
        is_own_path = any(file.path_hash == source.path_hash for file in files)
        is_removed = not self._archive.holds(match_id)
        if is_own_path and is_removed:
            return False
        others = [each for each in self._find(files) if each.filing and not each.is_same_file(here)]
        if others:
            return not any(each.is_in(here.filing) for each in others)
        has_moved = any(
            file.sha256 == sha256 and (file.root_hash in self._walked or not file.root_hash)
            for file in files
        )
        return bool(filing.where or is_removed) and not is_own_path and not has_moved

    def file_matches(self) -> bool:
        """Call once all files are stored. False if the layout is new, and fits no file."""
        if not self._pattern:
            with self._archive.transaction():
                self._archive.set("layout", "")
            return True
        for given, start in self._overruled.items():
            self._warn(
                f"{given}: the layout starts in {start}, as in earlier runs. "
                f"To have it start here, keep {settings.FILE_NAME} in this folder"
            )
        if self._is_new:
            self._note_earlier_uploads()
        found = [each for files in self._files_of.values() for each, _ in files]
        starts = self._starts | {hash_of_path(each.root) for each in found if each.filing}
        with self._archive.transaction():
            held = list(filter(self._archive.holds, self._files_of))
            moves = list(filter(None, map(self._file, held)))
            misfits = self._file_without_rounds(held, self._pattern)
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
                "give `batch` the folder that the layout starts in"
            )
        return bool(starts) or not self._is_new

    def _file(self, match_id: str) -> str | None:
        """File one match, and name its stray copies. If it has moved, say from where to where."""
        filing, move = self._archive.filing(match_id), None
        files = [
            each for each, is_source in self._files_of[match_id] if is_source or not filing.link
        ]
        if filing.link and not files:  # its tournament has the last word
            found = next(
                (each.filing for each, _ in self._files_of[match_id] if each.filing), filing
            )
            self._archive.file(match_id, filing.filled_from(found))
            return None
        own = next((each for each in files if each.is_in(filing)), None)
        if filing.where and not own:
            earlier = self._find(self._archive.register.files_of(match_id))
            own = next((each for each in earlier if each.is_in(filing)), None)
        own = own or next((each for each in files if each.filing), None)
        if not own or not own.filing:
            return None
        if filing.where and not own.is_in(filing):
            move = f"{own.source.label}, from {filing.where} to {own.filing.where}"
        self._archive.file(match_id, filing.moved_to(own.filing))
        for each in files:
            is_in_uploads = each.filing or each.root == own.root
            if is_in_uploads and not each.is_in(own.filing) and not each.is_same_file(own):
                self._warn(
                    f"{each.source.label}: this is the same match as {own.source.label}, so it "
                    f"stays in {own.filing.where}. Delete the file that is in the wrong folder "
                    "from the disk; `remove` would take out the match itself"
                )
        return move

    def _file_without_rounds(self, ids: list[str], pattern: Pattern) -> list[Located]:
        """A file in a known division's own folder is in that division. Returns other misfits."""
        unfitted = [
            (match_id, self._files_of[match_id][0][0])
            for match_id in ids
            if not any(each.filing for each, _ in self._files_of[match_id])
            and (self._is_new or not self._archive.filing(match_id).where)
        ]
        if not unfitted:
            return []
        divisions = {each.group[:2] for each in self._archive.filings().values() if each.where}
        misfits = []
        for match_id, file in unfitted:
            found = pattern.of_outer_folders(file.folders)
            if found and found.where and found.group[:2] in divisions:
                self._archive.file(match_id, self._archive.filing(match_id).filled_from(found))
            else:
                misfits.append(file)
        return misfits

    def _note_earlier_uploads(self) -> None:
        """A new layout also files the matches whose folders were given to earlier runs."""
        register, in_this_run = self._archive.register, set(self._on_disk)
        self._walk(register.root_hashes())
        for path_hash, file in self._on_disk.items():
            known = path_hash not in in_this_run and register.at_path(path_hash)
            if known and not known.removed:
                self._files_of[known.match_id].append((file, known.is_source))

    def _find(self, files: list[Upload]) -> list[Located]:
        """Those that are still at their paths."""
        self._walk([file.root_hash for file in files if file.path_hash not in self._on_disk])
        return [self._on_disk[file.path_hash] for file in files if file.path_hash in self._on_disk]

    def _walk(self, root_hashes: Iterable[str]) -> None:
        for root in remembered_roots(sorted(set(root_hashes) - self._walked)):
            self._walked.add(hash_of_path(root))
            for source in sources.sources(sources.files([root] if os.path.exists(root) else [])):
                self.see(source)

    def _locate(self, source: Source) -> Located:
        """A file under a folder that the layout starts in counts from there, whatever was given."""
        given = source.file.start
        located = self._counted_from(given, source)
        start = self._start_in_or_above(Path(os.path.abspath(source.file.path)).parent)
        if source.file.given or not start or hash_of_path(start) == hash_of_path(given):
            return located
        could_be_a_start = located.filing and Path(os.path.abspath(given)).is_relative_to(start)
        if could_be_a_start:
            if not os.path.isdir(given) or os.path.isfile(given / settings.FILE_NAME):
                return located
            self._overruled[given] = start
        return self._counted_from(start, source)

    def _counted_from(self, root: Path, source: Source) -> Located:
        folders = source.folders_below(root)
        filing = self._pattern.of_folders(folders) if self._pattern else None
        return Located(source, root, folders, filing)

    def _start_in_or_above(self, folder: Path) -> Path | None:
        if folder not in self._start_above:
            starts = (
                each for each in (folder, *folder.parents) if hash_of_path(each) in self._starts
            )
            self._start_above[folder] = next(starts, None)
        return self._start_above[folder]

    def _filing(self, match_id: str) -> Filing:
        with suppress(DamagedError):  # a removed match has none, and a damaged one is being mended
            return self._archive.filing(match_id)
        return Filing()

    def _setting(self, name: str) -> str:
        with suppress(DamagedError):  # without it, the earlier uploads are only filed again
            return self._archive.get(name)
        return ""
