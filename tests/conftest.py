import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = (
        os.environ.get("LUCKSTATS_BROWSER", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no Chromium on PATH; install it, or name one in LUCKSTATS_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page. Afterwards: no console error, and no request beyond its own folder or host."""
    contexts, problems = [], []

    def open_page(address, *, within=None, expect_errors=False, width=1100, **how):
        address = address.as_uri() if isinstance(address, Path) else address
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **how))
        page = contexts[-1].new_page()
        allowed = (within or address, "blob:", "data:")
        page.on("request", lambda r: r.url.startswith(allowed) or problems.append(r.url))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append("a script ran"), dialog.dismiss()))
        if not expect_errors:
            page.on("console", lambda m: m.type != "error" or problems.append(m.text))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
