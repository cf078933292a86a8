"""A replay's steps, boiled down to a list of records that can be read with a look ahead."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from luckstats import limits
from luckstats.model import Player
from luckstats.readers.bb2 import boards
from luckstats.readers.bb2 import specification as spec
from luckstats.readers.bb2.boards import BoardState, PlayerState
from luckstats.readers.hindsight import split_modifiers
from luckstats.readers.xml import number

END_OF_TURN, KICKOFF_TABLE = "RulesEventEndTurn", "RulesEventKickOffTable"
_MARKERS = (spec.ACTIVATION, spec.KICK_ACTION, spec.REFEREE_ACTION, spec.TOUCHDOWN_ACTION)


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
    roll_type: int = 0
    dice: list[int] = field(default_factory=list)
    lead_up: list[Element] = field(default_factory=list)
    """The actions between the record before and this one, in the same step: moves and pushes."""
    board_before: BoardState | None = None
    """On the first record of a step that needs a position."""
    board_after: BoardState | None = None
    """On the last record of a step after which a turn may start."""
    players: dict[str, PlayerState] = field(default_factory=dict)
    """As the board showed them after this record's step."""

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

    def add(self, step: Element) -> None:
        records = self._records(step)
        has_dice = any(record.dice for record in records)
        if has_dice or any(map(_needs_a_position, records)):
            records[0].board_before = self._latest_board()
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
        limits.enforce(len(self.records), limits.ROLLS, "rolls in a match")

    def _records(self, step: Element) -> list[Record]:
        records: list[Record] = []
        lead_up: list[Element] = []
        for event in step:
            if event.tag == "RulesEventBoardAction":
                found = self._action(event)
            elif event.tag in (END_OF_TURN, KICKOFF_TABLE):
                found = [self._record(event)]
            else:
                continue
            if found:
                found[0].lead_up, lead_up = lead_up, []
                records += found
            else:
                lead_up.append(event)
        return records

    def _action(self, event: Element) -> list[Record]:
        action, found = number(event, "ActionType"), []
        for result in event.iterfind("Results/BoardActionResult"):
            dice, roll_type = numbers(result, "CoachChoices/ListDices"), number(result, "RollType")
            if dice or action in _MARKERS or roll_type in spec.PILING_ON:
                record = self._record(result)
                record.action, record.roll_type, record.dice = action, roll_type, dice
                record.player, record.cell = str(number(event, "PlayerId")), target_cell(event)
                found.append(record)
        return found

    def _record(self, element: Element) -> Record:
        return Record(element=element, turn=self._turn, active=self._active)

    def _take_board(self, board: Element | None) -> None:
        """A board shows the position after its step, so it sets the clock for the next."""
        teams = [] if board is None else board.findall("ListTeams/TeamState")
        if board is not None and len(teams) == 2:
            self._board, self._state, self.teams = board, None, teams
            self._active, self._turn = boards.clock(board, teams)
            self._phase = number(board, "CurrentPhase")

    def _latest_board(self) -> BoardState | None:
        if self._state is None and self._board is not None:
            self._state = boards.board_state(self._board, self.teams)
            self.players.update((id, state.player) for id, state in self._state.players.items())
        return self._state


def _needs_a_position(record: Record) -> bool:
    return record.action == spec.TOUCHDOWN_ACTION or record.element.tag in (
        END_OF_TURN,
        KICKOFF_TABLE,
    )


def target_cell(action: Element) -> tuple[int, int]:
    return boards.cell_of(action.find("Order/CellTo/Cell"))


def numbers(element: Element, path: str) -> list[int]:
    return boards.listed_numbers(element.findtext(path, ""))


def plain_name(element: Element, path: str) -> str:
    return boards.plain(element.findtext(path, ""))
