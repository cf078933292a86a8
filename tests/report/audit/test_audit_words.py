"""What an audit says in the terminal, on its page, on a league's index and in its JSON."""

import json
import re
from itertools import pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe

from luckstats.luck.audit.questions import Question, Topic
from luckstats.report.audit import audit_json, audit_page
from luckstats.report.audit.findings import finding
from luckstats.report.audit.summary import standing_finding
from tests.support.audits import audited, roll_sixes, said, text_of, typed, write_season
from tests.support.helpers import cli
from tests.support.simulator.seasons import evidence


def favour_away(rng, number, rows):
    for row in rows:
        if rng.random() < 0.4:
            row[1] = (max if "Away" in row[0] else min)(row[1], rng.randint(1, 6))


def shun_repeats(rng, number, rows):
    for before, row in pairwise(rows):
        while row[1] == before[1] and rng.random() < 0.9:
            row[1] = rng.randint(1, 6)


def copy_rerolls(rng, number, rows):
    for before, row in pairwise(rows):
        if row[2] and rng.random() < 0.5:
            row[1] = before[1]


def everywhere(folder):
    """The terminal, the audit's own page, the site's audit page and the site's index."""
    page, site = folder.parent / "audit.html", folder.parent / "site"
    terminal = cli("audit", folder, "-o", page, "--jobs", 1).stdout
    cli("batch", folder, "-o", site, "--jobs", 1)
    pages = [
        text_of(path.read_bytes()) for path in (page, site / "audit.html", site / "index.html")
    ]
    return [" ".join(terminal.split()), *pages]


@pytest.mark.parametrize(
    ("doctor", "right", "wrong"),
    [
        (
            favour_away,
            r"The away side was favoured: rolls went the away side's way (59|6\d)\.\d% "
            r"of the time, against 50\.0%",
            "home side (is|was) favoured",
        ),
        pytest.param(
            shun_repeats,
            r"Dice repeat too rarely: .*? [1-3]\.\d% of the time",
            "repeat too often",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            copy_rerolls,
            r"Rerolls repeat the failed die too often: .*? [56]\d\.\d% of the time",
            "no alarm|not raised|never raised|1 audit in 20",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            roll_sixes,
            "too many sixes: on Home 1's 25 six-sided dice in one match with Away 3, "
            r"sixes came up 100% of the time, against 16\.7%",
            "Nothing suspicious",
            marks=pytest.mark.slow,
        ),
    ],
    ids=["away", "repeats", "rerolls", "sixes"],
)
def test_doctored_logs_read_rightly_everywhere(tmp_path, doctor, right, wrong):
    for text in everywhere(write_season(tmp_path / "logs", doctor)):
        assert re.search(right, text)
        assert re.search("evidence.{,50} is overwhelming", text)
        assert not re.search(wrong, text)


def test_unread_files_are_counted_and_named_except_on_a_site(tmp_path):
    folder = write_season(tmp_path / "logs", matches=3)
    names = [f"broken & {number}.bbr" for number in range(6)]
    for name in names:
        (folder / name).write_text(name, "utf-8")
    terminal, page, *site = everywhere(folder)
    for text in (terminal, page, *site):
        assert "6 files could not be read" in text
        # A site is public, and an unreadable file may be a private one.
        assert [name for name in names if name in text] == ([] if text in site else names)
    for path in (folder, tmp_path / "site"):
        found = json.loads(cli("audit", path, "--json", "--jobs", 1).stdout)
        assert (found["matches"], found["unread"], len(found["unread_files"])) == (3, 6, 6)


def test_every_test_has_a_neutral_question_and_a_finding():
    found = audit_json(audited(evidence(1, matches=6)))
    assert (found["suspicious"], found["unread"]) == (False, 0)
    for test in found["tests"]:
        assert re.fullmatch(r"[^{}]+\?", test["question"])
        assert not re.search(r"favoured|\btoo\b|[{}]", test["question"] + test["finding"])
        assert re.search(r"% of the time, against [\d.]+%.*\. Fair dice ", test["finding"])
    released = {
        "d6 faces": "faces",
        "d6 shows 6": "faces",
        "Block faces": "faces",
        "2d6 totals": "faces",
        "All actions": "kinds",
        "Dodge": "kinds",
        "Armour needing 9+": "targets",
        "One die needing 3+": "targets",
        "Streaks: a die repeats the one before": "patterns",
        "Streaks: high follows high, low follows low": "patterns",
        "A reroll repeats the failed die": "patterns",
        "The home side is favoured": "sides",
        "The side that leads is favoured": "sides",
        "The computer is favoured": "sides",
        "Dice dealt to Newcomer": "coaches",
    }
    assert {test["name"]: test["group"] for test in found["tests"]}.items() >= released.items()


def sixes(count, rest):
    result = audited([typed(*["A,rush,6,2"] * count, *["A,rush,3,2"] * rest)])
    return finding(result, result.test_of(Question(Topic.ONE_FACE, number=6)))


def test_a_finding_says_which_way_how_much_and_how_sure():
    assert sixes(3, 0) == (
        "Sixes came up 100% of the time, against 16.7%. Fair dice stray this far 1 time in 216, "
        "which is not enough for a flag among this many tests."
    )
    assert sixes(6, 0) == (
        "There are too many sixes: sixes came up 100% of the time, against 16.7%. "
        "Fair dice stray this far 1 time in 46,656, which is rare even among this many tests."
    )
    assert sixes(1, 5).endswith("against 16.7%. Fair dice usually stray this far.")


def test_a_flag_without_an_alarm_gets_no_reassurance():
    result = audited([typed(*(f"A,rush,{die},6" for die in (6, 6, 6, 1, 6, 6)))])
    assert (result.suspicious, result.anytime.flagged) == (True, False)
    assert "That does not clear these dice" in said(result)
    assert standing_finding(result).startswith("The audit has a flag that is worth watching")


@pytest.mark.parametrize(
    "rows",
    [["A,rush,3,2"], ["A,block,push,"], ["A,kickoff,3 4,"], ["A,rush,1,2", "B,armour,3 4,9"]],
)
def test_a_tiny_audit_claims_no_power(rows):
    result = audited([typed(*rows)])
    for text in (said(result), text_of(audit_page(result)), audit_json(result)["summary"]):
        assert "too few dice to be sure of catching even a large bias" in text
        assert not re.search(r"a shift of|100\.0 points|\bnan\b|\binf\b", text)
    json.dumps(audit_json(result), allow_nan=False)


def dodges(passed, failed, **disagreements):
    match = typed(*["A,dodge,4,4"] * passed, *["A,dodge,3,4"] * failed)
    return match._replace(disagreements=disagreements)


def dodge_finding(*matches):
    result = audited(matches)
    return finding(result, result.test_of(Question(Topic.KIND, "dodge")))


def test_a_sure_but_slight_effect_is_called_too_small_to_matter():
    assert dodge_finding(*[dodges(101, 99)] * 2000).endswith(
        "That is too small to matter in play: it changes about one of these rolls in 200."
    )


def test_an_effect_that_may_yet_be_over_a_point_is_not():
    words = dodge_finding(*[dodges(509, 491)] * 50)
    assert words.startswith("One kind of roll succeeds too often")
    assert "too small" not in words


def test_a_large_effect_on_a_rare_roll_is_too_small_to_matter():
    assert dodge_finding(dodges(20, 0), *[typed("A,kickoff,3 4,")] * 199).endswith(
        "That is too small to matter in play: it changes about one roll in 20 matches."
    )


def test_a_flag_points_to_disagreements_of_its_own_kind():
    assert dodge_finding(dodges(300, 100, dodge=60)).endswith(
        "have 60 disagreements with the game's own result, so we may be misreading them."
    )
    assert dodge_finding(dodges(300, 100, dodge=1)).endswith(
        "have 1 disagreement with the game's own result, but the effect comes to about 100 rolls."
    )
    assert "disagreement" not in dodge_finding(dodges(300, 100, armour=60))


def test_disagreements_are_totalled_by_kind():
    result = audited([dodges(1, 1, armour=2), dodges(1, 1, block=4, armour=1)])
    assert audit_json(result)["disagreements"] == {"total": 7, "kinds": {"block": 4, "armour": 3}}
    for text in (said(result), text_of(audit_page(result))):
        assert "the game's own result on 4 Block rolls and 3 Armour rolls." in text


@pytest.mark.parametrize(("width", "scheme"), [(1100, "light"), (380, "dark")])
def test_the_page_in_a_browser(visit, tmp_path, width, scheme):
    name = "<img src=x onerror=alert(1)>{0}" + "W" * 40
    cheat = typed(*[f"{name},rush,6,4"] * 25, "B,rush,2,4")
    result = audited([*evidence(1, matches=3), cheat], unread=[f"{name}.bbr: the file is empty"])
    (tmp_path / "audit.html").write_bytes(audit_page(result))
    page = visit(tmp_path / "audit.html", width=width, color_scheme=scheme)

    first = page.locator("#findings .test").first
    assert f"too many sixes: on {name}'s 25" in first.inner_text()
    assert name in page.inner_text("#unread")
    page.locator("h2:text('The anytime test')").scroll_into_view_if_needed()
    assert page.text_content(".annotation-text") in ("Coaches", "Faces")
    line, bar = (first.locator(part).bounding_box() for part in (".effect-line", ".effect-line i"))
    assert bar["x"] > line["x"] + line["width"] / 2
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert [found["id"] for found in Axe().run(page).response["violations"]] == []
