"""What every part of the reader looks at."""

from dataclasses import dataclass

from luckstats.readers.fumbbl.options import Options
from luckstats.readers.fumbbl.pitch import Pitch
from luckstats.readers.fumbbl.roster import Roster
from luckstats.readers.fumbbl.stream import Stream
from luckstats.readers.fumbbl.turns import Turns
from luckstats.readers.recorder import Recorder


@dataclass
class Scene:
    recorder: Recorder
    options: Options
    stream: Stream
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
