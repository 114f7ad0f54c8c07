// Asks what a line or a form would do. Nothing is rolled or changed.

import { request } from "./api.js";

/**
 * @typedef {object} Preview
 * @property {{ stem: string, words: string[] }} [completion]
 * @property {import("./api.js").Line[]} [events]
 * @property {{ title: string, dice: string }} [question]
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
 * What would happen, in a sentence or two, or nothing.
 * @param {Preview} preview
 */
export function foreseen({ events = [], question }) {
  const lines = events.map(({ text, why }, place) => (why && place < 2 ? text.replace(/\.?$/, () => ` (${why}).`) : text));
  if (question) lines.push(`Then a roll of ${question.dice} (${question.title}).`);
  return lines.join(" ");
}
