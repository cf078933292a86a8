// Where logged games are kept. Each is one entry of localStorage, which is written before a tap returns.
"use strict";

const gameStorage = (() => {
  const PREFIX = "luckstats.game.";
  const NOTES_PREFIX = "luckstats.notes.";
  // Games that storage refused, by id: the newest `entry`, and the text that was `stored` before.
  const unsaved = new Map();
  const unsavedNotes = new Map();
  const listeners = [];

  function storedText(id, prefix = PREFIX) {
    try {
      return localStorage.getItem(prefix + id);
    } catch {
      return null;
    }
  }

  // An entry has the saved game that Python last gave (its stored key is `book`), its `revision`,
  // and the `taps` made since.
  function parse(text) {
    try {
      const entry = JSON.parse(text);
      const { version, rows, sides } = entry.book;
      const whole = version <= settings.savedGameVersion && [entry.taps, rows, sides].every(Array.isArray) && sides.every(Boolean);
      return whole ? entry : null;
    } catch {
      return null;
    }
  }

  const read = (id) => unsaved.get(id)?.entry ?? parse(storedText(id));

  // Null if there is no such game. Its `entry` is null if it is damaged, or of a later release.
  function get(id) {
    const text = unsaved.has(id) ? JSON.stringify(read(id)) : storedText(id);
    return text === null ? null : { id, text, entry: read(id) };
  }

  // What is known of a game's copies. It is kept apart, so that noting it never rewrites the game.
  function notes(id) {
    try {
      return unsavedNotes.get(id) ?? JSON.parse(storedText(id, NOTES_PREFIX)) ?? {};
    } catch {
      return {};
    }
  }

  function addNotes(id, added) {
    const all = { ...notes(id), ...added };
    try {
      localStorage.setItem(NOTES_PREFIX + id, JSON.stringify(all));
      unsavedNotes.delete(id);
    } catch {
      unsavedNotes.set(id, all);
    }
  }

  // Stores a game from a file with its notes, or else changes nothing and gives the cause: "full" or "blocked".
  function put(id, text, newNotes) {
    if (storedIds() === null) return "blocked";
    const oldNotes = storedText(id, NOTES_PREFIX);
    try {
      localStorage.setItem(NOTES_PREFIX + id, JSON.stringify(newNotes));
      if (unsaved.has(id)) write(id, JSON.parse(text));
      else localStorage.setItem(PREFIX + id, text);
    } catch (error) {
      if (oldNotes === null) localStorage.removeItem(NOTES_PREFIX + id);
      else localStorage.setItem(NOTES_PREFIX + id, oldNotes);
      return error.name === "QuotaExceededError" ? "full" : "blocked";
    }
    unsavedNotes.delete(id);
    return "";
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
    return id;
  }

  function remove(id) {
    unsaved.delete(id);
    unsavedNotes.delete(id);
    for (const prefix of [PREFIX, NOTES_PREFIX]) if (storedText(id, prefix) !== null) localStorage.removeItem(prefix + id);
    for (const [other, { entry }] of [...unsaved]) write(other, entry);
    warn();
  }

  const ids = () => [...new Set([...(storedIds() ?? []), ...unsaved.keys()])];
  // Newest first.
  const list = () => ids().map(get).filter(Boolean).sort((a, b) => (b.entry?.changed ?? 0) - (a.entry?.changed ?? 0));

  addEventListener("storage", ({ key }) => {
    const prefix = [PREFIX, NOTES_PREFIX].find((each) => key?.startsWith(each));
    if (key === null || prefix) listeners.forEach((listener) => listener(key?.slice(prefix.length)));
  });
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
  warn();

  const onChangeElsewhere = (listener) => listeners.push(listener);
  return { parse, read, get, write, add, put, remove, ids, list, newId, storedText, notes, addNotes, onChangeElsewhere };
})();
