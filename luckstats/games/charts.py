"""A chart: dice, how they are read, and what each result leads to."""

import math
import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from luckstats.games import plain
from luckstats.model import Odds, Outcome

Reading = Literal["sum", "digits", "contest", "successes"]
Parameters = tuple[tuple[str, str], ...]

REST = "rest"
DOUBLES = "doubles"

_NUMBER = r"(-?\d{1,4})"
_SPAN = re.compile(rf"{_NUMBER}?\s*(\.\.|to|-|\u2013|\+)\s*{_NUMBER}?")
_FAR = 10_000


class ChartError(ValueError):
    """A chart, or the values that a row gives it, make no sense."""


class Bonus(NamedTuple):
    """What an outcome adds to the next throw on any of some charts."""

    amount: int
    charts: tuple[str, ...]
    for_opponent: bool = False


class ChartEntry(NamedTuple):
    """One line of a chart. Several lines may give the same outcome."""

    on: str
    """Results such as "2, 5..7", the name of a parameter, "doubles" or "rest"."""
    name: str
    score: int | None
    then: str | None
    then_by_opponent: bool = False
    ends_turn: bool | None = None
    """Whether the other side is next, after any follow-ups. None leaves that as it stood."""
    points: int = 0
    """What this line puts on the scoreboard."""
    points_for_opponent: bool = False
    points_unless: str = ""
    """What can take the points away without showing in the dice."""
    bonus: Bonus | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Chart:
    name: str
    about: str
    dice: int
    """How many dice are written on a row. In a contest the second half are the opponent's."""
    sides: int = 6
    """How many sides each die has."""
    read: Reading
    success: str = ""
    """For a chart that counts successes: the faces that succeed, or the name of a parameter."""
    lines: tuple[ChartEntry, ...]
    takes_modifier: bool = False
    parameters: tuple[str, ...] = ()
    pools_without_parameters: bool = False
    usual: Parameters = ()
    """What the scoreboard takes the parameters to be, where no row has given them."""
    aliases: tuple[str, ...] = ()
    at_least: bool = False
    """Whether a lone number given for a parameter means that number or more."""
    with_more_dice: tuple["Chart", ...] = ()
    """The same chart for each other number of dice that a row may throw on it."""

    @property
    def scored(self) -> bool:
        return any(line.score is not None for line in self.lines)

    @property
    def die(self) -> str:
        return f"d{self.sides}"

    @property
    def gives_points(self) -> bool:
        return any(line.points for line in self.lines)

    @property
    def names_doubles(self) -> bool:
        return any(map(self.is_for_doubles, self.lines))

    def is_for_doubles(self, line: ChartEntry) -> bool:
        return line.on.partition(" ")[0] == DOUBLES and line.on not in self.parameters

    def with_dice(self, count: int) -> "Chart":
        """The chart for that many dice, if a row may throw them. Otherwise itself."""
        return next((size for size in self.with_more_dice if size.dice == count), self)

    def total(self, dice: tuple[int, ...], parameters: Parameters = ()) -> int:
        if self.read == "digits":
            return int("".join(map(str, dice)))
        if self.read == "contest":
            return sum(dice[: self.dice // 2]) - sum(dice[self.dice // 2 :])
        if self.read == "successes":
            return sum(map(_successful_faces(self, parameters).__contains__, dice))
        return sum(dice)

    def line(
        self,
        dice: tuple[int, ...],
        modifier: int = 0,
        parameters: Parameters = (),
        total: int | None = None,
    ) -> ChartEntry | None:
        """What a throw gives, if that is known. A `total` stands in for the dice."""
        if not self.lines or (self.parameters and not parameters):
            return None
        filled = table(self, modifier, parameters)
        if double := filled.doubles.get(_doubled_face(dice)):
            return double
        return filled.lines[total or self.total(dice, parameters)]


class Table(NamedTuple):
    """A chart with a row's modifier and parameters filled in."""

    lines: dict[int, ChartEntry]
    """By unmodified total."""
    doubles: dict[int, ChartEntry]
    """By the face that is doubled. These come before the totals."""
    ways: Counter[ChartEntry]
    """How many of the equally likely throws give each line."""
    odds: Odds | None


@lru_cache(maxsize=4096)
def table(chart: Chart, modifier: int = 0, parameters: Parameters = ()) -> Table:
    if not chart.lines:
        return Table({}, {}, Counter(), None)
    doubles = _lines_by_doubled_face(chart)
    totals, ways = Counter[int](), Counter[ChartEntry]()
    if doubles or chart.read == "digits":
        for dice in product(range(1, chart.sides + 1), repeat=chart.dice):
            if double := doubles.get(_doubled_face(dice)):
                ways[double] += 1
            else:
                totals[chart.total(dice, parameters)] += 1
    else:
        totals.update(_ways_by_total(chart, parameters))
    lines = _lines_by_total(chart, list(totals), modifier, parameters)
    for total, line in lines.items():
        ways[line] += totals[total]
    odds = _odds(chart, ways, modifier, parameters) if chart.scored else None
    return Table(lines, doubles, ways, odds)


def _lines_by_total(
    chart: Chart, totals: list[int], modifier: int, parameters: Parameters
) -> dict[int, ChartEntry]:
    values = dict(parameters)
    listing = (line for line in chart.lines if line.on != REST and not chart.is_for_doubles(line))
    results = {line: values.get(line.on, line.on) for line in listing}
    spans = [(span, line) for line, listed in results.items() for span in parse_results(listed)]
    rest = [line for line in chart.lines if line.on == REST]
    modified = {total: total + modifier for total in totals}
    if modifier and not rest:  # off either end of the chart counts as that end
        lowest = min((span.start for span, _ in spans), default=-_FAR)
        highest = max((span.stop - 1 for span, _ in spans), default=_FAR)
        modified = {total: min(max(result, lowest), highest) for total, result in modified.items()}

    possible = sorted(set(modified.values()))
    covered: dict[ChartEntry, set[int]] = {line: set() for line in results}
    for span, line in dict.fromkeys(spans):
        within = possible[bisect_left(possible, span.start) : bisect_left(possible, span.stop)]
        # A modifier, or a larger handful, may reach what this throw cannot.
        if not within and not chart.takes_modifier and chart.read != "successes":
            but = " but a double, which has its own line," if chart.names_doubles else ""
            raise ChartError(f'no throw{but} can give the results "{results[line][:200]}"')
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
    return lines


def _lines_by_doubled_face(chart: Chart) -> dict[int, ChartEntry]:
    """A line such as "doubles 6" comes before one for any doubles."""
    named: dict[int, ChartEntry] = {}
    any_face: dict[int, ChartEntry] = {}
    for line in filter(chart.is_for_doubles, chart.lines):
        listed = line.on.removeprefix(DOUBLES).strip()
        lines = named if listed else any_face
        for face in _faces(chart, listed or "1.."):
            if face in lines:
                raise ChartError(f"a double {face} has {lines[face].name} and {line.name}")
            lines[face] = line
    return any_face | named


def _doubled_face(dice: tuple[int, ...]) -> int:
    """The highest face that two or more of the dice show, or 0."""
    return max((face for face in dice if dice.count(face) > 1), default=0)


def _faces(chart: Chart, listed: str) -> list[int]:
    spans = parse_results(listed)
    faces = [face for face in range(1, chart.sides + 1) if any(face in span for span in spans)]
    if not faces:
        raise ChartError(f'a {chart.die} cannot show "{listed[:40]}"')
    return faces


def _successful_faces(chart: Chart, parameters: Parameters) -> list[int]:
    listed = dict(parameters).get(chart.success, chart.success)
    return _faces(chart, f"{listed}+" if listed.isdecimal() else listed)


def _ways_by_total(chart: Chart, parameters: Parameters) -> dict[int, int]:
    count = chart.dice
    if chart.read == "successes":
        hit = len(_successful_faces(chart, parameters))
        miss = chart.sides - hit
        return {n: math.comb(count, n) * hit**n * miss ** (count - n) for n in range(count + 1)}
    summed = plain.die(f"{count}{chart.die}")
    # Taking a die away is like adding it, less the sum of its lowest and highest faces.
    shift = count // 2 * (chart.sides + 1) if chart.read == "contest" else 0
    return {total - shift: ways for total, ways in zip(summed.numbers, summed.ways, strict=True)}


def ways_by_outcome(ways: Counter[ChartEntry]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line, count in ways.items():
        counts[line.name] += count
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


def _odds(
    chart: Chart, by_line: Counter[ChartEntry], modifier: int, parameters: Parameters
) -> Odds:
    ways = ways_by_outcome(by_line)
    scores = {line.name: line.score or 0 for line in chart.lines}
    outcomes = (
        Outcome(name, scores[name], ways[name]) for name in sorted(scores, key=scores.__getitem__)
    )
    parts = [f"{name} {value}" for name, value in parameters]
    if modifier:
        parts.insert(0, f"{modifier:+}")
    if chart.read == "successes":
        parts.insert(0, f"{chart.dice}{chart.die}")
    return Odds(", ".join(parts) or "Plain", tuple(outcomes))
