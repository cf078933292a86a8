// The list of logged games, and the ways to start one.
"use strict";
(() => {
  const VIEW = { kind: "games", label: "Games" };
  const picker = element("#new-game");
  const action = (label, onclick) => make("button", { type: "button", onclick }, label);

  function item({ id, entry }) {
    if (!entry) {
      const raw = () => download(new Blob([gameStorage.storedText(id)], { type: "application/json" }), `luckstats-${id}.json`);
      const cause = make("span", {}, "A game that this release cannot open. Reload while you are online.");
      return make("li", {}, cause, action("Download", raw), action("Delete", () => remove(id, "this game")));
    }
    const { book, changed, file } = entry;
    const names = book.sides.map((side, index) => side.coach || ["Home", "Away"][index]).join(" v ");
    const rows = `${book.rows.length} ${book.rows.length === 1 ? "row" : "rows"}`;
    const when = new Date(changed).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const about = [book.title, rows, when, file && `opened from ${file}`].filter(Boolean).join(", ");
    const open = action(make("b", {}, names), () => logger.open(id));
    open.append(" ", make("small", {}, about));
    const save = () => logger.save(id).catch((error) => uploads.fail(error.message));
    return make("li", {}, open, action("Export", save), action("Delete", () => remove(id, names)));
  }

  function remove(id, name) {
    if (!confirm(`Delete ${name}? This cannot be undone.`)) return;
    gameStorage.remove(id);
    draw();
  }

  // The text of each of the coach's own packs, by name: from saved games, or given in this visit.
  async function ownPacks() {
    const packs = new Map(savedPacks().map((book) => [book.game, book.pack]));
    for (const { name, file } of uploads.games.values()) {
      if (!file) continue;
      const bytes = new Uint8Array(await file.arrayBuffer());
      packs.set(name, new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes));
    }
    return packs;
  }

  const savedPacks = () => gameStorage.list().reverse().flatMap(({ entry }) => (entry?.book.pack ? [entry.book] : []));

  function draw() {
    const games = gameStorage.list();
    element("#saved-games").hidden = !games.length;
    element("#saved-games ul").replaceChildren(...games.map(item));
    for (const { game, title } of savedPacks()) {
      if (![...picker.options].some((option) => option.value === game)) picker.append(make("option", { value: game }, title));
    }
    updateForm();
  }

  function updateForm() {
    element("#rules-choice").hidden = picker.value !== settings.games[0].name;
    element("#away-choice").hidden = element("#new-solo").checked;
  }

  function begin(note, request, file) {
    uploads.runJob("the game", async (job) => {
      job.progress({ note });
      const { book } = await request(await ownPacks());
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
    const coaches = ["#new-home", "#new-away"].slice(0, element("#new-solo").checked ? 1 : 2).map((input) => element(input).value);
    const now = new Date();
    const day = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const chosen = { game: picker.value, rules: element("#new-rules").value, coaches, day };
    begin("Starting the game…", (packs) => logger.ask({ new: { ...chosen, own_pack: packs.get(chosen.game) ?? "" } }));
  });
  onFile("#open-log", (file) => begin(`Opening ${file.name}…`, (packs) => {
    return logger.ask({ open: { game: picker.value, own_packs: [...packs.values()] } }, file).catch((error) => {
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
  gameStorage.onChangeElsewhere(() => views.current() === VIEW && draw());
  views.renderers.games = draw;
})();
