// Sends what a player does. A form's fields hold JSON, and are added to the nearest `data-intent`; `name[]` makes a list.

import { post } from "./api.js";
import { hold } from "./busy.js";
import { isKept } from "./kept.js";
import { LINK } from "./link.js";
import { openDialog, settled } from "./live.js";
import { report } from "./notice.js";

/**
 * @param {HTMLElement} pressed
 * @param {HTMLFormElement | null} form
 */
function intentOf(pressed, form) {
  const intent = JSON.parse(pressed.closest("[data-intent]")?.getAttribute("data-intent") ?? "{}");
  for (const [name, text] of form ? new FormData(form) : []) {
    // A number box may hold `07`, which is no JSON.
    const value = Number.isNaN(Number(text)) ? JSON.parse(String(text)) : Number(text);
    if (name.endsWith("[]")) (intent[name.slice(0, -2)] ??= []).push(value);
    else intent[name] = value;
  }
  if (pressed.dataset.target) intent.targets = [pressed.dataset.target];
  return intent;
}

/**
 * @param {HTMLElement} pressed
 * @param {HTMLFormElement | null} form
 */
async function send(pressed, form) {
  // The key makes a second try safe.
  const once = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { intent: intentOf(pressed, form), roll_for_me: isKept("roll-for-me"), once };
  const inSheet = pressed.closest("#dialog");
  await settled();
  let reply = await post(`${LINK}/intent`, body);
  if (reply.unsent) reply = await post(`${LINK}/intent`, body);
  if (reply.ok) {
    form?.reset();
    if (inSheet) openDialog("");
    // What comes of it shows at the top.
    scrollTo({ top: 0 });
  }
  report(reply, inSheet && form);
}

/** @param {SubmitEvent} event */
function submit(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || !form.matches("[data-acts]")) return;
  event.preventDefault();
  hold(send(submitter ?? form, form));
}

/** @param {MouseEvent} event */
function click({ target }) {
  const button = target instanceof Element && target.closest("button[data-intent]");
  if (button instanceof HTMLElement) hold(send(button, null));
}

/**
 * Enter would press the first target, which nobody has chosen. It puts the keyboard away instead.
 * @param {KeyboardEvent} event
 */
function keydown(event) {
  const { key, target } = event;
  if (key !== "Enter" || !(target instanceof HTMLInputElement) || !target.form?.querySelector("[data-target]")) return;
  event.preventDefault();
  target.blur();
}

/**
 * Of the ticks with one `data-one-of`, at most one is on.
 * @param {Event} event
 */
function change({ target }) {
  if (!(target instanceof HTMLInputElement) || !target.dataset.oneOf) return;
  for (const other of target.form?.querySelectorAll("input") ?? []) {
    if (other !== target && other.dataset.oneOf === target.dataset.oneOf) other.checked = false;
  }
}

export function start() {
  document.addEventListener("submit", submit);
  document.addEventListener("click", click);
  document.addEventListener("keydown", keydown);
  document.addEventListener("change", change);
}
