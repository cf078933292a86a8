// Draws the screen that Python describes. A button's `data-tap` is all that it does.
"use strict";

const pad = (() => {
  function button({ label, hint, tap, pressed, disabled = false, side = "" }) {
    const made = make("button", { type: "button", disabled, className: side }, label, hint && " ", hint && make("small", {}, hint));
    made.classList.toggle("long", /\S{14}/.test(label));
    made.dataset.tap = JSON.stringify(tap);
    if (pressed !== undefined) made.setAttribute("aria-pressed", pressed);
    return made;
  }

  function grid(children, across) {
    const made = make("div", { className: "grid" }, ...children);
    made.style.setProperty("--across", across);
    return made;
  }

  function row({ number, tap, side, who, what, dice, result, current }) {
    const part = (className, text, tag = "span") => text && make(tag, { className }, `${text} `);
    const roll = make("span", { className: "what" }, part("who", who && `${who} ·`), dice ? `${what}: ` : `${what} `, part("dice", dice, "b"));
    const made = button({ tap, side });
    if (current) made.setAttribute("aria-current", true);
    made.append(part("number", number), roll, part("result", result, "b"));
    return make("li", {}, made);
  }

  function field({ label, buttons, typed }) {
    const controls = buttons.map(button);
    if (typed) {
      const input = make("input", { type: "text", name: typed.name, value: typed.value, autocomplete: "off", enterKeyHint: "done" });
      input.placeholder = buttons.length ? "…" : `as ${typed.example}`;
      input.setAttribute("aria-label", `${label}, typed as ${typed.example}`);
      controls.push(input);
    }
    const group = grid(controls, controls.length > 8 ? 6 : controls.length);
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", label);
    return make("div", {}, make("span", { className: "note" }, label), group);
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
    mend(element(selector), children(data));
  }

  // Changes what is there into what is wanted, keeping every button and input that is in both.
  function mend(parent, wanted) {
    wanted.forEach((fresh, index) => {
      const old = parent.childNodes[index];
      if (!old) return parent.append(fresh);
      const alike = old.nodeName === fresh.nodeName && old.attributes && old.name === fresh.name;
      if (!alike) return old.isEqualNode(fresh) || old.replaceWith(fresh);
      for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
      if (old.nodeName === "INPUT" && old !== document.activeElement) old.value = fresh.value;
      mend(old, [...fresh.childNodes]);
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
    mend(element("#prompt"), [make("b", {}, screen.prompt), ...buttons(switches)]);
    mend(element("#fields"), fields.map(field));
    element("#fields").classList.toggle("typed", fields.length > 2 && fields.every((each) => !each.buttons.length));
    element("#problem").textContent = screen.problem;
    element("#undo").disabled = !screen.can_undo;
    for (const [index, input] of document.querySelectorAll("#more input").entries()) {
      if (input !== document.activeElement) input.value = screen.coaches[index] ?? "";
    }
    const last = screen.recent.at(-1);
    const said = last ? `${last.who} ${last.what} ${last.dice} ${last.result}` : "";
    if (element("#said").textContent !== said) element("#said").textContent = said;
  }

  return { draw };
})();
