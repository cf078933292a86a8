"""The commands that keep a league site."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats.cli.long_work import jobs_option, listener, scheduler_option
from luckstats.cli.shared import PATH, expand, game_option
from luckstats.wording import printable

if TYPE_CHECKING:
    pass

_site_option = click.option(
    "-o", "--output", type=PATH, metavar="DIR", required=True, help="The site's folder."
)


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1)
@_site_option
@click.option(
    "--config", type=PATH, metavar="FILE.toml", help="League settings.  [default: DIR/league.toml]"
)
@jobs_option
@scheduler_option
@game_option
def batch(
    paths: tuple[Path, ...],
    output: Path,
    config: Path | None,
    jobs: int | None,
    scheduler: str | None,
    game: str | None,
) -> None:
    """Build or update a league site from files, folders and zips of replays.

    With no PATH, it rebuilds the site from its archive.

    \b
    Example:
      luckstats batch uploads/ round-3.zip -o site
    """
    from luckstats.league import archive, site
    from luckstats.workers import workers

    if not paths and not (output / archive.FILE_NAME).is_file():
        raise click.UsageError("Give at least one PATH to start a site from.")
    with workers(jobs, scheduler) as pool:
        counts = site.batch(expand(paths), output, pool, listener(), game=game, config=config)
    parts = [f"{counts[status]} {status}" for status in ("new", "unchanged", "duplicate", "failed")]
    parts += [f"{counts['updated']} updated"] * bool(counts["updated"])
    parts += [f"{counts['removed']} removed earlier"] * bool(counts["removed"])
    click.echo(", ".join(parts))
    click.echo(printable(f"Site: {output / 'index.html'}"), err=True)
    sys.exit(int(counts["failed"] > 0))


@click.command()
@click.argument("matches", metavar="MATCH...", type=PATH, nargs=-1, required=True)
@_site_option
@click.option("--undo", is_flag=True, help="Let the next `batch` take these matches in again.")
def remove(matches: tuple[Path, ...], output: Path, undo: bool) -> None:
    """Take wrong uploads out of a league site, and keep them out.

    A MATCH is its replay file, or the id in the address of its page.

    \b
    Example:
      luckstats remove uploads/friendly.bbr -o site
    """
    from luckstats.league import site
    from luckstats.workers import workers

    with workers() as pool:
        for match in site.remove(expand(matches), output, pool, listener(), undo=undo):
            click.echo(f"{match} {'may be added again' if undo else 'removed'}")
