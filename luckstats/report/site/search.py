"""What the search box looks through. It is scripts, since a page opened from disk can't fetch."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise

from luckstats.report.addresses import search_path
from luckstats.report.site.paging import PAGE_BYTES, chunks
from luckstats.report.site.shared import Line, List


def line(sort: List, order: tuple[float, str], name: str, detail: str, path: str) -> Line:
    return Line(List.SEARCH.of(sort), *order, json.dumps([name, detail, path]).encode())


def files(lines: Callable[[str], Iterable[bytes]]) -> Iterator[tuple[str, bytes]]:
    """Each names the next, so that no page needs to know how many there are."""
    sorts = (List.COACHES, List.TEAMS, List.MATCHES)
    parts = (chunks(lines(List.SEARCH.of(sort)), PAGE_BYTES, PAGE_BYTES) for sort in sorts)
    every: Iterator[list[bytes]] = chain.from_iterable(parts)
    for number, (part, following) in enumerate(pairwise(chain([next(every, [])], every, [[]])), 1):
        onward = json.dumps(search_path(number + 1) if following else None).encode()
        yield search_path(number), b"luckstatsSearch([%s],%s)" % (b",".join(part), onward)
