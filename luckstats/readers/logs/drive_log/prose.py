"""Picking the throws out of a line of prose, and leaving the numbers that only explain."""

import re
from typing import NamedTuple

_NUMBERS = re.compile(r"(?<![\w:./-])\d(?:[-\u2013]\d)*(?![\w/:]|[-\u2013.]\d)")
_VERB = (
    r"\b(?:(?:re-?)?roll(?:s|ed|ing)?|throws?|threw|dice|die|then|gets)"
    r"[\s:,]+(?:(?:an?|another|of|is)\s+)?"
)
_COUNTED = r"\s*(?:sacks?|yds?|yards?|points?|pts?|dice|die|more|times?)\b"
_THROWN = re.compile(rf"{_VERB}$")
_SPELLED_OUT = re.compile(
    rf"({_VERB})(\d(?:(?: ?[,+&] ?|,? and (?:an? )?| - | )\d(?![\w/:=-]| =|{_COUNTED})){{1,3}})"
)
"""Dice written as "4 3", "4, 3" or "a 4 and a 3"."""
_FOR_A_TRY = re.compile(r"\b(?:ep|xp|pat|extra[- ]?point|2p|2pts?)[\s:]+$")
_SUPPOSED = re.compile(
    r"\b(?:(?:needs?|needed|needing|has|have|had) to|would(?: have)?|must|if \w+(?: had)?)"
    r"\s+(?!re-?roll)\w+\s+(?:an?\s+)?$"
)
_EXPLAINED_BEFORE = re.compile(
    r"\b(?:an?|the|than|like|as|of|on|to|from|under|over|below|above|least|needs?|needed|needing"
    r"|consults?|consulting|checks?|see|leads?|trails?|score|up|down|ahead|behind|not|now|still)\s+$"
)
_EXPLAINED_AFTER = re.compile(
    r"\s*(?:would|could|event chart|events? table|chart|upwards|or (?:more|better|higher|less)"
    r"|(?:is |was )?needed|lead|record|in the (?:series|season))\b"
)
_COUNTS_SOMETHING = re.compile(_COUNTED)


class Throw(NamedTuple):
    dice: tuple[int, ...]
    before: str
    """The text since the throw before, in small letters."""
    after: str
    """The text up to the next throw."""


def throws(line: str) -> list[Throw]:
    text = _plain(line)
    found = [number for number in _NUMBERS.finditer(text) if _is_throw(number, text)]
    edges = [0, *(edge for number in found for edge in number.span()), len(text)]
    return [
        Throw(
            tuple(int(digit) for digit in number[0][::2]),
            text[edges[2 * index] : number.start()],
            text[number.end() : edges[2 * index + 3]],
        )
        for index, number in enumerate(found)
    ]


def doubtful_dice(line: str) -> int:
    text = _plain(line)
    doubtful = (number for number in _NUMBERS.finditer(text) if _is_throw(number, text) is None)
    return sum(len(number[0][::2]) for number in doubtful)


def _plain(line: str) -> str:
    return _SPELLED_OUT.sub(
        lambda found: found[1] + "-".join(re.findall(r"\d", found[2])), line.lower()
    )


def _is_throw(number: re.Match[str], text: str) -> bool | None:
    """None for what looks like dice, but that nothing around it settles."""
    before = text[max(number.start() - 40, 0) : number.start()]
    after = text[number.end() : number.end() + 40]
    single = len(number[0]) == 1
    if _SUPPOSED.search(before) or (single and _COUNTS_SOMETHING.match(after)):
        return False
    if _THROWN.search(before):
        return not after.lstrip().startswith("would") and not (
            "then" in before[-8:] and _EXPLAINED_AFTER.match(after)
        )
    # With no verb, only several dice inside the brackets count, as in "(target WR Smith 5-1)".
    if single or _EXPLAINED_BEFORE.search(before) or _EXPLAINED_AFTER.match(after):
        return False
    bracketed = text.count("(", 0, number.start()) > text.count(")", 0, number.start())
    possible = set(number[0][::2]) <= set("123456")
    if bracketed or (possible and _FOR_A_TRY.search(before)):
        return True
    return None if possible else False
