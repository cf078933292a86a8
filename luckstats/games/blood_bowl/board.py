"""Asking a position: tackle zones, assists, a block's dice, and what a roll needs.

A question may be about a move that was never made: the squares are given, not looked up.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from luckstats.games.blood_bowl.ball import Range, pass_range
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.blood_bowl.targets import face_needed
from luckstats.model import LENGTH, WIDTH, Flight, Piece, PlayerState, Position, Square, Weather

DIVING_TACKLE = 2
DISTURBING_REACH = 3

# Temporary effects, which a reader adds to a piece's skills while they last.
CHEERED_ON = "cheering_fans"
EYE_GOUGED = "eye_gouged"
MOLES = "moles_under_the_pitch"

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
_LOOSE_BALL = {
    Flight.KICK: "a kick",
    Flight.STRAY_PASS: "an inaccurate pass",
    Flight.BOUNCE: "a bouncing ball",
    Flight.THROW_IN: "a throw-in",
}


class Need(NamedTuple):
    """What one die has to reach, and the reasons."""

    total: int
    """The target after every modifier, which may be under 2 or over 6."""
    reasons: tuple[str, ...]

    @property
    def target(self) -> int:
        return face_needed(self.total)

    @property
    def why(self) -> str:
        return ", ".join(self.reasons)

    def plus(self, harder_by: int, reason: str) -> "Need":
        return Need(self.total + harder_by, (*self.reasons, reason)) if harder_by else self

    def plus_each(self, count: int, thing: str) -> "Need":
        return self.plus(count, counted(count, thing))

    def noting(self, reason: str) -> "Need":
        return Need(self.total, (*self.reasons, reason))


class Block(NamedTuple):
    dice: int
    defender_chooses: bool
    strengths: tuple[int, int]
    """The attacker's and the defender's strength, with skills and assists."""
    why: str


class Grids(NamedTuple):
    """One player's rolls on every square at once. Each array is indexed `[x, y]`.

    A dodge needs `entering[to] + leaving[start] - break_tackle`, held between 2 and 6.
    """

    taken: NDArray[np.bool_]
    marked: NDArray[np.bool_]
    """Where leaving takes a dodge."""
    tackle: NDArray[np.bool_]
    entering: NDArray[np.int64]
    leaving: NDArray[np.int64]
    diving_tackle: NDArray[np.int64]
    """What an opponent could add to `leaving`, if they chose to."""
    pickup: NDArray[np.int64]
    rush: int
    break_tackle: int


class Board:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.edition = EDITIONS[position.edition]
        self._on_pitch = [piece for piece in position.pieces if piece.square]
        self._opponents_of: dict[int, list[Piece]] = {}

    def after_move(self, piece: Piece, to: Square) -> "Board":
        """The board with this player standing on another square."""
        position = self.position
        moved = piece._replace(square=to, state=PlayerState.STANDING)
        pieces = tuple(moved if each.player == piece.player else each for each in position.pieces)
        ball = to if position.carrier == piece.player else position.ball
        return Board(position._replace(pieces=pieces, ball=ball))

    # Who stands where

    def at(self, square: Square) -> Piece | None:
        return next((piece for piece in self._on_pitch if piece.square == square), None)

    def markers(self, square: Square, side: int) -> list[Piece]:
        """The opponents of `side` who have a tackle zone on this square."""
        return _beside(square, self._opponents(side))

    def tackle_zones(self, square: Square, side: int) -> int:
        return len(self.markers(square, side))

    def _opponents(self, side: int) -> list[Piece]:
        """The opponents of `side` who have tackle zones."""
        if side not in self._opponents_of:
            self._opponents_of[side] = [
                piece for piece in self._on_pitch if piece.side != side and piece.has_tackle_zone
            ]
        return self._opponents_of[side]

    # Blocks and fouls

    def assists(self, piece: Piece, opponent: Piece, *, foul: bool = False) -> list[Piece]:
        """The team-mates who help `piece` against `opponent`, whichever of them attacks."""
        if opponent.square is None:
            return []
        involved = (piece.player, opponent.player)
        others = [each for each in self._opponents(piece.side) if each.player not in involved]
        return [
            mate
            for mate in self.markers(opponent.square, 1 - piece.side)
            if mate.player not in involved and self._can_assist(mate, others, foul)
        ]

    def _can_assist(self, mate: Piece, opponents: list[Piece], foul: bool) -> bool:
        if mate.square is None or EYE_GOUGED in mate.skills:
            return False
        markers = _beside(mate.square, opponents)
        if not markers:
            return True
        own_turn = mate.side == self.position.active
        if own_turn and _having("defensive", markers):
            return False
        if foul:  # Guard helped here only in the early years of the 2020 rules
            return own_turn and "put_the_boot_in" in mate.skills
        return "guard" in mate.skills

    def foul_assists(self, fouler: Piece, victim: Piece) -> tuple[int, int]:
        """The number of assists for the foul, and the number against it."""
        helping = self.assists(fouler, victim, foul=True)
        return len(helping), len(self.assists(victim, fouler, foul=True))

    def block(
        self,
        attacker: Piece,
        defender: Piece,
        *,
        blitz: bool = False,
        dauntless: bool = False,
        multiple: bool = False,
        other_target: str | None = None,
    ) -> Block:
        """`dauntless`: its roll passed. `other_target`: a Multiple Block's other defender."""
        edition = self.edition
        attack, defence = Need(attacker.strength, ()), Need(defender.strength, ())
        if multiple and edition.multiple_block_weakens:
            attack = attack.plus(max(-2, 1 - attack.total), "Multiple Block")
        elif multiple:
            defence = defence.plus(2, "Multiple Block")
        horns = int(blitz and "horns" in attacker.skills)
        if edition.horns_before_dauntless:
            attack = attack.plus(horns, "Horns")
        if dauntless:
            attack = attack.plus(max(defence.total - attack.total, 0), "Dauntless")
        if not edition.horns_before_dauntless:
            attack = attack.plus(horns, "Horns")

        team_mates = attacker.side == defender.side  # as with a Ball & Chain
        if not team_mates or edition.assists_against_a_team_mate:
            attack = attack.plus_each(len(self.assists(attacker, defender)), "assist")
        if not team_mates:
            helpers = self.assists(defender, attacker)
            if edition.multiple_block_weakens:
                helpers = [each for each in helpers if each.player != other_target]
            defence = defence.plus_each(len(helpers), "assist")
        attack = attack.plus(int(CHEERED_ON in attacker.skills), "Cheering Fans")

        weaker, stronger = sorted((attack.total, defence.total))
        return Block(
            dice=1 if stronger == weaker else 3 if stronger > 2 * weaker else 2,
            defender_chooses=defence.total > attack.total and not team_mates,
            strengths=(attack.total, defence.total),
            why=f"strength {_strength(attacker, attack)} against {_strength(defender, defence)}",
        )

    # Moving

    def dodge(self, piece: Piece, start: Square, to: Square, *, break_tackle: bool = False) -> Need:
        """What a dodge needs before any Diving Tackle, which is chosen after the throw."""
        need = self._open_dodge(piece)
        zones = len(_beside(to, self._hinder_a_dodge(piece)))
        need = need.plus_each(zones, "tackle zone")
        if self._ignores_tackle_zones(piece) and self.markers(to, piece.side):
            need = need.noting("Stunty ignores tackle zones")
        need = need.plus_each(self._tails(piece, start), "Prehensile Tail")
        return need.plus(-self.break_tackle(piece) if break_tackle else 0, "Break Tackle")

    def break_tackle(self, piece: Piece) -> int:
        """What Break Tackle takes off a dodge: 0 if the player lacks it or used it this turn."""
        if "break_tackle" not in piece.skills:
            return 0
        if self.position.has_used(piece.player, "break_tackle"):
            return 0
        return self.edition.break_tackle_bonus(piece.strength, piece.agility)

    def _open_dodge(self, piece: Piece) -> Need:
        need = self._agility(piece, easy=True)
        need = need.plus(-("two_heads" in piece.skills), "Two Heads")
        return need.plus(-("titchy" in piece.skills), "Titchy")

    def _ignores_tackle_zones(self, piece: Piece) -> bool:
        return "stunty" in piece.skills and piece.skills.isdisjoint(self.edition.cancel_stunty)

    def _hinder_a_dodge(self, piece: Piece) -> list[Piece]:
        if self._ignores_tackle_zones(piece):
            return []
        return [each for each in self._opponents(piece.side) if "titchy" not in each.skills]

    def _tails(self, piece: Piece, start: Square) -> int:
        tails = _having("prehensile_tail", self.markers(start, piece.side))
        return min(len(tails), self.edition.most_tails)

    def leap(self, piece: Piece, start: Square, to: Square) -> Need:
        """What a leap needs, or a jump over a prone player."""
        need = bare = self._agility(piece)
        if self.edition.leaps_are_marked:
            if "pogo_stick" not in piece.skills:
                zones = max(self.tackle_zones(start, piece.side), self.tackle_zones(to, piece.side))
                need = need.plus_each(zones, "tackle zone")
                need = need.plus_each(self._tails(piece, start), "Prehensile Tail")
            else:
                need = need.noting("Pogo")
        if "very_long_legs" not in self.edition.ease_a_leap:
            need = need.plus(-("very_long_legs" in piece.skills), "Very Long Legs")
        for skill in self.edition.ease_a_leap:
            if skill in piece.skills and need.total - bare.total > 1:
                need = need.plus(-1, skill.replace("_", " ").title())
        return need

    def landing(self, piece: Piece, square: Square) -> Need:
        """What a thrown player needs to land, after a good throw."""
        return self._agility(piece).plus_each(self.tackle_zones(square, piece.side), "tackle zone")

    def rush(self, piece: Piece) -> Need:
        need = Need(2, ("a rush is 2+",))
        need = need.plus(self.position.weather == Weather.BLIZZARD, "blizzard")
        need = need.plus("drunkard" in piece.skills, "Drunkard")
        return need.plus(MOLES in piece.skills, "Moles under the Pitch")

    def grids(self, piece: Piece) -> Grids:
        opponents = self._opponents(piece.side)
        taken = np.zeros((LENGTH, WIDTH), dtype=np.bool_)
        for other in self._on_pitch:
            if other.square and other.player != piece.player:
                taken[other.square] = True
        pickup = self._open_pickup(piece).total + _zones(self._hinder_a_pickup(piece))
        return Grids(
            taken=taken,
            marked=_zones(opponents) > 0,
            tackle=_zones(_having("tackle", opponents)) > 0,
            entering=self._open_dodge(piece).total + _zones(self._hinder_a_dodge(piece)),
            leaving=np.minimum(
                _zones(_having("prehensile_tail", opponents)), self.edition.most_tails
            ),
            diving_tackle=DIVING_TACKLE * _zones(_having("diving_tackle", opponents)).clip(0, 1),
            pickup=pickup.clip(2, 6),
            rush=self.rush(piece).target,
            break_tackle=self.break_tackle(piece),
        )

    # The ball

    def pickup(self, piece: Piece, square: Square, *, secure: bool = False) -> Need:
        """`secure` is the 2025 rules' Secure the Ball."""
        zones = len(_beside(square, self._hinder_a_pickup(piece)))
        return self._open_pickup(piece, secure).plus_each(zones, "tackle zone")

    def _open_pickup(self, piece: Piece, secure: bool = False) -> Need:
        need = Need(2, ("securing the ball is 2+",)) if secure else self._agility(piece, easy=True)
        need = need.plus(-("extra_arms" in piece.skills), "Extra Arms")
        if "big_hand" in piece.skills:
            return need.noting("Big Hand")
        return need.plus(self.position.weather == Weather.RAIN, "rain")

    def _hinder_a_pickup(self, piece: Piece) -> list[Piece]:
        return [] if "big_hand" in piece.skills else self._opponents(piece.side)

    def pass_(self, piece: Piece, start: Square, to: Square) -> Need | None:
        """What an accurate pass needs. None if the player cannot throw it."""
        band = pass_range(self.edition, start, to)
        blizzard = self.position.weather == Weather.BLIZZARD
        if band is None or (blizzard and band > Range.SHORT_PASS):
            return self.hail_mary(piece, start)
        return self._throw(piece, start, band, band.words)

    def safe_throw(self, piece: Piece) -> Need:
        return self._agility(piece)

    def hail_mary(self, piece: Piece, start: Square) -> Need | None:
        if "hail_mary_pass" not in piece.skills:
            return None
        if self.edition.agility_table:
            return Need(2, ("a Hail Mary Pass is 2+",))
        return self._throw(piece, start, Range.LONG_BOMB, "Hail Mary Pass")

    def _throw(self, piece: Piece, start: Square, band: Range, words: str) -> Need | None:
        skills = piece.skills
        if self.edition.agility_table:
            # A modified 1 is a fumble, so agility above 5 is no further help.
            bare = self._agility(piece, easy=True)
            need = Need(max(bare.total, 1) + band, (*bare.reasons, words))
            need = need.plus(-("accurate" in skills), "Accurate")
            need = need.plus(-("strong_arm" in skills and band > Range.QUICK_PASS), "Strong Arm")
            need = need.plus("stunty" in skills, "Stunty")
        elif piece.passing:
            need = Need(piece.passing + band, (f"passing {piece.passing}+", words))
            need = need.plus(-("accurate" in skills and band <= Range.SHORT_PASS), "Accurate")
            need = need.plus(-("cannoneer" in skills and band > Range.SHORT_PASS), "Cannoneer")
        else:
            return None
        need = need.plus(self.position.weather == Weather.SUNNY, "very sunny")
        return self._under_pressure(need, piece, start)

    def catch(
        self, piece: Piece, square: Square, flight: Flight, *, deflected: bool = False
    ) -> Need:
        """`deflected` is for a player who has just got a hand to the other side's pass."""
        aimed = flight not in _LOOSE_BALL and not deflected
        need = self._agility(piece, easy=aimed)
        if deflected:
            need = need.plus(1, "a deflected pass")
        elif aimed:
            need = need.noting("an accurate pass" if flight == Flight.PASS else "a hand-off")
            diving = flight == Flight.PASS and "diving_catch" in piece.skills
            need = need.plus(-diving, "Diving Catch")
        else:
            harder = flight in self.edition.harder_catches
            need = Need(need.total + harder, (*need.reasons, _LOOSE_BALL[flight]))
        need = need.plus(-("extra_arms" in piece.skills), "Extra Arms")
        need = need.plus(self.position.weather == Weather.RAIN, "rain")
        return self._under_pressure(need, piece, square)

    def _under_pressure(self, need: Need, piece: Piece, square: Square) -> Need:
        zones = self.tackle_zones(square, piece.side)
        if zones and "nerves_of_steel" in piece.skills:
            need = need.noting("Nerves of Steel ignores tackle zones")
        else:
            need = need.plus_each(zones, "tackle zone")
        disturbing = sum(  # it works from the ground too
            other.side != piece.side and other.square.steps_to(square) <= DISTURBING_REACH
            for other in _having("disturbing_presence", self._on_pitch)
            if other.square
        )
        return need.plus_each(disturbing, "Disturbing Presence")

    def _agility(self, piece: Piece, *, easy: bool = False) -> Need:
        """What a bare agility roll needs. The 2016 rules give +1 to an `easy` one."""
        if self.edition.agility_table:
            return Need(7 - min(piece.agility, 6) - easy, (f"agility {piece.agility}",))
        return Need(piece.agility, (f"agility {piece.agility}+",))


def counted(count: int, thing: str) -> str:
    number = _NUMBERS[count] if count < len(_NUMBERS) else count
    return f"{number} {thing}{'' if count == 1 else 's'}"


def _strength(piece: Piece, strength: Need) -> str:
    if not strength.reasons:
        return str(piece.strength)
    return f"{strength.total} ({piece.strength} with {' and '.join(strength.reasons)})"


def _having(skill: str, pieces: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in pieces if skill in piece.skills]


def _beside(square: Square, pieces: Iterable[Piece]) -> list[Piece]:
    x, y = square
    return [
        piece
        for piece in pieces
        if (at := piece.square) and abs(at.x - x) < 2 and abs(at.y - y) < 2 and at != square
    ]


def _zones(pieces: Iterable[Piece]) -> NDArray[np.int64]:
    """How many of these pieces are beside each square."""
    zones = np.zeros((LENGTH, WIDTH), dtype=np.int64)
    for piece in pieces:
        if piece.square:
            x, y = piece.square
            zones[max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2] += 1
            zones[x, y] -= 1
    return zones
