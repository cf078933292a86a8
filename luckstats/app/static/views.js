// What the page shows: the start, a list of matches, or a report. Back and Forward move among them.
"use strict";

const views = (() => {
  const MAX_VISITED = 12; // a report holds 5 MB
  const START = { kind: "start" };
  const visited = new Map();
  const renderers = { start() {}, list: drawList, report: drawReport };
  const listeners = [];
  let current = START;
  let frameAddress = "";

  // A new frame each time: changing one's address would add to the history.
  function drawReport({ report, from }) {
    element("#name").textContent = report.name;
    element("#verdict").textContent = report.summary;
    element("#saved").textContent = "";
    element("#back").textContent = `← ${from?.label ?? "Start"}`;
    const page = new Blob([report.page, `<script>${settings.frameScript}<\/script>`], { type: "text/html" });
    frameAddress = URL.createObjectURL(page);
    const frame = make("iframe", { title: "The report", allow: "clipboard-write *", src: frameAddress });
    frame.sandbox = "allow-scripts allow-popups allow-popups-to-escape-sandbox";
    element("#frame").append(frame);
  }

  function drawList({ matches, seasons, open }) {
    const unread = matches.filter((match) => match.error && !match.needs_die).length;
    element("#list-title").textContent = `${matches.length} files${unread ? `, of which ${unread} could not be read` : ""}`;
    element("#matches").replaceChildren(...matches.map((match) => matchItem(match, open)));
    const none = make("p", { className: "note" }, "There is no season to show, since these are not mostly one coach's matches.");
    const cards = seasons.map((season) => seasonCard(season, (row) => open(matches[row])));
    none.hidden = matches.some((match) => match.needs_die);
    element("#seasons").replaceChildren(...(cards.length ? cards : [none]));
  }

  function matchItem(match, open) {
    if (match.error) return make("li", { className: "unread", tabIndex: 0 }, match.error);
    const title = make("button", { type: "button", onclick: () => open(match) }, match.title);
    const detail = [match.coaches, match.name, match.note].filter(Boolean).join(" · ");
    return make("li", {}, title, make("span", {}, match.summary), make("small", {}, detail));
  }

  function seasonCard({ heading: lead, title, unusual, worth, headings, figures, caution, habits }, openRow) {
    const heading = (text) => make("th", {}, text);
    const row = ([name, ...cells]) => make("tr", {}, heading(name), ...cells.map((text) => make("td", {}, text)));
    const head = make("thead", {}, make("tr", {}, ...headings.map(heading)));
    const table = make("table", {}, head, make("tbody", {}, ...figures.map(row)));
    const note = make("p", { className: "note" }, caution);
    const answers = make("p", {}, `${unusual} ${worth}`.trim());
    return make("div", { className: "card season" }, make("h2", {}, `${lead}: ${title}`), answers, table, note, ...habitParts(habits, openRow));
  }

  function habitParts(habits, openRow) {
    if (!habits) return [];
    const share = ({ rate, cases }) => make("td", {}, rate, make("small", {}, cases));
    const row = (own) => {
      const name = make("th", { scope: "row" }, own.habit, make("small", {}, own.out_of));
      if (own.example !== null) name.append(make("button", { type: "button", onclick: () => openRow(own.example) }, "Open a match with one"));
      const finding = make("td", {}, make(own.others.differs ? "b" : "span", {}, own.others.finding));
      return make("tr", {}, name, share(own), share(own.others), finding);
    };
    const headings = ["Habit", "This coach", "Their opponents", "Any difference?"].map((text) => make("th", {}, text));
    const table = make("table", { className: "habits" }, make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...habits.rows.map(row)));
    return [make("h3", {}, "Habits"), make("p", { className: "note" }, habits.note), table];
  }

  function draw(view) {
    current = view;
    element("#frame").replaceChildren();
    URL.revokeObjectURL(frameAddress);
    document.body.dataset.view = view.kind;
    for (const part of document.querySelectorAll("[data-views]")) {
      part.hidden = !part.dataset.views.split(" ").includes(view.kind);
    }
    renderers[view.kind](view);
    for (const listener of listeners) listener(view);
    scrollTo(0, 0);
  }

  function show(view) {
    if (view === current) return;
    view.id ??= Math.random();
    visited.delete(view.id);
    visited.set(view.id, view);
    if (visited.size > MAX_VISITED) visited.delete(visited.keys().next().value);
    history.pushState(view.id, "");
    draw(view);
  }

  addEventListener("popstate", ({ state }) => {
    const view = visited.get(state) ?? START;
    if (view !== current) draw(view);
  });
  element("#back").addEventListener("click", () => show(current.from ?? START));
  element("#leave-list").addEventListener("click", () => show(START));
  draw(START);

  return { START, show, renderers, redraw: () => draw(current), current: () => current, onDraw: (listener) => listeners.push(listener) };
})();
