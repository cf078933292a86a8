"""Reading a sequence from its bytes: encoded messages, and markup that says what each one is."""

import re
from functools import lru_cache, partial

from luckstats.readers import xml
from luckstats.readers.bb3.messages import Message, unpack
from luckstats.readers.bb3.plain_text import UnusualLayoutError, as_cell, as_number
from luckstats.readers.bb3.steps import StepResult, Subject, parsed_subject

_SUBJECT, _MESSAGE = "subject", "message"
_NAME = rb"\s*(?:<Name>[^<&]*</Name>\s*)?<"
_END_OF_RESULT = rb"""\s*(?:</StringMessage>\s*</Results>|</Step>\s*<Results>\s*</Results>)
    \s*</StepResult>\s*"""
_MARKUP = re.compile(
    rb"""(?P<subject>(?:<EventExecuteSequence>\s*<Sequence>\s*|%b)<StepResult>\s*<Step>%b)
       | (?P<message>\s*(?:</Step>\s*<Results>|</StringMessage>)\s*<StringMessage>%b)"""
    % (_END_OF_RESULT, _NAME, _NAME),
    re.VERBOSE,
)
_LAST_MARKUP = re.compile(_END_OF_RESULT + rb"</Sequence>\s*</EventExecuteSequence>", re.VERBOSE)
_USUAL_SUBJECT = re.compile(
    rb"""<(?:PlayerStep|DamageStep)>
    (?:<Applied>[01]</Applied>)?
    <Probability>[0-9.]*</Probability>
    (?:<Source>([0-9]+)</Source>)?
    <PlayerId>(0|[1-9][0-9]{0,8})</PlayerId>
    <TargetId>(?:-1|(0|[1-9][0-9]{0,8}))</TargetId>
    <IsEvaluation>[01]</IsEvaluation>
    <StepType>([0-9]+)</StepType>
    <CellTo>(<Y>[-0-9]*</Y><X>[-0-9]*</X>)</CellTo>""",
    re.VERBOSE,
)
_REMEMBERED = 4096
_TAG, _ENTITY = b"<&"  # a byte's number is much quicker to look for than a string of one byte


class SequenceScanner:
    def __init__(self, parser: xml.SharedParser) -> None:
        # A replay says the same thing again and again, to the byte.
        self._role = lru_cache(_REMEMBERED)(_role)
        self._message = lru_cache(_REMEMBERED)(partial(_message, parser))
        self._subject = lru_cache(_REMEMBERED)(partial(_subject, parser))

    def results(self, sequence: bytes) -> list[StepResult] | None:
        """None if it is not written as the game writes it."""
        pieces = sequence.split(b"MessageData>")
        if len(pieces) % 2 == 0 or not _LAST_MARKUP.fullmatch(pieces.pop()):
            return None
        results: list[StepResult] = []
        for role, content in zip(map(self._role, pieces[::2]), pieces[1::2], strict=True):
            if role == _SUBJECT:
                messages: list[Message] = []
                results.append(StepResult(partial(self._subject, content), messages))
            elif role == _MESSAGE and results:
                messages.append(self._message(content))
            else:
                return None
        return results


def _role(markup: bytes) -> str | None:
    found = _MARKUP.fullmatch(markup)
    return found.lastgroup if found else None


def _message(parser: xml.SharedParser, content: bytes) -> Message:
    return Message(_encoded(content), parser.parse)


def _subject(parser: xml.SharedParser, content: bytes) -> Subject:
    found = _USUAL_SUBJECT.match(unpack(_encoded(content)))
    if not found:
        return parsed_subject(_message(parser, content))
    source, player, target, step_type, cell_to = found.groups()
    return Subject(
        as_number(step_type),
        player.decode(),
        target.decode() if target else None,
        as_cell(cell_to),
        as_number(source),
    )


def _encoded(content: bytes) -> bytes:
    """From what stands between a "MessageData>" and the next."""
    encoded = content.removesuffix(b"</")
    if encoded == content or _TAG in encoded or _ENTITY in encoded:
        raise UnusualLayoutError
    return encoded
