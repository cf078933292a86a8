"""The uploads of the season in docs/leagues.md. South has replays, and the rest are logs."""

import random
from datetime import datetime, timedelta
from typing import NamedTuple

from tests.support.helpers import log
from tests.support.leagues import write
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play


class Played(NamedTuple):
    week: int
    """In which its file comes in."""
    folder: str
    home: str
    away: str
    score: tuple = ()
    """Empty for a replay, which has the simulator's."""
    casualties: tuple = (0, 0)


MATCHES = [
    Played(1, "Spring/North/Round 1", "Alpha", "Bravo", (2, 1)),
    Played(1, "Spring/North/Round 1", "Charlie", "Delta", (1, 1), (2, 1)),
    Played(1, "Spring/South/Round 1", "Echo", "Foxtrot"),
    Played(1, "Spring/North/Round 2", "Bravo", "Charlie", (4, 1), (0, 1)),
    Played(2, "Spring/North/Round 2", "Alpha", "Delta", (1, 2)),
    Played(1, "Spring/South/Round 2", "Foxtrot", "Golf"),
    Played(2, "Spring/North/Round 3", "Delta", "Bravo", (2, 1), (1, 0)),
    Played(2, "Spring/South/Round 3", "Golf", "Echo"),
    Played(3, "Spring/Playoffs/Semi-finals", "Alpha", "Foxtrot", (3, 0)),
    Played(3, "Spring/Playoffs/Semi-finals", "Echo", "Bravo", (1, 1)),
    Played(3, "Spring/Playoffs/Final", "Alpha", "Bravo", (0, 1)),
    # The pairs of Spring's forfeit and ruling meet again, in a round of the same name.
    Played(4, "Autumn/North/Round 3", "Alpha", "Charlie", (0, 1)),
    Played(4, "Autumn/North/Round 3", "Delta", "Bravo", (3, 0), (0, 2)),
]


def upload(week):
    """Writes that week's files, and gives their matches, each with its score and casualties."""
    return [_saved(seed, match) for seed, match in enumerate(MATCHES) if match.week == week]


def _saved(seed, match):
    path = f"uploads/{match.folder}/{match.home} v {match.away}"
    coaches, day = (match.home, match.away), datetime(2026, 1, 1, 20) + timedelta(days=3 * seed)
    teams = tuple(_team(coach, match.week) for coach in coaches)
    if not match.score:
        game = play(seed, coaches=coaches, teams=teams, date=day)
        write(f"{path}.gz", fumbbl.replay(game))
        return match._replace(score=game.score, casualties=game.casualties)
    dice, rows = random.Random(seed), []
    for side in (0, 1):
        throws = [f"dodge,{dice.randint(1, 6)},3" for _ in range(12)]
        throws += ["block,pow,", "armour,3 4,7", "injury,4 6,"] * match.casualties[side]
        facts = f"{teams[side]},{match.score[side]},{day:%Y-%m-%d}"
        rows += [f"{coaches[side]},{throw},{facts}" for throw in throws]
    write(f"{path}.csv", log(*rows, header="coach,kind,dice,target,team,score,date"))
    return match


def _team(coach, week):
    if coach == "Delta":
        return "Delta Dwarfs" if week == 1 else "Delta Diggers"
    return f"{coach} Team"
