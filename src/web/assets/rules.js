// The rule editor. The server draws each form; this reads it back, and shows what it would change as it is typed.

import { post, request } from "./api.js";
import { encode, make, open } from "./files.js";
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
    case "item":
      return inner(node);
    case "effect": {
      const [name, [value]] = [node.dataset.effect ?? "", within(node, "data-shape")];
      return value ? { [name]: read(value) ?? (value.dataset.shape === "record" ? {} : "") } : name;
    }
    case "list": {
      const items = within(node, "data-shape").map(read).filter(Boolean);
      return items.length > 0 ? items : undefined;
    }
    default: {
      const pairs = within(node, "data-field").map((keyed) => [keyed.dataset.field, inner(keyed)]).filter(([, value]) => value);
      return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
    }
  }
}

/** @param {HTMLElement} adder the list's button, or its choice of effects */
function add(adder) {
  const chosen = adder instanceof HTMLSelectElement;
  const template = chosen ? adder.form?.querySelector(`template[data-template="${adder.value}"]`) : adder.nextElementSibling;
  if (!(template instanceof HTMLTemplateElement)) return;
  adder.before(template.content.cloneNode(true));
  if (chosen) adder.value = "";
  /** @type {HTMLElement | null | undefined} */ (adder.previousElementSibling?.querySelector("input, select"))?.focus();
}

/**
 * Shows the differences before anything is adopted.
 * @param {string} title
 * @param {(form: HTMLFormElement) => object} pack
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

  async function compare() {
    const turn = ++latest;
    const reply = await request("/api/rules", { pack: pack(form), dry_run: true });
    if (turn !== latest || !dialog.open) return;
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
    else if (pack) propose(button.textContent ?? pack, () => ({ shipped: pack }));
  });
  document.addEventListener("change", (event) => {
    const field = event.target;
    if (!(field instanceof HTMLInputElement) || !("packFile" in field.dataset) || !field.files?.[0]) return;
    usePack(field.files[0]);
    field.value = "";
  });
}
