import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats

import luckstats
from luckstats.luck.audit.evidence import count_evidence, evidence_of
from luckstats.luck.audit.ledger import Ledger
from luckstats.luck.audit.questions import FAMILY_OF, Family, Question, Topic, weight
from luckstats.luck.match.tallies import in_verdict
from luckstats.model import Touchdown
from luckstats.report.audit.summary import standing_finding
from tests.support.audits import audited, said, typed
from tests.support.helpers import SAMPLE, cli, log, needs_shared, real
from tests.support.leagues import short_game
from tests.support.simulator import fumbbl
from tests.support.simulator.faults import FAULTS
from tests.support.simulator.play import play
from tests.support.simulator.seasons import evidence, season


def test_a_fair_season_is_clean_but_not_proven_fair():
    result = audited(evidence(1))
    assert (result.suspicious, result.anytime.flagged) == (False, False)
    text = said(result)
    assert text.startswith("Nothing suspicious")
    assert "would have caught, 9 times in 10, a shift of 1.0 points" in text
    assert "proven" not in text


@pytest.mark.slow
def test_writing_the_higher_die_first_is_no_streak():
    def sorted_dice(fault):
        for match, _ in season(1, fault, matches=80):
            rolls = (replace(roll, dice=tuple(sorted(roll.dice)[::-1])) for roll in match.rolls)
            yield count_evidence(replace(match, rolls=tuple(rolls)))

    fair = audited(sorted_dice(None))
    assert (fair.suspicious, fair.anytime.flagged) == (False, False)
    assert (
        audited(sorted_dice(FAULTS["repeats"]._replace(share=0.05)))
        .test_of(Question(Topic.REPEATS))
        .flagged
    )


@pytest.mark.slow
def test_the_interval_covers_the_planted_effect():
    ones = FAULTS["ones"]
    low, high = audited(evidence(1, ones)).test_of(ones.question).interval
    assert 0 < low < 0.18 - 1 / 6 < high


def test_the_anytime_alarm_stays_raised_and_says_why():
    result = audited([typed(*["A,rush,1,2"] * 4 + ["B,rush,1,2"] * 3), *evidence(1, matches=30)])
    assert (result.anytime.alarm_at, result.anytime.log10_e < 1) == (1, True)
    assert said(result).startswith("No test is flagged now, but the anytime test has raised its")
    assert 'came mostly from the question "How often' in standing_finding(result)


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


def test_coaches_do_not_blunt_the_tests_of_the_dice():
    def ones(coaches):
        thrown = [f"rush,{die},2" for die in (1, 1, 2, 3, 4, 5, 6)]
        matches = [typed(*(f"C{n % coaches},{row}" for row in thrown)) for n in range(40)]
        result = audited(matches)
        return len(result.tests), result.test_of(Question(Topic.ONE_FACE, number=1))

    (few, sharp), (many, blunt) = ones(1), ones(40)
    assert many == few + 2 * 39
    assert (blunt.p_adjusted, blunt.detectable) == (sharp.p_adjusted, sharp.detectable)
    assert sharp.flagged


def test_dice_and_coaches_each_have_half_of_the_level():
    result = audited([typed(*["A,rush,6,4"] * 14, "B,dodge,3,3")])
    coaches = [test for test in result.tests if test.family == Family.COACHES]
    dice = [test for test in result.tests if test.family != Family.COACHES]
    for tests in (dice, coaches):
        surest = min(tests, key=lambda test: test.log10_p)
        assert surest.p_adjusted == pytest.approx(2 * len(tests) * surest.p)


def test_the_bettors_weights_never_sum_to_more_than_one():
    targets = [f"A,armour,1 1,{target}" for target in range(2, 14)]
    targets += [f"A,rush,6,{target}" for target in range(2, 7)]
    ledger = Ledger()
    ledger.add([typed(*targets), *evidence(1, matches=12)])
    for family in Family:
        own = [question for question in ledger.questions if FAMILY_OF.get(question.topic) == family]
        assert 0 < sum(map(ledger.weight, own)) <= 1 / len(Family) + 1e-12
    assert sum(weight(Family.COACHES, earlier) for earlier in range(100_000)) < 1


def test_over_every_throw_of_the_next_match_each_pot_averages_what_it_was():
    def pots(first, second):
        ledger = Ledger()
        ledger.add([earlier, typed(f"A,rush,{first},4", f"B,dodge,{second},3")])
        return np.exp(ledger.path)

    earlier = typed("A,rush,6,4", "A,rush,6,4", "A,block,pow,", "C,dodge,1,2")
    before, after = np.swapaxes([pots(*dice) for dice in product(range(1, 7), repeat=2)], 0, 1)
    assert after.mean(axis=0) == pytest.approx(before[0])
    unmoved = [family for family, pot in zip(Family, after.T, strict=True) if pot.std() < 1e-6]
    assert unmoved == [Family.REROLLS, Family.STAKES]


@needs_shared
@pytest.mark.slow
def test_high_stakes_are_a_tenth_of_a_win_between_the_best_and_worst_outcome():
    analysis = luckstats.score(real("bb3/bb3-1.bbr"))
    chances = [
        stake.chances.values()
        for index, stake in analysis.stakes.rolls.items()
        if in_verdict(analysis.match.rolls[index])
    ]
    high = sum(max(each) - min(each) > 0.099999 for each in chances)
    assert 0 < high < len(chances) / 2
    assert audited([evidence_of(analysis)]).test_of(Question(Topic.HIGH_STAKES)).rolls == high


def test_the_command_counts_a_match_once_and_leaves_test_games_out(tmp_path):
    document = fumbbl.document(short_game(8))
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


@pytest.mark.slow
def test_a_sites_folder_gives_its_archive_and_its_replays(tmp_path):
    cli("batch", SAMPLE, "-o", tmp_path, "--jobs", 1)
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
