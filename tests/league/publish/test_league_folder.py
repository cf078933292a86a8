"""A site's folder: whose files are whose, and that ours follow the archive."""

import json
import os
import shutil
import zlib
from pathlib import Path
from unittest.mock import Mock

import pytest

from luckstats.league import site
from luckstats.league.archive.cache import Cache
from luckstats.league.listener import Listener
from luckstats.league.publish import folder, ownership, running_audit
from luckstats.workers import workers
from tests.support.helpers import cli
from tests.support.leagues import batch, contents, run_batch, sql, table, typed_log, upgrade, write

OWN = "<p>An interview</p>"


@pytest.fixture(autouse=True)
def uploads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed_log("uploads/1.csv")
    typed_log("uploads/2.csv", game=2, coaches=("B", "Leaver"))


def remove():
    assert cli("remove", "uploads/2.csv", "-o", "site").exit_code == 0


def assert_fresh():
    write("fresh/luckstats.db", Path("site/luckstats.db").read_bytes())
    assert batch(site="fresh").endswith("0 failed")
    assert contents() == contents("fresh")


def assert_in_the_way(path):
    before = Path("site", path).read_bytes()
    result = run_batch("uploads")
    assert result.exit_code == 1
    assert f"{Path('site', path)}: it is not ours" in result.stderr
    assert Path("site", path).read_bytes() == before


@pytest.mark.slow
def test_no_file_of_the_users_is_replaced_whatever_its_name():
    write("uploads/league.toml", 'address = "https://example.org"')
    batch("uploads")
    ours = contents()
    assert {Path(path).suffix for path in ours} == {".html", ".png", ".js", ".csv", ".json"}
    for path, content in ours.items():
        write(f"site/{path}", OWN)
        assert_in_the_way(path)
        write(f"site/{path}", content)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("audit.html", OWN),
        ("tables/standings.csv", "coach,points"),
        ("plotly.min.js", "/**\n* plotly.js v1.0.0"),
    ],
)
def test_a_first_run_is_refused_before_it_writes_anything(path, content):
    write(f"site/{path}", content)
    assert_in_the_way(path)
    assert [file for file in Path("site").rglob("*") if file.is_file()] == [Path("site", path)]


@pytest.mark.slow
def test_an_audit_or_a_report_made_by_hand_is_the_users():
    batch("uploads")
    cli("report", "uploads/1.csv", "-o", "final.html")
    shutil.copy("final.html", "site/coaches/final-202601151200.html")
    batch("uploads")
    assert Path("site/coaches/final-202601151200.html").exists()
    cli("audit", "uploads", "-o", "audit.html")
    shutil.copy("audit.html", "site/audit.html")
    assert_in_the_way("audit.html")


def test_files_that_are_named_like_ours_are_kept():
    own = {f"{part}/interview-202601151200.html": OWN for part in ("coaches", "matches", "lists")}
    own |= {"lists/search-9.js": "// mine", "divisions/empty-202601151200.html": ""}
    for path, content in own.items():
        write(f"site/{path}", content)
    assert batch("uploads").startswith("2 new")
    shutil.copy(next(Path("site/coaches").glob("a-*")), "site/coaches/a-202601151200.html")
    remove()
    assert {path: Path("site", path).read_text("utf-8") for path in own} == own
    assert Path("site/coaches/a-202601151200.html").exists()


def test_pages_follow_a_backup_from_before_a_removal():
    batch("uploads")
    before = contents()
    shutil.copy("site/luckstats.db", "backup")
    remove()
    shutil.copy("backup", "site/luckstats.db")
    assert batch("uploads").startswith("0 new, 2 unchanged")
    assert contents() == before


@pytest.mark.slow
def test_pages_follow_a_backup_that_never_noted_them():
    write("uploads/league.toml", "match_pages = false")
    batch("uploads/1.csv", "--config", "uploads/league.toml")
    before = contents()
    shutil.copy("site/luckstats.db", "backup")
    batch("uploads")
    shutil.copy("backup", "site/luckstats.db")
    batch("uploads/1.csv")
    assert contents() == before


@pytest.mark.slow
def test_pages_of_an_earlier_release_are_replaced_and_deleted(monkeypatch):
    with monkeypatch.context() as old:
        old.setattr(ownership, "with_address", lambda path, page: page)
        batch("uploads")
    sql("DELETE FROM pages")
    remove()
    assert_fresh()


@pytest.mark.slow
@pytest.mark.parametrize("keep", [0, 10, 190, 2000])
def test_cut_files_are_mended(keep):
    write("uploads/league.toml", 'address = "https://example.org"')
    batch("uploads")
    whole = contents()
    for path, content in whole.items():
        write(f"site/{path}", content[:keep])
    batch("uploads")
    assert contents() == whole


def test_a_cut_page_is_mended():
    batch("uploads")
    whole = contents()
    write("site/index.html", whole["index.html"][:10])
    batch("uploads")
    assert contents() == whole


def test_a_rebuild_finds_damage_that_left_size_and_time_alone():
    batch("uploads")
    whole, page = contents(), Path("site", table("matches")[0]["page"])
    status = page.stat()
    page.write_bytes(page.read_bytes()[:5000].ljust(status.st_size, b"\0"))
    os.utime(page, ns=(status.st_atime_ns, status.st_mtime_ns))
    batch()
    assert contents() == whole


def test_a_copied_site_is_hashed_once_and_not_made_again(monkeypatch):
    batch("uploads")
    shutil.copytree("site", "copy", copy_function=shutil.copy)
    monkeypatch.setattr(folder.Folder, "write", None)
    assert batch("uploads", site="copy").endswith("0 failed")
    monkeypatch.setattr(folder, "_checksum", None)
    assert batch("uploads", site="copy").endswith("0 failed")


@pytest.mark.parametrize(
    "files", [pytest.param(1, marks=pytest.mark.slow), 3, pytest.param(9, marks=pytest.mark.slow)]
)
def test_a_run_that_stopped_leaves_nothing_wrong(files, monkeypatch):
    """The match is then removed, so that the input hashes are again those from before that run."""
    batch("uploads/1.csv")
    before, left, replace = contents(), iter(range(files)), folder.Folder._replace

    def stopping(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        replace(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(folder.Folder, "_replace", stopping)
        assert run_batch("uploads").exit_code
    remove()
    assert contents() == before


def test_an_unreadable_file_is_counted_and_never_named():
    write("uploads/private-letter.bbr", "oops")
    batch("uploads")
    assert len(json.loads(contents()["tables/audit.json"])["unread_files"]) == 1
    assert [path for path, content in contents().items() if b"private-letter" in content] == []


def test_nothing_of_a_removed_match_stays_in_a_page_or_the_cache(monkeypatch):
    monkeypatch.setattr(running_audit, "BATCH", 1)
    Path("uploads/1.csv").rename("uploads/3.csv")  # so that the audit's saved sums have the other
    batch("uploads")
    (gone,) = (row["id"] for row in table("matches") if row["away_coach"] == "Leaver")
    remove()
    cached = sql("SELECT value FROM cached_values")
    kept = [*contents().values(), *(zlib.decompress(value) for (value,) in cached)]
    kept += [repr(sql(f"SELECT * FROM {name}")).encode() for name in ("lines", "pages", "tallies")]
    assert [each[:50] for each in kept if b"leaver" in each.lower() or gone.encode() in each] == []
    assert sql("SELECT value FROM cached_values WHERE name = 'audit'") == [(zlib.compress(b"", 1),)]


@pytest.mark.parametrize("reason", [None, "a new release", "many matches"])
def test_a_removal_needs_workers_only_to_make_many_pages_again(reason, monkeypatch):
    batch("uploads")
    if reason == "a new release":
        upgrade(monkeypatch)
    if reason == "many matches":
        monkeypatch.setattr(site, "_FEW_MATCHES", 0)
    with workers(1) as pool:
        watched = Mock(wraps=pool)
        site.remove([Path("uploads/2.csv")], Path("site"), watched, Listener())
    assert (watched.map.called, len(table("matches"))) == (reason is not None, 1)


def test_a_site_that_git_checked_out_on_windows_is_still_ours():
    batch("uploads")
    for path, content in contents().items():
        write(f"site/{path}", content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    remove()
    assert_fresh()


@pytest.mark.parametrize(
    ("change", "read"),
    [
        ("nothing", 2),
        pytest.param("an old match", 4, marks=pytest.mark.slow),
        pytest.param("the sums", 4, marks=pytest.mark.slow),
        pytest.param("their hash", 4, marks=pytest.mark.slow),
    ],
)
def test_the_audit_carries_on_from_saved_sums_only_while_they_hold(change, read, monkeypatch):
    monkeypatch.setattr(running_audit, "BATCH", 1)
    typed_log("uploads/3.csv", game=3)
    batch("uploads")
    if change == "an old match":
        typed_log("uploads/1.csv", slip=3)
    elif change != "nothing":
        column = "value" if change == "the sums" else "input_hash"
        sql(f"UPDATE cached_values SET {column} = x'00' WHERE name = 'audit'")
    typed_log("uploads/4.csv", game=4)
    asked, evidence = [], Cache.evidence
    monkeypatch.setattr(Cache, "evidence", lambda own, ids: asked.extend(ids) or evidence(own, ids))
    assert "0 failed" in batch("uploads")
    assert len(asked) == read
    sql("DELETE FROM cached_values")
    assert_fresh()
