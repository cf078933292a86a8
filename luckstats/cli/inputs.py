"""Inputs that may be files or FUMBBL links. Nothing goes online until a link is met."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

import luckstats
from luckstats import links
from luckstats.cli.console import complain, listener
from luckstats.errors import ReadError
from luckstats.files import read_file
from luckstats.in_use import EXCEL_LOCK

if TYPE_CHECKING:
    from luckstats.model import Match
    from luckstats.online.batch_inputs import BatchInputs
    from luckstats.online.fumbbl import Fumbbl


class MatchFile(NamedTuple):
    """One match's file: the user's own, or a replay in the cache."""

    file: Path
    label: str
    """What to call the file in a message."""
    name: str
    """The stem for the name of the match's report."""
    link: str | None = None

    def read(self, game: str | None) -> Match:
        try:
            return luckstats.read(read_file(self.file), game=game)
        except ReadError as error:
            raise type(error)(f"{self.label}: {error}") from None


def expand(paths: Iterable[Path]) -> list[Path]:
    """Expand wildcards, for shells that do not. A path that exists is taken literally."""
    found: list[Path] = []
    for path in paths:
        wild = not os.path.exists(path) and any(mark in str(path) for mark in "*?")
        matches = sorted(glob.glob(str(path).replace("[", "[[]"))) if wild else []
        wanted = [each for each in map(Path, matches) if not each.name.startswith(EXCEL_LOCK)]
        found += wanted or [path]
    return found


def expand_inputs(typed: Iterable[str]) -> list[str]:
    """The inputs, with wildcards expanded in paths. The ? in a link is no wildcard."""
    found: list[str] = []
    for text in typed:
        found += [text] if "://" in text or is_link(text) else map(str, expand([Path(text)]))
    return found


def is_link(text: str) -> bool:
    return links.is_link(text) and not os.path.exists(text)


def as_path(text: str) -> Path:
    """The text as a path. Raises `ReadError`, naming the text, if it was surely meant as a link."""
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
    """Finds one command's inputs. Its FUMBBL connection closes when the command ends."""

    @cached_property
    def fumbbl(self) -> Fumbbl:
        from luckstats.online.fumbbl import Fumbbl

        fumbbl = Fumbbl(complain)
        click.get_current_context().call_on_close(fumbbl.close)
        return fumbbl

    def find(self, text: str) -> MatchFile:
        """One match, fetched if need be. Raises `ReadError`, which names the input."""
        if not is_link(text):
            path = as_path(text)
            return MatchFile(path, str(path), path.stem)
        try:
            link = links.parse(text)
            if not link.is_one_match:
                raise ReadError(f"a {link.subject} has many matches; give it to `batch` or `audit`")
            remote, path = self.fumbbl.fetch(self.fumbbl.one_match(link))
        except ReadError as error:
            raise ReadError(f"{text}: {error}") from None
        return MatchFile(path, text, f"fumbbl-{link.subject}-{link.id}", remote.page)

    def refuse_bulk(self, typed: Iterable[str]) -> None:
        if given_links := list(filter(is_link, typed)):
            self.fumbbl.refuse_bulk(self.fumbbl.named_matches(given_links))

    def gather(
        self, typed: Sequence[str], archives: Iterable[Path], *, bulk: bool, schedules: bool = False
    ) -> BatchInputs:
        """Collect the paths, and fetch the matches of the links. One link may stand for many."""
        from luckstats.online.batch_inputs import BatchInputs

        gathered = BatchInputs(listener())
        for text in filterfalse(is_link, typed):
            try:
                gathered.paths.append(as_path(text))
            except ReadError as error:
                gathered.fail(str(error))
        if given_links := list(filter(is_link, typed)):
            gathered.add_links(
                self.fumbbl, given_links, list(archives), bulk=bulk, schedules=schedules
            )
        return gathered
