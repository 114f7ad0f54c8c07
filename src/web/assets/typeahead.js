// Keys that are pressed while the page is busy are played once it is not, so fast typing does what slow typing does.
// A browser does nothing of its own for a key that a script sends, so that part is done here.

import { defer, isBusy } from "./busy.js";
import { REACTION_MS } from "./seen.js";

const STEPS = new Map([["ArrowLeft", -1], ["ArrowUp", -1], ["ArrowRight", 1], ["ArrowDown", 1]]);
const NAMED = new Set(["Enter", "Tab", "Escape", "Backspace", ...STEPS.keys()]);
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

/** The key that last pressed a button or sent a form, if no other input has come since. */
let last = { key: "", at: 0 };

/** @param {unknown} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export function isTextBox(element) {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !["checkbox", "radio", "file"].includes(element.type));
}

/**
 * Whether it is a shortcut of the browser's or the system's. Ctrl+Z is ours.
 * @param {KeyboardEvent} event
 */
export function isChord(event) {
  if (event.getModifierState("AltGraph")) return false;
  return event.altKey || ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() !== "z");
}

/** @param {Element} field */
function changed(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/** @param {HTMLInputElement} radio */
function groupOf(radio) {
  return [...(radio.form ?? document).querySelectorAll("input")].filter((other) => other.name === radio.name);
}

/** @param {HTMLElement} element */
function isTabStop(element) {
  const passedOver = element instanceof HTMLInputElement && element.type === "radio"
    && element !== (groupOf(element).find((radio) => radio.checked) ?? groupOf(element)[0]);
  return element.tabIndex >= 0 && !passedOver;
}

/**
 * @param {Element} from
 * @param {boolean} back
 */
function tab(from, back) {
  const all = [...(from.closest("dialog") ?? document).querySelectorAll(FOCUSABLE)].filter((it) => it instanceof HTMLElement);
  const side = back ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const ahead = all.filter((element) => from.compareDocumentPosition(element) & side && isTabStop(element));
  for (const element of back ? ahead.reverse() : ahead) {
    // What is hidden, folded away or disabled does not take it.
    element.focus();
    if (document.activeElement === element) return element instanceof HTMLInputElement && element.select();
  }
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {string} key
 */
function edit(box, key) {
  const [from, to, step] = [box.selectionStart ?? box.value.length, box.selectionEnd ?? box.value.length, STEPS.get(key)];
  const putCaret = (/** @type {number} */ place) => box.selectionStart !== null && box.setSelectionRange(place, place);
  if (step) return putCaret(from === to ? Math.max(from + step, 0) : step < 0 ? from : to);
  if (box.readOnly) return;
  const [text, cut] = key === "Backspace" ? ["", from === to ? Math.max(from - 1, 0) : from] : [key === "Enter" ? "\n" : key, from];
  box.value = box.value.slice(0, cut) + text + box.value.slice(to);
  putCaret(cut + text.length);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {HTMLSelectElement} list
 * @param {string} key
 */
function choose(list, key) {
  const [options, now, step] = [[...list.options], list.selectedIndex, STEPS.get(key)];
  const onward = [...options.slice(now + 1), ...options];
  const option = step ? options[now + step] : onward.find(({ text }) => text[0]?.toLowerCase() === key.toLowerCase());
  if (!option) return;
  option.selected = true;
  changed(list);
}

/**
 * @param {HTMLInputElement} radio
 * @param {number} step
 */
function stepRadio(radio, step) {
  const group = groupOf(radio);
  const next = group.at((group.indexOf(radio) + step) % group.length);
  next?.focus();
  next?.click();
}

/** @param {HTMLFormElement | null} form */
function submit(form) {
  const first = [...(form?.querySelectorAll("button") ?? [])].find((button) => button.type === "submit");
  if (first) first.click();
  else form?.requestSubmit();
}

function closeDialog() {
  const dialog = [...document.querySelectorAll("dialog")].findLast(({ open }) => open);
  if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}

/** @param {KeyboardEvent} event */
function actAsBrowser({ key, shiftKey }) {
  const [target, step] = [document.activeElement, STEPS.get(key)];
  if (!(target instanceof HTMLElement)) return;
  if (key === "Escape") closeDialog();
  else if (key === "Tab") tab(target, shiftKey);
  else if (key === "Enter" && target instanceof HTMLInputElement) submit(target.form);
  else if (isTextBox(target)) edit(target, key);
  else if (target instanceof HTMLSelectElement) choose(target, key);
  else if (step && target instanceof HTMLInputElement && target.type === "radio") stepRadio(target, step);
  else if (key === "Enter" ? target.matches("button, summary, a") : key === " " && target.matches("button, summary, input")) target.click();
}

/** @param {KeyboardEvent} pressed */
function play(pressed) {
  const { key, shiftKey, ctrlKey, metaKey } = pressed;
  const chord = !pressed.getModifierState("AltGraph") && (ctrlKey || metaKey);
  const event = new KeyboardEvent("keydown", { key, shiftKey, ctrlKey: chord, bubbles: true, cancelable: true });
  Object.defineProperty(event, "timeStamp", { value: pressed.timeStamp });
  if ((document.activeElement ?? document.body).dispatchEvent(event) && !chord) actAsBrowser(event);
}

/**
 * Enter twice is the keyboard's double click.
 * @param {KeyboardEvent} event
 */
function isBounce({ key, target, timeStamp, repeat }) {
  if (!(target instanceof Element) || target.matches("textarea, summary")) return false;
  if (repeat) return key === "Enter" || isBusy();
  if (key === last.key && (timeStamp - last.at < REACTION_MS || isBusy())) return true;
  const presses = key === "Enter" || (key === " " && target.matches("button"));
  last = { key: presses && !target.matches("[data-repeats]") ? key : "", at: timeStamp };
  return false;
}

/** @param {KeyboardEvent} event */
function keydown(event) {
  const ours = event.key?.length === 1 || NAMED.has(event.key);
  if (!event.isTrusted || event.isComposing || !ours || isChord(event)) return;
  const bounced = isBounce(event);
  if (!bounced && !isBusy()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!bounced) defer(() => play(event));
}

export function start() {
  addEventListener("keydown", keydown, true);
  for (const type of ["input", "pointerdown"]) addEventListener(type, ({ isTrusted }) => isTrusted && (last.key = ""), true);
}
