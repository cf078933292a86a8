// Where logged games are kept. Each is one entry of localStorage, which is written before a tap returns.
"use strict";

const gameStorage = (() => {
  const PREFIX = "luckstats.game.";
  // Games that storage refused, by id: the newest `entry`, and the text that was `stored` before.
  const unsaved = new Map();
  const listeners = [];

  function storedText(id) {
    try {
      return localStorage.getItem(PREFIX + id);
    } catch {
      return null;
    }
  }

  // An entry has the saved game that Python last gave (its stored key is `book`), its `revision`,
  // and the `taps` made since.
  function read(id) {
    if (unsaved.has(id)) return unsaved.get(id).entry;
    try {
      const entry = JSON.parse(storedText(id));
      const whole = entry.book.version <= settings.savedGameVersion && Array.isArray(entry.taps) && entry.book.rows && entry.book.sides;
      return whole ? entry : null;
    } catch {
      return null;
    }
  }

  function write(id, entry) {
    const stored = storedText(id);
    const waiting = unsaved.get(id);
    try {
      // Another tab has gone on with the game while this one could not save, so both are kept.
      if (waiting && stored !== null && stored !== waiting.stored) {
        localStorage.setItem(PREFIX + newId(), stored);
        waiting.stored = stored;
      }
      localStorage.setItem(PREFIX + id, JSON.stringify(entry));
      unsaved.delete(id);
    } catch (error) {
      unsaved.set(id, { entry, stored: waiting ? waiting.stored : stored, full: error.name === "QuotaExceededError" });
    }
    warn();
  }

  function storedIds() {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    } catch {
      return null;
    }
  }

  function warn() {
    const risk = "Keep this tab open, and export your game before you leave.";
    let text = "";
    if ([...unsaved.values()].some((game) => game.full)) {
      text = `Not saved: this browser's storage is full. ${risk} Deleting an old game makes room.`;
    } else if (unsaved.size || storedIds() === null) {
      text = `Not saved: this browser blocks storage. ${risk}`;
    }
    for (const warning of document.querySelectorAll(".storage")) {
      warning.hidden = !text;
      if (warning.textContent !== text) warning.textContent = text;
    }
  }

  const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

  // `file` names the log that the game was opened from, if any.
  function add(book, file) {
    const id = newId();
    write(id, { book, file, revision: 0, taps: [], changed: Date.now() });
    navigator.storage?.persist?.().catch(() => {}); // so that a browser short of room clears others first
    return id;
  }

  function remove(id) {
    unsaved.delete(id);
    if (storedText(id) !== null) localStorage.removeItem(PREFIX + id);
    for (const [other, { entry }] of [...unsaved]) write(other, entry);
    warn();
  }

  // Newest first. An `entry` is null if it is damaged, or of a later release.
  function list() {
    const ids = new Set([...(storedIds() ?? []), ...unsaved.keys()]);
    return [...ids].map((id) => ({ id, entry: read(id) })).sort((a, b) => (b.entry?.changed ?? 0) - (a.entry?.changed ?? 0));
  }

  addEventListener("storage", ({ key }) => {
    if (key === null || key.startsWith(PREFIX)) listeners.forEach((listener) => listener(key?.slice(PREFIX.length)));
  });
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
  warn();

  return { read, write, add, remove, list, storedText, onChangeElsewhere: (listener) => listeners.push(listener) };
})();
