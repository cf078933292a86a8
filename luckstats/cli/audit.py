"""The command that tests many matches for fair dice."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from luckstats import outputs
from luckstats.cli.inputs import INPUT, bulk_option, expand_inputs, is_link
from luckstats.cli.shared import PATH, game_option, jobs_option, listener, scheduler_option
from luckstats.wording import printable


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
    from luckstats.cli.gathering import gather
    from luckstats.league.audit import archive_at, audit_paths
    from luckstats.report.audit import audit_json, audit_page, audit_text
    from luckstats.workers import workers

    typed = expand_inputs(paths)
    found = [Path(text) for text in typed if not is_link(text)]
    if output:
        outputs.check(output, outputs.AUDIT)
    gathered = gather(typed, filter(None, map(archive_at, found)), listener(), bulk=bulk)
    with workers(jobs, scheduler) as pool:
        result, summary = audit_paths(
            gathered.paths, pool, listener(), game=game, unfetched=gathered.unread
        )
    counts = summary.counts
    counts["failed"] += len(gathered.unread)
    if copies := counts["duplicate"] + counts["unchanged"] + counts["updated"]:
        click.echo(f"Copies of a match already read, counted once: {copies}", err=True)
    if counts["removed"]:
        click.echo(f"Left out, as removed from the archive: {counts['removed']}", err=True)
    click.echo(json.dumps(audit_json(result), allow_nan=False) if as_json else audit_text(result))
    if output:
        outputs.write(output, audit_page(result), outputs.AUDIT)
        click.echo(printable(f"Page: {output}"), err=True)
    sys.exit(int(counts["failed"] > 0))
