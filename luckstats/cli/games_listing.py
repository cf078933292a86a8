"""The listing of chart packs and their exact odds."""

import textwrap

from luckstats.games.charts import Chart, table, ways_by_outcome
from luckstats.games.packs import Pack
from luckstats.wording import plural, printable

_READINGS = {"sum": "added up", "digits": "read in order", "contest": "own less the opponent's"}


def pack_text(pack: Pack) -> str:
    lines = [f"{pack.name}: {pack.title}", *_wrapped(pack.about, "  ")]
    for chart in pack.charts.values():
        lines += [
            "",
            f"  {chart.name} ({_how(chart)})",
            *_wrapped(chart.about, "    "),
            *_odds(chart),
        ]
    return "\n".join(map(printable, lines))


def _how(chart: Chart) -> str:
    *fewer, most = (size.dice for size in (chart, *chart.with_more_dice))
    parts = [" or ".join([*map(str, fewer), plural(most, "die", "dice")])]
    if most > 1 and chart.lines:
        parts.append(_READINGS[chart.read])
    if chart.takes_modifier:
        parts.append("takes a modifier")
    parts += [f"takes {name}" for name in chart.parameters]
    if not chart.scored:
        parts.append("no score")
    return ", ".join(parts)


def _odds(chart: Chart) -> list[str]:
    known = bool(chart.lines) and not chart.parameters and not chart.with_more_dice
    ways = ways_by_outcome(chart, table(chart).lines) if known else None
    lines = []
    for name, score in {line.name: line.score for line in chart.lines}.items():
        own = [line for line in chart.lines if line.name == name]
        chance = "by the row" if ways is None else f"{ways[name]}/{6**chart.dice}"
        share = "" if ways is None else f"{ways[name] / 6**chart.dice:.1%}"
        points = "" if score is None else f"score {score}"
        then = ", ".join(dict.fromkeys(line.then for line in own if line.then))
        results = f"on {', '.join(line.on for line in own)}" + (then and f"; then {then}")
        lines.append(f"    {name:<26}{chance:>10} {share:>6}  {points:<10} {results}")
    return lines


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent=indent, subsequent_indent=indent)
