"""The requests that the logger's page makes, and their replies.

`book` holds a saved game, here as in the browser's storage.
"""

from collections.abc import Callable

from luckstats.logger import export, opening, saved_game, screen
from luckstats.logger.editor import Editor
from luckstats.logger.screen import Json


def answer(request: Json, load_file: Callable[[], bytes]) -> Json:
    if "new" in request:
        return {"book": saved_game.dump(opening.new(**request["new"]))}
    if "open" in request:
        return {"book": saved_game.dump(opening.from_file(load_file(), **request["open"]))}
    editor = Editor(opening.from_storage(request["book"]))
    for name, value in request["taps"]:
        editor.tap(name, value)
    reply: Json = {"book": saved_game.dump(editor.saved), "screen": screen.screen(editor)}
    if request.get("rows"):
        reply["rows"] = [
            screen.row_button(editor, index) for index in range(len(editor.parsed_rows))
        ]
    if request.get("log"):
        reply["log"] = export.text(editor)
    if request.get("rows") or request.get("log"):
        reply["problems"] = export.problems(editor)
    return reply
