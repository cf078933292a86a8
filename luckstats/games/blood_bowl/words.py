"""The words that coaches type for rolls, block faces and skills, in a log or in a play."""

FOUL = "foul"
"""A foul's armour roll."""

KIND_WORDS = {
    "rush": "gfi, go for it, going for it, rushing",
    "armour": "armor, av, armour roll, armor roll, armour break, armor break",
    FOUL: "fouling, foul armour, foul armor",
    "injury": "inj, injury roll",
    "pickup": "picking up",
    "pass": "passing, throw, hail mary",
    "catch": "catching, hand off, hand over",
    "dodge": "dodging",
    "block": "blocking, blitz, block dice, 1d block, 2d block, 3d block",
    "ko_recovery": "ko, wake up, recovery, ko roll, knockout recovery",
    "interception": "intercept, interference",
    "leap": "jump",
    "regeneration": "regen",
    "argue_the_call": "argue",
    "throw_team_mate": "ttm",
    "landing": "right stuff",
    "unchannelled_fury": "unchanneled fury",
    "lightning": "thunderbolt",
    "kickoff": "kickoff table",
    "casualty": "cas, casualty roll, lasting injury",
    "other": "d6, weather",
}

FACE_WORDS = {
    "skull": "skull, skulls, attacker down, player down, ad",
    "both_down": "both down, both downs, both, bd",
    "push": "push, pushes, pushed, push back, pushed back, arrow",
    "stumble": "stumble, stumbles, defender stumbles, defender stumble, ds",
    "pow": "pow, pows, defender down, dd",
}

SKILLS = """accurate always_hungry animal_savagery animosity arm_bar ball_and_chain big_hand block
    blood_lust bombardier bone_head brawler break_tackle breathe_fire bullseye cannoneer catch
    chainsaw claws cloud_burster dauntless decay defensive dirty_player disturbing_presence
    diving_catch diving_tackle dodge dump_off extra_arms eye_gouge fend foul_appearance frenzy
    fumblerooskie give_and_go grab guard hail_mary_pass hatred hit_and_run horns hypnotic_gaze
    iron_hard_skin juggernaut jump_up kick kick_off_return leader leap lethal_flight lone_fouler
    loner mighty_blow monstrous_mouth multiple_block nerves_of_steel no_hands on_the_ball pass
    pile_driver piling_on pogo_stick prehensile_tail pro projectile_vomit punt put_the_boot_in
    quick_foul really_stupid regeneration right_stuff running_pass saboteur safe_pair_of_hands
    safe_pass safe_throw secret_weapon shadowing sidestep sneaky_git sprint stab stand_firm
    steady_footing strip_ball strong_arm stunty sure_feet sure_hands swoop tackle take_root taunt
    tentacles thick_skull throw_team_mate titchy two_heads unchannelled_fury very_long_legs
    violent_innovator wild_animal wrestle""".split()
SKILL_WORDS = {
    "sure_feet": "sf",
    "sure_hands": "sh",
    "mighty_blow": "mb",
    "claws": "claw",
    "pogo_stick": "pogo",
}
