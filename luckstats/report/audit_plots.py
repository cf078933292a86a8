"""The audit's plots."""

import math
from collections.abc import Sequence

from luckstats.report.plots import Plot, axes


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


def evidence(running: dict[str, list[float]], alarm: float) -> Plot:
    """The e-processes, given as log10, on an axis that is labelled with their values."""
    traces = []
    for (name, logs), dash in zip(
        running.items(), ("dot", "dash", "dashdot", "solid"), strict=True
    ):
        mean = dash == "solid"
        style = {
            "color": "var(--home)" if mean else "var(--muted)",
            "width": 3 if mean else 1,
            "dash": dash,
        }
        y = [0, *(round(log, 3) for log in logs)]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": name,
                "y": y,
                "line": style,
                "hoverinfo": "skip",
            }
        )
    values = [0, math.log10(alarm), *(log for logs in running.values() for log in logs)]
    low, high = math.floor(min(values)), math.ceil(max(values))
    powers = range(low, high + 1, (high - low) // 8 + 1)
    layout = axes("Matches, in order of date", "Evidence of bias")
    layout["yaxis"] |= {
        "range": [low, high],
        "tickvals": list(powers),
        "ticktext": [f"{10**power:g}" if abs(power) < 5 else f"1e{power}" for power in powers],
    }
    level = {"xref": "paper", "x0": 0, "x1": 1, "y0": values[1], "y1": values[1]}
    words = {"text": f"Alarm at {alarm:.0f}", "textposition": "start"}
    layout["shapes"] = [level | {"type": "line", "line": {"color": "var(--away)"}, "label": words}]
    return {"data": traces, "layout": layout}
