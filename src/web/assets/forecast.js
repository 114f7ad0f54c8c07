// Camp's chances of recovery. They are fetched apart from the live regions, so that no command waits for them.

import { request } from "./api.js";
import { shownRevision } from "./seen.js";

/** The revision that was last asked about. */
let asked = -1;
let fetching = false;

/** The part that the script owns, which a merge of the live regions leaves alone. */
function place() {
  const holder = document.getElementById("forecast");
  if (holder && !holder.firstElementChild) {
    holder.appendChild(document.createElement("div")).toggleAttribute("data-ours");
    asked = -1;
  }
  return holder?.firstElementChild;
}

async function refresh() {
  const shown = place();
  if (!shown || asked === shownRevision()) return;
  shown.ariaBusy = "true";
  if (fetching) return;
  [asked, fetching] = [shownRevision(), true];
  const reply = await request("/page/forecast", undefined, "GET");
  fetching = false;
  shown.innerHTML = reply.ok ? reply.html : "";
  shown.ariaBusy = null;
  if (reply.ok) await refresh();
  else asked = -1;
}

export function start() {
  document.addEventListener("live", refresh);
}
