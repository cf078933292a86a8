"""The audit of replays, folders and archives."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from luckstats.errors import LuckstatsError
from luckstats.league import tallies
from luckstats.league.archive.cache import DamagedCacheError
from luckstats.league.archive.store import Archive
from luckstats.league.collection import collect
from luckstats.league.intake.reading import Summary
from luckstats.league.intake.sources import Given
from luckstats.league.listener import Listener
from luckstats.league.settings import Settings
from luckstats.luck.audit import Audit, audit
from luckstats.luck.audit.evidence import Evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.single_look import NamedMatch
from luckstats.workers import TaskFailure, Workers


def audit_paths(
    paths: Sequence[Path | Given],
    workers: Workers,
    listener: Listener,
    *,
    game: str | None = None,
    unfetched: Sequence[str] = (),
) -> tuple[Audit, Summary]:
    with collect(paths, workers, listener, game) as found, found.archive.transaction("DEFERRED"):
        ids = found.archive.ids()
        ledger = _ledger(found.archive, ids, found.settings, workers)

        def named(place: int) -> NamedMatch:
            return NamedMatch(ids[place], found.archive.describe(ids[place]))

        return audit(ledger, [*unfetched, *found.unread], named), found.summary


def _ledger(archive: Archive, ids: Sequence[str], settings: Settings, workers: Workers) -> Ledger:
    def filled(evidence: Iterator[bytes]) -> Ledger:
        ledger = Ledger(settings.rename)
        ledger.add(map(Evidence.from_bytes, evidence))
        return ledger

    if tallies.are_complete(archive):
        with suppress(DamagedCacheError):
            return filled(archive.cache.evidence(ids))
    return filled(_from_the_rolls(archive, ids, workers))


def _from_the_rolls(archive: Archive, ids: Sequence[str], workers: Workers) -> Iterator[bytes]:
    made = workers.map(tallies.of_rows, map(archive.rows, ids))
    for match_id, tallied in zip(ids, made, strict=True):
        if isinstance(tallied, TaskFailure):
            raise LuckstatsError(f"match {archive.describe(match_id)}: {tallied.cause}")
        yield tallied.evidence
