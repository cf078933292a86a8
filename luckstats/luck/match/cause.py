"""What most of a match's swing came from, where one thing stands out."""

from typing import NamedTuple

from luckstats.luck.stakes import Stake, Stakes

_WORTH_EXPLAINING = 0.15
"""Nearly every match has some kind of roll that is worth half of a smaller swing."""
_MOST_SHARE = 1.5
"""A part far larger than the whole was mostly cancelled, so it is not what the whole came from."""
_STANDS_OUT = 2
"""How many times the next largest throw a single throw must be worth."""


class MainCause(NamedTuple):
    kind: str
    """A key of `Stakes.by_kind`."""
    throw: Stake | None = None
    """Where it was a single throw, that throw, or its reroll if it had one."""


def main_cause(stakes: Stakes) -> MainCause | None:
    """One throw, or else one kind of dice, that carries more than half of the swing."""
    if abs(stakes.swing) < _WORTH_EXPLAINING:
        return None
    return _one_throw(stakes) or _one_kind(stakes)


def _one_throw(stakes: Stakes) -> MainCause | None:
    rerolled = {stake.roll.replaces for stake in stakes.throws if stake.roll}
    shares = [
        (_with_earlier_tries(stake, stakes) / stakes.swing, stake)
        for stake in stakes.throws
        if stake.roll is None or stake.roll.index not in rerolled
    ]
    (share, throw), *others = sorted(shares, key=lambda pair: -pair[0])
    if 0.5 < share <= _MOST_SHARE and all(share >= _STANDS_OUT * other for other, _ in others):
        return MainCause(throw.kind, throw)
    return None


def _with_earlier_tries(stake: Stake, stakes: Stakes) -> float:
    replaces = stake.roll.replaces if stake.roll else None
    if replaces is None or replaces not in stakes.rolls:
        return stake.swing
    return stake.swing + _with_earlier_tries(stakes.rolls[replaces], stakes)


def _one_kind(stakes: Stakes) -> MainCause | None:
    """It must outweigh all the other kinds that went the same way, so there is at most one."""
    shares = {kind: swing / stakes.swing for kind, swing in stakes.by_kind.items()}
    kind = max(shares, key=lambda kind: shares[kind])
    gained = sum(share for share in shares.values() if share > 0)
    return MainCause(kind) if gained / 2 < shares[kind] <= _MOST_SHARE else None
