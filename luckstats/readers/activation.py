"""The rolls of the action in progress, so that each new roll can be linked to the ones before."""

from luckstats.games.blood_bowl import kinds, turnovers
from luckstats.model import (
    ArmourOutcome,
    Cause,
    Damage,
    Kind,
    Roll,
)


class ActivationRolls:
    """One player's activation. A log marks none, so there the whole match is one action."""

    def __init__(self, rolls: list[Roll]) -> None:
        self._rolls, self._start = rolls, len(rolls)
        self._latest: dict[tuple[str, int, str | None], int] = {}
        """The last throw by kind, side and subject. The subject None stands for anyone."""
        self._blocks: dict[tuple[int, str | None], int] = {}
        """Each block's first roll, by side and defender."""
        self.block: int | None = None
        """The first roll of the block that is being settled."""
        self.sending_off: tuple[int, int | None] | None = None
        """The side that has lost a player to the referee, and the double that did it."""
        self.excused: set[int] = set()
        """The failed rolls that a skill made good."""

    @property
    def rolls(self) -> list[Roll]:
        return self._rolls[self._start :]

    def add(self, roll: Roll) -> None:
        if roll.odds is None:
            return
        subject = roll.opponent if roll.kind in kinds.DAMAGE else roll.player
        self._latest[roll.kind, roll.side, subject] = roll.index
        self._latest[roll.kind, roll.side, None] = roll.index
        if roll.kind == Kind.BLOCK and not roll.reroll:
            self.block = self._blocks[roll.side, roll.opponent] = roll.index

    def latest(self, kind: str, side: int, subject: str | None) -> int | None:
        """The index of the last roll of this kind by `subject`, or for damage, against them."""
        return self._latest.get((kind, side, subject))

    def block_on(self, side: int, defender: str | None) -> int | None:
        return self._blocks.get((side, defender))

    def damage(
        self, kind: Kind, side: int | None, victim: str | None, cause: Cause, reroll: bool
    ) -> Damage:
        """What a damage roll follows from. A reroll and an injury carry on from the roll before."""
        if side is None:
            return Damage(cause=cause)
        if reroll and (first := self.latest(kind, side, victim)) is not None:
            detail = self._rolls[first].detail
            if isinstance(detail, Damage):
                return detail
        armour = None
        if kind == Kind.INJURY and cause not in (Cause.CROWD, Cause.OFF_THE_PITCH):
            armour = self.broken_armour(side, victim)
        if armour and armour.cause in (Cause.FALL, Cause.FAILED_BLOCK):
            cause, source = armour.cause, armour.source
        else:
            cause, source = self.origin(side, victim, cause)
        return Damage(cause=cause, source=source, armour=armour.index if armour else None)

    def broken_armour(self, side: int, victim: str | None) -> Roll | None:
        """The armour roll that an injury to this victim follows."""
        armour = self.latest(Kind.ARMOUR, side, victim)
        if armour is None or self._rolls[armour].outcome != ArmourOutcome.BROKEN:
            return None
        injury = self.latest(Kind.INJURY, side, victim)
        return self._rolls[armour] if injury is None or injury < armour else None

    def origin(self, side: int, victim: str | None, cause: Cause) -> tuple[Cause, int | None]:
        """Why `side` is rolling for damage, and the roll that led to it.

        A reader gives the cause where its format states one. A player's own fall shows in the
        rolls themselves.
        """
        if cause in (Cause.BLOCK, Cause.CROWD):
            own_block = self.block_on(1 - side, victim)
            if victim is not None and own_block is not None and own_block == self.block:
                return Cause.TEAM_MATE, own_block
            return cause, self.block_on(side, victim)
        if cause in (Cause.UNKNOWN, Cause.FALL, Cause.FAILED_BLOCK) and (
            fall := self._fall(1 - side, victim)
        ):
            return (Cause.FAILED_BLOCK if fall.faces else Cause.FALL), fall.index
        return cause, None

    def ball_is_loose(self, side: int) -> bool:
        """Whether a catch now would be of a ball that is already lost or knocked loose."""
        return self.block is not None or any(
            roll.kind in kinds.ENDS_THE_TURN and roll.index not in self.excused
            for roll in turnovers.standing_failures(self.rolls, side)
        )

    def double(self, side: int) -> int | None:
        """The index of the double that the referee saw in this action's foul, if any."""
        rolls = self.rolls
        replaced = {roll.replaces for roll in rolls}
        doubles = [
            roll
            for roll in filter(turnovers.is_a_fouls_double, rolls)
            if roll.side == side and roll.index not in replaced
        ]
        seen = [*filter(turnovers.is_spotted, doubles)] or doubles  # a league may mute Sneaky Git
        return seen[0].index if seen else None

    def _fall(self, side: int, player: str | None) -> Roll | None:
        """The player's last move or block, if it put them on the ground and no armour followed."""
        tries = [self.latest(kind, side, player) for kind in (*kinds.MOVES, Kind.BLOCK)]
        last = max((index for index in tries if index is not None), default=None)
        if last is None or not self._failed(last):
            return None
        hurt = self.latest(Kind.ARMOUR, 1 - side, player)
        if hurt is not None and hurt > last:
            return None
        if not self._rolls[last].faces:
            return self._rolls[last]
        if self.block is not None and self.block <= last:  # it is the block being settled
            return self._rolls[self.block]
        return None

    def _failed(self, index: int) -> bool:
        roll = self._rolls[index]
        if roll.kind == Kind.BLOCK:
            return self.block is not None and turnovers.has_failed(self._rolls[self.block])
        return index not in self.excused and turnovers.has_failed(roll)
