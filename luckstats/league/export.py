"""Writing many matches as tidy tables, with only a few of them in memory at once."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from luckstats import outputs
from luckstats.errors import WriteError
from luckstats.files import cause
from luckstats.league import settings as league_settings
from luckstats.league.archive.rows import Rows, from_rows, match_of
from luckstats.league.collection import Collection, archive_at, collect
from luckstats.league.filing import Filing, with_usual_spellings
from luckstats.league.intake.reading import Summary
from luckstats.league.intake.sources import Given
from luckstats.league.listener import Listener
from luckstats.league.settings import Settings
from luckstats.report import export
from luckstats.workers import Failure, Workers


class _Task(NamedTuple):
    match_id: str
    rows: Rows
    filing: Filing
    names: list[tuple[str, str]]
    """Each side's coach and team, after merging."""


def check_outputs(folder: Path) -> None:
    """Raises `WriteError` if an export to this folder would lose something."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise WriteError(f"{folder}: it is a file; give -o a folder for the tables")
    for table in export.COLUMNS:
        outputs.check(folder / f"{table}.csv", export.sort(table))


def export_paths(
    paths: Sequence[Path | Given],
    folder: Path,
    workers: Workers,
    listener: Listener,
    *,
    game: str | None = None,
    config: Path | None = None,
) -> tuple[int, Summary]:
    """Gives the number of matches written. With none, the folder is left as it was."""
    config = config or _settings_beside(paths)
    settings = league_settings.load(config) if config else Settings()
    count = 0
    with collect(paths, workers, listener, game, settings) as found, ExitStack() as stack:
        try:
            drafts = {name: stack.enter_context(_draft(name)) for name in export.COLUMNS}
            for tables in _each_match(found, workers, listener):
                count += 1
                for name, lines in tables.items():
                    drafts[name].write(lines)
            for draft in drafts.values():
                draft.seek(0)
        except OSError as error:
            raise WriteError(f"a temporary file cannot be written: {cause(error)}") from None
        if count:
            check_outputs(folder)
            for name, draft in drafts.items():
                outputs.write(folder / f"{name}.csv", draft, export.sort(name))
        return count, found.summary


def _settings_beside(paths: Iterable[Path | Given]) -> Path | None:
    """Where `batch` would find them. An archive has its own."""
    loose = sorted(p for p in paths if isinstance(p, Path) and not archive_at(p))
    files = ((p if os.path.isdir(p) else p.parent) / league_settings.FILE_NAME for p in loose)
    return next(filter(os.path.isfile, files), None)


def _draft(table: str) -> IO[bytes]:
    draft = tempfile.TemporaryFile()  # noqa: SIM115
    draft.write(export.header(table))
    return draft


def _each_match(
    found: Collection, workers: Workers, listener: Listener
) -> Iterator[dict[str, bytes]]:
    archive, settings = found.archive, found.settings
    filings = with_usual_spellings(
        {
            match_id: settings.filing(match_of(rows, "", rolls=()), stored)
            for match_id, rows, stored in _stored(found, archive.ids())
        }
    )
    under_way: deque[str] = deque()

    def tasks() -> Iterator[_Task]:
        for match_id, rows, _ in _stored(found, filings):
            under_way.append(match_id)
            names = [(settings.rename(c), settings.rename_team(t)) for c, t, *_ in rows.sides]
            yield _Task(match_id, rows, filings[match_id], names)

    with listener.progress("Writing", len(filings)) as step:
        for tables in workers.map(_tables, tasks()):
            match_id = under_way.popleft()
            step()
            if isinstance(tables, Failure):
                found.summary.counts["failed"] += 1
                listener.warn(f"match {archive.describe(match_id)}: {tables.cause}")
            else:
                yield tables


def _stored(found: Collection, ids: Iterable[str]) -> Iterator[tuple[str, Rows, Filing]]:
    """Between matches the archive is free, so a long export never holds up `batch`."""
    archive = found.archive
    for match_id in ids:
        with archive.transaction("DEFERRED"):
            if not archive.holds(match_id):
                continue
            rows, filing = archive.rows(match_id), archive.filing(match_id)
        yield match_id, rows, filing


def _tables(task: _Task) -> dict[str, bytes]:
    match = from_rows(task.rows)
    named = zip(match.sides, task.names, strict=True)
    sides = (replace(side, coach=coach, team=team) for side, (coach, team) in named)
    match = replace(match, sides=tuple(sides))
    return export.tables(match, task.filing._asdict() | {"match_id": task.match_id})
