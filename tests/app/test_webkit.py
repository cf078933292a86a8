"""The published app under WebKitGTK, the nearest thing to Safari that Linux has."""

import io
import json

import pytest
from PIL import Image

from tests.support import browser_app, webkit
from tests.support.browser_app import differences
from tests.support.helpers import ROOT, SAMPLE, cli, figures
from tests.support.leagues import short_game
from tests.support.oversize import text_row, workbook
from tests.support.simulator import bb2, fumbbl

pytestmark = pytest.mark.slow
site, host = browser_app.site, browser_app.host

ROWS = [("coach", "kind", "dice", "target"), ("Zoë", "dodge", "1", "2+"), ("龍", "rush", "6", "2+")]
FILES = {
    "blood-bowl-3.bbr": SAMPLE.read_bytes,
    "blood-bowl-2.bbrz": lambda: bb2.replay(short_game(1)),
    "fumbbl.gz": lambda: fumbbl.replay(short_game(2)),
    "roll-log.csv": (ROOT / "replays" / "template.csv").read_bytes,
    "workbook.xlsx": lambda: workbook("".join(text_row(*row) for row in ROWS)),
    "drive-log.txt": (ROOT / "replays" / "made-up-drive-log.txt").read_bytes,
    "plain-dice.txt": (ROOT / "replays" / "made-up-d20.txt").read_bytes,
}


@pytest.fixture(scope="module")
def running(host, tmp_path_factory):
    """Shared, because Python is slow to start."""
    with webkit.started(tmp_path_factory.mktemp("webkit")) as app:
        app.driver.get(host.url)
        yield app


@pytest.fixture
def app(running):
    running.driver.execute_script("localStorage.clear(); views.show(views.START)")
    return running


def wait_for_report(app):
    outcome = app.shown("#result, #error")
    assert outcome.get_attribute("id") == "result", outcome.text


def shown_figures(app):
    wait_for_report(app)
    return json.loads(app.driver.execute_script("return views.current().report.json"))


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_command_lines_report(name, app, tmp_path):
    (path := tmp_path / name).write_bytes(FILES[name]())
    wanted = json.loads(cli("score", "--json", path).stdout)
    app.pick("#file", path)
    assert differences(shown_figures(app), wanted) == []
    with app.in_report():
        assert app.texts("#headline") == [wanted["headline"]]


def test_the_sample_takes_one_tap(app):
    app.click("#sample")
    assert differences(shown_figures(app), figures(SAMPLE)) == []


def test_a_reports_plots_and_pitch_are_drawn_and_its_card_is_saved(app):
    app.pick("#file", SAMPLE)
    wait_for_report(app)
    card = Image.open(io.BytesIO(app.download("#save-card", "*.png")))
    assert card.size == (1200, 630)
    assert len(card.getcolors(2**24)) > 100
    with app.in_report():
        app.click("#tab-actions")
        app.shown("#actions .plot .js-line")
        app.click("#tab-blocking")
        app.shown("#blocking .plot .sankey-link")
        app.click("#tab-review")
        app.shown(".steps-piece")
        before = app.texts(".steps-told")
        app.click("[data-move=turn-on]")
        app.until(lambda: app.texts(".steps-told") != before, "the next turn")


def tap(app, *taps):
    for name, value in taps:
        app.shown("#logger.ready[aria-busy=false]")
        app.click(f"""#keypad [data-tap='["{name}","{value}"]']""")


def rows(app):
    app.shown("#logger.ready[aria-busy=false]")
    return app.texts("#rows li")


def log_two_rushes(app):
    app.click("#log-a-game")
    name = app.shown("#new-home")
    name.clear()
    name.send_keys("Ann")
    app.click("#new [type=submit]")
    tap(app, ("kind", "rush"), ("die", "5"), ("kind", "rush"), ("die", "1"))
    logged = rows(app)
    assert logged == ["1 Ann · Rush 2+: 5 Passed", "2 Ann · Rush 2+: 1 Failed"]
    return logged


def test_one_file_brings_all_games_back_to_empty_storage(app, tmp_path):
    before = log_two_rushes(app)
    app.click("#to-games")
    (path := tmp_path / "games.json").write_bytes(app.download("#export-all", "*.json"))
    app.driver.execute_script("localStorage.clear(); views.redraw()")
    assert app.texts("#saved-games li") == []

    app.pick("#open-log", path)
    app.click("#saved-games li button")
    assert rows(app) == before


def test_the_logger_keeps_a_game_across_a_reload(app):
    before = log_two_rushes(app)
    app.driver.refresh()
    assert app.shown("#logger, #to-logger").get_attribute("id") == "logger"
    assert rows(app) == before
    tap(app, ("kind", "rush"), ("die", "3"))
    assert len(rows(app)) == 3
    exported = app.download("#export", "*.csv")
    app.click("#to-report")
    assert differences(shown_figures(app), figures(exported)) == []


def test_the_app_is_kept_for_use_offline(app):
    app.shown("#loading.ready")
    app.until(lambda: "offline" in app.texts("#loading")[0], "the service worker")
    assert app.texts("#loading") == ["Ready. This page now works offline too."]
