"""Any match as a roll log that reads back to the same figures."""

import csv
import io
import json
from collections import Counter

from luckstats.games.blood_bowl.turnovers import CAN_END_THE_TURN
from luckstats.model import (
    BlockDice,
    ChartThrow,
    Damage,
    Detail,
    Handful,
    Match,
    Roll,
    Side,
    Turnover,
)
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.wording import name_key, to_cell

Cells = dict[str, object]

_PLAIN_COLUMNS = (
    *("coach", "kind", "dice", "target", "die", "side", "half", "turn", "player", "reroll"),
    *("team", "final_score", "log_version", "game_system", "match_date", "competition"),
    *("test_game", "not_counted", "game_notices"),
)


def write(match: Match) -> str:
    names = _player_names(match)
    rows = [_roll_cells(roll, match, names) for roll in match.rolls]
    for index, side in enumerate(match.sides):
        first = next((row for row in rows if row["side"] == spec.SEATS[index]), None)
        if first is None:
            first = {"coach": to_cell(side.coach), "kind": spec.NO_ROLL, "side": spec.SEATS[index]}
            rows.append(first)
        first.update(_side_cells(side))
    unexplained = [event for event in match.events_of(Turnover) if event.roll is None]
    for column, events in (("touchdown_after", match.touchdowns), ("turnover_after", unexplained)):
        for event in events:
            row = rows[max(event.after - 1, 0)]
            row[column] = f"{row.get(column, '')} {spec.SEATS[event.side]}".strip()
    rows[0].update(_match_cells(match))

    text = io.StringIO()
    columns = list(spec.COLUMNS) if match.system.has_opponents else _PLAIN_COLUMNS
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _roll_cells(roll: Roll, match: Match, names: dict[str | None, str]) -> Cells:
    return {
        "coach": to_cell(match.sides[roll.side].coach),
        "kind": spec.BLOCK_DIE if roll.faces and roll.odds is None else to_cell(roll.kind),
        "die": roll.die,
        "dice": _dice_cell(roll),
        "target": roll.target and f"{roll.target}+",
        "side": spec.SEATS[roll.side],
        "half": roll.half or None,
        "turn": roll.turn or None,
        "player": names.get(roll.player),
        "opponent": names.get(roll.opponent),
        "reroll": _yes(roll.reroll),
        "game_result": None if isinstance(roll.detail, ChartThrow) else roll.result,
        "ended_turn": _yes(roll.turnover),
        "if_failed": roll.if_failed
        if roll.kind in CAN_END_THE_TURN and roll.odds and not isinstance(roll.detail, ChartThrow)
        else None,
    } | _detail_cells(roll.detail)


def _dice_cell(roll: Roll) -> str:
    if isinstance(roll.detail, Handful) and not roll.dice:
        return f"{roll.detail.successes} of {roll.detail.count}"
    if roll.total:
        return f"total {roll.total}"
    return " ".join(map(str, roll.faces or roll.dice + roll.opposing_dice))


def _detail_cells(detail: Detail | None) -> Cells:
    if isinstance(detail, BlockDice):
        return {
            "skills": " ".join(sorted(detail.skills)),
            "opponent_skills": " ".join(sorted(detail.defender_skills)),
            "chooser": "defender" if detail.defender_chooses else None,
        }
    if isinstance(detail, Damage):
        return {
            "modifier": detail.modifier or None,
            "skills": "sneaky_git" if detail.sneaky_git else None,
            "opponent_skills": " ".join(sorted(detail.victim_skills)),
            "damage_from" if detail.cause in spec.DAMAGE_FROM else "damage_cause": detail.cause,
        }
    if isinstance(detail, ChartThrow):
        return {
            "modifier": detail.modifier or None,
            "parameters": "; ".join(f"{name}={value}" for name, value in detail.parameters),
        }
    return {}


def _yes(flag: bool) -> str | None:
    return "yes" if flag else None


def _side_cells(side: Side) -> Cells:
    return {
        "team": to_cell(side.team),
        "race": to_cell(side.race),
        "final_score": side.score,
        "computer": _yes(side.computer),
    }


def _match_cells(match: Match) -> Cells:
    not_counted = {entry.what: entry.count for entry in match.not_counted}
    return {
        "log_version": spec.VERSION,
        "game_system": match.game,
        "rules": match.edition,
        # Spreadsheets leave this spelling alone.
        "match_date": match.date and match.date.isoformat(),
        "competition": to_cell(match.competition),
        "test_game": _yes(match.test_game),
        "not_counted": json.dumps(not_counted) if not_counted else None,
        "game_notices": json.dumps(match.notices) if match.notices else None,
    }


def _player_names(match: Match) -> dict[str | None, str]:
    """A log tells players apart by name, so namesakes get a number."""
    seen: Counter[tuple[int, str]] = Counter()
    names: dict[str | None, str] = {}
    for player in match.players:
        name = player.name or f"Player {player.number or player.id}"
        seen[player.side, name_key(name)] += 1
        count = seen[player.side, name_key(name)]
        names[player.id] = to_cell(name if count == 1 else f"{name} ({count})")
    return names
