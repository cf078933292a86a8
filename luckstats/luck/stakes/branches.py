"""Each outcome of each judged roll as a branch of the match, with the win chance that it leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl import rerolls
from luckstats.luck.stakes.chance import Weights, turns_to_come, win_chance
from luckstats.luck.stakes.effects import LOSES_THE_ACTION, chance_to_heal, effects
from luckstats.luck.stakes.forward import PendingRoll, played_forward
from luckstats.luck.stakes.situation import Situations, Viewpoint
from luckstats.luck.stakes.squads import Numbers
from luckstats.model import IfFailed, Kind, Match, Piece, Position, Roll

_MOST_OUTCOMES = 4

ALLOWS_A_REROLL = frozenset({Kind.LONER, Kind.PRO, Kind.MASCOT})


@dataclass(frozen=True)
class Branches:
    """A row for each roll. One with fewer than four outcomes repeats its best, at no chance."""

    rolls: list[Roll]
    situations: Situations
    leads_to: NDArray[np.intp]
    """By outcome, a column of `situations`."""
    reroll_spent: NDArray[np.intp]
    """The best outcome's column, with a team reroll gone if a reroll would take one."""
    odds: Numbers
    came_up: NDArray[np.intp]
    can_reroll: Numbers
    grants_reroll: NDArray[np.intp]
    """The rows, such as Loner's, that decide whether the row before is thrown again."""

    def stakes(self, weights: Weights) -> Numbers:
        """For the side that throws, the win chance that each outcome would leave.

        A row depends on nothing but its position and its odds, and on rolls before it.
        """
        values = win_chance(self.situations, weights)
        # A coach can always make as little of a better outcome as of a worse one.
        final = np.maximum.accumulate(values[self.leads_to], axis=1)
        with_reroll = (final * self.odds).sum(axis=1)
        cost = np.maximum(values[self.leads_to[:, -1]] - values[self.reroll_spent], 0)
        gain = self.can_reroll[:, None] * (with_reroll[:, None] - final) - cost[:, None]
        stakes: Numbers = final + weights["rerolls_taken"] * np.maximum(gain, 0)

        waiting = self.grants_reroll - 1
        without_reroll = final[waiting, self.came_up[waiting]]
        stakes[self.grants_reroll] = np.maximum(with_reroll[waiting], without_reroll)[:, None]
        stakes[self.grants_reroll, 0] = without_reroll

        # Guesses about a long future scatter, so the gaps between them are a little too wide.
        future = np.minimum(turns_to_come(self.situations)[self.reroll_spent] / 2, 1)
        average = (stakes * self.odds).sum(axis=1, keepdims=True)
        stakes -= weights["shrinkage"] * future[:, None] * (stakes - average)
        return stakes


def branches(matches: Sequence[Match]) -> Branches | None:
    """None if no roll has both odds and a position."""
    found = [entry for match in matches for entry in _pending_rolls(match)]
    if not found:
        return None
    rolls, pending = zip(*found, strict=True)
    judged = [roll.odds for roll in rolls if roll.odds]
    outcomes = np.array([len(odds.outcomes) for odds in judged])
    columns = np.array([len(each.effects) for each in pending])
    ends = columns.cumsum()
    branch = np.minimum(np.arange(_MOST_OUTCOMES), outcomes[:, None] - 1)
    chances = {
        odds: [odds.chance(outcome.name) for outcome in odds.outcomes] for odds in set(judged)
    }
    return Branches(
        rolls=list(rolls),
        situations=played_forward(pending),
        leads_to=(ends - columns)[:, None] + branch,
        reroll_spent=ends - 1,
        odds=np.array([[*chances[odds], 0, 0][:_MOST_OUTCOMES] for odds in judged]),
        came_up=np.array(
            [odds.rank(roll.outcome) for odds, roll in zip(judged, rolls, strict=True)]
        ),
        can_reroll=np.array([each.can_reroll for each in pending]),
        grants_reroll=np.array(
            [row for row in range(1, len(rolls)) if _grants_reroll(rolls[row], rolls[row - 1])],
            dtype=np.intp,
        ),
    )


def _grants_reroll(roll: Roll, before: Roll) -> bool:
    return (
        roll.kind in ALLOWS_A_REROLL
        and before.kind not in ALLOWS_A_REROLL
        and (before.index, before.side) == (roll.index - 1, roll.side)
    )


def _pending_rolls(match: Match) -> Iterator[tuple[Roll, PendingRoll]]:
    skills: dict[str | None, frozenset[str]] = {
        player.id: player.skills for player in match.players
    }
    to_come = list(reversed(match.turns))
    turn_start = None
    for roll in match.rolls:
        while to_come and to_come[-1].after <= roll.index:
            turn_start = to_come.pop().position
        position = roll.position
        if roll.odds is None or position is None:
            continue
        player, opponent = position.piece(roll.player), position.piece(roll.opponent)
        if player and player.side != roll.side:
            player = None
        if opponent and opponent.side == roll.side:
            opponent = None
        own, theirs = skills.get(roll.player, frozenset()), skills.get(roll.opponent, frozenset())
        heals = chance_to_heal(player, own, position), chance_to_heal(opponent, theirs, position)
        source = None if roll.source is None else match.rolls[roll.source]
        possible = effects(roll, player, opponent, heals, source)
        in_hand = roll.if_failed
        if roll.kind in LOSES_THE_ACTION and not roll.reroll:  # no turnover, but worth a reroll
            team = rerolls.team_rerolls(position, roll.side) > 0
            in_hand = rerolls.OpenRerolls(team=team, loner=int("loner" in own)).if_failed
        if in_hand in (IfFailed.TEAM_REROLL, IfFailed.LONER_REROLL):
            possible += (possible[-1]._replace(spends_reroll=1),)
        if match.activations:
            moved = position.squares_moved(position.acting)
        else:
            moved = _least_moved(turn_start, position, player if roll.kind == Kind.RUSH else None)
        view = Viewpoint(position, roll.side, moved)
        yield (
            roll,
            PendingRoll(view, player, opponent, possible, rerolls.GETS_A_REROLL.get(in_hand, 0.0)),
        )


def _least_moved(turn_start: Position | None, position: Position, rusher: Piece | None) -> int:
    """For a match that was stored without its moves: a straight line, or enough for a rush."""
    then = turn_start.piece(position.acting) if turn_start else None
    now = position.piece(position.acting)
    line = then.square.steps_to(now.square) if then and then.square and now and now.square else 0
    return max(line, rusher.movement + 1) if rusher else line
