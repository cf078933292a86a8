"""Inputs that may be files or FUMBBL links. Nothing goes online until a link is met."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

import luckstats
from luckstats import links
from luckstats.cli.shared import complain, expand
from luckstats.errors import ReadError
from luckstats.files import read_file

if TYPE_CHECKING:
    from luckstats.model import Match
    from luckstats.online.fumbbl import Fumbbl, Played

MOST_REPLAYS = 200

INPUT = click.Path(readable=False)
"""Kept as typed, since a `Path` would spoil a link."""

bulk_option = click.option(
    "--bulk",
    is_flag=True,
    help=f"Fetch over {MOST_REPLAYS} replays from FUMBBL. Ask the site's owner first.",
)


class Found(NamedTuple):
    """One match's file: the user's own, or a replay in the cache."""

    file: Path
    label: str
    """What to call it in a message."""
    name: str
    """For the files that are written about it."""
    link: str | None = None

    def read(self, game: str | None) -> Match:
        try:
            return luckstats.read(read_file(self.file), game=game)
        except ReadError as error:
            raise ReadError(f"{self.label}: {error}") from None


def expand_inputs(typed: Iterable[str]) -> list[str]:
    """With wildcards expanded. The ? of a link is none."""
    found: list[str] = []
    for text in typed:
        found += [text] if "://" in text or is_link(text) else map(str, expand([Path(text)]))
    return found


def is_link(text: str) -> bool:
    return links.is_link(text) and not os.path.exists(text)


def as_path(text: str) -> Path:
    """Refuses what can only have been meant as a link. The error names it."""
    if not os.path.exists(text):
        if re.fullmatch("[0-9]{1,12}", text):
            raise ReadError(
                f"{text}: no such file. On FUMBBL, a match and a replay can have the same number, "
                f"so write fumbbl:match/{text} or fumbbl:replay/{text}"
            )
        if re.match("https?://", text, re.IGNORECASE):
            raise ReadError(f"{text}: only links to fumbbl.com are fetched; save the file first")
    return Path(text)


class Inputs:
    """One command's inputs. It lasts as long as the command, and so does its connection."""

    @cached_property
    def fumbbl(self) -> Fumbbl:
        from luckstats.online.fumbbl import Fumbbl

        fumbbl = Fumbbl(complain)
        click.get_current_context().call_on_close(fumbbl.close)
        return fumbbl

    def find(self, text: str) -> Found:
        """One match, fetched if need be. Raises `ReadError`, which names the input."""
        if not is_link(text):
            path = as_path(text)
            return Found(path, str(path), path.stem)
        try:
            link = links.parse(text)
            if not link.is_one_match:
                raise ReadError(f"a {link.subject} has many matches; give it to `batch` or `audit`")
            played, path = self.fumbbl.fetch(self.fumbbl.one_match(link))
        except ReadError as error:
            raise ReadError(f"{text}: {error}") from None
        return Found(path, text, f"fumbbl-{link.subject}-{link.id}", played.page)

    def refuse_bulk(self, wanted: Iterable[Played]) -> None:
        new = sum(played.replay_id != 0 and not self.fumbbl.is_cached(played) for played in wanted)
        if new > MOST_REPLAYS:
            raise ReadError(
                f"that is {new:,} replays to fetch, so none was fetched. FUMBBL is run by "
                f"volunteers: for more than {MOST_REPLAYS}, ask the site's owner first, "
                "and then add --bulk"
            )

    def single_matches(self, typed: Iterable[str]) -> set[Played]:
        """Those of the inputs that are links to one match."""
        found = set()
        for text in filter(is_link, typed):
            with suppress(ReadError):  # reading it will say what is wrong
                if (link := links.parse(text)).is_one_match:
                    found.add(self.fumbbl.one_match(link))
        return found
