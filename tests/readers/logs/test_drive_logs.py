import pytest

import luckstats
from luckstats.readers.logs.roll_log.writer import write
from tests.support.helpers import ROOT, SHARED, needs_shared


def listed(match):
    """Each roll as its owner (H or A), its chart, a star for a reroll, and its dice."""
    return [
        f"{'HA'[r.side]} {r.kind}{'*' if r.reroll else ''} {''.join(map(str, r.dice))}"
        for r in match.rolls
    ]


def split(text):
    return [roll.strip() for roll in text.replace("\n", ",").split(",") if roll.strip()]


def read(*lines, fixture="Riverside Herons @ Hilltop Foxes"):
    return luckstats.read("\n".join((fixture, *lines)).encode())


@needs_shared
def test_the_sources_own_game():
    match = luckstats.read(SHARED / "spec" / "nfl-dice-game.txt")
    assert listed(match) == split(
        """
        A play 43, A spare 2
        H play 23, H field_goal_45 5
        A play 41, A interception 6, A player_pick 33
        H play 22, H spare 6, H play* 33, H spare 4, H extra_point 31
        A play 66, A long_touchdown 4, A extra_point 56
        H play 62, H return 1, H extra_point 46, H two_point 36, H spare 3
        A play 14, A spare 4, A player_pick 51
        H play 61, H safety 2, H player_pick 32
        A play 41, A interception 3, A player_pick 44
        H play 42, H field_goal_30 6
        H play 12, H loose_ball 1, H defensive_return 3, H player_pick 56, A extra_point 12
        A play 35, A spare 3
        H play 51, H spare 6, H event 64, H roster_pick 54, H single_pick 4
        H play 31, H qb_pressure 2, H play* 56, H spare 3
        H play 21, H fumble 6, H player_pick 22
        A play 32
        A play 52, A spare 5
        A play 25, A serious_injury 1, A career 2, A roster_pick 16
        H play 42, H field_goal_30 1
        A play 55, A extra_point 36
        H play 41, H play* 31, H qb_pressure 5, H interception 4, H player_pick 55
        A play 51, A event 52, A long_touchdown 3, A extra_point 11
        A play 12, A loose_ball 3, A defensive_return 1, A play* 65
        """
    )
    sides = luckstats.score(match).sides
    assert sum(sum(side.overall.d6.counts) for side in sides) == 119
    assert [side.actions.kinds["play"].rolls for side in sides] == [14, 13]
    assert [(e.what, e.count) for e in match.not_counted] == [
        ("Plays written without their dice, in quarter 4", 8)
    ]
    assert (match.format, "Patriots" in match.sides[0].team, match.sides[0].score) == (
        "drive-log",
        True,
        27,
    )
    assert luckstats.score(luckstats.read(write(match).encode())).sides == sides


def test_our_own_sample():
    match = luckstats.read(ROOT / "replays" / "made-up-drive-log.txt")
    assert listed(match) == split(
        """
        A play 35
        H play 44, H spare 2, H extra_point 52
        A play 23, A field_goal_45 2
        H play 16, H player_pick 24
        A play 66, A long_touchdown 5, A two_point 42
        H play 55, H play* 41, H interception 2, H player_pick 33
        A play 52
        A play 61, A safety 2, A player_pick 11
        H play 12, H loose_ball 4, H defensive_return 2, H player_pick 61, A extra_point 33
        A play 51, A event 53
        A play 32, A field_goal_40 1, A field_goal_40* 6
        H play 24, H injury 5, H roster_pick 31
        A play 63
        """
    )
    assert (match.not_counted, [side.score for side in match.sides]) == ((), [9, 18])


@pytest.mark.parametrize(
    ("lines", "rolls"),
    [
        (["Foxes (pass to WR2: 4-5, a 4-4 would have scored) 40yds"], "H play 45"),
        (["HF (hand-off, rolled a 2-2, PAT 1-4) TD"], "H play 22, H extra_point 14"),
        (
            ["RIV (throws 3-3 TD, rolls 5-6 for 2 points) TD, they lead 6-3"],
            "A play 33, A two_point 56",
        ),
        (
            ["RIV (rolls 3-3 TD, EP 4-4, onside kick, rolls 1-3)"],
            "A play 33, A extra_point 44, A onside_kick 13",
        ),
        (
            ["RIV (rolls 1-2-1-1, rolls 2-2) INT", "HIL (extra point, rolls 6-5) TD"],
            "A play 12, A loose_ball 1, A defensive_return 1, A player_pick 22, H extra_point 65",
        ),
        (["RIV (rolls 6-2-5, no return, rolls 3-4)"], "A play 62, A return 5, A play 34"),
        (["RIV (rolls 4 3)", "HIL (rolls 3, 5)"], "A play 43, H play 35"),
        (["RIV (rolls a 4 and a 3; they are now 3-1 in the series)"], "A play 43"),
        (["RIV (rolls 2-3, rolls 4, 3 points)"], "A play 23, A field_goal_45 4"),
        (["RIV (rolls 4-4) TD, EP 3-6"], "A play 44, A extra_point 36"),
        (["RIV (rolls 4-4, challenged, so must reroll 3-5)"], "A play 44, A play* 35"),
        (["HIL win the toss (roll 2)", "RIV (having lost the toss, rolls 4-3)"], "A play 43"),
        (["RIV (rolls 5-5) TD", "HIL (rolls 3-4) 25yds"], "A play 55, H play 34"),
        (
            ["RIV (rolls 4-3) 30yds", "Half: RIV 0 HIL 0", "HIL (rolls 6-1, rolls 3, safety)"],
            "A play 43, H play 61, H safety 3",
        ),
    ],
)
def test_other_wording(lines, rolls):
    assert listed(read(*lines)) == split(rolls)


def test_the_quarter_decides_a_safety():
    drive = "HIL (rolls 6-1-2)"
    match = read(drive, "1st: RIV 0 HIL 0", drive)
    assert [roll.outcome for roll in match.rolls if roll.kind == "safety"] == ["play_on", "safety"]


def test_an_unclear_die_is_pooled_and_mentioned():
    match = read("HIL (rolls 3-5, then rolls 4 for luck)")
    assert listed(match) == ["H play 35", "H spare 4"]
    assert [("unclear" in entry.what, entry.count) for entry in match.not_counted] == [(True, 1)]


def test_numbers_that_may_be_dice_are_listed():
    (entry,) = read("HIL (rolls 3-5) 30yds, 4-2 next").not_counted
    assert ("may be dice" in entry.what, entry.count) == (True, 2)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["HIL (rolls 3-7)"], "line 2: a six-sided die cannot show 7"),
        (["ZZZ (rolls 3-4)"], "which team"),
    ],
)
def test_bad_drive_logs(lines, cause):
    with pytest.raises(luckstats.ReadError, match=cause):
        read(*lines)
