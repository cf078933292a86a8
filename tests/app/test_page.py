"""The upload page. Every test runs against `serve` and against the browser app."""

import io
import json
import math
import time

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from scipy.stats import binom

import luckstats
from luckstats.report.card.layout import card_layout
from luckstats.report.card.painter import png
from luckstats.report.card.picture import Picture
from tests.support import browser_app
from tests.support.browser_app import (
    PATIENCE,
    differences,
    give,
    hosted,
    saved,
    score,
    settle,
    shown_figures,
)
from tests.support.helpers import ROOT, SAMPLE, cli, figures, log, server
from tests.support.oversize import zipped

STORED = ROOT / "tests" / "stored" / "version-1"
ORDINARY = ROOT / "replays" / "simulated-ordinary.bbr"
GRIDIRON = log("A,hail_mary,5 5,", "B,hail_mary,1 2,")
BLOOD_BOWL = log("A,dodge,4,3+", "B,rush,1,2+")
TRANSFER = """([name, text]) => {
  const transfer = new DataTransfer();
  if (name) transfer.items.add(new File([text], name));
  else transfer.setData("text/plain", text);
  return transfer;
}"""

site = browser_app.site


@pytest.fixture(scope="module", params=["server", "app"])
def tab(request, browser, site):
    """One tab for all the tests, since the app takes seconds to start."""
    app = request.param == "app"
    with hosted(site) if app else server("--jobs", 2) as host:
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        page = context.new_page()
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(error))
        page.on("console", lambda m: m.type != "error" or page.problems.append(m.text))
        page.goto(host.url)
        yield page
        context.close()


@pytest.fixture
def page(tab):
    tab.evaluate("views.show({ kind: 'start' }); views.show(views.START)")
    yield tab
    problems, tab.problems[:] = tab.problems[:], []
    assert problems == []


def report_frame(page):
    frame = page.wait_for_selector("iframe").content_frame()
    frame.wait_for_url("blob:**", timeout=PATIENCE)
    return frame


def drop(where, name, text):
    transfer = where.evaluate_handle(TRANSFER, [name, text])
    where.dispatch_event("body", "drop", {"dataTransfer": transfer})


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Control+V")


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), dtype=float)


def worst_patch(one, other, side=30):
    """The largest difference in mean colour over a square, from 0 to 255."""
    height, width, _ = one.shape
    patches = (one - other).reshape(height // side, side, width // side, side, 3)
    return np.abs(patches.mean(axis=(1, 3))).max()


def test_the_sample_shows_its_name_and_saves_what_the_command_line_writes(page):
    page.click("#sample")
    assert differences(shown_figures(page), figures(SAMPLE)) == []
    expect(page.locator("#name")).to_have_text("simulated-sample.bbr")
    expect(page.locator("#verdict")).to_contain_text(figures(SAMPLE)["headline"])
    report_frame(page).click("#tab-blocking")
    expect(report_frame(page).locator(".sankey-node").first).to_be_visible(timeout=PATIENCE)
    html = saved(page, "the page")
    assert html.startswith(b"<!doctype")
    assert b"postMessage({ files" not in html
    assert len(html) > 3e6  # it holds plotly.js, and so opens anywhere


def test_the_step_through_works_in_the_frame(page):
    page.click("#sample")
    frame = report_frame(page)
    frame.click("#tab-review")
    page.keyboard.press("ArrowDown")
    expect(frame.locator("#steps")).to_have_attribute("data-place", "turn-0")
    expect(frame.locator(".steps-piece")).to_have_count(
        sum(figures(SAMPLE)["turns"][0]["on_pitch"])
    )
    frame.click("#tab-rolls")
    frame.locator("#roll-list a").nth(40).click()
    expect(frame.locator("#steps .sought")).to_have_attribute("data-roll", "40")


def test_the_card_needs_no_file_and_is_the_command_lines_picture(page, tmp_path):
    file = tmp_path / "final.bbr"
    file.write_bytes(SAMPLE.read_bytes())
    page.set_input_files("#file", file)
    settle(page)
    file.unlink()
    analysis = luckstats.score(luckstats.read(SAMPLE))
    card = pixels(saved(page, "the card"))
    assert worst_patch(card, pixels(luckstats.render_card(analysis))) < 25
    other = png(card_layout(luckstats.score(luckstats.read(ORDINARY))))
    assert worst_patch(card, pixels(other)) > 50


def test_both_painters_draw_every_shape_alike(page):
    picture = Picture(600, 300)
    picture.rect(20, 20, 160, 100, "#ff0000", radius=40)
    picture.circle(180, 100, 50, "#00ff0080")
    picture.polygon([(260, 20), (380, 40), (300, 130)], "#4080ff")
    picture.line([(400, 20), (480, 120), (580, 20)], "#ffffff", width=14)
    picture.line([(20, 165), (580, 165)], "#ffff00", width=20, dash=45)
    picture.text(20, 215, "Shrunk to fit", size=40, width=230, bold=True)
    picture.text(580, 215, "Right", size=40, width=200, align="right")
    picture.text(300, 270, "Far too long for the room it has", size=40, width=250, align="center")
    layout = picture.json()
    every_shape = {name for name in vars(Picture) if not name.startswith("_")} - {"json"}
    assert {shape["shape"] for shape in layout["shapes"]} == every_shape
    paint = "async layout => [...new Uint8Array(await (await painter.png(layout)).arrayBuffer())]"
    wanted = pixels(png(picture))
    assert worst_patch(pixels(bytes(page.evaluate(paint, layout))), wanted) < 25
    for left_out in layout["shapes"]:
        rest = layout | {"shapes": [shape for shape in layout["shapes"] if shape is not left_out]}
        assert worst_patch(pixels(bytes(page.evaluate(paint, rest))), wanted) > 40


def test_the_verdict_and_the_card_can_be_copied(page):
    score(page, SAMPLE)
    page.evaluate("navigator.clipboard.writeText('')")
    frame = report_frame(page)
    frame.click("#copy")
    expect(frame.locator("#copy")).to_have_text("Copied")
    assert figures(SAMPLE)["headline"] in page.evaluate("navigator.clipboard.readText()")
    page.click("#copy-card")
    expect(page.locator("#saved")).to_contain_text("The card is copied")
    assert page.evaluate("async () => (await navigator.clipboard.read())[0].types") == ["image/png"]


def test_the_card_is_shared_and_a_failure_is_said_beside_the_button(page):
    score(page, SAMPLE)
    page.evaluate("() => { navigator.share = async (what) => { window.shared = what; }; }")
    page.dispatch_event("#share-card", "click")
    page.wait_for_function("() => window.shared")
    assert page.evaluate("shared.files[0].name") == "simulated-lopsided.png"
    page.evaluate("() => { navigator.share = async () => { throw new Error('no'); }; }")
    page.dispatch_event("#share-card", "click")
    expect(page.locator("#saved")).to_have_text(
        "The card was not shared, so download it instead: no"
    )


def test_picking_the_game_afterwards_scores_the_log_and_does_not_stick(page):
    score(page, ("mine.csv", GRIDIRON))
    expect(page.get_by_role("alert")).to_contain_text("mine.csv: 2 rows cannot be read")
    page.select_option("#game", "gridiron")
    assert differences(shown_figures(page), figures(GRIDIRON, game="gridiron")) == []
    score(page, ("next.csv", BLOOD_BOWL))
    assert shown_figures(page)["game"] == "blood-bowl"
    expect(page.locator("#game")).to_have_value("")


def test_a_game_picked_beforehand_is_for_the_next_log_only(page):
    page.select_option("#game", "gridiron")
    score(page, ("mine.csv", GRIDIRON))
    assert shown_figures(page)["game"] == "gridiron"
    score(page, ("next.csv", BLOOD_BOWL))
    assert shown_figures(page)["game"] == "blood-bowl"


@pytest.mark.parametrize("wrong_files", [1, 2])
def test_a_wrong_file_does_not_use_up_the_chosen_game(page, wrong_files):
    page.select_option("#game", "gridiron")
    score(page, *[("photo.jpg", "oops")] * wrong_files)
    score(page, ("mine.csv", GRIDIRON))
    assert shown_figures(page)["game"] == "gridiron"


def test_the_die_is_asked_for_and_the_same_file_goes_on(page):
    throws, question = "3\n20\n7\n", page.get_by_role("form", name="Which die was thrown?")
    score(page, ("throws.txt", throws))
    expect(page.get_by_role("alert")).to_be_hidden()
    question.get_by_role("button", name="d6", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("20", timeout=PATIENCE)
    question.get_by_role("button", name="d20").click()
    assert differences(shown_figures(page), figures(throws, die="d20")) == []
    expect(question).to_be_hidden()
    page.get_by_role("button", name="Read as d20: change").click()
    question.get_by_label("Another").fill("30")
    page.keyboard.press("Enter")
    assert differences(shown_figures(page), figures(throws, die="d30")) == []
    score(page, ("1.txt", throws), ("2.txt", "4\n5\n"))
    expect(question).to_contain_text("2 files")
    question.get_by_role("button", name="d20").click()
    expect(page.locator("#matches button")).to_have_count(2, timeout=PATIENCE)


def test_a_list_of_matches_leads_back_to_the_start(page):
    score(page, ("1.csv", BLOOD_BOWL), ("2.csv", BLOOD_BOWL))
    page.get_by_role("button", name="← Start").click()
    expect(page.locator("#sample")).to_be_visible()


def test_a_pack_of_ones_own_after_its_log_or_with_it(page):
    rolls, pack = STORED / "pack-rolls.csv", STORED / "pack.toml"
    wanted = figures(rolls, game=pack)
    score(page, rolls)
    expect(page.get_by_role("alert")).to_contain_text("pack-rolls.csv: ")
    score(page, pack)
    assert differences(shown_figures(page), wanted) == []
    score(page, SAMPLE)
    score(page, rolls, pack)
    assert differences(shown_figures(page), wanted) == []
    score(page, ("bad.toml", "version = 1"))
    expect(page.get_by_role("alert")).to_have_text("pack bad.toml: `name` is missing")


def test_the_template_is_for_the_chosen_game(page):
    assert figures(saved(page, "a log to fill in"))["game"] == "blood-bowl"
    page.select_option("#game", "soccer-dice")
    assert figures(saved(page, "a log to fill in"))["game"] == "soccer-dice"


def test_a_file_dropped_on_the_report_is_scored_and_back_shows_the_first(page):
    drop(page, "first.csv", log("Ann,rush,2,2"))
    expect(page.locator("#name")).to_have_text("first.csv", timeout=PATIENCE)
    drop(report_frame(page), "second.csv", log("Bea,rush,2,2"))
    expect(page.locator("#name")).to_have_text("second.csv", timeout=PATIENCE)
    page.evaluate("history.back()")
    expect(page.locator("#name")).to_have_text("first.csv")
    expect(report_frame(page).locator("h1")).to_contain_text("Ann")
    page.evaluate("history.back()")
    expect(page.locator("#sample")).to_be_visible()
    page.evaluate("history.go(2)")
    expect(report_frame(page).locator("h1")).to_contain_text("Bea")


def test_an_abandoned_files_error_is_never_shown(page):
    slow_and_bad = log(*["A,dodge,4,3+"] * 20_000, "A,dodge,9,3+")
    started = time.perf_counter()
    score(page, ("bad.csv", slow_and_bad))
    expect(page.get_by_role("alert")).to_contain_text("row 20002")
    takes = time.perf_counter() - started
    give(page, ("bad.csv", slow_and_bad))
    score(page, ("good.csv", BLOOD_BOWL))
    page.wait_for_timeout(min(takes, 3) * 1000)
    expect(page.locator("#name")).to_have_text("good.csv")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_bad_file_gets_the_command_lines_message_as_text(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in {"<b>x.bbr": b"oops", "cut.bbr": SAMPLE.read_bytes()[:9000]}.items():
        (tmp_path / name).write_bytes(data)
        score(page, (name, data))
        assert f"luckstats: {page.inner_text('#error')}\n" == cli("score", name).stderr
    score(page, SAMPLE)
    assert shown_figures(page)["format"] == "bb3"


def test_pasting_a_log_and_a_link(page):
    paste(page, BLOOD_BOWL.replace(",", "\t"))
    expect(page.locator("#name")).to_have_text("pasted text", timeout=PATIENCE)
    assert differences(shown_figures(page), figures(BLOOD_BOWL)) == []
    paste(page, "https://fumbbl.com/ffblive.jnlp?replay=1234")
    expect(page.get_by_role("alert")).to_contain_text("/api/replay/get/1234/gz", timeout=PATIENCE)


def test_the_box_takes_what_a_phone_pastes_or_types(page):
    box, alert = page.get_by_label("Or paste"), page.get_by_role("alert")
    assert box.evaluate("box => parseFloat(getComputedStyle(box).fontSize)") >= 16
    box.fill("https://fumbbl.com/ffblive.jnlp?replay=1234")
    page.get_by_role("button", name="Read it").click()
    address = "https://fumbbl.com/api/replay/get/1234/gz"
    expect(alert.get_by_role("link")).to_have_attribute("href", address, timeout=PATIENCE)
    expect(box).to_have_value("")
    page.evaluate("text => navigator.clipboard.writeText(text)", BLOOD_BOWL)
    box.press("Control+V")
    expect(box).to_have_value(BLOOD_BOWL)
    expect(alert).to_be_visible()  # nothing is scored until the button is pressed
    page.get_by_role("button", name="Read it").click()
    assert differences(shown_figures(page), figures(BLOOD_BOWL)) == []


def test_several_files_give_their_verdicts_and_my_season(page):
    first = log(*["Me,dodge,1,4+"] * 6, *["Ann,dodge,6,4+"] * 5, "Ann,dodge,1,4+")
    second = log(*["Bea,dodge,5,4+"] * 4, *["me,dodge,2,4+"] * 3, "me,dodge,4,4+")
    bundle = zipped({"2.csv": second, "again.csv": first, "bad.bbr": "oops"})
    score(page, ("1.csv", first), ("rest.zip", bundle))
    rows = page.locator("#matches li")
    expect(rows).to_have_count(4)
    expect(rows.nth(1)).to_contain_text(figures(second)["headline"])
    expect(rows.nth(2)).to_contain_text("pooled once")
    expect(rows.nth(3)).to_contain_text("rest.zip/bad.bbr: it is not a Blood Bowl replay")
    # Every roll is a coin's toss, and 2 of the 20 went my way.
    one_in = round(1 / (2 * binom.cdf(2, 20, 0.5)))
    expect(page.locator(".season")).to_contain_text(
        f"The dice have gone against Me: fair dice put 1 coach in {one_in:,} this far out"
    )
    assert math.isclose(1 / (2 * binom.cdf(1, 10, 0.5)), 46.5, abs_tol=0.1)
    expect(page.locator(".season tbody tr")).to_have_text(
        [
            "Own dice101 in 47, unlucky",
            "Opponents' dice, for Me101 in 47, unlucky",
            f"Both together201 in {one_in:,}, unlucky",
        ]
    )
    rows.nth(1).get_by_role("button").click()
    assert differences(shown_figures(page), figures(second)) == []
    page.click("#back")
    expect(rows.first).to_be_visible()


def test_it_fits_a_phone_and_axe_finds_nothing_serious(page):
    page.set_viewport_size({"width": 380, "height": 740})
    for files in ([], [SAMPLE], [SAMPLE, ORDINARY, ("x" * 90, "oops")]):
        if files:
            score(page, *files)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        found = Axe().run(page, options={"iframes": False}).response["violations"]
        assert [json.dumps(v)[:600] for v in found if v["impact"] in ("serious", "critical")] == []
    page.set_viewport_size({"width": 1280, "height": 720})


@pytest.mark.parametrize(
    "stripped", [True, False], ids=["proxy strips the prefix", "proxy keeps it"]
)
def test_the_servers_page_under_a_prefix(visit, stripped):
    with server("--prefix", "/luck", "--jobs", 1, "--max-upload", 1) as running:
        base = f"{running.url}/luck"
        page = visit(f"{base}/docs", within=base)
        if stripped:
            page.route(
                f"{base}/**",
                lambda route: route.continue_(url=route.request.url.replace("/luck", "", 1)),
            )
        page.goto(f"{base}/")
        score(page, ("big.bbr", bytes(2**20 + 1)))
        expect(page.get_by_role("alert")).to_contain_text("big.bbr: too large")
        page.click("#sample")
        assert shown_figures(page) == figures(SAMPLE)
