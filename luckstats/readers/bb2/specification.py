"""Blood Bowl 2's codes."""

FOUL_ACTION, KICK_ACTION, REFEREE_ACTION, ACTIVATION = 5, 7, 34, 42
FIRST_TRY, OLD_DICE = 0, 2
ON_THE_PITCH = 0
THROW_A_ROCK = 9

DODGE, ARMOUR, INJURY, BLOCK, CASUALTY, SCATTER, THROW_IN = 2, 3, 4, 5, 8, 10, 11
MASTER_CHEF = 53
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
STUNNED = 1

MIGHTY_BLOW, BREAK_TACKLE, DIRTY_PLAYER, DIVING_TACKLE = 13, 22, 27, 34
WRITTEN_AFTERWARDS = frozenset({MIGHTY_BLOW, BREAK_TACKLE, DIRTY_PLAYER, DIVING_TACKLE})

SKILLS = {
    6: "catch", 7: "dodge", 13: "mighty_blow", 17: "stand_firm", 22: "break_tackle",
    25: "chainsaw", 27: "dirty_player", 30: "block", 34: "diving_tackle", 35: "fend",
    40: "juggernaut", 44: "loner", 47: "pass", 48: "piling_on", 49: "prehensile_tail", 50: "pro",
    57: "tackle", 59: "stunty", 60: "sure_feet", 61: "sure_hands", 63: "thick_skull",
    68: "wrestle", 75: "claws", 76: "ball_and_chain", 77: "stab",
}  # fmt: skip

FIRST_MIXED_RACE = 33
RACES = {
    1: "Human", 2: "Dwarf", 3: "Skaven", 4: "Orc", 5: "Lizardmen", 6: "Goblin", 7: "Wood Elf",
    8: "Chaos", 9: "Dark Elf", 10: "Undead", 11: "Halfling", 12: "Norse", 13: "Amazon",
    14: "Elven Union", 15: "High Elf", 16: "Khemri", 17: "Necromantic", 18: "Nurgle", 19: "Ogre",
    20: "Vampire", 21: "Chaos Dwarf", 22: "Underworld", 24: "Bretonnian", 25: "Kislev",
}  # fmt: skip
