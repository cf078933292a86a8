"""FUMBBL replays, under the 2016, 2020 and 2025 rules."""

import json
import re
import sys
from itertools import accumulate
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError, TooLargeError
from luckstats.model import Match, Side
from luckstats.readers.fields import iso_date
from luckstats.readers.fumbbl.fields import Fields, as_written
from luckstats.readers.fumbbl.options import options_of
from luckstats.readers.fumbbl.play import Play
from luckstats.readers.recorder import Recorder
from luckstats.readers.unpacking import from_json

_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


def claims(data: bytes) -> bool:
    """Whether this is JSON, which no other format is."""
    return bool(re.match(rb'\s*(?:\{|\[\s*[\[\]{"\d])', data))


def read(data: bytes) -> Match:
    replay = _parse(data)
    if not (isinstance(replay, dict) and replay.get("game") and "gameLog" in replay):
        raise ReadError("it is JSON, but not a FUMBBL replay: it lacks `game` or `gameLog`")
    game = Fields(replay["game"], "game")
    log = Fields(replay["gameLog"], "gameLog").items("commandArray")
    options = options_of(game)
    recorder = Recorder(options.edition)
    if options.unknown_rules:
        recorder.notices.append(
            f"This match was played under rules that luckstats does not know yet "
            f"({options.unknown_rules}). It was read under the {options.edition.name} rules, "
            "so some odds may be wrong."
        )
    Play(recorder, options, game, log).read()
    return recorder.match(
        "fumbbl",
        (_side(game, "Home"), _side(game, "Away")),
        date=iso_date(as_written(game.raw.get("started"))),
        test_game=game.flag("testing"),
    )


def _parse(data: bytes) -> Any:
    limits.enforce_size(len(data), limits.TEXT_BYTES, "JSON")
    if len(data) > limits.JSON_VALUES:
        limits.enforce(sum(map(data.count, (b",", b"[", b"{"))), limits.JSON_VALUES, "JSON values")
    try:
        # A browser's own stack overflows before Python sees the danger, and that is fatal.
        if sys.platform == "emscripten" and _nesting(data) > limits.JSON_NESTING_IN_A_BROWSER:
            raise RecursionError
        return from_json(data)
    except RecursionError:
        raise TooLargeError("too large: its JSON is nested too deep to parse") from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and b'"gameLog"' not in data:  # such as JSON lines
            raise ReadError("it is not a Blood Bowl replay, a roll log or a drive log") from None
        raise ReadError(f"its JSON is cut off or damaged, at character {error.pos:,}") from None
    except ValueError:
        raise ReadError("the replay is damaged: a number has thousands of digits") from None


def _nesting(data: bytes) -> int:
    """Roughly: brackets within strings count too."""
    brackets = data.translate(None, bytes(byte for byte in range(256) if byte not in _STEPS))
    return max(accumulate(map(_STEPS.__getitem__, brackets)), default=0)


def _side(game: Fields, which: str) -> Side:
    team = Fields(game.raw.get(f"team{which}"), f"team{which}")
    score = game.part("gameResult").part(f"teamResult{which}").raw.get("score")
    return Side(
        coach=team.text("coach"),
        team=team.text("teamName"),
        race=team.text("race"),
        score=score if type(score) is int and 0 <= score < 1000 else None,
    )
