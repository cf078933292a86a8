"""Installs a wheel, then this repository by its git URL, and uses each from outside the checkout.

CI runs `python -m tests.support.installs`. It is no pytest test, because it downloads packages.
"""

import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

import httpx

from tests.support.helpers import ROOT, server


def left_out_of(wheel):
    """The package's files that the wheel lacks: a script or a template is easily missed."""
    tracked = subprocess.check_output(["git", "ls-files", "luckstats"], cwd=ROOT, encoding="utf-8")
    with zipfile.ZipFile(wheel) as archive:
        return sorted(set(tracked.splitlines()) - set(archive.namelist()))


def try_out(requirement, folder):
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run(
        [programs / "pip", "install", "-q", "--disable-pip-version-check", requirement], check=True
    )
    command = [programs / "luckstats"]
    with (
        server(command=command, cwd=folder) as running,
        httpx.Client(base_url=running.url, timeout=120, trust_env=False) as client,
    ):
        assert "Drop a replay" in client.get("/").text
        sample = client.get("/sample.bbr").content
        assert client.post("/v1/score", files={"file": sample}).json()["format"] == "bb3"
    (folder / "sample.bbr").write_bytes(sample)
    for arguments in (
        "report sample.bbr --card card.png",
        "batch sample.bbr -o site",
        "games gridiron",
        "app -o app",
    ):
        subprocess.run(
            [*command, *arguments.split()], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
    for made in ("reports/sample.html", "card.png", "site/index.html", "app/index.html"):
        assert (folder / made).stat().st_size > 1000
    print(f"works: {requirement}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT],
            check=True,
        )
        (wheel,) = Path(scratch).glob("*.whl")
        assert not left_out_of(wheel), left_out_of(wheel)
        try_out(f"{wheel}[web]", Path(scratch, "from-wheel"))
        url = ROOT.as_uri().replace("file://", "file://localhost")  # older pips insist on a host
        try_out(f"luckstats[web] @ git+{url}", Path(scratch, "from-git"))
