"""How often the rules agree with the games on whether an activation was a turnover.

Blood Bowl 3 and 2 say when a turn ends in one. FUMBBL doesn't, but shows when play went on.
Folders as arguments take the place of the real replays.
"""

import sys
from collections import Counter
from pathlib import Path

import luckstats
from benchmarks.shared import Report
from tests.support.helpers import REAL
from tests.support.recorded import activations


def main(folders):
    counts = {name: Counter() for name in ("bb3", "bb2", "fumbbl")}
    for path in sorted(path for folder in folders for path in folder.iterdir()):
        match = luckstats.read(path)
        count = counts[match.format]
        for activation, by_the_rules, recorded, played_on in activations(match):
            if match.format == "fumbbl" and not played_on:
                continue
            agrees = by_the_rules == bool(recorded)
            count.update(all=1, agree=agrees, stated=bool(recorded))
            count.update(
                found=bool(recorded) and agrees, tied=bool(recorded) and recorded.roll is not None
            )
            if not agrees:
                said = "a turnover" if by_the_rules else "no turnover"
                where = f"turn {activation.turn}, roll {activation.after}"
                print(f"{path.name}, {where}: the rules say {said}", file=sys.stderr)
    with Report() as report:
        for name, count in counts.items():
            if count["all"]:
                share = 100 * count["agree"] / count["all"]
                report.row(
                    f"{name}: agreed, of {count['all']} activations", share, least=99, unit="%"
                )
                report.row(f"{name}: disagreed", count["all"] - count["agree"])
            if count["stated"]:
                for what, key in (("found by the rules", "found"), ("tied to a roll", "tied")):
                    report.row(f"{name}: {what}, of {count['stated']} turnovers", count[key])


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])] or [REAL / name for name in ("bb3", "bb2", "fumbbl", "season")])
