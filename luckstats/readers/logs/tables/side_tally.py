"""A tally that is kept on the same sheet as the throws."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

from luckstats.errors import ReadError
from luckstats.model import MOST_SIDES
from luckstats.readers.logs.roll_log.plain_cells import whole_number
from luckstats.readers.logs.tables import headings
from luckstats.readers.logs.tables.grid import FEWEST_FACES, Column, column_names

_FOOTER_ROWS = 3
"""Rows that a tally may have below its faces, for sums."""


def find(columns: list[Column], are_all_faces: Callable[[list[int]], bool]) -> list[Column]:
    """The columns of a tally that only counts the throws beside it, or an empty list.

    Raises `ReadError` if it counts something else, since to read either would hide the other.
    """
    lists_of_faces = (
        at
        for at, face in enumerate(columns)
        if _in_order(face) and (_is_headed(columns[at : at + 2]) or are_all_faces(face.numbers))
    )
    for at in islice(lists_of_faces, MOST_SIDES):
        face, *counts = tally = _tally_from(columns[at:])
        beside = [c for c in columns[:at] + columns[at + len(tally) :] if _may_be_thrown(c)]
        if not counts and face.key in headings.FACE and any(_is_longer(c, face) for c in beside):
            return tally  # its counts are formulas with no stored value
        if not counts or not beside:
            continue
        headed = [column for column in counts if column.key.endswith(headings.COUNT)]
        if _counts_match_throws(face, headed or _not_worked_out(counts) or counts, beside):
            return tally
        is_one_of_two = _is_headed(tally) and any(
            column is not face and column.numbers == face.numbers for column in columns
        )
        others = [c for c in _not_worked_out(beside) if is_one_of_two or _is_longer(c, face)]
        if others:
            raise ReadError(
                f"the tally in columns {column_names(tally)} could not be matched with the "
                f"numbers under {column_names(others)}; put each table in a file of its own"
            )
    return []


def _in_order(column: Column) -> bool:
    rising = sorted(set(column.numbers))
    return len(rising) >= FEWEST_FACES and column.numbers in (rising, rising[::-1])


def _may_be_thrown(column: Column) -> bool:
    return not (_in_order(column) or headings.NUMBERING.fullmatch(column.key))


def _is_headed(tally: list[Column]) -> bool:
    if headings.NUMBERING.fullmatch(tally[0].key):
        return False
    return tally[0].key in headings.FACE or any(c.key.endswith(headings.COUNT) for c in tally[1:2])


def _tally_from(columns: list[Column]) -> list[Column]:
    """The first column, and those that adjoin it."""
    tally = columns[:1]
    for column in columns[1:]:
        starts_another = column.heading and column.key == tally[0].key
        if column.index > tally[-1].index + 1 or starts_another or _is_longer(column, tally[0]):
            break
        tally.append(column)
    return tally


def _is_longer(column: Column, face: Column) -> bool:
    return len(column.numbers) > len(face.numbers) + _FOOTER_ROWS


def _not_worked_out(columns: list[Column]) -> list[Column]:
    return [column for column in columns if not headings.WORKED_OUT.fullmatch(column.key)]


def _counts_match_throws(face: Column, counts: list[Column], throws: list[Column]) -> bool:
    """Whether each column of counts tallies one column of throws, or all of them together."""
    thrown = [Counter(column.numbers) for column in throws]
    thrown.append(Counter(n for column in _not_worked_out(throws) for n in column.numbers))
    faces = {row: n for row, cell in face.cells.items() if (n := whole_number(cell)) is not None}
    return all(
        Counter({n: whole_number(column.cells.get(row, "")) or 0 for row, n in faces.items()})
        in thrown
        for column in counts
    )
