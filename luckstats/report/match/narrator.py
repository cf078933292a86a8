"""Puts a match's rolls into words, with their players' names."""

from luckstats.model import Cause, Damage, Match, Roll
from luckstats.report import sentences

_CAUSES = {
    Cause.UNKNOWN: "cause not recorded",
    Cause.BLOCK: "after a block",
    Cause.CROWD: "after a push into the crowd",
    Cause.FOUL: "from a foul",
    Cause.FAILED_BLOCK: "after their own block went wrong",
    Cause.FALL: "after a fall",
    Cause.OFF_THE_PITCH: "after going into the crowd",
    Cause.WEAPON: "from a weapon",
    Cause.SPELL: "from a spell",
    Cause.THROWN_PLAYER: "after a thrown player landed",
    Cause.TEAM_MATE: "at the hands of a team-mate",
    Cause.FANS: "after a missile from the stands",
}


class Narrator:
    def __init__(self, match: Match) -> None:
        self.match = match
        self._names: dict[str | None, str] = {
            player.id: sentences.player_name(player) for player in match.players
        }

    def name(self, player: str | None, otherwise: str = "") -> str:
        return self._names.get(player, otherwise)

    def coach(self, side: int) -> str:
        return sentences.coach_name(self.match, side)

    def when(self, roll: Roll) -> str:
        return sentences.when(roll, self.match.system)

    def cause(self, roll: Roll) -> str:
        """What led to an armour or injury roll, such as "after a failed dodge"."""
        if not isinstance(roll.detail, Damage):
            return ""
        if roll.cause == Cause.FALL and roll.source is not None:
            return f"after a failed {sentences.kind_name(self.match.rolls[roll.source].kind)}"
        return _CAUSES[roll.cause]

    def who(self, roll: Roll) -> str:
        """The players concerned, and for damage its cause."""
        player, opponent = self.name(roll.player), self.name(roll.opponent)
        if roll.cause in (Cause.FALL, Cause.FAILED_BLOCK) or not player:
            cast = opponent and f"on {opponent}"
        else:
            cast = f"{player} against {opponent}" if opponent else player
        return ", ".join(filter(None, (cast, self.cause(roll))))

    def describe(self, roll: Roll) -> str:
        place = ", ".join(filter(None, (self.when(roll), self.who(roll))))
        thrown = f"{'rerolled' if roll.reroll else 'rolled'} {sentences.dice_text(roll)}"
        throw = f"{sentences.roll_name(roll)}, {thrown}, {sentences.outcome_text(roll)}"
        return f"{place}: {throw}" if place else throw
