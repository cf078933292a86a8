"""A browser that cannot run the scorer says why, and downloads nothing in vain."""

import pytest
from playwright.sync_api import expect

from tests.support import browser_app
from tests.support.browser_app import PATIENCE, give
from tests.support.helpers import SAMPLE

site, host = browser_app.site, browser_app.host


@pytest.mark.parametrize(
    ("lacking", "cause"), [("DecompressionStream", "too old"), ("WebAssembly", "Lockdown Mode")]
)
def test_the_page_says_why_it_cannot_score(lacking, cause, browser, host):
    with browser.new_context() as context:
        context.add_init_script(f"delete window.{lacking}")
        page = context.new_page()
        page.goto(host.url)
        expect(page.locator("#loading")).to_contain_text(cause, timeout=PATIENCE)
        give(page, SAMPLE)
        expect(page.locator("#error")).to_contain_text(cause, timeout=PATIENCE)
    assert [path for _, path, _ in host.asked if "/parts/" in path] == []
