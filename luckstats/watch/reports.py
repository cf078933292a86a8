"""The watch that writes a report and a card for each new match."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import luckstats
from luckstats import outputs
from luckstats.errors import ReadError
from luckstats.in_use import FileInUseError, FilesInUse
from luckstats.league.intake import sources
from luckstats.league.intake.sources import File, Source
from luckstats.model.identity import identify
from luckstats.watch.arrivals import Arrivals
from luckstats.watch.job import Callbacks, Job, NewMatch
from luckstats.watch.notes import Notes
from luckstats.wording import plural
from luckstats.workers import TaskFailure

_LONGEST_NAME = 50  # in characters of up to four bytes, so that it fits any file system


class Reports(Job):
    def __init__(
        self,
        folders: Sequence[Path],
        output: Path,
        notes: Notes,
        callbacks: Callbacks,
        game: str | None,
    ) -> None:
        super().__init__(Arrivals(folders, notes.files), notes, callbacks)
        self._output, self._game = output, game

    def _skip(self, paths: Sequence[Path]) -> None:
        count = 0
        for source in _sources(paths):
            count += 1
            with suppress(ReadError):  # by content, so that moving an old file doesn't report it
                self._notes.seen.add(_hash(source.load()))
        self.arrivals.done(paths)
        if count:
            self._callbacks.say(
                f"Passed over as there before the first watch: {plural(count, 'file')}"
            )

    def poll(self) -> None:
        for path in self.arrivals.ready():
            in_use, failed = FilesInUse(), False
            for source in _sources([path]):
                with in_use.skip():
                    failed |= not self._try_to_report(source)
            if failed or in_use.paths:
                self.arrivals.failed([path], output_in_use=bool(in_use.paths))
            else:
                self.arrivals.done([path])
            with in_use.skip():
                self._notes.save()
            if in_use.paths:
                self._ask_to_close(in_use.paths)

    def _try_to_report(self, source: Source) -> bool:
        try:
            if _hash(data := source.load()) not in self._notes.seen:
                self._report(source, data)
        except FileInUseError:
            raise
        except Exception as error:  # not even a bug of ours may end the watch
            self._warn_once(f"{source.label}: {TaskFailure.of(error).cause}")
            self.has_failed = True
            return False
        return True

    def _report(self, source: Source, data: bytes) -> None:
        match = luckstats.read(data, game=self._game)
        identity = identify(match)
        match_id = next(identity.ids())
        # As after a lost connection. A shorter log, though, may be a correction.
        is_replay = not match.is_log
        is_cut_short = is_replay and identity.throws < self._notes.throws.get(identity.opening, 0)
        if match_id in self._notes.seen or is_cut_short:
            self._callbacks.say(f"{source.label}: this match has been reported on")
            return
        analysis = luckstats.score(match)
        name = Path(source.name).stem[:_LONGEST_NAME]
        if any((self._output / f"{name}{suffix}").exists() for suffix in (".html", ".png")):
            name += f"-{match_id}"  # another round's file may have had the name
        page = self._output / f"{name}.html"
        outputs.check(page, outputs.REPORT)
        luckstats.write_card(analysis, page.with_suffix(".png"))
        luckstats.write_report(analysis, page)
        self._callbacks.announce(NewMatch(analysis, page))
        self._notes.seen.add(match_id)
        if is_replay:
            self._notes.throws[identity.opening] = identity.throws
        self._notes.save()


def _sources(paths: Sequence[Path]) -> Iterator[Source]:
    """The sources in these files, without pictures and pages, which may be our own reports."""
    found = sources.sources(File(path, folders=()) for path in paths)
    return (source for source in found if not source.incidental)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
