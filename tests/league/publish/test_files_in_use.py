"""On Windows, a file that a program has open can be neither replaced nor deleted."""

import shutil
from pathlib import Path

import pytest

from tests.support.helpers import cli, slow
from tests.support.leagues import contents, run_batch, table, typed_log, write
from tests.support.open_files import denied, held_open

either_way = pytest.mark.parametrize("readable", [True, False], ids=["readable", "unreadable"])
quick_one_way = pytest.mark.parametrize(
    "readable", [*slow(True), False], ids=["readable", "unreadable"]
)
TABLE = Path("site/tables/matches.csv")


@pytest.fixture(autouse=True)
def _site_of_one_match(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed_log("in/a.csv")
    run_batch("in")


def add_a_match():
    typed_log("in/b.csv", game=2, coaches="AC")


def differences(one, other):
    one, other = contents(one), contents(other)
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


@either_way
def test_batch_writes_the_rest_names_each_file_and_catches_up(readable):
    add_a_match()
    shutil.copytree("site", "undisturbed")
    run_batch("in", site="undisturbed")
    held = [TABLE, Path("site/tables/coaches.csv"), *Path("site/coaches").glob("a-*.html")]
    with held_open(*held, readable=readable):
        for counts in ("1 new, 1 unchanged", "0 new, 2 unchanged"):
            result = run_batch("in")
            assert (result.exit_code, result.stdout.startswith(counts)) == (1, True)
            assert result.stderr.splitlines()[-4:] == [
                "luckstats: 3 files were left as they were, because they are open in another "
                "program, such as Excel. Close them, and run the command again:",
                *(f"  {path}" for path in sorted(held)),
            ]
    assert differences("site", "undisturbed") == {p.relative_to("site").as_posix() for p in held}
    assert (run_batch("in").exit_code, differences("site", "undisturbed")) == (0, set())


@either_way
def test_an_open_table_that_needs_no_change_is_no_failure(readable):
    with held_open(TABLE, readable=readable):
        assert run_batch("in").exit_code == 0


@either_way
def test_a_lack_of_permission_is_not_blamed_on_excel(readable):
    add_a_match()
    with denied(TABLE, readable=readable):
        result = run_batch("in")
    assert (result.exit_code, "another program" in result.stderr) == (1, False)
    assert f"{TABLE}: cannot be written: access is denied" in result.stderr


@quick_one_way
@pytest.mark.parametrize("undo", [True, *slow(False)])
def test_a_removed_matchs_page_goes_once_it_is_closed(readable, undo):
    (page,) = Path("site/matches").glob("*.html")
    add_a_match()
    run_batch("in")
    with held_open(page, readable=readable):
        result = cli("remove", page.stem, "-o", "site")
        if undo:  # the archive then forgets the match, but must not forget its page
            assert cli("remove", page.stem, "-o", "site", "--undo").exit_code == 1
    assert (result.exit_code, "removed" in result.stdout, len(table("matches"))) == (1, True, 1)
    assert result.stderr.endswith(
        f"{page}: left as it was, because it is open in another program. "
        "Close it, and run `luckstats batch -o site`\n"
    )
    assert (page.exists(), run_batch().exit_code, page.exists()) == (True, 0, False)


def test_a_log_that_cannot_be_read_while_open_keeps_its_match():
    before = contents()
    with held_open("in/a.csv", readable=False):
        results = [run_batch("in"), cli("score", "in/a.csv")]
    for result in results:
        assert result.exit_code == 1
        assert "a.csv: it is open in another program, such as Excel" in result.stderr
    assert len(table("matches")) == 1
    assert (run_batch("in").exit_code, contents()) == (0, before)


def test_excels_lock_files_are_neither_read_nor_deleted():
    locks = ["in/~$a.csv", "site/tables/~$matches.csv", "site/coaches/~$-0123456789ab.html"]
    for lock in locks:
        write(lock, b"\x05Owner")
    with held_open(*locks, readable=False):
        results = [run_batch("in"), run_batch(*Path("in").iterdir()), cli("score", "in/*.csv")]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert all(Path(lock).exists() for lock in locks)


@quick_one_way
@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("export site -o out --jobs 1", "matches.csv"),
        pytest.param("digest site -o out", "*.txt", marks=pytest.mark.slow),
        ("digest site -o out", "*.png"),
        pytest.param(
            "report in/a.csv -o out/a.html --card out/a.png", "a.html", marks=pytest.mark.slow
        ),
        ("report in/a.csv -o out/a.html --card out/a.png", "a.png"),
    ],
)
def test_other_commands_write_their_other_files(command, held, readable):
    cli(*command.split())
    whole, (file,) = contents("out"), Path("out").glob(held)
    for each in Path("out").iterdir():
        each.write_bytes(b"")
    with held_open(file, readable=readable):
        result = cli(*command.split())
    assert (result.exit_code, result.stderr.count(str(file))) == (1, 1)
    assert f"{file}: left as it was" in result.stderr
    assert contents("out") == whole | {file.name: b""}
