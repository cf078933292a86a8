"""What a first visit to the browser app downloads, and how long its reports take."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.shared import Report, best, process, seconds
from tests.browser_app import PATIENCE, built, hosted, wait_until_kept
from tests.helpers import COMMAND, REAL, real_names

REPLAYS_A_FORMAT = 3


def shown(page, path):
    """From picking the file until its report has loaded, with its scripts run."""
    page.evaluate("views.show(views.START)")
    start = time.perf_counter()
    page.set_input_files("#file", path)
    frame = page.wait_for_selector("iframe", timeout=PATIENCE).content_frame()
    frame.wait_for_url("blob:**", wait_until="load", timeout=PATIENCE)
    return time.perf_counter() - start


def transferred(host, root):
    """Every body that the host sent. It compresses nothing itself."""
    sent = [root / path.lstrip("/") for _, path, status in host.asked if status == 200]
    return sum((path / "index.html" if path.is_dir() else path).stat().st_size for path in sent)


def main(report, browser, root):
    with hosted(built(root)) as host:
        page = browser.new_page()
        starting = seconds(lambda: (page.goto(host.url), wait_until_kept(page)))
        report.row("A first visit", transferred(host, root) / 1e6, most=14, unit=" MB")
        page.evaluate("engine.score({ files: [], game: '' }, {})")  # waits for the warming up
        commands = []
        for folder in ("bb3", "bb2", "fumbbl"):
            ratios = []
            for name in real_names(folder)[:REPLAYS_A_FORMAT]:
                command = [*COMMAND, "report", REAL / name, "-o", root / "report.html"]
                in_app, in_cli = best(
                    lambda name=name: shown(page, REAL / name),
                    lambda command=command: process(*command)[0],
                    repeats=3,
                )
                ratios.append(in_app / in_cli)
                commands.append(in_cli)
            title = f"A {folder} report on screen, divided by `luckstats report`; the worst of 3"
            report.row(title, max(ratios), most=3)
        report.row(
            "Starting, divided by `luckstats report`", starting / statistics.median(commands)
        )


if __name__ == "__main__":
    with Report() as report, sync_playwright() as driver, tempfile.TemporaryDirectory() as scratch:
        main(
            report, driver.chromium.launch(executable_path=shutil.which("chromium")), Path(scratch)
        )
