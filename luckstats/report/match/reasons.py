"""The reason for each large move of the win chance chart, in words."""

from luckstats.luck.match.reasons import Change, LargeMove, turns_left
from luckstats.luck.match.story import Story, for_side
from luckstats.model import OVERTIME, Position, Touchdown
from luckstats.report.match import between_turns, plays
from luckstats.report.sentences import Narrator, listed, per_cent

_CHANGES = {
    Change.SENT_OFF: "{loser} had a player sent off.",
    Change.TOO_FAR_FOR_THE_CLOCK: "{loser}'s ball carrier was left too far out to run it in "
    "before the clock ran out.",
    Change.INTO_RANGE: "{gainer}'s ball carrier came within range of the end zone.",
    Change.OUT_OF_RANGE: "{loser}'s ball carrier was no longer within range of the end zone.",
    Change.OUT_OF_REACH: "{gainer}'s ball carrier ended the turn out of reach of a blitz.",
    Change.WITHIN_REACH: "{loser}'s ball carrier was left open to a blitz.",
    Change.NO_EASY_SCORE: "{loser} was left with one turn to score, and no easy way through.",
    Change.GOT_THE_BALL: "{gainer} got the ball.",
    Change.LOST_THE_BALL: "{loser} lost the ball.",
    Change.LEFT_THE_BALL: "{loser}'s turn ended with the ball still on the ground.",
    Change.NO_SACK: "{loser} didn't bring the ball carrier down.",
    Change.GAINED_GROUND: "{gainer} moved the ball well up the pitch.",
}
_NEARLY_ALL = 0.9
_CLEARLY_AGAINST = 0.05
_MUCH_MORE = 1.5


def reason(story: Story, move: LargeMove, narrator: Narrator) -> str:
    gainer, loser = narrator.coach(move.gainer), narrator.coach(1 - move.gainer)
    turn = story.turns[move.turn]
    touchdowns = [event for event in turn.events if isinstance(event, Touchdown)]
    said = []
    if touchdowns and move.change in (None, Change.UNKNOWN):
        said.append(f"{loser} scored, and yet their chance fell.")
    if move.by_dice:
        said.append(f"Dice, worth {per_cent(move.dice)} to {gainer}: {_rolls(move, narrator)}.")
    if move.change == Change.UNKNOWN:
        said.append(
            "We don't know the reason for the rest."
            if move.by_dice
            else "We don't know why it moved: the dice don't account for it."
        )
    elif move.change == Change.TOUCHDOWN:
        scorer = next(each.player for each in touchdowns if each.side == move.gainer)
        said.append(f"{narrator.name(scorer, 'A player')} scored for {gainer}.")
    elif move.change == Change.SCORED_TOO_SOON:
        left = turns_left(story.turns[move.turn + 1].turn.position, move.gainer)
        said.append(f"{loser} scored, but left {gainer} {left} turns to reply.")
    elif move.change == Change.SENT_OFF and touchdowns:
        said.append(f"{loser} scored, but had a player sent off.")
    elif move.change == Change.TIME_RAN_OUT:
        said.append(f"{_period(turn.turn.position)} ran out before {loser} could score.")
    elif move.change:
        said.append(_CHANGES[move.change].format(gainer=gainer, loser=loser))
    if -move.dice >= _CLEARLY_AGAINST:
        said.append(f"The dice went the other way, by {per_cent(-move.dice)}.")
    return " ".join(said)


def overtime(story: Story, at: int, narrator: Narrator) -> str:
    """Empty unless overtime follows this turn."""
    following = story.turns[at + 1].turn if at + 1 < len(story.turns) else None
    if following is None or not story.turns[at].turn.half < OVERTIME <= following.half:
        return ""
    drives = [drive for drive in story.match.drives if drive.kickoff.half == following.half]
    toss = between_turns.toss(narrator, drives[0]) if drives else ""
    return "It went to overtime at {}\u2013{}. ".format(*following.position.score) + toss


def _rolls(move: LargeMove, narrator: Narrator) -> str:
    named = listed([plays.in_brief(narrator, moment) for moment in move.moments])
    their_gain = sum(for_side(move.gainer, moment.swing) for moment in move.moments)
    if named and their_gain < _NEARLY_ALL * move.dice:
        return f"mostly {named}"
    if their_gain > _MUCH_MORE * move.dice:
        return f"{named} gave {per_cent(their_gain)}, and other rolls took some back"
    return named or "several smaller rolls"


def _period(position: Position) -> str:
    return "The first half" if position.half == 1 else "Time"
