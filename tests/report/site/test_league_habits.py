"""Habits on a coach's page and in the app's season. The reviews are made up, to know the sums."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from luckstats.league.publish import jobs
from luckstats.luck.analysis import Analysis
from luckstats.luck.review import Habit, PointKind, Review
from luckstats.report.addresses import coach_path
from tests.support.browser_app import answer
from tests.support.helpers import cli
from tests.support.leagues import batch, contents, dead_links, table, typed_log, write

RISK = PointKind.EARLY_RISK
CASES = {"Rash": 9, "B": 1, "C": 2, "D": 5, "E": 5}
"""Of ten chances in each match."""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reviewed(monkeypatch):
    """A match has no review if a coach is not in CASES. Only a match against C shows a point."""

    def review(analysis):
        coaches = [side.coach for side in analysis.match.sides]
        if not set(coaches) <= set(CASES):
            return Review()
        return Review(
            points=(SimpleNamespace(side=0, kind=RISK),) * ("C" in coaches),
            habits=tuple({RISK: Habit(CASES[coach], 10)} for coach in coaches),
        )

    monkeypatch.setattr(Analysis, "review", property(review))
    monkeypatch.setattr(jobs.MatchJob, "run", _blank_page)
    for game, other in enumerate(["B", "B", "C", "B", "B", "Unreviewed"]):
        typed_log(f"logs/{game}.csv", game=game, coaches=("Rash", other))


def _blank_page(job):
    return jobs.Rendered({f"matches/{job.result.id}.html": b""})


def page_of(coach):
    return Path("site", coach_path("blood-bowl", coach)).resolve()


def test_a_league_of_logs_has_no_habits():
    typed_log("1.csv")
    batch("1.csv")
    assert "<h2>Habits" not in page_of("A").read_text("utf-8")
    assert list(Path("site/lists").glob("habits-*")) == []


def test_everyone_elses_rate_follows_a_match_that_leaves_the_page_alone(reviewed, visit):
    batch("logs")
    page = visit(page_of("Rash"), within=Path("site").resolve().as_uri(), width=380)
    cells = page.locator("#habits td")
    expect(cells).to_have_text(["90%45 of 50", "12%6 of 50", "More often than the others"])
    expect(page.locator("#habits")).to_contain_text("in 5 matches")
    (example,) = (row["page"] for row in table("matches") if row["away_coach"] == "C")
    expect(page.locator("#habits a")).to_have_attribute("href", f"../{example}#review")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380

    before = page_of("Rash").stat().st_mtime_ns
    typed_log("new.csv", game=9, coaches="DE")
    batch("new.csv")
    assert page_of("Rash").stat().st_mtime_ns == before
    page.reload()
    expect(cells.nth(1)).to_have_text("23%16 of 70")
    page.goto(page_of("B").as_uri())
    expect(cells).to_have_text(["10%4 of 40", "71%57 of 80", "Too few matches to tell"])
    assert "<h2>Habits" not in page_of("Unreviewed").read_text("utf-8")
    assert dead_links("site") == []


def test_a_removed_match_takes_its_habits_with_it(reviewed):
    write("logs/league.toml", "match_pages = false")
    batch("logs")
    before = contents()
    typed_log("new.csv", game=9, coaches="DE")
    batch("new.csv")
    assert set(contents()) - set(before) > {coach_path("blood-bowl", coach) for coach in "DE"}
    cli("remove", "new.csv", "-o", "site")
    assert contents() == before
    assert dead_links("site") == []


def test_the_apps_season_sets_a_coach_beside_their_opponents(reviewed):
    typed_log("logs/strangers.csv", game=9, coaches="DE")
    files = [(path.name, path.read_bytes()) for path in sorted(Path("logs").iterdir())]
    listed = answer(("bad.bbr", "oops"), *files)
    (row,) = listed["seasons"][0]["habits"]["rows"]
    assert (row["cases"], row["others"]["cases"]) == ("45 of 50", "6 of 50")
    assert row["others"]["finding"] == "More often than the others"
    assert listed["matches"][row["example"]]["name"] == "2.csv"
