"""Sets luckstats up in .venv on first use, then runs it. Needs only Python 3.11 or later.

python run.py report replays/simulated-lopsided.bbr    any luckstats command
python run.py app                                      builds the browser app, and opens it
python run.py test                                     the quick tests; more arguments go to pytest
python run.py test --all                               also browsers, real replays and fuzzing
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    project = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    done = HOME / f"installed-{extra}-{hashlib.sha256(project).hexdigest()[:12]}"
    if not done.exists():
        print("Installing into .venv; this happens once.", file=sys.stderr)
        if not PYTHON.exists():
            venv.create(HOME, with_pip=True)
        target = f".[{extra}]" if extra else "."
        pip = [
            PYTHON,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "-e",
            target,
        ]
        if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The installation failed; pip's message is above.")
        done.touch()


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("test")
        parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
        return subprocess.call([PYTHON, "-m", "pytest", "-q", *parallel, *arguments[1:]], cwd=ROOT)
    install(
        "web" if arguments[:1] == ["serve"] else "cluster" if "--scheduler" in arguments else ""
    )
    named = os.environ | {"LUCKSTATS_PROGRAM": "python run.py"}  # for the help and the hints
    return subprocess.call([PYTHON, "-m", "luckstats", *arguments], env=named)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
