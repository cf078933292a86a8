"""Reading a replay's XML a step at a time, in bounded memory and with no entities."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError, TooLargeError

_DOCTYPE = "its XML has a DOCTYPE, which no replay does; entities are not expanded"
_CHUNK = 256 * 1024
_SHARED_BYTES = 64 * 1024
_SMALL_BYTES = 16 * limits.MIB
"""A smaller file parses in little time and memory, so its tags are not counted."""
_COMMON_NUMBERS: dict[str | None, int] = {str(value): value for value in range(-9, 100)}
_PROLOG = re.compile(rb"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)


def root_name(data: bytes) -> bytes:
    """The first element's name; empty if this is no XML."""
    prolog = _PROLOG.match(data, 0, limits.XML_TOKEN_BYTES)
    offset = prolog.end() if prolog else 0
    start = data[offset : offset + 100]
    if start.startswith(b"<!DOCTYPE") and not start.lower().startswith(b"<!doctype html"):
        raise ReadError(_DOCTYPE)
    found = re.match(rb"<([\w!]+)", start)
    return found[1] if found else b""


def enforce_totals(data: bytes) -> None:
    if len(data) > _SMALL_BYTES:
        limits.enforce(data.count(b"<"), limits.XML_TAGS, "XML tags")
        limits.enforce(data.count(b"="), limits.XML_ATTRIBUTES, "XML attributes")


def children(data: bytes) -> Iterator[Element]:
    """The root's children in order. Those that have been read are freed as it goes."""
    return chain.from_iterable(batches(data))


def batches(data: bytes) -> Iterator[list[Element]]:
    """The root's children, as many at a time as one chunk of the file completes."""
    if len(data) <= _SMALL_BYTES:
        yield from _batches(data)
        return
    enforce_totals(data)
    names: set[str] = set()  # the parser keeps each name that it has met
    for batch in _batches(data):
        names.update([element.tag for child in batch for element in child.iter()])
        limits.enforce(len(names), limits.XML_NAMES, "different XML tags")
        yield batch


def _batches(data: bytes) -> Iterator[list[Element]]:
    builder = ElementTree.TreeBuilder()
    holder = builder.start("holder", {})  # a handle on the tree while it grows
    parser = ElementTree.XMLParser(target=builder, encoding="utf-8")
    start = len(data) - len(data.lstrip()) if data[:1].isspace() else 0
    held = steps = 0
    newest, newest_at, step_at = holder, start, start
    try:
        for offset in range(start, len(data), _CHUNK):
            chunk = data[offset : offset + _CHUNK]
            parser.feed(chunk)
            root = holder[0] if len(holder) else holder
            # The parser starts an unfinished tag afresh with each chunk, so a long one is slow.
            if (last := _last_opened(root)) is not newest:
                newest, newest_at = last, offset
            limits.enforce_size(offset - newest_at, limits.XML_TOKEN_BYTES, "one XML tag or text")
            if len(root) <= 1:  # still within one step
                held += chunk.count(b"<")
            else:
                held, step_at = 0, offset
            limits.enforce(held, limits.XML_TAGS_PER_STEP, "XML tags in one step")
            limits.enforce_size(offset - step_at, limits.XML_STEP_BYTES, "one step")
            steps += max(len(root) - 1, 0)
            limits.enforce(steps, limits.XML_STEPS, "steps in a replay")
            yield root[:-1]
            del root[:-1]
        parser.close()
    except ElementTree.ParseError as error:
        line, _ = error.position
        raise ReadError(f"its XML is cut off or damaged, at line {line}") from None
    except TooLargeError:
        for element in list(holder.iter()):  # freeing a deep tree whole overflows a browser's stack
            element.clear()
        raise
    yield holder[0][:]


def parse(data: bytes) -> Element:
    """A small document: a message that a replay holds as text, or one board."""
    if b"<!DOCTYPE" in data:
        raise ReadError(_DOCTYPE)
    if len(data) > limits.XML_TAGS_PER_STEP:
        limits.enforce(data.count(b"<"), limits.XML_TAGS_PER_STEP, "XML tags in one step")
        limits.enforce(data.count(b"="), limits.XML_ATTRIBUTES, "XML attributes")
    try:
        return ElementTree.fromstring(data.decode("utf-8"))
    except (ElementTree.ParseError, UnicodeDecodeError):
        raise ReadError("the replay is damaged: a message or board in it is not XML") from None


class SharedParser:
    """`parse` for thousands of small documents, where starting a parser costs as much as using it.

    They are fed to one parser, as the children of a root that never ends.
    """

    def __init__(self) -> None:
        self._restart()

    def parse(self, data: bytes) -> Element:
        if len(data) < _SHARED_BYTES:
            if self._fed > limits.MIB:  # the parser keeps each name that it has met
                self._restart()
            if (element := self._next_child(data)) is not None:
                return element
            self._restart()
        return parse(data)

    def _restart(self) -> None:
        builder = ElementTree.TreeBuilder()
        holder = builder.start("holder", {})
        self._parser = ElementTree.XMLParser(target=builder, encoding="utf-8")
        self._parser.feed(b"<root>")
        self._root, self._fed = holder[0], 0

    def _next_child(self, data: bytes) -> Element | None:
        """The data parsed, or None unless it is one whole element and nothing else."""
        root = self._root
        self._fed += len(data)
        try:
            self._parser.feed(data + b"<end/>")  # a child of the root only if all else is closed
        except ElementTree.ParseError:
            return None
        if len(root) != 2 or root[1].tag != "end" or root[0].tail or data[:1] != b"<":
            return None
        element = root[0]
        del root[:]
        return element


def number(element: Element, path: str, default: int = 0) -> int:
    """The whole number at `path`. Both games leave a zero out, or write an empty element."""
    text = element.findtext(path)
    if text in _COMMON_NUMBERS:
        return _COMMON_NUMBERS[text]
    return default if text is None else whole(text, path)


def listed(element: Element, name: str, item: str | None = None) -> Sequence[Element]:
    """The items of a list, such as Modifiers; only those called `item`, if that is given."""
    found = element.find(name)
    if found is None:
        return ()
    return found.findall(item) if item else found[:]


def whole(text: str, field: str) -> int:
    try:
        value = int(text.strip() or 0)
    except ValueError:
        raise ReadError(f"the replay is damaged: its {field} is not a number") from None
    if not -(2**32) < value < 2**32:
        raise ReadError(f"the replay is damaged: its {field} is far too large")
    return value


def _last_opened(element: Element) -> Element:
    """The element that the parser opened last. Raises an error if it is nested too deep."""
    depth = 0
    while len(element):
        element, depth = element[-1], depth + 1
        limits.enforce(depth, limits.NESTING, "levels of nesting")
    return element
