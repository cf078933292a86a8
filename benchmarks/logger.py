"""How many taps a match takes in the logger, and whether a tap slows down as the game grows."""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.shared import Report, best
from tests.support.browser_app import built, hosted, wait_until_kept
from tests.support.phone import SCREEN, Phone
from tests.support.simulator.play import play
from tests.support.tapping import Coach, Table

MATCHES = 3
ANSWER_TIMES = """async (saved) => {
    const section = document.querySelector("#logger");
    const drawn = () => new Promise((done) => {
        const watcher = new MutationObserver(() => {
            if (section.matches(".ready[aria-busy=false]")) done(watcher.disconnect());
        });
        watcher.observe(section, { attributes: true });
    });
    const id = gameStorage.add(saved);
    logger.open(id);
    await drawn();
    const times = [];
    for (let roll = 0; roll < 8; roll++) {
        for (const tap of ['["kind","dodge"]', '["die","6"]']) {
            const start = performance.now();
            document.querySelector(`#keypad [data-tap='${tap}']`).click();
            await drawn();
            times.push(performance.now() - start);
        }
    }
    gameStorage.remove(id);
    return times;
}"""


def main(report, browser, root):
    coaches = [Coach(Table.new()) for _ in range(MATCHES)]
    for seed, coach in enumerate(coaches, 1):
        coach.play(play(seed).events)
    for name, most in (("dodge", 3), ("two-dice block and armour", 8)):
        taps = [count for coach in coaches for count in coach.taps[name]]
        report.row(f"Taps for a {name}, the most of {len(taps)}", max(taps), most=most)
        report.row(f"Taps for a {name}, on average", statistics.fmean(taps), digits=1)
    rows = sum(len(coach.table.saved["rows"]) for coach in coaches)
    report.row("Taps for a row, all told", sum(coach.count for coach in coaches) / rows, digits=1)

    long = max((coach.table.saved for coach in coaches), key=lambda saved: len(saved["rows"]))
    with hosted(built(root)) as host:
        page = Phone(browser.new_context(**SCREEN).new_page(), host.url).page
        wait_until_kept(page)
        early, late = best(
            lambda: statistics.median(page.evaluate(ANSWER_TIMES, Table.new().saved)),
            lambda: statistics.median(page.evaluate(ANSWER_TIMES, long)),
            repeats=3,
        )
    report.row(f"From a tap to the next screen, after {len(long['rows'])} rows", late, unit=" ms")
    report.row("That time, divided by the same in a new game", late / early)


if __name__ == "__main__":
    with Report() as report, sync_playwright() as driver, tempfile.TemporaryDirectory() as scratch:
        main(
            report, driver.chromium.launch(executable_path=shutil.which("chromium")), Path(scratch)
        )
