"""licences.txt: the licences and copyright notices of all that the app ships.

Each text comes from the package that is shipped. Pyodide and plotly come with no licences for
the code that is built into them, so those are kept in third_party/, each with its source.
"""

import importlib.metadata
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from luckstats.app import runtime
from luckstats.app.runtime import Member, Pin
from luckstats.errors import LuckstatsError
from luckstats.report import html

OPENING = "The files in parts/ hold these projects"
"""The first words of licences.txt in every release, by which a rebuild recognises the file."""

# These three are fetched for their licence alone. Pyodide's package lacks the MPL's text, so it
# is taken from micropip, by the same makers. Pyodide's loader holds a port of the other two.
_MPL = Pin("micropip", "0.11.1", "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3")
_IN_LOADER = (
    Pin(
        "error-stack-parser",
        "3.0.0",
        "5ea87ea2536e16b1fc873a6b119afbd94fcf04a31f77513878b043eead5b0c6c",
        tool="npm",
    ),
    Pin(
        "stackframe",
        "1.3.4",
        "fb928460cb97df0ba99a1dfbeec6cb1dc9b12f9a9838a003fda25019ad9be929",
        tool="npm",
    ),
)
_PYODIDE_SOURCE = f"""\
Pyodide, and the hiwire library in it, are under the Mozilla Public License 2.0. Their source is at
https://github.com/pyodide/pyodide/tree/{runtime.PYODIDE.version}
https://github.com/pyodide/hiwire
"""
_THIRD_PARTY = Path(__file__).parent / "third_party"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|authors)[^/]*(?<!\.py)$", re.IGNORECASE)
_BUNDLED_NOTICE = re.compile(r"^/\*!.*?\*/", re.DOTALL | re.MULTILINE)


class Notice(NamedTuple):
    project: str
    text: str


def document(cache: Path, notify: Callable[[str], None]) -> bytes:
    notices = list(_notices(lambda pin: runtime.members(pin, cache, notify)))
    rule = "=" * 79
    lines = [
        f"{OPENING}, unchanged but for the modules left out.",
        "Their licences and copyright notices follow, in this order. No font is shipped.",
        "",
        *(f"- {notice.project}" for notice in notices),
        *(f"\n\n{rule}\n{notice.project}\n{rule}\n\n{notice.text.rstrip()}" for notice in notices),
        "",
    ]
    # With a byte order mark, since most hosts don't say that a .txt file is UTF-8.
    return "\n".join(lines).replace("\r\n", "\n").encode("utf-8-sig")


def _notices(members: Callable[[Pin], Iterable[Member]]) -> Iterator[Notice]:
    mpl = dict(members(_MPL))[f"{_MPL.name}-{_MPL.version}.dist-info/licenses/LICENSE"]
    yield Notice(f"Pyodide {runtime.PYODIDE.version}", f"{_PYODIDE_SOURCE}\n{mpl.decode()}")
    for pin in _IN_LOADER:
        yield _package_notice(f"{pin.name}, in Pyodide", members(pin))
    for pin in runtime.WHEELS:
        yield _package_notice(f"{pin.name} {pin.version}", members(pin))
    yield _plotly_notice()
    for file in sorted(_THIRD_PARTY.glob("*.txt"), key=lambda file: file.stem):
        yield Notice(*file.read_text("utf-8").split("\n", 1))


def _package_notice(project: str, members: Iterable[Member]) -> Notice:
    """Every licence file in a package, which covers what it bundles too. Each text comes once."""
    names = {data: name for name, data in members if data and _LICENCE_FILE.search(name)}
    if not names:
        raise LuckstatsError(f"{project} holds no licence, so the app cannot ship it")
    texts = (f"--- {name} ---\n\n{data.decode()}" for data, name in names.items())
    return Notice(project, "\n\n".join(texts))


def _plotly_notice() -> Notice:
    """The script's own notices, and the MIT text from the Python package that holds the script."""
    script = html.plotly_js().decode()
    files = importlib.metadata.files("plotly") or []
    licences = ((file.name, file.read_binary()) for file in files if file.name == "LICENSE.txt")
    project, licence = _package_notice("plotly.js", licences)
    header = script[: script.index("*/") + 2]
    return Notice(project, "\n\n".join([header, licence, *_BUNDLED_NOTICE.findall(script)]))
