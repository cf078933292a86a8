"""The odds of a play on a phone, against `serve` and against the browser app, offline."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import browser_app
from tests.support.browser_app import PATIENCE, hosted, wait_until_kept
from tests.support.helpers import server

WIDTH, HEIGHT = 380, 660

site = browser_app.site


@pytest.fixture(scope="module", params=["server", "app"])
def tab(request, browser, site):
    context = browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}, has_touch=True)
    page = context.new_page()
    page.is_app = request.param == "app"
    with hosted(site) if page.is_app else server("--jobs", 1) as host:
        page.goto(host.url)
        if page.is_app:
            wait_until_kept(page)
            context.set_offline(True)
            page.reload()
        page.get_by_role("button", name="Odds of a play").tap()
        yield page
        context.close()


@pytest.fixture
def page(tab):
    tap(tab, "Clear", "0")
    tab.select_option("#odds-edition", "2025")
    return tab


def tap(page, *names):
    for name in names:
        page.locator("#odds").get_by_role("button", name=name, exact=True).last.tap()


def expect_answer(page, text):
    expect(page.locator("#odds-chance")).to_contain_text(text, timeout=PATIENCE)


def test_a_play_is_tapped_in(page):
    tap(page, "Dodge", "2+", "2+", "Skills", "Loner 3+", "Loner 4+", "Loner 4+", "Dodge", "1")
    expect(page.locator("#play")).to_have_value("[dodge] dodge 2+, dodge 2+")
    expect_answer(page, "94.5% to make it, with 1 team reroll")
    tap(page, "Next player", "Block", "Stumble", "2 uphill", "Armour", "8+", "Undo")
    expect(page.locator("#play")).to_have_value("[dodge] dodge 2+, dodge 2+; block -2 pow")
    expect(page.locator("#odds tr").last).to_contain_text("Block, 2 dice uphill: pow2.8%")


def test_a_play_is_typed_and_the_edition_counts(page):
    page.locator("#play").press_sequentially("GFI, go for it, av 9")
    tap(page, "Undo", "2")
    expect_answer(page, "94.5%")
    page.select_option("#odds-edition", "2016")
    expect_answer(page, "92.6%")
    expect(page.locator("#odds-details")).to_contain_text("only one counts")


def test_a_slip_is_marked_as_text_and_leaves_no_old_figure(page):
    page.fill("#play", "4+")
    expect_answer(page, "50.0%")
    page.fill("#play", "4+, rsh 2+, <b>")
    expect_answer(page, 'did you mean "rush"')
    expect(page.locator("#odds mark")).to_have_text("rsh")
    expect(page.locator("#odds-details")).to_have_text("4+, rsh 2+, <b>")


def test_the_answer_and_every_key_fit_a_phone(page):
    page.fill("#play", "dodge 3+ x12")
    expect_answer(page, "0.8%")
    for opener in page.locator("[data-opens]").all():
        opener.tap()
        for key in page.locator("#odds :is(button, select, #odds-chance):visible").all():
            box = key.bounding_box()
            assert min(box["width"], box["height"]) >= 42
            assert 0 <= box["x"] <= WIDTH - box["width"]
            assert 0 <= box["y"] <= HEIGHT - box["height"]
    assert [found["id"] for found in Axe().run(page).response["violations"]] == []


def test_a_game_that_is_being_logged_is_one_tap_away_and_gives_its_rules(page):
    if page.is_app:
        tap(page, "← Back")
        page.tap("#log-a-game")
        page.select_option("#new-rules", "2016")
        for name in ("Start the game", "Odds"):
            page.get_by_role("button", name=name, exact=True).tap()
        expect(page.locator("#odds-edition")).to_have_value("2016")
    tap(page, "← Back")
    expect(page.locator("#keypad" if page.is_app else "#picking")).to_be_visible(timeout=PATIENCE)
