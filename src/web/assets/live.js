// Keeps the page's live regions fresh. All that a page shows follows from its query, so changing that reconnects.

import { morph } from "./morph.js";

const RETRY_MS = 1000;
/** The server says every 15 seconds that it is there. A phone that changed networks hears nothing, and no error. */
const SILENCE_MS = 35000;

/** @type {EventSource | undefined} */
let stream;
/** The open dialog's part of the query. It stays out of the address, so a reload closes the dialog. */
let dialogQuery = new URLSearchParams();
/** @type {(() => void)[]} */
let waiting = [];
let stale = false;
let retry = 0;

/** Whether the page still shows an earlier query. */
export const isStale = () => stale;

/**
 * Resolves once the page shows the present query, or the connection is known to be lost.
 * @returns {Promise<void>}
 */
export function settled() {
  return stale ? new Promise((resolve) => waiting.push(resolve)) : Promise.resolve();
}

/** @param {boolean} lost */
function settle(lost) {
  document.getElementById("lost")?.toggleAttribute("hidden", !lost);
  document.body.dataset.live = lost ? "lost" : "fresh";
  stale = false;
  waiting.forEach((resolve) => resolve());
  waiting = [];
}

/** @param {string} html */
function apply(html) {
  const template = document.createElement("template");
  const focused = document.activeElement;
  template.innerHTML = html;
  for (const fresh of [...template.content.children]) {
    const old = document.getElementById(fresh.id);
    if (old) morph(old, fresh);
  }
  if (focused instanceof HTMLElement && focused.isConnected && document.activeElement === document.body) focused.focus();
  const dialog = document.querySelector("#dialog > dialog");
  // A dialog whose creature has left the table must not come back with an undo.
  if (!(dialog instanceof HTMLDialogElement)) dialogQuery = new URLSearchParams();
  else if (!dialog.open && dialogQuery.has("form")) dialog.showModal();
  document.dispatchEvent(new Event("live"));
}

export function connect() {
  stream?.close();
  clearTimeout(retry);
  // Browsers allow six connections to a server, so hidden tabs must not hold one.
  if (document.hidden || !document.body.dataset.events) return;
  const url = new URL(document.body.dataset.events, location.href);
  for (const [key, value] of [...new URLSearchParams(location.search), ...dialogQuery]) {
    if (key !== "page") url.searchParams.set(key, value);
  }
  stream = new EventSource(url);
  const heard = () => {
    clearTimeout(retry);
    retry = setTimeout(connect, SILENCE_MS);
  };
  heard();
  stream.addEventListener("alive", heard);
  stream.addEventListener("live", (event) => {
    heard();
    apply(event.data);
    settle(false);
  });
  stream.addEventListener("error", () => {
    // The browser's own retry is slow, and gives up for good after an answer that is not a stream.
    stream?.close();
    settle(true);
    clearTimeout(retry);
    retry = setTimeout(connect, RETRY_MS);
  });
}

function follow() {
  stale = true;
  document.body.dataset.live = "stale";
  connect();
  return settled();
}

/**
 * Merges these parameters into the page's query, or the open dialog's. An empty value removes its key.
 * @param {Iterable<[string, string]>} changes
 * @param {boolean} [inDialog]
 */
export function show(changes, inDialog = false) {
  const url = new URL(location.href);
  const query = inDialog ? dialogQuery : url.searchParams;
  for (const [key, value] of changes) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  history.replaceState(history.state, "", url);
  return follow();
}

/** @param {string} query such as `form=edit&on=3`, or nothing to close the dialog */
export function openDialog(query) {
  dialogQuery = new URLSearchParams(query);
  const old = document.querySelector("#dialog > dialog");
  // Closing hands the focus back, and removing it forgets what was typed.
  if (old instanceof HTMLDialogElement) old.close();
  old?.remove();
  return follow();
}

export function start() {
  const address = new URL(location.href);
  if (address.searchParams.has("form")) {
    dialogQuery = new URLSearchParams(address.search);
    history.replaceState(null, "", address.pathname);
  }
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", () => stream?.close());
  addEventListener("pageshow", (event) => event.persisted && connect());
  document.addEventListener("cancel", (event) => {
    if (event.target instanceof Element && event.target.matches("#dialog > dialog")) openDialog("");
  }, true);
  connect();
}
