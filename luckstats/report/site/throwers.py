"""What a site shows of plain dice: sessions, and each thrower's dice pooled by die."""

from collections.abc import Iterator, Sequence
from typing import Any

from luckstats.luck.figure import Degree, Direction, Rarity
from luckstats.luck.match.fairness import Fairness
from luckstats.luck.match.overall import Pool
from luckstats.luck.season.pooled import MatchTally, SeasonLuck
from luckstats.luck.season.standings import Result
from luckstats.luck.season.throwers import Throwers
from luckstats.report import tooltips
from luckstats.report.addresses import coach_path, match_path
from luckstats.report.sentences import amount, how_often, listed
from luckstats.report.site.shared import Site, clipped, joined, rendered
from luckstats.report.spreadsheet import BOM, csv_lines
from luckstats.wording import isolated, plural

View = dict[str, Any]

_MOST_ROWS = 100
_MOST_NAMED = 4
_COLUMNS = (
    "game thrower die sessions throws mean fair_mean luck_p luck_direction mix_p counts".split()
)


def section(throwers: Throwers) -> View:
    """The index's section on plain dice."""
    dice = []
    for name, together in throwers.fairness.items():
        own = [(each, pool) for each in throwers.each if (pool := _pool(each, name))]
        own.sort(key=lambda pair: -tooltips.rank(pair[1].luck))
        rows = [(_link(each), pool) for each, pool in own]
        dice.append(_die(together) | _at_most(rows))
    judged = [(_link(each), each.luck.actions.total) for each in throwers.each if each.own.judged]
    judged.sort(key=lambda pair: -tooltips.rank(pair[1].luck))
    directions: tuple[Direction, ...] = ("lucky", "unlucky")
    return {
        "standouts": [text for way in directions if (text := _standout(throwers, way))],
        "dice": dice,
        "targets": _at_most(judged),
    }


def page(site: Site, thrower: SeasonLuck, results: Sequence[Result]) -> bytes:
    fairness = Throwers([thrower]).fairness.values()
    tallies = (tally for tally, _ in thrower.played)
    latest = list(zip(results, tallies, strict=True))[::-1][:_MOST_ROWS]
    return site.page(
        "thrower",
        isolated(thrower.coach),
        played=len(results),
        dice=list(map(_die, fairness)),
        total=thrower.luck.actions.total,
        kinds=list(thrower.kinds.items())[:_MOST_ROWS],
        sessions=joined(session_row(site, *pair) for pair in latest),
        listed=len(latest),
        is_plain=True,
    )


def session_title(result: Result) -> str:
    names = [clipped(side.coach) for side in result.sides]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)


def session_row(site: Site, result: Result, tally: MatchTally) -> bytes:
    return rendered(
        "session_row",
        path=match_path(result.id) if site.match_pages else "",
        title=session_title(result),
        where=[isolated(part) for part in (result.season, result.division, result.round) if part],
        thrown=what_was_thrown(tally),
        finding=tally.finding,
        day=result.date[:10],
    )


def what_was_thrown(tally: MatchTally) -> str:
    """Such as "40 throws of d20; 12 against a target"."""
    parts = [
        f"{plural(count, 'throw')} of {die.name}"
        for die in tally.match.system.dice
        if (count := sum(sum(side.pools[die.name]) for side in tally.sides))
    ]
    if judged := sum(side.judged.total() for side in tally.sides):
        parts.append(f"{judged:,} against a target")
    return "; ".join(parts)


def pools_table(throwers: Throwers) -> bytes:
    return BOM + csv_lines([_COLUMNS]) + csv_lines(list(_pool_rows(throwers)), _COLUMNS)


def _pool_rows(throwers: Throwers) -> Iterator[list[Any]]:
    for each in throwers.each:
        for name, pool in each.luck.overall.pools.items():
            if pool.luck:
                sessions = sum(any(t.sides[side].pools.get(name, ())) for t, side in each.played)
                yield [
                    *(each.game.name, each.coach, name, sessions, pool.luck.rolls),
                    *(pool.mean, pool.die.mean, pool.luck.p, pool.luck.direction),
                    *(pool.mix and pool.mix.p, " ".join(map(str, pool.counts))),
                ]


def _standout(throwers: Throwers, direction: Direction) -> str:
    found = throwers.standout(direction)
    if found is None or found.own.too_few:
        return ""
    name = isolated(throwers.each[found.side].coach)
    how = "against their targets" if found.by_targets else "by how high the dice fell"
    said = f"{name} was the {direction[:-1]}iest, {how}: {found.own} alone."
    among = f"Among {plural(found.throwers, 'thrower')} with fair dice,"
    if found.degree == Degree.EVEN:
        return f"{said} {among} somebody is usually this far from average."
    return f"{said} {among} somebody is this far from average {how_often(found, 'time')}."


def _die(fairness: Fairness) -> View:
    pool = fairness.pool
    tallest = max(*pool.counts, *fairness.expected)
    said = [f"{plural(fairness.rolls, 'throw')} averaged {pool.mean:.2f} (fair: {pool.die.mean})."]
    if mix := fairness.odds:
        said.append(f"Fair dice give a mix this uneven {_how_often(mix)}.")
    said += [
        f"{face.face} came up too {'often' if face.often else 'seldom'}: "
        f"{plural(face.count, 'time')} (fair: {amount(face.expected)})."
        for face in fairness.off[:_MOST_NAMED]
    ]
    return {
        "title": pool.die.title,
        "pool": pool,
        "text": " ".join(said),
        "bars": [
            (round(100 * count / tallest, 1), round(100 * due / tallest, 1))
            for count, due in zip(pool.counts, fairness.expected, strict=True)
        ],
    }


def _how_often(rarity: Rarity) -> str:
    return "most of the time" if rarity.degree == Degree.EVEN else how_often(rarity, "time")


def _pool(thrower: SeasonLuck, die: str) -> Pool | None:
    pool = thrower.luck.overall.pools.get(die)
    return pool if pool and pool.luck else None


def _link(thrower: SeasonLuck) -> tuple[str, str]:
    return coach_path(thrower.game.name, thrower.coach), clipped(thrower.coach)


def _at_most(rows: list[Any]) -> View:
    """The rows to show and how many are left out. A long table keeps its top and bottom."""
    left_out = max(len(rows) - _MOST_ROWS, 0)
    half = _MOST_ROWS // 2
    return {"rows": rows[:half] + rows[half + left_out :], "left_out": left_out}
