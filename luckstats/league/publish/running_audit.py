"""A site's audit, carried on from saved sums so that one more match costs little."""

import json
from collections.abc import Sequence

from luckstats.league.archive.cache import Cache
from luckstats.league.archive.checksums import checksum
from luckstats.luck.audit import audit
from luckstats.luck.audit.evidence import Evidence
from luckstats.luck.audit.ledger import BATCH, Ledger, Rename
from luckstats.luck.audit.single_look import NamedMatch
from luckstats.report.addresses import match_path
from luckstats.report.audit import audit_json, audit_page
from luckstats.report.audit.summary import match_of_finding, standing_finding
from luckstats.report.site.index import AuditLine

Matches = Sequence[tuple[str, str]]
"""Each match's id and input hash, in order of date."""


def site_files(
    cache: Cache,
    rename: Rename,
    matches: Matches,
    league: str | None = None,
    unread: Sequence[str] = (),
    *,
    match_pages: bool = False,
) -> tuple[AuditLine, dict[str, bytes]]:
    """The audit's line for the index, and its files by their paths in the site."""

    def named(place: int) -> NamedMatch:
        """The match, named by its id alone: a site is public, and a file's name may be private."""
        match_id, _ = matches[place]
        return NamedMatch(match_id, match_id, match_path(match_id) if match_pages else "")

    result = audit(_ledger(cache, rename, matches), unread, named)
    return AuditLine(standing_finding(result), match_of_finding(result)), {
        "audit.html": audit_page(result, site_root="", league=league),
        "tables/audit.json": json.dumps(audit_json(result), allow_nan=False).encode(),
    }


def _ledger(cache: Cache, rename: Rename, matches: Matches) -> Ledger:
    """The saved sums stop short of the latest matches, where a late upload is likely to fall."""
    sums = cache.value("audit")
    ledger = Ledger.from_bytes(sums, rename) if sums else Ledger(rename)
    if cache.input_hash("audit") != checksum(matches[: ledger.added]):
        cache.set("audit", "")  # the sums may name the coaches of a match that was removed
        ledger = Ledger(rename)
    settled = (len(matches) // BATCH - 1) * BATCH
    if settled > ledger.added:
        _add_the_rest(ledger, cache, matches[:settled])
        cache.set("audit", checksum(matches[:settled]), ledger.to_bytes())
    _add_the_rest(ledger, cache, matches)
    return ledger


def _add_the_rest(ledger: Ledger, cache: Cache, matches: Matches) -> None:
    for start in range(ledger.added, len(matches), BATCH):
        ids = [match_id for match_id, _ in matches[start : start + BATCH]]
        ledger.add(map(Evidence.from_bytes, cache.evidence(ids)))
