// The number pad of a touch screen. The damage box and each card have their own, and one docks for any other field.

import { labelOf } from "./fields.js";

const coarse = matchMedia("(pointer: coarse)");

/** Fields that take a number or dice. */
const NUMBERS = ".field.narrow > input, .field > input[data-dice]";

/** @type {HTMLInputElement | undefined} the field that the docked pad types in */
let docked;

/**
 * The field is left out of this when its user asks for letters.
 * @param {EventTarget | null} target
 * @returns {target is HTMLInputElement}
 */
const takesPad = (target) =>
  coarse.matches && target instanceof HTMLInputElement && target.inputMode !== "text" && target.matches(`${NUMBERS}, form:has(.pad) > input, #amount`);

/**
 * @param {HTMLInputElement} box
 * @param {string} key
 */
function type(box, key) {
  // What was refused, or was there when the field was entered, is selected and gives way.
  const text = box.selectionStart === 0 && box.selectionEnd === box.value.length ? "" : box.value;
  if (key === "erase") box.value = text.replace(/([a-z-]{2,}|.)$/i, "");
  else if (key === "total") box.value = text.startsWith("=") ? text.slice(1) : `=${text}`;
  else box.value = text + key;
  box.setSelectionRange(box.value.length, box.value.length);
  box.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "pad" }));
}

function undock() {
  document.getElementById("dock")?.remove();
  docked = undefined;
}

/** @param {HTMLInputElement} field */
function dock(field) {
  const template = document.getElementById("dock-template");
  if (!(template instanceof HTMLTemplateElement)) return;
  // Nothing outside an open dialog can be pressed.
  const home = field.closest("dialog") ?? document.body;
  if (document.getElementById("dock")?.parentElement !== home) {
    undock();
    home.append(template.content.cloneNode(true));
  }
  docked = field;
  const label = Object.assign(document.createElement("span"), { textContent: labelOf(field) });
  document.getElementById("dock-label")?.replaceChildren(label);
  field.select();
  field.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLInputElement} field */
function enterNext(field) {
  const all = [...(field.form ?? document).querySelectorAll(NUMBERS)];
  for (const next of all.slice(all.indexOf(field) + 1)) {
    // What is folded away does not take the focus.
    if (next instanceof HTMLElement) next.focus();
    if (document.activeElement === next) return;
  }
  field.blur();
  undock();
}

/** @param {HTMLInputElement} field */
function askForLetters(field) {
  field.blur();
  undock();
  field.inputMode = "text";
  field.focus();
}

/**
 * After `14+`, a type is that of the 14 and the blow goes on.
 * @param {HTMLButtonElement} button
 */
function typesPart(button) {
  const box = button.form?.querySelector("#amount");
  if (!(box instanceof HTMLInputElement) || !/\d\+$/.test(box.value)) return false;
  box.value = box.value.slice(0, -1);
  type(box, `${button.value}+`);
  return true;
}

/** @param {MouseEvent} event */
function click(event) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (button?.matches("#strike [name=type]") && typesPart(button)) return event.preventDefault();
  const [key, isDocked] = [button?.dataset.pad, button?.closest("#dock")];
  const box = isDocked ? docked : button?.form?.querySelector("input:not([type])");
  if (!key) return docked && document.activeElement !== docked && !(event.target instanceof Element && event.target.closest("#dock")) && undock();
  if (!(box instanceof HTMLInputElement)) return;
  if (key === "next") enterNext(box);
  else if (key === "letters") askForLetters(box);
  else if (key !== "done") type(box, key);
  else {
    box.blur();
    undock();
  }
}

/** @param {Event} event */
function keepKeyboardDown({ target }) {
  if (takesPad(target)) target.inputMode = "none";
}

/** A hint about keys is no help to a finger. */
function rewordHints() {
  for (const field of coarse.matches ? document.querySelectorAll("input") : []) {
    if (field.dataset.touchPlaceholder) field.placeholder = field.dataset.touchPlaceholder;
  }
}

export function start() {
  rewordHints();
  document.addEventListener("live", rewordHints);
  document.addEventListener("click", click);
  document.addEventListener("pointerdown", keepKeyboardDown, true);
  document.addEventListener("focus", keepKeyboardDown, true);
  document.addEventListener("focusin", ({ target }) => {
    if (takesPad(target) && target.matches(NUMBERS)) dock(target);
    // A button's press must end before anything moves, so its click takes the pad away.
    else if (target instanceof HTMLInputElement && target.type === "text") undock();
  });
  // The field keeps the focus and its selection.
  document.addEventListener("mousedown", (event) => event.target instanceof Element && event.target.closest(".pad, #dock") && event.preventDefault());
  document.addEventListener("live", () => docked && !docked.isConnected && undock());
}
