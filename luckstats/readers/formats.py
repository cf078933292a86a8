"""The formats that luckstats reads. A new replay format is a package here and a line below."""

from typing import NamedTuple


class ReplayFormat(NamedTuple):
    title: str
    is_xml: bool


REPLAY_FORMATS = {
    "bb3": ReplayFormat("Blood Bowl 3", is_xml=True),
    "bb2": ReplayFormat("Blood Bowl 2", is_xml=True),
    "fumbbl": ReplayFormat("FUMBBL", is_xml=False),
}
"""By the name of the reader's package, which is also `Match.format`. They are asked in order."""

FORMAT_NAMES = (*REPLAY_FORMATS, "roll-log", "drive-log")
"""Every value of `Match.format`."""
