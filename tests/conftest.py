import gc
import os
import shutil
import ssl
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import luckstats
from luckstats.folders import cache_folder
from luckstats.report import html
from tests.support.helpers import ROOT, SAMPLE, unanswered

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that are marked slow")
    parser.addoption("--allow-skips", action="store_true", help="let tests skip though CI is set")


def pytest_configure():
    # Matches are many objects and few cycles, so frequent searches for garbage find nothing.
    gc.set_threshold(100_000)
    # Python images often forbid it, and then every run rewrites each test file's assertions anew.
    sys.dont_write_bytecode = False


def is_slow(test):
    return bool(test.get_closest_marker("slow")) or "browser" in test.fixturenames


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        slow = set(filter(is_slow, items))
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [test for test in items if test not in slow]


def pytest_collection_finish():
    gc.freeze()  # the modules and tests stay to the end, so no search need go through them


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and not item.config.getoption("--allow-skips"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _no_real_services(tmp_path_factory):
    """No test, nor any process that it starts, can ask FUMBBL itself or use a real webhook."""
    folder, runtime = tmp_path_factory.mktemp("cache"), cache_folder() / "app"
    with suppress(OSError):  # without the link, the app's runtime is downloaded once a run
        runtime.mkdir(parents=True, exist_ok=True)
        (folder / "app").symlink_to(runtime.absolute(), target_is_directory=True)
    with unanswered() as nowhere, pytest.MonkeyPatch.context() as environment:
        environment.setenv("LUCKSTATS_FUMBBL_URL", nowhere)
        environment.setenv("LUCKSTATS_CACHE", str(folder))
        environment.delenv("LUCKSTATS_DISCORD_WEBHOOK", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _start_up_costs_paid_once():
    with pytest.MonkeyPatch.context() as patch:
        # Python images often set this, and then every process that a test starts compiles anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        # Every HTTP client loads all root certificates, even to talk to a stand-in.
        patch.setattr(ssl, "create_default_context", cache(ssl.create_default_context))
        yield


@pytest.fixture(autouse=True)
def _short_plotly_in_quick_sites(request, monkeypatch):
    """Writing and hashing its 5 MB is much of a small site's cost. The slow tests get all of it."""
    folders = request.path.relative_to(ROOT).parts
    if {"league", "online", "site", "watch"}.intersection(folders) and not is_slow(request.node):
        start = html.plotly_js()[:2000]
        monkeypatch.setattr(html, "plotly_js", lambda: start)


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


@pytest.fixture
def report(visit, tmp_path):
    """Opens the page of a match, a file, its bytes or a log's text."""

    def open_report(source=SAMPLE, tab=None, **how):
        if not isinstance(source, luckstats.Match):
            source = luckstats.read(source.encode() if isinstance(source, str) else source)
        luckstats.write_report(luckstats.score(source), path := tmp_path / "report.html")
        page = visit(path, **how)
        if tab:
            page.locator(f"#tab-{tab}").press("Enter")
        return page

    return open_report
