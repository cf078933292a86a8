"""Values are from the rulebooks. Home's player is `me`, on (10, 7), unless a test says not."""

import itertools
import random
from collections import Counter

import pytest

from luckstats.games.blood_bowl.ball import Range, pass_range
from luckstats.games.blood_bowl.board import CHEERED_ON, EYE_GOUGED, MOLES
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.explanations import explain
from luckstats.model import (
    LENGTH,
    WIDTH,
    Action,
    BlockDice,
    Check,
    Damage,
    Face,
    Flight,
    Match,
    PlayerState,
    Roll,
    Square,
    Weather,
)
from tests.support.boards import board, piece
from tests.support.helpers import needs_shared, real, real_names
from tests.support.recorded import bar, first_rolls

HERE, AHEAD, BEHIND = Square(10, 7), Square(11, 7), Square(9, 7)
RAIN, SUNNY, BLIZZARD = Weather.RAIN, Weather.SUNNY, Weather.BLIZZARD


def me(skills="", **fields):
    return piece(0, *HERE, skills, **fields)


def by_edition(ask, *pieces, **fields):
    return tuple(ask(board(edition, *pieces, **fields)) for edition in EDITIONS)


def test_only_standing_opponents_who_are_paying_attention_have_tackle_zones():
    prone, marker = piece(1, 9, 6, state=PlayerState.PRONE), piece(1, 11, 8)
    others = piece(1, 9, 7, distracted=True), piece(0, 9, 8), piece(1, 12, 7)
    asked = board("2020", prone, marker, *others)
    assert asked.markers(HERE, 0) == [marker]
    assert (asked.at(Square(9, 6)), asked.at(HERE)) == (prone, None)


@pytest.mark.parametrize(
    ("dodger", "targets"),
    [
        (me(), (5, 5, 5)),
        (me(agility=4), (4, 6, 6)),
        (me("two_heads"), (4, 4, 4)),
        (me("stunty"), (3, 3, 3)),
        (me("stunty titchy"), (2, 2, 2)),
        (me("stunty secret_weapon"), (5, 3, 3)),
        (me("stunty secret_weapon chainsaw"), (5, 5, 3)),
        (me("break_tackle", strength=4), (4, 4, 3)),
        (me("break_tackle", strength=5), (3, 3, 2)),
    ],
)
def test_a_dodge_into_two_tackle_zones_and_a_titchy_one(dodger, targets):
    others = piece(1, 12, 7), piece(1, 12, 8), piece(1, 12, 6, "titchy"), piece(1, 9, 7)
    dodges = by_edition(lambda b: b.dodge(dodger, HERE, AHEAD, break_tackle=True), dodger, *others)
    assert tuple(need.target for need in dodges) == targets


def test_tails_add_up_only_in_2016_and_break_tackle_works_once():
    dodger = me("break_tackle", strength=5)
    tails = piece(1, 9, 7, "prehensile_tail"), piece(1, 9, 8, "prehensile_tail")
    used = frozenset({(dodger.player, "break_tackle")})
    assert by_edition(
        lambda b: b.dodge(dodger, HERE, AHEAD, break_tackle=True).target, *tails, skills_used=used
    ) == (5, 4, 4)


@pytest.mark.parametrize(
    ("skills", "targets"),
    [
        ("", (4, 5, 5)),
        ("leap", (4, 4, 4)),
        ("leap very_long_legs", (3, 4, 4)),
        ("pogo_stick", (4, 3, 3)),
    ],
)
def test_a_leap_from_two_tackle_zones_into_one(skills, targets):
    others = piece(1, 9, 7), piece(1, 11, 7)
    assert by_edition(lambda b: b.leap(me(skills), HERE, Square(12, 7)).target, *others) == targets


def test_a_rush():
    assert board("2020").rush(me()).target == 2
    assert board("2020", weather=BLIZZARD).rush(me(f"drunkard {MOLES}")).target == 5


@pytest.mark.parametrize(("skills", "target"), [("", 5), ("extra_arms", 4), ("big_hand", 3)])
def test_a_marked_pickup_in_the_rain(skills, target):
    pickups = by_edition(lambda b: b.pickup(me(skills), HERE).target, piece(1, 9, 7), weather=RAIN)
    assert pickups == (target,) * 3


def test_securing_the_ball_ignores_agility_but_not_rain():
    assert board("2025", weather=RAIN).pickup(me(agility=5), HERE, secure=True).target == 3


@pytest.mark.parametrize(
    ("across", "band"),
    [
        ((3, 1), Range.QUICK_PASS),
        ((2, 3), Range.SHORT_PASS),
        ((6, 3), Range.SHORT_PASS),
        ((5, 5), Range.LONG_PASS),
        ((2, 10), Range.LONG_PASS),
        ((10, 3), Range.LONG_BOMB),
        ((9, 9), Range.LONG_BOMB),
        ((13, 1), Range.LONG_BOMB),
        ((10, 9), None),
        ((14, 0), None),
    ],
)
def test_the_ruler(across, band):
    for edition in EDITIONS.values():
        assert pass_range(edition, Square(*across), Square(0, 0)) is band


@pytest.mark.parametrize(
    ("skills", "squares", "weather", "targets"),
    [
        ("", 3, Weather.NICE, (3, 4, 4)),
        ("", 4, SUNNY, (5, 6, 6)),
        ("accurate", 4, Weather.NICE, (3, 4, 4)),
        ("accurate", 7, Weather.NICE, (4, 6, 6)),
        ("strong_arm", 7, Weather.NICE, (4, 6, 6)),
        ("cannoneer", 7, Weather.NICE, (5, 5, 5)),
        ("stunty", 3, Weather.NICE, (4, 4, 4)),
        ("", 7, BLIZZARD, (None, None, None)),
        ("hail_mary_pass", 15, Weather.NICE, (2, 6, 6)),
    ],
)
def test_a_pass(skills, squares, weather, targets):
    passes = by_edition(
        lambda b: b.pass_(me(skills), HERE, Square(10 + squares, 7)), weather=weather
    )
    assert tuple(need and need.target for need in passes) == targets


def test_the_best_thrower_of_2016_still_fumbles_on_a_modified_one():
    assert board("2016").pass_(me(agility=6), HERE, Square(22, 7)).target == 4


@pytest.mark.parametrize(
    ("flight", "skills", "targets"),
    [
        (Flight.PASS, "", (3, 3, 3)),
        (Flight.PASS, "diving_catch", (2, 2, 2)),
        (Flight.HAND_OFF, "diving_catch", (3, 3, 3)),
        (Flight.BOUNCE, "", (4, 4, 4)),
        (Flight.KICK, "", (4, 4, 3)),
    ],
)
def test_a_catch(flight, skills, targets):
    assert by_edition(lambda b: b.catch(me(skills), HERE, flight).target) == targets


def test_nerves_of_steel_ignores_tackle_zones_but_not_a_prone_disturbing_presence():
    near = piece(1, 13, 10, "disturbing_presence", state=PlayerState.PRONE)
    asked = board("2020", near, piece(1, 14, 7, "disturbing_presence"), piece(1, 9, 7))
    assert asked.catch(me(), HERE, Flight.PASS).target == 5
    assert asked.catch(me("nerves_of_steel"), HERE, Flight.PASS).target == 4


@pytest.mark.parametrize(
    ("strengths", "dice"),
    [((3, 3), 1), ((4, 3), 2), ((4, 2), 2), ((5, 2), 3), ((2, 4), -2), ((1, 3), -3)],
)
def test_block_dice(strengths, dice):
    block = board("2020").block(me(strength=strengths[0]), piece(1, *AHEAD, strength=strengths[1]))
    assert (block.dice, block.defender_chooses) == (abs(dice), dice < 0)


@pytest.mark.parametrize(
    ("others", "strengths"),
    [
        ([piece(0, 12, 7)], (4, 3)),
        ([piece(0, 12, 7, EYE_GOUGED)], (3, 3)),
        ([piece(0, 12, 7), piece(1, 13, 7)], (3, 3)),
        ([piece(0, 12, 7, "guard"), piece(1, 13, 7)], (4, 3)),
        ([piece(0, 12, 7, "guard"), piece(1, 13, 7, "defensive")], (3, 3)),
        ([piece(1, 9, 7, "guard"), piece(0, 8, 7, "defensive")], (3, 4)),  # not in its own turn
    ],
)
def test_assists(others, strengths):
    pair = me(), piece(1, *AHEAD)
    assert board("2020", *pair, *others).block(*pair).strengths == strengths


def test_a_block_that_was_never_made():
    attacker, defender, mate = me(), piece(1, *AHEAD), piece(0, 3, 3)
    asked = board("2025", attacker, defender, mate)
    assert asked.block(attacker, defender).why == "strength 3 against 3"
    helped = asked.after_move(mate, Square(12, 7)).block(attacker, defender)
    assert (helped.dice, helped.why) == (2, "strength 4 (3 with one assist) against 3")


def test_horns_dauntless_multiple_block_and_cheering_fans():
    horned, ogre, beside = me("horns"), piece(1, *AHEAD, strength=5), piece(1, 11, 8)

    def strengths(*others, **how):
        return by_edition(lambda b: b.block(horned, ogre, **how).strengths, horned, ogre, *others)

    assert strengths() == ((3, 5),) * 3
    assert strengths(blitz=True) == ((4, 5),) * 3
    assert strengths(blitz=True, dauntless=True) == ((5, 5), (5, 5), (6, 5))
    assert strengths(beside, multiple=True, other_target=beside.player) == ((3, 8), (1, 5), (1, 5))
    assert board("2025").block(me(CHEERED_ON), ogre).strengths == (4, 5)


@pytest.mark.parametrize(("skill", "assists"), [("guard", (1, 1)), ("put_the_boot_in", (2, 1))])
def test_a_fouls_assists(skill, assists):
    fouler, victim = me(), piece(1, *AHEAD, state=PlayerState.PRONE)
    others = piece(0, 12, 6), piece(0, 12, 8, skill), piece(1, 13, 9), piece(1, 9, 7)
    assert board("2025", fouler, victim, *others).foul_assists(fouler, victim) == assists


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_grids_agree_with_each_square(edition):
    rng = random.Random(edition)
    squares = [Square(*at) for at in itertools.product(range(LENGTH), range(WIDTH))]
    skills = ("titchy", "prehensile_tail", "prehensile_tail tackle", "")
    others = [piece(1, *at, rng.choice(skills)) for at in rng.sample(squares, 60)]
    for mover in (me(), me("stunty big_hand"), me("two_heads extra_arms")):
        asked = board(edition, *others, weather=RAIN)
        grids = asked.grids(mover)
        for start, to in itertools.pairwise(squares):
            assert grids.entering[to] + grids.leaving[start] == asked.dodge(mover, start, to).total
            assert grids.pickup[to] == asked.pickup(mover, to).target
            assert grids.marked[to] == bool(asked.markers(to, 0))


def reasons(asked, *throws):
    rolls = tuple(
        Roll(index=index, side=0, player=me().player, position=asked.position, **throw)
        for index, throw in enumerate(throws)
    )
    match = Match(format="fumbbl", system=None, sides=(), rolls=rolls)
    return [explain(match, roll) for roll in rolls]


def test_why_is_given_only_for_the_recorded_target():
    dodges = [{"kind": "dodge", "detail": Check(target)} for target in (4, 5)]
    marker = piece(1, *AHEAD)
    asked = board("2016", me(), marker, came_from=BEHIND)
    assert reasons(asked, *dodges) == ["agility 3, one tackle zone", None]
    stored_without_moves = board("2016", me(strength=0), marker, came_from=BEHIND)
    assert reasons(stored_without_moves, *dodges) == [None, None]


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [("passed", "strength 5 (3 with Dauntless) against 5"), ("failed", None)],
)
def test_why_follows_the_dauntless_roll(outcome, expected):
    ogre = piece(1, *AHEAD, strength=5)
    asked = board("2020", me("dauntless"), ogre, acting=me().player, action=Action.BLOCK)
    block = {"kind": "block", "opponent": ogre.player, "detail": BlockDice(faces=(Face.PUSH,))}
    assert reasons(asked, {"kind": "dauntless", "outcome": outcome}, block)[1] == expected


def test_why_gives_diving_tackle_only_where_there_is_one():
    reroll = {"kind": "dodge", "detail": Check(5), "reroll": True}
    for skills, expected in (("diving_tackle", "agility 3, Diving Tackle"), ("", None)):
        asked = board("2016", me(), piece(1, 8, 7, skills), came_from=BEHIND)
        assert reasons(asked, reroll) == [expected]


@pytest.mark.parametrize(
    ("edition", "cause", "target", "expected"),
    [
        ("2016", "block", 8, "armour 8, Mighty Blow"),
        ("2020", "block", 9, "armour 9+"),
        ("2020", "foul", 7, "armour 9+, one assist, Dirty Player"),
        ("2020", "foul", 6, None),
    ],
)
def test_why_for_armour(edition, cause, target, expected):
    victim = piece(1, *AHEAD, state=PlayerState.PRONE)
    asked = board(edition, me("mighty_blow dirty_player"), victim, piece(0, 12, 7))
    detail = Damage(cause=cause, target=target)
    throw = {"kind": "armour", "opponent": victim.player, "detail": detail}
    assert reasons(asked, throw) == [expected]


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(
    ("format", "folders"),
    [("fumbbl", ("fumbbl", "season")), ("bb2", ("bb2",)), ("bb3", ("bb3",))],
)
def test_the_board_gives_what_real_replays_recorded(format, folders):
    rolls, given = Counter(), Counter()
    for name in real_names(*folders):
        match = real(name)
        for roll in first_rolls(match):
            rolls[roll.kind] += 1
            given[roll.kind] += explain(match, roll) is not None
    for kind in ("dodge", "rush", "pickup", "block", "pass", "catch", "armour"):
        assert 100 * given[kind] / rolls[kind] >= (bar(format, kind) or 95), kind


def test_a_kick_is_still_a_kick_after_a_kickoffs_free_moves():
    asked = board("2020", me(), active=None)
    assert reasons(asked, {"kind": "catch", "detail": Check(4)}) == ["agility 3+, a kick"]


def test_why_gives_multiple_block_for_two_targets_and_their_rerolls():
    first, second = piece(1, *AHEAD), piece(1, 11, 8)
    ogre = me("multiple_block", strength=6)
    asked = board("2020", ogre, first, second, acting=ogre.player, action=Action.BLOCK)
    two_dice, one_die = BlockDice(faces=(Face.PUSH,) * 2), BlockDice(faces=(Face.PUSH,))
    throws = [
        {"kind": "block", "opponent": first.player, "detail": two_dice},
        {"kind": "block", "opponent": second.player, "detail": two_dice},
        {"kind": "block", "opponent": second.player, "detail": one_die, "replaces": 1},
    ]
    assert reasons(asked, *throws) == ["strength 4 (6 with Multiple Block) against 3"] * 3
