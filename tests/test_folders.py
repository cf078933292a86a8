import os

import pytest

from luckstats.folders import game_folders
from tests.support.helpers import cli, log

REPLAYS = "steamapps/compatdata/1/pfx/drive_c/users/steamuser/AppData/Local/BB3/Saved/Replays"
FLATPAK = ".var/app/com.valvesoftware.Steam/.local/share/Steam"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path.resolve()


def save_replay(library, name, time):
    (library / REPLAYS).mkdir(parents=True, exist_ok=True)
    (file := library / REPLAYS / name).write_text(log("A,dodge,4,3"), "utf-8")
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
    assert game_folders()[1:] == [steam / REPLAYS, disk / REPLAYS]
