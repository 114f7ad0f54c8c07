// Single keys: each presses or focuses the element whose `data-key` it is.

import { isStale, settled } from "./live.js";

/** Text typed between the key that opens a dialog and the dialog's arrival. */
let early = "";
let opening = false;

/** @param {EventTarget | null} target */
function takesText(target) {
  if (target instanceof HTMLInputElement) return !["checkbox", "radio"].includes(target.type);
  return target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement;
}

/**
 * A box for numbers lets the keys through while it is empty, so that it never has to be left.
 * @param {KeyboardEvent} event
 */
function passes({ target, key }) {
  const empty = target instanceof HTMLInputElement && "passesKeys" in target.dataset && !target.value;
  return empty && !/[\d=]/.test(key);
}

/** @param {HTMLElement} element */
async function press(element) {
  if (element instanceof HTMLInputElement) return element.focus();
  element.click();
  if (!element.dataset.open) return;
  opening = true;
  await settled();
  const field = document.activeElement;
  if (early && field instanceof HTMLInputElement && takesText(field)) {
    field.value = early;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  [early, opening] = ["", false];
}

/** @param {KeyboardEvent} event */
function keyName({ key, shiftKey }) {
  // Caps Lock must not turn undo into redo.
  return shiftKey ? key.toUpperCase() : key.toLowerCase();
}

/** @param {KeyboardEvent} event */
function keydown(event) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && event.target instanceof HTMLElement) return event.target.blur();
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.key.length > 1 || (chord && (event.altKey || event.key.toLowerCase() !== "z"))) return;
  if (opening && isStale()) {
    early += event.key;
    return event.preventDefault();
  }
  if (takesText(event.target) && !passes(event)) return;
  if (/\d/.test(event.key)) {
    // The digit lands in the box that takes the focus.
    const box = document.querySelector("#questions input") ?? document.getElementById("amount");
    return box instanceof HTMLElement ? box.focus() : undefined;
  }
  const element = document.querySelector(`[data-key="${CSS.escape(keyName(event))}"]`);
  if (!(element instanceof HTMLElement)) return;
  event.preventDefault();
  if (!event.repeat) press(element);
}

export function start() {
  document.addEventListener("keydown", keydown);
}
