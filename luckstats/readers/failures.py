"""What a roll's failure would bring, as a coach knows it before the throw."""

from luckstats.model import IfFailed, Kind, Player, Position, Roll
from luckstats.readers.action import Action
from luckstats.rules import kinds


class Failures:
    def __init__(self, rolls: list[Roll]) -> None:
        self._rolls = rolls
        self._skills_spent: set[tuple[str | None, str, int]] = set()
        """Each use of a once-a-turn reroll, as player, skill and turn."""

    def would_bring(
        self,
        kind: Kind,
        side: int,
        player: Player | None,
        *,
        reroll: bool,
        turn: int,
        position: Position | None,
        action: Action,
    ) -> IfFailed:
        """Ask once for each judged roll, in order: a reroll may use up a skill."""
        if kind not in kinds.ENDS_THE_TURN:
            return IfFailed.PLAY_ON
        if position is None:
            return IfFailed.TURNOVER
        who, skills = (player.id, player.skills) if player else (None, frozenset())
        harmless = (
            side != position.active
            or (kind == Kind.LANDING and who != position.carrier)
            or (kind == Kind.CATCH and not reroll and action.ball_is_bouncing(side))
        )
        if harmless:
            return IfFailed.PLAY_ON
        skill = kinds.REROLL_SKILLS.get(kind, "")
        use = who, skill, turn
        if reroll:
            if skill in kinds.ONCE_A_TURN:
                self._skills_spent.add(use)
            first = action.latest(kind, side, who)
            played_on = first is not None and self._rolls[first].if_failed == IfFailed.PLAY_ON
            return IfFailed.PLAY_ON if played_on else IfFailed.TURNOVER
        if skill in skills and use not in self._skills_spent:
            return IfFailed.SKILL_REROLL
        if position.rerolls[side] > 0 and not position.reroll_spent:
            return IfFailed.LONER_REROLL if "loner" in skills else IfFailed.TEAM_REROLL
        return IfFailed.TURNOVER
