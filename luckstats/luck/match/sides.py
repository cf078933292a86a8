"""One side's figures in a match."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from luckstats.games.catalogue import BLOCK_DIE
from luckstats.luck.figure import Figure, luck
from luckstats.luck.match import runs
from luckstats.luck.match.box import BoxScore, Risk, box, mean_players_left, risk, turn_endings
from luckstats.luck.match.flow import Flow, block_flow, chart_flow
from luckstats.luck.match.overall import Overall, Pool, pool
from luckstats.luck.match.tallies import (
    Actions,
    Blocking,
    Tally,
    actions,
    blocking,
    grouped,
    in_verdict,
    is_action,
    is_first_roll,
    surplus,
    tally,
)
from luckstats.model import Match, Player, Roll, Section


@dataclass(frozen=True)
class PlayerLuck:
    player: Player | None
    """None for the dice that no player of the side threw, such as an opponent's fall."""
    actions: Tally
    blocking: Blocking

    @cached_property
    def luck(self) -> Figure | None:
        return (self.actions + self.blocking.first_rolls).luck


def player_luck(match: Match, side: int) -> list[PlayerLuck]:
    players = {player.id: player for player in match.players}
    judged = (roll for roll in match.rolls if roll.side == side and in_verdict(roll))
    groups = grouped(judged, lambda roll: players.get(roll.player or ""))
    return [
        PlayerLuck(player, tally(filter(is_action, rolls)), blocking(rolls))
        for player, rolls in sorted(groups.items(), key=lambda g: (g[0] is None, -len(g[1])))
    ]


@dataclass(frozen=True, kw_only=True)
class MainFigures:
    overall: Overall
    actions: Actions
    blocking: Blocking | None
    """None in a game that has no block dice."""


@dataclass(frozen=True, kw_only=True, repr=False)
class SideLuck(MainFigures):
    """The main figures, and the detail that is worked out only when it is asked for."""

    match: Match = field(compare=False)
    side: int = field(compare=False)
    rolls: tuple[Roll, ...] = field(compare=False)

    def __repr__(self) -> str:
        return f"<SideLuck of {self.match.sides[self.side].coach!r}: {len(self.rolls):,} rolls>"

    @cached_property
    def luck(self) -> Figure | None:
        """The luck of Actions and Blocking together: this side's half of the verdict."""
        return luck(filter(in_verdict, self.rolls))

    @cached_property
    def running_lead(self) -> list[tuple[Roll, float]]:
        """Each action, with how far ahead of fair dice it left the side."""
        rolls = list(filter(is_action, self.rolls))
        return list(zip(rolls, accumulate(map(surplus, rolls)), strict=True))

    @property
    def turns_ended_by_blocks(self) -> int:
        return sum(1 for roll in self.rolls if roll.faces and roll.turnover)

    @cached_property
    def first_roll_faces(self) -> Pool | None:
        """The block dice without their rerolls."""
        every_roll = self.overall.block
        faces = (face for roll in self.rolls if is_first_roll(roll) for face in roll.faces)
        return every_roll and pool(every_roll.die, faces)

    @cached_property
    def flow(self) -> Flow:
        if Section.BLOCKING in self.match.system.sections:
            return block_flow(self.rolls)
        has_charts = Section.CHARTS in self.match.system.sections
        return chart_flow(self.rolls if has_charts else (), self.side)

    @cached_property
    def moments(self) -> list[runs.UnlikelyRun]:
        """The least likely runs of rolls, the bad ones first."""
        return runs.unlikely_runs(self.rolls)

    @cached_property
    def rerolls(self) -> Mapping[str, Figure]:
        """How many rerolls worked, under "actions" and "blocks"."""
        pairs = list(runs.rerolls(self.rolls))
        figures = {
            "actions": runs.reroll_luck(pair for pair in pairs if not pair[1].faces),
            "blocks": runs.reroll_luck(pair for pair in pairs if pair[1].faces),
        }
        return {name: figure for name, figure in figures.items() if figure}

    @cached_property
    def players(self) -> list[PlayerLuck]:
        return player_luck(self.match, self.side)

    @cached_property
    def box(self) -> BoxScore | None:
        """None in a game that has no story to tell of removals and turnovers."""
        return box(self.match, self.side) if Section.STORY in self.match.system.sections else None

    @cached_property
    def risk(self) -> Risk | None:
        return risk(self.match, self.side) if self.box else None

    @cached_property
    def players_left(self) -> float | None:
        """On average, how many team-mates had yet to act when a roll ended this side's turn."""
        return mean_players_left(turn_endings(self.match), self.side)


def side_luck(match: Match, side: int) -> SideLuck:
    game, rolls = match.system, tuple(roll for roll in match.rolls if roll.side == side)
    thrown: defaultdict[str, list[Hashable]] = defaultdict(list)
    for roll in match.rolls:
        if roll.side == side:
            thrown[roll.die] += roll.dice
            thrown[BLOCK_DIE.name] += roll.faces
        elif len(match.sides) == 2:  # at a larger table, nobody knows whose they were
            thrown[roll.die] += roll.opposing_dice
    return SideLuck(
        overall=Overall({die.name: pool(die, thrown[die.name]) for die in game.dice}),
        actions=actions(rolls),
        blocking=blocking(rolls) if Section.BLOCKING in game.sections else None,
        match=match,
        side=side,
        rolls=rolls,
    )
