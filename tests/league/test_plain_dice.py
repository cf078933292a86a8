"""Logs of plain dice in `batch`, `audit`, `export` and `digest`, against scipy."""

import csv
import json
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import luckstats
from luckstats.luck.audit import audit
from luckstats.luck.audit.evidence import count_evidence
from luckstats.luck.audit.ledger import Ledger
from luckstats.model.identity import Likeness, identify
from tests.support.helpers import ROOT, cli
from tests.support.leagues import batch, dead_links, spreadsheet, table, write

BLOOD_BOWL_WORDS = r"\b(coach|match|block|touchdown|casualt|armour|standings|team|league|KO\b)"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(rows, die="d20", header="coach,dice"):
    return "\n".join([f"die: {die}", header, *(",".join(map(str, row)) for row in rows)])


def session(seed, throws=160, sides=20, names=("North", "East", "South", "West")):
    rng = random.Random(seed)
    return [(names[at % len(names)], rng.randint(1, sides)) for at in range(throws)]


def read(rows, *how):
    return luckstats.read(text_of(rows, *how).encode())


def visible(path):
    page = re.sub(r"<(script|style)\b.*?</\1>", "", Path(path).read_text("utf-8"), flags=re.S)
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())


def p_of_total(numbers, sides):
    chances = np.ones(1)
    for _ in numbers:
        chances = np.convolve(chances, np.ones(sides) / sides)
    distance = np.abs(np.arange(len(chances)) + len(numbers) - len(numbers) * (sides + 1) / 2)
    return chances[distance >= distance[sum(numbers) - len(numbers)]].sum()


def p_of_mix(numbers, sides):
    return stats.chisquare(np.bincount(numbers, minlength=sides + 1)[1:]).pvalue


def test_a_campaign_pools_by_thrower():
    logs = [session(seed) for seed in range(3)]
    logs.append([("north", n) for n in (20, 19, 18, 20, 17, 19) * 4])
    for number, rows in enumerate(logs):
        write(f"logs/{number}.csv", text_of(rows))
    assert batch("logs") == "4 new, 0 unchanged, 0 duplicate, 0 failed"
    north = [n for rows in logs for name, n in rows if name.lower() == "north"]
    alone = p_of_total(north, 20)

    row = next(row for row in spreadsheet("pools") if row["thrower"] == "North")
    assert (row["die"], row["sessions"], row["throws"]) == ("d20", "4", "144")
    assert float(row["luck_p"]) == pytest.approx(alone)
    assert float(row["mix_p"]) == pytest.approx(p_of_mix(north, 20))
    said = re.search(
        r"North was the luckiest.*?average 1 time in ([\d,.]+)\.", visible("site/index.html")
    )
    assert float(said[1].replace(",", "")) == pytest.approx(1 / (1 - (1 - alone) ** 4), rel=0.1)
    assert table("standings") == []
    assert not dead_links("site")
    for page in ("site/index.html", "site/audit.html", *Path("site/coaches").iterdir()):
        assert not re.findall(BLOOD_BOWL_WORDS, visible(page), re.I), page

    tests = {
        t["name"]: t
        for t in json.loads(cli("audit", "logs", "--json", "--jobs", 1).stdout)["tests"]
    }
    everyone = [n for rows in logs for _, n in rows]
    assert tests["d20 faces"]["p"] == pytest.approx(p_of_mix(everyone, 20))
    assert tests["d20 average"]["p"] == pytest.approx(p_of_total(everyone, 20))
    assert tests["d20 average of North"]["p"] == pytest.approx(alone)
    assert tests["d20 faces dealt to North"]["p"] == pytest.approx(p_of_mix(north, 20))
    assert not any("d6" in name for name in tests)

    for _ in range(2):  # the second run must know the first one's files for its own
        digest = cli("digest", "site")
        assert digest.exit_code == 0
        assert "1 in " in digest.stdout
        assert not re.findall(BLOOD_BOWL_WORDS, digest.stdout, re.I)
    assert cli("export", "site", "-o", "out", "--jobs", 1).exit_code == 0
    with Path("out/rolls.csv").open(encoding="utf-8-sig") as file:
        rolls = list(csv.DictReader(file))
    assert Counter((r["die"], int(r["dice"])) for r in rolls) == Counter(
        ("d20", n) for n in everyone
    )


def test_the_archive_gives_back_any_dice_and_twenty_throwers():
    rows = [(f"Seat {n}", "attack", "d20", n, "11+") for n in range(1, 21)]
    rows += [("Seat 12", "hit", "d6", "11 of 20", "4+"), ("Seat 20", "hit", "d10", "1 9 10", "9+")]
    rows += [("Seat 3", "move", "2d6", 11, ""), ("Seat 3", "fire", "30d6", 99, "")]
    write("table.csv", text_of(rows, header="coach,kind,die,dice,target"))
    assert batch("table.csv").startswith("1 new")
    assert list(luckstats.read_archive("site/luckstats.db")) == [luckstats.read("table.csv")]
    seat = next(row for row in table("coaches") if row["coach"] == "Seat 12")
    assert seat["actions_successes"] == 12
    tests = json.loads(Path("site/tables/audit.json").read_bytes())["tests"]
    assert next(test["n"] for test in tests if test["name"] == "All actions") == 43


@pytest.mark.parametrize(
    ("sides", "throws"),
    [(2, 8), (2, 30), pytest.param(2, 300, marks=pytest.mark.slow), (6, 12), (20, 5)],
)
def test_different_logs_are_never_one(sides, throws):
    logs = [session(seed, throws, sides, ["Me"]) for seed in range(30)]
    identities = [identify(read(rows, f"d{sides}")) for rows in logs]
    for at, one in enumerate(identities):
        assert all(one.likeness(other) == Likeness.NONE for other in identities[:at])


@pytest.mark.slow
def test_tallies_that_start_alike_are_apart_and_a_longer_copy_replaces():
    for name, counts in {"a": (40, 8, 9, 7, 10, 6), "b": (40, 8, 9, 7, 10, 9)}.items():
        rows = [("Me", face, count) for face, count in enumerate(counts, 1)]
        write(f"logs/{name}.csv", text_of(rows, "d6", "coach,dice,count"))
    write("logs/night.csv", text_of(session(1, 12)))
    assert batch("logs").startswith("3 new")
    write("later.csv", text_of(session(1, 40)))
    assert batch("later.csv") == "0 new, 0 unchanged, 0 duplicate, 0 failed, 1 updated"
    assert sorted(len(m.rolls) for m in luckstats.read_archive("site/luckstats.db")) == [40, 80, 83]


def test_a_chart_game_with_a_score_has_standings():
    sample = ROOT / "replays/simulated-nfl-dice.csv"
    scores = {side.coach: side.score for side in luckstats.read(sample, game="nfl-dice").sides}
    assert batch(sample, "--game", "nfl-dice").startswith("1 new")
    assert {row["coach"]: row["td_for"] for row in table("standings")} == scores
    page = visible("site/index.html").replace("\u00ad", "").lower()
    assert "scores are shown for and against" in page
    assert "casualt" not in page


def audited(matches):
    ledger = Ledger()
    ledger.add(map(count_evidence, matches))
    return audit(Ledger.from_bytes(ledger.to_bytes()))


def test_the_audit_finds_a_sticky_die_and_a_loaded_thrower():
    fair = [session(seed) for seed in range(6)]
    assert not audited(map(read, fair)).suspicious
    sticky = [[row for row in rows for _ in range(1 + (row[1] % 4 == 1))] for rows in fair]
    loaded = [[(name, max(n, 9) if name == "East" else n) for name, n in rows] for rows in fair]
    for logs, asked in ((sticky, ("repeats", "")), (loaded, ("thrower_average", "East"))):
        result = audited(map(read, logs))
        assert asked in [test.question[:2] for test in result.flagged]
        assert result.anytime.flagged


def test_handfuls_written_in_order_are_no_streak():
    rng = random.Random(1)
    handfuls = (sorted(rng.choices("123456", k=12)) for _ in range(100))
    rows = [("Me", "hit", " ".join(dice), "4+") for dice in handfuls]
    assert not audited([read(rows, "d6", "coach,kind,dice,target")]).suspicious
