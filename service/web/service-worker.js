// Serves the table's files from one release's cache. The API is never cached here.
// The server puts `self.release` before this text: a name, and each file with its hash.

const { name, files } = self.release;
const CACHE = `winnable-${name}`;

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("message", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method === "GET" && origin === location.origin && pathname in files) {
    event.respondWith(kept(pathname, event.request));
  }
});

// All or nothing. During an upgrade, a file from the other release fails its hash.
async function keepFiles() {
  const requests = Object.entries(files).map(
    ([path, integrity]) => new Request(path, { cache: "no-cache", integrity }),
  );
  await (await caches.open(CACHE)).addAll(requests);
}

async function dropOtherReleases() {
  const others = (await caches.keys()).filter(
    (key) => key.startsWith("winnable-") && key !== CACHE,
  );
  await Promise.all(others.map((key) => caches.delete(key)));
}

async function kept(path, request) {
  return (await caches.match(path, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}
