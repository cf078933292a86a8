"""The standings, against a slow reckoning that compares each coach with every other."""

import random
from fractions import Fraction

import pytest

from luckstats.luck.season.scoring import BonusRule, BonusRules, Deduction, Points, Tiebreak
from luckstats.luck.season.standings import Result, Ruling, SideResult, standings

NAMES = {name: name for name in "abcde"}


def result(coaches, score, casualties=(0, 0), swing=None):
    facts = zip(coaches, score, casualties, strict=True)
    sides = tuple(SideResult(name, name, name, td, hurt, 0, 0) for name, td, hurt in facts)
    return Result("", "", "", "", "", "", False, sides, swing, 0.2, 0, 0)


def ruled(match, score, **how):
    played = tuple(side.score for side in match.sides)
    return match.ruled(Ruling(score, (0, 0), played_score=played, **how))


def slow_places(games, tiebreaks, docked):
    """`games` has each match from both sides: coach, opponent, scores, casualties, forfeit."""

    def for_result(ours, theirs, forfeit):
        return 2 if ours > theirs else 1 if ours == theirs and not forfeit else 0

    def merit(coach, name, level):
        total = Fraction(-docked.get(coach, 0) if name == "points" else 0)
        for who, other, (td, td_against), (hurt, hurt_against), forfeit in games:
            if who != coach:
                continue
            won = for_result(td, td_against, forfeit)
            bonus = (td >= 2) + Fraction(hurt, 10) + (td > td_against == 0 or td == td_against == 0)
            total += {
                "points": won + (0 if forfeit else bonus),
                "head_to_head": won if other in level else 0,
                "touchdown_difference": td - td_against,
                "casualty_difference": hurt - hurt_against,
                "touchdowns": td,
                "casualties": hurt,
                "wins": td > td_against,
            }[name]
        return total

    everyone, places = {game[0] for game in games}, {}
    for coach in everyone:
        level, place = everyone, 1
        for name in ("points", *tiebreaks):
            merits = {each: merit(each, name, level) for each in level}
            place += sum(value > merits[coach] for value in merits.values())
            level = {each for each in level if merits[each] == merits[coach]}
        places[coach] = (place, float(merit(coach, "points", everyone)))
    return places


def test_points_and_places_equal_brute_force():
    rng = random.Random(1)
    for _ in range(600):
        games, results, most_hurt = [], [], rng.choice((0, 2))
        for _ in range(rng.randint(1, 9)):
            pair, forfeit = rng.sample("abcde", 2), rng.random() < 0.3
            score = (rng.randint(0, 2), rng.randint(0, 2))
            hurt = (0, 0) if forfeit else (rng.randint(0, most_hurt), rng.randint(0, most_hurt))
            match = result(pair, score, hurt)
            results.append(ruled(result(pair, (1, 0)), score, forfeit=True) if forfeit else match)
            games += [(*pair[::s], score[::s], hurt[::s], forfeit) for s in (1, -1)]
        tiebreaks, docked = rng.sample(list(Tiebreak), rng.randint(0, 4)), {"a": rng.randint(0, 2)}
        table = standings(
            results,
            Points(2, 1, 0),
            NAMES,
            bonus=BonusRules(BonusRule(1, at_least=2), BonusRule(0.1), BonusRule(1)),
            tiebreaks=tiebreaks,
            deductions=[Deduction("A", docked["a"])],
        )
        expected = slow_places(games, list(map(str, tiebreaks)), docked)
        assert {row.coach: (row.place, row.points) for row in table} == expected
        assert [row.place for row in table] == sorted(row.place for row in table)


@pytest.mark.parametrize(
    ("score", "how", "dice_wins"),
    [((0, 2), {}, 0), ((1, 1), {"forfeit": True}, 0), ((1, 1), {"winner": 1}, 0.25)],
)
def test_the_dice_get_credit_only_for_a_result_that_stands(score, how, dice_wins):
    match = ruled(result("ab", (1, 1), swing=0.25), score, **how)
    (row,) = (row for row in standings([match], Points(), NAMES) if row.coach == "a")
    assert (row.dice_wins, row.points_without_dice) == (dice_wins, row.points - 3 * dice_wins)


def test_taking_the_dice_away_leaves_rulings_bonuses_and_deductions():
    matches = [result("ab", (1, 1), swing=0.9), ruled(result("ac", (0, 1)), (2, 0))]
    how = {"bonus": BonusRules(touchdowns=BonusRule(1)), "deductions": [Deduction("a", 2)]}
    row = standings(matches, Points(), NAMES, **how)[0]
    assert (row.coach, row.points, row.points_without_dice) == ("a", 1 + 3 + 3 - 2, 3 + 3 - 2)


def test_a_ruling_overturns_a_concession():
    conceded = result("ab", (1, 1))._replace(conceded=0)
    assert (conceded.winner, ruled(conceded, (1, 1)).winner) == (1, None)
