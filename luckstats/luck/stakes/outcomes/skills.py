"""The single dice that skills, traits, weapons and spells call for."""

from collections.abc import Callable

from luckstats.games.blood_bowl import after, turnovers
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.explanations import CHAINSAW
from luckstats.games.blood_bowl.turnovers import Kickback
from luckstats.luck.stakes.outcomes import blocks, harms, moves
from luckstats.luck.stakes.outcomes.nodes import Outcomes, Scene, check, leaf, minor
from luckstats.luck.stakes.tree import Chance, Node
from luckstats.model import Action, Kind, Piece, PlayerState

_FailAndPass = tuple[Node, Node] | None
"""What a failure leads to, and what a pass does. None if the position can't show it."""


def skill(scene: Scene, kind: str, side: int, piece: Piece | None, target: int) -> Outcomes:
    """`piece` is the player whom the die is thrown for."""
    position = scene.position
    leads = _BY_KIND[kind](scene, kind, piece) if piece and kind in _BY_KIND else None
    if leads is None:
        if scene.turn_is_over():
            position = after.turn_ended(position)
        leads = leaf(position), minor(position, side)
    return check(side, target, *leads, position)


def _loses_the_action(scene: Scene, kind: str, piece: Piece) -> _FailAndPass:
    position = scene.position
    lost = after.activation_ended(position._replace(acting=piece.player))
    if kind in (Kind.BONE_HEAD, Kind.REALLY_STUPID):
        lost = after.distracted(lost, piece.player)
        if piece.distracted:
            position = after.changed(position, piece._replace(distracted=False))
    elif kind in (Kind.STAND_UP, Kind.JUMP_UP):
        position = after.stood_up(position, piece.player)
    return leaf(lost), _declared(scene.at(position), piece.player)


def _declared(scene: Scene, player: str) -> Node:
    """The action goes ahead. A block has nothing before its dice, so it leads straight to them."""
    position, piece = scene.position, scene.position.piece(player)
    blocking = piece and position.action == Action.BLOCK and piece.state == PlayerState.STANDING
    if piece and blocking and (defender := blocks.likely_target(position, piece)):
        return blocks.expected_block(scene, piece, defender)
    return leaf(position)


def _take_root(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    rooted = after.changed(scene.position, piece._replace(rooted=True))
    if scene.position.action != Action.BLOCK:
        rooted = after.activation_ended(rooted)
    return _declared(scene.at(rooted), piece.player), _declared(scene, piece.player)


def _dauntless(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    defender = blocks.likely_target(scene.position, piece, lambda p: p.strength > piece.strength)
    if defender is None:
        return None
    matched = blocks.expected_block(scene, piece, defender, dauntless=True)
    return blocks.expected_block(scene, piece, defender), matched


def _foul_appearance(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    position = scene.position
    defender = blocks.likely_target(position, piece, lambda p: "foul_appearance" in p.skills)
    if defender is None or position.action not in (Action.BLOCK, Action.BLITZ):
        return None
    return leaf(after.blocked(position)), blocks.expected_block(scene, piece, defender)


def _gaze(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    victim = blocks.likely_target(scene.position, piece, lambda p: p.has_tackle_zone)
    done = after.activation_ended(scene.position)
    return (leaf(done), leaf(after.distracted(done, victim.player))) if victim else None


def _tentacles(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    position, start = scene.position, scene.position.came_from
    held = position
    if (
        start
        and piece.square
        and start.steps_to(piece.square) == 1
        and not Board(position).at(start)
    ):
        held = after.moved(position, position.acting, start)
    return leaf(position), leaf(after.activation_ended(held))


def _shadowing(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    position, start = scene.position, scene.position.came_from
    if start is None or Board(position).at(start):
        return None
    return leaf(position), leaf(after.moved(position, piece.player, start))


def _pick_me_up(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    """Pick-Me-Up is thrown as the other side's turn ends."""
    position, ends = scene.position, piece.side != scene.position.active
    up = after.stood_up(position, piece.player)
    return leaf(position, turnover=ends), leaf(up, turnover=ends)


def _steady_footing(scene: Scene, _: str, piece: Piece) -> _FailAndPass:
    position = scene.position
    if scene.has_thrown(Kind.BLOCK):
        position = after.blocked(position)
    up = after.stood_up(position, piece.player)
    if position.ball == piece.square and _held_the_ball(scene, piece):
        up = after.ball_held(up, piece.player)
    ours = piece.side == position.active
    over = not ours and scene.turn_is_over()
    return moves.fall(position, piece, ends=ours or over), leaf(up, turnover=over)


def _held_the_ball(scene: Scene, piece: Piece) -> bool:
    return any(roll.position and roll.position.carrier == piece.player for roll in scene.earlier)


def _weapon(scene: Scene, kind: str, piece: Piece) -> _FailAndPass:
    """A chainsaw or Projectile Vomit. A failure turns the weapon on its wielder."""
    position = scene.position
    victim = blocks.likely_target(position, piece)
    if victim is None:
        return None
    done = after.activation_ended(position)
    hit = harms.HitBonus(on_armour=CHAINSAW if kind == Kind.CHAINSAW else 0)
    struck = leaf(done, harms.from_a_hit(position, victim, hit))
    own = harms.from_a_hit(position, piece, hit)
    if kind != Kind.CHAINSAW:
        return leaf(done, own), struck
    if scene.rules.kickback == Kickback.ALWAYS:
        return moves.fall(done, piece, ends=True), struck
    breaks = sum(own[1:])
    down = after.knocked_down(done, piece.player)
    hurt = leaf(down, harms.from_an_injury(position, piece), turnover=True)
    return Chance(((breaks, hurt), (1 - breaks, leaf(done)))), struck


def _blast(scene: Scene, kind: str, victim: Piece) -> _FailAndPass:
    position, over = scene.position, scene.turn_is_over()
    ends = kind == Kind.STALLING
    if kind == Kind.BOMB_HIT:
        has_ball = position.carrier == victim.player
        ends = turnovers.fall_ends_turn(scene.rules.bombed, has_ball=has_ball)
        ends = scene.rules.bomber if victim.player == position.acting else ends
        position = after.activation_ended(position)
    hit = harms.HitBonus(bonus=int(kind in (Kind.FIREBALL, Kind.LIGHTNING)))
    down = position
    if victim.state == PlayerState.STANDING:
        down = after.knocked_down(position, victim.player)
    ends = over or (ends and victim.side == position.active)
    return leaf(position, turnover=over), leaf(
        down, harms.from_a_hit(down, victim, hit), turnover=ends
    )


def _biased_referee(scene: Scene, _: str, fouler: Piece) -> _FailAndPass:
    done = after.activation_ended(scene.position)
    return leaf(done), leaf(after.put(done, fouler.player, PlayerState.SENT_OFF), turnover=True)


_BY_KIND: dict[str, Callable[[Scene, str, Piece], _FailAndPass]] = {
    Kind.BONE_HEAD: _loses_the_action,
    Kind.REALLY_STUPID: _loses_the_action,
    Kind.WILD_ANIMAL: _loses_the_action,
    Kind.UNCHANNELLED_FURY: _loses_the_action,
    Kind.STAND_UP: _loses_the_action,
    Kind.JUMP_UP: _loses_the_action,
    Kind.ANIMOSITY: _loses_the_action,
    Kind.TAKE_ROOT: _take_root,
    Kind.DAUNTLESS: _dauntless,
    Kind.FOUL_APPEARANCE: _foul_appearance,
    Kind.HYPNOTIC_GAZE: _gaze,
    Kind.TENTACLES: _tentacles,
    Kind.SHADOWING: _shadowing,
    Kind.PICK_ME_UP: _pick_me_up,
    Kind.STEADY_FOOTING: _steady_footing,
    Kind.CHAINSAW: _weapon,
    Kind.PROJECTILE_VOMIT: _weapon,
    Kind.BOMB_HIT: _blast,
    Kind.FIREBALL: _blast,
    Kind.LIGHTNING: _blast,
    Kind.STALLING: _blast,
    Kind.THROW_A_ROCK: _blast,
    Kind.BIASED_REFEREE: _biased_referee,
}
