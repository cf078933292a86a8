"""Each player's share of a side's luck."""

from dataclasses import dataclass
from functools import cached_property

from luckstats.luck.actions import Tally, grouped, is_action, tally
from luckstats.luck.blocking import Blocking, blocking, in_verdict
from luckstats.luck.figure import Figure
from luckstats.model import Match, Player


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
