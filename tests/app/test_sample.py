"""The app's sample report, which needs no Python."""

import pytest
from playwright.sync_api import expect

import luckstats
from tests.support import browser_app
from tests.support.browser_app import PATIENCE, give, saved, settle, shown_figures
from tests.support.helpers import SAMPLE, figures, log

site, host = browser_app.site, browser_app.host


@pytest.fixture
def page(browser):
    """A phone, whose requests for parts wait in `held` unless their names are in `let_through`."""
    context = browser.new_context(service_workers="block", viewport={"width": 360, "height": 560})
    page = context.new_page()
    page.held, page.let_through, page.asked = {}, set(), []

    def hold(route):
        name = route.request.url.rpartition("/")[2].partition("-")[0]
        page.asked.append(name)
        if name in page.let_through:
            route.continue_()
        else:
            page.held[name] = route

    page.route("**/parts/*", hold)
    yield page
    context.close()


def test_the_whole_sample_shows_though_python_never_arrives(page, host):
    page.let_through = {"sample", "plotly"}
    page.goto(host.url)
    expect(page.locator("#sample")).to_be_in_viewport(ratio=1)
    page.click("#sample")
    assert shown_figures(page) == figures(SAMPLE)
    expect(page.locator("#simulated")).to_be_in_viewport()
    assert saved(page, "the page") == luckstats.render_report(
        luckstats.score(luckstats.read(SAMPLE))
    )
    assert saved(page, "the card").startswith(b"\x89PNG")

    frame = page.frame_locator("iframe")
    frame.locator("#tab-blocking").click()
    expect(frame.locator(".sankey-node").first).to_be_visible(timeout=PATIENCE)
    frame.locator("#tab-review").click()
    page.keyboard.press("ArrowDown")
    expect(frame.locator("#steps")).to_have_attribute("data-place", "turn-0")
    assert "interpreter" in page.held
    assert page.asked.count("plotly") == 1


def test_the_sample_comes_first_and_gives_way_to_a_real_file(page, host):
    page.goto(host.url)
    page.click("#sample")
    expect(page.locator("#status")).to_have_text("Loading the sample…")
    give(page, ("mine.csv", log("A,rush,2,2")))
    expect(page.locator("#status")).to_contain_text("mine.csv")
    assert sorted(page.asked) == ["plotly", "sample"]

    page.let_through = set(page.evaluate("Object.keys(settings.parts)"))
    for route in page.held.values():
        route.continue_()
    assert shown_figures(page)["format"] == "roll-log"
    expect(page.locator("#simulated")).to_be_hidden()


def test_a_sample_that_fails_to_arrive_says_so_and_is_tried_again(page, host):
    page.let_through = {"sample", "plotly"}
    page.route("**/parts/sample-*", lambda route: route.fulfill(body="cut short"))
    page.goto(host.url)
    page.click("#sample")
    expect(page.locator("#error")).to_contain_text("The sample could not be loaded")
    assert page.evaluate("document.querySelector('#loading').textContent").startswith("Loading")
    page.unroute("**/parts/sample-*")
    page.click("#sample")
    settle(page)
    expect(page.locator("#simulated")).to_be_visible()
