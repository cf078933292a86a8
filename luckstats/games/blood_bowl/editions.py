"""Where Blood Bowl's rule sets differ in a way that changes odds."""

from dataclasses import dataclass

from luckstats.model import Flight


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
    """Whether Mighty Blow and Claws count for an attacker who goes down too."""
    claws_displace_bonus: bool
    """Whether Claws replace Mighty Blow even when it is better, where the two don't stack."""
    pro_target: int
    break_tackle: tuple[int, int, int] | None
    """The dodge bonus for strength up to 3, 4, and 5 up. None: strength replaces agility."""
    agility_table: bool
    """Whether more agility is better, and passes are thrown with it."""
    cancel_stunty: tuple[str, ...]
    """With one of these skills, a Stunty player dodges like anyone else."""
    most_tails: int
    """How many Prehensile Tails count against one dodge."""
    leaps_are_marked: bool
    """Whether tackle zones count against a leap."""
    ease_a_leap: tuple[str, ...]
    """Skills that take 1 off a leap's modifiers, but never the last one."""
    harder_catches: tuple[Flight, ...]
    throw_in_counts_the_edge: bool
    """Whether the square that the ball left from is the first of a throw-in's 2d6."""
    ruler_reaches_13_by_2: bool
    horns_before_dauntless: bool
    multiple_block_weakens: bool
    """True: the attacker loses 2 strength, and the targets don't assist. False: each gains 2."""
    assists_against_a_team_mate: bool
    sudden_death: bool
    """Whether overtime ends at its first touchdown."""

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
            agility_table=True,
            cancel_stunty=("secret_weapon", "swoop"),
            most_tails=8,
            leaps_are_marked=False,
            ease_a_leap=(),
            harder_catches=(),
            throw_in_counts_the_edge=True,
            ruler_reaches_13_by_2=False,
            horns_before_dauntless=True,
            multiple_block_weakens=False,
            assists_against_a_team_mate=True,
            sudden_death=True,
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
            agility_table=False,
            cancel_stunty=("bombardier", "chainsaw", "swoop"),
            most_tails=1,
            leaps_are_marked=True,
            ease_a_leap=("very_long_legs", "leap"),
            harder_catches=(Flight.KICK, Flight.STRAY_PASS, Flight.BOUNCE, Flight.THROW_IN),
            throw_in_counts_the_edge=False,
            ruler_reaches_13_by_2=True,
            horns_before_dauntless=True,
            multiple_block_weakens=True,
            assists_against_a_team_mate=False,
            sudden_death=False,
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
            agility_table=False,
            cancel_stunty=(),
            most_tails=1,
            leaps_are_marked=True,
            ease_a_leap=("leap",),
            harder_catches=(Flight.BOUNCE, Flight.THROW_IN),
            throw_in_counts_the_edge=True,
            ruler_reaches_13_by_2=True,
            horns_before_dauntless=False,
            multiple_block_weakens=True,
            assists_against_a_team_mate=False,
            sudden_death=False,
        ),
    )
}
