"""Putting the results that have no file into the site's cached lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from luckstats.luck.season.standings import Result
from luckstats.report.site import matches, tables
from luckstats.report.site.shared import ListName, ReadLines


def with_their_lines(
    cached: ReadLines, stored: Sequence[Result], without_file: Sequence[Result]
) -> ReadLines:
    """Each has no date, so it follows the last match of its round, division, season or game."""
    if not without_file:
        return cached
    last: dict[tuple[str, ...], int] = {}
    counts: defaultdict[str, int] = defaultdict(int)
    for result in stored:
        counts[result.game] += 1
        last |= dict.fromkeys(_groups(result), counts[result.game])
    added: defaultdict[str, defaultdict[int, list[bytes]]] = defaultdict(lambda: defaultdict(list))
    for result in without_file:
        after = next((last[group] for group in _groups(result) if group in last), 0)
        lines = (*matches.lines_without_file(result, (0, "")), *tables.lines_without_file(result))
        for line in lines:
            is_search = line.list == ListName.SEARCH.of(ListName.MATCHES)  # it has every game's
            added[line.list][len(stored) if is_search else after].append(line.text)

    def read(name: str) -> Iterator[bytes]:
        own: dict[int, list[bytes]] = added.get(name, {})
        yield from own.get(0, ())
        for number, line in enumerate(cached(name), 1):
            yield line
            yield from own.get(number, ())

    return read


def _groups(result: Result) -> list[tuple[str, ...]]:
    whole = (result.game, result.season, result.division, result.round)
    return [whole, whole[:3], whole[:2], whole[:1]]
