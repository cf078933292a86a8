"""Writing the CSV tables of a site and of an export."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from luckstats.wording import to_cell

BOM = "\ufeff".encode()
"""The byte order mark, which tells Excel that the file is UTF-8."""

# No user writes these columns. They may look like numbers, and a leading ' would spoil a join.
_UNESCAPED_COLUMNS = frozenset({"id", "match_id", "date", "edition", "dice"})
_to_cell = lru_cache(maxsize=4096)(to_cell)


def csv_lines(rows: Iterable[Sequence[Any]], columns: Sequence[str] = ()) -> bytes:
    """The rows as CSV, escaped for a spreadsheet. `columns` tell which cells need no escaping."""
    plain = {at for at, column in enumerate(columns) if column in _UNESCAPED_COLUMNS}
    text = io.StringIO()
    csv.writer(text).writerows(
        [_to_cell(c) if isinstance(c, str) and at not in plain else c for at, c in enumerate(row)]
        for row in rows
    )
    return text.getvalue().encode()
