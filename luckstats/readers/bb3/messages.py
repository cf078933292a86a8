"""The XML that a replay hides inside its XML, in base64 twice."""

import re
from binascii import a2b_base64
from functools import cached_property, lru_cache
from xml.etree.ElementTree import Element

from luckstats.readers.bb3 import specification as spec
from luckstats.readers.xml import number, parse


class Step:
    """Who a group of messages is about. Most are never asked, so they decode on demand."""

    def __init__(self, message: Element | None) -> None:
        self._message = message

    @cached_property
    def fields(self) -> Element:
        return Element("none") if self._message is None else decode(self._message)

    @cached_property
    def player(self) -> str | None:
        return player_id(self.fields, "PlayerId") or player_id(self.fields, "ThrowerId")


def peek_name(message: Element) -> str:
    """Its first tag, decoding no more. The Name field won't do: anonymisers overwrite it."""
    return _first_tag(message.findtext("MessageData", "")[:48])


@lru_cache(maxsize=1024)
def _first_tag(start: str) -> str:
    try:
        found = re.match(rb"<(\w+)\W", a2b_base64(a2b_base64(start)))
    except ValueError:
        return ""
    return found[1].decode() if found else ""


def decode(message: Element) -> Element:
    data = a2b_base64(message.findtext("MessageData", ""))
    if not data.lstrip().startswith(b"<"):
        data = a2b_base64(data)
    return parse(data or b"<Empty/>")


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


def dice(element: Element, die_type: int = spec.D6) -> list[int]:
    """The values of every die of one type, at any depth."""
    return [
        number(die, "Value")
        for die in element.iter("Die")
        if die.find("Die") is None and len(die) and number(die, "DieType") == die_type
    ]
