"""The command that reports on each replay as it appears."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats.cli.console import complain, open_in_browser, say
from luckstats.cli.leagues import counts_text
from luckstats.cli.options import PATH, game_option, jobs_option
from luckstats.cli.posting import discord_option, match_post, send
from luckstats.errors import ReadError
from luckstats.folders import game_folders, where_we_look
from luckstats.wording import printable

if TYPE_CHECKING:
    from luckstats.league.intake.reading import Summary
    from luckstats.league.listener import Listener
    from luckstats.online.discord import Post, Webhook
    from luckstats.watch.job import Job, NewMatch

POLL_SECONDS = 1.0

_LONGEST_POLL_SECONDS = 20.0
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
    """Report on each replay that appears in FOLDER.

    With no FOLDER, it watches those of Blood Bowl 3 and Blood Bowl 2.
    A restart takes up where the last watch stopped.

    \b
    Examples:
      luckstats watch --open
      luckstats watch uploads --site site --discord
    """
    from luckstats.watch.job import Callbacks
    from luckstats.watch.notes import open_notes
    from luckstats.watch.reports import Reports
    from luckstats.watch.site import SiteWatch

    if site and output:
        raise click.UsageError("With --site, the reports are the site's pages; leave out -o.")
    folders = _folders(folder, once=once)
    with open_notes(folder, site) as notes, suppress(KeyboardInterrupt):
        poster = _RetryingPoster(webhook, notes.path.with_name("outbox")) if webhook else None
        callbacks = Callbacks(partial(_announce, show, poster), say, complain)
        if site:
            job: Job = SiteWatch(folders, site, notes, callbacks, partial(_batch, site, jobs, game))
        else:
            job = Reports(folders, output or Path("reports"), notes, callbacks, game)
        if not folder:
            job.follow(game_folders, everything=everything)
        if notes.is_first_run and not everything:
            job.skip_existing()
        notes.save()
        if not once:
            watched = " and ".join(map(str, folders)) or "for one to appear"
            say(f"Watching {watched} (Ctrl-C stops it)")
        _keep_polling(job, poster, once=once)
        sys.exit(int(job.has_failed or bool(poster and poster.has_failed)))


class _RetryingPoster:
    """Keeps each post in the outbox until Discord has it."""

    def __init__(self, webhook: Webhook, folder: Path) -> None:
        from luckstats.online.outbox import Outbox
        from luckstats.watch.arrivals import Retry

        self._webhook, self._outbox, self._retry = webhook, Outbox(folder), Retry()
        self.has_failed = False

    def add(self, post: Post) -> None:
        self._outbox.put(post)
        self._retry.reset()

    def send_due(self) -> None:
        if self._retry.is_due():
            problems = self._outbox.send_all(partial(send, self._webhook))
            for problem in problems:
                complain(problem)
            self.has_failed = bool(problems)
            if problems:
                self._retry.postpone()


def _keep_polling(job: Job, poster: _RetryingPoster | None, *, once: bool) -> None:
    while True:
        job.update_folders()
        job.poll()
        if poster:
            poster.send_due()
        if once and not job.arrivals.more_coming:
            return
        pause = min(job.arrivals.cpu_seconds / _SHARE_OF_A_CORE, _LONGEST_POLL_SECONDS)
        time.sleep(max(pause, POLL_SECONDS))


def _folders(given: Path | None, *, once: bool) -> list[Path]:
    if given and not given.is_dir():
        raise ReadError(f"{given}: there is no such folder")
    folders = [given] if given else game_folders()
    if not folders:
        problem = (
            "no replay folder of Blood Bowl 3 or Blood Bowl 2 was found; if your replays are "
            f"elsewhere, give the FOLDER to watch. We looked in:{where_we_look()}"
        )
        if once:
            raise ReadError(problem)
        complain(problem)
    return folders


def _batch(
    site: Path, jobs: int | None, game: str | None, paths: Sequence[Path], listener: Listener
) -> Summary:
    from luckstats.league.site import batch
    from luckstats.workers import workers

    with workers(jobs) as pool:
        summary = batch(paths, site, pool, listener, game=game)
    if summary.counts["new"] or summary.counts["updated"]:
        say(f"{site}: {counts_text(summary.counts)}")
    return summary


def _announce(show: bool, poster: _RetryingPoster | None, new: NewMatch) -> None:
    from luckstats.report import headline, sentences

    if poster:
        poster.add(match_post(new.analysis, new.link))
    for line in (sentences.title(new.analysis.match), *headline.lines(new.analysis)):
        click.echo(printable(line))
    say(f"Report: {new.page}")
    if show:
        open_in_browser(new.page)
