"""Putting a division's rounds in order, by their dates and their numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from statistics import median_low

from luckstats.league.grouping import natural_order, round_key
from luckstats.luck.season.fixtures import Fixture
from luckstats.luck.season.standings import Result

_COUNTS_TEAMS = re.compile(r"\b(of|last|top) $")  # "Round of 16" comes before "Round of 8"
_NUMBERED = re.compile(r"(\D*)(\d+)(?: (?:st|nd|rd|th)\b)?(.*)")


def by_round(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Each round's matches, in the order that the rounds were played. Matches in no round are last.

    A round is dated by its middle match, so a postponed match moves nothing. Without dates,
    numbered rounds come first.
    """
    found = defaultdict(list)
    for result in results:
        found[result.round].append(result)
    names = [name for name in found if name]
    dates = {
        name: median_low(known)
        for name in names
        if (known := [result.date for result in found[name] if result.date])
    }
    dates |= _postponed(dates)
    numbered = []
    for series in _series(names):
        numbered += series
        dates |= _dates_for_the_undated(series, dates)
    order = list(dict.fromkeys((*numbered, *names)))
    by_date = iter(sorted((name for name in order if name in dates), key=dates.__getitem__))
    order = [next(by_date) if name in dates else name for name in order]
    return {name: found[name] for name in (*order, "") if name in found}


def fixtures_in_order(fixtures: Sequence[Fixture]) -> list[Fixture]:
    """Numbered rounds by their numbers, and then the rest as they were given."""
    names = list(dict.fromkeys(fixture.round for fixture in fixtures))
    order = [*chain.from_iterable(_series(names)), *names]
    return sorted(fixtures, key=lambda fixture: order.index(fixture.round))


def _series(names: Sequence[str]) -> Iterator[list[str]]:
    """The numbered rounds, grouped by the words before the number, and in order of number."""
    series = defaultdict(list)
    for name in sorted(names, key=lambda name: natural_order(round_key(name))):
        if parts := _NUMBERED.fullmatch(round_key(name)):
            series[parts[1]].append(name)
    for words, own in sorted(series.items(), key=lambda item: min(map(names.index, item[1]))):
        yield own[::-1] if _COUNTS_TEAMS.search(words) else own


def _postponed(dates: Mapping[str, str]) -> dict[str, str]:
    """A round that was played after the next one, with its neighbours in order, gets its date."""
    numbered = {
        (parts[1], int(parts[2]), parts[3]): name
        for name in dates
        if (parts := _NUMBERED.fullmatch(round_key(name))) and not _COUNTS_TEAMS.search(parts[1])
    }
    moved = {}
    for (before, number, after), name in numbered.items():
        near = [numbered.get((before, number + step, after)) for step in (-1, 1, 2)]
        near_dates = [dates[each] for each in near if each]
        if (following := near[1]) and near_dates == sorted(near_dates):
            moved[name] = min(dates[name], dates[following])
    return moved


def _dates_for_the_undated(series: Sequence[str], dates: Mapping[str, str]) -> dict[str, str]:
    """An undated round gets the date of the next round that has one, or the series' latest."""
    date = max((dates[name] for name in series if name in dates), default="")
    filled = {}
    for name in reversed(series if date else ()):
        date = filled[name] = dates.get(name, date)
    return filled
