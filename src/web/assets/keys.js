// Single keys: each presses or focuses the element whose `data-key` it is.

import { cardForNumber, sayTooLate } from "./cards.js";
import { notice } from "./notice.js";
import { isChord, isTextBox } from "./typeahead.js";

/** The keys that a number can start with. */
const NUMBER = /[\d=]/;

/**
 * A box for numbers lets the keys through while it is empty, so that it never has to be left.
 * Text that was refused is left selected, and counts as nothing.
 * @param {KeyboardEvent} event
 */
function passes({ target, key }) {
  if (!(target instanceof HTMLInputElement) || !("passesKeys" in target.dataset)) return false;
  return target.selectionStart === 0 && target.selectionEnd === target.value.length && !NUMBER.test(key);
}

/** @param {KeyboardEvent} event */
function keyName({ key, shiftKey }) {
  // Caps Lock must not turn undo into redo.
  return shiftKey && key.toLowerCase() === "z" ? "Z" : key.toLowerCase();
}

/**
 * What was left in the box earlier gives way to what is typed now.
 * @param {HTMLInputElement} box
 */
function enter(box) {
  box.focus();
  box.select();
}

/**
 * The digit lands in the box that takes the focus. The damage box hands a bare number on to the card that it is for.
 * @param {KeyboardEvent} event
 */
function startNumber(event) {
  const [card, amount] = [cardForNumber(), document.getElementById("amount")];
  const box = amount ?? card?.querySelector("input");
  if (box instanceof HTMLInputElement && box.isConnected) return enter(box);
  event.preventDefault();
  if (card) sayTooLate(card);
}

/**
 * What follows a letter that no row has must not hit whoever is selected. In the box, the letter has the blow refused.
 * @param {string} letter
 */
function missRow(letter) {
  const amount = document.getElementById("amount");
  if (!(amount instanceof HTMLInputElement)) return;
  notice(`There is no row ${letter.toUpperCase()}.`);
  enter(amount);
}

/** @param {KeyboardEvent} event */
function keydown(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  if (key === "Escape" && target instanceof HTMLElement) return target.blur();
  if (key.length > 1 || isChord(event)) return;
  if ((isTextBox(target) || target instanceof HTMLSelectElement) && !passes(event)) return;
  // A blow goes on after its Crit box has been ticked.
  if (key !== " " && document.querySelector("#strike [type=checkbox]:focus")) return document.getElementById("amount")?.focus();
  if (NUMBER.test(key)) return startNumber(event);
  // While a choice is asked, N means no, and not the next turn.
  const name = CSS.escape(keyName(event));
  const element = cardForNumber()?.querySelector(`[data-answer-key="${name}"]`) ?? document.querySelector(`[data-key="${name}"]`);
  if (!(element instanceof HTMLElement) && /[a-z]/i.test(key)) return missRow(key);
  if (element || isTextBox(target)) event.preventDefault();
  if (element instanceof HTMLInputElement) enter(element);
  else if (element instanceof HTMLElement && !event.repeat) element.click();
}

export function start() {
  document.addEventListener("keydown", keydown);
}
