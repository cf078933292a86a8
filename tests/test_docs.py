"""The manual's examples, run in order in a folder that has the samples."""

import doctest
import re
import shutil
import sqlite3
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from luckstats.report.sentences import FAIR_MATCHES_WITH_A_1_IN_20
from tests.helpers import ROOT, cli

PAGES = {page.name: page for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
BLOCK = re.compile(r"(?:<!-- (\S+) -->\n)? *```(\w+)\n(.*?)```", re.S)
RUNNABLE = sorted(
    name for name, page in PAGES.items() if re.search("```(console|pycon)", page.read_text("utf-8"))
)


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_examples(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "replays", tmp_path / "replays")
    monkeypatch.chdir(tmp_path)
    for file, language, block in BLOCK.findall(PAGES[name].read_text("utf-8")):
        text = textwrap.dedent(block)
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "console":
            for example in re.split(r"\$ (?:luckstats|python run\.py) ", text)[1:]:
                command, *lines = example.splitlines()
                result = cli(*command.split())
                assert result.exit_code == 0, result.output
                assert [line for line in lines if line not in result.stdout] == []
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
            assert doctest.DocTestRunner().run(test).failed == 0
        elif language == "sql":
            with closing(sqlite3.connect("site/luckstats.db")) as db:
                assert db.execute(text).fetchall()


@pytest.mark.parametrize("name", sorted(PAGES))
def test_no_dead_link(name):
    links = re.findall(r"\]\(([^)#]+)", PAGES[name].read_text("utf-8"))
    assert [link for link in links if not (PAGES[name].parent / link).exists()] == []


def test_the_pages_warning_is_the_measured_figure():
    measured = re.search(
        r'"1 in 20" somewhere: ([\d.]+)%', PAGES["measurements.md"].read_text("utf-8")
    )
    assert round(float(measured[1])) == FAIR_MATCHES_WITH_A_1_IN_20
