"""A conceded match on a league site."""

import pytest

from luckstats.luck.season.scoring import Points
from luckstats.luck.season.standings import Result, SideResult, standings
from tests.support.helpers import REAL, needs_shared, real
from tests.support.leagues import batch


def test_a_side_that_concedes_while_level_has_lost():
    sides = tuple(SideResult(name, name, name, 1, 0, 0, 0) for name in "AB")
    result = Result("", "", "", "", "", "", False, sides, 0, 0.1, 0, 0, conceded=0)
    table = standings([result], Points(), {"A": "A", "B": "B"})
    assert [(row.coach, row.points) for row in table] == [("B", 3), ("A", 0)]


@needs_shared
@pytest.mark.slow
def test_every_list_says_who_conceded(tmp_path):
    name = "fumbbl/2016-3-conceded.gz"
    batch(REAL / name, site=tmp_path / "site")
    coaches = list((tmp_path / "site" / "coaches").rglob("*.html"))
    assert len(coaches) >= 2
    for page in (tmp_path / "site" / "index.html", *coaches):
        assert f"({real(name).sides[0].coach} conceded)" in page.read_text("utf-8")
