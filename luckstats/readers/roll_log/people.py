"""Who is who in a log."""

from dataclasses import replace

from luckstats.model import SIDE_NAMES, Player, Side
from luckstats.readers.roll_log import specification as spec
from luckstats.readers.roll_log.cells import CellError, Row
from luckstats.wording import key, name_key, suggestion


class People:
    def __init__(self) -> None:
        self.players: dict[str, Player] = {}
        self._sides: dict[int, Side] = {}

    @property
    def sides(self) -> tuple[Side, ...]:
        """A log that names only an away side still has a home one."""
        count = max(self._sides, default=-1) + 1
        return tuple(self._sides.get(side, Side(coach="")) for side in range(count))

    def side_of(self, row: Row) -> int:
        coach = row.name("coach")
        side = self._stated_side(row, coach) if row["side"] else self._side_by_coach(row, coach)
        known = self._sides.setdefault(side, Side(coach=coach))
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
        found = [
            side for side, known in self._sides.items() if name_key(known.coach) == name_key(coach)
        ]
        return found[0] if len(found) == 1 else None

    def player(self, name: str, side: int) -> str | None:
        if not name:
            return None
        player = f"{side}:{name_key(name)}"
        if player not in self.players:
            self.players[player] = Player(id=player, side=side, name=name)
        return player

    def _stated_side(self, row: Row, coach: str) -> int:
        side = spec.SIDES.get(key(row["side"]))
        if side is None:
            raise row.error("side", "is neither home nor away")
        known = self._sides.get(side)
        if known and coach and name_key(known.coach) != name_key(coach):
            raise row.error("coach", f'is not the {SIDE_NAMES[side]} coach, "{known.coach}"')
        return side

    def _side_by_coach(self, row: Row, coach: str) -> int:
        if not coach:
            raise CellError("coach", "no coach is named")
        if (side := self.side_named(coach)) is not None:
            return side
        if len(self._sides) < 2:
            return min({0, 1} - self._sides.keys())
        names = [known.coach for known in self.sides]
        both = f'"{names[0]}" and "{names[1]}"'
        hint = suggestion(coach, names)
        if not hint and suggestion(names[1], names[:1], cutoff=0.75):
            hint = "; is one of those two a slip for the other?"
        raise row.error("coach", f"is a third coach, after {both}{hint}")
