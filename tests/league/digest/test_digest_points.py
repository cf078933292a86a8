"""The digest's line for a game whose pack keeps the score."""

import luckstats
from luckstats.report.digest.text import match_summary

PACK = """version = 1
name = "shots"
[charts.shot]
dice = 1
outcomes = [
  { on = "1..3", name = "miss", score = 0 },
  { on = "4..6", name = "hit", score = 2, points = 1 },
]
"""


def test_a_line_that_gives_the_points_does_not_deny_having_an_estimate(tmp_path):
    pack = tmp_path / "shots.toml"
    pack.write_text(PACK, encoding="utf-8")
    log = "coach,kind,dice\n" + "A,shot,6\nB,shot,1\n" * 6
    summary = match_summary(luckstats.score(luckstats.read(log.encode(), game=pack)))
    assert summary.dice == "The dice were worth about 6 points to A"
