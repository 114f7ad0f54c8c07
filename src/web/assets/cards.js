// The cards that ask for real dice: which one a typed number is for, and saying so when one goes.

import { isSending } from "./api.js";
import { notice } from "./notice.js";

/** How long a number may still be on its way to a card that has gone. */
const LATE_MS = 5000;
/** The same when another card waits, whose number is likely to come next. */
const LATE_WITH_NEXT_MS = 1500;

/** Faces, their sum or a total: what a card takes. */
const ROLL = /^(=.*|[\d ,+]+)$/;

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
const titleOf = (card) => card.querySelector("h3")?.textContent ?? "";

/** @param {string} line */
export const isWaiting = (line) => cards().some((card) => card.getAttribute("data-line") === line);

/** @type {WeakMap<EventTarget, Element | undefined>} for other boxes, the card that was asking when typing began */
const askingThen = new WeakMap();

/** The card that a number is for, if its first digit is typed now. It may have gone. */
export function cardForNumber() {
  return taken && performance.now() < taken.until ? taken.card : cards()[0];
}

/**
 * A bare number in the damage box or the command bar is for a card, if one was asking.
 * @param {HTMLInputElement} box
 */
const cardFor = (box) => (ROLL.test(box.value) ? askingThen.get(box) : undefined);

/**
 * What Enter in that box would do, if its text is for a card.
 * @param {HTMLInputElement} box
 */
export function foreseeAnswer(box) {
  const card = cardFor(box);
  if (!card) return "";
  return card.isConnected ? `Enter answers “${titleOf(card)}”.` : `“${titleOf(card)}” was already answered or closed.`;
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
function answer(card, typed) {
  const box = card.querySelector("input");
  forgetTaken();
  if (!card.isConnected || !box) return sayTooLate(card);
  box.value = typed;
  box.form?.requestSubmit();
}

/** Gives the focus to the card that this page caused, once it has come. */
function focusAsked() {
  const box = asked && document.querySelector(`#question-${asked} input`);
  if (!(box instanceof HTMLInputElement) || document.querySelector("dialog[open]")) return;
  asked = 0;
  forgetTaken();
  // What is typed next in the command bar may be another command, whose letters must not become shortcuts.
  if (document.activeElement?.id === "command") return;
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
 * Enter reaches a card from outside it too. Alone, it has the die rolled.
 * @param {KeyboardEvent} event
 */
function keydown(event) {
  const { target, key } = event;
  if (key !== "Enter" || event.isComposing || !(target instanceof Element) || !target.matches("body, #amount, #command")) return;
  const box = target instanceof HTMLInputElement && target.value ? target : null;
  const [card, typed] = box ? [cardFor(box), box.value] : [cardForNumber(), ""];
  if (!card) return;
  event.preventDefault();
  box?.form?.reset();
  answer(card, typed);
}

/** @param {Event} event */
function input(event) {
  const { target } = event;
  // A card has a number pad of its own, so what is tapped on another is never for it.
  if (target && event instanceof CustomEvent) askingThen.set(target, undefined);
  else if (target instanceof HTMLInputElement && (target.value.length === 1 || !askingThen.has(target))) askingThen.set(target, cardForNumber());
}

/**
 * A phone's keypad of digits has no `=`, so its card has a button that puts one before the number, or takes it away.
 * @param {MouseEvent} event
 */
function toggleTotal({ target }) {
  const box = target instanceof Element && target.closest("[data-total]")?.closest("form")?.querySelector("input");
  if (!box) return;
  box.value = box.value.startsWith("=") ? box.value.slice(1) : `=${box.value}`;
  box.focus();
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
  document.addEventListener("click", toggleTotal);
  document.addEventListener("input", input, true);
  document.addEventListener("reset", ({ target }) => target instanceof Element && askingThen.delete(target.querySelector("#amount, #command") ?? target));
  document.addEventListener("focusin", ({ target }) => (focusedCard = target instanceof Element ? target.closest(".question") : null));
}
