// The compiled program, and workers that run it.

import { Failure } from "./failure.js";
import { FILES, fromHost } from "./place.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  try {
    const response = await fromHost(new URL("woundbook_bg.wasm", FILES));
    if (!response.ok) throw new Error(`The host answered ${response.status}.`);
    // Not every host knows the type, which compiling a stream insists on.
    if (response.headers.get("content-type") === "application/wasm") return await WebAssembly.compileStreaming(response);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    throw new Failure(error instanceof WebAssembly.CompileError ? "old" : "download", error);
  }
}

/** @param {object} task as `worker.js` takes it */
export async function startWorker(task) {
  const worker = new Worker(new URL("worker.js", FILES), { type: "module" });
  const broken = new Promise((_, reject) => (worker.onerror = () => reject(new Failure("download"))));
  try {
    worker.postMessage({ ...task, module: await Promise.race([(compiled ??= compile()), broken]) });
    return worker;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}
