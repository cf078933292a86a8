"""Where the games keep their replays, and where luckstats keeps what it needs between runs."""

import glob
import os
import re
import sys
from pathlib import Path

_STEAM_HOMES = (
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",  # Flatpak
    ".var/app/com.valvesoftware.Steam/data/Steam",
    "snap/steam/common/.local/share/Steam",
)
_PROTON_USER = "steamapps/compatdata/*/pfx/drive_c/users/steamuser"
_BB3 = "BB3/Saved/Replays"
_BB2 = "BloodBowl2/Profiles/*/Replays"
_UNDER_PROTON = (f"AppData/Local/{_BB3}", f"Documents/{_BB2}", f"My Documents/{_BB2}")
_SYSTEM: str = sys.platform


def game_folders() -> list[Path]:
    """The replay folders of Blood Bowl 3 and Blood Bowl 2 that exist now."""
    places = _native_places()
    for library in _steam_libraries():
        places += [(library, f"{_PROTON_USER}/{pattern}") for pattern in _UNDER_PROTON]
    found: dict[str, Path] = {}  # by real path, since several places are often links to one
    for root, pattern in places:
        for name in sorted(glob.glob(pattern, root_dir=root)):
            if os.path.isdir(folder := root / name):
                found.setdefault(os.path.realpath(folder), folder)
    return list(found.values())


def where_we_look() -> str:
    """Where `game_folders` looks, as indented lines to end a message with."""
    places = [str(root / pattern) for root, pattern in _native_places()]
    if _SYSTEM not in ("win32", "darwin"):
        libraries = ", ".join(map(str, _steam_libraries())) or "none was found"
        places.append(f"Proton's folders in Steam's libraries ({libraries})")
    return "".join(f"\n  {place}" for place in places)


def _native_places() -> list[tuple[Path, str]]:
    """Where the games keep replays outside Proton: each a folder, and a glob pattern below it."""
    import platformdirs

    home, local = Path.home(), os.environ.get("LOCALAPPDATA")
    places = []
    if local or _SYSTEM == "win32":
        places.append((Path(local or home / "AppData" / "Local"), _BB3))
    if _SYSTEM == "win32":  # Documents is often moved to OneDrive, and may leave replays behind
        documents = dict.fromkeys([platformdirs.user_documents_path(), home / "Documents"])
        places += [(folder, _BB2) for folder in documents]
    if _SYSTEM == "darwin":
        places.append((home / "Library" / "Application Support", _BB2))
    return places


def _steam_libraries() -> list[Path]:
    libraries = (found for home in _STEAM_HOMES for found in _libraries(Path.home() / home))
    return sorted({library.resolve() for library in libraries})


def _libraries(steam: Path) -> list[Path]:
    """Steam's own folder, and the library folders that it lists, where we may read them."""
    try:
        listed = os.fsdecode((steam / "steamapps" / "libraryfolders.vdf").read_bytes())
    except OSError:
        listed = ""
    paths = re.findall(r'"(?:path|\d+)"[ \t]+"([^\0\n]+)"', listed)  # older lists use numbers
    others = (Path(re.sub(r"\\(.)", r"\1", path)) for path in paths)
    return [path for path in (steam, *others) if path.is_absolute() and os.access(path, os.X_OK)]


def cache_folder() -> Path:
    """The folder for downloads. It is safe to delete, as they can be fetched again."""
    import platformdirs

    return _folder_from_environment() or platformdirs.user_cache_path("luckstats", appauthor=False)


def notes_folder() -> Path:
    """The folder for notes of what was done, which must outlast a cleared cache."""
    import platformdirs

    return _folder_from_environment() or platformdirs.user_state_path("luckstats", appauthor=False)


def _folder_from_environment() -> Path | None:
    chosen = os.environ.get("LUCKSTATS_CACHE")
    return Path(chosen).expanduser() if chosen else None
