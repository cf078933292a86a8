"""Stakes know nothing of their throw or of what came after it, so swings average zero."""

import gzip
import json
from collections import Counter
from dataclasses import replace
from itertools import product, takewhile

import pytest

import luckstats
from luckstats.games.blood_bowl.blocks import FACES
from luckstats.luck.stakes import weigh
from luckstats.model import LENGTH, WIDTH, BallMove, CoinToss, Flight, KickoffResult, Square
from luckstats.readers import containers
from tests.support.helpers import REAL, SAMPLE, needs_shared, real, real_names, slow_but
from tests.support.position_checks import pickups_are_on_the_ball
from tests.support.staked_matches import VARIED, match_of, scene, stakes_of, weigh_scene
from tests.support.swings import MOST_Z, pooled_z

D6 = range(1, 7)
EVERY = real_names("bb3", "bb2", "fumbbl", "season", "training")
MAIN_KINDS = {"block", "dodge", "armour", "injury", "pickup", "kickoff", "bounce", "throw_in"}

THROWS = {
    "dodge": (product(D6), lambda made, dice: made.check("dodge", *dice, 3, player="h0")),
    "pass": (product(D6), lambda made, dice: made.check("pass", *dice, 4, player="h0")),
    "bone head": (product(D6), lambda made, dice: made.check("bone_head", *dice, 2, player="h0")),
    "armour": (product(D6, D6), lambda made, dice: made.armour("a0", dice, 9)),
    "foul": (
        product(D6, D6),
        lambda made, dice: made.armour("a0", dice, 9, cause="foul", player="h1"),
    ),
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


@pytest.mark.parametrize("name", slow_but(THROWS, "dodge", "pass", "bone head", "armour", "block"))
def test_every_throw_has_the_same_stakes_and_they_average_zero(name):
    throws, throw = THROWS[name]
    seen = []
    for dice in throws:
        made = scene(rerolls=1)
        throw(made, dice)
        seen.append(weigh_scene(made).throws[-1])
    assert all(stake.chances == seen[0].chances for stake in seen)
    assert sum(stake.swing for stake in seen) == pytest.approx(0, abs=1e-12)
    assert any(stake.swing for stake in seen)


def ending_with(match, rolls, events):
    """A match of which nothing later is known, not even the score."""
    sides = tuple(replace(side, score=None) for side in match.sides)
    return replace(match, sides=sides, rolls=tuple(rolls), events=tuple(events))


def with_other_dice(match, roll):
    """The match as far as this roll, which has the dice of another like it. None without one."""

    def likeness(each):
        return each.kind, each.odds, len(each.dice), len(each.faces), each.reroll

    def result(each):
        return each.outcome or sorted(each.dice) or each.faces

    alike = (each for each in match.rolls if likeness(each) == likeness(roll))
    other = next((each for each in alike if result(each) != result(roll)), None)
    if other is None or roll.kind in ("deviation", "throw_in"):  # these go by the ball's squares
        return None
    changed = replace(
        roll,
        dice=other.dice,
        detail=replace(roll.detail, faces=other.faces) if roll.faces else roll.detail,
        outcome=other.outcome,
        result=other.result,
        turnover=other.turnover,
    )
    events = [event for event in match.events if event.after <= roll.index]
    if roll.kind == "kickoff":
        results = {event.after: event for event in match.events_of(KickoffResult)}
        if not {roll.index + 1, other.index + 1} <= results.keys():
            return None
        events.append(replace(results[roll.index + 1], result=results[other.index + 1].result))
    # Blood Bowl 2 has a roll for each player in a pitch invasion, which are all one throw.
    rest = takewhile(
        lambda each: (each.kind, each.side) == (roll.kind, roll.side), match.rolls[roll.index + 1 :]
    )
    together = rest if roll.kind == "pitch_invasion" else ()
    return ending_with(match, [*match.rolls[: roll.index], changed, *together], events)


def with_another_end(match, at):
    """The match as far as this bounce or toss, which goes the other way. None for other events."""
    event = match.events[at]
    if isinstance(event, CoinToss):
        event = replace(event, side=1 - event.side)
    elif isinstance(event, BallMove) and event.how == Flight.BOUNCE and event.start and event.to:
        to = Square(2 * event.start.x - event.to.x, 2 * event.start.y - event.to.y)
        event = replace(event, to=to if to.x in range(LENGTH) and to.y in range(WIDTH) else None)
    elif not (isinstance(event, BallMove) and event.how in (Flight.KICK, Flight.THROW_IN)):
        return None
    return ending_with(match, match.rolls[: event.after], [*match.events[:at], event])


def other_endings(match):
    """The first two throws of each sort, and some more through the match."""
    seen = Counter()
    for roll in match.rolls:
        sort = roll.kind, roll.cause, roll.reroll
        seen[sort] += 1
        if seen[sort] <= 2 or roll.index % 40 == 0:
            yield with_other_dice(match, roll)
    for at, event in enumerate(match.events):
        sort = type(event), getattr(event, "how", None)
        seen[sort] += 1
        if seen[sort] <= 3:
            yield with_another_end(match, at)


def foreseen(stake):
    chances = {name: round(stake.chances[name], 9) for name, odds in stake.odds.items() if odds}
    return dict(stake.odds), chances


def by_identity(stakes):
    """Not by order: a throw that only the next turn shows, such as the weather's, may be lost."""
    found, seen = {}, Counter()
    for stake in stakes.throws:
        name = stake.kind, stake.what, stake.place, stake.side
        seen[name] += 1
        found[*name, seen[name]] = stake
    return found


def kinds_that_went_otherwise(match, weigh=weigh):
    """Fails unless each other ending has the whole match's stakes, as far as it goes."""
    whole, kinds = by_identity(weigh(match)), set()
    for ending in filter(None, other_endings(match)):
        throws = by_identity(weigh(ending)) if ending.turns else {}
        for key in throws.keys() & whole.keys():
            stake, original = throws[key], whole[key]
            assert foreseen(stake) == foreseen(original)
            if stake.outcome != original.outcome:
                kinds.add(stake.kind)
    return kinds


@pytest.mark.parametrize("name", VARIED)
def test_other_dice_and_nothing_after_them_leave_all_stakes_so_far_the_same(name):
    assert kinds_that_went_otherwise(match_of(name))


@needs_shared
@pytest.mark.slow
def test_that_check_reaches_dice_that_have_no_target():
    kinds = kinds_that_went_otherwise(real("fumbbl/2016-4-overtime.gz"))
    assert kinds >= {"block", "armour", "kickoff", "bounce", "coin_toss"}


def leaking(match, kinds):
    """Rolls of these kinds have the position that came after them."""

    def position_after(roll):
        later = match.rolls[roll.index + 1 :]
        return next((each.position for each in later if not each.reroll), roll.position)

    rolls = [
        replace(roll, position=position_after(roll)) if roll.kind in kinds else roll
        for roll in match.rolls
    ]
    return replace(match, rolls=tuple(rolls))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["block", "dodge"])
def test_that_check_catches_a_look_at_the_next_roll(kind):
    with pytest.raises(AssertionError):
        kinds_that_went_otherwise(match_of("sample"), lambda each: weigh(leaking(each, [kind])))


def test_the_position_itself_gives_away_that_it_was_taken_after_a_pickup():
    """Both of a pickup's outcomes place the ball afresh, so this leak hardly moves the average."""
    match = match_of("sample")
    assert not pickups_are_on_the_ball(match).offenders
    assert pickups_are_on_the_ball(leaking(match, ["pickup"])).offenders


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
    whole, cut = stakes_of(name), weigh(luckstats.read(cut_short(name, 0.6)))
    # The last action may be cut in two, before the file says who picks its block die.
    earlier = [stake.swing for stake in cut.throws[:-2]]
    assert 10 < len(earlier) < len(whole.throws) - 2
    assert earlier == pytest.approx(
        [stake.swing for stake in whole.throws[: len(earlier)]], abs=1e-12
    )
    assert (cut.start, *cut.turns) == pytest.approx((whole.start, *whole.turns[: len(cut.turns)]))


def all_weighed():
    return [stakes_of(name) for name in EVERY]


@needs_shared
@pytest.mark.slow
def test_real_swings_average_zero_for_every_kind():
    z = pooled_z(all_weighed())
    assert z.keys() >= {"all", "coin_toss", *MAIN_KINDS}
    assert {kind: value for kind, value in z.items() if abs(value) > MOST_Z} == {}


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("kind", sorted(MAIN_KINDS))
def test_that_check_catches_dice_that_often_fall_best_for_whoever_throws(kind):
    def loaded(stake):
        possible = [name for name, odds in stake.odds.items() if odds]
        return stake._replace(outcome=(min if stake.side else max)(possible, key=stake.chances.get))

    def planted(stakes):
        own = [stake for stake in stakes.throws if stake.kind == kind]
        throws = (stake if stake.place % 3 else loaded(stake) for stake in own)
        return replace(stakes, throws=tuple(throws))

    assert pooled_z(map(planted, all_weighed()))[kind] > MOST_Z


@needs_shared
@pytest.mark.slow
def test_that_check_catches_a_position_taken_after_the_roll():
    kinds = ("dodge", "block")
    z = pooled_z([weigh(leaking(real(name), kinds)) for name in EVERY])
    assert [kind for kind in kinds if abs(z[kind]) <= MOST_Z] == []
