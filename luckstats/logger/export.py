"""A saved game as an ordinary roll log.

A row whose dice must be kept but not scored is exported with the kind `none`, and with its own kind
and dice in the column `uncounted`, which the reader ignores. Opening the export puts them back.
"""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence

from luckstats.errors import ReadError
from luckstats.games.blood_bowl import kinds
from luckstats.logger.editor import Editor
from luckstats.logger.parsed_row import ParsedRow, reader_row
from luckstats.logger.saved_game import COMMENT, TAPPED, VICTIM_UNKNOWN, Cells, SavedGame
from luckstats.model import AWAY, Kind
from luckstats.readers.logs import roll_log
from luckstats.readers.logs.roll_log import dice, sheets
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.specification import SEATS
from luckstats.wording import key, to_cell

UNCOUNTED = "uncounted"
_OWN_DAMAGE = "Damage to the coach's own players, in a solo log"
_BOTH_DOWN = "Damage after a Both Down, to either player"
_UNREADABLE = "Dice that could be read in two ways"
_NO_BLOCK = "Block dice rerolled outside a block"
_RESTORABLE_KINDS = (*kinds.DAMAGE, *kinds.HURTS_ITS_SUBJECT, Kind.CASUALTY, spec.BLOCK_DIE)
_REQUIRED_COLUMNS = ("coach", "kind", "dice", "side")
_FORMULA = re.compile(r"[=@]|[+-].*[(|!]", re.DOTALL)


def text(editor: Editor) -> str:
    file = io.StringIO()
    lines = (map(_escape_formula, cells) for cells in (*_titles(editor), *_table(editor)))
    csv.writer(file, lineterminator="\n").writerows(lines)
    # Excel needs the byte-order mark to recognise UTF-8.
    return file.getvalue() if file.getvalue().isascii() else f"\ufeff{file.getvalue()}"


def problems(editor: Editor) -> str:
    """Why the log would be refused, with its rows numbered as the logger shows them."""
    numbered = [*((0, title) for title in _titles(editor)), *enumerate(_table(editor))]
    sheet = sheets.find_header(numbered.copy, bare=False)
    assert sheet is not None
    try:
        roll_log.read(sheet, editor.saved.find_pack())
    except ReadError as error:
        return str(error) if editor.saved.rows else ""
    return ""


def scores(editor: Editor) -> list[int]:
    """For each seat, what its rows have scored and what an opened log's final score adds."""
    logged, unlogged = editor.game.scores(editor.parsed_rows), editor.saved.unlogged
    return [max(logged[side] + unlogged.get(side, 0), 0) for side in range(len(editor.saved.seats))]


def _titles(editor: Editor) -> list[list[str]]:
    """The lines above the header, which say what the rules are."""
    saved = editor.saved
    settings = {"game": saved.game, "rules": saved.rules, "die": saved.die, "version": spec.VERSION}
    return [*saved.titles, *([f"{name}: {value}"] for name, value in settings.items() if value)]


def _table(editor: Editor) -> list[list[str]]:
    """The header, and then the rows."""
    rows = _exported_rows(editor)
    headings = dict(editor.saved.columns)
    used = {column for row in rows for column, cell in row.items() if cell}
    for column in (*spec.COLUMNS, "die"):
        if column in _REQUIRED_COLUMNS or column in used:
            headings.setdefault(column, column)
    # In a solo log, this column also tells the reader that all damage is under the right side.
    if UNCOUNTED in used or (editor.saved.solo and editor.saved.rules):
        headings.setdefault(UNCOUNTED, UNCOUNTED)
    cells = (
        [row[COMMENT]] if COMMENT in row else [row.get(column, "") for column in headings]
        for row in rows
    )
    return [list(headings.values()), *cells]


def _exported_rows(editor: Editor) -> list[Cells]:
    saved = editor.saved
    rows = [
        _hide_uncounted(row.cells) if why_uncounted(saved, row) else dict(row.cells)
        for row in editor.parsed_rows
    ]
    if saved.solo:
        rows = [row if COMMENT in row else row | {"side": "home"} for row in rows]
    if saved.marks_turnovers:
        for index in editor.game.turnovers(editor.parsed_rows):
            if TAPPED in rows[index]:
                rows[index]["ended_turn"] = "yes"
    for side, facts in zip(SEATS, _side_cells(editor), strict=False):
        if not any(row.get("side") == side for row in rows):
            rows.append({"side": side, "kind": spec.NO_ROLL})
        next(row for row in rows if row.get("side") == side).update(facts)
    data_rows = [row for row in rows if COMMENT not in row]
    data_rows[0].update(saved.facts)
    if left_out := uncounted_dice(saved, editor.parsed_rows):
        data_rows[0]["not_counted"] = counts_cell(listed_uncounted(saved) + left_out)
    for row in data_rows:
        row["coach"] = to_cell(saved.sides[SEATS.index(row["side"])]["coach"])
    return rows


def _side_cells(editor: Editor) -> list[Cells]:
    """Each side's own cells. An opened log's final score goes up with each score logged since."""
    saved, totals = editor.saved, scores(editor)
    return [
        side | {"final_score": str(totals[index])} if index in saved.unlogged else side
        for index, side in enumerate(saved.sides)
    ]


def _escape_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def why_uncounted(saved: SavedGame, row: ParsedRow) -> str:
    """Why the row's dice are not counted, if they are not."""
    if not row.dice_count:
        return ""
    if VICTIM_UNKNOWN in row.cells:
        return _BOTH_DOWN
    if saved.solo and row.side == AWAY:
        return _OWN_DAMAGE
    if row.problem:
        return _UNREADABLE
    return _NO_BLOCK if row.lacks_block else ""


def _hide_uncounted(cells: Cells) -> Cells:
    """Move the dice to `uncounted`, as "armour: 5 4". "armour?" means the victim is unknown."""
    kind = cells["kind"] + ("?" if VICTIM_UNKNOWN in cells else "")
    return cells | {"kind": spec.NO_ROLL, "dice": "", UNCOUNTED: f"{kind}: {cells.get('dice', '')}"}


def restore_uncounted(cells: Cells, solo: bool) -> Cells:
    """The row as it was before it was hidden. Any other row stays as it is."""
    word, _, thrown = cells.get(UNCOUNTED, "").partition(": ")
    kind = spec.KINDS.get(key(word))
    if cells["kind"] != spec.NO_ROLL or kind not in _RESTORABLE_KINDS or not thrown:
        return cells
    cells = cells | {"kind": word.removesuffix("?"), "dice": thrown, UNCOUNTED: "", TAPPED: "yes"}
    if word.endswith("?"):
        return cells | {VICTIM_UNKNOWN: "yes"}
    return cells | {"side": "away"} if solo and kind != spec.BLOCK_DIE else cells


def uncounted_dice(saved: SavedGame, rows: Sequence[ParsedRow]) -> Counter[str]:
    """How many dice are left out, for each reason."""
    found: Counter[str] = Counter()
    for row in rows:
        if why := why_uncounted(saved, row):
            found[why] += _six_sided_dice(row, saved.rules)
    return +found


def _six_sided_dice(row: ParsedRow, rules: str) -> int:
    """The row's count of dice, without a casualty table's d16, or in 2016 its d8."""
    numbers = dice.numbers_if_any(reader_row(row.cells)) if row.kind == Kind.CASUALTY else ()
    if max(numbers, default=0) > 6:
        return 1 if rules == "2016" else len(numbers) - 1
    return row.dice_count


def listed_uncounted(saved: SavedGame) -> Counter[str]:
    """The dice that an opened log lists as not counted, and has no rows for."""
    return Counter(json.loads(saved.facts.get("not_counted") or "{}"))


def counts_cell(counted: Counter[str]) -> str:
    return json.dumps(counted) if counted else ""
