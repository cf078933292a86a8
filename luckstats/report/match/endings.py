"""How a play ended, in words: the ball, the clock, and why its worth may point the other way."""

from collections.abc import Iterator

from luckstats.luck.match.moments import KeyMoment
from luckstats.luck.match.plays import Play
from luckstats.luck.match.sacks import Sack, sack
from luckstats.luck.match.story import for_side, side_of
from luckstats.model import (
    OVERTIME,
    TURNS_A_HALF,
    ArmourOutcome,
    BallMove,
    BlockOutcome,
    Concession,
    Flight,
    InjuryOutcome,
    Kind,
    Match,
    Roll,
    Touchdown,
    Turnover,
)
from luckstats.report.match.play_events import PlayEvents
from luckstats.report.sentences import Narrator, listed

_ASTRAY = (Flight.BOUNCE, Flight.THROW_IN, Flight.STRAY_PASS)
_NO_KNOCKDOWN = "the block knocked nobody down"
_SOON_TURNS = 3
"""A touchdown within this many team turns of a play is told with it."""
_MIN_COST_SHARE = 1 / 5
"""The share of a play's swing from which one of its parts is given as a reason."""


def score_for(side: int, score: tuple[int, int]) -> str:
    """The score from this side's point of view, such as "0-1 down"."""
    own, other = score[side], score[1 - side]
    if own == other:
        return f"level at {own}\u2013{other}"
    return f"{own}\u2013{other} {'up' if own > other else 'down'}"


def ball(narrator: Narrator, play: Play, happened: PlayEvents, *, is_known_loose: bool) -> str:
    """A sentence on where the ball came to rest, if it went astray or was intercepted."""
    after = happened.after
    astray = any(isinstance(e, BallMove) and e.how in _ASTRAY for e in happened.events)
    intercepted = not (play.made or play.failed)
    if after is None or after.ball is None or not (astray or intercepted):
        return ""
    if after.possession is None:
        return "" if is_known_loose else "The ball was left loose."
    holder = narrator.name(after.carrier, "player")
    return f"{narrator.coach(after.possession)}'s {holder} ended up with the ball."


def touchdown(narrator: Narrator, happened: PlayEvents) -> str:
    scored = next((event for event in happened.events if isinstance(event, Touchdown)), None)
    if scored is None:
        return ""
    scorer = narrator.name(scored.player, "a player")
    return f"Touchdown: {scorer} scored for {narrator.coach(scored.side)}."


def touchdown_soon_after(narrator: Narrator, roll: Roll, gainer: int) -> str:
    drives = [drive for drive in narrator.match.drives if drive.kickoff.after <= roll.index]
    if not drives or roll.position is None or roll.position.active is None:
        return ""
    touchdown = drives[-1].touchdown
    turns_to_come = sum(turn.after > roll.index for turn in drives[-1].turns)
    if touchdown is None or touchdown.after <= roll.index or turns_to_come > _SOON_TURNS:
        return ""
    scorer = narrator.name(touchdown.player, "A player")
    scored = "scored" if touchdown.side == gainer else "still scored"
    when = f"on turn {touchdown.turn}" if turns_to_come else "in the same turn"
    return f"{scorer} {scored} a touchdown for {narrator.coach(touchdown.side)} {when}."


def clock(narrator: Narrator, moment: KeyMoment, happened: PlayEvents) -> str:
    """A sentence if the play ended the match, the half, or its side's last turn of the half."""
    match = narrator.match
    if not any(isinstance(event, Turnover | Touchdown) for event in happened.events):
        return ""
    turn, later = match.turns[moment.turn], match.turns[moment.turn + 1 :]
    now, coach = turn.position, narrator.coach(turn.side)
    if not later:
        sudden_death = now.half >= OVERTIME and now.edition == "2016" and now.score != _final(match)
        played_out = min(now.turns) >= TURNS_A_HALF or sudden_death
        if not played_out or match.events_of(Concession):
            return ""
        own, other = (_final(match)[side] for side in (turn.side, 1 - turn.side))
        result = "won" if own > other else "lost" if own < other else "drew"
        return f"The match ended on it: {coach} {result} {own}\u2013{other}."
    if later[0].position.half > now.half:
        return "The half ended on it." if now.half == 1 else "Normal time ended on it."
    if now.turns[turn.side] >= TURNS_A_HALF:
        is_over = later[-1].position.half == now.half
        return f"It was {coach}'s last turn of the {'match' if is_over else 'half'}."
    return ""


def _final(match: Match) -> tuple[int, int]:
    home, away = (side.score or 0 for side in match.sides)
    return home, away


def why_it_counts_otherwise(narrator: Narrator, moment: KeyMoment) -> str:
    """Why a play that failed was its side's luck, or one that worked was the other side's."""
    play = moment.play
    assert play is not None
    coach, gained = narrator.coach(play.side), side_of(moment.swing) == play.side
    # A failure that the play went on from, such as Blood Lust's, is not how it ended.
    stopped = play.failed[-1:] == play.needed[-1:] or not (play.made or play.failed)
    went_wrong = stopped or any(r.turnover and r.side == play.side for r in play.rolls)
    if gained and went_wrong:
        return f"It still counts as luck for {coach}: {_best_part(moment, play)}."
    sacked = any(sack(narrator.match, roll) for roll in play.rolls if not roll.reroll)
    if not gained and (sacked or not went_wrong):
        reasons = list(dict.fromkeys(_costs(narrator.match, moment, play)))
        is_obvious = len(play.needed) == 1 and _NO_KNOCKDOWN in reasons
        if reasons and not is_obvious:
            return f"It still counts against {coach}: {listed(reasons)}."
    return ""


def _best_part(moment: KeyMoment, play: Play) -> str:
    """The part of a failed play that gave its side most."""
    failure = play.failed[-1] if play.failed else next((r for r in play.rolls if r.turnover), None)
    gains: dict[str, float] = {}
    for stake in moment.stakes:
        roll = stake.roll
        if roll is None or _is_for_a_loose_ball(roll):
            reason = "the loose ball ran their way"
        elif roll.cause:
            own = roll.side == play.side
            reason = "the hit did damage" if own else "their own player got off lightly"
        elif failure and roll.index < failure.index:
            reason = "the earlier rolls gained more than the failure cost"
        else:
            reason = "it could have gone worse"
        gains[reason] = gains.get(reason, 0) + for_side(play.side, stake.swing)
    return max(gains, key=gains.__getitem__)


def _is_for_a_loose_ball(roll: Roll) -> bool:
    return roll.kind == Kind.CATCH and roll.position is not None and roll.position.flight in _ASTRAY


def _costs(match: Match, moment: KeyMoment, play: Play) -> Iterator[str]:
    def is_costly(swing: float) -> bool:
        return -for_side(play.side, swing) > _MIN_COST_SHARE * abs(moment.swing)

    if any(roll.reroll and roll.side == play.side for roll in play.rolls):
        yield "it took a reroll"
    blocks = [roll for roll in play.needed if roll.faces]
    sacks = [sack(match, block) for block in blocks]
    if Sack.WRESTLED in sacks or any(block.result == BlockOutcome.BOTH_DOWN for block in blocks):
        yield "it left the blocker on the ground"
    elif blocks and not any(sacks) and all(b.result == BlockOutcome.PUSH for b in blocks):
        yield _NO_KNOCKDOWN
    for stake in moment.stakes:
        if stake.roll and stake.roll.side == play.side and is_costly(stake.swing):
            if stake.roll.outcome == ArmourOutcome.HELD:
                yield "the armour held"
            elif stake.roll.outcome == InjuryOutcome.STUNNED:
                yield "the injury was only a stun"
    loose = [s.swing for s in moment.stakes if s.roll is None or _is_for_a_loose_ball(s.roll)]
    if is_costly(sum(loose)):
        yield "the loose ball ran against them"
