"""What the commands print: messages, progress, and a standard output whose writes are checked."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from luckstats.files import cause
from luckstats.wording import printable, printable_error, program

if TYPE_CHECKING:
    from luckstats.league.listener import Listener


def as_typed(text: str) -> str:
    """The text, with "luckstats" at the start of a line changed to the command this user types."""
    return re.sub(r"(?m)^( *)luckstats ", lambda found: f"{found[1]}{program()} ", text)


def say(line: str) -> None:
    """Print a message on standard error, since standard output is for results."""
    click.echo(printable(line), err=True)


def complain(problem: object) -> None:
    click.echo(f"luckstats: {printable_error(str(problem))}", err=True)


def open_in_browser(page: Path | str) -> None:
    """`page` is a file, or a web address."""
    import webbrowser

    if not webbrowser.open(page.resolve().as_uri() if isinstance(page, Path) else page):
        complain(f"no browser was found; open {page} yourself")


def listener() -> Listener:
    from luckstats.league.listener import Listener

    return Listener(warn=_warn, progress=_progress)


def _warn(message: str) -> None:
    if sys.stderr.isatty():
        click.echo(err=True)  # to get off the progress bar's line
    complain(message)


@contextmanager
def _progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    hidden = not total or not sys.stderr.isatty()
    with click.progressbar(
        length=total, label=title, file=sys.stderr, hidden=hidden, show_pos=True
    ) as bar:
        yield lambda: bar.update(1)


def check_stdout_writes() -> None:
    """Make a failed write end the command with one line and status 1.

    Output is buffered even under `python -u`, where a partial write would pass unnoticed.
    """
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
