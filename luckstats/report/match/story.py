"""The Story tab, as plain values for its template."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise
from string import ascii_uppercase

from luckstats.luck.match.moments import KeyMoment
from luckstats.luck.match.reasons import LargeMove, large_moves
from luckstats.luck.match.story import DriveSwing, Story, TeamTurn, side_of
from luckstats.model import (
    AWAY,
    HOME,
    SIDE_NAMES,
    Concession,
    Departure,
    Event,
    Recovery,
    Touchdown,
    Turnover,
    TurnoverCause,
)
from luckstats.report.match import chances, reasons, steps
from luckstats.report.match.consequences import fate
from luckstats.report.match.panels import View
from luckstats.report.sentences import Narrator, concession, kind_name, per_cent, when
from luckstats.wording import plural

_MOST_MOMENTS = 6
_THRESHOLD_TO_SHOW = 0.01
_CLEARLY_BEHIND = 0.4
_SWING_STEP = 0.25
"""The running share's axis ends on a multiple of this."""
_MARKERS_ACROSS = 12
"""How many letters or ranks fit side by side on a phone's chart."""


def timeline(story: Story, narrator: Narrator) -> View:
    """The win chance and swing charts. x is in team turns; y is 0 at the top, 100 at the bottom."""
    turns = story.turns
    reach = _SWING_STEP * math.ceil(max(abs(t.swing_so_far) for t in turns) / _SWING_STEP or 1)
    moves = large_moves(story)
    explained = _explained(story, moves, narrator)
    named = [*told_moments(story), *(moment for move in moves for moment in move.moments)]
    shares = [0, *(turn.swing_so_far / reach for turn in turns)]
    return {
        "summary": _summary(story, narrator),
        "turns": [_turn(turn, narrator) for turn in turns],
        "addresses": [steps.address(story.match, turn=at) for at in range(len(turns))],
        "moves": explained,
        "letter_rows": marker_rows([move["turn"] for move in explained], len(turns)),
        "rank_rows": marker_rows([moment.turn for moment in told_moments(story)], len(turns)),
        "chances": [(x, 100 - 100 * chance) for x, chance in line(story, named)],
        "swings": [(x, 50 - 50 * share) for x, share in enumerate(shares)],
        "reach": per_cent(reach),
        "numbers": _turn_numbers(turns),
        "intervals": [
            (at, story.match.system.words.interval(turn.turn.half))
            for at, (before, turn) in enumerate(pairwise(turns), 1)
            if turn.turn.half > before.turn.half
        ],
    }


def marker_rows(places: Sequence[int], turns: int) -> list[int]:
    """For a marker at each of these team turns, the first row where it touches no earlier one."""
    rows: list[int] = []
    for place in places:
        earlier = zip(places, rows, strict=False)
        taken = {row for at, row in earlier if abs(at - place) < turns / _MARKERS_ACROSS}
        rows.append(next(row for row in count(1) if row not in taken))
    return rows


def told_moments(story: Story) -> list[KeyMoment]:
    """The moments that the page shows, the largest swing first."""
    largest = story.moments[:_MOST_MOMENTS]
    return [moment for moment in largest if abs(moment.swing) >= _THRESHOLD_TO_SHOW]


def line(story: Story, moments: Sequence[KeyMoment]) -> list[tuple[float, float]]:
    """Home's win chance by team turn, through every turn's start and both ends of these moments."""
    points = [(0.0, story.turns[0].chance)]
    for at, turn in enumerate(story.turns):
        opening: list[float] = []
        within: list[float] = []
        for moment in turn.moments:
            if moment in moments:
                is_opening = moment.drive and turn.turn in moment.drive.turns[:1]
                ends = moment.start.win_chance, moment.end.win_chance
                (opening if is_opening else within).extend(ends)
        stops = [*opening, story.stakes.turns[at], *within, turn.chance_after]
        stops = [now for then, now in pairwise([turn.chance, *stops]) if now != then] or stops[-1:]
        points += [(at + step / len(stops), chance) for step, chance in enumerate(stops, 1)]
    return points


def gain(swing: float, narrator: Narrator) -> View:
    """A swing with the side that it went to, which is nobody if it rounds to nothing."""
    size = per_cent(abs(swing))
    if size == per_cent(0):
        return {"role": "", "size": size, "coach": "either side"}
    side = side_of(swing)
    return {"role": SIDE_NAMES[side], "size": size, "coach": narrator.coach(side)}


def drive_lines(story: Story, narrator: Narrator) -> list[View]:
    return [_drive(drive, narrator) for drive in story.drives]


def _summary(story: Story, narrator: Narrator) -> str:
    if story.match.conceded is not None:
        return _conceded(story, story.match.conceded, narrator)
    if story.result in (0, 1):
        winner = HOME if story.result else AWAY
        name, (turn, outlook) = narrator.coach(winner), story.lowest_chance(winner)
        lowest = outlook.win_chance if winner == HOME else 1 - outlook.win_chance
        if lowest >= 0.5:
            return f"{name} never started a turn as the underdog, and won."
        if lowest >= _CLEARLY_BEHIND:
            return f"{name} was never far behind, and won."
        standing = chances.standing(winner, outlook)
        if turn == story.match.turns[0]:
            return f"{name} began as the underdog, with {standing}, and won."
        return f"{name} was down to {standing} on turn {turn.turn}, and won."
    said = []
    for side in (HOME, AWAY):
        turn, outlook = story.lowest_chance(side)
        low = chances.standing(side, outlook)
        said.append(f"{narrator.coach(side)}'s low point was turn {turn.turn}, with {low}.")
    ending = "The replay stops before the end." if story.result is None else "It ended in a draw."
    return " ".join([*said, ending])


def _conceded(story: Story, side: int, narrator: Narrator) -> str:
    last = story.turns[-1]
    played = list(last.turn.position.score)
    for event in last.events:
        if isinstance(event, Touchdown):
            played[event.side] += 1
    own, other = played[side], played[1 - side]
    stood = "level at" if own == other else "leading" if own > other else "trailing"
    said = (
        f"{narrator.coach(side)} conceded on turn {last.turn.turn}, {stood} {own}\u2013{other}, "
        f"with {chances.standing(side, last.outlook_after)}."
    )
    awarded = [story.match.sides[each].score for each in (1 - side, side)]
    if None in awarded or awarded == [other, own]:
        return said
    score = "{}\u2013{}".format(*awarded)
    return f"{said} The game records it as {score} for {narrator.coach(1 - side)}."


def _explained(story: Story, moves: Sequence[LargeMove], narrator: Narrator) -> list[View]:
    """Each large move, and the start of overtime however little it moved."""
    large = {move.turn: move for move in moves}
    entries: list[View] = []
    for at, turn in enumerate(story.turns):
        why = reasons.reason(story, large[at], narrator) if at in large else ""
        if text := f"{reasons.overtime(story, at, narrator)} {why}".strip():
            gainer = side_of(turn.chance_after - turn.chance)
            entries.append(
                {
                    "turn": at,
                    "letter": ascii_uppercase[len(entries) % len(ascii_uppercase)],
                    "role": SIDE_NAMES[gainer],
                    "when": f"{narrator.coach(turn.turn.side)}'s turn {turn.turn.turn}",
                    "gainer": narrator.coach(gainer),
                    "chances": chances.change(gainer, turn.outlook, turn.outlook_after),
                    "text": text,
                }
            )
    return entries


def _turn(turn: TeamTurn, narrator: Narrator) -> View:
    side = turn.turn.side
    dice, total = gain(turn.swing, narrator), gain(turn.swing_so_far, narrator)
    said = [
        f"Turn {turn.turn.turn}, {narrator.coach(side)}. "
        f"Their {chances.change(side, turn.outlook, turn.outlook_after)}.",
        f"The dice are worth {dice['size']} to {dice['coach']}, "
        f"making {total['size']} to {total['coach']} so far.",
        *filter(None, (_happened(event, narrator) for event in turn.events)),
    ]
    marks: tuple[list[str], list[str]] = [], []
    for event in turn.events:
        if isinstance(event, Departure | Turnover):
            marks[event.side].append("removal" if isinstance(event, Departure) else "turnover")
    scorers = [event.side for event in turn.events if isinstance(event, Touchdown)]
    return {
        "text": " ".join(said),
        "marks": marks,
        "end": 100 - 100 * turn.chance_after,
        "touchdown": SIDE_NAMES[scorers[0]] if scorers else None,
    }


def _happened(event: Event, narrator: Narrator) -> str:
    match event:
        case Touchdown():
            return f"{narrator.name(event.player, narrator.coach(event.side))} scores a touchdown."
        case Departure() | Recovery():
            return fate(narrator, event)
        case Concession():
            return f"{narrator.coach(event.side)} concedes."
        case Turnover(turn=0):
            return f"{narrator.coach(event.side)}'s moves at the kickoff end in a turnover."
        case Turnover(cause=TurnoverCause.FAILED_ROLL, roll=int(index)):
            return f"A failed {kind_name(narrator.match.rolls[index].kind)} ends the turn."
        case Turnover():
            return "It ends in a turnover."
    return ""


def _turn_numbers(turns: Sequence[TeamTurn]) -> dict[int, int]:
    """The index at which each turn number starts. A number that a riot repeats is given once."""
    places: dict[int, int] = {}
    for at, turn in enumerate(turns):
        if turn.turn.turn > max(places, default=0):
            places[turn.turn.turn] = at
    return places


def _drive(entry: DriveSwing, narrator: Narrator) -> View:
    drive, touchdown = entry.drive, entry.drive.touchdown
    first, last = drive.turns[0], drive.turns[-1]
    receiver, score = 1 - drive.kickoff.side, list(first.position.score)
    ending = "and nobody scored"
    if touchdown:
        score[touchdown.side] += 1
        scorer = narrator.name(touchdown.player, "a player")
        ending = f"and {scorer} scored"
        if touchdown.side != receiver:
            ending = f"but {scorer} scored for {narrator.coach(touchdown.side)}"
    elif any(isinstance(event, Concession) for event in drive.events):
        ending = f"and nobody had scored when {concession(narrator.match)}"
    lost = Counter(event.side for event in drive.events if isinstance(event, Departure))
    losses = [f"{narrator.coach(s)} lost {plural(lost[s], 'player')}" for s in sorted(lost)]
    return {
        "when": f"Turns {first.turn}\u2013{last.turn}"
        if last.turn > first.turn
        else when(first, narrator.match.system),
        "text": f"{narrator.coach(receiver)} received, {ending}.",
        "losses": ", and ".join(losses),
        "scorer": SIDE_NAMES[touchdown.side] if touchdown else "",
        "score": f"{score[HOME]}\u2013{score[AWAY]}",
        "gain": gain(entry.swing, narrator),
    }
