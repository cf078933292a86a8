"""Made-up roll logs for chart games: fair dice on the main charts, with their follow-ups."""

import random

import luckstats
from luckstats.games import packs
from luckstats.games.bonuses import Bonuses

_OPENINGS = {
    "nfl-dice": ["play"] * 14 + ["two_point", "extra_point"],
    "gridiron": ["sneak", "sneak", "hail_mary", "sack"],
    "soccer-dice": ["possession"] * 6 + ["booking", "restart", "fatigue", "event_check"],
    "electric-football": ["pass"],
}
_RANGES = {
    "sack_range": "11..26",
    "run_range": "31..36",
    "complete_range": "41..52",
    "interception_range": "66",
    "good_range": "13..66",
    "target": "5",
}


def log(game, seed, plays=32):
    rng, pack = random.Random(seed), packs.find(game)
    charts = pack.charts
    has_bonuses = any(line.bonus for chart in charts.values() for line in chart.lines)
    header = "coach,kind,dice,period,parameters" + (",modifier" if has_bonuses else "")
    lines = [f"# A simulated game\ngame: {game}\nversion: 1\n{header}"]
    for play in range(plays):
        side, name, period = play % 2, rng.choice(_OPENINGS[game]), 4 * play // plays + 1
        while name:
            chart = charts[name]
            dice = tuple(rng.randint(1, 6) for _ in range(chart.dice))
            values = tuple((key, _RANGES.get(key, str(period))) for key in chart.parameters)
            written = [" ".join(map(str, dice)), str(period), "; ".join(map("=".join, values))]
            bonus = 0
            if has_bonuses:
                so_far = luckstats.read("\n".join(lines).encode()).rolls if lines[1:] else ()
                bonus = pending_bonus(pack, so_far, name, side)
                written.append(str(bonus or ""))
            lines.append(",".join((("Home Coach", "Away Coach")[side], name, *written)))
            line = chart.line(dice, bonus, values)
            name = line and line.then
            # Only the players' own cards give such a target. One is made up if the score needs it.
            if name and charts[name].at_least and not charts[name].gives_points:
                break
            if name and line.then_by_opponent:
                side = 1 - side
    return "\n".join(lines) + "\n"


def pending_bonus(pack, rolls, chart, side, *, reroll=False):
    """The modifier that `rolls` have earned for the side's next throw on a chart."""
    bonuses = Bonuses(pack)
    for roll in rolls:
        bonuses.add(roll)
    return bonuses.pending(chart, side, reroll=reroll)
