// What only a match's page does. `all` and `view` are page.js's.
"use strict";
(() => {
  // Back returns to the link that was followed, so that the keys go on from there.
  const followedFrom = new Map();
  addEventListener("hashchange", () => {
    const link = followedFrom.get(location.hash);
    followedFrom.delete(location.hash);
    link?.focus();
  });

  for (const link of all("a[data-view]")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      followedFrom.set(location.hash, link);
      view.go(link.getAttribute("href"), { backable: true });
      const tab = document.querySelector("[role=tab][aria-selected=true]");
      tab.focus({ preventScroll: true });
      tab.scrollIntoView();
      all("#roll-list .marked")[0]?.scrollIntoView({ block: "center" });
    });
  }

  const timeline = document.getElementById("timeline");
  if (timeline) {
    const [chart, cursor, slider, output] = [".chart", ".cursor", "input", "output"].map((part) =>
      timeline.querySelector(part),
    );
    const turns = JSON.parse(slider.dataset.turns);
    const addresses = JSON.parse(slider.dataset.addresses);
    const watch = timeline.querySelector(".reading a");
    const show = () => {
      watch.setAttribute("href", addresses[slider.value]);
      cursor.hidden = false;
      cursor.style.setProperty("--x", slider.value);
      output.textContent = turns[slider.value];
      slider.setAttribute("aria-valuetext", turns[slider.value]);
    };
    for (const type of ["input", "focus"]) slider.addEventListener(type, show);
    slider.addEventListener("keydown", ({ key }) => key === "Enter" && watch.click());

    // A mouse reads by pointing, so its click opens the turn. A finger reads by tapping.
    let byMouse = false;
    const pointAt = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      slider.value = Math.floor(((clientX - left) / width) * turns.length);
      timeline.classList.toggle("tapped", !byMouse);
      show();
    };
    for (const type of ["pointermove", "pointerdown"]) {
      chart.addEventListener(type, ({ pointerType }) => (byMouse = pointerType === "mouse"));
    }
    // Not on pointerdown: the text would come up under the finger, and its link take the tap.
    chart.addEventListener("pointermove", pointAt);
    chart.addEventListener("click", (event) => {
      pointAt(event);
      if (byMouse) watch.click();
    });
  }

  // "Turn 1" must not find turn 12, nor "#1" player #13.
  function contains(text, sought) {
    const literal = sought.trim().replace(/[^\w ]/g, "\\$&");
    return new RegExp(literal.replace(/^\d/, "(?:^|\\D)$&").replace(/\d$/, "$&(?!\\d)"), "i").test(text);
  }

  const filters = document.getElementById("roll-filters");
  const fields = all("[name]", filters);
  const rows = all("#roll-list tbody tr");
  filters.addEventListener("input", () => {
    const chosen = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
    view.change("rolls", { ...chosen, marked: "", only: "" });
  });
  const showAll = document.createElement("button");
  Object.assign(showAll, { type: "button", className: "chip", textContent: "Show the others too" });
  showAll.addEventListener("click", () => view.change("rolls", { only: "" }));
  view.follow((_, options) => {
    for (const field of fields) {
      const wanted = options.get(field.name) ?? "";
      if (field.value !== wanted) field.value = wanted;
      if (field.selectedIndex < 0) field.value = "";
    }
    const marked = options.get("marked")?.split("-") ?? [];
    const onlyMarked = options.get("only") === "marked";
    if (onlyMarked) filters.append(showAll);
    else showAll.remove();
    const fits = (row, { name, value }) =>
      name === "text"
        ? contains([...row.cells].map((cell) => cell.textContent).join(" "), value)
        : row.dataset[name] === value;
    rows.forEach((row, index) => {
      const isMarked = marked.includes(String(index));
      const isWanted = fields.every((field) => !field.value || fits(row, field));
      row.hidden = !isWanted || (onlyMarked && !isMarked);
      row.classList.toggle("marked", isMarked && !onlyMarked);
    });
    const shown = rows.filter((row) => !row.hidden).length;
    filters.querySelector("output").textContent = `${shown} of ${rows.length} rolls`;
  });

  const copy = document.getElementById("copy");
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(copy.dataset.text);
      copy.textContent = "Copied";
    } catch {
      const text = Object.assign(document.createElement("p"), { className: "note" });
      text.textContent = copy.dataset.text;
      copy.nextElementSibling?.remove();
      copy.after(text);
      getSelection().selectAllChildren(text);
      copy.textContent = "Selected: now copy it";
    }
  });
})();
