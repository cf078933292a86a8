// The sample's report, which needs no Python: app/sample.py made it when the app was built.
"use strict";

const sampleReport = (() => {
  const unpack = async (blob) => new Uint8Array(await new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());

  return async ({ progress }) => {
    if (!window.DecompressionStream) throw new Error(browserProblem);
    const onProgress = (loaded, total) => progress({ note: "Loading the sample…", share: loaded / total });
    const parts = await offline.fetchSampleParts(onProgress).catch((error) => {
      throw new Error(`The sample could not be loaded (${error.message}). Check your connection, and try again.`);
    });
    const [sample, plotly] = await Promise.all([parts.sample, parts.plotly].map(unpack));
    const { start, end, gap } = parseAnswer(sample);
    const answer = sample.subarray(sample.indexOf(10) + 1);
    const whole = new Blob([answer.subarray(0, gap), plotly.subarray(start, end), answer.subarray(gap)]);
    return parseAnswer(new Uint8Array(await whole.arrayBuffer())).report;
  };
})();
