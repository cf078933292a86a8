"""What a watch has done, kept so that a restart neither repeats a match nor misses one."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from luckstats.errors import LuckstatsError, ReadError, WriteError
from luckstats.files import cause, read_file, write_file
from luckstats.folders import notes_folder
from luckstats.watch.arrivals import SizeAndTime

VERSION = 1


@dataclass
class Notes:
    path: Path
    files: dict[str, SizeAndTime] = field(default_factory=dict)
    """The files that were dealt with, by absolute path."""
    seen: set[str] = field(default_factory=set)
    """The ids of the matches not to report, and hashes of files that were there at the start."""
    updating: bool = False
    """Whether the site may have gained matches that nobody has been told of."""
    throws: dict[str, int] = field(default_factory=dict)
    """How many throws each reported replay had, by the hash of its opening throws."""
    folders: set[str] = field(default_factory=set)
    """The games' own folders that have been watched."""

    def has_watched(self, folder: Path) -> bool:
        """Earlier releases noted only the files."""
        name = os.path.abspath(folder)
        return name in self.folders or any(file.startswith(name + os.sep) for file in self.files)

    @property
    def is_first_run(self) -> bool:
        return not self.path.exists()

    def save(self) -> None:
        fields = {"files": self.files, "seen": sorted(self.seen), "updating": self.updating}
        fields |= {"throws": self.throws, "folders": sorted(self.folders), "version": VERSION}
        write_file(self.path, json.dumps(fields).encode())


@contextmanager
def open_notes(folder: Path | None, site: Path | None) -> Iterator[Notes]:
    """The notes, locked against a second watch. No `folder` means the games' own folders."""
    places = ascii([place and os.path.realpath(place) for place in (folder, site)])
    home = notes_folder() / "watch" / hashlib.sha256(places.encode()).hexdigest()[:16]
    lock = filelock.FileLock(home / "lock")
    try:
        home.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise LuckstatsError("another `luckstats watch` is already watching this folder") from None
    except OSError as error:
        raise WriteError(
            f"{home}: cannot be written: {cause(error)}; name another folder in LUCKSTATS_CACHE"
        ) from None
    try:
        yield _load(home / "notes.json")
    finally:
        lock.release()


def _load(path: Path) -> Notes:
    if not path.exists():
        return Notes(path)
    try:
        fields = json.loads(read_file(path))
        if fields["version"] > VERSION:
            raise LuckstatsError(f"{path}: these notes are from a newer release of luckstats")
        files = {name: (size, time) for name, (size, time) in fields["files"].items()}
        throws = {opening: int(count) for opening, count in fields.get("throws", {}).items()}
        folders = set(fields.get("folders", ()))
        return Notes(path, files, set(fields["seen"]), fields["updating"], throws, folders)
    except (ReadError, AttributeError, LookupError, TypeError, ValueError):
        raise ReadError(
            f"{path}: the notes of what was reported cannot be read; "
            "delete the file to start from the replays that come next"
        ) from None
