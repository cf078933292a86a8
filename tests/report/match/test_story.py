"""What a report says of a match: the answers, the story and the card, without a browser."""

import re
from dataclasses import replace

import pytest

import luckstats
from luckstats.games import packs
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.model import Touchdown
from luckstats.report import answers
from luckstats.report.card.layout import card_layout
from luckstats.report.match import box_score, method, plays
from luckstats.report.match.consequences import consequences
from luckstats.report.sentences import Narrator
from tests.support.helpers import (
    ROOT,
    SAMPLE,
    cli,
    log,
    needs_shared,
    process,
    real,
    real_names,
    sample_analysis,
    sample_match,
    slow_but,
)
from tests.support.simulator.writers import simulated_analysis


def scored(text):
    return luckstats.score(luckstats.read(text.encode()))


def card_words(analysis):
    shapes = card_layout(analysis).json()["shapes"]
    return " ".join(shape["text"] for shape in shapes if shape["shape"] == "text")


def test_the_terminal_says_what_the_dice_were_worth():
    stakes = luckstats.to_json(sample_analysis())["stakes"]
    assert stakes["swing"] > 0.05
    said = f"The dice were worth about {stakes['swing']:.0%} of a win to Home Coach"
    assert cli("score", SAMPLE).stdout.split("\n\n")[1].startswith(said)


@pytest.mark.parametrize(
    ("swing", "words"),
    [(-0.237, "about 24% of a win"), (0.98, "about a whole win"), (1.3, "more than a whole win")],
)
def test_a_swing_in_words(swing, words):
    assert answers.wins(swing) == words


def test_a_log_and_an_old_archives_match_say_why_they_have_no_swing(tmp_path):
    (path := tmp_path / "game.csv").write_text(log("A,dodge,4,3+", "B,rush,1,2+"), "utf-8")
    assert "A log doesn't record how the game stood" in cli("score", path).stdout
    match = sample_match()
    rolls = tuple(replace(roll, position=None) for roll in match.rolls)
    old = luckstats.score(replace(match, rolls=rolls, events=tuple(match.touchdowns)))
    assert old.stakes is None
    assert b"when its replay is given again" in luckstats.render_report(old)


def test_the_page_names_as_many_matches_as_the_model_was_fitted_on():
    weights = (ROOT / "luckstats" / "luck" / "stakes" / "weights.toml").read_text("utf-8")
    assert answers.FITTED_ON.startswith(re.search(r"Fitted on (\d+ )", weights)[1])


@pytest.mark.parametrize("seed", slow_but(range(6), 0, 1))
def test_turns_and_drives_add_up_to_the_swing(seed):
    story = simulated_analysis(seed).story
    swings = [stake.swing for stake in story.stakes.throws]
    assert story.turns[-1].swing_so_far == pytest.approx(sum(swings))
    assert sum(drive.swing for drive in story.drives) == pytest.approx(sum(swings))
    home, away = (side.score for side in story.match.sides)
    assert story.turns[-1].chance_after == (0.5 if home == away else home > away)
    marked = [e for turn in story.turns for e in turn.events if isinstance(e, Touchdown)]
    assert len(marked) == home + away


@needs_shared
@pytest.mark.slow
def test_poor_blocks_are_counted():
    analysis = luckstats.score(real("bb3/bb3-6.bbr"))
    assert box_score.poor_blocks(analysis.sides) == (
        "Blocks on one die or uphill: 15 of 31 for Coach 1, and 2 of 53 for Coach 2."
    )


@needs_shared
@pytest.mark.slow
def test_a_comebacks_moments_lead_to_its_touchdown():
    analysis = luckstats.score(real("bb3/bb3-8.bbr"))
    told = " ".join(plays.moment_sentence(analysis, one) for one in analysis.story.moments[:6])
    assert "scored a touchdown for Coach 1" in told


@needs_shared
@pytest.mark.slow
def test_a_failed_rush_on_the_line_is_told_in_full():
    analysis = luckstats.score(real("bb3/bb3-1.bbr"))
    assert plays.moment_sentence(analysis, analysis.story.moments[0]).startswith(
        "Turn 8, Coach 1: Ball carrier #5 Player 5 needed 2+ to rush and score (83%). The die "
        "said 1, and the reroll 1: a fall. The ball came loose, and the turn was over. "
        "The half ended on it. Worth "
    )


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", real_names("bb2", "bb3", "fumbbl"))
def test_every_real_play_can_be_told_and_damage_names_its_cause(name):
    analysis = luckstats.score(real(name))
    for one in analysis.story.moments:
        said = plays.moment_sentence(analysis, one)
        assert not re.search(r"\bNone\b|, \.| \.\s|said [,.:]", said), said
    narrator = Narrator(analysis.match)
    for roll in analysis.match.rolls:
        if roll.kind in ("armour", "injury"):
            assert re.search("after|from|hands of|cause not recorded", narrator.who(roll))


@pytest.mark.parametrize("matches", slow_but([2, 6], 2))
def test_damage_from_a_failed_dodge_says_so(matches):
    narrators = [Narrator(simulated_analysis(seed).match) for seed in range(matches)]
    falls = [
        narrator.who(after)
        for narrator in narrators
        for before, after in zip(narrator.match.rolls, narrator.match.rolls[1:], strict=False)
        if (before.kind, before.outcome, after.kind) == ("dodge", "failed", "armour")
    ]
    assert falls
    assert all(re.fullmatch(r"on #\d+ .+, after a failed dodge", said) for said in falls)


def test_one_sentence_sets_risk_apart_from_dice():
    header = "coach,kind,dice,target,ended_turn"
    rows = ["A,dodge,6,4+,"] * 4 + ["B,rush,1,2+,yes"] * 6
    assert box_score.risk_sentence(scored(log(*rows, header=header)).sides) == (
        "With fair dice, A's risks would bring about 2 turnovers, and these dice brought 0; "
        "B's would bring about 1, and brought 6."
    )
    safe = scored(log("A,rush,6,2+,", "B,rush,1,2+,yes", header=header))
    assert box_score.risk_sentence(safe.sides) == (
        "With fair dice, A's risks would probably bring no turnover, and these dice brought 0; "
        "B's would probably bring none, and brought 1."
    )


def test_the_card_has_the_headline_and_the_win_chance_line():
    analysis = sample_analysis()
    words = card_words(analysis)
    assert f"{luckstats.to_json(analysis)['headline']} What the dice were worth is an" in words
    assert words.split().count("TD") == sum(side.score for side in analysis.match.sides)
    lines = [s["points"] for s in card_layout(analysis).json()["shapes"] if s["shape"] == "line"]
    heights = [y for _, y in max(lines, key=len)]
    assert len(heights) == len(analysis.match.turns) + 1
    assert heights[-1] == min(heights) < heights[0]  # home won, and is at the top


def test_a_solo_games_card_has_its_luck_and_its_dice():
    words = card_words(scored(log(*["A,dodge,6,4+"] * 5)))
    assert "A's dice leaned lucky Fair dice are this far out 1 time in 16." in words
    assert "0 1s 0 2s 0 3s 0 4s 0 5s 5 6s" in words


def test_a_blood_bowl_page_does_not_explain_plain_dice():
    assert "Plain dice" not in method.method_html(BLOOD_BOWL.sections)


def test_the_pages_method_is_the_manuals():
    manual = (ROOT / "docs" / "method.md").read_text("utf-8")
    chart_game = luckstats.read(ROOT / "replays" / f"simulated-{packs.bundled_names()[0]}.csv")
    shown = method.method_html(BLOOD_BOWL.sections) + method.method_html(chart_game.system.sections)
    shown += method.method_html((), plain=True, finding=True)
    assert set(re.findall("<h3>(.*?)</h3>", shown.unescape())) == set(
        re.findall("(?m)^## (.*)", manual)
    )
    assert not re.search(r"\*\*|\]\(|`|\|--|<!--|## ", shown.unescape())  # Markdown left unread


@pytest.mark.slow
def test_a_damaged_cache_of_templates_changes_no_page(tmp_path):
    def page():
        folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(tmp_path))
        assert process("report", SAMPLE, "-o", tmp_path / "page.html", env=folders).returncode == 0
        return (tmp_path / "page.html").read_bytes()

    first, kept = page(), list(tmp_path.rglob("*.cache"))
    assert kept
    for file in kept[::2]:
        file.write_bytes(file.read_bytes()[:20])
    assert page() == first


@pytest.mark.parametrize(
    "row",
    ["A,dodge,4,3+", "A,block,push,", "A,kickoff,3 4,", "A,injury,1 1,", "A,armour,6 6,9+"],
)
@pytest.mark.parametrize("others", [(), ("B,rush,2,2+",)])
def test_a_log_with_nothing_to_tell_still_gets_a_page_and_a_card(row, others):
    analysis = scored(log(row, *others))
    assert b"Box score" in luckstats.render_report(analysis)
    assert "Too few" in card_words(analysis)


@needs_shared
@pytest.mark.slow
def test_a_foul_that_ended_the_turn_says_why():
    match = real("fumbbl/2025-2-old-pro.gz")
    foul = [roll for roll in match.rolls if roll.cause == "foul" and roll.turn == 12]
    assert list(consequences(Narrator(match), foul))[-1] == (
        "The injury roll was a double, so the referee saw the foul, and that ended the turn."
    )
