"""One play in words: who tried what, what they needed, what fell, and what came of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.luck.analysis import Analysis
from luckstats.luck.match.story import side_of
from luckstats.luck.stakes import RollChain
from luckstats.model import (
    END_ZONES,
    ArmourOutcome,
    BlockDice,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Damage,
    Departure,
    InjuryOutcome,
    Kind,
    PlayerState,
    Recovery,
    Remedy,
    Roll,
)
from luckstats.report.sentences import Narrator, kind_name, listed, per_cent
from luckstats.wording import label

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
_ENDINGS: dict[str, str] = {
    BlockOutcome.KNOCKDOWN: "a knockdown",
    BlockOutcome.PUSH: "no knockdown",
    BlockOutcome.BOTH_DOWN: "both players went down",
    BlockOutcome.TURNOVER: "the attacker went down",
    ArmourOutcome.BROKEN: "the armour broke",
    ArmourOutcome.HELD: "the armour held",
}
_REMEDIES = {Remedy.REGENERATION: "regenerated", Remedy.APOTHECARY: "the apothecary saved them"}
_HIT_BY_A_PLAYER = (Cause.BLOCK, Cause.CROWD, Cause.FOUL, Cause.WEAPON)


class PlayText(NamedTuple):
    """Each part is one or more whole sentences, or empty."""

    attempt: str
    """Who tried what, and what they needed."""
    throws: str
    sequel: str


def tell(narrator: Narrator, play: RollChain) -> PlayText:
    rolls = [stake.roll for stake in play.stakes]
    sequel = list(consequences(narrator, rolls))
    if side_of(play.swing) != rolls[0].side and _saved_by_a_reroll(rolls):
        sequel.insert(0, "It worked, but it took a reroll.")
    if touchdown := _touchdown_soon_after(narrator, rolls[0], side_of(play.swing)):
        sequel.append(touchdown)
    return PlayText(_attempt(narrator, rolls), _throws(rolls), " ".join(sequel))


def play_sentence(analysis: Analysis, play: RollChain) -> str:
    """A whole play as a short paragraph of plain text, for a chat post."""
    narrator, first = Narrator(analysis.match), play.stakes[0].roll
    told = " ".join(filter(None, tell(narrator, play)))
    gain = f"{per_cent(abs(play.swing))} of a win to {narrator.coach(side_of(play.swing))}"
    return f"{narrator.when(first)}, {narrator.coach(actor(first))}: {told} Worth {gain}."


def actor(roll: Roll) -> int:
    """The side of the player whom a play is about. Damage is the victim's, unless someone hit."""
    hurts = isinstance(roll.detail, Damage) or roll.kind in kinds.HURTS_ITS_SUBJECT
    return 1 - roll.side if hurts and not _was_hit(roll) else roll.side


def consequences(narrator: Narrator, rolls: Sequence[Roll]) -> Iterator[str]:
    """Who was hurt or sent off, and whether the ball or the turn was lost."""
    match = narrator.match
    last_injuries = {roll.opponent: roll for roll in rolls if roll.kind == Kind.INJURY}
    for injury in last_injuries.values():
        yield _hurt(narrator, injury)
    indexes = {roll.index for roll in rolls}
    for event in match.events_of(Departure):
        if event.to == PlayerState.SENT_OFF and event.roll in indexes:
            yield f"{narrator.name(event.player, 'The fouler')} was sent off."
    turnover = any(roll.turnover for roll in rolls)
    if _dropped_the_ball(rolls):
        yield f"The ball came loose{', and the turn was over' if turnover else ''}."
    elif turnover and rolls[0].cause == Cause.FOUL:
        yield "The referee saw the foul, and that ended the turn."
    elif turnover:
        yield "That ended the turn."


def _saved_by_a_reroll(rolls: Sequence[Roll]) -> bool:
    last = [roll for roll in rolls if roll.kind == rolls[0].kind][-1]
    worked = (last.result or last.outcome) in (CheckOutcome.PASSED, BlockOutcome.KNOCKDOWN)
    return worked and last.reroll


def _was_hit(roll: Roll) -> bool:
    return roll.cause in _HIT_BY_A_PLAYER and roll.player is not None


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
        if first.cause == Cause.FOUL and _was_hit(first):
            said = f"{player} fouled {opponent}"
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


def _throws(rolls: Sequence[Roll]) -> str:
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
    if first.kind in kinds.MOVES and any(roll.cause == Cause.FALL for roll in rolls):
        ending = "a fall"
    return ", and ".join(parts) + (f": {ending}." if ending else ".")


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
    """Whether the carrier was one of the play's players, and went down in it."""
    carrier = rolls[0].position and rolls[0].position.carrier
    if not carrier:
        return False
    felled = {roll.opponent for roll in rolls if roll.cause not in (Cause.UNKNOWN, Cause.WEAPON)}
    return carrier in felled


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
