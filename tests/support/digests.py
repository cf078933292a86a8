"""A small league site, and the texts of its digests."""

from pathlib import Path

from luckstats.report.digest.picture import digest_layout
from tests.support.helpers import cli
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play

SETTINGS = 'title = "Test League"\nlayout = "{division}/{round}"\nmatch_pages = false'


def add(place, seed, home, away, **facts):
    file = Path("in", place, f"{seed}.gz")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(fumbbl.replay(play(seed, coaches=(home, away), **facts)))
    return file


def build(settings=SETTINGS):
    Path("in/league.toml").write_text(settings, "utf-8")
    result = cli("batch", "in", "-o", "site", "--jobs", 1)
    assert result.exit_code == 0, result.stderr


def texts(digest):
    return [shape.get("text") for shape in digest_layout(digest).json()["shapes"]]
