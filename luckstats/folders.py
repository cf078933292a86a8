"""Where the game keeps its replays, and where luckstats keeps what it needs between runs."""

import os
from pathlib import Path


def game_folders() -> list[Path]:
    """Blood Bowl 3's replay folder: on Windows, or under Steam's Proton."""
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    proton = ".steam/steam/steamapps/compatdata/*/pfx/drive_c/users/steamuser/AppData/Local/BB3"
    return [root / "Saved" / "Replays" for root in (local / "BB3", *Path.home().glob(proton))]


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
