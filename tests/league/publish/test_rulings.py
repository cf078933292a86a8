"""Results, deductions, fixtures and merges in a league's settings, through `batch`."""

from datetime import date
from pathlib import Path

import pytest

from luckstats.errors import ReadError
from luckstats.league import settings
from luckstats.league.archive.database import open_archive
from luckstats.league.archive.schedules import Scheduled, ScheduledSide
from luckstats.league.archive.store import Archive
from luckstats.league.publish import results
from luckstats.league.publish.folder import Folder
from tests.support.helpers import log
from tests.support.leagues import contents, dead_links, run_batch, table, typed_rows, write


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(folder, coaches="AB", score="1-0", game=1, teams=None):
    team_of = dict(zip(coaches, teams or [f"Team {coach}" for coach in coaches], strict=True))
    typed = [
        f"{row},{score},{team_of[row[0]]}" for row in typed_rows(24, game=game, coaches=coaches)
    ]
    header = "coach,kind,dice,target,score,team"
    write(f"uploads/{folder}/{coaches}{game}.csv", log(*typed, header=header))


def entry(name="results", **fields):
    if name != "deductions":
        fields = {"division": "North", "round": 1, "home": "A", "away": "B"} | fields
    lines = (f"{key} = {value!r}".replace("True", "true") for key, value in fields.items())
    return "\n".join((f"[[{name}]]", *lines, ""))


def build(*parts, layout="{division}/{round}"):
    """Gives what was pointed out."""
    write("uploads/league.toml", "\n".join((f'layout = "{layout}"', *parts)))
    ran = run_batch("uploads")
    assert ran.exit_code == 0, ran.output
    return "\n".join(line for line in ran.stderr.splitlines() if line.startswith("luckstats:"))


def rows(*columns):
    return [tuple(row[name] for name in ("coach", *columns)) for row in table("standings")]


def league():
    with open_archive(Path("site/luckstats.db")) as archive:
        return results.read_league(archive, archive.settings())


def parsed(text):
    return settings.parse(settings.for_archive(text))


@pytest.mark.parametrize("score", ["2-0", "2:0", " 2 - 0", "2\u20130", "2\u22120", "\uff12-0"])
def test_a_score_reads_as_people_type_it(score):
    assert parsed(entry(score=score)).results[0].score == (2, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (entry(score="2-0") + entry(scor="2-0"), r'results]] 2 \(A v B\): `scor`.*mean "score"'),
        (entry(score=2), "`score` must be two numbers"),
        (entry(), "`score` is missing"),
        (entry(score="2-0", away="a"), "the same coach"),
        (entry(score="2-0", forfeit="B"), "`forfeit` must be true or false"),
        (entry(score="2-0", winner="B"), "loses by this"),
        (entry(score="1-1", winner="C"), "is neither coach"),
        (entry(score="1-1", knockout=["Cup"]), "belongs above the first"),
        ('[results]\nhome = "A"', "double brackets"),
        (entry("deductions", coach="A", points="3"), r"deductions]] 1 \(A\): `points`"),
        (entry("fixtures", due="Friday"), "`due` must be a day"),
        ('tiebreaks = ["touchdown_diference"]', 'mean "touchdown_difference"'),
        ("[bonus]\nclean_sheets = 1", 'mean "clean_sheet"'),
        ("[bonus]\ntouchdowns = { points = 1, atleast = 3 }", 'mean "at_least"'),
        ('[teams]\nX = ["Y"]\nknockout = ["Cup"]', "belongs above the first"),
        ('[teams]\nX = ["Y"]\nZ = ["y"]', "given to two teams"),
        ('[merge.division]\nX = ["Y"]', 'mean "divisions"'),
    ],
)
def test_a_slip_is_named(text, message):
    with pytest.raises(ReadError, match=message):
        parsed(text)


def test_a_ruling_finds_its_match_by_any_name_and_can_be_taken_back():
    upload("North/Round 1")
    names = '[coaches]\nBee = ["B"]'
    build(names)
    before = contents()
    assert not build(names, entry(division="north", home="b", away="a", score="2:0"))
    assert rows("played", "points", "td_for") == [("Bee", 1, 3, 2), ("A", 1, 0, 0)]
    (match,) = table("matches")
    assert (match["ruled"], match["home_score"], match["home_played_score"]) == (True, 0, 1)
    assert contents()["tables/coaches.json"] == before["tables/coaches.json"]
    build(names)
    assert contents() == before


def test_a_league_needs_no_files_and_a_late_file_is_not_counted_twice():
    forfeit = entry(score="0-2", forfeit=True)
    for has_file in (False, True):
        assert ("the forfeit stands" in build(forfeit)) == has_file
        assert rows("played", "points") == [("B", 1, 3), ("A", 1, 0)]
        assert [match["forfeit"] for match in table("matches")] == [True]
        assert not dead_links("site")
        upload("North/Round 01", "BA", "0-3")
    before = contents()
    assert run_batch().exit_code == 0
    assert contents() == before


def test_a_ruling_rewrites_only_the_pages_that_show_it(monkeypatch):
    upload("North/Round 1")
    upload("South/Round 1", "CD", game=2)
    build()
    before, written, write_files = contents(), [], Folder.write
    monkeypatch.setattr(Folder, "write", lambda *a: (written.append(a[1]), write_files(*a)))
    build(entry(score="0-2"))
    assert sorted(path[:9] for path in written if "/" in path and "matches" not in path) == [
        *("coaches/a", "coaches/b", "divisions"),
    ]
    assert sum(path.startswith("matches/") for path in written) == 1
    assert all(contents()[path] != before[path] for path in written)


def test_an_entry_that_fits_several_matches_is_unused_until_it_says_which():
    upload("North/Round 1")
    upload("North/Round 1", "BA", game=2)
    assert "[[results]] 1 (A v B): it fits several matches" in build(entry(score="5-0"))
    assert rows("points") == [("A", 3), ("B", 3)]
    (lost,) = (match["id"] for match in table("matches") if match["home_coach"] == "B")
    assert not build(entry(score="5-0", match=lost))
    assert rows("points") == [("A", 6), ("B", 0)]


def test_a_coach_in_no_match_is_pointed_out():
    upload("North/Round 1")
    said = build(
        entry(score="2-0", round=2, away="Team B"),
        entry("fixtures", round=3, away="Y"),
        entry("deductions", coach="Z", points=1),
    )
    assert 'no match has a coach called "Team B"; that is the team of "B"' in said
    assert '[[fixtures]] 1 (A v Y): it counts, although no match has a coach called "Y"' in said
    assert "[[deductions]] 1 (Z): nothing is docked" in said


@pytest.mark.parametrize(
    ("typed", "round", "hint"),
    [
        ("Bbo", 2, 'did you mean "Bob"?'),
        pytest.param("Bobby", 2, 'did you mean "Bob"?', marks=pytest.mark.slow),
        ("Team B", 2, 'that is the team of "Bob".'),
        ("Robert", 1, "Round 1 has A v Bob."),
    ],
)
def test_a_result_that_misnames_a_coach_is_unused_unless_they_are_listed(typed, round, hint):
    upload("North/Round 1")
    names = 'match_pages = false\n[coaches]\nBob = ["B"]'
    forfeit = entry(score="2-0", round=round, away=typed)
    said = build(names, forfeit)
    assert f'it is unused, as no match has a coach called "{typed}"; {hint}' in said
    assert rows("played") == [("A", 1), ("Bob", 1)]
    assert "no match has" not in build(names, f'"{typed}" = []', forfeit)
    assert sorted(rows("played")) == sorted([("A", 2), ("Bob", 1), (typed, 1)])


@pytest.mark.parametrize(("coach", "fixture"), [("Zed", False), ("Rob", True)])
def test_a_coach_who_has_never_played_can_forfeit(coach, fixture):
    upload("North/Round 1")
    listed = entry("fixtures", round=2, away=coach) if fixture else ""
    build('[coaches]\nBob = ["B"]', listed, entry(score="2-0", round=2, away=coach, forfeit=True))
    assert (coach, 1) in rows("lost")


def test_points_are_docked_from_coaches_who_have_only_rulings():
    upload("North/Round 1", score="")
    docked = [entry("deductions", coach=coach, points=1) for coach in "AC"]
    build(entry(score="1-0"), entry(home="C", away="D", score="1-1"), *docked)
    assert sorted(rows("points")) == [("A", 2), ("B", 0), ("C", 0), ("D", 1)]


def test_a_wrong_round_division_or_old_name_is_pointed_out():
    upload("North/Round 1")
    upload("North/Round 2", "AC", game=2)
    said = build(
        '[teams]\nNew = ["Teem C"]',
        entry(score="2-0", round=2),
        entry(score="2-0", round=3, division="South"),
    )
    assert '1 (A v B): "A" has another match in Round 2; these two met in North, Round 1' in said
    assert '2 (A v B): it is in South, but "A" plays in North' in said
    assert 'no match has a team called "teem c"; did you mean "Team C"?' in said


@pytest.mark.parametrize(("name", "more"), [("results", {"score": "2-0"}), ("fixtures", {})])
def test_a_round_of_the_same_number_but_another_name_is_pointed_out(name, more):
    upload("North/Week 02")
    said = build(entry(name, round=2, **more))
    assert "it fits no match in Round 2; these two met in North, Week 02" in said
    assert "fits no match" not in build(entry(name, round="Week 5", **more))  # the return match
    assert build('[merge.rounds]\n"Week 2" = ["2"]', entry(name, round=2, **more)) == ""


def test_a_new_season_takes_over_no_entry():
    upload("S1/North/Round 2")
    upload("S2/North/Round 1", game=2)
    entries = entry(score="0-2", forfeit=True), entry("deductions", coach="A", points=-1)
    said = build(*entries, layout="{season}/{division}/{round}")
    assert "several seasons" in said
    assert "several tables" in said
    assert sorted(rows("season", "points")) == [
        *(("A", "S1", 2), ("A", "S2", 3), ("B", "S1", 3), ("B", "S2", 0))
    ]


def test_merged_names_share_a_table_and_keep_their_addresses():
    upload("North/Round 1")
    upload("Northern/Week 1", "AC", game=2, teams=["Old", "Team C"])
    upload("Cup/Final", game=3)
    build()
    before = {path for path in contents() if path.endswith(".html")}
    build(
        'knockout = "cup"\n[teams]\n"Team A" = ["old"]',
        '[merge.divisions]\nNorth = ["Northern"]\n[merge.rounds]\n"Round 1" = ["week 01"]',
    )
    assert rows("division", "played") == [("A", "North", 2), ("B", "North", 1), ("C", "North", 1)]
    assert {match["round"] for match in table("matches")} == {"Round 1", "Final"}
    assert [row["team"] for row in table("teams") if row["coach"] == "A"] == ["Team A"]
    assert before <= set(contents())


def test_a_schedule_gives_forfeits_and_fixtures_under_the_settings_own(monkeypatch):
    def scheduled(number, coaches, *outcome, **how):
        sides = tuple(ScheduledSide(coach, f"Team {coach}") for coach in coaches)
        return Scheduled("", "North", f"Round {number}", 0, sides, *outcome, **how)

    schedule = [
        scheduled(1, "BA", (0, 1), winner=1),
        scheduled(1, "CD", (2, 0), forfeit=True, winner=0),
        scheduled(2, "AC", (0, 0), forfeit=True),
        scheduled(2, "BD", (2, 0), forfeit=True, winner=0),
        scheduled(3, "AD"),
    ]
    monkeypatch.setattr(Archive, "schedule", lambda _: schedule)
    upload("North/Round 1")
    days = '[rounds]\n"Round 3" = 2026-03-01\n"Round 4" = 2026-03-15'
    assert not build(days, entry(round=2, home="D", score="1-1"))
    assert sorted(rows("won", "drawn", "lost")) == [
        *(("A", 1, 0, 1), ("B", 0, 1, 1), ("C", 1, 0, 1), ("D", 0, 1, 1))
    ]
    assert league().divisions[0].fixtures[-1] == ("Round 3", "A", "D", date(2026, 3, 14))
