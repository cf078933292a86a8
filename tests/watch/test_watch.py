"""`watch`: most tests use --once, so that each run is also a restart."""

import gzip
import itertools
import json
import os
import shutil
import signal
import subprocess
import time
import webbrowser
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import luckstats
from luckstats.cli import watch as command
from luckstats.league import site
from luckstats.model.identity import identify
from luckstats.watch import arrivals
from luckstats.watch.arrivals import Arrivals
from tests.support import stand_ins
from tests.support.helpers import COMMAND, cli, figures, log
from tests.support.open_files import held_open
from tests.support.stand_ins import HANG_UP, Discord, Reply, home_coach, replay

services, unpainted_cards = stand_ins.services, stand_ins.unpainted_cards

SITE = ("--site", "site", "--jobs", 1)
either_kind = pytest.mark.parametrize(
    "kind", [(), pytest.param(SITE, marks=pytest.mark.slow)], ids=["reports", "site"]
)


@pytest.fixture
def discord(services, unpainted_cards, monkeypatch):
    monkeypatch.setattr(command, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(arrivals, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(arrivals, "LOG_QUIET_SECONDS", 0.01)
    Path("in").mkdir()
    return services.discord


def drop(name, data):
    Path("in", name).parent.mkdir(exist_ok=True, parents=True)
    Path("in", name).write_bytes(data)


def watch(*options):
    return cli("watch", "in", "--once", "--discord", *options)


def written(folder="reports"):
    return sorted(path.name for path in Path(folder).glob("*"))


def has_posted(discord, *seeds, **how):
    """Exactly these matches, in any order."""
    texts = [message["content"] for message in discord.messages]
    wanted = [(home_coach(seed), figures(replay(seed, **how))["headline"]) for seed in seeds]
    return len(texts) == len(wanted) and all(
        any(coach in text and said in text for text in texts) for coach, said in wanted
    )


@pytest.mark.parametrize("kind", [(), SITE], ids=["reports", "site"])
def test_a_restart_neither_repeats_a_match_nor_misses_one(kind, discord, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    drop("old.gz", replay(1))
    assert (watch(*kind, "--open").exit_code, opened, discord.messages) == (0, [], [])

    drop("new.gz", new := replay(2, positions=True))
    assert figures(new)["headline"] in watch(*kind, "--open").stdout
    drop("the opponent's copy.json", gzip.decompress(new))
    Path("in/old.gz").rename("in/moved.gz")
    assert watch(*kind, "--open").stdout == ""
    assert (len(opened), has_posted(discord, 2, positions=True)) == (1, True)
    if kind:
        assert len(list(Path("site/matches").glob("*.html"))) == 2
    else:
        assert written() == ["new.html", "new.png"]


@either_kind
def test_a_bad_or_half_file_costs_nothing_and_is_taken_once_whole(kind, discord):
    drop("a.gz", replay(1)[:500])
    drop("b.gz", replay(2))
    drop("photo.png", b"not a replay")
    result = watch(*kind, "--all")
    (line,) = [line for line in result.stderr.splitlines() if line.startswith("luckstats:")]
    assert (result.exit_code, "a.gz" in line, has_posted(discord, 2)) == (1, True, True)
    drop("a.gz", replay(1))
    assert (watch(*kind).exit_code, has_posted(discord, 1, 2)) == (0, True)


@either_kind
def test_an_index_and_half_downloads_are_passed_over(kind, discord):
    drop("a.gz", replay(1))
    drop("ReplayIndex.xml", b"<ReplayIndex/>")
    half = log("A,dodge,4,3", "B,dodge,1,3").encode()
    for name in ("crdownload", "part", "partial", "tmp", "download", "download/c.csv"):
        drop(f"{len(name)}.csv.{name}", half)
    assert (watch(*kind, "--all").exit_code, has_posted(discord, 1)) == (0, True)


def test_no_file_of_the_users_is_replaced(discord):
    drop("a.gz", replay(1))
    Path("reports").mkdir()
    watch("--all")
    (match_id,) = json.loads(next(Path("cache").rglob("notes.json")).read_bytes())["seen"]
    shutil.rmtree("cache")
    Path(f"reports/a-{match_id}.html").write_text("mine", "utf-8")
    before = written()
    assert ("not written" in watch("--all").stderr, written()) == (True, before)
    assert Path(f"reports/a-{match_id}.html").read_text("utf-8") == "mine"


@pytest.mark.parametrize(
    ("order", "posts"), [("whole short", 1), pytest.param("short whole", 2, marks=pytest.mark.slow)]
)
def test_a_replay_cut_short_is_no_news_after_the_whole_one(order, posts, discord):
    copies = {"whole": replay(1, share=0.4), "short": replay(1, share=0.2)}
    for name in order.split():
        drop(name, copies[name])
        assert watch("--all").exit_code == 0
    assert len(discord.messages) == posts
    assert figures(copies["whole"])["headline"] in discord.messages[-1]["content"]


def test_a_name_used_twice_a_zip_and_reports_kept_among_the_replays(discord):
    drop("1/game.gz", replay(1))
    with zipfile.ZipFile("in/round.zip", "w") as bundle:
        bundle.writestr("game.gz", replay(2))
        bundle.writestr("other.gz", replay(3))
    for _ in range(2):
        assert watch("--all", "-o", "in/out").exit_code == 0
    assert (len(written("in/out")), has_posted(discord, 1, 2, 3)) == (6, True)


@either_kind
def test_a_failed_post_loses_no_report_and_waits_for_the_next_run(kind, discord):
    discord.faults[Discord.PATH] = [Reply(status=403)]
    drop("a.gz", replay(1))
    result = watch(*kind, "--all")
    assert (result.exit_code, "status 403" in result.stderr, discord.messages) == (1, True, [])
    assert len(list(Path("site/matches" if kind else "reports").glob("*.html"))) == 1
    Path("in/a.gz").unlink()
    assert [watch(*kind).exit_code for _ in range(2)] == [0, 0]
    assert has_posted(discord, 1)


def test_a_post_that_may_have_arrived_is_not_tried_again(discord):
    discord.faults[Discord.PATH] = [HANG_UP]
    drop("a.gz", replay(1))
    assert [watch("--all").exit_code for _ in range(3)] == [1, 0, 0]
    assert len(discord.requests) == 1


@pytest.mark.parametrize(("status", "posted"), [(401, 3), (502, 2)])
def test_a_bad_token_or_an_outage_stops_the_queue(status, posted, discord):
    discord.faults[Discord.PATH] = [Reply(status=status)]
    for seed in (1, 2, 3):
        drop(f"{seed}.gz", replay(seed))
    result = watch("--all")
    assert (result.exit_code, len(discord.requests)) == (1, 1)
    assert ("It was: " in result.stderr) == (status == 502)
    assert (watch().exit_code, len(discord.messages)) == (0, posted)


def test_a_report_that_cannot_be_written_is_not_forgotten(discord):
    drop("a.gz", replay(1))
    Path("reports").write_text("a file is in the way", "utf-8")
    assert (watch("--all").exit_code, discord.messages) == (1, [])
    Path("reports").unlink()
    assert (watch().exit_code, written()) == (0, ["a.html", "a.png"])


@pytest.mark.slow
def test_a_stop_between_the_site_and_the_post_misses_nothing(discord, monkeypatch):
    drop("league.toml", b'address = "https://league.example/"\nlayout = "{round}"')
    watch(*SITE)
    drop("Round 1/a.gz", replay(1))
    publish = site.publish

    def stopped(*arguments, **how):
        publish(*arguments, **how)
        raise KeyboardInterrupt

    with monkeypatch.context() as changed:
        changed.setattr(site, "publish", stopped)
        assert (watch(*SITE).exit_code, discord.messages) == (0, [])
    watch(*SITE)
    (page,) = Path("site/matches").glob("*.html")
    assert discord.messages[0]["content"].endswith(f"<https://league.example/matches/{page.name}>")
    assert (
        json.loads(Path("site/tables/matches.json").read_bytes())["matches"][0]["round"]
        == "Round 1"
    )

    Path("by hand.gz").write_bytes(replay(2))
    cli("batch", "by hand.gz", "-o", "site", "--jobs", 1)
    watch(*SITE)
    assert has_posted(discord, 1)


@either_kind
@pytest.mark.slow
def test_a_bug_in_one_match_holds_up_no_other(kind, discord, monkeypatch):
    drop("a.gz", replay(1))
    drop("b.gz", replay(2))
    calls, make = itertools.count(), command.match_post
    monkeypatch.setattr(
        command, "match_post", lambda *given: make(*given) if next(calls) else 1 / 0
    )
    assert ("met a bug" in watch(*kind, "--all").stderr, len(discord.messages)) == (True, 1)
    assert (watch(*kind).exit_code, has_posted(discord, 1, 2)) == (0, True)


def test_broken_settings_delay_the_site_and_lose_nothing(discord):
    drop("a.gz", replay(1))
    drop("league.toml", b"title =")
    assert "not valid TOML" in watch(*SITE, "--all").stderr
    drop("league.toml", b'title = "Mended"')
    assert (watch(*SITE).exit_code, has_posted(discord, 1)) == (0, True)


def test_a_file_is_ready_only_once_it_has_stopped_growing(tmp_path, monkeypatch):
    found = Arrivals([tmp_path], {})

    def ready(at):
        monkeypatch.setattr(arrivals.time, "monotonic", lambda: at)
        return [path.name for path in found.ready()]

    (tmp_path / "a.csv").write_text(log("A,dodge,4,3"), "utf-8")
    (tmp_path / "b.bbr.crdownload").write_bytes(b"x")
    for second in range(1, 6):
        (tmp_path / "a.bbr").write_bytes(b"x" * second)
        assert (ready(second), found.more_coming) == ([], True)
    assert (ready(6), ready(7)) == ([], ["a.bbr"])
    found.failed([tmp_path / "a.bbr"])
    assert (ready(10), ready(11), found.more_coming) == ([], ["a.csv"], False)
    found.done([tmp_path / "a.csv"])
    assert (ready(21), ready(22)) == ([], ["a.bbr"])


def test_what_cannot_be_watched_is_named(discord, monkeypatch):
    assert "no such folder" in cli("watch", "missing").stderr
    monkeypatch.setattr(command, "game_folders", lambda: list(Path().glob("game")))
    assert "give the FOLDER" in cli("watch", "--once").stderr
    Path("game").mkdir()
    assert cli("watch", "--once").exit_code == 0
    (notes,) = Path("cache").rglob("notes.json")
    for text, said in (("{", "delete the file"), ('{"version": 2}', "newer release")):
        notes.write_text(text, "utf-8")
        assert said in cli("watch", "--once").stderr


def keep_watching(monkeypatch, steps, *arguments):
    """A watch that takes a step at each pause. For it, a pause lasts 20 seconds."""
    clock = SimpleNamespace(now=0, process_time=time.process_time, time=time.time)

    def pause(seconds):
        clock.now += 20
        if next(steps, "end") == "end":
            raise KeyboardInterrupt

    clock.sleep, clock.monotonic = pause, lambda: clock.now
    for module in (command, arrivals):
        monkeypatch.setattr(module, "time", clock)
    return cli("watch", "--discord", *arguments)


def test_a_site_catches_up_once_its_table_is_closed(discord, monkeypatch):
    drop("a.gz", replay(1))
    watch(*SITE)
    table = Path("site/tables/matches.csv")

    def steps():
        with held_open(table):
            drop("b.gz", replay(2))
            yield from range(5)
            assert (len(table.read_bytes().splitlines()), has_posted(discord, 2)) == (2, True)
        yield

    said = keep_watching(monkeypatch, steps(), "in", *SITE).stderr
    assert (said.count("Close it"), said.count("up to date again")) == (1, 1)
    assert (len(table.read_bytes().splitlines()), has_posted(discord, 2)) == (3, True)


@pytest.mark.parametrize(
    "held", ["in/a.gz", pytest.param("reports/{}.png", marks=pytest.mark.slow)]
)
def test_a_report_follows_soon_after_its_file_is_closed(held, discord, monkeypatch):
    # Cards that two interrupted tries left. Only the one with the match's id is ever replaced.
    match = luckstats.read(replay(1))
    name = f"a-{next(identify(match).ids())}"
    for card in ("a", name):
        luckstats.write_card(luckstats.score(match), f"reports/{card}.png")

    def steps():
        drop("a.gz", replay(1))
        with held_open(held.format(name), readable=False):
            yield from range(12)
            assert discord.messages == []
        yield

    said = keep_watching(monkeypatch, steps(), "in").stderr
    assert (said.count("open in another program"), has_posted(discord, 1)) == (1, True)
    assert written() == [f"{name}.html", f"{name}.png", "a.png"]


@pytest.fixture
def games(discord, monkeypatch):
    monkeypatch.setattr(command, "game_folders", lambda: sorted(Path("in").iterdir()))


def test_a_games_folder_is_seen_when_it_appears(games, discord, monkeypatch):
    def steps():
        drop("bb2/a.gz", replay(1))
        os.utime("in/bb2/a.gz", (time.time() + 1,) * 2)  # the files' clock is the coarser
        yield from range(2)

    said = keep_watching(monkeypatch, steps()).stderr
    assert ("We looked in" in said, said.count("Now watching")) == (True, 1)
    assert has_posted(discord, 1)


@either_kind
@pytest.mark.slow
def test_the_old_replays_of_a_folder_that_is_new_to_the_watch_are_no_news(kind, games, discord):
    """As when an earlier release watched only Blood Bowl 3's."""
    Path("in/bb3").mkdir()
    cli("watch", "--once", *kind)
    os.utime(next(Path("cache").rglob("notes.json")), (2000, 2000))
    for name, seed, when in (("bb2/old.gz", 1, 1000), ("bb2/new.gz", 2, 3000), ("bb3/c.gz", 3, 9)):
        drop(name, replay(seed))
        os.utime(Path("in", name), (when, when))
    for _ in range(2):
        assert cli("watch", "--once", "--discord", *kind).exit_code == 0
    assert has_posted(discord, 2, 3)


@pytest.mark.slow
def test_the_real_command_outlasts_a_slow_copy_and_a_vanished_folder(discord):
    arguments = [*COMMAND, "watch", "in", "--discord"]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    running = subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8")
    signal.signal(signal.SIGINT, before)
    try:
        assert "Watching in" in running.stderr.readline()
        assert "already watching" in watch().stderr
        shutil.rmtree("in")
        time.sleep(1.5)
        drop("a.gz", replay(1)[:500])
        assert "a.gz" in running.stderr.readline()
        drop("a.gz", replay(1))
        assert "Report: " in running.stderr.readline()
        assert running.stderr.readline() == "Discord: posted\n"
        running.send_signal(signal.SIGINT)
        assert (running.communicate(timeout=60)[1], running.returncode) == ("", 0)
    finally:
        running.kill()
    assert (written(), has_posted(discord, 1)) == (["a.html", "a.png"], True)
