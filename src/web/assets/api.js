// Talks to the server, one request at a time, so that commands arrive in the order of the keys that sent them.

/**
 * @typedef {{ text: string, why?: string }} Line
 * @typedef {object} Reply
 * @property {boolean} ok
 * @property {{ message: string, field?: string }} [error]
 * @property {Line[]} [events]
 * @property {{ id: number }} [question]
 * @property {string} [html]
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {() => Promise<Reply>} send */
function inTurn(send) {
  const sent = queue.then(send);
  queue = sent;
  document.documentElement.ariaBusy = "true";
  sent.then(() => queue === sent && document.documentElement.removeAttribute("aria-busy"));
  return sent;
}

/**
 * Never throws: a failure is a reply like any refusal.
 * @param {string} url
 * @param {unknown} [body]
 * @param {string} [method]
 * @returns {Promise<any>}
 */
export async function request(url, body, method = "POST") {
  try {
    const response = await fetch(url, {
      method,
      headers: body === undefined ? {} : { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const odd = { ok: false, error: { message: `Woundbook answered ${response.status}. Reload the page.` } };
    return await response.json().catch(() => odd);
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
 * @param {string[]} lines
 * @returns {Promise<Reply>}
 */
export function command(lines) {
  // The key makes a second try safe. `randomUUID` is missing outside a secure context.
  const once = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { ...(lines.length === 1 ? { line: lines[0] } : { lines }), dice: "table", once, html: true };
  const send = () => request("/api/commands", body);
  return inTurn(() => send().then((reply) => (reply.unsent ? send() : reply)));
}
