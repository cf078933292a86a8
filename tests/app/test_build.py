"""Building the app: fetching the runtime, and what is shipped."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest

from luckstats.app import runtime
from luckstats.errors import LuckstatsError
from tests.support import browser_app
from tests.support.browser_app import (
    SUB_PATH,
    built,
)
from tests.support.helpers import REAL, ROOT, SAMPLE, cli, log, needs_shared, real_names
from tests.support.oversize import text_row, workbook

site = browser_app.site


@pytest.mark.slow
def test_a_rebuild_is_the_same_and_needs_no_tool(site, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "run", None)
    (tmp_path / SUB_PATH / "parts").mkdir(parents=True)
    (tmp_path / SUB_PATH / "parts" / "luckstats-0123456789ab.bin").touch()

    def files(root):
        return {p.relative_to(root): p.read_bytes() for p in root.rglob("*") if p.is_file()}

    assert files(built(tmp_path)) == files(site)


def test_another_sites_index_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("my league", "utf-8")
    result = cli("app", "-o", tmp_path)
    assert (result.exit_code, "is not the app's" in result.stderr) == (1, True)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["my league"]


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("LUCKSTATS_CACHE", str(tmp_path / "cache"))
    result = cli("app", "-o", tmp_path / "app")
    assert (result.exit_code, "needs npm" in result.stderr) == (1, True)
    assert not (tmp_path / "app").exists()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("open('a.tgz', 'w').write('other')", "SHA-256 differs"),
        ("exit('no network')", "no network"),
    ],
)
def test_a_wrong_or_failed_fetch_is_not_used(tmp_path, monkeypatch, script, message):
    (tmp_path / f"pyodide-{runtime.PYODIDE.version}").write_text("a damaged copy", "utf-8")
    monkeypatch.setattr(runtime, "_npm", lambda pin: [sys.executable, "-c", script])
    with pytest.raises(LuckstatsError, match=message):
        runtime.fetch(runtime.PYODIDE, tmp_path, print)


def imported_by_the_page(tmp_path):
    """The modules that a fresh Python loads to do all that the page can ask."""
    rows = text_row("coach", "kind", "dice", "target") + text_row("A", "dodge", "4", "3+")
    (tmp_path / "log.xlsx").write_bytes(workbook(rows))
    (tmp_path / "log.csv").write_bytes(log("Zoë,dodge,4,3+").encode("utf-16"))
    files = [*tmp_path.iterdir(), SAMPLE, ROOT / "replays" / "made-up-drive-log.txt"]
    files += [REAL / real_names(folder)[0] for folder in ("bb2", "fumbbl")]
    script = """if True:
        import pathlib, sys
        from luckstats.app import engine, in_browser
        for path in map(pathlib.Path, sys.argv[1:]):
            reply = engine.answer([engine.DroppedFile(path.name, 0, path.read_bytes)])
            assert reply.startswith(b'{"report"'), reply
        print(*sys.modules)
    """
    command = [sys.executable, "-c", script, *files]
    return set(subprocess.check_output(command, cwd=ROOT, text=True).split())


@pytest.mark.slow
@needs_shared
def test_no_package_is_shipped_that_the_page_never_imports(site, tmp_path):
    def names(part):
        (file,) = (site / SUB_PATH / "parts").glob(f"{part}-*")
        return zipfile.ZipFile(io.BytesIO(gzip.decompress(file.read_bytes()))).namelist()

    def packages(part):
        inits = (name for name in names(part) if name.endswith("/__init__.py"))
        return {name.removesuffix("/__init__.py").replace("/", ".") for name in inits}

    shipped = packages("luckstats") | {name for name in packages("libraries") if "." not in name}
    assert {"luckstats.logger", "numpy"} <= shipped
    assert shipped - imported_by_the_page(tmp_path) == set()


def test_ctrl_c_stops_the_opened_app_with_status_0(monkeypatch, tmp_path):
    def press_ctrl_c(server):
        raise KeyboardInterrupt

    monkeypatch.setattr("luckstats.app.build.build", lambda *given: 0)
    monkeypatch.setattr("luckstats.cli.web._announce", lambda address, show: None)
    monkeypatch.setattr("http.server.HTTPServer.serve_forever", press_ctrl_c)
    assert cli("app", "-o", tmp_path, "--open", "--port", 0).exit_code == 0


def test_with_no_folder_the_app_is_built_and_opened(monkeypatch, tmp_path):
    built, opened = [], []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("luckstats.app.build.build", lambda folder, *_: built.append(folder) or 0)
    monkeypatch.setattr("luckstats.cli.web._announce", lambda address, show: opened.append(show))
    monkeypatch.setattr("http.server.HTTPServer.serve_forever", lambda server: None)
    assert cli("app", "--port", 0).exit_code == 0
    assert ([folder.as_posix() for folder in built], opened) == (["build/app"], [True])
