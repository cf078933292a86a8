"""The casualties that break ties, against what each game itself credits."""

import base64
import gzip
import json
import zipfile
import zlib
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import luckstats
from luckstats.games.blood_bowl import casualties
from luckstats.league import tallies
from luckstats.league.archive.rows import from_rows, to_rows
from luckstats.luck.season.pooled import match_tally
from tests.support.helpers import REAL, needs_shared, real, real_names, slow_but
from tests.support.simulator.writers import QUICK_SEED, WRITERS, read_back

HOME_AND_AWAY = ("Home", "Away")


def in_the_file(name):
    """Read with none of our readers."""
    if name.endswith(".bbrz"):
        with zipfile.ZipFile(REAL / name) as zipped:
            end = part(zipped.read(zipped.namelist()[0]), b"RulesEventGameFinished")
        return [total(coach, "InflictedCasualties") for coach in end.iter("CoachResult")]
    result = json.loads(gzip.decompress((REAL / name).read_bytes()))["game"]["gameResult"]
    teams = (result[f"teamResult{which}"]["playerResults"] for which in HOME_AND_AWAY)
    return [sum(player["casualties"] for player in team) for team in teams]


def part(xml, tag):
    end = b"</%s>" % tag
    return ElementTree.fromstring(xml[xml.rindex(b"<%s>" % tag) : xml.rindex(end) + len(end)])


def total(element, tag):
    return sum(int(each.text) for each in element.iter(tag))


def counted(match):
    return [casualties.credited(match, side) for side in (0, 1)]


def in_the_standings(match):
    tally = tallies.unpack(tallies.pack(match_tally(luckstats.score(match))))
    return [side.casualties for side in tally.sides]


def with_counts(match, *counts):
    sides = (replace(side, casualties=n) for side, n in zip(match.sides, counts, strict=True))
    return replace(match, sides=tuple(sides))


def log(*rows):
    return luckstats.read("\n".join(["side,kind,dice,damage_cause", *rows]).encode())


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", real_names("bb2", "fumbbl", "season", "training"))
def test_both_the_count_read_and_the_rule_give_the_games_own(name):
    match, expected = real(name), in_the_file(name)
    assert [side.casualties for side in match.sides] == expected
    assert counted(with_counts(match, None, None)) == expected


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", real_names("bb3"))
def test_the_rule_accounts_for_blood_bowl_3s_star_player_points(name):
    """A casualty earns 2, a touchdown 3, the MVP 4 and a completion 1."""
    end = part(zlib.decompress(base64.b64decode((REAL / name).read_bytes())), b"EndGame")
    points = [
        total(team, "SppGained") - 3 * total(team, "Score") - 4 * total(team, "Mvp")
        for team in end.iter("TeamResult")
    ]
    # No side in these matches completed two passes.
    assert counted(real(name)) == [left // 2 for left in points]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("seeds", slow_but([[QUICK_SEED], [0, 1, 2]], [QUICK_SEED]), ids=str)
def test_a_simulated_match_gives_its_casualties_in_every_format(format, seeds):
    played = [read_back(format, seed) for seed in seeds]
    assert any(sum(game.casualties) for game, _ in played)
    for game, match in played:
        assert tuple(counted(match)) == game.casualties


@pytest.mark.parametrize(
    ("cause", "count"),
    [("block", 1), ("failed_block", 1), ("", 1), ("foul", 0), ("crowd", 0), ("weapon", 0)],
)
def test_only_a_block_earns_a_casualty_but_any_is_luck(cause, count):
    match = log("away,injury,1 2,block", f"home,injury,6 5,{cause}", "home,injury,4 4,block")
    assert in_the_standings(match) == [count, 0]
    assert luckstats.score(match).sides[0].box.casualties.count == 1


def test_the_games_own_count_outranks_the_rolls_and_is_stored():
    match = with_counts(log("away,injury,1 2,block", "home,injury,6 5,block"), 0, 3)
    assert in_the_standings(from_rows(to_rows(match))) == [0, 3]
