"""A match as the rows of `export`'s tidy tables. docs/export.md lists the columns.

Programs read these by position too, so a new column goes at the end.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from luckstats import outputs
from luckstats.luck.analysis import Analysis
from luckstats.model import SIDE_NAMES, Activation, Handful, Kickoff, Match, Move, Turn
from luckstats.report.data import Json, analysis_json, roll_records
from luckstats.report.spreadsheet import BOM, csv_lines

_SIDE = "side coach team race"
_FIGURE_FIELDS = ("p", "direction", "rolls", "observed", "expected")
_SIDE_FIGURES = ("actions", "blocking", "overall_d6", "overall_block")
_GROUPING_COLUMNS = ("season", "division", "round")
_BOX = ("removals", "casualties", "turnovers")


def _figure_columns(*figures: str) -> str:
    return " ".join(f"{name}_{field}" for name in figures for field in _FIGURE_FIELDS)


_OWN_COLUMNS = {
    "matches": "date format edition competition test_game link home_coach home_team home_race "
    f"home_score away_coach away_team away_race away_score conceded {_figure_columns('verdict')} "
    "home_start home_swing ruled forfeit reason has_file home_played_score away_played_score "
    "winner_side",
    "sides": f"{_SIDE} computer score opponent_coach opponent_race opponent_score "
    f"{_figure_columns(*_SIDE_FIGURES)} removals removals_expected casualties casualties_expected "
    "turnovers turnovers_expected swing",
    "drives": f"{_SIDE} drive half turns scored_by scorer swing",
    "turns": f"{_SIDE} drive half turn home_score away_score home_on_pitch away_on_pitch ball "
    "rerolls win_chance scoring_run swing turnover players_left",
    "activations": f"{_SIDE} activation half turn player number action squares",
    "plays": f"{_SIDE} play turn steps rerolls chance bare made swing",
    "rolls": f"{_SIDE} roll activation play half turn kind player opponent dice target why chance "
    "outcome success reroll replaces cause source turnover swing die count successes",
}
COLUMNS = {name: (*outputs.EXPORT_COLUMNS, *own.split()) for name, own in _OWN_COLUMNS.items()}


def header(table: str) -> bytes:
    return BOM + csv_lines([COLUMNS[table]])


def file_kind(table: str) -> outputs.FileKind:
    """Recognises this table's file. An old one may lack columns; one with extras is the user's."""

    def recognises(head: bytes) -> bool:
        return outputs.is_export(head) and header(table).startswith(head.splitlines()[0])

    return outputs.FileKind(f"the table of {table} that `luckstats export` writes", recognises)


def tables(match: Match, facts: Mapping[str, str], result: Json | None = None) -> dict[str, bytes]:
    """Each table's lines. `facts` are the match's id, season, division, round and link.

    `result` has the columns of `matches` that a league's ruling decides, such as `home_score`.
    """
    analysis = Analysis(match)
    scored = analysis_json(analysis)
    rows = {
        "matches": (row | (result or {}) for row in _matches(match, scored)),
        "sides": (row | _ruled_scores(row["side"], result) for row in _sides(match, scored)),
        "drives": _drives(analysis),
        "turns": _turns(analysis, scored),
        "activations": _activations(match),
        "plays": _plays(scored),
        "rolls": _rolls(analysis, scored),
    }
    common: Json = {**facts, "game": match.game}
    common |= {name: _as_number(facts[name]) for name in _GROUPING_COLUMNS if name in facts}
    of_side: dict[int | None, Json] = {None: common}
    for index, side in enumerate(match.sides):
        of_side[index] = common | {"coach": side.coach, "team": side.team, "race": side.race}

    def lines(table: str) -> bytes:
        whole = (row | of_side[row.get("side")] for row in rows[table])
        cells = ([row.get(column) for column in COLUMNS[table]] for row in whole)
        return csv_lines(cells, COLUMNS[table])

    return {table: lines(table) for table in COLUMNS}


def _ruled_scores(side: int, result: Json | None) -> Json:
    if not result or not result["ruled"]:
        return {}
    own, other = SIDE_NAMES[side], SIDE_NAMES[1 - side]
    return {"score": result[f"{own}_score"], "opponent_score": result[f"{other}_score"]}


def _as_number(name: str) -> str | int:
    """Round 2 of season 2025 should sort as numbers. As text they would get a leading '."""
    return int(name) if re.fullmatch(r"0|[1-9][0-9]{0,8}", name) else name


def _matches(match: Match, scored: Json) -> Iterator[Json]:
    stakes = scored["stakes"] or {}
    row = scored | {"edition": match.edition} | _flat("verdict", scored["verdict"])
    for name, side in zip(
        SIDE_NAMES, scored["sides"] if len(match.sides) <= 2 else (), strict=False
    ):
        row |= _flat(name, side)
    row["conceded"] = match.conceded
    yield row | {"home_start": stakes.get("start"), "home_swing": stakes.get("swing")}


def _sides(match: Match, scored: Json) -> Iterator[Json]:
    sides, stakes = scored["sides"], scored["stakes"]
    for index, side in enumerate(sides):
        row = {"side": index, "computer": match.sides[index].computer, "score": side["score"]}
        if len(sides) == 2:
            row |= _flat("opponent", sides[1 - index])
        parts = side | _flat("overall", side["overall"])
        for name in _SIDE_FIGURES:
            row |= _flat(name, parts[name] and parts[name]["luck"])
        for name in _BOX if side["box"] else ():
            counted = side["box"][name] or {}
            row |= {name: counted.get("count"), f"{name}_expected": counted.get("expected")}
        yield row | {"swing": stakes and (-stakes["swing"] if index else stakes["swing"])}


def _drives(analysis: Analysis) -> Iterator[Json]:
    match, story = analysis.match, analysis.story
    names = _names(match)
    swings = {id(drive): swing for drive, swing in story.drives} if story else {}
    for index, drive in enumerate(match.drives):
        touchdown = drive.touchdown
        yield {
            "side": 1 - drive.kickoff.side,
            "drive": index,
            "half": drive.turns[0].half if drive.turns else drive.kickoff.half,
            "turns": len(drive.turns) if match.turns else None,
            "scored_by": touchdown and touchdown.side,
            "scorer": touchdown and names.get(touchdown.player),
            "swing": swings.get(id(drive)),
        }


def _turns(analysis: Analysis, scored: Json) -> Iterator[Json]:
    match = analysis.match
    drives = {id(turn): index for index, drive in enumerate(match.drives) for turn in drive.turns}
    swings = analysis.stakes.turn_swings if analysis.stakes else ()
    for turn, row, swing in zip(match.turns, scored["turns"], swings, strict=False):
        more = {"drive": drives.get(id(turn)), "rerolls": turn.position.rerolls[turn.side]}
        for index, name in enumerate(SIDE_NAMES):
            more |= {f"{name}_{fact}": row[fact][index] for fact in ("score", "on_pitch")}
        yield row | more | {"swing": swing}


def _activations(match: Match) -> Iterator[Json]:
    names = _names(match)
    numbers = {player.id: player.number for player in match.players}
    for index, (each, squares) in enumerate(zip(match.activations, _squares(match), strict=True)):
        yield {
            "side": each.side,
            "activation": index,
            "half": each.half,
            "turn": each.turn,
            "player": names.get(each.player),
            "number": numbers.get(each.player),
            "action": str(each.action),
            "squares": squares,
        }


def _squares(match: Match) -> list[int]:
    """The movement that each activation used."""
    used: list[int] = []
    acting = None
    for event in match.events:
        if isinstance(event, Activation):
            acting = event.player
            used.append(0)
        elif isinstance(event, Turn | Kickoff):
            acting = None
        elif isinstance(event, Move) and event.player == acting:
            used[-1] += event.squares
    return used


def _plays(scored: Json) -> Iterator[Json]:
    return (play | {"play": index} for index, play in enumerate(scored["plays"]))


def _rolls(analysis: Analysis, scored: Json) -> Iterator[Json]:
    activations = analysis.match.activations
    starts = [each.after for each in activations]
    plays = {roll: play["play"] for play in _plays(scored) for roll in play["rolls"]}
    for roll, record in zip(analysis.match.rolls, roll_records(analysis), strict=True):
        latest = bisect_right(starts, roll.index) - 1
        acting = roll.position and roll.position.acting
        within = latest >= 0 and activations[latest].player == acting
        handful = roll.detail if isinstance(roll.detail, Handful) else None
        yield record | {
            "die": "block" if roll.faces else roll.die,
            "count": handful and handful.count,
            "successes": handful and handful.successes,
            "roll": roll.index,
            "activation": latest if within else None,
            "play": plays.get(roll.index),
        }


def _names(match: Match) -> dict[str | None, str]:
    return {player.id: player.name for player in match.players}


def _flat(prefix: str, fields: Json | None) -> Json:
    return {f"{prefix}_{name}": value for name, value in (fields or {}).items()}
