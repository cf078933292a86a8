"""What a play tried, in words: its steps, what the main roll needed, and what the dice said."""

from collections import Counter
from collections.abc import Sequence

from luckstats.games.blood_bowl import blocks, kinds
from luckstats.luck.match.plays import Play
from luckstats.luck.match.sacks import sack
from luckstats.model import (
    END_ZONES,
    Action,
    ArmourOutcome,
    BlockDice,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Damage,
    Flight,
    Kind,
    Match,
    Roll,
)
from luckstats.report.match.chances import odds_text, with_article
from luckstats.report.sentences import Narrator, kind_name, listed, per_cent
from luckstats.wording import label

_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_AIMS = {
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
_ENDINGS: dict[str, str] = {
    BlockOutcome.KNOCKDOWN: "a knockdown",
    BlockOutcome.PUSH: "no knockdown",
    BlockOutcome.BOTH_DOWN: "both players went down",
    BlockOutcome.TURNOVER: "the attacker went down",
    ArmourOutcome.BROKEN: "the armour broke",
    ArmourOutcome.HELD: "the armour held",
}
_HIT_BY_A_PLAYER = (Cause.BLOCK, Cause.CROWD, Cause.FOUL, Cause.WEAPON)


def whole_play(play: Play) -> str:
    """Such as "Pickup, pass, catch and two rushes: a 31% play, and it came off."

    Empty for a single step, which is told by itself. Rolls such as Bone Head don't count.
    """
    needed, chance = play.needed, odds_text(play.chance)
    if sum(roll.kind in kinds.ENDS_THE_TURN or bool(roll.cause) for roll in needed) < 2:
        return ""
    if not play.made:
        # A failure stops the play, so no replay says what would have come next.
        said = f"{_steps_to_a_failure(play)}. Just those rolls were {with_article(chance)} chance"
        said += ", whatever else was planned."
    elif any(roll.faces for roll in needed):
        # No replay says what a block was meant to do, so it counts by the chance of staying up.
        said = (
            f"{_steps_text(needed)}: {chance} to get through safely, knockdown or not, and it did."
        )
    else:
        said = f"{_steps_text(needed)}: {with_article(chance)} play, and it came off."
    return said[0].upper() + said[1:]


def _steps_to_a_failure(play: Play) -> str:
    if not play.failed:
        return f"{_steps_text(play.needed)}, but the other side got a hand to the pass"
    failure, earlier = step_name(play.failed[0]), play.needed[:-1]
    if play.failed != play.needed[-1:]:
        return f"{_steps_text(play.needed)}, with a failed {failure} on the way"
    if failure in map(step_name, earlier):
        return f"{_steps_text(earlier)}, then another {failure}, which failed"
    return f"{_steps_text(earlier)}, then a failed {failure}"


def _steps_text(rolls: Sequence[Roll]) -> str:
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


def was_hit(roll: Roll) -> bool:
    return roll.cause in _HIT_BY_A_PLAYER and roll.player is not None


def _is_in_a_bomb_throw(roll: Roll) -> bool:
    return roll.position is not None and roll.position.action == Action.THROW_BOMB


def _player_phrase(narrator: Narrator, roll: Roll, player: str | None) -> str:
    name = narrator.name(player, "a player")
    carries = player is not None and roll.position and roll.position.carrier == player
    return f"ball carrier {name}" if carries and roll.kind != Kind.PASS else name


def attempt(narrator: Narrator, rolls: Sequence[Roll]) -> str:
    """Who tried what with the first of these rolls, and what they needed."""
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
        elif first.cause == Cause.FOUL and was_hit(first):
            said = f"{player} fouled {opponent}"
        elif first.cause == Cause.WEAPON and was_hit(first):
            said = f"{player} attacked {opponent} with a weapon"
        elif was_hit(first):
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
        aim = _AIMS.get(Kind(first.kind), f"for {kind_name(first.kind)}")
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


def throws(match: Match, rolls: Sequence[Roll]) -> str:
    """What the play's own dice showed, in words. `consequences` tells of any damage."""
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
    """Whether the roll's player holds the ball as the next turn starts."""
    following = next((turn for turn in match.turns if turn.after > roll.index), None)
    passed = roll.outcome == CheckOutcome.PASSED
    return passed and following is not None and following.position.carrier == roll.player
