// Shows what came of a request: a refusal, a note or a report.

import { fieldNamed, labelOf } from "./fields.js";
import { mark } from "./marks.js";
import { isForPage } from "./preview.js";

const NOTICE_MS = 7000;
/** The next command may follow at once, and must not take a refusal away before it is read. */
const LEAST_MS = 4000;

let fading = 0;
let shownAt = -Infinity;

/**
 * @param {string} message nothing, to take the last one away
 * @param {"plain" | ""} [tone] plain, if nothing went wrong
 */
export function notice(message, tone = "") {
  const box = document.getElementById("notice");
  if (!box) return;
  if (message) {
    Object.assign(box, { textContent: message, hidden: false, className: `notice ${tone}` });
    shownAt = performance.now();
  }
  clearTimeout(fading);
  fading = setTimeout(() => (box.hidden = true), message ? NOTICE_MS : Math.max(shownAt + LEAST_MS - performance.now(), 0));
}

/**
 * @param {string} message nothing, to take the last refusal away
 * @param {Element | null} [form] where it belongs
 */
export function refuse(message, form) {
  document.querySelectorAll(".refusal[data-ours]").forEach((old) => old.remove());
  const home = form?.isConnected ? form : document.querySelector("dialog[open]");
  notice(home ? "" : message);
  if (!home || !message) return;
  const box = Object.assign(document.createElement("p"), { className: "refusal", role: "alert", textContent: message });
  box.dataset.ours = "";
  (home.querySelector(".submit") ?? home).append(box);
  box.scrollIntoView({ block: "nearest" });
}

/**
 * The last few lines, or what a mob's attacks came to and whose turn it now is.
 * @param {import("./api.js").Line[]} lines
 */
function gist(lines) {
  const turn = lines.filter(({ type }) => type === "turn").slice(-1);
  const totals = lines.filter(({ type }) => type === "total");
  if (totals.length > 0) return [...totals, ...lines.filter(({ tone }) => tone === "bad"), ...turn];
  return lines.filter((line) => line.type !== "turn" || turn.includes(line)).slice(-8);
}

/**
 * @param {import("./api.js").Reply} reply
 * @param {Element | null} [form]
 */
export function report(reply, form) {
  const field = form?.isConnected && reply.error?.field ? fieldNamed(form, reply.error.field) : undefined;
  refuse(reply.ok ? "" : [field && labelOf(field), reply.error?.message].filter(Boolean).join(": "), form);
  mark(field)?.focus();
  if (!reply.ok) return;
  if (reply.note) notice(reply.note, "plain");
  const result = gist((reply.events ?? []).filter(isForPage)).map((line) => line.text).join(" ");
  document.getElementById("spoken")?.replaceChildren(result);
  // On a small screen the log is out of sight.
  const echo = document.querySelector(".command:has(#command:placeholder-shown) #preview");
  if (echo) Object.assign(echo, { textContent: result, title: result, className: "" });
  if (reply.question) document.dispatchEvent(new CustomEvent("asked", { detail: reply.question.id }));
  if (reply.html) showReport(reply.html);
}

/** @param {string} html made by the server, which escapes users' text */
function showReport(html) {
  const [dialog, text] = [document.getElementById("shown"), document.getElementById("shown-text")];
  if (!(dialog instanceof HTMLDialogElement) || !text) return;
  text.innerHTML = html;
  if (!dialog.open) dialog.showModal();
}
