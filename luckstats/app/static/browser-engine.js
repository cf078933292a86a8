// The engine of the published app: Python in a worker, so that no file can freeze the tab.
"use strict";

const engine = (() => {
  const GRACE_MS = 2000; // a cancelled job may finish, since a new worker takes longer than this
  const [bar, line, retry] = element("#loading").children;
  let parts = null;
  let worker = null;
  let queue = Promise.resolve();

  // `state` is the class that the page's styles go by.
  function showStatus(state, text, share) {
    line.textContent = text;
    bar.hidden = share === undefined;
    bar.value = share ?? 0;
    line.parentNode.className = state === "warning" ? state : `note ${state}`;
    retry.hidden = true;
  }

  function showFailure(error) {
    showStatus("warning", error.message);
    retry.hidden = !error.mayPass;
  }

  async function fetchParts() {
    if (window.browserProblem) throw new Error(browserProblem);
    if (location.protocol === "file:") {
      throw new Error("This app cannot run from a file. Put its folder on a web host, and open it there.");
    }
    try {
      return await offline.fetchParts((loaded, total) => {
        const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
        showStatus("fetching", `Loading the scorer: ${megabytes(loaded)} of ${megabytes(total)} MB.`, loaded / total);
      });
    } catch (error) {
      const message = `The scorer could not be loaded (${error.message}). Check your connection, and try again.`;
      throw Object.assign(new Error(message), { mayPass: true });
    }
  }

  async function start() {
    parts ??= await fetchParts();
    showStatus("starting", "Starting the scorer…", 1);
    worker = new Worker(URL.createObjectURL(new Blob([settings.worker], { type: "text/javascript" })), { type: "module" });
    await run({ task: "start", parts }, { name: "This browser could not start the scorer" });
    showStatus("ready", "Ready.");
    offline.install().then((kept) => {
      showStatus("ready", kept ? "Ready. This page now works offline too." : "Ready. This browser could not keep the page for use offline.");
    });
  }

  // After a failure Python's state cannot be trusted, so the next task gets a new worker.
  function run(message, { name, signal, progress }) {
    let timer;
    let onAbort;
    return new Promise((resolve, reject) => {
      const stop = (error) => {
        worker.terminate();
        worker = null;
        reject(error);
      };
      onAbort = () => (timer = setTimeout(() => stop(signal.reason), GRACE_MS));
      signal?.addEventListener("abort", onAbort);
      worker.onerror = (event) => stop(new Error(`${name}: ${event.message ?? "its worker failed"}`));
      worker.onmessage = ({ data }) => {
        if ("done" in data) progress({ note: `Scoring ${name}: ${data.done} done…` });
        else if (data.failure) stop(new Error(`${name}: the scorer failed (${data.failure})`));
        else resolve(data.answer);
      };
      worker.postMessage(message);
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
    });
  }

  // Tasks run in the order asked. `job` has a name for messages, and may have a signal to abort.
  function ask(message, job) {
    const answer = queue.then(async () => {
      job.signal?.throwIfAborted();
      if (!worker) await start().catch(showStartError);
      job.signal?.throwIfAborted();
      return run(message, job);
    });
    queue = answer.catch(() => {});
    return answer.then((bytes) => bytes && parseAnswer(bytes));
  }

  function showStartError(error) {
    showFailure(error);
    throw error;
  }

  // Only while nothing else is waiting: a real file warms Python up just as well.
  async function warmUp() {
    const started = (queue = start().catch(showFailure));
    await started;
    const sample = await fetchSample();
    if (worker && queue === started) await ask({ task: "warmUp", sample }, { name: "Starting" });
  }

  // The whole page, since a new release may have replaced its parts. Those that came are kept.
  retry.addEventListener("click", () => location.reload());
  warmUp().catch(() => {}); // the first file meets the same fault, and reports it
  return {
    ask,
    score: (request, job) => ask({ task: "score", ...request }, job),
    odds: (question) => ask({ task: "odds", ...question }, { name: "The odds" }),
  };
})();
