"""The page itself: one HTML file, with its scripts inside so that it works under any path."""

import base64
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from luckstats import limits
from luckstats.games import packs, plain
from luckstats.games.blood_bowl.editions import EDITIONS
from luckstats.games.catalogue import BLOOD_BOWL
from luckstats.games.charts import Chart
from luckstats.games.packs import Pack
from luckstats.logger import saved_game
from luckstats.report import html, odds

_FOLDER = Path(__file__).parent

SAMPLE = _FOLDER / "simulated-sample.bbr"
SAMPLE_ADDRESS = "sample.bbr"
MARK = "luckstats app"
"""Text in the page's head, by which a build tells our index.html from one it must not replace."""

GAME_NAMES = (*packs.game_names(), plain.NAME)
"""The games that can be chosen without a pack of one's own."""
USUAL_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d100", "2d6", "3d6")

_SHARED_SCRIPTS = (
    "painter.js",
    "views.js",
    "saving.js",
    "die-question.js",
    "uploads.js",
    "odds.js",
)
_SERVER_SCRIPTS = ("common.js", "server-engine.js", *_SHARED_SCRIPTS)
_LOGGER_SCRIPTS = (
    "game-copies.js",
    "game-transfer.js",
    "logger-screen.js",
    "logger.js",
    "game-list.js",
)
_BROWSER_SERVICES = ("offline.js", "browser-engine.js", "sample.js", "game-storage.js")
_BROWSER_SCRIPTS = (
    "old-browser.js",
    "common.js",
    *_BROWSER_SERVICES,
    *_SHARED_SCRIPTS,
    *_LOGGER_SCRIPTS,
)

_HEADER = "coach,kind,dice,target"
_BLOOD_BOWL_TEMPLATE = f"""\
{_HEADER},reroll,skills,opponent_skills,modifier
Home Coach,dodge,2,3+,,,,
Home Coach,dodge,5,3+,yes,,,
Home Coach,block,stumble push,,,block tackle,dodge,
Home Coach,armour,5 4,9+,,,,
Home Coach,injury,3 4,,,,stunty,1
Away Coach,rush,4,2+,,,,
"""
_PLAIN_DICE = {
    "name": plain.NAME,
    "title": "Plain dice",
    "template": f"""\
game: {plain.NAME}
{_HEADER},die
Thrower One,attack,14,12+,d20
Thrower Two,initiative,7,,d20
Thrower Three,hit,1 3 4 6 2,3+,d6
Thrower Three,wound,11 of 20,4+,d6
""",
}


def for_server(upload_mib: int) -> str:
    return _render(_SERVER_SCRIPTS, {"limitMib": upload_mib}, in_browser=False)


def for_browser(parts: Mapping[str, object]) -> str:
    """`parts` gives the address and size of each part of the runtime."""
    settings = {
        "limitMib": limits.FILE_BYTES // limits.MIB,
        "parts": parts,
        "worker": static("worker.js"),
        "savedGameVersion": saved_game.VERSION,
    }
    # The worker and Pyodide start from blobs, which the page has fetched and unpacked.
    own_policy = (
        f"{_policy(_BROWSER_SCRIPTS)} blob: 'wasm-unsafe-eval'; "
        "worker-src 'self' blob:; manifest-src 'self'"
    )
    return _render(_BROWSER_SCRIPTS, settings, in_browser=True, policy=own_policy)


def server_policy() -> str:
    return f"{_policy(_SERVER_SCRIPTS)}; frame-ancestors 'self'"


def static(name: str) -> str:
    return (_FOLDER / "static" / name).read_text("utf-8")


def _policy(scripts: tuple[str, ...]) -> str:
    """The Content-Security-Policy: only our scripts, and no other host. Ends with `script-src`.

    The report's frame inherits this policy, so the report's scripts are listed too.
    """
    report_scripts = (Path(html.__file__).parent / "static").glob("*.js")
    sources = [
        html.plotly_js(),
        *(html.static(file.name).encode() for file in sorted(report_scripts)),
        *(static(name).encode() for name in (*scripts, "frame.js")),
    ]
    hashes = (base64.b64encode(hashlib.sha256(source).digest()).decode() for source in sources)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return (
        "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data: blob:; "
        "connect-src 'self'; frame-src blob:; base-uri 'none'; form-action 'none'; "
        f"script-src {allowed}"
    )


def _render(scripts: tuple[str, ...], settings: dict[str, Any], **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    shared = {
        "games": offered_games(),
        "sample": SAMPLE_ADDRESS,
        "frameScript": static("frame.js"),
        "oddsHeadings": odds.HEADINGS,
    }
    return environment.get_template("page.html").render(
        values,
        mark=MARK,
        usual_dice=USUAL_DICE,
        editions=EDITIONS,
        usual_edition=odds.USUAL_EDITION,
        settings=settings | shared,
        scripts=scripts,
        static=lambda name: Markup(static(name)),
    )


def offered_games() -> list[dict[str, str]]:
    return [
        _PLAIN_DICE if name == plain.NAME else describe_game(packs.find(name))
        for name in GAME_NAMES
    ]


def describe_game(pack: Pack | None) -> dict[str, str]:
    """A game as the page lists it, with a roll log to fill in. None stands for Blood Bowl."""
    if pack is None:
        return {
            "name": BLOOD_BOWL.name,
            "title": BLOOD_BOWL.title,
            "template": _BLOOD_BOWL_TEMPLATE,
        }
    rows = [
        f"Home Coach,{chart.name},{_sample_throw(chart)},"
        for chart in pack.charts.values()
        if not chart.parameters
    ]
    template = "\n".join([f"game: {pack.name}", _HEADER, *rows, ""])
    return {"name": pack.name, "title": pack.title, "template": template, "seats": str(pack.seats)}


def _sample_throw(chart: Chart) -> str:
    return " ".join(str(min((3, 4, 5, 2)[at % 4], chart.sides)) for at in range(chart.dice))
