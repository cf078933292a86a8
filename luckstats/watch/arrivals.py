"""Which files in a folder are new, and have stopped growing.

It polls, since a network share sends no events for what other machines write.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from luckstats import in_use
from luckstats.league.intake import sources

QUIET_SECONDS = 2.0
LOG_QUIET_SECONDS = 10.0
"""Longer, because half a log reads as well as a whole one. Half a replay fails, and is retried."""

_LONGEST_GROWTH_SECONDS = 60.0
_FIRST_RETRY_SECONDS = 15.0
_LONGEST_RETRY_SECONDS = 1800.0
_LOGS = (".csv", ".tsv", ".txt")

SizeAndTime = tuple[int, int]
"""A file's size and the time of its last change."""


class Retry:
    """When to try again what has failed: the wait doubles each time."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._wait, self._due = _FIRST_RETRY_SECONDS, 0.0

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def postpone(self, *, briefly: bool = False) -> None:
        """`briefly` is for a file that is in use, which may be closed at any moment."""
        if briefly:
            self.reset()
        self._due = time.monotonic() + self._wait
        self._wait = min(2 * self._wait, _LONGEST_RETRY_SECONDS)


@dataclass
class _Arrival:
    state: SizeAndTime
    appeared: float
    quiet_from: float
    retry: Retry = field(default_factory=Retry)


class Arrivals:
    def __init__(self, folders: Sequence[Path], handled: dict[str, SizeAndTime]) -> None:
        """`handled` is by absolute path, and is kept up to date."""
        self.folders, self._handled = folders, handled
        self._waiting: dict[Path, _Arrival] = {}
        self.more_coming = False
        """Whether the last poll found a file still growing. One that never stops isn't awaited."""
        self.cpu_seconds = 0.0
        """The processor's seconds that the last poll took."""

    def new(self) -> list[Path]:
        """The new or changed files, oldest first, even if they are still growing."""
        now, before, self._waiting = time.monotonic(), self._waiting, {}
        for path, state in sorted(self._scan().items(), key=lambda each: each[1][1]):
            if state == self._handled.get(os.path.abspath(path)):
                continue
            arrival = before.get(path)
            if arrival is None or arrival.state != state:
                quiet = LOG_QUIET_SECONDS if path.suffix.lower() in _LOGS else QUIET_SECONDS
                growing = arrival and now < arrival.quiet_from
                appeared = arrival.appeared if arrival and growing else now
                arrival = _Arrival(state, appeared, now + quiet)
            self._waiting[path] = arrival
        return list(self._waiting)

    def older_than(self, seconds: float) -> list[Path]:
        """The new files that last changed before this time, which is counted as by `time.time`."""
        return [path for path in self.new() if self._waiting[path].state[1] / 1e9 < seconds]

    def ready(self) -> list[Path]:
        """The new files that have stopped growing, and any that failed and is due another try."""
        now, start = time.monotonic(), time.process_time()
        self.new()
        self.cpu_seconds = time.process_time() - start
        self.more_coming = any(
            now < each.quiet_from and now < each.appeared + _LONGEST_GROWTH_SECONDS
            for each in self._waiting.values()
        )
        return [
            path
            for path, each in self._waiting.items()
            if now >= each.quiet_from and each.retry.is_due()
        ]

    def done(self, paths: Iterable[Path]) -> None:
        """Mark the files as handled as of the last poll, so that a later change is not missed."""
        for path in paths:
            self._handled[os.path.abspath(path)] = self._waiting[path].state

    def failed(self, paths: Iterable[Path], *, output_in_use: bool = False) -> None:
        for path in paths:
            briefly = output_in_use or in_use.is_open_elsewhere(path)
            self._waiting[path].retry.postpone(briefly=briefly)

    def _scan(self) -> dict[Path, SizeAndTime]:
        found = {}
        for path, in_folder in sources.walk(self.folders):
            if in_folder:
                with suppress(OSError):  # it has just been moved
                    if (status := path.stat()).st_size:
                        found[path] = status.st_size, status.st_mtime_ns
        return found
