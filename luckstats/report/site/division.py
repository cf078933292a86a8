"""A division's page: its standings, and its matches round by round."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import escape

from luckstats.luck.season.fixtures import Fixture
from luckstats.luck.season.standings import Result, Standing
from luckstats.report.addresses import coach_path, division_path
from luckstats.report.sentences import amount
from luckstats.report.site import pictures
from luckstats.report.site.paging import Listing
from luckstats.report.site.shared import Site, clipped, signed
from luckstats.wording import isolated

_LIST_BYTES = 150_000
_FULL_BAR = 2.5  # times the spread


class Division(NamedTuple):
    """One season of it. A league that names none is a single one."""

    game: str
    season: str
    name: str
    rounds: Mapping[str, Sequence[Result]]
    """In order. Matches without a round are under ""."""
    table: Sequence[Standing]
    """Empty in a knockout."""
    knockout: bool = False
    fixtures: Sequence[Fixture] = ()
    """Played or not, in order of round."""

    @property
    def title(self) -> str:
        return " \u00b7 ".join(clipped(part, 60) for part in (self.season, self.name) if part)

    @property
    def paths(self) -> list[str]:
        """One for each spelling of its name, since any of them may have been linked to."""
        spellings = {result.filed_as[:2] for result in self.results}
        spellings = spellings or {(self.season, self.name)}  # nothing has been played yet
        return sorted(division_path(self.game, season, name) for season, name in spellings)

    @property
    def path(self) -> str:
        return self.paths[0]

    @property
    def results(self) -> list[Result]:
        return [result for results in self.rounds.values() for result in results]


def pages(site: Site, division: Division, match_rows: Mapping[str, bytes]) -> dict[str, bytes]:
    """`match_rows` are by id."""
    title = division.title or "Standings"
    rows = standing_rows(division, division.table)
    standings, more = Listing("standings", title, division.path, rows).paged(site, _LIST_BYTES)
    played = []
    if division.title or any(division.rounds):  # or else the index has this very list
        for name, results in division.rounds.items():
            if any(division.rounds):
                heading = escape(isolated(name) or "In no round")
                played.append(f'<tr class="round"><th colspan="5">{heading}</th></tr>'.encode())
            played += [match_rows[result.id] for result in results]
    matches, later = Listing("rounds", f"{title}: matches", division.path, played).paged(
        site, _LIST_BYTES
    )
    page = site.page("division", title, **about(division), standings=standings, matches=matches)
    return more | later | dict.fromkeys(division.paths, page)


def about(division: Division) -> dict[str, Any]:
    """What the standings are shown with, here and on the index."""
    counted = [result for result in division.results if result.counts]
    return {
        "division": division,
        "scatter": pictures.scatter(division.game, division.table),
        "counted": len(counted),
        "weighed": sum(result.swing is not None for result in counted),
        "left_out": len(division.results) - len(counted),
    }


def standing_rows(division: Division, table: Sequence[Standing]) -> list[bytes]:
    """Without a template: one result can move every row of a table of thousands."""
    return [_standing_row(division.game, row).encode() for row in table]


def _standing_row(game: str, row: Standing) -> str:
    counts = "".join(f"<td>{count}</td>" for count in (row.played, row.won, row.drawn, row.lost))
    return (
        f'<tr><th scope="row" data-sort="{row.place}"><span class="place">{row.place}</span> '
        f'<a href="../{coach_path(game, row.coach)}">{escape(isolated(row.coach))}</a></th>'
        f'<td class="points">{amount(row.points)}</td>{_dice_cells(row)}{counts}'
        f"{_for_and_against(row.td_for, row.td_against)}"
        f"{_for_and_against(row.casualties_for, row.casualties_against)}</tr>"
    )


def _dice_cells(row: Standing) -> str:
    if not row.weighed:
        return '<td data-sort="0">not known</td>' * 3
    length = min(round(100 * abs(row.dice_wins) / (_FULL_BAR * row.spread or 1)), 100)
    lean = f'<i class="lean {"good" if row.dice_wins > 0 else "bad"}" style="--n:{length}"></i>'
    sure = row.best_place == row.worst_place
    span = "" if sure else f" <small>({row.best_place}\u2013{row.worst_place})</small>"
    return (
        f'<td class="gauge" data-sort="{row.dice_wins:.3f}">{signed(row.dice_wins)} '
        f"<small>\u00b1{row.spread:.1f}</small>{lean}</td>"
        f"<td>{row.points_without_dice:.1f}</td>"
        f'<td data-sort="{row.place_without_dice}">{row.place_without_dice}{span}</td>'
    )


def _for_and_against(ours: int, theirs: int) -> str:
    return f'<td data-sort="{ours - theirs}">{ours}\u2013{theirs}</td>'
