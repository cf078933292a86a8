"""The digest of forfeits, rulings, fixtures and knockouts."""

from datetime import date
from pathlib import Path

import pytest

from luckstats.league.digest import posts
from luckstats.league.digest.rounds import digest_of, read_round
from luckstats.luck.season.awards import match_awards
from luckstats.luck.season.standings import Ruling
from luckstats.report.digest.text import message
from tests.support import stand_ins
from tests.support.digests import SETTINGS, add, add_result, build, texts
from tests.support.helpers import cli

services, unpainted_cards = stand_ins.services, stand_ins.unpainted_cards
pytestmark = pytest.mark.usefixtures("services")


def entry(kind, round, home, away, more="", division="Top"):
    place = f'division = "{division}"\nround = "{round}"'
    return f'\n[[{kind}]]\n{place}\nhome = "{home}"\naway = "{away}"\n{more}\n'


def forfeit(round, home, away, division="Top"):
    more = 'score = "2-0"\nforfeit = true\nreason = "no show"'
    return entry("results", round, home, away, more, division)


def digest(name=None, today=None):
    return digest_of(read_round(Path("site"), name), today)


def test_forfeits_and_ruled_scores_are_told_as_such_and_have_no_luck():
    add("Top/1", 1, "A", "B")  # 2-1
    ruling = entry("results", 1, "B", "A", 'score = "2-0"\nreason = "illegal roster"')
    docked = '[[deductions]]\ncoach = "C"\npoints = 1\nreason = "late"'
    build(SETTINGS + ruling + forfeit(1, "C", "D") + docked)
    lines = message(digest()).splitlines()
    assert "A 0-2 B: Ruled 0\u20132: illegal roster. It was played as 2\u20131." in lines
    assert "C 2-0 D: Forfeited by D, and counted as 2\u20130: no show." in lines
    assert {"1st B: 3 points", "2nd C: 2 points, after 1 docked"} <= {*lines}
    assert not any("dice" in line or "Moment" in line for line in lines)
    assert "Forfeited by D, and counted as 2\u20130: no show." in texts(digest())


def test_a_round_of_forfeits_is_the_latest_only_once_it_is_full():
    add_result("Top/1", 1, "A", "B")
    settings = SETTINGS + forfeit(1, "C", "D") + forfeit(2, "A", "D")
    build(settings)
    assert (digest().round, digest("2").round) == ("Round 1", "Round 2")
    build(settings + forfeit(2, "B", "C"))
    assert "B 2-0 C: Forfeited by C" in cli("digest", "site").stdout
    assert Path("reports/digest-round-2.png").exists()


def test_it_says_what_is_still_to_be_played_and_who_is_late():
    add_result("Top/1", 1, "A", "B")
    add_result("Top/2", 3, "B", "C")
    planned = [(1, "A", "B"), (1, "C", "D", "due = 2020-03-01"), (2, "B", "C")]
    planned += [(2, "A", "D", "due = 2020-03-08"), (3, "A", "C", "due = 2020-03-15")]
    build(SETTINGS + "".join(entry("fixtures", *each) for each in planned))
    on_the_day = digest(today=date(2020, 3, 8))
    assert (
        "**Late**\nC v D (Round 1, was due 1 March 2020)\n"
        "**Still to be played**\nA v D (due by 8 March 2020)\n**Standings**"
    ) in message(on_the_day)
    assert "A v D (due by 8 March 2020)" in texts(on_the_day)
    assert "A v D (was due 8 March 2020)" in message(digest(today=date(2020, 3, 9)))
    assert "A v C (due by 15 March 2020)" in message(digest("3", date(2020, 3, 1)))


def test_a_knockout_says_who_went_through_and_who_is_champion():
    add_result("Cup/Semi-final", 1, "A", "B")  # 2-1
    add_result("Cup/Semi-final", 8, "C", "D")  # 0-0
    settings = f'{SETTINGS}\nknockout = ["Cup"]'
    build(settings)
    assert "**Not settled**\nC v D\n" in message(digest())
    settings += entry("results", "Semi-final", "C", "D", 'score = "0-0"\nwinner = "D"', "Cup")
    add_result("Cup/Final", 3, "A", "D")  # 0-2
    add_result("Cup/Third place", 13, "B", "C")
    build(settings)
    semi, final = message(digest("Semi-final")), message(digest())
    through = semi.split("**Through to the next round**\n")[1].split("\n\n")[0]
    assert (sorted(through.split()), "with D ruled the winner" in semi) == (["A", "D"], True)
    assert ("**Champion**\nD\n" in final, "Champion" in semi) == (True, False)
    assert "Standings" not in semi + final
    assert "Champion" in texts(digest("Final"))


@pytest.mark.slow
def test_a_ruling_is_news_and_lateness_is_not(services, unpainted_cards):
    def posted(settings):
        build(settings)
        result = cli("digest", "site", "--discord")
        assert result.exit_code == 0, result.stderr
        return len(services.discord.messages)

    add_result("Top/1", 8, "A", "B")  # 0-0
    waiting = SETTINGS + entry("fixtures", 1, "C", "D", "due = 2999-01-01")
    late = waiting.replace("2999", "1999")
    assert (posted(waiting), posted(late)) == (1, 1)
    assert posted(late + forfeit(3, "A", "D")) == 1
    assert posted(late + forfeit(1, "C", "D")) == 2
    ruling = entry("results", 1, "A", "B", 'score = "1-0"')
    assert [posted(late + ruling + forfeit(1, "C", "D")) for _ in range(2)] == [3, 3]
    ruled, withdrawn = (late + each + forfeit(1, "C", "D") for each in (ruling, ""))
    assert [posted(each) for each in (withdrawn, withdrawn, ruled, late)] == [4, 4, 5, 6]
    add_result("Top/2", 3, "B", "C")
    assert [posted(each) for each in (late, ruled, late, late)] == [7, 8, 9, 9]


def test_points_are_told_in_full_and_docked_only_from_the_latest_round():
    add_result("Top/1", 1, "A", "B")  # 2-1
    add_result("Top/2", 3, "C", "D")
    docked = '\n[[deductions]]\ncoach = "{}"\npoints = {}\nreason = "late"'
    build(SETTINGS + docked.format("B", 1) + docked.format("A", 0.25))
    latest = message(digest())
    assert "B: -1 point, after 1 docked" in latest.replace("\\", "")
    assert "A: 2.75 points, after 0.25 docked" in latest
    assert "docked" not in message(digest("1"))


def test_a_season_with_only_fixtures_has_a_site():
    add_result("Top/1", 1, "A", "B")
    build(SETTINGS + entry("fixtures", 1, "A", "B", 'season = "Next"'))
    assert "Next" in Path("site/index.html").read_text("utf-8")


def test_no_award_blames_the_dice_for_a_ruled_score():
    add_result("Top/1", 1, "A", "B")  # 2-1
    build()
    (result,) = read_round(Path("site")).league.stored
    unlucky = result._replace(swing=-0.9, swing_log10_p=-3.0)
    assert [won.side for won in match_awards([unlucky])] == [0]
    assert not [*match_awards([unlucky.ruled(Ruling((0, 2), (0, 0), played_score=(2, 1)))])]


def test_a_releases_note_counts_until_that_division_gets_a_ruling():
    add_result("Top/1", 1, "A", "B")
    add_result("Low/1", 5, "E", "F")
    build()
    ids = sorted(r.id for part in read_round(Path("site")).divisions for r in part.results)
    was_sent = {f"digest {' '.join(ids)}"}.__contains__
    assert posts.unposted(read_round(Path("site")), was_sent) == []
    build(SETTINGS + forfeit(1, "C", "D"))
    assert [part.division for part in posts.unposted(read_round(Path("site")), was_sent)] == ["Top"]
