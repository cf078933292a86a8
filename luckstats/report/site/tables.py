"""The CSV and JSON tables. Every row names its game, and no figure pools two.

Programs read these by position too, so a new column goes at the end.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from luckstats.luck.figure import Figure
from luckstats.luck.season.pooled import MatchTally, SeasonLuck
from luckstats.luck.season.standings import Result, Standing
from luckstats.model import SIDE_NAMES
from luckstats.report import sentences, tooltips
from luckstats.report.addresses import coach_path, match_path
from luckstats.report.data import SCHEMA, figure_json, main_figures_json
from luckstats.report.site.shared import ListLine, ListName, ReadLines
from luckstats.report.spreadsheet import BOM, csv_lines
from luckstats.wording import without_isolation

Row = dict[str, Any]

_OWN_FIGURES = ("actions_and_blocking", "overall_d6", "overall_block", "actions", "blocking")
_FIGURE_FIELDS = ("p", "direction", "rolls", "observed", "expected")
_COUNTS = ("actions_successes", "actions_fair_successes")
_STANDING = (
    "coach played won drawn lost points td_for td_against dice_wins place casualties_for "
    "casualties_against weighed spread points_without_dice place_without_dice best_place "
    "worst_place bonus docked"
).split()


def _flat_columns(*figures: str) -> list[str]:
    return [f"{name}_{field}" for name in figures for field in _FIGURE_FIELDS]


_ENTRANT = ["matches", "page", *_flat_columns(*_OWN_FIGURES, "against", "net"), *_COUNTS]
_COLUMNS = {
    ListName.COACHES: ["game", "coach", *_ENTRANT],
    ListName.TEAMS: ["game", "coach", "team", *_ENTRANT],
    ListName.MATCHES: [
        *"id game date home_coach home_team home_score away_coach away_team away_score".split(),
        *"test_game page summary".split(),
        *_flat_columns("verdict"),
        *"favoured_side favoured_coach home_swing season division round link".split(),
        *"ruled forfeit reason has_file home_played_score away_played_score winner_side".split(),
    ],
}


def own_figures(entrant: SeasonLuck) -> dict[str, Figure | None]:
    """The figures for the coach's own dice, by column name. Only those that the game has."""
    luck = entrant.luck
    if luck.blocking is None or luck.overall.block is None:
        return {"actions": luck.actions.luck, "overall_d6": luck.overall.d6.luck}
    return {
        "actions_and_blocking": entrant.own_dice,
        "overall_d6": luck.overall.d6.luck,
        "overall_block": luck.overall.block.luck,
        "actions": luck.actions.luck,
        "blocking": luck.blocking.luck,
    }


def entrant_lines(entrant: SeasonLuck, name: ListName, tie: str) -> Iterator[ListLine]:
    game, own, actions = entrant.game, own_figures(entrant), entrant.luck.actions.total
    row: Row = {"game": game.name, "coach": entrant.coach}
    if entrant.team is not None:
        row["team"] = entrant.team
    row |= {"matches": len(entrant.played), "page": coach_path(game.name, entrant.coach)}
    figures = {column: figure_json(own.get(column)) for column in _OWN_FIGURES}
    both = {"against": figure_json(entrant.against), "net": figure_json(entrant.net)}
    counts = dict(zip(_COUNTS, (actions.successes, actions.expected), strict=True))
    full = row | {"actions_and_blocking": figures["actions_and_blocking"]} | both | counts
    return _lines(
        name,
        game.name,
        (tooltips.rank(next(iter(own.values()))), tie),
        row | _flat(figures | both) | counts,
        full | main_figures_json(entrant.luck, entrant.game_with_own_dice),
    )


def match_lines(
    result: Result, tally: MatchTally, link: str, order: tuple[float, str], *, has_page: bool
) -> Iterator[ListLine]:
    match, side = tally.match, sentences.named_side(tally.verdict)
    row: Row = {"id": result.id, "game": match.game, "date": match.date and match.date.isoformat()}
    for index, name in enumerate(SIDE_NAMES):
        for fact in ("coach", "team", "score"):
            played = index < len(match.sides) <= len(SIDE_NAMES)
            row[f"{name}_{fact}"] = getattr(match.sides[index], fact) if played else None
    row |= {
        "test_game": match.test_game,
        "page": match_path(result.id) if has_page else None,
        "summary": without_isolation(sentences.verdict_sentence(match, tally.verdict)),
        "verdict": figure_json(tally.verdict),
        "favoured_side": None if side is None else SIDE_NAMES[side],
        "favoured_coach": None
        if side is None
        else without_isolation(sentences.coach_name(match, side)),
        "home_swing": result.swing,
        "season": result.season,
        "division": result.division,
        "round": result.round,
        "link": link,
    } | result_columns(result)
    return _lines(
        ListName.MATCHES, match.game, order, row | _flat({"verdict": row["verdict"]}), row
    )


def result_columns(result: Result) -> Row:
    """The score that counts, and any ruling. With more than two sides there is no home or away."""
    ruling = result.ruling
    row: Row = {
        "ruled": bool(ruling),
        "forfeit": bool(ruling and ruling.forfeit),
        "reason": ruling.reason if ruling else "",
        "has_file": result.has_file,
    }
    sides = result.sides if len(result.sides) <= len(SIDE_NAMES) else ()
    played = result.as_played().sides if sides and result.has_file else ()
    for index, name in enumerate(SIDE_NAMES):
        row[f"{name}_score"] = sides[index].score if index < len(sides) else None
        row[f"{name}_played_score"] = played[index].score if index < len(played) else None
    winner = result.winner if result.counts else None
    return row | {"winner_side": None if winner is None else SIDE_NAMES[winner]}


def lines_without_file(result: Result) -> Iterator[ListLine]:
    """The table lines of a result without a file. Its page and dice columns are empty."""
    columns = [name for name in _COLUMNS[ListName.MATCHES] if not name.startswith("verdict_")]
    row: Row = dict.fromkeys([*columns, "verdict"]) | {"summary": "", "link": ""}
    for fact in ("id", "game", "test_game", "season", "division", "round"):
        row[fact] = getattr(result, fact)
    for name, side in zip(SIDE_NAMES, result.sides, strict=True):
        row |= {f"{name}_coach": side.coach, f"{name}_team": side.team}
    row |= result_columns(result)
    return _lines(ListName.MATCHES, result.game, (0, ""), row | _flat({"verdict": None}), row)


def files(games: Sequence[str], lines: ReadLines) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Each table's path and its bytes in pieces, since a table can be far larger than a page."""

    def every(name: ListName, form: str) -> Iterator[bytes]:
        return chain.from_iterable(lines(name.of(game, form)) for game in games)

    for name, columns in _COLUMNS.items():
        yield f"tables/{name}.csv", chain([BOM + csv_lines([columns])], every(name, "csv"))
        yield f"tables/{name}.json", _json_list(name, every(name, "json"))


def standings_files(
    tables: Iterable[tuple[str, str, str, Sequence[Standing]]],
) -> Iterator[tuple[str, bytes]]:
    """The standings as CSV and JSON, from each table's game, season, division and rows."""
    columns = ["game", "season", "division", *_STANDING]
    rows = [
        [*scope, *(getattr(row, column) for column in _STANDING)]
        for *scope, table in tables
        for row in table
    ]
    yield "tables/standings.csv", BOM + csv_lines([columns, *rows])
    objects = [dict(zip(columns, row, strict=True)) for row in rows]
    yield "tables/standings.json", _json({"schema": SCHEMA, "standings": objects})


def _lines(
    name: ListName, game: str, order: tuple[float, str], flat: Row, full: Row
) -> Iterator[ListLine]:
    cells = [flat[column] for column in _COLUMNS[name]]
    yield ListLine(name.of(game, "csv"), *order, csv_lines([cells], _COLUMNS[name]))
    yield ListLine(name.of(game, "json"), *order, _json(full))


def _flat(figures: dict[str, Row | None]) -> Row:
    return {
        f"{name}_{field}": figure and figure[field]
        for name, figure in figures.items()
        for field in _FIGURE_FIELDS
    }


def _json(value: Row) -> bytes:
    return json.dumps(value, allow_nan=False).encode()


def _json_list(name: str, objects: Iterable[bytes]) -> Iterator[bytes]:
    yield f'{{"schema": {SCHEMA}, "{name}": ['.encode()
    for number, each in enumerate(objects):
        yield b", " + each if number else each
    yield b"]}"
