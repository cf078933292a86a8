"""A conceded match says so, wherever its result is shown."""

from dataclasses import replace

import pytest

import luckstats
from luckstats.luck.match.reasons import Change, large_moves
from luckstats.luck.stakes import Outlook
from luckstats.model import Concession
from luckstats.report import chat, terminal
from luckstats.report.card.layout import card_layout
from luckstats.report.digest.text import match_summary
from luckstats.report.match import story
from luckstats.report.sentences import Narrator
from tests.support.helpers import (
    needs_shared,
    real,
    sample_analysis,
    sample_match,
    slow_but,
)


@pytest.mark.parametrize("notices", slow_but([(), ("A newer game.",)], ()))
def test_every_output_says_who_conceded(notices):
    match = sample_match()
    events = (*match.events, Concession(side=1, after=len(match.rolls)))
    analysis = luckstats.score(replace(match, events=events, notices=notices))
    page = luckstats.render_report(analysis).decode()
    card = [shape.get("text", "") for shape in card_layout(analysis).json()["shapes"]]
    for shown in (
        page[page.index("<title>") : page.index("</title>")],
        page[page.index('<header class="banner">') : page.index("</h1>")],
        next(filter(None, card)),
        terminal.summary(analysis),
        chat.match_message(analysis, None),
        match_summary(analysis).result,
    ):
        assert shown.count("Away Coach conceded") == 1
    assert "conceded" not in terminal.summary(sample_analysis())


@needs_shared
def test_the_story_ends_where_play_did():
    match = real("fumbbl/2016-3-conceded.gz")
    told, narrator = luckstats.score(match).story, Narrator(match)
    chart = story.timeline(told, narrator)
    assert chart["summary"].startswith("Coach 130 conceded on turn 6, level at 0\u20130, with ")
    assert chart["summary"].endswith("The game records it as 1\u20130 for Coach 160.")
    assert chart["turns"][-1]["text"].endswith("Coach 130 concedes.")
    assert story.drive_lines(told, narrator)[-1]["text"].endswith("when Coach 130 conceded.")


def test_time_does_not_run_out_in_a_match_that_stops_early():
    told = luckstats.score(sample_match()).story  # not the shared one, as this changes it
    last = replace(told.turns[-1], events=(), swing=0, outlook=Outlook(0.5, 0))
    for result, change in ((1.0, Change.TIME_RAN_OUT), (None, Change.UNKNOWN)):
        vars(told).update(turns=(*told.turns[:-1], last), result=result)
        assert large_moves(told)[-1].change == change
