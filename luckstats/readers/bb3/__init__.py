"""Blood Bowl 3 replays."""

import re

from luckstats import limits
from luckstats.model import Match
from luckstats.readers import xml
from luckstats.readers.bb3.plain_text import UnusualLayoutError
from luckstats.readers.bb3.replay import read_replay
from luckstats.readers.bb3.scanning import Scanner


def claims(data: bytes) -> bool:
    """Blood Bowl 2 has the same root element, and neither of these."""
    marks = re.compile(rb"<(?:ReplayVersion|NotificationGameJoined)\b")
    return xml.root_name(data) == b"Replay" and bool(marks.search(data, 0, limits.MIB))


def read(data: bytes) -> Match:
    try:
        return read_replay(Scanner(data).parts())
    except UnusualLayoutError:
        return read_replay(xml.children(data))
