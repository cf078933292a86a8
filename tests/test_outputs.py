"""An output replaces only an empty file or one of its own sort, and is never cut unnoticed."""

import errno
import io
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

import luckstats
from luckstats import fit, outputs
from luckstats.app import build
from luckstats.luck.stakes import WEIGHTS_FILE
from tests.support.helpers import COMMAND, ROOT, SAMPLE, cli, log, slow
from tests.support.leagues import short_game
from tests.support.simulator import bb3

SORTS = {
    "report.html": outputs.REPORT,
    "chart.html": outputs.REPORT,
    "no-dice.html": outputs.REPORT,
    "card.png": outputs.CARD,
    "audit.html": outputs.AUDIT,
    "digest.txt": outputs.DIGEST_TEXT,
    "digest.png": outputs.DIGEST_PICTURE,
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A file of each of our sorts, a whole league site, and some files of the user's."""
    root = tmp_path_factory.mktemp("made")
    (game := root / "game.bbr").write_bytes(bb3.replay(short_game(1)))
    cli("report", game, "-o", root / "report.html", "--card", root / "card.png")
    cli("report", ROOT / "replays" / "simulated-gridiron.csv", "-o", root / "chart.html")
    (root / "no-dice.csv").write_text(log("A,touchdown,,", "B,touchdown,,"), "utf-8")
    cli("report", root / "no-dice.csv", "-o", root / "no-dice.html")
    cli("audit", game, "-o", root / "audit.html", "--jobs", 1)
    cli("batch", game, "-o", root / "site", "--jobs", 1)
    cli("digest", root / "site", "-o", root / "digests")
    for file in list((root / "digests").iterdir()):
        file.rename(root / f"digest{file.suffix}")
    for card in (root / "site").rglob("*.png"):
        card.unlink()
    Figure((12, 6.3), dpi=100).savefig(root / "photo.png")
    (root / "mine.html").write_text(
        "<!doctype html><h1>Dice audit</h1>Made with luckstats", "utf-8"
    )
    (root / "mine.txt").write_text("**My digest**\nof the round", "utf-8")
    return root


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("sort", dict.fromkeys(SORTS.values()), ids=lambda sort: sort.name)
def test_each_sort_replaces_only_its_own(sort, made):
    replaced = set()
    for file in filter(Path.is_file, made.rglob("*")):
        before = shutil.copy(file, Path("output")).read_bytes()
        try:
            outputs.write(Path("output"), b"new", sort)
        except luckstats.WriteError:
            assert Path("output").read_bytes() == before
        else:
            replaced |= {file.relative_to(made).as_posix()} if before else set()
    assert replaced == {name for name, its_sort in SORTS.items() if its_sort is sort}


@pytest.mark.parametrize(
    "command",
    [
        "audit -o a.gz b.gz",
        "report --card a.gz b.gz",
        "report a.gz -o luckstats.db",
        "report a.gz -o index.html --card new.png",
        "report a.gz --card photo.png",
        "report a.gz --card .",
        "report a.gz -o new --card folder/../new",
    ],
)
def test_a_slip_loses_nothing_and_writes_nothing(command, made):
    for name in ("a.gz", "b.gz"):
        shutil.copy(SAMPLE, name)
    for name in ("site/luckstats.db", "site/index.html", "photo.png"):
        shutil.copy(made / name, ".")
    before = contents()
    result = cli(*command.split())
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert contents() == before


@pytest.mark.parametrize("write", [luckstats.write_report, luckstats.write_card])
def test_the_api_keeps_the_same_rule(write):
    Path("game").write_bytes(replay := bb3.replay(short_game(1)))
    analysis = luckstats.score(luckstats.read("game"))
    with pytest.raises(luckstats.WriteError, match="game: not written"):
        write(analysis, "game")
    assert Path("game").read_bytes() == replay
    Path("empty").touch()
    for _ in range(2):
        write(analysis, "empty")
    assert Path("empty").stat().st_size


def test_fit_replaces_only_weights():
    Path("replays").mkdir()
    Path("league.toml").write_text("name = 'Ours'", "utf-8")
    shutil.copy(WEIGHTS_FILE, "weights.toml")
    for output, said in (("league.toml", "not written"), ("weights.toml", "no whole match")):
        assert said in CliRunner().invoke(fit.main, ["replays", "-o", output]).stderr


@pytest.fixture
def app(monkeypatch):
    def build_app(release=b"one"):
        monkeypatch.setattr(build, "parts", lambda cache, tell: {"plotly": release})
        monkeypatch.setattr(build.sample, "answer", lambda plotly: b"sample")
        monkeypatch.setattr(build.licences, "document", lambda *_: build.licences.OPENING.encode())
        return cli("app", "-o", "app")

    return build_app


@pytest.mark.parametrize(
    "name", ["index.html", "sw.js", "manifest.json", "licences.txt", "icon-512.png", "sample.bbr"]
)
def test_the_app_replaces_no_file_of_the_users(name, app):
    Path("app").mkdir()
    Path("app", name).write_text(log("Me,dodge,4,3"), "utf-8")
    before = contents()
    assert (app().exit_code, contents()) == (1, before)


@pytest.mark.slow
def test_the_app_replaces_and_deletes_its_own_files(app):
    app()
    (old,) = Path("app/parts").glob("plotly-*")
    (mine := Path("app/parts/backup-202601151200.bin")).write_bytes(b"mine")
    assert (app(b"two").exit_code, old.exists(), mine.exists()) == (0, False, True)


def run_into(output, *arguments, unbuffered="", **how):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=environment, **how)
    return done.returncode, done.stderr.decode()


def failure(code):
    return 1, f"luckstats: standard output: cannot be written: {os.strerror(code).lower()}\n"


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
@pytest.mark.parametrize("unbuffered", [*slow(""), "1"])
@pytest.mark.parametrize(
    "command", [*slow(("rolls", SAMPLE)), *slow(("score", SAMPLE)), ("--help",)]
)
def test_a_disk_that_fills_halfway(command, unbuffered):
    import resource

    def fill_after_100_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with open("output", "wb") as output:
        result = run_into(output, *command, unbuffered=unbuffered, preexec_fn=fill_after_100_bytes)
    assert result == failure(errno.EFBIG)


@pytest.mark.skipif(os.name == "nt", reason="Windows gives another cause")
@pytest.mark.parametrize("command", [*slow(("rolls", SAMPLE)), ("games",)])
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    with io.FileIO(writer, "w") as output:
        assert run_into(output, *command) == failure(errno.EPIPE)
