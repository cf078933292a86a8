"""What a Blood Bowl reader writes to, and takes the finished match from.

This adds what happens between the dice, such as turnovers, to `DiceRecorder`. The reader itself
keeps `timeline` up to date.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from luckstats.games.blood_bowl import turnovers
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.model import (
    Departure,
    Match,
    PlayerState,
    Recovery,
    Remedy,
    Side,
    Turnover,
    TurnoverCause,
)
from luckstats.readers.activation import ActivationRolls
from luckstats.readers.dice_recorder import DiceRecorder
from luckstats.readers.fields import clean_name


class Recorder(DiceRecorder):
    def activation(self, player: str | None = None) -> None:
        """A player starts to act, so nothing from here on follows from an earlier roll."""
        self._action = ActivationRolls(self.rolls)
        self.timeline.acting = player if player in self.players else None

    def turnover(
        self, *, stated: bool = True, lost_ball: bool | None = None, fumbled: bool = False
    ) -> None:
        """The active side's turn has ended in a turnover, or if not `stated` it may have.

        See `turnovers.judge` for the rest.
        """
        side, action = self.timeline.active, self._action
        if action.sending_off and action.sending_off[0] == side:
            self.ended_turn(side, TurnoverCause.SENDING_OFF, action.sending_off[1])
        elif ending := turnovers.judge(
            action.rolls,
            side,
            self.house_rules,
            lost_ball=lost_ball,
            fumbled=fumbled,
            excused=action.excused,
        ):
            self.ended_turn(side, *ending)
        elif stated:
            self.ended_turn(side, *turnovers.blame(action.rolls, side))
        self.activation()

    def ended_turn(self, side: int, cause: TurnoverCause, roll: int | None = None) -> None:
        if roll is not None:
            self.amend(roll, turnover=True)
        self.timeline.note(Turnover, side, cause=cause, roll=roll)

    def touchdown(self, scorer: str | None, side: int | None = None) -> None:
        side = self.side_of(scorer) if side is None else side
        if side is not None:
            self.timeline.touchdown(side, scorer if scorer in self.players else None)

    def foul_called(self) -> None:
        """The referee has ended the active side's turn, even if the player is allowed to stay."""
        side = self.timeline.active
        self._action.sending_off = side, self._action.double(side)

    def sent_off(self, player: str | None) -> None:
        """Call this once the sending-off stands, after any bribe or argument."""
        if (side := self.side_of(player)) is not None:
            double = self._action.double(side)
            if double is not None:
                self._action.sending_off = side, double
            self.left_the_pitch(player, PlayerState.SENT_OFF, double)

    def left_the_pitch(self, player: str | None, to: PlayerState, roll: int | None = None) -> None:
        """Note a departure that no injury roll shows. An injury roll notes its own."""
        if (side := self.side_of(player)) is not None:
            self.timeline.note(Departure, side, player=player, to=to, roll=roll)

    def patched_up(self, player: str | None) -> None:
        """An apothecary has kept the player in the match."""
        if (side := self.side_of(player)) is not None:
            self.timeline.note(Recovery, side, player=player, by=Remedy.APOTHECARY)

    def match(
        self,
        format: str,
        sides: Iterable[Side],
        *,
        competition: str = "",
        date: datetime | None = None,
        test_game: bool = False,
    ) -> Match:
        return Match(
            format=format,
            system=BLOOD_BOWL,
            edition=self.edition.name,
            sides=tuple(
                replace(
                    side,
                    coach=clean_name(side.coach),
                    team=clean_name(side.team),
                    race=clean_name(side.race),
                )
                for side in sides
            ),
            rolls=tuple(self.rolls),
            events=tuple(self.timeline.events),
            players=tuple(self.players.values()),
            not_counted=self._issues.not_counted(),
            disagreements=self._issues.disagreements(),
            notices=tuple(dict.fromkeys(map(clean_name, self.notices))),
            competition=clean_name(competition),
            date=date and date.replace(tzinfo=None, microsecond=0),
            test_game=test_game,
        )
