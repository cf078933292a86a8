"""Blood Bowl 3's codes."""

from luckstats.model import Action, Cause, KickoffEvent, Weather

D6, D8, BLOCK_DIE = 0, 1, 2
SECOND_TRY = 2
PASSED = 1
TURNOVER = 2
CONCEDED = 1
MOVEMENT, STRENGTH, AGILITY, PASSING, ARMOUR_VALUE = range(5)
NEWEST_VERSION = (1, 4, 0, 0)

SETTING_UP = 5
"""The FinishingTurnType of a set-up."""
IN_PLAY = 5
"""The phase of a team's own turn."""
BLITZ, BALL_AND_CHAIN, THROW_BOMB = 3, 15, 16
ACTIONS = {
    1: Action.MOVE, 2: Action.BLOCK, BLITZ: Action.BLITZ, 4: Action.PASS, 5: Action.HAND_OFF,
    6: Action.FOUL, 7: Action.THROW_TEAM_MATE, 14: Action.GAZE, BALL_AND_CHAIN: Action.MOVE,
    THROW_BOMB: Action.THROW_BOMB,
}  # fmt: skip
"""The game has also declared a thrown team-mate as a pass."""
INTERRUPTIONS = frozenset({8, 9, 10, 11, 12, 13, 17, 18, 19})
"""Actions within another's, such as Dump-off and throwing a bomb back."""
BLOCKS_COST_A_SQUARE = frozenset({BLITZ, BALL_AND_CHAIN})
APOTHECARY = 2
THE_BALL = 0
SENT_OFF = 5

DAMAGE_STEP, BALL_STEP, HAND_OFF_STEP, BLOCK_STEP, STAND_UP_STEP, KICKOFF_STEP = 2, 3, 5, 6, 7, 10
JUMP_STEP, THROW_TEAM_MATE_STEP, LANDING_STEP, BOMB_STEP, BITE_STEP = 12, 13, 14, 32, 34
MOVE_STEP = 1
MOVING_STEPS = frozenset({MOVE_STEP, JUMP_STEP, LANDING_STEP})
"""Steps whose CellTo is the square being entered."""
FREE_STEPS = frozenset({27, 36})
"""Shadowing, and Hit and Run."""
BLOCKING_STEPS = frozenset({BLOCK_STEP, 16, 17, 24, 38})
"""A block and what can take its place: a stab, vomit, a chainsaw and fire."""
PASSING_STEPS = frozenset({11, BOMB_STEP})
THROWING_STEPS = PASSING_STEPS | {THROW_TEAM_MATE_STEP}
UNFINISHED, SUCCEEDED = 1, 3
"""A step's State. An unfinished one is written again once its question is answered."""

PICKUP, PASS, CATCH, SCATTER, THROW_IN, PRO = 4, 5, 7, 8, 9, 15
ARMOUR, INJURY, CASUALTY, KO_RECOVERY, TENTACLES = 10, 11, 12, 13, 16
STAND_UP, BOUNCE, DEVIATION, JUMP_UP, REGENERATION, SHADOWING = 20, 25, 26, 32, 46, 73
PICK_ME_UP = 92
DIRECTIONS = {
    1: (-1, 1), 2: (0, 1), 3: (1, 1), 4: (-1, 0), 5: (1, 0), 6: (-1, -1), 7: (0, -1), 8: (1, -1),
}  # fmt: skip
"""The change in x and y for each face of a d8."""

PLAIN_STEPS = frozenset({0, MOVE_STEP, DAMAGE_STEP, BLOCK_STEP, STAND_UP_STEP, 8})
"""Steps whose messages say all that they do to the board. 0 is an activation, and 8 a foul."""
PLAIN_ROLLS = frozenset({1, 2, PICKUP, ARMOUR, INJURY, 31, 33, 34, 37, 71})
"""Rolls whose messages say all that they do to the board.

The numbers are a rush, a dodge, Dauntless, Bone Head, Really Stupid, Foul Appearance and Loner.
An injury is plain only if it leaves the player stunned on the pitch.
"""
PLAIN_MESSAGES = frozenset(
    """
    ResultUseAction ResultDoMove ResultMoveOutcome ResultNoRollSuccess ResultRoll ResultSkillUsage
    QuestionBlockDice ResultBlockRoll QuestionPushBack ResultPushBack QuestionFollowUp
    ResultFollowUp ResultBlockOutcome ResultGainSpp QuestionTeamRerollUsage ResultTeamRerollUsage
    ResultInjuryRoll
    """.split()
)
IDLE_EVENTS = frozenset(
    """
    Clock EventRulesEngineStandBy EventGamersAreReady EventActiveGamerChanged
    EventStartActiveTimer EventPauseActiveTimer EventActiveTimerChanged BoardState
    """.split()
)
"""After any other step, roll, message or event than these, the game's own board is read."""

CHECKS = {
    1: "rush", 2: "dodge", 4: "pickup", 5: "pass", 6: "interception", 7: "catch",
    13: "ko_recovery", 15: "pro", 16: "tentacles", 20: "stand_up", 21: "bribe", 29: "leap",
    30: "argue_the_call", 31: "dauntless", 32: "jump_up", 33: "bone_head", 34: "really_stupid",
    35: "unchannelled_fury", 36: "animal_savagery", 37: "foul_appearance", 41: "throw_team_mate",
    42: "landing", 43: "always_hungry", 44: "escape_being_eaten", 45: "projectile_vomit",
    46: "regeneration", 48: "fireball", 49: "lightning", 51: "zap", 66: "hypnotic_gaze",
    67: "chainsaw", 68: "take_root", 71: "loner", 73: "shadowing", 74: "animosity",
    88: "bomb_hit", 89: "bomb_explodes", 91: "all_you_can_eat", 92: "pick_me_up",
    93: "baleful_hex", 96: "blood_lust", 97: "breathe_fire",
}  # fmt: skip
UNVERIFIED = {
    14: "Halfling Master Chef", 61: "Trapdoor", 70: "Throw a Rock", 85: "Swoop", 86: "Swoop",
    90: "Into the Shadows",
}  # fmt: skip
"""No sample shows whose dice these are, or whether the game writes them twice."""
POOLED = {THROW_IN: "throw_in", DEVIATION: "deviation", 87: "ball_and_chain"}
NEVER_MARKED_NEW = frozenset({8, 9, 21, 25, 26, 30, 87})
"""Roll types whose NewRoll is 0 even when the dice are new."""

INJURY_OUTCOMES = {0: "stunned", 1: "casualty", 2: "ko", 3: "casualty", 4: "casualty"}
BLOCK_OUTCOMES = {
    0: "turnover", 1: "both_down", 2: "push", 3: "push", 4: "push", 5: "knockdown", 6: "knockdown",
}  # fmt: skip
WHO_FALLS = {
    0: ("AttackerId",), 1: ("AttackerId", "DefenderId"), 2: ("AttackerId", "DefenderId"),
    5: ("DefenderId",), 6: ("DefenderId",),
}  # fmt: skip

CROWD, BITE = 2, 20
DAMAGE_SOURCES = {
    0: Cause.FALL, 1: Cause.BLOCK, CROWD: Cause.CROWD, 3: Cause.SPELL, 4: Cause.FANS,
    5: Cause.WEAPON, 6: Cause.TEAM_MATE, 7: Cause.FOUL, 8: Cause.WEAPON, 9: Cause.FALL,
    10: Cause.THROWN_PLAYER, 11: Cause.WEAPON, 12: Cause.WEAPON, 13: Cause.FALL,
    14: Cause.FALL, 16: Cause.TEAM_MATE, 17: Cause.WEAPON, 18: Cause.TEAM_MATE, 19: Cause.WEAPON,
    BITE: Cause.TEAM_MATE, 21: Cause.WEAPON,
}  # fmt: skip
HITS_THE_STANDING = frozenset({5, 8, 17, 19})
"""A chainsaw, a stab, vomit and a quick bite knock nobody down unless they break armour."""
CAUSES_BY_STEP = {16: Cause.WEAPON, 19: Cause.SPELL, 20: Cause.SPELL, 28: Cause.FANS}
CAUSES_BY_ROLL = {
    36: Cause.TEAM_MATE, 96: Cause.TEAM_MATE, 48: Cause.SPELL, 49: Cause.SPELL, 70: Cause.FANS,
    97: Cause.WEAPON,
}  # fmt: skip
"""The cause of damage whose source is unknown, by the step or the roll that came before it."""

MIGHTY_BLOW = {13: 1, 1009: 2}
DIRTY_PLAYER = {27: 1, 1021: 2}
BREAK_TACKLE, DIVING_TACKLE, SAFE_PASS, TACKLE, KICK, CLAWS, ARM_BAR = 22, 34, 53, 57, 71, 75, 91
WRITTEN_AFTERWARDS = frozenset(
    {*MIGHTY_BLOW, *DIRTY_PLAYER, BREAK_TACKLE, DIVING_TACKLE, CLAWS, ARM_BAR}
)
"""Skills that are listed as a modifier only when they changed the result."""
USED_IF_NEEDED = WRITTEN_AFTERWARDS | {SAFE_PASS, TACKLE}
"""Skills whose use shows how the roll went."""
SPELL, STAR_RULE = 21, 57
TYPES_WRITTEN_AFTERWARDS = {SPELL: "A spell's bonus", STAR_RULE: "A star's bonus"}
"""Types of modifier, other than skills, that are listed only when they changed the result."""
SPELL_BONUS = 1
FAN_FACTOR_MODIFIER = 41

SKILLS = {
    1: "strip_ball", 2: "hit_and_run", 5: "drunkard", 6: "catch", 7: "dodge", 8: "sprint",
    9: "pick_me_up", 10: "foul_appearance", 11: "leap", 12: "extra_arms", 13: "mighty_blow",
    14: "leader", 15: "horns", 16: "two_heads", 17: "stand_firm", 18: "always_hungry",
    19: "regeneration", 20: "take_root", 21: "accurate", 22: "break_tackle", 23: "sneaky_git",
    25: "chainsaw", 26: "dauntless", 27: "dirty_player", 28: "diving_catch", 29: "dump_off",
    30: "block", 31: "bone_head", 32: "very_long_legs", 33: "disturbing_presence",
    34: "diving_tackle", 35: "fend", 36: "frenzy", 37: "grab", 38: "guard", 39: "hail_mary_pass",
    40: "juggernaut", 41: "jump_up", 44: "loner", 45: "nerves_of_steel", 46: "no_hands", 47: "pass",
    49: "prehensile_tail", 50: "pro", 51: "really_stupid", 52: "right_stuff", 53: "safe_pass",
    54: "secret_weapon", 55: "shadowing", 56: "sidestep", 57: "tackle", 58: "strong_arm",
    59: "stunty", 60: "sure_feet", 61: "sure_hands", 63: "thick_skull", 64: "throw_team_mate",
    67: "unchannelled_fury", 68: "wrestle", 69: "tentacles", 70: "multiple_block", 71: "kick",
    74: "big_hand", 75: "claws", 76: "ball_and_chain", 77: "stab", 78: "hypnotic_gaze",
    80: "bombardier", 81: "decay", 83: "titchy", 84: "animal_savagery", 86: "animosity",
    87: "timmm_ber", 88: "cannoneer", 89: "pogo_stick", 90: "defensive", 91: "arm_bar",
    92: "iron_hard_skin", 93: "running_pass", 94: "cloud_burster", 95: "projectile_vomit",
    96: "brawler", 97: "on_the_ball", 98: "animosity", 99: "animosity", 100: "animosity",
    101: "animosity", 102: "animosity", 103: "blood_lust", 104: "blood_lust", 105: "breathe_fire",
    1001: "blood_greed", 1005: "fumblerooskie", 1007: "kick_team_mate", 1008: "loner",
    1009: "mighty_blow", 1010: "monstrous_mouth", 1012: "pile_driver", 1015: "safe_pair_of_hands",
    1016: "swarming", 1017: "swoop", 1018: "loner", 1020: "plague_ridden", 1021: "dirty_player",
    1022: "loner",
}  # fmt: skip
SKILL_VALUES = {103: 2, 104: 3, 1008: 3, 1009: 2, 1018: 2, 1021: 2, 1022: 5}
"""By skill code, the number in a skill such as Loner (3+). The usual versions are not listed."""

MOLES, CONFUSED, ROOTED = 11, 44, 45
CHARACTERISTIC_EFFECTS = {12: (MOVEMENT, -1), 15: (ARMOUR_VALUE, 1)}
"""The prayers Greasy Cleats and Iron Man. No sample shows how CharacModifiers is laid out."""

WEATHER = {0: Weather.NICE, 1: Weather.HEAT, 2: Weather.SUNNY, 3: Weather.RAIN, 4: Weather.BLIZZARD}
KICKOFF_EVENTS = {
    0: KickoffEvent.GET_THE_REF, 1: KickoffEvent.TIME_OUT, 2: KickoffEvent.SOLID_DEFENCE,
    3: KickoffEvent.HIGH_KICK, 4: KickoffEvent.CHEERING_FANS, 5: KickoffEvent.BRILLIANT_COACHING,
    6: KickoffEvent.CHANGING_WEATHER, 7: KickoffEvent.QUICK_SNAP, 8: KickoffEvent.BLITZ,
    9: KickoffEvent.OFFICIOUS_REF, 10: KickoffEvent.PITCH_INVASION,
}  # fmt: skip
FREE_MOVES = {
    "EventQuickSnapMove": ("PlayerId", "CellTo"),
    "EventHighKick": ("ReceiverId", "CellTo"),
    "EventSetupMovePitchPlayer": ("PlayerId", "NewPosition"),
}
"""The events for a kickoff result's free moves, with the fields that say who and where."""
OVERTIME = "FlagOverTime"

RACES = {
    1: "Human", 2: "Dwarf", 3: "Skaven", 4: "Orc", 5: "Lizardmen", 6: "Goblin", 7: "Wood Elf",
    8: "Chaos Chosen", 9: "Dark Elf", 10: "Shambling Undead", 11: "Halfling", 12: "Amazon",
    14: "Elven Union", 15: "Norse", 17: "Necromantic", 18: "Nurgle", 22: "Underworld Denizens",
    23: "Khorne", 24: "Imperial Nobility", 29: "Slaanesh", 1000: "Black Orc",
    1001: "Chaos Renegades", 1002: "Old World Alliance", 1004: "Tzeentch",
}  # fmt: skip
"""These are not Blood Bowl 2's ids, so none may be filled in from that game's."""

HIRE = "EventBuyMercenary"
NOTHING_NEW = frozenset(
    {"ResultMoveOutcome", "ResultFollowUp", "QuestionFollowUp", "QuestionPushBack", "ResultGainSpp"}
)
"""Plain messages that only repeat others, or hold nothing that is read."""
EFFECTS = {
    "EventAddPlayerEffect": True, "ResultAddPlayerEffect": True, "EventAddEffect": True,
    "EventEndPlayerEffect": False, "ResultEndPlayerEffect": False, "EventEndEffect": False,
}  # fmt: skip
"""By tag, True if the record starts an effect and False if it ends one."""

QUESTIONS_WITH_A_ROLL = frozenset({"QuestionTeamRerollUsage", "QuestionSkillUsage"})
QUESTIONS_WITH_DAMAGE = frozenset({"QuestionKORecovery", "QuestionApothecaryCasualtyUsage"})
ROLL_OFFS = frozenset(
    {"EventCheeringFans", "EventBrilliantCoaching", "EventOfficiousRef", "EventPitchInvasion"}
)
CLOCK_EVENTS = frozenset({"EventEndTurn", "EventNewGamePhase", "EventKickOffTable"})
"""The events after which a board state can show another turn."""
