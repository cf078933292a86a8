"""A replay's step, in the one form that both a plain parse and the fast scan give."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats.readers.bb3.boards import BoardState, ParsedBoard
from luckstats.readers.bb3.messages import Message, cell, player_id
from luckstats.readers.xml import number


class Subject(NamedTuple):
    """Who and what a group of messages is about."""

    step_type: int = -1
    player: str | None = None
    target: str | None = None
    cell_to: tuple[int, int] | None = None
    damage_source: int = 0
    ball: int = 0


class StepResult(NamedTuple):
    """One part of an action, such as a square of a move."""

    subject: Callable[[], Subject]
    """Most are never asked for."""
    messages: list[Message]


class ReplayStep(NamedTuple):
    events: list[Element | StepResult]
    board: BoardState | None
    """As it stood after those events."""


NO_RESULT = StepResult(Subject, [])


def parsed_step(step: Element) -> ReplayStep:
    events: list[Element | StepResult] = []
    for event in step:
        if event.tag == "EventExecuteSequence":
            events += parsed_results(event)
        elif event.tag != "BoardState":
            events.append(event)
    board = step.find("BoardState")
    return ReplayStep(events, None if board is None else ParsedBoard(board))


def parsed_results(sequence: Element) -> list[StepResult]:
    return list(map(_parsed_result, sequence.iterfind("Sequence/StepResult")))


def _parsed_result(result: Element) -> StepResult:
    return StepResult(
        partial(parsed_subject, Message(result.findtext("Step/MessageData", "").encode())),
        [
            Message(packed.findtext("MessageData", "").encode())
            for packed in result.iterfind("Results/*")
        ],
    )


def parsed_subject(message: Message) -> Subject:
    fields = message.fields
    return Subject(
        number(fields, "StepType"),
        player_id(fields, "PlayerId") or player_id(fields, "ThrowerId"),
        player_id(fields, "TargetId"),
        cell(fields, "CellTo"),
        number(fields, "Source"),
        number(fields, "BallId"),
    )
