"""Beside an Arabic or Hebrew name, a 3-0 win must not be drawn as 0-3."""

import json
from dataclasses import replace

import pytest

import luckstats
from luckstats.luck.analysis import Analysis
from luckstats.report import chat, terminal
from luckstats.report.card.layout import card_layout
from luckstats.report.data import analysis_json
from luckstats.wording import isolated, printable
from tests.support.leagues import batch, contents, table, write
from tests.support.simulator import fumbbl
from tests.support.simulator.play import play

ARABIC, HEBREW = "فريق النصر", "מכבי חיפה"

# Every score in the page's text, with where its two numbers are drawn.
SCORES = r"""() => {
  document.body.append(document.title);
  const found = [], nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = nodes.nextNode()); )
    for (const { index } of node.data.matchAll(/(?<![\d-])\d[-\u2013]\d(?![\d-])/g)) {
      const [home, away] = [index, index + 2].map((at) => {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        return range.getBoundingClientRect();
      });
      if (home.width && home.y === away.y) found.push([node.data, home.x < away.x]);
    }
  return found;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("right-to-left")
    document = fumbbl.document(play(0, coaches=(ARABIC, HEBREW)))
    for team, name in (("teamHome", ARABIC), ("teamAway", HEBREW)):
        document["game"][team]["teamName"] = name
    write(folder / "game.gz", fumbbl.pack(document))
    batch(folder / "game.gz", site=folder / "site")
    return folder / "site"


def test_every_score_on_a_site_is_drawn_home_first(site, visit):
    beside_a_name = 0
    for file in site.rglob("*.html"):
        page = visit(file, within=site.as_uri())
        page.evaluate("document.querySelectorAll('[hidden]').forEach(e => e.hidden = false)")
        page.add_style_tag(content="[role=tabpanel] { display: block !important }")
        scores = page.evaluate(SCORES)
        assert [text for text, in_order in scores if not in_order] == []
        beside_a_name += sum(ARABIC in text for text, _ in scores)
    assert beside_a_name >= 2


def test_text_and_card_isolate_names_and_data_does_not(site):
    match = luckstats.read(site.parent / "game.gz")
    sides = (replace(side, score=score) for side, score in zip(match.sides, (3, 0), strict=True))
    analysis = Analysis(replace(match, sides=tuple(sides)))
    title = f"\u2068{ARABIC}\u2069 3-0 \u2068{HEBREW}\u2069"
    assert terminal.summary(analysis).startswith(title)
    assert chat.match_message(analysis, None).startswith(f"**{title}**")
    texts = [shape.get("text", "") for shape in card_layout(analysis).json()["shapes"]]
    assert f"\u2068{ARABIC}\u2069" in texts
    assert "u2068" not in json.dumps(analysis_json(analysis))
    assert table("matches", site)[0]["home_coach"] == ARABIC
    tables = [text.decode() for path, text in contents(site).items() if path.startswith("tables/")]
    assert [text for text in tables if "u2068" in text or "\u2068" in text] == []


def test_a_name_cannot_break_out_of_its_isolation():
    assert isolated("Zoë") == "Zoë"
    assert isolated(isolated(HEBREW)) == isolated(HEBREW)
    assert printable(isolated(f"\u2069{HEBREW}\u202e\x1b")) == (
        f"\u2068\\u2069{HEBREW}\\u202e\\u001b\u2069"
    )
    assert printable("\u2068a\u2069") == "\\u2068a\\u2069"
    assert chat.plain(chat.shortened(isolated(HEBREW), 7)) == f"\u2068{HEBREW[:3]}\u2069…"
