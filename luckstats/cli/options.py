"""The options and argument types that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from luckstats.errors import ReadError
from luckstats.links import MOST_REPLAYS
from luckstats.wording import printable

PATH = click.Path(path_type=Path, readable=False)
INPUT = click.Path(readable=False)
"""A path or a link. It stays a string, since a `Path` would spoil a link."""


def _check_game(_context: click.Context, _option: click.Parameter, game: str | None) -> str | None:
    if game is not None:
        from luckstats.games import choice

        try:
            choice.pack_of(game)
        except ReadError as error:
            if game.lower().endswith(".toml") or Path(game).is_file():
                raise
            raise click.BadParameter(printable(str(error))) from None
    return game


pack_option = click.option(
    "--game",
    metavar="NAME|FILE.toml",
    callback=_check_game,
    help="The chart pack for roll logs: a name from `luckstats games`, or your own file.",
)
_die_option = click.option(
    "--die",
    metavar="DIE",
    help="The die of a log of plain dice, such as d20. 2d6 says that the numbers are totals.",
)


def game_option(command: Callable[..., None]) -> Callable[..., None]:
    """`--game` and `--die`, which reach the command as one `game`."""

    @wraps(command)
    def with_game(*, game: str | None, die: str | None, **options: Any) -> None:
        command(game=game if die is None else _with_die(game, die), **options)

    return pack_option(_die_option(with_game))


def _with_die(game: str | None, die: str) -> str:
    from luckstats.games import choice

    try:
        return choice.with_die(game, die)
    except ReadError as error:
        raise click.BadParameter(printable(str(error)), param_hint="--die") from None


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
