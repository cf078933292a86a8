"""Chart packs: a tabletop game's charts in one TOML file. docs/packs.md describes the format."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, get_args

from luckstats import limits
from luckstats.errors import ReadError
from luckstats.files import parse_toml, read_file
from luckstats.games import plain
from luckstats.games.catalogue import BLOOD_BOWL, chart_game
from luckstats.games.charts import (
    DOUBLES,
    REST,
    Bonus,
    Chart,
    ChartEntry,
    ChartError,
    Parameters,
    Reading,
    parse_results,
    table,
)
from luckstats.games.scoring import ExpectedPoints
from luckstats.model import MOST_SIDES, ChartThrow, Game, Roll, Words
from luckstats.model.identity import PACK_NAMED_DICE
from luckstats.text import decode_text
from luckstats.wording import key, suggestion

VERSION = 1

_FOLDER = Path(__file__).parent
_MOST_DICE = 4
_MOST_CHARTS = _MOST_LINES = 300
_MOST_RESULTS = 6**_MOST_DICE
_MOST_THROWS = 10_000
"""The limit for a chart with doubles, whose throws must be gone through one by one."""
_MOST_POINTS = 1000
_MOST_BONUS = 20
_NAME = r"[a-z][a-z0-9_]{0,59}"
_CHART_SETTINGS = """
    about aliases dice read modifier parameters optional at_least ends_turn outcomes
    die success usual
""".split()
_OUTCOME_SETTINGS = """
    on name score then then_by ends_turn points points_for points_unless bonus bonus_to bonus_for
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
    """A hash of the pack's file, so that an archive can tell when a pack has been changed."""
    seats: int = 2
    """The most sides that can play."""
    point_name: str = Words.point

    @property
    def name_in_file(self) -> str:
        """The name in the pack's file, which its logs may use too."""
        return plain.NAME if self.name == PACK_NAMED_DICE else self.name

    @cached_property
    def system(self) -> Game:
        dice = (chart.die for chart in self.charts.values())
        return chart_game(self.name, self.title, dice, self.point_name)

    @cached_property
    def keeps_score(self) -> bool:
        return any(chart.gives_points for chart in self.charts.values())

    @cached_property
    def expected_points(self) -> ExpectedPoints | None:
        """None if the pack keeps no score."""
        return ExpectedPoints(self.charts) if self.keeps_score else None

    def chart_of(self, roll: Roll) -> Chart:
        """The roll's chart, for as many dice as the roll had."""
        chart = self.charts[roll.kind]
        if roll.total and chart.with_more_dice:  # only one size of such a chart has totals
            return chart.with_more_dice[0]
        return chart.with_dice(len(roll.dice + roll.opposing_dice))

    def line_of(self, roll: Roll) -> ChartEntry | None:
        """The line of its chart that a roll gave, if that is known."""
        assert isinstance(roll.detail, ChartThrow)
        dice, detail = roll.dice + roll.opposing_dice, roll.detail
        return self.chart_of(roll).line(dice, detail.modifier, detail.parameters, roll.total)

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
    _refuse_unknown_settings(
        fields, "version", "name", "title", "about", "charts", "die", "seats", "point_name"
    )
    name = _get(fields, "name", str)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name) or key(name) == key(BLOOD_BOWL.name):
        raise ChartError("`name` must be a new name in small letters, digits and hyphens")
    entries = _get(fields, "charts", dict)
    limits.enforce(len(entries), _MOST_CHARTS, "charts in a pack")
    if not entries:
        raise ChartError("it has no charts")
    sides, seats = _sides(fields, 6), _get(fields, "seats", int, 2)
    if not 2 <= seats <= MOST_SIDES:
        raise ChartError(f"`seats` must be from 2 to {MOST_SIDES}")
    charts = {}
    for chart_name, entry in entries.items():
        try:
            charts[chart_name] = _chart(chart_name, entry, list(entries), sides)
            if seats > 2:
                _refuse_opponent(charts[chart_name])
        except ChartError as error:
            raise ChartError(f"chart {chart_name}: {error}") from None
    names = Counter(key(name) for chart in charts.values() for name in {chart.name, *chart.aliases})
    if twice := sorted(name for name, count in names.items() if count > 1):
        raise ChartError(f'more than one chart or alias is spelled like "{twice[0]}"')
    title, about = _get(fields, "title", str, name), _get(fields, "about", str, "")
    point_name = _get(fields, "point_name", str, Words.point).strip()
    if not re.fullmatch(r"\w[\w -]{0,29}", point_name):
        raise ChartError('`point_name` must be a word of up to 30 letters, such as "goal"')
    _check_bonuses(charts)
    name = PACK_NAMED_DICE if name == plain.NAME else name
    pack = Pack(
        name=name,
        title=title,
        about=about,
        charts=charts,
        digest=digest,
        seats=seats,
        point_name=point_name,
    )
    _ = pack.expected_points  # worked out now, so that loading the pack reports any error
    return pack


def _sides(fields: dict[str, Any], default: int) -> int:
    name = fields.get("die", f"d{default}")
    with suppress(ValueError):
        if isinstance(name, str) and not (die := plain.die(name)).is_total:
            return len(die.faces)
    raise ChartError(
        f'`die` must be one die from "d2" to "d{plain.MOST_FACES}"; `dice` is how many'
    )


def _chart(name: str, fields: object, chart_names: list[str], sides: int) -> Chart:
    if not isinstance(fields, dict) or not re.fullmatch(_NAME, name):
        raise ChartError("it must be a table, named in small letters, digits and underscores")
    _refuse_unknown_settings(fields, *_CHART_SETTINGS)
    read: Any = _get(fields, "read", str, "sum")
    if read not in get_args(Reading):
        raise ChartError('`read` must be "sum", "digits", "contest" or "successes"')
    dice, *more_dice = _dice_counts(fields, read)
    parameters = _words(fields, "parameters")
    entries = _get(fields, "outcomes", list, [])
    limits.enforce(len(entries), _MOST_LINES, "outcomes in a chart")
    ends_turn = _flag(fields, "ends_turn")
    if ("success" in fields) != (read == "successes"):
        raise ChartError('`read = "successes"` and a `success`, such as "5+", need each other')
    success = _results(fields, "success") if "success" in fields else ""
    if success[:1].isalpha() and success not in parameters:
        raise ChartError('`success` must be faces such as "5+", or one of the `parameters`')
    chart = Chart(
        name=name,
        about=_get(fields, "about", str, ""),
        dice=dice,
        sides=_sides(fields, sides),
        read=read,
        success=success,
        lines=tuple(_line(entry, parameters, chart_names, ends_turn) for entry in entries),
        takes_modifier=_get(fields, "modifier", bool, False),
        parameters=parameters,
        pools_without_parameters=_get(fields, "optional", bool, False),
        usual=_usual(fields, parameters),
        aliases=_words(fields, "aliases"),
        at_least=_get(fields, "at_least", bool, False),
    )
    larger = tuple(replace(chart, dice=count) for count in more_dice)
    for size in (chart, *larger):
        _check(size)
    if read == "successes":
        _refuse_more_successes_than_dice((chart, *larger)[-1])
    return replace(chart, with_more_dice=larger)


def _dice_counts(fields: dict[str, Any], read: Reading) -> list[int]:
    """How many dice a row may have, fewest first."""
    most = limits.DICE_A_ROLL if read == "successes" else _MOST_DICE
    listed = fields.get("dice")
    if type(listed) is str and (span := re.fullmatch(r"([0-9]{1,3})\.\.([0-9]{1,3})", listed)):
        listed = list(range(int(span[1]), int(span[2]) + 1))
    elif type(listed) is not list:
        listed = [listed if type(listed) is str else _get(fields, "dice", int)]
    if not listed or not all(type(count) is int for count in listed):
        raise ChartError(
            '`dice` must be a whole number, a list of them or a range such as "1..4"; '
            "`die` is which die"
        )
    counts = sorted({2 * count if read == "contest" else count for count in listed})
    if counts[0] < 1 or counts[-1] > most:
        raise ChartError(f"a roll must have 1 to {most} dice in all")
    return counts


def _usual(fields: dict[str, Any], parameters: tuple[str, ...]) -> Parameters:
    usual = _get(fields, "usual", dict, {})
    if usual and set(usual) != set(parameters):
        raise ChartError("`usual` must give a value for each of the `parameters`, and no other")
    values = {name: _results(usual, name) for name in parameters if usual}
    at_least = _get(fields, "at_least", bool, False)
    return tuple((name, f"{v}+" if at_least and v.isdecimal() else v) for name, v in values.items())


def _line(
    fields: object, parameters: tuple[str, ...], chart_names: list[str], ends_turn: bool | None
) -> ChartEntry:
    if not isinstance(fields, dict):
        raise ChartError('an outcome must look like { on = "1..3", name = "miss", score = 0 }')
    _refuse_unknown_settings(fields, *_OUTCOME_SETTINGS)
    name = _get(fields, "name", str)
    if not re.fullmatch(_NAME, name):
        raise ChartError(f'the outcome "{name}" must be named in small letters and underscores')
    on = _results(fields, "on")
    if on not in (REST, *parameters) and on.partition(" ")[0] != DOUBLES:
        if on.lower().startswith("double"):
            raise ChartError(f'"{on[:40]}" must be written like "doubles" or "doubles 6"')
        limits.enforce(len(parse_results(on)), _MOST_RESULTS, "results listed for an outcome")
    score = _get(fields, "score", int) if "score" in fields else None
    if abs(score or 0) > limits.PACK_SCORE:
        raise ChartError(f"the score of {name} is past the limit of {limits.PACK_SCORE} either way")
    then = _get(fields, "then", str, "") or None
    if then and then not in chart_names:
        raise ChartError(
            f'{name} leads to "{then}", which is no chart{suggestion(then, chart_names)}'
        )
    points = _get(fields, "points", int, 0)
    if not 0 <= points <= _MOST_POINTS:
        raise ChartError(
            f"the `points` of {name} must be from 0 to {_MOST_POINTS}; "
            'for the other side\'s, add `points_for = "opponent"`'
        )
    if "points_unless" in fields and not points:
        raise ChartError(f"`points_unless` of {name} needs `points`")
    return ChartEntry(
        on,
        name,
        score,
        then,
        then_by_opponent=_is_opponent(fields, "then_by", "then"),
        ends_turn=_flag(fields, "ends_turn", ends_turn),
        points=points,
        points_for_opponent=_is_opponent(fields, "points_for", "points"),
        points_unless=_get(fields, "points_unless", str, "")[:200],
        bonus=_bonus(fields, then, chart_names),
    )


def _bonus(fields: dict[str, Any], then: str | None, chart_names: list[str]) -> Bonus | None:
    name, amount = fields["name"], _get(fields, "bonus", int, 0)
    for_opponent = _is_opponent(fields, "bonus_for", "bonus")
    if not amount:
        if "bonus_to" in fields:
            raise ChartError(f"`bonus_to` of {name} needs a `bonus`")
        return None
    if abs(amount) > _MOST_BONUS:
        raise ChartError(f"the bonus of {name} is past the limit of {_MOST_BONUS} either way")
    if "bonus_to" not in fields:
        if not then or for_opponent:
            raise ChartError(
                f"the bonus of {name} needs `bonus_to`, to name its chart; "
                "with neither that nor `bonus_for`, it goes to whoever throws the `then`"
            )
        return Bonus(amount, (then,), _is_opponent(fields, "then_by", "then"))
    listed = fields["bonus_to"]
    charts = (listed,) if isinstance(listed, str) else _words(fields, "bonus_to")
    for chart in charts or ("",):
        if chart not in chart_names:
            hint = suggestion(chart, chart_names)
            raise ChartError(f'{name} gives a bonus to "{chart[:60]}", which is no chart{hint}')
    return Bonus(amount, charts, for_opponent)


def _is_opponent(fields: dict[str, Any], setting: str, needs: str) -> bool:
    value = _get(fields, setting, str, "")
    if value and (not fields.get(needs) or value != "opponent"):
        raise ChartError(
            f'`{setting}` of {fields["name"]} can only be "opponent", and needs a `{needs}`'
        )
    return bool(value)


def _results(fields: dict[str, Any], name: str) -> str:
    return str(fields[name]) if type(fields.get(name)) is int else _get(fields, name, str)


def _refuse_opponent(chart: Chart) -> None:
    if chart.read == "contest" or any(
        line.then_by_opponent
        or line.points_for_opponent
        or (line.bonus and line.bonus.for_opponent)
        for line in chart.lines
    ):
        raise ChartError('a contest or an "opponent" needs a game of two `seats`')


def _refuse_more_successes_than_dice(chart: Chart) -> None:
    for line in chart.lines:
        listed = line.on not in (REST, *chart.parameters) and not chart.is_for_doubles(line)
        if listed and any(span.start > chart.dice for span in parse_results(line.on)):
            raise ChartError(f'no handful can give "{line.on[:200]}" successes')


def _check_bonuses(charts: dict[str, Chart]) -> None:
    for chart in charts.values():
        for line in chart.lines:
            for name in line.bonus.charts if line.bonus else ():
                if not charts[name].takes_modifier:
                    raise ChartError(
                        f"chart {chart.name}: {line.name} gives a bonus to {name}, "
                        "which needs `modifier = true`"
                    )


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
    if chart.takes_modifier and chart.read == "successes":
        raise ChartError("a count of successes cannot take a modifier; make `success` a parameter")
    if chart.read == "digits" and chart.sides > 9:
        raise ChartError('dice read as digits have at most 9 sides; for percentiles use "d100"')
    if chart.names_doubles and (chart.dice < 2 or chart.read == "contest"):
        raise ChartError("doubles need two dice or more, and no contest")
    if chart.names_doubles and chart.sides**chart.dice > _MOST_THROWS:
        raise ChartError(f"dice with doubles may fall in at most {_MOST_THROWS:,} ways")
    if unused := set(chart.parameters) - {chart.success, *(line.on for line in chart.lines)}:
        raise ChartError(f"no outcome is `on` the parameter {min(unused)}")
    if chart.at_least and not chart.parameters:
        raise ChartError("`at_least` is for a chart that has `parameters`")
    if chart.usual or not chart.parameters:
        table(chart, 0, chart.usual)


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


def _refuse_unknown_settings(fields: dict[str, Any], *known: str) -> None:
    for name in fields:
        if name not in known:
            raise ChartError(f"`{name}` is not a known setting{suggestion(name, known)}")
