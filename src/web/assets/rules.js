// The rule editor. The server draws each form; this reads it back, and shows what it would change as it is typed.

import { post, request } from "./api.js";
import { encode, make, open } from "./files.js";
import { mark } from "./marks.js";
import { notice, refuse } from "./notice.js";

const TYPING_MS = 300;

/**
 * The nearest descendants that have this attribute.
 * @param {Element} parent
 * @param {string} attribute
 * @returns {HTMLElement[]}
 */
function within(parent, attribute) {
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  return children.flatMap((child) => (child.hasAttribute(attribute) ? [child] : within(child, attribute)));
}

/** @param {Element} parent */
const inner = (parent) => within(parent, "data-shape").map(read)[0];

/**
 * What is left empty is undefined, and so is not sent.
 * @param {HTMLElement} node
 * @returns {unknown}
 */
function read(node) {
  const field = /** @type {HTMLInputElement} */ (node);
  switch (node.dataset.shape) {
    case "text":
      return field.value.trim() || undefined;
    case "flag":
      return field.checked || undefined;
    case "one":
    case "item":
      return inner(node);
    case "entry": {
      const [id, value] = within(node, "data-shape");
      if (!id || !value) return undefined;
      return read(id) || read(value) ? [read(id) ?? "", read(value) ?? (value.dataset.shape === "record" ? {} : "")] : undefined;
    }
    case "map": {
      const entries = /** @type {[string, unknown][]} */ (within(node, "data-shape").map(read).filter(Boolean));
      return entries.length > 0 ? Object.fromEntries(entries) : undefined;
    }
    case "effect": {
      const [name, [value]] = [node.dataset.effect ?? "", within(node, "data-shape")];
      return value ? { [name]: read(value) ?? (value.dataset.shape === "record" ? {} : "") } : name;
    }
    case "list": {
      const items = within(node, "data-shape").map(read).filter(Boolean);
      return items.length > 0 ? items : undefined;
    }
    default: {
      const pairs = within(node, "data-field").map((keyed) => [keyed.dataset.field, inner(keyed) ?? keyed.dataset.empty]).filter(([, value]) => value);
      return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
    }
  }
}

/**
 * The box at a place such as `effects.2.ac`, or the first in what is nearest to it.
 * @param {Element} node
 * @param {string[]} keys
 * @returns {Element | null}
 */
function fieldAt(node, [key, ...rest]) {
  const list = key && /^\d+$/.test(key) && node.querySelector('[data-shape="list"]');
  const [first] = within(node, "data-shape");
  const isEntry = (/** @type {HTMLElement} */ entry) => entry.querySelector("input")?.value.trim().toLowerCase().replace(/[\s_]+/g, "-") === key;
  const keyed = first?.dataset.shape === "map" ? within(first, "data-shape").find(isEntry) : within(node, "data-field").find((it) => it.dataset.field === key);
  const next = list ? within(list, "data-shape").filter(read)[Number(key) - 1] : keyed;
  if (next) return fieldAt(next, rest);
  return rest.length > 0 ? fieldAt(node, rest) : node.querySelector("input, select");
}

/**
 * Closing a form that has been changed asks first.
 * @param {HTMLDialogElement} dialog
 * @param {() => boolean} isChanged
 */
function guard(dialog, isChanged) {
  const keep = make("button", { type: "button", onclick: () => question.remove() }, "Keep editing");
  const discard = make("button", { type: "button", className: "danger", onclick: () => dialog.close() }, "Discard the changes");
  const question = make("div", { className: "row unsaved", role: "alert" }, "These changes are not adopted.", keep, discard);
  /** @param {Event} event */
  const ask = (event) => {
    if (!isChanged()) return;
    event.preventDefault();
    event.stopPropagation();
    dialog.querySelector(".submit")?.append(question);
    keep.focus();
  };
  // A browser heeds the refusal of `cancel` only once in a row.
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && ask(event));
  dialog.addEventListener("cancel", ask);
  dialog.addEventListener("click", (event) => event.target instanceof Element && event.target.matches(".close") && ask(event), true);
}

/** @param {HTMLElement} adder the list's button, or its choice of effects */
function add(adder) {
  const chosen = adder instanceof HTMLSelectElement;
  const template = chosen ? adder.form?.querySelector(`template[data-template="${adder.dataset.adds}.${adder.value}"]`) : adder.nextElementSibling;
  if (!(template instanceof HTMLTemplateElement)) return;
  if (adder.parentElement?.dataset.shape === "one") adder.parentElement.querySelector(":scope > .item")?.remove();
  adder.before(template.content.cloneNode(true));
  if (chosen) adder.value = "";
  /** @type {HTMLElement | null | undefined} */ (adder.previousElementSibling?.querySelector("input, select"))?.focus();
}

/**
 * Shows the differences before anything is adopted.
 * @param {string} title
 * @param {(form: HTMLFormElement) => object | string} pack
 * @param {string} [fields] made by the server, which escapes users' text
 * @param {() => void} [remove]
 */
function propose(title, pack, fields = "", remove) {
  const [changes, adopt] = [make("div", { className: "stack changes", ariaLive: "polite" }), make("button", { className: "primary" }, "Adopt")];
  const buttons = make("div", { className: "row submit" }, adopt, make("small", {}, "Undo takes it back."));
  if (remove) buttons.append(make("button", { type: "button", className: "danger end", onclick: remove }, "Remove…"));
  const form = make("form", { className: "stack rule-form" }, make("div", { className: "stack", innerHTML: fields }), changes, buttons);
  const dialog = open(title, form);
  let [latest, typing] = [0, 0];
  const drawn = JSON.stringify(pack(form));
  guard(dialog, () => JSON.stringify(pack(form)) !== drawn);

  /** @param {import("./api.js").Reply} reply */
  const markFault = ({ error }) => mark(error?.field ? fieldAt(form, error.field.split(".")) : null);

  async function compare() {
    const turn = ++latest;
    const reply = await request("/api/rules", { pack: pack(form), dry_run: true });
    if (turn !== latest || !dialog.open) return;
    markFault(reply);
    changes.classList.toggle("unfinished", !reply.ok);
    if (reply.ok) changes.innerHTML = reply.html;
    else changes.textContent = reply.error.message;
    if (!fields) adopt.disabled = !reply.ok || reply.differences.length === 0;
  }

  function changed() {
    refuse("");
    clearTimeout(typing);
    typing = setTimeout(compare, TYPING_MS);
  }

  form.addEventListener("input", (event) => {
    if (event.target instanceof HTMLSelectElement && "adds" in event.target.dataset) add(event.target);
    changed();
  });
  form.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (button && "adds" in button.dataset) add(button);
    if (!button || !("removes" in button.dataset)) return;
    /** @type {HTMLElement | null | undefined} */ (button.closest(".list")?.querySelector(":scope > .adder"))?.focus();
    button.closest(".item")?.remove();
    changed();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement)) return;
    // It shows the differences. Only the button adopts them.
    event.preventDefault();
    compare();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    clearTimeout(typing);
    latest++;
    adopt.disabled = true;
    const reply = await post("/api/rules", { pack: pack(form) });
    adopt.disabled = false;
    if (reply.ok) return dialog.close();
    changes.textContent = "";
    refuse(reply.error?.message ?? "", form);
    markFault(reply)?.focus();
  });
  if (!fields) compare();
}

/** @param {string} at a place in the pack */
async function edit(at) {
  const reply = await request("/api/rule-form", { at });
  if (!reply.ok) return notice(reply.error.message);
  const remove = () => propose(`Remove ${reply.title}`, () => ({ edit: { at, value: null } }));
  propose(reply.title, (form) => ({ edit: { at, value: inner(form) ?? {} } }), reply.html, /\../.test(at) ? remove : undefined);
}

/** @param {File} file */
function usePack(file) {
  encode(file).then(({ base64 }) => propose(file.name, () => ({ base64 })), (error) => notice(error.message));
}

export function start() {
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button) return;
    const { rule, pack } = button.dataset;
    if (rule !== undefined) edit(rule);
    else if (button.dataset.ruleOf) edit(/** @type {HTMLSelectElement} */ (document.getElementById(button.dataset.ruleOf)).value);
    else if ("packUpdate" in button.dataset) propose("Bring this campaign up to date", () => "update");
    else if (pack) propose(button.textContent ?? pack, () => ({ shipped: pack }));
  });
  document.addEventListener("change", (event) => {
    const field = event.target;
    if (!(field instanceof HTMLInputElement) || !("packFile" in field.dataset) || !field.files?.[0]) return;
    usePack(field.files[0]);
    field.value = "";
  });
}
