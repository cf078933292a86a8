"""Any match as a roll log that reads back to the same figures."""

import csv
import io
import json
from collections import Counter, defaultdict

from luckstats.model import BLOOD_BOWL, SIDE_NAMES, Match, Roll, Side
from luckstats.readers.roll_log import specification as spec
from luckstats.wording import name_key, to_cell

Cells = dict[str, object]


def write(match: Match) -> str:
    names = _player_names(match)
    rows = [_roll_cells(roll, match, names) for roll in match.rolls]
    for index, side in enumerate(match.sides):
        first = next((row for row in rows if row["side"] == SIDE_NAMES[index]), None)
        if first is None:
            first = {"coach": to_cell(side.coach), "kind": spec.NO_ROLL, "side": SIDE_NAMES[index]}
            rows.append(first)
        first.update(_side_cells(side))
    scorers = defaultdict(list)
    for touchdown in match.touchdowns:
        scorers[max(touchdown.after - 1, 0)].append(SIDE_NAMES[touchdown.side])
    for index, sides in scorers.items():
        rows[index]["touchdown_after"] = " ".join(sides)
    rows[0].update(_match_cells(match))

    text = io.StringIO()
    writer = csv.DictWriter(text, list(spec.COLUMNS), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _roll_cells(roll: Roll, match: Match, names: dict[str | None, str]) -> Cells:
    blood_bowl = match.game == BLOOD_BOWL
    return {
        "coach": to_cell(match.sides[roll.side].coach),
        "kind": spec.BLOCK_DIE if roll.faces and roll.odds is None else roll.kind,
        "dice": " ".join(map(str, roll.faces or roll.dice + roll.opposing_dice)),
        "target": roll.target and f"{roll.target}+",
        "side": SIDE_NAMES[roll.side],
        "half": roll.half or None,
        "turn": roll.turn or None,
        "player": names.get(roll.player),
        "opponent": names.get(roll.opponent),
        "reroll": "yes" * roll.reroll,
        "modifier": roll.modifier or None,
        "skills": " ".join(sorted(roll.skills)),
        "opponent_skills": " ".join(sorted(roll.opponent_skills)),
        "chooser": "defender" * roll.defender_chooses,
        "parameters": "; ".join(f"{name}={value}" for name, value in roll.parameters),
        "game_result": roll.result * blood_bowl,
        "damage_from": roll.cause * blood_bowl,
        "ended_turn": "yes" * roll.turnover,
    }


def _side_cells(side: Side) -> Cells:
    return {
        "team": to_cell(side.team),
        "race": to_cell(side.race),
        "final_score": side.score,
        "computer": "yes" * side.computer,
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
        "test_game": "yes" * match.test_game,
        "not_counted": json.dumps(not_counted) if not_counted else None,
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
