"""A picture as a list of shapes, which any painter can draw: matplotlib, or a browser's canvas.

Places are pixels from the top left, a colour is "#rrggbb" or "#rrggbbaa", and later shapes cover
earlier ones. `Picture.json()` is all that a painter is given.
"""

import unicodedata
from collections.abc import Iterable
from typing import Any, Literal

from luckstats.wording import END_ISOLATE, ISOLATE

Point = tuple[float, float]
Align = Literal["left", "center", "right"]

GROUND, INK, MUTED, WASH = "#10161f", "#f2f5f9", "#a9b4c4", "#2b3748"
SIDE_COLOURS = ("#74b6ff", "#ffab5e")

_MOST_CHARACTERS = 200
_JOINERS = "\u200c\u200d"  # Persian, Indian scripts and emoji are spelled with them


def side_colour(side: int | None) -> str:
    """Only two sides have a colour of their own."""
    return SIDE_COLOURS[side] if side is not None and side < len(SIDE_COLOURS) else INK


class Picture:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._shapes: list[dict[str, Any]] = []

    def json(self) -> dict[str, Any]:
        return {
            "width": self.width,
            "height": self.height,
            "background": GROUND,
            "shapes": self._shapes,
        }

    def text(
        self,
        x: float,
        y: float,
        words: str,
        *,
        size: int,
        width: float,
        colour: str = INK,
        align: Align = "left",
        bold: bool = False,
    ) -> None:
        """One line, with its middle at `y`.

        To fit `width`, a painter shrinks it by up to a third and then cuts it with an ellipsis.
        """
        line = " ".join(words.split())[:_MOST_CHARACTERS]
        if END_ISOLATE in line.partition(ISOLATE)[0]:  # a name that began on the line before
            line = ISOLATE + line
        text = "".join(map(_paintable, line))
        self._add(
            "text", colour, x=x, y=y, text=text, size=size, width=width, align=align, bold=bold
        )

    def rect(
        self, x: float, y: float, width: float, height: float, colour: str, *, radius: float = 0
    ) -> None:
        self._add("rect", colour, x=x, y=y, width=width, height=height, radius=radius)

    def circle(self, x: float, y: float, radius: float, colour: str) -> None:
        self._add("circle", colour, x=x, y=y, radius=radius)

    def line(self, points: Iterable[Point], colour: str, *, width: float, dash: float = 0) -> None:
        """A line with round joins and flat ends. `dash` is the length of each dash and each gap."""
        self._add("line", colour, points=_listed(points), width=width, dash=dash)

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        self._add("polygon", colour, points=_listed(points))

    def _add(self, shape: str, colour: str, **values: Any) -> None:
        self._shapes.append({"shape": shape, "colour": colour, **values})


def _paintable(char: str) -> str:
    """The character, or "?" or "" if it would be drawn as a box or reverse the text."""
    category = unicodedata.category(char)
    if category == "Cf":
        return char if char in ISOLATE + END_ISOLATE + _JOINERS else ""
    return "?" if category in ("Cc", "Co", "Cs") else char


def _listed(points: Iterable[Point]) -> list[list[float]]:
    return [[round(x, 1), round(y, 1)] for x, y in points]
