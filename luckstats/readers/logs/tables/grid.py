"""A file of numbers as titles, a header if it has one, and columns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from luckstats.games import plain
from luckstats.readers.logs.roll_log import facts, sheets
from luckstats.readers.logs.roll_log.plain_cells import die_name, holds_dice, whole_number
from luckstats.readers.logs.roll_log.sheets import NumberedRow
from luckstats.readers.logs.tables import headings
from luckstats.wording import key, printable

FEWEST_FACES = 4
"""A list of faces has at least this many. A shorter run, such as 1 2 3, may be throws."""

_COMMENT = re.compile(r'[\s"]*#(?![ "]*[,;\t|][ "]*\w|N/A|[A-Z]+(?:/0)?[!?])')
"""A line that starts with #, unless that is the heading of a first column, or an error
that a spreadsheet shows, such as #REF!."""
_NUMBERS_ALONE = re.compile(r"[\d\s.,;|]+")
_ANY_NUMBER = re.compile(r"[-+]?(?:\d{0,20}[.,])?\d{1,20}(?:[eE][-+]?\d{1,9})?")
_TALLY_MARKS = re.compile(r"\d{1,3}s?[\s:=,;-]+([|/IlxX][|/IlxX\s]*)")
_MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", "-", "\u2013", "\u2014"})
_SAMPLE_LINES = 200
_MOST_FACTS = 20


@dataclass(eq=False)
class Column:
    index: int
    heading: str
    cells: dict[int, str] = field(default_factory=dict)
    """The filled cells, by row number."""

    @cached_property
    def key(self) -> str:
        return key(self.heading[:100]) or self.heading[:100]

    @property
    def name(self) -> str:
        """The column's heading or else its number, for a message."""
        return printable(self.heading[:40]) or str(self.index + 1)

    @cached_property
    def numbers(self) -> list[int]:
        return [n for n in map(whole_number, self.cells.values()) if n is not None]

    @cached_property
    def holds_numbers(self) -> bool:
        """Whether at least half the cells hold dice, so that a typo is reported as a typo."""
        return 2 * sum(map(holds_dice, self.cells.values())) >= max(len(self.cells), 1)

    @cached_property
    def counts_up(self) -> bool:
        """Whether the numbers count up like row numbers, even with gaps or restarts."""
        steps = Counter(after - before for before, after in pairwise(self.numbers))
        if steps.total() >= 10:
            return steps[1] >= 0.75 * steps.total() or min(steps) > 0
        return steps.total() >= 2 and set(steps) == {1} and self.numbers[0] <= 1


@dataclass(frozen=True)
class Grid:
    titles: list[list[str]]
    header: list[str]
    """Empty if the table has no header."""
    rows: list[NumberedRow]

    @cached_property
    def columns(self) -> list[Column]:
        """The columns that hold anything."""
        found: dict[int, Column] = {}
        for number, cells in self.rows:
            for index, cell in enumerate(cells):
                if cell and cell.lower() not in _MISSING:
                    if index not in found:
                        found[index] = Column(index, "".join(self.header[index : index + 1]))
                    found[index].cells[number] = cell
        return [found[index] for index in sorted(found)]


def column_names(columns: list[Column]) -> str:
    """The names of the first ten columns, for a message."""
    return ", ".join(column.name for column in columns[:10])


def text_rows(text: str) -> list[NumberedRow]:
    """The text as rows of cells. A comment is kept as one cell, since it may name the die."""
    lines = re.split(r"\r\n?|\n", text)
    if _has_tally_marks(lines[:_SAMPLE_LINES]):
        return []  # or the faces beside the marks would pass for throws
    comments = {n: [line.strip(' "')] for n, line in enumerate(lines, 1) if _COMMENT.match(line)}
    lines = ["" if n in comments else _uncommented(line) for n, line in enumerate(lines, 1)]
    delimiter = _delimiter([line for line in lines if line.strip()][:_SAMPLE_LINES])
    if delimiter == " ":
        lines = [_spaced(line) for line in lines]
    rows = list(sheets.csv_rows("\n".join(lines), delimiter))
    if delimiter == " ":
        rows = _with_phrases_whole(rows)
    return sorted([*comments.items(), *rows], key=lambda row: row[0])


def _has_tally_marks(lines: list[str]) -> bool:
    """Whether counts are written as strokes. Single strokes may be only ticks or separators."""
    marks = [found[1].split() for found in map(_TALLY_MARKS.fullmatch, lines) if found]
    return len(marks) > 1 and any(len(run) > 1 for runs in marks for run in runs)


def _uncommented(line: str) -> str:
    before, mark, _ = line.partition(" #")
    return before if mark and _NUMBERS_ALONE.fullmatch(before) else line


def _spaced(line: str) -> str:
    """ "3: 14" and "3 - 14" are two cells, and "11 of 20" is one."""
    line = " ".join(line.split())
    return line if _is_setting([line]) else re.sub(r" ?: | [-=] ", " ", line)


def _delimiter(lines: list[str]) -> str:
    numeric = [line for line in lines if _NUMBERS_ALONE.fullmatch(line)]
    for mark in "\t;,|":
        if any(mark in line for line in numeric) or 2 * sum(mark in n for n in lines) > len(lines):
            return mark
    return " "


def _with_phrases_whole(rows: list[NumberedRow]) -> list[NumberedRow]:
    """Where spaces part the cells, words that don't line up with the other rows are one cell."""
    widths = Counter(len(cells) for _, cells in rows if any(map(holds_dice, cells)))
    usual, lined_up = widths.most_common(1)[0] if widths else (0, 0)
    is_table = lined_up >= max(0.8 * widths.total(), 3)
    whole = []
    for number, cells in rows:
        line = " ".join(cells)
        words = sum(cell[:1].isalpha() for cell in cells)
        if words == len(cells):
            is_phrase = len(cells) != usual
        elif is_table:
            is_phrase = bool(words) and len(cells) > usual
        else:
            is_phrase = words > 1 or (words == 1 and holds_dice(cells[0]) and "NA" not in cells)
        one_cell = words and (is_phrase or _is_setting([line]) or cells[1:2] == ["of"])
        whole.append((number, [line] if one_cell else cells))
    return whole


def find(rows: Iterable[NumberedRow]) -> Grid | None:
    """The rows as a `Grid`, or None unless they are mostly numbers."""
    titles: list[list[str]] = []
    words: list[list[str]] = []
    body: list[NumberedRow] = []
    for number, cells in rows:
        if _COMMENT.match(cells[0]) and (cells[0] != "#" or body or not any(cells[1:])):
            titles.append(cells)
        elif not "".join(cells).strip("-=: "):
            continue  # a ruled line
        elif body or (_starts_the_throws(cells, words) and not _is_setting(cells)):
            body.append((number, cells))
        else:
            (titles if _is_setting(cells) else words).append(cells)
    if at := _header_below_facts(body):
        words += (cells for _, cells in body[: at + 1])
        body = body[at + 1 :]
    with_numbers = sum(any(map(holds_dice, cells)) for _, cells in body)
    if not body or with_numbers < 0.8 * len(body) - 1 or len(words) > max(with_numbers, 3):
        return None
    header = words[-1] if words and _can_head(words[-1], body[0][1]) else []
    titles += words[:-1] if header else words
    kept = _without_summaries([row for row in body if row[1] != header])
    return _with_faces_in_figures(Grid(titles, header, kept)) if kept else None


def _with_faces_in_figures(grid: Grid) -> Grid:
    """Rows that start "1s", "2s" or "ones", "twos" are a tally, unless they are seconds."""
    keys = [key(heading[:100]) for heading in grid.header]
    if keys and keys[0] not in headings.FACE and not set(keys[1:]).isdisjoint(headings.THROW):
        return grid
    if not all(c[0].endswith("s") and headings.face_in(c[0]) is not None for _, c in grid.rows):
        return grid
    rows = [(n, [str(headings.face_in(cells[0])), *cells[1:]]) for n, cells in grid.rows]
    others = grid.header[1:]
    if not others and len(rows[0][1]) == 2:
        others = ["count"]
    return Grid(grid.titles, ["face", *others], rows)


def _starts_the_throws(cells: list[str], above: list[list[str]]) -> bool:
    """Whether this is the first row of throws. A typo under a heading such as `roll` counts."""
    if any(map(holds_dice, cells)) or all(map(_ANY_NUMBER.fullmatch, cells)):
        return True
    is_headed = bool(above) and len(above[-1]) == 1 and key(above[-1][0][:100]) in headings.THROW
    has_digits = any(map(str.isdigit, cells[0][:100])) and not die_name(cells[0])
    return is_headed and len(cells) == 1 and has_digits


def _without_summaries(rows: list[NumberedRow]) -> list[NumberedRow]:
    """The rows without totals and averages. Max is a name, unless Max and Min each come once."""
    labels = Counter(_first(cells).lower() for _, cells in rows)
    extremes = ("min", "max") if labels["min"] == labels["max"] == 1 else ()
    summaries = {label for label in labels if label in extremes or _is_summary(label)}
    return [row for row in rows if _first(row[1]).lower() not in summaries]


def _header_below_facts(body: list[NumberedRow]) -> int:
    """The index of a header that comes below rows of facts such as `Throws,500`, or else 0."""
    for at, ((_, cells), (_, below)) in enumerate(pairwise(body[:_MOST_FACTS])):
        if holds_dice(_first(cells)):
            break
        if not any(map(holds_dice, cells)) and holds_dice(_first(below)):
            return at
    return 0


def _is_setting(cells: list[str]) -> bool:
    """Whether the row is a setting, such as "die: d20". The header `game,roll` is not."""
    settings = facts.title_settings([cells])
    in_one_cell = ":" in cells[0] or "=" in cells[0]
    return bool(settings) and (in_one_cell or "die" in settings or plain.NAME in settings.values())


def _can_head(cells: list[str], first_row: list[str]) -> bool:
    """Whether the cells can be the header. One phrase above several columns is a title."""
    return (
        len(cells) - cells.count("") > 1
        or len(first_row) - first_row.count("") == 1
        or (not cells[0])
    )


def _first(cells: list[str]) -> str:
    return next(filter(None, cells), "")[:100]


def _is_summary(label: str) -> bool:
    return bool(headings.WORKED_OUT.fullmatch(key(label)))
