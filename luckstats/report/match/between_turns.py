"""The moments that are no play, in words: a kickoff, the rolls between drives, and the toss."""

from collections import Counter
from collections.abc import Iterator, Sequence

from luckstats.model import (
    AWAY,
    HOME,
    BallMove,
    CheckOutcome,
    CoinToss,
    Drive,
    Flight,
    KickoffEvent,
    KickoffResult,
    Kind,
    PlayerState,
    Roll,
)
from luckstats.report.sentences import Narrator, kind_name, listed
from luckstats.wording import label, plural

_HALFWAY = 12.5


def table_result(drive: Drive) -> str:
    """Such as "Pitch Invasion". Empty if the record doesn't name it."""
    for event in drive.events:
        if isinstance(event, KickoffResult) and event.result != KickoffEvent.OTHER:
            return label(event.result).title().replace(" The ", " the ").replace(" A ", " a ")
    return ""


def kickoff(narrator: Narrator, drive: Drive) -> str:
    result = table_result(drive)
    table = f", and the kickoff table gave {result}" if result else ""
    return f"{narrator.coach(drive.kickoff.side)} kicked off{table}."


def after_the_kickoff(narrator: Narrator, drive: Drive, before: Roll | None) -> Iterator[str]:
    """What the drive's first turn found. `before` is the kickoff's first roll."""
    if not drive.turns:
        return
    now, then = drive.turns[0].position, before and before.position
    stunned = Counter(piece.side for piece in now.pieces if piece.state == PlayerState.STUNNED)
    if stunned:
        counts = [
            f"{stunned[side]} of {narrator.coach(side)}'s players" for side in sorted(stunned)
        ]
        yield f"It left {listed(counts)} stunned."
    if then and then.half == now.half:
        kicker = drive.kickoff.side
        if moved := now.turns[kicker] - then.turns[kicker]:
            yield f"The clock went {'on' if moved > 0 else 'back'} a turn."
        for side in (HOME, AWAY):
            if now.rerolls[side] > then.rerolls[side]:
                yield f"{narrator.coach(side)} gained a reroll."
        if now.weather != then.weather:
            yield f"The weather changed to {label(now.weather).lower()}."
    first_turn = drive.events.index(drive.turns[0])
    flights = [event for event in drive.events[:first_turn] if isinstance(event, BallMove)]
    if now.possession is not None:
        out = any(each.to is None for each in flights if each.how != Flight.THROW_IN)
        how = "had a touchback" if out else "started with the ball in hand"
        yield f"{narrator.coach(now.possession)} {how}."
    elif now.ball:
        depth = int(abs(now.ball.x - _HALFWAY)) + 1
        yield f"The ball lay {plural(depth, 'square')} from the halfway line."


def between_drives(narrator: Narrator, rolls: Sequence[Roll]) -> str:
    said = []
    for side in (HOME, AWAY):
        outcomes = [r.outcome for r in rolls if (r.kind, r.side) == (Kind.KO_RECOVERY, side)]
        if outcomes:
            back, out = outcomes.count(CheckOutcome.PASSED), len(outcomes)
            said.append(
                f"{narrator.coach(side)} got back {back} of {plural(out, 'knocked-out player')}."
            )
    if others := dict.fromkeys(kind_name(r.kind) for r in rolls if r.kind != Kind.KO_RECOVERY):
        said.append(f"There were {'also ' if said else ''}rolls for {listed(list(others))}.")
    return " ".join(said)


def toss(narrator: Narrator, drive: Drive) -> str:
    """The one before this drive."""
    receiver = 1 - drive.kickoff.side
    tosses = [e for e in narrator.match.events_of(CoinToss) if e.half == drive.kickoff.half]
    if not tosses:
        return f"{narrator.coach(receiver)} received."
    choice = "received" if tosses[-1].side == receiver else "kicked"
    return f"{narrator.coach(tosses[-1].side)} won the toss, and {choice}."
