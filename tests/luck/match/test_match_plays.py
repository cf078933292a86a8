"""Which rolls make a play, and that `luckstats odds` gives each play's chance."""

import json
from collections import Counter

import pytest

import luckstats
from tests.support.helpers import (
    cli,
    figures,
    log,
    needs_shared,
    real,
    sample_match,
)


def plays_of(*rows, **how):
    found = figures(log(*rows, **how))["plays"]
    return [(play["rolls"], play["steps"], play["made"]) for play in found]


def test_a_pass_takes_in_its_catch_and_the_catchers_run():
    rows = ("pickup,4,3+,A", "pass,5,4+,A", "catch,3,3+,B", "rush,2,2+,B", "rush,6,2+,B")
    rows += ("dodge,1,3+,C", "ko_recovery,4,4+,C")
    assert plays_of(
        *(f"1,Home,{r}" for r in rows), header="turn,coach,kind,dice,target,player"
    ) == [
        ([0, 1, 2, 3, 4], "pickup 3+, pass 4+; catch 3+, rush 2+, rush 2+", True),
        ([5], "dodge 3+", False),
    ]


def test_a_block_needs_the_same_however_it_came_out():
    steps = "block 2 pow stumble push"
    assert plays_of(
        "Home,block,pow push,",
        "Home,armour,5 5,9+",
        "Home,injury,1 2,",
        "Home,block,push push,",
        "Home,block,skull skull,",
    ) == [([0, 1, 2], steps, True), ([3], steps, True), ([4], steps, False)]


def test_a_reroll_is_no_further_step():
    rows = ("Home,dodge,1,3+,", "Home,loner,5,4+,", "Home,dodge,4,3+,yes", "Away,rush,1,2+,")
    assert plays_of(*rows, header="coach,kind,dice,target,reroll") == [
        ([0, 1, 2], "dodge 3+", True),
        ([3], "rush 2+", False),
    ]


def check(match, most):
    analysis = luckstats.score(match)
    swings = [record["swing"] for record in luckstats.to_records(analysis)]
    plays = luckstats.to_json(analysis)["plays"]
    places = [place for play in plays for place in play["rolls"]]
    assert places == sorted(set(places))
    in_turns = {i for i in analysis.stakes.rolls if match.rolls[i].position.active is not None}
    assert in_turns <= set(places)
    for play in plays:
        bounces = [
            stake.swing
            for stake in analysis.stakes.throws
            if stake.kind in ("bounce", "throw_in") and stake.place - 1 in play["rolls"]
        ]
        own = [swings[place] or 0 for place in play["rolls"]]
        assert play["swing"] == pytest.approx(sum(own) + sum(bounces))
    typed = Counter((p["steps"], p["rerolls"], p["chance"], p["bare"]) for p in plays)
    for steps, rerolls, chance, bare in sorted(typed, key=lambda each: -len(each[0]))[:most]:
        asked = cli("odds", steps, "--rerolls", rerolls, "--edition", match.edition, "--json")
        answer = json.loads(asked.stdout)
        assert (answer["chance"], answer["bare"]) == (chance, bare), steps


def test_odds_gives_a_simulated_matchs_plays():
    check(sample_match(), most=10)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "fumbbl/2016-1-failed-loner.gz",
        "fumbbl/2025-1-brawler.gz",
        "bb2/bb2-2.bbrz",
        "bb3/bb3-3.bbr",
    ],
)
def test_odds_gives_a_real_matchs_plays(name):
    check(real(name), most=None)
