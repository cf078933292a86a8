"""The options and argument types that several commands share."""

from pathlib import Path

import click

from luckstats.errors import ReadError
from luckstats.links import MOST_REPLAYS
from luckstats.wording import printable

PATH = click.Path(path_type=Path, readable=False)
INPUT = click.Path(readable=False)
"""Kept as typed, since a `Path` would spoil a link."""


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
bulk_option = click.option(
    "--bulk",
    is_flag=True,
    help=f"Fetch over {MOST_REPLAYS} replays from FUMBBL. Ask the site's owner first.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes to use.  [default: all cores]",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster instead."
)
