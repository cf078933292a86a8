"""The audit's plots."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luckstats.luck.audit import ALARM, Anytime
from luckstats.luck.audit.questions import Family
from luckstats.luck.audit.single_look import Test
from luckstats.report.audit.findings import Nouns
from luckstats.report.plots import Plot, axes
from luckstats.wording import label

_MOST_POINTS = 300
_FLOOR = -3
_MEAN = "The mean"
_FAMILY_LINE = {"color": "var(--muted)", "width": 1, "dash": "dot"}
_REACHES = (5, 10, 25, 50, 100)


class Gauge(NamedTuple):
    """An effect and its interval, as percentages of the way along a line. Fair is at 50."""

    reach: int
    """The percentage points of effect from the line's middle to either end."""
    low: float
    at: float
    high: float


def gauge(test: Test) -> Gauge:
    low, high = test.interval
    reach = next(reach for reach in _REACHES if 100 * max(-low, high) <= reach)
    return Gauge(reach, *(round(50 + 5000 * x / reach, 1) for x in (low, test.effect, high)))


def counts(names: Sequence[str], seen: Sequence[int], ways: Sequence[int]) -> Plot:
    expected = [round(sum(seen) * share / sum(ways), 1) for share in ways]
    dash = {"symbol": "line-ew", "size": 22, "line": {"color": "var(--ink)", "width": 2}}
    layout: Plot = axes("", "") | {"height": 280}
    layout["xaxis"] |= {"type": "category", "showgrid": False}
    return {
        "data": [
            {
                "type": "bar",
                "name": "Thrown",
                "x": names,
                "y": seen,
                "marker": {"color": "var(--home)"},
            },
            {
                "type": "scatter",
                "mode": "markers",
                "name": "Fair",
                "x": names,
                "y": expected,
                "marker": dash,
            },
        ],
        "layout": layout,
    }


def evidence(anytime: Anytime, words: Nouns) -> Plot:
    """The anytime test's evidence after each match, by family and as a mean, on a log axis."""
    # Few enough points for a small page, but never without the peak.
    evenly = np.linspace(0, len(anytime.path) - 1, _MOST_POINTS).astype(int)
    shown = np.unique([*evenly, anytime.path.argmax()])
    names = {family: label(family) for family in Family} | {Family.COACHES: label(words.coaches)}
    pots = {names[family]: path for family, path in anytime.families.items()}
    lines = {
        name: [0, *path[shown].clip(_FLOOR).round(2).tolist()]
        for name, path in (pots | {_MEAN: anytime.path}).items()
    }
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": [0, *(shown + 1).tolist()],
            "y": logs,
            "line": {"color": "var(--home)", "width": 3} if name == _MEAN else _FAMILY_LINE,
            "hoverinfo": "name",
            "showlegend": False,
        }
        for name, logs in lines.items()
    ]
    alarm = math.log10(ALARM)
    values = [alarm, *(log for logs in lines.values() for log in logs)]
    low, high = math.floor(min(values)), math.ceil(max(values))
    step = (high - low) // 8 + 1
    powers = [power for power in range(low, high + 1) if power % step == 0]
    layout = axes(f"{label(words.matches)}, in order of date", "Evidence of bias")
    layout["yaxis"] |= {
        "range": [low, high],
        "tickvals": list(powers),
        "ticktext": [f"{10**power:g}" if abs(power) < 5 else f"1e{power}" for power in powers],
    }
    level = {"xref": "paper", "x0": 0, "x1": 1, "y0": alarm, "y1": alarm}
    caption = {"text": f"Alarm at {ALARM:.0f}", "textposition": "start"}
    layout["shapes"] = [
        level | {"type": "line", "line": {"color": "var(--away)"}, "label": caption}
    ]
    if anytime.flagged:
        family, path = max(anytime.families.items(), key=lambda entry: entry[1][shown].max())
        peak = shown[path[shown].argmax()]
        place = {"x": int(peak) + 1, "y": round(float(path[peak]), 2), "showarrow": False}
        corner = {"xanchor": "right" if 2 * peak > len(path) else "left", "yanchor": "bottom"}
        layout["annotations"] = [place | corner | {"text": names[family]}]
    return {"data": traces, "layout": layout}
