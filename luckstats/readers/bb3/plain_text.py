"""Picking fields out of XML that is written as the game writes it, without parsing it."""

import re
from functools import lru_cache

_SPACE, _TAB, _NEW_LINE, _RETURN, _ENTITY = b" \t\n\r&"


class UnusualLayoutError(Exception):
    """The file needs a plain parse."""


def is_plain(xml: bytes) -> bool:
    """With no space, attribute or entity, a tag can be spelt in only one way."""
    return not (
        _SPACE in xml or _TAB in xml or _NEW_LINE in xml or _ENTITY in xml or _RETURN in xml
    )


def number_in(xml: bytes, opening: bytes) -> int:
    start = xml.find(opening)
    if start < 0:
        return 0
    return as_number(xml[start + len(opening) : xml.find(b"<", start + 1)])


@lru_cache(maxsize=512)
def as_number(text: bytes | None) -> int:
    if text and not re.fullmatch(rb"-?[0-9]{1,9}", text):
        raise UnusualLayoutError
    return int(text or 0)


@lru_cache(maxsize=1024)
def as_cell(text: bytes | None) -> tuple[int, int] | None:
    return None if text is None else (number_in(text, b"<X>"), number_in(text, b"<Y>"))


def cut(xml: bytes, opening: bytes, closing: bytes) -> tuple[bytes, bytes]:
    """What the only element of this name holds, and all that is outside it."""
    start = xml.find(opening)
    end = -1 if start < 0 else xml.rfind(closing, start)
    if end < 0:
        return b"", xml
    return xml[start + len(opening) : end], xml[:start] + xml[end:]


def inside(xml: bytes, opening: bytes, closing: bytes) -> bytes:
    """What the first element of this name holds."""
    start = xml.find(opening)
    return b"" if start < 0 else xml[start + len(opening) : xml.find(closing, start)]


def without(xml: bytes, *tags: bytes) -> bytes:
    """With every element of these names cut out."""
    for tag in tags:
        first, *rest = xml.split(b"<%b>" % tag)
        xml = first + b"".join(piece.partition(b"</%b>" % tag)[2] for piece in rest)
    return xml
