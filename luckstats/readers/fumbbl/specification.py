"""FUMBBL's names and codes."""

CHECKS = {
    "dodgeRoll": "dodge", "goForItRoll": "rush", "pickUpRoll": "pickup", "catchRoll": "catch",
    "passRoll": "pass", "bloodLustRoll": "blood_lust", "foulAppearanceRoll": "foul_appearance",
    "leapRoll": "leap", "jumpRoll": "leap", "dauntlessRoll": "dauntless",
    "hypnoticGazeRoll": "hypnotic_gaze", "regenerationRoll": "regeneration",
    "chainsawRoll": "chainsaw", "interceptionRoll": "interception",
    "throwTeamMateRoll": "throw_team_mate", "rightStuffRoll": "landing", "jumpUpRoll": "jump_up",
    "alwaysHungryRoll": "always_hungry", "escapeRoll": "escape_being_eaten",
    "animosityRoll": "animosity", "safeThrowRoll": "safe_throw",
    "weepingDaggerRoll": "weeping_dagger", "projectileVomit": "projectile_vomit",
    "steadyFootingRoll": "steady_footing", "gettingEvenRoll": "getting_even",
    "breatheFire": "breathe_fire", "balefulHex": "baleful_hex",
    "lookIntoMyEyesRoll": "look_into_my_eyes", "allYouCanEat": "all_you_can_eat",
    "catchOfTheDay": "catch_of_the_day", "chompRoll": "chomp", "saboteurRoll": "saboteur",
    "mascotUsed": "mascot", "teamCaptainRoll": "team_captain",
}  # fmt: skip
"""Reports of one d6 whose `minimumRoll` is its target."""

FIXED_TARGETS = {"bribesRoll": ("bribe", 2), "pickMeUp": ("pick_me_up", 5)}
SPELLS = {"bomb": ("bomb_hit", 4), "fireball": ("fireball", 4), "lightning": ("lightning", 2)}
ROLL_OFFS = frozenset(
    {
        "extraReRoll",
        "cheeringFans",
        "kickoffThrowARock",
        "kickoffOfficiousRef",
        "kickoffPitchInvasion",
    }
)
LEFT_OUT = frozenset(
    """
    weather kickoffRiot spectators fanFactor prayerRoll winningsRoll fanFactorRoll dedicatedFans
    defectingPlayers scatterBall solidDefenceRoll quickSnapRoll blitzRoll riotousRookies
    swarmingPlayersRoll dwarfenWisdomRoll
    """.split()
)
"""Nobody's dice, and dice that are not six-sided."""

REPEATS_THE_DIE = frozenset({"addStrengthToRoll", "grantCatchBonus"})
"""Uses of a star's skill after which the same die is reported again."""

BLOCK_FACES = {1: "skull", 2: "both_down", 3: "push", 4: "push", 5: "stumble", 6: "pow"}
CHOSEN_FACES = {
    "SKULL": "skull", "BOTH DOWN": "both_down", "PUSHBACK": "push", "POW/PUSH": "stumble",
    "POW": "pow",
}  # fmt: skip
ENDS_A_BLOCK = frozenset({"block", "playerAction", "turnEnd"})

INJURY_STATES = {4: "stunned", 5: "ko", 6: "casualty", 7: "casualty", 8: "casualty"}
ARMOUR_MODIFIERS = {"Chainsaw": 3, "Foul": 1, "Stakes": 1}
"""Those always listed, beside assists."""
ONE_OFF_BONUSES = frozenset({"Arm Bar", "Bomb", "Fireball", "Lightning"})
"""+1 on the armour roll if the bare dice fail, otherwise on the injury roll."""
SKILL_BONUSES = {"Mighty Blow": "mighty_blow", "Dirty Player": "dirty_player"}
SKILL_SPELLINGS = {"claw": "claws", "bonehead": "bone_head", "side_step": "sidestep"}
