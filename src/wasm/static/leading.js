// Only one worker can have the browser's files, so tabs take turns to run it, under a lock.

import { Failure } from "./failure.js";
import { NAME } from "./place.js";
import { startWorker } from "./program.js";

/** @type {AbortController | undefined} while this tab leads or waits to */
let claim;
/** @type {Worker | undefined} */
let worker;
let [wanted, failed] = [false, false];
/** As `--seed`. It is used once, or the same dice would come again. */
let seed = new URLSearchParams(location.search).get("seed")?.match(/^\d{1,9}$/)?.[0];

/**
 * Resolves once the worker has let go.
 * @param {AbortSignal} signal asks it to
 */
async function run(signal) {
  const fresh = sessionStorage.getItem("fresh") !== null;
  sessionStorage.removeItem("fresh");
  const started = (worker = await startWorker({ serve: { seed: seed ? Number(seed) : undefined, fresh } }));
  seed = undefined;
  try {
    await new Promise((resolve, reject) => {
      started.onmessage = ({ data }) => (data.failed ? reject(new Failure(data.failed, data.detail)) : resolve(undefined));
      started.onerror = () => reject(new Failure("download"));
      signal.onabort = () => started.postMessage({ leave: true });
      if (signal.aborted) started.postMessage({ leave: true });
    });
  } finally {
    started.terminate();
    worker = undefined;
  }
}

/**
 * Offers to lead, or withdraws once what has been asked is answered.
 * @param {boolean} offered
 * @param {(error: unknown) => void} fail
 */
export function offer(offered, fail) {
  wanted = offered;
  if (!wanted) return claim?.abort();
  if (claim || failed) return;
  const { signal } = (claim = new AbortController());
  navigator.locks.request(NAME, { signal }, () => run(signal)).catch((error) => {
    if (error === signal.reason) return;
    failed = true;
    fail(error instanceof Failure ? error : new Failure("storage", error));
  }).finally(() => {
    claim = undefined;
    offer(wanted, fail);
  });
}

/** Lets go at once, for good, and says whether this tab led. SQLite's journal takes back a command that is cut off. */
export function resign() {
  failed = true;
  claim?.abort();
  const led = Boolean(worker);
  worker?.terminate();
  worker?.dispatchEvent(new MessageEvent("message", { data: {} }));
  return led;
}
