"""Blood Bowl 2's codes."""

from luckstats.model import Cause

NEWEST_VERSION = (3,)
IN_PLAY = 5
"""The phase of a team's own turn."""

BLITZ_ACTION, FOUL_ACTION, KICK_ACTION, BALL_ACTION, TOUCHDOWN_ACTION = 2, 5, 7, 8, 10
REFEREE_ACTION, ACTIVATION, BOMB_ACTION = 34, 42, 52
MOVING_ACTIONS = frozenset({0, 21, 37})
"""A move, a leap, and a run under a high kick."""

FIRST_TRY, TEAM_REROLL, OLD_DICE = 0, 1, 2
PASSED, TURNOVER = 0, 3
REROLL_PROMPTS = frozenset({1, 5})
THROW_A_ROCK = 9

DODGE, ARMOUR, INJURY, BLOCK, CASUALTY, SCATTER, THROW_IN = 2, 3, 4, 5, 8, 10, 11
PICKUP, CATCH, PUSH, FOLLOW_UP, KO_RECOVERY, LONER, MASTER_CHEF = 7, 9, 13, 14, 17, 23, 53
PILING_ON = {59: ARMOUR, 60: INJURY}

CHECKS = {
    1: "rush", 2: "dodge", 6: "stand_up", 7: "pickup", 9: "catch", 12: "pass", 16: "interception",
    17: "ko_recovery", 20: "bone_head", 21: "really_stupid", 22: "wild_animal", 23: "loner",
    24: "landing", 25: "regeneration", 27: "always_hungry", 28: "escape_being_eaten",
    29: "dauntless", 30: "safe_throw", 31: "jump_up", 36: "leap", 37: "foul_appearance",
    39: "chainsaw", 40: "take_root", 42: "pass", 46: "hypnotic_gaze", 49: "animosity",
    50: "blood_lust", 52: "bribe", 54: "fireball", 55: "lightning", 56: "throw_team_mate",
    71: "heat", 72: "bomb_hit",
}  # fmt: skip
LEFT_OUT = frozenset({13, 14, 15, 19, 58, 61, 62, 63, 64, 69, 70})
"""Echoes, d8s, and nobody's dice."""
UNVERIFIED = {
    26: "Pass scatter", 32: "Shadowing", 34: "Stab", 38: "Tentacles", 41: "Ball & Chain",
    44: "Diving Tackle", 45: "Pro", 51: "Bite", 57: "Multiple Block", 65: "Stand Firm",
    66: "Raise the dead", 73: "Chainsaw armour",
}  # fmt: skip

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
    **dict.fromkeys((1, 2, 24, 36), Cause.FALL), **dict.fromkeys((34, 39, 72, 73), Cause.WEAPON),
    51: Cause.TEAM_MATE, 54: Cause.SPELL, 55: Cause.SPELL, 56: Cause.THROWN_PLAYER,
}  # fmt: skip
"""A damage record names no cause. Outside a block or a foul, the roll before it does."""

MIGHTY_BLOW, BREAK_TACKLE, DIRTY_PLAYER, DIVING_TACKLE = 13, 22, 27, 34
WRITTEN_AFTERWARDS = frozenset({MIGHTY_BLOW, BREAK_TACKLE, DIRTY_PLAYER, DIVING_TACKLE})
NIGGLING_INJURY = 32
"""A type of modifier."""

SKILLS = {
    6: "catch", 7: "dodge", 13: "mighty_blow", 17: "stand_firm", 22: "break_tackle",
    25: "chainsaw", 27: "dirty_player", 30: "block", 34: "diving_tackle", 35: "fend",
    40: "juggernaut", 44: "loner", 47: "pass", 48: "piling_on", 49: "prehensile_tail", 50: "pro",
    57: "tackle", 59: "stunty", 60: "sure_feet", 61: "sure_hands", 63: "thick_skull",
    68: "wrestle", 75: "claws", 76: "ball_and_chain", 77: "stab", 19: "regeneration",
}  # fmt: skip
TRAITS_OF_NO_VALUE = frozenset({18, 20, 31, 44, 46, 51, 52, 54, 59, 64, 67, 81, 83, 86})
"""Drawbacks such as Bone Head and Loner, and mixed blessings such as Stunty."""

FIRST_MIXED_RACE = 33
RACES = {
    1: "Human", 2: "Dwarf", 3: "Skaven", 4: "Orc", 5: "Lizardmen", 6: "Goblin", 7: "Wood Elf",
    8: "Chaos", 9: "Dark Elf", 10: "Undead", 11: "Halfling", 12: "Norse", 13: "Amazon",
    14: "Elven Union", 15: "High Elf", 16: "Khemri", 17: "Necromantic", 18: "Nurgle", 19: "Ogre",
    20: "Vampire", 21: "Chaos Dwarf", 22: "Underworld", 24: "Bretonnian", 25: "Kislev",
}  # fmt: skip
