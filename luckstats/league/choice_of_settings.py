"""Which settings a run uses. A site changes from one file to another only on `--config`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import ReadError
from luckstats.league import settings as league_settings
from luckstats.league.archive.register import hash_of_path
from luckstats.league.archive.store import Archive
from luckstats.league.listener import Listener, command
from luckstats.league.settings import FILE_NAME, VERSION, Settings

_IN_THE_SITE = "site"


class ChosenSettings(NamedTuple):
    settings: Settings
    origin: str
    """Which file the settings came from: "site" for the site's own, or else a hash of its path."""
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
) -> ChosenSettings:
    if league_settings.has_comments(folder / FILE_NAME):
        listener.warn(
            f"{folder / FILE_NAME}: whoever can see the site can read this file's comments. "
            "Delete them, or move the file out of the site's folder and give it with --config"
        )
    if config:
        given = _from_file(config, folder)
        if given.settings.text or not (stored := _stored(archive)).settings.text:
            return given
        listener.warn(_empty_file_warning(config))
        return stored
    nearby = {_origin(file, folder): file for file in settings_files(paths, listener, site=folder)}
    stored = _stored(archive)
    text, origin = stored.settings.text, stored.origin
    for place, file in list(nearby.items()):
        if text and _text(file) == "":  # as a failed save or a failed sync leaves it
            listener.warn(_empty_file_warning(file))
            del nearby[place]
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
        choice = stored
    for file in nearby.values():
        if _text(file) != choice.settings.text:
            switch = command("batch", "-o", folder, "--config", file)
            listener.warn(f"{file}: not used, as the site has other settings. To switch: {switch}")
    return choice


def settings_files(
    paths: Iterable[Path], listener: Listener, *, site: Path | None = None
) -> list[Path]:
    """Each `league.toml` in the site, and then beside the replays. Warns of a misnamed one."""
    homes = [site] if site else []
    homes += [path if os.path.isdir(path) else path.parent for path in paths]
    for warning in league_settings.misnamed(homes):
        listener.warn(warning)
    files = (home / FILE_NAME for home in dict.fromkeys(homes))
    return [file for file in files if os.path.isfile(file)]


def _stored(archive: Archive | None) -> ChosenSettings:
    text, origin = (archive.get("league"), archive.get("league_origin")) if archive else ("", "")
    settings = league_settings.parse(text)
    return ChosenSettings(
        settings, origin, "the archive's copy of those last given" if settings.text else ""
    )


def _empty_file_warning(file: Path) -> str:
    return (
        f"{file}: it holds no settings, so the site keeps those that it had. "
        f"To clear them, give --config a file with just this line: version = {VERSION}"
    )


def _from_file(file: Path, folder: Path) -> ChosenSettings:
    return ChosenSettings(league_settings.load(file), _origin(file, folder), str(file))


def _origin(file: Path, folder: Path) -> str:
    """A hash of the file's path, or "site" for the site's own, so that the folder can move."""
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
