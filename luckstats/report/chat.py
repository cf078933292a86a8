"""Text for a chat such as Discord, where a name could otherwise be markup, a link or a ping."""

import re
from collections.abc import Iterable

from luckstats.luck.analysis import Analysis
from luckstats.report import headline, sentences
from luckstats.wording import END_ISOLATE, ISOLATE, isolated, printable

MESSAGE_LENGTH = 2000

_LONGEST_LINE = 400
_MARKUP = re.compile(
    r"""
      [\\*_~`|\[\]<>@/]     # styles, masked links, mentions and invitations
    | :(?=\S)               # an address, or an emoji
    | ^[#+-]                # a heading or a list
    """,
    re.VERBOSE,
)


def plain(line: str) -> str:
    """The line, escaped so that a chat shows it literally."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(line).strip())
    escaped = re.sub(r"^(\d+)\. ", r"\1\\. ", escaped)  # a numbered list
    return without_pings(escaped)


def without_pings(text: str) -> str:
    """The text with a zero-width space after each @. Pasted, even an escaped @everyone pings."""
    return text.replace("@", "@\u200b")


def bold(line: str) -> str:
    return f"**{plain(line)}**"


def fits(lines: Iterable[str]) -> bool:
    """Whether the lines fit one message, counted in UTF-16 as the strictest chat does."""
    return len("\n".join(lines).encode("utf-16-le")) <= 2 * MESSAGE_LENGTH


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    start = text[: most - 1].rstrip()
    if start.count(ISOLATE) > start.count(END_ISOLATE):  # the cut fell inside a name
        before, _, name = start.rpartition(ISOLATE)
        start = before + isolated(name[:-1])
    return start + "…"


def match_message(analysis: Analysis, link: str | None) -> str:
    """The result and the headline, in one message. `link` must be one that we made."""
    match = analysis.match
    lines = [bold(shortened(sentences.title(match), _LONGEST_LINE))]
    ending = [f"<{link}>"] if link else []
    warning = [sentences.TEST_GAME] if match.test_game else []
    for sentence in (*warning, *headline.lines(analysis)):
        if fits([*lines, plain(sentence), *ending]):
            lines.append(plain(sentence))
    return "\n".join([*lines, *ending])
