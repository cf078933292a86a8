"""The listing of chart packs and their exact odds."""

import textwrap

from luckstats.games.charts import Chart, ChartEntry, table, ways_by_outcome
from luckstats.games.packs import Pack
from luckstats.wording import plural, printable

_READINGS = {
    "sum": "added up",
    "digits": "read in order",
    "contest": "own less the opponent's",
    "successes": "successes counted",
}


def pack_text(pack: Pack) -> str:
    lines = [f"{pack.name}: {pack.title}", *_wrapped(pack.about, "  ")]
    if pack.seats > 2:
        lines.append(f"  Up to {pack.seats} can play.")
    for chart in pack.charts.values():
        lines += [
            "",
            f"  {chart.name} ({_throw_description(chart)})",
            *_wrapped(chart.about, "    "),
            *_odds(chart),
        ]
    return "\n".join(map(printable, lines))


def _throw_description(chart: Chart) -> str:
    *fewer, most = (size.dice for size in (chart, *chart.with_more_dice))
    thrown = plural(most, "die", "dice") if chart.sides == 6 else f"{most} {chart.die}"
    if len(fewer) > 2 and fewer == list(range(chart.dice, most)):
        parts = [f"{chart.dice} to {thrown}"]
    else:
        parts = [" or ".join([*map(str, fewer), thrown])]
    if most > 1 and chart.lines:
        parts.append(_READINGS[chart.read])
    if chart.success:
        parts.append(f"a success on {chart.success}")
    if chart.takes_modifier:
        parts.append("takes a modifier")
    parts += [f"takes {name}" for name in chart.parameters]
    if not chart.scored:
        parts.append("no score")
    return ", ".join(parts)


def _odds(chart: Chart) -> list[str]:
    known = bool(chart.lines) and not chart.parameters and not chart.with_more_dice
    ways = ways_by_outcome(table(chart).ways) if known else None
    lines = []
    for name, score in {line.name: line.score for line in chart.lines}.items():
        own = [line for line in chart.lines if line.name == name]
        chance = "by the row" if ways is None else f"{ways[name]}/{ways.total()}"
        share = "" if ways is None else f"{ways[name] / ways.total():.1%}"
        points = "" if score is None else f"score {score}"
        then = ", ".join(dict.fromkeys(line.then for line in own if line.then))
        results = f"on {', '.join(line.on for line in own)}" + (then and f"; then {then}")
        effects = dict.fromkeys(effect for line in own for effect in _effects(line, own))
        results = "; ".join([results, *effects])
        lines.append(f"    {name:<26}{chance:>10} {share:>6}  {points:<10} {results}")
    return lines


def _effects(line: ChartEntry, alike: list[ChartEntry]) -> list[str]:
    """A line's points and bonus, each with its dice results if the outcome's lines differ."""
    effects = []
    if line.points:
        points = plural(line.points, "point")
        effects.append(f"{points} against" if line.points_for_opponent else points)
    if bonus := line.bonus:
        whose = "the opponent's " if bonus.for_opponent else ""
        effects.append(f"{bonus.amount:+} to {whose}{' or '.join(bonus.charts)}")
    differ = len({(each.points, each.points_for_opponent, each.bonus) for each in alike}) > 1
    return [f"{effect} on {line.on}" for effect in effects] if differ else effects


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent=indent, subsequent_indent=indent)
