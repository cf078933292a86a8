"""A logged game must not vanish: exports, lasting storage, and the file that moves all games."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import browser_app
from tests.support import phone as phones
from tests.support.browser_app import PATIENCE, give, settle
from tests.support.helpers import STORED, cli
from tests.support.phone import FILL_STORAGE, SCREEN, Phone

GAMES_FILE = STORED / "games-file-version-1" / "games.json"
OLD_GAMES = {
    "match": (STORED / "version-1" / "logged-game.json").read_text("utf-8"),
    "pack": (STORED / "version-1" / "logged-pack-game.json").read_text("utf-8"),
    "later": '{"book": {"version": 99}}',
    "damaged": "{",
}
MARKUP = "<img src=x onerror=alert(1)>"
HOME_SCREEN_APP = """
    navigator.standalone = !("inSafari" in sessionStorage);
    navigator.canShare = () => true;
    navigator.share = async () => {
        if (window.refusal) throw new DOMException("", window.refusal);
    };
    window.asked = 0;
    navigator.storage.persist = async () => ++window.asked && "granted" in sessionStorage;
"""

site, host, running = browser_app.site, browser_app.host, phones.running


@pytest.fixture
def phone(running):
    become(running, {})
    yield running
    assert running.errors == []


def become(phone, storage):
    """Stand in for another browser, which holds `storage`."""
    phone.page.evaluate(
        """(storage) => {
            views.show(views.START);
            localStorage.clear();
            Object.assign(localStorage, storage);
        }""",
        storage,
    )
    phone.page.click("#log-a-game")


def storage(phone):
    return phone.page.evaluate("({ ...localStorage })")


def entries(games):
    return {f"luckstats.game.{name}": text for name, text in games.items()}


def stored_games(phone):
    return {key: text for key, text in storage(phone).items() if ".game." in key}


def dice(phone):
    books = (json.loads(text)["book"] for text in stored_games(phone).values())
    return sorted("".join(row["dice"] for row in book["rows"]) for book in books)


def statuses(phone):
    return phone.page.locator("#saved-games li small:last-child").all_inner_texts()


def export_all(phone):
    with phone.page.expect_download() as download:
        phone.page.click("#export-all")
    return download.value.path().read_text("utf-8")


def bring_in(phone, text):
    phone.give("#open-log", "games.json", text)
    settle(phone.page)
    return " ".join(phone.page.locator("#brought-in, #error:visible").all_inner_texts()).strip()


def rush(phone, die, start=False):
    """From the list, and back to it."""
    if start:
        phone.start()
    else:
        phone.page.click("#saved-games li button >> nth=0")
    phone.roll("rush", die)
    phone.page.click("#to-games")


def test_the_list_says_which_games_have_no_export(phone):
    page = phone.page
    become(phone, entries({"match": OLD_GAMES["match"]}))
    rush(phone, "4", start=True)
    assert statuses(phone) == ["No exported copy"] * 2
    with page.expect_download():
        page.click("#saved-games li:has-text('Ann v Bob') >> text='Export'")
    expect(page.locator("#saved-games .no-copy")).to_have_count(1)
    page.click("text=Ann v Bob")
    phone.tap("kind", "dodge")
    phone.idle()
    page.click("#to-games")
    assert sorted(statuses(phone)) == ["Exported", "No exported copy"]
    page.click("text=Ann v Bob")
    phone.roll("rush", "5")
    page.click("#to-games")
    assert sorted(statuses(phone)) == ["Changed since its export", "No exported copy"]
    page.click("#leave-games")
    expect(page.locator("#to-logger")).to_contain_text("2 of your games have no up-to-date export")


@pytest.mark.parametrize(
    ("game", "kind"), [("blood-bowl", "rush"), ("nfl-dice", None), ("dice", None)]
)
def test_finishing_offers_the_export(phone, game, kind):
    page = phone.page
    phone.start(game)
    phone.roll(kind, "4")
    page.click("#finish")
    expect(page.locator("#finished")).to_contain_text("no exported copy")
    phone.idle()
    with page.expect_download() as download:
        page.click("text=Export this game")
    assert f"game: {game}" in download.value.path().read_text("utf-8")
    expect(page.locator("#finished")).to_contain_text("This game is exported.")
    page.click("#to-games")
    page.click("#saved-games button:has-text('finished')")
    page.click("#to-rows")  # only to look
    page.click("#to-games")
    page.click("#saved-games button:has-text('finished')")
    page.click("#carry-on")
    phone.roll(kind, "3")
    page.click("#to-games")
    expect(page.locator("#saved-games")).not_to_contain_text("finished")


def test_a_log_without_its_own_pack_is_no_copy_of_the_game(phone):
    become(phone, entries({"pack": OLD_GAMES["pack"]}))
    with phone.page.expect_download():
        phone.page.click("#saved-games li >> text='Export'")
    phone.page.evaluate("views.redraw()")
    assert statuses(phone) == ["To keep it with its pack, use Export all games"]
    export_all(phone)
    expect(phone.page.locator("#saved-games li small:last-child")).to_have_text("Exported")


def test_the_report_offers_the_export_and_axe_finds_nothing(phone):
    page = phone.page
    phone.start()
    phone.roll("rush", "4")
    page.click("#finish")
    assert Axe().run(page).response["violations"] == []
    page.click("#finished-report")
    with page.expect_download():
        page.click("#report-offer button")
    expect(page.locator("#report-offer")).to_contain_text("This game is exported.")
    give(page, ("other.csv", "coach,kind,dice\nCy,rush,4\n"))
    expect(page.locator("#name")).to_have_text("other.csv", timeout=PATIENCE)
    expect(page.locator("#report-offer")).to_be_hidden()


def test_every_game_arrives_whole_and_only_once(phone):
    page = phone.page
    become(phone, entries(OLD_GAMES))
    phone.start(coaches=(MARKUP, "Zoë"))
    phone.roll("block 2", "pow")
    page.click("#to-games")
    before, file = stored_games(phone), export_all(phone)
    expect(page.locator("#saved-games .no-copy")).to_have_count(0)

    become(phone, {})
    page.click("#leave-games")
    give(page, ("renamed.txt", file))
    expect(page.locator("#brought-in")).to_have_text("Added 5 games.")
    assert bring_in(phone, file) == "You already had 5 games."
    assert stored_games(phone) == before
    page.get_by_role("button", name=f"{MARKUP} v Zoë").click()
    phone.roll(None, "push")
    assert "pow, push" in phone.rows()[0]


def test_the_stored_file_opens_whole(phone):
    assert bring_in(phone, GAMES_FILE.read_text("utf-8")) == "Added 5 games."
    assert entries(OLD_GAMES).items() < stored_games(phone).items()
    assert statuses(phone) == ["Exported"] * 5
    phone.page.click("#saved-games button:has-text('finished')")
    phone.page.click("#carry-on")
    assert phone.rows() == ["1 Ann · Rush 2+: 4 Passed"]


def test_only_an_older_copy_is_replaced(phone):
    rush(phone, "2", start=True)
    first = export_all(phone)
    phone.page.click("text=Ann v Bob")
    phone.idle()
    phone.page.click("#rows li button")
    phone.roll(None, "3")
    phone.page.click("#to-games")
    assert bring_in(phone, first) == "Kept your newer copy of 1 game."
    corrected = export_all(phone)

    become(phone, {})
    bring_in(phone, first)
    with_first = storage(phone)
    assert bring_in(phone, corrected) == "Brought 1 game up to date."
    assert dice(phone) == ["3"]

    become(phone, with_first)
    rush(phone, "6")
    assert bring_in(phone, corrected).startswith("Kept both copies of 1 game")
    assert bring_in(phone, corrected) == "You already had 1 game."
    assert dice(phone) == ["26", "3"]

    both = export_all(phone)  # each of them is newer than the first
    become(phone, with_first)
    bring_in(phone, both)
    assert dice(phone) == ["26", "3"]


def test_a_file_brings_a_deleted_game_back(phone):
    rush(phone, "2", start=True)
    file = export_all(phone)
    phone.page.once("dialog", lambda dialog: dialog.accept())
    phone.page.click("#saved-games >> text=Delete")
    assert storage(phone) == {}
    assert bring_in(phone, file) == "Added 1 game."


def test_a_bad_file_or_a_full_storage_is_said_and_loses_nothing(phone):
    rush(phone, "2", start=True)
    before, file = storage(phone), GAMES_FILE.read_text("utf-8")
    assert "games.json: this file of games is cut short" in bring_in(phone, file[:-200])
    assert "a later release" in bring_in(phone, file.replace('"version": 1', '"version": 2', 1))
    assert storage(phone) == before

    phone.page.evaluate(f"localStorage.room = 'x'.repeat(300); ({FILL_STORAGE})()")
    phone.page.evaluate("localStorage.removeItem('room')")
    assert "no room for 3 games" in bring_in(phone, file)  # the two tiny ones fit
    assert len([key for key in storage(phone) if key.startswith("luckstats")]) == 5

    become(phone, before)
    said = bring_in(phone, file.replace("Simulated Orcs", "Orcs"))
    assert "Added 4 games." in said
    assert "Left out 1 game that had been edited" in said
    reformatted = "\ufeff" + json.dumps(json.loads(file), indent=4).replace("\n", "\r\n")
    assert bring_in(phone, reformatted) == "Added 1 game. You already had 4 games."
    assert before.items() < storage(phone).items()


def test_an_app_on_the_home_screen(browser, host):
    context = browser.new_context(**SCREEN)
    context.add_init_script(HOME_SCREEN_APP)
    phone = Phone(context.new_page(), host.url)
    page = phone.page
    page.click("#log-a-game")
    expect(page.locator("#from-safari")).to_be_visible()
    assert page.evaluate("asked") == 0
    bring_in(phone, GAMES_FILE.read_text("utf-8"))
    expect(page.locator("#from-safari")).to_be_hidden()
    expect(page.locator("#saved-games")).to_contain_text("may clear your games")
    assert page.evaluate("asked") == 1

    become(phone, entries({"match": OLD_GAMES["match"]}))
    page.evaluate("refusal = 'AbortError'")
    page.click("#export-all")
    assert statuses(phone) == ["No exported copy"]
    page.evaluate("refusal = ''")
    page.click("#export-all")
    assert statuses(phone) == ["Exported"]
    page.evaluate("refusal = 'NotAllowedError'")
    assert "Simulated Orcs" in export_all(phone)

    page.evaluate("sessionStorage.granted = 1")
    page.reload()
    page.click("#log-a-game")
    expect(page.locator("#saved-games")).not_to_contain_text("may clear")
    assert (statuses(phone), phone.errors) == (["Exported"], [])

    page.evaluate("sessionStorage.inSafari = 1")
    page.reload()
    page.click("#log-a-game")
    expect(page.locator("#saved-games")).to_contain_text("may clear")
    context.close()


def test_the_command_line_says_what_the_file_is():
    result = cli("score", GAMES_FILE)
    assert result.exit_code != 0
    assert "a file of games from the logger" in " ".join(result.output.split())
