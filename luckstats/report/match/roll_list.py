"""The All rolls tab, and addresses that open it at certain rolls."""

from collections.abc import Sequence

from luckstats.model import Roll
from luckstats.report import sentences
from luckstats.report.match import steps
from luckstats.report.match.panels import View
from luckstats.report.sentences import Narrator

_MOST_LISTED = 5000
_MOST_PLAIN_LISTED = 500


def roll_list(narrator: Narrator) -> View:
    rolls = narrator.match.rolls[: _most_listed(narrator)]
    dated = sorted((roll for roll in rolls if _turn_key(roll, narrator)), key=_half_and_turn)
    return {
        "rows": [_row(roll, narrator) for roll in rolls],
        "kinds": sorted({roll.kind for roll in rolls}),
        "turns": {_turn_key(roll, narrator): narrator.when(roll) for roll in dated},
    }


def address_of(rolls: Sequence[Roll], narrator: Narrator) -> str | None:
    """A link to the list, with these rolls marked. None if the list stops before the last one."""
    if rolls[-1].index >= _most_listed(narrator):
        return None
    marked = "-".join(str(roll.index) for roll in rolls)
    turn = _turn_key(rolls[0], narrator)
    if turn and turn == _turn_key(rolls[-1], narrator):
        return f"#rolls?turn={turn}&marked={marked}"
    return f"#rolls?marked={marked}"


def _most_listed(narrator: Narrator) -> int:
    return _MOST_PLAIN_LISTED if sentences.is_plain(narrator.match) else _MOST_LISTED


def _half_and_turn(roll: Roll) -> tuple[int, int]:
    return roll.half, roll.turn


def _turn_key(roll: Roll, narrator: Narrator) -> str:
    """The turn filter's key for a roll: "7" for a turn, or "2.7" where the period matters."""
    if roll.half and not (roll.turn and narrator.match.system.words.turn_tells_the_period):
        return f"{roll.half}.{roll.turn}"
    return str(roll.turn) if roll.turn else ""


def _row(roll: Roll, narrator: Narrator) -> View:
    notes = []
    if roll.reroll:
        notes.append("reroll")
    if roll.turnover:
        notes.append("ended the turn")
    return {
        "side": roll.side,
        "kind": roll.kind,
        "turn": _turn_key(roll, narrator),
        "when": narrator.when(roll),
        "address": steps.address(narrator.match, roll=roll.index),
        "who": narrator.who(roll),
        "name": sentences.roll_name(roll),
        "dice": sentences.dice_text(roll),
        "outcome": sentences.outcome_text(roll) or "Pool only",
        "notes": ", ".join(notes),
        "chance": f"{roll.odds.chance(roll.outcome):.1%}" if roll.odds else "",
        "expected": f"{roll.odds.expected_success:.3f}" if roll.odds else "",
    }
