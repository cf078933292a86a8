import json
import os
import shutil
import subprocess
import sys
import webbrowser
from base64 import b64encode

import pytest

import luckstats
from luckstats import outputs
from luckstats.files import write_file
from tests.support.helpers import (
    ROOT,
    SAMPLE,
    cli,
    figures,
    log,
    process,
    sample_analysis,
    sample_figures,
)
from tests.support.leagues import short_game
from tests.support.simulator import bb2, bb3
from tests.support.simulator.__main__ import samples


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def replays(tmp_path_factory):
    """Two short ones, alone in their folder."""
    folder = tmp_path_factory.mktemp("replays")
    for seed in (1, 2):
        (folder / f"{seed}.bbr").write_bytes(bb3.replay(short_game(seed)))
    return sorted(folder.iterdir())


def test_report_prints_one_screen_and_writes_the_page(tmp_path):
    result = cli("report", SAMPLE)
    assert result.exit_code == 0
    assert sample_figures()["headline"] in result.stdout
    assert len(result.stdout.splitlines()) <= 24
    assert "\x1b" not in result.stdout
    assert (tmp_path / "reports" / "simulated-lopsided.html").read_bytes().endswith(b"</html>")


def test_score_prints_json_in_the_order_given(replays):
    first, second = replays
    lines = cli("score", second, first, "--json").stdout.splitlines()
    assert list(map(json.loads, lines)) == [figures(second), figures(first)]


def test_wildcards_are_expanded_where_the_shell_does_not(replays):
    assert len(cli("score", replays[0].with_name("*.bbr"), "--json").stdout.splitlines()) == 2
    assert "no such file" in cli("score", "*.bbr").stderr


def test_a_failed_run_leaves_an_earlier_report_whole(replays, tmp_path, monkeypatch):
    cli("report", replays[0], "-o", page := tmp_path / "out.html")
    earlier = page.read_bytes()
    assert cli("report", "absent.bbr", "-o", page).exit_code == 1

    def full_disk():
        yield b"<!doctype html>"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(outputs, "write_file", lambda path, _: write_file(path, full_disk()))
    result = cli("report", replays[1], "-o", page)
    assert (result.exit_code, result.stderr) == (
        1,
        f"luckstats: {page}: cannot be written: no space left on device\n",
    )
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(page, earlier)]


@pytest.mark.parametrize("output", ["file/page.html", "."])
def test_an_unwritable_output(output, replays, tmp_path):
    (tmp_path / "file").touch()
    result = cli("report", replays[0], "-o", output)
    assert (result.exit_code, "cannot be written" in result.stderr) == (1, True)


@pytest.mark.parametrize("command", [("report", "-o"), ("report", "--card"), ("audit", "-o")])
def test_no_output_overwrites_an_input(command, tmp_path):
    shutil.copy(SAMPLE, "game.bbr")
    os.link("game.bbr", "same.bbr")
    assert cli(command[0], "game.bbr", command[1], "same.bbr").exit_code == 1
    assert (tmp_path / "same.bbr").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize(
    "arguments", [["report"], ["score"], ["score", "x", "--game", "chess"], ["batch", "-o", "x"]]
)
def test_wrong_usage_is_status_2(arguments):
    assert cli(*arguments).exit_code == 2


def test_latest_takes_the_newest_and_says_where_it_looked(replays, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    folder = tmp_path / "BB3" / "Saved" / "Replays"
    assert str(folder) in cli("report", "--latest").stderr
    folder.mkdir(parents=True)
    for name, time in (("a.bbr", 10), ("b.bbr", 30), ("c.bbr", 20)):
        os.utime(shutil.copy(replays[0], folder / name), (time, time))
    assert "b.bbr" in cli("report", "--latest").stderr
    assert "b.bbr" in cli("report", "--latest", folder).stderr


@pytest.mark.parametrize(
    "name", ["ReplayIndex.xml", "b.bbr.crdownload", "b.bbr.part", "b.bbr.download/b.bbr", "._a.bbr"]
)
def test_latest_takes_no_index_and_no_half_download(name, tmp_path):
    (newer := tmp_path / "in" / name).parent.mkdir(parents=True)
    newer.write_bytes(b"<ReplayIndex/>" if name.endswith(".xml") else SAMPLE.read_bytes()[:999])
    (tmp_path / "in" / "b.bbr").touch()  # as Firefox holds the name
    (older := tmp_path / "in" / "a.bbr").write_text(log("A,dodge,4,3"), "utf-8")
    os.utime(older, (10, 10))
    result = cli("report", "--latest", "in")
    assert (result.exit_code, os.listdir("reports")) == (0, ["a.html"])


def test_open_shows_the_page(replays, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    cli("report", replays[0], "-o", "a b.html", "--open")
    assert opened == [(tmp_path / "a b.html").resolve().as_uri()]


@pytest.mark.parametrize(
    "command", ["rolls", *(pytest.param(c, marks=pytest.mark.slow) for c in ("score", "audit"))]
)
def test_terminal_escapes_in_a_name_stay_text(command, tmp_path):
    (tmp_path / "game").write_bytes(
        bb3.replay(short_game(1, coaches=("\x1b]0;x\x07A\n", "\x9b2J\u202eB")))
    )
    output = process(command, "game").stdout.decode()
    assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert "\\u001b" in output or "\\u009b" in output


@pytest.mark.slow
def test_a_cp1252_console_survives_any_name(tmp_path):
    (tmp_path / "game").write_text(log("Zoë 龍,rush,2,2"), "utf-8")
    result = process("score", "game", env={"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, "Zoë ?" in result.stdout.decode("cp1252")) == (0, True)
    assert "龍" in process("rolls", "game", env={"PYTHONIOENCODING": "cp1252"}).stdout.decode()


@pytest.mark.parametrize("write", [bb3.replay, pytest.param(bb2.replay, marks=pytest.mark.slow)])
def test_addresses_reach_no_output(write, tmp_path):
    (tmp_path / "game").write_bytes(write(short_game(1)))
    commands = (
        "report game -o out/r.html",
        "score game --json",
        "rolls game",
        "batch game -o out --jobs 1",
    )
    output = "".join(cli(*command.split()).output for command in commands).encode()
    output += b"".join(
        file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file()
    )
    assert b"Home Coach" in output
    assert bb3.ADDRESS.encode() not in output
    assert b64encode(bb3.ADDRESS.encode()) not in output


@pytest.mark.parametrize("flag", ["--help", pytest.param("--version", marks=pytest.mark.slow)])
def test_help_and_version_import_nothing_heavy(flag):
    command = [sys.executable, "-X", "importtime", "-m", "luckstats", flag]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "matplotlib", "plotly", "jinja2", "fastapi"}


def test_report_imports_nothing_that_one_replay_does_not_need(tmp_path):
    script = (
        "import atexit, sys; from luckstats.cli import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "report", SAMPLE, "-o", tmp_path / "page.html"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {name.removeprefix("luckstats.") for name in result.stderr.split()}
    assert "cli.matches" in imported
    others = {"cli.leagues", "cli.digest", "cli.watch", "cli.web", "league", "online", "workers"}
    assert not imported & {*others, "games.packs", "luck.season", "httpx", "matplotlib", "scipy"}


def test_the_public_api_is_what_was_promised():
    assert all(getattr(luckstats, name) for name in luckstats.__all__)
    assert str(sample_analysis().verdict) == "1 in 183, in favour of the home side"


@pytest.mark.slow
def test_the_bundled_samples_are_the_simulators():
    for name, content in samples().items():
        assert luckstats.read(ROOT / name) == luckstats.read(content), name
