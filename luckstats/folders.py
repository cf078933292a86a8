"""Where the game keeps its replays, and where luckstats keeps what it needs between runs."""

import os
import re
from pathlib import Path

_STEAM_HOMES = (
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",  # Flatpak
    ".var/app/com.valvesoftware.Steam/data/Steam",
    "snap/steam/common/.local/share/Steam",
)
_UNDER_PROTON = "steamapps/compatdata/*/pfx/drive_c/users/steamuser/AppData/Local/BB3"


def game_folders() -> list[Path]:
    """Blood Bowl 3's replay folders: on Windows, and under Proton in each of Steam's libraries."""
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    libraries = (found for home in _STEAM_HOMES for found in _libraries(Path.home() / home))
    # Several of those homes are often links to one folder.
    games = {game.resolve() for library in libraries for game in library.glob(_UNDER_PROTON)}
    return [root / "Saved" / "Replays" for root in (local / "BB3", *sorted(games))]


def _libraries(steam: Path) -> list[Path]:
    """Steam's own folder, and those on other disks that it lists and that we may read."""
    try:
        listed = os.fsdecode((steam / "steamapps" / "libraryfolders.vdf").read_bytes())
    except OSError:
        listed = ""
    paths = re.findall(r'"(?:path|\d+)"[ \t]+"([^\0\n]+)"', listed)  # older lists use numbers
    others = (Path(re.sub(r"\\(.)", r"\1", path)) for path in paths)
    return [path for path in (steam, *others) if path.is_absolute() and os.access(path, os.X_OK)]


def cache_folder() -> Path:
    """For what was downloaded. Deleting it costs only downloads."""
    import platformdirs

    return _chosen() or platformdirs.user_cache_path("luckstats", appauthor=False)


def notes_folder() -> Path:
    """For notes of what was done, which a cleaner of caches must not take."""
    import platformdirs

    return _chosen() or platformdirs.user_state_path("luckstats", appauthor=False)


def _chosen() -> Path | None:
    chosen = os.environ.get("LUCKSTATS_CACHE")
    return Path(chosen).expanduser() if chosen else None
