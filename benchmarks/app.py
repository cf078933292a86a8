"""What a first visit to the browser app downloads, and how long its reports take."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.shared import Report, process, seconds
from tests.support.browser_app import PATIENCE, built, hosted, wait_until_kept
from tests.support.helpers import COMMAND, REAL, SAMPLE, real_names

REPLAYS_A_FORMAT = 5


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


def main(report, browser, root, replays=REPLAYS_A_FORMAT):
    with hosted(built(root)) as host:
        page = browser.new_page()
        starting = seconds(lambda: (page.goto(host.url), wait_until_kept(page)))
        report.row("A first visit", transferred(host, root) / 1e6, most=14, unit=" MB")
        page.evaluate("engine.score({ files: [], game: '' }, {})")  # waits for the warming up
        command = [*COMMAND, "report", "-o", root / "report.html"]
        process(*command, SAMPLE)  # as warm as the app
        in_cli = []
        for folder in ("bb3", "bb2", "fumbbl"):
            paths = [REAL / name for name in real_names(folder)[:replays]]
            # Each file once: the app would find a second showing's tails in its caches.
            times = [(shown(page, path), process(*command, path)[0]) for path in paths]
            ratio = sum(app for app, _ in times) / sum(cli for _, cli in times)
            report.row(f"A {folder} report on screen, divided by `luckstats report`", ratio, most=3)
            in_cli += [cli for _, cli in times]
        report.row("Starting, divided by `luckstats report`", starting / statistics.median(in_cli))


if __name__ == "__main__":
    with Report() as report, sync_playwright() as driver, tempfile.TemporaryDirectory() as scratch:
        main(
            report, driver.chromium.launch(executable_path=shutil.which("chromium")), Path(scratch)
        )
