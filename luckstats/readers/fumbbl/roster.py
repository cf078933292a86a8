"""Players by id, with the figures and skill values that odds depend on."""

import re
from dataclasses import replace
from functools import lru_cache

from luckstats.model import Player
from luckstats.readers.fields import clean_name
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.stream import Json, whole
from luckstats.readers.recorder import Recorder


class Roster:
    def __init__(self, recorder: Recorder, game: Json, commands: list[Json]) -> None:
        self._recorder = recorder
        self._players: dict[str | None, Json] = {}
        self._values: dict[tuple[str | None, str], int] = {}
        teams = [game["teamHome"], game["teamAway"]]
        self._team_sides = {team.get("teamId"): side for side, team in enumerate(teams)}
        added = [command for command in commands if "player" in command]
        for side, team in enumerate(teams):
            positions = {
                position.get("positionId"): position
                for position in (team.get("roster") or {}).get("positionArray") or []
            }
            hired = [
                entry["player"] for entry in added if entry.get("teamId") == team.get("teamId")
            ]
            for player in hired + (team.get("playerArray") or []):
                self._add(player, side, positions.get(player.get("positionId"), {}))

    def side_of_team(self, team: str | None) -> int | None:
        return self._team_sides.get(team)

    def figure(self, player: str | None, name: str) -> int:
        return whole(self._players.get(player, {}).get(name))

    def skill_value(self, player: str | None, skill: str, default: int) -> int:
        return self._values.get((player, skill), default)

    def train(self, player: str, skill: str) -> None:
        if known := self._recorder.players.get(player):
            self._recorder.add_player(replace(known, skills=known.skills | {skill_name(skill)}))

    def _add(self, player: Json, side: int, position: Json) -> None:
        player_id = clean_name(player["playerId"])
        self._players[player_id] = player
        lent = [
            entry.rpartition("_")[::2]
            for entries in (player.get("temporarySkillsMap") or {}).values()
            for entry in entries or []
        ]
        values = [
            *lent,
            *zip(position.get("skillArray") or [], position.get("skillValues") or [], strict=False),
            *(player.get("skillValuesMap") or {}).items(),
        ]
        for skill, value in values:
            if digit := re.fullmatch(r"\+?([1-6])\+?", str(value)):
                self._values[player_id, skill_name(skill)] = int(digit[1])
        self._recorder.add_player(
            Player(
                id=player_id,
                side=side,
                name=player.get("playerName") or "",
                number=whole(player.get("playerNr")) or None,
                skills=frozenset(map(skill_name, player.get("skillArray") or [])),
            )
        )


@lru_cache(maxsize=1024)
def skill_name(written: str) -> str:
    name = "_".join(re.findall(r"[a-z0-9]+", written.lower().replace("&", " and ")))
    return spec.SKILL_SPELLINGS.get(name, name)
