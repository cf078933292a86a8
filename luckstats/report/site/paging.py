"""Cutting a long list into pages and search files that stay small."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from markupsafe import Markup

from luckstats.report.addresses import part_path, search_path
from luckstats.report.site.shared import ListLine, ListName, ReadLines, Site, joined

PAGE_BYTES = 300_000

_PAGE_ROWS = 500
_MOST_LINKS = 30


class ListStart(NamedTuple):
    """As much of a list as its own page has room for, and links to the pages with all of it."""

    rows: Markup
    shown: int
    total: int
    links: list[tuple[str, str]]


class Listing(NamedTuple):
    """A table's rows, and what its numbered pages are called."""

    table: str
    """The macro of tables.html that draws it."""
    title: str
    home: str
    """The path that the numbered pages' paths are made from."""
    rows: Sequence[bytes]
    columns: Sequence[str] = ()

    def paged(
        self, site: Site, room: int, *, from_the_end: bool = False
    ) -> tuple[ListStart, dict[str, bytes]]:
        """The list's start and its numbered pages by path.

        `from_the_end` shows the last rows first. Page 1 then stays as it is when more come.
        """
        step = -1 if from_the_end else 1
        first = first_rows(self.rows[::step], room)
        parts = list(chunks(self.rows, PAGE_BYTES)) if len(first) < len(self.rows) else []
        pages, links, start = {}, [], 1
        for number, rows in enumerate(parts, 1):
            span = f"{start:,}\u2013{start + len(rows) - 1:,}"
            start += len(rows)
            links.append((span, self._path(number)))
            pages[self._path(number)] = site.page(
                "list",
                f"{self.title}, {span}",
                table=self.table,
                is_plain=self.table == "sessions",
                columns=self.columns,
                rows=joined(rows[::step]),
                previous=number > 1 and self._path(number - 1),
                next=number < len(parts) and self._path(number + 1),
            )
        return ListStart(joined(first), len(first), len(self.rows), thinned(links)), pages

    def _path(self, number: int) -> str:
        return part_path(self.home, self.table, number)


def first_rows(rows: Sequence[bytes], room: int) -> list[bytes]:
    return next(chunks(rows, room), [])


def chunks(rows: Iterable[bytes], room: int, most: int = _PAGE_ROWS) -> Iterator[list[bytes]]:
    """The rows in chunks of up to `room` bytes and `most` rows, but at least one row."""
    chunk: list[bytes] = []
    size = 0
    for row in rows:
        if chunk and (size + len(row) > room or len(chunk) == most):
            yield chunk
            chunk, size = [], 0
        chunk.append(row)
        size += len(row)
    if chunk:
        yield chunk


def thinned(links: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """An even sample of the links, with the last. Other pages are reached from their neighbours."""
    return links[: -1 : len(links) // _MOST_LINKS + 1] + links[-1:]


def search_line(
    among: ListName, order: tuple[float, str], name: str, detail: str, path: str
) -> ListLine:
    return ListLine(ListName.SEARCH.of(among), *order, json.dumps([name, detail, path]).encode())


def search_files(lines: ReadLines) -> Iterator[tuple[str, bytes]]:
    """What the search box looks through: scripts, since a page opened from disk can't fetch.

    Each names the next, so that no page needs to know how many there are.
    """
    names = (ListName.COACHES, ListName.TEAMS, ListName.MATCHES)
    parts = (chunks(lines(ListName.SEARCH.of(name)), PAGE_BYTES, PAGE_BYTES) for name in names)
    every: Iterator[list[bytes]] = chain.from_iterable(parts)
    for number, (part, following) in enumerate(pairwise(chain([next(every, [])], every, [[]])), 1):
        onward = json.dumps(search_path(number + 1) if following else None).encode()
        yield search_path(number), b"luckstatsSearch([%s],%s)" % (b",".join(part), onward)
