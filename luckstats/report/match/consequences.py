"""What came of some rolls, in words: sacks, injuries, sendings-off, a lost ball or turn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from luckstats.luck.match.sacks import Sack, sack
from luckstats.model import (
    BlockOutcome,
    Cause,
    CheckOutcome,
    Departure,
    InjuryOutcome,
    Kind,
    PlayerState,
    Recovery,
    Remedy,
    Roll,
)
from luckstats.report.sentences import Narrator, kind_name, listed

_DICE_BEFORE_A_REMEDY = 4
"""An apothecary or Regeneration follows its injury within this many rolls."""
_SACKS = {
    Sack.KNOCKED_DOWN: "knocked down",
    Sack.WRESTLED: "wrestled down",
    Sack.STRIPPED: "stripped of the ball",
    Sack.INTO_THE_CROWD: "pushed into the crowd",
}
_FATES: dict[str, str] = {
    PlayerState.STUNNED: "stunned",
    PlayerState.KO: "knocked out",
    PlayerState.CASUALTY: "a casualty",
    PlayerState.SENT_OFF: "sent off",
}
"""Words to follow "is" or "was". An injury's outcome is a key too: it has its state's name."""


class _Tenses(NamedTuple):
    present: str
    past: str


_REMEDIES = {
    Remedy.REGENERATION: _Tenses("regenerates", "regenerated"),
    Remedy.APOTHECARY: _Tenses("is saved by the apothecary", "the apothecary saved them"),
}


def fate(narrator: Narrator, event: Departure | Recovery) -> str:
    """The event in the present tense: "#5 Ann is knocked out." Empty for an unaided recovery."""
    if isinstance(event, Departure):
        said = f"is {_FATES[event.to]}" if event.to in _FATES else "leaves the pitch"
    elif event.by in _REMEDIES:
        said = _REMEDIES[event.by].present
    else:
        return ""
    return f"{narrator.name(event.player, 'A player')} {said}."


def consequences(
    narrator: Narrator, rolls: Sequence[Roll], told: Sequence[Roll] = ()
) -> Iterator[str]:
    """Who was sacked, hurt or sent off, and whether the ball or the turn was lost.

    `told` are the rolls that the reader has just been told of, if that is not all of them.
    """
    sacks = [
        (roll, how) for roll in rolls if not roll.reroll and (how := sack(narrator.match, roll))
    ]
    for block, how in sacks:
        yield f"A sack: {narrator.name(block.opponent, 'the ball carrier')} was {_SACKS[how]}."
        if block.result == BlockOutcome.BOTH_DOWN:
            yield f"But {narrator.name(block.player, 'the blocker')} went down too."
    yield from injuries(narrator, rolls)
    indexes = {roll.index for roll in rolls}
    fouls = [roll for roll in rolls if roll.cause == Cause.FOUL]
    seen = "The referee saw the foul"
    if doubles := [roll for roll in fouls if len(roll.dice) == 2 and len(set(roll.dice)) == 1]:
        which = "The injury roll" if doubles[0].kind == Kind.INJURY else "It"
        seen = f"{which} was a double, so the referee saw the foul"
    sent_off = [
        narrator.name(event.player, "the player")
        for event in narrator.match.events_of(Departure)
        if event.to == PlayerState.SENT_OFF and event.roll in indexes
    ]
    turnover = any(roll.turnover for roll in rolls)
    if sent_off:
        yield f"{seen if fouls else 'The referee stepped in'}, and {listed(sent_off)} was sent off."
    untold = [roll for roll in rolls if told and roll.turnover and roll not in told]
    dropped = not sacks and _dropped_the_ball(rolls)
    if untold and not fouls:
        loose = ", and the ball came loose" if dropped else ""
        again = told[0].kind == untold[0].kind and told[-1].outcome == CheckOutcome.FAILED
        failed = f"{'Another' if again else 'A'} failed {kind_name(untold[0].kind)}"
        if again and untold[0].kind == Kind.CATCH:
            yield "The bounce was dropped too, and that ended the turn."
        else:
            yield f"{failed} ended the turn{loose}."
    elif dropped:
        yield f"The ball came loose{', and the turn was over' if turnover else ''}."
    elif turnover and fouls and not sent_off:
        yield f"{seen}, and that ended the turn."
    elif turnover:
        yield "That ended the turn."


def injuries(narrator: Narrator, rolls: Sequence[Roll]) -> list[str]:
    last_injuries = {roll.opponent: roll for roll in rolls if roll.kind == Kind.INJURY}
    return [_hurt(narrator, injury) for injury in last_injuries.values()]


def _hurt(narrator: Narrator, injury: Roll) -> str:
    victim = narrator.name(injury.opponent, "The victim")
    outcome = injury.result or injury.outcome
    said = f"was {_FATES[outcome]}"
    if injury.cause == Cause.CROWD:
        stunned = outcome == InjuryOutcome.STUNNED
        said = f"went into the crowd and {'back to the reserves' if stunned else said}"
    for event in narrator.match.events_of(Recovery):
        soon = 0 < event.after - injury.index <= _DICE_BEFORE_A_REMEDY
        if soon and event.player == injury.opponent and event.by in _REMEDIES:
            return f"{victim} {said}, but {_REMEDIES[event.by].past}."
    return f"{victim} {said}."


def _dropped_the_ball(rolls: Sequence[Roll]) -> bool:
    """Whether a player went down in the play after holding the ball in it."""
    carriers = set()
    for roll in rolls:
        if roll.position and roll.position.carrier:
            carriers = {roll.position.carrier}
        if roll.opponent in carriers and roll.cause not in (Cause.UNKNOWN, Cause.WEAPON):
            return True
    return False
