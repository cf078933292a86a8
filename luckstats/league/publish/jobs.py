"""The pages that workers render. A job carries all that it needs, so they share no disk."""

from collections.abc import Sequence
from typing import NamedTuple

from luckstats.games import plain
from luckstats.league import tallies
from luckstats.league.archive.rows import Rows, from_rows
from luckstats.league.publish.results import with_merged_names
from luckstats.luck.analysis import Analysis
from luckstats.luck.season.standings import Result
from luckstats.report.addresses import card_path, match_path
from luckstats.report.site import coach
from luckstats.report.site.records import Records
from luckstats.report.site.shared import ListLine, Site

Appearance = tuple[Result, int]
"""A match, and the side that a coach played in it."""


class Rendered(NamedTuple):
    files: dict[str, bytes]
    lines: Sequence[ListLine] = ()


class MatchJob(NamedTuple):
    league: str
    address: str
    result: Result
    rows: Rows
    link: str

    def run(self) -> Rendered:
        from luckstats.report.card.layout import card
        from luckstats.report.match.page import match_page

        analysis = Analysis(with_merged_names(from_rows(self.rows), self.result))
        path, picture = match_path(self.result.id), card_path(self.result.id)
        page = match_page(
            analysis,
            site_root="../",
            league=self.league,
            page_url=self.address + path if self.address else None,
            card_url=self.address + picture if self.address else None,
            source_link=self.link or None,
            result=self.result,
        )
        cards = {picture: card(analysis, self.result)} if self.address else {}
        return Rendered(cards | {path: page})


class CoachPage(NamedTuple):
    """A coach's own page, or one of the numbered ones."""

    name: str
    appearances: Sequence[Appearance]
    parts: Sequence[int]
    """How many matches each numbered page has. Empty if the coach's own page lists them all."""
    number: int = 0
    records: Records | None = None

    @property
    def listed(self) -> int:
        """How many of the latest matches it lists roll by roll."""
        if any(result.game == plain.NAME for result, _ in self.appearances[:1]):
            return 0
        return len(self.appearances) if self.number else part_sizes(self.appearances[::-1])[0]


class CoachJob(NamedTuple):
    site: Site
    path: str
    page: CoachPage
    tallies: Sequence[bytes]
    rows: dict[str, Rows]
    """The rows of the matches that are listed roll by roll, by id."""

    def run(self) -> Rendered:
        name, appearances, parts, number, records = self.page
        played = []
        for (result, side), packed in zip(appearances, self.tallies, strict=True):
            tally, rows = tallies.unpack(packed), self.rows.get(result.id)
            named = tally._replace(match=with_merged_names(tally.match, result))
            played.append(
                coach.CoachMatch(result, side, named, rows and from_rows(rows, positions=False))
            )
        if number:
            first, last = sum(parts[: number - 1]) + 1, number == len(parts)
            page = coach.earlier_page(self.site, name, played, number, first, last=last)
            return Rendered({self.path: page})
        page, lines = coach.page_and_lines(self.site, name, played, parts, records)
        return Rendered({self.path: page}, lines)


def run(job: MatchJob | CoachJob) -> Rendered:
    return job.run()


def part_sizes(appearances: Sequence[Appearance]) -> list[int]:
    """How many matches go on each page, filling them from the first."""
    sizes, rolls = [0], 0
    for result, side in appearances:
        rolls += result.sides[side].rolls
        if sizes[-1] and (rolls > coach.MOST_ROLLS or sizes[-1] == coach.MOST_MATCHES):
            sizes.append(0)
            rolls = result.sides[side].rolls
        sizes[-1] += 1
    return sizes
