"""Blood Bowl 2's codes."""

from luckstats.model import Action, Cause, KickoffEvent, Weather

NEWEST_VERSION = (3,)
IN_PLAY = 5
"""The phase of a team's own turn."""

STEP_ACTION = 0
BLITZ_ACTION, HAND_OFF_ACTION, FOUL_ACTION, KICK_ACTION, BALL_ACTION = 2, 4, 5, 7, 8
TOUCHDOWN_ACTION, LEAP_ACTION, REFEREE_ACTION, ACTIVATION, BOMB_ACTION = 10, 21, 34, 42, 52
MOVING_ACTIONS = frozenset({0, 21, 23, 28, 29, 36, 37, 43, 44, 45})
"""A step, a leap, a Ball & Chain's swing, and the moves of a kickoff and of Pass Block."""
ATTACKS = frozenset({1, 2, 19, 20, 22, 26, 41})
"""Blocks, stabs and a chainsaw."""
FLYING_ACTIONS = frozenset({16, 35})
"""A thrown player's landing and scatter."""
UNWRITTEN_MOVES = frozenset({18, 39})
"""Shadowing and Diving Tackle."""
ACTIONS = {
    2: Action.BLITZ, 3: Action.PASS, 4: Action.HAND_OFF, 5: Action.FOUL, 24: Action.PASS,
    27: Action.GAZE, 40: Action.THROW_TEAM_MATE, 52: Action.THROW_BOMB, 56: Action.THROW_BOMB,
}  # fmt: skip
THROWS = frozenset({3, 24, 38, 40, 52, 55, 56})
"""The actions that throw the ball, a team-mate or a bomb."""
BALL_THROWS = frozenset({3, 4, 24, 38})
"""A pass, a hand-off, a Hail Mary and a Dump-Off."""

FIRST_TRY, TEAM_REROLL, OLD_DICE = 0, 1, 2
PASSED, TURNOVER = 0, 3
REROLL_PROMPTS = frozenset({1, 5})
DECLINED, FUMBLE = -1, 2
THROW_A_ROCK = 9
STAFF = {
    KickoffEvent.CHEERING_FANS: "Data/Cheerleaders",
    KickoffEvent.BRILLIANT_COACHING: "Data/AssistantCoaches",
}
"""The field of a team's state that is added to each roll-off."""
KNOCKOUT = 2
"""The type of competition that has overtime. Real files show only 1, a league, and 3, a ladder."""
WEATHER = {0: Weather.NICE, 1: Weather.HEAT, 2: Weather.SUNNY, 3: Weather.RAIN, 4: Weather.BLIZZARD}

DODGE, ARMOUR, INJURY, BLOCK, CASUALTY, SCATTER, THROW_IN = 2, 3, 4, 5, 8, 10, 11
PICKUP, CATCH, PUSH, FOLLOW_UP, KO_RECOVERY, LONER, MASTER_CHEF = 7, 9, 13, 14, 17, 23, 53
STAND_UP, PASS, JUMP_UP, STAB, TENTACLES, TAKE_ROOT = 6, 12, 31, 34, 38, 40
BALL_AND_CHAIN, HAIL_MARY, PRO, GUST, CHAINSAW_ARMOUR = 41, 42, 45, 58, 73
PILING_ON = {59: ARMOUR, 60: INJURY}
ARMOUR_ROLLS = frozenset({ARMOUR, STAB, CHAINSAW_ARMOUR})
DAMAGE = frozenset({*ARMOUR_ROLLS, INJURY, CASUALTY, *PILING_ON})
NO_TEAM_REROLL = frozenset({*DAMAGE, 52})
"""A prompt on these roll types offers an apothecary, a skill or a bribe."""
BALL_ROLLS = frozenset({SCATTER, THROW_IN, GUST, 26})
THROWS_A_PLAYER = frozenset({27, 28, 56})
MOVES_ANOTHER_PLAYER = frozenset({32, 44, 56})
"""Shadowing, Diving Tackle and Throw Team-mate."""
REGAINS_TACKLE_ZONE = frozenset({20, 21})
"""Bone Head and Really Stupid, when passed."""
ESCAPES = {32: "shadowing_escape", TENTACLES: "tentacles_escape"}

CHECKS = {
    1: "rush", 2: "dodge", 6: "stand_up", 7: "pickup", 9: "catch", 12: "pass", 16: "interception",
    17: "ko_recovery", 20: "bone_head", 21: "really_stupid", 22: "wild_animal", 23: "loner",
    24: "landing", 25: "regeneration", 27: "always_hungry", 28: "escape_being_eaten",
    29: "dauntless", 30: "safe_throw", 31: "jump_up", 36: "leap", 37: "foul_appearance",
    39: "chainsaw", 40: "take_root", 42: "pass", 45: "pro",
    46: "hypnotic_gaze", 49: "animosity", 50: "blood_lust", 52: "bribe", 54: "fireball",
    55: "lightning", 56: "throw_team_mate", 71: "heat", 72: "bomb_hit",
}  # fmt: skip
LEFT_OUT = frozenset({13, 14, 15, 19, 26, 57, 58, 61, 62, 63, 64, 65, 66, 69, 70})
"""Roll types that are not counted: repeats of earlier dice, choices, d8s, and nobody's dice."""
UNVERIFIED = {BALL_AND_CHAIN: "Ball & Chain", 44: "Diving Tackle", 51: "Bite"}

SKILL_PROMPTS = {61: "wrestle", 62: "dodge", 63: "stand_firm", 64: "juggernaut", 65: "stand_firm"}
"""By roll type, the skill that a prompt asks about. Each prompt shows the block die picked."""
OPTIONAL_SKILLS = frozenset(
    """
    diving_tackle dodge fend frenzy grab juggernaut piling_on shadowing sidestep stand_firm
    strip_ball tentacles wrestle
    """.split()
)
"""Skills that count as used when a result names them. Results also name others, such as Guard."""
SKILL_PROMPT = 4
BLOCK_PROMPTS = frozenset({35, 57})
"""Sub-results that show a block's dice again to ask about Fend or Tackle."""

BLOCK_OUTCOMES = {
    0: "turnover", 1: "both_down", 2: "push", 3: "push", 4: "push", 5: "knockdown", 6: "knockdown",
}  # fmt: skip
ATTACKER_FALLS, DEFENDER_FALLS_IN_PLACE = (0, 1, 2), (1, 2, 5)
STUNNED = 1
WORST_BADLY_HURT = 38

CAUSES_BY_ROLL = {
    **dict.fromkeys((1, 2, 24, 36), Cause.FALL), **dict.fromkeys((34, 39, 72), Cause.WEAPON),
    51: Cause.TEAM_MATE, 54: Cause.SPELL, 55: Cause.SPELL, 56: Cause.THROWN_PLAYER,
}  # fmt: skip
"""A damage record names no cause. Outside a block or a foul, the roll before it does."""

MIGHTY_BLOW, BREAK_TACKLE, DIRTY_PLAYER, DIVING_TACKLE = 13, 22, 27, 34
WRITTEN_AFTERWARDS = frozenset({MIGHTY_BLOW, BREAK_TACKLE, DIRTY_PLAYER, DIVING_TACKLE})
NIGGLING_INJURY = 32
"""A type of modifier."""

SKILLS = {
    1: "strip_ball", 2: "increased_strength", 3: "increased_agility", 4: "increased_movement",
    5: "increased_armour", 6: "catch", 7: "dodge", 8: "sprint", 9: "pass_block",
    10: "foul_appearance", 11: "leap", 12: "extra_arms", 13: "mighty_blow", 14: "leader",
    15: "horns", 16: "two_heads", 17: "stand_firm", 18: "always_hungry", 19: "regeneration",
    20: "take_root", 21: "accurate", 22: "break_tackle", 23: "sneaky_git", 25: "chainsaw",
    26: "dauntless", 27: "dirty_player", 28: "diving_catch", 29: "dump_off", 30: "block",
    31: "bone_head", 32: "very_long_legs", 33: "disturbing_presence", 34: "diving_tackle",
    35: "fend", 36: "frenzy", 37: "grab", 38: "guard", 39: "hail_mary_pass", 40: "juggernaut",
    41: "jump_up", 44: "loner", 45: "nerves_of_steel", 46: "no_hands", 47: "pass", 48: "piling_on",
    49: "prehensile_tail", 50: "pro", 51: "really_stupid", 52: "right_stuff", 53: "safe_throw",
    54: "secret_weapon", 55: "shadowing", 56: "sidestep", 57: "tackle", 58: "strong_arm",
    59: "stunty", 60: "sure_feet", 61: "sure_hands", 63: "thick_skull", 64: "throw_team_mate",
    67: "wild_animal", 68: "wrestle", 69: "tentacles", 70: "multiple_block", 71: "kick",
    72: "kick_off_return", 74: "big_hand", 75: "claws", 76: "ball_and_chain", 77: "stab",
    78: "hypnotic_gaze", 79: "stakes", 80: "bombardier", 81: "decay", 82: "nurgles_rot",
    83: "titchy", 84: "blood_lust", 85: "fan_favourite", 86: "animosity",
}  # fmt: skip
TRAITS_OF_NO_VALUE = frozenset({18, 20, 31, 44, 46, 51, 52, 54, 59, 64, 67, 81, 83, 86})
"""Drawbacks such as Bone Head and Loner, and mixed blessings such as Stunty."""

KEY_WORDS = frozenset({"NAME", "NAMES", "PERPETUAL", "COMPETITION", "CAMPAIGN"})
"""Words that mark a translation key, as opposed to a name that a league wrote in capitals."""

FIRST_MIXED_RACE = 33
RACES = {
    1: "Human", 2: "Dwarf", 3: "Skaven", 4: "Orc", 5: "Lizardmen", 6: "Goblin", 7: "Wood Elf",
    8: "Chaos", 9: "Dark Elf", 10: "Undead", 11: "Halfling", 12: "Norse", 13: "Amazon",
    14: "Elven Union", 15: "High Elf", 16: "Khemri", 17: "Necromantic", 18: "Nurgle", 19: "Ogre",
    20: "Vampire", 21: "Chaos Dwarf", 22: "Underworld", 24: "Bretonnian", 25: "Kislev",
}  # fmt: skip
