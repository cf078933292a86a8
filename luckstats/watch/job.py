"""What the two kinds of watch have in common."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from luckstats import in_use
from luckstats.errors import LuckstatsError
from luckstats.luck.analysis import Analysis
from luckstats.watch.arrivals import Arrivals
from luckstats.watch.notes import Notes


class NewMatch(NamedTuple):
    """A match whose page has just been written."""

    analysis: Analysis
    page: Path
    link: str | None = None


class Callbacks(NamedTuple):
    announce: Callable[[NewMatch], None]
    """Called before the match is noted as done, so that a crash can't lose it."""
    say: Callable[[str], None]
    warn: Callable[[str], None]


class Job(ABC):
    def __init__(self, arrivals: Arrivals, notes: Notes, callbacks: Callbacks) -> None:
        self.arrivals, self._notes, self._callbacks = arrivals, notes, callbacks
        self.has_failed = False
        self._warnings: set[str] = set()
        self._in_use: set[Path] = set()
        """The outputs that the user has been asked to close."""
        self._find_folders: Callable[[], Sequence[Path]] | None = None
        self._news_since = 0.0

    def skip_existing(self) -> None:
        """Report nothing of what is in the folder now."""
        if paths := self.arrivals.new():
            self._skip(paths)

    def follow(self, find_folders: Callable[[], Sequence[Path]], *, everything: bool) -> None:
        """Keep looking for folders, since a game may make its own only with its first replay.

        In a folder that was never watched, files from before the last watch are no news, unless
        `everything` is wanted. Call this before the notes are saved.
        """
        self._find_folders, notes = find_folders, self._notes
        if not everything:
            self._news_since = time.time() if notes.is_first_run else notes.path.stat().st_mtime

    def update_folders(self) -> None:
        if self._find_folders is None:
            return
        before, folders = self.arrivals.folders, self._find_folders()
        self.arrivals.folders = folders
        try:
            self._note_folders(folders)
        except LuckstatsError as error:
            self._warn_once(str(error))
            self.has_failed = True
            self.arrivals.folders = list(filter(self._notes.has_watched, folders))
        for folder in self.arrivals.folders:
            if folder not in before:
                self._callbacks.say(f"Now watching {folder}")

    def _note_folders(self, folders: Sequence[Path]) -> None:
        if names := set(map(os.path.abspath, folders)) - self._notes.folders:
            new = [folder for folder in folders if not self._notes.has_watched(folder)]
            older = self.arrivals.older_than(self._news_since)
            if old := [path for path in older if any(map(path.is_relative_to, new))]:
                self._skip(old)
            self._notes.folders |= names
            self._notes.save()

    @abstractmethod
    def _skip(self, paths: Sequence[Path]) -> None:
        """Report nothing of these new files."""

    @abstractmethod
    def poll(self) -> None:
        """Deal with whatever has arrived whole. A bad file is reported, and the rest is done."""

    def _ask_to_close(self, paths: Sequence[Path]) -> None:
        self.has_failed = True
        if new := sorted(set(paths) - self._in_use):
            self._in_use.update(new)
            self._callbacks.warn(in_use.message(new, then="`watch` will catch up next time"))

    def _warn_once(self, message: str) -> None:
        """A failure is retried again and again, so its warning would fill the terminal."""
        if message not in self._warnings:
            self._warnings.add(message)
            self._callbacks.warn(message)
