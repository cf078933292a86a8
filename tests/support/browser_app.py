"""Building, hosting and driving the browser app, for its tests and its benchmark."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from luckstats.app import engine
from luckstats.app.build import static_server
from tests.support.helpers import cli

PATIENCE = 180_000
"""Milliseconds. Starting Python takes long on a busy machine."""
SUB_PATH = "league/luck"


def answer(*files, **how):
    """The engine's reply to pairs of a name and its content, without a browser."""
    uploads = [engine.DroppedFile(name, len(data), partial(_bytes, data)) for name, data in files]
    return json.loads(engine.answer(uploads, **how).partition(b"\n")[0])


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def built(root):
    """The app, under a sub-path of `root`."""
    result = cli("app", "-o", root / SUB_PATH)
    assert result.exit_code == 0, result.output
    return root


@contextmanager
def hosted(root):
    """A plain static server: its `url` is the app's, and `asked` lists every request it got."""
    with static_server(root, 0) as host:
        host.asked, host.url = [], f"http://127.0.0.1:{host.server_port}/{SUB_PATH}/"
        handler = host.RequestHandlerClass

        class Listing(handler.func):
            def log_request(self, code="-", size="-"):
                host.asked.append((self.command, self.path, int(code)))

        host.RequestHandlerClass = lambda *given: Listing(*given, **handler.keywords)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


def wait_until_kept(page):
    expect(page.locator("#loading")).to_contain_text("works offline", timeout=PATIENCE)


def give(page, *files):
    """Pick paths, or pairs of a name and its content."""
    pairs = [(file.name, file.read_bytes()) if isinstance(file, Path) else file for file in files]
    page.set_input_files(
        "#file",
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": _bytes(data)}
            for name, data in pairs
        ],
    )


def settle(page):
    expect(page.locator("#messages > progress")).to_be_hidden(timeout=PATIENCE)


def score(page, *files):
    give(page, *files)
    settle(page)


def saved(page, what):
    with page.expect_download() as download:
        # Just after a scroll, a busy browser can send a click to the frame that was there.
        page.get_by_role("button", name=f"Download {what}").press("Enter")
    return download.value.path().read_bytes()


def shown_figures(page):
    settle(page)
    assert not page.locator("#error").is_visible(), page.inner_text("#error")
    return json.loads(saved(page, "the JSON"))


def differences(got, wanted, place=""):
    """Where two JSON values differ, with numbers compared to 1e-9."""
    if isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys():
        return [d for key in got for d in differences(got[key], wanted[key], f"{place}.{key}")]
    if isinstance(got, list) and isinstance(wanted, list) and len(got) == len(wanted):
        pairs = enumerate(zip(got, wanted, strict=True))
        return [d for index, pair in pairs for d in differences(*pair, f"{place}[{index}]")]
    if isinstance(got, float) and isinstance(wanted, float):
        same = abs(got - wanted) <= 1e-9 * max(1, abs(wanted))
    else:
        same = got == wanted
    return [] if same else [f"{place}: {got!r:.80} is not {wanted!r:.80}"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Built once for all modules. A test that changes it must work on a copy."""
    root = tmp_path_factory.getbasetemp() / "app-site"
    return root if (root / SUB_PATH / "sw.js").exists() else built(root)


@pytest.fixture(scope="module")
def host(site):
    with hosted(site) as running:
        yield running
