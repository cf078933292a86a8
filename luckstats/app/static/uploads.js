// Scores the files that are dropped, picked or pasted. A new job cancels the one before it.
"use strict";

const uploads = (() => {
  const [picker, box, bar, status, alert] = ["#game", "#pasted", "#messages > progress", "#status", "#error"].map(element);
  const games = new Map(); // by name; a coach's own has its pack's `file` and `text`
  const isPack = (file) => /\.toml$/i.test(file.name);
  let running = new AbortController();
  // The logs that the game picker applies to. With none, its choice waits for the next file.
  let logs = null;

  function addGame(game) {
    for (const select of document.querySelectorAll("#game, #new-game")) {
      [...select.options].find((option) => option.value === game.name)?.remove();
      select.append(make("option", { value: game.name }, game.title));
    }
    games.set(game.name, game);
  }

  // The packs that logged games hold, by name. Only the browser app has a logger.
  function loggedPacks() {
    const entries = typeof gameStorage === "undefined" ? [] : gameStorage.list().reverse();
    const books = entries.flatMap(({ entry }) => (entry?.book.pack && !games.has(entry.book.game) ? [entry.book] : []));
    return new Map(books.map(({ game, title, pack }) => [game, { title, file: new File([pack], `${game}.toml`) }]));
  }

  function offerLoggedPacks() {
    for (const [name, { title }] of loggedPacks()) {
      if (![...picker.options].some((option) => option.value === name)) picker.append(make("option", { value: name }, title));
    }
  }

  function cancelJob() {
    running.abort();
    [alert.hidden, bar.hidden, status.textContent] = [true, true, ""];
  }

  // `address` is a part of the message that can be tapped.
  function fail(message, address) {
    const [before, after] = address ? message.split(address) : [message];
    alert.replaceChildren(before);
    if (address) alert.append(make("a", { href: address, target: "_blank", rel: "noreferrer" }, address), after);
    alert.hidden = false;
    alert.scrollIntoView({ block: "nearest" });
  }

  // `work` must touch the page only after `job.signal.throwIfAborted()`.
  async function runJob(name, work) {
    cancelJob();
    const { signal } = (running = new AbortController());
    const progress = ({ note, share }) => {
      if (signal.aborted) return;
      bar.hidden = false;
      status.textContent = note ?? `Scoring ${name}…`;
      if (share === undefined) bar.removeAttribute("value");
      else bar.value = share;
    };
    progress({});
    try {
      await work({ name, signal, progress });
    } catch (error) {
      if (signal.aborted) return;
      cancelJob();
      fail(error.message);
    }
  }

  async function score(request, job) {
    const packs = [...loggedPacks().values(), ...games.values()].flatMap((game) => game.file ?? []);
    const answer = await engine.score({ ...request, files: [...request.files, ...packs] }, job);
    job.signal.throwIfAborted();
    return answer;
  }

  // A file on disk can move or change, and a new choice of game needs it again.
  async function snapshot(file) {
    if (file.size > settings.limitMib * 2 ** 20) return file;
    try {
      return new File([await file.arrayBuffer()], file.name);
    } catch {
      throw new Error(`${file.name}: it cannot be read. If it is a folder, pick the files in it, or zip it.`);
    }
  }

  async function addPack(picked, job) {
    const file = await snapshot(picked);
    const { games: [game] } = await engine.score({ files: [file], game: "" }, job);
    job.signal.throwIfAborted();
    addGame({ ...game, file });
    return game;
  }

  const dieAnswer = (files, game) => (die) => runJob(nameOf(files), (job) => showMatches(files, game, job, die));

  // `die` is for those of the files that don't say theirs.
  async function showMatches(files, game, job, die = "") {
    [logs, picker.value] = [files, game];
    let answer;
    try {
      answer = await score({ files, game, die }, job);
    } catch (error) {
      job.signal.throwIfAborted();
      views.show(views.START); // an error above the last report would seem to be that report's
      cancelJob();
      [logs, picker.value] = [files, game];
      if (error.needsDie || die) dieQuestion.ask(nameOf(files), dieAnswer(files, game), error.needsDie ? error.message : "");
      else dieQuestion.hide();
      if (error.isLink) box.value = ""; // or the next link would be pasted onto its end
      if (!error.needsDie) fail(error.message, error.address);
      return;
    }
    if (answer.report) return views.show({ kind: "report", report: answer.report, files, game, die });
    const list = { kind: "list", label: "All matches", ...answer, files, game, die };
    list.open = (match) => runJob(match.name, async (job) => {
      const { report } = await score({ files: [files[match.upload]], game, die, member: match.member ?? undefined }, job);
      views.show({ kind: "report", report, from: list });
    });
    views.show(list);
  }

  const nameOf = (files) => (files.length === 1 ? files[0].name : `${files.length} files`);

  function openFiles(picked) {
    if (!picked.length) return;
    const matches = picked.filter((file) => !isPack(file));
    const view = views.current();
    const nothingRead = view === views.START || view.matches?.every((match) => match.error);
    // A choice that scored the last log must not mislead for this one. A wrong file doesn't use it up.
    let game = nothingRead ? picker.value : "";
    const unread = nothingRead ? logs : null;
    dieQuestion.hide();
    runJob(nameOf(picked), async (job) => {
      // Only the browser app has a logger.
      if (typeof gameList !== "undefined" && picked.length === 1 && (await gameTransfer.recognises(picked[0]))) return gameList.bringIn(picked[0], job);
      let added;
      for (const file of picked.filter(isPack)) added = await addPack(file, job);
      game = added?.name ?? game;
      const files = matches.length === 1 ? [await snapshot(matches[0])] : matches;
      job.signal.throwIfAborted();
      if (files.length || unread) return showMatches(files.length ? files : unread, game, job);
      views.show(views.START);
      cancelJob();
      [logs, picker.value] = [null, game];
      status.textContent = `${added.title} is added. Now give a log of it.`;
    });
  }

  function openTransfer({ files, text }) {
    if (files.length) openFiles(files);
    else if (/^\s*\[charts\b/m.test(text)) openFiles([new File([text], "pasted pack.toml")]);
    else if (text.trim()) openFiles([new File([text], "pasted text")]);
  }

  const contents = (transfer) => ({ files: [...transfer.files], text: transfer.getData("text") });
  // The box cannot hold a file. A spreadsheet may copy a picture of its cells along with their text.
  const hasFile = (event) => [...event.clipboardData.files].some((file) => !file.type.startsWith("image/"));
  const isTyping = (event) => (event.target === box ? !hasFile(event) : event.target.matches?.("input[type=text]"));
  let draggingOwnText = false;
  addEventListener("dragstart", () => (draggingOwnText = true));
  addEventListener("dragend", () => (draggingOwnText = false));
  addEventListener("dragover", (event) => draggingOwnText || event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openTransfer(contents(event.dataTransfer));
  });
  addEventListener("paste", (event) => isTyping(event) || openTransfer(contents(event.clipboardData)));
  element("#pasting").addEventListener("submit", (event) => {
    event.preventDefault();
    openTransfer({ files: [], text: box.value });
  });
  addEventListener("message", ({ source, data }) => {
    if (source && source === element("iframe")?.contentWindow) openTransfer(data);
  });
  element("#file").addEventListener("change", ({ target }) => {
    openFiles([...target.files]);
    target.value = ""; // so that the same file can be picked again once it is corrected
  });
  element("#sample").addEventListener("click", () => {
    runJob("the sample", async (job) => {
      const report = await sampleReport(job);
      job.signal.throwIfAborted();
      views.show({ kind: "report", report, simulated: true });
    });
  });
  picker.addEventListener("change", () => {
    if (logs) runJob(nameOf(logs), (job) => showMatches(logs, picker.value, job));
  });
  element("#template").addEventListener("click", () => {
    const save = (game) => download(new Blob([game.template], { type: "text/csv" }), `${game.name}-log.csv`);
    const logged = loggedPacks().get(picker.value);
    if (!logged) return save(games.get(picker.value) ?? settings.games[0]);
    runJob(logged.title, async (job) => {
      const game = await addPack(logged.file, job);
      cancelJob();
      picker.value = game.name;
      save(game);
    });
  });

  views.onDraw((view) => {
    cancelJob();
    offerLoggedPacks();
    element("#simulated").hidden = !view.simulated;
    const mayBeLogs = view.files && (view.matches ?? [view.report]).some((match) => match.is_roll_log || match.error);
    [logs, picker.value] = mayBeLogs ? [view.files, view.game] : [null, ""];
    element("#game-choice").hidden = element("#template").hidden = !mayBeLogs && view !== views.START;
    dieQuestion.hide();
    if (!view.files) return;
    const waiting = view.matches?.filter((match) => match.needs_die) ?? [];
    const answer = dieAnswer(view.files, view.game);
    if (waiting.length) dieQuestion.ask(nameOf(waiting), answer);
    else if (view.die) dieQuestion.offerChange(view.die, nameOf(view.files), answer);
  });
  settings.games.forEach(addGame);
  offerLoggedPacks();

  return { runJob, fail, addGame, addPack, games, snapshot };
})();
