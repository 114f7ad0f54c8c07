// Lists the other campaigns in the campaign dialog. They are files, of which a page's view knows nothing.

import { request } from "./api.js";
import { make } from "./files.js";

/** @typedef {{ name: string, file: string, current: boolean }} Campaign */

/** @param {Campaign} campaign */
function row({ name, file }) {
  const open = make("button", { type: "button" }, name);
  Object.assign(open.dataset, { post: "/api/campaigns", body: JSON.stringify({ switch: file }), reloads: "" });
  const remove = make("button", { type: "button", className: "quiet end", ariaLabel: `Delete ${name}…` }, "Delete…");
  remove.dataset.open = String(new URLSearchParams({ form: "delete-campaign", file, name }));
  // A file outside the data folder is named by its whole path, and is not Woundbook's to move.
  return make("div", { className: "row" }, open, ...(/[\\/]/.test(file) ? [] : [remove]));
}

async function list() {
  const place = document.querySelector("#campaigns:empty");
  if (!place) return;
  const reply = await request("/api/campaigns", undefined, "GET");
  /** @type {Campaign[]} */
  const campaigns = reply.campaigns ?? [];
  /** @type {HTMLElement[]} */
  const items = campaigns.filter(({ current }) => !current).map(row);
  if (items.length === 0) {
    const textContent = reply.ok ? "There is no other yet." : reply.error.message;
    items.push(make("span", { className: "dim", textContent }));
  }
  items.forEach((item) => (item.dataset.ours = ""));
  place.replaceChildren(...items);
}

async function listStored() {
  const place = document.querySelector("#stored:empty");
  if (!place) return;
  /** @type {string[]} */
  const files = (await request("/page/stored", undefined, "GET")).files ?? [];
  const link = (/** @type {string} */ file) => make("a", { href: `/page/campaign-file?${new URLSearchParams({ file })}` }, file);
  const links = make("ul", {}, ...files.map((file) => make("li", {}, link(file))));
  links.dataset.ours = "";
  place.replaceChildren(links);
}

export function start() {
  document.addEventListener("live", listStored);
  document.addEventListener("live", list);
}
