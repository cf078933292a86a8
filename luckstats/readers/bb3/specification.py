"""Blood Bowl 3's codes."""

from luckstats.model import Cause

D6, BLOCK_DIE = 0, 2
SECOND_TRY = 2
PASSED = 1
TURNOVER = 2
MOVEMENT, STRENGTH, ARMOUR_VALUE = 0, 1, 4
NEWEST_VERSION = (1, 4, 0, 0)

IN_PLAY = 5
"""The phase of a team's own turn."""
BLITZ = 3
BOMB_THROWS = frozenset({16, 18})
"""The actions of throwing a bomb, and of throwing one back."""
APOTHECARY = 2
THE_BALL = 0
SENT_OFF = 5

DAMAGE_STEP, BALL_STEP, BLOCK_STEP, STAND_UP_STEP, KICKOFF_STEP = 2, 3, 6, 7, 10
MOVING_STEPS = frozenset({1, 12, 14})
"""A move, a jump and a landing: their CellTo is the square being entered."""

PICKUP, CATCH, THROW_IN, PRO = 4, 7, 9, 15
ARMOUR, INJURY, CASUALTY, KO_RECOVERY, TENTACLES = 10, 11, 12, 13, 16
STAND_UP, DEVIATION, JUMP_UP, REGENERATION, PICK_ME_UP = 20, 26, 32, 46, 92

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

CROWD, CRASH_LANDING = 2, 13
DAMAGE_SOURCES = {
    0: Cause.FALL, 1: Cause.BLOCK, CROWD: Cause.CROWD, 3: Cause.SPELL, 4: Cause.FANS,
    5: Cause.WEAPON, 6: Cause.TEAM_MATE, 7: Cause.FOUL, 8: Cause.WEAPON, 9: Cause.FALL,
    10: Cause.THROWN_PLAYER, 11: Cause.WEAPON, 12: Cause.WEAPON, CRASH_LANDING: Cause.FALL,
    14: Cause.FALL, 16: Cause.TEAM_MATE, 17: Cause.WEAPON, 18: Cause.TEAM_MATE, 19: Cause.WEAPON,
    20: Cause.TEAM_MATE, 21: Cause.WEAPON,
}  # fmt: skip
HITS_THE_STANDING = frozenset({5, 8, 17, 19})
"""A chainsaw, a stab, vomit and a quick bite knock nobody down unless they break armour."""
CAUSES_BY_STEP = {16: Cause.WEAPON, 19: Cause.SPELL, 20: Cause.SPELL, 28: Cause.FANS}
CAUSES_BY_ROLL = {
    36: Cause.TEAM_MATE, 96: Cause.TEAM_MATE, 48: Cause.SPELL, 49: Cause.SPELL, 70: Cause.FANS,
    97: Cause.WEAPON,
}  # fmt: skip
"""For an unknown source: by the step or the roll that came before the damage."""

MIGHTY_BLOW = {13: 1, 1009: 2}
DIRTY_PLAYER = {27: 1, 1021: 2}
BREAK_TACKLE, DIVING_TACKLE, CLAWS, ARM_BAR = 22, 34, 75, 91
WRITTEN_AFTERWARDS = frozenset(
    {*MIGHTY_BLOW, *DIRTY_PLAYER, BREAK_TACKLE, DIVING_TACKLE, CLAWS, ARM_BAR}
)
"""Skills that are listed as a modifier only when they changed the result."""
SPELL, STAR_RULE = 21, 57
TYPES_WRITTEN_AFTERWARDS = {SPELL: "A spell's bonus", STAR_RULE: "A star's bonus"}
"""The same, for the types of modifier that are no skill."""
SPELL_BONUS = 1

SKILLS = {
    7: "dodge", 13: "mighty_blow", 1009: "mighty_blow", 17: "stand_firm", 22: "break_tackle",
    25: "chainsaw", 27: "dirty_player", 1021: "dirty_player", 30: "block", 34: "diving_tackle",
    40: "juggernaut", 50: "pro", 57: "tackle", 59: "stunty", 63: "thick_skull", 68: "wrestle",
    75: "claws", 76: "ball_and_chain", 91: "arm_bar", 92: "iron_hard_skin", 96: "brawler",
    6: "catch", 19: "regeneration", 47: "pass", 60: "sure_feet", 61: "sure_hands",
    44: "loner", 1008: "loner", 1018: "loner", 1022: "loner",
}  # fmt: skip

RACES = {
    1: "Human", 2: "Dwarf", 3: "Skaven", 4: "Orc", 5: "Lizardmen", 6: "Goblin", 7: "Wood Elf",
    8: "Chaos Chosen", 9: "Dark Elf", 10: "Shambling Undead", 11: "Halfling", 12: "Amazon",
    14: "Elven Union", 15: "Norse", 17: "Necromantic", 18: "Nurgle", 22: "Underworld Denizens",
    23: "Khorne", 24: "Imperial Nobility", 29: "Slaanesh", 1000: "Black Orc",
    1001: "Chaos Renegades", 1002: "Old World Alliance", 1004: "Tzeentch",
}  # fmt: skip
"""These are not Blood Bowl 2's ids, so none may be filled in from that game's."""

ACTIVATION = "ResultUseAction"
HIRE = "EventBuyMercenary"
NO_NEW_DICE = frozenset(
    """
    ResultMoveOutcome ResultDoMove ResultNoRollSuccess ResultUseAction ResultFollowUp
    QuestionFollowUp ResultPushBack QuestionPushBack ResultBlockRoll QuestionBlockSkillUsage
    ResultSkillUsage ResultTeamRerollUsage ResultGainSpp
    """.split()
)
"""Any other message is searched for dice."""

QUESTIONS_WITH_A_ROLL = frozenset({"QuestionTeamRerollUsage", "QuestionSkillUsage"})
QUESTIONS_WITH_DAMAGE = frozenset({"QuestionKORecovery", "QuestionApothecaryCasualtyUsage"})
ROLL_OFFS = frozenset(
    {"EventCheeringFans", "EventBrilliantCoaching", "EventOfficiousRef", "EventPitchInvasion"}
)
NOBODYS_DICE = frozenset({"EventWeatherRoll", "EventFanFactor"})
CLOCK_EVENTS = frozenset({"EventEndTurn", "EventNewGamePhase", "EventKickOffTable"})
"""The events after which a board state can show another turn."""
