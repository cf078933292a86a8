"""The messages that tell what happened in an action: XML inside the XML, in base64 twice."""

import re
from binascii import a2b_base64
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats.errors import ReadError
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.shortcuts import ReadCache
from luckstats.readers.xml import SharedParser, listed, number, whole

_PEEK = 64
"""This many characters of a message are enough to hold its first tag."""

_SHORT = 1024


class Subject(NamedTuple):
    """Who and what a group of messages is about."""

    step_type: int = -1
    player: str | None = None
    target: str | None = None
    """The player who is targeted, or the team-mate who is thrown."""
    cell_from: tuple[int, int] | None = None
    cell_to: tuple[int, int] | None = None
    state: int = 0
    damage_source: int = 0
    ball: int = 0


class StepResult(NamedTuple):
    """One part of an action, such as a square of a move."""

    subject: Subject
    messages: Sequence[Element] = ()
    """The step's messages, without those that hold nothing new."""

    def first(self, name: str) -> Element | None:
        return next((each for each in self.messages if each.tag == name), None)


Sequences = dict[Element, list[StepResult]]
"""Each of a replay step's events that is a sequence, with its results."""


class Decoder:
    """Most short messages come again word for word, so each is decoded once."""

    def __init__(self) -> None:
        parser = SharedParser()
        self._subjects: ReadCache[str, Subject] = ReadCache(
            lambda encoded: _read_subject(_parse(encoded, parser)), _SHORT
        )
        self._messages: ReadCache[str, Element | None] = ReadCache(
            lambda encoded: _parse_if_new(encoded, parser), _SHORT
        )

    def sequences(self, step: Element) -> Sequences:
        return {
            event: list(map(self._step_result, listed(event, "Sequence", "StepResult")))
            for event in step.findall("EventExecuteSequence")
        }

    def _step_result(self, result: Element) -> StepResult:
        step = result.find("Step")
        subject = Subject() if step is None else self._subjects[step.findtext("MessageData", "")]
        messages = []
        for holder in listed(result, "Results"):
            if (message := self._messages[holder.findtext("MessageData", "")]) is not None:
                messages.append(message)
        return StepResult(subject, messages)


def _read_subject(step: Element) -> Subject:
    """The subject of a PlayerStep, a DamageStep or the like."""
    step_type = number(step, "StepType")
    thrown = step_type == spec.THROW_TEAM_MATE_STEP
    return Subject(
        step_type,
        player_id(step, "PlayerId") or player_id(step, "ThrowerId"),
        player_id(step, "ThrownMateId" if thrown else "TargetId"),
        cell(step, "CellFrom"),
        cell(step, "CellTo"),
        number(step, "State"),
        number(step, "Source"),
        number(step, "BallId"),
    )


def _parse_if_new(encoded: str, parser: SharedParser) -> Element | None:
    # Not by the Name that the file gives beside it: anonymisers overwrite that.
    if _first_tag(encoded[:_PEEK]) in spec.NOTHING_NEW:
        return None
    message = _parse(encoded, parser)
    return None if message.tag in spec.NOTHING_NEW else message


def _parse(encoded: str, parser: SharedParser) -> Element:
    return parser.parse(_decode(encoded) or b"<Empty/>")


def _decode(encoded: str) -> bytes:
    try:
        data = a2b_base64(encoded.encode() + b"==")  # missing padding does no harm
        return data if data.lstrip().startswith(b"<") else a2b_base64(data + b"==")
    except ValueError:
        raise ReadError("the replay is damaged: a message in it is not base64") from None


@lru_cache(maxsize=1024)
def _first_tag(start: str) -> str:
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
