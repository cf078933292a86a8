"""Writing many matches as tidy tables, with only a few of them in memory at once."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple

from luckstats import outputs
from luckstats.errors import WriteError
from luckstats.files import cause
from luckstats.games.catalogue import chart_game
from luckstats.in_use import FilesInUse
from luckstats.league import settings as league_settings
from luckstats.league import tallies
from luckstats.league.archive.cache import DamagedCacheError
from luckstats.league.archive.rows import Rows, from_rows
from luckstats.league.archive.store import Archive
from luckstats.league.choice_of_settings import settings_files
from luckstats.league.collection import Collection, archive_at, collect
from luckstats.league.grouping import with_usual_spellings
from luckstats.league.intake.reading import Summary
from luckstats.league.intake.sources import Given
from luckstats.league.listener import Listener
from luckstats.league.publish import warnings
from luckstats.league.publish.results import League, result_without_dice, with_merged_names
from luckstats.league.publish.rulings import Rulings
from luckstats.league.settings import Settings
from luckstats.luck.season.standings import Result
from luckstats.model import Match, Side
from luckstats.report import export
from luckstats.report.site.tables import result_columns
from luckstats.workers import TaskFailure, Workers


class _Task(NamedTuple):
    result: Result
    rows: Rows | None
    """None for a result that has no file."""
    link: str = ""


def check_outputs(folder: Path) -> None:
    """Raises `WriteError` if an export to this folder would lose something."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise WriteError(f"{folder}: it is a file; give -o a folder for the tables")
    for table in export.COLUMNS:
        outputs.check(folder / f"{table}.csv", export.file_kind(table))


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
    config = config or _settings_beside(paths, listener)
    settings = league_settings.load(config) if config else Settings()
    count = 0
    with collect(paths, workers, listener, game, settings) as found, ExitStack() as stack:
        found.summary.settings = str(config or "")
        league = _league(found)
        results = league.stored
        if _is_whole_league(paths, config):
            results = league.results
            for warning in warnings.of_entries(league.rulings.warnings):
                listener.warn(warning)
        try:
            drafts = {name: stack.enter_context(_temporary_table(name)) for name in export.COLUMNS}
            for tables in _each_match(found.archive, results, found.summary, workers, listener):
                count += 1
                for name, lines in tables.items():
                    drafts[name].write(lines)
            for draft in drafts.values():
                draft.seek(0)
        except OSError as error:
            raise WriteError(f"a temporary file cannot be written: {cause(error)}") from None
        if count:
            check_outputs(folder)
            in_use = FilesInUse()
            for name, draft in drafts.items():
                with in_use.skip():
                    outputs.write(folder / f"{name}.csv", draft, export.file_kind(name))
            found.summary.in_use = in_use.paths
        return count, found.summary


def _settings_beside(paths: Iterable[Path | Given], listener: Listener) -> Path | None:
    """The settings file that `batch` would find beside the replays. An archive has its own."""
    loose = sorted(p for p in paths if isinstance(p, Path) and not archive_at(p))
    return next(iter(settings_files(loose, listener)), None)


def _is_whole_league(paths: Iterable[Path | Given], config: Path | None) -> bool:
    """Whether a site or the settings' folder was given. Otherwise some files are left out."""
    home = config and config.parent.resolve()
    return any(archive_at(p) or p.resolve() == home for p in paths if isinstance(p, Path))


def _temporary_table(table: str) -> IO[bytes]:
    draft = tempfile.TemporaryFile()  # noqa: SIM115
    draft.write(export.header(table))
    return draft


def _league(found: Collection) -> League:
    archive, settings = found.archive, found.settings
    results, filings = [], {}
    has_tallies = tallies.are_complete(archive)
    for match_id in archive.ids():
        # Between matches the archive is free, so a long export never holds up `batch`.
        with archive.transaction("DEFERRED"):
            if not archive.holds(match_id):
                continue
            match = _match_for_its_result(archive, match_id, has_tallies=has_tallies)
            filings[match_id] = settings.filing(match, archive.filing(match_id))
        results.append(result_without_dice(match_id, match, filings[match_id][:3], settings))
    usual = with_usual_spellings(filings)
    results = [
        each._replace(season=own.season, division=own.division, round=own.round)
        for each, own in zip(results, usual.values(), strict=True)
    ]
    rulings = Rulings(results, settings, found.schedule)
    ruled = [r.ruled(rulings.on_stored[r.id]) if r.id in rulings.on_stored else r for r in results]
    return League(settings, ruled, rulings)


def _match_for_its_result(archive: Archive, match_id: str, *, has_tallies: bool) -> Match:
    """The match from its tally if possible, which is enough for a result and far quicker."""
    if has_tallies:
        with suppress(DamagedCacheError):
            return tallies.unpack(archive.cache.tally(match_id)).match
    return from_rows(archive.rows(match_id), positions=False)


def _each_match(
    archive: Archive,
    results: Sequence[Result],
    summary: Summary,
    workers: Workers,
    listener: Listener,
) -> Iterator[dict[str, bytes]]:
    under_way: deque[str] = deque()

    def tasks() -> Iterator[_Task]:
        for result in results:
            if task := _task(archive, result):
                under_way.append(result.id)
                yield task

    with listener.progress("Writing", len(results)) as step:
        for tables in workers.map(_tables, tasks()):
            match_id = under_way.popleft()
            step()
            if isinstance(tables, TaskFailure):
                summary.counts["failed"] += 1
                listener.warn(f"match {archive.describe(match_id)}: {tables.cause}")
            else:
                yield tables


def _task(archive: Archive, result: Result) -> _Task | None:
    """None for a match that has been removed meanwhile."""
    if not result.has_file:
        return _Task(result, None)
    with archive.transaction("DEFERRED"):
        if not archive.holds(result.id):
            return None
        return _Task(result, archive.rows(result.id), archive.filing(result.id).link)


def _tables(task: _Task) -> dict[str, bytes]:
    result, rows, link = task
    if rows:
        match = with_merged_names(from_rows(rows), result)
    else:
        sides = tuple(Side(coach=side.coach, team=side.team) for side in result.sides)
        no_figures = chart_game(result.game, "")  # Blood Bowl would count 0 casualties
        match = Match(format="", system=no_figures, sides=sides, rolls=())
    filing = {"season": result.season, "division": result.division, "round": result.round}
    facts = filing | {"match_id": result.id, "link": link}
    return export.tables(match, facts, result_columns(result))
