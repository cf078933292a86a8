// Downloads the runtime, and keeps it where sw.js will find it, so that it is fetched only once.
"use strict";

const offline = (() => {
  // Apps under different paths of one host must not clear each other's files.
  const openCache = async () => globalThis.caches?.open(`luckstats ${base}`).catch(() => undefined);

  async function fetchPart({ address, size }, count) {
    const cache = await openCache();
    const response = (await cache?.match(address)) ?? (await fetch(address));
    if (!response.ok) throw new Error(`${address} is missing from the site`);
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

  // Each part, still gzipped, by its name.
  async function fetchParts(progress) {
    const listed = Object.entries(settings.parts);
    const total = listed.reduce((sum, [, part]) => sum + part.size, 0);
    let loaded = 0;
    const count = (bytes) => progress((loaded += bytes), total);
    const named = async ([name, part]) => [name, await fetchPart(part, count)];
    const downloads = listed.map(named);
    await Promise.allSettled(downloads); // or the others' progress would hide one's failure
    return Object.fromEntries(await Promise.all(downloads));
  }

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

  return { fetchParts, install };
})();
