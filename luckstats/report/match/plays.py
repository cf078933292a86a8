"""One moment in words: who tried what, what they needed, what fell, and what came of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.luck.analysis import Analysis
from luckstats.luck.match.moments import KeyMoment, Occasion
from luckstats.luck.match.plays import FOLLOWS, Play
from luckstats.luck.match.sacks import Sack, sack
from luckstats.luck.match.story import for_side, side_of
from luckstats.model import (
    END_ZONES,
    OVERTIME,
    Action,
    ArmourOutcome,
    BlockDice,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Damage,
    Departure,
    Flight,
    InjuryOutcome,
    Kind,
    Match,
    PlayerState,
    Recovery,
    Remedy,
    Roll,
)
from luckstats.report.match import between_turns, endings, play_events
from luckstats.report.sentences import Narrator, kind_name, listed, per_cent
from luckstats.wording import label

_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_SOON = 3
"""A touchdown within this many team turns of a play is told with it."""
_DICE_BEFORE_A_REMEDY = 4
"""An apothecary or Regeneration follows its injury within this many rolls."""
_ATTEMPTS = {
    Kind.DODGE: "to dodge",
    Kind.RUSH: "to rush",
    Kind.PICKUP: "to pick up the ball",
    Kind.PASS: "to make a pass",
    Kind.CATCH: "to make a catch",
    Kind.INTERCEPTION: "to get a hand to a pass",
    Kind.LEAP: "to leap",
    Kind.LANDING: "to land on their feet",
    Kind.STAND_UP: "to stand up",
    Kind.KO_RECOVERY: "to come back from a KO",
    Kind.REGENERATION: "to regenerate",
    Kind.THROW_TEAM_MATE: "to throw a team-mate",
    Kind.BRIBE: "for the referee to take a bribe",
    Kind.ARGUE_THE_CALL: "for the referee to think again",
}
_INJURIES = {
    InjuryOutcome.STUNNED: "was stunned",
    InjuryOutcome.KO: "was knocked out",
    InjuryOutcome.CASUALTY: "was a casualty",
}
_REMOVALS: dict[str, str] = {InjuryOutcome.KO: " (a KO)", InjuryOutcome.CASUALTY: " (a casualty)"}
_ENDINGS: dict[str, str] = {
    BlockOutcome.KNOCKDOWN: "a knockdown",
    BlockOutcome.PUSH: "no knockdown",
    BlockOutcome.BOTH_DOWN: "both players went down",
    BlockOutcome.TURNOVER: "the attacker went down",
    ArmourOutcome.BROKEN: "the armour broke",
    ArmourOutcome.HELD: "the armour held",
}
_REMEDIES = {Remedy.REGENERATION: "regenerated", Remedy.APOTHECARY: "the apothecary saved them"}
_SACKS = {
    Sack.KNOCKED_DOWN: "knocked down",
    Sack.WRESTLED: "wrestled down",
    Sack.STRIPPED: "stripped of the ball",
    Sack.INTO_THE_CROWD: "pushed into the crowd",
}
_ALLOWS_A_REROLL = (Kind.LONER, Kind.PRO, Kind.MASCOT, Kind.TEAM_CAPTAIN)
_AFTERMATH = (Kind.REGENERATION, Kind.BRIBE, Kind.ARGUE_THE_CALL, Kind.BIASED_REFEREE)
_FOR_THE_BALL = (Kind.CATCH, Kind.INTERCEPTION)
_IN_A_TURN = (Occasion.PLAY, Occasion.LOOSE_BALL)
_A_TELLING_BOUNCE = 1 / 3
"""The share of a play's swing from which its bounces are told."""
_HIT_BY_A_PLAYER = (Cause.BLOCK, Cause.CROWD, Cause.FOUL, Cause.WEAPON)


class PlayText(NamedTuple):
    """Each part is one or more whole sentences, or empty."""

    whole: str = ""
    """A play of several steps at a glance, with its chance."""
    attempt: str = ""
    """Who tried what, and what they needed."""
    throws: str = ""
    sequel: str = ""


def tell(narrator: Narrator, moment: KeyMoment) -> PlayText:
    rolls, drive = moment.rolls, moment.drive
    if moment.occasion == Occasion.KICKOFF and drive:
        found = between_turns.after_the_kickoff(narrator, drive, rolls[0] if rolls else None)
        sequel = [*_casualties(narrator, rolls), *found]
        return PlayText(attempt=between_turns.kickoff(narrator, drive), sequel=" ".join(sequel))
    if moment.occasion == Occasion.TOSS and drive:
        return PlayText(attempt=between_turns.toss(narrator, drive))
    if moment.occasion == Occasion.BETWEEN_DRIVES:
        return PlayText(attempt=between_turns.between_drives(narrator, rolls))
    if moment.play is None:
        return PlayText(attempt=_bounce(narrator, moment))

    key, gainer = key_rolls(moment), side_of(moment.swing)
    earlier = list(takewhile(lambda r: r.index < key[0].index and not r.turnover, rolls))
    sequel = list(consequences(narrator, rolls[len(earlier) :], key))
    if before := " ".join(consequences(narrator, earlier)):
        sequel.append(f"Earlier in the play: {_mid_sentence(before)}")
    happened = play_events.around(narrator.match, rolls)
    scored, why = (
        endings.touchdown(narrator, happened),
        endings.why_it_counts_otherwise(narrator, moment),
    )
    sequel += [
        "" if "loose ball" in why else _bounce(narrator, moment),
        endings.ball(
            narrator, moment.play, happened, is_known_loose="came loose" in "".join(sequel)
        ),
        scored,
        endings.clock(narrator, moment, happened),
        why,
        "" if scored else _touchdown_soon_after(narrator, key[0], gainer),
    ]
    throws = _throws(narrator.match, key)
    attempt = _attempt(narrator, key)
    if key[0].side != moment.play.side and key[0].kind in _FOR_THE_BALL:
        attempt = f"For {narrator.coach(key[0].side)}, {_mid_sentence(attempt)}"
    if not _is_most_of(moment, key):
        attempt = f"The play's biggest roll: {_mid_sentence(attempt)}"
    return PlayText(whole_play(moment.play), attempt, throws, " ".join(filter(None, sequel)))


def whole_play(play: Play) -> str:
    """Such as "Pickup, pass, catch and two rushes: a 31% play, and it came off."

    Empty for a single step, which is told by itself. Bone Head and its kin don't make it two.
    """
    needed, chance = play.needed, odds_text(play.chance)
    if sum(roll.kind in kinds.ENDS_THE_TURN or bool(roll.cause) for roll in needed) < 2:
        return ""
    if not play.made:
        # A failure stops the play, so no replay says what would have come next.
        said = f"{_steps_to_a_failure(play)}. Just those rolls were {with_article(chance)} chance"
        said += ", whatever else was planned."
    elif any(roll.faces for roll in needed):
        # Nor does one say what a block was meant to do, so its chance is that of staying up.
        said = (
            f"{steps_text(needed)}: {chance} to get through safely, knockdown or not, and it did."
        )
    else:
        said = f"{steps_text(needed)}: {with_article(chance)} play, and it came off."
    return said[0].upper() + said[1:]


def _steps_to_a_failure(play: Play) -> str:
    if not play.failed:
        return f"{steps_text(play.needed)}, but the other side got a hand to the pass"
    failure, earlier = step_name(play.failed[0]), play.needed[:-1]
    if play.failed != play.needed[-1:]:
        return f"{steps_text(play.needed)}, with a failed {failure} on the way"
    if failure in map(step_name, earlier):
        return f"{steps_text(earlier)}, then another {failure}, which failed"
    return f"{steps_text(earlier)}, then a failed {failure}"


def steps_text(rolls: Sequence[Roll]) -> str:
    """Such as "pickup, pass and two rushes", in the order in which each kind first came."""
    said = []
    for name, count in Counter(map(step_name, rolls)).items():
        several = (
            f"{name} rolls" if name[0].isupper() else name + ("es" if name[-1] in "hs" else "s")
        )
        number = _COUNTS[count - 2] if count - 2 < len(_COUNTS) else count
        said.append(name if count == 1 else f"{number} {several}")
    return listed(said)


def step_name(roll: Roll) -> str:
    if roll.kind == Kind.ARMOUR:
        return "foul" if roll.cause == Cause.FOUL else "weapon attack"
    if roll.kind == Kind.CATCH and roll.position and roll.position.flight == Flight.HAND_OFF:
        return "hand-off"
    return kind_name(roll.kind)


def odds_text(chance: float) -> str:
    """A risk is never rounded to a certainty."""
    if 0 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 else per_cent(chance)


def with_article(chance: str) -> str:
    return f"{'an' if chance.startswith(('8', '11%', '18%', 'under', 'over')) else 'a'} {chance}"


def _mid_sentence(sentence: str) -> str:
    """A name keeps its capital."""
    ours = sentence.startswith(("Ball carrier ", "A sack", "A player ", "The ball ", "For "))
    return sentence[0].lower() + sentence[1:] if ours else sentence


def moment_sentence(analysis: Analysis, moment: KeyMoment) -> str:
    """A whole moment as a short paragraph of plain text, for a chat post."""
    narrator = Narrator(analysis.match)
    told = " ".join(filter(None, tell(narrator, moment)))
    gain = f"{per_cent(abs(moment.swing))} of a win to {narrator.coach(side_of(moment.swing))}"
    whose = f", {narrator.coach(moment.play.side)}" if moment.play else ""
    return f"{when(narrator, moment)}{whose}: {told} Worth {gain}."


def when(narrator: Narrator, moment: KeyMoment) -> str:
    turn = narrator.match.turns[moment.turn].turn
    if moment.occasion == Occasion.TOSS:
        return "Overtime" if moment.drive and moment.drive.kickoff.half >= OVERTIME else "The toss"
    if moment.drive and moment.drive.turns:
        return f"Kickoff before turn {moment.drive.turns[0].turn}"
    return f"Turn {turn}" if moment.occasion in _IN_A_TURN else f"After turn {turn}"


def in_brief(narrator: Narrator, moment: KeyMoment) -> str:
    """For the middle of a sentence, such as "#5 Ann's failed rush"."""
    if moment.occasion == Occasion.KICKOFF and moment.drive:
        result = between_turns.table_result(moment.drive)
        is_opening = moment.drive is narrator.match.drives[0]
        kickoff = "the kickoff" if is_opening else "the kickoff that followed"
        return f"{kickoff} ({result})" if result else kickoff
    if moment.occasion == Occasion.TOSS:
        return "the toss"
    if moment.occasion == Occasion.BETWEEN_DRIVES:
        only_kos = all(roll.kind == Kind.KO_RECOVERY for roll in moment.rolls)
        return "the KO rolls" if only_kos else "the rolls between drives"
    if moment.play is None or _share_of_bounces(moment) > 1 / 2:
        return "the bounce of the ball"
    rolls = key_rolls(moment)
    if (
        moment.play.made
        and side_of(moment.swing) == moment.play.side
        and not _is_most_of(moment, rolls)
    ):
        own = [r for r in moment.rolls if r.odds and r.side == moment.play.side and not r.cause]
        steps = dict.fromkeys(kind_name(roll.kind) for roll in own if roll.kind not in FOLLOWS)
        if len(steps) > 1:
            return f"a play that came off ({', '.join(steps)})"
    first, last = rolls[0], [roll for roll in rolls if roll.kind == rolls[0].kind][-1]
    player, opponent = (narrator.name(who, "a player") for who in (first.player, first.opponent))
    went_well = side_of(moment.swing) == first.side
    harm = _harm_in_brief(rolls, first.opponent) if went_well else ""
    if first.faces:
        if how := sack(narrator.match, first):
            cost = ", which cost the turn" if any(roll.turnover for roll in rolls) else ""
            return f"{player}'s sack of {opponent}{cost if how == Sack.KNOCKED_DOWN else ''}"
        if first.result in blocks.ATTACKER_FALLS:
            return f"{player}'s failed block"
        missed = first.result == BlockOutcome.PUSH and not went_well
        return f"{player}'s block on {opponent}{' (no knockdown)' if missed else harm}"
    if first.cause == Cause.FOUL:
        seen = not went_well and any(roll.turnover for roll in moment.rolls)
        return f"{player}'s foul on {opponent}{', which the referee saw' if seen else harm}"
    if first.cause == Cause.WEAPON and _was_hit(first):
        return f"{player}'s attack on {opponent}{harm}"
    if isinstance(first.detail, Damage) or first.kind in kinds.HURTS_ITS_SUBJECT:
        return f"the {kind_name(first.kind)} roll on {opponent}"
    failed = "failed " if last.outcome == CheckOutcome.FAILED else ""
    rerolled = "rerolled " if last.reroll and not failed and not went_well else ""
    return f"{player}'s {failed}{rerolled}{kind_name(first.kind)}"


def _harm_in_brief(rolls: Sequence[Roll], victim: str | None) -> str:
    injuries = [r for r in rolls if r.kind == Kind.INJURY and r.opponent == victim]
    return _REMOVALS.get(injuries[-1].result or injuries[-1].outcome, "") if injuries else ""


def key_rolls(moment: KeyMoment) -> list[Roll]:
    """The step of a play that gave its gainer most, with its reroll and what came of it."""
    steps: list[list[Roll]] = []
    step_of: dict[int | None, list[Roll]] = {}
    for roll in moment.rolls:
        step = step_of.get(_follows_from(roll))
        if step is None:
            step = []
            steps.append(step)
        step.append(roll)
        step_of[roll.index] = step
    gainer = side_of(moment.swing)
    gains = {each.roll.index: for_side(gainer, each.swing) for each in moment.stakes if each.roll}
    judged = [step for step in steps if step[0].odds] or [[r for r in moment.rolls if r.odds]]
    return max(judged, key=lambda step: round(sum(gains.get(r.index, 0) for r in step), 12))


def _is_most_of(moment: KeyMoment, step: Sequence[Roll]) -> bool:
    """Whether this step carries most of what the play's rolls were worth."""
    gainer = side_of(moment.swing)
    gains = [(each.roll, for_side(gainer, each.swing)) for each in moment.stakes if each.roll]
    own = sum(gain for roll, gain in gains if roll in step)
    return own >= sum(gain for roll, gain in gains if roll not in step) or len(step) == len(gains)


def _follows_from(roll: Roll) -> int | None:
    if roll.replaces is not None:
        return roll.replaces
    if isinstance(roll.detail, Damage):
        return roll.source if roll.detail.armour is None else roll.detail.armour
    follows = roll.odds is None or roll.kind in (*_ALLOWS_A_REROLL, *_AFTERMATH)
    return roll.index - 1 if follows else None


def _share_of_bounces(moment: KeyMoment) -> float:
    bounces = sum(stake.swing for stake in moment.stakes if stake.roll is None)
    return bounces / moment.swing if moment.swing else 0.0


def _bounce(narrator: Narrator, moment: KeyMoment) -> str:
    if moment.play and _share_of_bounces(moment) < _A_TELLING_BOUNCE:
        return ""
    thrown_in = any(stake.kind == "throw_in" for stake in moment.stakes)
    gainer = narrator.coach(side_of(moment.swing))
    return f"The {'throw-in' if thrown_in else 'bounce'} went {gainer}'s way."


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
    yield from _casualties(narrator, rolls)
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


def _casualties(narrator: Narrator, rolls: Sequence[Roll]) -> list[str]:
    last_injuries = {roll.opponent: roll for roll in rolls if roll.kind == Kind.INJURY}
    return [_hurt(narrator, injury) for injury in last_injuries.values()]


def _was_hit(roll: Roll) -> bool:
    return roll.cause in _HIT_BY_A_PLAYER and roll.player is not None


def _is_in_a_bomb_throw(roll: Roll) -> bool:
    return roll.position is not None and roll.position.action == Action.THROW_BOMB


def _player_phrase(narrator: Narrator, roll: Roll, player: str | None) -> str:
    name = narrator.name(player, "a player")
    carries = player is not None and roll.position and roll.position.carrier == player
    return f"ball carrier {name}" if carries and roll.kind != Kind.PASS else name


def _attempt(narrator: Narrator, rolls: Sequence[Roll]) -> str:
    first = rolls[0]
    assert first.odds is not None
    player, opponent = (
        _player_phrase(narrator, first, who) for who in (first.player, first.opponent)
    )
    odds = per_cent(first.odds.chance(first.odds.outcomes[-1].name))
    if isinstance(first.detail, BlockDice):
        dice = first.odds.label.replace(", uphill", " uphill")
        said = f"{player} blocked {opponent} with {dice}, {_block_needed(first, rolls)}"
    elif isinstance(first.detail, Damage):
        roll = "an armour roll" if first.kind == Kind.ARMOUR else "an injury roll"
        if first.cause == Cause.WEAPON and _is_in_a_bomb_throw(first):
            said = f"{opponent} was hit by a bomb"
        elif first.cause == Cause.FOUL and _was_hit(first):
            said = f"{player} fouled {opponent}"
        elif first.cause == Cause.WEAPON and _was_hit(first):
            said = f"{player} attacked {opponent} with a weapon"
        elif _was_hit(first):
            said = f"{player} made {roll} on {opponent} {narrator.cause(first)}"
        else:
            said = f"{opponent} faced {roll}, {narrator.cause(first)}"
        if first.target:
            said += f", and it took {first.target}+ to break the armour ({odds})"
        else:
            said += f", with a {odds} chance of a casualty"
    elif first.kind in kinds.HURTS_ITS_SUBJECT:
        said = f"{opponent} would be hit on {first.odds.label} ({kind_name(first.kind)}, {odds})"
    else:
        aim = _ATTEMPTS.get(Kind(first.kind), f"for {kind_name(first.kind)}")
        if first.kind == Kind.CATCH and first.position and first.position.flight == Flight.BOUNCE:
            aim = "to catch the bouncing ball"
        elif step_name(first) == "hand-off":
            aim = "to take a hand-off"
        if _would_score(first):
            aim += " and score"
        said = f"{player} needed {first.odds.label} {aim} ({odds})"
    return f"{said[0].upper()}{said[1:]}."


def _would_score(roll: Roll) -> bool:
    """Whether the player is in the end zone with the ball, or will be if the roll passes."""
    piece = roll.position and roll.position.piece(roll.player)
    if not (roll.position and piece and piece.square and piece.square.x == END_ZONES[roll.side]):
        return False
    if roll.kind in kinds.MOVES:
        return roll.position.carrier == roll.player
    return roll.kind in (Kind.PICKUP, Kind.CATCH) and roll.position.ball == piece.square


def _block_needed(first: Roll, rolls: Sequence[Roll]) -> str:
    """What would have kept the attacker up if they fell, and otherwise what a knockdown took."""
    assert first.odds is not None
    assert isinstance(first.detail, BlockDice)
    skills = first.detail.skills, first.detail.defender_skills
    results = {face: blocks.face_result(face, *skills) for face in blocks.FACES}
    last = [roll for roll in rolls if roll.faces][-1]
    stays_up = (BlockOutcome.PUSH, BlockOutcome.KNOCKDOWN)
    if first.outcome in stays_up or last.outcome in stays_up:
        faces = [f"a {_face(face)}" for face, to in results.items() if to == BlockOutcome.KNOCKDOWN]
        each = " on every die" if first.detail.defender_chooses and len(first.faces) > 1 else ""
        chance = per_cent(first.odds.chance(BlockOutcome.KNOCKDOWN))
        return f"needing {listed(faces[::-1], 'or')}{each} for a knockdown ({chance})"
    faces = [f"a {_face(face)}" for face, to in results.items() if to not in stays_up]
    chance = per_cent(sum(map(first.odds.chance, stays_up)))
    if len(first.faces) == 1 or first.detail.defender_chooses:
        return f"needing to avoid {listed(faces, 'or')} to stay up ({chance})"
    return f"needing just one that wasn't {listed(faces, 'or')} to stay up ({chance})"


def _face(face: str) -> str:
    return label(face).lower()


def _throws(match: Match, rolls: Sequence[Roll]) -> str:
    """The play's own dice. The damage that followed is told by what it did."""
    first = rolls[0]
    parts = []
    for roll in rolls:
        fell = listed([_face(face) for face in roll.faces] or [str(die) for die in roll.dice])
        if roll is first:
            parts.append(f"The {'dice' if len(roll.faces or roll.dice) > 1 else 'die'} said {fell}")
        elif roll.kind == first.kind and roll.reroll:
            parts.append(f"the reroll {fell}")
        elif roll.kind == Kind.LONER and roll.outcome == CheckOutcome.FAILED:
            parts.append("Loner stopped the reroll")
    last = [roll for roll in rolls if roll.kind == first.kind][-1]
    ending = _ENDINGS.get(first.result if first.faces else last.result or last.outcome)
    if sack(match, first):
        ending = None  # told with what came of it
    if first.kind in kinds.MOVES and any(roll.cause == Cause.FALL for roll in rolls):
        ending = "a fall"
    if first.kind == Kind.INTERCEPTION and _has_the_ball_after(match, last):
        ending = "an interception"
    return ", and ".join(parts) + (f": {ending}." if ending else ".")


def _has_the_ball_after(match: Match, roll: Roll) -> bool:
    """Whether its player holds the ball as the next turn starts."""
    following = next((turn for turn in match.turns if turn.after > roll.index), None)
    passed = roll.outcome == CheckOutcome.PASSED
    return passed and following is not None and following.position.carrier == roll.player


def _hurt(narrator: Narrator, injury: Roll) -> str:
    victim = narrator.name(injury.opponent, "The victim")
    fate = _INJURIES[InjuryOutcome(injury.result or injury.outcome)]
    if injury.cause == Cause.CROWD:
        stunned = fate == _INJURIES[InjuryOutcome.STUNNED]
        fate = f"went into the crowd and {'back to the reserves' if stunned else fate}"
    for event in narrator.match.events_of(Recovery):
        soon = 0 < event.after - injury.index <= _DICE_BEFORE_A_REMEDY
        if soon and event.player == injury.opponent and event.by in _REMEDIES:
            return f"{victim} {fate}, but {_REMEDIES[event.by]}."
    return f"{victim} {fate}."


def _dropped_the_ball(rolls: Sequence[Roll]) -> bool:
    """Whether a player went down in the play after holding the ball in it."""
    carriers = set()
    for roll in rolls:
        if roll.position and roll.position.carrier:
            carriers = {roll.position.carrier}
        if roll.opponent in carriers and roll.cause not in (Cause.UNKNOWN, Cause.WEAPON):
            return True
    return False


def _touchdown_soon_after(narrator: Narrator, roll: Roll, gainer: int) -> str:
    drives = [drive for drive in narrator.match.drives if drive.kickoff.after <= roll.index]
    if not drives or roll.position is None or roll.position.active is None:
        return ""
    touchdown = drives[-1].touchdown
    turns_to_come = sum(turn.after > roll.index for turn in drives[-1].turns)
    if touchdown is None or touchdown.after <= roll.index or turns_to_come > _SOON:
        return ""
    scorer = narrator.name(touchdown.player, "A player")
    scored = "scored" if touchdown.side == gainer else "still scored"
    when = f"on turn {touchdown.turn}" if turns_to_come else "in the same turn"
    return f"{scorer} {scored} a touchdown for {narrator.coach(touchdown.side)} {when}."
