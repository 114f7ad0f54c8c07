// Asks what a line or a form would do. Nothing is rolled or changed.

import { request } from "./api.js";

/**
 * @typedef {object} Preview
 * @property {{ stem: string, words: string[] }} [completion]
 * @property {import("./api.js").Line[]} [events]
 * @property {{ label: string, title: string, dice: string }} [question]
 * @property {{ message: string }} [error]
 * @property {string} [usage]
 * @property {string} [about]
 */

/**
 * @param {string} line
 * @returns {Promise<Preview>}
 */
export async function preview(line) {
  const reply = await request("/api/preview", { line });
  return reply.ok ? reply : { error: reply.error };
}

/**
 * @param {import("./api.js").Submission} form
 * @returns {Promise<Preview>}
 */
export async function previewForm(form) {
  const reply = await request("/page/preview", form);
  return reply.ok ? reply : { error: reply.error };
}

/**
 * A choice that was not made says what to type, and a page has a button for that.
 * @param {import("./api.js").Line} line
 */
export const isForPage = (line) => line.fact?.type !== "unanswered";

/**
 * What would happen, in a sentence or two, or nothing.
 * @param {Preview} preview
 */
export function foreseen({ events = [], question }) {
  const lines = events.filter(isForPage).map(({ text, why }, place) => (why && place < 2 ? text.replace(/\.?$/, () => ` (${why}).`) : text));
  if (question) lines.push(question.label === "choice" ? `Then a choice (${question.title}).` : `Then a roll of ${question.dice} (${question.title}).`);
  return lines.join(" ");
}
