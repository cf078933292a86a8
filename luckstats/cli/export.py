"""The command that writes many matches as tidy tables."""

import sys
from pathlib import Path

import click

from luckstats.cli.console import listener, say
from luckstats.cli.inputs import Inputs, expand_inputs, is_link
from luckstats.cli.left_out import say_what_was_left_out
from luckstats.cli.options import (
    INPUT,
    PATH,
    bulk_option,
    game_option,
    jobs_option,
    scheduler_option,
)
from luckstats.errors import ReadError
from luckstats.wording import plural


@click.command()
@click.argument("paths", metavar="PATH...", type=INPUT, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, metavar="DIR", required=True, help="The tables' folder.")
@click.option(
    "--config",
    type=PATH,
    metavar="FILE.toml",
    help="League settings, for files that are in no archive.  [default: a league.toml by them]",
)
@bulk_option
@jobs_option
@scheduler_option
@game_option
def export(
    paths: tuple[str, ...],
    output: Path,
    config: Path | None,
    bulk: bool,
    jobs: int | None,
    scheduler: str | None,
    game: str | None,
) -> None:
    """Write matches as tidy CSV tables. A PATH is a replay, a folder, a zip or an archive.

    A PATH may also be a link to a FUMBBL match, tournament, group, team or coach.
    The tables are matches, sides, drives, turns, activations, plays and rolls.
    They join on match_id.

    \b
    Examples:
      luckstats export replays/ -o tables
      luckstats export site/luckstats.db -o tables
    """
    from luckstats.league.collection import archive_at
    from luckstats.league.export import check_outputs, export_paths
    from luckstats.workers import workers

    typed = expand_inputs(paths)
    found = [Path(text) for text in typed if not is_link(text)]
    check_outputs(output)
    gathered = Inputs().gather(typed, filter(None, map(archive_at, found)), bulk=bulk)
    with workers(jobs, scheduler) as pool:
        count, summary = export_paths(
            gathered.paths, output, pool, listener(), game=game, config=config
        )
    say_what_was_left_out(summary.counts)
    if not count:
        raise ReadError("no match was read, so no table was written")
    click.echo(f"{plural(count, 'match', 'matches')} exported")
    say(f"Tables: {output}")
    sys.exit(int(bool(summary.counts["failed"] or gathered.unread)))
