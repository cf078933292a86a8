"""A match's plays: the rolls that belong together, and the chance that they would all work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, groupby

from luckstats.games.blood_bowl import (
    blocks,
    falls,
    kinds,
    notation,
    plays,
    rerolls,
    routes,
    turnovers,
)
from luckstats.games.blood_bowl.plays import Part, Step
from luckstats.games.blood_bowl.targets import TWO_DICE_WAYS
from luckstats.luck.stakes import Stake, Stakes
from luckstats.model import (
    Action,
    BlockDice,
    Cause,
    Check,
    Flight,
    Kind,
    Match,
    Roll,
)

_BETWEEN_DRIVES = frozenset({Kind.KO_RECOVERY, Kind.HEAT, Kind.KICKOFF, Kind.DODGY_SNACK})
_SPELLS = frozenset({Kind.FIREBALL, Kind.LIGHTNING, Kind.ZAP})
FOLLOWS = kinds.POOLED | {
    Kind.INJURY,
    Kind.LONER,
    Kind.PRO,
    Kind.MASCOT,
    Kind.TEAM_CAPTAIN,
    Kind.REGENERATION,
    Kind.BRIBE,
    Kind.ARGUE_THE_CALL,
    Kind.BIASED_REFEREE,
    Kind.STEADY_FOOTING,
    Kind.GETTING_EVEN,
    Kind.ESCAPE_BEING_EATEN,
    Kind.SAFE_THROW,
    Kind.WEEPING_DAGGER,
    Kind.SABOTEUR,
    Kind.BOMB_HIT,
    Kind.BOMB_EXPLODES,
}
"""Kinds that come of an earlier roll. They are in its play, but are not what it set out to do."""
_NO_STEP = FOLLOWS | {Kind.DAUNTLESS, Kind.STALLING}
_DEFAULT_EDITION = "2025"


@dataclass(frozen=True, kw_only=True)
class Play:
    side: int
    turn: int
    rolls: tuple[Roll, ...]
    """The play's rolls, with rerolls, damage, and any that the other side threw in answer."""
    made: bool
    steps: str
    """The steps, as `luckstats odds` takes them. A failed play has only those that were thrown."""
    rerolls: int
    """The team rerolls that could be used as it began."""
    chance: float
    bare: float
    """The play's chance with no skill and no reroll."""
    swing: float | None
    """Home's swing, with the play's bounces and throw-ins. None for a match without positions."""

    @property
    def needed(self) -> tuple[Roll, ...]:
        """The first throw of each of its steps."""
        return tuple(throws[0] for throws in _side_and_attempts(self.rolls)[1])

    @property
    def failed(self) -> tuple[Roll, ...]:
        """Those of `needed` whose step did not work, even with a reroll."""
        return tuple(each[0] for each in _side_and_attempts(self.rolls)[1] if not _worked(each))


def find_plays(match: Match, stakes: Stakes | None) -> tuple[Play, ...]:
    """The plays in order. Empty for a game without plays, or where the order is not known."""
    if not match.system.has_plays or not match.order_is_known:
        return ()
    skills: dict[str | None, frozenset[str]] = {each.id: each.skills for each in match.players}
    swings: defaultdict[int | None, float] = defaultdict(float)
    for stake in stakes.throws if stakes else ():
        swings[roll_behind(match, stake)] += stake.swing
    return tuple(
        _play(
            rolls,
            skills,
            match.edition or _DEFAULT_EDITION,
            sum(swings[roll.index] for roll in rolls) if stakes else None,
        )
        for rolls in _grouped(match.rolls)
        if any(roll.odds for roll in rolls)
    )


def roll_behind(match: Match, stake: Stake) -> int | None:
    """The index of the stake's roll. For a bounce or throw-in, the turn's last roll before it."""
    if stake.roll:
        return stake.roll.index
    is_loose_ball = stake.kind in ("bounce", "throw_in")
    return (
        stake.place - 1 if is_loose_ball and stake.place > match.turns[stake.turn].after else None
    )


# Which rolls belong together


def _grouped(rolls: Sequence[Roll]) -> list[list[Roll]]:
    groups: list[list[Roll]] = []
    under_way: list[Roll] = []
    for roll in rolls:
        position = roll.position
        in_no_turn = position and position.active is None and position.acting is None
        if in_no_turn or roll.kind in _BETWEEN_DRIVES:
            under_way = []
        elif under_way and _carries_on(under_way, roll):
            under_way.append(roll)
        else:
            under_way = [roll]
            groups.append(under_way)
    return groups


def _carries_on(play: list[Roll], roll: Roll) -> bool:
    first, last = play[0], play[-1]
    if roll.position and first.position:
        now, then = roll.position, first.position
        if (now.half, now.turns, now.active) != (then.half, then.turns, then.active):
            return False
    elif roll.turn and first.turn and roll.turn != first.turn:
        return False
    if roll.reroll or roll.source is not None:
        return True
    if roll.kind in _SPELLS or first.kind in _SPELLS:
        return roll.kind in (first.kind, Kind.ARMOUR) or roll.kind in FOLLOWS

    actor = _actor(roll)
    if actor and actor in map(_actor, play) and (roll.position or roll.turn):
        return True
    if actor and any(each.player == actor and _is_aimed_catch(each, play) for each in play):
        return all(_worked(throws) for throws in _attempts(play, _side(first)))
    if roll.position and actor:
        return False
    if roll.kind == Kind.ARMOUR:
        return roll.cause not in (Cause.FOUL, Cause.WEAPON, Cause.UNKNOWN)
    if roll.kind in (Kind.CATCH, Kind.INTERCEPTION):
        return bool(roll.position) or last.kind in (Kind.PASS, Kind.INTERCEPTION)
    return roll.kind in FOLLOWS or (last.kind, roll.kind) == (Kind.DAUNTLESS, Kind.BLOCK)


def _actor(roll: Roll) -> str | None:
    """Whose activation it is. A log names only the player who rolled."""
    return roll.position.acting if roll.position else roll.player


def _side(roll: Roll) -> int:
    """Whose turn it is."""
    position = roll.position
    if position is None:
        return roll.side
    if position.active is not None:
        return position.active
    acting = position.piece(position.acting)
    return acting.side if acting else roll.side


def _is_aimed_catch(roll: Roll, play: list[Roll]) -> bool:
    """Whether the roll is the catch of a pass or a hand-off, and not of a loose ball."""
    if roll.kind != Kind.CATCH:
        return False
    if roll.position and roll.position.flight:
        return roll.position.flight in (Flight.PASS, Flight.HAND_OFF)
    return not any(each.kind == Kind.BLOCK and each.index < roll.index for each in play)


# What they had to do


def _attempts(play: list[Roll], side: int) -> list[list[Roll]]:
    """Each roll that the side needed, with its reroll, up to a failure that stops the play."""
    attempts: list[list[Roll]] = []
    for roll in play:
        last = attempts[-1] if attempts else None
        if last and _is_reroll_of(roll, last[-1]):
            last.append(roll)
        elif roll.side == side and _is_needed(roll, play):
            if last and last[0].kind in kinds.ENDS_THE_TURN and not _worked(last):
                break
            attempts.append([roll])
    return attempts


def _is_reroll_of(roll: Roll, earlier: Roll) -> bool:
    return roll.reroll and (roll.kind, roll.side) == (earlier.kind, earlier.side)


def _is_needed(roll: Roll, play: list[Roll]) -> bool:
    if roll.odds is None or roll.kind in _NO_STEP:
        return False
    if roll.kind == Kind.ARMOUR:  # the aim of a foul or a stab, but a bonus after a block
        bomb = roll.position and roll.position.action == Action.THROW_BOMB
        return roll.cause in (Cause.FOUL, Cause.WEAPON) and not bomb
    return roll.kind != Kind.CATCH or _is_aimed_catch(roll, play)


def _worked(throws: list[Roll]) -> bool:
    first, last = throws[0], throws[-1]
    if first.kind == Kind.BLOCK:
        fell = (first.result or last.outcome) in blocks.ATTACKER_FALLS
        return not fell and not any(roll.turnover for roll in throws)
    if isinstance(last.detail, Check) and last.detail.overturned:
        return False
    return last.odds is not None and last.odds.rank(last.outcome) > 0


def step_of(roll: Roll) -> Step:
    position, detail = roll.position, roll.detail
    if isinstance(detail, BlockDice):
        dice = len(detail.faces)
        return Step(
            Kind.BLOCK,
            dice=-dice if detail.defender_chooses and dice > 1 else dice,
            faces=_faces_that_will_do(roll, detail),
            blitz=bool(position and position.action == Action.BLITZ),
        )
    if roll.kind == Kind.INJURY:
        return Step(Kind.INJURY, _total_to_remove(roll))
    tackled = False
    if roll.kind == Kind.DODGE and position:
        tackled = rerolls.tackled(position, roll.side, position.came_from)
    return Step(roll.kind, roll.target or 0, tackled=tackled)


def _faces_that_will_do(roll: Roll, block: BlockDice) -> frozenset[str]:
    """The faces that are no turnover. No replay says whether the coach was hoping for more."""
    has_ball = roll.position and roll.player and roll.position.carrier == roll.player
    return _faces_without_a_turnover(block.skills, block.defender_skills, bool(has_ball))


@cache
def _faces_without_a_turnover(
    attacker: frozenset[str], defender: frozenset[str], has_ball: bool
) -> frozenset[str]:
    return frozenset(
        face
        for face in blocks.FACES
        if not turnovers.fall_ends_turn(
            falls.after_face(face, attacker, defender).attacker, has_ball=has_ball
        )
    )


def _total_to_remove(injury: Roll) -> int:
    assert injury.odds is not None
    stunned = injury.odds.ways[0]
    return 2 + sum(ways <= stunned for ways in accumulate(TWO_DICE_WAYS.values()))


def parts_of(firsts: list[Roll], skills: Mapping[str | None, frozenset[str]]) -> Iterator[Part]:
    for (player, pro_is_barred), group in groupby(firsts, lambda r: (r.player, _pro_is_barred(r))):
        rolls = list(group)
        position = rolls[0].position
        piece = position.piece(player) if position else None
        has, loner = skills.get(player, frozenset()), rerolls.USUAL_LONER
        if position and piece and piece.strength:
            has = routes.unspent_skills(position, piece)
            loner = rerolls.loner_target(piece) or loner
        if pro_is_barred:
            has -= {"pro"}
        if position and position.action == Action.SECURE_THE_BALL:
            has -= {"sure_hands"}
        steps = tuple(map(step_of, rolls))
        yield Part(steps, plays.skills_that_count(Part(steps, has)), loner)


def _pro_is_barred(roll: Roll) -> bool:
    """Whether the player has Pro but may not use it here, as for a catch under the later rules."""
    position = roll.position
    piece = position.piece(roll.player) if position else None
    if not (position and piece and "pro" in piece.skills):
        return False
    unused = position._replace(skills_used=frozenset())
    return not rerolls.open_rerolls(unused, piece, roll.kind).pro


def _side_and_attempts(play: Sequence[Roll]) -> tuple[int, list[list[Roll]]]:
    side = _side(play[0])
    if attempts := _attempts(list(play), side)[: notation.MOST_STEPS]:
        return side, attempts
    lone = next(roll for roll in play if roll.odds)  # such as an interception, before the pass
    return lone.side, [[lone, *(r for r in play if r is not lone and _is_reroll_of(r, lone))]]


def _play(
    rolls: list[Roll],
    skills: Mapping[str | None, frozenset[str]],
    edition: str,
    swing: float | None,
) -> Play:
    side, attempts = _side_and_attempts(rolls)
    intercepted = any(
        roll.kind == Kind.INTERCEPTION and roll.side != side and _worked([roll]) for roll in rolls
    )
    first = attempts[0][0]
    parts = tuple(parts_of([throws[0] for throws in attempts], skills))
    in_hand = rerolls.team_rerolls(first.position, side) if first.position else 0
    return Play(
        side=side,
        turn=first.turn,
        rolls=tuple(rolls),
        made=not intercepted and all(map(_worked, attempts)),
        steps=_written(parts),
        rerolls=in_hand,
        chance=plays.chance(parts, in_hand, edition),
        bare=plays.bare_chance(parts),
        swing=swing,
    )


_written = lru_cache(maxsize=4096)(notation.write)
