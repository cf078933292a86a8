"""Where Blood Bowl's rule sets differ in a way that changes odds."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Edition:
    name: str
    armour_margin: int
    """How far the dice must pass the armour value printed for a player."""
    stunty_thick_skull_ko: int
    """The one injury total that knocks out a player with both skills."""
    defender_hits_back: bool
    """Whether a defender's Mighty Blow and Claws count against an attacker who falls."""
    falling_attacker_hits: bool
    """Whether they count for an attacker who goes down too."""
    claws_displace_bonus: bool
    """Where the two don't stack: whether Claws shut Mighty Blow out even when it is better."""
    pro_target: int
    break_tackle: tuple[int, int, int] | None
    """The dodge bonus for strength up to 3, 4, and 5 up. None: strength replaces agility."""

    def break_tackle_bonus(self, strength: int, agility: int) -> int:
        if self.break_tackle is None:
            return max(min(strength, 6) - min(agility, 6), 0)
        return self.break_tackle[min(max(strength, 3), 5) - 3]


EDITIONS = {
    edition.name: edition
    for edition in (
        Edition(
            name="2016",
            armour_margin=1,
            stunty_thick_skull_ko=7,
            defender_hits_back=True,
            falling_attacker_hits=True,
            claws_displace_bonus=True,
            pro_target=4,
            break_tackle=None,
        ),
        Edition(
            name="2020",
            armour_margin=0,
            stunty_thick_skull_ko=8,
            defender_hits_back=False,
            falling_attacker_hits=False,
            claws_displace_bonus=False,
            pro_target=3,
            break_tackle=(1, 1, 2),
        ),
        Edition(
            name="2025",
            armour_margin=0,
            stunty_thick_skull_ko=8,
            defender_hits_back=True,
            falling_attacker_hits=True,
            claws_displace_bonus=False,
            pro_target=3,
            break_tackle=(1, 2, 3),
        ),
    )
}
