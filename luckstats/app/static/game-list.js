// The list of logged games, and the ways to start one.
"use strict";

const gameList = (() => {
  const VIEW = { kind: "games", label: "Games" };
  const [PLAIN_DICE, MOST_SEATS] = ["dice", 20];
  const picker = element("#new-game");
  const action = (label, onclick) => make("button", { type: "button", onclick }, label);

  const isOnHomeScreen = navigator.standalone === true; // only Safari has this
  const exporting = (work) => () => work().then(draw, (error) => uploads.fail(error.message));

  function today() {
    const now = new Date();
    return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  }

  function item(game) {
    const { id, entry } = game;
    const { text, isExported } = gameCopies.status(game);
    const copy = make("small", { className: isExported ? "" : "no-copy" }, text);
    if (!entry) {
      const save = exporting(() => gameTransfer.save([game], `luckstats game ${id}`));
      const cause = make("span", {}, "A game that this release cannot open. Reload while you are online. ", copy);
      return make("li", {}, cause, action("Export", save), action("Delete", () => remove(id, "this game", isExported)));
    }
    const { book, changed, file } = entry;
    const names = book.sides.map((side, index) => side.coach || ["Home", "Away"][index]).join(book.sides.length > 2 ? ", " : " v ");
    const rows = `${book.rows.length} ${book.rows.length === 1 ? "row" : "rows"}`;
    const when = new Date(changed).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const about = [book.title, rows, gameCopies.isFinished(game) && "finished", when, file && `opened from ${file}`].filter(Boolean).join(", ");
    const open = action(make("b", {}, names), () => logger.open(id));
    open.append(" ", make("small", {}, about), " ", copy);
    const save = exporting(() => logger.save(id));
    return make("li", {}, open, action("Export", save), action("Delete", () => remove(id, names, isExported)));
  }

  function remove(id, name, isExported) {
    if (!confirm(`Delete ${name}? ${isExported ? "" : "It has no up-to-date export. "}This cannot be undone.`)) return;
    gameStorage.remove(id);
    draw();
  }

  // The text of each of the coach's own packs, by name: from saved games, or given in this visit.
  function ownPacks() {
    const packs = new Map(savedPacks().map((book) => [book.game, book.pack]));
    for (const { name, text } of uploads.games.values()) if (text) packs.set(name, text);
    packs.delete(PLAIN_DICE); // a kept game's pack may have had that name, until it is next opened
    return packs;
  }

  const savedPacks = () => gameStorage.list().reverse().flatMap(({ entry }) => (entry?.book.pack ? [entry.book] : []));

  function draw() {
    const games = gameStorage.list();
    element("#saved-games").hidden = !games.length;
    element("#from-safari").hidden = games.length > 0 || !isOnHomeScreen;
    if (games.length) gameCopies.askForLastingStorage();
    element("#saved-games ul").replaceChildren(...games.map(item));
    for (const { game, title } of savedPacks()) {
      if (![...picker.options].some((option) => option.value === game)) picker.append(make("option", { value: game }, title));
    }
    updateForm();
  }

  const nameBoxes = () => [...document.querySelectorAll("#new-home, #new-away, #more-seats input")];
  const mostSeats = () => (picker.value === PLAIN_DICE ? MOST_SEATS : Number(uploads.games.get(picker.value)?.seats ?? savedSeats()));
  // A pack that only a kept game holds seats at least as many as that game did.
  const savedSeats = () => Math.max(2, ...savedPacks().filter((book) => book.game === picker.value).map((book) => book.sides.length));

  function updateForm() {
    element("#rules-choice").hidden = picker.value !== settings.games[0].name;
    element("#die-choice").hidden = picker.value !== PLAIN_DICE;
    const [solo, seats, most] = [element("#new-solo").checked, element("#new-seats"), mostSeats()];
    const chosen = Math.min(Number(seats.value) || 2, most);
    if (seats.length !== most - 1) seats.replaceChildren(...Array.from({ length: most - 1 }, (_, n) => make("option", {}, `${n + 2}`)));
    seats.value = chosen;
    element("#seats-choice").hidden = solo || most === 2;
    while (nameBoxes().length < chosen) {
      element("#more-seats").append(make("label", {}, make("span"), make("input", { type: "text", maxLength: 40, autocomplete: "off" })));
    }
    nameBoxes().forEach((input, seat) => {
      const isTable = picker.value === PLAIN_DICE || (chosen > 2 && !solo);
      input.placeholder = input.previousElementSibling.textContent = isTable || seat > 1 ? `Player ${seat + 1}` : ["Home", "Away"][seat];
      input.parentNode.hidden = seat >= (solo ? 1 : chosen);
    });
  }

  // Adds the games of a file that `gameTransfer` recognises, and shows the list.
  async function bringIn(file, job) {
    job.signal.throwIfAborted();
    const { done, failed } = await gameTransfer.open(file).catch((error) => {
      throw new Error(`${file.name}: ${error.message}`);
    });
    if (views.current() === VIEW) views.redraw();
    else views.show(VIEW);
    element("#brought-in").textContent = done;
    if (failed) uploads.fail(failed);
  }

  function begin(note, request, file) {
    element("#brought-in").textContent = "";
    uploads.runJob("the game", async (job) => {
      if (file && (await gameTransfer.recognises(file))) return bringIn(file, job);
      job.progress({ note });
      const { book } = await request(ownPacks());
      const same = file && (await logger.findSame(book));
      job.signal.throwIfAborted();
      logger.open(same || gameStorage.add(book, file?.name));
    });
  }

  function onFile(selector, use) {
    element(selector).addEventListener("change", ({ target }) => {
      const [file] = target.files;
      target.value = "";
      if (file) use(file);
    });
  }

  element("#new").addEventListener("submit", (event) => {
    event.preventDefault();
    const coaches = nameBoxes().filter((input) => !input.parentNode.hidden).map((input) => input.value);
    const chosen = { game: picker.value, rules: element("#new-rules").value, die: element("#new-die").value, coaches, day: today() };
    begin("Starting the game…", (packs) => logger.ask({ new: { ...chosen, own_pack: packs.get(chosen.game) ?? "" } }));
  });
  onFile("#open-log", (file) => begin(`Opening ${file.name}…`, (packs) => {
    return logger.ask({ open: { game: picker.value, die: element("#new-die").value, own_packs: [...packs.values()] } }, file).catch((error) => {
      throw new Error(`${file.name}: ${error.message}`);
    });
  }, file));
  onFile("#add-pack", (file) => uploads.runJob(file.name, async (job) => {
    const game = await uploads.addPack(new File([file], file.name.replace(/(\.toml)?$/i, ".toml")), job);
    views.redraw();
    picker.value = game.name;
    updateForm();
    element("#status").textContent = `${game.title} is added.`;
  }));
  element("#new").addEventListener("change", updateForm);
  element("#leave-games").addEventListener("click", () => views.show(views.START));
  for (const button of document.querySelectorAll("#to-games, #log-a-game")) button.addEventListener("click", () => views.show(VIEW));
  element("#export-all").addEventListener("click", exporting(() => gameTransfer.save(gameStorage.list(), `luckstats games ${today()}`)));
  gameStorage.onChangeElsewhere(() => views.current() === VIEW && draw());
  views.renderers.games = draw;

  const reminder = element("#to-logger").appendChild(make("small", { className: "no-copy" }));
  function remind() {
    const count = gameStorage.list().filter((game) => !gameCopies.status(game).isExported).length;
    reminder.hidden = !count;
    reminder.textContent = `${count} of your games ${count === 1 ? "has" : "have"} no up-to-date export.`;
  }
  views.onDraw((view) => {
    element("#brought-in").textContent = "";
    if (view === views.START) remind();
  });
  remind();

  return { bringIn };
})();
