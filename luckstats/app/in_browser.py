"""The calls that worker.js makes, with JavaScript's values turned into Python's."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from luckstats import limits
from luckstats.app import engine
from luckstats.errors import ReadError
from luckstats.logger import requests


def warm_up(sample: Any) -> None:
    """Import the readers and compile the templates, while the coach is still finding the file."""

    engine.answer([_upload(sample)])


def score(files: Iterable[Any], game: str, member: int | None, progress: engine.Progress) -> bytes:
    return engine.answer([_upload(file) for file in files], game, member, progress)


def log(request: str, file: Any) -> bytes:
    def load() -> bytes:
        limits.enforce_size(file.size, limits.FILE_BYTES, "a file")
        return _load(file)

    return requests.answer(request, load)


def _upload(file: Any) -> engine.Upload:
    return engine.Upload(file.name, file.size, partial(_load, file))


def _load(file: Any) -> bytes:
    buffer = file.read()
    if buffer is None:
        raise ReadError("it is a folder, or it has changed since it was picked; pick it again")
    data: bytes = buffer.to_bytes()
    return data
