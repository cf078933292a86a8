"""FUMBBL's names and codes."""

from typing import NamedTuple

from luckstats.model import (
    Action,
    Cause,
    Face,
    InjuryOutcome,
    KickoffEvent,
    Kind,
    PlayerState,
    Weather,
)

# Reports

CHECKS = {
    "goForItRoll": Kind.RUSH, "pickUpRoll": Kind.PICKUP,
    "bloodLustRoll": Kind.BLOOD_LUST, "foulAppearanceRoll": Kind.FOUL_APPEARANCE,
    "dauntlessRoll": Kind.DAUNTLESS, "hypnoticGazeRoll": Kind.HYPNOTIC_GAZE,
    "regenerationRoll": Kind.REGENERATION, "chainsawRoll": Kind.CHAINSAW,
    "interceptionRoll": Kind.INTERCEPTION,
    "rightStuffRoll": Kind.LANDING, "jumpUpRoll": Kind.JUMP_UP,
    "alwaysHungryRoll": Kind.ALWAYS_HUNGRY, "escapeRoll": Kind.ESCAPE_BEING_EATEN,
    "animosityRoll": Kind.ANIMOSITY, "safeThrowRoll": Kind.SAFE_THROW,
    "weepingDaggerRoll": Kind.WEEPING_DAGGER, "projectileVomit": Kind.PROJECTILE_VOMIT,
    "gettingEvenRoll": Kind.GETTING_EVEN, "balefulHex": Kind.BALEFUL_HEX,
    "lookIntoMyEyesRoll": Kind.LOOK_INTO_MY_EYES, "allYouCanEat": Kind.ALL_YOU_CAN_EAT,
    "catchOfTheDay": Kind.CATCH_OF_THE_DAY, "chompRoll": Kind.CHOMP,
    "saboteurRoll": Kind.SABOTEUR, "teamCaptainRoll": Kind.TEAM_CAPTAIN,
}  # fmt: skip
"""Reports of one d6 whose `minimumRoll` is its target, and that need nothing more."""
FIXED_TARGETS = {
    "bribesRoll": (Kind.BRIBE, 2),
    "pickMeUp": (Kind.PICK_ME_UP, 5),
    "throwAtPlayer": (Kind.THROW_A_ROCK, 4),
    "dodgySnackRoll": (Kind.DODGY_SNACK, 2),
    "trapDoor": (Kind.TRAPDOOR, 2),
    "thrownKeg": (Kind.THROW_KEG, 3),
    "thenIStartedBlastin": (Kind.BLASTIN, 3),
}
RESULT_FIELDS = {
    "trapDoor": "escaped",
    "bombExplodesAfterCatch": "explodes",
    "biasedRef": "foulingPlayerBanned",
}
"""Where a report calls its result something other than `successful`."""
SPELLS = {
    "bomb": (Kind.BOMB_HIT, 4),
    "fireball": (Kind.FIREBALL, 4),
    "lightning": (Kind.LIGHTNING, 2),
}
BREATH_MISSES = frozenset({"FAILURE", "NO_EFFECT"})
REPEATS_THE_DIE = frozenset({"addStrengthToRoll", "grantCatchBonus"})
"""Uses of a star's skill after which the same die is reported again."""

POOLED = {
    "passDeviate": (Kind.DEVIATION, "rollScatterDistance"),
    "officiousRefRoll": (Kind.REFEREE, "roll"),
    "oldPro": (Kind.OLD_PRO, "roll"),
    "masterChefRoll": (Kind.MASTER_CHEF, "masterChefRoll"),
    "puntDirectionRoll": (Kind.PUNT, "directionRoll"),
    "puntDistanceRoll": (Kind.PUNT, "roll"),
    "swoopDirectionRoll": (Kind.SWOOP, "directionRoll"),
    "kickTeamMateRoll": (Kind.KICK_TEAM_MATE, "rolls"),
    "cardEffectRoll": (Kind.CARD_EFFECT, "roll"),
    "weatherMageRoll": (Kind.WEATHER_MAGE, "weatherRoll"),
}
"""Reports of d6s with no target, and the field that holds them."""
ROLL_OFFS = frozenset(
    """
    extraReRoll cheeringFans kickoffThrowARock kickoffOfficiousRef kickoffPitchInvasion
    kickoffDodgySnack penaltyShootout
    """.split()
)
REROLLED_A_ONE = "teamIdsReRolledCheeringFangs"
"""The teams that rerolled a 1, in the game's own spelling. Only the new die is written."""
LEFT_OUT = frozenset(
    """
    kickoffRiot prayerRoll winningsRoll fanFactorRoll dedicatedFans
    defectingPlayers solidDefenceRoll quickSnapRoll blitzRoll riotousRookies
    swarmingPlayersRoll dwarfenWisdomRoll pushback selectBlitzTarget stallerDetected
    """.split()
)
"""Nobody's dice, dice that are not six-sided, and the commonest reports that hold none."""

ENDS_AN_ACTION = frozenset({"playerAction", "turnEnd", "scatterPlayer"})
ENDS_A_BLOCK = ENDS_AN_ACTION | {"block"}
AFTER_A_DRIVE = frozenset({"turnEnd", "secretWeaponBan", "startHalf", "bribesRoll", "argueTheCall"})
"""Reports that can share a command with the end of a drive."""
BEFORE_STANDING_UP = frozenset(
    """
    playerAction confusionRoll bloodLustRoll standUpRoll jumpUpRoll reRoll mascotUsed
    teamCaptainRoll skillUse
    """.split()
)
"""Reports that can come while the chosen player is still on the ground."""
ROLLS_TO_STAND_UP = frozenset({"standUpRoll", "jumpUpRoll"})
NO_SIGN_OF_ACTING = frozenset(
    """
    playerAction turnEnd playerEvent event leader playCard cardDeactivated inducement wizardUse
    prayerEnd timeoutEnforced mostValuablePlayers
    """.split()
)
"""Reports that do not show that the selected player has begun to act. Any other does."""

ACTIONS = {
    "move": Action.MOVE, "standUp": Action.MOVE, "removeConfusion": Action.MOVE,
    "block": Action.BLOCK, "multipleBlock": Action.BLOCK, "stab": Action.BLOCK,
    "chainsaw": Action.BLOCK, "projectileVomit": Action.BLOCK, "breatheFire": Action.BLOCK,
    "blitz": Action.BLITZ, "blitzSelect": Action.BLITZ, "standUpBlitz": Action.BLITZ,
    "pass": Action.PASS, "hailMaryPass": Action.PASS, "handOver": Action.HAND_OFF,
    "foul": Action.FOUL, "throwTeamMate": Action.THROW_TEAM_MATE,
    "kickTeamMate": Action.KICK_TEAM_MATE, "throwBomb": Action.THROW_BOMB,
    "hailMaryBomb": Action.THROW_BOMB, "gaze": Action.GAZE, "gazeSelect": Action.GAZE,
    "secureTheBall": Action.SECURE_THE_BALL, "punt": Action.PUNT,
    "kickEmBlock": Action.BLOCK, "kickEmBlitz": Action.BLITZ, "viciousVines": Action.BLOCK,
    "chomp": Action.BLOCK, "allYouCanEat": Action.THROW_BOMB,
}  # fmt: skip
"""While a player is on the way to one of these, its name ends in "Move"."""
WEATHER = {
    "Nice Weather": Weather.NICE, "Sweltering Heat": Weather.HEAT, "Very Sunny": Weather.SUNNY,
    "Pouring Rain": Weather.RAIN, "Blizzard": Weather.BLIZZARD,
}  # fmt: skip
KICKOFF_RESULTS = {str(event): event for event in KickoffEvent} | {
    "weather_change": KickoffEvent.CHANGING_WEATHER,
    "charge": KickoffEvent.BLITZ,
}
"""Kickoff results by FUMBBL's name for them, in snake case."""
STAFF = {
    KickoffEvent.CHEERING_FANS: "cheerleaders",
    KickoffEvent.BRILLIANT_COACHING: "assistantCoaches",
}
"""The team's field that is added to each roll-off."""
DIRECTIONS = {
    "North": (0, -1), "Northeast": (1, -1), "East": (1, 0), "Southeast": (1, 1),
    "South": (0, 1), "Southwest": (-1, 1), "West": (-1, 0), "Northwest": (-1, -1),
}  # fmt: skip

# Choices

OFFERS_A_REROLL = frozenset(
    "reRoll reRollProperties blockRoll blockRollPartialReRoll blockRollProperties".split()
)
"""The ids of the dialogs that can offer a reroll."""
TAKES_A_REROLL = frozenset({"reRoll", "mascotUsed", "blockReRoll"})
LEAVES_AN_OFFER_OPEN = frozenset({"block", "blockRoll", "teamCaptainRoll", "leader"})
TEAM_REROLLS = frozenset(
    {"Team ReRoll", "Brilliant Coaching ReRoll", "Leader", "Pump up the Crowd", "Star of the Show"}
    | {"Mascot", "Mascot TRR"}
)
NO_CHOICE = frozenset({"wouldNotHelp", "noTackleZone", "noTacklezone", "noTeamMateInRange"})
"""Why a skill that nobody declined was not used."""
USED_UNREPORTED = frozenset({"break_tackle", "jump_up", "leap"})

# Blocks and damage

CHOSEN_FACES = {
    "SKULL": Face.SKULL, "BOTH DOWN": Face.BOTH_DOWN, "PUSHBACK": Face.PUSH,
    "POW/PUSH": Face.STUMBLE, "POW": Face.POW,
}  # fmt: skip

CAUSES = {
    "foul": Cause.FOUL, "drop": Cause.FALL, "ttmLanding": Cause.FALL,
    "ttmHitPlayer": Cause.THROWN_PLAYER, "ktmCrowd": Cause.OFF_THE_PITCH, "ktm": Cause.TEAM_MATE,
    "bitten": Cause.TEAM_MATE, "crowdpush": Cause.OFF_THE_PITCH, "trapdoor": Cause.OFF_THE_PITCH,
    "throwARock": Cause.FANS, "fireball": Cause.SPELL, "lightning": Cause.SPELL,
    "stab": Cause.WEAPON, "chainsaw": Cause.WEAPON, "bomb": Cause.WEAPON,
    "projectileVomit": Cause.WEAPON, "breatheFire": Cause.WEAPON, "kegHit": Cause.WEAPON,
    "startedBlastin": Cause.WEAPON, "quickBite": Cause.WEAPON, "saboteur": Cause.WEAPON,
    "sabotaged": Cause.WEAPON,
}  # fmt: skip
"""Causes by the start of an injury's type; the first match wins. The next tables hold types too."""
RUN_OVER = ("blockProne", "blockStunned")
"""A Ball & Chain's hits on a player on the ground, which take no block dice."""
FALLS = ("block", "ballAndChain", *RUN_OVER)
SABOTAGE = ("saboteur", "sabotaged")
"""A Saboteur whose weapon goes off, and the player whom it takes down too."""
FIXED_FIVES_SINCE = (2026, 7)
"""From this year and month, FUMBBL gives a falling Ball & Chain 5 and 5 without throwing."""
BLOCK_HITS = ("block", "pilingOnArmor")
HITS_A_STANDING_PLAYER = ("stab", "chainsaw", "projectileVomit", "startedBlastin", "quickBite")
"""The victim falls only if the armour breaks."""
INTO_THE_CROWD = ("crowdpush", "ktmCrowd")
IGNORES_STUNTY = ("bitten", "sabotaged")
KICKS = ("ktmInjury", "ktmFumbleInjury", "ktmFumbleApoKoInjury")

ARMOUR_MODIFIERS = {"Chainsaw": 3, "Foul": 1, "Stakes": 1}
"""The armour modifiers that are always listed, besides assists."""
ONE_OFF_BONUSES = frozenset({"Arm Bar", "Bomb", "Fireball", "Lightning"})
"""+1 on the armour roll if the bare dice fail, otherwise on the injury roll."""
SKILL_BONUSES = {
    "Mighty Blow": "mighty_blow",
    "Dirty Player": "dirty_player",
    "Lethal Flight": "lethal_flight",
    "A Sneaky Pair": "a_sneaky_pair",
}
"""Bonuses that work as `ONE_OFF_BONUSES` do, but add the skill's value."""
CHOSEN_AFTER_THE_THROW = frozenset(
    {"Ram", "Slayer", "Crushing Blow", "Brutal Block", "Ghostly Flames", "Toxin Connoisseur"}
    | {"DwarvenScourge", "DwarfenScourge"}  # the game spells it both ways
)
"""Stars' once-a-match bonuses, which are no part of the odds."""
MODIFIERS = frozenset(
    {*ARMOUR_MODIFIERS, *ONE_OFF_BONUSES, *SKILL_BONUSES, *CHOSEN_AFTER_THE_THROW}
    | {"Claws", "Stunty", "Thick Skull", "Iron Hard Skin"}
)
"""Every modifier that we know, besides those that start with a count."""

# Players

STATE, MAY_ACT, NO_TACKLE_ZONE = 0xFF, 0x100, 0x200 | 0x800
"""The bits of a player's state. The last two are for being confused, and hypnotised."""
ROOTED, EYE_GOUGED = 0x400, 0x20000
STANDING, MOVING, MISSING = 1, 2, 10
PLAYER_STATES = {
    1: PlayerState.STANDING, MOVING: PlayerState.STANDING, 3: PlayerState.PRONE,
    4: PlayerState.STUNNED, 5: PlayerState.KO, 6: PlayerState.CASUALTY, 7: PlayerState.CASUALTY,
    8: PlayerState.CASUALTY, 9: PlayerState.RESERVES, 11: PlayerState.PRONE,
    13: PlayerState.SENT_OFF, 14: PlayerState.RESERVES,
}  # fmt: skip
"""11 is falling, and 14 is exhausted by the heat."""
INJURY_RESULTS = {
    4: InjuryOutcome.STUNNED, 5: InjuryOutcome.KO, 6: InjuryOutcome.CASUALTY,
    7: InjuryOutcome.CASUALTY, 8: InjuryOutcome.CASUALTY,
}  # fmt: skip
JOIN_DURING_A_MATCH = frozenset({"RaisedFromDead", "PlagueRidden"})
SKILL_SPELLINGS = {
    "claw": "claws", "bonehead": "bone_head", "side_step": "sidestep", "bloodlust": "blood_lust",
    "pogo": "pogo_stick",
}  # fmt: skip
"""The rules know each skill by one name, whatever the format or the edition."""
CHARACTERISTIC_CHANGES = {
    sign + short: f"{change}_{characteristic}"
    for sign, change in (("+", "increased"), ("-", "reduced"))
    for short, characteristic in (
        ("MA", "movement"), ("ST", "strength"), ("AG", "agility"), ("PA", "passing"),
        ("AV", "armour"),
    )
}  # fmt: skip
"""Changes such as +ST, which FUMBBL lists among a player's skills."""


class Effect(NamedTuple):
    """What a prayer, a snack or a card does to a player while it lasts."""

    skill: str = ""
    skill_value: int = 0
    armour: int = 0
    movement: int = 0
    strength: int = 0


EFFECTS = {
    "dodgy_snack": Effect(armour=-1, movement=-1),
    "iron_man": Effect(armour=1),
    "greasy_cleats": Effect(movement=-1),
    "bad_habits": Effect("loner", 2),
    "knuckle_dusters": Effect("mighty_blow", 1),
    "blessed_statue_of_nuffle": Effect("pro"),
    "blessing_of_nuffle": Effect("pro"),
    "stiletto": Effect("stab"),
}
CARDS = {
    "beguiling_bracers": (Effect("bone_head"), Effect("hypnotic_gaze"), Effect("sidestep")),
    "distract": (Effect("disturbing_presence"),),
    "fawndoughs_headband": (Effect("pass"), Effect("accurate")),
    "force_shield": (Effect("sure_hands"), Effect("fend")),
    "giktas_strength_of_da_bear": (Effect(strength=1),),
    "gloves_of_holding": (Effect("catch"), Effect("sure_hands")),
    "kicking_boots": (Effect(movement=-1),),
    "rabbits_foot": (Effect("pro"),),
    "wand_of_smashing": (Effect(strength=1),),
}
"""What the board needs of a card on a player. Its bonus to damage is not lent."""
SPENT_CARDS = {"giktas_strength_of_da_bear": (Effect(strength=-1),)}
"""What a card that stays on its player does once its time is up."""
FROG_SKILLS = frozenset({"dodge", "stunty", "titchy", "leap", "very_long_legs", "no_hands"})
FROG = {"movement": 5, "strength": 1, "agility": 2, "passing": 0, "armour": 5}
FROG_2016 = FROG | {"agility": 4, "armour": 4}
"""The same frog, as those rules print it."""
BEST_ARMOUR = 11
"""No effect raises armour above this."""

# Changes

DIALOG = "gameSetDialogParameter"
BETWEEN_DRIVES = frozenset({"setup", "endGame"})
"""Values of the turn mode, as are the sets below."""
NO_MOVES = BETWEEN_DRIVES | {"", "startGame"}
IN_TURN = frozenset({"regular", "blitz"})
REARRANGING = frozenset({"perfectDefence", "solidDefence"})
OUT_OF_TURN = frozenset(
    "kickoffReturn passBlock dumpOff bombHome bombAway bombHomeBlitz bombAwayBlitz".split()
)
"""A player who is selected in one of these is not activated."""
