"""Players by id, with the figures and skill values that odds depend on."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from luckstats import limits
from luckstats.model import Player
from luckstats.readers.fields import clean_name
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.fields import Fields, as_written, items, text
from luckstats.readers.fumbbl.stream import Handlers, Report
from luckstats.readers.fumbbl.values import player_value
from luckstats.readers.recorder import Recorder

_NOBODY = Fields({}, "player")
_SKILL_VALUE = re.compile(r"\+?([1-6])\+?")


class Roster:
    def __init__(self, recorder: Recorder, game: Fields, hired: list[Report]) -> None:
        self._recorder = recorder
        self._players: dict[str | None, Fields] = {}
        self._values: dict[tuple[str | None, str], int] = {}
        self._profiles: dict[str, tuple[int, int, int]] = {}
        self._own_skills: dict[str | None, frozenset[str]] = {}
        self._effects: dict[str | None, dict[str, spec.Effect]] = {}
        """By player, then by the prayer or event that they come from."""
        self._cards: dict[str | None, list[str]] = {}
        self.altered: list[str] = []
        """Players whose profile has changed, for the pitch to take up."""
        self.handlers: Handlers = {
            "fieldModelAddPrayer": self._start_effect,
            "fieldModelAddEnhancements": self._start_effect,
            "fieldModelAddSkillEnhancements": self._start_effect,
            "fieldModelAddIntensiveTraining": partial(self._lend_skill, "intensive_training"),
            "fieldModelAddWisdom": partial(self._lend_skill, "wisdom_of_the_white_dwarf"),
            "fieldModelRemovePrayer": self._end_effect,
            "fieldModelRemoveSkillEnhancements": self._end_effect,
            "fieldModelAddCard": self._add_card,
            "fieldModelRemoveCard": self._remove_card,
        }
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
        """Armour or movement as it is now, or another characteristic."""
        figure = self._players.get(player, _NOBODY).number(name)
        for effect in self._effects.get(player, {}).values():
            if name == "armour" and (effect.armour < 0 or figure < spec.BEST_ARMOUR):
                figure += effect.armour
            elif name == "movement":
                figure = max(figure + effect.movement, 1)
        return figure

    def profile(self, player: str) -> tuple[int, int, int]:
        """A player's side, value and movement."""
        return self._profiles[player]

    def skill_value(self, player: str | None, skill: str, default: int) -> int:
        if skill not in self._own_skills.get(player, ()):
            for effect in self._effects.get(player, {}).values():
                if effect.skill == skill and effect.skill_value:
                    return effect.skill_value
        return self._values.get((player, skill), default)

    def card_on(self, *players: str | None) -> str:
        """Names a special play card that may bend the rules for these players, if one does."""
        for player in players:
            if cards := self._cards.get(player):
                return f"the card {cards[-1]}"
        return ""

    def _add_card(self, player: str, card: Any) -> None:
        self._cards.setdefault(player, []).append(clean_name(text(card, "card")))

    def _remove_card(self, player: str, card: Any) -> None:
        if card in self._cards.get(player, []):
            self._cards[player].remove(card)

    def _start_effect(self, player: str, value: Any) -> None:
        source = skill_name(text(value, "modelChangeValue"))
        if source in spec.EFFECTS:
            self._affect(player, source, spec.EFFECTS[source])

    def _lend_skill(self, source: str, player: str, skill: Any) -> None:
        self._affect(player, source, spec.Effect(skill_name(text(skill, "skill"))))

    def _affect(self, player: str, source: str, effect: spec.Effect) -> None:
        if player in self._players:
            self._effects.setdefault(player, {})[source] = effect
            self._update(player)

    def _end_effect(self, player: str, value: Any) -> None:
        if effects := self._effects.get(player):
            source = skill_name(text(value, "modelChangeValue")).removeprefix("granted_by_")
            if effects.pop(source, None):
                self._update(player)

    def _update(self, player: str) -> None:
        lent = {effect.skill for effect in self._effects[player].values()}
        known = self._recorder.players[player]
        self._recorder.add_player(replace(known, skills=self._own_skills[player] | lent))
        side, value, _ = self._profiles[player]
        self._profiles[player] = side, value, self.figure(player, "movement")
        self.altered.append(player)

    def _add(self, player: Fields, side: int, position: Fields) -> None:
        player_id = clean_name(player.text("playerId"))
        self._players[player_id] = player
        limits.enforce(len(self._players), limits.PLAYERS, "players on a board")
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
            if digit := _SKILL_VALUE.fullmatch(as_written(value)):
                self._values[player_id, skill_name(skill)] = int(digit[1])
        skills = player.texts("skillArray")
        worth = player_value(
            self._recorder.edition.name,
            position.number("cost"),
            [skill_name(s) for s in skills if s not in innate and not s.startswith(("+", "-"))],
            [skill for skill in skills if skill.startswith("+")],
            position.texts("skillCategoriesNormal"),
        )
        self._profiles[player_id] = side, worth, player.number("movement")
        self._own_skills[player_id] = frozenset(map(skill_name, skills))
        self._recorder.add_player(
            Player(
                id=player_id,
                side=side,
                name=player.text("playerName"),
                number=player.number("playerNr") or None,
                skills=self._own_skills[player_id],
            )
        )


@lru_cache(maxsize=1024)
def skill_name(written: str) -> str:
    name = "_".join(re.findall(r"[a-z0-9]+", written.lower().replace("&", " and ")))
    return spec.SKILL_SPELLINGS.get(name, name)
