// Brings the `data-` attributes of buttons and forms to life. They are described in `pages/mod.rs`.

import { post, press } from "./api.js";
import { hold } from "./busy.js";
import { isWaiting, markDealtWith } from "./cards.js";
import { isChanged, isField, submission } from "./fields.js";
import { openDialog, reload, settled, show } from "./live.js";
import { report } from "./notice.js";

/** @type {Map<HTMLFormElement, string>} forms whose command waits for a die, with that command */
const undecided = new Map();

/** A form keeps what was typed until its command has happened, since its card may yet be closed. */
function resetDecided() {
  for (const [form, line] of undecided) {
    if (isWaiting(line)) continue;
    if (document.getElementById("status")?.dataset.lastLine === line) form.reset();
    undecided.delete(form);
  }
}

/**
 * @param {HTMLElement} source the button or form
 * @param {Promise<import("./api.js").Reply>} sent
 */
async function finish(source, sent) {
  const form = source instanceof HTMLFormElement ? source : null;
  // The live regions may drop the source before the answer comes.
  const [closes, card] = [source.closest("#dialog") && !source.closest("[data-stays]"), source.closest(".question")];
  if (card) markDealtWith(card);
  const reply = await sent;
  if (reply.ok) {
    // A box that is ticked for one attack is not meant for the next.
    if (form?.matches("#turn") || !reply.question?.line) form?.reset();
    else if (form && !card) undecided.set(form, reply.question.line);
    if (source.hasAttribute("data-reloads")) return reload();
    if (closes) openDialog("");
  } else if (card) {
    markDealtWith(card, false);
    form?.querySelector("input")?.focus();
    form?.querySelector("input")?.select();
  }
  report(reply, form);
}

/** Forms that wait for their answer. A second Enter must not send them twice. */
const sending = new WeakSet();

/** @param {SubmitEvent} event */
function submit(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
  if (!form.matches("[data-form], [data-post], [data-query], [data-picks]") && !event.submitter?.dataset.form) return;
  event.preventDefault();
  if (sending.has(form)) return;
  sending.add(form);
  hold(send(form, event.submitter)).finally(() => sending.delete(form));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} pressed
 */
async function send(form, pressed) {
  // A choice may still be on its way, as when Enter follows hard on a search.
  await settled();
  const picked = form.querySelector("[data-pick]");
  if (picked instanceof HTMLElement) return act(picked);
  const submitter = pressed?.isConnected ? pressed : null;
  const filled = submission(form, submitter);
  const url = form.getAttribute("data-post");
  if (filled) {
    await finish(form, press({ form: filled }));
  } else if (submitter?.dataset.request) {
    await finish(form, press({ request: JSON.parse(submitter.dataset.request) }));
  } else if (url) {
    const body = Object.fromEntries(new FormData(form, submitter));
    await finish(form, post(url, body, form.getAttribute("data-method") ?? undefined));
  }
}

/** @param {MouseEvent} event */
function click(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (button && !(button.form && button.type === "submit")) act(button);
}

/** @param {HTMLElement} button */
function act(button) {
  const data = button.dataset;
  if (data.request) finish(button, press({ request: JSON.parse(data.request) }));
  else if (data.post) finish(button, post(data.post, data.body && JSON.parse(data.body), data.method));
  else if (data.open) openDialog(data.open);
  else if (data.show) hold(show(new URLSearchParams(data.show), Boolean(button.closest("#dialog"))));
  else if ("close" in data && button.closest("#dialog")) openDialog("");
  else if ("close" in data) button.closest("dialog")?.close();
  else if ("print" in data) print();
  else if (data.ticks) tick(button, data.ticks.split(","));
  if (data.reveals) document.getElementById(data.reveals)?.scrollIntoView();
}

/**
 * @param {HTMLElement} button
 * @param {string[]} ids
 */
function tick(button, ids) {
  const all = [...(button.closest("form")?.querySelectorAll("input") ?? [])];
  const boxes = all.filter((box) => box.name === "who" && ids.includes(box.value));
  const ticked = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = ticked;
  boxes[0]?.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * A row that has been filled in must not be left out for want of a tick or a name.
 * @param {import("./fields.js").Field} field
 */
function includeRow(field) {
  const [first, ...rest] = field.closest("[data-group]")?.querySelectorAll("input") ?? [];
  if (!first || first === field) return;
  if (first.type === "checkbox") first.checked ||= rest.some(isChanged);
  else first.required = rest.some(isChanged);
}

/** @param {Event} event */
function input(event) {
  const field = event.target;
  if (!isField(field)) return;
  includeRow(field);
  if (!field.closest("[data-query]")) return;
  const value = field.form ? new FormData(field.form).getAll(field.name).join(",") : field.value;
  show([[field.name, value]], Boolean(field.closest("#dialog")));
}

export function start() {
  document.addEventListener("submit", submit);
  document.addEventListener("click", click);
  document.addEventListener("input", input);
  document.addEventListener("live", resetDecided);
}
