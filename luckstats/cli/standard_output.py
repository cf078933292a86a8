"""Standard output that is written whole, or else ends the command with one line and status 1."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from luckstats.cli.shared import complain
from luckstats.files import cause


def check_writes() -> None:
    """Buffered even under `python -u`, where a write that is cut short would pass unnoticed."""
    if isinstance(stream := sys.stdout, io.TextIOWrapper):
        raw: Any = getattr(stream.buffer, "raw", stream.buffer)
        sys.stdout = io.TextIOWrapper(_CheckedWriter(raw), stream.encoding, stream.errors)


class _CheckedWriter(io.BufferedWriter):
    def write(self, data: Any, /) -> int:
        with self._exit_on_error():
            return super().write(data)

    def flush(self) -> None:
        with self._exit_on_error():
            super().flush()

    @contextmanager
    def _exit_on_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes once more as it ends, and would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            complain(f"standard output: cannot be written: {cause(error)}")
            sys.exit(1)
