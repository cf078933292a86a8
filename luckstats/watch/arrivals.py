"""Which files in a folder are new, and have stopped growing.

It looks instead of listening, since a network share sends no word of what other machines write.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from luckstats.league.intake import sources
from luckstats.watch.retry import Retry

QUIET_SECONDS = 2.0
LOG_QUIET_SECONDS = 10.0
"""Longer, because half a log reads as well as a whole one. Half a replay fails, and is retried."""

_PATIENCE_SECONDS = 60.0
_LOGS = (".csv", ".tsv", ".txt")

Mark = tuple[int, int]
"""A file's size and the time of its last change."""


@dataclass
class _Arrival:
    mark: Mark
    appeared: float
    quiet_from: float
    retry: Retry = field(default_factory=Retry)


class Arrivals:
    def __init__(self, folders: Sequence[Path], dealt_with: dict[str, Mark]) -> None:
        """`dealt_with` is by absolute path, and is kept up to date."""
        self.folders, self._dealt_with = folders, dealt_with
        self._waiting: dict[Path, _Arrival] = {}
        self.more_coming = False
        """Whether the last look found a file still growing. One that never stops isn't awaited."""
        self.cost = 0.0
        """The processor's seconds that the last look took."""

    def new(self) -> list[Path]:
        """Whole or not, oldest first."""
        now, before, self._waiting = time.monotonic(), self._waiting, {}
        for path, mark in sorted(self._marks().items(), key=lambda each: each[1][1]):
            if mark == self._dealt_with.get(os.path.abspath(path)):
                continue
            arrival = before.get(path)
            if arrival is None or arrival.mark != mark:
                quiet = LOG_QUIET_SECONDS if path.suffix.lower() in _LOGS else QUIET_SECONDS
                growing = arrival and now < arrival.quiet_from
                appeared = arrival.appeared if arrival and growing else now
                arrival = _Arrival(mark, appeared, now + quiet)
            self._waiting[path] = arrival
        return list(self._waiting)

    def ready(self) -> list[Path]:
        """The new files that have stopped growing, and any that failed and is due another try."""
        now, start = time.monotonic(), time.process_time()
        self.new()
        self.cost = time.process_time() - start
        self.more_coming = any(
            now < each.quiet_from and now < each.appeared + _PATIENCE_SECONDS
            for each in self._waiting.values()
        )
        return [
            path
            for path, each in self._waiting.items()
            if now >= each.quiet_from and each.retry.is_due()
        ]

    def done(self, paths: Iterable[Path]) -> None:
        """As they were at the last look, so that a change since then is not missed."""
        for path in paths:
            self._dealt_with[os.path.abspath(path)] = self._waiting[path].mark

    def failed(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._waiting[path].retry.put_off()

    def _marks(self) -> dict[Path, Mark]:
        marks = {}
        for path, in_folder in sources.walk(self.folders):
            if in_folder:
                with suppress(OSError):  # it has just been moved
                    if (status := path.stat()).st_size:
                        marks[path] = status.st_size, status.st_mtime_ns
        return marks
