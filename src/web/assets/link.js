// Tells a link that no longer works from a server that is away. A stream that fails does not say which.

import { connectIn } from "./live.js";

/** The link works again if its campaign is opened again. */
const RETRY_MS = 15000;

/** The path of this page. */
export const LINK = (document.body.dataset.events ?? "").replace(/\/events$/, "");

async function check() {
  const response = await fetch(`${LINK}/state`).catch(() => undefined);
  // A proxy's own 404 is not JSON.
  const reply = response?.status === 404 && (await response.json().catch(() => undefined));
  if (!reply?.error || document.body.dataset.live !== "lost") return;
  const element = (/** @type {string} */ name, /** @type {string} */ textContent) => Object.assign(document.createElement(name), { textContent });
  document.getElementById("player")?.replaceChildren(element("h1", "Woundbook"), element("p", reply.error.message));
  document.getElementById("dialog")?.replaceChildren();
  document.getElementById("lost")?.toggleAttribute("hidden", true);
  connectIn(RETRY_MS);
}

export function start() {
  document.addEventListener("lost", check);
}
