"""The match's rules and options, and the state that every part of the reader shares."""

import re
from dataclasses import dataclass

from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.model import Action
from luckstats.readers.fields import iso_date
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import CommandLog, Fields, setting_text
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.turns import Turns
from luckstats.readers.recorder import Recorder


class Options:
    """The rules that a match was played under, and its league's options that affect dice."""

    def __init__(self, game: Fields) -> None:
        options = {
            option.text("gameOptionId"): setting_text(option.raw["gameOptionValue"]).lower()
            for option in game.part("gameOptions").parts("gameOptionArray")
            if option.has("gameOptionValue")
        }
        self.settings = options
        self.date = iso_date(setting_text(game.raw.get("started")))
        name = options.get("rulesVersion", "bb2016").removeprefix("bb")
        self.edition = EDITIONS.get(name, EDITIONS[max(EDITIONS)])
        self.unknown_rules = "" if name in EDITIONS else re.sub(r"\W", "", name)[:20] or "unnamed"
        """The name of rules that we don't know, and read as the newest that we do."""
        is_2016, is_2025 = self.edition.name == "2016", self.edition.name == "2025"
        self.claws_stack = options.get("clawDoesNotStack") == "false"
        """Whether Claws stack with Mighty Blow."""
        self.skills_add_to_a_chainsaw = is_2016 or options.get("mbStacksAgainstChainsaw") == "true"
        """Whether Mighty Blow counts against a victim who carries a chainsaw."""
        self.right_stuff_cancels_tackle = options.get("rightStuffCancelsTackle") == "true"
        self.bites_ignore_stunty = "rulesVersion" in options
        """True where the server names its rules. Those of 2017 don't, and use the Stunty table."""
        self.kick_is_a_d3 = is_2025 and options.get("askForKickAfterRoll") != "true"
        """Whether a kick with the Kick skill deviates by a d3, and not by half a d6."""
        self.swoop_is_a_d6 = is_2025 and options.get("swoopDistance", "0") == "0"
        month = (self.date.year, self.date.month) if self.date else None
        self.fives_may_be_fixed = month >= spec.FIXED_FIVES_SINCE if month else is_2025
        self.overtime = options.get("overtime") == "true"
        self.overtime_kickoff_is_rolled = options.get("overtimeKickOffResults", "all") == "all"


@dataclass
class Context:
    """The state that every part of the reader shares."""

    recorder: Recorder
    options: Options
    log: CommandLog
    roster: Roster
    pitch: Pitch
    turns: Turns
    acting: str | None = None
    """The player who last declared an action."""
    action: Action = Action.MOVE
    """The action being played, which may not be the one first declared."""
    began_prone: bool = False

    @property
    def blitzing(self) -> bool:
        return self.action is Action.BLITZ

    def is_distracted(self, player: str | None) -> bool:
        """Whether the player has no tackle zone, under rules where that costs them skills."""
        return self.options.edition.name != "2016" and self.pitch.has_lost_tackle_zone(player)
