"""How a league's matches are grouped, and what each digest then says and posts."""

import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from luckstats.league.grouping import Filing, FolderPattern, round_key, spelling_key
from luckstats.league.publish.round_order import by_round
from luckstats.league.publish.warnings import similar_names
from luckstats.online.discord import VARIABLE, Post, Webhook
from luckstats.report.addresses import division_path
from tests.support import stand_ins
from tests.support.helpers import cli, log
from tests.support.leagues import contents, dead_links, run_batch, table, typed_rows, write
from tests.support.stand_ins import Discord, Reply

services = stand_ins.services
pytestmark = pytest.mark.usefixtures("services")

LAYOUT = 'layout = "{division}/{round}"'


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    """Painting takes most of a digest's time, and test_digest.py covers it."""
    monkeypatch.setattr("luckstats.report.digest.picture.digest_picture", lambda digest: b"")


def add(place, coaches, day=None, score="1-0"):
    """The first coach wins, on this day of January."""
    date = f"2026-01-{day:02}" if day else ""
    rows = [f"{row},{score},{date}" for row in typed_rows(game=place + coaches, coaches=coaches)]
    write(f"in/{place}/{coaches}.csv", log(*rows, header="coach,kind,dice,target,score,date"))


def build(settings=LAYOUT, site="site"):
    write("in/league.toml", f"match_pages = false\n{settings}")
    result = run_batch("in", site=site)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def digest(*options):
    result = cli("digest", "site", *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def pairings(text):
    return ["".join(pair) for pair in re.findall(r"^(\w) 1-\d (\w):", text, re.MULTILINE)]


def points(text):
    return {coach: int(n) for coach, n in re.findall(r" (\w): (\d+) point", text)}


def posted(services, *options):
    """The pairings in each message of one run."""
    before = len(services.discord.messages)
    digest("--discord", *options)
    return [pairings(message["content"]) for message in services.discord.messages[before:]]


def test_spellings_are_one_season_division_and_round():
    add("Spring 1/North/Round 3", "AB")
    add("spring01/north/round 03", "CD")
    add("Spring 1/ North/Round3", "EF")
    add("Spring 1/North/3", "GH")
    add("Spring 1/North/Round 3", "IJ")
    assert "count as two" not in build('layout = "{season}/{division}/{round}"')
    filed = {(row["season"], row["division"], row["round"]) for row in table("matches")}
    assert filed == {("Spring 1", "North", "Round 3")}
    assert [row["division"] for row in table("standings")] == ["North"] * 10
    assert not any(re.search(rb"round 03|Round3|spring01 ", page) for page in contents().values())
    for name in ("3", "03", "ROUND3"):
        assert len(pairings(digest("--round", name, "--division", " NORTH"))) == 5


@pytest.mark.slow
def test_each_spelling_keeps_its_address_when_another_becomes_the_usual_one():
    add("north/1", "AB", 1)
    build()
    add("North/1", "CD", 2)
    add("North/2", "AC", 3)
    build()
    game = table("matches")[0]["game"]
    pages = [Path("site", division_path(game, "", name)) for name in ("north", "North")]
    assert [page.read_text("utf-8").count('class="place"') for page in pages] == [4, 4]
    assert {row["division"] for row in table("matches")} == {"North"}
    assert not dead_links("site")
    build(site="afresh")
    assert contents() == contents("afresh")


def test_spellings_in_the_settings_are_one_too():
    add("a", "AB", 1)
    add("b", "BC", 9)
    build(
        '[divisions]\n"North " = ["A", "B"]\nnorth = ["C"]\n'
        '[rounds]\n"Round 1" = 2026-01-01\nround01 = 2026-01-08'
    )
    assert [(row["division"], row["round"]) for row in table("matches")] == [
        ("North", "Round 1")
    ] * 2


@pytest.mark.parametrize("folder", ["Round 3", "round3", "Round 3 "])
def test_a_layout_fits_a_round_however_it_is_spaced(folder):
    assert FolderPattern("Round {round}").of_folders([folder]) == Filing(round="3")


def test_other_numbers_stay_apart():
    names = ["Round 1", "Round 10", "Round 11", "Round 1 1", "Round 0", "Round 100", "Round"]
    assert len(set(map(round_key, names))) == len(names)
    names += ["North", "South", "Group A", "Group B", "League II", "League III", "Final 1"]
    assert not list(similar_names(names, spelling_key))


def test_near_twins_and_a_member_who_never_played_are_pointed_out():
    add("North/Round 1", "AB")
    add("Nroth/Round-1", "CD")
    said = build(f'{LAYOUT}\n[coaches]\nA = ["Old"]\n[divisions]\nNorth = ["old", "b", "Nobody"]')
    assert '"North" and "Nroth" count as two divisions' in said
    assert '"Round 1" and "Round-1" count as two rounds' in said
    assert re.findall(r'division "North" lists "(\w+)"', said) == ["Nobody"]


@pytest.mark.parametrize(
    ("played", "order"),
    [
        ("Opening day:1,Round 2:2,Round 3:3", "Opening day,Round 2,Round 3"),
        ("Round 1:1,Cup day:2,Round 2:3,Final:4", "Round 1,Cup day,Round 2,Final"),
        ("Round 1:1,Round 3:2,Final:3,Round 2:4", "Round 1,Round 2,Round 3,Final"),
        ("Opening:1,Opening:1,Round 2:2,Opening:3", "Opening,Round 2"),
        ("Opening:1,Round 3:3,Round 2:", "Opening,Round 2,Round 3"),
        ("Final:3,Round 1:", "Round 1,Final"),
        ("Last 16:1,Last 8:2,Final:3", "Last 16,Last 8,Final"),
        ("10 Jan:1,24 Jan:2,7 Feb:3", "10 Jan,24 Jan,7 Feb"),
        ("10.01:1,24.01:2,07.02:3", "10.01,24.01,07.02"),
        ("Week 51:1,Week 52:2,Week 1:3", "Week 51,Week 52,Week 1"),
        ("Week 3:1,Week 4:2,Week 1:3,Week 2:4", "Week 3,Week 4,Week 1,Week 2"),
        ("Top 12:1,Top 6:2", "Top 12,Top 6"),
        ("1st round:1,4th round:2,3rd place:3", "1st round,4th round,3rd place"),
        ("1st round:1,3rd round:2,2nd round:3", "1st round,2nd round,3rd round"),
        ("Round of 4:,Round of 16:,Round of 8:", "Round of 16,Round of 8,Round of 4"),
        ("Round3:,4:,round 02:", "round 02,Round3,4"),
        (
            "Round 2:,Round 10:,Round 1:,Quarter-final 2:,Quarter-final 1:,Final:",
            "Round 1,Round 2,Round 10,Quarter-final 1,Quarter-final 2,Final",
        ),
    ],
)
def test_rounds_are_in_the_order_that_they_were_played(played, order):
    matches = (each.split(":") for each in played.split(","))
    found = by_round([SimpleNamespace(round=name, date=date) for name, date in matches])
    assert ",".join(found) == order


def test_a_digest_counts_an_unnumbered_first_round_and_a_match_in_no_round():
    add("Opening day", "AB", 1)
    add("Round 2", "AC", 8)
    add("", "CB", 10)
    add("Round 3", "BA", 15)
    add("", "DB", 20)
    said = build('layout = "{round}"')
    assert re.findall(r"from (\w+)\.csv\) is in no round", said) == ["CB", "DB"]
    assert (pairings(digest()), points(digest())) == (["BA"], {"A": 6, "B": 3, "C": 3, "D": 3})
    assert points(digest("--round", "2")) == {"A": 6, "B": 0, "C": 3}
    assert points(digest("--round", "opening day")) == {"A": 3, "B": 0}


def test_a_file_in_a_divisions_own_folder_counts_there():
    add("North/1", "AB")
    add("north", "CD")
    add("Other", "EF")
    said = build()
    assert "does not fit the folders of 1 file" in said
    assert "CD.csv) is in no round, so it counts" in said
    assert points(digest("--division", "North")) == {"A": 3, "B": 0, "C": 3, "D": 0}


def test_a_division_that_is_behind_is_posted_and_nothing_twice_as_it_catches_up(services):
    add("North/1", "AB")
    add("North/2", "BA")
    add("South/1", "CD")
    build()
    assert re.findall(r"\*\*(\w+, Round \d)", digest()) == ["North, Round 2", "South, Round 1"]
    assert posted(services) == [["BA", "CD"]]
    add("South/2", "DC")
    build()
    assert (posted(services), posted(services)) == ([["DC"]], [])
    assert posted(services, "--round", "2") == []
    assert posted(services, "--again") == [["BA", "DC"]]


@pytest.mark.slow
def test_a_round_that_was_skipped_or_has_gained_a_late_match_is_posted(services):
    add("South/1", "AB")
    add("South/2", "AC")
    build()
    assert posted(services) == [["AC"]]
    add("South/3", "AD")
    add("South/4", "AE")
    build()
    assert posted(services) == [["AD"], ["AE"]]
    add("South/1", "CD")
    build()
    assert (posted(services), posted(services)) == ([["AB", "CD"]], [])


@pytest.mark.slow
def test_the_end_of_a_season_is_posted_though_the_next_has_begun(services):
    settings = 'layout = "{season}/{round}"'
    add("Old/1", "AB", 1)
    build(settings)
    posted(services)
    add("Old/2", "BA", 8)
    add("New/1", "CD", 9)
    build(settings)
    assert posted(services) == [["BA"], ["CD"]]


def test_a_refused_post_is_sent_later_and_an_unconfirmed_one_is_not(services):
    add("North/1", "AB")
    build()
    for status in (400, 504):
        services.discord.faults[Discord.PATH] = [Reply(status=status)]
        assert cli("digest", "site", "--discord").exit_code == 1
    assert "never confirmed" in cli("digest", "site", "--discord").stderr
    add("South/1", "CD")
    build()
    assert posted(services) == [["CD"]]


def test_a_round_that_the_last_release_posted_is_not_posted_again(services):
    add("North/1", "AB")
    add("South/1", "CD")
    build()
    ids = sorted(row["id"] for row in table("matches"))
    Webhook(os.environ[VARIABLE]).post(Post(f"digest {' '.join(ids)}", "text", b"picture", ""))
    assert posted(services) == []


@pytest.mark.slow
def test_more_divisions_than_a_picture_shows_go_in_more_posts(services):
    for number in range(9):
        add(f"Division {number}/1", "AB")
    build()
    assert len(posted(services)) == 2
    assert "Division 8" in services.discord.messages[1]["content"]
    assert posted(services) == []


def test_a_late_match_is_posted_though_a_later_round_was_posted_by_name(services):
    add("North/1", "AB")
    add("North/2", "AC")
    build()
    posted(services)
    add("North/1", "CD")
    add("North/3", "AD")
    build()
    assert posted(services, "--round", "3") == [["AD"]]
    assert (posted(services), posted(services)) == ([["AB", "CD"]], [])


def test_a_corrected_score_is_news(services):
    add("North/1", "AB")
    build()
    posted(services)
    add("North/1", "AB", score="1-4")
    build()
    assert (posted(services), posted(services)) == ([["AB"]], [])
    assert "A 1-4 B" in services.discord.messages[-1]["content"]
    add("North/1", "AB", score="1-3")
    add("North/2", "BA")
    build()
    assert posted(services) == [["AB"], ["BA"]]


def test_again_sends_only_what_was_never_confirmed(services):
    add("North/1", "AB")
    build()
    posted(services)
    add("South/1", "CD")
    build()
    services.discord.faults[Discord.PATH] = [Reply(status=502)]
    assert cli("digest", "site", "--discord").exit_code == 1
    assert posted(services, "--again") == [["CD"]]


@pytest.mark.parametrize("short", ["Rnd 2", "R2", "Rd. 2"])
def test_a_short_form_of_a_round_is_a_near_twin(short):
    assert list(similar_names([short, "Round 2", "Week 2"], round_key)) == [(short, "Round 2")]


def test_what_is_said_of_a_solo_log_and_of_matches_in_no_division():
    add("North/1", "AB")
    add("South", "CD")
    write("in/solo.csv", log("E,dodge,6,4"))
    said = build(f'{LAYOUT}\n[divisions]\nSouth = ["C", "D"]')
    assert "solo.csv) is in no round, so no round's digest lists it" in said
    headings = re.findall(r"\*\*(.*): results", digest())
    assert headings == ["North, Round 1", "South, latest matches", "Other matches"]
