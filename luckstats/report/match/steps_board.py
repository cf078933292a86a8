"""The pitch as each step leaves it, and the paths and marks that show how it came to be so."""

from collections.abc import Sequence

from luckstats.model import (
    LENGTH,
    WIDTH,
    Activation,
    BallMove,
    Cause,
    CheckOutcome,
    Choice,
    ChoiceType,
    Departure,
    Flight,
    InjuryOutcome,
    Kickoff,
    Kind,
    Move,
    MoveType,
    PlayerState,
    Position,
    Roll,
    Square,
    Touchdown,
    Turn,
)
from luckstats.report.match.pitch import square_of
from luckstats.report.match.steps import Happening, ReplayStep, StepKind, position_of

_TAKES_THE_BALL = (Kind.PICKUP, Kind.CATCH)
_MARKED = (Kind.DODGE, Kind.RUSH, Kind.LEAP, Kind.PASS, *_TAKES_THE_BALL)
_PATHS = {MoveType.PUSH: "push", MoveType.THROWN: "thrown", MoveType.FREE: "free"}
_GONE = {PlayerState.KO: "KO", PlayerState.CASUALTY: "CAS", PlayerState.SENT_OFF: "OFF"}

Drawn = list[str | int | float]
"""A path or mark for steps.js: its kind, a side or a label, and then each square's x and y."""


def board_after(step: ReplayStep, following: ReplayStep | None) -> Position | None:
    """The position after a step, from the record where possible. None if the step has none."""
    if step.kind == StepKind.ROLL or step.happenings == [step.opener]:
        return position_of(step.opener)
    for happening in step.happenings:
        if isinstance(happening, Touchdown):
            return _scored(happening, step)
    opener = following.opener if following else None
    if isinstance(opener, Activation):
        return opener.position
    own = _played_out(step.happenings)
    if isinstance(opener, Turn):
        return _as_the_turn_ended(opener.position, own) if own else opener.position
    return own


def _scored(touchdown: Touchdown, step: ReplayStep) -> Position | None:
    position = _played_out(step.happenings[: step.happenings.index(touchdown) + 1])
    if position is None:
        return None
    home, away = position.score
    return position._replace(score=(home, away + 1) if touchdown.side else (home + 1, away))


def _as_the_turn_ended(next_turn: Position, own: Position) -> Position:
    """The next turn's position, but with who was stunned and who had acted as this turn ended."""
    if own.active is None:
        return next_turn._replace(active=None)
    earlier = {piece.player: piece for piece in own.pieces}
    pieces = []
    for piece in next_turn.pieces:
        was = earlier.get(piece.player, piece)
        rolled_over = (was.state, piece.state) == (PlayerState.STUNNED, PlayerState.PRONE)
        if rolled_over or was.can_act != piece.can_act:
            state = was.state if rolled_over else piece.state
            pieces.append(piece.placed(state, piece.square, was.can_act))
        else:
            pieces.append(piece)
    return next_turn._replace(active=own.active, pieces=tuple(pieces))


def _played_out(happenings: Sequence[Happening]) -> Position | None:
    """The last recorded position among these happenings, with all that followed applied to it."""
    for at in reversed(range(len(happenings))):
        if position := position_of(happenings[at]):
            for happening in happenings[at:]:
                position = _after(position, happening)
            return position
    return None


def _after(position: Position, happening: Happening) -> Position:
    match happening:
        case Move(player=player, how=MoveType.STAND_UP):
            return _put(position, player, PlayerState.STANDING)
        case Move(player=player, to=None):
            return _put(position, player, PlayerState.RESERVES)
        case Move(player=player, to=to):
            return _put(position, player, to=to)
        case Departure(player=player, to=state):
            return _put(position, player, state)
        case BallMove(to=to):
            return position._replace(ball=to, carrier=None)
        case Choice(what=ChoiceType.TEAM_REROLL, used=True, side=side):
            home, away = position.rerolls
            left = (home, max(away - 1, 0)) if side else (max(home - 1, 0), away)
            return position._replace(rerolls=left)
        case Roll():
            return _after_roll(position, happening)
    return position


def _after_roll(position: Position, roll: Roll) -> Position:
    ended, victim = roll.result or roll.outcome, position.piece(roll.opponent)
    if roll.kind in _TAKES_THE_BALL and ended == CheckOutcome.PASSED:
        holder = position.piece(roll.player)
        return position._replace(carrier=roll.player, ball=holder.square) if holder else position
    if victim and victim.square:
        if roll.kind == Kind.INJURY and ended == InjuryOutcome.STUNNED:
            return _put(position, victim.player, PlayerState.STUNNED)
        # A stab or a chainsaw rolls armour on a player who stays up.
        falls = roll.kind == Kind.ARMOUR and roll.cause != Cause.WEAPON
        if falls and victim.state == PlayerState.STANDING:
            return _put(position, victim.player, PlayerState.PRONE)
    return position


def _put(
    position: Position,
    player: str | None,
    state: PlayerState | None = None,
    to: Square | None = None,
) -> Position:
    """The position with a player's state or square changed. A standing carrier keeps the ball."""
    piece = position.piece(player)
    if piece is None:
        return position
    state = state or piece.state
    on_pitch = state in (PlayerState.STANDING, PlayerState.PRONE, PlayerState.STUNNED)
    placed = piece.placed(state, (to or piece.square) if on_pitch else None, piece.can_act)
    position = position._replace(pieces=tuple(placed if p is piece else p for p in position.pieces))
    if position.carrier != player:
        return position
    if state == PlayerState.STANDING:
        return position._replace(ball=placed.square)
    return position._replace(carrier=None)


def paths(step: ReplayStep) -> list[Drawn]:
    """The paths of players and ball. A player's squares join up while they move in the same way."""
    drawn: list[Drawn] = []
    latest: dict[tuple[str, str], Drawn] = {}
    for each in step.happenings:
        if isinstance(each, Move) and each.to != each.start:
            how = _PATHS.get(each.how, "run")
            path = latest.get((each.player, how))
            if path is None or tuple(path[-2:]) != each.start:
                path = latest[each.player, how] = [how, each.side, *each.start]
                drawn.append(path)
            path += each.to or _in_the_crowd(each.start)
        elif isinstance(each, BallMove) and each.start and each.to != each.start:
            how = "bounce" if each.how == Flight.BOUNCE else "flight"
            if each.to:
                drawn.append([how, each.side, *each.start, *each.to])
    return drawn


def _in_the_crowd(square: Square) -> tuple[float, float]:
    """A point just over the nearest edge."""
    x, y = square
    beyond = [(x, -0.9), (x, WIDTH - 0.1), (-0.9, y), (LENGTH - 0.1, y)]
    return min(beyond, key=lambda place: abs(place[0] - x) + abs(place[1] - y))


def marks(step: ReplayStep) -> list[Drawn]:
    """Where dice were thrown, blows were struck and players left the pitch."""
    drawn: list[Drawn] = []
    targets: dict[Square, dict[str, Roll]] = {}
    for at, each in enumerate(step.happenings):
        if isinstance(each, Kickoff):  # what came before it was on the last drive's pitch
            drawn.clear()
            targets.clear()
        elif isinstance(each, Roll) and each.position:
            own, other = (square_of(each.position, p) for p in (each.player, each.opponent))
            if own and other and (each.faces or each.cause == Cause.FOUL):
                drawn.append(["hit", "", (own.x + other.x) / 2, (own.y + other.y) / 2])
            elif own and each.kind in _MARKED and each.target:
                targets.setdefault(own, {})[each.kind] = each  # a reroll replaces its first throw
        elif isinstance(each, Departure) and each.to in _GONE:
            before = _played_out(step.happenings[:at])
            if before and (square := square_of(before, each.player)):
                drawn.append(["gone", _GONE[each.to], *square])
    for square, rolls in targets.items():
        failed = any((r.result or r.outcome) == CheckOutcome.FAILED for r in rolls.values())
        needed = " ".join(f"{roll.target}+" for roll in rolls.values())
        drawn.append(["failed" if failed else "passed", needed, *square])
    return drawn
