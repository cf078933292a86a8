"""Parsing less of a replay, four fifths of which is boards that repeat each other.

There are three shortcuts: cut the bytes into whole elements, skip those that nothing reads, and
parse each distinct one once. No field is read here. Bytes that can't be cut safely stay whole, so
the parser's tree is the same either way.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import xml

_UNREAD = ("Timers", "PitchZones", "ActiveTimer", "TimerSettings")
"""The bulk of a board, which is left empty. To read one of these, take it off the list."""
_UNREAD_RECORDS = ("InitialBoardState", "EventInducementsData")
"""The same, outside the boards."""
_SQUADS = ("ListTeams", "TeamState", "ListPitchPlayers")
_TEAMS = ("ListTeams", "TeamState")
_PLAYERS = ("PlayerState",)
"""The paths to the parts that are often the same as on an earlier board."""
_CACHE_BYTES = 4 * limits.MIB
_DECLARATION = re.compile(rb"\s*<\?xml[^<>]*\?>")


class CachingParser:
    """Its trees share their repeated parts, so never change one."""

    def __init__(self) -> None:
        self._parser = xml.SharedParser()
        self._parsed: dict[bytes, Element] = {}
        self._cached_bytes = 0

    def parse(self, data: bytes) -> Element:
        tree = self._parsed.get(data)
        return self._remember(data, self._parser.parse(data)) if tree is None else tree

    def board(self, data: bytes) -> Element:
        # The squads go first: they are most of the bytes, which then need no more searching.
        outline, squads = _cut(data, _SQUADS[-1])
        for tag in _UNREAD:
            outline = _stubbed(outline, tag, _find(outline, tag))
        rest = self._in_parts(outline, _TEAMS)
        tree = _filled(rest, _SQUADS, [self._in_parts(data[at], _PLAYERS) for at in squads])
        return self.parse(data) if tree is None else tree

    def _in_parts(self, data: bytes, path: tuple[str, ...]) -> Element:
        if (tree := self._parsed.get(data)) is not None:
            return tree
        outline, parts = _cut(data, path[-1])
        tree = _filled(self.parse(outline), path, [self.parse(data[at]) for at in parts])
        return self.parse(data) if tree is None else self._remember(data, tree)

    def _remember(self, data: bytes, tree: Element) -> Element:
        if self._cached_bytes > _CACHE_BYTES:
            self._parsed, self._cached_bytes = {}, 0
        self._parsed[data] = tree
        self._cached_bytes += len(data)
        return tree


def _filled(outline: Element, path: tuple[str, ...], parts: list[Element]) -> Element | None:
    """The outline with the parts in place of its stubs. None unless each stub is at this path."""
    if not parts:
        return outline
    remaining = parts[::-1]
    tree = _copy_with(outline, path, remaining)
    return None if remaining else tree


def _copy_with(outline: Element, path: tuple[str, ...], remaining: list[Element]) -> Element:
    """It copies only what is on the way to the stubs, and takes their parts from the list's end."""
    tree, tag, below = outline.__copy__(), path[0], path[1:]
    for index, child in enumerate(outline):
        if child.tag == tag:
            tree[index] = _copy_with(child, below, remaining) if below else remaining.pop()
    return tree


class LazyBoard:
    """A BoardState that is parsed when its fields are first asked for."""

    def __init__(
        self, element: Element, document: bytes, at: slice | None, parser: CachingParser
    ) -> None:
        """`at` is where the document has it; None if it was not cut out, so `element` is whole."""
        self._element, self._document, self._at, self._parser = element, document, at, parser

    def may_hold(self, tag: str) -> bool:
        at = self._at
        return at is None or self._document.rfind(tag.encode(), at.start, at.stop) >= 0

    @cached_property
    def fields(self) -> Element:
        return self._element if self._at is None else self._parser.board(self._document[self._at])


def children(data: bytes) -> Iterator[tuple[Element, LazyBoard | None]]:
    """The root's children in order, each with its board if it has one."""
    xml.enforce_totals(data)
    outline, cut_out = (data, []) if _may_hide_tags(data) else _cut(data, "BoardState")
    for tag in _UNREAD_RECORDS if cut_out else ():
        skipped = _find(outline, tag)
        # Each stub must meet its board.
        if all(outline.rfind(b"<BoardState", at.start, at.stop) < 0 for at in skipped):
            outline = _stubbed(outline, tag, skipped)
    boards, parser = iter(cut_out), CachingParser()
    try:
        for child in xml.children(outline):
            places = {stub: next(boards, None) for stub in child.iter("BoardState")}
            board = child.find("BoardState")
            yield child, None if board is None else LazyBoard(board, data, places[board], parser)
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


def _cut(data: bytes, tag: str) -> tuple[bytes, list[slice]]:
    """The XML with an empty stub for each element of this name, and where those elements were."""
    places = _find(data, tag)
    rest = _stubbed(data, tag, places)
    # A part can't be parsed apart from the namespaces that are declared around it.
    return (data, []) if b"=" in rest and rest.rfind(b"xmlns") >= 0 else (rest, places)


def _find(data: bytes, tag: str) -> list[slice]:
    """Where the elements of this name are, in order.

    None are found unless each is a plain `<Tag>...</Tag>` with no other inside it. Nor are they
    past a limit, which is for the parser to report.
    """
    prefix, opening, closing, _ = _spellings(tag)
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
    between, start = [], 0
    for at in places:
        between.append(data[start : at.start])
        start = at.stop
    between.append(data[start:])
    return _spellings(tag)[-1].join(between)


@cache
def _spellings(tag: str) -> tuple[bytes, ...]:
    return tuple(form.format(tag).encode() for form in ("<{}", "<{}>", "</{}>", "<{}/>"))
