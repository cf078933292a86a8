"""Which of the computer's fonts draw a line of text, and what to write where none can."""

import unicodedata
from contextlib import suppress
from functools import cache

from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_MAIN = "DejaVu Sans"  # comes with matplotlib
_PREFERRED = (
    "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Hiragino Sans",
    "Arial Unicode MS",
)  # fmt: skip


def drawable(words: str, *, bold: bool) -> tuple[str, list[str]]:
    """The words, with Latin letters for what no font has, and the font families to draw them in."""
    words = unicodedata.normalize("NFC", words)
    families = [_MAIN]
    missing = {char for char in words if ord(char) not in _characters(_MAIN, bold)}
    unseen = {char for char in missing if unicodedata.category(char) == "Cf"}  # such as isolates
    if missing := missing - unseen:
        # One font for a whole name looks better than a mixture.
        whole = (each for each in _installed() if _drawn_by(each, bold, missing) == missing)
        for family in [one] if (one := next(whole, None)) else _installed():
            if drawn := _drawn_by(family, bold, missing):
                families.append(family)
                missing -= drawn
    return "".join(_in_latin(char) if char in missing else char for char in words), families


def _in_latin(char: str) -> str:
    is_mark = unicodedata.category(char).startswith("M")
    return anyascii(char) or ("" if is_mark else "?")


@cache
def _installed() -> list[str]:
    """The font families, best first. matplotlib's list lacks any installed since its first run."""
    manager, paths = font_manager.fontManager, set(font_manager.findSystemFonts())
    for path in sorted(paths - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # damaged, or bitmaps alone
            manager.addfont(path)
    names = {font.name for font in manager.ttflist if font.fname in paths}
    # A "last resort" font has every character, as a box.
    usable = (name for name in names if "lastresort" not in name.lower().replace(" ", ""))
    return sorted(usable, key=lambda name: (name not in _PREFERRED, "Sans" not in name, name))


def _drawn_by(family: str, bold: bool, chars: set[str]) -> set[str]:
    """The `chars` that this font can draw. Emoji fonts list some that they give no outline."""
    listed = (char for char in chars if ord(char) in _characters(family, bold))
    return {char for char in listed if _font(family, bold).load_char(ord(char)).width}


@cache
def _characters(family: str, bold: bool) -> frozenset[int]:
    return frozenset(_font(family, bold).get_charmap())


def _font(family: str, bold: bool) -> FT2Font:
    wanted = font_manager.FontProperties(family=[family], weight="bold" if bold else "normal")
    return font_manager.get_font(font_manager.findfont(wanted))
