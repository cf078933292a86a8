"""Paints a `Picture` as a PNG, with matplotlib."""

import io
import warnings
from functools import cache
from typing import Any

from matplotlib import font_manager, patches, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from luckstats.report.card.picture import Picture
from luckstats.wording import END_ISOLATE, ISOLATE

Shape = dict[str, Any]

_DPI = 72
"""So that a point is a pixel."""
_FALLBACK_FONTS = (
    "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Hiragino Sans",
    "Arial Unicode MS",
)  # fmt: skip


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
    words, size, width = _drawable(shape["text"]), shape["size"], shape["width"]
    text = axes.text(
        shape["x"],
        shape["y"] + 0.35 * size,  # by the baseline, so that words in a row line up
        words,
        size=size,
        color=shape["colour"],
        family=_fonts(),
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


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]


def _drawable(words: str) -> str:
    """A character that no font has becomes a box."""
    paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in _fonts())
    fonts = [font_manager.get_font(path) for path in paths]
    return "".join(
        char
        if char in (ISOLATE, END_ISOLATE) or any(font.get_char_index(ord(char)) for font in fonts)
        else "\u25a1"
        for char in words
    )
