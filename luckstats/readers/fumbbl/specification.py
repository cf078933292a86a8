"""FUMBBL's names and codes."""

from luckstats.model import Cause, PlayerState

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

BETWEEN_DRIVES = frozenset({"setup", "endGame"})
"""Values of the turn mode."""
AFTER_A_DRIVE = frozenset({"turnEnd", "secretWeaponBan", "startHalf", "bribesRoll", "argueTheCall"})
"""Reports that can share a command with the end of a drive."""

STATE, MAY_ACT, DISTRACTED = 0xFF, 0x100, 0x200 | 0x800
"""The bits of a player's state. A distracted player is confused or hypnotised."""
MOVING, MISSING = 2, 10
PLAYER_STATES = {
    1: PlayerState.STANDING, MOVING: PlayerState.STANDING, 3: PlayerState.PRONE,
    4: PlayerState.STUNNED, 5: PlayerState.KO, 6: PlayerState.CASUALTY, 7: PlayerState.CASUALTY,
    8: PlayerState.CASUALTY, 9: PlayerState.RESERVES, 11: PlayerState.PRONE,
    13: PlayerState.SENT_OFF, 14: PlayerState.RESERVES,
}  # fmt: skip
"""11 is falling, and 14 is exhausted by the heat."""
BEFORE_STANDING_UP = frozenset(
    """
    playerAction selectBlitzTarget confusionRoll bloodLustRoll standUpRoll jumpUpRoll reRoll
    mascotUsed teamCaptainRoll skillUse
    """.split()
)
"""Reports that can come while the chosen player is still on the ground."""

CAUSES = {
    "foul": Cause.FOUL, "drop": Cause.FALL, "ttmLanding": Cause.FALL,
    "ttmHitPlayer": Cause.THROWN_PLAYER, "ktmCrowd": Cause.OFF_THE_PITCH,
    "ktm": Cause.TEAM_MATE, "fumbledKtm": Cause.TEAM_MATE, "bitten": Cause.TEAM_MATE,
    "crowdpush": Cause.OFF_THE_PITCH, "trapDoor": Cause.OFF_THE_PITCH, "throwARock": Cause.FANS,
    "fireball": Cause.SPELL, "lightning": Cause.SPELL, "stab": Cause.WEAPON,
    "chainsaw": Cause.WEAPON, "bomb": Cause.WEAPON, "projectileVomit": Cause.WEAPON,
    "breatheFire": Cause.WEAPON, "keg": Cause.WEAPON, "thenIStartedBlastin": Cause.WEAPON,
    "startedBlastin": Cause.WEAPON, "quickBite": Cause.WEAPON, "sabot": Cause.WEAPON,
}  # fmt: skip
"""By how an injury's type starts, since it can have endings such as ForSpp. The first fits."""
HITS_A_STANDING_PLAYER = (
    "stab", "chainsaw", "projectileVomit", "thenIStartedBlastin", "startedBlastin", "quickBite",
)  # fmt: skip
"""The victim falls only if the armour breaks."""
JOIN_DURING_A_MATCH = frozenset({"RaisedFromDead", "PlagueRidden"})

CHANGES = frozenset(
    """
    fieldModelSetPlayerCoordinate fieldModelSetPlayerState fieldModelSetBallCoordinate
    fieldModelSetBallMoving fieldModelAddIntensiveTraining gameSetHomePlaying gameSetHalf
    gameSetTurnMode turnDataSetTurnNr turnDataSetReRolls turnDataSetReRollUsed
    turnDataSetApothecaries playerResultSetTouchdowns teamResultSetScore teamResultSetConceded
    """.split()
)
"""The changes that we follow."""
