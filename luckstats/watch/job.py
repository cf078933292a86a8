"""What the two kinds of watch have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from luckstats import in_use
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

    @abstractmethod
    def skip_existing(self) -> None:
        """Report nothing of what is in the folder now."""

    @abstractmethod
    def poll(self) -> None:
        """Deal with whatever has arrived whole. A bad file is reported, and the rest is done."""

    def _ask_to_close(self, paths: Sequence[Path]) -> None:
        self.has_failed = True
        if new := sorted(set(paths) - self._in_use):
            self._in_use.update(new)
            self._callbacks.warn(in_use.message(new, then="`watch` will catch up"))

    def _warn_once(self, message: str) -> None:
        """What fails is tried again and again, and would fill the terminal."""
        if message not in self._warnings:
            self._warnings.add(message)
            self._callbacks.warn(message)
