// Talks to the server, one request at a time, so that commands arrive in the order of the keys that sent them.

import { hold } from "./busy.js";
import { drawn } from "./live.js";
import { catchUp, seen, shownCampaign } from "./seen.js";

/**
 * @typedef {{ type: string, text: string, why?: string, tone?: string, fact?: { type: string } }} Line
 * @typedef {object} Reply
 * @property {boolean} ok
 * @property {{ message: string, field?: string }} [error]
 * @property {Line[]} [events]
 * @property {{ id: number, line?: string }} [question]
 * @property {string} [html]
 * @property {boolean} [unsent] no answer came, so it may or may not have arrived
 * @property {string} [note] why a press did something else than its command would
 * @property {number} [revision] of the campaign, after the request
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

let sending = 0;

/** Whether a change that the page shows now is likely to be its own doing. */
export const isSending = () => sending > 0;

/**
 * Resolves once the page shows what came of it.
 * @param {() => Promise<Reply>} send
 */
function inTurn(send) {
  const sent = queue.then(async () => {
    sending++;
    const reply = await send();
    await drawn(reply.revision ?? 0);
    catchUp();
    sending--;
    return reply;
  });
  queue = sent;
  return hold(sent);
}

/**
 * Never throws: a failure is a reply like any refusal.
 * @param {string} url
 * @param {unknown} [body]
 * @param {string} [method]
 * @returns {Promise<any>}
 */
export async function request(url, body, method = "POST") {
  const [headers, campaign] = [new Headers(), shownCampaign()];
  if (body !== undefined) headers.set("content-type", "application/json");
  if (campaign) headers.set("woundbook-campaign", campaign);
  try {
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    const odd = { ok: false, error: { message: `Woundbook answered ${response.status}. Reload the page.` } };
    return { ...(await response.json().catch(() => odd)), revision: Number(response.headers.get("woundbook-revision")) };
  } catch {
    return { ok: false, unsent: true, error: { message: "Woundbook does not answer. Is it still running?" } };
  }
}

/**
 * @param {string} url
 * @param {unknown} [body]
 * @param {string} [method]
 * @returns {Promise<Reply>}
 */
export function post(url, body, method) {
  return inTurn(() => request(url, body, method));
}

/**
 * @typedef {{ name: string, values: Record<string, string[]>, changed: string[] }} Submission
 * @typedef {{ line: string } | { request: unknown } | { form: Submission }} Asked what was typed, pressed or filled in
 */

/**
 * @param {Asked} asked
 * @returns {Promise<Reply>}
 */
export function press(asked) {
  // The key makes a second try safe. `randomUUID` is missing outside a secure context.
  const once = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { asked, seen: seen(), once };
  const send = () => request("/page/press", body);
  return inTurn(() => send().then((reply) => (reply.unsent ? send() : reply)));
}
