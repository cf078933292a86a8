"""Players by id, with the characteristics and skill values that odds depend on."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from luckstats import limits
from luckstats.games.blood_bowl.board import MOLES
from luckstats.model import Player
from luckstats.readers.fields import clean_name
from luckstats.readers.fumbbl import specification as spec
from luckstats.readers.fumbbl.commands import Fields, Handlers, Report, items, setting_text, text
from luckstats.readers.recorder import Recorder

_ROOKIE_VALUE, _PRIMARY_SKILL_VALUE = 50, 20
_SECONDARY_SKILL_VALUE = {"2016": 30, "2020": 40, "2025": 40}
_INCREASE_VALUES = {
    "2016": {"+MA": 30, "+AV": 30, "+AG": 40, "+ST": 50},
    "2020": {"+MA": 20, "+AV": 10, "+PA": 20, "+AG": 40, "+ST": 80},
    "2025": {"+MA": 20, "+AV": 10, "+PA": 20, "+AG": 30, "+ST": 60},
}
_CATEGORIES = {
    "General": """block dauntless dirty_player fend frenzy kick kick_off_return pass_block pro
        shadowing strip_ball sure_hands tackle wrestle steady_footing taunt""",
    "Agility": """catch defensive diving_catch diving_tackle dodge jump_up leap sidestep sneaky_git
        sprint sure_feet safe_pair_of_hands hit_and_run""",
    "Strength": """arm_bar brawler break_tackle grab guard juggernaut mighty_blow multiple_block
        piling_on pile_driver stand_firm strong_arm thick_skull bullseye""",
    "Passing": """accurate cannoneer cloud_burster dump_off fumblerooskie hail_mary_pass leader
        nerves_of_steel on_the_ball pass running_pass safe_pass safe_throw give_and_go punt""",
    "Mutation": """big_hand claws disturbing_presence extra_arms foul_appearance horns
        iron_hard_skin monstrous_mouth prehensile_tail tentacles two_heads very_long_legs""",
}
_CATEGORY_OF = {skill: name for name, skills in _CATEGORIES.items() for skill in skills.split()}
_FREE_SKILLS = frozenset({"loner", "hatred"})
"""A journeyman's or a mercenary's trait, and one that an injury leaves."""
_NOBODY = Fields({}, "player")
_SKILL_VALUE = re.compile(r"\+?([1-6])\+?")


class Profile(NamedTuple):
    """The fields of a `Piece` that seldom change, in the same order."""

    value: int
    movement: int
    strength: int
    agility: int
    passing: int
    armour: int
    skills: frozenset[str]
    skill_values: tuple[tuple[str, int], ...]


class Roster:
    def __init__(self, recorder: Recorder, game: Fields, hired: list[Fields]) -> None:
        self._recorder = recorder
        self._players: dict[str | None, Fields] = {}
        self._values: dict[tuple[str | None, str], int] = {}
        self.profiles: dict[str, tuple[int, Profile]] = {}
        """Each player's side and profile."""
        self._own_skills: dict[str | None, frozenset[str]] = {}
        self._effects: dict[str | None, dict[str, spec.Effect]] = {}
        """Effects by player, then by the prayer, event or card that they come from."""
        self._cards: dict[str | None, list[str]] = {}
        self._frogs: set[str] = set()
        self._on_a_side: tuple[set[str], set[str]] = (set(), set())
        """Effects that a side's pieces carry among their skills, for the board to find."""
        self.changed: list[str] = []
        """Players whose profile has changed, until the pitch has caught up."""
        self.handlers: Handlers = {
            "fieldModelAddPrayer": self._start_effect,
            "fieldModelAddEnhancements": self._start_effect,
            "fieldModelAddSkillEnhancements": self._start_effect,
            "fieldModelAddIntensiveTraining": partial(self._lend_skill, "intensive_training"),
            "fieldModelAddWisdom": partial(self._lend_skill, "wisdom_of_the_white_dwarf"),
            "fieldModelRemovePrayer": self._end_effect,
            "fieldModelRemoveSkillEnhancements": self._end_effect,
            "inducementSetAddPrayer": partial(self._team_prayer, True),
            "inducementSetRemovePrayer": partial(self._team_prayer, False),
            "fieldModelAddCard": self._add_card,
            "fieldModelRemoveCard": self._remove_card,
            "inducementSetDeactivateCard": self._spend_card,
        }
        teams = [game.part("teamHome"), game.part("teamAway")]
        self._team_sides = {team.id("teamId"): side for side, team in enumerate(teams)}
        for side, team in enumerate(teams):
            positions = {
                position.id("positionId"): position
                for position in team.part("roster").parts("positionArray")
            }
            added = [new.part("player") for new in hired if new.id("teamId") == team.id("teamId")]
            for entry in added + team.parts("playerArray"):
                player = entry.part("player") if entry.has("player") else entry  # within a frog
                self._add(player, side, positions.get(player.id("positionId"), _NOBODY))
        self.starters = [
            player
            for player in recorder.players
            if not self._players[player].flag("recoveringInjury")
            and self._players[player].text("playerType") not in spec.JOIN_DURING_A_MATCH
        ]
        """The players there at the start. The file's roster also has those raised from the dead."""

    def side_of_team(self, team: str | None) -> int | None:
        return self._team_sides.get(team)

    def characteristic(self, player: str | None, name: str) -> int:
        """A characteristic such as strength, as prayers, snacks and cards have left it."""
        if player in self._frogs:
            return (spec.FROG_2016 if self._recorder.edition.name == "2016" else spec.FROG)[name]
        value = self._players.get(player, _NOBODY).number(name)
        for effect in self._effects.get(player, {}).values():
            if name == "armour" and (effect.armour < 0 or value < spec.BEST_ARMOUR):
                value += effect.armour
            elif name == "movement":
                value = max(value + effect.movement, 1)
            elif name == "strength":
                value = max(value + effect.strength, 1)
        return value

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

    def zap(self, report: Report) -> None:
        if (player := report.text("playerId")) in self.profiles:
            self._frogs.add(player)
            self._update(player)

    def unzap(self, report: Report) -> None:
        if (player := report.text("playerId")) in self._frogs:
            self._frogs.remove(player)
            self._update(player)

    def close(self) -> None:
        """Turn any frogs back into players, so that the match lists them as themselves."""
        while self._frogs:
            self._update(self._frogs.pop())

    def mark_side(self, side: int | None, effect: str, *, on: bool) -> None:
        if side is None or on == (effect in self._on_a_side[side]):
            return
        self._on_a_side[side].symmetric_difference_update({effect})
        for player, (theirs, _) in self.profiles.items():
            if theirs == side:
                self._update(player)

    def _team_prayer(self, on: bool, key: str, prayer: Any) -> None:
        """The moles trouble everyone in 2020, and later the other side alone."""
        if skill_name(text(prayer, "prayer")) == MOLES:
            praying = int(key == "away")
            self.mark_side(1 - praying, MOLES, on=on)
            if self._recorder.edition.name == "2020":
                self.mark_side(praying, MOLES, on=on)

    def _add_card(self, player: str, card: Any) -> None:
        self._cards.setdefault(player, []).append(clean_name(text(card, "card")))
        self._set_card_effects(player, card, spec.CARDS)

    def _remove_card(self, player: str, card: Any) -> None:
        if card in self._cards.get(player, []):
            self._cards[player].remove(card)
            self._set_card_effects(player, card, {})

    def _spend_card(self, key: str, card: Any) -> None:
        """Both coaches may have played the same card."""
        for player, (side, _) in self.profiles.items():
            if side == int(key == "away") and card in self._cards.get(player, []):
                self._set_card_effects(player, card, spec.SPENT_CARDS)

    def _set_card_effects(
        self, player: str, card: Any, table: Mapping[str, tuple[spec.Effect, ...]]
    ) -> None:
        name = skill_name(text(card, "card"))
        if name in spec.CARDS and player in self._players:
            effects = self._effects.get(player, {})
            kept = {key: each for key, each in effects.items() if not key.startswith(name)}
            new = {f"{name} {n}": each for n, each in enumerate(table.get(name, ()))}
            self._effects[player] = kept | new
            self._update(player)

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
        lent = {effect.skill for effect in self._effects.get(player, {}).values()}
        skills = spec.FROG_SKILLS if player in self._frogs else self._own_skills[player] | lent
        known = self._recorder.players[player]
        self._recorder.add_player(replace(known, skills=skills))
        side, profile = self.profiles[player]
        self.profiles[player] = side, self._profile(player, profile.value)
        self.changed.append(player)

    def _profile(self, player: str, value: int) -> Profile:
        edition, skills = self._recorder.edition, self._recorder.skills_of(player)
        values = ((skill, self.skill_value(player, skill, 0)) for skill in sorted(skills))
        return Profile(
            value,
            self.characteristic(player, "movement"),
            self.characteristic(player, "strength"),
            self.characteristic(player, "agility"),
            0 if edition.name == "2016" else max(self.characteristic(player, "passing"), 0),
            self.characteristic(player, "armour") + edition.armour_margin,
            skills | self._on_a_side[self._recorder.players[player].side],
            tuple(pair for pair in values if pair[1]),
        )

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
            if digit := _SKILL_VALUE.fullmatch(setting_text(value)):
                self._values[player_id, skill_name(skill)] = int(digit[1])
        skills = player.texts("skillArray")
        worth = _player_value(
            self._recorder.edition.name,
            position.number("cost"),
            [skill_name(s) for s in skills if s not in innate and not s.startswith(("+", "-"))],
            [skill for skill in skills if skill.startswith("+")],
            position.texts("skillCategoriesNormal"),
        )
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
        self.profiles[player_id] = side, self._profile(player_id, worth)


def _player_value(
    edition: str, cost: int, gained: Iterable[str], increases: Iterable[str], primary: list[str]
) -> int:
    """A player's value in thousands. A replay gives a position's cost, but not a gained skill's.

    `primary` names the categories in which the position learns skills cheaply.
    """
    value = cost // 1000 or _ROOKIE_VALUE
    for skill in gained:
        category = _CATEGORY_OF.get(skill)
        if category and primary and category not in primary:
            value += _SECONDARY_SKILL_VALUE[edition]
        elif skill not in _FREE_SKILLS:
            value += _PRIMARY_SKILL_VALUE
    return value + sum(_INCREASE_VALUES[edition].get(increase, 0) for increase in increases)


@lru_cache(maxsize=1024)
def skill_name(written: str) -> str:
    if written in spec.CHARACTERISTIC_CHANGES:
        return spec.CHARACTERISTIC_CHANGES[written]
    words = written.lower().replace("&", " and ").replace("'", "")
    name = "_".join(re.findall(r"[a-z0-9]+", words))
    return spec.SKILL_SPELLINGS.get(name, name)
