"""One moment in words: who tried what, what they needed, what fell, and what came of it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.luck.analysis import Analysis
from luckstats.luck.match.moments import KeyMoment, Occasion
from luckstats.luck.match.plays import FOLLOWS
from luckstats.luck.match.sacks import Sack, sack
from luckstats.luck.match.story import for_side, side_of
from luckstats.luck.stakes.outcomes.rerolling import GRANT_A_REROLL
from luckstats.model import (
    OVERTIME,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Damage,
    InjuryOutcome,
    Kind,
    Roll,
)
from luckstats.report.match import attempts, between_turns, endings, play_events
from luckstats.report.match.consequences import consequences, injuries
from luckstats.report.sentences import Narrator, kind_name, per_cent

_REMOVALS: dict[str, str] = {InjuryOutcome.KO: " (a KO)", InjuryOutcome.CASUALTY: " (a casualty)"}
_AFTERMATH = (Kind.REGENERATION, Kind.BRIBE, Kind.ARGUE_THE_CALL, Kind.BIASED_REFEREE)
_FOR_THE_BALL = (Kind.CATCH, Kind.INTERCEPTION)
_IN_A_TURN = (Occasion.PLAY, Occasion.LOOSE_BALL)
_MIN_BOUNCE_SHARE = 1 / 3
"""The share of a play's swing from which its bounces are told."""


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
        sequel = [*injuries(narrator, rolls), *found]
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
        "" if scored else endings.touchdown_soon_after(narrator, key[0], gainer),
    ]
    throws = attempts.throws(narrator.match, key)
    attempt = attempts.attempt(narrator, key)
    if key[0].side != moment.play.side and key[0].kind in _FOR_THE_BALL:
        attempt = f"For {narrator.coach(key[0].side)}, {_mid_sentence(attempt)}"
    if not _is_most_of(moment, key):
        attempt = f"The play's biggest roll: {_mid_sentence(attempt)}"
    return PlayText(
        attempts.whole_play(moment.play), attempt, throws, " ".join(filter(None, sequel))
    )


def _mid_sentence(sentence: str) -> str:
    """The sentence with its first letter in lower case, unless it starts with a name."""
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
    """The moment as a phrase, such as "#5 Ann's failed rush"."""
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
    if first.cause == Cause.WEAPON and attempts.was_hit(first):
        return f"{player}'s attack on {opponent}{harm}"
    if isinstance(first.detail, Damage) or first.kind in kinds.HURTS_ITS_SUBJECT:
        return f"the {kind_name(first.kind)} roll on {opponent}"
    failed = "failed " if last.outcome == CheckOutcome.FAILED else ""
    rerolled = "rerolled " if last.reroll and not failed and not went_well else ""
    return f"{player}'s {failed}{rerolled}{kind_name(first.kind)}"


def _harm_in_brief(rolls: Sequence[Roll], victim: str | None) -> str:
    hurt = [r for r in rolls if r.kind == Kind.INJURY and r.opponent == victim]
    return _REMOVALS.get(hurt[-1].result or hurt[-1].outcome, "") if hurt else ""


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
    follows = roll.odds is None or roll.kind in (*GRANT_A_REROLL, *_AFTERMATH)
    return roll.index - 1 if follows else None


def _share_of_bounces(moment: KeyMoment) -> float:
    bounces = sum(stake.swing for stake in moment.stakes if stake.roll is None)
    return bounces / moment.swing if moment.swing else 0.0


def _bounce(narrator: Narrator, moment: KeyMoment) -> str:
    if moment.play and _share_of_bounces(moment) < _MIN_BOUNCE_SHARE:
        return ""
    thrown_in = any(stake.kind == "throw_in" for stake in moment.stakes)
    gainer = narrator.coach(side_of(moment.swing))
    return f"The {'throw-in' if thrown_in else 'bounce'} went {gainer}'s way."
