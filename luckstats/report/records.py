"""A match as one flat dictionary a roll, ready for pandas. docs/api.md lists the fields."""

from typing import Any

from luckstats.luck.actions import success
from luckstats.luck.analysis import Analysis


def roll_records(analysis: Analysis) -> list[dict[str, Any]]:
    match = analysis.match
    names: dict[str | None, str] = {player.id: player.name for player in match.players}
    stakes = analysis.stakes.rolls if analysis.stakes else {}
    return [
        {
            "side": roll.side,
            "coach": match.sides[roll.side].coach,
            "kind": str(roll.kind),
            "half": roll.half,
            "turn": roll.turn,
            "player": names.get(roll.player),
            "opponent": names.get(roll.opponent),
            "dice": f"total {roll.total}"
            if roll.total
            else " ".join(map(str, roll.faces or roll.dice)),
            "target": roll.target,
            "chance": roll.odds and roll.odds.expected_success,
            "outcome": str(roll.outcome) or None,
            "success": roll.odds and success(roll),
            "reroll": roll.reroll,
            "replaces": roll.replaces,
            "cause": str(roll.cause) or None,
            "source": roll.source,
            "turnover": roll.turnover,
            "swing": stakes[roll.index].swing if roll.index in stakes else None,
        }
        for roll in match.rolls
    ]
