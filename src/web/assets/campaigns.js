// Lists the other campaigns in the campaign dialog. They are files, of which a page's view knows nothing.

import { request } from "./api.js";

/** @typedef {{ name: string, file: string, current: boolean }} Campaign */

async function list() {
  const place = document.querySelector("#campaigns:empty");
  if (!place) return;
  const reply = await request("/api/campaigns", undefined, "GET");
  /** @type {Campaign[]} */
  const campaigns = reply.campaigns ?? [];
  /** @type {HTMLElement[]} */
  const items = campaigns.filter(({ current }) => !current).map(({ name, file }) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: name });
    Object.assign(button.dataset, { post: "/api/campaigns", body: JSON.stringify({ switch: file }), reloads: "" });
    return button;
  });
  if (items.length === 0) {
    const textContent = reply.ok ? "There is no other yet." : reply.error.message;
    items.push(Object.assign(document.createElement("span"), { className: "dim", textContent }));
  }
  items.forEach((item) => (item.dataset.ours = ""));
  place.replaceChildren(...items);
}

export function start() {
  document.addEventListener("live", list);
}
