"""The score that a pack's rolls add up to, and what its reader should know about them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from luckstats.games.bonuses import Bonuses
from luckstats.games.charts import ChartEntry
from luckstats.games.packs import Pack
from luckstats.model import ChartThrow, Match, Roll
from luckstats.wording import plural

_STATED_SCORE_WINS = "A score that the log states comes first."
_MOST_LISTED = 5
_REROLL_REACH = 8
"""How far back a replaced throw is looked for, past its follow-ups."""


class Scoreboard:
    def __init__(
        self, pack: Pack, rolls: Sequence[Roll], stated: Mapping[int, int] | None = None
    ) -> None:
        """`stated` has, by a roll's index, the points that the log's own words give it."""
        self.points: Counter[int] = Counter()
        """The points scored, by side."""
        self._unknown: Counter[str] = Counter()
        self._assumptions: Counter[tuple[str, str]] = Counter()
        kept = _without_rerolled(rolls)
        self._unknown += _missing_follow_ups(pack, kept)
        for roll in kept:
            if stated and roll.index in stated:
                self.points[roll.side] += stated[roll.index]
            elif pack.charts[roll.kind].gives_points and (line := self._line(pack, roll)):
                self.points[1 - roll.side if line.points_for_opponent else roll.side] += line.points
                if line.points_unless:
                    self._assumptions[roll.kind, f"as scoring, unless {line.points_unless}"] += 1

    @property
    def is_known(self) -> bool:
        """False if a throw that could have scored lacks what would tell."""
        return not self._unknown

    @property
    def notices(self) -> list[str]:
        if self._unknown:
            kinds = " and ".join(_throws(count, kind) for kind, count in self._unknown.items())
            return [
                f"No score is worked out, since the log does not tell what came of {kinds}. "
                "Such a throw needs a row with its target."
            ]
        return [
            f"The score takes {_throws(count, kind)} {how}. {_STATED_SCORE_WINS}"
            for (kind, how), count in self._assumptions.items()
        ]

    def _line(self, pack: Pack, roll: Roll) -> ChartEntry | None:
        if line := pack.line_of(roll):
            return line
        chart = pack.chart_of(roll)
        if not chart.usual:
            self._unknown[roll.kind] += 1
            return None
        usual = " and ".join(f"{name} {value}" for name, value in chart.usual)
        self._assumptions[roll.kind, f"to have the usual {usual}"] += 1
        return chart.line(roll.dice + roll.opposing_dice, _modifier(roll), chart.usual, roll.total)


def with_points(match: Match, pack: Pack) -> Match:
    """The match, with a score worked out for each side whose score the log does not state."""
    if not pack.keeps_score or all(side.score is not None for side in match.sides):
        return match
    board = Scoreboard(pack, match.rolls)
    sides = tuple(
        replace(side, score=board.points[at]) if side.score is None and board.is_known else side
        for at, side in enumerate(match.sides)
    )
    return replace(match, sides=sides, notices=(*dict.fromkeys([*match.notices, *board.notices]),))


def forgotten_bonuses(pack: Pack, rolls: Sequence[Roll]) -> list[str]:
    """A notice, if throws that earned a bonus have no modifier. Any modifier may include it."""
    if not any(line.bonus for chart in pack.charts.values() for line in chart.lines):
        return []
    bonuses, forgotten = Bonuses(pack), []
    for roll in rolls:
        due = bonuses.pending(roll.kind, roll.side, reroll=roll.reroll)
        if due and not _modifier(roll):
            forgotten.append(f"roll {roll.index + 1} ({roll.kind.replace('_', ' ')}, {due:+})")
        bonuses.add(roll)
    if not forgotten:
        return []
    more = f" and {len(forgotten) - _MOST_LISTED} more" if len(forgotten) > _MOST_LISTED else ""
    return [
        "A bonus from an earlier throw seems to be missing from the modifier of "
        f"{', '.join(forgotten[:_MOST_LISTED])}{more}. The log is scored as written."
    ]


def _missing_follow_ups(pack: Pack, rolls: Sequence[Roll]) -> Counter[str]:
    """Follow-ups that could score, and that a log may leave out for want of their odds.

    Any other may have been declined, as a field goal can be. The last roll's may be still to come.
    """
    called = Counter(line.then for line in map(pack.line_of, rolls[:-1]) if line and line.then)
    missing = called - Counter(roll.kind for roll in rolls)
    return Counter(
        {
            name: missing[name]
            for name, chart in pack.charts.items()
            if missing[name] and chart.gives_points and chart.parameters and not chart.usual
        }
    )


def _without_rerolled(rolls: Sequence[Roll]) -> list[Roll]:
    """The rolls without those that a reroll undid: the replaced throw and its follow-ups."""
    kept: list[Roll] = []
    for roll in rolls:
        if roll.reroll:
            _undo(kept, roll)
        kept.append(roll)
    return kept


def _undo(kept: list[Roll], reroll: Roll) -> None:
    recent = range(len(kept))[::-1][:_REROLL_REACH]
    alike = [at for at in recent if kept[at].kind == reroll.kind]
    if alike and kept[alike[0]].side == reroll.side:
        del kept[alike[0] :]
    elif reroll.replaces is not None:  # another side has thrown on the chart in between
        for at in alike:
            if kept[at].index == reroll.replaces:
                del kept[at]


def _modifier(roll: Roll) -> int:
    return roll.detail.modifier if isinstance(roll.detail, ChartThrow) else 0


def _throws(count: int, kind: str) -> str:
    return plural(count, f"{kind.replace('_', ' ')} throw")
