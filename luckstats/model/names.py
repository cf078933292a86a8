"""Blood Bowl's own names for rolls and their results. Each is equal to its plain string."""

from enum import StrEnum, auto


class Name(StrEnum):
    """A string from a fixed list. Users' programs print it as they would any other string."""

    __repr__ = str.__repr__


class Kind(Name):
    """What a roll was for. A chart game's kinds are the names of its charts instead."""

    BLOCK = auto()
    ARMOUR = auto()
    INJURY = auto()

    # One d6 against a target.
    DODGE = auto()
    RUSH = auto()
    PICKUP = auto()
    PASS = auto()
    CATCH = auto()
    INTERCEPTION = auto()
    LEAP = auto()
    JUMP_UP = auto()
    STAND_UP = auto()
    KO_RECOVERY = auto()
    LONER = auto()
    PRO = auto()
    BRIBE = auto()
    ARGUE_THE_CALL = auto()
    MASCOT = auto()
    TEAM_CAPTAIN = auto()
    BONE_HEAD = auto()
    REALLY_STUPID = auto()
    WILD_ANIMAL = auto()
    UNCHANNELLED_FURY = auto()
    ANIMAL_SAVAGERY = auto()
    TAKE_ROOT = auto()
    BLOOD_LUST = auto()
    ANIMOSITY = auto()
    FOUL_APPEARANCE = auto()
    DAUNTLESS = auto()
    TENTACLES = auto()
    SHADOWING = auto()
    HYPNOTIC_GAZE = auto()
    REGENERATION = auto()
    THROW_TEAM_MATE = auto()
    LANDING = auto()
    ALWAYS_HUNGRY = auto()
    ESCAPE_BEING_EATEN = auto()
    SAFE_THROW = auto()
    CHAINSAW = auto()
    PROJECTILE_VOMIT = auto()
    BREATHE_FIRE = auto()
    WEEPING_DAGGER = auto()
    PICK_ME_UP = auto()
    STEADY_FOOTING = auto()
    GETTING_EVEN = auto()
    BALEFUL_HEX = auto()
    LOOK_INTO_MY_EYES = auto()
    ALL_YOU_CAN_EAT = auto()
    CATCH_OF_THE_DAY = auto()
    CHOMP = auto()
    SABOTEUR = auto()
    HEAT = auto()
    BOMB_HIT = auto()
    BOMB_EXPLODES = auto()
    FIREBALL = auto()
    LIGHTNING = auto()
    ZAP = auto()
    STALLING = auto()
    THROW_A_ROCK = auto()
    BIASED_REFEREE = auto()
    DODGY_SNACK = auto()
    TRAPDOOR = auto()
    THROW_KEG = auto()
    BLASTIN = auto()

    # Dice with no target, or none that one die decides.
    KICKOFF = auto()
    DEVIATION = auto()
    THROW_IN = auto()
    ROLL_OFF = auto()
    REFEREE = auto()
    PITCH_INVASION = auto()
    CASUALTY = auto()
    BALL_AND_CHAIN = auto()
    TENTACLES_ESCAPE = auto()
    SHADOWING_ESCAPE = auto()
    OLD_PRO = auto()
    PUNT = auto()
    SWOOP = auto()
    KICK_TEAM_MATE = auto()
    CARD_EFFECT = auto()
    WEATHER_MAGE = auto()
    MASTER_CHEF = auto()
    OTHER = auto()


class CheckOutcome(Name):
    FAILED = auto()
    PASSED = auto()


class ArmourOutcome(Name):
    HELD = auto()
    BROKEN = auto()


class InjuryOutcome(Name):
    STUNNED = auto()
    KO = auto()
    CASUALTY = auto()


class BlockOutcome(Name):
    """From the attacker's worst to best."""

    TURNOVER = auto()
    BOTH_DOWN = auto()
    PUSH = auto()
    KNOCKDOWN = auto()


class Face(Name):
    SKULL = auto()
    BOTH_DOWN = auto()
    PUSH = auto()
    STUMBLE = auto()
    POW = auto()


class Cause(Name):
    """What led to an armour or injury roll."""

    UNKNOWN = ""
    BLOCK = auto()
    """The victim was a block's defender."""
    CROWD = auto()
    """A block's defender was pushed into the crowd."""
    FOUL = auto()
    FAILED_BLOCK = auto()
    """The victim was a block's attacker."""
    FALL = auto()
    """The victim failed a dodge, a rush, a leap or a landing."""
    OFF_THE_PITCH = auto()
    """The victim reached the crowd some other way, as at the end of a chain of pushes."""
    WEAPON = auto()
    """A stab, a chainsaw, a bomb, vomit or breath."""
    SPELL = auto()
    THROWN_PLAYER = auto()
    """A thrown player landed on the victim."""
    TEAM_MATE = auto()
    """A bite, Animal Savagery, or a Ball & Chain's block on their own side."""
    FANS = auto()
    """Something was thrown from the stands."""


class IfFailed(Name):
    """What a roll's failure would bring, as far as that was known before the throw."""

    PLAY_ON = auto()
    SKILL_REROLL = auto()
    TEAM_REROLL = auto()
    LONER_REROLL = auto()
    """A team reroll, if the player passes a Loner roll."""
    PRO_OR_BRAWLER = auto()
    """No reroll but by one of these skills, which seldom saves the turn."""
    TURNOVER = auto()
