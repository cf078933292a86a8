"""Players by id, with the figures and skill values that odds depend on."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from luckstats.model import Player
from luckstats.readers.fields import clean_name
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.fields import Fields, items, text
from luckstats.readers.fumbbl.values import player_value
from luckstats.readers.recorder import Recorder

_NOBODY = Fields({}, "player")
_SKILL_VALUE = re.compile(r"\+?([1-6])\+?")


class Roster:
    def __init__(self, recorder: Recorder, game: Fields, hired: list[Fields]) -> None:
        self._recorder = recorder
        self._players: dict[str | None, Fields] = {}
        self._values: dict[tuple[str | None, str], int] = {}
        self._worth: dict[str, int] = {}
        teams = [game.part("teamHome"), game.part("teamAway")]
        self._team_sides = {team.id("teamId"): side for side, team in enumerate(teams)}
        for side, team in enumerate(teams):
            positions = {
                position.id("positionId"): position
                for position in team.part("roster").parts("positionArray")
            }
            added = [new.part("player") for new in hired if new.id("teamId") == team.id("teamId")]
            for player in added + team.parts("playerArray"):
                self._add(player, side, positions.get(player.id("positionId"), _NOBODY))
        self.starters = [
            player
            for player in recorder.players
            if not self._players[player].flag("recoveringInjury")
            and self._players[player].text("playerType") not in spec.JOIN_DURING_A_MATCH
        ]
        """The roster is written as it was at the end, so with the dead that were raised."""

    def side_of_team(self, team: str | None) -> int | None:
        return self._team_sides.get(team)

    def figure(self, player: str | None, name: str) -> int:
        return self._players.get(player, _NOBODY).number(name)

    def profile(self, player: str) -> tuple[int, int, int]:
        """A player's side, value and movement."""
        side = self._recorder.players[player].side
        return side, self._worth[player], self.figure(player, "movement")

    def skill_value(self, player: str | None, skill: str, default: int) -> int:
        return self._values.get((player, skill), default)

    def train(self, player: str, skill: Any) -> None:
        if known := self._recorder.players.get(player):
            gained = skill_name(text(skill, "skill"))
            self._recorder.add_player(replace(known, skills=known.skills | {gained}))

    def _add(self, player: Fields, side: int, position: Fields) -> None:
        player_id = clean_name(player.text("playerId"))
        self._players[player_id] = player
        lent = [
            text(entry, "temporarySkillsMap").rpartition("_")[::2]
            for entries in player.part("temporarySkillsMap").raw.values()
            for entry in items(entries, "temporarySkillsMap")
        ]
        innate = position.texts("skillArray")
        values = [
            *lent,
            *zip(innate, position.items("skillValues"), strict=False),
            *player.part("skillValuesMap").raw.items(),
        ]
        for skill, value in values:
            if value and (digit := _SKILL_VALUE.fullmatch(str(value))):
                self._values[player_id, skill_name(skill)] = int(digit[1])
        skills = player.texts("skillArray")
        self._worth[player_id] = player_value(
            self._recorder.edition.name,
            position.number("cost"),
            [skill_name(s) for s in skills if s not in innate and not s.startswith(("+", "-"))],
            [skill for skill in skills if skill.startswith("+")],
            position.texts("skillCategoriesNormal"),
        )
        self._recorder.add_player(
            Player(
                id=player_id,
                side=side,
                name=player.text("playerName"),
                number=player.number("playerNr") or None,
                skills=frozenset(map(skill_name, skills)),
            )
        )


@lru_cache(maxsize=1024)
def skill_name(written: str) -> str:
    name = "_".join(re.findall(r"[a-z0-9]+", written.lower().replace("&", " and ")))
    return spec.SKILL_SPELLINGS.get(name, name)
