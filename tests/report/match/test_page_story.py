"""The story on the page, and a reader's ways around it, in a real browser."""

import re
from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

import luckstats
from luckstats.games import packs
from luckstats.luck.match.reasons import large_moves
from luckstats.model import Disagreement
from luckstats.report.match import play_events
from luckstats.report.match.plays import key_rolls
from luckstats.report.match.steps import address
from tests.support.helpers import (
    REAL,
    ROOT,
    figures,
    log,
    needs_shared,
    sample_analysis,
    sample_figures,
    sample_match,
)
from tests.support.page import binomial, shown, tabs_of, wanted, worded

SOCCER = ROOT / "replays" / "simulated-soccer-dice.csv"


def point_at_band(panel, name, how="hover"):
    """At the middle of the drawn band, which is not the middle of its box where it curves."""
    link = int(panel.locator(".bands .chip", has_text=name).get_attribute("data-link"))
    plot = panel.locator(".js-plotly-plot")
    plot.scroll_into_view_if_needed()
    x, y = plot.evaluate(
        """(plot, link) => {
          const band = all(".sankey-link", plot).find((b) => b.__data__.link.pointNumber === link);
          band.scrollIntoView({ block: "center" });
          const { source, y0 } = band.__data__.link;
          const at = new DOMPoint(source.x1 + 3, y0).matrixTransform(band.getScreenCTM());
          return [at.x, at.y];
        }""",
        link,
    )
    (panel.page.mouse.move if how == "hover" else panel.page.touchscreen.tap)(x, y)


def test_the_page_opens_on_the_headline_and_the_story(report):
    page = report()
    expect(page.locator("[role=tabpanel]:visible")).to_have_id("story")
    swing = f"{sample_figures()['stakes']['swing']:.0%}"
    expect(page.locator("#headline strong")).to_have_text(
        f"The dice were worth about {swing} of a win to Home Coach"
    )
    expect(page.locator("#worth > b")).to_have_text(swing)
    expect(page.locator("#estimate")).to_contain_text(
        re.compile("estimate.*fitted on .* matches.*no measure of skill")
    )
    for name, line in {"removals": "Removals caused", "turnovers": "Own turnovers"}.items():
        row = page.locator("#box tr", has_text=line)
        expect(row.locator("th small")).to_contain_text("given the")
        boxes = [side["box"][name] for side in sample_figures()["sides"]]
        expect(row.locator("td")).to_have_text(
            [f"{n['count']} fair: {n['expected']:.1f}".removesuffix(".0") for n in boxes]
        )
    expect(page.locator("#risk tr", has_text="One-die").locator("td")).to_have_text(
        [str(side["risk"]["blocks"]["one_die"]) for side in sample_figures()["sides"]]
    )
    expect(page.locator("#drives .result").last).to_have_text("2\u20130")


def test_the_win_chance_line_is_the_jsons_and_reads_out_by_keyboard_and_touch(report):
    chart = report(has_touch=True).locator("#timeline")
    points = chart.locator(".chances polyline").get_attribute("points").split()
    pairs = [tuple(map(float, point.split(","))) for point in points]
    drawn = [1 - y / 100 for x, y in pairs if x.is_integer()]
    starts = [
        sample_figures()["stakes"]["start"],
        *(turn["win_chance"] for turn in sample_figures()["turns"][1:]),
    ]
    assert drawn == pytest.approx([*starts, 1], abs=1e-3)
    expect(chart.locator(".graph .touchdown.home")).to_have_count(2)
    expect(chart.locator(".interval")).to_have_text("Half-time")
    for role, side in zip(("home", "away"), sample_figures()["sides"], strict=True):
        turnovers = side["box"]["turnovers"]["count"]
        expect(chart.locator(f".lane.{role} .turnover")).to_have_count(turnovers)
    chart.locator("input").press("End")
    expect(chart.locator("output")).to_contain_text("Turn 16, ")
    chart.locator(".chances").tap(position={"x": 3, "y": 20})
    expect(chart.locator("output")).to_contain_text("Turn 1, ")


def boxes(page, selector):
    return [each.bounding_box() for each in page.locator(selector).all()]


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_a_tap_reads_a_turn_on_the_screen_and_its_link_opens_it(report):
    page = report(width=380, has_touch=True)
    page.locator(".chances").evaluate("graph => graph.scrollIntoView({ block: 'end' })")
    width = page.locator(".chances").bounding_box()["width"]
    page.locator(".chances").tap(
        position={"x": width * 4.5 / len(sample_figures()["turns"]), "y": 180}
    )
    expect(page.locator("#timeline output")).to_contain_text("Turn 3, ")
    expect(page.locator("#timeline output")).to_be_in_viewport(ratio=1)
    assert "#" not in page.url
    page.get_by_role("link", name="Watch this turn").tap()
    assert page.url.endswith(address(sample_match(), turn=4))


def test_a_click_on_the_chart_or_on_a_reason_opens_that_turn(report):
    page, match = report(), sample_match()
    width = page.locator(".chances").bounding_box()["width"]
    page.locator(".chances").click(position={"x": width * 6.5 / len(match.turns), "y": 20})
    assert page.url.endswith(address(match, turn=6))
    page.go_back()
    page.locator("#moves a").first.click()
    assert page.url.endswith(address(match, turn=large_moves(luckstats.score(match).story)[0].turn))


@needs_shared
def test_no_label_or_marker_of_a_phones_chart_is_covered(report):
    page = report(REAL / "fumbbl" / "2016-4-overtime.gz", width=380)
    labels = boxes(page, ".interval span")
    assert len(labels) == 2
    markers = boxes(page, ".chart :is(.rank, .letter)")
    assert not any(overlap(*pair) for pair in combinations(labels + markers, 2))
    drawn = boxes(page, ".chart :is(.interval, .graph, .touchdown, .turnover, .removal)")
    assert not any(overlap(label, each) for label in labels for each in drawn)


def test_the_risks_with_no_reroll_link_to_their_rolls(report):
    page, count = report(), sample_figures()["sides"][1]["risk"]["without_reroll"]
    page.locator("#risk tr", has_text="no reroll").locator(".away a").click()
    rows = page.locator("#roll-list tbody tr:visible")
    expect(rows.locator(".name")).to_have_text(["Away Coach"] * count)
    page.get_by_role("button", name="Show the others too").click()
    assert rows.count() > count


def test_a_moment_has_its_pitch_and_links_to_its_rolls(report):
    page = report(tab="moments")
    sizes = [
        int(re.search(r"\d+", text)[0])
        for text in page.locator("#decisive .gain").all_inner_texts()
    ]
    assert sizes == sorted(sizes, reverse=True)
    moments = sample_analysis().story.moments
    rank, largest = next((at, each) for at, each in enumerate(moments) if each.play)
    rolls, key = largest.play.rolls, key_rolls(largest)[0]
    before = play_events.around(sample_match(), rolls).before
    moment = page.locator("#decisive .play").nth(rank)
    expect(moment.locator(".pitch circle")).to_have_count(sum(before.on_pitch))
    ringed = moment.locator(".concerned").evaluate_all(
        "all => all.map((piece) => [piece.cx.baseVal.value, piece.cy.baseVal.value])"
    )
    assert list(before.piece(key.player).square) in ringed
    moment.get_by_role("link", name="See the rolls").press("Enter")
    marked = page.locator("#roll-list .marked:visible")
    assert marked.evaluate_all("all => all.map((row) => row.sectionRowIndex)") == [
        roll.index for roll in rolls
    ]
    page.go_back()
    expect(page.locator("[role=tabpanel]:visible")).to_have_id("moments")


def test_a_phone_shows_each_large_moves_reason_without_a_tap(report):
    chart = report(width=380, has_touch=True).locator("#timeline")
    chances = [
        sample_figures()["stakes"]["start"],
        *(turn["win_chance"] for turn in sample_figures()["turns"][1:]),
        1,
    ]
    large = sum(round(abs(now - then), 2) >= 0.1 for then, now in pairwise(chances))
    assert large
    expect(chart.locator("#moves li:visible")).to_have_count(large)
    expect(chart.locator(".letters .letter")).to_have_text(
        chart.locator("#moves .letter").all_inner_texts()
    )


def test_a_logs_page_is_whole_without_positions(report):
    page = report(log(*["A,dodge,1,3+", "B,armour,6 6,9+", "B,injury,6 6,"] * 3))
    expect(page.locator("#no-worth")).to_contain_text("A log doesn't record how the game stood")
    expect(page.locator("#box tr", has_text="Casualties").locator("b")).to_have_text(["0", "3"])
    expect(page.locator("#timeline, #drives, #worth")).to_have_count(0)


def test_notices_and_disagreements_are_shown(report):
    differing = (Disagreement("armour", "an unknown modifier", 2),)
    page = report(replace(sample_match(), notices=("A newer game.",), disagreements=differing))
    expect(page.locator(".warning")).to_have_text("A newer game.")
    expect(page.locator("#disagreements li")).to_have_text("Armour: an unknown modifier (2 rolls)")


def test_a_band_gives_its_own_count_and_test(report):
    rows = ["A,block,pow,", "A,armour,1 1,9"] * 9 + ["A,block,both down,", "A,armour,1 2,9"]
    panel = report(log(*rows), "blocking").locator("#blocking .home")
    name = "Both down \u2192 Armour held"
    for point in (lambda: point_at_band(panel, name), panel.get_by_role("button", name=name).focus):
        panel.page.mouse.move(0, 0)
        expect(panel.locator(".title")).to_have_text("Block luck")
        point()
        expect(panel.locator(".title")).to_have_text(name)
        expect(panel.locator(".detail")).to_have_text("1 of 1 armour roll (fair: 0.7).")
    panel.get_by_role("button", name="Knockdown \u2192 Armour held").focus()
    assert shown(panel) == worded(binomial(9, 9, 26 / 36), "unlucky")


def test_a_charts_node_gives_that_charts_figure(report):
    panel = report(SOCCER, "charts").locator("#charts .home")
    actions = figures(SOCCER)["sides"][0]["actions"]
    panel.locator(".sankey-node", has_text=re.compile(r"^Possession \d")).locator(
        "rect"
    ).first.hover()
    expect(panel.locator(".title")).to_have_text("Possession")
    assert shown(panel) == wanted(actions["kinds"]["possession"]["luck"]) != wanted(actions["luck"])


@needs_shared
def test_blocking_counts_the_turns_that_both_down_ended(report):
    panel = report(REAL / "bb3" / "bb3-6.bbr", "blocking").locator("#blocking .away")
    expect(panel.locator(".turnovers")).to_contain_text("Blocks ended 4 turns for Coach 2.")
    expect(panel).not_to_contain_text("Turnover")


def test_a_view_outlasts_back_and_reload_and_can_be_shared(report, visit):
    def is_as_chosen(page):
        expect(page.locator("[role=tabpanel]:visible")).to_have_id("rolls")
        expect(page.locator("[name=kind]")).to_have_value("dodge")
        dodges = sample_figures()["sides"][1]["actions"]["kinds"]["dodge"]["rolls"]
        expect(page.locator("#roll-list tbody tr:visible")).to_have_count(dodges)

    page = report(tab="rolls")
    page.select_option("[name=side]", "away")
    page.select_option("[name=kind]", "dodge")
    page.reload()
    is_as_chosen(page)
    page.goto("about:blank")
    page.go_back()
    is_as_chosen(page)
    is_as_chosen(visit(page.url, within=page.url.partition("#")[0]))


def test_turn_1_is_not_turn_10(report):
    page = report(tab="rolls")
    turns = page.locator("#roll-list tbody tr:visible td:first-child")
    wanted_turns = ["Turn 1"] * sum(roll.turn == 1 for roll in sample_match().rolls)
    page.select_option("[name=turn]", label="Turn 1")
    expect(turns).to_have_text(wanted_turns)
    page.select_option("[name=turn]", label="All")
    page.fill("[name=text]", "turn 1")
    expect(turns).to_have_text(wanted_turns)


def test_a_reroll_from_a_skull_to_both_down_did_not_work(report):
    rows = ("A,block,skull,", "A,block,both down,yes")
    page = report(log(*rows, header="coach,kind,dice,reroll"), "moments")
    expect(page.locator(".rerolls tbody td")).to_have_text(["1", "0", "0.7"])


def test_a_phone_has_legible_turns_wide_bands_and_a_named_readout(report):
    page = report(width=380, has_touch=True)
    for tab, labels in (("story", ".numbers > :not(.scale)"), ("actions", ".xtick text")):
        page.tap(f"#tab-{tab}")
        expect(page.locator(f"#{tab} {labels}").first).to_be_visible()
        edges = page.locator(f"#{tab} {labels}").evaluate_all(
            """all => all.filter((label) => label.textContent.trim()).map((label) => {
              const text = document.createRange();
              text.selectNodeContents(label);
              return text.getBoundingClientRect();
            }).filter(({ width }) => width).map(({ left, right }) => [left, right])"""
        )
        assert len(edges) >= 5
        assert min(after[0] - before[1] for before, after in pairwise(edges)) >= 3
    page.tap("#tab-blocking")
    panel = page.locator("#blocking .away")
    expect(panel.locator(".sankey-link").first).to_be_attached()
    widths = panel.locator(".sankey-link").evaluate_all(
        "all => all.map((b) => b.__data__.link.width)"
    )
    assert min(widths) >= 24
    name = "Knockdown \u2192 Armour held"
    point_at_band(panel, name, "tap")
    expect(panel.locator(".title")).to_have_text(name)
    expect(panel.locator(".owner")).to_have_text("Away Coach")
    expect(panel.locator(".owner")).to_be_in_viewport()


@pytest.mark.parametrize("game", packs.bundled_names())
def test_a_chart_games_page_is_in_its_own_words(report, game):
    page = report(ROOT / "replays" / f"simulated-{game}.csv", "charts")
    expect(page.locator("#charts .sankey")).to_have_count(2)
    expect(page.locator(".context")).to_have_text(f"{packs.find(game).title}, roll log")
    assert tabs_of(page) == ["overall", "actions", "charts", "moments", "rolls"]
    for role in ("home", "away"):
        names = page.locator(f"#charts .{role} [data-node]").all_inner_texts()
        assert len(names) == len(set(names)) > 1
    for kind in page.locator("#actions .kind").all():
        assert kind.locator(".target").all_text_contents()[1:] != ["Plain"]
    words = page.evaluate(
        "[...document.querySelectorAll('main > *:not(svg)')].map(e => e.textContent).join()"
    )
    assert not re.findall(
        r"(?i)\b(?:blood|block|armou?r|dodge|knock|casualt|skull|kickoff|KO\b|pow\b|succeeded)",
        words,
    )


def test_the_text_for_a_chat_pings_nobody(report):
    copied = report(log("@everyone,dodge,2,3", "B,dodge,4,3")).get_attribute("#copy", "data-text")
    assert "everyone" in copied
    assert "@everyone" not in copied
