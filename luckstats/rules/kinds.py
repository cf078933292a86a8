"""Blood Bowl's kinds of roll, under the names that every format shares."""

HURTS_ITS_SUBJECT = frozenset({"bomb_hit", "bomb_explodes", "fireball", "lightning", "zap"})
"""A pass is bad for the player rolled for, so the die is the opposing side's."""

CHECKS = HURTS_ITS_SUBJECT | frozenset(
    """
    dodge rush pickup pass catch interception leap jump_up stand_up ko_recovery
    loner pro bribe argue_the_call mascot team_captain
    bone_head really_stupid wild_animal unchannelled_fury animal_savagery take_root blood_lust
    animosity foul_appearance dauntless tentacles shadowing hypnotic_gaze regeneration
    throw_team_mate landing always_hungry escape_being_eaten safe_throw
    chainsaw projectile_vomit breathe_fire weeping_dagger pick_me_up steady_footing getting_even
    baleful_hex look_into_my_eyes all_you_can_eat catch_of_the_day chomp saboteur heat
    """.split()
)
"""One d6 against a target."""

POOLED = frozenset(
    """
    kickoff deviation throw_in roll_off referee pitch_invasion casualty ball_and_chain
    tentacles_escape shadowing_escape old_pro stalling master_chef other
    """.split()
)
"""Dice with no target, or none that one die decides. They count in the d6 pool alone."""

ALL = CHECKS | POOLED | {"armour", "injury", "block"}

REROLL_REACH = 4
"""How far back a reroll's first throw can be: Loner and Pro dice come between."""

ENDS_THE_TURN = frozenset({"dodge", "rush", "pickup", "leap", "pass", "catch", "landing", "block"})
"""Kinds whose failure can be a turnover."""
