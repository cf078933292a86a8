"""The calls that worker.js makes, with JavaScript's values turned into Python's."""

import json
from collections.abc import Iterable
from typing import Any

from luckstats import logger
from luckstats.app import engine
from luckstats.errors import ReadError


def warm_up(sample: Any) -> None:
    """Import the readers and compile the templates, while the coach is still finding the file."""
    engine.answer([_upload(sample)])


def score(
    files: Iterable[Any], game: str, die: str, member: int | None, progress: engine.Progress
) -> bytes:
    return engine.answer([_upload(file) for file in files], game, die, member, progress)


def log(request: str, file: Any) -> bytes:
    try:
        reply = logger.answer(json.loads(request), lambda: _upload(file).read())
    except ReadError as error:
        reply = {"error": engine.error_text(error)}
    return engine.encode_reply(reply)


def play_odds(play: str, rerolls: int, edition: str) -> bytes:
    return engine.encode_reply(engine.play_odds(play, rerolls, edition))


def _upload(file: Any) -> engine.DroppedFile:
    def load() -> bytes:
        buffer = file.read()
        if buffer is None:
            raise ReadError("it is a folder, or it has changed since it was picked; pick it again")
        data: bytes = buffer.to_bytes()
        return data

    return engine.DroppedFile(file.name, file.size, load)
