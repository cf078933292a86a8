// Which games have a copy outside this browser, and whether the browser may clear its own.
"use strict";

const gameCopies = (() => {
  const STATUS = {
    none: { text: "No exported copy", sentence: "This game has no exported copy.", isExported: false },
    changed: { text: "Changed since its export", sentence: "This game has changed since its export.", isExported: false },
    needsPack: {
      text: "To keep it with its pack, use Export all games",
      sentence: "This game's log opens only with your pack. To keep both, use Export all games, under Games.",
      isExported: false,
    },
    exported: { text: "Exported", sentence: "This game is exported.", isExported: true },
  };
  const MAY_CLEAR = "This browser may clear your games: Safari does after seven days without a visit.";

  // 64-bit FNV-1a. It tells texts apart at once, where crypto.subtle must be awaited and needs https.
  function checksum(text) {
    let [high, low] = [0xcbf29ce4, 0x84222325];
    for (let at = 0; at < text.length; at += 1) {
      low = (low ^ text.charCodeAt(at)) >>> 0;
      const product = low * 0x1b3;
      high = (high * 0x1b3 + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
      low = product >>> 0;
    }
    return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
  }

  // Changes with what is logged, but not with a tap that only chooses a side or a kind of roll.
  // Files of games hold fingerprints, so what goes into one must stay as it is.
  function fingerprint({ entry, text }) {
    if (!entry) return checksum(text);
    const { rows, sides, period, draft } = entry.book;
    return checksum(JSON.stringify([rows, sides, period, draft?.dice, entry.taps]));
  }

  // Its log alone is then no copy of it, since only a file of games holds the pack.
  const hasOwnPack = (game) => Boolean(game.entry?.book.pack);

  function status(game) {
    const { exported } = gameStorage.notes(game.id);
    if (exported === fingerprint(game)) return STATUS.exported;
    if (hasOwnPack(game)) return STATUS.needsPack;
    return exported ? STATUS.changed : STATUS.none;
  }

  // Until something more is logged.
  const isFinished = (game) => gameStorage.notes(game.id).finished === fingerprint(game);

  // An iPhone's share sheet tells us when it is cancelled, and its question before a download does not.
  async function handOver(file) {
    const isIphoneOrIpad = "standalone" in navigator && navigator.maxTouchPoints > 0;
    if (isIphoneOrIpad && navigator.canShare?.({ files: [file] })) {
      try {
        await navigator.share({ files: [file] });
        return true;
      } catch (error) {
        if (["AbortError", "InvalidStateError"].includes(error.name)) return false; // the second: a sheet is already open
      }
    }
    download(file, file.name);
    return true;
  }

  // `games` are as they were when `file` was made of them. Resolves to whether it was exported.
  async function exportFile(file, games) {
    if (!(await handOver(file))) return false;
    for (const game of games) gameStorage.addNotes(game.id, { exported: fingerprint(game) });
    return true;
  }

  // Once a visit, since Firefox puts the question to the coach. The warning stays until the answer is yes.
  let hasAsked = false;
  async function askForLastingStorage() {
    if (hasAsked) return;
    hasAsked = true;
    const warn = (text) => document.querySelectorAll(".may-clear").forEach((line) => (line.textContent = text));
    warn(MAY_CLEAR);
    const isGranted = await navigator.storage?.persist?.().catch(() => false);
    // In a tab of Safari, a yes may not lift the seven days.
    if (isGranted && navigator.standalone !== false) warn("");
  }

  return { checksum, fingerprint, hasOwnPack, status, isFinished, exportFile, askForLastingStorage };
})();
