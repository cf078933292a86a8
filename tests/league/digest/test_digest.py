"""`digest`, on small sites of simulated matches."""

import io
import re
from pathlib import Path

import pytest
from matplotlib.image import imread

import luckstats
from luckstats.league.digest.rounds import digest_of, read_round
from luckstats.luck.season.standings import Standing
from luckstats.report import answers
from luckstats.report.digest import text as words
from luckstats.report.digest.picture import digest_layout
from luckstats.report.digest.text import Digest, DivisionSummary, MatchSummary, RoundMoment
from luckstats.report.match.plays import moment_sentence
from tests.support import stand_ins
from tests.support.digests import add, build, texts
from tests.support.helpers import cli, figures, log
from tests.support.stand_ins import TOKEN, Discord, Reply

services = stand_ins.services
pytestmark = pytest.mark.usefixtures("services")


@pytest.mark.slow
def test_a_round_has_its_results_swings_moment_and_the_standings_of_its_day():
    first = [add("Top/1", 1, "A", "B"), add("Top/1", 8, "C", "D")]
    add("Top/2", 3, "B", "C")
    add("Low/1", 5, "E", "F")
    build()
    text = cli("digest", "site", "--round", "1", "--division", "top").stdout
    assert text == Path("reports/digest-round-1-top.txt").read_text("utf-8")
    assert text.startswith("**Test League: Round 1**\n")
    assert imread("reports/digest-round-1-top.png").shape[1] == 1200
    drawn = texts(digest_of(read_round(Path("site"), "1", "top")))
    for file, result in zip(first, ("A 2-1 B", "C 0-0 D"), strict=True):
        swing = figures(file)["stakes"]["swing"]
        said = f"{abs(swing):.0%} of a win to {result[0 if swing > 0 else -1]}"
        assert (f"{result}: about {said}\n" in text, f"About {said}" in drawn) == (True, True)
    table = re.findall(r"^(\d)\w\w (\w): (\d) point", text, re.MULTILINE)
    assert (table[0], table[3], len(table)) == (("1", "A", "3"), ("4", "B", "0"), 4)
    analyses = [luckstats.score(luckstats.read(file)) for file in first]
    plays = [(analysis, each) for analysis in analyses for each in analysis.story.moments]
    assert moment_sentence(*max(plays, key=lambda pair: abs(pair[1].swing))) in text

    last = cli("digest", "site").stdout
    assert ("B 0-2 C: " in last, "1st C: 4 points" in last, "A 2-1" in last) == (True, True, False)
    assert "E 0-1 F: " in cli("digest", "site", "--round", "1").stdout
    for option, choices in (("--round", "1, 2"), ("--division", "Low, Top")):
        result = cli("digest", "site", option, "none such")
        assert (result.exit_code, f"the site has {choices}" in result.stderr) == (1, True)


@pytest.mark.slow
def test_a_round_is_posted_once_and_again_when_it_has_gained_a_match(services):
    discord = services.discord
    add("Top/1", 1, "@everyone", "[a](https://b.example)")
    build()
    discord.faults[Discord.PATH] = [Reply(status=400)]
    assert cli("digest", "site", "--discord").exit_code == 1
    picture = Path("reports/digest-round-1.png").read_bytes()
    results = [cli("digest", "site", "--discord") for _ in range(2)]
    (message,) = discord.messages
    assert (message["content"], message["file"]) == (results[0].stdout.strip(), picture)
    assert ("@everyone" in message["content"], "[a](" in message["content"]) == (False, False)
    assert imread(io.BytesIO(picture)).std() > 0

    add("Top/1", 2, "C", "D")
    build()
    cli("digest", "site", "--discord")
    assert len(discord.messages) == 2
    files = (path for path in Path().rglob("*") if path.is_file())
    assert not any(TOKEN.encode() in path.read_bytes() for path in files)


def test_logs_with_no_rounds_or_scores_get_their_verdicts():
    Path("in").mkdir()
    Path("in/a.csv").write_text(log(*["A,dodge,6,4", "B,dodge,1,4"] * 9), "utf-8")
    Path("in/b.csv").write_text(log(*["C,dodge,6,4"] * 9), "utf-8")
    build("")
    assert cli("digest", "site").stdout.splitlines() == [
        "**League luck: Latest matches**",
        "",
        "**Results, and what the dice were worth**",
        "A v B: no estimate. The dice favoured A",
        "C: no estimate. C's dice were lucky",
    ]


@pytest.mark.parametrize(
    ("divisions", "matches"),
    [(1, 12), pytest.param(1, 500, marks=pytest.mark.slow), (4, 6), (150, 2)],
)
@pytest.mark.parametrize("name", ["Coach", "\N{GAME DIE}@" * 18], ids=["plain", "worst"])
def test_any_round_fits_one_message_and_says_what_it_leaves_out(divisions, matches, name):
    played = [
        MatchSummary((f"{name}{at}", name), "1-0", at / 1000, 0, f"about 1% of a win to {name}")
        for at in range(matches)
    ]
    table = [Standing(name, place=at + 1, weighed=1) for at in range(2 * matches)]
    moment = RoundMoment(0.3, played[0].result, f"{name} did a thing. " * 3)
    digest = Digest(name, name, [DivisionSummary("D", played, table)] * divisions, moment, "")
    text = words.message(digest)
    assert len(text.encode("utf-16-le")) <= 4000
    assert (words.MOMENT in text, f"{matches - 1} " in text) == (True, True)  # the largest swing

    def left_out(noun):
        return sum(int(n.replace(",", "")) for n in re.findall(rf"([\d,]+) more {noun}", text))

    shown = text.count("**Standings**")
    assert shown + left_out("division") == divisions
    assert text.count("about 1%") + left_out("match") == shown * matches
    assert text.count(" points") + left_out("coach") == shown * 2 * matches
    assert digest_layout(digest).height < 6000


def test_places_are_said_aloud():
    table = [Standing("A", place=place) for place in (1, 2, 3, 4, 11, 12, 21, 113)]
    text = words.message(Digest("L", "R", [DivisionSummary("", [], table)], None, ""))
    assert re.findall(r"(\w+) A:", text) == "1st 2nd 3rd 4th 11th 12th 21st 113th".split()


@pytest.mark.parametrize(
    ("swing", "one", "several", "cell"),
    [
        (0.01, "next to nothing", "next to nothing", "under 5%"),
        (-0.24, "about 24% of a win", "about 24% of a win", "\u221224%"),
        (1.42, "more than a whole win", "about 1.4 wins", "+142%"),
    ],
)
def test_a_swing_has_one_wording(swing, one, several, cell):
    assert (answers.wins(swing), answers.total_wins(swing)) == (one, several)
    assert answers.share_of_a_win(swing, signed=True) == cell
