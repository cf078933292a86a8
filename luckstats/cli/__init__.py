"""The command line. Commands import what they need when they run, so that start-up is quick."""

import atexit
import gc
import io
import os
import sys

import click

import luckstats
from luckstats.cli import digest, leagues, matches, watch, web
from luckstats.cli.console import check_stdout_writes, complain
from luckstats.errors import LuckstatsError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except LuckstatsError as error:
            complain(error)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(luckstats.__version__, prog_name="luckstats")
def commands() -> None:
    """How lucky were the dice? Exact figures for Blood Bowl 3, FUMBBL, Blood Bowl 2 and roll logs.

    \b
    Examples:
      luckstats report final.bbr --open
      luckstats batch replays/ -o site
      luckstats serve --open
    """


for _command in (
    matches.report,
    matches.score,
    matches.rolls,
    watch.watch,
    matches.games,
    leagues.batch,
    digest.digest,
    leagues.remove,
    leagues.audit,
    web.app,
    web.serve,
):
    commands.add_command(_command)


def main() -> None:
    # Our arrays are small: a thread pool for each core only costs time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and matches make many objects and few cycles, so frequent searches find nothing.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows console may lack a name's letters
            stream.reconfigure(errors="replace")
    check_stdout_writes()
    commands(prog_name="luckstats", windows_expand_args=False)
