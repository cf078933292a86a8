"""Parsing less of a replay, four fifths of which is boards that repeat each other.

There are three shortcuts: cut the bytes into whole elements, skip those that nothing reads, and
parse each distinct one once. No field is read here. Bytes that can't be cut safely stay whole, so
the parser's tree is the same either way.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeVar
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import xml

Part = bytes | Element
"""An element's bytes, or its tree where they could not be cut out."""

_UNREAD_RECORDS = ("InitialBoardState", "EventInducementsData")
"""Records that are emptied before parsing. To read one, take it off the list."""
_CACHE_BYTES = 4 * limits.MIB
_DECLARATION = re.compile(rb"\s*<\?xml[^<>]*\?>")
_Source = TypeVar("_Source", bound=Part | str)
_Value = TypeVar("_Value")


class ReadCache(dict[_Source, _Value]):
    """`cache[source]` is `read(source)`, which is called once for each short text."""

    def __init__(self, read: Callable[[_Source], _Value], longest: int) -> None:
        self._read, self._longest = read, longest

    def __missing__(self, source: _Source) -> _Value:
        value = self._read(source)
        if not isinstance(source, Element) and len(source) <= self._longest:
            if len(self) * self._longest > _CACHE_BYTES:
                self.clear()
            self[source] = value
        return value


class PartParser:
    def __init__(self) -> None:
        self._parser = xml.SharedParser()
        self._outlines = ReadCache(self._parser.parse, longest=16 * 1024)

    def parse(self, part: Part) -> Element:
        return self._parser.parse(part) if isinstance(part, bytes) else part

    def split(
        self, part: Part, name: str, item: str, unread: Sequence[str]
    ) -> tuple[Element, Sequence[Part]]:
        """The part's tree, and the items of its list `name`.

        The tree may lack those items and the `unread` elements. It is shared, so never change it.
        The bytes are cut at each item's closing tag. Where that is wrong, as for an item within
        an item, some piece is not XML: so after a ReadError, try again with the part's whole tree.
        """
        if isinstance(part, bytes):
            _, opening, closing = _tag_bytes(item)
            start, end = part.find(opening), part.rfind(closing)
            if 0 <= start < end:
                outline = part[:start] + opening + b"cut" + part[end:]
                tree = self._outlines[_without(outline, unread)]
                if [stub.text for stub in xml.listed(tree, name, item)] == ["cut"]:
                    pieces = part[start:end].rsplit(closing)
                    return tree, [piece.lstrip() + closing for piece in pieces]
        tree = self.parse(part)
        return tree, xml.listed(tree, name, item)


def batches(data: bytes) -> Iterator[list[tuple[Element, memoryview | Element | None]]]:
    """As `xml.batches`, with each child's board if it has one."""
    xml.enforce_totals(data)
    outline, places = _cut_out_boards(data)
    view = memoryview(data)  # most boards are never read, so none is copied yet

    def board_of(child: Element) -> memoryview | Element | None:
        board = child.find("BoardState")
        return view[places[int(board.text or "")]] if places and board is not None else board

    try:
        for batch in xml.batches(outline):
            yield [(child, board_of(child)) for child in batch]
    except ReadError:
        for _ in xml.children(data):  # raises it again, with the line's number in the whole file
            pass
        raise


def _cut_out_boards(data: bytes) -> tuple[bytes, list[slice]]:
    """The XML with a stub for each board, and where the boards were."""
    places = [] if _may_hide_tags(data) else _find(data, "BoardState")
    outline = _stubbed(data, "BoardState", places)
    # A board can't be parsed apart from the namespaces that are declared around it.
    if not places or outline.rfind(b"xmlns") >= 0:
        return data, []
    return _without(outline, _UNREAD_RECORDS), places


def _may_hide_tags(data: bytes) -> bool:
    """In a comment, CDATA or a processing instruction, what looks like a tag may be none."""
    declaration = _DECLARATION.match(data)
    start = declaration.end() if declaration else 0
    # One byte is far quicker to look for than two.
    return any(
        data.find(mark, start) >= 0 and data.find(b"<" + mark, start) >= 0 for mark in (b"!", b"?")
    )


def _without(data: bytes, tags: Sequence[str]) -> bytes:
    """The XML with the content of these elements cut out."""
    for tag in tags:
        if places := _find(data, tag):
            data = _stubbed(data, tag, places)
    return data


def _find(data: bytes, tag: str) -> list[slice]:
    """Where the elements of this name are, in order.

    None are found unless each is a plain `<Tag>...</Tag>` with no other inside it. Nor are they
    past a limit, which is for the parser to report.
    """
    prefix, opening, closing = _tag_bytes(tag)
    places: list[slice] = []
    stop = len(data)
    while (start := data.rfind(prefix, 0, stop)) >= 0:  # rfind is twice as quick as find
        end = data.rfind(closing, start, stop)
        if end < 0 or not data.startswith(opening, start):
            return []
        end += len(closing)
        if end - start > limits.XML_TOKEN_BYTES or len(places) >= limits.XML_STEPS:
            return []
        places.append(slice(start, end))
        stop = start
    return places[::-1]


def _stubbed(data: bytes, tag: str, places: list[slice]) -> bytes:
    """The XML with a stub at each of `places`, which holds only its index among them."""
    _, opening, closing = _tag_bytes(tag)
    view, start = memoryview(data), 0
    pieces: list[bytes | memoryview] = []
    for index, at in enumerate(places):
        pieces += view[start : at.start], b"%b%d%b" % (opening, index, closing)
        start = at.stop
    return b"".join([*pieces, view[start:]])


@cache
def _tag_bytes(tag: str) -> tuple[bytes, ...]:
    return tuple(form.format(tag).encode() for form in ("<{}", "<{}>", "</{}>"))
