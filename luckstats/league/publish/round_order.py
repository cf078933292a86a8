"""The order in which a league's rounds were played."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median_low

from luckstats.league.filing import natural_order, round_key
from luckstats.luck.season.standings import Result

_KNOCKOUT_SIZES = {"2", "4", "8", "16", "32", "64", "128"}


def rounds(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Each round's matches, in the order that the rounds were played. Those in none come last.

    A round is dated by its middle match, and a series such as "Round 1", "Round 2" keeps to its
    numbers, so a postponed match moves nothing. Without dates, numbered rounds come first.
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
    numbered = []
    for series in _series(names):
        numbered += series
        if not _is_knockout(series):
            dates |= _in_step(series, dates)
    order = list(dict.fromkeys((*numbered, *names)))
    by_date = iter(sorted((name for name in order if name in dates), key=dates.__getitem__))
    order = [next(by_date) if name in dates else name for name in order]
    return {name: found[name] for name in (*order, "") if name in found}


def _series(names: Sequence[str]) -> list[list[str]]:
    """The numbered rounds, by the words before the number, and then by number."""
    series = defaultdict(list)
    for name in names:
        if number := re.search(r"\d", key := round_key(name)):
            series[key[: number.start()]].append(name)
    return [sorted(own, key=lambda name: natural_order(round_key(name))) for own in series.values()]


def _is_knockout(series: Sequence[str]) -> bool:
    """Such as "Last 16" and "Last 8", whose numbers count teams."""
    return all(set(re.findall(r"\d+", round_key(name))) <= _KNOCKOUT_SIZES for name in series)


def _in_step(series: Sequence[str], dates: Mapping[str, str]) -> dict[str, str]:
    """Dates for a whole series, none later than the next round's. Empty if it has none."""
    latest = max((dates[name] for name in series if name in dates), default="")
    in_step = {}
    for name in reversed(series if latest else ()):
        latest = in_step[name] = min(latest, dates.get(name, latest))
    return in_step
