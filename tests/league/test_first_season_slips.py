"""The slips of a new commissioner, in a league of seasons and rounds with no divisions."""

import re
from pathlib import Path

import pytest

from tests.support.helpers import cli, log, slow
from tests.support.leagues import run_batch, table, typed_rows, write

LAYOUT = 'layout = "{season}/{round}"\n'


@pytest.fixture(autouse=True)
def _two_seasons(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("luckstats.report.digest.picture.digest_picture", lambda digest: b"")
    add("Season 1/Round 1", "AB", "2025-01-01")
    add("Season 2/Round 1", "AC", "2026-01-01")
    add("Season 2/Round 1", "BD", "2026-01-02")


def add(place, coaches, day):
    """The first coach wins."""
    rows = [f"{row},1-0,{day}" for row in typed_rows(game=place + coaches, coaches=coaches)]
    write(f"in/{place}/{coaches}.csv", log(*rows, header="coach,kind,dice,target,score,date"))


def entry(kind, season, round, coaches, more=""):
    place = f'season = "{season}"\nround = {round}'
    return f'[[{kind}]]\n{place}\nhome = "{coaches[0]}"\naway = "{coaches[1]}"\n{more}\n'


def forfeit(season, round, coaches):
    return entry("results", season, round, coaches, 'score = "2-0"\nforfeit = true')


def build(settings=LAYOUT):
    write("in/league.toml", f"match_pages = false\n{settings}")
    ran = run_batch("in")
    assert ran.exit_code == 0, ran.output
    return ran.stderr


def front_page():
    return Path("site/index.html").read_text("utf-8")


def first_table():
    return re.search(r"<h3>(.*?)</h3>", front_page())[1]


def headings(*options):
    return re.findall(r"\*\*(.*)\*\*", cli("digest", "site", *options).stdout)[:2]


def test_a_ruling_in_the_wrong_round_counts_and_is_pointed_out():
    ruling = entry("results", "Season 1", 2, "BA", 'score = "2-0"')
    said = build(LAYOUT + ruling)
    assert "it counts as another match, in Round 2, though these two played in Round 1" in said
    assert len(table("matches")) == 4
    assert "another match" not in build(LAYOUT + ruling + entry("fixtures", "Season 1", 2, "AB"))
    assert "another match" in build(LAYOUT + ruling + entry("fixtures", "Season 1", 1, "AB"))
    assert "another match" not in build(LAYOUT + forfeit("Season 1", 2, "BA"))
    assert "another match" not in build(LAYOUT + ruling.replace("Season 1", "Season 2"))


@pytest.mark.parametrize(
    "stray",
    [
        forfeit("Seasn 1", 2, "AB"),
        entry("fixtures", "Spring", 2, ["Alpha", "Delta"], 'division = "North"'),
        forfeit("Season 0", 1, "AB") + forfeit("Season 0", 1, "CD"),
    ],
    ids=["misspelt", "the manual's sample", "typed in afterwards"],
)
def test_a_stray_season_displaces_none_that_was_played(stray):
    build(LAYOUT + stray)
    assert first_table() == "Season 2"
    assert headings() == ["League luck, Season 2: Round 1", "Results, and what the dice were worth"]


def test_a_new_season_leads_by_its_draw_or_its_number():
    build(LAYOUT + entry("fixtures", "Autumn", 1, "AB") + entry("fixtures", "Autumn", 1, "CD"))
    assert first_table() == "Autumn"
    build(LAYOUT + forfeit("Season 3", 1, "AB"))
    assert first_table() == "Season 3"


@pytest.mark.parametrize(
    ("last", "season", "pairs", "leads"),
    [
        ("Q4 2026", "Q1 2027", ("AB", "CD"), True),
        pytest.param("Autumn 2026", "Winter 26-27", ("AB", "CD"), True, marks=pytest.mark.slow),
        pytest.param("2026", "Season 8", ("AB", "CD"), True, marks=pytest.mark.slow),
        ("2026 Season 3", "2026 Season 4", ("AB",), True),
        pytest.param("2025-26", "2026-27", ("AB",), True, marks=pytest.mark.slow),
        pytest.param("Autumn", "Declared", ("AB",), True, marks=pytest.mark.slow),
        ("Autumn", "Autunm", ("AB",), False),
        ("2026 Season 4", "2026 Season 3", ("AB", "CD"), False),
    ],
)
def test_which_drawn_season_follows_the_last_that_was_played(last, season, pairs, leads):
    add(f"{last}/Round 1", "AD", "2026-06-01")
    add(f"{last}/Round 1", "BC", "2026-06-02")
    draw = "".join(entry("fixtures", season, 1, pair) for pair in pairs)
    build(f"{LAYOUT}{draw}[seasons]\nDeclared = 2027-01-01")
    assert first_table() == (season if leads else last)


def test_a_loose_file_is_to_be_moved_and_counts_in_no_season():
    add("", "CD", "2026-01-03")
    said = build()
    assert "CD.csv; move it into its round's folder" in said
    assert "is in no round or season, so it stands in a table apart" in said
    assert ("In no season" in front_page(), "In no division" in front_page()) == (True, False)


def test_a_layout_with_a_level_too_many_is_to_be_shortened():
    said = build('layout = "{season}/{division}/{round}"')
    assert "if you have no folders for divisions, take {division} out of the layout" in said


def test_settings_that_notepad_saved_as_text_are_pointed_out():
    write("in/league.toml.txt", LAYOUT)
    said = run_batch("in").stderr
    assert said.count("league.toml.txt: not used, as its name ends in .txt") == 1
    assert "not a Blood Bowl replay" not in said
    assert "not used" not in run_batch("in", "--config", "in/league.toml.txt").stderr


def test_a_digest_reaches_a_past_season():
    build()
    assert headings("--season", "season 1", "--round", "1")[0] == "League luck, Season 1: Round 1"
    assert '"Season 1" is a season' in cli("digest", "site", "--division", "Season 1").stderr
    assert "the site has Season 1, Season 2" in cli("digest", "site", "--season", "X").stderr
    said = cli("digest", "site", "--season", "Season 1", "--round", "2").stderr
    assert 'there is no round "2"; Season 1 has Round 1' in said


@pytest.mark.parametrize("settings", [LAYOUT, *slow("")])
def test_a_stray_log_of_plain_dice_does_not_take_the_digest(settings):
    write("in/Season 2/Round 1/dice.csv", "die,roll,date\n" + "d20,7,2026-02-01\n" * 30)
    build(settings)
    assert "A 1-0 C" in cli("digest", "site").stdout
