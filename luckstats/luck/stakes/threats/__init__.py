"""What each side threatens in one turn: to score, to sack the carrier, to pick up the ball.

It goes by the rules alone, for many positions at once. docs/stakes.md says what is approximate.
"""

from typing import NamedTuple

import numpy as np

from luckstats.games.blood_bowl import routes
from luckstats.games.blood_bowl.board_arrays import BoardArrays, Numbers, distinct_rows
from luckstats.games.blood_bowl.rerolls import ONCE_A_TURN, team_rerolls
from luckstats.luck.stakes.threats.movers import NEXT, NOW, Movers
from luckstats.luck.stakes.threats.scoring import ways_to_score
from luckstats.luck.stakes.threats.winning_the_ball import ways_to_win_the_ball
from luckstats.model import END_ZONES, TURNS_A_HALF

_ONCE = (*ONCE_A_TURN, "break_tackle")


class Threats(NamedTuple):
    """Best chances, by side and position.

    `_now` is in the turn under way, so 0 for a side that isn't active. `_next` is in the side's
    next turn if nobody moved until then, whether or not it has a turn left.
    """

    run_now: Numbers
    """The carrier's run to score."""
    run_next: Numbers
    score_now: Numbers
    """A score by any means, so at least as likely as the run."""
    score_next: Numbers
    sack_now: Numbers
    """The chance that one block or blitz frees the ball from the other side's carrier."""
    sack_next: Numbers
    pickup_now: Numbers
    """The pickup of a loose ball, or the catch of one that is coming down on a player."""
    pickup_next: Numbers


def threats(boards: BoardArrays) -> Threats:
    movers = Movers(boards)
    wins = ways_to_win_the_ball(movers)
    run, score = ways_to_score(movers, wins)
    _make_exact(movers, run)
    score = np.maximum(score, run)
    sack, pickup = movers.best(wins.sacks), movers.best(wins.pickups)
    return Threats(*(each[when] for each in (run, score, sack, pickup) for when in (NOW, NEXT)))


def _make_exact(movers: Movers, run: Numbers) -> None:
    """Puts exact chances in `run` for a side's last turn. Like positions share one search."""
    boards = movers.boards
    recorded = movers.of(boards.each(lambda piece: piece.strength)) > 0
    in_range = (movers.to_score <= movers.reach) & (run.take(movers.turn) < 1)
    last_turn = np.array([p.turns[p.active or 0] >= TURNS_A_HALF for p in boards.positions])
    matters = movers.carries & (movers.when == NOW) & last_turn[movers.row]
    who = np.flatnonzero(matters & in_range & recorded)
    row, reach = movers.row[who], movers.reach[who, None]
    x, y = boards.x[row], boards.y[row]
    away = np.maximum(abs(x - movers.x[who, None]), abs(y - movers.y[who, None]))
    to_score = abs(x - np.array(END_ZONES)[movers.side[who], None])
    # A tackle zone reaches one square nearer to both ends of the run.
    in_the_way = boards.on_pitch[row] & (away + to_score <= reach + 2)
    positions = [boards.positions[each] for each in row.tolist()]
    spent = [
        (
            *(position.has_used(position.carrier, skill) for skill in _ONCE),
            team_rerolls(position, side),
        )
        for position, side in zip(positions, movers.side[who].tolist(), strict=True)
    ]
    first, which = distinct_rows(
        *(
            each * in_the_way
            for each in (x + 1, y, boards.profile[row], boards.has_tackle_zone[row])
        ),
        boards.side[row] * in_the_way,
        boards.carrier[row],
        reach,
        movers.conditions[row, None],
        np.array(spent).reshape(len(who), len(_ONCE) + 1),
    )
    best = routes.best_runs([positions[each] for each in first.tolist()])
    run[NOW, movers.side[who], row] = np.array([each.chance for each in best])[which]
