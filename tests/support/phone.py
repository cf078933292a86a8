"""Driving the logger by touch, for its tests and its benchmark."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser_app import PATIENCE, wait_until_kept

SCREEN = {"viewport": {"width": 380, "height": 680}, "has_touch": True, "is_mobile": True}
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, n = 0; size; size >>= 1) {
        try { for (;;) localStorage.setItem(`filler ${n++}`, "x".repeat(size)); } catch {}
    }
}"""

_BUTTONS = """async () => {
    const logger = document.querySelector("#logger");
    while (!logger.matches(".ready[aria-busy=false]:not([hidden])")) {
        // While it is busy, an error may be the last one, which this tap is putting right.
        const hasError = !document.querySelector("#logger-error").hidden;
        if (hasError && logger.ariaBusy === "false") throw new Error(logger.innerText);
        await new Promise((wake) => setTimeout(wake, 2));
    }
    return JSON.stringify([...logger.querySelectorAll("#keypad button:enabled")].map((button) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        const tap = JSON.parse(button.dataset.tap ?? '["more", ""]');
        return [...tap, button.ariaPressed === "true", x + width / 2, y + height / 2];
    }));
}"""


class Phone:
    """It touches the middle of a button without scrolling, so one off the screen is missed."""

    def __init__(self, page, url):
        self.page, self.errors = page, []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", self.errors.append)
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.goto(url)

    def start(self, game="blood-bowl", coaches=("Ann", "Bob")):
        self.page.select_option("#new-game", game)
        self.page.fill("#new-home", coaches[0])
        self.page.fill("#new-away", coaches[1])
        self.page.click("text=Start the game")
        self.idle()

    def idle(self):
        ready = self.page.locator("#logger.ready[aria-busy=false]")
        expect(ready).to_be_visible(timeout=PATIENCE)

    def _buttons(self):
        listed = json.loads(self.page.evaluate(_BUTTONS))
        return {(name, value): rest for name, value, *rest in listed}

    def pressed(self):
        return [tap for tap, (pressed, _, _) in self._buttons().items() if pressed]

    def tap(self, name, value=""):
        """Gives how many taps it took."""
        buttons = self._buttons()
        at_hand = (name, value) in buttons
        _, x, y = buttons[(name, value) if at_hand else ("more", "")]
        self.page.touchscreen.tap(x, y)
        if not at_hand:
            self.page.tap(f'#more [data-tap=\'["{name}","{value}"]\']')
        return 1 if at_hand else 2

    def roll(self, kind, dice):
        if kind:
            self.tap("kind", kind)
        for die in dice.split():
            self.tap("die", die)
        self.idle()

    def rows(self):
        self.idle()
        return [" ".join(text.split()) for text in self.page.locator("#rows li").all_inner_texts()]

    def give(self, selector, name, text):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        self.page.set_input_files(selector, file)

    def exported(self):
        with self.page.expect_download() as download:
            self.page.click("#export")
        return download.value.path().read_text("utf-8")


@pytest.fixture(scope="module")
def running(browser, host):
    """A phone that a module's tests share, because Python is slow to start."""
    context = browser.new_context(**SCREEN)
    phone = Phone(context.new_page(), host.url)
    wait_until_kept(phone.page)
    yield phone
    context.close()
