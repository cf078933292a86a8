// Shows figures that are already worked out; it computes none.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// The chosen tab and filters live in the address, as "#rolls?turn=7", so that it can be shared.
const view = (() => {
  const followers = [];
  let tab, options;

  // `jumped` tells a link or a typed address from a change of tab or filter.
  function take(address, jumped = true) {
    const [name, query] = address.slice(1).split("?");
    [tab, options] = [name, new URLSearchParams(query)];
    for (const follow of followers) follow(tab, options, { jumped });
  }

  function go(address, { backable = false, jumped = true } = {}) {
    try {
      history[backable && window === top ? "pushState" : "replaceState"](null, "", address);
    } catch {
      // A sandboxed frame may not change its address. The view still changes.
    }
    take(address, jumped);
  }

  take(location.hash);
  addEventListener("hashchange", () => take(location.hash));
  // After Back, the browser refills the form by itself, and later than this script runs.
  addEventListener("pageshow", () => setTimeout(() => followers.forEach((f) => f(tab, options, {}))));
  return {
    go,
    follow(follower) {
      followers.push(follower);
      follower(tab, options, { jumped: true });
    },
    change(name, changes = {}) {
      const changed = new URLSearchParams(options);
      for (const [key, value] of Object.entries(changes)) {
        if (value) changed.set(key, value);
        else changed.delete(key);
      }
      go(`#${name}?${changed}`.replace(/\?$/, ""), { jumped: false });
    },
  };
})();

(() => {
  // Bell curves: a panel shows what is pointed at, and otherwise its filter or its whole.
  function show(panel, source) {
    const readout = panel.querySelector(".readout");
    const tooltip = source ? JSON.parse(source.dataset.tooltip) : panel.resting;
    const [title, headline, direction, detail, at] = tooltip;
    for (const [name, text] of Object.entries({ title, headline, direction, detail })) {
      readout.querySelector(`.${name}`).textContent = text;
    }
    const bell = readout.querySelector(".bell");
    bell.classList.toggle("empty", at === null);
    bell.style.setProperty("--at", `${at ?? 50}%`);
    for (const button of all("button[data-tooltip]", panel)) {
      button.classList.toggle("shown", button === source);
    }
  }

  for (const panel of all(".panel")) {
    panel.whole = panel.resting = JSON.parse(panel.querySelector(".readout").dataset.tooltip);
    for (const button of all("button[data-tooltip]", panel)) {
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
      const pressed = filter.getAttribute("aria-pressed") === "true";
      view.change("actions", { action: pressed ? "" : filter.dataset.kind });
    });
  }
  view.follow((_, options) => {
    const chosen = filters.find(({ dataset }) => dataset.kind === options.get("action")) ?? filters[0];
    if (!chosen || chosen.getAttribute("aria-pressed") === "true") return;
    const wanted = chosen.dataset.kind;
    for (const other of filters) other.setAttribute("aria-pressed", other === chosen);
    for (const panel of all("#actions .panel")) {
      const none = [chosen.textContent, "No dice", "", "None were thrown.", null];
      panel.resting = wanted ? none : panel.whole;
      for (const kind of all(".kind", panel)) {
        const match = kind.dataset.kind === wanted;
        kind.classList.toggle("dimmed", Boolean(wanted) && !match);
        if (match) panel.resting = JSON.parse(kind.querySelector(".heading").dataset.tooltip);
      }
      show(panel);
    }
  });

  // Plots are drawn when they can be seen, since plotly needs their width.
  const plots = new Map(all(".plot").map((plot) => [plot, plot.firstElementChild.textContent]));

  // Starting plotly takes longer than all the rest of the page, and the first tab has no need of it.
  function startPlotly() {
    const source = document.getElementById("plotly");
    source?.replaceWith(Object.assign(document.createElement("script"), { text: source.text }));
  }

  function draw(plot, width = plot.clientWidth) {
    if (!width) return;
    startPlotly();
    const style = getComputedStyle(plot);
    const colour = (key, value) => {
      const variable = /colou?r$/.test(key) && /^var\((--[\w-]+)\)$/.exec(value);
      return variable ? style.getPropertyValue(variable[1]).trim() : value;
    };
    const figure = JSON.parse(plots.get(plot), colour);
    const first = !plot.data;
    if (figure.nodes) fitSankey(figure, width);
    if (figure.steps) thinOutTicks(figure, width);
    Plotly.react(plot, figure.data, { ...figure.layout, width }, { displayModeBar: false });
    if (first && figure.nodes) followSankey(plot, figure.nodes);
    if (first && figure.steps) followSlider(plot, figure.steps);
  }

  function fitSankey({ data: [trace], layout, touch }, width) {
    if (width < 440) trace.textfont.size = 10;
    if (matchMedia("screen and (pointer: coarse), screen and (max-width: 699px)").matches) {
      [trace.link.value, trace.node.y, layout.height] = [touch.value, touch.y, touch.height];
    }
  }

  // Turns with few rolls lie close together, so a label that would touch the last one is dropped.
  function thinOutTicks({ data, layout, layout: { xaxis } }, width) {
    const [labelWidth, periodWidth, margins] = [22, 56, 100];
    const perPixel = Math.max(...data.map(({ x }) => x.at(-1))) / (width - margins);
    const gap = labelWidth * perPixel;
    let lastPeriod = -Infinity;
    layout.annotations = layout.annotations.filter(({ x, y }) => {
      if (y <= 1) return true; // a touchdown, in the row beneath the periods
      if (x - lastPeriod < periodWidth * perPixel) return false;
      lastPeriod = x;
      return true;
    });
    let last = -Infinity;
    xaxis.ticktext = xaxis.ticktext.map((text, at) => {
      if (xaxis.tickvals[at] - last < gap) return " ";
      last = xaxis.tickvals[at];
      return text;
    });
  }

  function followSankey(plot, nodes) {
    const panel = plot.closest(".panel");
    const point = ({ points: [part] }) => {
      const node = nodes[(part.target ?? part).pointNumber];
      const band = part.target && panel.querySelector(`[data-link="${part.pointNumber}"]`);
      show(panel, band ?? panel.querySelector(`[data-node="${node}"]`));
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
      tab.addEventListener("click", () => view.change(tab.getAttribute("aria-controls")));
      tab.addEventListener("keydown", (event) => {
        const to = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
        if (to === undefined) return;
        event.preventDefault();
        const next = tabs.at(to % tabs.length);
        next.click();
        next.focus();
      });
    });
    select(tabs[0]);
    view.follow((name) => {
      const named = name ? tabs.find((tab) => tab.getAttribute("aria-controls") === name) : tabs[0];
      if (named) select(named);
    });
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
})();
