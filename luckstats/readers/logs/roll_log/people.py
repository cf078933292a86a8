"""A log's coaches and players, and which side each row belongs to."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from luckstats.model import HOME, SIDE_NAMES, Player, Side
from luckstats.readers.logs.roll_log import specification as spec
from luckstats.readers.logs.roll_log.cells import CellError, Row
from luckstats.wording import is_slip, key, name_key, plural, suggestion

_MOST_MISSPELLINGS = 10


class People:
    def __init__(self, rows: Iterable[Row], seats: int = 2) -> None:
        """`rows` are all of the log's: whether it is a solo game decides how each is read."""
        self._seats = seats
        self._sides_by_name: dict[str, list[int]] = {}
        self.players: dict[str, Player] = {}
        self._sides: dict[int, Side] = {}
        spellings: dict[str, str] = {}
        uses: Counter[str] = Counter()
        sides_stated = False
        for row in rows:
            sides_stated = sides_stated or _states_side(row)
            if coach := row.name("coach"):
                uses[spellings.setdefault(name_key(coach), coach)] += 1
        self._only_coach = "" if sides_stated else _only_coach(uses)
        self.solo = not sides_stated and (bool(self._only_coach) or not uses)
        self.notices = [
            f'"{slip[:40]}", on {plural(count, "row")}, is taken as a slip for '
            f'"{self._only_coach[:40]}". If they are two coaches, add a side column.'
            for slip, count in uses.items()
            if self._only_coach not in ("", slip)
        ]

    @property
    def sides(self) -> tuple[Side, ...]:
        """A log that names only an away side still has a home one."""
        count = max(self._sides, default=-1) + 1
        return tuple(self._sides.get(side, Side(coach="")) for side in range(count))

    def side_of(self, row: Row) -> int:
        coach = row.name("coach") and (self._only_coach or row.name("coach"))
        side = self._stated_side(row, coach) if row["side"] else self._side_by_coach(row, coach)
        if side not in self._sides:
            self._sides[side] = Side(coach=coach)
            self._sides_by_name.setdefault(name_key(coach), []).append(side)
        known = self._sides[side]
        if row["team"] or row["race"] or row["final_score"] or row["computer"]:
            score = row.number("final_score", 0, 2**32)
            self._sides[side] = replace(
                known,
                team=known.team or row.name("team"),
                race=known.race or row.name("race"),
                score=known.score if score is None else score,
                computer=known.computer or row.flag("computer"),
            )
        return side

    def side_named(self, coach: str) -> int | None:
        found = self._sides_by_name.get(name_key(coach), [])
        return found[0] if len(found) == 1 else None

    def knows(self, name: str, side: int) -> bool:
        return _player_id(name, side) in self.players

    def player(self, name: str, side: int) -> str | None:
        if not name:
            return None
        player = _player_id(name, side)
        if player not in self.players:
            self.players[player] = Player(id=player, side=side, name=name)
        return player

    def _stated_side(self, row: Row, coach: str) -> int:
        side = spec.SIDES.get(key(row["side"]))
        if side is None and self._seats > 2:
            side = (row.number("side", 1, self._seats) or 0) - 1
        if side is None or side < 0:
            raise row.error("side", "is neither home nor away")
        known = self._sides.get(side)
        if known and coach and name_key(known.coach) != name_key(coach):
            whose = f"the {SIDE_NAMES[side]} coach" if side < 2 else f"thrower {side + 1}"
            raise row.error("coach", f'is not {whose}, "{known.coach}"')
        return side

    def _side_by_coach(self, row: Row, coach: str) -> int:
        if not coach:
            raise CellError("coach", "no coach is named")
        if (side := self.side_named(coach)) is not None:
            return side
        if len(self._sides) < self._seats:
            return min(set(range(self._seats)) - self._sides.keys())
        if self._seats > 2:
            raise row.error("coach", f"is one thrower too many; a log can have {self._seats}")
        names = [known.coach for known in self.sides]
        both = f'"{names[0]}" and "{names[1]}"'
        hint = suggestion(coach, names)
        if not hint and suggestion(names[1], names[:1], cutoff=0.75):
            hint = "; is one of those two a slip for the other?"
        raise row.error("coach", f"is a third coach, after {both}{hint}")


def _states_side(row: Row) -> bool:
    """Whether the row states its side. "home" counts only if `rolls` or the logger wrote it."""
    if row.has(spec.SOURCE_COLUMN):  # a table's headings are not slips for one another
        return True
    written_by_us = row.has("not_counted") or row.has("uncounted")
    return bool(row["side"]) and (written_by_us or spec.SIDES.get(key(row["side"])) != HOME)


def _player_id(name: str, side: int) -> str:
    return f"{side}:{name_key(name)}"


def _only_coach(uses: Counter[str]) -> str:
    """The coach of a solo log, in which any other name is a misspelling. Empty for two coaches."""
    if not uses:
        return ""
    (usual, rows), *others = uses.most_common()
    if len(others) <= _MOST_MISSPELLINGS and all(
        _is_misspelling(other, count, usual, rows) for other, count in others
    ):
        return usual
    return ""


def _is_misspelling(name: str, uses: int, usual: str, usual_uses: int) -> bool:
    """Two coaches throw about as often as each other, and a typo is rare."""
    typed, meant = key(name), key(usual)
    if _labels(name) != _labels(usual) or not (typed == meant or is_slip(typed, meant)):
        return False
    if uses > max(2, usual_uses // 5):
        return False
    if sorted(typed) == sorted(meant):
        return uses == 1 or usual_uses >= 2 * uses
    # One letter is all that tells Tom from Tim, or Dan from Dana.
    short = min(len(typed), len(meant)) < 4 or len(typed) == len(meant) == 4
    return usual_uses >= (5 if short else 2) * uses


def _labels(name: str) -> list[str]:
    """What tells "Coach A" from "Coach B", or "Player 1" from "Player 2"."""
    return re.findall(r"\d+|\b\w\b|(?<=[a-z])[A-Z]\b", name.replace("_", " "))
