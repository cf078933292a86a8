"""Driving WebKitGTK, which has Safari's engine, on a virtual screen."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser_app import PATIENCE

SECONDS = PATIENCE / 1000


@contextmanager
def virtual_screen():
    """Gives the value for DISPLAY. Xvfb prints a free number once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="ascii") as screen:
        try:
            number = screen.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            screen.terminate()


@contextmanager
def started(home):
    """A browser with empty storage, which writes only in the folder `home`."""
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    driver_program = shutil.which("WebKitWebDriver")
    if not (program and driver_program and shutil.which("Xvfb")):
        pytest.skip("no WebKitGTK; install Debian's webkit2gtk-driver and xvfb")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    with virtual_screen() as display:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),  # where downloads go
            "DISPLAY": display,
            "JSC_maxPerThreadStackUsage": str(512 * 1024),  # a thread's stack on Apple's systems
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # slow without a graphics card
        }
        service = webdriver.WebKitGTKService(
            driver_program, log_output=str(home / "webkit.log"), env=environment
        )
        with webdriver.WebKitGTK(options, service) as driver:
            # As narrow as the toolbar allows, and tall, since each download takes a strip of it.
            driver.set_window_size(440, 1500)
            yield WebKit(driver, home)


class WebKit:
    """Unlike Playwright, Selenium waits for nothing by itself, so each step here does."""

    def __init__(self, driver, home):
        self.driver, self.home = driver, home

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, SECONDS, 0.1, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            pytest.fail(
                f"Waited in vain for {what}. The page says:\n{self.texts('body')[0][:2000]}"
            )

    def shown(self, selector):
        """The first such element that can be seen, once there is one."""
        script = (
            "return [...document.querySelectorAll(arguments[0])].find(e => e.checkVisibility())"
        )
        return self.until(lambda: self.driver.execute_script(script, selector), selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)"
        return [" ".join(text.split()) for text in self.driver.execute_script(script, selector)]

    def click(self, selector):
        self.shown(selector).click()

    def pick(self, selector, path):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(str(path))

    def download(self, selector, pattern):
        """Clicks, and gives the bytes of the file that arrives. It is empty until it is whole."""
        self.click(selector)
        [path] = self.until(
            lambda: [p for p in self.home.glob(pattern) if p.stat().st_size], pattern
        )
        content = path.read_bytes()
        path.unlink()
        return content

    @contextmanager
    def in_report(self):
        frame = self.shown("#frame iframe")
        # A click scrolls only the frame's own page, and is lost if that part is off the screen.
        self.driver.execute_script("arguments[0].scrollIntoView()", frame)
        self.driver.switch_to.frame(frame)
        try:
            self.shown("[role=tab][aria-selected=true]")  # its script has run
            yield
        finally:
            self.driver.switch_to.default_content()
