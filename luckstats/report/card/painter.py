"""Paints a `Picture` as a PNG, with matplotlib."""

import io
import logging
import warnings
from typing import Any

from matplotlib import patches, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from luckstats.report.card.fonts import drawable
from luckstats.report.card.picture import Picture

Shape = dict[str, Any]

_DPI = 72
"""At this resolution a point is a pixel."""

# matplotlib would warn of each font that has no bold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def png(picture: Picture) -> bytes:
    with style.context("default"), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about glyphs and scripts
        file = io.BytesIO()
        painted(picture).savefig(file, format="png", metadata={"Software": "luckstats"})
        return file.getvalue()


def painted(picture: Picture) -> Figure:
    layout = picture.json()
    width, height = layout["width"], layout["height"]
    figure = Figure((width / _DPI, height / _DPI), dpi=_DPI, facecolor=layout["background"])
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for layer, shape in enumerate(layout["shapes"]):
        if shape["shape"] == "text":
            _write(axes, shape, layer)
        else:
            axes.add_artist(_drawn(shape)).set_zorder(layer)
    return figure


def _drawn(shape: Shape) -> Line2D | patches.Patch:
    fill = {"facecolor": shape["colour"], "linewidth": 0}
    match shape["shape"]:
        case "rect":
            corners = f"round,pad=0,rounding_size={shape['radius']}"
            place = shape["x"], shape["y"]
            return patches.FancyBboxPatch(place, shape["width"], shape["height"], corners, **fill)
        case "circle":
            return patches.Circle((shape["x"], shape["y"]), shape["radius"], **fill)
        case "polygon":
            return patches.Polygon(shape["points"], **fill)
    x, y = zip(*shape["points"], strict=True)
    line = Line2D(x, y, color=shape["colour"], linewidth=shape["width"], solid_capstyle="butt")
    if shape["dash"]:
        line.set_dashes([shape["dash"] / shape["width"]] * 2)
    return line


def _write(axes: Axes, shape: Shape, layer: int) -> None:
    words, families = drawable(shape["text"], bold=shape["bold"])
    size, width = shape["size"], shape["width"]
    text = axes.text(
        shape["x"],
        shape["y"] + 0.35 * size,  # by the baseline, so that words in a row line up
        words,
        size=size,
        color=shape["colour"],
        family=families,
        weight="bold" if shape["bold"] else "normal",
        ha=shape["align"],
        parse_math=False,
        zorder=layer,
    )
    for smaller in range(size - 1, size * 2 // 3 - 1, -1):
        if text.get_window_extent().width <= width:
            break
        text.set_fontsize(smaller)
    while (excess := text.get_window_extent().width / width) > 1 and words:
        words = words[: min(int(len(words) / excess), len(words) - 1)]
        text.set_text(words.rstrip() + "\u2026")
