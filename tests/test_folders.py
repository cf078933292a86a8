import os

import platformdirs
import pytest

from luckstats import folders
from luckstats.folders import game_folders
from tests.support.helpers import cli, log

PROTON_USER = "steamapps/compatdata/1/pfx/drive_c/users/steamuser"
REPLAYS = f"{PROTON_USER}/AppData/Local/BB3/Saved/Replays"
FLATPAK = ".var/app/com.valvesoftware.Steam/.local/share/Steam"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path.resolve()


def save_replay(library, name, time):
    save(library / REPLAYS / name, time)


def save(file, time):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(log("A,dodge,4,3"), "utf-8")
    os.utime(file, (time, time))


def list_libraries(steam, text):
    (steam / "steamapps").mkdir(parents=True, exist_ok=True)
    (steam / "steamapps" / "libraryfolders.vdf").write_text(text, "utf-8")


def test_latest_takes_the_newest_of_all_libraries(home):
    save_replay(home / ".steam/steam", "native.bbr", 10)
    save_replay(home / FLATPAK, "flatpak.bbr", 20)
    assert "flatpak.bbr" in cli("report", "--latest", "-o", home / "page.html").stderr

    disk = home / "Spiele für [alle]"
    save_replay(disk, "disk.bbr", 30)
    entries = (
        f'\t"{number}"\n\t{{\n\t\t"path"\t\t"{path.as_posix()}"\n'
        '\t\t"apps"\n\t\t{\n\t\t\t"1"\t\t"123456"\n\t\t}\n\t}\n'
        for number, path in enumerate((home / FLATPAK, home / "unplugged", disk))
    )
    list_libraries(home / FLATPAK, f'"libraryfolders"\n{{\n{"".join(entries)}}}\n')
    assert "disk.bbr" in cli("report", "--latest", "-o", home / "page.html").stderr


def test_an_older_list_is_read_and_each_folder_is_given_once(home):
    steam, disk = home / ".local/share/Steam", home / "disk"
    save_replay(steam, "a.bbr", 10)
    save_replay(disk, "b.bbr", 10)
    (home / ".steam").mkdir()
    (home / ".steam/steam").symlink_to(steam)
    list_libraries(steam, f'"LibraryFolders"\n{{\n\t"1"\t\t"{disk.as_posix()}"\n\t"2" "/\0"\n}}\n')
    assert game_folders() == [steam / REPLAYS, disk / REPLAYS]


@pytest.mark.parametrize(
    ("system", "place"),
    [
        ("win32", "OneDrive/Dokumente [1]"),
        ("win32", "Documents"),
        ("darwin", "Library/Application Support"),
        ("linux", f".steam/steam/{PROTON_USER}/Documents"),
        ("linux", f".steam/steam/{PROTON_USER}/My Documents"),
    ],
)
def test_latest_takes_the_newest_of_both_games_and_all_profiles(system, place, home, monkeypatch):
    monkeypatch.setattr(folders, "_SYSTEM", system)
    documents = home / "OneDrive/Dokumente [1]"
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: documents)
    profiles = home / place / "BloodBowl2/Profiles"

    def latest():
        return cli("report", "--latest", "-o", home / "page.html").stderr

    assert ("Proton" if system == "linux" else str(profiles / "*" / "Replays")) in latest()
    save(home / "BB3/Saved/Replays/three.bbr", 20)
    save(profiles / "AB12/Replays/first.bbrz", 10)
    save(profiles / "AB12/Replays/ReplayIndex.xml", 90)
    save(profiles / "AB12/settings.xml", 90)
    assert "three.bbr" in latest()
    save(profiles / "CD34/Replays/second.bbrz", 30)
    assert "second.bbrz" in latest()
