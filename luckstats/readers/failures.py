"""What a roll's failure would bring, as a coach knows it before the throw."""

from collections.abc import Mapping

from luckstats.games.blood_bowl import kinds
from luckstats.games.blood_bowl.kinds import team_reroll
from luckstats.model import IfFailed, Kind, Player, PlayerState, Position, Roll, Square, Turn
from luckstats.readers.activation import ActivationRolls
from luckstats.readers.timeline import Timeline


class Failures:
    def __init__(
        self, rolls: list[Roll], players: Mapping[str, Player], timeline: Timeline
    ) -> None:
        self._rolls, self._players, self._timeline = rolls, players, timeline
        self._skills_spent: set[tuple[str | None, str, int]] = set()
        """Each use of a once-a-turn reroll, as player, skill and turn."""

    def would_bring(
        self,
        kind: Kind,
        side: int,
        player: str | None,
        position: Position | None,
        action: ActivationRolls,
        *,
        reroll: bool,
    ) -> IfFailed:
        """Ask once for each judged roll, in order: a reroll may use up a skill."""
        if kind not in kinds.ENDS_THE_TURN:
            return IfFailed.PLAY_ON
        if position is None:
            return IfFailed.TURNOVER
        harmless = (
            side != position.active
            or (kind == Kind.LANDING and player != position.carrier)
            or (kind == Kind.CATCH and not reroll and action.ball_is_bouncing(side))
        )
        if harmless:
            return IfFailed.PLAY_ON
        skill = kinds.REROLL_SKILLS.get(kind, "")
        use = player, skill, self._timeline.turn
        if reroll:
            index = action.latest(kind, side, player)
            first = None if index is None else self._rolls[index]
            if skill in kinds.ONCE_A_TURN and not _took_a_team_reroll(first, position):
                self._skills_spent.add(use)
            played_on = first is not None and first.if_failed == IfFailed.PLAY_ON
            return IfFailed.PLAY_ON if played_on else IfFailed.TURNOVER
        skills = self._skills(player)
        has_skill = skill in skills and use not in self._skills_spent
        if has_skill and not (kind == Kind.DODGE and self._leaves_a_tackler(player, position)):
            return IfFailed.SKILL_REROLL
        return team_reroll(position, side, skills) or IfFailed.TURNOVER

    def _skills(self, player: str | None) -> frozenset[str]:
        known = self._players.get(player or "")
        return known.skills if known else frozenset()

    def _leaves_a_tackler(self, player: str | None, position: Position) -> bool:
        """Tackle cancels the Dodge skill. No, if the square that is being left isn't known."""
        piece, left = position.piece(player), self._last_square(player)
        if not (piece and piece.square and left) or left.steps_to(piece.square) > 1:
            return False
        return any(
            other.side != piece.side
            and other.state is PlayerState.STANDING
            and other.square is not None
            and other.square.steps_to(left) == 1
            and "tackle" in self._skills(other.player)
            for other in position.pieces
        )

    def _last_square(self, player: str | None) -> Square | None:
        """Where the player stood at the last roll, or as the turn began if that came later."""
        events = self._timeline.events
        if events and isinstance(events[-1], Turn) and events[-1].after == len(self._rolls):
            position: Position | None = events[-1].position
        else:
            position = self._rolls[-1].position if self._rolls else None
        piece = position.piece(player) if position else None
        return piece.square if piece else None


def _took_a_team_reroll(first: Roll | None, now: Position) -> bool:
    if first is None or first.position is None:
        return False
    return now.rerolls[first.side] < first.position.rerolls[first.side]
