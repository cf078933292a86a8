"""The commands for many matches, and the server."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats.cli.shared import PATH, complain, expand, game_option, refuse_to_overwrite
from luckstats.errors import LuckstatsError
from luckstats.wording import printable

if TYPE_CHECKING:
    from luckstats.league.intake import Listener

_site_option = click.option(
    "-o", "--output", type=PATH, metavar="DIR", required=True, help="The site's folder."
)
_jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes to use.  [default: all cores]",
)
_scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster instead."
)


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1)
@_site_option
@click.option(
    "--config", type=PATH, metavar="FILE.toml", help="League settings.  [default: DIR/league.toml]"
)
@_jobs_option
@_scheduler_option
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
        counts = site.batch(expand(paths), output, pool, _listener(), game=game, config=config)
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
        for match in site.remove(expand(matches), output, pool, _listener(), undo=undo):
            click.echo(f"{match} {'may be added again' if undo else 'removed'}")


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("-o", "--output", type=PATH, metavar="OUT.html", help="Also write a page with plots.")
@_jobs_option
@_scheduler_option
@game_option
def audit(
    paths: tuple[Path, ...],
    as_json: bool,
    output: Path | None,
    jobs: int | None,
    scheduler: str | None,
    game: str | None,
) -> None:
    """Test many matches for fair dice. A PATH is a replay, a folder, a zip or an archive.

    \b
    Examples:
      luckstats audit replays/ -o audit.html
      luckstats audit site/luckstats.db --json
    """
    from luckstats.files import write_file
    from luckstats.league.audit import archive_at, audit_paths
    from luckstats.league.sources import walk
    from luckstats.report.audit import audit_json, audit_page, audit_text
    from luckstats.workers import workers

    found = expand(paths)
    if output:
        inputs = [
            path for path, in_folder in walk(found) if not in_folder or path.suffix != ".html"
        ]
        refuse_to_overwrite(output, [*inputs, *map(archive_at, found), game])
    with workers(jobs, scheduler) as pool:
        result, counts = audit_paths(found, pool, _listener(), game=game)
    if copies := counts["duplicate"] + counts["unchanged"] + counts["updated"]:
        click.echo(f"Copies of a match already read, counted once: {copies}", err=True)
    if counts["removed"]:
        click.echo(f"Left out, as removed from the archive: {counts['removed']}", err=True)
    click.echo(json.dumps(audit_json(result), allow_nan=False) if as_json else audit_text(result))
    if output:
        write_file(output, audit_page(result))
        click.echo(printable(f"Page: {output}"), err=True)
    sys.exit(int(counts["failed"] > 0))


@click.command(context_settings={"show_default": True})
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks a free one."
)
@click.option(
    "--host", default="127.0.0.1", help="Anyone who can reach it can use it: there is no login."
)
@click.option("--open", "show", is_flag=True, help="Show the upload page in your browser.")
@_jobs_option
@click.option(
    "--queue", type=click.IntRange(min=0), default=8, metavar="N", help="Uploads that may wait."
)
@click.option(
    "--max-upload",
    type=click.IntRange(1, 200),
    default=32,
    metavar="MIB",
    help="The largest upload.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    help="For scoring one file.",
)
@click.option(
    "--allow-origin",
    multiple=True,
    metavar="URL",
    help="A site whose pages may call the API. Repeatable.",
)
@click.option(
    "--prefix", default="", metavar="/PATH", help="The path that a proxy serves it under."
)
def serve(
    port: int,
    host: str,
    show: bool,
    jobs: int | None,
    queue: int,
    max_upload: int,
    timeout: float,
    allow_origin: tuple[str, ...],
    prefix: str,
) -> None:
    """Serve an upload page, and an HTTP API for league sites.

    \b
    Example:
      luckstats serve --open
    """
    from importlib import import_module

    from luckstats.workers import cores, missing_extra

    try:
        import_module("python_multipart")
        from luckstats import server
    except ImportError:
        raise LuckstatsError(missing_extra("serve", "web")) from None
    options = server.Options(
        workers=jobs or cores(),
        queue=queue,
        upload_mib=max_upload,
        seconds=timeout,
        origins=tuple(origin.rstrip("/") for origin in allow_origin),
        prefix=f"/{prefix.strip('/')}".rstrip("/"),
    )
    listener = server.listen(host, port)
    click.echo(f"Serving at {server.address(listener)} (Ctrl-C stops it)", err=True)
    server.serve(listener, options, show=show)


def _listener() -> Listener:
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
