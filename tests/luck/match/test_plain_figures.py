"""Plain dice's figures, against scipy and brute force."""

import math
from collections import Counter
from itertools import product

import pytest
from scipy import stats

from luckstats.games import plain
from luckstats.luck.analysis import Analysis
from luckstats.luck.match.fairness import fairness_of
from luckstats.model import Match, Side
from luckstats.model.identity import identify
from luckstats.report.data import analysis_json


def table(name, *throwers, target=None):
    rolls = tuple(
        plain.roll(plain.die(name), dice, target=target, index=side, side=side, kind="throw")
        for side, dice in enumerate(throwers)
    )
    return analysis_of(rolls)


def analysis_of(rolls):
    sides = tuple(Side(coach=f"Thrower {n}") for n in range(rolls[-1].side + 1))
    game = plain.game(roll.die for roll in rolls)
    return Analysis(Match(format="roll-log", system=game, sides=sides, rolls=tuple(rolls)))


def thrown(counts):
    return [face for face, count in enumerate(counts, 1) for _ in range(count)]


def test_a_total_has_the_ways_of_its_dice():
    ways = Counter(map(sum, product(range(1, 5), repeat=3)))
    total = plain.die("3D4")
    assert dict(zip(total.faces, total.ways, strict=True)) == ways
    assert plain.die("1d20") == plain.die("d20")


@pytest.mark.parametrize("name", ["d1", "d101", "0d6", "20", "", "d6+1", "200d100"])
def test_what_is_no_die_is_refused(name):
    with pytest.raises(ValueError, match="is not a"):
        plain.die(name)


def test_faces_score_their_distance_from_the_average():
    far = sum(abs(sum(dice) - 31.5) >= 20.5 for dice in product(range(1, 21), repeat=3))
    luck = table("d20", [20, 15, 17]).sides[0].overall.pools["d20"].luck
    assert (luck.p, luck.observed) == pytest.approx((far / 8000, 20.5))


def test_each_die_of_a_handful_is_a_roll():
    roll = plain.roll(
        plain.die("d6"), target=4, successes=120, count=200, index=0, side=0, kind="a"
    )
    analysis = analysis_of([roll])
    tally = analysis.sides[0].actions.kinds["a"]
    assert (tally.rolls, tally.successes, tally.expected) == (200, 120, 100)
    assert analysis.finding.p == pytest.approx(stats.binomtest(120, 200).pvalue)
    assert roll.odds.chance(roll.outcome) == pytest.approx(stats.binom.pmf(120, 200, 0.5))
    assert analysis.fairness == {}


def test_a_lopsided_die_is_found_although_its_luck_is_even():
    counts = (6, 6, 48, 48, 6, 6)
    analysis = table("d6", thrown(counts))
    found = analysis.finding
    assert (found.about, found.looks) == ("mix", 2)
    assert found.log10_p == pytest.approx(math.log10(2 * stats.chisquare(counts).pvalue))
    assert [face.face for face in analysis.fairness["d6"].off if face.often] == [3, 4]


def test_a_face_is_off_only_after_allowing_for_the_others():
    assert stats.binomtest(11, 100, 1 / 20).pvalue < 0.05
    assert fairness_of(plain.die("d20"), (11,) + (5,) * 13 + (4,) * 6).off == ()
    (off,) = fairness_of(plain.die("d20"), (24,) + (4,) * 19).off
    assert off.p == pytest.approx(20 * stats.binom.sf(23, 100, 1 / 20))


def test_the_detectable_bias_is_caught_nine_times_in_ten():
    die = plain.die("d20")
    fewest = next(n for n in range(5, 99) if fairness_of(die, (100 - n, *[0] * 18, n)).off[1:])
    share = fairness_of(die, (5,) * 20).detectable.share
    assert stats.binom.sf(fewest - 1, 100, share) == pytest.approx(0.9)
    assert fairness_of(plain.die("d2"), (2, 2)).detectable is None


def test_a_rough_chi_square_does_not_cry_wolf():
    # One pair among five d100 is the birthday problem.
    pool = table("d100", [7, 7, 30, 60, 90]).fairness["d100"].pool
    assert pool.odds.p < 0.01
    assert pool.mix.p == pytest.approx(1 - math.perm(100, 5) / 100**5, rel=0.1)


def test_beyond_the_simulations_the_odds_are_never_overstated():
    assert 100 * 0.01**30 < table("d100", [50] * 30).fairness["d100"].odds.p < 1e-20


def test_the_luckiest_allows_for_the_table():
    def p(dice):
        fair = [abs(sum(each) - 2.5 * len(dice)) for each in product(range(1, 5), repeat=len(dice))]
        return sum(far >= abs(sum(dice) - 2.5 * len(dice)) for far in fair) / len(fair)

    one, two, three = ([p(dice) for dice in product(range(1, 5), repeat=n)] for n in (1, 2, 3))
    tables = [min(each) <= p((4, 4, 3)) for each in product(one, two, three)]
    analysis = table("d4", [2], [1, 3], [4, 4, 3])
    assert (analysis.luckiest.side, analysis.unluckiest.side, analysis.verdict) == (2, 1, None)
    assert analysis.luckiest.p == pytest.approx(sum(tables) / len(tables))


def test_twenty_throwers_have_json_that_the_schema_describes():
    schema = pytest.importorskip("luckstats.server.schema")
    analysis = table("d20", *([n, 5, 12, 20] for n in range(1, 21)), target=11)
    data = analysis_json(analysis)
    assert len(data["sides"]) == 20
    assert data["fairness"]["d20"]["counts"][-1] == 21
    assert schema.Score.model_validate(data).model_dump(by_alias=True, exclude_unset=True) == data
    assert identify(analysis.match).played.split(";")[19][1:] == "@throw:d20=20,5,12,20"
