// Marks the field that a refusal is about, until it is changed.

/**
 * @param {Element | null | undefined} field nothing, to take the mark away
 * @returns {HTMLElement | undefined} the field, unfolded so that it can take the focus
 */
export function mark(field) {
  document.querySelectorAll("[data-marked]").forEach(unmark);
  if (!(field instanceof HTMLElement)) return undefined;
  field.toggleAttribute("data-marked", true);
  field.ariaInvalid = "true";
  field.closest("details")?.toggleAttribute("open", true);
  field.addEventListener("input", () => unmark(field), { once: true });
  return field;
}

/** @param {Element} field */
function unmark(field) {
  field.removeAttribute("data-marked");
  field.removeAttribute("aria-invalid");
}
