"""The moments that decided a match, and its least likely runs, as values for the templates."""

import math
from collections.abc import Sequence

from luckstats.luck.figure import one_in_text
from luckstats.luck.match.runs import Moment
from luckstats.luck.match.story import Story, side_of
from luckstats.luck.stakes import RollChain
from luckstats.model import HOME, SIDE_NAMES, PlayerState, Roll
from luckstats.report import sentences
from luckstats.report.match import plays
from luckstats.report.match.panels import View
from luckstats.report.match.roll_list import address_of
from luckstats.report.match.story import gain
from luckstats.report.sentences import Narrator, per_cent
from luckstats.wording import label

_MOST_PLAYS = 6
_THRESHOLD_TO_SHOW = 0.01
_ADDS_UP = 0.03


def decisive(story: Story, narrator: Narrator) -> list[View]:
    ranked = [
        play for play in story.stakes.plays[:_MOST_PLAYS] if abs(play.swing) >= _THRESHOLD_TO_SHOW
    ]
    return [_play(story, play, narrator) | {"rank": at} for at, play in enumerate(ranked, 1)]


def unlikely(moment: Moment, narrator: Narrator) -> View:
    first = moment.rolls[0]
    return {
        "lucky": moment.lucky,
        "place": " \u00b7 ".join(filter(None, (narrator.when(first), narrator.who(first)))),
        "one_in": one_in_text(math.log10(moment.chance)).removesuffix(".0"),
        "throws": _throws(moment.rolls, narrator),
        "sequel": " ".join(plays.consequences(narrator, moment.rolls)),
        "address": address_of(moment.rolls, narrator),
    }


def _play(story: Story, play: RollChain, narrator: Narrator) -> View:
    rolls = [stake.roll for stake in play.stakes]
    first = rolls[0]
    return {
        "when": narrator.when(first),
        "column": story.turn_of(first) + 1,
        "role": SIDE_NAMES[plays.actor(first)],
        "coach": narrator.coach(plays.actor(first)),
        "score": first.position and "{}\u2013{}".format(*first.position.score),
        "told": plays.tell(narrator, play),
        "throws": _throws(rolls, narrator),
        "gain": gain(play.swing, narrator),
        "chances": _chance_before_and_after(play),
        "pitch": _pitch(first),
        "address": address_of(rolls, narrator),
    }


def _chance_before_and_after(play: RollChain) -> str:
    """The gainer's win chance. Empty if more than the dice moved it between the play's throws."""
    before, after = play.stakes[0].before, play.stakes[-1].after
    if abs(after - before - play.swing) > _ADDS_UP:
        return ""
    if side_of(play.swing) != HOME:
        before = 1 - before
    after = min(round(before, 2) + round(abs(play.swing), 2), 1)  # to agree with the swing shown
    return f"{per_cent(before)} to {per_cent(after)}"


def _throws(rolls: Sequence[Roll], narrator: Narrator) -> list[View]:
    victims = {roll.opponent for roll in rolls if roll.cause}
    throws = []
    for roll in rolls:
        name = "Reroll" if roll.reroll and roll is not rolls[0] else sentences.roll_name(roll)
        if roll.cause and len(victims) > 1:
            name += f" on {narrator.name(roll.opponent, 'a player')}"
        replaced = any(later.replaces == roll.index for later in rolls)
        ended = roll.outcome if replaced else roll.result or roll.outcome
        faces = roll.faces or roll.dice + roll.opposing_dice
        throws.append(
            {
                "name": name,
                "faces": faces,
                "total": "" if faces else sentences.dice_text(roll),
                "outcome": sentences.block_result(ended) if roll.faces else label(ended),
            }
        )
    return throws


def _pitch(roll: Roll) -> View | None:
    """None between drives, when nobody is on it."""
    position = roll.position
    if position is None or not any(position.on_pitch):
        return None
    concerned = (roll.player, roll.opponent)
    pieces = []
    for piece in sorted(position.pieces, key=lambda piece: piece.player in concerned):
        if piece.square:
            classes, radius = [SIDE_NAMES[piece.side]], 0.4
            if piece.state != PlayerState.STANDING:
                classes.append("down")
            if piece.player in concerned:
                classes, radius = [*classes, "concerned"], 0.55
            pieces.append(
                {"classes": " ".join(classes), "radius": radius, **piece.square._asdict()}
            )
    # A carried ball is drawn at its carrier's shoulder, so that both can be seen.
    aside = 0.35 if position.carrier else 0
    ball = position.ball and {"x": position.ball.x + aside, "y": position.ball.y - aside}
    return {"pieces": pieces, "ball": ball}
