"""The bonuses that a pack's outcomes give to later throws."""

from typing import NamedTuple

from luckstats.games.packs import Pack
from luckstats.model import Roll


class _Waiting(NamedTuple):
    side: int
    amount: int
    charts: tuple[str, ...]
    for_follow_up: bool


class Bonuses:
    """The bonuses that are still to be used. Give `add` each roll in turn."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._waiting: list[_Waiting] = []
        self._before: dict[tuple[str, int], list[_Waiting]] = {}
        """The bonuses before each chart and side's last throw, which a reroll uses again."""

    def pending(self, chart: str, side: int, *, reroll: bool = False) -> int:
        """The bonus for the side's next throw on this chart, less the opponent's in a contest."""
        return sum(
            bonus.amount if bonus.side == side else -bonus.amount
            for bonus in self._waiting_at(chart, side, reroll)
            if self._is_for(bonus, chart, side)
        )

    def add(self, roll: Roll) -> None:
        before = self._waiting_at(roll.kind, roll.side, roll.reroll)
        self._before[roll.kind, roll.side] = before
        line = self._pack.line_of(roll)
        moved_on = bool(line and line.then)
        self._waiting = [
            bonus
            for bonus in before
            if not self._is_for(bonus, roll.kind, roll.side)
            and not (moved_on and bonus.for_follow_up)
        ]
        if line and (given := line.bonus):
            side = 1 - roll.side if given.for_opponent else roll.side
            self._wait(_Waiting(side, given.amount, given.charts, line.then in given.charts))

    def _wait(self, new: _Waiting) -> None:
        """Like bonuses are added up, so that the list stays short however long the log is."""
        for at, bonus in enumerate(self._waiting):
            if bonus._replace(amount=new.amount) == new:
                self._waiting[at] = new._replace(amount=bonus.amount + new.amount)
                return
        self._waiting.append(new)

    def _waiting_at(self, chart: str, side: int, reroll: bool) -> list[_Waiting]:
        return self._before.get((chart, side), self._waiting) if reroll else self._waiting

    def _is_for(self, bonus: _Waiting, chart: str, side: int) -> bool:
        if chart not in bonus.charts:
            return False
        return bonus.side == side or self._pack.charts[chart].read == "contest"
