"""The XML that a replay hides inside its XML, in base64 twice."""

import re
from binascii import a2b_base64
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats.readers.bb3 import specification as spec
from luckstats.readers.xml import number, parse

PEEK = 48
"""This many characters of a message are enough to hold its first tag."""


class Step:
    """Who a group of messages is about."""

    def __init__(self, message: Element | None) -> None:
        self.fields = Element("Empty") if message is None else decode(message)
        self.player = player_id(self.fields, "PlayerId") or player_id(self.fields, "ThrowerId")


def decode(message: Element) -> Element:
    """Go by the tag that this gives, not by the Name beside it: anonymisers overwrite that."""
    encoded = message.findtext("MessageData")
    if encoded is None and len(message):  # pruning has decoded it already
        return message[0]
    return parse(unpack(encoded or "") or b"<Empty/>")


def unpack(encoded: str | bytes) -> bytes:
    data = a2b_base64(encoded)
    return data if data.lstrip().startswith(b"<") else a2b_base64(data)


@lru_cache(maxsize=1024)
def first_tag(start: bytes) -> str:
    try:
        found = re.match(rb"<(\w+)\W", a2b_base64(a2b_base64(start)))
    except ValueError:
        return ""
    return found[1].decode() if found else ""


def text(element: Element, path: str) -> str:
    """Names are base64 of UTF-8, unless a tool has already decoded them."""
    encoded = element.findtext(path, "").strip()
    try:
        return a2b_base64("".join(encoded.split()), strict_mode=True).decode("utf-8")
    except ValueError:
        return encoded


def player_id(element: Element, path: str) -> str | None:
    found = number(element, path, default=-1)
    return None if found < 0 else str(found)


def items(element: Element, name: str) -> list[int]:
    """The numbers in a list such as InnateSkills."""
    return [
        int((item.text or "").strip() or 0) for found in element.findall(name) for item in found
    ]


def dice(element: Element, die_type: int = spec.D6) -> list[int]:
    """The values of every die of one type, at any depth."""
    return [
        number(die, "Value")
        for die in element.iter("Die")
        if len(die) and die.find("Die") is None and number(die, "DieType") == die_type
    ]
