"""The swing: that it follows the rules, and above all that it has no hindsight."""

import gzip
import json
import math
import subprocess
import sys
import tomllib
from dataclasses import replace
from itertools import pairwise, product

import pytest
from click.testing import CliRunner

import luckstats
from luckstats import fit
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.luck.stakes import fitted_weights, fitting, weigh
from luckstats.luck.stakes.branches import branches
from luckstats.model import Action, Piece, Player, PlayerState, Side, Square
from luckstats.readers import containers
from luckstats.readers.recorder import Recorder
from luckstats.readers.timeline import PitchState
from tests.support.helpers import REAL, SAMPLE, figures, log, needs_shared, real, real_names
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play
from tests.support.swings import MOST_Z, pooled_z

D6 = range(1, 7)


def scene(*, turn=4, carrier_at=12, rerolls=0, apothecaries=0, lead=0, skills=()):
    """Eleven a side in home's turn. h0 has the ball, and a0 stands next to h1."""
    made = Recorder(EDITIONS["2020"])
    board = made.timeline.board = PitchState(rerolls=[rerolls, 0], apothecaries=[0, apothecaries])
    for side, number in product((0, 1), range(11)):
        name = f"{'ha'[side]}{number}"
        made.add_player(Player(id=name, side=side, name=name, skills=frozenset(skills)))
        square = Square(10 - side, 1 + number) if name != "h0" else Square(carrier_at, 13)
        board.pieces[name] = Piece(
            name, side, PlayerState.STANDING, square, True, 70, 6, skills=frozenset(skills)
        )
    board.ball, board.carrier = board.pieces["h0"].square, "h0"
    half = 1 if turn <= 8 else 2
    made.timeline.score = (lead, 0)
    made.timeline.start_turn(half, turn, 1)
    made.timeline.start_turn(half, turn, 0)
    return made


def stakes_of(made):
    return list(weigh(made.match("fumbbl", [Side(coach="A"), Side(coach="B")])).rolls.values())


def width(throw, **how):
    """The best outcome's win chance less the worst's."""
    made = scene(**how)
    throw(made)
    chances = list(stakes_of(made)[0].chances.values())
    return chances[-1] - chances[0]


def dodge(player):
    return lambda made: made.check("dodge", 3, 3, player=player)


def injury(made):
    made.injury("a0", [1, 1], 0)


def test_a_rush_over_the_line_on_the_last_turn_is_worth_half_a_win():
    made = scene(turn=16, carrier_at=25)
    made.check("rush", 1, 2, player="h0")
    (stake,) = stakes_of(made)
    assert stake.chances == pytest.approx({"failed": 0.5, "passed": 1}, abs=0.005)
    assert stake.swing == pytest.approx(-5 / 12, abs=0.005)


def test_what_the_rules_say_matters_does():
    assert width(dodge("h0")) > 1.5 * width(dodge("h1")) > 0
    assert width(dodge("h0"), rerolls=2) < 0.7 * width(dodge("h0"))
    assert width(dodge("h0"), skills=["dodge"]) < width(dodge("h0"), rerolls=1)
    assert width(dodge("h0"), rerolls=2, skills=["loner"]) > width(dodge("h0"), rerolls=2)
    assert width(dodge("h0"), turn=15, lead=3) == 0
    assert width(injury, turn=2) > 2 * width(injury, turn=15, carrier_at=3)


def test_a_reroll_in_hand_covers_a_bone_head_too():
    def bone_head(made):
        made.check("bone_head", 1, 2, player="h0")

    last_chance = {"turn": 16, "carrier_at": 22}
    assert 0 < width(bone_head, rerolls=1, **last_chance) < width(bone_head, **last_chance) / 2


def test_movement_is_counted_from_the_moves_and_guessed_only_without_them():
    def squares_left(*, with_moves):
        """The carrier has gone five squares, round in a ring."""
        made = scene()
        made.activation("h0")
        if with_moves:
            made.timeline.activate(0, "h0", Action.MOVE)
            ring = [Square(*at) for at in ((12, 13), (13, 13), (14, 12), (13, 11), (12, 12))]
            for start, to in zip(ring, [*ring[1:], ring[0]], strict=True):
                made.timeline.move(0, "h0", start, to)
        made.check("dodge", 3, 3, player="h0")
        found = branches([made.match("fumbbl", [Side(coach="A"), Side(coach="B")])])
        return found.situations.run[0, -1]

    assert (squares_left(with_moves=True), squares_left(with_moves=False)) == (3, 8)


def test_tackle_cancels_the_dodge_skill_and_a_team_reroll_does_not_spend_it():
    made = scene(rerolls=1, skills=["dodge", "tackle"])
    board = made.timeline.board
    made.timeline.activate(0, "h1", Action.MOVE)
    for x, die, reroll in (
        (11, 1, False),
        (11, 6, True),
        (12, 1, False),
        (12, 6, True),
        (13, 6, False),
    ):
        if not reroll:
            made.timeline.move(0, "h1", Square(x - 1, 2), Square(x, 2))
        board.pieces["h1"] = board.pieces["h1"]._replace(square=Square(x, 2))
        board.rerolls[0] = 0 if reroll else board.rerolls[0]
        made.check("dodge", die, 3, player="h1", reroll=reroll)
    first_throws = [roll.if_failed for roll in made.rolls if not roll.reroll]
    assert first_throws == ["team_reroll", "skill_reroll", "turnover"]


def test_a_casualty_that_may_come_back_is_worth_less():
    def casualty(**how):
        made = scene(**how)
        injury(made)
        chances = stakes_of(made)[0].chances
        return chances["casualty"] - chances["stunned"]

    assert casualty(skills=["regeneration"]) < casualty(apothecaries=1) < casualty()


def test_loner_is_worth_the_reroll_that_waits_on_it():
    def loner(die):
        made = scene(rerolls=1, skills=["loner"])
        made.check("dodge", die, 3, player="h0")
        made.check("loner", 4, 4, player="h0")
        chances = stakes_of(made)[1].chances
        return chances["passed"] - chances["failed"]

    assert loner(1) == pytest.approx(4 / 6 * width(dodge("h0"), rerolls=0), rel=0.25)
    assert loner(6) == 0


THROWS = {
    "dodge": (product(D6), lambda made, dice: made.check("dodge", *dice, 3, player="h0")),
    "pass": (product(D6), lambda made, dice: made.check("pass", *dice, 4, player="h0")),
    "bone head": (product(D6), lambda made, dice: made.check("bone_head", *dice, 2, player="h0")),
    "armour": (product(D6, D6), lambda made, dice: made.armour("a0", dice, 9)),
    "injury": (product(D6, D6), lambda made, dice: made.injury("a0", dice, 1)),
    "block": (product((*FACES, "push"), repeat=2), lambda made, dice: made.block("h1", "a0", dice)),
    "block reroll": (
        product((*FACES, "push"), repeat=2),
        lambda made, dice: (
            made.block("h1", "a0", ["skull"] * 2),
            made.block("h1", "a0", dice, reroll=True),
        ),
    ),
}


@pytest.mark.parametrize("name", THROWS)
def test_every_throw_has_the_same_stakes_and_they_average_zero(name):
    throws, throw = THROWS[name]
    seen = []
    for dice in throws:
        made = scene(rerolls=1)
        throw(made, dice)
        seen.append(stakes_of(made)[-1])
    assert all(stake.chances == seen[0].chances for stake in seen)
    assert sum(stake.swing for stake in seen) == pytest.approx(0, abs=1e-12)
    assert any(stake.swing for stake in seen)


def test_the_rarity_equals_brute_force():
    def played(dice):
        made = scene()
        for die, player, target in zip(dice, ("h1", "h2", "h0", "h0"), (2, 3, 4, 2), strict=True):
            made.activation(player)
            made.check("dodge", die, target, player=player)
        return made

    stakes = weigh(played([1, 6, 1, 6]).match("fumbbl", [Side(coach="A"), Side(coach="B")]))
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


def test_a_play_holds_a_throw_and_all_that_came_of_it():
    made = scene(rerolls=1, skills=["loner", "regeneration"])
    made.check("rush", 4, 2, player="h1")
    made.block("h1", "a0", ["skull"])
    made.check("loner", 5, 4, player="h1")
    made.block("h1", "a0", ["pow"], reroll=True)
    made.armour("a0", [6, 6], 9, cause="block")
    made.injury("a0", [6, 6], 0, cause="block")
    made.casualty("a0", [3])
    made.check("regeneration", 5, 4, player="a0")
    plays = weigh(made.match("fumbbl", [Side(coach="A"), Side(coach="B")])).plays
    assert sorted([stake.roll.index for stake in play.stakes] for play in plays) == [
        [0],
        [1, 2, 3, 4, 5, 7],
    ]


def test_a_log_has_no_stakes():
    result = figures(log("A,dodge,2,3", "B,dodge,5,3"))
    assert (result["stakes"], result["turns"]) == (None, [])


def test_the_json_and_the_records_agree():
    analysis = luckstats.score(luckstats.read(SAMPLE))
    result, records = luckstats.to_json(analysis), luckstats.to_records(analysis)
    assert sum(record["swing"] or 0 for record in records) == pytest.approx(
        result["stakes"]["swing"]
    )
    assert [record["swing"] is None for record in records] == [
        record["outcome"] is None for record in records
    ]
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
        return at and Square(25 - at.x, at.y)

    def other(side):
        return None if side is None else 1 - side

    def position(old):
        return old._replace(
            **{
                name: getattr(old, name)[::-1]
                for name in ("turns", "score", "rerolls", "apothecaries")
            },
            **{
                name: other(getattr(old, name))
                for name in ("active", "receiving", "receives_next_half")
            },
            ball=square(old.ball),
            pieces=tuple(
                piece._replace(side=1 - piece.side, square=square(piece.square))
                for piece in old.pieces
            ),
        )

    def turned(thing):
        moved = {"position": position(thing.position)} if getattr(thing, "position", None) else {}
        return replace(thing, side=1 - thing.side, **moved)

    return replace(
        match,
        sides=match.sides[::-1],
        rolls=tuple(map(turned, match.rolls)),
        events=tuple(map(turned, match.events)),
    )


VARIED = [
    "sample",
    *(
        pytest.param(name, marks=[needs_shared, pytest.mark.slow])
        for name in real_names("bb3", "bb2", "fumbbl")
    ),
]


def match_of(name):
    return luckstats.read(SAMPLE) if name == "sample" else real(name)


@pytest.mark.parametrize("name", VARIED)
def test_swapping_the_sides_mirrors_everything(name):
    stakes, mirror = weigh(match_of(name)), weigh(mirrored(match_of(name)))
    assert [mirror.start, *mirror.turns] == pytest.approx(
        [1 - chance for chance in (stakes.start, *stakes.turns)]
    )
    assert [-stake.swing for stake in mirror.rolls.values()] == pytest.approx(
        [stake.swing for stake in stakes.rolls.values()]
    )
    assert mirror.luck.p == pytest.approx(stakes.luck.p)


@pytest.mark.parametrize("name", VARIED)
def test_every_judged_roll_has_stakes_and_a_better_outcome_is_never_worth_less(name):
    match = match_of(name)
    stakes = weigh(match)
    assert list(stakes.rolls) == [roll.index for roll in match.rolls if roll.odds]
    for stake in stakes.rolls.values():
        chances = [1 - chance if stake.roll.side else chance for chance in stake.chances.values()]
        assert all(0 <= worse <= better + 1e-12 <= 1 + 1e-9 for worse, better in pairwise(chances))


def cut_short(name, share):
    document = containers.unwrap((SAMPLE if name == "sample" else REAL / name).read_bytes())
    if name.startswith("fumbbl"):
        fields = json.loads(document)
        commands = fields["gameLog"]["commandArray"]
        del commands[int(share * len(commands)) :]
        fields["game"]["gameResult"]["teamResultHome"]["score"] = 9
        return gzip.compress(json.dumps(fields).encode(), 1)
    return (
        document[: document.rindex(b"</ReplayStep>", 0, int(share * len(document))) + 13]
        + b"</Replay>"
    )


@pytest.mark.parametrize("name", VARIED)
def test_cutting_a_replay_short_changes_no_earlier_swing(name):
    whole, cut = weigh(match_of(name)), weigh(luckstats.read(cut_short(name, 0.6)))
    # The last action may be cut in two, before the file says who picks its block die.
    earlier = list(cut.rolls)[:-2]
    assert 10 < len(earlier) < len(whole.rolls) - 2
    assert [cut.rolls[at].swing for at in earlier] == pytest.approx(
        [whole.rolls[at].swing for at in earlier], abs=1e-12
    )
    assert (cut.start, *cut.turns) == pytest.approx((whole.start, *whole.turns[: len(cut.turns)]))


EVERY = real_names("bb3", "bb2", "fumbbl", "season", "training")


@needs_shared
@pytest.mark.slow
def test_real_swings_average_zero_for_every_kind():
    z = pooled_z([weigh(real(name)) for name in EVERY])
    assert {"all", "block", "dodge", "armour", "injury", "pickup"} <= z.keys()
    assert {kind: value for kind, value in z.items() if abs(value) > MOST_Z} == {}


@needs_shared
@pytest.mark.slow
def test_that_check_catches_a_position_taken_after_the_roll():
    kinds = ("dodge", "pickup", "block")

    def leaking(match):
        def position_after(roll):
            later = match.rolls[roll.index + 1 :]
            return next((each.position for each in later if not each.reroll), roll.position)

        rolls = [
            replace(roll, position=position_after(roll)) if roll.kind in kinds else roll
            for roll in match.rolls
        ]
        return replace(match, rolls=tuple(rolls))

    z = pooled_z([weigh(leaking(real(name))) for name in EVERY])
    assert [kind for kind in kinds if abs(z[kind]) <= MOST_Z] == []


def test_fitting_writes_weights_that_scoring_can_use(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_ROUNDS", 1)
    for seed in range(3):
        (tmp_path / f"{seed}.gz").write_bytes(fumbbl.replay(play(seed)))
    output = tmp_path / "weights.toml"
    assert CliRunner().invoke(fit.main, [str(tmp_path), "-o", str(output)]).exit_code == 0
    weights = tomllib.loads(output.read_text("utf-8"))
    assert weights.keys() == fitted_weights().keys()
    assert weights["holding"] != fitting._PRIORS["holding"].value
    assert weigh(luckstats.read(SAMPLE), weights).swing > 0  # the sample's dice favour home


def test_fitting_on_nothing_says_so(tmp_path):
    result = CliRunner().invoke(fit.main, [str(tmp_path), "-o", str(tmp_path / "weights.toml")])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no whole match" in result.output
