"""What the worker processes do with an upload.

A worker imports its task's module, so these stay apart from the routes, which need FastAPI.
"""

import json
from functools import partial
from importlib import import_module

import luckstats


def warm_up() -> None:
    import_module("luckstats.luck.analysis")


def score(data: bytes, game: str | None, die: str | None) -> bytes:
    return json.dumps(luckstats.to_json(_analysis(data, game, die)), allow_nan=False).encode()


def report(data: bytes, game: str | None, die: str | None) -> bytes:
    return luckstats.render_report(_analysis(data, game, die))


def card(data: bytes, game: str | None, die: str | None) -> bytes:
    return luckstats.render_card(_analysis(data, game, die))


def page(files: list[tuple[str, bytes]], game: str, die: str, member: int | None) -> bytes:
    from luckstats.app import engine

    uploads = [engine.DroppedFile(name, len(data), partial(bytes, data)) for name, data in files]
    return engine.answer(uploads, game, die, member)


def odds(play: str, rerolls: int, edition: str) -> bytes:
    from luckstats.app import engine

    return json.dumps(engine.play_odds(play, rerolls, edition)).encode()


def _analysis(data: bytes, game: str | None, die: str | None) -> "luckstats.Analysis":
    return luckstats.score(luckstats.read(data, game=game, die=die))
