"""Which rerolls are open for a first throw. No die is thrown a third time.

`skill_for` and the others that take skills serve a typed play. `open_rerolls` asks a position.
"""

from typing import NamedTuple

from luckstats.games.blood_bowl import kinds
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.model import Action, IfFailed, Kind, Piece, Position, Square

SKILLS: dict[str, tuple[str, ...]] = {
    Kind.DODGE: ("dodge",),
    Kind.RUSH: ("sure_feet",),
    Kind.PICKUP: ("sure_hands",),
    Kind.PASS: ("pass",),
    Kind.CATCH: ("catch", "monstrous_mouth"),
}
"""The skills that reroll each kind."""
ONCE_A_TURN = frozenset({"dodge", "sure_feet", "pro"})
NEVER_REROLLED = frozenset(
    {*kinds.DAMAGE, *kinds.HURTS_ITS_SUBJECT, Kind.CASUALTY, Kind.KO_RECOVERY, Kind.HEAT}
    | {Kind.ARGUE_THE_CALL, Kind.BRIBE}
)
"""Neither a team reroll nor Pro can be used on these."""
USUAL_LONER = 4
GETS_A_REROLL = {IfFailed.SKILL_REROLL: 1.0, IfFailed.TEAM_REROLL: 1.0, IfFailed.LONER_REROLL: 0.5}
"""The chance that a coach who wants one gets it. Loner is taken at its usual 4+."""


class OpenRerolls(NamedTuple):
    """The rerolls that are available for a roll. A coach may use one of them."""

    skill: str = ""
    team: bool = False
    """Whether a team reroll is available. It throws all of a block's dice."""
    loner: int = 0
    """The roll that the team reroll needs first, if any. A failure still spends the reroll."""
    pro: int = 0
    """The roll that Pro needs, if it is open. See `pro_throws_one_die`."""
    brawler: bool = False
    """Whether Brawler is available. It throws one Both Down again."""

    @property
    def if_failed(self) -> IfFailed:
        """What a failure would bring, for a roll that can end the turn."""
        if self.skill:
            return IfFailed.SKILL_REROLL
        if self.team:
            return IfFailed.LONER_REROLL if self.loner else IfFailed.TEAM_REROLL
        return IfFailed.PRO_OR_BRAWLER if self.pro or self.brawler else IfFailed.TURNOVER


def skill_for(
    kind: str,
    skills: frozenset[str],
    used: frozenset[str] = frozenset(),
    *,
    tackled: bool = False,
    action: Action | None = None,
) -> str:
    """The skill that rerolls this kind, or "". `used`: the skills used in this turn."""
    if (kind == Kind.DODGE and tackled) or (
        kind == Kind.PICKUP and action == Action.SECURE_THE_BALL
    ):
        return ""
    for skill in SKILLS.get(kind, ()):
        if skill in skills and not (skill in ONCE_A_TURN and skill in used):
            return skill
    return ""


def one_team_reroll_a_turn(edition: str) -> bool:
    return edition == "2016"


def pro_throws_one_die(edition: str) -> bool:
    """Whether Pro rerolls one of a block's dice, rather than all of them."""
    return edition != "2016"


def brawler_works(skills: frozenset[str], *, blitz: bool) -> bool:
    return "brawler" in skills and not blitz


def team_rerolls(position: Position, side: int) -> int:
    """How many team rerolls the side can still use in this turn."""
    if side != position.active or position.reroll_spent:
        return 0
    left = max(position.rerolls[side], 0)
    return min(left, 1) if one_team_reroll_a_turn(position.edition) else left


def loner_target(piece: Piece) -> int:
    """The Loner roll that a team reroll needs first. 0 for a player without Loner."""
    return piece.skill_value("loner", USUAL_LONER) if "loner" in piece.skills else 0


def tackled(position: Position, side: int, left: Square | None) -> bool:
    """Whether an opponent with Tackle marks the square that one of `side`'s players leaves."""
    return left is not None and any(
        other.has_tackle_zone and other.square is not None and other.square.steps_to(left) == 1
        for other in position.pieces
        if other.side != side and "tackle" in other.skills
    )


def open_rerolls(
    position: Position, piece: Piece, kind: str, left: Square | None = None
) -> OpenRerolls:
    """`left` is the square that a dodge leaves, where that is not the position's `came_from`."""
    if kind in NEVER_REROLLED:
        return OpenRerolls()
    skills = piece.skills
    used = frozenset(skill for player, skill in position.skills_used if player == piece.player)
    is_tackled = (
        kind == Kind.DODGE
        and "dodge" in skills
        and tackled(position, piece.side, left or position.came_from)
    )
    team = team_rerolls(position, piece.side) > 0
    # From the 2020 rules on, Pro works only in the player's own activation.
    may_use_pro = position.edition == "2016" or (
        piece.side == position.active and position.acting in (None, piece.player)
    )
    has_pro = "pro" in skills and "pro" not in used and may_use_pro
    return OpenRerolls(
        skill=skill_for(kind, skills, used, tackled=is_tackled, action=position.action),
        team=team,
        loner=loner_target(piece) if team else 0,
        pro=EDITIONS[position.edition].pro_target if has_pro else 0,
        brawler=kind == Kind.BLOCK and brawler_works(skills, blitz=position.action == Action.BLITZ),
    )
