"use strict";
(() => {
  const element = (selector) => document.querySelector(selector);
  const [input, progress, status, error, result] =
    ["#file", "progress", "#status", "#error", "#result"].map(element);
  // Relative to this page, so that a proxy may serve it under any path.
  const base = location.pathname.replace(/\/?$/, "/");
  const SUFFIXES = { report: "html", card: "png", score: "json" };
  const MOST_TRIES = 20;
  let current = null;

  function send(route, job) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", `${base}v1/${route}${job.game && `?game=${job.game}`}`);
      request.responseType = "blob";
      request.upload.onprogress = ({ loaded, total }) => {
        if (loaded < total) progress.value = loaded / total;
        else progress.removeAttribute("value");
      };
      request.onload = () => resolve(request);
      request.onerror = () => reject(new Error("The file could not be sent. Is the server still running?"));
      const form = new FormData();
      form.append("file", job.file);
      request.send(form);
    });
  }

  async function fetchPart(route, job) {
    for (let tries = 1; !job[route]; tries++) {
      const answer = await send(route, job);
      if (answer.status === 200) {
        job[route] = answer.response;
      } else if (answer.status === 503 && tries < MOST_TRIES) {
        status.textContent = "The server is busy. Waiting for a turn…";
        await new Promise((wake) => setTimeout(wake, 1000 * (answer.getResponseHeader("Retry-After") ?? 1)));
      } else {
        const problem = await answer.response.text().then(JSON.parse).catch(() => ({}));
        throw new Error(problem.message ?? `The server refused the file (status ${answer.status}).`);
      }
    }
    return job[route];
  }

  async function attempt(doing, work) {
    [error.hidden, progress.hidden, status.textContent] = [true, false, doing];
    try {
      await work();
    } catch (problem) {
      [error.hidden, error.textContent] = [false, problem.message];
    }
    [progress.hidden, status.textContent] = [true, ""];
  }

  function take(file) {
    if (!file) return;
    const job = (current = { file, game: element("#game").value });
    result.hidden = true;
    attempt(`Scoring ${file.name}…`, async () => {
      if (file.size > input.dataset.limit * 2 ** 20) {
        throw new Error(`${file.name}: the file is over the limit of ${input.dataset.limit} MiB.`);
      }
      const figures = JSON.parse(await (await fetchPart("score", job)).text());
      const page = await fetchPart("report", job);
      if (job !== current) return;
      const frame = element("iframe");
      URL.revokeObjectURL(frame.src);
      frame.src = URL.createObjectURL(page);
      element("#verdict").textContent = figures.summary;
      result.hidden = false;
      result.scrollIntoView();
    });
  }

  input.addEventListener("change", () => {
    take(input.files[0]);
    input.value = ""; // so that the same file can be picked again once it is mended
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
  element("#docs").href = `${base}docs`;
  element("#sample").addEventListener("click", () => {
    fetch(`${base}sample.bbr`)
      .then(async (answer) => take(new File([await answer.blob()], "simulated-sample.bbr")))
      .catch((problem) => attempt("", () => Promise.reject(problem)));
  });
  for (const button of document.querySelectorAll("[data-download]")) {
    button.addEventListener("click", () =>
      attempt("Preparing the download…", async () => {
        const [route, job] = [button.dataset.download, current];
        const link = document.createElement("a");
        link.href = URL.createObjectURL(await fetchPart(route, job));
        link.download = `${job.file.name.replace(/\.[^.]*$/, "")}.${SUFFIXES[route]}`;
        link.click();
      }),
    );
  }
})();
