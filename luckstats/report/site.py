"""A league site's season pages and tables, each under its path in the site."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from luckstats.luck.audit import Audit
from luckstats.luck.figure import Figure, one_in_text
from luckstats.luck.season import Entrant, Fixture, Season, extremes, in_a_league_of
from luckstats.model import SIDE_NAMES
from luckstats.report import html, panels, plots, probes, sentences
from luckstats.report.addresses import coach_path, match_path
from luckstats.report.audit import audit_json, audit_page, standing_finding
from luckstats.report.data import SCHEMA, figure_json, headlines_json
from luckstats.rules.games import BLOOD_BOWL, stored_game
from luckstats.wording import to_cell

Row = dict[str, Any]

_COLUMNS = {
    "actions_and_blocking": "Actions and Blocking",
    "overall_d6": "Overall, d6",
    "overall_block": "Overall, block dice",
    "actions": "Actions",
    "blocking": "Blocking",
}
_FIGURE_FIELDS = ("p", "direction", "rolls", "observed", "expected")


def season_files(
    title: str, seasons: Sequence[Season], audit: Audit
) -> Iterator[tuple[str, bytes]]:
    """The index comes last, so that it never links to a page that is not there yet."""
    yield "plotly.min.js", html.plotly_js()
    for season in seasons:
        for coach in season.coaches.values():
            yield coach_path(coach), _coach_page(coach, len(season.coaches))
    yield "audit.html", audit_page(audit, site_root="")
    yield "tables/audit.json", _json(audit_json(audit))
    yield from _tables(seasons)
    sections = [_section(season) for season in seasons]
    index = html.render(
        "league.html",
        title=title,
        site_root=None,
        sections=sections,
        finding=standing_finding(audit),
    )
    yield "index.html", index.encode()


def _section(season: Season) -> Row:
    coaches = _ranked(list(season.coaches.values()))
    columns = list(coaches[0].figures) if coaches else []
    return {
        "game": "Blood Bowl" if season.game == BLOOD_BOWL.name else season.game,
        "columns": [_COLUMNS[column] for column in columns],
        "coaches": [(coach, coach_path(coach)) for coach in coaches],
        "teams": [(team, coach_path(team)) for team in _ranked(list(season.teams.values()))],
        "extremes": [
            (_COLUMNS[column], coach, coach_path(coach), figure, _how_unusual(figure, len(coaches)))
            for column in columns
            for coach, figure in extremes(coaches, column)
        ],
        "matches": [_fixture(fixture) for fixture in reversed(season.fixtures)],
    }


def _ranked(entrants: list[Entrant]) -> list[Entrant]:
    return sorted(entrants, key=lambda e: (probes.rank(next(iter(e.figures.values()))), e.coach))


def _how_unusual(figure: Figure, league_size: int) -> str:
    seasons = one_in_text(in_a_league_of(league_size, figure).log10_p)
    return "nearly every season" if seasons == "1.0" else f"1 season in {seasons}"


def _fixture(fixture: Fixture) -> Row:
    match = fixture.match
    return {
        "fixture": fixture,
        "path": match_path(fixture.id),
        "date": f"{match.date:%Y-%m-%d}" if match.date else "",
        "title": sentences.title(match),
        "coaches": " v ".join(
            sentences.coach_name(match, side) for side in range(len(match.sides))
        ),
        "lead": sentences.verdict_lead(match, fixture.verdict),
        "sentence": sentences.verdict_sentence(match, fixture.verdict),
        "one_in": one_in_text(fixture.verdict.log10_p)
        if fixture.verdict and sentences.verdict_measure(fixture.verdict)
        else "",
    }


def _coach_page(coach: Entrant, league_size: int) -> bytes:
    played = [
        _fixture(fixture) | {"surplus": fixture.surplus[side]} for fixture, side in coach.played
    ]
    running = [0.0, *accumulate(row["surplus"] for row in played)]
    texts = ["The start", *(f"{row['title']}: {row['surplus']:+.1f}" for row in played)]
    line = plots.line(coach.coach, range(len(running)), [round(y, 3) for y in running], texts, 0)
    layout = plots.axes("Matches played", "Successes less expected")
    layout["xaxis"]["dtick"] = len(played) // 12 + 1
    return html.render(
        "coach.html",
        title=coach.coach,
        site_root="../",
        blood_bowl=coach.game == BLOOD_BOWL.name,
        coach=coach,
        league_size=league_size,
        figures=[
            (
                _COLUMNS[column],
                figure,
                _how_unusual(figure, league_size) if figure and not figure.words else "",
            )
            for column, figure in coach.figures.items()
        ],
        pools=panels.pool_panels(coach.luck.overall),
        played=played,
        running={"data": [line], "layout": layout},
    ).encode()


def _tables(seasons: Sequence[Season]) -> Iterator[tuple[str, bytes]]:
    """Every row names its game, and no figure pools two."""
    groups = {
        "coaches": [
            coach for season in seasons for coach in _ranked(list(season.coaches.values()))
        ],
        "teams": [team for season in seasons for team in _ranked(list(season.teams.values()))],
    }
    for name, entrants in groups.items():
        rows = [_entrant_row(entrant) for entrant in entrants]
        figures = [{c: figure_json(e.figures.get(c)) for c in _COLUMNS} for e in entrants]
        yield (
            f"tables/{name}.csv",
            _csv([row | _flat(f) for row, f in zip(rows, figures, strict=True)]),
        )
        full = [
            row
            | {"actions_and_blocking": f["actions_and_blocking"]}
            | headlines_json(entrant.luck, stored_game(entrant.game, entrant.game))
            for row, f, entrant in zip(rows, figures, entrants, strict=True)
        ]
        yield f"tables/{name}.json", _json({"schema": SCHEMA, name: full})
    matches = [_match_row(fixture) for season in seasons for fixture in season.fixtures]
    flat = [
        {k: v for k, v in row.items() if k != "verdict"} | _flat({"verdict": row["verdict"]})
        for row in matches
    ]
    yield "tables/matches.csv", _csv(flat)
    yield "tables/matches.json", _json({"schema": SCHEMA, "matches": matches})


def _entrant_row(entrant: Entrant) -> Row:
    row = {"game": entrant.game, "coach": entrant.coach}
    team = {} if entrant.team is None else {"team": entrant.team}
    return row | team | {"matches": len(entrant.played), "page": coach_path(entrant)}


def _match_row(fixture: Fixture) -> Row:
    match = fixture.match
    row: Row = {"id": fixture.id, "game": match.game, "date": match.date and match.date.isoformat()}
    for index, name in enumerate(SIDE_NAMES):
        for fact in ("coach", "team", "score"):
            row[f"{name}_{fact}"] = (
                getattr(match.sides[index], fact) if match.sides[index:] else None
            )
    return row | {
        "test_game": match.test_game,
        "page": match_path(fixture.id),
        "summary": _fixture(fixture)["sentence"],
        "verdict": figure_json(fixture.verdict),
    }


def _flat(figures: dict[str, Row | None]) -> Row:
    return {
        f"{name}_{field}": figure and figure[field]
        for name, figure in figures.items()
        for field in _FIGURE_FIELDS
    }


def _csv(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([rows[0].keys()] if rows else [])
    for row in rows:
        writer.writerow(to_cell(cell) if isinstance(cell, str) else cell for cell in row.values())
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel that it is UTF-8


def _json(value: Row) -> bytes:
    return json.dumps(value, allow_nan=False).encode()
