"""A chart: dice, how they are read, and what each result leads to."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from luckstats.model import Odds, Outcome

Reading = Literal["sum", "digits", "contest"]
Parameters = tuple[tuple[str, str], ...]

REST = "rest"

_NUMBER = r"(-?\d{1,4})"
_SPAN = re.compile(rf"{_NUMBER}?\s*(\.\.|to|-|\u2013|\+)\s*{_NUMBER}?")
_FAR = 10_000


class ChartError(ValueError):
    """A chart, or the values that a row gives it, make no sense."""


class ChartEntry(NamedTuple):
    """One line of a chart. Several lines may give the same outcome."""

    on: str
    """Results such as "2, 5..7", the name of a parameter, or "rest"."""
    name: str
    score: int | None
    then: str | None
    then_by_opponent: bool = False
    ends_turn: bool | None = None
    """Whether the other side is next, after any follow-ups. None leaves that as it stood."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Chart:
    name: str
    about: str
    dice: int
    """How many are written on a row. In a contest the second half are the opponent's."""
    read: Reading
    lines: tuple[ChartEntry, ...]
    takes_modifier: bool = False
    parameters: tuple[str, ...] = ()
    pools_without_parameters: bool = False
    aliases: tuple[str, ...] = ()
    at_least: bool = False
    """Whether a lone number given for a parameter means that number or more."""
    with_more_dice: tuple["Chart", ...] = ()
    """The same chart for each other number of dice that a row may throw on it."""

    @property
    def scored(self) -> bool:
        return any(line.score is not None for line in self.lines)

    def total(self, dice: tuple[int, ...]) -> int:
        if self.read == "digits":
            return int("".join(map(str, dice)))
        if self.read == "contest":
            return sum(dice[: self.dice // 2]) - sum(dice[self.dice // 2 :])
        return sum(dice)


class Table(NamedTuple):
    """A chart with a row's modifier and parameters filled in."""

    lines: dict[int, ChartEntry]
    """By unmodified total."""
    odds: Odds | None


@lru_cache(maxsize=4096)
def table(chart: Chart, modifier: int = 0, parameters: Parameters = ()) -> Table:
    if not chart.lines:
        return Table({}, None)
    values = dict(parameters)
    results = {line: values.get(line.on, line.on) for line in chart.lines if line.on != REST}
    spans = [(span, line) for line, listed in results.items() for span in parse_results(listed)]
    rest = [line for line in chart.lines if line.on == REST]
    modified = {total: total + modifier for total in _ways(chart)}
    if modifier and not rest:  # off either end of the chart counts as that end
        lowest = min((span.start for span, _ in spans), default=-_FAR)
        highest = max((span.stop - 1 for span, _ in spans), default=_FAR)
        modified = {total: min(max(result, lowest), highest) for total, result in modified.items()}

    possible = sorted(set(modified.values()))
    covered: dict[ChartEntry, set[int]] = {line: set() for line in results}
    for span, line in dict.fromkeys(spans):
        within = possible[bisect_left(possible, span.start) : bisect_left(possible, span.stop)]
        if not within and not chart.takes_modifier:
            raise ChartError(f'no throw can give the results "{results[line][:200]}"')
        covered[line].update(within)
    lines_of: dict[int, list[ChartEntry]] = {}
    for line, within_line in covered.items():
        for result in within_line:
            lines_of.setdefault(result, []).append(line)

    lines = {}
    for total, result in modified.items():
        found = lines_of.get(result, rest)
        if len(found) != 1:
            outcomes = " and ".join(line.name for line in found) or "no outcome"
            raise ChartError(f"the result {result} has {outcomes}")
        lines[total] = found[0]
    return Table(lines, _odds(chart, lines, modifier, parameters) if chart.scored else None)


def ways_by_outcome(chart: Chart, lines: dict[int, ChartEntry]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for total, ways in _ways(chart).items():
        counts[lines[total].name] += ways
    return counts


def parse_results(text: str) -> list[range]:
    """ "2, 5..7, 9+", "11-26" or "none"."""
    parts = [] if text.strip().lower() == "none" else text.lower().split(",")
    spans = [_span(part.strip()) for part in parts]
    if not all(spans):
        raise ChartError(f'"{text[:40]}" is no list of results, such as "3" or "11..26, 31"')
    return spans


def _span(text: str) -> range:
    if re.fullmatch(_NUMBER, text):
        return range(int(text), int(text) + 1)
    if (found := _SPAN.fullmatch(text)) and (found[1] or found[3]):
        return range(int(found[1] or -_FAR), int(found[3] or _FAR) + 1)
    return range(0)


@lru_cache(maxsize=1024)
def _ways(chart: Chart) -> Counter[int]:
    return Counter(map(chart.total, product(range(1, 7), repeat=chart.dice)))


def _odds(
    chart: Chart, lines: dict[int, ChartEntry], modifier: int, parameters: Parameters
) -> Odds:
    ways = ways_by_outcome(chart, lines)
    scores = {line.name: line.score or 0 for line in chart.lines}
    outcomes = (
        Outcome(name, scores[name], ways[name]) for name in sorted(scores, key=scores.__getitem__)
    )
    parts = [f"{name} {value}" for name, value in parameters]
    if modifier:
        parts.insert(0, f"{modifier:+}")
    return Odds(", ".join(parts) or "Plain", tuple(outcomes))
