// Links and forms name the router's paths. Here they become the site's addresses, or downloads.

import { addressOf, pathOf } from "./place.js";
import { request } from "./requests.js";

/** Long enough for a browser that asks where to save it. */
const KEPT_MS = 600000;

const isDownload = (/** @type {string} */ path) => /^\/(api|page)\//.test(path);

/** @param {string} path */
async function download(path) {
  const response = await request(path);
  const name = response.headers.get("content-disposition")?.match(/filename="(.+)"/)?.[1];
  if (!name && response.headers.get("content-type") === "application/json") {
    const { error } = await response.clone().json();
    if (error) return void dispatchEvent(new CustomEvent("warning", { detail: error.message }));
  }
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name ?? path.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/**
 * A link is put right when it is about to be used, since the live regions are drawn anew all the time.
 * @param {Event} event
 */
function follow(event) {
  const link = event.target instanceof Element && event.target.closest('a[href^="/"]');
  if (!link) return;
  const path = String(link.getAttribute("href"));
  if (!isDownload(path)) return link.setAttribute("href", addressOf(path));
  if (!event.type.endsWith("click")) return;
  event.preventDefault();
  if (event instanceof MouseEvent && event.button < 2) download(path);
}

/** @param {SubmitEvent} event */
function submit(event) {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !(form instanceof HTMLFormElement) || form.getAttribute("method") === "dialog") return;
  event.preventDefault();
  const given = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const query = new URLSearchParams([...new FormData(form, submitter)].map(([key, value]) => [key, String(value)]));
  const path = `${pathOf(given("action") ?? location.href).split("?")[0]}?${query}`;
  if (given("target")) open(addressOf(path), "_blank", "noopener");
  else if (isDownload(path)) download(path);
  else location.assign(addressOf(path));
}

export function install() {
  for (const type of ["pointerover", "focusin", "contextmenu", "click", "auxclick"]) addEventListener(type, follow);
  addEventListener("submit", submit);
}
