// The service worker. It answers from what `versions.js` has stored, and is the same for every version.

const worker = /** @type {any} */ (globalThis);
const root = new URL(worker.registration.scope);

/** @param {Request} request */
async function answer(request) {
  const isPage = request.mode === "navigate" && new URL(request.url).pathname.replace(/index\.html$/, "") === root.pathname;
  const stored = isPage ? caches.match(root, { cacheName: `woundbook${encodeURIComponent(root.pathname)}` }) : caches.match(request, { ignoreVary: true });
  return (await stored.catch(() => undefined)) ?? fetch(request);
}

worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(answer(event.request)));
