"""Logging plain dice: a face, a total or a handful, round a table of any size."""

import random

import pytest

import luckstats
from luckstats.errors import ReadError
from tests.support.helpers import SHARED, figures
from tests.support.tapping import Table, ask, judged, read


def new(die, coaches=("Ann", "Bob")):
    chosen = {"game": "dice", "rules": "2020", "own_pack": "", "day": "2026-03-31"}
    return Table(ask({"new": chosen | {"coaches": coaches, "die": die}})["book"])


@pytest.mark.parametrize(("die", "thrown"), [("D20", "20 1 11 12"), ("2d6", "7 11 12 2")])
def test_one_tap_logs_a_throw_and_passes_the_dice_on(die, thrown):
    table = new(die, ["Tom", "Tim", "Tom"])
    table.roll(None, thrown)
    wanted = [(at % 3, die.lower(), (int(n),)) for at, n in enumerate(thrown.split())]
    assert [(roll.side, roll.die, roll.dice) for roll in read(table).rolls] == wanted
    assert table.screen["prompt"] == f"Tim · {die.lower()}"


def test_twenty_keep_their_seats_whoever_has_thrown():
    table = new("d100", [""] * 20)
    table.tap("side", "20")
    table.roll(None, "100 66")
    for match in (read(table), read(Table.opened(table.log))):
        assert [side.coach for side in match.sides] == [f"Player {n}" for n in range(1, 21)]
        assert [(roll.side, roll.dice) for roll in match.rolls] == [(19, (100,)), (0, (66,))]


@pytest.mark.parametrize(
    ("die", "seats", "said"), [("d1", 2, "d2 to d100"), ("big", 2, "not a die"), ("d6", 21, "20")]
)
def test_a_wrong_die_or_too_many_players_is_said(die, seats, said):
    with pytest.raises(ReadError, match=said):
        new(die, [""] * seats)


def test_a_handful_is_its_count_of_successes_and_scores_as_if_typed():
    table = new("d6")
    table.roll("hit", "", target="4+", count="20")
    table.tap("die", "11 of 20")
    table.roll("save", "2", target="3+")
    typed = "game: dice\ncoach,kind,dice,target\nAnn,hit,11 of 20,4+\nBob,save,2,3+\n"
    assert figures(table.log)["sides"] == figures(typed)["sides"]
    table.send(("correct", "0"), ("kind", "wound"), ("target", "5+"), ("save", ""))
    table.send(("correct", "0"), ("count", "10"), ("save", ""))  # 11 of 10 cannot be kept
    first = read(table).rolls[0]
    assert (first.kind, first.target, first.outcome) == ("wound", 5, "11 of 20")


@pytest.mark.parametrize("typed", [("pool", "d"), ("count", "201"), ("target", "high")])
def test_a_half_typed_value_enters_nothing(typed):
    table = new("d6")
    table.send(typed, ("die", "3"))
    assert table.screen["problem"]
    assert table.saved["rows"] == []


@pytest.mark.parametrize(
    ("name", "die"),
    [
        ("handfuls", "d20"),
        ("table-of-four", "d6"),
        ("one-column", "d6"),
        ("tally", "d6"),
        ("totals-by-game", "2d6"),
    ],
)
def test_a_typed_log_is_carried_on(name, die):
    file = SHARED / "cases" / "dice" / f"{name}.csv"
    if not file.exists():
        pytest.skip("the shared cases are not here")
    chosen = {"game": "dice", "die": die, "own_packs": []}
    table = Table(ask({"open": chosen}, file.read_bytes())["book"])
    names_its_die = name in ("handfuls", "table-of-four")
    wanted = luckstats.read(file, die=None if names_its_die else die)
    assert judged(read(table)) == judged(wanted)
    table.send(table.screen["keys"][1]["tap"], ("correct", "0"), ("save", ""))
    assert judged(read(table))[: len(wanted.rolls)] == judged(wanted)


def test_any_taps_export_what_is_shown():
    rng, table = random.Random(1), new("d8", ["Ann", "Bob", "Cy"])
    for _ in range(200):
        taps = [button["tap"] for button in table.buttons()]
        table.send(rng.choice([*taps, *(row["tap"] for row in table.screen["recent"][:2])]))
    shown = [row["who"] for row in table.send(rows=True)["rows"]]
    match = read(table)
    assert len(shown) > 10
    assert [match.sides[roll.side].coach for roll in match.rolls] == shown
    assert judged(read(Table.opened(table.log))) == judged(match)
