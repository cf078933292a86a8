"""The moments that decided a match, and its least likely runs, as values for the templates."""

import math
from collections.abc import Sequence

from luckstats.luck.figure import one_in_text
from luckstats.luck.match.moments import KeyMoment, Occasion
from luckstats.luck.match.runs import UnlikelyRun
from luckstats.luck.match.sacks import face_taken, sack
from luckstats.luck.match.story import Story, side_of
from luckstats.model import D6, SIDE_NAMES, BlockOutcome, Face, Flight, Kind, Match, Roll
from luckstats.report import sentences
from luckstats.report.match import between_turns, chances, endings, pitch, play_events, plays, steps
from luckstats.report.match.consequences import consequences
from luckstats.report.match.panels import View
from luckstats.report.match.roll_list import address_of
from luckstats.report.match.story import gain, told_moments
from luckstats.report.sentences import Narrator
from luckstats.wording import label


def decisive(story: Story, narrator: Narrator) -> list[View]:
    told = enumerate(told_moments(story), 1)
    return [moment_view(moment, narrator) | {"rank": rank} for rank, moment in told]


_MOST_DRAWN = 6


def unlikely(moment: UnlikelyRun, narrator: Narrator) -> View:
    first = moment.rolls[0]
    return {
        "lucky": moment.lucky,
        "place": " \u00b7 ".join(filter(None, (narrator.when(first), narrator.who(first)))),
        "one_in": one_in_text(math.log10(moment.chance)).removesuffix(".0"),
        "throws": _throws(moment.rolls, narrator),
        "sequel": " ".join(consequences(narrator, moment.rolls)),
        "address": address_of(moment.rolls, narrator),
    }


def moment_view(moment: KeyMoment, narrator: Narrator) -> View:
    rolls, play = moment.rolls, moment.play
    return {
        "when": plays.when(narrator, moment),
        "column": moment.turn + 1,
        "role": SIDE_NAMES[play.side] if play else "",
        "coach": narrator.coach(play.side) if play else "",
        "score": _score(moment),
        "told": plays.tell(narrator, moment),
        "throws": _kickoff_throws(moment, narrator) if moment.drive else _judged(rolls, narrator),
        "gain": gain(moment.swing, narrator),
        "chances": chances.change(side_of(moment.swing), moment.start, moment.end),
        "pitch": _pitch(narrator.match, moment),
        "watch": _watch(narrator.match, moment),
        "address": address_of(rolls, narrator) if rolls else "",
    }


def _judged(rolls: Sequence[Roll], narrator: Narrator) -> list[View]:
    return _throws([roll for roll in rolls if roll.odds or roll.reroll], narrator)


def _kickoff_throws(moment: KeyMoment, narrator: Narrator) -> list[View]:
    """The kickoff table's roll and any injuries. A pitch invasion or Blitz has too many others."""
    assert moment.drive is not None
    table = [roll for roll in moment.rolls if roll.kind == Kind.KICKOFF][:1]
    result = between_turns.table_result(moment.drive)
    injuries = [roll for roll in moment.rolls if roll.kind == Kind.INJURY]
    shown = [throw | {"outcome": result} for throw in _throws(table, narrator)]
    return shown + _throws(injuries, narrator)


def _throws(rolls: Sequence[Roll], narrator: Narrator) -> list[View]:
    victims = {roll.opponent for roll in rolls if roll.cause}
    throws = []
    for roll in rolls:
        name = "Reroll" if roll.reroll and roll is not rolls[0] else sentences.roll_name(roll)
        if roll.cause and len(victims) > 1:
            name += f" on {narrator.name(roll.opponent, 'a player')}"
        elif roll.kind == Kind.CATCH and not roll.reroll and _is_of_a_bounce(roll):
            name += " (bounce)"
        elif roll.kind == Kind.KO_RECOVERY:
            name += f" for {narrator.name(roll.player, 'a player')}"
        replaced = any(later.replaces == roll.index for later in rolls)
        ended = label(roll.outcome if replaced else roll.result or roll.outcome)
        if roll.faces:
            first = roll if roll.replaces is None else narrator.match.rolls[roll.replaces]
            ended = (
                _block_as_thrown(roll) if replaced else _block_ending(narrator.match, first, roll)
            )
        drawn = roll.die == D6.name and len(roll.dice) <= _MOST_DRAWN
        faces = roll.faces or (roll.dice + roll.opposing_dice if drawn else ())
        throws.append(
            {
                "name": name,
                "faces": faces,
                "total": "" if faces else _in_figures(roll),
                "outcome": ended,
            }
        )
    return throws


def _in_figures(roll: Roll) -> str:
    many = len(roll.dice) > _MOST_DRAWN
    return f"{len(roll.dice)} dice" if many else sentences.dice_text(roll)


def _is_of_a_bounce(catch: Roll) -> bool:
    return catch.position is not None and catch.position.flight == Flight.BOUNCE


def _block_as_thrown(roll: Roll) -> str:
    """The result's name for a block that was rerolled, so that no die was picked."""
    if roll.outcome == BlockOutcome.PUSH and Face.BOTH_DOWN in roll.faces:
        return "No knockdown"
    return sentences.block_result(roll.outcome)


def _block_ending(match: Match, first: Roll, last: Roll) -> str:
    if sack(match, first):
        return "Sack"
    ended = first.result or last.outcome
    if ended == BlockOutcome.PUSH and face_taken(match, first) == Face.BOTH_DOWN:
        return "No knockdown"
    return sentences.block_result(ended)


def _pitch(match: Match, moment: KeyMoment) -> View | None:
    """The moment's drawing: a play's start and all that moved in it, or a kickoff's line-up."""
    rolls = moment.rolls
    if not rolls or not rolls[0].position or moment.occasion == Occasion.BETWEEN_DRIVES:
        return None
    if moment.play is None:
        return pitch.drawing(match, rolls[0].position, ())
    happened = play_events.around(match, rolls)
    concerned = {player for roll in rolls for player in (roll.player, roll.opponent)}
    return pitch.drawing(
        match,
        happened.before or rolls[0].position,
        concerned,
        pitch.paths_of(happened.events),
        pitch.marks_of(moment.play.needed, moment.play.failed),
    )


def _watch(match: Match, moment: KeyMoment) -> str | None:
    if moment.rolls:
        return steps.address(match, roll=moment.rolls[0].index)
    return steps.address(match, turn=moment.turn)


def _score(moment: KeyMoment) -> str:
    """The score at the moment. For a play, it is from that side's point of view."""
    position = moment.rolls[0].position if moment.rolls else None
    if position is None:
        return ""
    if moment.play:
        return endings.score_for(moment.play.side, position.score)
    return "at {}\u2013{}".format(*position.score)
