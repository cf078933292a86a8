// A league site's own pages: the search box, everyone else's habits, and signs that a table scrolls.
"use strict";
(() => {
  const MOST_FOUND = 20;
  const box = document.getElementById("search");
  const list = document.getElementById("found");
  const status = box.nextElementSibling;
  const entries = [];
  let state = "not loaded";

  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  function load(path) {
    state = "loading";
    const script = document.createElement("script");
    script.src = box.dataset.root + path;
    script.onerror = () => {
      state = "failed";
      show();
    };
    document.body.append(script);
  }

  // Each file of the search list calls this, and names the next.
  window.luckstatsSearch = (rows, next) => {
    for (const [name, detail, path] of rows) {
      entries.push({ name, detail, path, key: plain(name), text: plain(`${name} ${detail}`) });
    }
    if (next) load(next);
    else state = "loaded";
    show();
  };

  function item({ name, detail, path }) {
    const row = document.createElement("li");
    const title = row.appendChild(document.createElement(path ? "a" : "span"));
    title.textContent = name;
    if (path) title.href = box.dataset.root + path;
    row.appendChild(document.createElement("small")).textContent = detail;
    return row;
  }

  function show() {
    const typed = plain(box.value).trim();
    if (typed && state === "not loaded") load("lists/search-1.js");
    const words = typed.split(/\s+/);
    const found = typed ? entries.filter(({ text }) => words.every((word) => text.includes(word))) : [];
    const closeness = ({ key, text }) => [key === typed, text.includes(typed), true].indexOf(true);
    found.sort((a, b) => closeness(a) - closeness(b));
    list.replaceChildren(...found.slice(0, MOST_FOUND).map(item));
    status.textContent = typed ? summary(found.length) : "";
  }

  function summary(count) {
    if (state === "failed") return "The site's search list could not be loaded.";
    if (state === "loading") return "Searching…";
    if (count > MOST_FOUND) return `The first ${MOST_FOUND} of ${count} found.`;
    return count ? `${count} found.` : "Nothing found.";
  }

  box.addEventListener("input", show);
  box.addEventListener("keydown", ({ key }) => key === "Enter" && list.querySelector("a")?.click());
  addEventListener("pageshow", show);

  // The script of habits that a coach's page names calls this, with those of several coaches.
  window.luckstatsHabits = (coaches) => {
    const section = document.getElementById("habits");
    const rows = new Map(coaches).get(section.dataset.coach) ?? {};
    for (const row of section.querySelectorAll("[data-habit]")) {
      const [rate, cases, finding, differs] = rows[row.dataset.habit] ?? [];
      const [, , others, answer] = row.cells;
      others.textContent = rate;
      others.appendChild(document.createElement("small")).textContent = cases;
      answer.appendChild(document.createElement(differs ? "b" : "span")).textContent = finding;
    }
  };

  for (const frame of document.querySelectorAll(".frame")) {
    const scroller = frame.querySelector(".scroll");
    const mark = () => {
      const hidden = scroller.scrollWidth - scroller.clientWidth;
      frame.querySelector(".hint").hidden = hidden < 2;
      frame.classList.toggle("cut", hidden - scroller.scrollLeft >= 2);
    };
    scroller.addEventListener("scroll", mark, { passive: true });
    new ResizeObserver(() => requestAnimationFrame(mark)).observe(scroller);
  }

  // The address keeps the kind of roll that is open, so that it can be shared.
  for (const kind of document.querySelectorAll(".sort")) {
    if (`#${kind.id}` === decodeURIComponent(location.hash)) kind.open = true;
    kind.addEventListener("toggle", () => kind.open && history.replaceState(null, "", `#${kind.id}`));
  }
})();
