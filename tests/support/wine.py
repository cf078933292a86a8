"""Python for Windows, run under Wine, with our wheel installed in it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from tests.support.helpers import ROOT

VERSION = "3.12"
MISSING = [name for name in ("wine", "wineserver", "micromamba") if not shutil.which(name)]
_HOLD_OPEN = """
import sys, _winapi as api
share_reading = 1
access = api.GENERIC_READ | api.GENERIC_WRITE
api.CreateFile(sys.argv[1], access, share_reading, 0, api.OPEN_EXISTING, 0, 0)
print("open", flush=True)
sys.stdin.read()
"""


def quietly(*command, **how):
    """Wine's background programs keep the streams that they inherit, so they must get no pipe."""
    nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.run(command, timeout=300, **nowhere, **how)


class WindowsPython:
    """Lives in one folder: `install` fills it, and `stop` ends all that runs from it."""

    def __init__(self, folder):
        self.folder = Path(folder).absolute()
        self.home = self.folder / "python"
        self.command = ["wine", str(self.home / "python.exe")]

    def environment(self):
        # Settings such as PYTHONUTF8 would hide what a user of Windows meets.
        hidden = ("PYTHON", "LUCKSTATS_CACHE", "MPL", "XDG_")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(hidden)}
        return inherited | {
            "WINEPREFIX": str(self.folder / "wine"),
            "USER": "Игрок 1",  # names the profile's folder, with its caches and temporary files
            "WINEDEBUG": "-all",
            # Wine 8's own C library lacks a function that numpy calls. The rest is not needed.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
            "LC_ALL": "C.UTF-8",  # file names are UTF-8, and Windows' code page is 1252
        }

    def install(self, *more_packages):
        self.folder.mkdir(parents=True, exist_ok=True)
        create = "micromamba create --quiet --yes --channel conda-forge --platform win-64 --prefix"
        subprocess.run([*create.split(), self.home, f"python={VERSION}"], check=True)
        (self.home / "DLLs" / "_wmi.pyd").unlink()  # Wine 8 aborts on it
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "wheel", "--no-deps", "-w", self.folder, ROOT], check=True)
        (wheel,) = self.folder.glob("*.whl")
        options = (
            f"--platform win_amd64 --python-version {VERSION} --only-binary :all: --no-compile"
        )
        target = ["--target", self.home / "Lib" / "site-packages"]
        # pip chooses dependencies for the system that it runs on, so it would miss colorama.
        packages = [wheel, "colorama", *more_packages]
        # Another version of these would draw other pictures and write other pages.
        packages += [f"{name}=={version(name)}" for name in ("matplotlib", "plotly")]
        subprocess.run([*pip, "install", *options.split(), *target, *packages], check=True)
        self.start()
        quietly("wine", "winecfg", "-v", "win10", env=self.environment(), check=True)

    def start(self):
        """Wine then stays up until it has been idle for a minute, or is stopped."""
        (self.folder / "wine").mkdir(exist_ok=True)
        if quietly("wineserver", "-p60", env=self.environment()).returncode == 0:  # else it is up
            quietly("wine", "wineboot", env=self.environment(), check=True)

    def stop(self):
        quietly("wineserver", "--kill", env=self.environment())
        quietly("wineserver", "--wait", env=self.environment())

    def run(self, *arguments, env=(), timeout=300, **how):
        """Runs Python with these arguments, and collects its output as bytes through pipes."""
        self.start()
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment() | dict(env),
            input=b"",
            capture_output=True,
            timeout=timeout,
            **how,
        )

    @contextmanager
    def holding_open(self, path):
        """As Excel does: others may read the file, but neither write nor delete it."""
        self.start()
        command = [*self.command, "-c", _HOLD_OPEN, path.name]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=path.parent, env=self.environment(), **pipes) as holder:
            assert holder.stdout.readline().strip() == b"open"
            yield

    def luckstats(self, *arguments, **how):
        return self.run("-m", "luckstats", *arguments, **how)
