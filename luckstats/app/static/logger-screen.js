// Draws the screen that Python describes. A button's `data-tap` is all that it does.
"use strict";

const loggerScreen = (() => {
  function button({ label, hint, tap, pressed, disabled = false, side = "" }) {
    const node = make("button", { type: "button", disabled, className: side }, label, hint && " ", hint && make("small", {}, hint));
    node.classList.toggle("long", /\S{14}/.test(label));
    node.dataset.tap = JSON.stringify(tap);
    if (pressed !== undefined) node.setAttribute("aria-pressed", pressed);
    return node;
  }

  function grid(children, across) {
    const node = make("div", { className: "grid" }, ...children);
    node.style.setProperty("--across", across);
    return node;
  }

  function row({ number, tap, side, who, what, dice, result, current }) {
    const part = (className, text, tag = "span") => text && make(tag, { className }, `${text} `);
    const roll = make("span", { className: "what" }, part("who", who && `${who} ·`), dice ? `${what}: ` : `${what} `, part("dice", dice, "b"));
    const node = button({ tap, side });
    if (current) node.setAttribute("aria-current", true);
    node.append(part("number", number), roll, part("result", result, "b"));
    return make("li", {}, node);
  }

  function field({ label, buttons, typed }) {
    const controls = buttons.map(button);
    if (typed) {
      const input = make("input", { type: "text", name: typed.name, value: typed.value, autocomplete: "off", enterKeyHint: "done" });
      input.placeholder = buttons.length > 1 ? "…" : `as ${typed.example}`;
      input.setAttribute("aria-label", `${label}, typed as ${typed.example}`);
      controls.push(input);
    }
    const group = grid(controls, controls.length > 8 ? 6 : controls.length);
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", label);
    return make("div", {}, make("span", { className: "note" }, label), group);
  }

  function nameBox({ label, side, name }) {
    const input = make("input", { type: "text", value: name, maxLength: 40, autocomplete: "off", placeholder: "Nobody" });
    input.dataset.side = side;
    return make("label", {}, label, input);
  }

  function shortcuts(groups) {
    const more = make("button", { type: "button", id: "to-more" }, "More…");
    const lines = groups.map((group) => group.map(button));
    lines.at(-1).push(more);
    const across = Math.min(lines[0].length, lines.length > 1 ? 5 : 4);
    return lines.map((line) => grid(line, across));
  }

  // A part is left alone if it is the same, so that a finger already on a button keeps it.
  const drawn = new Map();
  function fill(selector, data, children) {
    const text = JSON.stringify(data);
    if (drawn.get(selector) === text) return;
    drawn.set(selector, text);
    patch(element(selector), children(data));
  }

  // Updates the DOM in place, so that buttons and inputs keep their focus and touches.
  function patch(parent, wanted) {
    wanted.forEach((next, index) => {
      const old = parent.childNodes[index];
      if (!old) return parent.append(next);
      const alike = old.nodeName === next.nodeName && old.attributes && old.name === next.name;
      if (!alike) return old.isEqualNode(next) || old.replaceWith(next);
      for (const { name } of [...old.attributes]) if (!next.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of next.attributes) old.setAttribute(name, value);
      if (old.nodeName === "INPUT" && old !== document.activeElement) old.value = next.value;
      patch(old, [...next.childNodes]);
    });
    while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  }

  function draw(screen, rows = screen.recent) {
    const buttons = (list) => list.map(button);
    const switches = screen.fields.filter((each) => !each.label).flatMap((each) => each.buttons);
    const fields = screen.fields.filter((each) => each.label);
    element("#heading").textContent = screen.heading;
    fill("#rows ol", rows, (list) => list.map(row));
    for (const name of ["offers", "sides", "keys", "kinds", "periods"]) fill(`#${name}`, screen[name], buttons);
    fill("#shortcuts", screen.shortcuts, shortcuts);
    patch(element("#prompt"), [make("b", {}, screen.prompt), ...buttons(switches)]);
    patch(element("#fields"), fields.map(field));
    element("#fields").classList.toggle("typed", fields.length > 2 && fields.every((each) => !each.buttons.length));
    element("#logger").classList.toggle("crowded", fields.length > 2 || screen.keys.length > 12);
    element("#problem").textContent = screen.problem;
    element("#undo").disabled = !screen.can_undo;
    patch(element("#names"), screen.coaches.map(nameBox));
    element("#period-choice").hidden = screen.periods.length < 2;
    element("#period-choice h3").textContent = screen.editing ? "This row's period" : "Period, for the rolls from here on";
    element("#keys").dataset.size = screen.keys.length > 24 ? "many" : screen.keys.length > 12 ? "more" : screen.keys.length > 6 ? "some" : "few";
    // A large table's names scroll sideways, following the thrower.
    const [sides, thrower] = [element("#sides"), element("#sides [aria-pressed=true]")];
    if (thrower) sides.scrollLeft = thrower.offsetLeft - (sides.clientWidth - thrower.offsetWidth) / 2;
    const last = screen.recent.at(-1);
    const announcement = last ? `${last.who} ${last.what} ${last.dice} ${last.result}` : "";
    if (element("#last-roll").textContent !== announcement) element("#last-roll").textContent = announcement;
  }

  return { draw };
})();
