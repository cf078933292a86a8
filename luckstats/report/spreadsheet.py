"""Writing the CSV tables of a site and of an export."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from luckstats.wording import to_cell

BOM = "\ufeff".encode()
"""It tells Excel that the file is UTF-8."""

# No user writes these. They may look like numbers, and a mark would spoil a join or a sum.
_AS_THEY_ARE = frozenset({"id", "match_id", "date", "edition", "dice"})
_to_cell = lru_cache(maxsize=4096)(to_cell)


def csv_lines(rows: Iterable[Sequence[Any]], columns: Sequence[str] = ()) -> bytes:
    """Text stays text in a spreadsheet. `columns` tell which cells are never a user's."""
    plain = {at for at, column in enumerate(columns) if column in _AS_THEY_ARE}
    text = io.StringIO()
    csv.writer(text).writerows(
        [_to_cell(c) if isinstance(c, str) and at not in plain else c for at, c in enumerate(row)]
        for row in rows
    )
    return text.getvalue().encode()
