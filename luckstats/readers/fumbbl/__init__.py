"""FUMBBL replays, under the 2016, 2020 and 2025 rules."""

import json
from typing import Any

from luckstats import limits
from luckstats.errors import ReadError, TooLargeError
from luckstats.model import Match, Side
from luckstats.readers.fields import iso_date
from luckstats.readers.fumbbl.fields import Fields
from luckstats.readers.fumbbl.play import Play
from luckstats.readers.fumbbl.roster import Roster as Roster
from luckstats.readers.recorder import Recorder
from luckstats.rules.editions import EDITIONS


def read(data: bytes) -> Match:
    replay = _parse(data)
    if not (isinstance(replay, dict) and replay.get("game") and "gameLog" in replay):
        raise ReadError("it is JSON, but not a FUMBBL replay: it lacks `game` or `gameLog`")
    game = Fields(replay["game"], "game")
    log = Fields(replay["gameLog"], "gameLog").items("commandArray")
    options = {
        option.text("gameOptionId"): str(option.raw.get("gameOptionValue")).lower()
        for option in game.part("gameOptions").parts("gameOptionArray")
    }
    edition = options.get("rulesVersion", "bb2016").removeprefix("bb")
    # Rules newer than any we know are read as the newest; their new reports get listed.
    recorder = Recorder(EDITIONS.get(edition, EDITIONS[max(EDITIONS)]))
    claws_stack = options.get("clawDoesNotStack") == "false"
    Play(recorder, game, log, claws_stack=claws_stack).read()
    return recorder.match(
        "fumbbl",
        (_side(game, "Home"), _side(game, "Away")),
        date=iso_date(str(game.raw.get("started"))),
        test_game=game.flag("testing"),
    )


def _parse(data: bytes) -> Any:
    limits.enforce_size(len(data), limits.TEXT_BYTES, "JSON")
    if len(data) > limits.JSON_VALUES:
        limits.enforce(sum(map(data.count, (b",", b"[", b"{"))), limits.JSON_VALUES, "JSON values")
    try:
        return json.loads(data.decode("utf-8", "replace"))
    except RecursionError:
        raise TooLargeError("too large: its JSON is nested too deep to parse") from None
    except json.JSONDecodeError as error:
        raise ReadError(f"its JSON is cut off or damaged, at character {error.pos:,}") from None


def _side(game: Fields, which: str) -> Side:
    team = Fields(game.raw.get(f"team{which}"), f"team{which}")
    score = game.part("gameResult").part(f"teamResult{which}").raw.get("score")
    return Side(
        coach=team.text("coach"),
        team=team.text("teamName"),
        race=team.text("race"),
        score=score if type(score) is int and 0 <= score < 1000 else None,
    )
