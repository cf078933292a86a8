"""The report in a real browser. `visit` fails any test whose page errs or makes a request."""

import json
import math
import re
from dataclasses import replace

import plotly.graph_objects
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy import stats

import luckstats
from luckstats.luck.match.flow import follow_blocks
from tests.support.helpers import (
    REAL,
    SAMPLE,
    figures,
    log,
    needs_shared,
    sample_analysis,
    sample_figures,
    sample_match,
)
from tests.support.page import binomial, one_in, shown, tabs_of, wanted, worded
from tests.support.simulator import bb3
from tests.support.simulator.events import Game
from tests.support.simulator.play import play

TABS = ("story", "review", "overall", "actions", "blocking", "moments", "players", "rolls")
MARKUP = "<img src=x onerror=alert(1)></script><b>$a^$</b>"


def home():
    return sample_figures()["sides"][0]


def marker_z(panel):
    bell, marker = (panel.locator(part).first.bounding_box() for part in (".bell", ".marker"))
    return 7 * (marker["x"] + marker["width"] / 2 - bell["x"]) / bell["width"] - 3.5


def test_the_header_and_the_verdict(report):
    page = report()
    expect(page.locator(".banner")).to_contain_text(
        re.compile("1 January 2026.*Simulated Orcs.*Home Coach.*2.0.*Away Coach", re.S)
    )
    expect(page.locator("#headline")).to_have_text(sample_figures()["headline"])
    expect(page.locator("#caution")).to_contain_text('of fair matches show a "1 in 20"')


def test_shown_figures_equal_the_json(report):
    page = report()
    for role, side in zip(("home", "away"), sample_figures()["sides"], strict=True):
        page.click("#tab-overall")
        for panel, pool in zip(
            page.locator(f"#overall .{role} .panel").all(), side["overall"].values(), strict=True
        ):
            assert shown(panel) == wanted(pool["luck"])
            assert panel.locator(".odds b").inner_text() == one_in(pool["odds"]["p"])
            assert panel.locator(".bar > b").all_inner_texts() == list(map(str, pool["counts"]))
        for tab in ("actions", "blocking"):
            page.click(f"#tab-{tab}")
            assert shown(page.locator(f"#{tab} .{role}")) == wanted(side[tab]["luck"])


def test_the_coaches_are_side_by_side_in_one_colour_each(report):
    page = report(tab="overall")
    home, away = (
        page.locator(f"#overall .side.{role}").bounding_box() for role in ("home", "away")
    )
    assert (home["y"], home["x"] + home["width"] <= away["x"]) == (away["y"], True)
    colours = [
        set(
            page.locator(f".{role} > .name, .name.{role}").evaluate_all(
                "all => all.map(e => getComputedStyle(e).color)"
            )
        )
        for role in ("home", "away")
    ]
    assert [len(used) for used in colours] == [1, 1]
    assert colours[0] != colours[1]


def test_the_marker_has_the_same_two_sided_p_on_the_side_the_dice_fell(report):
    page = report(tab="actions")
    for role, side in zip(("home", "away"), sample_figures()["sides"], strict=True):
        luck = side["actions"]["luck"]
        z = math.copysign(stats.norm.isf(luck["p"] / 2), luck["observed"] - luck["expected"])
        assert marker_z(page.locator(f"#actions .{role}")) == pytest.approx(z, abs=0.03)


def test_the_marker_stays_inside_the_edges(report):
    page = report(log(*["A,rush,1,2"] * 500), "overall")
    assert -3.5 < marker_z(page.locator("#overall .panel").first) < -3


@pytest.mark.parametrize("how", ["hover", "focus", "tap"])
def test_a_bar_gives_its_own_test_by_mouse_keyboard_or_touch(report, how):
    page = report(tab="overall", has_touch=True)
    for panel, pool in zip(
        page.locator("#overall .home .panel").all(), home()["overall"].values(), strict=True
    ):
        counts = pool["counts"]
        for face, count in enumerate(counts):
            getattr(panel.locator(".bar").nth(face), how)()
            chance = 1 / 3 if (len(counts), face) == (5, 2) else 1 / 6
            excess = (6 * count - round(6 * chance) * sum(counts)) * (1 if face >= 3 else -1)
            direction = "lucky" if excess > 0 else "unlucky" if excess else "even"
            assert shown(panel) == worded(binomial(count, sum(counts), chance), direction)


def test_leaving_a_bar_brings_back_the_whole(report):
    page = report(tab="overall")
    panel = page.locator("#overall .home .panel").first
    panel.locator(".bar").first.hover()
    page.mouse.move(0, 0)
    assert shown(panel) == wanted(home()["overall"]["d6"]["luck"])


def test_dots_rows_and_headings(report):
    rows = [f"A,dodge,{die},3+" for die in (1, 2, 1, 4)] + [
        "A,dodge,6,5+",
        "A,injury,4 4,",
        "A,injury,1 1,",
        "A,injury,6 6,",
    ]
    panel = report(log(*rows), "actions").locator("#actions .home")
    fills = panel.locator(".dot").evaluate_all(
        "dots => dots.map(d => parseInt(d.style.getPropertyValue('--fill')))"
    )
    assert fills == [0, 0, 0, 100, 100, 50, 0, 100]
    heading, easy, hard = panel.locator("[data-kind=dodge] .row").all()
    easy.hover()
    assert shown(panel) == worded(binomial(1, 4, 2 / 3), "unlucky")
    hard.hover()
    assert shown(panel) == "lucky but ordinary"  # a passed 5+ is only 1 in 3
    heading.hover()
    assert shown(panel) == wanted(
        figures(log(*rows))["sides"][0]["actions"]["kinds"]["dodge"]["luck"]
    )


def test_a_filter_shows_one_kind_and_dims_the_rest(report):
    page = report(tab="actions")
    page.click("#kind-filters [data-kind=dodge]")
    for role, side in zip(("home", "away"), sample_figures()["sides"], strict=True):
        panel = page.locator(f"#actions .{role}")
        assert shown(panel) == wanted(side["actions"]["kinds"]["dodge"]["luck"])
        expect(panel.locator(".kind.dimmed:visible")).to_have_count(
            len(side["actions"]["kinds"]) - 1
        )
    page.click("#kind-filters [data-kind=dodge]")
    assert shown(page.locator("#actions .home")) == wanted(home()["actions"]["luck"])


def test_the_running_line(report):
    page = report(tab="actions")
    plot = page.locator("#running-line")
    expect(plot.locator(".annotation-text")).to_have_text(
        ["Half-time", re.compile("TD"), re.compile("TD")]
    )
    expect(plot.locator(".xtick")).to_have_text([str(turn) for turn in range(1, 17)])
    lead = sum(kind["successes"] - kind["expected"] for kind in home()["actions"]["kinds"].values())
    assert plot.locator(".plot").evaluate("plot => plot.data[0].y.at(-1)") == pytest.approx(
        lead, abs=1e-3
    )
    plot.locator(".point").nth(20).hover(force=True)
    expect(plot.locator(".hovertext")).to_contain_text(re.compile(r"Turn \d+, .*rolled \d"))
    plot.locator("input").press("End")
    expect(plot.locator("output")).to_contain_text(re.compile(r"Turn 16, .*rolled \d"))


def test_the_sankey_and_its_tests(report):
    panel = report(tab="blocking").locator("#blocking .home")
    blocks, down = home()["blocking"]["blocks"], home()["blocking"]["results"]["knockdown"]
    expect(panel.locator(".node-label").first).to_have_text(f"Blocks {blocks}")
    node = panel.locator(".sankey-node", has_text="Knockdown")
    expect(node).to_contain_text(
        f"Knockdown {down['count']}fair: {down['expected']:.1f}".removesuffix(".0")
    )
    for point_at in (
        node.locator("rect").first.hover,
        panel.get_by_role("button", name="Knockdown", exact=True).focus,
    ):
        panel.page.mouse.move(0, 0)
        expect(panel.locator(".title")).to_have_text("Block luck")
        point_at()
        expect(panel.locator(".detail")).to_contain_text(
            f"{down['first_rolls']} of {blocks} first rolls"
        )
    first_faces = sum(
        len(b.first_roll.faces)
        for b in follow_blocks(sample_match().rolls)
        if b.first_roll.side == 0
    )
    assert sum(map(int, panel.locator(".bar > b").all_inner_texts())) == first_faces


def test_sankey_nodes_answer_to_touch(report):
    panel = report(tab="blocking", has_touch=True, width=380).locator("#blocking .home")
    panel.locator(".sankey-node", has_text="Held").locator("rect").first.tap()
    expect(panel.locator(".title")).to_have_text("Armour held")


def test_each_node_points_the_methods_way(report):
    panel = report(
        log(*["A,block,pow,", "A,armour,6 6,9", "A,injury,1 1,"] * 6), "blocking"
    ).locator("#blocking .home")
    for name, text in {
        "Knockdown": worded(binomial(6, 6, 1 / 3), "lucky"),
        "Push": worded(binomial(0, 6, 1 / 3), "lucky"),
        "Armour held": worded(binomial(0, 6, 26 / 36), "lucky"),
        "Stunned": worded(binomial(6, 6, 21 / 36), "unlucky"),
        "KO": worded(binomial(0, 6, 9 / 36), "unlucky"),
    }.items():
        panel.locator(".nodes").get_by_role("button", name=name, exact=True).hover()
        assert shown(panel) == text, name


def test_key_moments_and_rerolls(report):
    header = "coach,kind,dice,target,turn,player,reroll,ended_turn"
    page = report(
        log("A,rush,1,2+,7,Runner", "A,rush,1,2+,7,Runner,yes,yes", header=header), "moments"
    )
    expect(page.locator("#runs .moment")).to_contain_text(
        re.compile("1 in 36.*Turn 7 · Runner.*That ended the turn", re.S)
    )
    expect(page.locator(".rerolls tbody td")).to_have_text(["1", "0", "0.8"])


def test_players_sort_and_add_up(report):
    table = report(tab="players").locator("#players .home table")
    table.get_by_role("button", name="Rolls").press("Enter")
    rolls = list(map(int, table.locator("tbody td:nth-child(3)").all_inner_texts()))
    assert (rolls, sum(rolls)) == (sorted(rolls), home()["actions"]["luck"]["rolls"])


def test_the_list_of_rolls_filters(report):
    page = report(tab="rolls")
    page.select_option("[name=side]", "home")
    page.select_option("[name=kind]", "dodge")
    dodges = home()["actions"]["kinds"]["dodge"]
    expect(page.locator("#roll-list tbody tr:visible")).to_have_count(dodges["rolls"])
    page.fill("[name=text]", "passed")
    expect(page.locator("#roll-list tbody tr:visible")).to_have_count(int(dodges["successes"]))


def test_tabs_follow_the_arrow_keys(report):
    page = report()
    page.locator("#tab-story").press("ArrowLeft")
    expect(page.locator("[role=tabpanel]:visible")).to_have_id("rolls")


def test_uncounted_dice_and_the_method_are_on_the_page(report):
    page = report(
        log('A,rush,2,2,"{""Odd dice"": 3}"', header="coach,kind,dice,target,not_counted")
    )
    expect(page.locator("#not-counted")).to_contain_text("Odd dice: 3")
    page.click("#method summary")
    expect(page.get_by_role("heading", name="Limits", exact=True)).to_be_visible()


def test_markup_in_a_name_stays_text(report):
    game = play(1, coaches=(MARKUP, "B"), teams=(MARKUP, "<i>"), competition=MARKUP)
    page = report(
        bb3.xml(game).replace(b"<Name>QmxpdHplciAy<", b"<Name>PGI+eDwvYj4=<"), "actions"
    )  # <b>x</b>
    expect(page.locator(".team.home bdi").first).to_have_text(MARKUP)
    expect(page.locator(".legendtext").first).to_have_text(MARKUP[:30])
    assert page.locator("img").count() == 0
    texts = page.locator("#running-line .plot").evaluate("plot => plot.data[0].hovertext")
    point = next(index for index, text in enumerate(texts) if "x&lt;" in text)
    page.locator("#running-line .plot").evaluate(
        "(plot, pointNumber) => Plotly.Fx.hover(plot, [{ curveNumber: 0, pointNumber }])", point
    )
    expect(page.locator(".hovertext")).to_contain_text("<b>x</b>")


ODD_MATCHES = {
    "sample": lambda: SAMPLE,
    "no dice": lambda: bb3.xml(Game(play(1).players, [])),
    "no blocks": lambda: log("A,rush,2,2", "B,block,pow,"),
    "long names": lambda: bb3.xml(
        play(1, coaches=("W" * 150, "龍のコーチ" * 12), teams=("فريق " * 30, "X" * 200))
    ),
}


@pytest.mark.parametrize("case", [*ODD_MATCHES, pytest.param("real", marks=needs_shared)])
def test_no_sideways_scroll_at_380_px(report, case):
    page = report(
        ODD_MATCHES[case]() if case in ODD_MATCHES else REAL / "bb3" / "bb3-4.bbr", width=380
    )
    for tab in tabs_of(page):
        page.click(f"#tab-{tab}")
        expect(page.locator(f"#{tab} .plot:not(.js-plotly-plot)")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, tab
        assert not re.search(r"\b(nan|NaN|undefined)\b", page.inner_text("body"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(report, scheme):
    page = report(color_scheme=scheme)
    ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
    channels = [int(channel) for channel in re.findall(r"\d+", ground)]
    assert max(channels) < 64 if scheme == "dark" else min(channels) > 192
    page.click("#method summary")
    for tab in TABS:
        page.click(f"#tab-{tab}")
        if tab == "actions":
            page.click("#kind-filters [data-kind=dodge]")
        found = Axe().run(page).response["violations"]
        assert [
            (v["id"], v["nodes"][0]["html"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ] == []


def test_it_prints_every_tab_with_its_plots(report):
    page = report()
    page.emulate_media(media="print")
    assert page.pdf().startswith(b"%PDF")
    expect(page.locator("[role=tabpanel]:visible")).to_have_count(len(TABS))
    expect(page.locator(".js-plotly-plot")).to_have_count(3)


def test_plots_are_valid_plotly():
    page = luckstats.render_report(sample_analysis()).decode()
    found = re.findall(r'<script type="application/json">({"data".*?)</script>', page)
    assert len(found) == 3
    for text in found:
        plot = json.loads(re.sub(r"var\(--[\w-]+\)", "#000000", text))
        assert plotly.graph_objects.Figure(plot["data"], plot["layout"]).data


def test_a_replay_that_stops_early_says_so():
    game = play(1)
    short = luckstats.read(bb3.xml(replace(game, events=game.events[: len(game.events) // 3])))
    page = luckstats.render_report(luckstats.score(short)).decode()
    assert f"last roll on turn {max(roll.turn for roll in short.rolls)}" in page
    assert "The replay stops before the end." in page
    assert b"last roll on turn" not in luckstats.render_report(sample_analysis())
