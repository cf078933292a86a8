"""Draws the pictures of the page and the card, from a simulated match."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import luckstats

DOCS = Path(__file__).parent

if __name__ == "__main__":
    analysis = luckstats.score(luckstats.read(DOCS.parent / "replays" / "simulated-lopsided.bbr"))
    luckstats.write_card(analysis, DOCS / "card.png")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 1110})
        page.set_content(luckstats.render_report(analysis).decode())
        page.screenshot(path=DOCS / "page.png")
