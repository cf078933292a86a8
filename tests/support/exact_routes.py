"""The exact best blitz and pickup: too slow for the win chance, but the measure of its own."""

from collections.abc import Iterator, Sequence

from luckstats.games.blood_bowl.abilities import faces_that_free_the_ball
from luckstats.games.blood_bowl.ball import CANNOT_HOLD_THE_BALL
from luckstats.games.blood_bowl.board import Board
from luckstats.games.blood_bowl.plays import Step
from luckstats.games.blood_bowl.route_search import Route, Run, Steps
from luckstats.games.blood_bowl.routes import (
    best_of_each,
    carrier_of,
    is_open,
    may_move,
    setting_out,
)
from luckstats.model import Action, Kind, Position, Square


def best_pickups(positions: Sequence[Position]) -> list[Route]:
    """The active side's best way to reach a loose ball and pick it up."""
    return best_of_each(positions, _pickups)


def best_blitzes(positions: Sequence[Position]) -> list[Route]:
    """The active side's best way to free the ball by one block, and not be knocked down.

    A player who is in the middle of a blitz is taken to have their block still to come.
    """
    return best_of_each(positions, _blitzes)


def _pickups(position: Position) -> Iterator[Run]:
    ball = position.ball
    if position.carrier or ball is None:
        return
    board = Board(position)
    for piece in position.pieces:
        able = may_move(position, piece) and piece.skills.isdisjoint(CANNOT_HOLD_THE_BALL)
        if able and (run := setting_out(board, piece, ball)) and is_open(board, ball, piece):
            pickup = Step(Kind.PICKUP, board.pickup(piece, ball).target)
            yield run._replace(prizes={ball: (pickup,)})


def _blitzes(position: Position) -> Iterator[Run]:
    carrier = carrier_of(position)
    if not carrier or not carrier.square or carrier.side == position.active:
        return
    pieces = [piece for piece in position.pieces if may_move(position, piece)]
    if position.action == Action.BLITZ:
        pieces = [piece for piece in pieces if piece.player == position.acting]
    elif Action.BLITZ in position.actions_used:
        return
    else:
        pieces = [piece for piece in pieces if piece.player != position.acting]
    board = Board(position._replace(action=Action.BLITZ))
    x, y = carrier.square
    around = [Square(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    free = [square for square in around if is_open(board, square, carrier)]
    for piece in pieces:
        # The block takes a square, so it is as far as stepping onto the carrier.
        if run := setting_out(board, piece, carrier.square):
            faces = faces_that_free_the_ball(board.position, piece, carrier)
            prizes: dict[Square, Steps] = {}
            for square in [*free, run.start] if run.start in around else free:
                if run.start.steps_to(square) < run.reach:
                    # Only the blitzer's own square bears on the dice, and not the one they left.
                    block = board.block(piece._replace(square=square), carrier, blitz=True)
                    dice = -block.dice if block.defender_chooses else block.dice
                    prizes[square] = (Step(Kind.BLOCK, dice=dice, faces=faces, blitz=True),)
            yield run._replace(prizes=prizes, blitz=True)
