"""A moment's whole play and its ending, the pitch drawing, and a review's words."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import luckstats
from luckstats.games.blood_bowl.plays import Step
from luckstats.luck.review import Point, PointKind, Praise, PraiseKind, Review
from luckstats.model import AWAY, HOME, BallMove, Flight, Move, MoveType, Square
from luckstats.report import html
from luckstats.report.match import attempts, endings, moments, pitch, plays, review
from luckstats.report.sentences import Narrator
from tests.support.helpers import needs_shared, real
from tests.support.simulator.writers import simulated_analysis


def whole_play(*rows):
    text = "\n".join(("coach,player,turn,kind,dice,target", *rows, "Away,Cy,1,rush,2,2+"))
    return attempts.whole_play(luckstats.score(luckstats.read(text.encode())).plays[0])


def test_a_play_is_told_whole_with_its_chance():
    rows = ("Home,Ann,1,pickup,3,3+", "Home,Ann,1,rush,2,2+", "Home,Ann,1,rush,6,2+")
    assert whole_play(*rows) == "Pickup and two rushes: a 46% play, and it came off."  # 50/108
    assert whole_play(rows[0]) == ""


def test_a_failed_plays_chance_is_not_passed_off_as_the_plans():
    assert whole_play("Home,Ann,1,dodge,4,4+", "Home,Ann,1,pickup,1,6+") == (
        "Dodge, then a failed pickup. Just those rolls were an 8% chance, "
        "whatever else was planned."
    )


@pytest.mark.parametrize(
    ("side", "score", "words"),
    [
        (AWAY, (1, 0), "0\u20131 down"),
        (HOME, (1, 0), "1\u20130 up"),
        (AWAY, (2, 2), "level at 2\u20132"),
    ],
)
def test_a_score_beside_a_coach_is_from_their_side(side, score, words):
    assert endings.score_for(side, score) == words


def test_paths_follow_each_player_and_the_ball():
    a, b, c, edge = Square(3, 2), Square(4, 1), Square(5, 1), Square(5, 0)
    position = simulated_analysis(0).match.turns[0].position
    events = [
        Move(side=HOME, after=0, player="1", how=MoveType.STAND_UP, start=a, to=a),
        Move(side=HOME, after=0, player="1", start=a, to=b),
        Move(side=AWAY, after=1, player="2", how=MoveType.PUSH, start=edge, to=None),
        Move(side=HOME, after=1, player="1", start=b, to=c),
        BallMove(side=HOME, after=2, how=Flight.PASS, start=c, to=a, position=position),
    ]
    assert pitch.paths_of(events) == [
        ("home", [a, b, c]),
        ("away", [edge, (5, -1)]),
        ("pass", [c, a]),
    ]


def test_every_plays_drawing_has_its_rolls_on_a_path_and_all_in_view():
    analysis = simulated_analysis(0)
    narrator, failures = Narrator(analysis.match), 0
    for moment in (each for each in analysis.story.moments if each.play):
        drawn = moments.moment_view(moment, narrator)["pitch"]
        left, top, width, height = map(float, drawn["view_box"].split())
        points = {
            tuple(map(int, point.split(",")))
            for path in drawn["paths"]
            for point in path["points"].split()
        }
        assert all(
            left <= x <= left + width + 0.01 and top <= y <= top + height + 0.01 for x, y in points
        )
        for roll in moment.play.needed:
            if roll.kind in ("dodge", "rush") and not any(r.faces for r in moment.rolls):
                assert roll.position.piece(roll.player).square in points
        crosses = [mark for mark in drawn["marks"] if mark.style == "failed"]
        assert len(crosses) == len(moment.play.failed)
        failures += len(crosses)
    assert failures


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "turn", "words"),
    [
        ("season/057.gz", 16, "The match ended on it: Coach 312 lost 0\u20131."),
        ("season/035.gz", 16, "luck for Coach 334: the earlier rolls gained more than"),
        ("season/029.gz", 14, "it took a reroll, it left the blocker on the ground"),
        ("bb2/bb2-1.bbrz", 10, "Pass and catch: a 69% play, and it came off."),
        ("bb2/bb2-1.bbrz", 10, "Touchdown: #3 "),
        ("bb3/bb3-1.bbr", 8, "The half ended on it."),
        ("bb3/bb3-1.bbr", 3, "Coach 2's #9 Player 24 ended up with the ball."),
    ],
)
def test_a_moment_says_how_it_ended(name, turn, words):
    analysis = luckstats.score(real(name))
    moment = next(m for m in analysis.story.moments if m.play and m.play.turn == turn)
    assert words in plays.moment_sentence(analysis, moment)


def a_point(kind, roll):
    here = roll.position.piece(roll.player).square
    mates = [p.player for p in roll.position.pieces if p.square and p.side == roll.side]
    return Point(
        side=roll.side,
        turn=roll.turn,
        kind=kind,
        position=roll.position,
        at_stake=0.1,
        rolls=(roll.index,),
        player=roll.player,
        path=(Square(1, 1), here),
        better_path=(Square(1, 1), Square(2, 1), here),
        needs=(Step("dodge", 3), Step("rush", 2), Step("dodge", 3)),
        better_needs=(Step("dodge", 4),),
        chance=0.5,
        better_chance=0.75,
        others=tuple(mates[:4]),
        rerolls=2,
        dice=(1, 2),
        knockdown=(1 / 3, 5 / 9),
    )


@pytest.mark.parametrize("kind", PointKind)
def test_a_point_asks_and_reads_the_same_however_the_die_fell(kind):
    match = simulated_analysis(0).match
    roll = next(each for each in match.rolls if each.kind == "dodge" and each.outcome == "failed")
    passed = replace(roll, dice=(6,), outcome="passed", result="", turnover=False)
    other = replace(match, rolls=tuple(passed if each is roll else each for each in match.rolls))
    said = review.text(a_point(kind, roll), Narrator(match))
    assert said.endswith("?")
    assert said == review.text(a_point(kind, passed), Narrator(other))


@pytest.mark.parametrize(("turn", "saved"), [(7, True), (8, False)])
def test_no_reroll_is_being_saved_in_a_halfs_last_turn(turn, saved):
    match = simulated_analysis(0).match
    point = a_point(PointKind.REROLL_KEPT, next(r for r in match.rolls if r.kind == "dodge"))
    point = replace(point, position=point.position._replace(turns=(turn, turn)))
    assert ("being saved" in review.text(point, Narrator(match))) == saved


def test_a_review_draws_both_routes_and_tells_a_clean_game_so():
    match = simulated_analysis(0).match
    roll = next(each for each in match.rolls if each.kind == "dodge" and each.side == HOME)
    praise = Praise(side=AWAY, kind=PraiseKind.STRONG_BLOCKS, count=30, out_of=32)
    found = Review(points=(a_point(PointKind.SAFER_ROUTE, roll),), well_done=(None, praise))
    page = html.render("review_points.html", second_look=review.sides(found, Narrator(match)))
    home, away = page.split('class="reviewed away"')
    assert "needed two 3+ dodges and a 2+ rush: 50%, counting any reroll." in home
    assert "Another way to the same square needed a 4+ dodge: 75%." in home
    assert '<g class="way better"><polyline points="1,1 2,1 ' in home
    assert f'href="#review?at=roll-{roll.index}"' in home
    assert "A clean game" in away
    assert "A clean game" not in home
    assert "30 of 32 blocks" in away


@needs_shared
@pytest.mark.parametrize(("tab", "cards"), [("moments", "#decisive"), ("review", "#second-look")])
def test_a_card_fits_a_phone_and_opens_the_step_through(report, tab, cards):
    page = report(real("bb3/bb3-5.bbr"), tab=tab, width=380)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    card = page.locator(f"{cards} .play", has=page.locator(".way")).first
    assert card.locator(".shirt").first.bounding_box()["height"] >= 8
    turn = re.search(r"Turn \d+", card.locator("header").inner_text())[0]
    card.get_by_role("link", name="Watch it").click()
    expect(page.locator("#steps")).to_be_in_viewport()
    expect(page.locator("#steps")).to_contain_text(
        re.compile(rf"{turn.lower()}(?!\d)"), use_inner_text=True
    )


@needs_shared
def test_a_phone_shows_the_way_to_the_points_and_back_returns_to_the_card(report):
    page = report(real("bb3/bb3-5.bbr"), width=380)
    page.get_by_role("tab", name="Review").click()
    expect(page.locator("#to-second-look")).to_be_in_viewport()
    page.keyboard.press("ArrowRight")
    page.wait_for_url(re.compile("at="))
    page.locator("#to-second-look").click()
    expect(page.locator("#second-look h3")).to_be_in_viewport()
    link = page.locator("#second-look").get_by_role("link", name="Watch it").last
    link.press("Enter")
    expect(page.locator("#steps")).to_be_focused()
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


@needs_shared
def test_enter_on_the_charts_slider_opens_that_turn(report):
    page = report(real("bb3/bb3-5.bbr"))
    for key in ("Home", "ArrowRight", "Enter"):
        page.locator("#timeline input").press(key)
    expect(page.locator("#steps")).to_have_attribute("data-place", "turn-1")
