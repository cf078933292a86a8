"""What the archive keeps of `league.toml`."""

from pathlib import Path

import pytest

from luckstats.league import settings
from tests.support.leagues import everything, run_batch, table, typed_log, write

SETTINGS = """# A private remark
title = "Cup #1"  # another private remark
[coaches]
Merged = ["A"]
[rounds]
First = 2026-01-01
Second = 2026-01-08T19:00:00
"""


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed_log("in/game.csv")
    write("in/league.toml", SETTINGS)
    run_batch("in")


def coaches():
    return {row["coach"] for row in table("coaches")}


def test_the_archive_has_every_setting_and_no_comment():
    pages, archive = everything()
    assert b"private remark" not in b"".join((archive, *pages.values()))
    stored = settings.parse(settings.for_archive(SETTINGS))
    assert stored == settings.load(Path("in/league.toml"))
    assert stored.title == "Cup #1"


@pytest.mark.parametrize(
    "emptied",
    [
        "\ufeff \r\n# title = 'Cup'\n",
        *(pytest.param(text, marks=pytest.mark.slow) for text in ("", " \r\n", "\ufeff")),
    ],
)
@pytest.mark.parametrize("arguments", [["in"], ["--config", "in/league.toml"]])
def test_an_emptied_file_leaves_the_settings_until_it_is_filled_again(emptied, arguments):
    write("in/league.toml", emptied)
    said = run_batch(*arguments).stderr
    assert ("the site keeps those that it had" in said, "To switch" in said) == (True, False)
    assert coaches() == {"Merged", "B"}
    write("in/league.toml", 'coaches.Other = ["A"]')
    run_batch("in")
    assert coaches() == {"Other", "B"}


def test_the_line_that_the_warning_gives_clears_the_settings():
    write("in/league.toml", "")
    write("none.toml", run_batch("in").stderr.split("this line: ")[1].splitlines()[0])
    run_batch("--config", "none.toml")
    assert coaches() == {"A", "B"}


def test_comments_in_the_sites_own_file_are_pointed_out_on_every_run():
    write("site/league.toml", SETTINGS)
    assert all("can read this file's comments" in run_batch().stderr for _ in range(2))
    write("site/league.toml", 'title = "Cup #1"')
    assert "comments" not in run_batch().stderr
