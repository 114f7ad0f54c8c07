// The cards that ask for real dice: which one a typed number is for, and saying so when one goes.

import { isSending } from "./api.js";
import { notice } from "./notice.js";

/** How long a number may still be on its way to a card that has gone. */
const LATE_MS = 5000;
/** The same when another card waits, whose number is likely to come next. */
const LATE_WITH_NEXT_MS = 1500;

/** @type {Element[]} */
let shown = [];
/** The cards that this page has answered or closed. */
const dealtWith = new WeakSet();
/** @type {{ card: Element, until: number } | undefined} the card that was taken away from elsewhere */
let taken;
/** @type {Element | null} the card that has the focus, or had it until it went */
let focusedCard = null;
/** The id of the question that this page caused, until its card has taken the focus. */
let asked = 0;

const cards = () => [...document.querySelectorAll("#questions .question")];

/** @param {Element} card */
export const titleOf = (card) => card.querySelector("h3")?.textContent ?? "";

/** @param {string} line */
export const isWaiting = (line) => cards().some((card) => card.getAttribute("data-line") === line);

/** The card that a number is for, if its first digit is typed now. It may have gone. */
export function cardForNumber() {
  return taken && performance.now() < taken.until ? taken.card : cards()[0];
}

/** The game master has turned to something else. */
export function forgetTaken() {
  taken = undefined;
}

/**
 * @param {Element} card
 * @param {boolean} [done] false, if the server refused
 */
export function markDealtWith(card, done = true) {
  if (done) dealtWith.add(card);
  else dealtWith.delete(card);
}

/** @param {Element} card */
export function sayTooLate(card) {
  notice(`“${titleOf(card)}” was already answered or closed, so that number was not used.`);
}

/**
 * @param {Element} card
 * @param {string} typed nothing has it rolled
 */
export function answer(card, typed) {
  const box = card.querySelector("input");
  forgetTaken();
  if (!card.isConnected || !box) return sayTooLate(card);
  box.value = typed;
  box.focus();
  box.form?.requestSubmit();
}

/** Gives the focus to the card that this page caused, once it has come. */
function focusAsked() {
  const box = asked && document.querySelector(`#question-${asked} input`);
  if (!(box instanceof HTMLInputElement) || document.querySelector("dialog[open]")) return;
  asked = 0;
  forgetTaken();
  // On a touch screen the focus would bring up a keyboard over the card's buttons.
  if (matchMedia("(pointer: coarse)").matches) box.closest("article")?.scrollIntoView({ block: "nearest" });
  else box.focus();
}

function noteLosses() {
  const [before, focused] = [shown, focusedCard];
  shown = cards();
  if (!focused?.isConnected) focusedCard = null;
  const lost = before.filter((card) => !card.isConnected && !dealtWith.has(card));
  if (lost.length === 0) return;
  const titles = lost.map((it) => `“${titleOf(it)}”`).join(" and ");
  if (isSending()) return notice(`No longer asked for: ${titles}.`, "plain");
  notice(`Already answered, or no longer asked for: ${titles}.`, "plain");
  const card = focused ?? before[0];
  if (card && lost.includes(card)) taken = { card, until: performance.now() + (shown.length > 0 ? LATE_WITH_NEXT_MS : LATE_MS) };
}

/**
 * Enter alone has the die rolled.
 * @param {KeyboardEvent} event
 */
function keydown(event) {
  const { target, key } = event;
  if (key !== "Enter" || !(target instanceof Element)) return;
  const own = target.matches(".question input:placeholder-shown");
  const card = own ? target.closest(".question") : target.matches("body, main, #amount:placeholder-shown") && cardForNumber();
  if (!card) return;
  event.preventDefault();
  answer(card, "");
}

export function start() {
  shown = cards();
  document.addEventListener("live", noteLosses);
  document.addEventListener("live", focusAsked);
  document.addEventListener("asked", (event) => {
    asked = event instanceof CustomEvent ? event.detail : 0;
    focusAsked();
  });
  document.addEventListener("keydown", keydown);
  document.addEventListener("focusin", ({ target }) => (focusedCard = target instanceof Element ? target.closest(".question") : null));
}
