"""The watch that keeps a league site up to date, by running `batch` whenever its folder changes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from luckstats.errors import LuckstatsError
from luckstats.league.archive.database import FILE_NAME, open_archive
from luckstats.league.intake.reading import Summary
from luckstats.league.listener import Listener
from luckstats.luck.analysis import Analysis
from luckstats.report.addresses import match_path
from luckstats.watch.arrivals import Arrivals, Retry
from luckstats.watch.job import Callbacks, Job, NewMatch
from luckstats.watch.notes import Notes
from luckstats.workers import TaskFailure


class SiteWatch(Job):
    def __init__(
        self,
        folders: Sequence[Path],
        site: Path,
        notes: Notes,
        callbacks: Callbacks,
        batch: Callable[[Sequence[Path], Listener], Summary],
    ) -> None:
        # The archive knows which files it has read, so every start gives it the whole folder.
        super().__init__(Arrivals(folders, {}), notes, callbacks)
        self._site, self._batch = site, batch
        self._retry = Retry()

    def skip_existing(self) -> None:
        """Add the files that are there now to the site, but announce none of them."""
        if paths := self.arrivals.new():
            self._record(paths, failed=self._run_batch(self.arrivals.folders))

    def _skip(self, paths: Sequence[Path]) -> None:
        before = set(self._ids())
        self._run_batch(paths)
        self._notes.seen |= set(self._ids()) - before

    def poll(self) -> None:
        paths = self.arrivals.ready()
        is_due = paths or (self._in_use and self._retry.is_due())
        if not is_due or self.arrivals.more_coming:  # `batch` would read a half-written file too
            return
        self._retry.postpone(briefly=True)
        try:
            failed = self._update()
        except LuckstatsError as error:  # such as settings that someone is halfway through editing
            self._warn_once(str(error))
            failed = True
        self._record(paths, failed=failed)

    def _update(self) -> bool:
        """Run `batch`, and announce the new matches. Returns whether anything failed."""
        if not self._notes.updating:  # what the admin has added by hand meanwhile is not announced
            self._notes.seen, self._notes.updating = set(self._ids()), True
            self._notes.save()
        failed = self._run_batch(self.arrivals.folders)
        announced = [self._announce(each) for each in self._ids() if each not in self._notes.seen]
        self._notes.updating = not all(announced)
        self._notes.save()
        return failed or not all(announced)

    def _announce(self, match_id: str) -> bool:
        try:
            self._callbacks.announce(self._new_match(match_id))
        except Exception as error:  # not even a bug of ours may end the watch
            self._warn_once(f"match {match_id}: {TaskFailure.of(error).cause}")
            return False
        self._notes.seen.add(match_id)
        self._notes.save()
        return True

    def _run_batch(self, paths: Sequence[Path]) -> bool:
        summary = self._batch(paths, Listener(self._warn_once))
        if summary.in_use:
            self._ask_to_close(summary.in_use)
        elif self._in_use:
            self._callbacks.say(f"{self._site}: up to date again")
        self._in_use = set(summary.in_use)
        return summary.counts["failed"] > 0

    def _record(self, paths: Sequence[Path], *, failed: bool) -> None:
        if failed:
            self.has_failed = True
            self.arrivals.failed(paths)
        else:
            self.arrivals.done(paths)

    def _ids(self) -> list[str]:
        file = self._site / FILE_NAME
        if not file.is_file() or not file.stat().st_size:  # a first run was stopped at its start
            return []
        with open_archive(file) as archive:
            return archive.ids()

    def _new_match(self, match_id: str) -> NewMatch:
        with open_archive(self._site / FILE_NAME) as archive:
            settings = archive.settings()
            match = archive.match(match_id)
        page = match_path(match_id) if settings.match_pages else "index.html"
        return NewMatch(
            Analysis(match), self._site / page, settings.address and settings.address + page
        )
