// Starting: with no network, with a new version, and in browsers that cannot.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Browser, ENGINES, until } from "../engines.js";
import { assertAccessible, settled } from "../harness.js";
import { Host, SITE } from "../host.js";
import { command, device, sees } from "./device.js";

const { version: FIRST } = JSON.parse(readFileSync(join(SITE, "version.json"), "utf8"));
const shownVersion = (page) => page.evaluate(() => document.querySelector("[src$='screen.js']").src.split("/").at(-3));
const hasNext = (it) => it.page.evaluate(async () => Boolean(await caches.match("next")));

/** The same site as a version called `second`. */
function secondVersion(folder) {
  cpSync(SITE, folder, { recursive: true });
  renameSync(join(folder, FIRST), join(folder, "second"));
  const change = (file, how) => writeFileSync(join(folder, file), how(readFileSync(join(folder, file), "utf8")));
  for (const file of ["index.html", "version.json", "second/page.txt"]) change(file, (text) => text.replaceAll(FIRST, "second"));
  const hash = createHash("sha256").update(readFileSync(join(folder, "index.html"))).digest("base64");
  change("second/files.json", (text) => JSON.stringify({ ...JSON.parse(text), "page.txt": `sha256-${hash}` }));
  return folder;
}

test("it can be installed, and starts and simulates with no network", async (t) => {
  const it = await device(t);
  // As a host that has never heard of WebAssembly.
  delete it.host.types[".wasm"];
  await it.tab();
  await it.api("/api/demo", {});
  await it.stored();
  const { installabilityErrors } = await (await it.context.newCDPSession(it.page)).send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors, []);
  await it.quit();
  it.host.stop();
  const page = await it.tab("/simulate");
  await command(page, "hit Bran 9");
  assert.equal((await it.creature("Bran")).hp, 40);
  await page.getByLabel("Runs", { exact: true }).fill("20");
  await page.getByRole("button", { name: "Simulate" }).click();
  await page.locator("#verdict").waitFor();
});

test("a new version is taken only when it is whole, the fight is over and one tab is open", async (t) => {
  const it = await device(t);
  await it.tab();
  await it.run("add Ada level=5 hp=60", "add ogre", "fight");
  await it.stored();
  const restart = async () => shownVersion(await it.quit().then(() => it.tab()));

  it.host.folder = secondVersion(join(it.home, "second"));
  it.host.tamper = (name, bytes) => (name.endsWith(".wasm") ? bytes.subarray(0, 1000) : bytes);
  assert.equal(await restart(), FIRST);
  await until("the download", () => it.host.heard.some((request) => request.endsWith("second/woundbook_bg.wasm")));
  await it.page.evaluate(async () => navigator.locks.request((await navigator.locks.query()).held.find(({ name }) => name.endsWith("versions"))?.name ?? "none", () => {}));
  assert.equal(await hasNext(it), false);

  it.host.tamper = (_, bytes) => bytes;
  assert.equal(await restart(), FIRST);
  await until("the whole version", () => hasNext(it));
  assert.equal(await restart(), FIRST);
  await it.run("end");
  const earlier = it.page;
  assert.equal(await shownVersion(await it.tab()), FIRST);

  it.host.stop();
  await earlier.close();
  await it.page.reload();
  await sees(it.page, "Woundbook has been updated.");
  await settled(it.page);
  assert.equal(await shownVersion(it.page), "second");
  assert.equal((await it.creature("Ada")).hp, 60);
});

test("a browser that cannot run it or keep a campaign is told why", async (t) => {
  // A device each, since a site that fails goes on trying to store itself.
  const visit = async (text, { prepare = () => {}, tamper }) => {
    const it = await device(t);
    if (tamper) it.host.tamper = tamper;
    const page = await it.newPage();
    await page.addInitScript(prepare);
    await page.goto(it.address("/"));
    await sees(page, text);
    await assertAccessible(page);
    await it.quit();
  };
  await visit("too old for Woundbook", { prepare: () => delete Navigator.prototype.locks });
  await visit("only at an https address", { prepare: () => Object.defineProperty(window, "isSecureContext", { value: false }) });
  await visit("could not be downloaded whole", { tamper: (name, bytes) => (name.endsWith(".wasm") ? undefined : bytes) });
  // What the private windows of Firefox and Safari answer.
  const refusal = 'StorageManager.prototype.getDirectory = () => Promise.reject(new DOMException("Not here", "SecurityError"));';
  await visit("It may be a private window", { tamper: (name, bytes) => (name.endsWith("/worker.js") ? refusal + bytes : bytes) });
});

for (const engine of ENGINES) {
  test(`${engine} plays the demo, changes page, simulates, and has it all with the host gone`, async (t) => {
    const [host, browser] = [await new Host().start(), await Browser.start(engine)];
    t.after(() => browser.engine.close().finally(() => host.stop()));
    const shows = (selector, text) => until(text, async () => (await browser.texts(selector).catch(() => [])).join().includes(text));
    await browser.engine.goto(host.address("/"));
    await until("the start", async () => (await browser.texts("body[data-live], .failed")).length > 0);
    const [failure] = await browser.texts(".failed");
    // WebKitGTK, as its driver starts it, gives a site no file system.
    if (engine === "webkit" && failure?.includes("This window cannot keep a campaign")) return t.skip("It is told that it cannot keep a campaign.");
    assert.equal(failure, undefined);
    await browser.visit(host, "/");
    await browser.click("button", "Play the demo");
    await shows("#order", "Bran");
    await browser.type("c14s\n");
    await shows("#log", "Bran takes 14");
    await until("the site to be stored", () => browser.engine.evaluate(() => "offline" in document.documentElement.dataset));
    host.stop();
    await browser.visit(host, "/simulate");
    await shows("#log", "Bran takes 14");
    await browser.engine.evaluate(() => (document.querySelector("[name=runs]").value = "50"));
    await browser.click("#play");
    await shows("#simulated", "Mira dies");
    assert.deepEqual(await browser.faults(), []);
  });
}
