"""The command that sums up a round of a league."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from luckstats.cli.posting import again_option, discord_option, send
from luckstats.cli.shared import PATH
from luckstats.files import write_file
from luckstats.wording import printable

if TYPE_CHECKING:
    from luckstats.online.discord import Webhook

_LONGEST_NAME = 50


@click.command()
@click.argument("site", metavar="DIR", type=PATH)
@click.option(
    "--round", "name", metavar="NAME", help="Its name or number.  [default: each division's latest]"
)
@click.option("--division", metavar="NAME", help="Only this division, or FUMBBL tournament.")
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="reports",
    show_default=True,
    metavar="FOLDER",
    help="Where to write the text and the picture.",
)
@discord_option
@again_option
def digest(
    site: Path,
    name: str | None,
    division: str | None,
    output: Path,
    webhook: Webhook | None,
    again: bool,
) -> None:
    """Write a round of the league site DIR as one chat message and one picture.

    \b
    Examples:
      luckstats digest site --round 3
      luckstats digest site --discord
    """
    from luckstats.league.digest import digest_of, round_title
    from luckstats.league.rounds import read_round
    from luckstats.report.digest import message
    from luckstats.report.digest_picture import digest_picture

    round = read_round(site, name, division)
    summed_up = digest_of(round)
    text, picture = message(summed_up), digest_picture(summed_up)
    click.echo(text)
    words = re.findall(
        r"\w+", f"digest {round_title(round)} {round.season} {division or ''}".lower()
    )
    stem = output / "-".join(words)[:_LONGEST_NAME]
    for what, suffix, data in (
        ("Text", ".txt", f"{text}\n".encode()),
        ("Picture", ".png", picture),
    ):
        write_file(stem.with_suffix(suffix), data)
        click.echo(printable(f"{what}: {stem.with_suffix(suffix)}"), err=True)
    if webhook:
        from luckstats.online.discord import Post

        # By its matches: a round that has gained one is news, and one worded anew is not.
        ids = sorted(result.id for each in round.divisions for result in each.results)
        description = f"{summed_up.league}: {summed_up.round}. The results and the standings."
        send(webhook, Post(f"digest {' '.join(ids)}", text, picture, description), again=again)
