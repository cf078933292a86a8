"""A match's dice as moments: each play, each kickoff, the rolls between drives, and the toss."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from luckstats.luck.match.plays import Play, roll_behind
from luckstats.luck.stakes import Outlook, Stake, Stakes
from luckstats.model import Drive, Match, Roll, Turn


class Occasion(Enum):
    PLAY = auto()
    KICKOFF = auto()
    """The kick, the table, and all that followed up to the drive's first turn."""
    BETWEEN_DRIVES = auto()
    TOSS = auto()
    LOOSE_BALL = auto()
    """A bounce or a throw-in that came of no play."""


@dataclass(frozen=True, kw_only=True, eq=False)
class KeyMoment:
    """Dice that a coach would tell as one thing. Chances and swings are home's."""

    occasion: Occasion
    stakes: tuple[Stake, ...]
    rolls: tuple[Roll, ...]
    """The moment's rolls, even those with no stake. A toss and a bounce are not rolls."""
    play: Play | None
    drive: Drive | None
    """The drive that a kickoff starts, or that a toss is for."""
    end: Outlook

    @property
    def turn(self) -> int:
        """The place in `match.turns` of the moment's turn, counted as `Stake.turn` is."""
        return self.stakes[0].turn

    @property
    def swing(self) -> float:
        return sum(stake.swing for stake in self.stakes)

    @property
    def start(self) -> Outlook:
        """The end less the swing, so moves made between its throws count as made before it."""
        draw = self.end.draw - sum(each.draw_after - each.draw_before for each in self.stakes)
        return Outlook.of(min(max(self.end.win_chance - self.swing, 0), 1), draw)


def find_moments(
    match: Match, stakes: Stakes, plays: Sequence[Play], turn_ends: Sequence[Outlook | None]
) -> tuple[KeyMoment, ...]:
    """The moments in order. Each stake is in one. `turn_ends` has the outlook after each turn."""
    moments = []
    for (occasion, at), group in _grouped(match, stakes, plays).items():
        play = plays[at] if occasion == Occasion.PLAY else None
        drive = match.drives[at] if occasion in (Occasion.KICKOFF, Occasion.TOSS) else None
        rolls = play.rolls if play else tuple(stake.roll for stake in group if stake.roll)
        if drive and occasion == Occasion.KICKOFF:
            rolls = match.rolls[drive.kickoff.after : _end_of_kickoff(match, at)]
        end = _with_room_for(sum(stake.swing for stake in group), group[-1].outlook_after)
        moments.append(
            KeyMoment(
                occasion=occasion, stakes=tuple(group), rolls=rolls, play=play, drive=drive, end=end
            )
        )
    joined = []
    for turn, of_turn in groupby(moments, lambda moment: moment.turn):
        joined += _joined_to(turn_ends[turn], list(of_turn))
    return tuple(joined)


def _joined_to(end: Outlook | None, moments: list[KeyMoment]) -> list[KeyMoment]:
    """A turn's moments. A turnover, and any dice after it, lead straight to the turn's end."""
    plays = [at for at, moment in enumerate(moments) if moment.play]
    if end and plays and any(roll.turnover for roll in moments[plays[-1]].rolls):
        for at in reversed(range(plays[-1], len(moments))):
            moments[at] = replace(moments[at], end=_with_room_for(moments[at].swing, end))
            end = moments[at].start
    return moments


def _grouped(
    match: Match, stakes: Stakes, plays: Sequence[Play]
) -> dict[tuple[Occasion, int], list[Stake]]:
    """The stakes, grouped by occasion and by the place of their play, drive or turn."""
    kicks = [drive.kickoff.after for drive in match.drives]
    moment_of = {r.index: (Occasion.PLAY, at) for at, play in enumerate(plays) for r in play.rolls}
    for at, kick in enumerate(kicks):
        moment_of |= dict.fromkeys(range(kick, _end_of_kickoff(match, at)), (Occasion.KICKOFF, at))

    groups: dict[tuple[Occasion, int], list[Stake]] = {}
    for stake in stakes.throws:
        index = roll_behind(match, stake)
        if index is not None and index in moment_of:
            key = moment_of[index]
        elif stake.kind in ("kickoff", "coin_toss") and kicks:
            occasion = Occasion.KICKOFF if stake.kind == "kickoff" else Occasion.TOSS
            # Only rolls that need no set-up, such as for KOs, come between a toss and its kick.
            last = bisect_right(kicks, stake.place) - 1
            is_next = occasion == Occasion.TOSS and (last < 0 or kicks[last] < stake.place)
            key = occasion, min(max(last + is_next, 0), len(kicks) - 1)
        elif stake.roll:
            key = Occasion.BETWEEN_DRIVES, stake.turn
        else:
            key = Occasion.LOOSE_BALL, stake.place
        groups.setdefault(key, []).append(stake)
    return groups


def _end_of_kickoff(match: Match, drive: int) -> int:
    """How many rolls came before the drive's first turn, or before its end if it had none."""
    turns = (event for event in match.drives[drive].events if isinstance(event, Turn))
    if first := next(turns, None):
        return first.after
    later = match.drives[drive + 1 :]
    return later[0].kickoff.after if later else len(match.rolls)


def _with_room_for(swing: float, end: Outlook) -> Outlook:
    """An end from which the swing leads back to a chance between 0 and 1."""
    chance = min(max(end.win_chance, min(swing, 1)), 1 + max(swing, -1))
    return end if chance == end.win_chance else Outlook.of(chance, end.draw)
