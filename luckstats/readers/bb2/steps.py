"""A replay's steps as a list of records, each with the board states that it needs."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.model import Piece, Player, PlayerState, Square, Weather
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.modifiers import split_modifiers
from luckstats.readers.pieces import square_at, state_and_square
from luckstats.readers.stars import star_name
from luckstats.readers.xml import listed, number, whole

_PROFILE_FIELDS = ("Name", "ListSkills", "Number", "Ma", "St", "Ag", "Av", "Value")
_STATE_FIELDS = ("Id", "Status", "Situation", "CanAct", "Disabled", "TackleZone", "Rooted")
END_OF_TURN, KICKOFF_TABLE = "RulesEventEndTurn", "RulesEventKickOffTable"
COIN_TOSS, ANSWER = "RulesEventKickOffChoice", "RulesEventCoachChoice"
ACTION_SPENT = "RulesEventSpecialAction"
_EVENTS = (END_OF_TURN, KICKOFF_TABLE, COIN_TOSS, ANSWER, ACTION_SPENT)


class BoardPlayer(NamedTuple):
    player: Player
    piece: Piece
    cell: tuple[int, int] | None
    """None in the dugout. A player in the crowd has a cell and no square."""


class BoardState(NamedTuple):
    players: dict[str, BoardPlayer]
    active: int
    turn: int
    phase: int
    ball: Square | None
    ball_is_held: bool
    rerolls: list[int]
    reroll_spent: bool
    apothecaries: list[int]
    weather: Weather
    blitzer: str


@dataclass(slots=True, kw_only=True)
class Record:
    """One result of an action, or an event."""

    element: Element
    turn: int
    active: int
    action: int = -1
    player: str | None = None
    cell: tuple[int, int] | None = None
    """Where the action was aimed."""
    last_cell: tuple[int, int] | None = None
    """The last cell that the order names. It is `cell`, unless the order names several."""
    start: tuple[int, int] | None = None
    roll_type: int = 0
    status: int = 0
    completed: bool = False
    in_a_chain: bool = False
    """Whether the result before it in the same order was of the same type."""
    dice: list[int] = field(default_factory=list)
    board_before: BoardState | None = None
    """Set on a step's first record, if it needs a position or follows more than plain orders."""
    board_after: BoardState | None = None
    """Set on the last record of a step after which a turn may start."""
    players: dict[str, BoardPlayer] = field(default_factory=dict)
    """The players as the board showed them after this record's step."""

    def __getitem__(self, path: str) -> int:
        return number(self.element, path)

    def player_on_cell(self) -> str | None:
        return next((id for id, state in self.players.items() if state.cell == self.cell), None)

    def skills_of(self, player: str | None) -> frozenset[str]:
        return self.players[player].player.skills if player in self.players else frozenset()

    def modifiers(self) -> tuple[int, set[int]]:
        listed = self.element.iterfind("ListModifiers/DiceModifier")
        return split_modifiers(listed, spec.WRITTEN_AFTERWARDS)


class Steps:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.players: dict[str, Player] = {}
        self.teams: list[Element] = []
        """Home's and away's state on the latest board."""
        self._board: Element | None = None
        self._state: BoardState | None = None
        self._turn = self._active = self._phase = 0
        self._shows_tackle_zones = False
        self._only_orders = False
        """Whether the last step held plain orders, which can be followed without its board."""

    def add(self, step: Element) -> None:
        records = self._records(step)
        has_dice = any(record.dice for record in records)
        if records and (has_dice or not self._only_orders or any(map(_needs_a_position, records))):
            records[0].board_before = self._latest_board()
        self._only_orders = bool(records) and not has_dice and all(map(_is_plain, records))
        phase = self._phase
        self._take_board(step.find("BoardState"))
        if (has_dice or not self.players) and (state := self._latest_board()):
            for record in records:
                record.players = state.players
        if self._phase != phase or any(record.element.tag == END_OF_TURN for record in records):
            if not records:
                records.append(self._record(Element("NewPhase")))
            records[-1].board_after = self._latest_board()
        self.records += records
        limits.enforce(len(self.records), limits.ROLLS, "rolls and moves in a match")

    def _records(self, step: Element) -> list[Record]:
        records: list[Record] = []
        for event in step:
            if event.tag == "RulesEventBoardAction":
                records += self._action(event)
            elif event.tag in _EVENTS:
                records.append(self._record(event))
        return records

    def _action(self, event: Element) -> Iterator[Record]:
        action, player = number(event, "ActionType"), str(number(event, "PlayerId"))
        order = event.find("Order")
        start = cell_of(None if order is None else order.find("CellFrom"))
        cells = [] if order is None else list(map(cell_of, listed(order, "CellTo"))) or [(0, 0)]
        previous = None
        for result in listed(event, "Results", "BoardActionResult"):
            record, choices = self._record(result), result.find("CoachChoices")
            record.action, record.player, record.start = action, player, start
            if cells:
                record.cell, record.last_cell = cells[0], cells[-1]
            record.roll_type = number(result, "RollType")
            record.status = number(result, "RollStatus")
            record.completed = bool(number(result, "IsOrderCompleted"))
            record.in_a_chain, previous = record.roll_type == previous, record.roll_type
            if choices is not None and (dice := choices.findtext("ListDices")):
                record.dice = _number_list(dice)
            yield record

    def _record(self, element: Element) -> Record:
        return Record(element=element, turn=self._turn, active=self._active)

    def _take_board(self, board: Element | None) -> None:
        """A board shows the position after its step, so it sets the clock for the next."""
        teams = [] if board is None else board.findall("ListTeams/TeamState")
        if board is not None and len(teams) == 2:
            self._board, self._state, self.teams = board, None, teams
            self._active, self._turn = _clock(board, teams)
            self._phase = number(board, "CurrentPhase")

    def _latest_board(self) -> BoardState | None:
        if self._state is None and self._board is not None:
            if not self._shows_tackle_zones:
                self._shows_tackle_zones = self._board.find(".//TackleZone") is not None
            self._state = _board_state(self._board, self.teams, self._shows_tackle_zones)
            self.players.update((id, state.player) for id, state in self._state.players.items())
        return self._state


def _clock(board: Element, teams: list[Element]) -> tuple[int, int]:
    """Whose turn it is, and its number."""
    active = int(number(board, "ActiveTeam") == 1)
    return active, number(teams[active], "GameTurn")


def _board_state(board: Element, teams: list[Element], shows_tackle_zones: bool) -> BoardState:
    players = {}
    for side, team in enumerate(teams):
        for element in team.iterfind("ListPitchPlayers/PlayerState"):
            if (data := element.find("Data")) is not None:
                cell = element.find("Cell")
                state = _player_state(
                    side,
                    tuple(map(data.findtext, _PROFILE_FIELDS)),
                    tuple(map(element.findtext, _STATE_FIELDS)),
                    None if cell is None else _written_cell(cell),
                    shows_tackle_zones,
                )
                players[state.player.id] = state
    limits.enforce(len(players), limits.PLAYERS, "players on a board")
    active, turn = _clock(board, teams)
    ball = board.find("Ball")
    return BoardState(
        players=players,
        active=active,
        turn=turn,
        phase=number(board, "CurrentPhase"),
        ball=None if ball is None else square_at(cell_of(ball.find("Cell"))),
        ball_is_held=ball is not None and bool(number(ball, "IsHeld")),
        rerolls=[max(number(team, "RerollNumber"), 0) for team in teams],
        reroll_spent=not number(teams[active], "TeamRerollAvailable"),
        apothecaries=[max(number(team, "ApothecaryNumber"), 0) for team in teams],
        weather=spec.WEATHER.get(number(board, "Meteo"), Weather.OTHER),
        blitzer=str(number(teams[active], "BlitzerId")),
    )


def cell_of(cell: Element | None) -> tuple[int, int]:
    return (0, 0) if cell is None else _cell(_written_cell(cell))


def _written_cell(cell: Element) -> tuple[str, str]:
    """A cell's x and y as text. Files from 2015 have these tags in capitals."""
    text = cell.findtext
    return text("x") or text("X") or "", text("y") or text("Y") or ""


@lru_cache(maxsize=512)
def _cell(written: tuple[str, str]) -> tuple[int, int]:
    return whole(written[0], "x"), whole(written[1], "y")


def listed_squares(result: Element) -> Iterator[Square | None]:
    """The squares on offer in a prompt, or the one that was picked. None is off the pitch."""
    for cell in result.iterfind("CoachChoices/ListCells/Cell"):
        yield square_at(cell_of(cell))


def _number_list(written: str) -> list[int]:
    """A list written as "(3,5)"."""
    return [int(found) for found in re.findall(r"-?\d+", written[:1000])]


def _without_markup(name: str) -> str:
    name = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), name)
    return re.sub(r"\[colour='[^']{0,20}'\]", "", name).strip()


def _estimated_value(
    movement: int, strength: int, agility: int, armour: int, skills: list[int]
) -> int:
    """A player's value in thousands, for the many files that give none.

    A human lineman is 6, 3, 3, 8 and costs 50. The rest is roughly what the rosters charge.
    """
    profile = 10 * (movement - 6) + 30 * (strength - 3) + 20 * (agility - 3) + 10 * (armour - 8)
    return max(50 + profile + 20 * len(set(skills) - spec.TRAITS_OF_NO_VALUE), 20)


@lru_cache(maxsize=256)  # nearly every player is as they were on the board before
def _player_state(
    side: int,
    profile: tuple[str | None, ...],
    state: tuple[str | None, ...],
    written_cell: tuple[str, str] | None,
    shows_tackle_zones: bool,
) -> BoardPlayer:
    id, status, situation, can_act, disabled, has_zone, rooted = _integers(state, _STATE_FIELDS)
    player, piece = _profile(id, side, profile)
    cell = _cell(written_cell or ("", ""))
    posture, square = state_and_square(cell, status, situation)
    lost_zone = bool(disabled) or (shows_tackle_zones and not has_zone)
    piece = piece._replace(
        state=posture,
        square=square,
        can_act=bool(can_act and square),
        distracted=lost_zone and posture == PlayerState.STANDING,
        rooted=bool(rooted and square),
    )
    return BoardPlayer(player, piece, None if situation else cell)


@lru_cache(maxsize=128)
def _profile(id: int, side: int, profile: tuple[str | None, ...]) -> tuple[Player, Piece]:
    name, codes = profile[0] or "", _number_list(profile[1] or "")
    limits.enforce(len(name), limits.NAME_LENGTH, "characters in a name")
    shirt, movement, strength, agility, armour, value = _integers(profile[2:], _PROFILE_FIELDS[2:])
    player = Player(
        id=str(id),
        side=side,
        name=star_name(_without_markup(name)),
        number=shirt or None,
        skills=frozenset(spec.SKILLS.get(code, f"skill_{code}") for code in codes),
    )
    value = value or _estimated_value(movement, strength, agility, armour, codes)
    piece = Piece(player.id, side, PlayerState.RESERVES, None, False, value, movement)
    return player, piece._replace(
        strength=strength, agility=agility, armour=armour + 1, skills=player.skills
    )


@lru_cache(maxsize=512)
def _integers(texts: tuple[str | None, ...], fields: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(whole(text or "", field) for text, field in zip(texts, fields, strict=True))


def _needs_a_position(record: Record) -> bool:
    ends_play = record.element.tag in (END_OF_TURN, KICKOFF_TABLE)
    return ends_play or record.action == spec.TOUCHDOWN_ACTION


def _is_plain(record: Record) -> bool:
    return (
        record.action in (spec.STEP_ACTION, spec.ACTIVATION)
        or record.roll_type in (spec.PUSH, spec.FOLLOW_UP)
        or record.element.tag in (ANSWER, ACTION_SPENT)
    )


def numbers(element: Element, path: str) -> list[int]:
    return _number_list(element.findtext(path, ""))


def plain_name(element: Element, path: str) -> str:
    return _without_markup(element.findtext(path, ""))


def competition_name(infos: Element) -> str:
    """The game's own leagues carry a key, such as PERPETUAL_NAME, in place of a name."""
    names = (plain_name(infos, f"{row}/Name") for row in ("RowLeague", "RowCompetition"))
    return ", ".join(name for name in names if name and not _is_a_key(name))


def _is_a_key(name: str) -> bool:
    in_capitals = re.fullmatch(r"[A-Z0-9]+(_[A-Z0-9]+)+", name)
    return bool(in_capitals and spec.KEY_WORDS.intersection(name.split("_")))
