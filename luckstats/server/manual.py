"""The page at /docs."""

from luckstats.games import packs
from luckstats.report import html
from luckstats.server.options import Options
from luckstats.server.problems import CAUSES

EXAMPLE_LOG = """\
coach,kind,dice,target
Home,dodge,5,4+
Home,pickup,6,4+
Away,dodge,1,4+
Away,catch,3,4+
"""
EXAMPLE_REQUEST = "curl --fail-with-body --retry 30 -F file=@game.csv -o score.json {base}v1/score"
EXAMPLE_REPLY = """\
{
  "schema": 1,
  "format": "roll-log",
  "verdict": {"p": 0.125, "one_in": 8.0, "direction": "lucky", "rolls": 4},
  "sides": [
    {"coach": "Home", "actions": {"kinds": {"dodge": {"successes": 1, "expected": 0.5}}}},
    {"coach": "Away", "actions": {"kinds": {"dodge": {"successes": 0, "expected": 0.5}}}}
  ]
}"""


def manual_page(options: Options, base: str) -> str:
    """`base` is the address at which the reader reached the server."""
    return html.render(
        "api.html",
        title="The HTTP API",
        site_root=None,
        options=options,
        games=packs.game_names(),
        causes=CAUSES,
        log=EXAMPLE_LOG,
        request=EXAMPLE_REQUEST.format(base=base),
        reply=EXAMPLE_REPLY,
    )
