"""The command line. Commands import what they need when they run, so that start-up is quick."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

import luckstats
from luckstats.cli import typos
from luckstats.cli.console import as_typed, check_stdout_writes, complain
from luckstats.errors import LuckstatsError
from luckstats.wording import program

_MODULE_OF = {
    "report": "matches",
    "score": "matches",
    "rolls": "matches",
    "games": "matches",
    "odds": "odds",
    "batch": "leagues",
    "remove": "leagues",
    "audit": "leagues",
    "export": "leagues",
    "digest": "digest",
    "watch": "watch",
    "app": "web",
    "serve": "web",
}


class _Commands(click.Group):
    """Imports only the module of the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # A mistyped name loads them all, so that click can suggest one.
        for name in [cmd_name] if cmd_name in _MODULE_OF else _MODULE_OF:
            command = getattr(import_module(f"luckstats.cli.{_MODULE_OF[name]}"), name)
            command.help = as_typed(command.help)
            self.add_command(command)
        return super().get_command(ctx, cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"]:
            args = [*(name for name in args[1:2] if name != "help"), "--help"]
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        is_command = args[0] in _MODULE_OF
        typos.refuse_unquoted_path(args[1:] if is_command else args)
        if not is_command:
            typos.refuse_match_as_command(args[0])
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            typos.explain_extra_words(error)
            raise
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
      luckstats report --latest --open
      luckstats app
      luckstats odds "dodge 3+, rush 2+" --rerolls 1
      luckstats batch replays/ -o site
    """


def main() -> None:
    # Our arrays are small: a thread pool for each core only costs time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and matches make many objects and few cycles, so collect garbage less often.
    gc.set_threshold(20_000)
    if sys.argv[1:2] == ["report"]:  # one match, and then the process ends
        gc.disable()
    atexit.register(gc.freeze)
    # Windows writes to a pipe or a file in a legacy code page, which lacks most names' letters.
    is_legacy = os.name == "nt" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="replace")
    check_stdout_writes()
    commands.help = as_typed(commands.help or "")
    commands(prog_name=program(), windows_expand_args=False)
