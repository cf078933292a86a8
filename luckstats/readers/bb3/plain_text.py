"""Picking fields out of XML that is written as the game writes it, without parsing it."""

from functools import lru_cache

from luckstats.readers.xml import whole

_SPACE, _TAB, _NEW_LINE, _RETURN, _ENTITY = b" \t\n\r&"


def is_plain(xml: bytes) -> bool:
    """With no space, attribute or entity, a tag can be spelt in only one way."""
    return not (
        _SPACE in xml or _TAB in xml or _NEW_LINE in xml or _ENTITY in xml or _RETURN in xml
    )


def number_in(xml: bytes, opening: bytes, default: int = 0) -> int:
    start = xml.find(opening)
    if start < 0:
        return default
    return _number(xml[start : xml.find(b"<", start + 1)])


def cell_in(xml: bytes, opening: bytes) -> tuple[int, int] | None:
    """`opening` has no final bracket, as the square (0, 0) may be written as an empty element."""
    start = xml.find(opening + b">")
    if start < 0:
        return (0, 0) if opening + b"/>" in xml else None
    return _cell(xml[start : xml.find(b"</Cell", start)])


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


@lru_cache(maxsize=512)
def _number(field: bytes) -> int:
    name, _, text = field[1:].decode("latin-1").partition(">")
    return whole(text, name)


@lru_cache(maxsize=1024)
def _cell(cell: bytes) -> tuple[int, int]:
    return number_in(cell, b"<X>"), number_in(cell, b"<Y>")
