import json
from dataclasses import replace

import pytest
from scipy import stats

import luckstats
from luckstats.luck.audit import audit
from luckstats.luck.evidence import Evidence
from luckstats.model import Touchdown
from luckstats.report.audit import audit_text, standing_finding
from tests.helpers import SAMPLE, cli, log
from tests.simulator import fumbbl
from tests.simulator.play import play
from tests.simulator.seasons import FAULTS, season


def audited(matches):
    evidence = Evidence()
    for match in matches:
        evidence.add(match)
    return audit(evidence)


def named(result):
    return {test.name: test for test in result.tests}


def test_a_fair_season_is_clean_but_not_proven_fair():
    result = audited(season(1))
    assert (result.suspicious, result.anytime_flagged) == (False, False)
    text = " ".join(audit_text(result).split())
    assert text.startswith("Nothing suspicious")
    assert "would have caught, 9 times in 10, a shift of 1.0 points" in text
    assert "proven" not in text


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_by_its_own_test(fault):
    result = audited(season(1, fault))
    assert named(result)[FAULTS[fault]].flagged
    assert FAULTS[fault] in " ".join(audit_text(result).split("\n\n")[1].split())


def test_writing_the_higher_die_first_is_no_streak():
    def sort(match):
        rolls = (replace(roll, dice=tuple(sorted(roll.dice)[::-1])) for roll in match.rolls)
        return replace(match, rolls=tuple(rolls))

    assert not audited(map(sort, season(1, matches=600))).suspicious
    assert named(audited(map(sort, season(1, "streak", matches=600))))[FAULTS["streak"]].flagged


def test_the_interval_covers_the_planted_effect():
    low, high = named(audited(season(1, "ones")))["d6 shows 1"].interval
    assert 0 < low < 0.18 - 1 / 6 < high


def test_the_anytime_alarm_stays_raised():
    rigged = luckstats.read(log(*["A,rush,1,2"] * 12).encode())
    result = audited([rigged, *season(1, matches=200)])
    assert result.anytime_flagged
    assert result.log10_e < 1


def test_faces_equal_scipy():
    result = audited(season(2, matches=5))
    assert named(result)["d6 faces"].p == pytest.approx(stats.chisquare(result.d6).pvalue)


def test_the_leader_the_computer_and_one_coach():
    match = luckstats.read(
        log("A,rush,3,4", "B,rush,4,4", *["B,rush,6,4", "A,rush,1,4"] * 10).encode()
    )
    match = replace(
        match,
        events=(Touchdown(side=1, after=2),),
        sides=(replace(match.sides[0], computer=True), match.sides[1]),
    )
    tests = named(audited([match]))
    leader, computer = tests["The side that leads is favoured"], tests["The computer is favoured"]
    assert (leader.rolls, leader.effect, leader.p) == (20, 0.5, pytest.approx(2 / 2**20))
    assert (computer.rolls, computer.effect) == (22, -0.5)
    assert tests["Dice dealt to B"].p == pytest.approx(2 / 2**11)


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


def test_a_sites_standing_line_goes_by_the_anytime_test():
    assert "has raised its alarm" in standing_finding(audited(season(1, "ones", matches=400)))
    assert "raised no alarm" in standing_finding(audited(season(1, "streak")))
