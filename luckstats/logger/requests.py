"""What the logger's page asks, and its answers. Both are JSON."""

import json
from collections.abc import Callable
from typing import Any

from luckstats.errors import ReadError
from luckstats.logger import export, migration, opening, saved_game, screen
from luckstats.logger.pad import Pad
from luckstats.wording import printable

Json = dict[str, Any]


def answer(request: str, load_file: Callable[[], bytes]) -> bytes:
    try:
        reply = _answer(json.loads(request), load_file)
    except ReadError as error:
        reply = {"error": "\n".join(map(printable, str(error).split("\n")))}
    return json.dumps(reply).encode() + b"\n"


def _answer(request: Json, load_file: Callable[[], bytes]) -> Json:
    if "new" in request:
        return {"book": saved_game.dump(opening.new(**request["new"]))}
    if "open" in request:
        return {"book": saved_game.dump(opening.from_file(load_file(), **request["open"]))}
    pad = Pad(migration.upgrade(saved_game.load(request["book"])))
    for name, value in request["taps"]:
        pad.tap(name, value)
    reply: Json = {"book": saved_game.dump(pad.book), "screen": screen.screen(pad)}
    if request.get("rows"):
        reply["rows"] = [screen.row(pad, index) for index in range(len(pad.throws))]
    if request.get("log"):
        reply["log"] = export.text(pad)
    if request.get("rows") or request.get("log"):
        reply["problems"] = export.problems(pad)
    return reply
