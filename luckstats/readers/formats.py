"""The formats that luckstats reads. A new replay format is a package here and a line below."""

from typing import NamedTuple

from luckstats.model import LOG_FORMATS


class ReplayFormat(NamedTuple):
    title: str
    is_xml: bool
    suffixes: tuple[str, ...]
    """The suffixes of its files, for finding the newest replay. Reading goes by content."""


REPLAY_FORMATS = {
    "bb3": ReplayFormat("Blood Bowl 3", is_xml=True, suffixes=(".bbr", ".xml")),
    "bb2": ReplayFormat("Blood Bowl 2", is_xml=True, suffixes=(".bbrz", ".xml")),
    "fumbbl": ReplayFormat("FUMBBL", is_xml=False, suffixes=(".ffbr", ".gz", ".json")),
}
"""The formats by their reader's package name, which is also `Match.format`. Tried in order."""

FORMAT_NAMES = (*REPLAY_FORMATS, *LOG_FORMATS)
"""Every value of `Match.format`."""
