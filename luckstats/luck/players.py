"""Each player's share of a side's luck."""

from dataclasses import dataclass

from luckstats.luck.actions import Tally, grouped, is_action, tally
from luckstats.luck.analysis import in_verdict
from luckstats.luck.blocking import Blocking, blocking
from luckstats.luck.figure import Figure, luck
from luckstats.model import Match, Player


@dataclass(frozen=True)
class PlayerLuck:
    player: Player | None
    """None for the dice that no player of the side threw, such as an opponent's fall."""
    actions: Tally
    blocking: Blocking
    luck: Figure | None


def player_luck(match: Match, side: int) -> list[PlayerLuck]:
    players = {player.id: player for player in match.players}
    judged = (roll for roll in match.rolls if roll.side == side and in_verdict(roll))
    groups = grouped(judged, lambda roll: players.get(roll.player or ""))
    return [
        PlayerLuck(player, tally(list(filter(is_action, rolls))), blocking(rolls), luck(rolls))
        for player, rolls in sorted(groups.items(), key=lambda g: (g[0] is None, -len(g[1])))
    ]
