"""Nothing is shipped without its licence."""

import gzip
import io
import re
import shutil
import zipfile

import pytest

from luckstats.app import runtime
from luckstats.app.licences import document
from luckstats.errors import LuckstatsError
from tests.support import browser_app
from tests.support.browser_app import SUB_PATH, built
from tests.support.helpers import cli, log
from tests.support.oversize import zipped

site = browser_app.site

MIT = "Permission is hereby granted, free of charge"
# For each library in the runtime: bytes that show it is there, and words of its licence.
IN_RUNTIME = {
    b"PyInit__pyodide_core": "Mozilla Public License Version 2.0",
    b"hiwire_": "github.com/pyodide/hiwire",
    b"Py_GetCopyright": "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
    b"PyInit__random": "Makoto Matsumoto",
    b"PyInit__zstd": "Ma Lin",
    b"PyInit_unicodedata": "Unicode, Inc.",
    b"emscripten_": "Emscripten authors",
    b"__errno_location": "Rich Felker",
    b"__cxa_throw": "LLVM Exceptions",
    b"deflateInit": "Jean-loup Gailly",
    b"BZ2_": "Julian R Seward",
    b"lzma_": "XZ Utils",
    b"ZSTD_": "Meta Platforms",
    b"expat_": "Thai Open Source Software Center",
    b"ffi_call": "Anthony Green",
    b"mpd_": "Stefan Krah",
    b"sqlite3_": "May you do good and not evil",
    b"Hacl_": "HACL* Contributors",
    b"mimalloc": "Daan Leijen",
    b"MiniLZ4": "Pierre Curto",
    b"parseV8OrIE": "Eric Wendelin",
}


def part(site, name):
    (file,) = (site / SUB_PATH / "parts").glob(f"{name}-*")
    return gzip.decompress(file.read_bytes())


def licences(site):
    return (site / SUB_PATH / "licences.txt").read_text("utf-8-sig")


def section(site, project):
    sections = re.split(r"\n\n\n={79}\n(?=.*\n={79}\n\n)", licences(site))
    (found,) = (text for text in sections if re.match(rf"{project}( \d.*)?\n", text))
    return found


@pytest.mark.slow
def test_every_file_of_the_app_is_ours_or_has_its_licence_checked_here(site):
    names = {re.split("[-.]", file.name)[0] for file in site.rglob("*") if file.is_file()}
    ours = {"index", "sw", "manifest", "licences", "icon", "sample", "luckstats"}
    pyodide = {"loader", "glue", "interpreter", "lock", "standard"}
    assert names == ours | pyodide | {"libraries", "plotly"}
    shipped = zipfile.ZipFile(io.BytesIO(part(site, "luckstats"))).namelist()
    assert [name for name in shipped if re.search(r"\.(ttf|otf|woff2?|min\.js)$", name)] == []


@pytest.mark.slow
def test_all_that_is_built_into_the_runtime_has_its_licence(site):
    # A new runtime may hold more: look through it, then update IN_RUNTIME and third_party/.
    assert runtime.PYODIDE.version == "314.0.8"
    code = b"".join(part(site, name) for name in ("loader", "glue", "interpreter"))
    assert [sign for sign in IN_RUNTIME if sign not in code] == []
    text = licences(site)
    assert [words for words in IN_RUNTIME.values() if words not in text] == []
    assert "github.com/pyodide/pyodide/tree/314.0.8" in section(site, "Pyodide")


@pytest.mark.slow
def test_every_library_has_its_licence_and_those_of_what_it_bundles(site):
    archive = zipfile.ZipFile(io.BytesIO(part(site, "libraries")))
    for package in {re.split("[-/]", name)[0] for name in archive.namelist()}:
        assert "Copyright" in section(site, package.replace("_", "[-_]"))
    texts = [name for name in archive.namelist() if re.search("LICEN[CS]E|COPYING", name)]
    assert any("pocketfft" in name for name in texts)
    whole = licences(site)
    for name in texts:
        assert archive.read(name).decode().replace("\r\n", "\n").strip() in whole, name


@pytest.mark.slow
def test_plotly_has_its_licence_and_those_of_what_it_bundles(site):
    own = section(site, "plotly.js")
    assert MIT in own
    assert re.search(r"plotly\.js v\d.*\n.*Copyright", own)
    bundled = set(re.findall(r"^((?:@[\w-]+/)?[\w-]+)/\S+\.m?js:$", own, re.MULTILINE))
    assert "maplibre-gl" in bundled
    headings = " ".join(re.findall("^--- .*", section(site, "Libraries in plotly.js"), re.M))
    bare = section(site, "Libraries in plotly.js").rpartition(" ---\n")[2]
    assert bundled - set(re.split(r"[\s,:]+", f"{headings} {bare}")) == set()


def test_a_library_with_no_licence_stops_the_build(monkeypatch, tmp_path):
    def fetch(pin, *_):
        if pin.name == "jinja2":
            return zipped({"jinja2/__init__.py": b"pass"})
        return zipped({f"{pin.name}-{pin.version}.dist-info/licenses/LICENSE": b"Free."})

    monkeypatch.setattr(runtime, "fetch", fetch)
    monkeypatch.setattr(runtime, "_untar", runtime._unzip)
    with pytest.raises(LuckstatsError, match=r"jinja2 .* holds no licence"):
        document(tmp_path, print)


@pytest.mark.slow
def test_the_licences_of_the_last_release_are_replaced(site, tmp_path):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    old = "The files in parts/ hold these projects, unchanged but for the modules left out.\n"
    (tmp_path / SUB_PATH / "licences.txt").write_text(old, "utf-8")
    assert licences(built(tmp_path)) == licences(site)


def test_a_report_and_a_league_site_keep_the_notices_in_plotly(tmp_path):
    (game := tmp_path / "game.csv").write_text(log("A,dodge,4,3", "B,dodge,2,3"), "utf-8")
    assert cli("report", game, "-o", tmp_path / "report.html").exit_code == 0
    assert cli("batch", game, "-o", tmp_path / "site", "--jobs", 1).exit_code == 0
    for file in (tmp_path / "report.html", tmp_path / "site" / "plotly.min.js"):
        text = file.read_text("utf-8")
        assert re.search(r"Copyright [\d-]+, Plotly, Inc\.\n.*\n.*under the MIT license", text)
        assert "Bundled license information" in text
