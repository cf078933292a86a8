"""The moments that are no play, in words: a kickoff, the rolls between drives, and the toss."""

from collections import Counter
from collections.abc import Iterator, Sequence

from luckstats.games.blood_bowl.kickoff import depth
from luckstats.model import (
    AWAY,
    HOME,
    BallMove,
    CheckOutcome,
    CoinToss,
    Departure,
    Drive,
    Flight,
    KickoffEvent,
    KickoffResult,
    Kind,
    PlayerState,
    Roll,
)
from luckstats.report.sentences import Narrator, listed
from luckstats.wording import label, plural

_STUNS = (KickoffEvent.PITCH_INVASION, KickoffEvent.OFFICIOUS_REF)
_GIVES_A_REROLL = (KickoffEvent.CHEERING_FANS, KickoffEvent.BRILLIANT_COACHING)


def table_result(drive: Drive) -> str:
    """Such as "Pitch Invasion". Empty if the record doesn't name it."""
    result = _result(drive)
    if result == KickoffEvent.OTHER:
        return ""
    return label(result).title().replace(" The ", " the ").replace(" A ", " a ")


def _result(drive: Drive) -> KickoffEvent:
    results = (event.result for event in drive.events if isinstance(event, KickoffResult))
    return next(results, KickoffEvent.OTHER)


def kickoff(narrator: Narrator, drive: Drive) -> str:
    result = table_result(drive)
    table = f", and the kickoff table gave {result}" if result else ""
    return f"{narrator.coach(drive.kickoff.side)} kicked off{table}."


def after_the_kickoff(narrator: Narrator, drive: Drive, before: Roll | None) -> Iterator[str]:
    """Sentences on what the kickoff changed. `before` is the kickoff's first roll."""
    if not drive.turns:
        return
    now, then = drive.turns[0].position, before and before.position
    result, events = _result(drive), drive.events[: drive.events.index(drive.turns[0])]
    for event in events:
        if isinstance(event, Departure) and event.to == PlayerState.SENT_OFF:
            yield f"{narrator.name(event.player, 'A player')} was sent off."
    # Some replays turn a side's stunned players face up as its turn starts.
    stunned = Counter(p.side for p in now.pieces if p.square and p.state != PlayerState.STANDING)
    if stunned and result in _STUNS:
        counts = [
            f"{stunned[side]} of {narrator.coach(side)}'s players" for side in sorted(stunned)
        ]
        yield f"It left {listed(counts)} stunned."
    if then and then.half == now.half:
        kicker = drive.kickoff.side
        if moved := now.turns[kicker] - then.turns[kicker]:
            yield f"The clock went {'on' if moved > 0 else 'back'} a turn."
        for side in (HOME, AWAY):
            if result in _GIVES_A_REROLL and now.rerolls[side] > then.rerolls[side]:
                yield f"{narrator.coach(side)} gained a reroll."
        if now.weather != then.weather:
            yield f"The weather changed to {label(now.weather).lower()}."
    flights = [event for event in events if isinstance(event, BallMove)]
    if now.possession is not None:
        out = any(each.to is None for each in flights if each.how != Flight.THROW_IN)
        how = "had a touchback" if out else "started with the ball in hand"
        if now.possession == drive.kickoff.side:
            how = "got to their own kick first, and took the ball"
        yield f"{narrator.coach(now.possession)} {how}."
    elif now.ball:
        squares = max(depth(now.ball, side) for side in (HOME, AWAY))
        yield f"The ball lay {plural(squares, 'square')} from the halfway line."


def between_drives(narrator: Narrator, rolls: Sequence[Roll]) -> str:
    said = []
    for side in (HOME, AWAY):
        outcomes = [r.outcome for r in rolls if (r.kind, r.side) == (Kind.KO_RECOVERY, side)]
        if outcomes:
            back, out = outcomes.count(CheckOutcome.PASSED), len(outcomes)
            said.append(
                f"{narrator.coach(side)} got back {back} of {plural(out, 'knocked-out player')}."
            )
    for roll in rolls:
        if roll.kind != Kind.KO_RECOVERY:
            player = narrator.name(roll.player or roll.opponent, narrator.coach(roll.side))
            said.append(f"{label(roll.kind)} for {player}: {label(roll.outcome).lower()}.")
    return " ".join(said)


def toss(narrator: Narrator, drive: Drive) -> str:
    """A sentence on the coin toss before this drive."""
    receiver = 1 - drive.kickoff.side
    tosses = [e for e in narrator.match.events_of(CoinToss) if e.half == drive.kickoff.half]
    if not tosses:
        return f"{narrator.coach(receiver)} received."
    choice = "received" if tosses[-1].side == receiver else "kicked"
    return f"{narrator.coach(tosses[-1].side)} won the toss, and {choice}."
