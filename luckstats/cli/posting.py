"""The options and posting code that the commands with --discord share."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from luckstats.errors import LuckstatsError

if TYPE_CHECKING:
    from luckstats.luck.analysis import Analysis
    from luckstats.online.discord import Delivery, Post, Webhook


def _webhook(_context: click.Context, _option: click.Parameter, wanted: bool) -> Webhook | None:
    if not wanted:
        return None
    from luckstats.online.discord import VARIABLE, Webhook

    if not os.environ.get(VARIABLE):
        raise click.UsageError(
            f"--discord needs a webhook's address in the environment variable {VARIABLE}. "
            "In Discord, make one under Edit Channel, Integrations, Webhooks."
        )
    try:
        return Webhook(os.environ[VARIABLE])
    except LuckstatsError as error:
        raise click.UsageError(str(error)) from None


discord_option = click.option(
    "--discord",
    "webhook",
    is_flag=True,
    callback=_webhook,
    help="Post it to the webhook in LUCKSTATS_DISCORD_WEBHOOK, unless it was posted before.",
)
again_option = click.option("--again", is_flag=True, help="With --discord, post it even so.")


def match_post(analysis: Analysis, link: str | None = None) -> Post:
    from luckstats.model.identity import identify
    from luckstats.online.discord import Post
    from luckstats.report import chat, sentences
    from luckstats.report.card.layout import card

    match = analysis.match
    return Post(
        key=f"match {next(identify(match).ids())}",
        text=chat.match_message(analysis, link),
        png=card(analysis),
        description=f"{sentences.title(match)}. "
        + sentences.verdict_sentence(match, analysis.verdict),
    )


def send(webhook: Webhook, post: Post, *, again: bool = False) -> None:
    say_delivery(webhook.post(post, again=again))


def say_delivery(outcome: Delivery) -> None:
    from luckstats.online.discord import Delivery

    said = {
        Delivery.POSTED: "posted",
        Delivery.POSTED_BEFORE: "posted before, so not posted again",
        Delivery.PERHAPS_POSTED_BEFORE: "sent before but never confirmed, so not sent again. "
        "If it is not in the channel, post it with `report` or `digest` and --again",
    }
    click.echo(f"Discord: {said[outcome]}", err=True)
