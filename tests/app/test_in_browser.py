"""The published app: the same Python, running in a browser."""

import io
import json
import os
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

import luckstats
from luckstats.app import build
from luckstats.limits import FILE_BYTES
from tests.support import browser_app, oversize
from tests.support.browser_app import (
    PATIENCE,
    SUB_PATH,
    built,
    differences,
    give,
    hosted,
    saved,
    score,
    settle,
    shown_figures,
    wait_until_kept,
)
from tests.support.helpers import REAL, ROOT, SAMPLE, cli, figures, log, needs_shared, real_names
from tests.support.oversize import text_row, workbook, zipped
from tests.support.tapping import Table

site, host = browser_app.site, browser_app.host


@pytest.fixture(scope="module")
def page(browser, host):
    context = browser.new_context()
    page = context.new_page()
    page.requests = []
    context.on("request", lambda request: page.requests.append(request))
    page.goto(host.url)
    wait_until_kept(page)
    yield page
    context.close()


@needs_shared
def test_every_replay_gives_the_command_lines_json_and_nothing_leaves(page, host, site):
    paths = [REAL / name for name in real_names("bb3", "bb2", "fumbbl")]
    paths += [path for path in sorted((ROOT / "replays").iterdir()) if path.suffix != ".md"]
    printed = cli("score", "--json", *paths).stdout.splitlines()
    # Without showing each report, which takes far longer than scoring it.
    page.evaluate(
        "() => { window.drawReport = views.renderers.report; views.renderers.report = () => {}; }"
    )
    found = []
    for path, line in zip(paths, printed, strict=True):
        score(page, path)
        report = page.evaluate("(({ name, json }) => ({ name, json }))(views.current().report)")
        assert report["name"] == path.name
        found += differences(json.loads(report["json"]), json.loads(line), path.name)
    page.evaluate("() => { views.renderers.report = window.drawReport; }")
    assert found == []
    score(page, SAMPLE)

    own = {f"/{path.relative_to(site).as_posix()}" for path in site.rglob("*")} | {f"/{SUB_PATH}/"}
    assert {method for method, _, _ in host.asked} == {"GET"}
    assert {path for _, path, _ in host.asked} <= own
    assert [r.url for r in page.requests if not r.url.startswith((host.url, "blob:"))] == []


def test_each_part_is_downloaded_once(page, host, site):
    asked = sorted(path.rpartition("/")[2] for _, path, _ in host.asked if "/parts/" in path)
    assert asked == sorted(path.name for path in (site / SUB_PATH / "parts").iterdir())
    assert sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) < 14e6


def test_nothing_that_a_file_needs_was_left_out_of_the_runtime(page):
    rows = text_row("coach", "kind", "dice", "target") + text_row("A", "dodge", "4", "3+")
    dated = log("Ä,dodge,4,3+,31 March 2026", header="coach,kind,dice,target,match_date")
    files = {
        "workbook": workbook(rows),
        "Windows text": dated.encode("cp1252"),
        "UTF-16": dated.encode("utf-16"),
        "UTF-32": dated.encode("utf-32"),
        "zip": zipped({"a.csv": dated}),
        "far tail, by FFT": log(*["A,dodge,6,4+"] * 900, *["B,dodge,1,2+"] * 900).encode(),
    }
    for name, data in files.items():
        score(page, (name, data))
        assert differences(shown_figures(page), figures(data), name) == []


def test_oversized_files_get_the_command_lines_message_and_the_next_works(page, tmp_path):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(FILE_BYTES + 1)
    paths = [huge]
    made = {name: oversize.FILES[name][0]() for name in ("zip bomb", "long line", "many styles")}
    made |= {"deep JSON": b"[" * 400_000, "deep XML": b"<Replay>" + b"<a>" * 400_000}
    for name, data in made.items():
        paths.append(tmp_path / name)
        paths[-1].write_bytes(data)
    for path in paths:
        page.set_input_files("#file", path)
        settle(page)
        with pytest.raises(luckstats.ReadError) as refusal:
            luckstats.read(path)
        assert f"{tmp_path}{os.sep}{page.inner_text('#error')}" == str(refusal.value)
    score(page, SAMPLE)
    assert differences(shown_figures(page), figures(SAMPLE)) == []


def test_a_long_job_leaves_the_tab_free_and_gives_way_to_the_next_file(page):
    long = log(*["A,dodge,4,3+"] * 200_000)
    give(page, ("season.zip", zipped({f"{number}.csv": long for number in range(50)})))
    expect(page.locator("#status")).to_have_text("Scoring season.zip: 0 done…", timeout=PATIENCE)
    score(page, SAMPLE)
    assert differences(shown_figures(page), figures(SAMPLE)) == []


def test_it_works_offline_and_a_new_release_replaces_it(browser, site, tmp_path, monkeypatch):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    context = browser.new_context()
    page = context.new_page()
    with hosted(tmp_path) as host:
        page.goto(host.url)
        wait_until_kept(page)
        session = context.new_cdp_session(page)
        errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in errors} <= {"in-incognito"}

        # A release whose JSON says that its schema is 9.
        parts = build.parts
        monkeypatch.setattr(build, "parts", lambda *given: with_new_schema(parts(*given)))
        built(tmp_path)
        host.asked.clear()
        page.reload()
        wait_until_kept(page)
        fetched = {
            path.split("/")[-1].split("-")[0] for _, path, _ in host.asked if "parts" in path
        }
        assert fetched == {"luckstats"}
    context.set_offline(True)  # and the server is gone
    page.close()
    page = context.new_page()
    page.goto(host.url)
    page.click("#sample")
    assert differences(shown_figures(page), figures(SAMPLE)) == []
    with page.expect_popup() as opened:
        page.click("#back")
        page.get_by_role("link", name="Licences").click()
    expect(opened.value.locator("body")).to_contain_text("Mozilla Public License Version 2.0")
    score(page, SAMPLE)
    assert differences(shown_figures(page), figures(SAMPLE) | {"schema": 9}) == []
    kept = page.evaluate(
        "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(r => r.url)"
    )
    published = (tmp_path / SUB_PATH / "parts").iterdir()
    assert {url for url in kept if "/parts/" in url} == {
        f"{host.url}parts/{path.name}" for path in published
    }
    context.close()


def with_new_schema(parts):
    with zipfile.ZipFile(io.BytesIO(parts["luckstats"])) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["luckstats/report/data.py"] += b"\nSCHEMA = 9\n"
    return parts | {"luckstats": zipped(members)}


def test_a_download_that_fails_says_so_and_is_tried_again(browser, host):
    context = browser.new_context(service_workers="block")
    page = context.new_page()
    page.route("**/parts/libraries-*", lambda route: route.fulfill(body="cut short"))
    page.goto(host.url)
    expect(page.locator("#loading")).to_contain_text("arrived damaged", timeout=PATIENCE)
    page.unroute("**/parts/libraries-*")
    score(page, ("log.csv", log("A,rush,2,2")))
    assert shown_figures(page)["format"] == "roll-log"
    context.close()


def test_a_site_that_is_down_for_a_moment_gets_a_button_to_try_again(browser, host):
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.route("**/parts/interpreter-*", lambda route: route.fulfill(status=503))
        page.goto(host.url)
        expect(page.locator("#loading.warning")).to_contain_text("error 503", timeout=PATIENCE)
        page.unroute("**/parts/interpreter-*")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#loading")).to_contain_text("Starting the scorer", timeout=PATIENCE)
        expect(page.get_by_role("button", name="Try again")).to_be_hidden()


@pytest.mark.slow
def test_in_firefox(host, tmp_path):
    from marionette_driver import By, Wait
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox on PATH")
    firefox = Marionette(bin=program, headless=True, port=0, gecko_log=str(tmp_path / "log"))

    def text(name):
        return firefox.find_element(By.ID, name).get_property("textContent")

    try:
        firefox.start_session()
        firefox.navigate(host.url)
        firefox.find_element(By.ID, "file").send_keys(str(SAMPLE))
        patiently = Wait(firefox, timeout=PATIENCE / 1000)
        patiently.until(lambda _: "offline too" in text("loading"))
        verdict = patiently.until(lambda _: text("verdict"))
        assert verdict.startswith(figures(SAMPLE)["headline"])
        firefox.switch_to_frame(firefox.find_element(By.TAG_NAME, "iframe"))
        patiently.until(lambda _: firefox.find_elements(By.CSS_SELECTOR, "[aria-selected=true]"))
    finally:
        firefox.cleanup()


def test_the_drop_page_knows_a_pack_that_the_logger_holds(browser, host):
    stored = ROOT / "tests" / "stored" / "version-1"
    rolls, pack = stored / "pack-rolls.csv", stored / "pack.toml"
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(host.url)
        book = Table.new("darts", own_pack=pack.read_text("utf-8")).saved
        page.evaluate("book => gameStorage.add(book)", book)
        page.reload()
        wanted = figures(rolls, game=pack)
        score(page, ("named.csv", f"game: darts\n{rolls.read_text('utf-8')}"))
        assert differences(shown_figures(page), wanted) == []
        page.click("#back")
        page.select_option("#game", "darts")
        score(page, rolls)
        assert differences(shown_figures(page), wanted) == []
        page.click("#back")
        page.select_option("#game", "darts")
        assert figures(saved(page, "a log to fill in"), game=pack)["game"] == "darts"
