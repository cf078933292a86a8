"""The XML that a replay hides inside its XML, in base64 twice."""

import re
from binascii import a2b_base64
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.unpacking import from_base64
from luckstats.readers.xml import number, parse, whole

_PEEK = 64
"""This many characters of a message are enough to hold its first tag."""


class Message:
    """Most messages never matter, so each is decoded only when its fields are asked for."""

    __slots__ = ("_encoded", "_fields", "_parse", "name")

    def __init__(self, encoded: bytes, parse: Callable[[bytes], Element] = parse) -> None:
        self._encoded, self._parse = encoded, parse
        self._fields: Element | None = None
        # Not the Name that the file gives beside it: anonymisers overwrite that.
        self.name = _first_tag(encoded[:_PEEK]) or self.fields.tag

    @property
    def fields(self) -> Element:
        if self._fields is None:
            self._fields = self._parse(unpack(self._encoded) or b"<Empty/>")
        return self._fields


def unpack(encoded: bytes) -> bytes:
    try:
        data = from_base64(encoded)
        return data if data.lstrip().startswith(b"<") else from_base64(data)
    except ValueError:
        raise ReadError("the replay is damaged: a message in it is not base64") from None


@lru_cache(maxsize=1024)
def _first_tag(start: bytes) -> str:
    try:
        found = re.match(rb"<(\w+)[ />]", a2b_base64(a2b_base64(start)))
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


def cell(element: Element, path: str) -> tuple[int, int] | None:
    found = element.find(path)
    return None if found is None else (number(found, "X"), number(found, "Y"))


def items(element: Element, name: str) -> list[int]:
    """The numbers in a list such as InnateSkills."""
    return [whole(item.text or "", name) for found in element.findall(name) for item in found]


def dice(element: Element, die_type: int = spec.D6) -> list[int]:
    """The values of every die of one type, at any depth."""
    return [
        number(die, "Value")
        for die in element.iter("Die")
        if len(die) and die.find("Die") is None and number(die, "DieType") == die_type
    ]
