"""The commands that take many matches: `batch`, `remove`, `audit` and `export`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats import in_use, outputs
from luckstats.cli.console import complain, listener, say
from luckstats.cli.inputs import Inputs, expand, expand_inputs, is_link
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

if TYPE_CHECKING:
    from collections import Counter
    from collections.abc import Sequence

    from luckstats.league.intake.placement import Status
    from luckstats.online.batch_inputs import BatchInputs

_ALWAYS_COUNTED: tuple[Status, ...] = ("new", "unchanged", "duplicate", "failed")
_COUNTED_IF_ANY: tuple[tuple[Status, str], ...] = (
    ("updated", "updated"),
    ("removed", "removed earlier"),
    ("aside", "set aside"),
)

_site_option = click.option(
    "-o", "--output", type=PATH, metavar="DIR", required=True, help="The site's folder."
)


@click.command()
@click.argument("paths", metavar="PATH...", type=INPUT, nargs=-1)
@_site_option
@click.option(
    "--config",
    type=PATH,
    metavar="FILE.toml",
    help="League settings.  [default: those in use, or a league.toml in DIR or by the replays]",
)
@click.option(
    "--replace", is_flag=True, help="Store this one file in place of the match it is like."
)
@click.option("--separate", is_flag=True, help="Count this one file as a match of its own.")
@bulk_option
@jobs_option
@scheduler_option
@game_option
def batch(
    paths: tuple[str, ...],
    output: Path,
    config: Path | None,
    replace: bool,
    separate: bool,
    bulk: bool,
    jobs: int | None,
    scheduler: str | None,
    game: str | None,
) -> None:
    """Build or update a league site from files, folders and zips of replays.

    A PATH may be a link to a FUMBBL match, tournament, group, team or coach.
    With no PATH, it checks the whole archive and rebuilds the site from it.

    \b
    Examples:
      luckstats batch uploads/ round-3.zip -o site
      luckstats batch fumbbl:tournament/12345 -o site
    """
    from luckstats.league import site
    from luckstats.league.archive import database
    from luckstats.workers import workers

    found, archive = expand_inputs(paths), output / database.FILE_NAME
    if not found and not archive.is_file():
        raise click.UsageError("Give at least one PATH to start a site from.")
    if (replace or separate) and (
        replace == separate or len(found) != 1 or Path(found[0]).is_dir()
    ):
        raise click.UsageError("Give one file, with either --replace or --separate.")
    gathered = Inputs().gather(found, [archive], bulk=bulk, schedules=True)
    if not gathered.paths and not any(gathered.schedules.values()) and not archive.is_file():
        sys.exit(int(bool(gathered.unread)))
    with workers(jobs, scheduler) as pool:
        summary = site.batch(
            gathered.paths,
            output,
            pool,
            listener(),
            game=game,
            config=config,
            override="replace" if replace else "separate" if separate else None,
            rebuild=not found,
            refiled=gathered.refiled,
            schedules=gathered.schedules,
        )
    summary.counts.update({"unchanged": gathered.already_stored, "failed": len(gathered.unread)})
    click.echo(counts_text(summary.counts))
    if summary.settings:
        say(f"Settings: {summary.settings}")
    if (output / "index.html").is_file():
        say(f"Site: {output / 'index.html'}")
    if summary.in_use:
        raise in_use.FileInUseError(summary.in_use)
    sys.exit(int(summary.counts["failed"] > 0))


def counts_text(counts: Counter[Status]) -> str:
    parts = [f"{counts[status]} {status}" for status in _ALWAYS_COUNTED]
    parts += [f"{counts[status]} {word}" for status, word in _COUNTED_IF_ANY if counts[status]]
    return ", ".join(parts)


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
    from luckstats.league.listener import command
    from luckstats.workers import workers

    with workers() as pool:
        lines, still_in_use = site.remove(expand(matches), output, pool, listener(), undo=undo)
    for line in lines:
        click.echo(line)
    if still_in_use:
        complain(in_use.message(still_in_use, then=f"run `{command('batch', '-o', output)}`"))
        sys.exit(1)


@click.command()
@click.argument("paths", metavar="PATH...", type=INPUT, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("-o", "--output", type=PATH, metavar="OUT.html", help="Also write a page with plots.")
@bulk_option
@jobs_option
@scheduler_option
@game_option
def audit(
    paths: tuple[str, ...],
    as_json: bool,
    output: Path | None,
    bulk: bool,
    jobs: int | None,
    scheduler: str | None,
    game: str | None,
) -> None:
    """Test many matches for fair dice. A PATH is a replay, a folder, a zip or an archive.

    A PATH may also be a link to a FUMBBL match, tournament, group, team or coach.

    \b
    Examples:
      luckstats audit replays/ -o audit.html
      luckstats audit site/luckstats.db --json
    """
    from luckstats.league.audit import audit_paths
    from luckstats.report.audit import audit_json, audit_page, audit_text
    from luckstats.workers import workers

    if output:
        outputs.check(output, outputs.AUDIT)
    gathered = _gather(paths, bulk=bulk)
    with workers(jobs, scheduler) as pool:
        result, summary = audit_paths(
            gathered.paths, pool, listener(), game=game, unfetched=gathered.unread
        )
    counts = summary.counts
    counts["failed"] += len(gathered.unread)
    _say_what_was_left_out(counts)
    click.echo(json.dumps(audit_json(result), allow_nan=False) if as_json else audit_text(result))
    if output:
        outputs.write(output, audit_page(result), outputs.AUDIT)
        say(f"Page: {output}")
    sys.exit(int(counts["failed"] > 0))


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
    from luckstats.league.export import check_outputs, export_paths
    from luckstats.workers import workers

    check_outputs(output)
    gathered = _gather(paths, bulk=bulk)
    with workers(jobs, scheduler) as pool:
        count, summary = export_paths(
            gathered.paths, output, pool, listener(), game=game, config=config
        )
    _say_what_was_left_out(summary.counts)
    if not count:
        raise ReadError("no match was read, so no table was written")
    click.echo(f"{plural(count, 'match', 'matches')} exported")
    if summary.settings:
        say(f"Settings: {summary.settings}")
    say(f"Tables: {output}")
    if summary.in_use:
        raise in_use.FileInUseError(summary.in_use)
    sys.exit(int(bool(summary.counts["failed"] or gathered.unread)))


def _gather(paths: Sequence[str], *, bulk: bool) -> BatchInputs:
    """The inputs to read. A linked match is not fetched if an archive among the paths has it."""
    from luckstats.league.collection import archive_at

    typed = expand_inputs(paths)
    archives = (archive_at(Path(text)) for text in typed if not is_link(text))
    return Inputs().gather(typed, filter(None, archives), bulk=bulk)


def _say_what_was_left_out(counts: Counter[Status]) -> None:
    if copies := counts["duplicate"] + counts["unchanged"] + counts["updated"]:
        say(f"Copies of a match already read, counted once: {copies}")
    if counts["removed"]:
        say(f"Left out, as removed from the archive: {counts['removed']}")
