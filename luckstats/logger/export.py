"""A game as an ordinary roll log."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from luckstats.errors import ReadError
from luckstats.logger import uncounted
from luckstats.logger.pad import Pad
from luckstats.logger.saved_game import COMMENT, TAPPED, Book, Cells
from luckstats.logger.throws import TOUCHDOWN, Throw, as_row
from luckstats.model import SIDE_NAMES
from luckstats.readers.logs import roll_log
from luckstats.readers.logs.roll_log import sheets
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import to_cell

_ALWAYS = ("coach", "kind", "dice", "side")
_FORMULA = re.compile(r"[=@]|[+-].*[(|!]", re.DOTALL)


def text(pad: Pad) -> str:
    book = pad.book
    settings = {"game": book.game, "rules": book.rules, "version": spec.VERSION}
    titles = [*book.titles, *([f"{name}: {value}"] for name, value in settings.items() if value)]
    file = io.StringIO()
    lines = (map(_as_text, cells) for cells in (*titles, *_table(pad)))
    csv.writer(file, lineterminator="\n").writerows(lines)
    # Without this mark, Excel takes UTF-8 for something else.
    return file.getvalue() if file.getvalue().isascii() else f"\ufeff{file.getvalue()}"


def problems(pad: Pad) -> str:
    """Why the log would be refused, with its rows numbered as the logger shows them."""
    numbered = list(enumerate(_table(pad)))
    sheet = sheets.find_header(numbered.copy, bare=False)
    assert sheet is not None
    try:
        roll_log.read(sheet, pad.book.find_pack())
    except ReadError as error:
        return str(error) if pad.book.rows else ""
    return ""


def touchdowns(throws: Iterable[Throw]) -> list[int]:
    scorers = []
    for throw in throws:
        if throw.kind == TOUCHDOWN and not throw.roll:
            scorers.append(throw.side)
        if "touchdown_after" in throw.cells:
            scorers += as_row(throw.cells).sides("touchdown_after")
    return [scorers.count(0), scorers.count(1)]


def _table(pad: Pad) -> list[list[str]]:
    """The header, and then the rows."""
    rows = _rows(pad)
    headings = dict(pad.book.columns)
    used = {column for row in rows for column, cell in row.items() if cell}
    for column in spec.COLUMNS:
        if column in _ALWAYS or column in used:
            headings.setdefault(column, column)
    # In a solo log, this column also tells the reader that no damage is left to be turned round.
    if uncounted.COLUMN in used or (pad.book.solo and pad.book.rules):
        headings.setdefault(uncounted.COLUMN, uncounted.COLUMN)
    cells = (
        [row[COMMENT]] if COMMENT in row else [row.get(column, "") for column in headings]
        for row in rows
    )
    return [list(headings.values()), *cells]


def _rows(pad: Pad) -> list[Cells]:
    book = pad.book
    rows = [
        uncounted.hidden(throw.cells) if uncounted.reason(book, throw) else dict(throw.cells)
        for throw in pad.throws
    ]
    if book.solo:
        rows = [row if COMMENT in row else row | {"side": "home"} for row in rows]
    if book.marks_turnovers:
        for index in pad.guide.turnovers(pad.throws):
            if TAPPED in rows[index]:
                rows[index]["ended_turn"] = "yes"
    for side, facts in zip(SIDE_NAMES, _side_cells(book, pad.throws), strict=False):
        if not any(row.get("side") == side for row in rows):
            rows.append({"side": side, "kind": spec.NO_ROLL})
        next(row for row in rows if row.get("side") == side).update(facts)
    sided = [row for row in rows if COMMENT not in row]
    sided[0].update(book.facts)
    if left_out := uncounted.counts(book, pad.throws):
        sided[0]["not_counted"] = uncounted.as_cell(uncounted.listed(book) + left_out)
    for row in sided:
        row["coach"] = to_cell(book.sides[spec.SIDES[row["side"]]]["coach"])
    return rows


def _side_cells(book: Book, throws: Sequence[Throw]) -> list[Cells]:
    """A final score that the opened log gave goes up with each touchdown."""
    scores = zip(book.sides, book.unlogged_scores, touchdowns(throws), strict=False)
    return [
        side if unlogged is None else side | {"final_score": str(max(unlogged + logged, 0))}
        for side, unlogged, logged in scores
    ]


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
