// The quick way to hurt or heal: pick a row, type `14s`, press Enter.

import { isSending, press } from "./api.js";
import { hold } from "./busy.js";
import { foreseeAnswer, forgetTaken } from "./cards.js";
import { submission } from "./fields.js";
import { isLost, show } from "./live.js";
import { notice, report } from "./notice.js";
import { foreseen, previewForm } from "./preview.js";

/** A number or dice, with no type. */
const AMOUNT = /^[\dd+\- ]*\d$/i;

/** Whether the box holds the selection still, which otherwise follows the turn. */
let pinned = false;
/** The ids of the selected row and the active one, as last drawn. */
let rows = { selected: "", current: "" };

/** Whether the panels stand side by side. */
function isWide() {
  const [order, creature] = ["order", "creature"].map((id) => document.getElementById(id)?.getBoundingClientRect());
  return !order || !creature || creature.left >= order.right;
}

/** @param {EventTarget | null} target @returns {target is HTMLInputElement} */
const isBox = (target) => target instanceof HTMLInputElement && target.id === "amount";

/** @param {string} id */
const formOf = (id) => document.forms.namedItem(id);

/**
 * Another screen may begin the next turn while a blow is being typed.
 * @param {boolean} typing
 */
function pin(typing) {
  if (typing === pinned || (typing && new URLSearchParams(location.search).has("who"))) return;
  pinned = typing;
  const who = document.querySelector("#order .selected .name button")?.getAttribute("data-show") ?? "";
  if (typing) show(new URLSearchParams(who));
  else hold(show([["who", ""]]));
}

/** @param {SubmitEvent} event */
async function submit(event) {
  const [form, box] = [event.target, document.getElementById("amount")];
  if (!(form instanceof HTMLFormElement) || !isBox(box) || box.form !== form) return;
  event.preventDefault();
  const filled = submission(form, event.submitter);
  if (!filled || !box.value.trim()) return box.focus();
  // With no connection the form may still be that of the row that was selected before.
  const reply = isLost() ? { ok: false, error: { message: "Nothing was done, as the connection is lost." } } : await press({ form: filled });
  if (reply.ok) form.reset();
  else box.select();
  report(reply);
}

/** @param {HTMLInputElement} box */
async function describe(box) {
  const [answer, filled] = [foreseeAnswer(box), box.form && box.value.trim() && submission(box.form)];
  if (answer) return `${answer} For damage, add a type or press Hit.`;
  const seen = filled ? await previewForm(filled) : {};
  return seen.error?.message ?? foreseen(seen);
}

/** @param {HTMLFormElement} form */
async function foresee(form) {
  const [box, asked] = [document.getElementById("amount"), JSON.stringify(submission(form))];
  if (!isBox(box)) return;
  pin(box.value !== "");
  const text = Object.assign(document.createElement("span"), { textContent: await describe(box) });
  text.dataset.ours = "";
  text.classList.toggle("for-card", foreseeAnswer(box) !== "");
  if (asked === JSON.stringify(submission(form))) document.getElementById("foreseen")?.replaceChildren(text);
}

/** @param {Element | null | undefined} row */
function select(row) {
  const name = row?.querySelector(".name button");
  if (name instanceof HTMLElement) name.click();
}

/** @param {MouseEvent} event */
function click({ target }) {
  const row = target instanceof Element && target.closest("#order tbody tr");
  if (!row || target.closest("a")) return;
  if (!target.closest("button")) return select(row);
  const name = target.closest(".name button");
  if (!name) return;
  pinned = false;
  forgetTaken();
  formOf("strike")?.reset();
  if (isWide()) row.scrollIntoView({ block: "nearest" });
  else document.getElementById("strike")?.scrollIntoView({ block: "center" });
  // On a touch screen the focus would bring up a keyboard, unasked.
  if (!matchMedia("(pointer: coarse)").matches) document.getElementById("amount")?.focus();
}

/** @param {KeyboardEvent} event */
function keydown(event) {
  const [box, row] = [event.target, document.querySelector("#order .selected")];
  if (event.ctrlKey || event.metaKey || !row || !(box instanceof Element)) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (!isBox(box) && !(isWide() && box.matches("body, .question input"))) return;
    select(event.key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling);
    return event.preventDefault();
  }
  if (!isBox(box)) return;
  // A refused blow is left selected, and H is then a row's letter.
  if (event.key.toLowerCase() === "h" && box.selectionStart !== 0 && AMOUNT.test(box.value)) document.getElementById("heal")?.click();
  else if (event.key === "Escape" && box.value) box.form?.reset();
  else return;
  event.preventDefault();
}

/** Ticks and digits are for the creatures that were showing when they were made. */
function followRows() {
  const [before, current, box] = [rows, document.querySelector("#order [aria-current]"), document.getElementById("amount")];
  rows = { selected: document.querySelector("#order .selected")?.id ?? "", current: current?.id ?? "" };
  const moved = before.selected && rows.selected !== before.selected;
  if (moved || (before.current && rows.current !== before.current)) formOf("turn")?.reset();
  if (moved && isBox(box)) {
    if (box.value && !isSending()) notice(`The selected creature has gone, so “${box.value}” was not used.`);
    box.form?.reset();
  }
  if (isBox(box) && box.form && foreseeAnswer(box)) foresee(box.form);
  // Where the whole page scrolls, it must not jump.
  if (rows.current !== before.current && isWide()) current?.scrollIntoView({ block: "nearest" });
}

export function start() {
  document.addEventListener("click", click);
  document.addEventListener("keydown", keydown);
  document.addEventListener("submit", submit, true);
  document.addEventListener("reset", ({ target }) => target === formOf("strike") && pin(false));
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.form?.matches("#strike")) foresee(target.form);
  });
  document.addEventListener("live", followRows);
}
