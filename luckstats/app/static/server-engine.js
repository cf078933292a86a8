// The engine of `luckstats serve`: files go to the server that sent this page.
"use strict";

const engine = (() => {
  const MAX_TRIES = 20;

  function send(form, { signal, progress }) {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open("POST", `${base}page`);
      request.responseType = "arraybuffer";
      request.upload.onprogress = ({ loaded, total }) => progress({ share: loaded < total ? loaded / total : undefined });
      request.onload = () => resolve(request);
      request.onabort = () => reject(signal.reason);
      request.onerror = () => reject(new Error("The file could not be sent. Is the server still running?"));
      signal.addEventListener("abort", () => request.abort());
      request.send(form);
    });
  }

  function errorMessage(reply) {
    try {
      return JSON.parse(new TextDecoder().decode(reply.response)).message;
    } catch {
      return `The server refused the file (status ${reply.status}).`;
    }
  }

  async function score({ files, game, die = "", member }, job) {
    if (files.reduce((total, file) => total + file.size, 0) > settings.limitMib * 2 ** 20) {
      throw new Error(`${job.name}: too large: over this server's limit of ${settings.limitMib} MiB`);
    }
    const form = new FormData();
    for (const file of files) form.append("file", file);
    form.append("game", game);
    form.append("die", die);
    if (member !== undefined) form.append("member", member);
    for (let tries = 1; ; tries++) {
      const reply = await send(form, job);
      if (reply.status === 200) return parseAnswer(new Uint8Array(reply.response));
      if (reply.status !== 503 || tries === MAX_TRIES) throw new Error(`${job.name}: ${errorMessage(reply)}`);
      job.progress({ note: "The server is busy. Waiting for a turn…" });
      await new Promise((resolve) => setTimeout(resolve, 1000 * (reply.getResponseHeader("Retry-After") ?? 1)));
    }
  }

  async function odds(question) {
    const reply = await fetch(`${base}odds`, { method: "POST", body: new URLSearchParams(question) }).catch(() => undefined);
    if (!reply) throw new Error("The play could not be sent. Is the server still running?");
    const answer = await reply.json().catch(() => ({}));
    if (!reply.ok) throw new Error(answer.message ?? `The server refused the play (status ${reply.status}).`);
    return answer;
  }

  element("#docs").href = `${base}docs`;
  return { score, odds };
})();

const sampleReport = async (job) => (await engine.score({ files: [await fetchSample()], game: "" }, job)).report;
