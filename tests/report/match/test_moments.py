"""Moments, the chart's line, and the reasons for its moves."""

import re
from dataclasses import replace

import pytest

import luckstats
from luckstats.luck.match.moments import Occasion
from luckstats.luck.match.reasons import Change, large_moves
from luckstats.luck.match.story import Story
from luckstats.luck.stakes import Outlook, Stake
from luckstats.model import AWAY, HOME, Touchdown
from luckstats.report.match import between_turns, chances, moments, plays, reasons
from luckstats.report.match import story as story_tab
from luckstats.report.sentences import Narrator
from tests.support.helpers import needs_shared, real, slow_but
from tests.support.simulator.writers import simulated_analysis


def with_stakes(analysis, **changes):
    return Story(analysis.match, replace(analysis.stakes, **changes), analysis.plays)


def made_up(kind, turn, place, swing, roll=None):
    odds, ends = {"up": 0.5, "down": 0.5}, {"up": 0.5 + swing, "down": 0.5 - swing}
    return Stake(kind, "", HOME, roll, turn, place, "up", odds, ends, 0.5, 0.0, 0.0)


def moment_of(analysis, index):
    return next(m for m in analysis.story.moments if analysis.match.rolls[index] in m.rolls)


@pytest.mark.parametrize("seed", slow_but(range(3), 0, 1))
def test_each_stake_is_in_one_moment_and_a_play_is_whole(seed):
    analysis = simulated_analysis(seed)
    found = analysis.story.moments
    told = sorted(id(stake) for moment in found for stake in moment.stakes)
    assert told == sorted(map(id, analysis.stakes.throws))
    of_plays = [moment for moment in found if moment.play]
    assert any(len({roll.kind for roll in moment.rolls}) > 3 for moment in of_plays)
    for moment in of_plays:
        assert moment.rolls == moment.play.rolls
        assert moment.swing == pytest.approx(moment.play.swing)


@pytest.mark.parametrize("seed", slow_but(range(3), 0, 1))
def test_a_moments_ends_are_its_swing_apart_and_on_the_drawn_line(seed):
    story = simulated_analysis(seed).story
    drawn = story_tab.timeline(story, Narrator(story.match))["chances"]
    for moment in story_tab.told_moments(story):
        start, end = moment.start.win_chance, moment.end.win_chance
        assert end - start == pytest.approx(moment.swing)
        column = [1 - y / 100 for x, y in drawn if moment.turn <= x <= moment.turn + 1]
        assert pytest.approx(start) in column
        assert pytest.approx(end) in column


def test_after_a_turnover_a_moment_ends_where_the_chart_goes_on_from():
    story = simulated_analysis(0).story
    lasts = [(turn, turn.moments[-1]) for turn in story.turns if turn.moments]
    ended = [(turn, m) for turn, m in lasts if m.play and any(r.turnover for r in m.rolls)]
    assert ended
    for turn, moment in ended:
        if 0 <= turn.chance_after - moment.swing <= 1:
            assert moment.end.win_chance == pytest.approx(turn.chance_after)


def test_a_kickoffs_dice_are_one_moment_and_a_bounce_goes_with_its_play():
    analysis = simulated_analysis(0)
    match, first = analysis.match, analysis.plays[0]
    second = match.drives[1]
    kick, before = second.kickoff.after, match.turns.index(second.turns[0]) - 1
    at = sum(turn.after <= first.rolls[0].index for turn in match.turns) - 1
    throws = (
        made_up(first.rolls[0].kind, at, first.rolls[0].index, 0.01, first.rolls[0]),
        made_up("bounce", at, first.rolls[-1].index + 1, 0.2),
        made_up("coin_toss", before, kick, 0.05),
        made_up("kickoff", before, kick, -0.1),
        made_up("kickoff", before, second.turns[0].after, -0.2),
    )
    story = with_stakes(analysis, throws=throws)
    assert [(m.occasion, round(m.swing, 2)) for m in story.moments] == [
        (Occasion.KICKOFF, -0.3),
        (Occasion.PLAY, 0.21),
        (Occasion.TOSS, 0.05),
    ]
    assert [drive.swing for drive in story.drives[:2]] == pytest.approx([0.21, -0.25])
    kickoff, bounce, _ = moments.decisive(story, Narrator(match))
    assert kickoff["when"] == f"Kickoff before turn {second.turns[0].turn}"
    assert kickoff["gain"]["coach"] == "Away Coach"
    told = bounce["told"].sequel
    assert "The bounce went Home Coach's way." in told or "the loose ball ran" in told


@pytest.mark.parametrize("costly", [True, False])
def test_a_reroll_that_worked_but_cost_its_side_says_so(costly):
    analysis = simulated_analysis(1)
    failed, _ = next(
        each.rolls
        for each in analysis.plays
        if [(roll.outcome, roll.reroll) for roll in each.rolls]
        == [("failed", False), ("passed", True)]
    )
    swing = -0.1 if costly == (failed.side == HOME) else 0.1
    story = with_stakes(analysis, throws=(made_up(failed.kind, 0, failed.index, swing, failed),))
    said = plays.moment_sentence(analysis, story.moments[0])
    assert bool(re.search("It still counts against .*: it took a reroll", said)) == costly


@pytest.mark.parametrize(
    ("side", "before", "after", "words"),
    [
        (HOME, (0, 0.92), (0.1, 0.9), "chances: win 0% to 10%, draw 92% to 90%, loss 8% to 0%"),
        (AWAY, (0.7, 0.3), (0, 1), "chances: draw 30% to 100%, loss 70% to 0%"),
        (AWAY, (0.4, 0.2), (0.3, 0.2), "win chance: 50% to 60%"),
        (HOME, (0.464, 0), (0.556, 0), "win chance: 47% to 56%"),  # 9 apart, as the swing is
    ],
)
def test_win_draw_and_loss_are_given_where_it_turns_on_a_draw(side, before, after, words):
    assert chances.change(side, Outlook(*before), Outlook(*after)) == words


def test_a_large_move_is_put_down_to_the_dice_or_to_a_touchdown():
    analysis = simulated_analysis(0)
    match, turns = analysis.match, analysis.story.turns
    at, scored = next(
        (at, e) for at, turn in enumerate(turns) for e in turn.events if isinstance(e, Touchdown)
    )
    gain = 0.3 if scored.side == HOME else -0.3

    def reason(step, throws=()):
        outlooks = tuple(Outlook(0.5 + step * (n > at), 0) for n in range(len(turns)))
        story = with_stakes(analysis, start=0.5, outlooks=outlooks, throws=throws)
        move = large_moves(story)[0]
        assert move.turn == at
        return move.change, reasons.reason(story, move, Narrator(match))

    assert reason(gain)[0] == Change.TOUCHDOWN
    assert reason(-gain)[0] == Change.SCORED_TOO_SOON
    own_kick = made_up("kickoff", at, match.turns[at + 1].after, gain)
    assert reason(gain, (own_kick,))[0] == Change.TOUCHDOWN
    kick = made_up("kickoff", at, match.turns[at + 1].after, -gain)
    change, words = reason(-gain, (kick,))
    assert change is None
    scorer, other = (Narrator(match).coach(side) for side in (scored.side, 1 - scored.side))
    assert words.startswith(
        f"{scorer} scored, and yet their chance fell. "
        f"Dice, worth 30% to {other}: the kickoff that followed"
    )


def test_a_winners_low_point_at_the_kickoff_is_no_comeback():
    analysis = next(each for each in map(simulated_analysis, range(9)) if each.story.result == 1)
    turns = analysis.match.turns

    def summary(lowest):
        outlooks = tuple(Outlook(0.3 if n == lowest else 0.6, 0) for n in range(len(turns)))
        story = with_stakes(analysis, outlooks=outlooks)
        return story_tab.timeline(story, Narrator(analysis.match))["summary"]

    assert summary(0).endswith("began as the underdog, with a win chance of 30%, and won.")
    assert summary(4).endswith(f"down to a win chance of 30% on turn {turns[4].turn}, and won.")


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "index", "words"),
    [
        ("season/029.gz", 298, "was wrestled down."),
        ("bb2/bb2-3.bbrz", 17, "was wrestled down."),
        ("bb3/bb3-1.bbr", 59, "was knocked down."),
    ],
)
def test_a_carrier_who_loses_the_ball_to_a_block_is_sacked(name, index, words):
    analysis = luckstats.score(real(name))
    moment = moment_of(analysis, index)
    said = plays.moment_sentence(analysis, moment)
    assert "A sack: " in said
    assert words in said
    shown = moments.moment_view(moment, Narrator(analysis.match))
    assert "Sack" in [throw["outcome"] for throw in shown["throws"]]


@needs_shared
@pytest.mark.slow
def test_a_turnover_that_ends_the_half_leads_to_the_next_turns_start():
    analysis = luckstats.score(real("bb3/bb3-1.bbr"))
    moment = moment_of(analysis, 180)
    turn = analysis.story.turns[moment.turn]
    later = sum(each.swing for each in turn.moments[turn.moments.index(moment) + 1 :])
    assert moment.end.win_chance + later == pytest.approx(turn.chance_after)


@needs_shared
@pytest.mark.slow
def test_a_fouls_double_says_that_the_fouler_was_sent_off():
    analysis = luckstats.score(real("season/097.gz"))
    said = plays.moment_sentence(analysis, moment_of(analysis, 27))
    assert "It was a double, so the referee saw the foul, and #16 " in said
    assert " was sent off." in said


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"),
    [("training/013.gz", "It left 7 of Coach T073's players"), ("fumbbl/2020-1.gz", "It left ")],
)
def test_a_pitch_invasion_says_how_many_it_stunned(name, words):
    match = real(name)
    drive = next(d for d in match.drives if between_turns.table_result(d) == "Pitch Invasion")
    assert next(between_turns.after_the_kickoff(Narrator(match), drive, None)).startswith(words)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "index", "words"),
    [
        ("season/005.gz", 110, "was knocked down. But #9 Banksy went down too."),
        ("fumbbl/2016-1-failed-loner.gz", 135, "ended the turn. Earlier in the play: a sack: #10 "),
        ("season/010.gz", 351, "The die said 6: an interception."),
        ("season/011.gz", 8, "#14 Helmut Wulf attacked #13 Jen with a weapon"),
        ("season/113.gz", 66, "#2 New wolf was hit by a bomb"),
        ("season/115.gz", 211, "For Coach 365, #5 el pequeno verde needed 6+ to catch the bounc"),
        ("training/026.gz", 20, "The injury roll was a double"),
        ("training/033.gz", 119, "The bounce was dropped too, and that ended the turn."),
        ("season/002.gz", 232, "Coach 036 got to their own kick first"),
    ],
)
def test_a_moment_says_what_a_coach_saw(name, index, words):
    analysis = luckstats.score(real(name))
    assert words in plays.moment_sentence(analysis, moment_of(analysis, index))


@needs_shared
@pytest.mark.slow
def test_a_foul_that_helped_is_named_for_its_harm_and_not_for_the_referee():
    analysis = luckstats.score(real("fumbbl/2025-2-old-pro.gz"))
    foul = next(roll for roll in analysis.match.rolls if roll.cause == "foul" and roll.turn == 12)
    said = plays.in_brief(Narrator(analysis.match), moment_of(analysis, foul.index))
    assert said.endswith(("(a KO)", "(a casualty)"))


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "half", "turns", "gainer", "change"),
    [
        ("bb2/bb2-5.bbrz", 1, (8, 7), HOME, Change.NO_EASY_SCORE),
        ("season/012.gz", 2, (2, 2), AWAY, Change.GOT_THE_BALL),
        ("season/001.gz", 1, (6, 7), HOME, Change.LOST_THE_BALL),
        ("bb2/bb2-4.bbrz", 2, (5, 4), AWAY, Change.LEFT_THE_BALL),
        ("bb2/bb2-4.bbrz", 2, (5, 4), HOME, Change.UNKNOWN),
        ("season/002.gz", 2, (7, 7), HOME, Change.NO_SACK),
        ("season/002.gz", 2, (1, 0), HOME, Change.GAINED_GROUND),
    ],
)
def test_a_move_without_dice_is_put_down_to_what_became_of_the_ball(
    name, half, turns, gainer, change
):
    analysis = luckstats.score(real(name))
    clocks = [(turn.position.half, turn.position.turns) for turn in analysis.match.turns]
    at, step = clocks.index((half, turns)), 0.3 if gainer == HOME else -0.3
    outlooks = tuple(Outlook(0.5 + step * (n > at), 0) for n in range(len(clocks)))
    story = with_stakes(analysis, start=0.5, outlooks=outlooks, throws=())
    move = large_moves(story)[0]
    assert (move.turn, move.change) == (at, change)
    said = reasons.reason(story, move, Narrator(story.match))
    assert said.startswith("We don't know") == (change == Change.UNKNOWN)


@needs_shared
@pytest.mark.slow
def test_overtimes_start_says_what_happened():
    story = luckstats.score(real("fumbbl/2016-4-overtime.gz")).story
    moves = story_tab.timeline(story, Narrator(story.match))["moves"]
    (text,) = [move["text"] for move in moves if "overtime" in move["text"]]
    assert text.startswith("It went to overtime at 1\u20131. Coach 113 won the toss, and received.")
