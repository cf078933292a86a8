"""The command that sums up a round of a league."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from luckstats import outputs
from luckstats.cli.console import say
from luckstats.cli.options import PATH
from luckstats.cli.posting import again_option, discord_option, say_delivery, send
from luckstats.in_use import FilesInUse

if TYPE_CHECKING:
    from luckstats.league.digest.rounds import DivisionRound, Round
    from luckstats.online.discord import Webhook

_LONGEST_NAME = 50


@click.command()
@click.argument("site", metavar="DIR", type=PATH)
@click.option(
    "--round", "name", metavar="NAME", help="Its name or number.  [default: each division's latest]"
)
@click.option("--division", metavar="NAME", help="Only this division, or FUMBBL tournament.")
@click.option("--season", metavar="NAME", help="Only this season.  [default: the latest]")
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
    season: str | None,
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
    from luckstats.league.digest.rounds import read_round, round_title

    round = read_round(site, name, division, season)
    words = re.findall(
        r"\w+", f"digest {round_title(round)} {round.season} {division or ''}".lower()
    )
    stem = output / "-".join(words)[:_LONGEST_NAME]
    text_file, picture_file = stem.with_suffix(".txt"), stem.with_suffix(".png")
    outputs.check(text_file, outputs.DIGEST_TEXT)
    outputs.check(picture_file, outputs.DIGEST_PICTURE)
    rendered = _render(round)
    click.echo(rendered.text)
    in_use = FilesInUse()
    with in_use.skip():
        outputs.write(text_file, f"{rendered.text}\n".encode(), outputs.DIGEST_TEXT)
        say(f"Text: {text_file}")
    with in_use.skip():
        outputs.write(picture_file, rendered.picture, outputs.DIGEST_PICTURE)
        say(f"Picture: {picture_file}")
    if webhook:
        _post_unsent(webhook, round, rendered, catch_up=name is None, again=again)
    in_use.raise_if_any()


class _Rendered(NamedTuple):
    text: str
    picture: bytes
    title: str


def _render(round: Round) -> _Rendered:
    from luckstats.league.digest.rounds import digest_of
    from luckstats.report.digest.picture import digest_picture
    from luckstats.report.digest.text import message

    summed_up = digest_of(round)
    title = f"{summed_up.league}: {summed_up.round}"
    return _Rendered(message(summed_up), digest_picture(summed_up), title)


def _post_unsent(
    webhook: Webhook, round: Round, rendered: _Rendered, *, catch_up: bool, again: bool
) -> None:
    """Post the divisions not yet posted. With `catch_up`, any missed rounds go first."""
    from luckstats.league.digest import posts as digest_posts
    from luckstats.online.discord import Delivery, Post

    def was_sent(key: str) -> bool:
        outcome = webhook.earlier(key)
        return outcome == Delivery.POSTED_BEFORE if again else outcome is not None

    def news(was_sent: digest_posts.WasSent) -> list[Sequence[DivisionRound]]:
        missed = digest_posts.missed(round, was_sent) if catch_up else ()
        return [*missed, digest_posts.unposted(round, was_sent)]

    *missed, latest = due = news(was_sent)
    if again and due == news(lambda key: webhook.earlier(key) is not None):
        latest = round.divisions  # nothing is unconfirmed, so the user wants it all again
    posts = [each for parts in (*missed, latest) for each in digest_posts.in_posts(round, parts)]
    for each in posts:
        text, picture, title = rendered if each == round else _render(each)
        if each != round:
            names = ", ".join(part.division for part in each.divisions if part.division)
            say(f"To post: {title}{names and f' ({names})'}")
        key = digest_posts.key(each.divisions, was_sent)
        parts = digest_posts.part_keys(each, was_sent)
        description = f"{title}. The results, and how things stand."
        send(webhook, Post(key, text, picture, description, parts), again=again)
    if not posts:
        keys = (digest_posts.keys_of(part, round, was_sent) for part in round.divisions)
        sure = all(Delivery.POSTED_BEFORE in map(webhook.earlier, own) for own in keys)
        say_delivery(Delivery.POSTED_BEFORE if sure else Delivery.PERHAPS_POSTED_BEFORE)
