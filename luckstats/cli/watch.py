"""The command that reports on each replay as it appears."""

from __future__ import annotations

import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats.cli.leagues import counts_text
from luckstats.cli.posting import discord_option, match_post
from luckstats.cli.shared import PATH, complain, game_option, jobs_option, show_page
from luckstats.errors import ReadError
from luckstats.folders import game_folders
from luckstats.wording import printable

if TYPE_CHECKING:
    from luckstats.cli.retrying_poster import Courier
    from luckstats.league.intake.reading import Listener, Summary
    from luckstats.online.discord import Webhook
    from luckstats.watch.job import Job, News

LOOK_SECONDS = 1.0

_LONGEST_LOOK_SECONDS = 20.0
_SHARE_OF_A_CORE = 0.02  # the game may be running, so a large folder is looked at less often


@click.command()
@click.argument("folder", type=PATH, required=False)
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Where reports go.  [default: reports]"
)
@click.option("--site", type=PATH, metavar="DIR", help="Keep this league site up to date instead.")
@click.option("--open", "show", is_flag=True, help="Show each new report in your browser.")
@discord_option
@click.option(
    "--all", "everything", is_flag=True, help="On a first watch, also take the files already there."
)
@click.option("--once", is_flag=True, help="Deal with what has come since the last watch, and end.")
@jobs_option
@game_option
def watch(
    folder: Path | None,
    output: Path | None,
    site: Path | None,
    show: bool,
    webhook: Webhook | None,
    everything: bool,
    once: bool,
    jobs: int | None,
    game: str | None,
) -> None:
    """Report on each replay that appears in FOLDER, or else in Blood Bowl 3's own folder.

    A restart takes up where the last watch stopped.

    \b
    Examples:
      luckstats watch --open
      luckstats watch uploads --site site --discord
    """
    from luckstats.cli.retrying_poster import Courier
    from luckstats.watch.job import Voice
    from luckstats.watch.notes import open_notes
    from luckstats.watch.reports import Reports
    from luckstats.watch.site import Site

    if site and output:
        raise click.UsageError("With --site, the reports are the site's pages; leave out -o.")
    folders = _folders(folder)
    with open_notes(folder, site) as notes, suppress(KeyboardInterrupt):
        courier = Courier(webhook, notes.path.with_name("outbox")) if webhook else None
        voice = Voice(partial(_announce, show, courier), _say, complain)
        if site:
            job: Job = Site(folders, site, notes, voice, partial(_batch, folders, site, jobs, game))
        else:
            job = Reports(folders, output or Path("reports"), notes, voice, game)
        if notes.is_first_run and not everything:
            job.pass_over()
        notes.save()
        if not once:
            _say(f"Watching {' and '.join(map(str, folders))} (Ctrl-C stops it)")
        _keep_looking(job, courier, once=once)
        sys.exit(int(job.has_failed or bool(courier and courier.has_failed)))


def _keep_looking(job: Job, courier: Courier | None, *, once: bool) -> None:
    while True:
        job.look()
        if courier:
            courier.deliver()
        if once and not job.arrivals.more_coming:
            return
        pause = min(job.arrivals.cost / _SHARE_OF_A_CORE, _LONGEST_LOOK_SECONDS)
        time.sleep(max(pause, LOOK_SECONDS))


def _folders(given: Path | None) -> list[Path]:
    wanted = [given] if given else game_folders()
    if found := [folder for folder in wanted if folder.is_dir()]:
        return found
    if given:
        raise ReadError(f"{given}: there is no such folder")
    raise ReadError(
        f"Blood Bowl 3's replay folder is not at {' or '.join(map(str, wanted))}; "
        "give the FOLDER to watch"
    )


def _batch(
    folders: list[Path], site: Path, jobs: int | None, game: str | None, listener: Listener
) -> Summary:
    from luckstats.league.site import batch
    from luckstats.workers import workers

    with workers(jobs) as pool:
        summary = batch(folders, site, pool, listener, game=game)
    if summary.counts["new"] or summary.counts["updated"]:
        _say(f"{site}: {counts_text(summary.counts)}")
    return summary


def _announce(show: bool, courier: Courier | None, news: News) -> None:
    from luckstats.report import answers, sentences

    if courier:
        courier.take(match_post(news.analysis, news.link))
    for line in (sentences.title(news.analysis.match), *answers.headline(news.analysis)):
        click.echo(printable(line))
    _say(f"Report: {news.page}")
    if show:
        show_page(news.page)


def _say(line: str) -> None:
    click.echo(printable(line), err=True)
