"""What the Story tab counts is what it marks and links to."""

import pytest

import luckstats
from luckstats.luck.match.box import risks_without_reroll
from luckstats.model import Departure, IfFailed
from luckstats.report.match import story
from luckstats.report.sentences import Narrator
from tests.support.helpers import needs_shared, real, slow_but


@needs_shared
@pytest.mark.parametrize(
    "name", slow_but(["bb3/bb3-1.bbr", "season/080.gz", "season/033.gz"], "season/080.gz")
)
def test_the_chart_marks_every_turnover_and_removal(name):
    """The last two have one at the opening kickoff, before any turn."""
    analysis = luckstats.score(match := real(name))
    turns = story.timeline(analysis.story, Narrator(match))["turns"]
    for luck in analysis.sides:
        marks = [mark for turn in turns for mark in turn["marks"][luck.side]]
        assert marks.count("turnover") == luck.box.turnovers.count
        assert marks.count("removal") == sum(
            e.side == luck.side for e in match.events_of(Departure)
        )


@needs_shared
def test_pro_is_a_reroll_in_hand_whether_or_not_it_is_used():
    match = real("fumbbl/2016-5-diving-tackle.gz")
    bare = risks_without_reroll(match, 1)
    uncovered = [
        roll
        for roll in match.rolls
        if roll.side == 1 and not roll.reroll
        if roll.if_failed in (IfFailed.TURNOVER, IfFailed.PRO_OR_BRAWLER)
    ]
    with_pro = [
        roll
        for roll in uncovered
        if "pro" in roll.position.piece(roll.player).skills
        and not roll.position.has_used(roll.player, "pro")
    ]
    rerolled = {roll.replaces for roll in match.rolls}
    assert {roll.index in rerolled for roll in with_pro} == {True, False}
    assert bare == [roll for roll in uncovered if roll not in with_pro]
    assert luckstats.score(match).sides[1].risk.without_reroll == len(bare)


def test_markers_in_neighbouring_turns_take_different_rows():
    assert story.marker_rows([10, 11, 12, 13, 30], 32) == [1, 2, 3, 1, 1]
    assert story.marker_rows([3, 3, 4], 8) == [1, 2, 1]
