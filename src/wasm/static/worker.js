// Runs the program: the router over the campaign, for every tab, or else one simulation.

import { NAME, VERSION } from "./place.js";
// @ts-expect-error wasm-bindgen writes it when the site is built.
import start, { Server, mount, simulate } from "./woundbook.js";

/** A worker that has been ended keeps its files for a moment. */
const MOUNT_MS = 10000;
const PROGRESS_MS = 100;

const self = crypto.randomUUID();
/** @type {BroadcastChannel | undefined} */
let channel;
/** One request at a time, in the order in which they came. */
let queue = Promise.resolve();
/** @type {Map<string, any>} the streams that are open, and requests that are yet to be answered */
const answers = new Map();
let reported = 0;

/** What the Rust calls. */
const woundbook = {
  warn: (/** @type {string} */ warning) => channel?.postMessage({ warning }),
  panicked: console.error,
  progress(/** @type {number} */ done, /** @type {number} */ runs) {
    if (performance.now() < reported + PROGRESS_MS) return;
    reported = performance.now();
    postMessage({ line: JSON.stringify({ done, runs }) });
  },
};
Object.assign(globalThis, { woundbook });

/** @param {boolean} faulted */
function leave(faulted) {
  channel?.postMessage({ left: self, faulted });
  channel?.close();
  channel = undefined;
  postMessage({});
}

/**
 * @param {string} id
 * @param {any} answer
 */
async function pour(id, answer) {
  for (let bytes; (bytes = await answer.next()); ) channel?.postMessage({ id, part: { bytes } });
  channel?.postMessage({ id, part: { last: true } });
  answers.delete(id);
  answer.free();
}

/**
 * @param {any} server
 * @param {string} id
 * @param {import("./tabs.js").Question} question
 */
async function reply(server, id, { method, path, headers, body }) {
  if (!channel) return;
  const answer = await server.ask(method, path, headers, body);
  const head = { status: answer.status, headers: answer.headers };
  if (head.headers.includes("text/event-stream")) {
    if (answers.has(id)) answers.set(id, answer);
    else answer.hangUp();
    channel?.postMessage({ id, part: head });
    return void pour(id, answer);
  }
  // All but streams are whole in one part.
  channel?.postMessage({ id, part: { ...head, bytes: await answer.next(), last: true } });
  answers.delete(id);
  answer.free();
}

/** @returns {Promise<{ failed: import("./failure.js").Cause, detail: string } | undefined>} */
async function takeFiles() {
  for (const end = performance.now() + MOUNT_MS; ; await new Promise((go) => setTimeout(go, 25))) {
    try {
      return void (await mount(NAME));
    } catch (error) {
      // Browsers differ in what they call a file that is taken.
      const [detail, taken] = [String(error), /acquire sync access handle: (NoModificationAllowed|InvalidState)Error/];
      if (/QuotaExceededError/.test(detail)) return { failed: "full", detail };
      if (!taken.test(detail)) return { failed: "storage", detail };
      if (performance.now() > end) return { failed: "busy", detail };
    }
  }
}

/** @param {{ seed?: number, fresh: boolean }} choices */
async function serve({ seed, fresh }) {
  const failure = await takeFiles();
  if (failure) return postMessage(failure);
  /** @type {any} */
  let server;
  try {
    server = new Server(seed, fresh);
  } catch (error) {
    return postMessage({ failed: "campaign", detail: error instanceof Error ? error.message : "" });
  }
  const announce = () => channel?.postMessage({ leads: self, version: VERSION });
  channel = new BroadcastChannel(NAME);
  channel.onmessage = ({ data }) => {
    if (data.who) {
      announce();
    } else if (data.hangUp) {
      answers.get(data.hangUp)?.hangUp();
      answers.delete(data.hangUp);
    } else if (data.to === self) {
      answers.set(data.id, undefined);
      queue = queue.then(() => reply(server, data.id, data.question)).catch(fault);
    }
  };
  announce();
}

/**
 * After a panic the program's memory cannot be trusted, so another worker takes over.
 * @param {unknown} error
 */
function fault(error) {
  console.error(error);
  if (channel) leave(true);
  else postMessage({ failed: "other", detail: String(error) });
}

addEventListener("error", (event) => {
  event.preventDefault();
  fault(event.error);
});
addEventListener("unhandledrejection", ({ reason }) => fault(reason));
addEventListener("message", ({ data }) => {
  queue = queue.then(async () => {
    if (data.leave) return leave(false);
    await start({ module_or_path: data.module });
    if (data.serve) return serve(data.serve);
    postMessage({ line: simulate(data.simulate), last: true });
  }).catch(fault);
});
