// The ticks that a phone remembers for its link, each named in its `data-kept`.

import { LINK } from "./link.js";

/** @type {Map<string, boolean>} for a browser that stores nothing */
const chosen = new Map();

/** @param {string} name */
export function isKept(name) {
  try {
    return chosen.get(name) ?? localStorage.getItem(`${LINK} ${name}`) === "true";
  } catch {
    return false;
  }
}

function showAll() {
  for (const box of document.querySelectorAll("input")) if (box.dataset.kept) box.checked = isKept(box.dataset.kept);
}

/** @param {Event} event */
function change({ target }) {
  if (!(target instanceof HTMLInputElement) || !target.dataset.kept) return;
  chosen.set(target.dataset.kept, target.checked);
  showAll();
  try {
    localStorage.setItem(`${LINK} ${target.dataset.kept}`, String(target.checked));
  } catch {
    // It holds until the page is closed.
  }
}

export function start() {
  showAll();
  document.addEventListener("live", showAll);
  document.addEventListener("change", change);
}
