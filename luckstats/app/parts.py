"""What the browser downloads to run luckstats: the runtime, less all that we never import."""

import io
import json
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from luckstats.app import runtime
from luckstats.report import html
from luckstats.report.match.method import METHOD_FILE

Member = tuple[str, bytes]

_PACKAGE = Path(__file__).parents[1]

# A module left out by mistake fails the tests, which score every kind of file in the browser.
_UNUSED_STANDARD = """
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
    numpy/core/* numpy/f2py/* numpy/ma/* numpy/polynomial/* numpy/random/* numpy/testing/*
    numpy/linalg/lapack_lite.*
""".split()
_UNUSED_OF_OURS = """
    */__pycache__/* */.* luckstats/cli/* luckstats/league/* luckstats/online/* luckstats/server/*
    luckstats/app/static/* luckstats/app/templates/*
""".split()


def parts(cache: Path, tell: Callable[[str], None]) -> dict[str, bytes]:
    """By the names that worker.js knows them under. Only `luckstats` changes with each release."""
    pyodide = dict(_untar(runtime.fetch(runtime.PYODIDE, cache, tell)))
    lock = json.loads(pyodide["pyodide-lock.json"])
    wheels = [runtime.fetch(pin, cache, tell) for pin in runtime.WHEELS]
    libraries = (member for wheel in wheels for member in _unzip(wheel))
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
        "standard": _zip(_unzip(pyodide["python_stdlib.zip"]), _UNUSED_STANDARD),
        "libraries": _zip(libraries, _UNUSED_IN_WHEELS),
        # Where a report looks for it, and nothing else of plotly.
        "plotly": _zip(
            [("plotly/__init__.py", b""), ("plotly/package_data/plotly.min.js", html.plotly_js())]
        ),
        "luckstats": _zip(ours.items(), _UNUSED_OF_OURS),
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
    """Stored, since gzip does better on the whole; and undated, so that a rebuild is the same."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(members):
            if not any(fnmatchcase(name, pattern) for pattern in unused):
                archive.writestr(zipfile.ZipInfo(name), data)
    return file.getvalue()
