"""The share card: a 1200 by 630 picture that can be read as a chat preview."""

import io
import warnings
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from luckstats.luck.analysis import Analysis
from luckstats.luck.figure import one_in_text
from luckstats.report import probes, sentences

WIDTH, HEIGHT = 1200, 630

_GROUND, _INK, _MUTED, _WASH = "#10161f", "#f2f5f9", "#a9b4c4", "#2b3748"
_SIDE_COLOURS = ("#74b6ff", "#ffab5e")
_MARGIN = 56
_FALLBACK_FONTS = (
    "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Hiragino Sans",
    "Arial Unicode MS",
)  # fmt: skip


def card(analysis: Analysis) -> bytes:
    with style.context("default"), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about glyphs and scripts
        canvas = _Canvas()
        _header(canvas, analysis)
        _verdict(canvas, analysis)
        _sides(canvas, analysis)
        return canvas.png()


class _Canvas:
    """Draws in pixels from the top left."""

    def __init__(self) -> None:
        self._figure = Figure((WIDTH / 72, HEIGHT / 72), dpi=72, facecolor=_GROUND)
        self._agg = FigureCanvasAgg(self._figure)
        self.axes = self._figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self.axes.set_axis_off()

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: int,
        width: float,
        colour: str = _INK,
        **how: Any,
    ) -> None:
        """Shrinks the words by up to a third to fit the width, then cuts them short."""
        words = _drawable(words)[:140]
        text = self.axes.text(
            x,
            y,
            words,
            size=size,
            color=colour,
            family=_fonts(),
            parse_math=False,
            va="center",
            **how,
        )
        for smaller in range(size - 1, size * 2 // 3 - 1, -1):
            if text.get_window_extent().width <= width:
                break
            text.set_fontsize(smaller)
        while (excess := text.get_window_extent().width / width) > 1 and words:
            words = words[: min(int(len(words) / excess), len(words) - 1)]
            text.set_text(words.rstrip() + "\u2026")

    def png(self) -> bytes:
        picture = io.BytesIO()
        self._figure.savefig(picture, format="png", metadata={"Software": "luckstats"})
        return picture.getvalue()


def _header(canvas: _Canvas, analysis: Analysis) -> None:
    match = analysis.match
    context = sentences.TEST_GAME if match.test_game else " \u00b7 ".join(sentences.context(match))
    canvas.text(_MARGIN, 40, context, 22, 930, _MUTED)
    canvas.text(WIDTH - _MARGIN, 40, "luckstats", 22, 140, _MUTED, ha="right", weight="bold")
    if len(match.sides) == 2:
        score = sentences.score_line(match).replace("-", "\u2013")
        canvas.text(WIDTH / 2, 104, score, 50, 170, ha="center", weight="bold")
    for side, x, align in _columns(analysis):
        team = sentences.team_name(match, side)
        canvas.text(x, 104, team, 38, 440, _SIDE_COLOURS[side], ha=align, weight="bold")


def _verdict(canvas: _Canvas, analysis: Analysis) -> None:
    verdict, width = analysis.verdict, WIDTH - 2 * _MARGIN
    canvas.text(
        WIDTH / 2,
        196,
        sentences.verdict_lead(analysis.match, analysis.verdict),
        46,
        width,
        ha="center",
        weight="bold",
    )
    if measure := sentences.verdict_measure(analysis.verdict):
        canvas.text(WIDTH / 2, 254, f"{measure.capitalize()}.", 30, width, ha="center")
    if verdict is None or verdict.words:
        return
    left, span, base, peak = 410, 380, 560, 150
    z = np.linspace(-probes.CURVE_EDGE, probes.CURVE_EDGE, 200)
    x, y = left + span * (z / probes.CURVE_EDGE + 1) / 2, base - peak * np.exp(-(z**2) / 2)
    colour = _INK if verdict.favoured is None else _SIDE_COLOURS[verdict.favoured]
    marker = left + span * (1 - probes.marker(verdict) / 100)
    canvas.axes.fill_between(x, base, y, color=_WASH)
    canvas.axes.plot(x, y, color=_MUTED, linewidth=2)
    canvas.axes.plot([marker] * 2, [base - peak - 18, base], color=colour, linewidth=5)
    canvas.axes.plot(marker, base - peak - 18, "o", color=colour, markersize=18)
    canvas.text(WIDTH / 2, base + 24, "even dice", 20, span, _MUTED, ha="center")
    if verdict.favoured is not None:
        canvas.text(
            WIDTH / 2,
            338,
            f"1 in {one_in_text(verdict.log10_p)}",
            56,
            span,
            colour,
            ha="center",
            weight="bold",
        )


def _sides(canvas: _Canvas, analysis: Analysis) -> None:
    for side, x, align in _columns(analysis):
        luck = analysis.sides[side]
        name = sentences.coach_name(analysis.match, side)
        canvas.text(x, 338, name, 32, 330, _SIDE_COLOURS[side], ha=align, weight="bold")
        figures = {"Overall (d6)": luck.overall.d6.luck, "Actions": luck.actions.luck}
        if luck.blocking:
            figures["Blocking"] = luck.blocking.luck
        for row, (title, figure) in enumerate(figures.items()):
            canvas.text(x, 390 + 74 * row, title, 20, 330, _MUTED, ha=align)
            canvas.text(x, 420 + 74 * row, sentences.figure_text(figure), 30, 330, ha=align)


def _columns(analysis: Analysis) -> list[tuple[int, int, str]]:
    return [(0, _MARGIN, "left"), (1, WIDTH - _MARGIN, "right")][: len(analysis.sides)]


@cache
def _fonts() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]


def _drawable(words: str) -> str:
    """A character that no font has becomes a box."""
    paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in _fonts())
    fonts = [font_manager.get_font(path) for path in paths]
    return "".join(
        char if char.isprintable() and any(f.get_char_index(ord(char)) for f in fonts) else "\u25a1"
        for char in " ".join(words.split())
    )
