"""What several commands do alike."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats.errors import ReadError
from luckstats.wording import printable

PATH = click.Path(path_type=Path, readable=False)


def _check_game(_context: click.Context, _option: click.Parameter, game: str | None) -> str | None:
    if game is not None:
        from luckstats.games import packs

        try:
            packs.find(game)
        except ReadError as error:
            if game.lower().endswith(".toml") or Path(game).is_file():
                raise
            raise click.BadParameter(printable(str(error))) from None
    return game


game_option = click.option(
    "--game",
    metavar="NAME|FILE.toml",
    callback=_check_game,
    help="The chart pack for roll logs: a name from `luckstats games`, or your own file.",
)


def complain(problem: object) -> None:
    """Only a log's list of rows, which is indented, may take more than one line."""
    click.echo("luckstats: " + "\n  ".join(map(printable, str(problem).split("\n  "))), err=True)


def show_page(page: Path) -> None:
    import webbrowser

    if not webbrowser.open(page.resolve().as_uri()):
        complain(f"no browser was found; open {page} yourself")


def expand(paths: Iterable[Path]) -> list[Path]:
    """Wildcards, for shells that leave them to the program. A file of that very name wins."""
    found: list[Path] = []
    for path in paths:
        wild = not os.path.exists(path) and any(mark in str(path) for mark in "*?")
        matches = sorted(glob.glob(str(path).replace("[", "[[]"))) if wild else []
        found += list(map(Path, matches)) or [path]
    return found


if TYPE_CHECKING:
    from luckstats.league.intake.reading import Listener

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
    from luckstats.league.intake.reading import Listener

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
