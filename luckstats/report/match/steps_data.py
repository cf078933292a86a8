"""The step-through as data for steps.js. A step holds only what differs from the one before."""

from collections.abc import Sequence

from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.luck.match.story import Story
from luckstats.model import Piece, PlayerState, Position, Roll, Touchdown, Turn
from luckstats.report import sentences
from luckstats.report.match import steps_board, steps_words
from luckstats.report.match.panels import View
from luckstats.report.match.steps import ReplayStep, StepKind, steps_of
from luckstats.report.sentences import Narrator
from luckstats.wording import label

_STATES = list(PlayerState)
_HALVES = {0: "1st half", 1: "1st half", 2: "2nd half"}
"""The halves' names, short enough for a phone."""


def step_through(story: Story, narrator: Narrator) -> View:
    match = story.match
    steps, roster = steps_of(match), _Roster(narrator)
    board = match.turns[0].position
    shown: View = {}
    views = []
    for step, following, chance in zip(
        steps, [*steps[1:], None], _win_chances(story, steps), strict=True
    ):
        after = steps_board.board_after(step, following)
        if after and any(after.on_pitch):  # KO rolls after the last turn don't clear the pitch
            board = after
        standing = {
            "clock": _clock(step) or shown.get("clock", ""),
            "score": board.score,
            "rerolls": board.rerolls,
            "chance": chance,
            "ball": board.ball,
            "carrier": roster.numbers.get(board.carrier),
        }
        told = {
            "place": step.place,
            "title": steps_words.title(step, narrator),
            "summary": steps_words.summary(step, board, narrator),
            "lines": steps_words.lines(step, narrator),
            "ending": steps_words.ending(step, narrator),
            "paths": steps_board.paths(step),
            "marks": steps_board.marks(step),
            "pieces": roster.changes(board),
        }
        view: View = {key: value for key, value in told.items() if value}
        view["side"] = step.opener.side
        if (actor := roster.numbers.get(getattr(step.opener, "player", None))) is not None:
            view["actor"] = actor
        view["set"] = {k: v for k, v in standing.items() if k not in shown or shown[k] != v}
        views.append(view)
        shown = standing
    return {
        "players": roster.players,
        "profiles": list(roster.profiles),
        "states": [(state, label(state)) for state in _STATES],
        "steps": [*views, _end(story, narrator)],
    }


def _clock(step: ReplayStep) -> str:
    half = _HALVES.get(step.opener.half, "Overtime")
    if step.kind == StepKind.KICKOFF:
        return f"{half}, kickoff"
    return f"{half}, turn {step.opener.turn}" if step.kind == StepKind.TURN else ""


def _end(story: Story, narrator: Narrator) -> View:
    match = story.match
    name, standing = "The replay ends", dict[str, object]()
    if match.conceded is not None:
        name, standing = (
            f"{narrator.coach(match.conceded)} concedes",
            {"chance": 100 * match.conceded},
        )
    elif story.result is not None:
        name, standing = "Full time", {"chance": round(100 * story.result)}
    score = [side.score for side in match.sides]
    if None not in score:
        standing["score"] = score
    standing["clock"] = "The end"
    return {"place": "end", "title": name, "summary": sentences.title(match), "set": standing}


def _win_chances(story: Story, steps: Sequence[ReplayStep]) -> list[int]:
    """Home's win chance after each step, in per cent. It is known at turn starts and throws."""
    stakes, chance, thrown = story.stakes, story.stakes.start, 0
    chances = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if isinstance(step.opener, Turn):
            chance = stakes.turns[step.number]
        for each in step.happenings:
            if isinstance(each, Roll):
                thrown = each.index + 1
                if stake := stakes.rolls.get(each.index):
                    chance = stake.after
            elif isinstance(each, Touchdown):
                later = (stake.before for stake in stakes.throws if stake.place >= thrown)
                chance = next(later, chance if story.result is None else story.result)
        if following and isinstance(following.opener, Turn) and step.happenings[1:]:
            chance = stakes.turns[following.number]
        chances.append(min(max(round(100 * chance), 1), 99))
    return chances


class _Roster:
    """The players, numbered from 0, and how each was last drawn."""

    def __init__(self, narrator: Narrator) -> None:
        match = narrator.match
        self.numbers: dict[str | None, int] = {p.id: at for at, p in enumerate(match.players)}
        self.players = [(p.side, p.number or "", narrator.name(p.id)) for p in match.players]
        self.profiles: dict[tuple[str, str], int] = {}
        """Characteristics and skills, in words. They can change during a match."""
        self._edition = EDITIONS.get(match.edition)
        self._skills = {player.id: player.skills for player in match.players}
        self._profile_of: dict[tuple[object, ...], int] = {}
        self._pieces: dict[str, Piece] = {}
        self._active: int | None = None
        self._drawn: dict[str, tuple[int, ...]] = {}

    def changes(self, board: Position) -> list[tuple[int, ...]]:
        """For each player who changed: their number, state, whether done, profile, x and y."""
        before = self._pieces
        self._pieces = {piece.player: piece for piece in board.pieces}
        changed = [piece for piece in board.pieces if piece != before.get(piece.player)]
        if board.active != self._active:
            changed = list(board.pieces)
        for player in sorted(before.keys() - self._pieces.keys()):
            changed.append(before[player].placed(PlayerState.RESERVES, None, False))
        self._active = board.active
        changes = []
        for piece in changed:
            done = bool(piece.square) and piece.side == board.active and not piece.can_act
            drawn = (_STATES.index(piece.state), int(done), self._profile(piece))
            row = (self._number(piece), *drawn, *(piece.square or ()))
            if self._drawn.get(piece.player) != row:
                self._drawn[piece.player] = row
                changes.append(row)
        return changes

    def _number(self, piece: Piece) -> int:
        if piece.player not in self.numbers:
            self.numbers[piece.player] = len(self.players)
            self.players.append((piece.side, "", sentences.player_name(None)))
        return self.numbers[piece.player]

    def _profile(self, piece: Piece) -> int:
        key = (piece.player, *piece[6:])
        if key not in self._profile_of:
            words = self._characteristics(piece), self._skills_of(piece)
            self._profile_of[key] = self.profiles.setdefault(words, len(self.profiles))
        return self._profile_of[key]

    def _characteristics(self, piece: Piece) -> str:
        """MA, ST and so on, as the edition prints them. Only MA in a match without its moves."""
        parts = [f"MA {piece.movement}"]
        if piece.strength and self._edition:
            parts.append(f"ST {piece.strength}")
            if self._edition.agility_table:
                parts += [f"AG {piece.agility}", f"AV {piece.armour - self._edition.armour_margin}"]
            else:
                passing = f"{piece.passing}+" if piece.passing else "\u2013"
                parts += [f"AG {piece.agility}+", f"PA {passing}", f"AV {piece.armour}+"]
        if piece.distracted:
            parts.append("no tackle zone")
        if piece.rooted:
            parts.append("rooted")
        return " \u00b7 ".join(parts)

    def _skills_of(self, piece: Piece) -> str:
        skills = piece.skills if piece.strength else self._skills.get(piece.player, frozenset())
        values = {skill: f" ({value})" for skill, value in piece.skill_values}
        return ", ".join(label(skill).title() + values.get(skill, "") for skill in sorted(skills))
