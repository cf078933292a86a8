"""Slips in typing a command, and what to type instead."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import click

from luckstats.cli.inputs import expand, is_link
from luckstats.wording import printable

_QUOTES = "A name or path with a space in it needs quotes"
_MOST_WORDS = 16
"""The most words tried as one path. A wildcard may give thousands, too many to try every run."""


def refuse_unquoted_path(words: Sequence[str]) -> None:
    """Raise a usage error if words that name nothing apart name a file or folder together."""
    missing = [not _exists(word) for word in words]
    for start in range(len(words)):
        for end in range(min(start + _MOST_WORDS, len(words)), start + 1, -1):
            # The first word proves nothing: it may be an option's value, such as a new folder.
            if any(missing[start + 1 : end]) and _is_one_path(words[start:end]):
                path = Path(" ".join(words[start:end]))  # with no last \ to escape the quote
                raise click.UsageError(printable(f'{_QUOTES}: "{path}"'))


def explain_extra_words(error: click.UsageError) -> None:
    """Add the hint about quotes to click's error, for a split path that does not exist yet."""
    if error.message.startswith("Got unexpected extra argument"):
        raise click.UsageError(printable(f"{error.message}. {_QUOTES}."), error.ctx) from None


def refuse_match_as_command(word: str) -> None:
    if os.path.isfile(word) or Path(word).suffix or is_link(word):
        raise click.UsageError(f"A command comes first. For a report, run: {report_command(word)}")


def report_command(*words: str) -> str:
    from luckstats.league.listener import command

    return command("report", *words)


def _is_one_path(words: Sequence[str]) -> bool:
    """Whether the words are one path. Its end, past the last spaced name, may be a new output."""
    last = re.split(r"[/\\]", words[-1])[0]
    if not last.strip("."):  # Windows would drop it, and find the word before
        return False
    has_option = any(re.match(r"--?\w", word) for word in words)
    return not has_option and _exists(" ".join([*words[:-1], last]))


def _exists(text: str) -> bool:
    return os.path.exists(expand([Path(text)])[0])
