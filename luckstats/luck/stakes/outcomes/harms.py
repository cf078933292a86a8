"""What armour and injury dice that are still to be thrown may do to a player."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from luckstats.games.blood_bowl import damage
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.explanations import CHAINSAW
from luckstats.games.blood_bowl.targets import armour_odds
from luckstats.luck.stakes.tree import Harm
from luckstats.model import ArmourOutcome, InjuryOutcome, Piece, Position

TWO_DICE = tuple(product(range(1, 7), repeat=2))
_REGENERATES = 1 / 2
_APOTHECARY_SAVES = 1 / 4
"""It works about half the time on a casualty, and is often kept for a better player."""


class HitBonus(NamedTuple):
    bonus: int = 0
    """A bonus like Mighty Blow's: for the armour roll if it is needed, or else for the injury."""
    claws: bool = False
    on_armour: int = 0
    """A bonus to the armour roll alone, like a chainsaw's."""


NO_BONUS = HitBonus()


def hit_by(hitter: Piece | None, skill: str = "mighty_blow") -> HitBonus:
    if hitter is None:
        return NO_BONUS
    bonus = hitter.skill_value(skill, 1) if skill in hitter.skills else 0
    return HitBonus(bonus, claws=skill == "mighty_blow" and "claws" in hitter.skills)


def chance_to_heal(position: Position, victim: Piece) -> float:
    """The chance that a casualty would be back in the reserves."""
    stays_out = 1 - _REGENERATES if "regeneration" in victim.skills else 1.0
    return 1 - stays_out * (1 - _APOTHECARY_SAVES * bool(position.apothecaries[victim.side]))


def armour_targets(
    armour: int, skills: frozenset[str], hit: HitBonus, edition: str
) -> tuple[int, int]:
    """The totals that break the armour with the hit's bonus, and without."""
    bare = armour - max(hit.on_armour, CHAINSAW * ("chainsaw" in skills))
    claws = hit.claws and "iron_hard_skin" not in skills
    with_it = damage.armour_target(bare, hit.bonus, claws=claws, stacks=edition == "2016")
    return with_it, damage.armour_target(bare, 0, claws=claws)


def from_a_hit(position: Position, victim: Piece, hit: HitBonus = NO_BONUS) -> Harm:
    """The harm to expect before the armour roll is thrown."""
    heals = chance_to_heal(position, victim)
    return _from_a_hit(victim.player, victim.armour, victim.skills, hit, position.edition, heals)


def from_an_injury(
    position: Position, victim: Piece, modifier: int = 0, *, doubles: bool | None = None
) -> Harm:
    """The harm to expect once armour is broken. `doubles` counts only doubles, or only the rest."""
    heals = chance_to_heal(position, victim)
    return _from_an_injury(victim.player, victim.skills, modifier, position.edition, heals, doubles)


def from_the_crowd(position: Position, victim: Piece) -> Harm:
    """The harm to expect from the crowd, for a player who has been put in the reserves."""
    return from_an_injury(position, victim)._replace(stunned=0.0, reserves=0.0)


def _breaks(target: int) -> float:
    return armour_odds(target).chance(ArmourOutcome.BROKEN)


@lru_cache(maxsize=1024)
def _from_a_hit(
    player: str, armour: int, skills: frozenset[str], hit: HitBonus, edition: str, heals: float
) -> Harm:
    with_bonus, without = armour_targets(armour, skills, hit, edition)
    clean = _breaks(without)
    barely = _breaks(with_bonus) - clean
    hard = _from_an_injury(player, skills, hit.bonus, edition, heals, None)
    soft = _from_an_injury(player, skills, 0, edition, heals, None)
    return Harm(player, *(clean * a + barely * b for a, b in zip(hard[1:], soft[1:], strict=True)))


@lru_cache(maxsize=1024)
def _from_an_injury(
    player: str,
    skills: frozenset[str],
    modifier: int,
    edition: str,
    heals: float,
    doubles: bool | None,
) -> Harm:
    stunned, knocked_out, casualty = _injuries(
        skills & damage.INJURY_SKILLS, modifier, edition, doubles
    )
    return Harm(player, stunned, casualty * heals, knocked_out, casualty * (1 - heals))


@lru_cache(maxsize=256)
def _injuries(
    table: frozenset[str], modifier: int, edition: str, doubles: bool | None
) -> list[float]:
    injuries = [
        damage.injury_outcome(a + b + modifier, table, EDITIONS[edition])
        for a, b in TWO_DICE
        if doubles in (None, a == b)
    ]
    return [injuries.count(each) / len(injuries) for each in InjuryOutcome]
