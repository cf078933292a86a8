"""The logger: a game's dice, tapped in at the table. docs/logger.md describes it.

The page only stores a game and its taps, and draws buttons. `answer` applies the taps and says
which buttons come next. Every result comes from the roll log's own reader.
"""

from collections.abc import Callable

from luckstats.logger import export, migration, new_game, saved_game, screen
from luckstats.logger.editor import Editor
from luckstats.logger.screen import Json


def answer(request: Json, load_file: Callable[[], bytes]) -> Json:
    """The reply to the page. `book` holds a saved game, here as in the browser's storage."""
    if "new" in request:
        return {"book": saved_game.dump(new_game.new(**request["new"]))}
    if "open" in request:
        return {"book": saved_game.dump(new_game.from_file(load_file(), **request["open"]))}
    editor = Editor(migration.from_storage(request["book"]))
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
