"""Finding a replay's parts in its bytes, so that only the hundredth that matters is parsed.

This is purely a shortcut: it gives the same match as a plain parse. It knows only the way that
the game lays a file out, with or without indentation, and gives up on any other.
"""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import xml
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.plain_text import (
    UnusualLayoutError,
    without,
)
from luckstats.readers.bb3.scanned_boards import BoardScanner, ScannedBoard
from luckstats.readers.bb3.scanned_sequences import SequenceScanner
from luckstats.readers.bb3.steps import (
    ReplayStep,
    StepResult,
    parsed_results,
)

_ROOT = re.compile(rb"\s*(?:<\?xml[^<>]*>\s*)?<Replay>")
_END = re.compile(rb"\s*</Replay>\s*")
_OPENING = re.compile(rb"\s*(<(\w+)(?: ?(/))?>)")
_IDLE = rb"""(?:\s*(?:  # a step's commonest events, passed over in one go
    <Clock>[0-9]*</Clock>
  | <EventGamersAreReady></EventGamersAreReady>
  | <EventPauseActiveTimer></EventPauseActiveTimer>
  | <EventStartActiveTimer></EventStartActiveTimer>
  | <EventRulesEngineStandBy><Phase>[0-9]*</Phase>
    (?:<ActiveGamer>[0-9]*</ActiveGamer>)?</EventRulesEngineStandBy>
  | <EventActiveGamerChanged>(?:<NewActiveGamer>[0-9]*</NewActiveGamer>)?</EventActiveGamerChanged>
))*+"""
_NEXT_EVENT = re.compile(_IDLE + rb"\s*(?:(<(\w+)(?:[ ]?(/))?>)|</ReplayStep>)", re.VERBOSE)
_EVENTS_READ = frozenset(tag.encode() for tag in spec.EVENTS_READ)
_UNREAD = {
    b"NotificationGameJoined": (b"InitialBoardState", b"Players"),
    b"Rosters": (b"Customization",),
    b"EndGame": (b"BoardState", b"PlayerResults"),
}
"""The bulk of each of these parts, which nothing reads."""

_LARGEST_PART = limits.MIB
_MOST_PARTS = 200_000
"""No real file comes near these. Past them it is for the plain parse, with its limits."""


class Scanner:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._count = 0
        self._has_lines = data.startswith(b"<Replay>\n\t<")
        self._parser = xml.SharedParser()
        self._sequences = SequenceScanner(self._parser)
        self._boards = BoardScanner()

    def parts(self) -> Iterator[Element | ReplayStep]:
        data = self._data
        root = _ROOT.match(data)
        if not root or (b"!" in data and b"<!" in data):  # a comment could hold anything
            raise UnusualLayoutError
        if len(data) > limits.XML_TAGS:  # counting takes a while
            limits.enforce(data.count(b"<"), limits.XML_TAGS, "XML tags")
        position = root.end()
        while opening := _OPENING.match(data, position):
            if opening[1] == b"<ReplayStep>" and self._count <= _MOST_PARTS:
                self._count += 1
                step, position = self._step(opening.end())
                yield step
            else:
                position = self._end_of(opening)
                part = data[opening.start(1) : position]
                yield _parse(without(part, *_UNREAD.get(opening[2], ())))
        if not _END.fullmatch(data, position):
            raise UnusualLayoutError

    def _step(self, position: int) -> tuple[ReplayStep, int]:
        data, board = self._data, None
        events: list[Element | StepResult] = []
        while opening := _NEXT_EVENT.match(data, position):
            if not (tag := opening[2]):
                return ReplayStep(events, board), opening.end()
            start, position = opening.start(1), self._end_of(opening)
            if tag == b"BoardState":
                board = board or ScannedBoard(data, start, position, self._boards)
            elif tag == b"EventExecuteSequence":
                events += self._results(data[start:position])
            elif tag in _EVENTS_READ or data.find(b"<Die", start, position) >= 0:
                events.append(_parse(data[start:position], self._parser.parse))
        raise UnusualLayoutError

    def _results(self, sequence: bytes) -> list[StepResult]:
        results = self._sequences.results(sequence) or parsed_results(_parse(sequence))
        self._count += len(results)
        return results

    def _end_of(self, opening: re.Match[bytes]) -> int:
        self._count += 1
        if self._count > _MOST_PARTS:
            raise UnusualLayoutError
        data, start = self._data, opening.end()
        if opening[3]:
            return start
        closing = b"</%b>" % opening[2]
        # The game gives each part a line of its own, and a line's end is far quicker to find.
        if self._has_lines:
            end = data.find(b"\n", start, start + _LARGEST_PART)
            if end > 0 and data.endswith(closing, start, end):
                return end
        end = data.find(closing, start, start + _LARGEST_PART)
        if end < 0:
            raise UnusualLayoutError
        return end + len(closing)


def _parse(part: bytes, parse: Callable[[bytes], Element] = xml.parse) -> Element:
    try:
        return parse(part)
    except ReadError:
        raise UnusualLayoutError from None  # the plain parse can say where the damage is
