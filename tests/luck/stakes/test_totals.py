"""The swing as a whole: its parts add up, its rarity is exact, and home is no different."""

import math
import subprocess
import sys
from dataclasses import fields, replace
from itertools import product

import pytest

import luckstats
from luckstats.luck.stakes import weigh
from luckstats.model import LENGTH, Cause, Position, RollOff, Square
from tests.support.helpers import (
    SAMPLE,
    figures,
    log,
    sample_analysis,
)
from tests.support.staked_matches import VARIED, match_of, scene, stakes_of, weigh_scene

D6 = range(1, 7)
ROUNDING_STEP = 1.001 / 500


def test_the_rarity_equals_brute_force():
    def played(dice):
        made = scene()
        for die, player, target in zip(dice, ("h1", "h2", "h0", "h0"), (2, 3, 4, 2), strict=True):
            made.activation(player)
            made.check("dodge", die, target, player=player)
        return made

    stakes = weigh_scene(played([1, 6, 1, 6]))
    swings = [
        [
            stake.chances["passed" if die >= stake.roll.target else "failed"] - stake.before
            for die in D6
        ]
        for stake in stakes.rolls.values()
    ]
    totals = list(map(sum, product(*swings)))
    assert stakes.luck.p == pytest.approx(
        sum(abs(total) >= abs(stakes.swing) - 1e-9 for total in totals) / 6**4
    )
    assert stakes.spread == pytest.approx(math.sqrt(sum(total**2 for total in totals) / 6**4))
    assert (stakes.luck.direction, stakes.luck.observed) == ("unlucky", stakes.swing)


@pytest.mark.parametrize("name", VARIED)
def test_kinds_and_turns_each_add_up_to_the_swing(name):
    match = match_of(name)
    stakes = stakes_of(name)
    assert sum(stakes.by_kind.values()) == pytest.approx(stakes.swing)
    assert sum(stakes.turn_swings) == pytest.approx(stakes.swing)
    assert sum(stake.swing for stake in stakes.throws) == pytest.approx(stakes.swing)
    assert len(stakes.turn_swings) == len(stakes.turns) == len(match.turns)


@pytest.mark.parametrize("name", VARIED)
def test_throws_are_in_order_of_play_and_each_is_in_its_turn(name):
    match = match_of(name)
    throws = stakes_of(name).throws
    places = [(stake.turn, stake.place) for stake in throws]
    assert places == sorted(places)
    starts = [0, *(turn.after for turn in match.turns[1:]), len(match.rolls)]
    assert all(starts[turn] <= place <= starts[turn + 1] for turn, place in places)


@pytest.mark.parametrize("name", VARIED)
def test_every_judged_roll_has_stakes_and_all_chances_are_chances(name):
    match = match_of(name)
    stakes = stakes_of(name)
    assert {roll.index for roll in match.rolls if roll.odds} <= stakes.rolls.keys()
    for stake in stakes.throws:
        assert sum(stake.odds.values()) == pytest.approx(1)
        assert stake.odds[stake.outcome] > 0
        assert all(-1e-9 <= chance <= 1 + 1e-9 for chance in stake.chances.values())
    assert all(min(each.win, each.draw, each.loss) >= -1e-9 for each in stakes.outlooks)


@pytest.mark.parametrize("name", VARIED)
def test_a_rolls_best_outcome_is_never_worth_less_than_its_worst(name):
    for stake in stakes_of(name).rolls.values():
        # A foul's injury roll may send the fouler off, and a dropped kick may be a touchback.
        if not stake.roll.odds or stake.roll.cause == Cause.FOUL or stake.kind == "kickoff":
            continue
        worst, *_, best = stake.roll.odds.names
        if {worst, best} <= stake.chances.keys():
            gap = stake.chances[best] - stake.chances[worst]
            assert (-gap if stake.side else gap) >= 0, stake


@pytest.mark.parametrize("number", [-(2**32) + 1, -2, 0, 2**32 - 1])
@pytest.mark.parametrize("field", ["value", "movement", "strength", "agility", "passing", "armour"])
def test_a_damaged_profile_still_gives_chances(field, number):
    made = scene(turn=16, carrier_at=22)
    pieces = made.timeline.board.pieces
    pieces.update({name: piece._replace(**{field: number}) for name, piece in pieces.items()})
    made.check("dodge", 3, 3, player="h0")
    (stake,) = weigh_scene(made).throws
    assert all(0 <= chance <= 1 for chance in stake.chances.values())


def test_a_log_has_no_stakes():
    result = figures(log("A,dodge,2,3", "B,dodge,5,3"))
    assert (result["stakes"], result["turns"]) == (None, [])


def test_the_json_and_the_records_agree():
    analysis = sample_analysis()
    result, records = luckstats.to_json(analysis), luckstats.to_records(analysis)
    swing = result["stakes"]["swing"]
    assert sum(result["stakes"]["by_kind"].values()) == pytest.approx(swing)
    assert sum(turn["swing"] for turn in result["turns"]) == pytest.approx(swing)
    assert all(record["swing"] is not None for record in records if record["outcome"])
    without_a_roll = sum(stake.swing for stake in analysis.stakes.throws if not stake.roll)
    assert sum(record["swing"] or 0 for record in records) == pytest.approx(swing - without_a_roll)
    assert len(result["turns"]) == 32
    assert all(0 <= turn["win_chance"] <= 1 for turn in result["turns"])


@pytest.mark.slow
def test_scoring_needs_no_scipy():
    script = f"""
import luckstats, sys
assert luckstats.score(luckstats.read({str(SAMPLE)!r})).stakes
assert "scipy" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def mirrored(match):
    def square(at):
        return at and Square(LENGTH - 1 - at.x, at.y)

    def other(side):
        return None if side is None else 1 - side

    def position(old):
        pairs = ("turns", "score", "rerolls", "apothecaries")
        sides = ("active", "receiving", "receives_next_half")
        return old._replace(
            **{name: getattr(old, name)[::-1] for name in pairs},
            **{name: other(getattr(old, name)) for name in sides},
            **{name: square(getattr(old, name)) for name in ("ball", "came_from", "aim")},
            pieces=tuple(
                piece._replace(side=1 - piece.side, square=square(piece.square))
                for piece in old.pieces
            ),
        )

    def turned(thing):
        turns = {Square: square, Position: position}
        values = {field.name: getattr(thing, field.name) for field in fields(thing)}
        moved = {name: turns[type(old)](old) for name, old in values.items() if type(old) in turns}
        if isinstance(thing, RollOff):
            moved = {"dice": thing.dice[::-1], "staff": thing.staff[::-1]}
        return replace(thing, side=1 - thing.side, **moved)

    return replace(
        match,
        sides=match.sides[::-1],
        players=tuple(map(turned, match.players)),
        rolls=tuple(map(turned, match.rolls)),
        events=tuple(map(turned, match.events)),
    )


@pytest.mark.parametrize("name", VARIED)
def test_swapping_the_sides_mirrors_the_chart_and_every_swing(name):
    stakes, mirror = stakes_of(name), weigh(mirrored(match_of(name)))
    assert [mirror.start, *mirror.turns] == pytest.approx(
        [1 - chance for chance in (stakes.start, *stakes.turns)]
    )
    assert [stake.kind for stake in mirror.throws] == [stake.kind for stake in stakes.throws]
    assert [-stake.swing for stake in mirror.throws] == pytest.approx(
        [stake.swing for stake in stakes.throws], abs=ROUNDING_STEP
    )
    assert mirror.luck.p == pytest.approx(stakes.luck.p, rel=0.02)
