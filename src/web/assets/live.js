// Keeps the page's live regions fresh. All that a page shows follows from its query, so changing that reconnects.

import { hold } from "./busy.js";
import { morph } from "./morph.js";
import { notice } from "./notice.js";
import { guarding } from "./pointer.js";
import { remember, shownCampaign, shownRevision } from "./seen.js";

const RETRY_MS = 1000;
/** The server says every 15 seconds that it is there. A phone that changed networks hears nothing, and no error. */
const SILENCE_MS = 35000;
/** A change follows its answer at once, unless the stream has died in the same way. */
const OVERDUE_MS = 2000;

/** @type {EventSource | undefined} */
let stream;
/** The open dialog's part of the query. It stays out of the address, so a reload closes the dialog. */
let dialogQuery = new URLSearchParams();
/** @type {(() => void)[]} */
let waiting = [];
let stale = false;
let retry = 0;
let leaving = false;
let followsHidden = false;

export const isLost = () => document.body.dataset.live === "lost";

/** @returns {Promise<void>} */
const nextFrame = () => new Promise((resolve) => waiting.push(resolve));

/**
 * Resolves once the page shows the present query, or the connection is known to be lost.
 * @returns {Promise<void>}
 */
export function settled() {
  return stale ? nextFrame() : Promise.resolve();
}

/**
 * Resolves once the page shows this revision of the campaign, or cannot.
 * @param {number} revision
 */
export async function drawn(revision) {
  let overdue = false;
  const timer = setTimeout(() => {
    overdue = true;
    connect();
  }, OVERDUE_MS);
  while (shownRevision() < revision && !overdue && !isLost() && !document.hidden) await nextFrame();
  clearTimeout(timer);
}

/** The page's address with no query, but for `page`, by which the site tells its pages apart. */
function bareAddress() {
  const page = new URLSearchParams(location.search).get("page");
  return location.pathname + (page ? `?${new URLSearchParams({ page })}` : "");
}

/**
 * Loads the page anew, with no query and no dialog.
 * @param {string} [message] to show there
 */
export function reload(message = "") {
  if (leaving) return;
  leaving = true;
  sessionStorage.setItem("notice", message);
  location.assign(bareAddress());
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
  const status = template.content.getElementById("status");
  // Ids and forms on this page are the old campaign's.
  if (status && status.dataset.campaign !== shownCampaign()) return reload("Another campaign has been opened.");
  if (status && Number(status.dataset.revision) !== shownRevision()) remember();
  guarding(() => {
    for (const fresh of [...template.content.children]) {
      const old = document.getElementById(fresh.id);
      if (old) morph(old, fresh);
    }
  });
  if (focused instanceof HTMLElement && focused.isConnected && document.activeElement === document.body) focused.focus();
  const dialog = document.querySelector("#dialog > dialog");
  // A dialog whose creature has left the table must not come back with an undo.
  if (!(dialog instanceof HTMLDialogElement)) dialogQuery = new URLSearchParams();
  else if (!dialog.open && dialogQuery.has("form")) dialog.showModal();
  document.dispatchEvent(new Event("live"));
}

/** @param {boolean} follows for a page that chimes, which is of most use behind another window */
export function followWhileHidden(follows) {
  followsHidden = follows;
}

/** @param {number} delay in milliseconds */
export function connectIn(delay) {
  clearTimeout(retry);
  retry = setTimeout(connect, delay);
}

export function connect() {
  stream?.close();
  clearTimeout(retry);
  // Browsers allow six connections to a server, so hidden tabs must not hold one.
  if ((document.hidden && !followsHidden) || !document.body.dataset.events) return;
  const url = new URL(document.body.dataset.events, location.href);
  for (const [key, value] of [...new URLSearchParams(location.search), ...dialogQuery]) {
    if (key !== "page") url.searchParams.set(key, value);
  }
  stream = new EventSource(url);
  const heard = () => connectIn(SILENCE_MS);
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
    connectIn(RETRY_MS);
    document.dispatchEvent(new Event("lost"));
  });
}

function follow() {
  stale = true;
  document.body.dataset.live = "stale";
  connect();
  return settled();
}

/** Chromium hands the focus back from a dialog without the caret, and the box then takes no text. */
function restoreCaret() {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement)) return;
  box.blur();
  box.focus({ preventScroll: true });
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
  if (old) restoreCaret();
  return hold(follow());
}

export function start() {
  const address = new URL(location.href);
  if (address.searchParams.has("form")) {
    dialogQuery = new URLSearchParams(address.search);
    history.replaceState(null, "", bareAddress());
  }
  if (shownCampaign()) {
    notice(sessionStorage.getItem("notice") ?? "", "plain");
    sessionStorage.removeItem("notice");
  }
  document.addEventListener("close", restoreCaret, true);
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", () => stream?.close());
  addEventListener("pageshow", (event) => event.persisted && connect());
  document.addEventListener("cancel", (event) => {
    if (event.target instanceof Element && event.target.matches("#dialog > dialog")) openDialog("");
  }, true);
  connect();
}
