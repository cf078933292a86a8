"""Write the simulated samples."""

from pathlib import Path

from luckstats.games import packs
from tests.support.simulator import bb3, charts
from tests.support.simulator.play import play

ROOT = Path(__file__).parents[3]

# Both matches have fair dice. The second seed is one where they fell very unevenly.
ORDINARY_SEED, LOPSIDED_SEED = 1, 63

# In this soccer game, no goal hangs on a rating that a log cannot hold.
CHART_SEEDS = {"soccer-dice": 5}


def samples():
    lopsided = bb3.replay(play(LOPSIDED_SEED))
    return {
        "replays/simulated-ordinary.bbr": bb3.replay(play(ORDINARY_SEED)),
        "replays/simulated-lopsided.bbr": lopsided,
        "luckstats/app/simulated-sample.bbr": lopsided,
    } | {
        f"replays/simulated-{game}.csv": charts.log(game, CHART_SEEDS.get(game, 1)).encode()
        for game in packs.bundled_names()
    }


if __name__ == "__main__":
    for name, content in samples().items():
        (ROOT / name).write_bytes(content)
