"""A league's optional TOML file: its title, and coaches who go by several names."""

import tomllib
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
