"""A log that needs its die gets advice for the command line, which a page or a route rewords."""

import re

from luckstats.readers.logs.roll_log.plain_cells import NAME_THE_DIE

ON_A_PAGE = 'a line such as "die: d20" at the top names it'
IN_A_REQUEST = "add ?die=d20 or the like, or ?die=2d6 for totals"


def reworded(message: str, advice: str) -> str:
    return re.sub(re.escape(NAME_THE_DIE), advice, message, flags=re.IGNORECASE)
