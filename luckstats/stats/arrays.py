"""Array types, and helpers for tables of running sums."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Table = TypeVar("Table", bound=NDArray[Any])

Ways = tuple[int, ...]
"""One event: how many of its equally likely throws score 0, how many score 1, and so on."""


def face_chances(ways: Sequence[int]) -> Floats:
    """Each face's chance. Divided in Python, since the ways of many dice overflow numpy's ints."""
    total = sum(ways)
    return np.array([each / total for each in ways])


def grown(table: Table, *shape: int) -> Table:
    """The table padded with zeros, so that its first axes have these lengths."""
    shape += table.shape[len(shape) :]
    if shape == table.shape:
        return table
    larger = cast(Table, np.zeros(shape, table.dtype))
    larger[tuple(map(slice, table.shape))] = table
    return larger


def accumulate(table: NDArray[Any], rows: Ints, steps: NDArray[Any]) -> NDArray[Any]:
    """Add each step to its row of the table. Returns how that row stood after each step."""
    order = np.argsort(rows, kind="stable")
    rows, steps = rows[order], steps[order]
    sums = np.cumsum(steps, axis=0)
    first = np.searchsorted(rows, rows)
    running = table[rows] + sums - (sums[first] - steps[first])
    last = np.diff(rows, append=-1) != 0
    table[rows[last]] = running[last]
    return np.take(running, np.argsort(order), axis=0)
