"""An audit says which match it means, and how high its evidence rose."""

import json
import re
from dataclasses import replace

import numpy as np

from luckstats.luck.audit import audit
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.single_look import NamedMatch
from tests.support.audits import audited, roll_sixes, said, typed, write_season
from tests.support.helpers import cli
from tests.support.leagues import batch, table

SIXES = ["A,dodge,6,4"] * 25


def test_the_strange_match_is_named_and_linked(tmp_path):
    folder, site = write_season(tmp_path / "logs", roll_sixes), tmp_path / "site"
    assert "from 07.csv" in " ".join(cli("audit", folder, "--jobs", 1).stdout.split())
    tests = json.loads(cli("audit", folder, "--json", "--jobs", 1).stdout)["tests"]
    (test,) = (test for test in tests if test["name"] == "Faces dealt to Home 1")
    assert "07.csv" in test["finding"]
    batch(folder, site=site)
    (match,) = (row for row in table("matches", site) if row["id"] == test["match"])
    assert {match["home_coach"], match["away_coach"]} == {"Home 1", "Away 3"}
    page = (site / "audit.html").read_text("utf-8")
    assert re.search(rf'Home 1[^<]*25 six-sided[^<]*<a href="matches/{match["id"]}.html">', page)
    index = (site / "index.html").read_text("utf-8")
    assert f'<a href="matches/{match["id"]}.html">Open that match' in index
    assert "07.csv" not in page + (site / "tables/audit.json").read_text("utf-8")


def test_test_games_and_saved_sums_do_not_shift_the_match():
    fair = typed(*(f"A,dodge,{die},4" for die in "123456" * 9))
    ledger = Ledger()
    ledger.add([fair, fair._replace(test_game=True)])
    ledger = Ledger.from_bytes(ledger.to_bytes())
    ledger.add([fair._replace(test_game=True), typed(*SIXES), fair])
    result = audit(ledger, named=lambda place: NamedMatch(str(place), ""))
    assert [test.match.id for test in result.tests if test.match] == ["3"]


def with_scores(*scores):
    result = audited([typed(*SIXES)])
    return said(replace(result, anytime=replace(result.anytime, path=np.log10(scores))))


def test_an_alarm_whose_score_has_fallen_gives_its_peak_and_why_it_stands():
    text = with_scores(1, 30, 400, 1)
    assert "raised its alarm at match 2" in text
    assert "It reached 400 at match 3." in text
    assert "the alarm stands, though the score has fallen" in text
    assert "fallen" not in with_scores(1, 30, 400)


def test_a_flag_is_not_followed_by_evidence_of_one():
    text = with_scores(0.9, 1)
    assert "The evidence here is the flag." in text
    assert not re.search("(stands at|reached) 1", text)
