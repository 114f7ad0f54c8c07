// The site in Safari's engine. WebKitGTK cannot write a site's files as Safari can, so here they are kept in memory.
// Its driver gives no profile on the disk either, so the host adds a script that plays and tells it what came of that.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, until } from "../engines.js";
import { findProgram } from "../harness.js";
import { Host, SITE } from "../host.js";

/** It runs in the worker. */
function keepFilesInMemory() {
  const view = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  FileSystemFileHandle.prototype.createSyncAccessHandle = async () => {
    const file = new ArrayBuffer(0, { maxByteLength: 1 << 24 });
    const copy = (from, to) => (to.set(from), from.length);
    return Object.setPrototypeOf({
      read: (data, { at }) => copy(new Uint8Array(file).subarray(at, at + data.byteLength), view(data)),
      write(data, { at }) {
        file.resize(Math.max(file.byteLength, at + data.byteLength));
        return copy(view(data), new Uint8Array(file, at));
      },
      getSize: () => file.byteLength,
      truncate: (size) => file.resize(size),
      flush() {},
      close() {},
    }, globalThis.FileSystemSyncAccessHandle.prototype);
  };
}

/** It runs in the page. */
async function play() {
  const find = async (selector, text = "") => {
    for (; ; await new Promise((go) => setTimeout(go, 50))) {
      const failure = document.querySelector(".failed");
      if (failure) throw new Error(failure.textContent);
      const found = [...document.querySelectorAll(selector)].find(({ textContent }) => textContent.includes(text));
      if (found) return found;
    }
  };
  const post = async (path, body) => (await fetch(path, { method: "POST", body: JSON.stringify(body) })).json();
  const ask = (line) => post("/api/commands", { line });
  await find("body[data-live=fresh]");
  await post("/api/demo", {});
  await ask("hit Bran 9 slashing");
  await find("#log", "Bran takes 9 slashing");
  (await find("[name=runs]")).value = "50";
  (await find("#play")).click();
  await find("#simulated", "Mira dies");
  await find("html[data-offline]");
  return `Bran has ${(await ask("show Bran")).creature.hp}`;
}

function miniBrowser() {
  const folders = ["/usr/libexec", ...readdirSync("/usr/lib").map((name) => join("/usr/lib", name))];
  return process.env.MINIBROWSER ?? folders.map((folder) => join(folder, "webkit2gtk-4.1/MiniBrowser")).find(existsSync) ?? findProgram("MINIBROWSER", "MiniBrowser");
}

test("webkit plays and simulates with its files in memory, and again with no host", { skip: !ENGINES.includes("webkit") }, async (t) => {
  const [host, home] = [await new Host().start(), mkdtempSync(join(tmpdir(), "woundbook-"))];
  t.after(() => {
    host.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const { version } = JSON.parse(readFileSync(join(SITE, "version.json"), "utf8"));
  const read = (name) => readFileSync(join(SITE, version, name), "utf8");
  const files = {
    "check.js": `${read("check.js")} (${play})().catch(String).then((said) => (new Image().src = "said?" + encodeURIComponent(said)));`,
    "worker.js": `(${keepFilesInMemory})(); ${read("worker.js")}`,
  };
  const hashes = Object.entries(files).map(([name, text]) => [name, `sha256-${createHash("sha256").update(text).digest("base64")}`]);
  files["files.json"] = JSON.stringify({ ...JSON.parse(read("files.json")), ...Object.fromEntries(hashes) });
  host.tamper = (name, bytes) => files[name.replace(`/${version}/`, "")] ?? bytes;

  const visit = async () => {
    host.heard = [];
    const command = ["-a", miniBrowser(), "--features=StorageAPI,FileSystem,AccessHandle", host.address("/simulate")];
    const env = { ...process.env, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, TMPDIR: home };
    // In a group of its own, so that its processes and the display end with it.
    const browser = spawn(findProgram("XVFB_RUN", "xvfb-run"), command, { detached: true, env, stdio: "ignore" });
    try {
      return decodeURIComponent((await until("the page's word", () => host.heard.find((it) => it.includes("/said?")))).split("?")[1]);
    } finally {
      process.kill(-browser.pid);
      await once(browser, "exit");
    }
  };
  assert.equal(await visit(), "Bran has 40");
  host.tamper = () => undefined;
  assert.equal(await visit(), "Bran has 40");
});
