"""What the page asks of Python, called without a browser."""

import ast
import base64
import hashlib
import json
import re
from types import SimpleNamespace

import pytest

from luckstats.app import engine, in_browser, page
from luckstats.errors import ReadError
from luckstats.limits import FILE_BYTES
from tests.support.browser_app import (
    answer,
)
from tests.support.helpers import ROOT, figures, log
from tests.support.oversize import zipped


@pytest.mark.parametrize("game", page.offered_games(), ids=lambda game: game["name"])
def test_each_template_reads(game):
    assert figures(game["template"])["game"] == game["name"]


def test_the_die_is_asked_for_and_serves_only_the_logs_that_need_it():
    bare, named = ("bare.txt", "3\n20\n7\n"), ("named.csv", "die: d8\ncoach,dice\nAnn,8\n")
    assert answer(bare)["needs_die"]
    files = bare, named, ("match.csv", log("A,rush,2,2")), ("bad", "oops")
    assert [row.get("needs_die") for row in answer(*files)["matches"]] == [True, None, None, False]
    assert ["error" in row for row in answer(*files, die="d20")["matches"]] == [0, 0, 0, 1]
    for file, die, counts in ((bare, "d20", 20), (named, "d8", 8)):
        (side,) = json.loads(answer(file, die="D20")["report"]["json"])["sides"]
        assert len(side["overall"][die]["counts"]) == counts
    assert '"banana" is not a die' in answer(bare, die="banana")["error"]


def test_no_message_about_a_file_names_a_command():
    folders = [ROOT / "luckstats" / name for name in ("readers", "games")]
    texts = [
        node.value
        for folder in folders
        for file in folder.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert len(texts) > 1000
    shown = [engine.error_text(ReadError(text)) for text in texts]
    assert [text for text in shown if re.search(r" --[a-z]|`luckstats |`batch", text)] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_holds_a_link_is_answered_with_how_to_save_the_replay(encoding):
    saved = "https://fumbbl.com/ffblive.jnlp?replay=7\r\n".encode(encoding)
    alone = answer(("link.txt", saved))
    assert alone["address"] == "https://fumbbl.com/api/replay/get/7/gz"
    assert alone["address"] in alone["error"]
    assert "link.txt" not in alone["error"]
    rows = answer(("link.txt", saved), ("other.txt", saved))["matches"]
    assert rows[0]["error"] == f"link.txt: {alone['error']}"


def test_a_game_is_never_a_path():
    pack = str(ROOT / "tests" / "stored" / "version-1" / "pack.toml")
    assert "there is no game" in answer(("a", log("A,rush,2,2")), game=pack)["error"]


def test_a_zip_lists_its_members_and_one_can_be_picked():
    first, second = log("Ann,rush,2,2"), log("Bea,rush,1,2")
    bundle = ("all.zip", zipped({"1.csv": first, "2.csv": second, "3.csv": "oops"}))
    listed = answer(bundle)["matches"]
    assert [match["name"] for match in listed] == [f"all.zip/{n}.csv" for n in "123"]
    assert listed[2]["error"].startswith("all.zip/3.csv: ")
    assert json.loads(answer(bundle, member=1)["report"]["json"]) == figures(second)
    assert answer(("one.zip", zipped({"1.csv": first})))["report"]["name"] == "one.zip"


def test_the_logger_says_why_it_cannot_open_a_file():
    request = json.dumps({"open": {"game": "", "own_packs": []}})
    for size, cause in ((1, "pick it again"), (FILE_BYTES + 1, "too large")):
        file = SimpleNamespace(name="log.csv", size=size, read=lambda: None)
        assert cause in json.loads(in_browser.log(request, file))["error"]


def test_each_pages_policy_allows_every_script_in_it():
    app = page.for_browser({})
    for html, policy in ((page.for_server(8), page.server_policy()), (app, app)):
        scripts = re.findall(r"^<script>(.*?)</script>$", html, re.DOTALL | re.MULTILINE)
        assert len(scripts) > 5
        for script in scripts:
            assert base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() in policy
