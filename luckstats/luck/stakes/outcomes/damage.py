"""Armour and injury rolls, a foul's doubles, and the rolls that can undo them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from luckstats.games.blood_bowl import after, damage, kinds, turnovers
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.luck.stakes.outcomes import blocks, harms
from luckstats.luck.stakes.outcomes.nodes import Outcomes, Scene, at_least, check, leaf
from luckstats.luck.stakes.tree import Branch, Chance, Harm, Leaf, Node
from luckstats.model import (
    Action,
    ArmourOutcome,
    BlockOutcome,
    Cause,
    CheckOutcome,
    Damage,
    InjuryOutcome,
    Kind,
    Piece,
    PlayerState,
    Position,
    Roll,
)

BARELY_BROKEN = "barely_broken"
"""Armour that broke only with the hitter's bonus, so none is left for the injury."""
AND_SENT_OFF = "_and_sent_off"

_WINS_AN_ARGUMENT = 1 / 6
_DOUBLES = 1 / 6
_MISSED_BY_A_DRIVE = 1 / 2
"""Roughly the share of what is left of a match that the next drive takes."""
_IN_THE_CROWD = (Cause.CROWD, Cause.OFF_THE_PITCH)
_ORDER = (ArmourOutcome.HELD, BARELY_BROKEN, ArmourOutcome.BROKEN, *InjuryOutcome)


class _Result(NamedTuple):
    what: str
    spotted: bool
    """Whether the referee spots the foul in this throw."""

    @property
    def name(self) -> str:
        return self.what + AND_SENT_OFF if self.spotted else self.what


_Table = dict[tuple[int, ...], _Result]
"""The result of each throw of two dice."""


def armour(scene: Scene, roll: Roll, victim: Piece) -> tuple[Outcomes, str]:
    """The roll's outcomes, and the name of the one that came up."""
    assert roll.target is not None
    position, hit = scene.position, _hit_bonus(scene.position, roll)
    targets = harms.armour_targets(victim.armour, victim.skills, hit, position.edition)
    needs_no_bonus = roll.target + targets[1] - targets[0]
    foul = roll.cause == Cause.FOUL
    seen = (foul, foul)
    if foul and turnovers.is_sneaky(roll):
        seen = (False, position.edition != "2020")
    table, ways = _armour_table(roll.target, needs_no_bonus, seen)

    standing, pending = _after_the_attack(scene, roll)
    down = standing
    # Armour that holds against a stab or a chainsaw leaves its victim standing.
    stays_up = roll.cause == Cause.WEAPON and victim.state == PlayerState.STANDING
    if victim.state == PlayerState.STANDING:
        down = after.knocked_down(standing, victim.player)
    broken = held = leaf(down, *pending, turnover=_ends_turn(scene, roll, ArmourOutcome.BROKEN))
    if stays_up:
        held = leaf(standing, *pending, turnover=_ends_turn(scene, roll, ArmourOutcome.HELD))
    sent_off = _sent_off(scene, down, roll.player) if foul else []

    def leads_to(result: _Result) -> Node:
        if result.what == ArmourOutcome.HELD:
            return _chance_node(sent_off) if result.spotted else held
        bonus = hit.bonus if result.what == ArmourOutcome.BROKEN else 0
        hurt = harms.from_an_injury(position, victim, bonus)
        if not foul:
            return Leaf(broken.position, (*pending, hurt))
        if result.spotted:
            return _chance_node(sent_off, hurt)
        double = harms.from_an_injury(position, victim, bonus, doubles=True)
        other = harms.from_an_injury(position, victim, bonus, doubles=False)
        unseen = Leaf(broken.position, (other,))
        return Chance(((_DOUBLES, _chance_node(sent_off, double)), (1 - _DOUBLES, unseen)))

    if foul:  # to break armour is to risk a second double, so it need not be the better outcome
        branches = tuple(Branch(result.name, count, leads_to(result)) for result, count in ways)
    else:
        branches = _branches(roll.side, ways, leads_to)
    return Outcomes(branches, down), _came_up(roll, table)


def injury(scene: Scene, roll: Roll, victim: Piece) -> tuple[Outcomes, str]:
    """The roll's outcomes, and the name of the one that came up."""
    assert isinstance(roll.detail, Damage)
    foul = roll.cause == Cause.FOUL
    seen_already = foul and any(map(turnovers.is_spotted, scene.earlier))
    table, ways = _injury_table(
        roll.detail.modifier,
        roll.detail.victim_skills,
        scene.position.edition,
        foul and not seen_already,
    )
    position, pending = _after_the_attack(scene, roll)
    surfed = roll.cause in _IN_THE_CROWD
    if surfed:
        position = after.in_the_crowd(position, victim.player)
    ends = _ends_turn(scene, roll, InjuryOutcome.STUNNED)
    heals = harms.chance_to_heal(position, victim)

    def left(state: PlayerState) -> Position:
        return after.put(position, victim.player, state)

    # A casualty leaves the same board as a KO does, so the two share a position.
    knocked_out = leaf(left(PlayerState.KO), turnover=ends).position
    casualty = Harm(victim.player, reserves=heals, gone=1 - heals)

    def leads_to(result: _Result) -> Node:
        state = PlayerState.KO
        if result.what == InjuryOutcome.STUNNED:
            state = PlayerState.RESERVES if surfed else PlayerState.STUNNED
        hurt = [casualty] if result.what == InjuryOutcome.CASUALTY else []
        if result.spotted or seen_already:
            return _chance_node(_sent_off(scene, left(state), roll.player), *hurt)
        if state == PlayerState.KO:
            return Leaf(knocked_out, (*pending, *hurt))
        return leaf(left(state), *pending, turnover=ends)

    return Outcomes(_branches(roll.side, ways, leads_to), position), _came_up(roll, table)


def regeneration(scene: Scene, piece: Piece, target: int) -> Outcomes:
    fouled = any(map(turnovers.is_spotted, scene.earlier))
    position = _attack_over(scene.position) if scene.has_thrown(Kind.INJURY) else scene.position

    def left(state: PlayerState) -> Node:
        healed = after.put(position, piece.player, state)
        if fouled:
            return _chance_node(_sent_off(scene, healed, scene.position.acting))
        return leaf(healed, turnover=scene.turn_is_over())

    return check(
        piece.side, target, left(PlayerState.CASUALTY), left(PlayerState.RESERVES), position
    )


def appeal(scene: Scene, kind: str, piece: Piece, target: int) -> Outcomes:
    """A bribe or an argument, against a sending-off for a foul or for a secret weapon."""
    position, player = scene.position, piece.player
    if position.active is None:
        return for_the_next_drive(position, piece, target, PlayerState.SENT_OFF)
    position = after.activation_ended(position)
    if kind == Kind.BRIBE:
        can_argue = scene.can_argue and not scene.has_thrown(Kind.ARGUE_THE_CALL)
        off = _chance_node(_sent_off(scene._replace(can_argue=can_argue), position, player))
        return check(piece.side, target, off, leaf(position), position)
    off = leaf(after.put(position, player, PlayerState.SENT_OFF), turnover=True)
    return check(piece.side, target, off, leaf(_let_off(position, player), turnover=True), position)


def for_the_next_drive(
    position: Position, piece: Piece, target: int, if_failed: PlayerState
) -> Outcomes:
    """A roll between drives, on which a player's return hangs."""
    position = _between_drives(position)
    back = after.put(position, piece.player, PlayerState.RESERVES)
    out = after.put(position, piece.player, if_failed)
    return check(piece.side, target, Leaf(out), Leaf(back), back)


def waking_up(scene: Scene, piece: Piece, target: int) -> Outcomes:
    """A KO recovery roll. A failure misses the next drive, which a position can't show."""
    asleep = tuple(
        Harm(roll.player, gone=_MISSED_BY_A_DRIVE)
        for roll in scene.earlier
        if roll.kind == Kind.KO_RECOVERY and roll.outcome == CheckOutcome.FAILED and roll.player
    )
    back = after.put(_between_drives(scene.position), piece.player, PlayerState.RESERVES)
    out = after.put(back, piece.player, PlayerState.KO)
    failed = Leaf(out, (*asleep, Harm(piece.player, gone=_MISSED_BY_A_DRIVE)))
    return check(piece.side, target, failed, Leaf(back, asleep), back)


def _between_drives(position: Position) -> Position:
    if position.active is None and any(position.on_pitch):
        return after.drive_ended(position, position.receiving)
    return position


def _hit_bonus(position: Position, roll: Roll) -> harms.HitBonus:
    hitter = position.piece(roll.player)
    if roll.cause == Cause.FOUL:
        return harms.hit_by(hitter, "dirty_player")
    if roll.cause == Cause.BLOCK:
        fell = hitter is not None and hitter.state != PlayerState.STANDING
        return blocks.hit_on_defender(position, hitter, both_fall=fell)
    if roll.cause == Cause.FAILED_BLOCK:
        return blocks.hit_on_attacker(position, hitter)
    return harms.HitBonus(bonus=1) if roll.cause == Cause.SPELL else harms.NO_BONUS


def _attack_over(position: Position) -> Position:
    if position.action in (Action.FOUL, Action.THROW_BOMB):
        return after.activation_ended(position)
    return after.blocked(position)


def _after_the_attack(scene: Scene, roll: Roll) -> tuple[Position, list[Harm]]:
    """The position with the attack over and, after a Both Down, the other player's harm to come."""
    position = scene.position
    if roll.cause == Cause.FALL:
        return position, []
    done = _attack_over(position)
    source = next((each for each in scene.earlier if each.index == roll.source), None)
    if source is None or source.kind != Kind.BLOCK or not _both_fell(scene, source):
        return done, []
    attacker, defender = position.piece(source.player), position.piece(source.opponent)
    other = defender if roll.cause == Cause.FAILED_BLOCK else attacker
    if attacker is None or defender is None or other is None:
        return done, []
    if any(each.kind in kinds.DAMAGE and each.opponent == other.player for each in scene.earlier):
        return done, []
    if other is attacker:
        hit = blocks.hit_on_attacker(position, defender)
    else:
        hit = blocks.hit_on_defender(position, attacker, both_fall=True)
    return after.knocked_down(done, other.player), [harms.from_a_hit(position, other, hit)]


def _both_fell(scene: Scene, block: Roll) -> bool:
    first = next((each for each in scene.earlier if each.index == block.replaces), block)
    return first.result == BlockOutcome.BOTH_DOWN


def _ends_turn(scene: Scene, roll: Roll, outcome: str) -> bool:
    """Whether the turn is over, if this roll comes to `outcome`. Only a weapon's can matter."""
    if roll.cause == Cause.FAILED_BLOCK:
        return True
    return scene.turn_is_over(
        replace(roll, outcome=outcome) if roll.cause == Cause.WEAPON else roll
    )


def _sent_off(scene: Scene, position: Position, fouler: str | None) -> list[tuple[float, Position]]:
    """The positions that a sending-off can leave, each with its chance.

    The turn ends even if the coach wins the argument. Bribes in hand are not known.
    """
    fouler = fouler or scene.position.acting
    off = after.turn_ended(after.put(position, fouler, PlayerState.SENT_OFF))
    if not scene.can_argue:
        return [(1, off)]
    stays = after.turn_ended(_let_off(position, fouler))
    return [(1 - _WINS_AN_ARGUMENT, off), (_WINS_AN_ARGUMENT, stays)]


def _let_off(position: Position, fouler: str | None) -> Position:
    is_2016 = position.edition == "2016"
    return after.put(position, fouler, PlayerState.RESERVES) if is_2016 else position


def _chance_node(positions: list[tuple[float, Position]], *hurt: Harm) -> Node:
    return Chance(tuple((chance, Leaf(position, hurt)) for chance, position in positions))


def _branches(
    side: int, ways: list[tuple[_Result, int]], leads_to: Callable[[_Result], Node]
) -> tuple[Branch, ...]:
    branches = []
    worse: dict[bool, Node] = {}
    for result, count in ways:
        node = leads_to(result)
        if result.spotted in worse:
            node = at_least(side, node, worse[result.spotted])
        worse[result.spotted] = node
        branches.append(Branch(result.name, count, node))
    return tuple(branches)


def _came_up(roll: Roll, table: _Table) -> str:
    """The name of the result that came up: by the dice, unless the game recorded another."""
    ours = table[roll.dice]
    if ours.what.endswith(roll.outcome):
        return ours.name
    games = ours._replace(what=roll.outcome)
    return games.name if games in table.values() else ours.name


def _with_ways(table: _Table) -> tuple[_Table, list[tuple[_Result, int]]]:
    ways = Counter(table.values()).items()
    return table, sorted(ways, key=lambda each: (not each[0].spotted, _ORDER.index(each[0].what)))


@cache
def _armour_table(
    target: int, needs_no_bonus: int, seen: tuple[bool, bool]
) -> tuple[_Table, list[tuple[_Result, int]]]:
    """`seen` is whether the referee sees a double that holds, and one that breaks."""
    table: _Table = {}
    for a, b in harms.TWO_DICE:
        breaks = a + b >= target
        what = ArmourOutcome.BROKEN if a + b >= needs_no_bonus else BARELY_BROKEN
        table[a, b] = _Result(what if breaks else ArmourOutcome.HELD, a == b and seen[breaks])
    return _with_ways(table)


@cache
def _injury_table(
    modifier: int, skills: frozenset[str], edition: str, seen: bool
) -> tuple[_Table, list[tuple[_Result, int]]]:
    table: _Table = {}
    for a, b in harms.TWO_DICE:
        what = damage.injury_outcome(a + b + modifier, skills, EDITIONS[edition])
        table[a, b] = _Result(what, a == b and seen)
    return _with_ways(table)
