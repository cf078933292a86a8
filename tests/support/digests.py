"""A small league site, and the texts of its digests."""

from pathlib import Path

from luckstats.report.digest.picture import digest_layout
from tests.support.helpers import cli
from tests.support.simulator import fumbbl
from tests.support.simulator.events import TurnEnd
from tests.support.simulator.play import play

SETTINGS = 'title = "Test League"\nlayout = "{division}/{round}"\nmatch_pages = false'


def add(place, seed, home, away):
    return _upload(place, seed, play(seed, coaches=(home, away)))


def add_result(place, seed, home, away):
    """The same score as `add` gives, with few dice and no positions, and so far quicker."""
    game = play(seed, coaches=(home, away), pitch_seed=None)
    game.events[15:] = [e for e in game.events[15:] if isinstance(e, TurnEnd) and e.scorer]
    return _upload(place, seed, game)


def _upload(place, seed, game):
    file = Path("in", place, f"{seed}.gz")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(fumbbl.replay(game))
    return file


def build(settings=SETTINGS):
    Path("in/league.toml").write_text(settings, "utf-8")
    result = cli("batch", "in", "-o", "site", "--jobs", 1)
    assert result.exit_code == 0, result.stderr


def texts(digest):
    return [shape.get("text") for shape in digest_layout(digest).json()["shapes"]]
