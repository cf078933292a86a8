"""Gathering replays, folders and archives for an audit."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from luckstats.errors import ReadError
from luckstats.league import archive as archives
from luckstats.league import settings as league_settings
from luckstats.league.archive import Archive, open_archive
from luckstats.league.identity import identify
from luckstats.league.intake import Listener, take_in
from luckstats.league.placement import Status
from luckstats.league.rows import from_rows
from luckstats.luck.analysis import Analysis
from luckstats.luck.audit import Audit, audit
from luckstats.luck.audit.counting import evidence_of
from luckstats.luck.audit.ledger import Ledger
from luckstats.workers import Workers


def audit_paths(
    paths: Sequence[Path], workers: Workers, listener: Listener, *, game: str | None = None
) -> tuple[Audit, Counter[Status]]:
    """Everything goes through a scratch archive, which counts a match once and sorts by date."""
    stored = [archive for path in paths if (archive := archive_at(path))]
    counts: Counter[Status] = Counter()
    with (
        tempfile.TemporaryDirectory(prefix="luckstats-") as scratch,
        open_archive(Path(scratch, archives.FILE_NAME), create=True) as gathered,
    ):
        for path in stored:
            try:
                _copy(path, gathered)
            except ReadError as error:
                listener.warn(str(error))
                counts["failed"] += 1
        unread = (path for path in paths if path not in stored)  # a site's folder can hold replays
        counts += take_in(gathered, unread, workers, listener, game)
        ledger = Ledger(league_settings.parse(gathered.get("league")).rename)
        ledger.add(evidence_of(Analysis(from_rows(gathered.rows(id)))) for id in gathered.ids())
    return audit(ledger), counts


def archive_at(path: Path) -> Path | None:
    """The archive that this path is, or that it holds as a site's folder."""
    file = path / archives.FILE_NAME if path.is_dir() else path
    try:
        if file.is_file():
            with file.open("rb") as opened:
                return file if opened.read(len(archives.SIGNATURE)) == archives.SIGNATURE else None
    except OSError:
        pass  # reading it as a replay will name the cause
    return None


def _copy(path: Path, gathered: Archive) -> None:
    with open_archive(path) as archive:
        if not gathered.ids():  # whole, so that what its admin removed stays out
            archive.copy_to(gathered)
            return
        with archive.transaction("DEFERRED"), gathered.transaction():
            gathered.set("league", gathered.get("league") or archive.get("league"))
            for match_id in archive.ids():
                rows = archive.rows(match_id)
                source = archive.source(match_id)._replace(typed=False)  # it corrects nothing
                gathered.add(source, identify(from_rows(rows)), rows, ())
