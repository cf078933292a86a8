"""Players, their characteristics and their skills as these stand during play."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from luckstats.games.blood_bowl.board import MOLES
from luckstats.model import Piece, Player, PlayerState
from luckstats.readers.bb3 import specification as spec
from luckstats.readers.bb3.boards import PlayerOnBoard
from luckstats.readers.bb3.messages import items, player_id, text
from luckstats.readers.pieces import state_and_square
from luckstats.readers.recorder import Recorder
from luckstats.readers.stars import star_name
from luckstats.readers.xml import number

_MOST_ARMOUR = 11


def skill_name(code: int) -> str:
    return spec.SKILLS.get(code, f"skill_{code}")


class Players:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._own_skills: dict[str | None, list[int]] = {}
        self._temporary_skills: dict[str | None, list[int]] = {}
        self._characteristics: dict[str | None, dict[int, int]] = {}
        self._effects: dict[str | None, list[int]] = {}
        """The codes of the effects on each player. Those on the whole match are under None."""
        self._values: dict[str, int] = {}  # in thousands
        self._base_pieces: dict[str, Piece] = {}
        """Each player as a piece in the reserves, with their current characteristics and skills."""
        self._last_seen: dict[str, tuple[PlayerOnBoard, Piece]] = {}
        """Each player's last board entry and its piece, kept because most do not change."""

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
        self._rebuild_piece(player)

    def apply_effect(self, event: Element, *, starts: bool) -> list[str]:
        """Start or end an effect, and return the players whom it changes."""
        player, effect = player_id(event, "PlayerId"), number(event, "Effect/EffectId")
        lent = items(event, "Effect/AdditionalSkills")
        _add_or_remove(self._temporary_skills.setdefault(player, []), lent, add=starts)
        _add_or_remove(self._effects.setdefault(player, []), [effect], add=starts)
        changed = list(self._base_pieces) if effect == spec.MOLES else []
        if known := self._recorder.players.get(player or ""):
            self._recorder.add_player(replace(known, skills=self._skill_names(player)))
            changed.append(known.id)
        for each in changed:
            self._rebuild_piece(each)
        return changed

    def piece(self, side: int, player: PlayerOnBoard) -> Piece | None:
        """The piece for a player on a board, or None if they are not on this side's roster."""
        seen, piece = self._last_seen.get(player.id, (None, None))
        if seen == player and piece and piece.side == side:
            return piece
        piece = self._base_pieces.get(player.id)
        if piece is None or piece.side != side:
            return None
        state, square = state_and_square(player.cell, player.status, player.situation)
        if state == PlayerState.STANDING and not player.tackle_zone:
            piece = piece._replace(distracted=True)
        piece = piece.placed(state, square, player.can_act and square is not None)
        self._last_seen[player.id] = player, piece
        return piece

    def with_traits(self, piece: Piece) -> Piece:
        """The piece where it stands, with the player's current characteristics and skills."""
        return self._base_pieces[piece.player].placed(piece.state, piece.square, piece.can_act)

    def bonus(self, player: str | None, values: dict[int, int]) -> int:
        """The best value among the player's versions of a skill; 0 without it."""
        return max((values.get(code, 0) for code in self._skill_codes(player)), default=0)

    def characteristic(self, player: str | None, code: int) -> int:
        value = self._characteristics.get(player, {}).get(code, 0)
        for effect in self._effects.get(player, ()):
            changed, by = spec.CHARACTERISTIC_EFFECTS.get(effect, (None, 0))
            if changed == code and value:
                value = min(max(value + by, 1), _MOST_ARMOUR)
        return value

    def _rebuild_piece(self, player: str) -> None:
        known, effects = self._recorder.players[player], self._effects.get(player, ())
        moles = {MOLES} if spec.MOLES in self._effects.get(None, ()) else set()
        values = {
            skill_name(code): spec.SKILL_VALUES[code]
            for code in self._skill_codes(player)
            if code in spec.SKILL_VALUES
        }
        self._last_seen.pop(player, None)
        self._base_pieces[player] = Piece(
            player,
            known.side,
            PlayerState.RESERVES,
            square=None,
            can_act=False,
            value=self._values[player],
            movement=self.characteristic(player, spec.MOVEMENT),
            strength=self.characteristic(player, spec.STRENGTH),
            agility=self.characteristic(player, spec.AGILITY),
            passing=self.characteristic(player, spec.PASSING),
            armour=self.characteristic(player, spec.ARMOUR_VALUE),
            skills=known.skills | moles,
            skill_values=tuple(sorted(values.items())),
            distracted=spec.CONFUSED in effects,
            rooted=spec.ROOTED in effects,
        )

    def _skill_codes(self, player: str | None) -> list[int]:
        return self._own_skills.get(player, []) + self._temporary_skills.get(player, [])

    def _skill_names(self, player: str | None) -> frozenset[str]:
        return frozenset(map(skill_name, self._skill_codes(player)))


def _add_or_remove(held: list[int], codes: list[int], *, add: bool) -> None:
    for code in codes:
        if add:
            held.append(code)
        elif code in held:
            held.remove(code)
