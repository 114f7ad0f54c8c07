// What the program cannot see is ticked in the Table page's query. This keeps it while other pages are looked at.

import { shownCampaign } from "./seen.js";

const ticked = () => [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("told-"));

/** It comes before the page connects, so that the first live regions have the ticks. */
export function start() {
  if (!document.getElementById("board")) return;
  const [key, url] = [`told ${shownCampaign()}`, new URL(location.href)];
  if (ticked().length === 0) {
    for (const [name, value] of new URLSearchParams(sessionStorage.getItem(key) ?? "")) url.searchParams.set(name, value);
    history.replaceState(history.state, "", url);
  }
  document.addEventListener("live", () => sessionStorage.setItem(key, new URLSearchParams(ticked()).toString()));
}
