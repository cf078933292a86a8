"""The box score against fair dice, and the risks that a side chose to run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from luckstats.games.blood_bowl import turnovers
from luckstats.games.blood_bowl.rerolls import GETS_A_REROLL
from luckstats.luck.match.tallies import Count, is_first_roll
from luckstats.model import (
    ArmourOutcome,
    BlockDice,
    Cause,
    IfFailed,
    InjuryOutcome,
    Kickoff,
    Kind,
    Match,
    PlayerState,
    Roll,
    Turn,
    Turnover,
)

_DOUBLE = 1 / 6


@dataclass(frozen=True, kw_only=True)
class BoxScore:
    armour_breaks: Count
    """Armour broken by this side. The expectation takes its armour rolls as given."""
    removals: Count
    """KOs and casualties, before any apothecary or Regeneration. Its injury rolls are given."""
    casualties: Count
    turnovers: Count
    """This side's turnovers. The expectation takes the coach's rolls and rerolls as given."""


@dataclass(frozen=True, kw_only=True)
class BlockMix:
    one_die: int
    two_dice: int
    three_dice: int
    uphill: int
    """Blocks in which the defender chose the die. They are in none of the other three."""


@dataclass(frozen=True, kw_only=True)
class Risk:
    """What the coach chose to roll for, whatever then came up."""

    blocks: BlockMix
    risks: int
    """First throws whose failure could have ended the turn."""
    without_reroll: int | None
    """The risks taken with no reroll of any sort in hand. None for a log that doesn't say."""


@dataclass(frozen=True)
class TurnEnding:
    turn: Turn
    turnover: Turnover | None = None
    players_left: int | None = None
    """How many team-mates had yet to act when a roll ended the turn."""


def box(match: Match, side: int) -> BoxScore:
    rolls = [roll for roll in match.rolls if roll.side == side and roll.odds]
    return BoxScore(
        armour_breaks=_count(rolls, Kind.ARMOUR, ArmourOutcome.BROKEN),
        removals=_count(rolls, Kind.INJURY, InjuryOutcome.KO, InjuryOutcome.CASUALTY),
        casualties=_count(rolls, Kind.INJURY, InjuryOutcome.CASUALTY),
        turnovers=_turnovers(match, side, rolls),
    )


def risk(match: Match, side: int) -> Risk:
    rolls = [roll for roll in match.rolls if roll.side == side]
    blocks = Counter(
        0 if roll.detail.defender_chooses else len(roll.faces)
        for roll in rolls
        if is_first_roll(roll) and isinstance(roll.detail, BlockDice)
    )
    rerolls_known = bool(match.turns) or any(
        roll.if_failed in GETS_A_REROLL for roll in match.rolls
    )
    return Risk(
        blocks=BlockMix(
            one_die=blocks[1], two_dice=blocks[2], three_dice=blocks[3], uphill=blocks[0]
        ),
        risks=sum(not roll.reroll and roll.if_failed != IfFailed.PLAY_ON for roll in rolls),
        without_reroll=len(risks_without_reroll(match, side)) if rerolls_known else None,
    )


def risks_without_reroll(match: Match, side: int) -> list[Roll]:
    """`if_failed` doesn't know of a star's own reroll, so a roll that got one is left out."""
    rerolled = {roll.replaces for roll in match.rolls}
    return [
        roll
        for roll in match.rolls
        if roll.side == side and roll.if_failed == IfFailed.TURNOVER and not roll.reroll
        if roll.index not in rerolled
    ]


def turn_endings(match: Match) -> list[TurnEnding]:
    endings: list[TurnEnding] = []
    in_a_turn = False  # a kickoff's free moves can end in a turnover, which is no turn's
    for event in match.events:
        if isinstance(event, Turn):
            endings.append(TurnEnding(event))
            in_a_turn = True
        elif isinstance(event, Kickoff):
            in_a_turn = False
        elif isinstance(event, Turnover) and in_a_turn:
            left = None if event.roll is None else _players_yet_to_act(match.rolls[event.roll])
            endings[-1] = TurnEnding(endings[-1].turn, event, left)
    return endings


def mean_players_left(endings: Sequence[TurnEnding], side: int) -> float | None:
    """How early this side's turnovers came. None if no roll ended one of its turns."""
    left = [e.players_left for e in endings if e.turn.side == side and e.players_left is not None]
    return fmean(left) if left else None


def _count(rolls: Sequence[Roll], kind: Kind, *outcomes: str) -> Count:
    """A result that was rerolled never happened, so it comes off both numbers."""
    replaced = {roll.replaces for roll in rolls}
    count, expected = 0, 0.0
    for roll in rolls:
        if roll.kind == kind and roll.odds:
            expected += sum(map(roll.odds.chance, outcomes))
            if roll.outcome in outcomes and roll.index in replaced:
                expected -= 1
            elif roll.outcome in outcomes:
                count += 1
    return Count(count=count, expected=max(expected, 0.0))


def _turnovers(match: Match, side: int, rolls: Sequence[Roll]) -> Count:
    """What fair dice would give is what happened, less each throw's surprise.

    Surprises average zero under fair dice, whichever rolls and rerolls the coach chooses.
    """
    recorded = match.events_of(Turnover)
    if recorded or match.turns:
        count = sum(turnover.side == side for turnover in recorded)
        return Count(count=count, expected=max(count - sum(map(_surprise, rolls)), 0.0))
    # A typed log need not mark its turnovers, nor say when a reroll was in hand.
    risky = [roll for roll in rolls if roll.if_failed != IfFailed.PLAY_ON]
    # A block's reroll of one die has no odds, so nothing says what failing it would bring.
    count = sum(
        roll.if_failed != IfFailed.PLAY_ON or roll.odds is None
        for roll in turnovers.standing_failures(rolls, side)
    )
    return Count(count=count, expected=max(count - sum(map(_surprise, risky)), 0.0))


def _surprise(roll: Roll) -> float:
    """How much likelier this throw made a turnover than it had been."""
    assert roll.odds is not None
    if roll.cause == Cause.FOUL and roll.dice:
        # A Sneaky Git's armour roll is seldom seen, so it is taken as it came.
        return 0.0 if turnovers.is_sneaky(roll) else turnovers.is_spotted(roll) - _DOUBLE
    if roll.if_failed == IfFailed.PLAY_ON:
        return 0.0
    fails = (
        sum(outcome.ways for outcome in roll.odds.outcomes if not outcome.score) / roll.odds.throws
    )
    then_turnover = 1 - GETS_A_REROLL.get(roll.if_failed, 0) * (1 - fails)
    return then_turnover * (float(_failed(roll)) - fails)


def _failed(roll: Roll) -> bool:
    return roll.odds is not None and roll.odds[roll.outcome].score == 0


def _players_yet_to_act(roll: Roll) -> int:
    assert roll.position is not None
    return sum(
        piece.side == roll.side and piece.can_act and piece.player != roll.player
        for piece in roll.position.pieces
        if piece.state in (PlayerState.STANDING, PlayerState.PRONE)
    )
