"""Chart packs: a tabletop game's charts in one TOML file. docs/packs.md describes the format."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, get_args

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.files import parse_toml, read_file
from luckstats.games.catalogue import BLOOD_BOWL, chart_game
from luckstats.games.charts import (
    REST,
    Chart,
    ChartEntry,
    ChartError,
    Reading,
    parse_results,
    table,
)
from luckstats.model import Game
from luckstats.text import decode_text
from luckstats.wording import key, suggestion

VERSION = 1

_FOLDER = Path(__file__).parent
_MOST_DICE = 4
_MOST_CHARTS = _MOST_LINES = 300
_MOST_RESULTS = 6**_MOST_DICE
_NAME = r"[a-z][a-z0-9_]{0,59}"
_CHART_SETTINGS = """
    about aliases dice read modifier parameters optional at_least ends_turn outcomes
""".split()
_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}

Value = TypeVar("Value")


@dataclass(frozen=True, kw_only=True, eq=False)
class Pack:
    name: str
    title: str
    about: str
    charts: dict[str, Chart]
    digest: str
    """Of its file, so that an archive can tell when a pack has been changed."""

    @cached_property
    def system(self) -> Game:
        return chart_game(self.name, self.title)

    @cached_property
    def by_key(self) -> dict[str, Chart]:
        """Charts under every name that a row may call them."""
        charts = self.charts.values()
        return {key(name): chart for chart in charts for name in (*chart.aliases, chart.name)}


GameChoice = str | Path | Pack
"""A game as a caller may give it."""


@cache
def bundled_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


def game_names() -> tuple[str, ...]:
    return BLOOD_BOWL.name, *bundled_names()


def find(game: GameChoice) -> Pack | None:
    """A bundled pack by name or a user's by path. None stands for Blood Bowl."""
    if isinstance(game, Pack):
        return game
    if isinstance(game, str):
        if key(game) == key(BLOOD_BOWL.name):
            return None
        for name in bundled_names():
            if key(name) == key(game):
                return _bundled(name)
        if not game.lower().endswith(".toml") and not Path(game).is_file():
            known = game_names()
            hint = (
                suggestion(game, known) or f"; choose from {', '.join(known)}, or give a .toml file"
            )
            raise ReadError(f'there is no game "{game}"{hint}')
    try:
        return parse(read_file(Path(game), limits.PACK_BYTES))
    except ReadError as error:
        raise type(error)(f"pack {game}: {error}") from None


@cache
def _bundled(name: str) -> Pack:
    return parse((_FOLDER / f"{name}.toml").read_bytes())


@lru_cache(maxsize=8)
def parse(data: bytes) -> Pack:
    try:
        return _pack(parse_toml(decode_text(data)), sha256(data).hexdigest()[:12])
    except ChartError as error:
        raise ReadError(str(error)) from None


def _pack(fields: dict[str, Any], digest: str) -> Pack:
    version = _get(fields, "version", int)
    if version != VERSION:
        raise ChartError(f"it is version {version}, and this release reads version {VERSION}")
    _only(fields, "version", "name", "title", "about", "charts")
    name = _get(fields, "name", str)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name) or key(name) == key(BLOOD_BOWL.name):
        raise ChartError("`name` must be a new name in small letters, digits and hyphens")
    entries = _get(fields, "charts", dict)
    limits.enforce(len(entries), _MOST_CHARTS, "charts in a pack")
    if not entries:
        raise ChartError("it has no charts")
    charts = {}
    for chart_name, entry in entries.items():
        try:
            charts[chart_name] = _chart(chart_name, entry, list(entries))
        except ChartError as error:
            raise ChartError(f"chart {chart_name}: {error}") from None
    names = Counter(key(name) for chart in charts.values() for name in {chart.name, *chart.aliases})
    if twice := sorted(name for name, count in names.items() if count > 1):
        raise ChartError(f'more than one chart or alias is spelled like "{twice[0]}"')
    title, about = _get(fields, "title", str, name), _get(fields, "about", str, "")
    return Pack(name=name, title=title, about=about, charts=charts, digest=digest)


def _chart(name: str, fields: object, chart_names: list[str]) -> Chart:
    if not isinstance(fields, dict) or not re.fullmatch(_NAME, name):
        raise ChartError("it must be a table, named in small letters, digits and underscores")
    _only(fields, *_CHART_SETTINGS)
    read: Any = _get(fields, "read", str, "sum")
    if read not in get_args(Reading):
        raise ChartError('`read` must be "sum", "digits" or "contest"')
    dice, *more_dice = _dice_counts(fields, read)
    parameters = _words(fields, "parameters")
    entries = _get(fields, "outcomes", list, [])
    limits.enforce(len(entries), _MOST_LINES, "outcomes in a chart")
    ends_turn = _flag(fields, "ends_turn")
    chart = Chart(
        name=name,
        about=_get(fields, "about", str, ""),
        dice=dice,
        read=read,
        lines=tuple(_line(entry, parameters, chart_names, ends_turn) for entry in entries),
        takes_modifier=_get(fields, "modifier", bool, False),
        parameters=parameters,
        pools_without_parameters=_get(fields, "optional", bool, False),
        aliases=_words(fields, "aliases"),
        at_least=_get(fields, "at_least", bool, False),
    )
    larger = tuple(replace(chart, dice=count) for count in more_dice)
    for size in (chart, *larger):
        _check(size)
    return replace(chart, with_more_dice=larger)


def _dice_counts(fields: dict[str, Any], read: Reading) -> list[int]:
    """How many dice a row may have, fewest first."""
    listed = fields["dice"] if type(fields.get("dice")) is list else [_get(fields, "dice", int)]
    if not listed or not all(type(count) is int for count in listed):
        raise ChartError("`dice` must be a whole number, or a list of them")
    counts = sorted({2 * count if read == "contest" else count for count in listed})
    if counts[0] < 1 or counts[-1] > _MOST_DICE:
        raise ChartError(f"a roll must have 1 to {_MOST_DICE} dice in all")
    return counts


def _line(
    fields: object, parameters: tuple[str, ...], chart_names: list[str], ends_turn: bool | None
) -> ChartEntry:
    if not isinstance(fields, dict):
        raise ChartError('an outcome must look like { on = "1..3", name = "miss", score = 0 }')
    _only(fields, "on", "name", "score", "then", "then_by", "ends_turn")
    name = _get(fields, "name", str)
    if not re.fullmatch(_NAME, name):
        raise ChartError(f'the outcome "{name}" must be named in small letters and underscores')
    on = str(fields["on"]) if type(fields.get("on")) is int else _get(fields, "on", str)
    if on != REST and on not in parameters:
        limits.enforce(len(parse_results(on)), _MOST_RESULTS, "results listed for an outcome")
    score = _get(fields, "score", int) if "score" in fields else None
    if abs(score or 0) > limits.PACK_SCORE:
        raise ChartError(f"the score of {name} is past the limit of {limits.PACK_SCORE} either way")
    then = _get(fields, "then", str, "") or None
    if then and then not in chart_names:
        raise ChartError(
            f'{name} leads to "{then}", which is no chart{suggestion(then, chart_names)}'
        )
    then_by = _get(fields, "then_by", str, "")
    if then_by and (not then or then_by != "opponent"):
        raise ChartError(f'`then_by` of {name} can only be "opponent", and needs a `then`')
    return ChartEntry(on, name, score, then, bool(then_by), _flag(fields, "ends_turn", ends_turn))


def _check(chart: Chart) -> None:
    scores = {line.name: line.score for line in chart.lines}
    if any(scores[line.name] != line.score for line in chart.lines):
        raise ChartError("two lines with one name have different scores")
    if chart.scored and None in scores.values():
        raise ChartError("give every outcome a score, or none")
    if chart.scored and len(set(scores.values())) == 1:
        raise ChartError("every outcome has the same score; leave the scores out to pool its dice")
    if chart.takes_modifier and chart.read == "digits":
        raise ChartError("dice read as digits cannot take a modifier")
    if unused := set(chart.parameters) - {line.on for line in chart.lines}:
        raise ChartError(f"no outcome is `on` the parameter {min(unused)}")
    if chart.at_least and not chart.parameters:
        raise ChartError("`at_least` is for a chart that has `parameters`")
    if not chart.parameters:
        table(chart)


def _get(
    fields: dict[str, Any], name: str, kind: type[Value], default: Value | None = None
) -> Value:
    value = fields.get(name, default)
    if value is None:
        raise ChartError(f"`{name}` is missing")
    if type(value) is not kind:
        raise ChartError(f"`{name}` must be {_TYPE_NAMES[kind]}")
    return value


def _flag(fields: dict[str, Any], name: str, default: bool | None = None) -> bool | None:
    return _get(fields, name, bool) if name in fields else default


def _words(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    words = _get(fields, name, list, [])
    if len(words) > 20 or not all(isinstance(w, str) and re.fullmatch(_NAME, w) for w in words):
        raise ChartError(f"`{name}` must list up to 20 names in small letters and underscores")
    return tuple(words)


def _only(fields: dict[str, Any], *known: str) -> None:
    for name in fields:
        if name not in known:
            raise ChartError(f"`{name}` is not a known setting{suggestion(name, known)}")
