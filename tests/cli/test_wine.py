"""The same commands, on Linux and with our wheel in Python for Windows under Wine."""

import io
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import numpy as np
import pytest
from matplotlib.image import imread

from tests.support.helpers import REAL, log, needs_shared, process, real_names
from tests.support.leagues import contents, spreadsheet, table, typed_log, typed_rows, write
from tests.support.simulator import bb2, bb3, fumbbl
from tests.support.simulator.play import play
from tests.support.wine import MISSING, WindowsPython

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(MISSING), reason=f"Wine's tests need {' and '.join(MISSING)} on PATH"),
]

COACHES = ("Жора Ли", "龍王", "Zoë Łoś", "Νίκος")
UPLOADS, SITE = "мои матчи", "リーグ site"
BB3 = f"{UPLOADS}/Весна/Round 1/финал 1.bbr"
BB2 = f"{UPLOADS}/Весна/Round 1/試合 2.bbrz"
FUMBBL = f"{UPLOADS}/Весна/Round 2/αγώνας 3.gz"
LOG = f"{UPLOADS}/Весна/Round 2/stół 4.csv"
STEPS = {
    "report": ["report", BB3, "--card", "моя карта.png"],
    "score": ["score", BB3, BB2, FUMBBL, LOG, "--json"],
    "batch": ["batch", UPLOADS, "-o", SITE, "--jobs", 2],
    "audit": ["audit", SITE + "/luckstats.db", "--json", "-o", "監査 1.html", "--jobs", 1],
    "digest": ["digest", SITE, "--round", 1],
    "watch": ["watch", UPLOADS, "--once", "--all", "-o", "новые отчёты"],  # each format's report
    "remove": ["remove", BB2, "-o", SITE],
}
ON_A_SLOW_MACHINE = b"Matplotlib is building the font cache; this may take a moment.\n"
FLOAT = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?)")


def write_uploads(folder):
    a, b, c, d = COACHES
    replays = {BB3: (bb3, a, b), BB2: (bb2, c, d), FUMBBL: (fumbbl, a, c)}
    for day, (path, (writer, *coaches)) in enumerate(replays.items(), 1):
        teams = tuple(f"{coach} FC" for coach in coaches)
        game = play(day, coaches=tuple(coaches), teams=teams, date=datetime(2026, 1, day, 20))
        write(folder / path, writer.replay(game))
    write(folder / LOG, log(*typed_rows(coaches=(b, d))))
    write(folder / UPLOADS / "league.toml", 'title = "Лига 龍"\nlayout = "{season}/{round}"\n')


def printed(done):
    """With Linux's line ends, and its slashes in the paths that messages name."""
    out, err = (each.replace(b"\r\n", b"\n") for each in (done.stdout, done.stderr))
    return {"stdout": out, "stderr": err.replace(b"\\", b"/").replace(ON_A_SLOW_MACHINE, b"")}


def take_steps(luckstats, folder):
    """For each step: what it printed, and the files that it wrote or, as None, deleted."""
    results, before = {}, contents(folder)
    for step, arguments in STEPS.items():
        done = luckstats(*arguments, cwd=folder)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        after = contents(folder)
        changed = (path for path in before | after if before.get(path) != after.get(path))
        results[step] = printed(done) | {path: after.get(path) for path in changed}
        before = after
    return results


def differences(ours, theirs):
    """The names of the outputs that differ."""
    both = ours.keys() & theirs.keys()
    unlike = {name for name in both if not is_alike(name, ours[name], theirs[name])}
    return sorted(unlike | (ours.keys() ^ theirs.keys()))


def is_alike(name, ours, theirs):
    if ours == theirs or None in (ours, theirs):
        return ours == theirs
    if name.endswith(".png"):  # the same pixels are compressed differently
        return np.array_equal(imread(io.BytesIO(ours)), imread(io.BytesIO(theirs)))
    # A float's last digits depend on the maths library, and on the version of Python.
    a, b = (FLOAT.split(each.decode(errors="replace")) for each in (ours, theirs))
    x, y = (list(map(float, parts[1::2])) for parts in (a, b))
    return a[::2] == b[::2] and x == pytest.approx(y, rel=1e-9, abs=1e-12)


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    python = WindowsPython(tmp_path_factory.mktemp("wine") / "мои программы")
    try:
        python.install()
        yield python
    finally:
        python.stop()
        shutil.rmtree(python.folder)  # over a gigabyte


@pytest.fixture(scope="module")
def results(windows, tmp_path_factory):
    """On Linux, and under Wine."""
    here, there = (tmp_path_factory.mktemp(name) / "моя папка" for name in ("linux", "windows"))
    write_uploads(here)
    shutil.copytree(here, there)
    with ThreadPoolExecutor() as threads:
        return list(threads.map(take_steps, (process, windows.luckstats), (here, there)))


def test_it_is_our_wheel_on_windows_with_a_legacy_code_page(windows, tmp_path):
    code = "import sys, luckstats; print(sys.platform, sys.stdout.encoding, ascii(luckstats))"
    platform, encoding, module = windows.run("-c", code, cwd=tmp_path).stdout.split(maxsplit=2)
    assert (platform, encoding) == (b"win32", b"cp1252")
    assert b"site-packages" in module


@pytest.mark.parametrize("step", STEPS)
def test_a_command_prints_and_writes_the_same(results, step):
    linux, wine = results
    assert differences(linux[step], wine[step]) == [], (linux[step]["stderr"], wine[step]["stderr"])


def test_the_commands_did_their_work(results):
    _, wine = results
    assert all(coach in wine["digest"]["stdout"].decode() for coach in COACHES)
    formats = [json.loads(line)["format"] for line in wine["score"]["stdout"].splitlines()]
    assert formats == ["bb3", "bb2", "fumbbl", "roll-log"]
    assert json.loads(wine["audit"]["stdout"])["matches"] == 4
    assert sum(name.endswith(".html") for name in wine["watch"]) == 4
    for step, count in (("batch", 4), ("remove", 3)):
        assert len(json.loads(wine[step][f"{SITE}/tables/matches.json"])["matches"]) == count


def test_the_comparison_sees_a_wrong_figure_name_picture_or_file(results):
    linux, wine = results
    wrong_figure = re.sub(rb'("p": 0\.\d{5})', rb"\g<1>0000", wine["score"]["stdout"])
    lost_name = wine["report"]["stdout"].replace("龍".encode(), b"?")
    other_card = wine["watch"]["новые отчёты/試合 2.png"]
    for step, name, wrong in (
        ("score", "stdout", wrong_figure),
        ("report", "stdout", lost_name),
        ("report", "моя карта.png", other_card),
        ("batch", f"{SITE}/index.html", None),
        ("batch", "left over", b""),
    ):
        assert differences(linux[step], wine[step] | {name: wrong}) == [name]


@needs_shared
def test_a_real_replay_of_each_format_has_the_same_figures(windows):
    files = [real_names(folder)[0] for folder in ("bb3", "bb2", "fumbbl")]
    linux, wine = (
        printed(run("score", *files, "--json", cwd=REAL)) for run in (process, windows.luckstats)
    )
    assert len(wine["stdout"].splitlines()) == 3
    assert differences(linux, wine) == []


def test_batch_writes_all_but_a_table_that_is_open_in_excel(windows, tmp_path):
    site, arguments = tmp_path / SITE, ("batch", UPLOADS, "-o", SITE, "--jobs", 1)
    typed_log(tmp_path / UPLOADS / "1.csv")
    process(*arguments, cwd=tmp_path, check=True)  # on Linux, which is quicker
    typed_log(tmp_path / UPLOADS / "2.csv", game=2, coaches=COACHES)

    with windows.holding_open(site / "tables" / "matches.csv"):
        done = windows.luckstats(*arguments, cwd=tmp_path)
    message = printed(done)["stderr"].decode()
    assert done.returncode == 1
    assert f"{SITE}/tables/matches.csv: left as it was, because it is open" in message
    assert (len(spreadsheet("matches", site)), len(table("matches", site))) == (1, 2)
    assert COACHES[0] in (site / "index.html").read_text("utf-8")

    assert windows.luckstats(*arguments, cwd=tmp_path).returncode == 0
    assert len(spreadsheet("matches", site)) == 2
