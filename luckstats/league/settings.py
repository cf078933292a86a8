"""A league's optional TOML file: its title, and coaches who go by several names."""

import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.files import decode_text, read_file
from luckstats.wording import name_key, suggestion

FILE_NAME = "league.toml"
VERSION = 1

_KNOWN = ("version", "title", "coaches")


@dataclass(frozen=True)
class Settings:
    title: str = "League luck"
    names: dict[str, str] = field(default_factory=dict)
    text: str = ""
    """The file as written. The archive keeps it for runs that don't name it."""

    def rename(self, coach: str) -> str:
        return self.names.get(name_key(coach), coach)

    def doubts(self, pairings: Collection[tuple[str, ...]]) -> Iterator[str]:
        """Merges that look like slips, given the coaches of each match."""
        played = {name_key(coach) for pairing in pairings for coach in pairing}
        for name, coach in self.names.items():
            if name not in played and name != name_key(coach):
                yield f'league settings: no match has a coach called "{name}"'
        for pairing in sorted(pairings):
            written = {name_key(coach) for coach in pairing}
            merged = {name_key(self.rename(coach)) for coach in pairing}
            if len(merged) < len(written):
                yield f'league settings: "{pairing[0]}" and "{pairing[1]}" are merged, but have met'


def load(path: Path) -> Settings:
    try:
        return parse(decode_text(read_file(path, limits.PACK_BYTES)))
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None


def parse(text: str) -> Settings:
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"it is not valid TOML: {error}") from None
    if fields.get("version", VERSION) != VERSION:
        raise ReadError(f"this release reads only version {VERSION} of league settings")
    for name in fields.keys() - set(_KNOWN):
        raise ReadError(f"`{name}` is not a known setting{suggestion(name, _KNOWN)}")
    title, coaches = fields.get("title", Settings.title), fields.get("coaches", {})
    if not isinstance(title, str) or not isinstance(coaches, dict):
        raise ReadError("`title` must be text, and `coaches` a table")
    names: dict[str, str] = {}
    for coach, others in coaches.items():
        if not isinstance(others, list) or not all(isinstance(other, str) for other in others):
            raise ReadError(
                f'coaches: "{coach}" must be a list of other names, such as ["old name"]'
            )
        for other in (coach, *others):
            if names.setdefault(name_key(other), coach) != coach:
                raise ReadError(f'coaches: "{other}" is given to two coaches')
    return Settings(title, names, text)
