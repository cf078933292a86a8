"""What the commands that take long do alike: their workers, warnings and progress bars."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from luckstats.cli.shared import complain

if TYPE_CHECKING:
    from luckstats.league.intake import Listener

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes to use.  [default: all cores]",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster instead."
)


def listener() -> Listener:
    from luckstats.league.intake import Listener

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
