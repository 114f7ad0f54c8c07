// Keeps the site in the browser, and takes a new version only when it is whole and the moment is right.
//
// Each version's files have a cache of their own. One more holds the page of the version in use, which is all that
// `offline.js` goes by, and that of the next. So changing version is a single write.

import { NAME, ROOT, VERSION, fromHost } from "./place.js";

const [IN_USE, NEXT] = [ROOT.href, `${ROOT}next`];
const LOOK_EVERY_MS = 3600000;

const isPossible = () => "serviceWorker" in navigator && "caches" in window;

/** @param {string} which */
async function versionOf(which) {
  const page = isPossible() ? await caches.match(which, { cacheName: NAME }).catch(() => undefined) : undefined;
  return page?.headers.get("version") ?? undefined;
}

/**
 * Downloads what is missing of a version, checking each file against its hash.
 * @param {string} version
 * @param {string} which
 */
async function store(version, which) {
  const [folder, cache] = [new URL(`${version}/`, ROOT), await caches.open(`${NAME} ${version}`)];
  /** @type {Record<string, string>} */
  const hashes = await (await fromHost(new URL("files.json", folder))).json();
  await Promise.all(Object.entries(hashes).map(async ([file, integrity]) => {
    const url = new URL(file, folder);
    // The browser may have kept a copy that was wrong.
    const get = () => fromHost(url, { integrity }).catch(() => fromHost(url, { integrity, cache: "reload" }));
    if (!(await cache.match(url))) await cache.put(url, await get());
  }));
  const page = await /** @type {Response} */ (await cache.match(new URL("page.txt", folder))).text();
  await (await caches.open(NAME)).put(which, new Response(page, { headers: { version, "content-type": "text/html; charset=utf-8" } }));
}

async function refresh() {
  await navigator.serviceWorker.register(new URL("offline.js", ROOT));
  if ((await versionOf(IN_USE)) !== VERSION) await store(VERSION, IN_USE);
  await navigator.serviceWorker.ready;
  document.documentElement.dataset.offline = "";
  if (Date.now() < Number(sessionStorage.getItem(NAME)) + LOOK_EVERY_MS) return;
  const { version } = await (await fromHost(new URL("version.json", ROOT), { cache: "no-store" })).json();
  if (version === VERSION) await (await caches.open(NAME)).delete(NEXT);
  else if (version !== (await versionOf(NEXT))) await store(version, NEXT);
  const old = (/** @type {string} */ name) => name.startsWith(`${NAME} `) && ![VERSION, version].includes(name.slice(NAME.length + 1));
  await Promise.all((await caches.keys()).filter(old).map((name) => caches.delete(name)));
  sessionStorage.setItem(NAME, String(Date.now()));
}

/** With no network or no room, play goes on and the next page tries again. */
export async function keep() {
  if (isPossible()) await navigator.locks.request(`${NAME} versions`, refresh).catch(() => {});
}

/** Whether a forced reload has gone past the stored version, so that an ordinary one would bring that back. */
export async function isBypassed() {
  const inUse = await versionOf(IN_USE);
  if (!inUse || inUse === VERSION || !(await navigator.serviceWorker.getRegistration(ROOT))?.active) return false;
  // Once only, since a browser's tools can bypass it for good.
  const tried = sessionStorage.getItem(`${NAME} bypassed`);
  sessionStorage.setItem(`${NAME} bypassed`, String(Date.now()));
  return Date.now() - Number(tried) > 10000;
}

/**
 * Makes the next version the one in use, if there is one, and says whether it did.
 * @param {() => Promise<boolean>} isGoodMoment
 */
export async function update(isGoodMoment) {
  const next = await versionOf(NEXT);
  if (!next || next === VERSION || !(await isGoodMoment())) return false;
  const cache = await caches.open(NAME);
  return cache.put(IN_USE, /** @type {Response} */ (await cache.match(NEXT))).then(() => true, () => false);
}
