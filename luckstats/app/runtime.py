"""Pyodide and the libraries that run on it: pinned, fetched by npm and pip, and kept."""

import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from luckstats.errors import LuckstatsError
from luckstats.files import read_file, write_file


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str
    licence: str
    platform: str = "pyemscripten_2026_0_wasm32"


PYTHON = "3.14"
PYODIDE = Pin(
    "pyodide",
    "314.0.8",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "MPL-2.0, with Python under PSF-2.0",
)
WHEELS = (
    Pin(
        "numpy",
        "2.6.0rc1",
        "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
        "BSD-3-Clause and others",
    ),
    Pin(
        "jinja2",
        "3.1.6",
        "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67",
        "BSD-3-Clause",
    ),
    # It has no wheel for the browser. Any wheel holds its pure Python, which is all that we ship.
    Pin(
        "markupsafe",
        "3.0.4",
        "c1bc67752d5f21013cfe430df4062441714eab79f65a6a05e01505957e9c35fe",
        "BSD-3-Clause",
        platform="win_amd64",
    ),
    Pin(
        "openpyxl",
        "3.1.5",
        "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2",
        "MIT",
    ),
    Pin(
        "et_xmlfile",
        "2.0.0",
        "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa",
        "MIT",
    ),
)


def fetch(pin: Pin, cache: Path, tell: Callable[[str], None]) -> bytes:
    """The pinned file, from the cache if it is whole there."""
    kept = cache / f"{pin.name}-{pin.version}"
    if kept.is_file() and _is_pinned(data := read_file(kept), pin):
        return data
    tool, command = ("npm", _npm(pin)) if pin is PYODIDE else ("pip", _pip(pin))
    tell(f"Fetching {pin.name} {pin.version} with {tool}; this happens once.")
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
        )
        files = list(Path(folder).iterdir())
        if done.returncode or len(files) != 1:
            said = "".join(f"\n  {line}" for line in done.stderr.strip().splitlines()[-6:])
            raise LuckstatsError(f"{tool} could not fetch {pin.name} {pin.version}:{said}")
        data = read_file(files[0])
    if not _is_pinned(data, pin):
        raise LuckstatsError(
            f"the {pin.name} {pin.version} that {tool} fetched is not the pinned file: "
            "its SHA-256 differs, so it was not used"
        )
    write_file(kept, data)
    return data


def _is_pinned(data: bytes, pin: Pin) -> bool:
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
