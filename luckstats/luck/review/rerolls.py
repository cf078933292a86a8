"""Team rerolls: kept when much hung on a roll, spent when little did, and left over.

What a reroll is worth later on is the win chance's estimate, so it only decides what is listed.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from luckstats.games.blood_bowl import rerolls
from luckstats.games.blood_bowl.blocks import ATTACKER_FALLS
from luckstats.games.blood_bowl.targets import pass_chance
from luckstats.luck.review.early_risks import SURE_TURNOVERS, chance_of_one_throw, path_to
from luckstats.luck.review.point import Point, PointKind
from luckstats.luck.stakes import Stake, Stakes
from luckstats.luck.stakes.outcomes.rerolling import GRANT_A_REROLL
from luckstats.model import (
    OVERTIME,
    TURNS_A_HALF,
    CheckOutcome,
    IfFailed,
    Kind,
    Match,
    Position,
    Roll,
    Turn,
)

LEAST_GAIN = 0.02
"""The win chance that a kept reroll must have been worth. Less is within the estimate's noise."""
LITTLE = 0.01
"""The most that can hang on a roll for a reroll of it to be questioned."""

_ONLY_COST_THE_ACTION = frozenset(
    {Kind.BONE_HEAD, Kind.REALLY_STUPID, Kind.WILD_ANIMAL, Kind.UNCHANNELLED_FURY, Kind.TAKE_ROOT}
    | {Kind.DAUNTLESS, Kind.FOUL_APPEARANCE, Kind.JUMP_UP, Kind.STAND_UP, Kind.BLOCK}
)
"""Some kinds whose failure is no turnover. A block is one when its attacker stays standing."""


class RerollOffer(NamedTuple):
    """A throw that a team reroll was open for, and what the coach did."""

    roll: Roll
    position: Position
    stake: Stake
    following: Stake
    """The next throw. Only its stakes are read, which its own dice have no part in."""
    spent: bool

    @property
    def ends_turn(self) -> bool:
        """Whether the throw would end the turn, if it stood."""
        return self.roll.if_failed != IfFailed.PLAY_ON and _failed(self.roll)

    @property
    def gain(self) -> float:
        """What throwing again is worth to the side, before the reroll's own worth is taken off."""
        sign = -1 if self.roll.side else 1
        better = [
            (odds, sign * self.stake.chances[name] - self.kept)
            for name, odds in self.stake.odds.items()
            if sign * self.stake.chances[name] > sign * self.stake.after
        ]
        return granted(self.roll) * sum(odds * gap for odds, gap in better)

    @property
    def kept(self) -> float:
        """The side's stake if the throw stands. Away's is the negative of home's."""
        stake = self.stake.after if self.spent else self.following.before
        return -stake if self.roll.side else stake

    @property
    def regret(self) -> float:
        """How much worse the choice was than the better of the two, the reroll's worth counted."""
        return (self.stake.after - self.following.before) * (-1 if self.roll.side else 1)


def offers(match: Match, stakes: Stakes) -> list[RerollOffer]:
    """The team rerolls that were taken, and those turned down at the cost of a turnover."""
    found = []
    for stake, following in zip(stakes.throws, stakes.throws[1:], strict=False):
        roll = stake.roll
        if not roll or roll.reroll or not roll.position or roll.kind in GRANT_A_REROLL:
            continue
        if _was_rerolled_by_the_team(roll, following.roll):
            found.append(RerollOffer(roll, roll.position, stake, following, spent=True))
        elif roll.turnover and _was_turned_down(roll, stake, following):
            found.append(RerollOffer(roll, roll.position, stake, following, spent=False))
    return found


def kept(match: Match, found: list[RerollOffer]) -> Iterator[Point]:
    """A point for each kept reroll that was worth at least twice what it would have cost."""
    for offer in found:
        # A regret well above the gain means that two estimates of one position disagree.
        if (
            not offer.spent
            and max(LEAST_GAIN, offer.gain / 2) <= offer.regret <= offer.gain + LITTLE
        ):
            yield _declined(match, offer, PointKind.REROLL_KEPT, offer.regret)


def spent(match: Match, found: list[RerollOffer]) -> Iterator[Point]:
    for offer in found:
        roll, position = offer.roll, offer.position
        if not offer.spent or offer.ends_turn or roll.kind not in _ONLY_COST_THE_ACTION:
            continue
        if roll.odds is None or _is_near_the_ball(offer):
            continue
        later_turns = TURNS_A_HALF - position.turns[roll.side]
        # With a reroll to spare for every other turn to come, this one might have gone to waste.
        if 2 * position.rerolls[roll.side] > later_turns or offer.gain > LITTLE:
            continue
        better = roll.odds.outcomes[roll.odds.rank(roll.outcome) + 1 :]
        chance = granted(roll) * sum(each.ways for each in better) / roll.odds.throws
        if chance and offer.regret > 0:
            yield replace(_point(match, offer, PointKind.REROLL_SPENT, offer.regret), chance=chance)


def unused(match: Match, found: list[RerollOffer]) -> Iterator[Point]:
    """A point for rerolls left as a half ended, shown at its turnover on which most hung."""
    for last in last_turns(match):
        declined = [
            offer
            for offer in found
            if not offer.spent and (offer.roll.side, offer.roll.half) == (last.side, last.half)
        ]
        declined = [offer for offer in declined if offer.gain >= LEAST_GAIN]
        if declined and (left := _left_after(match, last, found)):
            most = max(declined, key=lambda offer: offer.gain)
            point = _declined(match, most, PointKind.REROLLS_UNUSED, most.gain)
            yield replace(point, rerolls=left)


def last_turns(match: Match) -> list[Turn]:
    """Each side's last turns after which rerolls were lost. Overtime keeps the second half's."""
    carried_over = 2 if match.turns[-1].half == OVERTIME else None
    last = {(turn.side, turn.half): turn for turn in match.turns}
    return [
        turn
        for turn in last.values()
        if turn.position.turns[turn.side] >= TURNS_A_HALF and turn.half != carried_over
    ]


def granted(roll: Roll) -> float:
    """The chance that a team reroll gets past Loner."""
    piece = roll.position and roll.position.piece(roll.player)
    target = rerolls.loner_target(piece) if piece else 0
    return pass_chance(target) if target else 1.0


def _failed(roll: Roll) -> bool:
    """Whether the throw's own dice failed. A block's `result` is how it ended after any reroll."""
    return roll.outcome in (CheckOutcome.FAILED, *ATTACKER_FALLS)


def _was_rerolled_by_the_team(roll: Roll, following: Roll | None) -> bool:
    if not (following and following.position and roll.position) or following.side != roll.side:
        return False
    fewer = following.position.rerolls[roll.side] < roll.position.rerolls[roll.side]
    return following.kind == Kind.LONER or (following.replaces == roll.index and fewer)


def _was_turned_down(roll: Roll, stake: Stake, following: Stake) -> bool:
    piece = roll.position and roll.position.piece(roll.player)
    # A match that was stored without its moves does not say what Loner needs.
    loner_is_known = roll.if_failed == IfFailed.LONER_REROLL and bool(piece and piece.strength)
    if roll.if_failed != IfFailed.TEAM_REROLL and not loner_is_known:
        return False
    # The fall's armour roll or the ball's bounce, and not a skill that throws again.
    stood = following.kind in (Kind.ARMOUR, "bounce") and following.turn == stake.turn
    return roll.kind in SURE_TURNOVERS and _failed(roll) and stood


def _is_near_the_ball(offer: RerollOffer) -> bool:
    """Near the ball, a knockdown or one square can matter in ways that the win chance misses."""
    piece, ball = offer.position.piece(offer.roll.player), offer.position.ball
    return bool(piece and piece.square and ball and piece.square.steps_to(ball) <= 2)


def _left_after(match: Match, last: Turn, found: list[RerollOffer]) -> int:
    side, when = last.side, (last.half, last.turn)
    left = [last.position.rerolls[side]]
    for roll in match.rolls[last.after :]:
        if (roll.half, roll.turn) != when:
            break
        if roll.position and roll.position.active == side:
            left.append(roll.position.rerolls[side])
    left += [
        offer.position.rerolls[side] - 1
        for offer in found
        if offer.spent and offer.roll.side == side and (offer.roll.half, offer.roll.turn) == when
    ]
    return max(min(left), 0)


def _declined(match: Match, offer: RerollOffer, kind: PointKind, at_stake: float) -> Point:
    saved = granted(offer.roll) * chance_of_one_throw(offer.roll)
    return replace(_point(match, offer, kind, at_stake), better_chance=saved)


def _point(match: Match, offer: RerollOffer, kind: PointKind, at_stake: float) -> Point:
    roll = offer.roll
    place = bisect_right(match.activations, roll.index, key=lambda each: each.after) - 1
    is_theirs = place >= 0 and match.activations[place].player == roll.player
    return Point(
        side=roll.side,
        turn=roll.turn,
        kind=kind,
        position=offer.position,
        at_stake=at_stake,
        rolls=(roll.index,),
        activation=place if is_theirs else None,
        player=roll.player,
        path=path_to(match, place, roll) if is_theirs else (),
        rerolls=offer.position.rerolls[roll.side],
    )
