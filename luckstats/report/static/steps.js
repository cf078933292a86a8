// Draws the step-through from steps_data.py's data. `all` and `view` are page.js's.
"use strict";
(() => {
  const root = document.getElementById("steps");
  const one = (selector) => root.querySelector(selector);
  const [pitch, slider, chooser] = [".steps-pitch svg", "input", "select"].map(one);
  const [told, playerCard] = [".steps-told", ".steps-player"].map(one);
  const layer = (name) => one(`[data-layer=${name}]`);
  const SIDES = ["home", "away"];
  const upright = matchMedia("(max-width: 599px)");
  const still = matchMedia("(prefers-reduced-motion: reduce)");

  let match; // read when the tab is first opened
  let at = 0;
  let place = null; // as the address names it, which may be one roll of a step
  let addressTimer;

  // Strings among the children become text, never markup.
  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.filter(Boolean));
    return element;
  }
  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS(pitch.namespaceURI, tag), attributes, children);
  const classes = (...names) => ({ class: names.filter(Boolean).join(" ") });

  // Each step holds only its changes, so add them up once.
  function load() {
    match = JSON.parse(one("script").text);
    let now = { pieces: [] };
    for (const step of match.steps) {
      step.now = now = { ...now, ...step.set, pieces: [...now.pieces] };
      for (const [player, state, done, profile, ...square] of step.pieces ?? []) {
        now.pieces[player] = { player, state, done, profile, square: square.length ? square : null };
      }
    }
    slider.max = match.steps.length - 1;
    match.steps.forEach(({ now: { score }, place }, index) => {
      const before = match.steps[index - 1]?.now.score ?? score;
      const scorer = score.findIndex((touchdowns, side) => touchdowns > before[side]);
      if (scorer < 0 || place === "end") return;
      const style = `left:${(100 * index) / slider.max}%`;
      one(".steps-slider div").append(html("i", { class: SIDES[scorer], style }));
    });
    const listed = [...match.players.entries()].sort(([, a], [, b]) => a[1] - b[1]);
    for (const [player, [side, , name]] of listed) {
      if (now.pieces[player]) all("optgroup", chooser)[side].append(new Option(name, player));
    }
  }

  // The pitch

  const onScreen = ([x, y]) => (upright.matches ? [y, 25 - x] : [x, y]);
  const moveTo = (square) => ({ transform: `translate(${onScreen(square)})` });
  const pairs = (numbers) => numbers.flatMap((x, index) => (index % 2 ? [] : [[x, numbers[index + 1]]]));
  const onPitch = ({ pieces }) => pieces.filter((piece) => piece.square);

  // A font under a pixel high is misplaced, so text is set at a usual size and then scaled.
  const caption = (text, y = 0) => svg("g", { transform: `translate(0 ${y}) scale(.03)` }, svg("text", {}, text));

  function drawPitch(step) {
    const { now } = step;
    pitch.setAttribute("viewBox", upright.matches ? "-1 -1 16 27" : "-1 -1 27 16");
    layer("field").setAttribute("transform", upright.matches ? "matrix(0 -1 1 0 0 25)" : "scale(1)");
    layer("paths").replaceChildren(...(step.paths ?? []).flatMap(drawPath));
    const last = ({ player }) => player === now.carrier; // so that nobody hides the ball
    const pieces = onPitch(now).sort((a, b) => last(a) - last(b));
    layer("pieces").replaceChildren(...pieces.map((piece) => drawPiece(piece, step)));
    layer("marks").replaceChildren(...(step.marks ?? []).map(drawMark));
    if (now.ball && now.carrier === null) {
      const under = pieces.some(({ square }) => `${square}` === `${now.ball}`);
      layer("pieces").append(svg("g", moveTo(now.ball), drawBall(under)));
    }
  }

  function drawBall(atShoulder) {
    const transform = atShoulder ? "translate(.42 .4) scale(.72)" : "scale(1)";
    return svg("use", { href: "#ball", class: "steps-ball", transform });
  }

  function drawPiece({ player, state, done, square }, { actor, now }) {
    const [side, number] = match.players[player];
    const role = player === actor ? "actor" : done && "done";
    const chosen = chooser.value === String(player) && "chosen";
    const look = classes("steps-piece", SIDES[side], match.states[state][0], role, chosen);
    return svg(
      "g",
      { ...look, ...moveTo(square), "data-player": player },
      svg("circle", { class: "ring", r: 0.54 }),
      svg("circle", { class: "disc", r: 0.45 }),
      caption(String(number)),
      player === now.carrier && drawBall(true),
    );
  }

  function drawPath([how, side, ...numbers]) {
    const points = pairs(numbers).map(onScreen);
    const [[fromX, fromY], [toX, toY]] = points.slice(-2);
    // The arrow stops short of its square's middle, where a player would hide it.
    const short = Math.min(0.55 / Math.hypot(toX - fromX, toY - fromY), 0.6);
    const tip = [toX - (toX - fromX) * short, toY - (toY - fromY) * short];
    const line = svg("polyline", {
      ...classes("steps-path", SIDES[side], how),
      points: [...points.slice(0, -1), tip].join(" "),
    });
    if (how === "flight" || how === "bounce") return [line];
    const [cx, cy] = points[0];
    return [svg("circle", { ...classes("steps-start", SIDES[side]), cx, cy, r: 0.24 }), line];
  }

  function drawMark([kind, text, ...square]) {
    const mark = svg("g", { ...classes("steps-mark", kind), ...moveTo(square) });
    if (kind === "hit") {
      mark.append(svg("use", { href: "#burst", transform: "scale(.036) translate(-12 -12)" }));
    } else {
      const [width, y] = [0.2 + 0.3 * text.length, kind === "gone" ? 0 : -0.62];
      mark.append(svg("rect", { x: -width / 2, y: y - 0.26, width, height: 0.52, rx: 0.16 }));
      mark.append(caption(text, y));
    }
    return mark;
  }

  // Players slide from where they stood, and the one who acts follows their path.
  function animate(step, before) {
    const runs = (step.paths ?? []).filter(([how]) => how === "run");
    const run = runs.flatMap(([, , ...numbers]) => pairs(numbers));
    const duration = Math.min(160 + 60 * run.length, 650);
    for (const { player, square } of onPitch(step.now)) {
      const from = before.now.pieces[player]?.square;
      if (!from || `${from}` === `${square}`) continue;
      const acts = player === step.actor;
      const squares = acts && run.length ? [...run, square] : [from, square];
      const frames = squares.map(onScreen).map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
      const delay = acts || run.length < 3 ? 0 : duration * 0.7;
      one(`[data-player="${player}"]`).animate(frames, { duration: duration - delay, delay, fill: "backwards" });
    }
  }

  // The words

  function drawScore({ now }) {
    const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
    const playing = (side) => onPitch(now).filter(({ player }) => match.players[player][0] === side).length;
    const texts = {
      score: [now.score.join("–")],
      clock: [now.clock],
      team: now.rerolls.map((left, side) => `${count(left, "reroll")} · ${playing(side)} on`),
      chance: [`${now.chance}%`, `${100 - now.chance}%`],
    };
    for (const [name, each] of Object.entries(texts)) {
      all(`[data-show=${name}]`, root).forEach((element, index) => (element.textContent = each[index]));
    }
    one(".steps-chance").style.setProperty("--chance", `${now.chance}%`);
  }

  function drawLine(line) {
    if (typeof line === "string") return html("p", {}, line);
    const [roll, name, faces, picked, outcome, failed, detail] = line;
    const dice = faces.map((face, index) => {
      const look = classes("face", picked >= 0 && picked !== index && "unpicked");
      const label = String(face).replace("_", " ");
      return svg("svg", { ...look, role: "img", "aria-label": label }, svg("use", { href: `#face-${face}` }));
    });
    return html(
      "div",
      { ...classes("steps-throw", failed && "failed", place === `roll-${roll}` && "sought"), "data-roll": roll },
      html("span", {}, name),
      html("span", { class: "dice" }, ...dice),
      html("b", {}, outcome),
      detail && html("small", {}, detail),
    );
  }

  function drawTold({ title, side, summary, lines = [], ending }) {
    const parts = [
      html("h3", classes(SIDES[side]), title),
      html("p", { class: "summary" }, ending && html("b", { class: "ending" }, ending), " ", summary),
      ...lines.map(drawLine),
    ];
    told.replaceChildren(...parts.filter(Boolean));
    const sought = one(".sought");
    const bottom = (element) => element.getBoundingClientRect().bottom;
    told.scrollTop = 0;
    if (sought) told.scrollTop = bottom(sought) - bottom(told);
  }

  function drawPlayer({ now }) {
    const piece = chooser.value && now.pieces[chooser.value];
    playerCard.hidden = !piece;
    if (!piece) return;
    const [side, , name] = match.players[piece.player];
    const [characteristics, skills] = match.profiles[piece.profile];
    const state = [match.states[piece.state][1], piece.player === now.carrier && "has the ball"];
    playerCard.className = `steps-player ${SIDES[side]}`;
    playerCard.replaceChildren(
      html("b", {}, name, " ", html("small", {}, state.filter(Boolean).join(", "))),
      html("span", {}, characteristics),
      html("small", {}, skills || "No skills"),
    );
    const inTopHalf = piece.square && onScreen(piece.square)[1] < (upright.matches ? 13 : 7);
    playerCard.classList.toggle("low", Boolean(inTopHalf));
  }

  function draw() {
    const step = match.steps[at];
    for (const part of [drawPitch, drawScore, drawTold, drawPlayer]) part(step);
    root.dataset.place = step.place;
    slider.value = at;
    slider.setAttribute("aria-valuetext", `${step.now.clock}: ${step.title}`);
    for (const button of all("[data-move]", root)) {
      button.setAttribute("aria-disabled", MOVES[button.dataset.move]() === at);
    }
  }

  // Getting about

  const startsATurn = ({ place }) => /^(turn|kickoff|end)/.test(place);
  const MOVES = {
    first: () => 0,
    last: () => match.steps.length - 1,
    back: () => Math.max(at - 1, 0),
    on: () => Math.min(at + 1, MOVES.last()),
    "turn-back": () => Math.max(match.steps.findLastIndex((step, index) => index < at && startsATurn(step)), 0),
    "turn-on": () => Math.max(match.steps.findIndex((step, index) => index > at && startsATurn(step)), at),
  };

  function goTo(index) {
    if (index === at) return;
    const [step, before] = [match.steps[index], index === at + 1 && match.steps[at]];
    [at, place] = [index, step.place];
    draw();
    if (before && !startsATurn(step) && !still.matches) animate(step, before);
    keepPlace();
  }

  // Browsers ignore an address that changes too often, so wait for a pause.
  function keepPlace() {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => view.change("review", { at: place }), 150);
  }

  function indexOf(wanted) {
    const holdsRoll = (line) => typeof line !== "string" && `roll-${line[0]}` === wanted;
    return Math.max(match.steps.findIndex((step) => step.place === wanted || step.lines?.some(holdsRoll)), 0);
  }

  view.follow((tab, options, { jumped }) => {
    clearTimeout(addressTimer);
    if (tab !== "review") return;
    if (match && !jumped) {
      if (options.get("at") !== place) keepPlace();
      return;
    }
    if (!match) load();
    place = options.get("at");
    at = indexOf(place);
    draw();
    if (!jumped || !place) return;
    // After the link's own handler, which goes to the tabs.
    queueMicrotask(() => {
      root.focus({ preventScroll: true });
      root.scrollIntoView();
    });
  });

  const toPoints = document.getElementById("to-second-look");
  toPoints?.addEventListener("click", (event) => {
    event.preventDefault();
    const points = document.getElementById("second-look");
    points.focus({ preventScroll: true });
    points.scrollIntoView();
  });

  // After a click on the tab, the arrow keys should step, and not move to the next tab.
  document.getElementById("tab-review").addEventListener("click", ({ detail: clicks }) => {
    if (!clicks) return;
    root.focus({ preventScroll: true });
    root.scrollIntoView({ block: "nearest" });
    // On a phone the pitch fills the screen, and nothing else tells of the points below it.
    toPoints?.scrollIntoView({ block: "nearest" });
  });

  root.addEventListener("keydown", (event) => {
    if (event.target === chooser || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") choose("");
    const by = event.shiftKey ? "turn-" : "";
    const turns = event.target === told ? {} : { ArrowUp: "turn-back", ArrowDown: "turn-on" };
    const move = { ArrowLeft: `${by}back`, ArrowRight: `${by}on`, Home: "first", End: "last", ...turns }[event.key];
    if (!move) return;
    event.preventDefault();
    goTo(MOVES[move]());
  });
  for (const button of all("[data-move]", root)) {
    button.addEventListener("click", () => goTo(MOVES[button.dataset.move]()));
  }
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));

  function choose(player) {
    chooser.value = player;
    drawPitch(match.steps[at]);
    drawPlayer(match.steps[at]);
  }

  // A thumb is wider than a square, so the nearest player will do.
  pitch.addEventListener("click", ({ clientX, clientY }) => {
    const tap = new DOMPoint(clientX, clientY).matrixTransform(pitch.getScreenCTM().inverse());
    const distance = ({ square }) => Math.hypot(onScreen(square)[0] - tap.x, onScreen(square)[1] - tap.y);
    const [nearest] = onPitch(match.steps[at].now).sort((a, b) => distance(a) - distance(b));
    const player = nearest && distance(nearest) < 1.2 ? String(nearest.player) : "";
    choose(player === chooser.value ? "" : player);
  });
  playerCard.addEventListener("click", () => choose(""));
  chooser.addEventListener("change", () => choose(chooser.value));
  upright.addEventListener("change", () => match && draw());
})();
