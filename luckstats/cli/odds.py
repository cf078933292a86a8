"""`luckstats odds`: the chance of a play."""

import json
import re

import click

from luckstats.cli.console import complain, say
from luckstats.games.blood_bowl import notation, play_notes, plays
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.report.odds import USUAL_EDITION, as_text, describe
from luckstats.wording import printable

_CONTEXT_LENGTH = 36
"""Characters shown on each side of an error, so that the line and its pointer don't wrap."""


class _TakesNegativeDice(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With a space before it, the "-2" of an uphill block is not taken for an option."""
        return super().parse_args(ctx, [re.sub(r"^(?=-\d)", " ", word) for word in args])


@click.command(cls=_TakesNegativeDice)
@click.argument("words", metavar="PLAY", nargs=-1, required=True)
@click.option(
    "--rerolls",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Team rerolls in hand.  [default: 0]",
)
@click.option(
    "--edition",
    type=click.Choice(list(EDITIONS)),
    default=USUAL_EDITION,
    show_default=True,
    help="The rules.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the chance as JSON.")
def odds(words: tuple[str, ...], rerolls: int, edition: str, as_json: bool) -> None:
    """The exact chance of a Blood Bowl play, step by step.

    Commas part the steps, and a semicolon starts another player. A player's skills come first,
    in square brackets. A block gives its dice, negative if the defender picks, and the faces
    that will do. Put the play in quotes: a shell ends the command at a semicolon.

    \b
    Examples:
      luckstats odds "3+, 2+, 2+" --rerolls 1
      luckstats odds "[dodge, loner 3+] dodge 3+, dodge 4+ tackle, gfi" --rerolls 2
      luckstats odds "[sure hands] pickup 3+, pass 4+; [catch] catch 3+"
      luckstats odds "block -2 pow both down, armour 9+, injury 8+"
    """
    text = " ".join(word.strip() for word in words)
    try:
        play = notation.read(text)
    except notation.PlayError as error:
        complain(error)
        if error.end:
            _point_at(error, text)
        raise click.exceptions.Exit(2) from None
    if as_json:
        chance = plays.chance(play, rerolls, edition)
        click.echo(json.dumps({"schema": 1, "chance": chance, "bare": plays.bare_chance(play)}))
    else:
        click.echo(as_text(describe(play, rerolls, edition)))
    for note in play_notes.notes(play, rerolls, edition):
        say(f"Note: {note}")


def _point_at(error: notation.PlayError, text: str) -> None:
    before = printable(text[: error.start])
    if len(before) > _CONTEXT_LENGTH:
        before = f"...{before[-_CONTEXT_LENGTH:]}"
    wrong, rest = printable(text[error.start : error.end]), printable(text[error.start :])
    say(f"  {before}{rest[:_CONTEXT_LENGTH]}{'...' if len(rest) > _CONTEXT_LENGTH else ''}")
    say(f"  {' ' * len(before)}{'^' * min(len(wrong), _CONTEXT_LENGTH)}")
