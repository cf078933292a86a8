"""Reading files into an archive, each match once."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from luckstats import readers
from luckstats.errors import ReadError
from luckstats.league import sources
from luckstats.league.archive import Archive
from luckstats.league.identity import Identity, identify
from luckstats.league.placement import Reader, Status, Upload
from luckstats.league.rows import Rows, to_rows
from luckstats.league.sources import Source
from luckstats.rules import packs
from luckstats.rules.packs import GameChoice
from luckstats.wording import printable
from luckstats.workers import Workers

Step = Callable[[], None]

_TYPED_FORMATS = ("roll-log", "drive-log")


@dataclass(frozen=True)
class Listener:
    """How long work tells its caller of problems and progress."""

    warn: Callable[[str], None] = lambda message: None
    progress: Callable[[str, int], AbstractContextManager[Step]] = lambda title, total: nullcontext(
        lambda: None
    )


def take_in(
    archive: Archive,
    paths: Iterable[Path],
    workers: Workers,
    listener: Listener,
    game: str | None = None,
) -> Counter[Status]:
    """A bad file is reported, and the rest is done."""
    pack = packs.find(game) if game else None
    reader = Reader(readers.VERSION, f"{pack.name}@{pack.digest}" if pack else "")
    files = list(sources.walk(paths))
    counts: Counter[Status] = Counter()
    being_read: deque[tuple[Source, Upload]] = deque()
    seen: set[str] = set()

    with listener.progress("Reading", sources.count(files)) as step:

        def done(source: Source, outcome: Status | ReadError) -> None:
            step()
            if not isinstance(outcome, ReadError):
                counts[outcome] += 1
            elif not source.incidental:
                counts["failed"] += 1
                listener.warn(f"{source.label}: {outcome}")

        def unread() -> Iterator[tuple[bytes, GameChoice | None]]:
            for source in sources.sources(files):
                try:
                    data = source.load()
                except ReadError as error:
                    done(source, error)
                    continue
                upload = Upload(hashlib.sha256(data).hexdigest(), printable(source.name), reader)
                if status := archive.recognise(upload):
                    done(
                        source,
                        "duplicate" if status == "unchanged" and upload.sha256 in seen else status,
                    )
                else:
                    being_read.append((source, upload))
                    yield data, pack or game
                seen.add(upload.sha256)

        def store(source: Source, upload: Upload, identity: Identity, rows: Rows) -> None:
            with archive.transaction():
                status, other, _ = archive.add(upload, identity, rows, seen)
            if status == "new" and other:
                listener.warn(
                    f"{source.label}: counted as a match of its own, but most of its throws are "
                    f"those of {archive.source(other).name}; if they are one game, `remove` one"
                )
            done(source, status)

        # Whether a log corrects its namesake depends on which files the whole run holds.
        namesakes = []
        for result in workers.map(_read, unread()):
            source, upload = being_read.popleft()
            if isinstance(result, ReadError):
                done(source, result)
                continue
            format, its_game = result[1].match[:2]
            upload = upload._replace(
                typed=format in _TYPED_FORMATS,
                reader=reader if pack and its_game == pack.name else Reader(reader.version),
            )
            if upload.typed and archive.knows_name(upload.name):
                namesakes.append((source, upload, *result))
            else:
                store(source, upload, *result)
        for namesake in namesakes:
            store(*namesake)
    return counts


def _read(task: tuple[bytes, GameChoice | None]) -> tuple[Identity, Rows] | ReadError:
    try:
        match = readers.read_bytes(task[0], game=task[1])
    except ReadError as error:
        return ReadError(str(error))  # without the traceback, which holds the file
    return identify(match), to_rows(match)
