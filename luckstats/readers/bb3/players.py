"""Players, their characteristics and their skills as these stand during play."""

from dataclasses import replace
from functools import lru_cache
from xml.etree.ElementTree import Element

from luckstats.model import Piece, Player
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.boards import PlayerOnBoard
from luckstats.readers.bb3.messages import items, player_id, text
from luckstats.readers.pieces import state_and_square
from luckstats.readers.recorder import Recorder
from luckstats.readers.stars import star_name
from luckstats.readers.xml import number


class Players:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._own_skills: dict[str | None, list[int]] = {}
        self._temporary_skills: dict[str | None, list[int]] = {}
        self._characteristics: dict[str | None, dict[int, int]] = {}
        self._values: dict[str, int] = {}  # in thousands
        self.piece = lru_cache(1024)(self._piece)  # most players are as on the last board

    def add(self, data: Element, side: int) -> None:
        self._add(str(number(data, "Id")), data, side)

    def hire(self, event: Element) -> None:
        """A cancelled hire's id is used again, and then no board need describe the new player."""
        for data in event.iter("PlayerData"):  # everyone on offer
            if number(data, "IdPlayerTypes") == number(event, "MercenaryType"):
                # Not `number`: an anonymised file has text for a GamerId.
                away = "1" in (data.findtext("TeamId"), event.findtext("GamerId"))
                self._add(str(number(event, "MercenaryId")), data, int(away))
                return

    def _add(self, player: str, data: Element, side: int) -> None:
        self.piece.cache_clear()
        self._own_skills[player] = items(data, "InnateSkills") + items(data, "AcquiredSkills")
        self._values[player] = number(data, "Value") // 1000
        self._characteristics[player] = {
            number(entry, "Characteristic"): number(entry, "Value")
            for entry in data.iter("PlayerCharacteristic")
        }
        self._recorder.add_player(
            Player(
                id=player,
                side=side,
                name=star_name(text(data, "Name")),
                number=number(data, "Number") or None,
                skills=self._skill_names(player),
            )
        )

    def apply_effect(self, event: Element, *, starts: bool) -> None:
        player = player_id(event, "PlayerId")
        temporary = self._temporary_skills.setdefault(player, [])
        for code in items(event, "Effect/AdditionalSkills"):
            if starts:
                temporary.append(code)
            elif code in temporary:
                temporary.remove(code)
        if known := self._recorder.players.get(player or ""):
            self._recorder.add_player(replace(known, skills=self._skill_names(player)))

    def bonus(self, player: str | None, values: dict[int, int]) -> int:
        """The best value among the player's versions of a skill; 0 without it."""
        return max((values.get(code, 0) for code in self._skill_codes(player)), default=0)

    def characteristic(self, player: str | None, code: int) -> int:
        return self._characteristics.get(player, {}).get(code, 0)

    def _piece(self, side: int, player: PlayerOnBoard) -> Piece | None:
        """None for a player who is not on this side's roster."""
        if self._recorder.side_of(player.id) != side:
            return None
        state, square = state_and_square(player.cell, player.status, player.situation)
        return Piece(
            player.id,
            side,
            state,
            square,
            player.can_act and square is not None,
            self._values.get(player.id, 0),
            self.characteristic(player.id, spec.MOVEMENT),
        )

    def _skill_codes(self, player: str | None) -> list[int]:
        return self._own_skills.get(player, []) + self._temporary_skills.get(player, [])

    def _skill_names(self, player: str | None) -> frozenset[str]:
        return frozenset(
            spec.SKILLS.get(code, f"skill_{code}") for code in self._skill_codes(player)
        )
