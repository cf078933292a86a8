"""Made-up roll logs for chart games: fair dice on the main charts, with their follow-ups."""

import random

from luckstats.games import packs
from luckstats.games.charts import table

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
}


def log(game, seed, plays=32):
    rng, charts = random.Random(seed), packs.find(game).charts
    lines = [f"# A simulated game\ngame: {game}\nversion: 1\ncoach,kind,dice,period,parameters"]
    for play in range(plays):
        side, name, period = play % 2, rng.choice(_OPENINGS[game]), 4 * play // plays + 1
        while name:
            chart = charts[name]
            dice = tuple(rng.randint(1, 6) for _ in range(chart.dice))
            values = tuple((key, _RANGES.get(key, str(period))) for key in chart.parameters)
            written = " ".join(map(str, dice)), str(period), "; ".join(map("=".join, values))
            lines.append(",".join((("Home Coach", "Away Coach")[side], name, *written)))
            line = table(chart, 0, values).lines.get(chart.total(dice))
            name = line and line.then
            if name and charts[name].at_least:  # only the players' own cards give such a target
                break
            if name and (
                line.name.startswith(("opponent", "countered")) or name.startswith("defence")
            ):
                side = 1 - side
    return "\n".join(lines) + "\n"
