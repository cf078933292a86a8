// One file that moves games to another browser. docs/stored.md gives its format.
"use strict";

const gameTransfer = (() => {
  const [FORMAT, VERSION] = ["luckstats games", 1];
  const checksumOf = ({ id, text, origin, history, finished }) => gameCopies.checksum(JSON.stringify([id, text, origin, history, finished]));
  const originOf = (id) => gameStorage.notes(id).origin ?? id;
  const startsWith = (list, start) => start.every((item, index) => item === list[index]);

  // Copies of a game share an `origin`. A `history` has the game's fingerprint at each time that it was
  // put in a file, and ends with the present one. So an older copy's history is the start of a newer one's.
  function withHistory(game) {
    const { history = [], finished = "" } = gameStorage.notes(game.id);
    const now = gameCopies.fingerprint(game);
    return { ...game, origin: originOf(game.id), finished, history: history.at(-1) === now ? history : [...history, now] };
  }

  function save(games, name) {
    const records = games.map(withHistory).map(({ id, text, origin, history, finished }) => {
      gameStorage.addNotes(id, { history });
      const record = { id, origin, history, finished, text };
      return { ...record, checksum: checksumOf(record) };
    });
    const content = JSON.stringify({ format: FORMAT, version: VERSION, games: records }, null, 1);
    return gameCopies.exportFile(new File([`${content}\n`], `${name}.json`, { type: "application/json" }), games);
  }

  async function recognises(file) {
    const start = await file.slice(0, 100).text().catch(() => ""); // a folder, which the other readers report
    return new RegExp(`^\\s*{\\s*"format":\\s*"${FORMAT}"`).test(start);
  }

  function parse(text) {
    const damaged = new Error("this file of games is cut short or damaged, so nothing was added. Export all games again, and open the new file.");
    let content;
    try {
      content = JSON.parse(text);
    } catch {
      throw damaged;
    }
    if (content.version > VERSION) {
      throw new Error("a later release saved this file of games, so nothing was added. Reload this page while you are online, and open it again.");
    }
    if (content.version !== VERSION || !Array.isArray(content.games)) throw damaged;
    return content.games;
  }

  // Stores one game of a file, and says what became of it. Only an older copy of it is ever replaced.
  function merge(record) {
    if (!record || record.checksum !== checksumOf(record)) return "edited";
    const { origin, history, finished } = record;
    const [entry, exported] = [gameStorage.parse(record.text), history.at(-1)];
    const copies = gameStorage.ids().filter((id) => originOf(id) === origin).map(gameStorage.get).map(withHistory);
    const same = copies.find((game) => game.history.at(-1) === exported);
    if (same) {
      gameStorage.addNotes(same.id, finished === exported ? { exported, finished } : { exported });
      return "same";
    }
    if (copies.some((game) => startsWith(game.history, history))) return "newerHere";
    const older = entry && copies.find((game) => game.entry && startsWith(history, game.history));
    const id = older?.id ?? (gameStorage.get(record.id) ? gameStorage.newId() : record.id);
    const text = older ? JSON.stringify({ ...entry, revision: older.entry.revision + 1 }) : record.text;
    const refusal = gameStorage.put(id, text, { origin, history, finished, exported });
    return refusal || (older ? "updated" : copies.length ? "bothKept" : "added");
  }

  const SENTENCES = {
    added: (games) => `Added ${games}.`,
    updated: (games) => `Brought ${games} up to date.`,
    same: (games) => `You already had ${games}.`,
    newerHere: (games) => `Kept your newer copy of ${games}.`,
    bothKept: (games) => `Kept both copies of ${games} that changed in both places.`,
  };
  const FAILURES = {
    edited: (games) => `Left out ${games} that had been edited or damaged in the file. Export all games again, and open the new file.`,
    full: (games) => `There was no room for ${games}: this browser's storage is full. Keep the file, delete an old game, and open the file again.`,
    blocked: (games) => `Could not add ${games}: this browser blocks storage. Keep the file.`,
  };

  // Resolves to what was `done` and what `failed`, in words.
  async function open(file) {
    const records = parse(await file.text());
    const outcomes = records.map(merge);
    const say = (sentences) => Object.entries(sentences).flatMap(([outcome, sentence]) => {
      const count = outcomes.filter((each) => each === outcome).length;
      return count ? sentence(`${count} ${count === 1 ? "game" : "games"}`) : [];
    }).join(" ");
    return { done: records.length ? say(SENTENCES) : "The file holds no games.", failed: say(FAILURES) };
  }

  return { save, recognises, open };
})();
