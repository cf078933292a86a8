// Shows figures that are already worked out; it computes none.
"use strict";
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  // Bell curves: a panel shows what is pointed at, and otherwise its filter or its whole.
  function show(panel, source) {
    const readout = panel.querySelector(".readout");
    const probe = source ? JSON.parse(source.dataset.probe) : panel.resting;
    const [title, headline, direction, detail, at] = probe;
    for (const [name, text] of Object.entries({ title, headline, direction, detail })) {
      readout.querySelector(`.${name}`).textContent = text;
    }
    const bell = readout.querySelector(".bell");
    bell.classList.toggle("empty", at === null);
    bell.style.setProperty("--at", `${at ?? 50}%`);
    for (const button of all("button[data-probe]", panel)) {
      button.classList.toggle("shown", button === source);
    }
  }

  for (const panel of all(".panel")) {
    panel.whole = panel.resting = JSON.parse(panel.querySelector(".readout").dataset.probe);
    for (const button of all("button[data-probe]", panel)) {
      const target = button.closest("tr") ?? button;
      for (const type of ["mouseenter", "focusin", "click"]) {
        target.addEventListener(type, () => show(panel, button));
      }
      for (const type of ["mouseleave", "focusout"]) {
        target.addEventListener(type, () => button.matches(".shown") && show(panel));
      }
    }
  }

  const filters = all("#kind-filters button");
  for (const filter of filters) {
    filter.addEventListener("click", () => {
      const chosen = filter.getAttribute("aria-pressed") === "true" ? filters[0] : filter;
      const wanted = chosen.dataset.kind;
      for (const other of filters) other.setAttribute("aria-pressed", other === chosen);
      for (const panel of all("#actions .panel")) {
        const none = [chosen.textContent, "No dice", "", "None were thrown.", null];
        panel.resting = wanted ? none : panel.whole;
        for (const kind of all(".kind", panel)) {
          const match = kind.dataset.kind === wanted;
          kind.classList.toggle("dimmed", Boolean(wanted) && !match);
          if (match) panel.resting = JSON.parse(kind.querySelector(".heading").dataset.probe);
        }
        show(panel);
      }
    });
  }

  // Plots are drawn when they can be seen, since plotly needs their width.
  const plots = new Map(all(".plot").map((plot) => [plot, plot.firstElementChild.textContent]));

  function draw(plot, width = plot.clientWidth) {
    if (!width) return;
    const style = getComputedStyle(plot);
    const colour = (key, value) => {
      const variable = /colou?r$/.test(key) && /^var\((--[\w-]+)\)$/.exec(value);
      return variable ? style.getPropertyValue(variable[1]).trim() : value;
    };
    const figure = JSON.parse(plots.get(plot), colour);
    const first = !plot.data;
    if (figure.nodes && width < 440) figure.data[0].textfont.size = 9;
    Plotly.react(plot, figure.data, { ...figure.layout, width }, { displayModeBar: false });
    if (first && figure.nodes) followSankey(plot, figure.nodes);
    if (first && figure.steps) followSlider(plot, figure.steps);
  }

  function followSankey(plot, nodes) {
    const panel = plot.closest(".panel");
    const point = ({ points: [part] }) => {
      const node = nodes[(part.target ?? part).pointNumber];
      show(panel, panel.querySelector(`[data-node="${node}"]`));
    };
    plot.on("plotly_hover", point);
    plot.on("plotly_click", point);
    plot.on("plotly_unhover", () => show(panel));
  }

  function followSlider(plot, steps) {
    const slider = plot.parentElement.querySelector("input");
    const output = plot.parentElement.querySelector("output");
    const point = () => {
      const [curveNumber, pointNumber, text] = steps[slider.value];
      output.textContent = text;
      slider.setAttribute("aria-valuetext", text);
      Plotly.Fx.hover(plot, [{ curveNumber, pointNumber }]);
    };
    slider.addEventListener("input", point);
    slider.addEventListener("focus", point);
    slider.addEventListener("blur", () => Plotly.Fx.unhover(plot));
    plot.on("plotly_click", ({ points: [{ curveNumber, pointNumber }] }) => {
      slider.value = steps.findIndex(([curve, at]) => curve === curveNumber && at === pointNumber);
      point();
    });
  }

  const drawAll = () => plots.forEach((_, plot) => draw(plot));
  const resized = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.clientWidth !== target.layout?.width) requestAnimationFrame(() => draw(target));
    }
  });
  plots.forEach((_, plot) => resized.observe(plot));
  matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", drawAll);
  addEventListener("beforeprint", () => {
    for (const details of all("details")) details.open = true;
    plots.forEach((_, plot) => draw(plot, plot.closest(".sides:not(.stacked)") ? 310 : 640));
  });
  addEventListener("afterprint", drawAll);

  for (const list of all("[role=tablist]")) {
    const tabs = all("[role=tab]", list);
    const select = (chosen) => {
      for (const tab of tabs) {
        tab.setAttribute("aria-selected", tab === chosen);
        tab.tabIndex = tab === chosen ? 0 : -1;
        document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
      }
    };
    tabs.forEach((tab, index) => {
      tab.addEventListener("click", () => select(tab));
      tab.addEventListener("keydown", (event) => {
        const to = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
        if (to === undefined) return;
        event.preventDefault();
        const next = tabs.at(to % tabs.length);
        select(next);
        next.focus();
      });
    });
    select(tabs.find((tab) => tab.id === `tab-${location.hash.slice(1)}`) ?? tabs[0]);
  }

  const order = new Intl.Collator(undefined, { numeric: true });
  for (const heading of all(".sortable thead th")) {
    heading.addEventListener("click", () => {
      const table = heading.closest("table");
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of all("th", table.tHead)) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const value = (row) => {
        const cell = row.cells[heading.cellIndex];
        return cell.dataset.sort ?? cell.textContent.replaceAll(",", "");
      };
      const compare = (a, b) => (Number.isNaN(a - b) ? order.compare(a, b) : a - b);
      const rows = [...table.tBodies[0].rows].sort((a, b) => sign * compare(value(a), value(b)));
      table.tBodies[0].append(...rows);
    });
  }

  const rollFilters = document.getElementById("roll-filters");
  rollFilters?.addEventListener("input", () => {
    const [side, kind, text] = all("[name]", rollFilters).map((field) => field.value);
    const rows = all("#roll-list tbody tr");
    for (const row of rows) {
      const words = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      const wanted = ["", row.dataset.side].includes(side) && ["", row.dataset.kind].includes(kind);
      row.hidden = !(wanted && words.includes(text.trim().toLowerCase()));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    rollFilters.querySelector("output").textContent = `${shown} of ${rows.length} rolls`;
  });

  const copy = document.getElementById("copy");
  copy?.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(copy.dataset.text);
      copy.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(document.getElementById("verdict"));
      copy.textContent = "Selected: now copy it";
    }
  });
})();
