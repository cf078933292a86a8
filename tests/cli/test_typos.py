"""A slip in typing a command is answered with what to type instead."""

import os
from pathlib import Path

import pytest

from luckstats.league import listener
from tests.support.helpers import cli, log, process


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ("My Match.bbr", "A - B.bbr", "My League/uploads/a.csv", "uploads/Round 1/a.csv")
    for path in map(Path, (*names, "a.csv", "reports/a.html")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(log("A,dodge,4,3+"), "utf-8")


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("report My Match.bbr", "My Match.bbr"),
        ("My Match.bbr", "My Match.bbr"),
        ("rolls A - B.bbr", "A - B.bbr"),
        ("batch My League/uploads/ -o site", "My League/uploads"),
        ("batch a.csv uploads/Round 1 -o site", "uploads/Round 1"),
        ("batch uploads -o My League/site", "My League/site"),
        ("score My League/uploads/*.csv", "My League/uploads/*.csv"),
        ("watch My League --once", "My League"),
    ],
)
def test_a_path_that_the_shell_split_is_shown_in_quotes_and_nothing_is_written(typed, path):
    before = sorted(os.listdir())
    result = cli(*typed.split())
    assert result.stderr.endswith(f'needs quotes: "{Path(path)}"\n')
    assert (result.exit_code, sorted(os.listdir())) == (2, before)


def test_words_that_make_sense_apart_are_left_alone():
    Path("blood-bowl a.csv").touch()
    assert cli("score", "--game", "blood-bowl", "a.csv").exit_code == 0


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("report a.csv -o New Report.html", "(Report.html). A name or path with a space"),
        ("report uploads", "run: luckstats report --latest uploads"),
        ("report --latest a.csv", "leave out --latest"),
        ("a.csv --open", "run: luckstats report a.csv"),
        ("fumbbl:match/7", "run: luckstats report fumbbl:match/7"),
        ("reports a.csv", "No such command"),
    ],
)
def test_the_hint(typed, hint):
    result = cli(*typed.split())
    assert result.exit_code
    assert hint in result.stderr


@pytest.mark.parametrize("command", [[], ["report"]])
def test_help_is_a_command(command):
    result = cli("help", *command)
    assert (result.exit_code, result.output) == (0, cli(*command, "--help").output)


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["--help", "app --help", "a.csv"])
def test_one_who_came_by_run_py_is_told_to_type_that(typed):
    result = process(*typed.split(), env={"LUCKSTATS_PROGRAM": "python run.py"})
    printed = (result.stdout + result.stderr).decode()
    assert "python run.py " in printed
    assert "luckstats " not in printed


def test_a_command_to_paste_starts_as_the_user_types_it(monkeypatch):
    monkeypatch.setenv("LUCKSTATS_PROGRAM", "python run.py")
    assert listener.command("remove", "a1", "--undo") == "python run.py remove a1 --undo"
