"""Plotly figures as plain dictionaries. Colours name CSS variables, which the page fills in."""

import html
import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from luckstats.luck.analysis import Analysis
from luckstats.luck.match.flow import Flow, Node
from luckstats.model import Match, Roll
from luckstats.report.sentences import amount, coach_name, is_plain, role

Plot = dict[str, Any]

_MOST_POINTS, _MOST_PLAIN_POINTS = 2000, 500
_SHORT_NAMES = {"Armour broken": "Broken", "Armour held": "Held", "Into the crowd": "Crowd"}
_COLUMN_PLACES = {1: (0.015, 0.985), 2: (0.015, 0.32, 0.985), 3: (0.015, 0.24, 0.56, 0.985)}
"""Each column's x, keyed by the last column's number. That one's labels need room on its left."""
_NODE_GAP = 30
_FLOW_HEIGHT, _FLOW_MARGIN = 260, 18
_THINNEST_BAND, _THINNEST_TOUCH_BAND = 6, 25


def running_line(analysis: Analysis, describe: Callable[[Roll], str]) -> Plot:
    """Each side's running lead over fair dice. `steps` feeds a slider that replaces hovering."""
    match, traces, steps = analysis.match, [], []
    most = _MOST_PLAIN_POINTS if is_plain(match) else _MOST_POINTS
    most = 2 * most // max(len(match.sides), 2)
    for side, luck in enumerate(analysis.sides):
        points = [(roll.index, lead) for roll, lead in luck.running_lead]
        points = points[:: -(len(points) // most + 1)][::-1]
        texts = [f"{describe(match.rolls[at])} ({lead:+.1f} so far)" for at, lead in points]
        steps += [(at, side, number + 1, texts[number]) for number, (at, _) in enumerate(points)]
        traces.append(
            line(
                coach_name(match, side),
                [0, *(at + 1 for at, _ in points)],
                [0, *(round(lead, 3) for _, lead in points)],
                ["The start", *texts],
                side,
            )
        )
    ticks = _ticks(match)
    layout = axes("Turn" if ticks else "", "Ahead of fair dice")
    layout["xaxis"] |= {"tickvals": list(ticks.values()), "ticktext": list(ticks), "tickangle": 0}
    layout["shapes"], layout["annotations"] = _marks(match)
    return {"data": traces, "layout": layout, "steps": [step[1:] for step in sorted(steps)]}


def line(
    name: str, x: Sequence[float], y: Sequence[float], texts: Sequence[str], side: int
) -> Plot:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": _escaped(name[:30]),
        "x": list(x),
        "y": list(y),
        "hovertext": [_escaped(text).replace(": ", ":<br>", 1) for text in texts],
        "hoverinfo": "text",
        "line": {
            "color": f"var(--{role(side)})",
            "width": 2,
            "dash": "dot" if side else "solid",
        },
        "marker": {"size": 4, "symbol": "diamond" if side else "circle"},
    }


def axes(x_title: str, y_title: str) -> Plot:
    axis = {"gridcolor": "var(--line)", "fixedrange": True, "automargin": True}
    return _layout(340) | {
        "margin": {"l": 8, "r": 12, "t": 34, "b": 8},
        "xaxis": axis | {"title": {"text": x_title}, "zeroline": False},
        "yaxis": axis | {"title": {"text": y_title}, "zerolinecolor": "var(--muted)"},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "hovermode": "closest",
    }


def sankey(flow: Flow, names: Sequence[str], side: int) -> Plot:
    """A flow diagram. `nodes` has each drawn node's index in `flow.nodes`; empty ones are omitted.

    `touch` has the sizes for a small or a touch screen, where every band must take a finger.
    """
    drawn = [at for at, node in enumerate(flow.nodes) if node.count]
    nodes = [flow.nodes[at] for at in drawn]
    place = {node.stage: at for at, node in enumerate(nodes)}
    columns = max(node.stage.column for node in nodes)
    sizes = _sizes(flow, nodes, _THINNEST_BAND)
    labels = [
        f"{_escaped(_SHORT_NAMES.get(names[at], names[at]))} <b>{node.count}</b>"
        + (f"<br>fair: {amount(node.test.expected)}" if node.test else "")
        for at, node in zip(drawn, nodes, strict=True)
    ]
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "textfont": {"color": "var(--ink)", "size": 11, "shadow": "none"},
        "node": {
            "label": labels,
            "x": [_COLUMN_PLACES[columns][node.stage.column] for node in nodes],
            "y": sizes["y"],
            "align": "left",
            "pad": _NODE_GAP,
            "thickness": 10,
            "color": f"var(--{role(side)})",
            "line": {"width": 0},
            "hoverinfo": "none",
        },
        "link": {
            "source": [place[source] for source, _ in flow.links],
            "target": [place[target] for _, target in flow.links],
            "value": sizes["value"],
            "color": f"var(--{role(side)}-wash)",
            "line": {"color": "var(--card)", "width": 1},
            "hoverinfo": "none",
        },
    }
    margin = {"l": 2, "r": 2, "t": _FLOW_MARGIN, "b": _FLOW_MARGIN}
    return {
        "data": [trace],
        "layout": _layout(sizes["height"]) | {"margin": margin},
        "nodes": drawn,
        "touch": _sizes(flow, nodes, _THINNEST_TOUCH_BAND),
    }


def _sizes(flow: Flow, nodes: Sequence[Node], thinnest: int) -> Plot:
    """Each band's thickness in pixels, each node's centre from 0 to 1, and the plot's height."""
    total = sum(node.count for node in nodes if node.stage.column == 0)
    bands = {
        link: max(_FLOW_HEIGHT * count / total, thinnest) for link, count in flow.links.items()
    }
    centres, tops = [], Counter[int]()
    for node in nodes:
        arriving = sum(band for (_, target), band in bands.items() if target == node.stage)
        leaving = sum(band for (source, _), band in bands.items() if source == node.stage)
        size = math.ceil(max(arriving, leaving))
        centres.append(tops[node.stage.column] + size / 2)
        tops[node.stage.column] += size + _NODE_GAP
    height = max(tops.values()) - _NODE_GAP
    return {
        "value": [round(band, 1) for band in bands.values()],
        "y": [round(centre / height, 4) for centre in centres],
        "height": height + 2 * _FLOW_MARGIN,
    }


def _escaped(text: str) -> str:
    """Plotly reads some HTML in its labels, so a name is escaped for it too."""
    return html.escape(text, quote=False)


def _layout(height: int) -> Plot:
    return {
        "height": height,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "system-ui, sans-serif", "color": "var(--ink)", "size": 12},
        "hoverlabel": {"bgcolor": "var(--card)", "font": {"color": "var(--ink)"}},
    }


def _ticks(match: Match) -> dict[str, int]:
    firsts: dict[str, int] = {}
    for at, roll in enumerate(match.rolls):
        if roll.turn:
            firsts.setdefault(str(roll.turn), at)
    return dict(list(firsts.items())[:: len(firsts) // 25 + 1])


def _marks(match: Match) -> tuple[list[Plot], list[Plot]]:
    marks = []
    at = 0
    for half, rolls in groupby(match.rolls, lambda roll: roll.half):
        if at and half > 1:
            marks.append((at, match.system.words.interval(half), "var(--muted)", "solid", 1.06))
        at += len(list(rolls))
    for touchdown in match.touchdowns:
        text = "TD \u25c6" if touchdown.side else "TD \u25cf"
        marks.append((touchdown.after, text, f"var(--{role(touchdown.side)})", "dash", 1.0))
    shapes, notes = [], []
    for x, text, colour, dash, top in marks[:40]:
        rule = {"color": colour, "width": 1, "dash": dash}
        shapes.append(
            {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": top, "line": rule}
        )
        notes.append(
            {"x": x, "yref": "paper", "y": top, "yanchor": "bottom", "showarrow": False}
            | {"text": text, "font": {"color": colour, "size": 11}}
        )
    return shapes, notes
