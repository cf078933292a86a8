"""A player's best chance of reaching a square, and the best run to score.

A route is dodges and rushes, after standing up, with each reroll used as well as it can be.
It has no leaps and no rolls such as Bone Head, and the other side does nothing about it: there is
no Diving Tackle, Tentacles or Shadowing. Ask about many positions in one call: it is far quicker.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from luckstats.games.blood_bowl import plays, rerolls
from luckstats.games.blood_bowl.ball import direction
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.plays import Part, Step
from luckstats.games.blood_bowl.route_search import Route as Route
from luckstats.games.blood_bowl.route_search import Run, Steps, search
from luckstats.model import (
    END_ZONES,
    LENGTH,
    RUSHES,
    SQUARES_TO_STAND_UP,
    WIDTH,
    Action,
    Kind,
    Piece,
    PlayerState,
    Position,
    Square,
    squares_to_stand_up,
)

STAND_UP_TARGET = 4
"""The roll to stand up, for a player who has less movement than standing up takes."""

_THROWS = (Action.PASS, Action.THROW_TEAM_MATE, Action.THROW_BOMB)

_MOST_SQUARES, _MOST_REROLLS = 40, 20
"""Far beyond any game. The search grows with both, and a damaged file may hold any number."""


def route(position: Position, piece: Piece, to: Square) -> Route:
    """The best route with the movement and rerolls left, whether or not the player may act."""
    board = Board(position)
    run = setting_out(board, piece, to) if is_open(board, to, piece) else None
    return _best([[run._replace(prizes={to: ()})] if run else []])[0]


def best_runs(positions: Sequence[Position]) -> list[Route]:
    """For each position, the active side's carrier's best run to score."""
    return best_of_each(positions, _runs_to_score)


def scoring_runs(positions: Sequence[Position]) -> list[float | None]:
    """Each best run's chance. None unless the active side holds the ball and moves were stored."""
    return [
        best.chance
        if (carrier := carrier_of(position)) and carrier.side == position.active
        else None
        for position, best in zip(positions, best_runs(positions), strict=True)
    ]


def unspent_skills(position: Position, piece: Piece) -> frozenset[str]:
    """The player's skills, less the once-a-turn rerolls that they have used."""
    used = {skill for player, skill in position.skills_used if player == piece.player}
    return piece.skills - (used & rerolls.ONCE_A_TURN) if used else piece.skills


def most_rushes(piece: Piece) -> int:
    return RUSHES + ("sprint" in piece.skills)


def standing_up(piece: Piece) -> tuple[int, bool]:
    """The movement that standing up takes, and whether it takes a roll."""
    must_roll = piece.movement < SQUARES_TO_STAND_UP and "jump_up" not in piece.skills
    return squares_to_stand_up(piece.skills, piece.movement), must_roll


# Who could try


def carrier_of(position: Position) -> Piece | None:
    carrier = position.piece(position.carrier) if position.carrier else None
    return carrier if carrier and carrier.strength else None


def may_move(position: Position, piece: Piece) -> bool:
    if piece.side != position.active:
        return False
    return acting_may_move(position) if piece.player == position.acting else piece.can_act


def acting_may_move(position: Position) -> bool:
    """Whether the acting player may move on: not in a plain block, nor once a throw is aimed."""
    if position.aim and position.action in _THROWS:
        return False
    return position.action != Action.BLOCK


def _runs_to_score(position: Position) -> Iterator[Run]:
    carrier = carrier_of(position)
    if carrier and carrier.square and may_move(position, carrier):
        nearest = Square(END_ZONES[carrier.side], carrier.square.y)
        if run := setting_out(Board(position), carrier, nearest):
            line = (Square(nearest.x, y) for y in range(WIDTH))
            yield run._replace(prizes={to: () for to in line if is_open(run.board, to, carrier)})


def setting_out(board: Board, piece: Piece, towards: Square) -> Run | None:
    """A run with no prizes yet. None if `towards` is out of the player's reach."""
    position = board.position
    if not piece.square or not piece.strength or piece.state == PlayerState.STUNNED:
        return None
    moved = position.squares_moved(piece.player)
    squares, must_roll = standing_up(piece) if piece.state == PlayerState.PRONE else (0, False)
    moved += squares
    rushes = most_rushes(piece)
    reach = 0 if piece.rooted else min(max(piece.movement + rushes - moved, 0), _MOST_SQUARES)
    if piece.square.steps_to(towards) > reach:
        return None
    stand_up: Steps = ()
    if must_roll:
        stand_up = (Step(Kind.STAND_UP, STAND_UP_TARGET - _helping_up(board, piece, piece.square)),)
    skills = unspent_skills(position, piece)
    team = min(rerolls.team_rerolls(position, piece.side), _MOST_REROLLS)
    return Run(board, piece, piece.square, reach, rushes, stand_up, skills, team, {}, blitz=False)


def _helping_up(board: Board, piece: Piece, square: Square) -> int:
    if "timmm_ber" not in piece.skills:
        return 0
    mates = board.markers(square, 1 - piece.side)
    return sum(not board.markers(mate.square, piece.side) for mate in mates if mate.square)


def is_open(board: Board, square: Square, piece: Piece) -> bool:
    on_pitch = 0 <= square.x < LENGTH and 0 <= square.y < WIDTH
    return on_pitch and (square == piece.square or board.at(square) is None)


# The best run, with as little searching as possible


class _UpperBound(NamedTuple):
    run: Run
    at_most: float
    """The run's chance with nobody in the way."""
    prize: Square
    """The prize square that gives that chance."""


def best_of_each(
    positions: Sequence[Position], tries: Callable[[Position], Iterator[Run]]
) -> list[Route]:
    distinct: dict[Position, int] = {}
    places = [distinct.setdefault(position, len(distinct)) for position in positions]
    best = _best([list(tries(position)) for position in distinct])
    return [best[place] for place in places]


def _best(choices: list[list[Run]]) -> list[Route]:
    """The best route of each list. No run can do better than it would on an empty pitch."""
    best = [Route()] * len(choices)
    bounds = [sorted(map(_upper_bound, runs), key=lambda bound: -bound.at_most) for runs in choices]
    # The likeliest run goes first, as it often rules the others out.
    for batch in (slice(1), slice(1, None)):
        to_search: list[tuple[int, Run]] = []
        for place, ranked in enumerate(bounds):
            for run, at_most, prize in ranked[batch]:
                if at_most <= best[place].chance:
                    break
                path = _clear_path(run, prize)
                if path is None:
                    to_search.append((place, run))
                else:
                    best[place] = Route(at_most, run.piece.player, path)
        for (place, _), found in zip(to_search, search([run for _, run in to_search]), strict=True):
            if found.chance > best[place].chance:
                best[place] = found
    return best


def _upper_bound(run: Run) -> _UpperBound:
    nearest: dict[Steps, tuple[int, int, Square]] = {}
    x, y = run.start
    for square, steps in run.prizes.items():
        along, across = abs(square.x - x), abs(square.y - y)
        how_far = (max(along, across), along + across, square)
        nearest[steps] = min(how_far, nearest.get(steps, how_far))
    best = _UpperBound(run, 0.0, run.start)
    loner, edition = rerolls.loner_target(run.piece), run.board.position.edition
    for steps, (distance, _, square) in sorted(nearest.items(), key=lambda entry: entry[1]):
        to_spare = run.reach - distance - run.blitz
        if to_spare >= 0:
            rushes = min(run.rushes, run.reach) - to_spare
            rolls = run.stand_up + ((run.rush(),) * rushes if rushes > 0 else ()) + steps
            chance = _chance(rolls, run.skills, loner, run.team_rerolls, edition)
            if chance > best.at_most:
                best = _UpperBound(run, chance, square)
    return best


@lru_cache(maxsize=4096)
def _chance(steps: Steps, skills: frozenset[str], loner: int, team: int, edition: str) -> float:
    return plays.chance((Part(steps, skills, loner),), team, edition)


def _clear_path(run: Run, to: Square) -> tuple[Square, ...] | None:
    """The straight way there, if it takes no dodge and nothing is on it."""
    board, here, path = run.board, run.start, []
    scores_at = END_ZONES[run.piece.side] if board.position.carrier == run.piece.player else None
    while here != to:
        stopped = here != run.start and (here == board.position.ball or here.x == scores_at)
        if stopped or board.markers(here, run.piece.side):
            return None
        x, y = direction(here, to)
        here = Square(here.x + x, here.y + y)
        if board.at(here):
            return None
        path.append(here)
    return tuple(path)
