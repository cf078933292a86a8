"""Parsing less of a replay, four fifths of which is boards that repeat each other.

There are three shortcuts: cut the bytes into whole elements, skip those that nothing reads, and
parse each distinct one once. No field is read here. Bytes that can't be cut safely stay whole, so
the parser's tree is the same either way.
"""

import re
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from io import BytesIO
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import xml

_UNREAD = ("Timers", "PitchZones", "ActiveTimer", "TimerSettings")
"""The bulk of a board, which is left empty. To read one of these, take it off the list."""
_REPEATED_PART = {"BoardState": "TeamState", "TeamState": "PlayerState"}
"""For an element, the part of it that is often the same as on an earlier board."""
_CACHE_BYTES = 4 * limits.MIB
_DECLARATION = re.compile(rb"\s*<\?xml[^<>]*\?>")


class _CachingParser:
    """Its trees share their repeated parts, so never change one."""

    def __init__(self) -> None:
        self._parsed: dict[bytes, Element] = {}
        self._cached_bytes = 0

    def parse(self, data: bytes, tag: str) -> Element:
        if (tree := self._parsed.get(data)) is not None:
            return tree
        part_tag = _REPEATED_PART.get(tag, "")
        outline, parts = _cut(data, part_tag) if part_tag else (data, [])
        if parts:
            trees = iter([self.parse(part, part_tag) for part in parts])
            tree = _filled(self.parse(outline, ""), part_tag, trees)
        else:
            tree = xml.parse(data)
        if self._cached_bytes > _CACHE_BYTES:
            self._parsed, self._cached_bytes = {}, 0
        self._parsed[data] = tree
        self._cached_bytes += len(data)
        return tree


def _filled(outline: Element, tag: str, parts: Iterator[Element], depth: int = 0) -> Element:
    """The outline with the parts in place of its stubs. It is copied only on the way to those."""
    if next(outline.iter(tag), None) is None:
        return outline
    limits.enforce(depth, limits.NESTING, "levels of nesting")
    tree = copy(outline)
    for index, child in enumerate(outline):
        if child.tag == tag:
            tree[index] = next(parts)
        elif len(child):
            tree[index] = _filled(child, tag, parts, depth + 1)
    return tree


class LazyBoard:
    """A BoardState that is parsed when its fields are first asked for."""

    def __init__(self, element: Element, data: bytes | None, parser: _CachingParser) -> None:
        self._element, self._data, self._parser = element, data, parser

    def may_hold(self, tag: str) -> bool:
        return self._data is None or self._data.rfind(tag.encode()) >= 0  # quicker than `in`

    @cached_property
    def fields(self) -> Element:
        if (data := self._data) is None:
            return self._element
        for tag in _UNREAD:
            data, _ = _cut(data, tag)
        return self._parser.parse(data, "BoardState")


def children(data: bytes) -> Iterator[tuple[Element, LazyBoard | None]]:
    """The root's children in order, each with its board if it has one."""
    xml.enforce_totals(data)
    outline, cut_out = (data, []) if _may_hide_tags(data) else _cut(data, "BoardState")
    boards, parser = iter(cut_out), _CachingParser()
    try:
        for child in xml.children(outline):
            board_data = {stub: next(boards, None) for stub in child.iter("BoardState")}
            board = child.find("BoardState")
            yield child, None if board is None else LazyBoard(board, board_data[board], parser)
    except ReadError:
        for _ in xml.children(data):  # raises it again, with the line's number in the whole file
            pass
        raise


def _may_hide_tags(data: bytes) -> bool:
    """In a comment, CDATA or a processing instruction, what looks like a tag may be none."""
    declaration = _DECLARATION.match(data)
    start = declaration.end() if declaration else 0
    # One byte is far quicker to look for than two.
    return any(
        data.find(mark, start) >= 0 and data.find(b"<" + mark, start) >= 0 for mark in (b"!", b"?")
    )


def _cut(data: bytes, tag: str) -> tuple[bytes, list[bytes]]:
    """The XML with an empty stub for each element of this name, and those elements in order.

    Nothing is cut unless each is a plain `<Tag>...</Tag>` with no other inside it. Nor is it past
    a limit, which is for the parser to report.
    """
    name = tag.encode()
    prefix, opening, closing, stub = b"<" + name, b"<%b>" % name, b"</%b>" % name, b"<%b/>" % name
    outline, view, parts = BytesIO(), memoryview(data), list[bytes]()
    end, start = 0, data.find(prefix)
    while start >= 0:
        outline.write(view[end:start])
        outline.write(stub)
        following = data.find(prefix, start + 1)
        end = data.rfind(closing, start, following if following >= 0 else None) + len(closing)
        if not (
            data.startswith(opening, start)
            and len(closing) <= end <= start + limits.XML_TOKEN_BYTES
            and len(parts) < limits.XML_STEPS
        ):
            return data, []
        parts.append(data[start:end])
        start = following
    if not parts:
        return data, []
    outline.write(view[end:])
    rest = outline.getvalue()
    # A part can't be parsed apart from the namespaces that are declared around it.
    return (data, []) if b"=" in rest and b"xmlns" in rest else (rest, parts)
