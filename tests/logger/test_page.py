"""The logger in a browser the size of a phone."""

import json
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import luckstats
from tests.support import browser_app
from tests.support import phone as phones
from tests.support.browser_app import (
    PATIENCE,
    SUB_PATH,
    differences,
    hosted,
    shown_figures,
    wait_until_kept,
)
from tests.support.helpers import ROOT, cli, figures
from tests.support.phone import FILL_STORAGE, SCREEN, Phone
from tests.support.simulator import bb3
from tests.support.simulator.events import Turn
from tests.support.simulator.play import play
from tests.support.tapping import Coach, Table

STORED = ROOT / "tests" / "stored" / "version-1"
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    const get = () => { throw new DOMException("Denied", "SecurityError"); };
    Object.defineProperty(window, name, { get });
}"""


site, host, running = browser_app.site, browser_app.host, phones.running


@pytest.fixture
def phone(running):
    running.page.evaluate("localStorage.clear(); views.show(views.START)")
    running.page.click("#log-a-game")
    yield running
    assert running.errors == []


def test_a_whole_match_takes_few_taps_and_gives_the_command_lines_figures(phone, tmp_path):
    game = play(2)
    phone.page.context.set_offline(True)
    coach = Coach(Table.new(coaches=game.coaches))

    def events():
        """Touches are slow, so the phone takes over only for the last four turns."""
        takeover = [event for event in game.events if isinstance(event, Turn)][-4]
        for event in game.events:
            if event is takeover:
                phone.page.evaluate("game => logger.open(gameStorage.add(game))", coach.table.saved)
                coach.table = phone
            yield event

    coach.play(events())
    assert coach.table is phone
    assert len(coach.taps["dodge"]) > 20 < len(coach.taps["two-dice block and armour"])
    assert max(coach.taps["dodge"]) <= 3
    assert max(coach.taps["two-dice block and armour"]) <= 8
    assert coach.sides_tapped["after a turnover"] == 0

    (tmp_path / "game.csv").write_text(phone.exported(), "utf-8")
    phone.page.click("#to-report")
    shown = shown_figures(phone.page)
    phone.page.context.set_offline(False)
    printed = json.loads(cli("score", "--json", tmp_path / "game.csv").stdout)
    assert differences(shown, printed) == []

    (tmp_path / "game.bbr").write_bytes(bb3.replay(game))
    replayed = json.loads(cli("score", "--json", tmp_path / "game.bbr").stdout)
    assert differences(shown["verdict"], replayed["verdict"]) == []
    for ours, theirs in zip(shown["sides"], replayed["sides"], strict=True):
        for part in ("coach", "score", "overall", "actions", "blocking"):
            assert differences(ours[part], theirs[part], part) == []


def test_taps_outlive_a_closed_tab_a_reload_with_no_network_and_a_new_release(
    browser, site, tmp_path
):
    shutil.copytree(site, tmp_path / "site")
    context = browser.new_context(**SCREEN)
    with hosted(tmp_path / "site") as host:
        phone = Phone(context.new_page(), host.url)
        wait_until_kept(phone.page)
        phone.page.click("#log-a-game")
        phone.start()
        phone.roll("rush", "4")
        phone.tap("kind", "armour")
        # Python never hears of these two.
        phone.page.evaluate("() => { Worker.prototype.postMessage = () => {}; }")
        phone.page.click("#keys button >> nth=5")
        phone.page.click("#keys button >> nth=4")
        phone.page.close()

        for name in ("index.html", "sw.js"):
            file = tmp_path / "site" / SUB_PATH / name
            text = file.read_text("utf-8").replace('"id": "', '"id": "next')
            file.write_text(text.replace("<title>", "<title>Next "), "utf-8")
        phone = Phone(context.new_page(), host.url)
        wait_until_kept(phone.page)
        assert phone.page.title().startswith("Next")
    phone.page.click("#log-a-game")
    phone.page.click("text=Ann v Bob")
    assert phone.rows() == [
        "1 Ann · Rush 2+: 4 Passed",
        "2 Ann · Armour 9+ against Bob: 6 5 Broken",
    ]
    phone.tap("die", "3")
    phone.page.reload()
    phone.tap("die", "6")
    assert phone.rows()[-1] == "3 Ann · Injury against Bob: 3 6 KO"
    context.close()


def test_two_tabs_build_on_each_other(phone, host):
    phone.start()
    phone.roll("rush", "2")
    other = Phone(phone.page.context.new_page(), host.url)
    other.page.click("#log-a-game")
    other.page.click("text=Ann v Bob")
    other.roll("rush", "3")
    expect(phone.page.locator("#rows li")).to_have_count(2, timeout=PATIENCE)
    # One tab's Python answers late, with a game that the other has since added to.
    phone.tap("kind", "rush")
    phone.page.evaluate(
        """() => {
            const ask = engine.ask;
            const held = new Promise((release) => (window.release = release));
            engine.ask = async (...given) => (await Promise.all([ask(...given), held]))[0];
        }"""
    )
    phone.page.click("#keys button >> nth=3")
    other.page.wait_for_function("() => gameStorage.list()[0].entry.taps.length", polling=100)
    other.roll("rush", "5")
    phone.page.evaluate("release()")
    phone.roll("rush", "6")
    expect(other.page.locator("#rows li")).to_have_count(5, timeout=PATIENCE)
    assert [row.split()[-2] for row in other.rows()] == ["2", "3", "4", "5", "6"]
    other.page.close()


def test_full_storage_is_said_and_loses_nothing(phone):
    page = phone.page
    phone.start(coaches=("Old", "Game"))
    for _ in range(5):
        phone.roll("rush", "2")
    page.click("#to-games")
    phone.start()
    page.evaluate(FILL_STORAGE)
    phone.roll("rush", "4")
    expect(page.locator("#logger .storage")).to_contain_text("storage is full")
    assert "Ann,rush,4" in phone.exported()
    page.click("#to-games")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("li:has-text('Old v Game') >> text=Delete")
    expect(page.locator("#games .storage")).to_be_hidden()
    stored = page.evaluate("Object.entries(localStorage).filter(([key]) => /^luck/.test(key))")
    assert [[row["dice"] for row in json.loads(text)["book"]["rows"]] for _, text in stored] == [
        ["4"]
    ]


def test_blocked_storage_is_said_and_the_game_can_still_be_logged(browser, host):
    context = browser.new_context(**SCREEN)
    context.add_init_script(BLOCK_STORAGE)
    phone = Phone(context.new_page(), host.url)
    phone.page.click("#log-a-game")
    expect(phone.page.locator("#games .storage")).to_contain_text("blocks storage")
    phone.start()
    phone.roll("rush", "4")
    expect(phone.page.locator("#logger .storage")).to_be_visible()
    assert "Ann,rush,4" in phone.exported()
    assert phone.errors == []
    context.close()


def test_stored_games_open_and_those_that_cannot_are_left_alone(phone):
    first = (STORED / "logged-game.json").read_text("utf-8")
    entries = {"a": first, "b": first.replace('"version": 1', '"version": 99'), "c": "{"}
    phone.page.evaluate(
        """(entries) => {
            for (const id in entries) localStorage.setItem(`luckstats.game.${id}`, entries[id]);
            views.redraw();
        }""",
        entries,
    )
    expect(phone.page.locator("#games li:has-text('cannot open')")).to_have_count(2)
    phone.page.click("#games >> text=Home Coach v Away Coach")
    assert phone.rows()[-1] == "4 Home Coach · Armour 8+ against Away Coach: 6 3 Broken"
    assert phone.page.evaluate("localStorage['luckstats.game.b']") == entries["b"]


def test_a_log_is_opened_corrected_and_undone(phone):
    page, name = phone.page, "<img src=x onerror=alert(1)>"
    phone.give("#open-log", "bad.csv", "coach,kind,dice\nAnn,rush,7\n")
    expect(page.locator("#error")).to_contain_text("bad.csv: row 2", timeout=PATIENCE)
    phone.give("#open-log", "a.csv", "coach,kind,dice,notes\n" + f"{name},rush,4,mine\n" * 40)
    phone.idle()
    page.click("#to-rows")
    expect(page.locator("#rows li")).to_have_count(40, timeout=PATIENCE)
    page.click("#rows li >> nth=2")
    phone.tap("die", "1")
    expect(page.locator("#rows li")).to_have_count(40, timeout=PATIENCE)
    assert phone.rows()[2] == f"3 {name} · Rush 2+: 1 Failed"
    expect(page.locator("#rows li >> nth=2")).to_be_in_viewport()
    assert phone.exported().splitlines()[6].startswith(f"{name},rush,1,mine")
    page.click("#undo")
    assert phone.rows()[2].endswith("4 Passed")


def test_an_own_pack_is_logged_and_reported(phone):
    page = phone.page
    phone.give("#add-pack", "pack.toml", (STORED / "pack.toml").read_text("utf-8"))
    expect(page.locator("#status")).to_contain_text("is added", timeout=PATIENCE)
    phone.start("darts")
    phone.roll(None, "6 5")
    page.locator("#fields input").press_sequentially("4..6")
    phone.tap("die", "4")
    assert phone.rows()[-1] == "2 Ann · Bull (4..6): 4 Hit"
    wanted = figures(phone.exported(), game=STORED / "pack.toml")
    page.click("#to-report")
    assert differences(shown_figures(page), wanted) == []
    page.click("#back")
    assert len(phone.rows()) == 2


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-be"])
def test_a_game_keeps_its_packs_accents_however_the_pack_was_saved(phone, encoding):
    text = "# Fußball, gezählt\n" + (STORED / "pack.toml").read_text("utf-8")
    file = {"name": "pack.toml", "mimeType": "text/plain", "buffer": text.encode(encoding)}
    phone.page.set_input_files("#add-pack", file)
    expect(phone.page.locator("#status")).to_contain_text("is added", timeout=PATIENCE)
    phone.start("darts")
    assert phone.page.evaluate("gameStorage.list()[0].entry.book.pack") == text


@pytest.mark.parametrize(
    ("game", "kind", "dice"),
    [
        ("blood-bowl", "block 2", "pow push 6"),
        ("nfl-dice", None, "6 1"),
        ("soccer-dice", None, "2 5 6 2"),
        ("gridiron", "hail_mary", "4 4"),
        ("electric-football", None, "1 1 6"),
    ],
)
def test_every_game_fits_the_phone_and_axe_finds_nothing(phone, game, kind, dice):
    page = phone.page

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page).response["violations"]
            assert [(v["id"], v["nodes"][0]["html"]) for v in found] == []

    phone.start(game)
    phone.roll(kind, dice)
    expect(page.locator("#undo")).to_be_in_viewport(ratio=1)
    check()
    if game == "blood-bowl":
        for button in ("#to-more", "#more summary", "#to-rows", "#to-rows", "#to-games"):
            page.click(button)
            check()


def test_a_solo_coach_logs_their_own_casualty_and_corrects_a_block(phone):
    phone.page.check("#new-solo")
    phone.page.select_option("#new-game", "blood-bowl")
    phone.page.fill("#new-home", "Ann")
    phone.page.click("text=Start the game")
    phone.roll("block 2", "skull skull")
    phone.tap("offer", "Reroll")
    phone.roll(None, "skull push")
    phone.roll("dodge", "1")
    phone.roll("armour", "6 6")
    phone.roll("injury", "6 6")
    phone.page.tap("#to-rows")
    phone.page.tap("#rows li:first-child button")
    phone.tap("delete")
    phone.idle()
    phone.page.tap("#rows li:first-child button")
    phone.tap("kind", "block 3")
    expect(phone.page.locator("#problem")).to_have_text("Tap the 3 dice to save this.")
    phone.roll(None, "push push pow")
    match = luckstats.read(phone.exported().encode())
    phone.page.evaluate("document.querySelector('#new-solo').checked = false")
    assert [(roll.kind, len(roll.faces)) for roll in match.rolls] == [("block", 3), ("dodge", 0)]
    assert [entry.count for entry in match.not_counted] == [4]


def test_a_problem_goes_once_it_is_corrected_and_leaves_the_bar_on_the_screen(phone):
    page, table = phone.page, Table.new()
    table.saved["rows"] = [{"side": "home", "kind": "casualty", "dice": "4", "half": "x"}] * 30
    page.evaluate("game => logger.open(gameStorage.add(game))", table.saved)
    phone.idle()
    page.click("#to-report")
    expect(page.locator("#logger-error")).to_contain_text("row 1,", timeout=PATIENCE)
    expect(page.locator("#undo")).to_be_in_viewport(ratio=1)
    table.saved["rows"][1:] = []
    page.evaluate("game => logger.open(gameStorage.add(game))", table.saved)
    phone.idle()
    page.click("#to-report")
    expect(page.locator("#logger-error")).to_be_visible(timeout=PATIENCE)
    page.click("#rows li button")
    phone.tap("period", "2")
    phone.tap("save")
    phone.idle()
    expect(page.locator(".warning:visible")).to_have_count(0)


def test_an_export_opens_as_its_own_game_until_that_has_gone_on(phone):
    phone.start()
    phone.roll("rush", "4")
    exported = phone.exported()
    for games in (1, 2):
        phone.page.click("#to-games")
        phone.give("#open-log", "saved.csv", exported)
        assert len(phone.rows()) == 1
        assert phone.page.evaluate("gameStorage.list().length") == games
        phone.roll("rush", "5")
    phone.page.click("#to-games")
    expect(phone.page.locator("#games li:has-text('opened from saved.csv')")).to_have_count(1)


def test_back_does_not_bring_a_deleted_game_back(phone):
    page = phone.page
    phone.start()
    phone.roll("rush", "4")
    page.click("#to-games")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#games li >> text=Delete")
    page.go_back()
    expect(page.locator("#logger-error")).to_contain_text("was deleted")
    expect(page.locator("#keypad")).to_be_hidden()
    page.click("#undo")
    assert page.evaluate("gameStorage.list()") == []


def test_every_button_is_on_the_screen_in_landscape(phone):
    phone.page.set_viewport_size({"width": 680, "height": 340})
    try:
        phone.start()
        phone.roll("block 2", "pow")
        for button in phone.page.locator("#keypad button, #logger nav button").all():
            expect(button).to_be_in_viewport(ratio=0.99)
    finally:
        phone.page.set_viewport_size(SCREEN["viewport"])


def test_a_table_of_plain_dice_is_logged_and_reported(phone):
    page = phone.page
    page.select_option("#new-game", "dice")
    page.fill("#new-die", "d20")
    page.select_option("#new-seats", "3")
    phone.start("dice")
    phone.roll(None, "20 1 7 13")
    assert [row.split(" · ")[0] for row in phone.rows()] == [
        "1 Ann",
        "2 Bob",
        "3 Player 3",
        "4 Ann",
    ]
    wanted = figures(phone.exported())
    page.click("#to-report")
    assert differences(shown_figures(page), wanted) == []
