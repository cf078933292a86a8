// The game that is open. A tap is stored first; Python then applies it, and says what to draw.
"use strict";

const logger = (() => {
  const OPEN_GAME = "luckstats.open";
  const section = element("#logger");
  const reportOffer = element("#report-offer");
  let id = null;
  let lastSeen = null; // of the open game, in case another tab deletes it
  let mode = "keypad"; // or "rows", "more" or "finished"
  let corrected = null; // the row of the full list to come back to
  let queue = Promise.resolve();
  let waiting = 0;

  const ask = (request, file) => engine.ask({ task: "log", request: JSON.stringify(request), file }, { name: "The logger" });

  // Always from storage, so that what another tab has added is built on and never overwritten.
  function entryOf(gameId) {
    const entry = gameStorage.read(gameId) ?? (gameId === id && gameStorage.storedText(gameId) === null ? lastSeen : null);
    if (!entry && gameStorage.storedText(gameId) === null) throw new Error("This game was deleted. Tap Games for the others.");
    if (!entry) throw new Error("This game is damaged, or was saved by a later release. Reload the page while you are online.");
    return gameId === id ? (lastSeen = entry) : entry;
  }

  // Python's answer for the game, once all of its taps are applied and stored.
  async function applyTaps(gameId, wanted) {
    for (;;) {
      const asked = entryOf(gameId);
      const answer = await ask({ book: asked.book, taps: asked.taps, ...wanted });
      const now = entryOf(gameId);
      if (now.revision !== asked.revision) continue;
      const taps = now.taps.slice(asked.taps.length);
      if (asked.taps.length) gameStorage.write(gameId, { ...now, book: answer.book, revision: now.revision + 1, taps });
      if (!taps.length) return answer;
    }
  }

  function enqueue(work) {
    waiting += 1;
    section.setAttribute("aria-busy", true);
    const done = queue.then(work).finally(() => {
      waiting -= 1;
      section.setAttribute("aria-busy", waiting > 0);
    });
    queue = done.catch(() => {});
    return done;
  }

  function showError(text) {
    Object.assign(element("#logger-error"), { hidden: !text, textContent: text });
  }

  let drawIsQueued = false;
  function redraw() {
    if (drawIsQueued) return;
    drawIsQueued = true;
    enqueue(async () => {
      drawIsQueued = false;
      const [drawing, wantsRows] = [id, mode === "rows"];
      const { screen, rows, problems } = await applyTaps(drawing, { rows: wantsRows });
      if (drawing !== id) return;
      if (corrected !== null && !wantsRows && !screen.editing) return show("rows", corrected);
      loggerScreen.draw(screen, rows);
      showError(problems ? `Tap its row to correct this: ${problems}` : "");
      section.classList.add("ready");
      showPanels();
      if (!wantsRows) element("#rows").scrollTop = 0;
      else if (corrected !== null) {
        element("#rows ol").children[corrected]?.scrollIntoView({ block: "center" });
        corrected = null;
      }
    }).catch((error) => showError(error.message));
  }

  function showPanels() {
    const ready = section.classList.contains("ready");
    element("#keypad").hidden = !ready || mode !== "keypad";
    element("#rows").style.visibility = ready ? "" : "hidden";
    element("#rows").hidden = mode === "more" || mode === "finished";
    element("#finished").hidden = mode !== "finished";
    element("#rows-hint").hidden = mode !== "rows";
    element("#more").hidden = mode !== "more";
    element("#to-rows").textContent = mode === "keypad" ? "Rows" : "Back";
    if (mode === "finished") showCopyStatus(element("#finished"));
  }

  // Says in `panel` whether the open game has an exported copy.
  function showCopyStatus(panel) {
    const game = gameStorage.get(id);
    const { sentence, isExported } = game ? gameCopies.status(game) : { sentence: "This game was deleted.", isExported: false };
    panel.querySelector(".copy-status").textContent = sentence;
    panel.querySelector(".export-game").classList.toggle("main", !isExported);
    panel.classList.toggle("exported", isExported);
  }

  // The logger sees neither turns nor a clock, so only the coach can say that a game is over.
  async function finish() {
    const finishing = id;
    show("finished");
    await enqueue(() => applyTaps(finishing, {}));
    const game = gameStorage.get(finishing);
    if (game && mode === "finished") gameStorage.addNotes(finishing, { finished: gameCopies.fingerprint(game) });
  }

  function carryOn() {
    gameStorage.addNotes(id, { finished: "" });
    show("keypad");
  }

  function show(wanted, row = null) {
    [mode, corrected] = [wanted, row];
    showPanels();
    redraw();
  }

  function tap(name, value = "") {
    element("#error").hidden = true; // why the last report failed, which this tap may put right
    try {
      const entry = entryOf(id);
      gameStorage.write(id, (lastSeen = { ...entry, taps: [...entry.taps, [name, value]], changed: Date.now() }));
    } catch (error) {
      return showError(error.message);
    }
    if (name === "correct" && mode === "rows") [mode, corrected] = ["keypad", Number(value)];
    if (["kind", "period"].includes(name) && mode === "more") mode = "keypad";
    if (mode === "finished") mode = "keypad"; // Undo, whose effect must be seen
    redraw();
  }

  async function exportLog(gameId) {
    const { book, log, problems } = await enqueue(() => applyTaps(gameId, { log: true }));
    const game = gameStorage.get(gameId);
    const names = (book.sides.length <= 2 && book.sides.map((side) => side.coach).filter(Boolean).join(" v ")) || book.game;
    const name = `${names} ${book.facts.match_date?.slice(0, 10) ?? ""}`.trim().replace(/[\\/:*?"<>|]/g, "_");
    return { book, problems, game, file: new File([log], `${name}.csv`, { type: "text/csv" }) };
  }

  async function save(gameId) {
    const { file, game } = await exportLog(gameId);
    await gameCopies.exportFile(file, game && !gameCopies.hasOwnPack(game) ? [game] : []);
    if (gameId === id) for (const panel of [element("#finished"), reportOffer]) showCopyStatus(panel);
  }

  async function report() {
    const from = views.current();
    const { book, problems, file } = await exportLog(id);
    if (views.current() !== from) return;
    if (problems) return show("rows");
    uploads.runJob("the game", async (job) => {
      const files = book.pack ? [file, new File([book.pack], "pack.toml")] : [file];
      const { report } = await engine.score({ files, game: book.game }, { ...job, signal: undefined });
      job.signal.throwIfAborted();
      views.show({ kind: "report", report, from });
    });
  }

  // The id of the kept game that would export just as this one does, if there is one.
  async function findSame(book) {
    const { log } = await ask({ book, taps: [], log: true });
    const names = ({ game, sides }) => JSON.stringify([game, ...sides.map((side) => side.coach).sort()]);
    for (const { id: keptId, entry } of gameStorage.list()) {
      if (!entry || names(entry.book) !== names(book)) continue;
      const kept = await enqueue(() => applyTaps(keptId, { log: true })).catch(() => null);
      if (kept?.log === log) return keptId;
    }
    return null;
  }

  const open = (game) => views.show({ kind: "logger", label: "Back to the game", game });

  views.renderers.logger = (view) => {
    const isKept = gameStorage.read(view.game); // Back can lead to a game that was since deleted
    if (view.game !== id || !isKept) {
      [id, lastSeen] = [view.game, null];
      section.classList.remove("ready");
      element("#heading").textContent = isKept ? "Opening the game…" : "";
    }
    if (isKept) gameCopies.askForLastingStorage();
    show(isKept && gameCopies.isFinished(gameStorage.get(id)) ? "finished" : "keypad");
  };

  // Many coaches end a game by opening its report, so that offers the export too.
  element("#result .card").append(reportOffer);
  views.onDraw((view) => {
    reportOffer.hidden = view.kind !== "report" || view.from?.kind !== "logger" || view.from.game !== id;
    if (!reportOffer.hidden) showCopyStatus(reportOffer);
  });

  section.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.tap) tap(...JSON.parse(button.dataset.tap));
    else if (button?.id === "to-more") show("more");
  });
  section.addEventListener("input", ({ target }) => {
    if (target.name) tap(target.name, target.value);
  });
  section.addEventListener("change", ({ target }) => {
    if (target.dataset.side) tap("coach", `${target.dataset.side} ${target.value}`);
  });
  section.addEventListener("keydown", ({ target, key }) => key === "Enter" && target.matches("input") && target.blur());
  element("#undo").addEventListener("click", () => tap("undo"));
  element("#to-rows").addEventListener("click", () => show(mode === "keypad" ? "rows" : "keypad"));
  element("#carry-on").addEventListener("click", carryOn);
  element("#finish").addEventListener("click", () => finish().catch((error) => showError(error.message)));
  for (const button of document.querySelectorAll("#to-report, #finished-report")) {
    button.addEventListener("click", () => report().catch((error) => showError(error.message)));
  }
  for (const button of section.querySelectorAll(".export-game")) {
    button.addEventListener("click", () => save(id).catch((error) => showError(error.message)));
  }
  reportOffer.querySelector("button").addEventListener("click", () => save(id).catch((error) => uploads.fail(error.message)));
  // The tab that was tapped applies its own taps. This one draws what comes of them.
  gameStorage.onChangeElsewhere((changed) => {
    if (changed === id && views.current().kind === "logger" && !gameStorage.read(id)?.taps.length) redraw();
  });

  // A reload comes back to the game, in this tab only.
  try {
    const reloaded = sessionStorage.getItem(OPEN_GAME);
    views.onDraw((view) => {
      const game = view.kind === "logger" ? view.game : view.from?.kind === "logger" && view.from.game;
      try {
        sessionStorage.setItem(OPEN_GAME, game || "");
      } catch {
        // It is full, and a reload then leads to the start page.
      }
    });
    if (reloaded && gameStorage.read(reloaded)) open(reloaded);
  } catch {
    // Storage is blocked, which gameStorage reports.
  }

  return { ask, findSame, open, save };
})();
