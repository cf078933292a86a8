// The service worker, which lets the app open with no network. The build puts RELEASE above this.

const CACHE = `luckstats ${new URL(registration.scope).pathname}`;
const TIMEOUT_MS = 2500;
const absolute = (address) => new URL(address, registration.scope).href;

async function fetchFresh(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address} is missing`);
  // A host may redirect index.html, and a redirected response cannot be shown as a page.
  return new Response(await response.blob(), { headers: { "Content-Type": response.headers.get("Content-Type") } });
}

// Nothing of the old release is replaced until all of the new one is here.
async function install() {
  const cache = await caches.open(CACHE);
  const fetched = new Map();
  for (const address of RELEASE.files) {
    const cached = RELEASE.parts.includes(address) && (await cache.match(address)); // named by content
    if (!cached) fetched.set(address, await fetchFresh(address));
  }
  const page = await fetched.get("index.html").clone().text();
  if (!RELEASE.parts.every((address) => page.includes(address))) throw new Error("the site is still being updated");
  for (const [address, response] of fetched) await cache.put(address, response);
  await skipWaiting();
}

async function activate() {
  const cache = await caches.open(CACHE);
  const wanted = RELEASE.files.map(absolute);
  for (const request of await cache.keys()) {
    if (!wanted.includes(request.url)) await cache.delete(request);
  }
  await clients.claim();
}

const cached = (address) => caches.match(address, { cacheName: CACHE });

// The newest release if the network is there, and the cached one if it is down or slow.
async function page() {
  const newest = fetchFresh("index.html");
  const tooSlow = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
  const inTime = await Promise.race([newest.catch(() => undefined), tooSlow]);
  return inTime ?? (await cached("index.html")) ?? newest;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if ([absolute("./"), absolute("index.html")].includes(address)) {
    event.respondWith(page());
  } else if (RELEASE.files.map(absolute).includes(address)) {
    event.respondWith(cached(address).then((response) => response ?? fetch(event.request)));
  }
});
