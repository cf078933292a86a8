"""Which settings a run uses. A site changes from one file to another only on `--config`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.league import settings as league_settings
from luckstats.league.archive import Archive
from luckstats.league.intake import Listener, command
from luckstats.league.register import hash_of_path
from luckstats.league.settings import FILE_NAME, Settings

_IN_THE_SITE = "site"


class Choice(NamedTuple):
    settings: Settings
    origin: str
    """Which file they came from: the site's own, or a hash of another's path."""
    in_words: str

    def keep(self, archive: Archive) -> None:
        with archive.transaction():
            archive.set("league", self.settings.text)
            archive.set("league_origin", self.origin)


def choose(
    archive: Archive | None,
    folder: Path,
    paths: Iterable[Path],
    config: Path | None,
    listener: Listener,
) -> Choice:
    """A `league.toml` is looked for in the site, and beside the replays."""
    homes = dict.fromkeys((folder, *(p if os.path.isdir(p) else p.parent for p in paths)))
    files = (home / FILE_NAME for home in homes)
    nearby = {_origin(file, folder): file for file in files if os.path.isfile(file)}
    if config:
        return _from_file(config, folder)
    text, origin = (archive.get("league"), archive.get("league_origin")) if archive else ("", "")
    text = league_settings.parse(text).text
    same = next((file for file in nearby.values() if _text(file) == text), None)
    if origin in nearby:
        choice = _from_file(nearby[origin], folder)
    elif not text and not origin and nearby:
        choice = _from_file(next(iter(nearby.values())), folder)
    elif not origin and _IN_THE_SITE in nearby:  # version 1 kept no origin, and always took this
        choice = _from_file(nearby[_IN_THE_SITE], folder)
        if choice.settings.text != text:
            listener.warn(
                f"{nearby[_IN_THE_SITE]}: used, though the last run had other settings. "
                "To go back to those, give their file with --config"
            )
    elif same:
        choice = _from_file(same, folder)
    else:
        words = "the archive's copy of those last given" if text else ""
        choice = Choice(league_settings.parse(text), origin, words)
    for file in nearby.values():
        if _text(file) != choice.settings.text:
            switch = command("batch", "-o", folder, "--config", file)
            listener.warn(f"{file}: not used, as the site has other settings. To switch: {switch}")
    return choice


def _from_file(file: Path, folder: Path) -> Choice:
    return Choice(league_settings.load(file), _origin(file, folder), str(file))


def _origin(file: Path, folder: Path) -> str:
    """The site's own file stays its own when the folder is moved."""
    return (
        _IN_THE_SITE
        if hash_of_path(file) == hash_of_path(folder / FILE_NAME)
        else hash_of_path(file)
    )


def _text(file: Path) -> str | None:
    try:
        return league_settings.load(file).text
    except ReadError:
        return None
