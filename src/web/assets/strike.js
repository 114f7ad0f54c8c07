// The quick way to hurt or heal: pick a row, type `14s`, press Enter.

import { command } from "./api.js";
import { valuesIn } from "./controls.js";
import { report } from "./notice.js";
import { foreseen, preview } from "./preview.js";
import { fill } from "./template.js";

/** A number or dice, with no type. */
const AMOUNT = /^[\dd+\- ]*\d$/i;

/** Whether the panels stand side by side. */
const isWide = () => matchMedia("(min-width: 1001px)").matches;

/** @param {EventTarget | null} target @returns {target is HTMLInputElement} */
const isBox = (target) => target instanceof HTMLInputElement && target.id === "amount";

/**
 * `14s+2d6f!` is `14 slashing + 2d6 fire crit`. Longer words, such as `14ps`, are left for the command to match.
 * @param {string} typed
 */
function spelledOut(typed) {
  const words = typed.replace(/(\d) ?(?!d\d)(\p{L}[\p{L}-]*)/gu, (_, digit, word) => {
    const kind = document.querySelector(`#strike [data-letter="${CSS.escape(word.toLowerCase())}"]`);
    return `${digit} ${kind?.getAttribute("value") ?? word} `;
  });
  return words.includes("!") ? `${words.replaceAll("!", "")} crit` : words;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [button]
 */
function lineOf(form, button) {
  const values = valuesIn(form, button);
  const template = button?.dataset.command ?? form.dataset.command ?? "";
  return fill(template, (name) => (name === "amount" ? values(name).map(spelledOut) : values(name)))[0];
}

/**
 * Unlike other forms it is sent and emptied at once, since the keys of the next blow may already be coming.
 * @param {SubmitEvent} event
 */
async function submit(event) {
  const [form, box] = [event.target, document.getElementById("amount")];
  if (!(form instanceof HTMLFormElement) || !isBox(box) || box.form !== form) return;
  event.preventDefault();
  const [line, typed] = [lineOf(form, event.submitter), box.value];
  if (!line) return box.focus();
  form.reset();
  const reply = await command([line]);
  if (!reply.ok) box.value ||= typed;
  report(reply);
}

/** @param {HTMLFormElement} form */
async function foresee(form) {
  const asked = lineOf(form);
  const seen = asked ? await preview(asked) : {};
  if (asked !== lineOf(form)) return;
  const text = Object.assign(document.createElement("span"), { textContent: seen.error?.message ?? foreseen(seen) });
  text.dataset.ours = "";
  document.getElementById("foreseen")?.replaceChildren(text);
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
  // The server's answer may come after the blow has been typed.
  document.querySelector("#strike [name=who]")?.setAttribute("value", name.textContent);
  if (isWide()) row.scrollIntoView({ block: "nearest" });
  else document.getElementById("strike")?.scrollIntoView({ block: "center" });
  // On a touch screen the focus would bring up a keyboard, unasked.
  if (!matchMedia("(pointer: coarse)").matches) document.getElementById("amount")?.focus();
}

/** @param {KeyboardEvent} event */
function keydown(event) {
  const box = event.target;
  if (!isBox(box) || event.ctrlKey || event.metaKey) return;
  const row = document.querySelector("#order .selected");
  if (event.key.toLowerCase() === "h" && AMOUNT.test(box.value)) document.getElementById("heal")?.click();
  else if (event.key === "ArrowDown") select(row?.nextElementSibling);
  else if (event.key === "ArrowUp") select(row?.previousElementSibling);
  else if (event.key === "Escape" && box.value) box.form?.reset();
  else return;
  event.preventDefault();
}

export function start() {
  let turn = "";
  document.addEventListener("click", click);
  document.addEventListener("keydown", keydown);
  document.addEventListener("submit", submit, true);
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.form?.matches("#strike")) foresee(target.form);
  });
  document.addEventListener("live", () => {
    const current = document.querySelector("#order [aria-current]");
    // Where the whole page scrolls, it must not jump.
    if (current && current.id !== turn && isWide()) current.scrollIntoView({ block: "nearest" });
    turn = current?.id ?? "";
  });
}
