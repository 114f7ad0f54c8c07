// The pages' own `fetch` and `EventSource`, which here reach the router in a worker. They never touch the network.

import { pathOf } from "./place.js";
import { startWorker } from "./program.js";
import { ask } from "./tabs.js";

/**
 * Plays it in a worker of its own, so that the table goes on beside it.
 * @param {string} job
 * @param {AbortSignal} [signal]
 */
async function simulation(job, signal) {
  const worker = await startWorker({ simulate: job });
  return new Response(new ReadableStream({
    start(lines) {
      /** @param {unknown} reason */
      const stop = (reason) => {
        worker.terminate();
        lines.error(reason);
      };
      worker.onerror = stop;
      worker.onmessage = ({ data: { line, last, detail } }) => {
        const failed = { ok: false, error: { message: `The simulation could not be played: ${detail}` } };
        lines.enqueue(new TextEncoder().encode(`${line ?? JSON.stringify(failed)}\n`));
        if (line && !last) return;
        worker.terminate();
        lines.close();
      };
      signal?.addEventListener("abort", () => stop(signal.reason));
      if (signal?.aborted) stop(signal.reason);
    },
    cancel: () => worker.terminate(),
  }));
}

/**
 * @param {RequestInfo | URL} address
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function request(address, options = {}) {
  const { method = "GET", headers, body, signal } = options;
  const question = {
    method,
    path: pathOf(address instanceof Request ? address.url : address),
    headers: [...new Headers(headers)].flat(),
    body: body instanceof Blob ? new Uint8Array(await body.arrayBuffer()) : new TextEncoder().encode(String(body ?? "")),
  };
  if (method !== "GET") dispatchEvent(new Event("sending"));
  /** @type {import("./tabs.js").Part} */
  const { status, headers: given = [], bytes } = await new Promise((resolve) => ask(question, resolve));
  const pairs = given.flatMap((name, at) => (at % 2 ? [] : [/** @type {[string, string]} */ ([name, given[at + 1]])]));
  const response = new Response(bytes, { status, headers: pairs });
  if (response.headers.get("content-type") !== "application/x-simulation") return response;
  return simulation(await response.text(), signal ?? undefined);
}

/** As much of an `EventSource` as the pages use. Each part of the stream is one whole event. */
class Events extends EventTarget {
  /** @param {string | URL} address */
  constructor(address) {
    super();
    this.close = ask({ method: "GET", path: pathOf(address), headers: [], body: new Uint8Array() }, ({ bytes, last }) => {
      if (last) return void this.dispatchEvent(new Event("error"));
      const lines = new TextDecoder().decode(bytes).split(/\r\n?|\n/);
      const field = (/** @type {string} */ name) => lines.filter((it) => it.startsWith(name)).map((it) => it.slice(name.length)).join("\n");
      if (bytes) this.dispatchEvent(new MessageEvent(field("event: "), { data: field("data: ") }));
    });
  }
}

export function install() {
  Object.assign(window, { fetch: request, EventSource: Events });
}
