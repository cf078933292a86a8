// Downloads the runtime, and keeps it where sw.js will find it, so that it is fetched only once.
"use strict";

const offline = (() => {
  const SAMPLE_PARTS = ["sample", "plotly"];
  const downloads = new Map(); // by the part's name
  const loaded = new Map(); // bytes so far, likewise
  const listeners = new Set();
  // Apps under different paths of one host must not clear each other's files.
  const openCache = async () => globalThis.caches?.open(`luckstats ${base}`).catch(() => undefined);

  async function fetchPart({ address, size }, count) {
    const cache = await openCache();
    const response = (await cache?.match(address)) ?? (await fetch(address));
    if (response.status === 404) throw new Error(`${address} is missing from the site`);
    if (!response.ok) throw new Error(`the site answered with error ${response.status}`);
    const counted = new TransformStream({
      transform(chunk, controller) {
        count(chunk.length);
        controller.enqueue(chunk);
      },
    });
    const packed = await new Response(response.body.pipeThrough(counted)).blob();
    if (packed.size !== size) {
      await cache?.delete(address);
      throw new Error(`${address} arrived damaged`);
    }
    if (cache && !(await cache.match(address))) {
      await cache.put(address, new Response(packed)).catch(() => {}); // install() reports a full disk
    }
    return packed;
  }

  // One download of a part serves all who ask for it. One that failed is tried again.
  function partOnce(name) {
    if (!downloads.has(name)) {
      loaded.set(name, 0);
      const count = (bytes) => {
        loaded.set(name, loaded.get(name) + bytes);
        for (const listener of listeners) listener();
      };
      downloads.set(name, fetchPart(settings.parts[name], count));
      downloads.get(name).catch(() => downloads.delete(name));
    }
    return downloads.get(name);
  }

  // Each of these parts, still gzipped, by its name. The sample's have the line to themselves first.
  async function fetchNamed(names, progress) {
    const total = (size) => names.reduce((sum, name) => sum + size(name), 0);
    const listener = () => progress(total((name) => loaded.get(name) ?? 0), total((name) => settings.parts[name].size));
    const first = new Map(SAMPLE_PARTS.map((name) => [name, partOnce(name)]));
    listeners.add(listener);
    listener();
    await Promise.allSettled(first.values());
    const named = names.map(async (name) => [name, await (first.get(name) ?? partOnce(name))]);
    await Promise.allSettled(named); // or the others' progress would hide one's failure
    listeners.delete(listener);
    return Object.fromEntries(await Promise.all(named));
  }

  const fetchSampleParts = (progress) => fetchNamed(SAMPLE_PARTS, progress);
  const fetchParts = (progress) => fetchNamed(Object.keys(settings.parts).filter((name) => name !== "sample"), progress);

  // Whether the app will now open with no network.
  async function install() {
    try {
      const registration = await navigator.serviceWorker.register("sw.js");
      await registration.update().catch(() => {}); // offline, there is nothing newer to be had
      const worker = registration.installing ?? registration.waiting ?? registration.active;
      while (!["activated", "redundant"].includes(worker.state)) {
        await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
      }
      return registration.active !== null;
    } catch {
      return false;
    }
  }

  return { fetchParts, fetchSampleParts, install };
})();
