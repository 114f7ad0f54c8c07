// Carries this tab's requests to whichever tab's worker leads, and sees them through a change of leader.

import { Failure } from "./failure.js";
import { offer, resign } from "./leading.js";
import { NAME, VERSION } from "./place.js";

/**
 * @typedef {{ method: string, path: string, headers: string[], body: Uint8Array }} Question
 * @typedef {object} Part of an answer. Only a stream has more than one.
 * @property {number} [status]
 * @property {string[]} [headers] names and values by turns
 * @property {Uint8Array<ArrayBuffer>} [bytes]
 * @property {boolean} [last]
 * @typedef {{ question: Question, take: (part: Part) => void, sentTo?: string, begun?: boolean }} Open
 */

const CUT_OFF = "The tab that had the campaign closed just then. Look at the log to see whether this was done.";
const FAULT = "Woundbook met a fault of its own. The campaign is safe; please report this.";

const channel = new BroadcastChannel(NAME);
/** @type {Map<string, Open>} */
const open = new Map();
/** @type {string | undefined} */
let leader;
/** @type {(error: unknown) => void} */
let fail = () => {};

/** A tablet freezes a hidden tab, which must then hold nothing that the others need, unless it waits for an answer. */
const review = () => offer(!document.hidden || [...open.values()].some(({ begun }) => !begun), fail);

function sendWaiting() {
  for (const [id, it] of open) {
    if (leader && !it.sentTo) channel.postMessage({ to: (it.sentTo = leader), id, question: it.question });
  }
}

/**
 * @param {string} id
 * @param {Part} part
 */
function deliver(id, part) {
  const it = open.get(id);
  if (!it) return;
  it.begun = true;
  if (part.last) open.delete(id);
  it.take(part);
  review();
}

/**
 * @param {string} id
 * @param {string} message
 */
function refuse(id, message) {
  const bytes = new TextEncoder().encode(JSON.stringify({ ok: false, error: { message } }));
  deliver(id, { status: 503, headers: ["content-type", "application/json"], bytes, last: true });
}

/** @param {MessageEvent} event */
function hear({ data }) {
  if (data.part) {
    deliver(data.id, data.part);
  } else if (data.warning) {
    dispatchEvent(new CustomEvent("warning", { detail: data.warning }));
  } else if (data.closing) {
    leader = undefined;
  } else if (data.left) {
    if (leader === data.left) leader = undefined;
    for (const [id, it] of [...open].filter(([, { sentTo }]) => sentTo === data.left)) {
      // One that leaves in good order has done nothing that it has not answered.
      if (data.faulted) refuse(id, FAULT);
      else it.sentTo = undefined;
    }
    sendWaiting();
  } else if (data.leads) {
    if (data.version !== VERSION) return fail(new Failure("version"));
    leader = data.leads;
    for (const [id, it] of [...open].filter(([, { sentTo }]) => sentTo && sentTo !== leader)) {
      if (it.question.method === "GET") it.sentTo = undefined;
      else refuse(id, CUT_OFF);
    }
    sendWaiting();
  }
}

/**
 * @param {Question} question
 * @param {(part: Part) => void} take
 * @returns {() => void} hangs up
 */
export function ask(question, take) {
  const id = crypto.randomUUID();
  open.set(id, { question, take });
  sendWaiting();
  review();
  return () => {
    if (open.delete(id)) channel.postMessage({ hangUp: id });
    review();
  };
}

function leave() {
  for (const id of open.keys()) channel.postMessage({ hangUp: id });
  open.clear();
  if (resign()) channel.postMessage({ closing: true });
  channel.onmessage = null;
  leader = undefined;
}

/** @returns {Promise<never>} rejects if this tab cannot go on */
export function join() {
  channel.onmessage = hear;
  channel.postMessage({ who: true });
  document.addEventListener("visibilitychange", review);
  addEventListener("pagehide", leave);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  navigator.locks.request(`${NAME} tabs`, { mode: "shared" }, () => new Promise((end) => addEventListener("pagehide", end))).catch(() => {});
  return new Promise((_, reject) => {
    fail = (error) => {
      leave();
      reject(error);
    };
    review();
  });
}

export async function isAlone() {
  const { held = [] } = await navigator.locks.query();
  return held.filter(({ name }) => name === `${NAME} tabs`).length <= 1;
}
