// A form's fields: what they hold, and what they are called on the page.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** @param {unknown} element @returns {element is Field} */
export const isField = (element) =>
  element instanceof HTMLInputElement || element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement;

/** @param {Field} field */
const ticks = (field) => ["checkbox", "radio"].includes(field.type);

/** @param {Field} field */
export function isChanged(field) {
  if (field instanceof HTMLSelectElement) {
    return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  }
  return field instanceof HTMLInputElement && ticks(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** @param {Element} form */
const included = (form) => document.forms.namedItem(form.getAttribute("data-includes") ?? "");

/**
 * A field named like a property, such as `elements`, would hide that property of its form.
 * @param {Element} form
 */
const fieldsOf = (form) => [form, included(form)].flatMap((it) => [...(it?.querySelectorAll("[name]") ?? [])]).filter(isField);

/**
 * What the server's reader of this form is sent.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 * @returns {import("./api.js").Submission | undefined} nothing, if it has no reader
 */
export function submission(form, submitter) {
  const name = submitter?.dataset.form ?? form.getAttribute("data-form");
  if (!name) return undefined;
  /** @type {Record<string, string[]>} */
  const values = {};
  for (const [key, value] of [...new FormData(form, submitter), ...new FormData(included(form) ?? undefined)]) {
    (values[key] ??= []).push(String(value));
  }
  return { name, values, changed: fieldsOf(form).filter(isChanged).map((field) => field.name) };
}

/**
 * @param {Element} form
 * @param {string} name
 */
export const fieldNamed = (form, name) => fieldsOf(form).find((field) => field.name === name && field.type !== "hidden");

/**
 * Its label after that of its row, as in "Character 2, Level".
 * @param {Field} field
 */
export function labelOf(field) {
  const own = (ticks(field) && field.closest("fieldset.pills")?.querySelector("legend")) || field.closest(".field")?.querySelector("span");
  return [field.closest(".row[role=group]")?.ariaLabel, own?.textContent].filter(Boolean).join(", ");
}
