"""The manual's account of the method, as HTML for the page.

It reads only the Markdown that this one file uses: a library would add to every report's start-up,
and to the browser app's download.
"""

import re
from functools import cache
from pathlib import Path

from markupsafe import Markup, escape

from luckstats.model import Section

_IN_THE_WHEEL = Path(__file__).with_name("method.md")
_IN_A_CHECKOUT = Path(__file__).parents[3] / "docs" / "method.md"
METHOD_FILE = _IN_THE_WHEEL if _IN_THE_WHEEL.exists() else _IN_A_CHECKOUT

_PART = re.compile(
    r"""
    ^\#\#\ (?P<title>[^\n]+)\n
    (?:<!--\ needs:\ (?P<needs>\w+)\ -->\n)?
    (?P<text>.*?)
    (?=^\#\#\ |\Z)                            # up to the next heading
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_INLINE = {
    r"\*\*(.+?)\*\*": r"<b>\1</b>",
    r"`(.+?)`": r"<code>\1</code>",
    r"\[(.+?)\]\(.+?\)": r"\1",  # the rest of the manual is not beside the page
}


@cache
def method_html(
    sections: tuple[Section, ...], *, plain: bool = False, finding: bool = False
) -> Markup:
    """The parts that apply. `plain`: the dice have no game. `finding`: the headline quotes one."""
    html, has = [], {None, *sections, *([] if plain else ["game"])}
    if finding:
        has.add("finding")
    for part in _PART.finditer(METHOD_FILE.read_text("utf-8")):
        if part["needs"] in has:
            html.append(_element("h3", part["title"]))
            html += map(_block, part["text"].strip().split("\n\n"))
    return Markup("\n".join(html))


def _block(text: str) -> str:
    if text.startswith("|"):
        head, _, *rows = (line.strip("|").split("|") for line in text.splitlines())
        lines = [_row("th", head), *(_row("td", row) for row in rows)]
        return f'<table class="left">{"".join(lines)}</table>'
    if text.startswith("- "):
        items = text.removeprefix("- ").split("\n- ")
        return f"<ul>{''.join(_element('li', item) for item in items)}</ul>"
    return _element("p", text)


def _row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>"


def _element(tag: str, text: str) -> str:
    html = str(escape(" ".join(text.split())))
    for pattern, replacement in _INLINE.items():
        html = re.sub(pattern, replacement, html)
    return f"<{tag}>{html}</{tag}>"
