"""What a league's site shows, and that it is the same however it came to be."""

import csv
import json
from datetime import datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

import luckstats
from luckstats.league import tallies
from luckstats.league.publish import jobs, ownership
from luckstats.luck.season.scoring import Points
from luckstats.luck.season.standings import Result, SideResult, standings
from luckstats.luck.stakes import WEIGHTS_FILE
from luckstats.report.match import method
from luckstats.report.site import coach, index, paging
from tests.support.helpers import cli, figures, log
from tests.support.leagues import (
    batch,
    contents,
    dead_links,
    dice_only,
    run_batch,
    spreadsheet,
    table,
    typed_log,
    write,
)
from tests.support.simulator import bb3, fumbbl
from tests.support.simulator.play import play

FIXTURES = {
    "North/Round 2/game": ("Coach A", "Coach B"),
    "North/Round 10/game": ("coach b", "Old Name"),
    "South/Round 2/game": ("Coach C", "Coach D"),
}
SETTINGS = """
title = "The Placeholder League"
layout = "{division}/{round}"
match_pages = false
[points]
win = 7
draw = 3
loss = 1
[coaches]
"Coach A" = ["Old Name"]
"""


def replay(seed, coaches=("Coach A", "Coach B")):
    return fumbbl.replay(play(seed, coaches=coaches, date=datetime(2026, 1, 1 + seed)))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    for seed, (path, coaches) in enumerate(FIXTURES.items()):
        write(folder / "uploads" / path, replay(seed, coaches))
    write(folder / "uploads/league.toml", SETTINGS)
    assert batch(folder / "uploads", site=folder / "site").startswith("3 new")
    return folder


def test_standings_agree_with_each_matchs_own_figures(league):
    columns = "played won drawn lost points td_for td_against dice_wins".split()
    names, expected = {"coach b": "Coach B", "Old Name": "Coach A"}, {}
    for path in FIXTURES:
        match = figures(league / "uploads" / path)
        for sign in (1, -1):
            own, other = match["sides"][::sign]
            ours, theirs = own["score"], other["score"]
            won, drawn, lost = ours > theirs, ours == theirs, ours < theirs
            swing = sign * match["stakes"]["swing"]
            row = [1, won, drawn, lost, 7 * won + 3 * drawn + lost, ours, theirs, swing]
            key = path[:5], names.get(own["coach"], own["coach"])
            expected[key] = [a + b for a, b in zip(expected.get(key, [0] * 8), row, strict=True)]
    assert {
        (row["division"], row["coach"]): pytest.approx([float(row[name]) for name in columns])
        for row in spreadsheet("standings", league / "site")
    } == expected
    (north,) = (league / "site/divisions").glob("north-*")
    text = north.read_text("utf-8")
    assert text.index(">Round 2<") < text.index(">Round 10<")
    assert dead_links(league / "site") == []


def test_the_table_without_the_dice():
    def result(home, away, scores, swing):
        sides = [SideResult(n, n, n, s, 0, 0, 0) for n, s in zip((home, away), scores, strict=True)]
        return Result("", "", "", "", "", "", False, tuple(sides), swing, 0.1, 0, 0)

    played = [result("A", "B", (1, 0), 0.7), result("C", "D", (1, 1), None)]
    rows = standings(played, Points(), {name: name for name in "ABCD"})
    assert [
        (r.coach, r.place, r.points, round(r.points_without_dice, 9), r.best_place, r.worst_place)
        for r in rows
    ] == [
        ("A", 1, 3, 0.9, 2, 4),
        ("C", 2, 1, 1, 2, 2),
        ("D", 2, 1, 1, 3, 3),
        ("B", 4, 0, 2.1, 1, 1),
    ]


def test_for_against_and_net():
    """A passes 4 of 4 and B 5 of 5, all on a 4+: A's own dice are good, and the net is not."""
    write("game.csv", log(*["A,dodge,4,4"] * 4, *["B,dodge,5,4"] * 5))
    batch("game.csv")
    (row,) = (row for row in spreadsheet("coaches") if row["coach"] == "A")
    assert [
        (float(row[f"{name}_p"]), row[f"{name}_direction"])
        for name in ("actions_and_blocking", "against", "net")
    ] == [(pytest.approx(2 / 16), "lucky"), (pytest.approx(2 / 32), "unlucky"), (1, "unlucky")]
    counts = ("actions_observed", "actions_successes", "actions_fair_successes")
    assert [float(row[name]) for name in counts] == [8, 4, 2]


def test_a_coachs_blocks_have_one_row_for_each_number_of_dice(league):
    (page,) = (league / "site/coaches").glob("coach-a-*")
    assert page.read_text("utf-8").count('<th scope="row">2 dice</th>') == 1


def test_awards():
    rows = ["A,block,skull skull,"] * 2 + ["A,rush,1,2"] * 3 + ["A,rush,5,2", "B,block,pow push,"]
    write("game.csv", log(*rows, *["B,rush,4,2"] * 6))
    batch("game.csv")
    page = Path("site/index.html").read_text("utf-8")
    assert "Nothing but skulls on 2 of 2 throws" in page
    assert "Failed 3 of 4 rush rolls; fair dice would average 0.7." in page


@pytest.mark.parametrize(
    ("settings", "filed"),
    [
        ("", ["", "", ""]),
        ('competition = "{season}: {division}, day {round}"', ["Cup", "East", "3"]),
        (
            "[seasons]\nOld = 2025-01-01\nNew = 2026-01-01\n[divisions]\nTop = ['home coach', "
            "'Simulated Elves']\n[rounds]\nOne = 2026-01-01\nTwo = 2026-01-02",
            ["New", "Top", "One"],
        ),
    ],
)
def test_where_a_match_is_filed(settings, filed):
    write("game.bbr", bb3.replay(dice_only(0, competition="Cup: East, day 3")))
    write("league.toml", f"match_pages = false\n{settings}")
    batch("game.bbr")
    assert [table("matches")[0][part] for part in ("season", "division", "round")] == filed


@pytest.mark.slow
def test_one_match_at_a_time_equals_all_at_once(league):
    """Latest first, so that each changes what came before it, and with a wrong one in between."""
    write("uploads/league.toml", SETTINGS)
    write("wrong.gz", replay(9, ("Coach A", "Coach E")))
    batch("wrong.gz", "--config", "uploads/league.toml")
    for path in reversed(FIXTURES):
        write(f"uploads/{path}", (league / "uploads" / path).read_bytes())
        batch("uploads")
    cli("remove", "wrong.gz", "-o", "site")
    assert contents() == contents(league / "site")


def test_long_lists_are_paged_the_same_way_however_they_grew(monkeypatch):
    monkeypatch.setattr(coach, "MOST_MATCHES", 2)
    monkeypatch.setattr(index, "_LIST_BYTES", 1000)
    monkeypatch.setattr(paging, "PAGE_BYTES", 1000)
    for game in range(5):
        typed_log(f"logs/{game}.csv", game=game, coaches=("A", f"Coach {game}"))
        batch("logs")
    batch("logs", site="at-once")
    assert contents() == contents("at-once")
    assert len(list(Path("site/coaches").glob("a-matches-*"))) == 3
    listed = "".join(page.read_text("utf-8") for page in Path("site/lists").glob("all-matches-*"))
    assert [listed.count(row["page"]) for row in table("matches")] == [1] * 5
    assert dead_links("site") == []


def test_another_release_makes_the_tallies_again_and_other_settings_do_not(monkeypatch):
    typed_log("1.csv")
    batch("1.csv")
    tallied, of_rows = [], tallies.of_rows
    monkeypatch.setattr(tallies, "of_rows", lambda rows: tallied.append(rows) or of_rows(rows))
    write("league.toml", 'coaches.Merged = ["A"]')
    batch("--config", "league.toml")
    assert (len(tallied), {row["coach"] for row in table("coaches")}) == (0, {"Merged", "B"})
    monkeypatch.setattr(tallies, "source_hash", lambda: "another")
    batch()
    assert len(tallied) == 1


def test_only_the_pages_that_changed_are_made_again(monkeypatch):
    typed_log("1.csv")
    typed_log("2.csv", game=2, coaches="BC")
    batch("1.csv")
    made, run = [], jobs.run
    monkeypatch.setattr(jobs, "run", lambda job: made.append(job) or run(job))
    monkeypatch.setattr(tallies, "of_rows", None)
    assert batch("2.csv").endswith("0 failed")
    assert [job.page.name if isinstance(job, jobs.CoachJob) else "match" for job in made] == [
        "match",
        "B",
        "C",
    ]


@pytest.mark.slow
def test_swings_and_pages_follow_a_new_release_or_a_refit(monkeypatch):
    """The old release is played by this one with every swing halved, and another page style."""
    real = tallies.match_tally

    def halved(analysis):
        tally = real(analysis)
        return tally._replace(worth=tally.worth._replace(swing=tally.worth.swing / 2))

    with monkeypatch.context() as old:
        old.setattr(tallies, "match_tally", halved)
        old.setattr(tallies, "source_hash", lambda: "old")
        old.setattr(ownership, "with_address", lambda path, page: page)
        write("game.gz", replay(0))
        batch("game.gz")
    assert batch("game.gz").startswith("0 new, 1 unchanged")
    batch("game.gz", site="new")
    assert contents() == contents("new")


@pytest.mark.parametrize("name", ["a.py", "templates/a.html", WEIGHTS_FILE.name])
def test_the_cache_follows_any_change_to_the_package(name, monkeypatch):
    monkeypatch.setattr(luckstats, "__file__", "package/__init__.py")
    versions = []
    for text in ("1", "1", "2"):
        write(f"package/{name}", text)
        versions.append(tallies.source_hash.__wrapped__())
    assert versions[0] == versions[1] != versions[2]


def test_the_cache_follows_the_method_that_pages_quote(monkeypatch):
    monkeypatch.setattr(method, "METHOD_FILE", Path("method.md"))
    write("method.md", "1")
    before = tallies.source_hash.__wrapped__()
    write("method.md", "2")
    assert tallies.source_hash.__wrapped__() != before


@pytest.mark.slow
def test_every_page_names_the_league_and_a_match_previews_as_its_card():
    typed_log("game.csv", coaches=("Old Name", "B"))
    address = 'address = "https://example.org/league"'
    write("league.toml", SETTINGS.replace("match_pages = false", address))
    batch("game.csv")
    pages = {path: text.decode() for path, text in contents().items() if path.endswith(".html")}
    assert [path for path, text in pages.items() if "The Placeholder League" not in text] == []
    (path,) = (row["page"] for row in table("matches"))
    card = path.replace(".html", ".png")
    assert f'"og:image" content="https://example.org/league/{card}"' in pages[path]
    assert contents()[card].startswith(b"\x89PNG")
    assert ("Coach A" in pages[path], "Old Name" in pages[path]) == (True, False)


def test_a_name_stays_text_where_a_spreadsheet_splits_on_semicolons():
    typed_log("game.csv", coaches=("a;=1+1", '"b;""@x"'))
    batch("game.csv")
    assert {row["coach"] for row in table("coaches")} == {"a;=1+1", 'b;"@x'}
    for file in Path("site/tables").glob("*.csv"):
        rows = csv.reader(file.read_text("utf-8-sig").splitlines(), delimiter=";")
        assert [c for row in rows for c in row if c.lstrip('"').startswith(("=", "@"))] == []


def test_the_index_says_that_a_file_was_not_read_until_it_is_gone():
    typed_log("logs/game.csv")
    write("logs/broken.bbr", "oops")
    for unread in (1, 0):
        assert run_batch("logs").exit_code == unread
        assert json.loads(Path("site/tables/audit.json").read_bytes())["unread"] == unread
        Path("logs/broken.bbr").unlink(missing_ok=True)


def test_search_tabs_and_dodges_on_a_phone(league, visit):
    site = league / "site"
    page = visit(site / "index.html", within=site.as_uri(), width=380)
    name = page.locator(".standings tbody th").first
    left = name.bounding_box()["x"]
    expect(page.locator(".hint").first).to_be_visible()
    page.locator(".scroll").first.evaluate("table => table.scrollLeft = 300")
    assert name.bounding_box()["x"] == pytest.approx(left, abs=1)

    page.get_by_role("tab", name="Awards").click()
    page.reload()
    expect(page.locator("#awards-1")).to_be_visible()
    page.get_by_role("searchbox").fill("coach d")
    page.locator("#found a").first.click()
    expect(page.locator("h1")).to_have_text("Coach D")
    page.locator("#kind-dodge > summary").click()
    page.locator("#kind-dodge details summary").click()
    rolls = luckstats.read(league / "uploads/South/Round 2/game").rolls
    dodges = [roll for roll in rolls if (roll.side, roll.kind) == (1, "dodge")]
    expect(page.locator("#kind-dodge li:visible")).to_have_count(len(dodges))
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.go_back()
    expect(page.locator("#awards-1")).to_be_visible()
