"""A season's shape: brackets, champions and fixtures, and the pages that show them."""

import html
import re
from datetime import date
from itertools import combinations, permutations

import pytest

from luckstats.luck.season.bracket import bracket
from luckstats.luck.season.fixtures import Fixture, late, round_order, unplayed
from luckstats.luck.season.scoring import BonusRule, BonusRules, Deduction, Points, Tiebreak
from luckstats.luck.season.standings import Result, Ruling, SideResult, standings
from luckstats.report import rulings
from luckstats.report.site import division
from luckstats.report.site.division import Division
from luckstats.report.site.shared import Site
from tests.support.leagues import batch, dead_links, typed_log, write

SITE = Site("League", True, Points())
FINALS = {"Semi-final": ["A 1-0 B", "C 0-2 D"], "Final": ["A 0-1 D"]}


def result(text, **facts):
    if isinstance(text, Result):
        return text
    home, score, away = text.split()
    sides = tuple(
        SideResult(coach.lower(), coach, coach, int(goals), 0, 0, 0.0)
        for coach, goals in zip((home, away), score.split("-"), strict=True)
    )
    plain = Result(
        text.replace(" ", ""), "", "blood-bowl", "", "", "", False, sides, None, 0.3, 0, 0
    )
    return plain._replace(**facts)


def rounds(typed):
    return {name: [result(each) for each in own] for name, own in typed.items()}


def champion(typed, fixtures=()):
    won = bracket(rounds(typed), fixtures).champion
    return won and won.coach


def page(typed, site=SITE, deductions=(), **facts):
    played = rounds(typed)
    results = [each for own in played.values() for each in own]
    names = {side.key: side.coach for each in results for side in each.sides}
    table = standings(results, site.points, names, bonus=site.bonus, deductions=deductions)
    shown = Division(
        "blood-bowl", "", "Cup", played, [] if facts.get("knockout") else table, **facts
    )
    rows = {each.id: b"" for each in results if each.has_file}
    whole = division.pages(site, shown, rows)[shown.path].decode()
    return whole[whole.index("<main>") : whole.index("</main>")]


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_undated_rounds_are_ordered_by_their_names():
    typed = FINALS | {"Quarter-finals": ["A 1-0 E"], "3rd place": ["B 1-0 C"]}
    for order in permutations(typed):
        found = bracket(rounds({name: typed[name] for name in order}))
        assert list(found.rounds) == ["Quarter-finals", "Semi-final", "Final"]
        assert (found.champion.coach, len(found.placings)) == ("D", 1)


@pytest.mark.parametrize(
    "names", [("QF", "Semi final", "Grand Final"), ("Round 1", "Round 2", "Round 3"), ("",) * 3]
)
@pytest.mark.parametrize("drawn", [False, True])
def test_no_part_of_a_knockout_has_a_champion_before_its_final(names, drawn):
    first = ["A 1-0 B", "C 1-0 D", "E 1-0 F", "G 1-0 H"]
    ties = [*((0, text) for text in first), (1, "A 1-0 C"), (1, "E 1-0 G"), (2, "A 0-1 E")]
    fixtures = [Fixture(names[0], text[0], text[-1]) for text in first if drawn]
    for count in range(len(ties) + 1):
        for sent in combinations(ties, count):
            typed = {}
            for at, text in sent:
                typed.setdefault(names[at], []).append(text)
            assert champion(typed, fixtures) in ((None, "E") if ties[-1] in sent else (None,))
    assert champion(typed, fixtures) == ("E" if drawn or "Final" in names[2] else None)
    assert [each.coach for each in bracket(rounds(typed), fixtures).still_in] == ["E"]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"Final": ["B 1-0 C"]}, None),
        ({"Final": ["B 1-0 C", "A 1-0 D"]}, "A"),
        ({"Third place final": ["B 1-0 C"]}, None),
        ({"Final": ["A 1-1 D"]}, None),
        ({"Final": ["A 1-1 D", "D 2-0 A"]}, "D"),
        ({"Final replay": ["D 2-0 A"], "Final": ["A 1-1 D"]}, "D"),
        ({"Final": [result("A 1-1 D").ruled(Ruling((1, 1), (0, 0), winner=1))]}, "D"),
        ({"Final": [result("A 1-0 D", conceded=0)]}, "D"),
        ({"Final": [result("A 1-0 D", test_game=True)]}, None),
        ({"Final": ["A 0-1 B"]}, "B"),
    ],
)
def test_who_wins_after_the_semi_finals(later, expected):
    assert champion({"Semi-final": FINALS["Semi-final"]} | later) == expected


def test_a_final_of_three_matches_needs_two_wins():
    fixtures = [Fixture("Final", "A", "B")] * 3
    assert champion({"Final": ["A 1-0 B"]}, fixtures) is None
    assert champion({"Final": ["A 1-0 B", "B 0-1 A"]}, fixtures) == "A"


@pytest.mark.parametrize(
    ("names", "winners", "decided_after"),
    [
        (["Final game 1", "Final game 2", "Final game 3"], "ABB", 3),
        (["Final 1", "Final 2"], "AA", 2),
        (["Final (best of three)"] * 3, "BAA", 3),
        (["Grand Final Bo5"] * 4, "AABA", 4),
        (["Final, first leg", "Final, second leg"], "AA", 2),
        (["Final 2026"], "A", 1),
        (["Finals (best-of-3)"] * 3, "ABB", 3),
        (["Finals game 1", "Finals game 2"], "BB", 2),
        (["Final G1", "Final G2", "Final G3"], "ABA", 3),
        (["Final - game one", "Final - game two"], "AA", 2),
        (["Final (1 of 5)", "Final (2 of 5)", "Final (3 of 5)"], "AAA", 3),
    ],
)
def test_a_rounds_name_says_how_long_its_final_is(names, winners, decided_after):
    typed = {}
    for count, (name, winner) in enumerate(zip(names, winners, strict=True), 1):
        typed.setdefault(name, []).append("A 1-0 B" if winner == "A" else "A 0-1 B")
        assert champion(typed) == (winner if count == decided_after else None)


def test_a_series_is_headed_by_its_stage():
    typed = {"Final game 1": ["A 1-0 B"], "Final game 2": ["A 1-0 B"]}
    assert list(bracket(rounds(typed)).rounds) == ["Final"]


def test_a_round_of_any_name_follows_the_stage_whose_winners_play_in_it():
    typed = {"Play-in": ["A 1-0 E"], "Semi-final": FINALS["Semi-final"], "The Bowl": ["A 0-1 D"]}
    found = bracket(rounds(typed))
    assert (list(found.rounds), found.placings) == (list(typed), [])
    assert [entrant.coach for entrant in found.still_in] == ["D"]


def test_a_level_match_that_is_awarded_is_one_win_of_a_series():
    awarded = result("A 1-1 B").ruled(Ruling((1, 1), (0, 0), winner=1))
    fixtures = [Fixture("Final", "A", "B")] * 3
    assert champion({"Final": [awarded]}, fixtures) is None
    assert champion({"Final": [awarded, "A 0-1 B"]}, fixtures) == "B"
    assert "More to be played." in words(page({"Final game 1": ["A 1-0 B"]}, knockout=True))


def test_games_of_more_than_two_leave_a_division_without_standings():
    sides = (*result("A 1-0 B").sides, *result("C 5-9 D").sides)
    said = words(page({"R1": ["A 1-0 B", result("A 0-0 B", sides=sides)]}))
    assert "There are no standings, as some of these games had more than two players." in said
    assert "Won" not in said
    assert "Left out" not in said


def test_a_coach_who_is_only_in_a_fixture_is_linked():
    markup = page({"R1": ["A 1-0 B"]}, fixtures=[Fixture("R2", "A", "Newcomer")])
    assert re.search(r'<a href="../coaches/newcomer[^"]*">Newcomer</a>', markup)


def test_a_level_tie_goes_to_who_plays_on_and_not_to_who_plays_for_third():
    typed = {"Semi-final": ["A 1-1 B", "C 0-2 D"], "Final": ["A 1-0 C", "B 1-0 D"]}
    assert "Level, and B played on." in words(page(typed, knockout=True))
    assert champion(typed) == "B"
    assert champion(typed | {"Final": ["A 1-0 C"]}) is None


def test_a_bracket_has_the_dice_of_each_tie_and_no_table():
    replayed = [result("A 1-1 D", swing=0.1), result("D 1-0 A", swing=0.4)]
    markup = page(FINALS | {"Round of 8": ["A 1-0 E"], "Final": replayed}, knockout=True)
    assert "long sortable standings" not in markup
    assert "Champion D" in words(markup)
    assert "A 1 0 D ✓ 1 1 Decided over 2 matches." in words(markup)
    assert "The dice were worth about 30% of a win to D." in words(markup)
    assert "With a bye, or no earlier result: B, C and D." in words(markup)


def test_a_final_that_is_still_to_come():
    said = words(page({"Semi-final": FINALS["Semi-final"]}, knockout=True))
    assert "No champion yet. Still in: A and D." in said
    assert "Final A D Still to be played." in said


def test_a_result_settles_one_fixture_even_if_it_was_postponed():
    fixtures = [Fixture("1", "A", "B"), Fixture("2", "C", "A"), Fixture("3", "B", "A")]
    assert unplayed(fixtures, rounds({"3": ["A 1-0 B"]})) == fixtures[:2]
    assert unplayed(fixtures, rounds({"2": ["b 1-0 a"]})) == fixtures[1:]
    assert round_order(fixtures, rounds({"2": [], "": []})) == ["1", "2", "3"]


def test_who_is_late():
    undated, dated = Fixture("1", "A", "B"), Fixture("1", "C", "D", date(2026, 3, 7))
    fixtures = [undated, dated, Fixture("2", "A", "C"), Fixture("2", "E", "F")]
    assert late(fixtures, {}) == late(fixtures, {}, date(2026, 3, 7)) == []
    assert late(fixtures, {}, date(2026, 3, 8)) == [dated]
    assert late(fixtures, {"2": [result("E 1-0 F", date="2026-03-07T20:00")]}) == [undated]
    assert late(fixtures, {"2": [result("E 1-0 F", date="2026-03-08T20:00")]}) == fixtures[:2]
    assert late(fixtures, {"2": [result("E 1-0 F", has_file=False)]}) == []


def test_each_round_shows_what_is_still_to_be_played():
    fixtures = [Fixture("R1", "A", "<b>"), Fixture("R3", "A", "C", date(2026, 3, 7))]
    said = words(
        page({"R2": ["A 1-0 B"]}, fixtures=[fixtures[0], Fixture("R2", "A", "B"), fixtures[1]])
    )
    assert "R1 1 still to be played A v <b> Late Still to be played R2 R3" in said
    assert said.endswith("A v C Still to be played, due by 2026-03-07")


def test_a_ruling_says_why_and_how_the_match_was_played():
    ruling = Ruling((0, 2), (0, 0), False, "An illegal player.", None, (1, 0), (0, 0))
    said = rulings.note(result("A 1-0 B").ruled(ruling))
    assert said == "Ruled 0\u20132: An illegal player. It was played as 1\u20130."
    level = result("A 1-1 B").ruled(Ruling((1, 1), (0, 0), False, "", 1, (1, 1), (0, 0)))
    assert rulings.note(level) == "Level at 1\u20131, with B ruled the winner."
    forfeit = result("A 0-2 B", has_file=False).ruled(Ruling((0, 2), (0, 0), True, "No show"))
    markup = page({"R1": [forfeit]})
    assert "A 0-2 B (forfeit)" in words(markup)
    assert "Forfeited by A, and counted as 0\u20132: No show." in words(markup)
    assert "matches/" not in markup


def test_a_table_says_how_it_is_made_and_has_dice_columns_only_with_swings():
    bonus = BonusRules(touchdowns=BonusRule(1, 3), casualties=BonusRule(0.25))
    site = SITE._replace(bonus=bonus, tiebreaks=(Tiebreak.WINS, Tiebreak.TOUCHDOWNS))
    said = words(page({"R1": ["A 3-0 B"]}, site, [Deduction("A", 0.25, "Late roster")]))
    assert "1 A docked 0.25 3.75 1 1 0 0 3\u20130 0\u20130 1 2 B" in said
    assert "A was docked 0.25 points: Late roster." in said
    assert "1 for at least 3 touchdowns in a match and 0.25 for each casualty" in said
    assert "Ties are broken by matches won, then touchdowns scored." in said
    assert "from the dice" not in said
    weighed = words(page({"R1": [result("A 3-0 B", swing=0.2)]}))
    assert weighed.index("Lost") < weighed.index("Wins from the dice")


RULED = """
layout = "{division}/{round}"
knockout = ["Cup"]
bonus = { touchdowns = 1 }
[[results]]
division = "North"
round = "Round 1"
home = "A"
away = "B"
score = "0-2"
reason = "An illegal player"
[[results]]
division = "Cup"
round = "Final"
home = "A"
away = "B"
score = "2-0"
forfeit = true
"""


@pytest.fixture
def ruled_site(tmp_path):
    typed_log(tmp_path / "logs/North/Round 1/game.csv")
    write(tmp_path / "logs/league.toml", RULED)
    batch(tmp_path / "logs", site=tmp_path / "site")
    return tmp_path / "site"


def test_a_site_shows_its_champion_and_rulings_and_links_its_pages(ruled_site):
    (report,) = ruled_site.glob("matches/*.html")
    (north,) = ruled_site.glob("divisions/north-*")
    search = max(ruled_site.glob("lists/search-*.js"))
    for file in (report, north, ruled_site / "index.html", search):
        assert re.search(r"Ruled 0(\u2013|\\u2013)2.*: An illegal player", file.read_text("utf-8"))
    for file in (north, *ruled_site.glob("coaches/*.html")):
        assert f'/{file.name}"' in report.read_text("utf-8")
    index = (ruled_site / "index.html").read_text("utf-8")
    assert "Cup Champion A The bracket North" in words(index)
    assert not dead_links(ruled_site)


def test_a_coachs_record_is_on_a_phones_screen(ruled_site, visit):
    shown = visit(ruled_site / "index.html", within=ruled_site.as_uri(), width=380)
    bonus = shown.locator(".standings thead th", has_text="Bonus").bounding_box()
    assert bonus["x"] + bonus["width"] < 360
    assert bonus["height"] < 50
