"""A game as other tools save it: the commands that the server sent to a spectator.

The first holds the game as it stood when the spectator joined. A replay holds it as it ended.
"""

from typing import Any

from luckstats.readers.fumbbl.commands import Fields


def as_replay(capture: Fields) -> tuple[Fields, list[Any], bool] | None:
    """The game, its commands, and whether it was watched live. None if this is no capture."""
    commands = [command for command in capture.items("commandArray") if type(command) is dict]
    states = [command for command in commands if command.get("netCommandId") == "serverGameState"]
    if not states:
        return None
    game = Fields(states[0].get("game"), "game")
    replayed = [
        inner
        for command in commands
        if command.get("netCommandId") == "serverReplay"
        for inner in Fields(command, "command").items("commandArray")
    ]
    if replayed:
        return game, replayed, False
    return game, [_setup_command(game), *commands], True


def scores(game: Fields) -> tuple[int, int]:
    result = game.part("gameResult")
    home, away = (result.part(f"teamResult{which}").number("score") for which in ("Home", "Away"))
    return home, away


def _setup_command(game: Fields) -> dict[str, Any]:
    """A command that sets the pitch and the clock as they stood."""
    field = game.part("fieldModel")
    changes: list[tuple[str, str | None, Any]] = []
    for player in field.parts("playerDataArray"):
        name = player.id("playerId")
        changes.append(("fieldModelSetPlayerState", name, player.raw.get("playerState")))
        changes.append(("fieldModelSetPlayerCoordinate", name, player.raw.get("playerCoordinate")))
    changes += [
        ("fieldModelSetBallCoordinate", None, field.raw.get("ballCoordinate")),
        ("fieldModelSetBallMoving", None, field.raw.get("ballMoving")),
        ("fieldModelSetWeather", None, field.raw.get("weather")),
        ("gameSetHalf", None, game.number("half") or None),
        ("gameSetHomePlaying", None, game.raw.get("homePlaying")),
        ("gameSetTurnMode", None, game.raw.get("turnMode")),
    ]
    for key in ("home", "away"):
        turn = game.part(f"turnData{key.title()}").raw
        changes += [
            ("turnDataSetTurnNr", key, turn.get("turnNr")),
            ("turnDataSetReRolls", key, turn.get("reRolls")),
            ("turnDataSetApothecaries", key, turn.get("apothecaries")),
        ]
    listed = [
        {"modelChangeId": name, "modelChangeKey": key, "modelChangeValue": value}
        for name, key, value in changes
        if value is not None
    ]
    return {"modelChangeList": {"modelChangeArray": listed}}
