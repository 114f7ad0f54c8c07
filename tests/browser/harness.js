// Starts the built program on loopback with a data folder of its own, and opens it in the system's Chromium.
// With `BUILD=site` the same tests are played on the site.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { Host } from "./host.js";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const PROGRAM = process.env.WOUNDBOOK ?? fileURLToPath(new URL("../../target/debug/woundbook", import.meta.url));

export const ON_SITE = process.env.BUILD === "site";
/** The options of a test of what the site does not have: phones, the token, or a server to stop. */
export const INSTALLED_ONLY = { skip: ON_SITE && "It needs the installed program." };

const TOKEN = "a-token-for-the-browser-tests";
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);

/** The path in this environment variable, or else of the first of these names on the PATH. */
export function findProgram(variable, ...names) {
  const places = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return process.env[variable] ?? places.find(existsSync) ?? assert.fail(`Install ${names[0]}, or give its path in ${variable}.`);
}

export const chromiumPath = () => findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable");

/** Waits until the page shows its present query, and all that it has sent. */
export async function settled(page) {
  await page.waitForFunction(() => document.body?.dataset.live === "fresh" && !document.documentElement.ariaBusy);
}

/** Follows a link to another page, and waits for that page. Until it has loaded, the old one may answer, and Back may fail. */
export async function follow(page, name) {
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name, exact: true }).click()]);
  await settled(page);
}

/**
 * Holds back the page's requests for a path, and counts them in `window.stalled`, until the function that is returned is
 * called. It does so in the page's `fetch`, since the site's requests never reach the network.
 */
export async function stall(page, path = "/page/press") {
  await page.evaluate((held) => {
    const [send, released] = [fetch, new Promise((resolve) => (window.release = resolve))];
    window.stalled = 0;
    window.fetch = async (url, options) => {
      if (url === held) {
        window.stalled++;
        await released;
      }
      return send(url, options);
    };
    released.then(() => (window.fetch = send));
  }, path);
  return () => page.evaluate(() => window.release());
}

export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** Taps a button of a player's page, as slowly as a player who means it. */
export async function tap(page, name, within = "body") {
  await page.waitForFunction(() => !document.documentElement.classList.contains("shielded"));
  await page.locator(within).getByRole("button", { name }).first().tap();
  await settled(page);
}

/** Has the page believe that it is out of sight, as on a phone that sleeps, or in sight again. */
export function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

/** Fails on anything that axe finds, and on a page that is wider than its window. */
export async function assertAccessible(page, what = page.url()) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`));
  assert.deepEqual(found, [], what);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${what} is ${width} pixels wide`);
}

export class Table {
  home = mkdtempSync(join(tmpdir(), "woundbook-"));
  /** Script errors, breaches of the content security policy, alerts, and requests that would leave the machine. */
  faults = [];
  url = "";
  /** The port of the players' listener and the address of a proxy before it, if there is one. */
  proxy = undefined;

  /** Starts the server, on the same port if it has run before. */
  async start() {
    const args = ["serve", "--no-open", "--seed", "1", "--token", TOKEN, "--port", this.url ? new URL(this.url).port : "0"];
    if (this.proxy) args.push("--public-url", this.proxy.url, "--players-port", String(this.proxy.port));
    const env = { ...process.env, WOUNDBOOK_HOME: this.home };
    this.server = spawn(PROGRAM, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(this.server.stdout)) {
      const address = line.match(/http:\/\/[^/\s]+/);
      if (address) return void (this.url = address[0]);
    }
    assert.fail(`${PROGRAM} did not start.`);
  }

  /** Ends the server with no chance to tidy up. */
  async stop() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  /** The text of the answer to a request by the game master. */
  async text(path, body, method = body ? "POST" : "GET") {
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    return (await fetch(this.url + path, { method, headers, body: JSON.stringify(body) })).text();
  }

  /** Calls the API as the game master. */
  async send(path, body, method) {
    return JSON.parse(await this.text(path, body, method));
  }

  /** A file with the campaign, for the program to read. */
  async campaignFile() {
    return join(this.home, "campaign.woundbook");
  }

  /** The same, and fails on a refusal. */
  async api(path, body, method) {
    const reply = await this.send(path, body, method);
    assert.ok(reply.ok, `${path} ${JSON.stringify(body)}: ${reply.error?.message}`);
    return reply;
  }

  /** Runs commands behind the page's back, rolling any die that is not given, and returns the last reply. */
  async run(...lines) {
    let reply;
    for (const line of lines) reply = await this.api("/api/commands", { line });
    if (this.page) await this.takenIn();
    return reply;
  }

  /** Waits until a game master could have seen the last change. A press before that is for what was there before. */
  async takenIn(page = this.page) {
    await this.caughtUp(page);
    await page.evaluate(async () => {
      const { seen } = await import(new URL("seen.js", document.querySelector("[src$='screen.js']").src));
      while (JSON.stringify(seen()) !== document.getElementById("status").dataset.seen) await new Promise((go) => setTimeout(go, 20));
    });
  }

  /** Waits until the game master's page shows the last change. */
  async caughtUp(page = this.page) {
    await settled(page);
    const html = await this.text("/");
    const revision = Number(html.match(/data-revision="(\d+)"/)[1]);
    await page.waitForFunction((least) => document.getElementById("status").dataset.revision >= least, revision);
  }

  /** A creature as `show` gives it, once the page has sent all that it was asked to. */
  async creature(name) {
    await this.caughtUp();
    return (await this.api("/api/commands", { line: `show "${name}"` })).creature;
  }

  /** The commands in the log, oldest first. */
  async log() {
    return (await this.api("/api/log?count=500")).entries;
  }

  /** The titles of the questions that wait, oldest first. */
  async questions() {
    return (await this.api("/api/questions")).questions.map(({ title }) => title);
  }

  /** Runs a command behind the page's back as the page would, so that real dice are asked for. */
  async ask(line) {
    const reply = await this.api("/api/commands", { line, dice: "table" });
    if (this.page) await this.takenIn();
    return reply;
  }

  /** The phone of the character with this name. */
  async phone(name, options) {
    const { players } = await this.api("/api/players");
    const page = await this.newPage({ ...PHONE, ignoreHTTPSErrors: Boolean(this.proxy), ...options });
    await page.goto((this.proxy?.url ?? this.url) + players.find((player) => player.name === name).path);
    await settled(page);
    return page;
  }

  async profile(options) {
    this.browser ??= await chromium.launch({ executablePath: chromiumPath() });
    return this.browser.newContext(options);
  }

  /** A page in a browser profile of its own, with no cookie: a player's phone, say. */
  async newPage(options = LAPTOP) {
    const page = await (await this.profile(options)).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("dialog", (dialog) => this.faults.push(`alert: ${dialog.message()}`) && dialog.dismiss());
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && this.faults.push(message.text()));
    const isOurs = (url) => !/^http/.test(url) || [this.url, this.proxy?.url].some((own) => own && url.startsWith(own));
    page.on("request", (request) => isOurs(request.url()) || this.faults.push(request.url()));
    return page;
  }

  /** The whole address of one of the game master's pages. */
  address(path) {
    const url = new URL(path, this.url);
    url.searchParams.set("token", TOKEN);
    return url.href;
  }

  /** Goes to one of the game master's pages. */
  async visit(path, page = this.page) {
    await page.goto(this.address(path));
    await settled(page);
  }

  /** Opens a dialog as its button would, as in `dialog("edit&on=2")`, and unfolds all of it. */
  async dialog(query) {
    await this.page.evaluate(async (form) => {
      await (await import(new URL("live.js", document.querySelector("[src$='screen.js']").src))).openDialog(`form=${form}`);
      document.querySelectorAll("dialog details").forEach((fold) => (fold.open = true));
    }, query);
    return this.page.locator("dialog[open]");
  }

  async close() {
    await this.browser?.close();
    await this.stop();
    rmSync(this.home, { recursive: true, force: true });
    assert.deepEqual(this.faults, []);
  }
}

/** The site, where all pages share one profile. A first tab has the campaign, and takes the test's own requests. */
export class SiteTable extends Table {
  host = new Host();

  async start(options) {
    this.url = (await this.host.start()).url;
    this.first = await this.newPage(options);
    await this.first.goto(this.address("/no-page?seed=1"));
    await this.first.locator(".turned-away").waitFor();
  }

  async stop() {
    this.host.stop();
  }

  async profile(options) {
    return (this.context ??= await super.profile(options));
  }

  async newPage(options = LAPTOP) {
    const page = await super.newPage(options);
    await page.setViewportSize(options.viewport);
    return page;
  }

  address(path) {
    return this.host.address(path);
  }

  text(path, body, method = body ? "POST" : "GET") {
    return this.first.evaluate(async ([url, options]) => (await fetch(url, options)).text(), [path, { method, body: JSON.stringify(body) }]);
  }

  async campaignFile() {
    const bytes = await this.first.evaluate(async () => new Uint8Array(await (await fetch("/page/campaign-file?file=campaign.woundbook")).arrayBuffer()));
    writeFileSync(await super.campaignFile(), bytes);
    return super.campaignFile();
  }
}

/** A fresh campaign, closed when the test `t` ends. `demo` plays the demo, and then `lines` are run. */
export async function serve(t, { demo = false, lines = [], ...options } = {}) {
  const table = ON_SITE ? new SiteTable() : new Table();
  t.after(() => table.close());
  await table.start({ ...LAPTOP, ...options });
  if (demo) await table.api("/api/demo", {});
  await table.run(...lines);
  return table;
}

/** The same, with the game master's page open. Other options go to Playwright's context. */
export async function open(t, { demo, lines, path = "/", ...options } = {}) {
  const table = await serve(t, { demo, lines, ...options });
  table.page = await table.newPage({ ...LAPTOP, ...options });
  await table.visit(path);
  return table;
}

/** How many keys and clicks `act` takes. The page itself counts them. */
export async function inputs(table, act) {
  await table.page.evaluate(() => {
    window.counting?.abort();
    [window.inputs, window.counting] = [0, new AbortController()];
    const options = { capture: true, signal: window.counting.signal };
    for (const type of ["keydown", "mousedown"]) addEventListener(type, () => window.inputs++, options);
  });
  await act(table.page);
  await table.caughtUp();
  return table.page.evaluate(() => window.inputs);
}
