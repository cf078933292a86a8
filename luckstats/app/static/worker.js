// Runs Python, away from the page. It is handed the runtime, and fetches nothing.

const unpack = (blob) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

async function importPart(blob) {
  return import(URL.createObjectURL(new Blob([await unpack(blob)], { type: "text/javascript" })));
}

async function start(parts) {
  // Pyodide can only fetch these two, so this worker's fetch gives them, and nothing else.
  const given = { "pyodide.asm.wasm": parts.interpreter, "python_stdlib.zip": parts.standard };
  self.fetch = async (address) => {
    const body = await unpack(given[String(address).split("/").pop()]);
    return new Response(body, { headers: { "Content-Type": "application/wasm" } });
  };
  const [loader, glue] = await Promise.all([parts.loader, parts.glue].map(importPart));
  const pyodide = await loader.loadPyodide({
    indexURL: `${location.origin}/`,
    createPyodideModule: glue.default,
    lockFileContents: new TextDecoder().decode(await unpack(parts.lock)),
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const part of [parts.libraries, parts.plotly, parts.luckstats]) {
    pyodide.unpackArchive(await unpack(part), "zip", { extractDir });
  }
  return pyodide.pyimport("luckstats.app.in_browser");
}

// Python reads each file when it comes to it, so that a season need not fit in memory.
function lazily(file) {
  const read = () => {
    try {
      return new FileReaderSync().readAsArrayBuffer(file);
    } catch {
      return undefined;
    }
  };
  return { name: file.name, size: file.size, read };
}

let python;
const tasks = {
  async start({ parts }) {
    python = await start(parts);
  },
  warmUp: ({ sample }) => python.warm_up(lazily(sample)),
  log: ({ request, file }) => python.log(request, file && lazily(file)),
  odds: ({ play, rerolls, edition }) => python.play_odds(play, rerolls, edition),
  score: ({ files, game, die = "", member }) => python.score(files.map(lazily), game, die, member, (done) => postMessage({ done })),
};

// The page sends one task at a time.
onmessage = async ({ data }) => {
  try {
    const bytes = await tasks[data.task](data);
    const answer = bytes?.toJs();
    bytes?.destroy();
    postMessage({ answer }, answer ? [answer.buffer] : []);
  } catch (error) {
    console.error(error);
    postMessage({ failure: String(error?.message ?? error).trim().split("\n").pop() });
  }
};
