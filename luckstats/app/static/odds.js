// The odds of a play. A tap only edits the play's text; Python reads it, and says what to draw.
"use strict";

(() => {
  const [section, input, edition] = ["#odds", "#play", "#odds-edition"].map(element);
  const all = (selector) => [...section.querySelectorAll(selector)];
  const onTap = (selector, action) => all(selector).forEach((button) => button.addEventListener("click", () => action(button)));
  const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
  const press = (button, pressed) => button.setAttribute("aria-pressed", pressed);
  const pressOnly = (chosen) => [...chosen.parentNode.children].forEach((button) => press(button, button === chosen));
  const earlier = []; // the text before each tap, for Undo
  let from = views.START;
  let asking = false;

  const question = () => ({
    play: input.value,
    rerolls: Number(element("#odds-rerolls [aria-pressed=true]").textContent),
    edition: edition.value,
  });

  // One question at a time, and only the answer to the latest is drawn.
  async function refresh() {
    const { skills } = lastPlayer();
    for (const button of all("[data-skill]")) press(button, skills.includes(button.dataset.skill));
    if (asking) return;
    section.setAttribute("aria-busy", (asking = true));
    let asked, answer;
    do {
      asked = question();
      answer = asked.play.trim() && (await engine.odds(asked).catch((error) => ({ slip: error.message, marked: [] })));
    } while (JSON.stringify(asked) !== JSON.stringify(question()));
    draw(answer);
    section.setAttribute("aria-busy", (asking = false));
  }

  function draw(answer) {
    const [top, details] = !answer ? [[], []] : answer.slip ? slipParts(answer) : oddsParts(answer);
    element("#odds-chance").replaceChildren(...top);
    element("#odds-details").replaceChildren(...details);
    element("#odds-help").hidden = Boolean(answer);
  }

  function slipParts({ slip, marked: [before, wrong, after] }) {
    const marked = wrong ? [make("p", {}, before, make("mark", {}, wrong), after)] : [];
    return [[make("span", { className: "caution" }, slip)], marked];
  }

  function oddsParts({ chance, given, rows, comparisons, notes }) {
    const cells = (row) => (row[1] ? row.map((text) => make("td", {}, text)) : [make("td", { colSpan: 3 }, row[0])]);
    const head = make("tr", {}, ...settings.oddsHeadings.map((text) => make("th", {}, text)));
    const table = make("table", {}, head, ...rows.map((row) => make("tr", {}, ...cells(row))));
    const lines = (texts, className) => texts.map((text) => make("p", { className }, text));
    return [[make("b", {}, chance), ` ${given}`], [...lines(notes, "caution"), table, ...lines(comparisons, "note")]];
  }

  function setText(text) {
    input.value = text;
    input.scrollLeft = input.scrollWidth;
    refresh();
  }

  function edit(text) {
    if (text !== input.value) earlier.push(input.value);
    setText(text);
  }

  function lastPlayer() {
    const [, others = "", skills = "", steps] = input.value.match(/^(.*;)?\s*(?:\[([^\]]*)\])?\s*(.*)$/s);
    return { others, steps, skills: skills.toLowerCase().split(",").map((skill) => skill.trim()).filter(Boolean) };
  }

  function toggleSkill({ dataset: { skill } }) {
    const { others, skills, steps } = lastPlayer();
    const withoutValue = (name) => name.replace(/[^a-z]/g, ""); // one Loner takes another's place
    const kept = skills.filter((name) => withoutValue(name) !== withoutValue(skill));
    if (!skills.includes(skill)) kept.push(skill);
    edit([others, kept.length && `[${kept.join(", ")}]`, steps].filter(Boolean).join(" "));
  }

  function addStep(button) {
    const words = [...button.closest("[data-pad]").querySelectorAll("[data-word]")].filter(isPressed);
    let step = [button.dataset.step, ...words.map((word) => word.dataset.word)].join(" ");
    if (isPressed(element("#odds-blitz"))) step = step.replace("block", "blitz");
    for (const once of all("[data-word=tackle], #odds-blitz")) press(once, false);
    const text = input.value.trim();
    edit(text ? `${text}${/[,;\]]$/.test(text) ? " " : ", "}${step}` : step);
  }

  onTap("[data-step]", addStep);
  onTap("[data-skill]", toggleSkill);
  onTap("[data-word], #odds-blitz", (button) => press(button, !isPressed(button)));
  onTap("[data-opens]", (button) => {
    pressOnly(button);
    for (const pad of all("[data-pad]")) pad.hidden = pad.dataset.pad !== button.dataset.opens;
  });
  onTap("#odds-rerolls button", (button) => {
    pressOnly(button);
    refresh();
  });
  onTap("#next-player", () => lastPlayer().steps && edit(input.value.replace(/[,\s]*$/, ";")));
  onTap("#clear-play", () => edit(""));
  // What was typed has no taps to take back, so it goes a step at a time.
  onTap("#undo-step", () => setText(earlier.pop() ?? input.value.replace(/[,;]?[^,;\]]*$|\[[^\]]*\]\s*$/, "")));
  onTap("#leave-odds", () => views.show(from));
  edition.addEventListener("change", refresh);
  input.addEventListener("input", () => {
    earlier.length = 0;
    refresh();
  });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && input.blur()); // puts a phone's keyboard away

  views.renderers.odds = refresh;
  for (const button of document.querySelectorAll(".open-odds")) {
    button.addEventListener("click", () => {
      from = views.current();
      const rules = from.game && gameStorage.read(from.game)?.book.rules; // of the game being logged
      if (rules) edition.value = rules;
      views.show({ kind: "odds" });
    });
  }
})();
