"""The match's rules and options, and the state that every part of the reader shares."""

import re
from dataclasses import dataclass

from luckstats.games.blood_bowl.editions import EDITIONS, Edition
from luckstats.readers.fumbbl.commands import CommandLog, Fields, setting_text
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.turns import Turns
from luckstats.readers.recorder import Recorder


@dataclass(frozen=True, kw_only=True)
class Options:
    edition: Edition
    unknown_rules: str
    """The name of rules that we don't know, and read as the newest that we do."""
    claws_stack: bool
    """With Mighty Blow."""
    skills_add_to_a_chainsaw: bool
    """Whether Mighty Blow counts against a victim who carries one."""
    right_stuff_cancels_tackle: bool
    bites_ignore_stunty: bool
    """Servers that name their rules do. Those of 2017 name none, and use the Stunty table."""
    kick_is_a_d3: bool
    """Whether a kick with the Kick skill deviates by a d3, and not by half a d6."""
    swoop_is_a_d6: bool
    overtime_kickoff_is_rolled: bool


def read_options(game: Fields) -> Options:
    written = {
        option.text("gameOptionId"): setting_text(option.raw["gameOptionValue"]).lower()
        for option in game.part("gameOptions").parts("gameOptionArray")
        if option.has("gameOptionValue")
    }
    name = written.get("rulesVersion", "bb2016").removeprefix("bb")
    edition = EDITIONS.get(name, EDITIONS[max(EDITIONS)])
    return Options(
        edition=edition,
        unknown_rules="" if name in EDITIONS else re.sub(r"\W", "", name)[:20] or "unnamed",
        claws_stack=written.get("clawDoesNotStack") == "false",
        skills_add_to_a_chainsaw=edition.name == "2016"
        or written.get("mbStacksAgainstChainsaw") == "true",
        right_stuff_cancels_tackle=written.get("rightStuffCancelsTackle") == "true",
        bites_ignore_stunty="rulesVersion" in written,
        kick_is_a_d3=edition.name == "2025" and written.get("askForKickAfterRoll") != "true",
        swoop_is_a_d6=edition.name == "2025" and written.get("swoopDistance", "0") == "0",
        overtime_kickoff_is_rolled=written.get("overtimeKickOffResults", "all") == "all",
    )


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
    blitzing: bool = False
    began_prone: bool = False

    def is_distracted(self, player: str | None) -> bool:
        """Whether the player has no tackle zone, under rules where that costs them skills."""
        return self.options.edition.name != "2016" and self.pitch.has_lost_tackle_zone(player)
