"""A column of counts, which says how many times each row was thrown."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise

from luckstats.errors import ReadError
from luckstats.model import ORDER_UNKNOWN
from luckstats.readers.logs.roll_log import dice
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import CellError, Row, Rows
from luckstats.readers.logs.roll_log.sheets import Sheet
from luckstats.wording import key, name_key, printable, suggestion

_COUNT = re.compile(r"'?[x\u00d7]? ?(\d{1,12}|[1-9]\d{0,2}(?:[,\s'\u2019]\d{3}){1,3})"
                    r"(?:[.,]00?)? ?[x\u00d7]?")  # fmt: skip
_ABOUT_COUNTS = re.compile(r"count|times|freq|tall[iy]|howmany|howoften|repeat")
_FEWEST_FACES = 5
"""A tally lists at least this many faces. Fewer throws may all differ by chance."""


class Counts:
    def __init__(self, sheet: Sheet, rows: Rows, taken: Collection[str]) -> None:
        """`taken` are the headings that mean something else, as a pack's parameters do."""
        self._sheet, self._rows = sheet, rows
        standard = set(map(sheet.columns.get, (*spec.COLUMNS, *spec.UPHILL_COLUMNS, *taken)))
        self._extra = {name: at for name, at in sheet.columns.items() if at not in standard}
        self._is_tally = bool(self._extra) and _is_tally(rows)
        self.notices: list[str] = []
        self.column = next((name for name in spec.COUNT_HEADINGS if name in self._extra), None)
        """The key of the column of counts, or None if there is none."""
        if self.column is None:
            self._look_for_counts()
        if (column := self.column) is not None:
            self._is_tally = self._is_tally and any(row.whole(column) for row in rows())
            self._add_notices(column)

    def of(self, row: Row) -> int:
        if self.column is None:
            return 1
        cell = row[self.column]
        if not cell and self._is_tally:
            raise CellError(self._name, "the count is empty; write 0 if this face never came up")
        count = self._number(cell) if cell else 1
        if count is None:
            raise CellError(self._name, f'"{cell[:40]}" is not a count, such as 0, 6 or 1200')
        return count

    def each(self) -> Iterator[tuple[Row, int]]:
        """Each row with its count. A faulty count is skipped, and reported when its row is read."""
        for row in self._rows():
            with suppress(CellError):
                yield row, self.of(row)

    def refuse_thousands_comma(self, cells: list[str]) -> None:
        """Unquoted, 1,200 is two cells, and the first could be taken for a die."""
        if self.column is None or len(cells) <= len(self._sheet.header):
            return
        count, rest = cells[self._extra[self.column] :][:2]
        if count.isdigit() and re.fullmatch(r"\d{3}", rest) and self._sheet.delimiter == ",":
            cause = f'"{count[:40]},{rest}" is split over two cells; write it without the comma'
            raise CellError(self._name, cause)

    @property
    def _name(self) -> str:
        return self._heading(self.column or "").lower()

    def _heading(self, column: str) -> str:
        return printable(self._sheet.header[self._extra[column]][:40])

    def _number(self, cell: str) -> int | None:
        found = _COUNT.fullmatch(cell.lower()[:40])
        if not found or (self._sheet.delimiter == ";" and "," in found[1]):  # a decimal comma
            return None
        return int(re.sub(r"\D", "", found[1]))

    def _look_for_counts(self) -> None:
        """Look for a column of counts under a heading that is not a usual one for counts."""
        possible = [name for name in self._extra if self._could_be_counts(name)]
        likely = [name for name in possible if self._heading_suggests_counts(name)]
        if self._is_tally and len(likely) == 1:
            self.column = likely[0]
            self.notices.append(
                f'The column "{self._heading(self.column)}" is taken as how many times each row '
                "was thrown. If it is not, head it notes."
            )
        elif self._is_tally and possible:
            raise ReadError(
                f'the column "{self._heading((likely or possible)[0])}" may say how many times '
                "each row was thrown; if it does, head it count, and if not, head it notes"
            )
        else:
            self.notices += (
                f'The column "{self._heading(name)}" is not used. If it says how many times each '
                "row was thrown, head it count."
                for name in (likely if "kind" in self._sheet.columns else possible)
            )

    def _heading_suggests_counts(self, column: str) -> bool:
        if column in spec.AMBIGUOUS_COUNT_HEADINGS:
            return True
        return bool(_ABOUT_COUNTS.search(column) or suggestion(column, ["count"], cutoff=0.8))

    def _could_be_counts(self, column: str) -> bool:
        if column.startswith(("note", "comment")):
            return False
        numbers, all_sums = [], True
        for row in self._rows():
            if (cell := row.whole(column)) and row.whole("dice"):
                if (number := self._number(cell)) is None:
                    return False
                numbers.append(number)
                all_sums = all_sums and number == sum(dice.numbers_if_any(row))
        return bool(set(numbers) - {1}) and not all_sums and not _is_numbering(numbers)

    def _add_notices(self, column: str) -> None:
        counted = [(count, len(dice.numbers_if_any(row))) for row, count in self.each()]
        if all(count <= 1 for count, _ in counted) and not self._is_tally:
            return
        self.notices.append(ORDER_UNKNOWN)
        numbering = _is_numbering([count for count, _ in counted])
        if numbering or all(count == thrown for count, thrown in counted if thrown):
            other = "numbers the rows" if numbering else "is the number of dice"
            self.notices.append(
                f'Each row is repeated as often as the column "{self._heading(column)}" says. '
                f"If that only {other}, head it notes."
            )


def _is_numbering(numbers: list[int]) -> bool:
    return len(numbers) > 2 and all(after == before + 1 for before, after in pairwise(numbers))


def _is_tally(rows: Rows) -> bool:
    """Whether the log lists the faces of a die, once each, and not throws as they came."""
    seen, faces = set(), Counter[tuple[str, ...]]()
    for row in rows():
        if not (thrown := key(row["dice"])):
            continue
        whose: tuple[str, ...]
        whose = (name_key(row.whole("coach")), row["side"], key(row["kind"]), row["target"])
        whose += (row["die"],) if row.is_apart("die", "dice") else ()
        is_one_die = spec.is_face(thrown) or len(dice.numbers_if_any(row)) == 1
        if not is_one_die or (whose, thrown) in seen:
            return False
        seen.add((whose, thrown))
        faces[whose] += 1
    return max(faces.values(), default=0) >= _FEWEST_FACES
