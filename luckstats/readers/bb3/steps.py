"""A replay's step, in the one form that both a plain parse and the fast scan give."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats.readers.bb3.boards import BoardState, ParsedBoard
from luckstats.readers.bb3.messages import Message


class StepResult(NamedTuple):
    """One part of an action, such as a square of a move."""

    subject: Message
    """Who it is about, and which squares."""
    messages: tuple[Message, ...]


class ReplayStep(NamedTuple):
    events: list[Element | StepResult]
    board: BoardState | None
    """As it stood after those events."""


def parsed_step(step: Element) -> ReplayStep:
    events: list[Element | StepResult] = []
    for event in step:
        if event.tag == "EventExecuteSequence":
            events += map(parsed_result, event.iterfind("Sequence/StepResult"))
        elif event.tag != "BoardState":
            events.append(event)
    board = step.find("BoardState")
    return ReplayStep(events, None if board is None else ParsedBoard(board))


def parsed_result(result: Element) -> StepResult:
    return StepResult(
        Message(result.findtext("Step/MessageData", "").encode()),
        tuple(
            Message(packed.findtext("MessageData", "").encode())
            for packed in result.iterfind("Results/*")
        ),
    )
