// Starts a tab: asks the router for the page at this address, and becomes that page.

import { Failure, showFailure } from "./failure.js";
import * as links from "./links.js";
import { FILES, pathOf } from "./place.js";
import * as requests from "./requests.js";
import { isAlone, join } from "./tabs.js";
import { isBypassed, keep, update } from "./versions.js";

/** @param {string | null} path the router's, as `/assets/base.css` */
const file = (path) => new URL(`.${path}`, FILES).href;

/** @param {HTMLLinkElement | HTMLScriptElement} element */
function load(element) {
  return new Promise((resolve, reject) => {
    Object.assign(element, { onload: resolve, onerror: () => reject(new Failure("download")) });
    document.head.append(element);
  });
}

async function readPage() {
  const path = pathOf(location.href);
  // A link from elsewhere opens a page, and never a stream or a download.
  const isPage = !/^\/page\/|\/events(\?|$)/.test(path);
  const response = await requests.request(isPage ? path : "/no-page", { headers: { accept: "text/html" } });
  if (response.headers.get("content-type")?.startsWith("text/html")) return new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Failure("other", (await response.json().catch(() => ({}))).error?.message);
}

/** @param {Document} page */
async function become(page) {
  const own = [...document.querySelectorAll("link[rel=stylesheet]")];
  const wanted = [...page.querySelectorAll("link[rel=stylesheet]")].map((link) => file(link.getAttribute("href")));
  // A page to print has a style of its own.
  const sheets = wanted.length > 0 ? [...wanted, file("/site.css")] : [];
  await Promise.all(sheets.map((href) => load(Object.assign(document.createElement("link"), { rel: "stylesheet", href }))));
  own.forEach((link) => link.remove());
  document.head.append(...page.querySelectorAll("head style"));
  document.title = page.title;
  document.body = page.body;
  // The fragment named nothing when the browser looked for it.
  if (location.hash) location.replace(location.href);
  for (const script of page.querySelectorAll("script[src]")) {
    await load(Object.assign(document.createElement("script"), { type: "module", src: file(script.getAttribute("src")) }));
  }
}

/** Some browsers ask the user, so it waits until there is something to keep. */
async function persist() {
  const mark = (/** @type {boolean} */ granted) => document.documentElement.toggleAttribute("data-persisted", granted);
  if (mark(await navigator.storage.persisted())) return;
  await new Promise((resolve) => addEventListener("sending", resolve, { once: true }));
  if (sessionStorage.getItem("asked-to-persist")) return;
  sessionStorage.setItem("asked-to-persist", "yes");
  mark(await navigator.storage.persist());
}

async function isBetweenFights() {
  const read = async (/** @type {string} */ path) => (await requests.request(path)).json();
  const [state, waiting] = await Promise.all([read("/api/state"), read("/api/questions")]);
  return !state.fight && !waiting.questions?.length;
}

/**
 * Loads the next version, if there is one and no other tab would be left on this one.
 * @param {() => Promise<boolean>} isGoodMoment
 */
async function moveOn(isGoodMoment) {
  if (!(await update(async () => (await isAlone()) && isGoodMoment()))) return false;
  sessionStorage.setItem("notice", "Woundbook has been updated.");
  location.reload();
  return true;
}

async function show() {
  const page = readPage();
  if (await moveOn(isBetweenFights)) return;
  await become(await page);
  persist().catch(() => {});
  keep();
}

async function start() {
  if (await isBypassed()) return location.reload();
  requests.install();
  links.install();
  addEventListener("warning", async (event) => {
    (await import(file("/assets/notice.js"))).refuse(/** @type {CustomEvent} */ (event).detail);
  });
  await Promise.all([join(), show()]);
}

start().catch(async (error) => {
  showFailure(error);
  // The next version may be the cure.
  await keep();
  await moveOn(async () => error.kind === "campaign" || error.kind === "other").catch(() => {});
});
