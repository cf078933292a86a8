"""A whole season through the commands, against tables that are worked out here."""

import html
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.support.helpers import STORED, cli
from tests.support.leagues import contents, dead_links, run_batch, spreadsheet, table, write
from tests.support.whole_season import Played, upload

SETTINGS = """
layout = "{season}/{division}/{round}"
tiebreaks = ["head_to_head", "touchdown_difference"]
knockout = ["Playoffs"]
[bonus]
touchdowns = { points = 1, at_least = 3 }
casualties = { points = 1, at_least = 2 }
clean_sheet = 0.5
[[fixtures]]
season = "Spring"
division = "North"
round = "Round 2"
home = "Alpha"
away = "Delta"
due = 2020-01-14
"""
RULINGS = """
[[results]]
season = "Spring"
division = "North"
round = "Round 3"
home = "Alpha"
away = "Charlie"
score = "2-0"
forfeit = true
[[results]]
season = "Spring"
round = 3
home = "Bravo"
away = "Delta"
score = "2:1"
reason = "Ineligible player"
[[deductions]]
season = "Spring"
coach = "Bravo"
points = 1
reason = "Late roster"
[teams]
"Delta Diggers" = ["Delta Dwarfs"]
"""
LEVEL_TIE = """
[[results]]
division = "Playoffs"
round = "Semi-finals"
home = "Echo"
away = "Bravo"
score = "1-1"
winner = "Bravo"
"""
FORFEIT = Played(2, "Spring/North/Round 3", "Alpha", "Charlie", (2, 0))
RULED = Played(2, "Spring/North/Round 3", "Delta", "Bravo", (1, 2), (1, 0))
COLUMNS = (
    "played won drawn lost td_for td_against casualties_for casualties_against "
    "bonus docked points place"
).split()

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def worked_out(matches, docked=()):
    """Each row by its season, division and coach."""
    rows, taken_from = defaultdict(Counter), Counter()
    for match in matches:
        season, division, _ = match.folder.split("/")
        if division == "Playoffs":
            continue
        coaches = [(season, division, coach) for coach in (match.home, match.away)]
        for us, them in ((0, 1), (1, 0)):
            scored, let_in, hurt = match.score[us], match.score[them], match.casualties[us]
            points = 3 * (scored > let_in) + (scored == let_in)
            bonus = 0 if match == FORFEIT else (scored >= 3) + (hurt >= 2) + (let_in == 0) / 2
            taken_from[coaches[us], coaches[them]] += points
            row = rows[coaches[us]]
            row.update(played=1, won=scored > let_in, drawn=scored == let_in, lost=scored < let_in)
            row.update(td_for=scored, td_against=let_in, bonus=bonus, points=points + bonus)
            row.update(casualties_for=hurt, casualties_against=match.casualties[them])
    for coach in docked:
        rows[coach].update(docked=1, points=-1)

    def merit(coach):
        row = rows[coach]
        level = [other for other in rows if rows[other]["points"] == row["points"]]
        head_to_head = sum(taken_from[coach, other] for other in level)
        return row["points"], head_to_head, row["td_for"] - row["td_against"]

    for coach, row in rows.items():
        row["place"] = 1 + sum(
            merit(other) > merit(coach) for other in rows if other[:2] == coach[:2]
        )
    return {coach: {name: row[name] for name in COLUMNS} for coach, row in rows.items()}


def published(site="site"):
    from_json, from_csv = (
        {(r["season"], r["division"], r["coach"]): {n: float(r[n]) for n in COLUMNS} for r in rows}
        for rows in (table("standings", site), spreadsheet("standings", site))
    )
    assert from_json == from_csv
    return from_json


def build(settings):
    write("uploads/league.toml", settings)
    result = run_batch("uploads")
    assert (result.exit_code, "league settings:" in result.stderr) == (0, False), result.output


def digest(*arguments):
    result = cli("digest", "site", *arguments)
    assert result.exit_code == 0, result.output
    return plain(result.stdout)


def plain(text):
    return " ".join(re.sub("[\u2066-\u2069*]", "", text).split())


def words_of(page):
    markup = r"(?s)<(script|style)\b.*?</\1>|<[^>]+>"
    return plain(html.unescape(re.sub(markup, " ", Path("site", page).read_text("utf-8"))))


def test_a_whole_season():
    matches = upload(week=1)
    build(SETTINGS)
    assert published() == worked_out(matches)
    assert "Late Alpha v Delta" in digest("--division", "North")

    matches += upload(week=2)
    build(SETTINGS)
    assert published() == worked_out(matches)
    luck = table("coaches")

    build(SETTINGS + RULINGS)
    matches = [FORFEIT, *(RULED if match[:4] == RULED[:4] else match for match in matches)]
    docked = [("Spring", "North", "Bravo")]
    assert published() == worked_out(matches, docked)
    north = [row for row in table("standings") if row["division"] == "North"]
    # Bravo has the better difference in touchdowns, but lost to Alpha.
    assert [(row["coach"], row["points"]) for row in north] == [
        ("Alpha", 6),
        ("Bravo", 6),
        ("Delta", 4),
        ("Charlie", 2),
    ]
    assert table("coaches") == luck
    teams = [(row["team"], row["matches"]) for row in table("teams") if row["coach"] == "Delta"]
    assert teams == [("Delta Diggers", 3)]
    (ruled,) = (row for row in table("matches") if row["ruled"] and row["has_file"])
    assert (ruled["home_score"], ruled["home_played_score"]) == (1, 2)
    assert "Ineligible player" in words_of(ruled["page"])
    said = digest("--division", "North")
    assert ("Forfeited by Charlie" in said, "Ineligible player" in said) == (True, True)
    assert "1st Alpha: 6 points 2nd Bravo: 6 points" in said
    assert "Late" not in said

    matches += upload(week=3)
    build(SETTINGS + RULINGS + LEVEL_TIE)
    assert published() == worked_out(matches, docked)
    assert "Champion Bravo" in digest("--division", "Playoffs")
    assert "Champion Bravo" in words_of("index.html")
    (semi_final,) = (row for row in table("matches") if row["ruled"] and row["round"] != "Round 3")
    assert (semi_final["away_coach"], semi_final["winner_side"]) == ("Bravo", "away")

    matches += upload(week=4)
    build(SETTINGS + RULINGS + LEVEL_TIE)
    assert published() == worked_out(matches, docked)
    assert len(table("matches")) == len(matches) == 14
    assert "Playoffs Bravo Champion" in words_of("index.html")
    assert dead_links("site") == []

    shutil.rmtree("uploads")
    write("rebuilt/luckstats.db", Path("site/luckstats.db").read_bytes())
    assert run_batch(site="rebuilt").exit_code == 0
    assert published("rebuilt") == worked_out(matches, docked)
    assert contents("rebuilt") == contents("site")


def test_the_last_releases_settings_mean_the_same():
    """5, 2 and 1 points, no bonus, no knockout, and touchdowns before head to head."""
    games = {
        "1/a": ("Home Coach", "Bravo", "1-0"),
        "2/b": ("Bravo", "Charlie", "4-0"),
        "3/c": ("Delta", "Home Coach", "1-0"),
        "4/d": ("Delta", "Echo", "1-1"),
    }
    for name, (home, away, score) in games.items():
        rows = f"{home},dodge,4,3,{score},2026-02-01\n{away},dodge,2,3,,\n"
        write(f"uploads/Playoffs/{name}.csv", f"coach,kind,dice,target,score,date\n{rows}")
    shutil.copy(STORED / "version-2" / "league.toml", "uploads")
    assert run_batch("uploads").exit_code == 0
    rows = table("standings")
    assert {(row["season"], row["division"]) for row in rows} == {("Spring", "Playoffs")}
    assert [(row["place"], row["coach"], row["points"]) for row in rows] == [
        (1, "Delta", 7),
        (2, "Bravo", 6),
        (3, "Merged", 6),
        (4, "Echo", 2),
        (5, "Charlie", 1),
    ]
