"""Telling which of a table's columns hold throws, faces or counts, and whose they are."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.games.plain import USUAL_SIDES
from luckstats.model import MOST_SIDES
from luckstats.readers.logs.roll_log import plain_cells
from luckstats.readers.logs.roll_log.plain_cells import die_name, holds_dice, whole_number
from luckstats.readers.logs.tables import headings, side_tally
from luckstats.readers.logs.tables.grid import FEWEST_FACES, Column, Grid, column_names
from luckstats.wording import key, label

_ABOUT_DICE = re.compile(r"die|dice|side|size|type|roll|^$")
_FEW_ROWS = 3
_MANY_THROWS_PER_FACE = 4
"""With so many throws of each listed face, fair dice would have shown most of the others."""


class TableThrow(NamedTuple):
    """A row of a roll log. Each field but `row` fills one of the log's columns."""

    row: int
    dice: str
    source_column: str
    """Where the dice were written, for a message."""
    coach: str = ""
    die: str = ""
    times: str = ""
    kind: str = ""
    target: str = ""
    modifier: str = ""
    reroll: str = ""


class DiceTable:
    def __init__(self, grid: Grid, die: str) -> None:
        """`die` is the one named for the whole log, if any."""
        self._grid, self._die = grid, die
        self._faces = plain_cells.written_faces(die) if die else frozenset[int]()
        self._row_cells: dict[str, dict[int, str]] = {}
        """What other columns say of each row: its coach, die, kind and so on."""
        self.notices: list[str] = []

    def throws(self) -> list[TableThrow]:
        throws = self._tally_by_column()
        if throws is None:
            columns = self._columns_of_numbers()
            tally = side_tally.find(columns, self._are_all_faces)
            self._note_left_out(tally, "a tally of the throws")
            columns = [column for column in columns if column not in tally]
            throws = self._tally_by_row(columns) or self._listed_throws(columns)
        return sorted(throws, key=lambda throw: throw.row)

    def _throw(self, row: int, dice: str, column: Column, **cells: str) -> TableThrow:
        about = {
            name: cell for name, by_row in self._row_cells.items() if (cell := by_row.get(row))
        }
        return TableThrow(row, dice, column.name, **(cells | about))

    # Faces as the headings

    def _tally_by_column(self) -> list[TableThrow] | None:
        """The throws of a tally with a column for each face, or None. Row 1 may be its header."""
        grid = self._grid
        if not _run_of_faces(grid.header):
            first = grid.rows[0][1]
            if len(grid.rows) == 1 or not self._is_header(first):
                return None
            grid = self._grid = replace(grid, header=first, rows=grid.rows[1:])
        faces = _run_of_faces(grid.header)
        counts = [column for column in grid.columns if column.index in faces]
        names = next((column for column in grid.columns if not column.holds_numbers), None)
        fits = self._are_all_faces(list(faces.values()))
        if not fits and (len(faces) < FEWEST_FACES or len(grid.rows) > _FEW_ROWS):
            self.notices.append("The first row of numbers is taken as the columns' headings.")
            return None
        in_words = not all(holds_dice(column.heading) for column in counts)
        if len(grid.rows) > _FEW_ROWS and not (names or in_words) and self._could_be_thrown(counts):
            raise ReadError(
                "the headings could be the die's faces, above counts, or could number the columns; "
                'head them like "face 1" or like "game 1"'
            )
        self.notices.append("The headings are taken as faces, above how often each came up.")
        if names:
            self._take_labels(names)
        return [
            self._throw(row, str(faces[column.index]), column, times=cell)
            for column in counts
            for row, cell in column.cells.items()
        ]

    def _is_header(self, cells: list[str]) -> bool:
        run = list(_run_of_faces(cells).values())
        below = self._grid.rows[1][1]
        above_an_index = not cells[0] and whole_number(below[0]) in (0, 1)
        if above_an_index and cells[1:] == ["0"]:  # as pandas heads a lone column
            return True
        if len(run) < 2 or (self._grid.header and len(self._grid.header) >= len(cells)):
            return False
        above_numbers = not holds_dice(cells[0]) and holds_dice(below[0])
        return (
            len(run) >= FEWEST_FACES + 1
            or above_numbers
            or (len(run) == FEWEST_FACES and self._are_all_faces(run))
            or (run[0] <= 1 and run[0] not in (self._faces or {1}))
        )

    def _are_all_faces(self, numbers: list[int]) -> bool:
        sides = len(self._faces - {0})
        return len(numbers) == len(set(numbers)) == sides and self._faces.issuperset(numbers)

    def _could_be_thrown(self, columns: Iterable[Column]) -> bool:
        return all(self._faces.issuperset(column.numbers) for column in columns)

    # Columns that say whose the dice were, and what for

    def _columns_of_numbers(self) -> list[Column]:
        """The columns of numbers, after taking out those for the thrower, die, target and so on."""
        left = list(self._grid.columns)

        def take(column: Column | None) -> Column | None:
            others = (other for other in left if other is not column)
            if column is None or not any(other.holds_numbers for other in others):
                return None
            left.remove(column)
            return column

        for name in ("target", "modifier", "reroll"):
            if column := take(_column_headed(left, headings.standard(name))):
                self._row_cells[name] = column.cells
        if column := take(next(filter(self._names_dice, left), None)):
            self._row_cells["die"] = {row: _as_die(cell) for row, cell in column.cells.items()}
        words = [column for column in left if not column.holds_numbers]
        if column := take(_column_headed(words, headings.standard("kind"))):
            self._row_cells["kind"] = column.cells
        if column := take(_column_headed(left, headings.THROWER) or self._labels(left)):
            self._take_labels(column)
        for column in left:
            if not column.holds_numbers and any(map(_is_a_number, column.cells.values())):
                self._note_left_out([column], "mostly not whole numbers")
        return [column for column in left if column.holds_numbers]

    def _names_dice(self, column: Column) -> bool:
        if 2 * sum(bool(die_name(cell)) for cell in column.cells.values()) > len(column.cells):
            # D1 and D2 may number the dice, or be a league's divisions.
            about_dice = self._die or _ABOUT_DICE.search(column.key)
            return bool(about_dice) and "d1" not in map(str.lower, column.cells.values())
        sizes = column.key in headings.SIDES or (column.key in ("die", "dice") and not self._die)
        return sizes and len(column.numbers) > 1 and set(column.numbers) <= set(USUAL_SIDES)

    def _labels(self, columns: list[Column]) -> Column | None:
        """A column that names the die or the set thrown, or else rows that start with a name."""
        words = [column for column in columns if not column.holds_numbers]
        if not self._grid.header:
            first = words[0] if words and words[0].index == 0 else None
            return first if first and _are_names(first) else None
        beside_throws = _column_headed(
            columns, headings.THROW + headings.FACE, besides=headings.SET
        )
        has_counts = _column_headed(columns, headings.COUNT)
        numbered = beside_throws and (len(columns) > 2 or not has_counts)
        found = _column_headed(columns if numbered else words, headings.SET)
        return found if found and len(set(found.cells.values())) <= MOST_SIDES else None

    def _take_labels(self, column: Column) -> None:
        """A label holds until the next, as under a merged cell."""
        names, name = {}, ""
        for row, _ in self._grid.rows:
            name = column.cells.get(row, name)
            numbered = whole_number(name) is not None
            names[row] = f"{label(column.heading)} {name}".strip() if numbered else name
        if all(map(die_name, column.cells.values())):
            self._row_cells["die"] = names
        elif column.key in headings.THROWER or (column.holds_numbers or _are_names(column)):
            self._row_cells["coach"] = {
                row: name for row, name in names.items() if key(name) not in headings.COUNT
            }

    # A row for each face

    def _tally_by_row(self, columns: list[Column]) -> list[TableThrow]:
        if found := self._faces_and_counts(columns):
            faces, counts = found
            self._check_that_most_faces_are_listed(faces, counts)
            whose = self._throwers_and_dice(counts)
            last = self._grid.rows[-1][0]  # a sum at the foot may have no label
            return [
                self._throw(row, faces.get(row, ""), column, times=cell, **whose[column.index])
                for column in counts
                for row, cell in column.cells.items()
                if (row in faces or row != last) and not self._is_spare_row(faces.get(row), cell)
            ]
        return []

    def _check_that_most_faces_are_listed(
        self, faces: dict[int, str], counts: list[Column]
    ) -> None:
        """A face that is left out counts as never thrown, which would condemn a fair die."""
        if "die" in self._row_cells or plain_cells.dice_in_a_total(self._die) > 1:
            return
        listed, sides = len(set(faces.values())), len(self._faces - {0})
        throws = sum(sum(column.numbers) for column in counts)
        if 2 * listed <= sides and throws >= _MANY_THROWS_PER_FACE * listed:
            raise ReadError(
                f"the tally has only {listed} of the {sides} faces; "
                "list every face, with 0 for one that never came up"
            )

    def _is_spare_row(self, face: str | None, count: str) -> bool:
        """Whether the row is a 0 for a face that the die lacks, such as 1 in a tally of 2d6."""
        return whole_number(count) == 0 and whole_number(face or "") not in self._faces

    def _faces_and_counts(
        self, columns: list[Column]
    ) -> tuple[dict[int, str], list[Column]] | None:
        if (count := _column_headed(columns, headings.COUNT)) and not _numbers_the_rows(
            count, columns
        ):
            others = [column for column in columns if column is not count]
            named = _column_headed(others, headings.FACE + headings.THROW)
            if face := named or next((c for c in others if c.heading), next(iter(others), None)):
                self._note_left_out(
                    [c for c in others if c is not face], "neither faces nor counts"
                )
                return face.cells, [count]
            raise ReadError(f'the column "{count.name}" holds counts, but no column holds faces')
        if len(columns) > 2 and not columns[0].heading and columns[1].key in headings.FACE:
            columns = columns[1:]  # an unnamed index
        listed = _column_headed(columns, ("face", "faces", "side", "pips"))
        if listed and self._are_all_faces(listed.numbers):
            columns = [listed, *(column for column in columns if column is not listed)]
        if len(columns) < 2 or not self._lists_faces(columns[0], columns[1:]):
            return None
        face, *others = columns
        counts = [c for c in others if not headings.WORKED_OUT.fullmatch(c.key)] or others[:1]
        self._note_left_out([c for c in others if c not in counts], "worked out from the counts")
        self.notices.append(f"Column {face.name} is taken as faces, beside how often each came up.")
        return face.cells, counts

    def _lists_faces(self, face: Column, others: list[Column]) -> bool:
        """Whether `face` lists faces. Raises `ReadError` if it could as well number the rows."""
        whose = [self._row_cells.get(name, {}) for name in ("coach", "die")]
        listed = [(*(each.get(row) for each in whose), cell) for row, cell in face.cells.items()]
        if len(set(listed)) < len(listed):
            return False
        numbers = list(dict.fromkeys(face.numbers))
        in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
        complete = self._are_all_faces(numbers)
        if face.key in headings.FACE:
            return (
                complete
                or (in_order and len(numbers) >= FEWEST_FACES - 1)
                or (others[0].key in ("n", "#", "number", "rolls", "throws"))
            )
        if _column_headed(others, headings.THROW):
            return False
        could_be_throws = self._could_be_thrown(others)
        if headings.NUMBERING.fullmatch(face.key) or not (in_order or not could_be_throws):
            return complete and not could_be_throws
        if not complete:
            most = len(numbers) > max(FEWEST_FACES, len(self._faces) // 2)
            gaps = any(abs(after - before) > 1 for before, after in pairwise(numbers))
            looks_listed = not could_be_throws or (in_order and (gaps or numbers[0] > 1))
            return most and self._faces.issuperset(numbers) and looks_listed
        if could_be_throws and numbers[0] <= 1:
            return self._is_called_faces(face)
        return True

    def _is_called_faces(self, column: Column) -> bool:
        """Whether a title line says that the column is faces. Raises `ReadError` if none says."""
        for cells in self._grid.titles:
            line = key(" ".join(cells)[:100])
            if line in ("face", "facecount", "row", "rowthrow"):
                return line.startswith("face")
        cure = (
            'head it "face" or "row"'
            if column.heading
            else 'add the first line "face count" for a tally, or "row throw" for numbered throws'
        )
        raise ReadError(
            f"column {column.name} could list the die's faces, beside counts, or could number "
            f"the rows; {cure}"
        )

    # Throws as they came

    def _listed_throws(self, columns: list[Column]) -> list[TableThrow]:
        if len(columns) > 1:
            numbering = [column for column in columns if self._is_numbering(column)]
            if len(numbering) < len(columns):
                columns = [column for column in columns if column not in numbering]
                self._note_left_out(numbering, "only numbering the rows")
        elif columns and columns[0].counts_up and len(columns[0].numbers) > 6:
            return []  # the rows are numbered, and hold something other than dice
        if totals := self._added_up(columns):
            return totals
        thrown = self._throw_columns(columns)
        self._note_left_out(
            [column for column in columns if column not in thrown], "not the throws"
        )
        whose = self._throwers_and_dice(thrown)
        targets = self._row_cells.get("target", {})
        return [
            self._throw(row, dice, column, **whose[column.index])
            for column in thrown
            for row, cell in column.cells.items()
            for dice in ([cell] if row in targets else plain_cells.each_written(cell))
        ]

    def _is_numbering(self, column: Column) -> bool:
        if not self._grid.header:
            return column.counts_up and len(column.numbers) > (6 if column.index else _FEW_ROWS)
        if column.index == 0 and not column.heading:
            return column.counts_up or column.numbers[:1] in ([0], [1])
        if headings.NUMBERING.fullmatch(column.key) or column.heading.endswith("#"):
            return True
        by_chance = len(column.numbers) <= _FEW_ROWS and column.key not in headings.THROW
        return column.counts_up and not by_chance

    def _throw_columns(self, columns: list[Column]) -> list[Column]:
        total = _column_headed(columns, headings.SUM)
        parts = [column for column in columns if headings.ONE_OF_SEVERAL.fullmatch(column.key)]
        are_totals = plain_cells.dice_in_a_total(self._die) > 1
        if total and are_totals and (parts or self._could_be_thrown([total])):
            return [total]
        if len(parts) < 2 and (named := _column_headed(columns, headings.THROW)):
            return [column for column in columns if column.key == named.key]
        if len(parts) > 1:
            columns = [column for column in columns if column.key not in headings.THROW]
        thrown = [column for column in columns if not headings.WORKED_OUT.fullmatch(column.key)]
        return thrown or columns

    def _added_up(self, columns: list[Column]) -> list[TableThrow]:
        """Each row's dice as one sum, if the die is like 2d6 and each of its dice has a column."""
        each = plain_cells.dice_in_a_total(self._die)
        if each == 1 or len(columns) != each:
            return []
        numbers = [number for column in columns for number in column.numbers]
        named = all(headings.ONE_OF_SEVERAL.fullmatch(column.key) for column in columns)
        if not numbers or max(numbers) * each > max(self._faces) or not (named or 1 in numbers):
            return []
        self.notices.append("The dice in each row are added up.")
        return [
            self._throw(row, "+".join(column.cells.get(row, "") for column in columns), columns[0])
            for row, _ in self._grid.rows
            if any(row in column.cells for column in columns)
        ]

    def _throwers_and_dice(self, columns: list[Column]) -> dict[int, dict[str, str]]:
        """What each column's heading says of its thrower and its die."""
        dice = {c.index: headings.dice_in(c.heading) for c in columns}
        numbered = ["d1"] in dice.values()  # D1, D2 and D3 are not sizes
        apart = 1 < len(columns) <= MOST_SIDES and bool(self._grid.header)
        if len(columns) > MOST_SIDES and self._grid.header:
            self.notices.append(f"The {len(columns)} columns of dice are judged together.")
        whose, seen = {}, set[str]()
        for column in columns:
            die = "" if numbered else die_name("".join(dice[column.index][:1]))
            name = column.heading if apart and not (die and die_name(column.heading)) else ""
            if apart and (not column.heading or holds_dice(name) or key(name) in seen - {""}):
                name = (
                    f"{name or 'Column'} {column.index + 1}"
                    if not holds_dice(name)
                    else (f"Column {name}")
                )
            seen.add(key(name))
            whose[column.index] = {"coach": name, "die": die}
        return whose

    def _note_left_out(self, columns: list[Column], why: str) -> None:
        if columns:
            noun = "Column" if len(columns) == 1 else "Columns"
            self.notices.append(f"{noun} {column_names(columns)}: left out as {why}.")


def _column_headed(
    columns: list[Column], keys: Iterable[str], besides: Collection[str] = ()
) -> Column | None:
    by_key = {column.key: column for column in reversed(columns) if column.key not in besides}
    return next((by_key[word] for word in keys if word in by_key), None)


def _run_of_faces(cells: list[str]) -> dict[int, int]:
    """The numbers among the cells by their place, if they count up as a die's faces do."""
    faces = {at: face for at, face in enumerate(map(headings.face_in, cells)) if face is not None}
    counts_up = all(after == before + 1 for before, after in pairwise(faces.values()))
    return faces if counts_up else {}


def _numbers_the_rows(count: Column, columns: list[Column]) -> bool:
    """A column headed "count" may only count the throws so far."""
    return count.counts_up and any(len(set(c.numbers)) < len(c.numbers) for c in columns)


def _are_names(column: Column) -> bool:
    """Whether the column holds names, and not dates, times or labels that number the rows."""
    names = set(column.cells.values())
    numbered = re.compile(r"\d.*|.*\d{4}.*|(?:roll|throw|turn|trial)\W*\d+", re.IGNORECASE)
    return len(names) <= MOST_SIDES and not any(numbered.fullmatch(n[:100]) for n in names)


def _as_die(cell: str) -> str:
    sides = whole_number(cell)
    return cell if sides is None else f"d{sides}"


def _is_a_number(cell: str) -> bool:
    return bool(re.fullmatch(r"-?(?:\d*[.,])?\d+%?", cell[:40]))
