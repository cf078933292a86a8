"""A site's audit, carried on from saved sums so that one more match costs little."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Protocol

from luckstats.luck.analysis import Analysis
from luckstats.luck.audit import audit
from luckstats.luck.audit.counting import evidence_of
from luckstats.luck.audit.evidence import Evidence
from luckstats.luck.audit.ledger import BATCH, Ledger, Rename
from luckstats.report.audit import audit_json, audit_page
from luckstats.report.audit.summary import standing_finding

Stamped = Sequence[tuple[str, object]]
"""Matches' ids in order of date, each with a stamp that changes when the match or its names do."""

_MEMO = "audit"


class Cache(Protocol):
    def evidence(self, ids: Sequence[str], /) -> Iterable[bytes]: ...
    def memo(self, name: str, /) -> bytes | None: ...
    def set_memo(self, name: str, value: bytes, /) -> None: ...


def stored_evidence(analysis: Analysis) -> bytes:
    return evidence_of(analysis).to_bytes()


def site_files(
    cache: Cache,
    rename: Rename,
    matches: Stamped,
    league: str | None = None,
    unread: Sequence[str] = (),
) -> tuple[str, dict[str, bytes]]:
    """The audit's line for the index, and its files by their paths in the site."""
    result = audit(running_ledger(cache, rename, matches), unread)
    return standing_finding(result), {
        "audit.html": audit_page(result, site_root="", league=league),
        "tables/audit.json": json.dumps(audit_json(result), allow_nan=False).encode(),
    }


def running_ledger(cache: Cache, rename: Rename, matches: Stamped) -> Ledger:
    """The saved sums stop short of the latest matches, where a late upload is likely to fall."""
    ledger = _saved_ledger(cache, rename, matches)
    if ledger is None:
        cache.set_memo(_MEMO, b"")  # it may name the coaches of a match that was removed
        ledger = Ledger(rename)
    settled = (len(matches) // BATCH - 1) * BATCH
    if settled > ledger.added:
        _carry_on(ledger, cache, matches[:settled])
        label = json.dumps([settled, _digest(matches[:settled])]).encode()
        cache.set_memo(_MEMO, label + b"\n" + ledger.to_bytes())
    _carry_on(ledger, cache, matches)
    return ledger


def _carry_on(ledger: Ledger, cache: Cache, matches: Stamped) -> None:
    for start in range(ledger.added, len(matches), BATCH):
        ids = [match_id for match_id, _ in matches[start : start + BATCH]]
        ledger.add(map(Evidence.from_bytes, cache.evidence(ids)))


def _saved_ledger(cache: Cache, rename: Rename, matches: Stamped) -> Ledger | None:
    """None unless it was made from the very matches that these start with."""
    label, _, sums = (cache.memo(_MEMO) or b"").partition(b"\n")
    try:
        count, digest = json.loads(label)
        return Ledger.from_bytes(sums, rename) if digest == _digest(matches[:count]) else None
    except (ValueError, zlib.error):  # there is none, or it is damaged
        return None


def _digest(matches: Stamped) -> str:
    return hashlib.sha256(repr(list(map(tuple, matches))).encode()).hexdigest()
