"""Passes, catches and interceptions, and the throw of a bomb or a team-mate."""

from luckstats.games.blood_bowl import after, ball, pushes, turnovers
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.targets import face_needed
from luckstats.luck.stakes.outcomes import moves, rerolling
from luckstats.luck.stakes.outcomes.harms import from_the_crowd
from luckstats.luck.stakes.outcomes.landing import grouped, middle, scatter_ways
from luckstats.luck.stakes.outcomes.nodes import (
    Outcomes,
    Scene,
    at_least,
    average,
    check,
    leaf,
    minor,
)
from luckstats.luck.stakes.tree import Branch, Chance, Node
from luckstats.model import (
    END_ZONES,
    Action,
    CheckOutcome,
    Flight,
    Kind,
    Piece,
    PlayerState,
    Position,
    Roll,
    Square,
)

FUMBLED = "fumbled"
"""A fumble, or a pass so wild that the ball comes down nearer the thrower than the target."""

THROWN = (Flight.PASS, Flight.STRAY_PASS, Flight.HAND_OFF)
_USUAL_PASS = 6
"""The length of a usual pass, in squares."""
_USUAL_THROW = 5
"""What the throw of a team-mate needs."""
_EATEN = 1 / 6
_HARDEST = 6


def pass_(scene: Scene, thrower: Piece, target: int) -> Outcomes:
    position = after.activation_ended(scene.position)
    if scene.position.action == Action.THROW_BOMB or position.ball != thrower.square:
        blast = moves.fall(position, thrower, ends=thrower.side == position.active)
        bombs = blast, leaf(position), minor(position, thrower.side)
        return _throw(thrower.side, target, 1, bombs, position)
    aim = scene.position.aim or _likely_aim(position, thrower)
    fumbled = leaf(after.ball_loose(position, thrower.square), turnover=True)
    wide = leaf(after.ball_loose(position, aim), turnover=True)
    on_target, best = _arrival(scene.at(position), aim)
    fumbles = _fumbles(position, thrower, target, aim)
    return _throw(thrower.side, target, fumbles, (fumbled, wide, on_target), best)


def catch(scene: Scene, catcher: Piece, target: int, *, thrown: bool = False) -> Outcomes:
    """`thrown` says that the active side has let go of the ball, where the scene doesn't."""
    position = scene.position
    if position.ball != catcher.square or position.carrier is not None:
        return _catch_a_bomb(scene, catcher, target)
    thrown = thrown or position.flight in THROWN or any(map(_is_of_a_throw, scene.earlier))
    if thrown:
        position = after.activation_ended(position)
    elif scene.has_thrown(Kind.BLOCK):
        position = after.blocked(position)
    over = scene.turn_is_over()
    lost = thrown and catcher.side != position.active
    held = leaf(after.ball_held(position, catcher.player), turnover=over or lost)
    dropped = leaf(after.ball_loose(position, catcher.square), turnover=over or thrown)
    return check(catcher.side, target, dropped, held, held.position)


def _catch_a_bomb(scene: Scene, catcher: Piece, target: int) -> Outcomes:
    position = after.activation_ended(scene.position)
    ends = turnovers.fall_ends_turn(scene.rules.bombed, has_ball=position.carrier == catcher.player)
    blast = moves.fall(position, catcher, ends=ends and catcher.side == position.active)
    return check(catcher.side, target, blast, minor(position, catcher.side), position)


def interception(scene: Scene, piece: Piece, target: int) -> Outcomes:
    position = scene.position
    done, thrower = after.activation_ended(position), position.piece(position.acting)
    if position.action == Action.THROW_BOMB or piece.square is None:
        return check(piece.side, target, leaf(done), minor(done, piece.side), done)
    taken = leaf(after.ball_held(done, piece.player), turnover=True)
    missed = _not_intercepted(scene)
    passed: Node = taken
    if position.edition == "2020":  # it is only deflected, and must still be caught
        deflected = after.ball_loose(done, piece.square)
        need = Board(deflected).catch(piece, piece.square, Flight.PASS, deflected=True)
        held = catch(scene.at(deflected), piece, need.target, thrown=True)
        passed = rerolling.expected(held, deflected, piece, Kind.CATCH)
    elif position.edition == "2016" and thrower and "safe_throw" in thrower.skills:
        need = Board(position).safe_throw(thrower)
        saved = check(thrower.side, need.target, taken, missed, position)
        passed = rerolling.expected(saved, position, thrower, Kind.SAFE_THROW)
    return check(piece.side, target, missed, passed, taken.position)


def safe_throw(scene: Scene, thrower: Piece, target: int) -> Outcomes:
    """The 2016 rules' roll that cancels an interception."""
    position = scene.position
    interceptors = [roll.player for roll in scene.earlier if roll.kind == Kind.INTERCEPTION]
    taken = after.ball_held(position, interceptors[-1] if interceptors else None)
    return check(
        thrower.side, target, leaf(taken, turnover=True), _not_intercepted(scene), position
    )


def _not_intercepted(scene: Scene) -> Node:
    position = scene.position
    thrower = position.piece(position.acting)
    if thrower is None or thrower.square is None:
        return leaf(position)
    aim, done = position.aim or _likely_aim(position, thrower), after.activation_ended(position)
    if scene.has_thrown(Kind.PASS):
        if position.flight == Flight.STRAY_PASS:
            return leaf(after.ball_loose(done, position.ball or aim), turnover=True)
        return _arrival(scene.at(done), aim)[0]
    # In 2016 the pass is thrown only now.
    need = Board(position).pass_(thrower, thrower.square, aim)
    holding = after.ball_held(position, thrower.player)
    outcomes = pass_(scene.at(holding), thrower, need.target if need else 6)
    return rerolling.expected(outcomes, holding, thrower, Kind.PASS)


def throw_team_mate(scene: Scene, thrower: Piece, target: int) -> Outcomes:
    """The team-mate scatters from where they were aimed, or on a 1 comes down where they stood."""
    aim, position = scene.position.aim, after.activation_ended(scene.position)
    mate = _likely_thrown_player(position, thrower)
    if mate is None or mate.square is None or aim is None:
        nothing = leaf(position)
        return _throw(
            thrower.side, target, 0, (nothing, nothing, minor(position, thrower.side)), position
        )

    def landing(near: Square | None, harder_by: int) -> Node:
        if near is None:
            out, hurt = after.in_the_crowd(position, mate.player), from_the_crowd(position, mate)
            return leaf(out, hurt, turnover=position.carrier == mate.player)
        at = near if near == mate.square else pushes.nearest_free(position, near) or near
        flown, lander = after.moved(position, mate.player, at), mate._replace(square=at)
        need = Board(flown).landing(lander, at).total + harder_by
        outcomes = moves.move(Scene(flown), Kind.LANDING, lander, face_needed(need))
        return rerolling.expected(outcomes, flown, lander, Kind.LANDING)

    def scattered(harder_by: int) -> Node:
        """One square stands for all those that are as far up the pitch."""
        rows = grouped(scatter_ways(aim, 3), lambda at: str(at and at.x)).items()
        return average(
            [Branch(x, sum(ways.values()), landing(middle(ways), harder_by)) for x, ways in rows]
        )

    poor = int(not EDITIONS[position.edition].agility_table)
    landings = landing(mate.square, poor), scattered(poor), scattered(0)
    fumbles = _fumbles(position, thrower, target, aim)
    return _throw(thrower.side, target, fumbles, landings, position)


def always_hungry(scene: Scene, thrower: Piece, target: int) -> Outcomes:
    """A team-mate who is not eaten after a failure is dropped, as by a fumble."""
    position = scene.position
    throw = throw_team_mate(scene, thrower, _USUAL_THROW)
    failed = throw.branches[0].leads_to
    if mate := _likely_thrown_player(position, thrower):
        gone = after.put(after.activation_ended(position), mate.player, PlayerState.CASUALTY)
        eaten = leaf(gone, turnover=position.carrier == mate.player)
        failed = Chance(((_EATEN, eaten), (1 - _EATEN, failed)))
    passed = rerolling.expected(throw, position, thrower, Kind.THROW_TEAM_MATE)
    return check(thrower.side, target, failed, passed, throw.best)


def _throw(
    side: int, target: int, fumbles: int, nodes: tuple[Node, Node, Node], best: Position
) -> Outcomes:
    fumbled, wide, on_target = nodes
    branches = (
        Branch(FUMBLED, fumbles, fumbled),
        Branch(CheckOutcome.FAILED, target - 1 - fumbles, wide),
        Branch(
            CheckOutcome.PASSED,
            7 - target,
            at_least(side, at_least(side, on_target, wide), fumbled),
        ),
    )
    return Outcomes(tuple(branch for branch in branches if branch.ways), best)


def _fumbles(position: Position, thrower: Piece, target: int, aim: Square) -> int:
    """How many faces the modifiers bring down to 1."""
    total = target
    if target == _HARDEST and thrower.square:  # the modifiers may go beyond what a target shows
        need = Board(position).pass_(thrower, thrower.square, aim)
        total = max(need.total, target) if need else target
    if EDITIONS[position.edition].agility_table:
        faces = total - (6 - min(thrower.agility, 5))
    else:
        faces = 1 + total - thrower.passing
    return min(max(faces, 1), target - 1)


def _arrival(scene: Scene, aim: Square | None) -> tuple[Node, Position]:
    """What follows when an accurate pass comes down, and the position if that goes well."""
    position = after.ball_loose(scene.position, aim)
    board = Board(position)
    catcher = board.at(aim) if aim else None
    if aim is None or catcher is None or not ball.can_catch(catcher):
        loose = leaf(position, turnover=True)
        return loose, loose.position
    outcomes = catch(
        Scene(position), catcher, board.catch(catcher, aim, Flight.PASS).target, thrown=True
    )
    return rerolling.expected(outcomes, position, catcher, Kind.CATCH), outcomes.best


def _is_of_a_throw(roll: Roll) -> bool:
    position = roll.position
    if position is None or position.action == Action.THROW_BOMB:
        return False
    return roll.kind == Kind.PASS or (roll.kind == Kind.CATCH and position.flight in THROWN)


def _likely_aim(position: Position, thrower: Piece) -> Square:
    """Guesses an aim that was not stored: the team-mate furthest on, within a short pass."""
    start = thrower.square
    assert start is not None
    squares = [
        mate.square
        for mate in position.pieces
        if mate.side == thrower.side
        and mate.square
        and mate.square != start
        and ball.can_catch(mate)
    ]
    return min(
        squares,
        key=lambda at: (max(at.steps_to(start), _USUAL_PASS), abs(at.x - END_ZONES[thrower.side])),
        default=start,
    )


def _likely_thrown_player(position: Position, thrower: Piece) -> Piece | None:
    beside = [
        mate
        for mate in position.pieces
        if mate.side == thrower.side
        and "right_stuff" in mate.skills
        and mate.square
        and thrower.square
        and mate.square.steps_to(thrower.square) == 1
    ]
    return min(beside, key=lambda mate: mate.player != position.carrier, default=None)
