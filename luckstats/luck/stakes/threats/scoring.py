"""Getting the ball to the end zone in one turn: on foot, by a pass or hand-off, or by a throw."""

import numpy as np

from luckstats.games.blood_bowl import dodge_paths
from luckstats.games.blood_bowl.abilities import CANNOT, FALLBACK_EDITION, longest
from luckstats.games.blood_bowl.ball import Range, pass_range
from luckstats.games.blood_bowl.board_arrays import Flags, Numbers, Whole, distinct_rows
from luckstats.games.blood_bowl.dodge_paths import Paths, Walkers
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.luck.stakes.threats import chances
from luckstats.luck.stakes.threats.movers import Movers, Tries, joined
from luckstats.luck.stakes.threats.winning_the_ball import Wins
from luckstats.model import END_ZONES, LENGTH, WIDTH, Action, Square

_OUT_OF_RANGE = len(Range)
_BANDS = np.array(
    [
        [
            _OUT_OF_RANGE if band is None else band
            for y in range(WIDTH)
            for band in [pass_range(EDITIONS[FALLBACK_EDITION], Square(0, 0), Square(x, y))]
        ]
        for x in range(LENGTH)
    ]
)

_SCATTERS = np.convolve(np.convolve([3, 2, 3], [3, 2, 3]), [3, 2, 3]) / 8**3
"""A thrown player scatters three times. The chance of each gain along the pitch, from -3 to 3."""
_LONGEST_FLIGHT = longest(Range.SHORT_PASS) + len(_SCATTERS) // 2
_TEAM_MATE_THROW = 3
"""Roughly what a thrower needs so as not to fumble, with a roll such as Really Stupid folded in."""
_SPARE_SQUARE_WORTH = 0.02
"""In choosing who picks up for a pass, each square that they have left is worth this share."""


def ways_to_score(movers: Movers, wins: Wins) -> tuple[Numbers, Numbers]:
    """The carrier's run, and the best by other means. Each is by `when`, side and position."""
    carriers = movers.at_rest(np.flatnonzero(movers.carries & movers.standing))
    holders = joined(carriers, wins.pickups, _after_a_sack(movers, wins))
    catchers = movers.at_rest(_catchers(movers))

    everyone = joined(holders, catchers)
    who, row = everyone.who, movers.row[everyone.who]
    has_ball = np.arange(len(who)) < len(holders.who)
    x = np.where(has_ball, movers.ball_x[row], movers.x[who])
    y = np.where(has_ball, movers.ball_y[row], movers.y[who])
    to_go = abs(x - np.array(END_ZONES)[movers.side[who]])
    reach = movers.reach[who] - everyone.steps
    near = np.flatnonzero(to_go <= reach)
    walkers = Walkers(row[near], movers.side[who[near]], x[near], y[near], reach[near])
    found = dodge_paths.to_the_end_zone(movers.boards, walkers)
    runs = movers.then_walk(everyone.only(near), found)
    with_ball = has_ball[near[found.walker]]

    thrown = _thrown(movers, joined(carriers, catchers))
    thrown_with_ball = movers.carries[thrown.who]
    on_foot, by_air = (
        movers.best_of_each(each, each.who)
        for each in (runs.only(~with_ball), thrown.only(~thrown_with_ball))
    )
    catchers = joined(on_foot, by_air)
    # Throwing the catcher takes the turn's pass.
    may_pass = np.arange(len(catchers.who)) < len(on_foot.who)
    finishes = (
        runs.only(with_ball & ~movers.carries[runs.who]),
        thrown.only(thrown_with_ball),
        _deliveries(movers, _passers(movers, holders), catchers, may_pass),
    )
    return movers.best(runs.only(movers.carries[runs.who])), movers.best(joined(*finishes))


def _after_a_sack(movers: Movers, wins: Wins) -> Tries:
    """A sack and then a pickup. The ball is taken to come down where its carrier stands."""
    sacks = movers.best_of_each(wins.sacks, movers.turn[wins.sacks.who])
    pickups = wins.pickups_after_a_sack
    sack = _in_the_same_turn(movers, sacks, pickups)
    pickups = pickups.only(sack >= 0)
    return pickups._replace(
        chances=chances.then(sacks.only(sack[sack >= 0]).chances, pickups.chances)
    )


def _in_the_same_turn(movers: Movers, one_a_turn: Tries, others: Tries) -> Whole:
    """For each of `others`, the index of the try in `one_a_turn` with the same turn, or -1."""
    place = np.full(4 * len(movers.loose), -1)
    place[movers.turn[one_a_turn.who]] = np.arange(len(one_a_turn.who))
    found: Whole = place.take(movers.turn[others.who])
    return found


def _catchers(movers: Movers) -> Whole:
    boards = movers.boards
    able = (movers.of(boards.has_tackle_zone) | movers.fresh) & (
        movers.can.holds_the_ball[movers.kind] > 0
    )
    throwable = movers.of(boards.having("right_stuff") & boards.has_tackle_zone)
    near = movers.to_score <= movers.reach + _LONGEST_FLIGHT * throwable
    return np.flatnonzero(able & near & ~movers.carries)


def _passers(movers: Movers, holders: Tries) -> Tries:
    """For each turn, the holder who is best placed to pass or hand off."""
    who = holders.who
    holders = holders.only(movers.may(Action.PASS, who) | movers.may(Action.HAND_OFF, who))
    left = movers.reach[holders.who] - holders.steps
    worth = movers.settled(holders) * (1 + _SPARE_SQUARE_WORTH * left)
    return movers.best_of_each(holders, movers.turn[holders.who], worth)


def _deliveries(movers: Movers, passers: Tries, finishes: Tries, may_pass: Flags) -> Tries:
    """The passer goes straight at the catcher, with one dodge if they are marked as they start."""
    passer = _in_the_same_turn(movers, passers, finishes)
    served = np.flatnonzero(passer >= 0)
    passers, finishes, may_pass = (
        passers.only(passer[served]),
        finishes.only(served),
        may_pass[served],
    )
    if not served.size:
        return finishes
    # One who can't catch where they are has to go first, and catch in the end zone.
    waits = movers.of(movers.boards.has_tackle_zone)
    possible = (passers.who != finishes.who) & (waits[finishes.who] | movers.fresh[passers.who])
    passers, finishes = passers.only(possible), finishes.only(possible)
    can, who, catcher = movers.can, passers.who, finishes.who
    ball_x, ball_y = movers.ball_x[movers.row[who]], movers.ball_y[movers.row[who]]
    x = np.where(waits[catcher], movers.x[catcher], np.array(END_ZONES)[movers.side[catcher]])
    along, across = abs(x - ball_x), abs(movers.y[catcher] - ball_y)
    gap = np.maximum(np.maximum(along, across) - 1, 0)
    left = movers.reach[who] - passers.steps
    free = (movers.free[who] - passers.steps).clip(0, left)
    zones = movers.zones_on(who, ball_x, ball_y)
    catch_zones = movers.zones_on(catcher, x, movers.y[catcher])

    # They stay, or go as far as they can with no rush, or with one, or with all.
    steps = np.minimum([0 * free, free, np.minimum(free + 1, left), left], gap)
    worth_trying = np.ones(steps.shape, np.bool_)
    worth_trying[1:] = steps[1:] > steps[:-1]
    band = _BANDS[np.maximum(along - steps, 0), np.maximum(across - steps, 0)]
    targets = np.array([can.quick_pass, can.short_pass, can.long_pass, can.long_bomb])
    target = np.vstack([targets, np.full_like(can.quick_pass, CANNOT)])[band, movers.kind[who]]
    hands_off = (steps == gap) & movers.may(Action.HAND_OFF, who)
    throws = (target < CANNOT) & movers.may(Action.PASS, who) & may_pass[possible]
    chosen = np.nonzero(worth_trying & (hands_off | throws))
    pair, steps, hands_off = chosen[1], steps[chosen], hands_off[chosen]

    zones, none = zones[pair], np.zeros_like(pair)
    dodges = ((zones > 0) & (steps > 0)).astype(np.intp)
    moved = movers.then_walk(passers, Paths(pair, steps, dodges, none, none, none))
    target = target[chosen] + can.catch_zone[movers.kind[moved.who]] * zones * (steps == 0)
    thrown = movers.then_roll(moved, target, can.rerolls_pass)
    delivered = np.where(hands_off, moved.chances, thrown.chances)

    kind = movers.kind[catcher[pair]]
    catch = np.where(hands_off, can.catch_hand_off[kind], can.catch_pass[kind])
    catch += can.catch_zone[kind] * catch_zones[pair]
    caught = movers.then_roll(finishes.only(pair), catch, can.rerolls_catch)
    return caught._replace(chances=chances.then(delivered, caught.chances))


def _thrown(movers: Movers, tries: Tries) -> Tries:
    """A team-mate walks up and throws each mover, who lands in the open and runs on."""
    boards = movers.boards
    tries = tries.only(movers.of(boards.having("right_stuff"))[tries.who])
    if not tries.who.size:
        return tries
    throwers = np.flatnonzero(movers.of(boards.having("throw_team_mate")))
    # A side has one pass or one throw in a turn. The 2025 rules' allowing both is left out.
    unspent = movers.may(Action.THROW_TEAM_MATE, throwers) & ~movers.spent(Action.PASS, throwers)
    throwers = throwers[unspent | movers.doing(Action.THROW_TEAM_MATE, throwers)]
    throwers = throwers[np.argsort(movers.turn[throwers])]
    turns, who = movers.turn[throwers], tries.who
    first, last = (np.searchsorted(turns, movers.turn[who], side) for side in ("left", "right"))
    in_reach = np.zeros(len(who), np.bool_)
    for number in range((last - first).max(initial=0)):
        thrower = throwers.take(first + number, mode="clip")
        away = np.maximum(
            abs(movers.x[thrower] - movers.x[who]), abs(movers.y[thrower] - movers.y[who])
        )
        walks = np.minimum(movers.free[thrower], movers.reach[thrower]).clip(0)
        in_reach |= (first + number < last) & (away - 1 <= walks)
    tries = tries.only(in_reach & (movers.to_score[who] <= _LONGEST_FLIGHT + movers.reach[who]))
    who = tries.who
    alike = (movers.kind, movers.to_score, movers.reach, movers.free, movers.fresh, movers.standing)
    one, which = distinct_rows(*(each[who, None] for each in alike))
    return tries._replace(chances=_flights(movers, tries.only(one)).chances.take(which, axis=1))


def _flights(movers: Movers, tries: Tries) -> Tries:
    """The throw, the landing and the run, for standing players who are in a thrower's hands."""
    can, who = movers.can, tries.who
    gains = np.arange(len(_SCATTERS)) - len(_SCATTERS) // 2
    aimed_at = np.maximum(movers.to_score[who] - longest(Range.SHORT_PASS), 0)
    to_go = np.maximum(aimed_at - gains[:, None], 0)
    scatter, walker = np.nonzero(to_go <= movers.reach[who] * movers.fresh[who])
    none = np.zeros_like(walker)
    runs = movers.then_walk(tries, Paths(walker, to_go[scatter, walker], none, none, none, none))
    mean = [np.bincount(walker, each * _SCATTERS[scatter], len(who)) for each in runs.chances]
    tries = tries._replace(chances=np.array(mean, np.float64))
    tries = movers.then_roll(tries, np.full(len(who), _TEAM_MATE_THROW))
    return movers.then_roll(tries, can.catch_bounce[movers.kind[who]])  # as hard as a landing
