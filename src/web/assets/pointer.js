// One click has one effect: the second half of a double click does nothing, whatever has come under the pointer.

import { defer, hasBacklog, isBusy } from "./busy.js";
import { notice } from "./notice.js";
import { REACTION_MS } from "./seen.js";
import { isTextBox } from "./typeahead.js";

/** The usual limit of a double click. */
const DOUBLE_MS = 500;
/** The same for buttons such as Undo, which are also pressed in quick succession on purpose. */
const QUICK_MS = 300;
/** How far a mouse, and a finger, may stray between the two. */
const REACH = { mouse: 8, touch: 24 };

/** The last click that was taken. */
let last = { x: NaN, y: NaN, at: -Infinity, control: /** @type {Element | null} */ (null) };
/** Where clicks are not taken for now. */
let shield = { x: NaN, y: NaN, up: false };
let lifting = 0;
/** Where the mouse rests. */
let mouse = { x: -1, y: -1 };
let touching = false;
/** Whether the button went down as the second half of a double click. It may come up after the shield has gone. */
let echoing = false;

const reach = () => (touching ? REACH.touch : REACH.mouse);

/** @param {EventTarget | null} target */
const controlOf = (target) => (target instanceof Element ? target.closest("button, a, summary, #order tbody tr") : null);

/**
 * @param {{ x: number, y: number }} one
 * @param {{ x: number, y: number }} other
 */
const near = (one, other) => Math.max(Math.abs(one.x - other.x), Math.abs(one.y - other.y)) <= reach();

/**
 * Clicks there do nothing until the page has been still for a moment.
 * @param {{ x: number, y: number }} place
 * @param {number} least in milliseconds
 */
function raiseShield({ x, y }, least) {
  const root = document.documentElement;
  for (const [name, pixels] of Object.entries({ x, y, reach: reach() })) root.style.setProperty(`--shield-${name}`, `${pixels}px`);
  const set = (/** @type {boolean} */ up) => (shield = { x, y, up: root.classList.toggle("shielded", up) });
  const lift = () => (isBusy() ? (lifting = setTimeout(lift, REACTION_MS)) : set(false));
  set(true);
  clearTimeout(lifting);
  lifting = setTimeout(lift, least);
}

/** @param {MouseEvent} event */
function isEcho(event) {
  const [control, since] = [controlOf(event.target), event.timeStamp - last.at];
  const again = control !== null && control === last.control;
  if (again && control.matches("[data-repeats]")) return since < QUICK_MS && (touching || event.detail > 1);
  if (again && shield.up) return true;
  // The system's own limit may be longer than ours.
  const double = since < DOUBLE_MS || event.detail === 2;
  return (shield.up && near(event, shield)) || (last.control !== null && double && near(event, last) && (touching || event.detail > 1));
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function mousedown(event) {
  echoing = isEcho(event);
  // The focus must stay where the first click, or the keys that still wait, will need it.
  if (echoing || hasBacklog()) event.preventDefault();
}

/** @param {Element} target */
function clickLate(target) {
  const control = target.closest("button, a, summary, label, input, select, textarea, tr");
  if (!target.isConnected && !control?.isConnected) return notice("The page changed under that click, so it did nothing.", "plain");
  if (!(control instanceof HTMLElement)) return;
  if (!control.matches("[data-pad]")) control.focus();
  control.click();
}

/** @param {MouseEvent} event */
function click(event) {
  const { target, x, y } = event;
  // Keys and scripts click too.
  if (!event.isTrusted || event.detail === 0 || !(target instanceof Element)) return;
  if (echoing) return swallow(event);
  const control = controlOf(target);
  // A pad's keys are tapped twice, and beside one another, as fast as a keyboard's.
  last = { x, y, at: event.timeStamp, control: control?.matches(".pad *, [data-pad=next]") ? null : control };
  if (last.control && !last.control.matches("[data-repeats]")) raiseShield(last, DOUBLE_MS);
  if (hasBacklog() || (isBusy() && control && !control.matches("a, summary"))) {
    swallow(event);
    defer(() => clickLate(target));
  }
}

/**
 * Redraws the page. If that puts another button under the mouse, a click that was on its way does not press it.
 * @param {() => void} redraw
 */
export function guarding(redraw) {
  const pointedAt = () => document.elementFromPoint(mouse.x, mouse.y)?.closest("button");
  const before = pointedAt();
  redraw();
  const after = pointedAt();
  if (shield.up) raiseShield(shield, REACTION_MS);
  else if (after && after !== before) raiseShield(mouse, REACTION_MS);
}

export function start() {
  addEventListener("pointerdown", (event) => (touching = event.pointerType === "touch"), true);
  addEventListener("pointermove", ({ pointerType, x, y }) => pointerType === "mouse" && (mouse = { x, y }), true);
  addEventListener("mousedown", mousedown, true);
  addEventListener("click", click, true);
  // A click after typing is a new one.
  addEventListener("input", ({ isTrusted, target }) => isTrusted && isTextBox(target) && (last.control = null), true);
}
