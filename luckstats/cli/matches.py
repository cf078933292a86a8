"""The commands for single matches."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import luckstats
from luckstats import outputs
from luckstats.cli.console import complain, open_in_browser, say
from luckstats.cli.inputs import Inputs, expand_inputs
from luckstats.cli.options import INPUT, PATH, bulk_option, game_option, pack_option
from luckstats.cli.posting import again_option, discord_option, match_post, send
from luckstats.cli.typos import report_command
from luckstats.errors import ReadError, WriteError
from luckstats.folders import game_folders, where_we_look
from luckstats.in_use import FilesInUse
from luckstats.wording import printable

if TYPE_CHECKING:
    from luckstats.online.discord import Webhook


@click.command()
@click.argument("file", type=INPUT, required=False)
@click.option(
    "-o", "--output", type=PATH, help="Where to write the page.  [default: reports/NAME.html]"
)
@click.option("--card", type=PATH, metavar="OUT.png", help="Also write a picture to share.")
@click.option("--open", "show", is_flag=True, help="Show the page in your browser.")
@click.option(
    "--latest",
    is_flag=True,
    help="Take the newest replay in the folder FILE, or else in the games' own folders.",
)
@discord_option
@again_option
@game_option
def report(
    file: str | None,
    output: Path | None,
    card: Path | None,
    show: bool,
    latest: bool,
    webhook: Webhook | None,
    again: bool,
    game: str | None,
) -> None:
    """Print a match's luck and write its report page. FILE may be a FUMBBL link.

    \b
    Examples:
      luckstats report final.bbr --card final.png
      luckstats report --latest --open
      luckstats report fumbbl:match/4407782 --discord
    """
    from luckstats.report import html
    from luckstats.report.match.page import match_page
    from luckstats.report.terminal import summary

    if latest and file and os.path.isfile(file):
        raise ReadError(f"{file}: it is a file, and --latest takes a folder; leave out --latest")
    if latest:
        file = str(_newest_replay(Path(file) if file else None))
        say(f"Newest replay: {file}")
    elif file is None:
        raise click.UsageError("Give a replay, or --latest.")
    elif os.path.isdir(file):
        newest = report_command("--latest", file)
        raise ReadError(f"{file}: it is a folder. For its newest replay, run: {newest}")
    found = Inputs().find(_expand_to_one_file(file))
    output = output or Path("reports", f"{found.name}.html")
    outputs.check(output, outputs.REPORT)
    if card:
        outputs.check(card, outputs.CARD)
        if os.path.realpath(card) == os.path.realpath(output):
            raise WriteError(f"{card}: not written, because the page and the card need a file each")

    analysis = luckstats.score(found.read(game))
    click.echo(summary(analysis))
    html.keep_compiled(luckstats.__version__)
    in_use = FilesInUse()
    with in_use.skip():
        outputs.write(output, match_page(analysis, source_link=found.link), outputs.REPORT)
        say(f"Report: {output}")
    if card:
        with in_use.skip():
            luckstats.write_card(analysis, card)
            say(f"Card: {card}")
    if show and output not in in_use.paths:
        open_in_browser(output)
    if webhook:
        send(webhook, match_post(analysis, found.link), again=again)
    in_use.raise_if_any()


@click.command()
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@bulk_option
@game_option
def score(files: tuple[str, ...], as_json: bool, bulk: bool, game: str | None) -> None:
    """Print the luck of one or more matches. A FILE may be a FUMBBL link.

    \b
    Example:
      luckstats score *.bbr --json
    """
    from luckstats.report.terminal import summary

    inputs, paths, failed = Inputs(), expand_inputs(files), False
    if not bulk:
        inputs.refuse_bulk(paths)
    for path in paths:
        try:
            analysis = luckstats.score(inputs.find(path).read(game))
        except ReadError as error:
            complain(error)
            failed = True
            continue
        if as_json:
            click.echo(json.dumps(luckstats.to_json(analysis), allow_nan=False))
        elif len(paths) > 1:
            click.echo(f"== {printable(path)}\n{summary(analysis)}\n")
        else:
            click.echo(summary(analysis))
    sys.exit(int(failed))


@click.command()
@click.argument("file", type=INPUT)
@game_option
def rolls(file: str, game: str | None) -> None:
    """Print every roll as a CSV roll log, which reads back to the same figures.

    FILE may be a FUMBBL link.

    \b
    Example:
      luckstats rolls final.bbr > final.csv
    """
    from luckstats.readers.logs.roll_log.writer import write

    # As bytes, so that it is UTF-8 whatever the console's encoding.
    click.echo(write(Inputs().find(_expand_to_one_file(file)).read(game)).encode(), nl=False)


@click.command()
@click.argument("name", metavar="[NAME|FILE.toml]", required=False)
@pack_option
def games(name: str | None, game: str | None) -> None:
    """List the chart packs, with each chart's exact odds.

    \b
    Examples:
      luckstats games gridiron
      luckstats games my-game.toml
    """
    from luckstats.cli.games_listing import pack_text
    from luckstats.games import packs

    chosen = name or game
    found = map(packs.find, [chosen] if chosen else packs.bundled_names())
    texts = (
        pack_text(pack) if pack else "Blood Bowl is built in and needs no pack." for pack in found
    )
    click.echo("\n\n\n".join(texts))


def _expand_to_one_file(file: str) -> str:
    found = expand_inputs([file])
    if len(found) > 1:
        raise click.UsageError(printable(f"{file} matches {len(found)} files; give one."))
    return found[0]


def _newest_replay(folder: Path | None) -> Path:
    """The newest replay in `folder`, or else in the replay folders of Blood Bowl 3 and 2."""
    from luckstats.league.intake.sources import walk
    from luckstats.readers.formats import REPLAY_FORMATS

    suffixes = {suffix for each in REPLAY_FORMATS.values() for suffix in each.suffixes}
    replays = [
        path
        for path, in_folder in walk([folder] if folder else game_folders())
        if in_folder and path.suffix.lower() in suffixes
        if path.is_file() and path.stat().st_size  # an unfinished download may be an empty file
    ]
    if not replays and folder:
        raise ReadError(f"no replay was found in {folder}")
    if not replays:
        raise ReadError(
            "no replay of Blood Bowl 3 or Blood Bowl 2 was found; if yours are elsewhere, "
            f"give their folder after --latest. We looked in:{where_we_look()}"
        )
    return max(replays, key=lambda path: path.stat().st_mtime)
