"""What several commands do alike."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

import click

from luckstats.errors import ReadError
from luckstats.wording import printable

PATH = click.Path(path_type=Path, readable=False)


def _check_game(_context: click.Context, _option: click.Parameter, game: str | None) -> str | None:
    if game is not None:
        from luckstats.rules import packs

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
