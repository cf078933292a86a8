"""Blood Bowl 3 replays."""

from luckstats.model import Match
from luckstats.readers import xml
from luckstats.readers.bb3.pruning import prune
from luckstats.readers.bb3.replay import read_replay


def read(data: bytes) -> Match:
    return read_replay(xml.children(prune(data)))
