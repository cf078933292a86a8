"""Pyodide, the libraries and this package: fetched, cached, and packed for the browser."""

import hashlib
import importlib.util
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import LuckstatsError
from luckstats.files import read_file, write_file
from luckstats.report import html
from luckstats.report.match.method import METHOD_FILE


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str
    tool: str = "pip"
    platform: str = "pyemscripten_2026_0_wasm32"


PYTHON = "3.14"
PYODIDE = Pin(
    "pyodide",
    "314.0.8",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    tool="npm",
)
WHEELS = (
    Pin(
        "numpy",
        "2.6.0rc1",
        "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    ),
    Pin(
        "jinja2",
        "3.1.6",
        "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67",
    ),
    # MarkupSafe has no wheel for the browser. We ship only its pure Python, which any wheel holds.
    Pin(
        "markupsafe",
        "3.0.4",
        "c1bc67752d5f21013cfe430df4062441714eab79f65a6a05e01505957e9c35fe",
        platform="win_amd64",
    ),
    Pin(
        "charset-normalizer",
        "3.5.3",
        "2e7fbd98443f28a5ed8004f0b058edcc4720a3d344adf007c0b7f1adbff2f59f",
    ),
    Pin(
        "openpyxl",
        "3.1.5",
        "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2",
    ),
    Pin(
        "et_xmlfile",
        "2.0.0",
        "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa",
    ),
)

Member = tuple[str, bytes]

_PACKAGE = Path(__file__).parents[1]

# A module left out by mistake fails the tests, which score every kind of file in the browser.
_UNUSED_IN_STDLIB = """
    _pyrepl/* multiprocessing/* unittest/* http/* email/* xmlrpc/* wsgiref/* sqlite3/* xml/dom/*
    xml/sax/* zoneinfo/* logging/handlers.py logging/config.py urllib/request.py _pydatetime.py
    _pyio.py argparse.py bdb.py configparser.py doctest.py ftplib.py imaplib.py mailbox.py
    optparse.py pdb.py pickletools.py plistlib.py poplib.py profile.py pstats.py pydoc.py
    smtplib.py socketserver.py trace.py wave.py encodings/mac_* encodings/iso8859_*
    encodings/cp[078]* encodings/cp1[01]* encodings/koi8_*
""".split()
_UNUSED_IN_WHEELS = """
    */tests/* *.pyi *.pxd *.h *.c *.a *.pyd */RECORD */METADATA numpy/_core/lib/*
    numpy/_core/_*_tests.* numpy/_core/_operand_flag* numpy/_core/_simd.* numpy/_pyinstaller/*
    numpy/core/* numpy/f2py/* numpy/ma/* numpy/polynomial/* numpy/random/_examples/*
    numpy/testing/*
    numpy/linalg/lapack_lite.* charset_normalizer/cli/*
""".split()
_UNUSED_IN_LUCKSTATS = """
    */__pycache__/* */.* luckstats/cli/* luckstats/league/* luckstats/online/* luckstats/server/*
    luckstats/watch/* luckstats/app/static/* luckstats/app/templates/* luckstats/app/*.bbr
    luckstats/luck/audit/* luckstats/report/audit/* luckstats/report/digest/*
    luckstats/app/third_party/*
""".split()


def fetch(pin: Pin, cache: Path, notify: Callable[[str], None]) -> bytes:
    """The pinned file: from the cache if its hash matches, or else downloaded."""
    cached = cache / f"{pin.name}-{pin.version}"
    if cached.is_file() and _hash_matches(data := read_file(cached), pin):
        return data
    tool, command = pin.tool, _npm(pin) if pin.tool == "npm" else _pip(pin)
    notify(f"Fetching {pin.name} {pin.version} with {tool}; this happens once.")
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
        )
        files = list(Path(folder).iterdir())
        if done.returncode or len(files) != 1:
            stderr = "".join(f"\n  {line}" for line in done.stderr.strip().splitlines()[-6:])
            raise LuckstatsError(f"{tool} could not fetch {pin.name} {pin.version}:{stderr}")
        data = read_file(files[0])
    if not _hash_matches(data, pin):
        raise LuckstatsError(
            f"the {pin.name} {pin.version} that {tool} fetched is not the pinned file: "
            "its SHA-256 differs, so it was not used"
        )
    write_file(cached, data)
    return data


def members(pin: Pin, cache: Path, notify: Callable[[str], None]) -> Iterator[Member]:
    """The files in a pinned package."""
    return (_untar if pin.tool == "npm" else _unzip)(fetch(pin, cache, notify))


def _hash_matches(data: bytes, pin: Pin) -> bool:
    return hashlib.sha256(data).hexdigest() == pin.sha256


def _npm(pin: Pin) -> list[str]:
    npm = shutil.which("npm")
    if npm is None:
        raise LuckstatsError(
            "building the app needs npm, to fetch Pyodide; install Node.js, which comes with it"
        )
    return [npm, "pack", "--ignore-scripts", "--loglevel=error", f"{pin.name}@{pin.version}"]


def _pip(pin: Pin) -> list[str]:
    if importlib.util.find_spec("pip"):
        pip = [sys.executable, "-m", "pip"]
    elif program := shutil.which("pip") or shutil.which("pip3"):
        pip = [program]
    else:
        raise LuckstatsError(
            f"building the app needs pip, to fetch {pin.name}; "
            "install it with `python -m ensurepip`"
        )
    return [
        *pip,
        "download",
        "--quiet",
        "--disable-pip-version-check",
        "--no-deps",
        "--only-binary=:all:",
        f"--platform={pin.platform}",
        f"--python-version={PYTHON}",
        f"{pin.name}=={pin.version}",
    ]


def parts(cache: Path, notify: Callable[[str], None]) -> dict[str, bytes]:
    """What the browser downloads, by worker.js's names. Only `luckstats` changes each release."""
    pyodide = dict(members(PYODIDE, cache, notify))
    lock = json.loads(pyodide["pyodide-lock.json"])
    libraries = [member for pin in WHEELS for member in members(pin, cache, notify)]
    ours = {
        file.relative_to(_PACKAGE.parent).as_posix(): file.read_bytes()
        for file in _PACKAGE.rglob("*")
        if file.is_file()
    }
    ours["luckstats/report/match/method.md"] = METHOD_FILE.read_bytes()  # from docs/
    return {
        "loader": pyodide["pyodide.mjs"],
        "glue": pyodide["pyodide.asm.mjs"],
        "interpreter": pyodide["pyodide.asm.wasm"],
        "lock": json.dumps(lock | {"packages": {}}).encode(),
        "standard": _zip(_unzip(pyodide["python_stdlib.zip"]), _UNUSED_IN_STDLIB),
        "libraries": _zip(libraries, _UNUSED_IN_WHEELS),
        # Only plotly.js, at the path where a report looks for it.
        "plotly": _zip(
            [("plotly/__init__.py", b""), ("plotly/package_data/plotly.min.js", html.plotly_js())]
        ),
        "luckstats": _zip(ours.items(), _UNUSED_IN_LUCKSTATS),
    }


def _untar(data: bytes) -> Iterator[Member]:
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                yield member.name.removeprefix("package/"), file.read()


def _unzip(data: bytes) -> Iterator[Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            yield name, archive.read(name)


def _zip(members: Iterable[Member], unused: Iterable[str] = ()) -> bytes:
    """A zip, uncompressed since it is gzipped whole, and undated so that a rebuild is the same."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(members):
            if not any(fnmatchcase(name, pattern) for pattern in unused):
                archive.writestr(zipfile.ZipInfo(name), data)
    return file.getvalue()
