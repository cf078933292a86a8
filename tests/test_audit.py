import json
from dataclasses import replace

import pytest
from scipy import stats

import luckstats
from luckstats.luck.audit import audit
from luckstats.luck.audit.counting import count_evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.questions import Question, Topic
from luckstats.model import Touchdown
from luckstats.report.audit import audit_text
from tests.helpers import SAMPLE, cli, log
from tests.simulator import fumbbl
from tests.simulator.faults import FAULTS
from tests.simulator.play import play
from tests.simulator.seasons import evidence, season


def audited(matches, unread=()):
    ledger = Ledger()
    ledger.add(matches)
    return audit(ledger, unread)


def typed(*rows, **how):
    return count_evidence(luckstats.read(log(*rows, **how).encode()))


def test_a_fair_season_is_clean_but_not_proven_fair():
    result = audited(evidence(1))
    assert (result.suspicious, result.anytime.flagged) == (False, False)
    text = " ".join(audit_text(result).split())
    assert text.startswith("Nothing suspicious")
    assert "would have caught, 9 times in 10, a shift of 1.0 points" in text
    assert "proven" not in text


def test_writing_the_higher_die_first_is_no_streak():
    def sorted_dice(fault):
        for match, _ in season(1, fault, matches=300):
            rolls = (replace(roll, dice=tuple(sorted(roll.dice)[::-1])) for roll in match.rolls)
            yield count_evidence(replace(match, rolls=tuple(rolls)))

    fair = audited(sorted_dice(None))
    assert (fair.suspicious, fair.anytime.flagged) == (False, False)
    assert audited(sorted_dice(FAULTS["repeats"])).test_of(Question(Topic.REPEATS)).flagged


def test_the_interval_covers_the_planted_effect():
    ones = FAULTS["ones"]
    low, high = audited(evidence(1, ones)).test_of(ones.question).interval
    assert 0 < low < 0.18 - 1 / 6 < high


def test_the_anytime_alarm_stays_raised():
    result = audited([typed(*["A,rush,1,2"] * 12), *evidence(1)])
    assert result.anytime.alarm_at == 1


def test_faces_equal_scipy():
    result = audited(evidence(2, matches=5))
    expected = stats.chisquare(result.faces[Topic.D6_FACES]).pvalue
    assert result.test_of(Question(Topic.D6_FACES)).p == pytest.approx(expected)


def test_the_leader_the_computer_and_one_coach():
    match = luckstats.read(
        log("A,rush,3,4", "B,rush,4,4", *["B,rush,6,4", "A,rush,1,4"] * 10).encode()
    )
    match = replace(
        match,
        events=(Touchdown(side=1, after=2),),
        sides=(replace(match.sides[0], computer=True), match.sides[1]),
    )
    result = audited([count_evidence(match)])
    leader, computer = (result.test_of(Question(t)) for t in (Topic.LEADER, Topic.COMPUTER))
    assert (leader.rolls, leader.effect, leader.p) == (20, 0.5, pytest.approx(2 / 2**20))
    assert (computer.rolls, computer.effect) == (22, -0.5)
    assert result.test_of(Question(Topic.COACH, "B")).p == pytest.approx(2 / 2**11)


def test_the_command_counts_a_match_once_and_leaves_test_games_out(tmp_path):
    document = fumbbl.document(play(8))
    document["game"]["testing"] = True
    (tmp_path / "test-game").write_bytes(fumbbl.pack(document))
    (tmp_path / "bad").write_bytes(b"oops")
    cli("batch", SAMPLE, "-o", tmp_path / "site", "--jobs", 1)
    result = cli(
        "audit",
        tmp_path,
        tmp_path / "site",
        SAMPLE,
        "--json",
        "--jobs",
        1,
        "-o",
        tmp_path / "a.html",
    )
    found = json.loads(result.stdout)
    assert (result.exit_code, found["schema"], found["matches"], found["test_games"]) == (
        1,
        1,
        1,
        1,
    )
    assert found["tests"][0].keys() >= {"name", "n", "p", "log10_p", "p_adjusted", "flagged"}
    assert found["anytime"].keys() >= {"log10_e", "flagged"}
    assert b"1 test game left out" in (tmp_path / "a.html").read_bytes()


def test_a_sites_folder_gives_its_archive_and_its_replays(tmp_path):
    for seed in range(3):
        (tmp_path / f"game-{seed}").write_bytes(fumbbl.replay(play(seed)))
    cli("batch", SAMPLE, tmp_path / "game-0", "-o", tmp_path, "--jobs", 1)
    cli("remove", tmp_path / "game-0", "-o", tmp_path)
    result = cli("audit", tmp_path, "--json", "--jobs", 1)
    assert (result.exit_code, json.loads(result.stdout)["matches"]) == (0, 3)


def test_nothing_to_audit(tmp_path):
    assert (
        cli("audit", tmp_path, "-o", tmp_path / "a.html").stdout == "There are no dice to test.\n"
    )
