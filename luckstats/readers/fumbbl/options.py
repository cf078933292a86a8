"""The rules that a match was played under, and those of its league's options that touch dice."""

import re
from dataclasses import dataclass

from luckstats.games.blood_bowl.editions import EDITIONS, Edition
from luckstats.readers.fumbbl.fields import Fields, as_written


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


def options_of(game: Fields) -> Options:
    written = {
        option.text("gameOptionId"): as_written(option.raw["gameOptionValue"]).lower()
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
