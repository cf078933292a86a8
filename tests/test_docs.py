"""The manual's examples, run in order in a folder that has the samples.

A comment above a block names a file to save it as, or with a + to add it to. `<!-- week:2 -->`
brings in that week's uploads of the league's walk-through.
"""

import doctest
import re
import shutil
import sqlite3
import textwrap
from contextlib import closing
from pathlib import Path

import pytest
from scipy import stats

import luckstats
from luckstats.games.catalogue import BLOOD_BOWL
from tests.support.helpers import ROOT, cli
from tests.support.leagues import write
from tests.support.simulator.seasons import season
from tests.support.whole_season import upload

PAGES = {page.name: page for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
BLOCK = re.compile(r"(?:<!-- (\S+) -->\n)? *```(\w+)\n(.*?)```", re.S)
RUNNABLE = sorted(
    name for name, page in PAGES.items() if re.search("```(console|pycon)", page.read_text("utf-8"))
)


SLOW = ("leagues.md", "stored.md", "audit.md", "export.md")
"""Their examples read many matches into an archive."""


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=pytest.mark.slow) if n in SLOW else n for n in RUNNABLE],
)
def test_the_examples(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "replays", tmp_path / "replays")
    monkeypatch.chdir(tmp_path)
    for file, language, block in BLOCK.findall(PAGES[name].read_text("utf-8")):
        text = textwrap.dedent(block)
        if file.startswith("week:"):
            upload(int(file.removeprefix("week:")))
            file = ""
        if file:
            path = Path(file.removeprefix("+"))
            write(path, path.read_text("utf-8") + text if file.startswith("+") else text)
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
    page = PAGES[name]
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def shows_a_1_in_20(match):
    analysis = luckstats.score(match)
    figures = [analysis.verdict]
    for side in analysis.sides:
        d6, block = side.overall.d6, side.overall.block
        figures += [d6.luck, d6.odds, block.luck, block.odds, side.actions.luck, side.blocking.luck]
    return any(figure.p <= 1 / 20 for figure in figures)


@pytest.mark.slow
def test_the_pages_warning_and_the_manual_agree_with_fair_matches():
    matches = 600
    count = sum(shows_a_1_in_20(match) for match, _ in season(1, matches=matches))
    low, high = stats.binomtest(count, matches).proportion_ci(0.99)
    in_the_manual = re.search(
        r'"1 in 20" somewhere: ([\d.]+)%', PAGES["measurements.md"].read_text("utf-8")
    )
    assert low < BLOOD_BOWL.fair_matches_with_a_1_in_20 / 100 < high
    assert float(in_the_manual[1]) == pytest.approx(BLOOD_BOWL.fair_matches_with_a_1_in_20, abs=0.5)
