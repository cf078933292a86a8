"""What is worked out once from each match's rolls, as the archive caches it."""

import json
from collections import Counter
from dataclasses import asdict, astuple
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import luckstats
from luckstats.games.catalogue import stored_game
from luckstats.league.archive.cache import Tallied
from luckstats.league.archive.checksums import checksum
from luckstats.league.archive.rows import Rows, definition_of, from_rows, odds_of
from luckstats.league.archive.store import Archive
from luckstats.luck.analysis import Analysis, Verdict
from luckstats.luck.audit.evidence import evidence_of
from luckstats.luck.figure import Rarity
from luckstats.luck.review import Habit, PointKind
from luckstats.luck.season.pooled import (
    MatchTally,
    RollKey,
    SideHabits,
    SideTally,
    SwingSummary,
    match_tally,
)
from luckstats.model import Concession, Match, Side
from luckstats.report.match import method

_SOURCE = {".py", ".html", ".css", ".js", ".json", ".md", ".toml"}
_SIDE_FIELDS = tuple(Side.__dataclass_fields__)


@cache
def source_hash() -> str:
    """A hash of the source of luckstats, with its templates and fitted numbers."""
    # In a checkout the method, which match pages quote, is outside the package.
    files = sorted({*Path(luckstats.__file__).parent.rglob("*"), method.METHOD_FILE})
    return checksum(None, b"".join(file.read_bytes() for file in files if file.suffix in _SOURCE))


def are_complete(archive: Archive) -> bool:
    """Whether every match has a tally that is up to date."""
    return (
        archive.cache.input_hash("tallies") == source_hash() and not archive.cache.without_tally()
    )


def expire(archive: Archive) -> None:
    """Empty a cache that another version of luckstats made. The next `publish` fills it again."""
    if archive.cache.input_hash("tallies") != source_hash():
        clear(archive)


def clear(archive: Archive) -> None:
    with archive.transaction():
        archive.cache.clear()
        archive.cache.set("tallies", source_hash())


def of(match: Match) -> Tallied:
    analysis = Analysis(match)
    return Tallied(pack(match_tally(analysis)), evidence_of(analysis).to_bytes())


def of_rows(rows: Rows) -> Tallied:
    return of(from_rows(rows))


def pack(tally: MatchTally) -> bytes:
    match = tally.match
    odds = list(dict.fromkeys(throw.odds for side in tally.sides for throw in side.judged))
    numbers = {each: number for number, each in enumerate(odds)}

    def packed(side: SideTally) -> list[Any]:
        judged = [(t.kind, t.player, numbers[t.odds], t.outcome, n) for t, n in side.judged.items()]
        return [judged, *side[1:]]

    fields = {
        "format": match.format,
        "game": (match.game, match.system.title, [die.name for die in match.system.dice]),
        "people": [astuple(side) for side in match.sides],
        "competition": match.competition,
        "date": match.date and match.date.isoformat(),
        "test_game": match.test_game,
        "conceded": match.conceded,
        "verdict": tally.verdict and asdict(tally.verdict),
        "finding": tally.finding and asdict(tally.finding),
        "worth": tally.worth,
        "odds": list(map(definition_of, odds)),
        "sides": list(map(packed, tally.sides)),
        "habits": [
            ({kind: astuple(habit) for kind, habit in counts.items()}, shown)
            for counts, shown in tally.habits
        ],
    }
    return json.dumps(fields, separators=(",", ":")).encode()


def unpack(packed: bytes) -> MatchTally:
    fields = json.loads(packed)
    odds = list(map(odds_of, fields["odds"]))

    def side(
        judged: list[Any], ended: dict[str, int], pools: dict[str, list[int]], *rest: int
    ) -> SideTally:
        throws = {RollKey(kind, who, odds[at], outcome): n for kind, who, at, outcome, n in judged}
        counts = {die: tuple(faces) for die, faces in pools.items()}
        return SideTally(Counter(throws), Counter(ended), counts, *rest)

    def habits(counts: dict[str, list[int]], shown: list[str]) -> SideHabits:
        by_kind = {PointKind(kind): Habit(*habit) for kind, habit in counts.items()}
        return SideHabits(by_kind, tuple(map(PointKind, shown)))

    conceded = fields["conceded"]
    match = Match(
        format=fields["format"],
        system=stored_game(*fields["game"]),
        sides=tuple(
            Side(**dict(zip(_SIDE_FIELDS, each, strict=True))) for each in fields["people"]
        ),
        rolls=(),
        events=() if conceded is None else (Concession(side=conceded, after=0),),
        competition=fields["competition"],
        date=fields["date"] and datetime.fromisoformat(fields["date"]),
        test_game=fields["test_game"],
    )
    return MatchTally(
        match,
        tuple(side(*each) for each in fields["sides"]),
        fields["verdict"] and Verdict(**fields["verdict"]),
        fields["worth"] and SwingSummary(*fields["worth"]),
        tuple(habits(*each) for each in fields["habits"]),
        fields["finding"] and Rarity(**fields["finding"]),
    )
