"""A division's page: its standings or bracket, and its matches round by round."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import escape

from luckstats.games.catalogue import stored_game
from luckstats.luck.season.bracket import Bracket, bracket, stage_order
from luckstats.luck.season.fixtures import Fixture, late, round_order, unplayed
from luckstats.luck.season.standings import Result, Standing, has_larger_games
from luckstats.model import Game
from luckstats.report.addresses import coach_path, division_path
from luckstats.report.site import bracket as bracket_view
from luckstats.report.site import matches, pictures, scoring
from luckstats.report.site.paging import Listing
from luckstats.report.site.shared import Site, clipped, points_text, rendered, signed
from luckstats.wording import isolated, name_key

_LIST_BYTES = 150_000
_FULL_BAR = 2.5  # times the spread
_BONUS = "Bonus"
_SCORE, _CASUALTIES = "Score", "Casual\u00adties"
_DICE = ("Wins from the dice", "Points without them", "Place without them")


class Division(NamedTuple):
    """One season of a division. A league that names no divisions is a single division."""

    game: str
    season: str
    name: str
    rounds: Mapping[str, Sequence[Result]]
    """The results by round, in order. Matches without a round are under ""."""
    table: Sequence[Standing]
    """The standings. Empty in a knockout."""
    knockout: bool = False
    fixtures: Sequence[Fixture] = ()
    """All fixtures, played or not, in order of round."""

    @property
    def system(self) -> Game:
        """The division's `Game`, as far as the game's name alone tells."""
        return stored_game(self.game, title=self.game)

    @property
    def title(self) -> str:
        return " \u00b7 ".join(clipped(part, 60) for part in (self.season, self.name) if part)

    @property
    def paths(self) -> list[str]:
        """A path for each spelling of the division's name, since any may have been linked to."""
        spellings = {result.filed_as[:2] for result in self.results}
        spellings = spellings or {(self.season, self.name)}  # nothing has been played yet
        return sorted(division_path(self.game, season, name) for season, name in spellings)

    @property
    def path(self) -> str:
        return self.paths[0]

    @property
    def results(self) -> list[Result]:
        return [result for results in self.rounds.values() for result in results]

    @property
    def bracket(self) -> Bracket | None:
        return bracket(self.rounds, self.fixtures) if self.knockout else None

    @property
    def coach_paths(self) -> dict[str, str]:
        """The page of each coach with a result or a fixture here, keyed by `name_key`."""
        names = {name_key(name): name for each in self.fixtures for name in (each.home, each.away)}
        names |= {s.key: s.coach for r in self.results if r.counts for s in r.sides}
        return {key: coach_path(self.game, name) for key, name in names.items()}


def pages(site: Site, division: Division, match_rows: Mapping[str, bytes]) -> dict[str, bytes]:
    """The division's pages by path. `match_rows` are by id, for the matches that have a file."""
    title = division.title or "Standings"
    view = about(site, division)
    rows = standing_rows(division, division.table)
    table = Listing("standings", title, division.path, rows, view["columns"])
    view["standings"], more = table.paged(site, _LIST_BYTES)
    rounds = list(_round_rows(division, match_rows))
    listing = Listing("rounds", f"{title}: matches", division.path, rounds)
    view["matches"], later = listing.paged(site, _LIST_BYTES)
    if ties := division.bracket:
        view["bracket"] = bracket_view.columns(site, ties, division.coach_paths)
        view["placings"] = bracket_view.placings(site, ties, division.coach_paths)
    return more | later | dict.fromkeys(division.paths, site.page("division", title, **view))


def about(site: Site, division: Division) -> dict[str, Any]:
    """The template values that go with the standings or the champion, here and on the index."""
    counted = [result for result in division.results if result.counts]
    with_dice = [result for result in counted if result.has_file]
    return outcome(division) | {
        "division": division,
        "scatter": pictures.scatter(division.game, division.table) if division.table else None,
        "columns": _extra_columns(division),
        "rules": scoring.rules(site, division.system),
        "has_replays": division.system.has_replays,
        "docked": [
            (clipped(row.coach), points_text(each.points), isolated(each.reason.rstrip(".")))
            for row in division.table
            for each in row.deductions
        ],
        "has_larger_games": has_larger_games(division.results),
        "counted": len(with_dice),
        "weighed": sum(result.swing is not None for result in with_dice),
        "left_out": len(division.results) - len(counted),
    }


def outcome(division: Division) -> dict[str, Any]:
    """A knockout's champion, and the sentence for when it has none."""
    ties, champion = division.bracket, None
    if ties and (won := ties.champion):
        champion = {"coach": isolated(won.coach), "path": division.coach_paths.get(won.key, "")}
    return {"champion": champion, "status": bracket_view.status(ties) if ties else ""}


def _round_rows(division: Division, match_rows: Mapping[str, bytes]) -> Iterator[bytes]:
    rounds, fixtures = division.rounds, division.fixtures
    names = round_order(fixtures, rounds)
    if not (division.title or names or fixtures):
        return  # the index has this very list
    to_play, overdue = unplayed(fixtures, rounds), set(late(fixtures, rounds))
    paths = division.coach_paths if to_play else {}
    for name in (*(sorted(names, key=stage_order) if division.knockout else names), ""):
        results, left = rounds.get(name, ()), [each for each in to_play if each.round == name]
        if names and (results or left):
            heading = escape(isolated(name) or "In no round")
            count = f" <small>{len(left):,} still to be played</small>" if left else ""
            yield f'<tr class="round"><th colspan="5">{heading}{count}</th></tr>'.encode()
        for result in results:
            yield match_rows[result.id] if result.has_file else matches.row_without_file(result)
        for each in left:
            coaches = [(isolated(c), paths.get(name_key(c), "")) for c in (each.home, each.away)]
            yield rendered("fixture_row", coaches=coaches, due=each.due, late=each in overdue)


def _extra_columns(division: Division) -> list[str]:
    """The game's own column headings, and those for bonuses and dice if any row has them."""
    table = division.table
    columns = ["Touch\u00addowns", _CASUALTIES] if division.system.has_casualties else [_SCORE]
    columns += [_BONUS] if any(row.bonus for row in table) else []
    return [*columns, *_DICE] if any(row.weighed for row in table) else columns


def standing_rows(division: Division, table: Sequence[Standing]) -> list[bytes]:
    """The table's HTML rows. They use no template, for speed: one result can move thousands."""
    columns = _extra_columns(division)
    return [_standing_row(division.game, row, columns).encode() for row in table]


def _standing_row(game: str, row: Standing, columns: Sequence[str]) -> str:
    name = f'<a href="../{coach_path(game, row.coach)}">{escape(isolated(row.coach))}</a>'
    docked = f" <small>docked {points_text(row.docked)}</small>" if row.docked else ""
    counts = "".join(f"<td>{count}</td>" for count in (row.played, row.won, row.drawn, row.lost))
    casualties = _for_and_against(row.casualties_for, row.casualties_against)
    bonus = f"<td>{points_text(row.bonus)}</td>" if _BONUS in columns else ""
    return (
        f'<tr><th scope="row" data-sort="{row.place}"><span class="place">{row.place}</span> '
        f'{name}{docked}</th><td class="points">{points_text(row.points)}</td>{counts}'
        f"{_for_and_against(row.td_for, row.td_against)}"
        f"{casualties if _CASUALTIES in columns else ''}{bonus}"
        f"{_dice_cells(row) if _DICE[0] in columns else ''}</tr>"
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
