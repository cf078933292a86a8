"""Reading files into an archive, each match once."""

import hashlib
import os
import re
import sqlite3
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from luckstats import readers
from luckstats.errors import LuckstatsError, ReadError
from luckstats.games import choice, plain
from luckstats.games.packs import GameChoice
from luckstats.league import tallies
from luckstats.league.archive.cache import Tallied
from luckstats.league.archive.register import (
    Candidate,
    FileRead,
    ReaderVersion,
    Upload,
    hash_of_name,
    hash_of_path,
)
from luckstats.league.archive.rows import Rows, to_rows
from luckstats.league.archive.store import Archive
from luckstats.league.grouping import FolderPattern
from luckstats.league.intake import copies, sources
from luckstats.league.intake.layout import Layout
from luckstats.league.intake.placement import Override, Placement, Status, place
from luckstats.league.intake.sources import Given, Source
from luckstats.league.intake.uploads import remember_root
from luckstats.league.listener import Listener, command
from luckstats.model import DATE_NOT_USED, LOG_FORMATS, Match
from luckstats.model.identity import Identity, identify
from luckstats.wording import printable
from luckstats.workers import TaskFailure, Workers

_VERSION_LENGTH = 16


@dataclass
class Summary:
    counts: Counter[Status] = field(default_factory=Counter)
    added: list[str] = field(default_factory=list)
    """The ids of the new matches."""
    unread: list[str] = field(default_factory=list)
    """Each file that failed, as "its name: why"."""
    settings: str = ""
    """Which league settings were used, in words. Empty if there are none."""
    layout_fits: bool = True
    """False if the layout is new, and fits no file."""
    in_use: list[Path] = field(default_factory=list)
    """The outputs that were left as they were, because another program has them open."""


class Prepared(NamedTuple):
    """All that the archive stores of a match."""

    identity: Identity
    rows: Rows
    tallied: Tallied
    warnings: Sequence[str] = ()
    """What the admin should know of how it was read."""


def prepare(match: Match) -> Prepared:
    warnings = [notice for notice in match.notices if notice.startswith(DATE_NOT_USED)]
    return Prepared(identify(match), to_rows(match), tallies.of(match), warnings)


def add(
    archive: Archive,
    file: Upload,
    match: Prepared,
    override: Override | None = None,
    has_original: Callable[[Candidate], bool] = lambda stored: False,
    is_another: Callable[[str], bool] = lambda match_id: False,
    known_as: Sequence[str] = (),
) -> Placement:
    """Do what `place` decides. Call inside a transaction.

    A new match keeps the id that it is `known_as` in another archive, if that is free.
    """
    register = archive.register
    reading = FileRead(file, match.identity, match.rows.checksum())
    candidates = [each for each in register.candidates(reading) if not is_another(each.id)]
    placement = place(reading, candidates, has_original, override)
    status, match_id, reason, twins = placement
    if status == "new":
        ids = chain(known_as, match.identity.ids())
        match_id = next(each for each in ids if not register.knows(each))
    for twin in twins:
        archive.drop(twin)
        register.forget(twin, files_to=match_id)
    if status in ("new", "updated"):
        register.enter(match_id, file, match.identity)
        archive.store(match_id, match.rows)
        archive.cache.set_tallied(match_id, match.tallied)
    if status == "duplicate":
        register.note_reader(match_id, file)
    if override == "replace" and status == "updated":
        register.mark_chosen(match_id)
    if not reason:  # a file that is set aside is named on every run, until it is settled
        register.note_file(match_id, file)
    return placement._replace(match_id=match_id)


@dataclass
class Intake:
    """One run over some files. A bad file is reported, and the rest is done."""

    archive: Archive
    workers: Workers
    listener: Listener
    game: str | None = None
    layout: FolderPattern | None = None
    override: Override | None = None
    site: Path | None = None
    """The folder to name in the command for a file that is set aside. An audit has none."""

    def run(self, inputs: Sequence[Path | Given]) -> Summary:
        tallies.expire(self.archive)
        self._pack = choice.pack_of(self.game)
        self._summary = Summary()
        self._seen: set[tuple[str, str]] = set()
        self._roots: set[Path] = set()
        self._failed: list[tuple[Source, str]] = []
        self._layout = Layout(self.archive, self.layout, self.listener.warn)
        for path in map(sources.path_of, inputs):
            if path.is_file() and (why := sources.why_passed_over(path)):
                self.listener.warn(f"{path}: passed over: {why}")
        files = list(sources.files(inputs))
        # Whether a log corrects its namesake depends on which files the whole run holds.
        uploads = [self._hash_ahead(source) for source in sources.sources(files)]
        self._present = frozenset((each.sha256, each.name) for each in uploads if each)
        if self.override and len(uploads) != 1:
            raise LuckstatsError(
                f"--{self.override} is about one file, but there are {len(uploads)}"
            )
        with self.listener.progress("Reading", len(uploads)) as self._step:
            being_read: deque[tuple[Source, Upload]] = deque()
            to_read = self._to_read(zip(sources.sources(files), uploads, strict=False), being_read)
            for result in self.workers.map(_read, to_read):
                source, upload = being_read.popleft()
                self._done(source, self._store(source, upload, result))
        self._note_unread(inputs)
        if self.site or self.layout:
            self._summary.layout_fits = self._layout.file_matches()
        if self.site:
            for root in self._roots:
                remember_root(root)
        return self._summary

    def _note_unread(self, inputs: Sequence[Path | Given]) -> None:
        """A site says what it lacks, until the file is read, or gone from the folder it was in."""
        register = self.archive.register
        names = {hash_of_name(name) for _, name in self._present}
        with self.archive.transaction():
            for each in inputs:
                register.forget_unread(hash_of_path(sources.path_of(each)))
            for name in names & register.unread_name_hashes():
                register.forget_unread(name)
            for source, cause in self._failed:
                if os.path.exists(source.file.path):  # a mistyped path leaves no trace
                    root, name = hash_of_path(source.file.start), printable(source.name)
                    register.note_unread(
                        source.path_hash, root, hash_of_name(name), _without_quotations(cause)
                    )

    def _hash_ahead(self, source: Source) -> Upload | None:
        """The file with its hash. None if it can't be read, or only once, as with a pipe."""
        try:
            return self._upload(source, source.load()) if source.file.path.is_file() else None
        except (ReadError, MemoryError, OSError):
            return None

    def _upload(self, source: Source, data: bytes) -> Upload:
        pack = f"{self._pack.name}@{self._pack.digest}" if self._pack else ""
        if die := choice.die_of(self.game):  # a log is read again if another die is named
            pack = f"{plain.NAME}@{die}"
        return Upload(
            hashlib.sha256(data).hexdigest(),
            printable(source.name),
            ReaderVersion(tallies.source_hash()[:_VERSION_LENGTH], pack),
            path_hash=source.path_hash,
            root_hash=hash_of_path(self._layout.uploads.locate(source).root),
        )

    def _to_read(
        self, run: Iterable[tuple[Source, Upload | None]], being_read: deque[tuple[Source, Upload]]
    ) -> Iterator[tuple[bytes, GameChoice | None]]:
        for source, hashed in run:
            if hashed and not self.override and (status := self._recognise(source, hashed)):
                self._done(source, status)
                continue
            try:
                data = source.load()
            except (ReadError, MemoryError) as error:
                self._done(source, TaskFailure.of(error))
                continue
            upload = self._upload(source, data)
            being_read.append((source, upload))
            yield data, self._pack or self.game

    def _recognise(self, source: Source, upload: Upload) -> Status | None:
        """What these bytes are to the archive, or None if they must be read."""
        register = self.archive.register
        here = register.at_path(upload.path_hash)
        if here and here.file.sha256 != upload.sha256:  # an edit, which may take another back
            return None
        known = [here] if here else register.with_bytes(upload.sha256)
        for match_id, earlier, removed, is_source in sorted(
            known, key=lambda each: each.file.name != upload.name
        ):
            same_name = bool(here) or earlier.name == upload.name
            if not upload.reader.reads_as(earlier.reader):
                continue
            # A known log may be another match at a new path, or correct one under a new name.
            if earlier.typed and not here and (removed or not same_name):
                continue
            if self.layout and not removed and self._is_another(match_id, source, upload):
                continue
            with self.archive.transaction():
                root = self._layout.uploads.locate(source).root
                is_new_root = earlier.root_hash != upload.root_hash and _is_folder_or_zip(
                    root, source
                )
                if is_new_root or not here:
                    register.note_file(match_id, upload._replace(reader=earlier.reader))
                self._note_root(source, typed=earlier.typed)
                if removed:
                    return "removed"
                self._note_filing(match_id, source, is_source=is_source)
            return self._count_copy(match_id, upload, was_known=same_name)
        return None

    def _count_copy(self, match_id: str, upload: Upload, *, was_known: bool) -> Status:
        again = (upload.sha256, match_id) in self._seen
        self._seen.add((upload.sha256, match_id))
        return "unchanged" if was_known and not again else "duplicate"

    def _is_another(
        self, match_id: str, source: Source, upload: Upload, identity: Identity | None = None
    ) -> bool:
        identity = identity or self.archive.register.identity(match_id)
        return identity.has_no_dice_to_tell and copies.is_another_match(
            self.archive, self._layout.uploads, match_id, source, upload.sha256
        )

    def _has_original(self, stored: Candidate, source: Source) -> bool:
        original = stored.reading.file
        if (original.sha256, original.name) in self._present:
            return True
        return not stored.removed and copies.has_original(
            self.archive, self._layout.uploads, stored.id, source
        )

    def _note_root(self, source: Source, *, typed: bool) -> None:
        """A lone replay is never edited, so there is no need to find it again."""
        root = self._layout.uploads.locate(source).root
        if typed or _is_folder_or_zip(root, source):
            self._roots.add(root)

    def _store(
        self, source: Source, upload: Upload, match: Prepared | TaskFailure
    ) -> Status | TaskFailure:
        if isinstance(match, TaskFailure):
            return match
        format, game = match.rows.match[:2]
        used_pack = game == upload.reader.pack.partition("@")[0]
        upload = upload._replace(
            typed=format in LOG_FORMATS,
            reader=upload.reader if used_pack else ReaderVersion(upload.reader.version),
        )
        earlier = self.archive.register.with_bytes(upload.sha256)
        try:
            with self.archive.transaction():
                status, match_id, reason, _ = add(
                    self.archive,
                    upload,
                    match,
                    self.override,
                    lambda stored: self._has_original(stored, source),
                    lambda match_id: self._is_another(match_id, source, upload, match.identity),
                )
                if status in ("new", "updated", "duplicate"):
                    is_source = self.archive.register.source(match_id).sha256 == upload.sha256
                    self._note_filing(match_id, source, is_source=is_source)
        except sqlite3.OperationalError:
            raise  # the disk is full, or the like: no fault of this file
        except Exception as error:
            return TaskFailure.of(error)
        self._note_root(source, typed=upload.typed)
        if status == "duplicate":
            names = [each.file.name for each in earlier if each.match_id == match_id]
            return self._count_copy(match_id, upload, was_known=upload.name in names)
        self._seen.add((upload.sha256, match_id))
        for warning in match.warnings if status in ("new", "updated") else ():
            self.listener.warn(f"{source.label}: {warning}")
        if status == "new":
            self._summary.added.append(match_id)
            if self.override == "replace":
                self.listener.warn(
                    f"{source.label}: no stored match is like it, so it replaced none. "
                    "Take the old one out with `remove`"
                )
        if reason:
            why = reason.format(f"match {self.archive.describe(match_id)}")
            self.listener.warn(f"{source.label}: set aside: {why}{self._remedy(source)}")
        return status

    def _remedy(self, source: Source) -> str:
        if self.site is None:
            return ""
        path = source.name if source.member else source.file.path
        batch = command("batch", path, "-o", self.site, *choice.as_options(self.game))
        how = "unzip it and run" if source.member else "run"
        return f". To store it instead, {how}: {batch} --replace (or --separate for another match)"

    def _note_filing(self, match_id: str, source: Source, *, is_source: bool) -> None:
        if source.file.given:
            filing = source.file.given.filing.filled_from(self.archive.filing(match_id))
            self.archive.set_filing(match_id, filing)
        elif self.layout:
            self._layout.note(match_id, source, is_source=is_source)

    def _done(self, source: Source, outcome: Status | TaskFailure) -> None:
        self._step()
        if not isinstance(outcome, TaskFailure):
            self._summary.counts[outcome] += 1
        elif not source.incidental:
            self._summary.counts["failed"] += 1
            self._summary.unread.append(f"{printable(source.name)}: {outcome.cause}")
            self._failed.append((source, outcome.cause))
            self.listener.warn(f"{source.label}: {outcome.cause}")


def _is_folder_or_zip(root: Path, source: Source) -> bool:
    """Whether the root is a folder or a zip, and not just the file itself."""
    return bool(source.member) or root != source.file.path


def _without_quotations(cause: str) -> str:
    """The cause's first line without its quotes from the file, which may be a private one."""
    return re.sub(r'".*"', '"…"', cause.partition("\n")[0]).rstrip(":")


def _read(task: tuple[bytes, GameChoice | None]) -> Prepared:
    return prepare(readers.read_bytes(task[0], game=task[1]))
