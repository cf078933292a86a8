"""A coach's page: their place and record, and pictures that can be read on a phone."""

import random
import re
from datetime import datetime
from pathlib import Path

import pytest

from luckstats.luck.season.scoring import Points
from luckstats.luck.season.standings import Standing
from luckstats.report.addresses import coach_path
from luckstats.report.site import division, records
from luckstats.report.site.shared import Site
from luckstats.wording import without_isolation
from tests.support.audits import text_of
from tests.support.leagues import batch, contents, dead_links, short_game, table, write
from tests.support.simulator import fumbbl

SETTINGS = 'layout = "{season}/{division}/{round}"\nknockout = ["Cup"]\n'
OVERLAPS = """([first, second]) => {
  const box = (element) => {
    if (element.matches(".spot")) {
      const { x, y, width, height } = element.getBoundingClientRect();
      return new DOMRect(x + width / 2 - 6, y + height / 2 - 6, 12, 12);
    }
    const range = document.createRange();
    range.selectNodeContents(element);
    return (element.matches(".spot span") ? element : range).getBoundingClientRect();
  };
  const all = (selector) => [...document.querySelectorAll(selector)];
  if (!all(first).length || !all(second).length) return ["nothing to compare"];
  return all(first).flatMap((a) => all(second).filter((b) => {
    const [p, q, gap] = [box(a), box(b), a.matches("small") ? 4 : -0.5];
    return a !== b && p.left < q.right + gap && q.left < p.right + gap
      && p.top < q.bottom - 0.5 && q.top < p.bottom - 0.5;
  }).map((b) => `${a.textContent} | ${b.textContent}`));
}"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def result(where, home, away, score, more=""):
    season, name, round = where.split("/")
    return (
        f'[[results]]\nseason = "{season}"\ndivision = "{name}"\nround = "{round}"\n'
        f'home = "{home}"\naway = "{away}"\nscore = "{score}"\n{more}\n'
    )


def league(*entries):
    """A and B have a replay in the first round of S1's North, ruled to be 1-0."""
    game = short_game(1, 30, coaches=("A", "B"), date=datetime(2026, 1, 1))
    write("uploads/S1/North/Round 1/game", fumbbl.replay(game))
    ruling = result("S1/North/Round 1", "A", "B", "7-0", 'reason = "An illegal roster"')
    write("uploads/league.toml", SETTINGS + "".join((ruling, *entries)))
    batch("uploads")


def page_of(coach):
    return Path("site", coach_path(table("matches")[0]["game"], coach)).resolve()


def words(coach):
    return without_isolation(text_of(page_of(coach).read_bytes()))


def test_a_ruled_score_is_left_out_of_what_the_dice_were_worth_as_in_the_table():
    league()
    assert "Weighed by what hung" not in words("A")
    write("uploads/league.toml", SETTINGS)
    batch("uploads")
    assert "Weighed by what hung" in words("A")


def test_it_opens_with_each_division_the_latest_first():
    league(
        result("S1/North/Round 2", "C", "A", "2-0", "forfeit = true"),
        result("S1/Cup/Semi-final", "A", "B", "1-0"),
        result("S1/Cup/Semi-final", "C", "D", "1-0"),
        result("S1/Cup/Final", "A", "C", "0-1"),
        result("S2/North/Round 1", "A", "B", "1-1"),
    )
    assert re.search(
        "S2 · North Joint 1st of 2 1 point. Played 1: won 0, drew 1, lost 0.*"
        "S1 · Cup Runner-up Played 2: won 1, drew 0, lost 1.*"
        "S1 · North 1st of 3 3 points. Played 2: won 1, drew 0, lost 1.*"
        "Round 1, A v B : won. Ruled 7\u20130: An illegal roster. It was played as .*"
        "Round 2, C v A: lost. Forfeited by A, and counted as 2\u20130.*"
        "By kind of roll",
        words("A"),
    )
    assert "Cup Knocked out: Semi-final" in words("B")
    assert "Cup Champion" in words("C")
    assert "no dice to judge" in words("C")
    assert re.search(r'<a href="../divisions/s1-north-\w+.html">', page_of("C").read_text("utf-8"))
    assert dead_links("site") == []


def test_a_place_follows_other_coaches_results():
    league()
    assert "2nd of 2" in words("B")
    league(result("S1/North/Round 1", "C", "D", "1-0"))
    assert "4th of 4" in words("B")


def test_a_renamed_team_has_one_name():
    league()
    old = next(row["team"] for row in table("teams") if row["coach"] == "A")
    league(f'[teams]\n"The New Name" = ["{old}"]\n')
    assert "The New Name" in words("A")
    assert old not in words("A")


def test_a_large_division_moves_places_without_rewriting_pages(monkeypatch, visit):
    monkeypatch.setattr(records, "MOST_WITH_PLACES", 1)
    league()
    before = page_of("B").read_bytes()
    league(result("S1/North/Round 1", "C", "D", "1-0"))
    assert page_of("B").read_bytes() == before
    page = visit(page_of("B"), within=Path("site").resolve().as_uri())
    assert page.locator(".standing b").inner_text() == "4th of 4"
    monkeypatch.setattr(records, "MOST_WITH_PLACES", 64)
    league()
    assert not [path for path in contents() if "places-" in path]


@pytest.mark.parametrize("width", [340, 380, 720, 1200])
def test_the_dice_panels_print_nothing_over_anything(visit, width):
    league()
    page = visit(page_of("A"), within=Path("site").resolve().as_uri(), width=width)
    page.evaluate(  # as after a long career
        "for (const s of document.querySelectorAll('.bar small:last-child'))"
        " s.textContent = 'fair: 1234.5'"
    )
    assert page.evaluate(OVERLAPS, [".readout .detail", ".readout .ends span"]) == []
    assert page.evaluate(OVERLAPS, [".bar small", ".bar small"]) == []


@pytest.mark.parametrize("width", [360, 380, 1200])
def test_the_scatters_names_are_clear_and_its_links_can_be_tapped(visit, width):
    rng = random.Random(1)
    names = ["Coach", "WWW MMM Coach", "A rather long name", "\u6559\u7ec3"]
    rows = [
        Standing(
            f"{names[n % 4]} {n}", won=n % 7, lost=6 - n % 7, weighed=6, dice_wins=rng.gauss(0, 1)
        )
        for n in range(24)
    ]
    own = division.Division("bb2020", "", "North", {}, rows)
    page = division.pages(Site("League", False, Points()), own, {})[own.path]
    write("division.html", page)
    page = visit(Path("division.html").resolve(), width=width)
    assert page.locator(".spot span").count() >= 10
    assert page.evaluate(OVERLAPS, [".spot span", ".spot, .spot span, .corner, .tick"]) == []
    boxes = [spot.bounding_box() for spot in page.locator(".spot").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 24
