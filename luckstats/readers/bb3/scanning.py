"""Finding a replay's parts in its bytes, so that only the hundredth that matters is parsed.

This is purely a shortcut: it gives the same match as a plain parse. It knows only the way that
the game lays a file out, with or without indentation, and gives up on any other.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.readers import xml
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.messages import Message, unpack
from luckstats.readers.bb3.plain_text import cell_in, is_plain, number_in, without
from luckstats.readers.bb3.scanned_boards import BoardScanner, ScannedBoard
from luckstats.readers.bb3.steps import (
    ReplayStep,
    StepResult,
    Subject,
    parsed_result,
    parsed_subject,
)

_ROOT = re.compile(rb"\s*(?:<\?xml[^<>]*>\s*)?<Replay>")
_END = re.compile(rb"\s*</Replay>\s*")
_OPENING = re.compile(rb"\s*(<(\w+)(?: ?(/))?>)")
_IDLE = rb"""(?:\s*(?:  # a step's commonest events, passed over in one go
    <Clock>[0-9]*</Clock>
  | <EventGamersAreReady></EventGamersAreReady>
  | <EventStartActiveTimer></EventStartActiveTimer>
  | <EventRulesEngineStandBy><Phase>[0-9]*</Phase></EventRulesEngineStandBy>
))*+"""
_NEXT_EVENT = re.compile(_IDLE + rb"\s*(<(\w+)(?:[ ]?(/))?>)", re.VERBOSE)
_END_OF_STEP = re.compile(_IDLE + rb"\s*</ReplayStep>", re.VERBOSE)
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
_REMEMBERED = 4096
_LONGEST_REMEMBERED = 8192


class UnusualLayoutError(Exception):
    """The file needs a plain parse."""


class Scanner:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._count = 0
        self._has_lines = data.startswith(b"<Replay>\n\t<")
        # A replay says the same thing again and again, to the byte.
        self._subject = lru_cache(_REMEMBERED)(_subject)
        self._messages = lru_cache(_REMEMBERED)(_messages)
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
            tag, start, position = opening[2], opening.start(1), self._end_of(opening)
            if tag == b"BoardState":
                board = board or ScannedBoard(data, start, position, self._boards)
            elif tag == b"EventExecuteSequence":
                events += self._results(data[start:position])
            elif tag in _EVENTS_READ or data.find(b"<Die", start, position) >= 0:
                events.append(_parse(data[start:position]))
        if not (end := _END_OF_STEP.match(data, position)):
            raise UnusualLayoutError
        return ReplayStep(events, board), end.end()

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

    def _results(self, sequence: bytes) -> list[StepResult]:
        before, *parts = sequence.split(b"<StepResult>")
        if b"StepResult" in before or b'"' in sequence or b"&" in sequence:
            raise UnusualLayoutError
        self._count += len(parts)
        results = []
        for part in parts:
            subject, found, messages = part.partition(b"<Results>")
            if found and b"<Step>" in subject and len(part) <= _LONGEST_REMEMBERED:
                results.append(
                    StepResult(partial(self._subject, subject), self._messages(messages))
                )
            else:
                results.append(_plain_result(part))
        return results


def _plain_result(part: bytes) -> StepResult:
    inside, closing, _ = part.rpartition(b"</StepResult>")
    return parsed_result(_parse(b"<StepResult>" + inside + closing))


def _subject(part: bytes) -> Subject:
    found = _encoded(part)
    if len(found) != 1:
        raise UnusualLayoutError
    fields = unpack(found[0])
    if b"!" in fields or not is_plain(fields):
        return parsed_subject(Message(found[0]))
    return Subject(
        number_in(fields, b"<StepType>"),
        _player_in(fields, b"<PlayerId>") or _player_in(fields, b"<ThrowerId>"),
        _player_in(fields, b"<TargetId>"),
        cell_in(fields, b"<CellTo"),
        number_in(fields, b"<Source>"),
        number_in(fields, b"<BallId>"),
    )


def _player_in(fields: bytes, opening: bytes) -> str | None:
    found = number_in(fields, opening, default=-1)
    return None if found < 0 else str(found)


def _messages(part: bytes) -> tuple[Message, ...]:
    return tuple(map(Message, _encoded(part)))


def _encoded(part: bytes) -> list[bytes]:
    """What stands between each <MessageData> and its </MessageData>."""
    found = []
    for piece in part.split(b"MessageData")[1::2]:
        if piece[:1] != b">":
            raise UnusualLayoutError
        found.append(piece[1:-2])
    return found


def _parse(part: bytes) -> Element:
    try:
        return xml.parse(part)
    except ReadError:
        raise UnusualLayoutError from None  # the plain parse can say where the damage is
