import csv
import json
import re
import shutil
import subprocess
import sys
import time
import zipfile
from base64 import b64encode
from functools import cache
from pathlib import Path

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import luckstats
from luckstats.league.archive.database import open_archive
from luckstats.model.identity import Identity
from tests.support.helpers import COMMAND, REAL, ROOT, cli, figures, log, needs_shared, process
from tests.support.leagues import (
    batch,
    contents,
    dead_links,
    dice_only,
    short_game,
    sql,
    table,
    typed_log,
    upgrade,
    write,
)
from tests.support.simulator import bb2, bb3, fumbbl


@cache
def replay(seed, kind_of_game):
    coaches = ("Coach A", f"Coach {'BCD'[seed]}")
    game = kind_of_game(seed, coaches=coaches, defenders_hit_back=seed == 2)
    return (bb3, fumbbl, bb2)[seed].replay(game)


@pytest.fixture
def uploads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "uploads").mkdir()
    for seed in range(3):
        (folder / f"game-{seed}").write_bytes(replay(seed, dice_only))
    return folder


@pytest.fixture
def _positions(uploads):
    for seed in range(3):
        (uploads / f"game-{seed}").write_bytes(replay(seed, short_game))


with_positions = pytest.mark.usefixtures("_positions")


def many(uploads, count=24):
    for seed in range(10, 10 + count):
        (uploads / f"more-{seed}").write_bytes(fumbbl.replay(short_game(seed, 120)))
    return [*COMMAND, "batch", uploads, "-o", "site", "--jobs", "2"]


def test_a_site_is_built_and_then_left_alone(uploads):
    (uploads / "README.md").write_text("Put replays here.", "utf-8")
    assert batch(uploads) == "3 new, 0 unchanged, 0 duplicate, 0 failed"
    assert dead_links("site") == []
    written = {file: file.stat().st_mtime_ns for file in Path("site").rglob("*.html")}
    assert batch(".") == "0 new, 3 unchanged, 0 duplicate, 0 failed"
    assert {file: file.stat().st_mtime_ns for file in written} == written

    (uploads / "later").write_bytes(bb3.replay(dice_only(9)))
    assert batch(uploads).startswith("1 new, 3 unchanged")
    assert all(
        file.stat().st_mtime_ns == written[file] for file in written if "matches" in file.parts
    )


@with_positions
def test_the_archive_holds_whole_matches_and_rebuilds_the_site(uploads):
    shutil.copy(ROOT / "replays" / "simulated-soccer-dice.csv", uploads)
    batch(uploads)
    with open_archive(Path("site/luckstats.db")) as archive:
        assert {archive.match(id) for id in archive.ids()} == set(
            map(luckstats.read, uploads.iterdir())
        )
    Path("fresh").mkdir()
    shutil.copy("site/luckstats.db", "fresh")
    shutil.rmtree(uploads)
    assert cli("batch", "-o", "fresh", "--jobs", 1).exit_code == 0
    assert contents("fresh") == contents()


def test_season_figures_pool_the_rolls(uploads):
    batch(uploads)
    rows = [
        row
        for file in uploads.iterdir()
        for row in cli("rolls", file).stdout.splitlines()
        if row.startswith("Coach A,")
    ]
    header = cli("rolls", uploads / "game-0").stdout.splitlines()[0]
    pooled = figures(log(*rows, header=header))["sides"][0]
    (coach,) = (row for row in table("coaches") if row["coach"] == "Coach A")
    assert coach["matches"] == 3
    for part in ("actions", "blocking"):
        assert coach[part]["luck"] == pytest.approx(pooled[part]["luck"])
    assert coach["overall"] == pooled["overall"]


def test_one_match_counts_once(uploads):
    game = dice_only(0, coaches=("Coach A", "Coach B"))
    original = (uploads / "game-0").read_bytes()
    (uploads / "same-bytes").write_bytes(original)
    (uploads / "twice-wrapped").write_bytes(b64encode(original))
    (uploads / "other-coach").write_bytes(bb3.xml(game).replace(b"20-00", b"21-07"))
    (uploads / "typed.csv").write_text(cli("rolls", uploads / "game-0").stdout, "utf-8")
    assert batch(uploads) == "3 new, 0 unchanged, 4 duplicate, 0 failed"


def test_the_longer_copy_of_a_match_wins(uploads):
    game = dice_only(5, 60)
    Path("whole").write_bytes(bb3.replay(game))
    rolls = len(game.throws())
    game.events[40:] = []
    Path("cut").write_bytes(bb3.replay(game))
    assert batch("cut", "whole").endswith("1 updated")
    assert (batch("cut"), sql("SELECT count(*) FROM rolls")) == (
        "0 new, 1 unchanged, 0 duplicate, 0 failed",
        [(rolls,)],
    )


def test_a_corrected_log_replaces_its_match_and_a_reused_name_does_not(uploads):
    typed = cli("rolls", uploads / "game-0").stdout
    for text, summary in (
        (typed, "1 new"),
        (typed.replace(",kickoff,", ",other,", 1), "1 updated"),
    ):
        Path("game.csv").write_text(text, "utf-8")
        assert summary in batch("game.csv")
    Path("game.csv").write_text(cli("rolls", uploads / "game-1").stdout, "utf-8")
    assert (batch("game.csv")[:5], len(table("matches"))) == ("1 new", 2)


@pytest.mark.slow
def test_only_the_logs_of_a_changed_pack_are_read_again(uploads):
    shutil.copy(ROOT / "tests/stored/version-1/pack-rolls.csv", uploads)
    pack = (ROOT / "tests/stored/version-1/pack.toml").read_text("utf-8")
    for score in (3, 4):
        Path("pack.toml").write_text(pack.replace("score = 3", f"score = {score}"), "utf-8")
        summary = batch(uploads, "--game", "pack.toml")
    assert summary == "0 new, 3 unchanged, 0 duplicate, 0 failed, 1 updated"
    assert batch(uploads) == "0 new, 4 unchanged, 0 duplicate, 0 failed"


def test_somebody_elses_index_page_is_not_overwritten(uploads):
    Path("site").mkdir()
    Path("site/index.html").write_text("mine", "utf-8")
    assert cli("batch", uploads, "-o", "site").exit_code == 1
    assert contents() == {"index.html": b"mine"}


def test_zips_and_bad_files(uploads):
    with zipfile.ZipFile("round.zip", "w") as archive:
        for file in uploads.iterdir():
            archive.write(file, f"../round/{file.name}")
        archive.writestr("broken.bbr", "oops")
        archive.writestr("__MACOSX/._game-0", "clutter")
    result = cli("batch", "round.zip", "absent.bbr", "-o", "site", "--jobs", 1)
    assert (result.exit_code, result.stdout) == (1, "3 new, 0 unchanged, 0 duplicate, 2 failed\n")
    assert "round.zip/broken.bbr" in result.stderr
    assert "absent.bbr" in result.stderr


def test_a_corrected_reader_reads_files_again(uploads, monkeypatch):
    batch(uploads)
    before = contents()
    with open_archive(Path("site/luckstats.db"), write=True) as archive:
        for match_id in archive.ids():
            misread = Identity("as the old reader had it", "", "")
            archive.register.enter(match_id, archive.register.source(match_id), misread)
    upgrade(monkeypatch)
    assert batch(uploads).endswith("3 updated")
    assert contents() == before


@pytest.mark.slow
def test_a_corrected_reader_does_not_prefer_a_cut_copy(uploads, monkeypatch):
    game = dice_only(5, 60)
    Path("whole").write_bytes(bb3.replay(game))
    rolls = len(game.throws())
    game.events[40:] = []
    Path("cut").write_bytes(bb3.replay(game))
    batch("whole", "cut")
    upgrade(monkeypatch)
    batch("cut")
    assert sql("SELECT count(*) FROM rolls") == [(rolls,)]


@pytest.mark.parametrize(
    "command", ["batch uploads -o site", "audit site/luckstats.db", "remove x -o site"]
)
def test_an_archive_from_a_newer_release_is_refused_untouched(uploads, command):
    batch(uploads / "game-0")
    sql("PRAGMA user_version = 4")
    before = Path("site/luckstats.db").read_bytes(), contents()
    result = cli(*command.split())
    assert (result.exit_code, "newer release" in result.stderr) == (1, True)
    assert (Path("site/luckstats.db").read_bytes(), contents()) == before


def test_settings_give_a_title_and_merge_names(uploads):
    Path("league.toml").write_text(
        'title = "The <Cup>"\n[coaches]\nMerged = ["coach b", "Coach C"]', "utf-8"
    )
    batch(uploads)
    batch("--config", "league.toml")
    (uploads / "later").write_bytes(bb3.replay(dice_only(9, coaches=("Coach A", "Coach B"))))
    batch(uploads)
    assert {row["coach"]: row["matches"] for row in table("coaches")} == {
        "Coach A": 4,
        "Merged": 3,
        "Coach D": 1,
    }
    assert b"The &lt;Cup&gt;" in contents()["index.html"]
    assert len(list(Path("site/coaches").iterdir())) == 3
    assert {row["away_coach"] for row in table("matches")} <= {"Coach A", "Merged", "Coach D"}


def test_doubtful_merges_get_a_warning(uploads):
    Path("league.toml").write_text('[coaches]\n"Coach A" = ["Coach B", "Caoch C"]', "utf-8")
    result = cli("batch", uploads, "-o", "site", "--jobs", 1, "--config", "league.toml")
    assert 'no match has a coach called "caoch c"' in result.stderr
    assert '"Coach A" and "Coach B" are merged, but have met' in result.stderr


@pytest.mark.parametrize(
    "text", ["title = ", "titel = 'x'", "[coaches]\nA = 'B'", "[coaches]\nA = ['C']\nB = ['c']"]
)
def test_bad_settings_change_nothing(uploads, text):
    Path("league.toml").write_text(text, "utf-8")
    result = cli("batch", uploads, "-o", "site", "--config", "league.toml")
    assert (result.exit_code, "league.toml" in result.stderr, Path("site").exists()) == (
        1,
        True,
        False,
    )


def test_a_wrong_upload_is_taken_out_and_stays_out(uploads):
    batch(uploads)
    before = contents()
    assert "nothing to undo" in cli("remove", uploads / "game-0", "-o", "site", "--undo").stderr
    match_id = cli("remove", uploads / "game-0", "-o", "site").stdout.split()[0]
    (uploads / "wrapped").write_bytes(b64encode((uploads / "game-0").read_bytes()))
    assert batch(uploads).endswith("2 removed earlier")
    assert not any(b"Coach B" in content for content in contents().values())
    assert dead_links("site") == []
    cli("remove", match_id, "-o", "site", "--undo")
    assert batch(uploads).startswith("1 new")
    assert contents().keys() == before.keys()


def test_names_cannot_escape_collide_or_compute(uploads):
    names = ["../../x", "..\\..\\x", "CON", "con.", "a b", "a-b", "龍", "虎", "=cmd()", "@x"]
    for seed in range(5):
        Path(f"odd-{seed}").write_bytes(
            bb3.replay(dice_only(seed, coaches=names[2 * seed : 2 * seed + 2]))
        )
    batch("odd-*")
    pages = {row["page"] for row in table("coaches")}
    assert len(pages) == len(names)
    assert all(re.fullmatch(r"coaches/[a-z0-9-]+-[0-9a-f]{12}\.html", page) for page in pages)
    for name in ("coaches", "teams", "matches"):
        rows = csv.reader(contents()[f"tables/{name}.csv"].decode("utf-8-sig").splitlines())
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]


def test_games_are_never_mixed_and_test_games_not_pooled(uploads):
    document = fumbbl.document(dice_only(8))
    document["game"]["testing"] = True
    Path("test-game").write_bytes(fumbbl.pack(document))
    write("real-game", bb3.replay(dice_only(7)))
    batch("test-game", ROOT / "replays" / "simulated-gridiron.csv", "real-game")
    rows = [
        (row["game"], row["matches"]) for row in table("coaches") if row["coach"] == "Home Coach"
    ]
    assert (sorted(rows), len(table("matches"))) == ([("blood-bowl", 1), ("gridiron", 1)], 3)


def assert_nothing_is_half_written():
    assert sql("PRAGMA integrity_check") == [("ok",)]
    assert all(page.read_bytes().endswith(b"</html>") for page in Path("site").rglob("*.html"))


def assert_the_next_run_finishes(uploads):
    assert cli("batch", uploads, "-o", "site", "--jobs", 1).exit_code == 0
    cli("batch", uploads, "-o", "clean", "--jobs", 1)
    assert contents() == contents("clean")


@pytest.mark.slow
@with_positions
def test_killed_at_any_moment(uploads):
    command = many(uploads)
    signs = ("luckstats.db", "luckstats.db-journal", "matches/*.html", "coaches/*.html")
    for sign in signs:
        running = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while not any(Path("site").glob(sign)) and running.poll() is None:
            time.sleep(0.001)
        workers = psutil.Process(running.pid).children() if running.poll() is None else []
        running.kill()
        running.wait()
        assert_nothing_is_half_written()
        if sign == signs[0]:
            assert not Path("site/index.html").exists()
        _, alive = psutil.wait_procs(workers, timeout=5)
        assert [w for w in alive if w.status() != psutil.STATUS_ZOMBIE] == []
    assert_the_next_run_finishes(uploads)


@pytest.mark.parametrize("room", [120_000, 2_000_000])
@pytest.mark.slow
@with_positions
def test_on_a_full_disk(uploads, room):
    """A cap on file size makes writes fail part-way: first the archive's, then plotly.js."""
    resource = pytest.importorskip("resource", reason="capping file size needs a POSIX system")
    result = process(
        "batch",
        uploads,
        "-o",
        "site",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    (line,) = result.stderr.splitlines()
    assert (result.returncode, line.startswith(b"luckstats: site")) == (1, True)
    assert_nothing_is_half_written()
    assert_the_next_run_finishes(uploads)


@pytest.mark.slow
@with_positions
def test_run_twice_at_once(uploads):
    command = many(uploads, 9)
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") for _ in range(2)]
    assert sorted(run.communicate()[0].split(",")[0] for run in runs) == ["0 new", "12 new"]
    assert_the_next_run_finishes(uploads)


@pytest.mark.slow
@with_positions
def test_a_dask_cluster_gives_equal_results(uploads):
    from distributed import LocalCluster

    batch(uploads)
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster:
        assert (
            process(
                "batch", uploads, "-o", "remote", "--scheduler", cluster.scheduler_address
            ).returncode
            == 0
        )
        assert (
            sum(
                prefix.state_counts["memory"] for prefix in cluster.scheduler.task_prefixes.values()
            )
            == 3 + 3 + 4  # files read, and pages for matches and for coaches
        )
    assert contents("remote") == contents()


def test_without_the_cluster_extra_it_says_what_to_install(uploads, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in cli("batch", uploads, "-o", "site", "--scheduler", "127.0.0.1:1").stderr


@pytest.mark.parametrize("width", [380, 1100])
@with_positions
def test_browsing_the_site(uploads, visit, width):
    batch(uploads)
    site = Path("site").resolve()
    page = visit(site / "index.html", within=site.as_uri(), width=width)

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        found = Axe().run(page).response["violations"]
        assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []

    check()
    page.get_by_role("tab", name="Coaches").click()
    coaches = page.locator("#coaches-1 .sortable")
    coaches.get_by_role("button", name="Coach").click()
    expect(coaches.locator("tbody th")).to_have_text([f"Coach {letter}" for letter in "ABCD"])
    check()
    for link, plot in (("Coach A", ".field"), ("v Coach B", "#headline")):
        page.get_by_role("link", name=link).first.click()
        expect(page.locator(plot)).to_be_visible()
        check()
    page.get_by_role("link", name="League luck").click()
    page.get_by_role("link", name="See the audit").click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    check()


@needs_shared
@pytest.mark.slow
def test_the_real_season(tmp_path):
    assert process("batch", REAL / "season", "-o", tmp_path).stdout.startswith(b"120 new")
    assert (len(table("coaches", tmp_path)), dead_links(tmp_path)) == (66, [])
    audit = json.loads(cli("audit", tmp_path / "luckstats.db", "--json").stdout)
    assert (audit["matches"], audit["suspicious"], audit["anytime"]["flagged"]) == (
        120,
        False,
        False,
    )


def test_removing_a_match_again_says_that_it_was_out_already(tmp_path):
    site, files = tmp_path / "site", [tmp_path / "1.csv", tmp_path / "2.csv"]
    for game, file in enumerate(files):
        typed_log(file, game=game)
    batch(*files, site=site)
    first, again = (cli("remove", files[0], "-o", site).stdout for _ in range(2))
    assert first.endswith(") removed\n")
    assert again == f"{first.split()[0]} was removed earlier\n"
