"""Reading files into an archive, each match once."""

import hashlib
import os
import shlex
import sqlite3
import subprocess
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from luckstats import readers
from luckstats.errors import LuckstatsError, ReadError
from luckstats.league import sources, tallies
from luckstats.league.archive import Archive
from luckstats.league.cache import Tallied
from luckstats.league.filing import Pattern
from luckstats.league.identity import Identity, identify
from luckstats.league.placement import Placement, Reader, Reading, Ruling, Status, Upload, place
from luckstats.league.rows import Rows, to_rows
from luckstats.league.sources import Given, Source
from luckstats.model import Match
from luckstats.rules import packs
from luckstats.rules.packs import GameChoice
from luckstats.wording import plural, printable
from luckstats.workers import Failure, Workers

Step = Callable[[], None]

_TYPED_FORMATS = ("roll-log", "drive-log")


@dataclass(frozen=True)
class Listener:
    """How long work tells its caller of problems and progress."""

    warn: Callable[[str], None] = lambda message: None
    progress: Callable[[str, int], AbstractContextManager[Step]] = lambda title, total: nullcontext(
        lambda: None
    )


@dataclass
class Summary:
    counts: Counter[Status] = field(default_factory=Counter)
    added: list[str] = field(default_factory=list)
    """The ids of the new matches."""
    unread: list[str] = field(default_factory=list)
    """Each file that failed, as "its name: why"."""
    settings: str = ""
    """Which league settings were used, in words. Empty if there are none."""


class Prepared(NamedTuple):
    """All that the archive stores of a match."""

    identity: Identity
    rows: Rows
    tallied: Tallied


def prepare(match: Match) -> Prepared:
    return Prepared(identify(match), to_rows(match), tallies.of(match))


def add(
    archive: Archive,
    file: Upload,
    match: Prepared,
    present: frozenset[tuple[str, str]] = frozenset(),
    ruling: Ruling | None = None,
) -> Placement:
    """Do what `place` decides. Call inside a transaction."""
    register = archive.register
    reading = Reading(file, match.identity, match.rows.checksum())
    placement = place(reading, register.candidates(reading), present, ruling)
    status, match_id, doubt, twins = placement
    if status == "new":
        match_id = next(each for each in match.identity.ids() if not register.knows(each))
    for twin in twins:
        archive.drop(twin)
        register.forget(twin, files_to=match_id)
    if status in ("new", "updated"):
        register.enter(match_id, file, match.identity)
        archive.store(match_id, match.rows)
        archive.cache.set_tallied(match_id, match.tallied)
    if file.typed and (status == "updated" or twins):  # so that an edit can be taken back
        register.forget_file(match_id, file.name)
    if not doubt:  # a doubtful file is named on every run, until it is settled
        register.note_file(match_id, file)
    return placement._replace(match_id=match_id)


def command(*words: object) -> str:
    """A luckstats command that can be pasted into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return printable(join(["luckstats", *map(str, words)]))


def place_of(path: Path | str) -> str:
    """Tells paths apart without keeping them, since the archive may be published."""
    return hashlib.sha256(os.fsencode(os.path.abspath(path))).hexdigest()[:16]


@dataclass
class Intake:
    """One run over some files. A bad file is reported, and the rest is done."""

    archive: Archive
    workers: Workers
    listener: Listener
    game: str | None = None
    layout: Pattern | None = None
    ruling: Ruling | None = None
    site: Path | None = None
    """The folder to name in the command that settles a doubt. An audit has none."""

    def run(self, inputs: Sequence[Path | Given]) -> Summary:
        tallies.expire(self.archive)
        self._pack = packs.find(self.game) if self.game else None
        self._summary = Summary()
        self._seen: set[str] = set()
        self._filed: set[str] = set()
        self._misfits: list[str] = []
        self._failed: list[Source] = []
        files = list(sources.files(inputs))
        # Whether a log corrects its namesake depends on which files the whole run holds.
        uploads = [self._survey(source) for source in sources.sources(files)]
        self._present = frozenset((each.sha256, each.name) for each in uploads if each)
        if self.ruling and len(uploads) != 1:
            raise LuckstatsError(f"--{self.ruling} is about one file, but there are {len(uploads)}")
        with self.listener.progress("Reading", len(uploads)) as self._step:
            being_read: deque[tuple[Source, Upload]] = deque()
            unread = self._unread(zip(sources.sources(files), uploads, strict=False), being_read)
            for result in self.workers.map(_read, unread):
                source, upload = being_read.popleft()
                self._done(source, self._store(source, upload, result))
        self._note_unread(inputs)
        if self._misfits and self.layout:
            self.listener.warn(
                f'the layout "{self.layout.text}" does not fit the folders of '
                f"{plural(len(self._misfits), 'file')}, such as {self._misfits[0]}; "
                "give `batch` the folder that the layout starts in"
            )
        return self._summary

    def _note_unread(self, inputs: Sequence[Path | Given]) -> None:
        """A site says what it lacks, until the file is read, or gone from the folder it was in."""
        register = self.archive.register
        with self.archive.transaction():
            for each in inputs:
                register.forget_unread(place_of(sources.path_of(each)))
            for name in {name for _, name in self._present}.intersection(register.unread()):
                register.forget_unread(name=name)
            for source in self._failed:
                if os.path.exists(source.file.path):  # a mistyped path leaves no trace
                    place, given = _place(source), place_of(source.file.start)
                    register.note_unread(place, given, printable(source.name))

    def _survey(self, source: Source) -> Upload | None:
        """None if it can't be read, or only once, as a pipe."""
        try:
            return self._upload(source, source.load()) if source.file.path.is_file() else None
        except (ReadError, MemoryError, OSError):
            return None

    def _upload(self, source: Source, data: bytes) -> Upload:
        pack = f"{self._pack.name}@{self._pack.digest}" if self._pack else ""
        return Upload(
            hashlib.sha256(data).hexdigest(),
            printable(source.name),
            Reader(readers.VERSION, pack),
            place=_place(source),
        )

    def _unread(
        self, run: Iterable[tuple[Source, Upload | None]], being_read: deque[tuple[Source, Upload]]
    ) -> Iterator[tuple[bytes, GameChoice | None]]:
        for source, surveyed in run:
            if surveyed and not self.ruling and (status := self._recognise(source, surveyed)):
                self._done(source, status)
                self._seen.add(surveyed.sha256)
                continue
            try:
                data = source.load()
            except (ReadError, MemoryError) as error:
                self._done(source, Failure.of(error))
                continue
            upload = self._upload(source, data)
            being_read.append((source, upload))
            self._seen.add(upload.sha256)
            yield data, self._pack or self.game

    def _recognise(self, source: Source, upload: Upload) -> Status | None:
        """What these bytes are to the archive, or None if they must be read."""
        register = self.archive.register
        known = register.with_bytes(upload.sha256)
        for match_id, earlier, removed, is_source in sorted(
            known, key=lambda each: each.file.name != upload.name
        ):
            same_name = earlier.name == upload.name
            # Under another name, a known log may be the correction of a second one.
            if not upload.reader.reads_as(earlier.reader) or (earlier.typed and not same_name):
                continue
            again = upload.sha256 in self._seen
            with self.archive.transaction():
                if not same_name or (earlier.place != upload.place and not again):
                    register.note_file(match_id, upload._replace(reader=earlier.reader))
                if removed:
                    return "removed"
                self._file(match_id, source, is_source=is_source)
            return "unchanged" if same_name and not again else "duplicate"
        return None

    def _store(self, source: Source, upload: Upload, match: Prepared | Failure) -> Status | Failure:
        if isinstance(match, Failure):
            return match
        format, game = match.rows.match[:2]
        used_pack = self._pack and game == self._pack.name
        upload = upload._replace(
            typed=format in _TYPED_FORMATS,
            reader=upload.reader if used_pack else Reader(upload.reader.version),
        )
        try:
            with self.archive.transaction():
                status, match_id, doubt, _ = add(
                    self.archive, upload, match, self._present, self.ruling
                )
                if status in ("new", "updated", "duplicate"):
                    self._file(match_id, source, is_source=status != "duplicate")
        except sqlite3.OperationalError:
            raise  # the disk is full, or the like: no fault of this file
        except Exception as error:
            return Failure.of(error)
        if status == "new":
            self._summary.added.append(match_id)
        if doubt:
            why = doubt.format(f"match {self.archive.describe(match_id)}")
            self.listener.warn(f"{source.label}: set aside: {why}{self._remedy(source)}")
        return status

    def _remedy(self, source: Source) -> str:
        if self.site is None:
            return ""
        path = source.name if source.member else source.file.path
        batch = command(
            "batch", path, "-o", self.site, *(("--game", self.game) if self.game else ())
        )
        how = "unzip it and run" if source.member else "run"
        return f". To store it instead, {how}: {batch} --replace (or --separate for another match)"

    def _file(self, match_id: str, source: Source, *, is_source: bool) -> None:
        """A match moves with the file that it came from. A copy only fills in what is missing."""
        filing = self.archive.filing(match_id)
        if source.file.given:
            filing = source.file.given.filing.filled_from(filing)
        elif self.layout and (found := self.layout.of_folders(source.folders or ())):
            moves = is_source and match_id not in self._filed
            filing = filing.moved_to(found) if moves else filing.filled_from(found)
            if moves:
                self._filed.add(match_id)
        elif self.layout and not (filing.season or filing.division or filing.round):
            self._misfits.append(source.label)
        self.archive.file(match_id, filing)

    def _done(self, source: Source, outcome: Status | Failure) -> None:
        self._step()
        if not isinstance(outcome, Failure):
            self._summary.counts[outcome] += 1
        elif not source.incidental:
            self._summary.counts["failed"] += 1
            self._summary.unread.append(f"{printable(source.name)}: {outcome.cause}")
            self._failed.append(source)
            self.listener.warn(f"{source.label}: {outcome.cause}")


def _place(source: Source) -> str:
    return place_of(f"{source.file.path}/{source.member}")


def _read(task: tuple[bytes, GameChoice | None]) -> Prepared:
    return prepare(readers.read_bytes(task[0], game=task[1]))
