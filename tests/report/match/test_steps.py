"""The step-through, in a real browser, against the model."""

import json
import re
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from playwright.sync_api import expect

import luckstats
from luckstats.games.blood_bowl.explanations import explain
from luckstats.model import Activation, Kickoff, Move, Touchdown, Turn
from luckstats.report.match.steps import address
from tests.support.helpers import (
    ROOT,
    log,
    needs_shared,
    real,
    sample_match,
)
from tests.support.page import tabs_of

# Squares are measured on the screen, against the drawn field.
WALK = """() => {
  const root = document.getElementById("steps");
  const field = root.querySelector("[data-layer=field]");
  const seen = [];
  while (seen.at(-1)?.place !== "end" && seen.length < 2000) {
    const toField = field.getScreenCTM().inverse();
    const square = (element, { x, y } = { x: 0, y: 0 }) => {
      const at = new DOMPoint(x, y).matrixTransform(toField.multiply(element.getScreenCTM()));
      return [Math.round(at.x), Math.round(at.y)];
    };
    seen.push({
      place: root.dataset.place,
      pieces: all(".steps-piece").map((piece) => ({
        player: Number(piece.dataset.player),
        square: square(piece),
        number: piece.textContent,
        look: [...piece.classList],
      })),
      ball: all(".steps-ball").map((ball) => square(ball.parentElement))[0],
      paths: all(".steps-path").map((path) => [...path.points].map((point) => square(path, point))),
      rolls: all(".steps-throw").map((row) => ({
        index: Number(row.dataset.roll),
        faces: all("use", row).map((face) => face.getAttribute("href").slice(6)),
        text: row.textContent,
      })),
      score: root.querySelector("[data-show=score]").textContent,
      ending: root.querySelector(".ending")?.textContent ?? "",
    });
    root.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  }
  return JSON.stringify(seen);
}"""


def walk(report, match, **how):
    page = report(match, "review", reduced_motion="reduce", **how)
    return {step["place"]: step for step in json.loads(page.evaluate(WALK))}


def drawn(match, step):
    return {match.players[piece["player"]].id: tuple(piece["square"]) for piece in step["pieces"]}


def squares(position):
    return {piece.player: piece.square for piece in position.pieces if piece.square}


def check_position(match, step, position):
    assert drawn(match, step) == squares(position), step["place"]
    assert step.get("ball") == (position.ball and list(position.ball)), step["place"]
    for piece in step["pieces"]:
        player = match.players[piece["player"]]
        assert piece["number"] == str(player.number or "")
        assert {("home", "away")[player.side], position.piece(player.id).state} <= {*piece["look"]}


def activations(match):
    """Each with the events that follow it, and the event that ends it."""
    events = match.events
    starts = [at for at, e in enumerate(events) if isinstance(e, Activation | Turn | Kickoff)]
    for start, end in pairwise([*starts, len(events)]):
        if isinstance(events[start], Activation):
            yield events[start + 1 : end], events[end] if end < len(events) else None


def at(page, place):
    expect(page.locator("#steps")).to_have_attribute("data-place", place)


@needs_shared
@pytest.mark.parametrize(
    ("name", "width"), [("bb3/bb3-1.bbr", 1200), ("bb2/bb2-1.bbrz", 380), ("season/057.gz", 1200)]
)
def test_every_step_of_a_real_match_is_drawn_as_the_model_has_it(report, name, width):
    match = real(name)
    steps = walk(report, match, width=width)
    for number, turn in enumerate(match.turns):
        if not (step := steps[f"turn-{number}"])["rolls"] and not step["paths"]:
            check_position(match, step, turn.position)
    for number, (events, following) in enumerate(activations(match)):
        step = steps[f"activation-{number}"]
        if isinstance(following, Activation):
            check_position(match, step, following.position)
        moves = [e for e in events if isinstance(e, Move) and e.to and e.to != e.start]
        on_pitch = drawn(match, step)
        for player, square in {move.player: move.to for move in moves}.items():
            assert on_pitch.get(player, square) == square, step["place"]
        # An arrow stops short, so its last square is told by where the player ends up.
        assert {m.start for m in moves} <= {tuple(s) for path in step["paths"] for s in path[:-1]}
        scored = any(isinstance(event, Touchdown) for event in events)
        assert step["ending"].startswith("Touchdown") == scored
    rows = [row for step in steps.values() for row in step["rolls"]]
    assert [row["index"] for row in rows] == list(range(len(match.rolls)))
    for row, roll in zip(rows, match.rolls, strict=True):
        assert row["faces"] == [str(face) for face in roll.faces or roll.dice]
        assert roll.reroll or (explain(match, roll) or "").lower() in row["text"].lower()
    scores = [step["score"] for step in steps.values()]
    assert scores[-2] == scores[-1] == "\u2013".join(str(side.score) for side in match.sides)
    assert len(set(scores)) == len(match.touchdowns) + 1


def test_a_match_stored_without_moves_steps_by_turn_and_roll(report, tmp_path):
    shutil.copy(ROOT / "tests/stored/version-2/luckstats.db", tmp_path)
    match, _ = luckstats.read_archive(tmp_path)
    assert not match.activations
    steps = walk(report, match)
    assert {f"turn-{number}" for number in range(len(match.turns))} <= steps.keys()
    blocks = [roll for roll in match.rolls if roll.faces and not roll.reroll]
    assert blocks
    for roll in blocks:
        check_position(match, steps[f"roll-{roll.index}"], roll.position)


def test_a_log_has_no_step_through(report):
    rolls = log("A,dodge,4,3+", "B,rush,1,2+")
    page = report(rolls)
    assert "review" not in tabs_of(page)
    expect(page.locator("#roll-list a")).to_have_count(0)
    assert address(luckstats.read(rolls.encode()), roll=0) is None


def test_keys_step_and_the_address_keeps_the_place(report):
    page = report()
    entries = page.evaluate("history.length")
    page.click("#tab-review")
    for key, place in [
        ("ArrowLeft", "kickoff-0"),
        ("ArrowRight", "turn-0"),
        ("ArrowDown", "turn-1"),
        ("Shift+ArrowRight", "turn-2"),
        ("ArrowUp", "turn-1"),
        ("End", "end"),
        ("Home", "kickoff-0"),
        ("ArrowDown", "turn-0"),
        ("ArrowRight", "activation-0"),
    ]:
        page.keyboard.press(key)
        at(page, place)
    expect(page).to_have_url(re.compile(r"#review\?at=activation-0$"))
    assert page.evaluate("history.length") == entries
    page.reload()
    at(page, "activation-0")
    page.evaluate("location.hash = '#review?at=roll-99999'")
    at(page, "kickoff-0")

    page.click("#tab-rolls")
    page.locator("#roll-list a").nth(100).click()
    expect(page.locator("#steps .sought")).to_have_attribute("data-roll", "100")
    expect(page.locator(".steps-pitch")).to_be_in_viewport(ratio=0.99)
    page.go_back()
    expect(page.locator("#rolls")).to_be_visible()


def test_one_thumb_at_380_px(report):
    markup = "<img src=x></script>"
    players = tuple(replace(player, name=markup) for player in sample_match().players)
    page = report(
        replace(sample_match(), players=players), width=380, has_touch=True, is_mobile=True
    )
    page.tap("#tab-review")
    on = page.get_by_role("button", name="Next step")
    box = on.bounding_box()
    assert min(box["width"], box["height"]) >= 44
    for _ in range(4):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        assert on.bounding_box() == box
    at(page, "activation-2")
    expect(page.locator(".steps-pitch")).to_be_in_viewport(ratio=0.99)

    page.tap(".steps-piece.actor .disc")
    activation = sample_match().activations[2]
    piece = activation.position.piece(activation.player)
    card = page.locator(".steps-player")
    expect(card).to_contain_text(markup)
    expect(card).to_contain_text(f"MA {piece.movement} \u00b7 ST {piece.strength}")
    assert page.locator("img").count() == 0
    assert page.locator(".steps-piece .disc").first.bounding_box()["width"] >= 16

    page.tap(".steps-slider input")
    slider = page.locator(".steps-slider input")
    assert int(slider.input_value()) == pytest.approx(int(slider.get_attribute("max")) / 2, abs=3)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
